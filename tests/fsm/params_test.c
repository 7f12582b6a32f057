// Parameters and triggers, and C that is bound by name.
#include "tests/fsm/stage.h"

#include <math.h>

FSM_TEST(handles_are_typed_and_values_start_at_their_defaults)
{
    PARAM("health", FSM_PARAM_FLOAT, 100);
    PARAM("armed", FSM_PARAM_BOOL, true);
    STATE("idle");
    const fsm_machine *machine = fsm_exec_machine(exec());
    fsm_float_id health = fsm_machine_find_float(machine, "health");
    ck_assert_float_eq(fsm_exec_float(exec(), health), 100);
    ck_assert(fsm_exec_bool(exec(), fsm_machine_find_bool(machine, "armed")));
    ck_assert_uint_eq(fsm_machine_find_bool(machine, "health").index, 0);
    fsm_exec_set_float(exec(), (fsm_float_id){0}, 1);
    fsm_exec_set_float(exec(), (fsm_float_id){99}, 1);
    fsm_exec_set_float(exec(), health, 7);
    fsm_exec_reset(exec());
    ck_assert_float_eq(fsm_exec_float(exec(), health), 7);
}

FSM_TEST(the_six_comparisons_work_as_in_c_with_nan_too)
{
    PARAM("x");
    STATE("all", .kind = FSM_STATE_PARALLEL);
    const char *names[][3] = {{"1", "no<", "<"},   {"2", "no<=", "<="}, {"3", "no>", ">"},
                              {"4", "no>=", ">="}, {"5", "no==", "=="}, {"6", "no~=", "~="}};
    for (int i = 0; i < 6; i++) {
        STATE(names[i][0], "all");
        STATE(names[i][1], names[i][0]);
        STATE(names[i][2], names[i][0]);
        GO(names[i][1], names[i][2], {"x", (fsm_comparison)(FSM_LESS + i), 0.1F});
    }
    const float values[] = {-INFINITY, 0, 0.1F, 1, NAN};
    for (int v = 0; v < 5; v++) {
        float x = values[v];
        bool expected[] = {x<0.1F, x <= 0.1F, x> 0.1F, x >= 0.1F, x == 0.1F, x != 0.1F};
        set("x", x);
        fsm_exec_reset(exec());
        step();
        for (int i = 0; i < 6; i++) {
            ck_assert(fsm_exec_is_active(exec(), id_of(names[i][2])) == expected[i]);
        }
    }
}

static void flinching(void)
{
    PARAM("hit", FSM_PARAM_TRIGGER);
    PARAM("awake", FSM_PARAM_BOOL);
    STATE("sleep");
    SLOW("patrol");
    ACTOR("flinch");
    ACTOR("flee");
    GO("sleep", "patrol", {"awake"});
    GO("patrol", "flinch", {"hit"});
    GO("patrol", "flee", .when.test = &is_a, .priority = -1);
}

FSM_TEST(a_trigger_that_nothing_used_does_not_fire_later)
{
    flinching();
    trigger("hit");
    set("awake", true);
    step();
    EXPECT_STEP("patrol.run");
    trigger("hit");
    step();
    EXPECT_STATES("flinch");
}

FSM_TEST(a_trigger_set_before_the_start_counts_in_the_first_step)
{
    PARAM("go", FSM_PARAM_TRIGGER);
    STATE("wait");
    STATE("gone");
    GO("wait", "gone", {"go"});
    trigger("go");
    fsm_exec_start(exec());
    step();
    EXPECT_STATES("gone");
}

FSM_TEST(a_choice_made_by_a_trigger_is_kept_through_a_slow_leave)
{
    flinching();
    set("awake", true);
    step();
    script("patrol")->unclean = true;
    trigger("hit");
    step();
    a = true;
    EXPECT_STEP("patrol.is_cleaned");
    script("patrol")->unclean = false;
    EXPECT_STEP("patrol.is_cleaned flinch.init flinch.run");
}

FSM_TEST(a_trigger_gives_its_transition_no_rank_over_another_regions)
{
    PARAM("hit", FSM_PARAM_TRIGGER);
    STATE("body", .kind = FSM_STATE_PARALLEL);
    STATE("legs", "body");
    STATE("arms", "body");
    STATE("flinch");
    STATE("dead");
    GO("legs", "flinch", {"hit"});
    GO("arms", "dead", .priority = -1);
    trigger("hit");
    step();
    EXPECT_STATES("dead");
}

static void post(const fsm_tick *tick, void *data)
{
    (void)data;
    fsm_exec_trigger(tick->exec, fsm_machine_find_trigger(fsm_exec_machine(tick->exec), "note"));
}

FSM_TEST(a_trigger_from_a_hook_takes_effect_after_the_transition_under_way)
{
    fsm_behaviour poster = slow_actor;
    poster.interrupt = post;
    PARAM("note", FSM_PARAM_TRIGGER);
    STATE("old", .behaviour = &poster);
    STATE("new");
    STATE("noted");
    GO("old", "new");
    GO(FSM_ANY_STATE, "noted", {"note"}, .priority = -1);
    script("old")->unclean = true;
    step();
    step();
    script("old")->unclean = false;
    step();
    EXPECT_STATES("new");
    step();
    EXPECT_STATES("noted");
}

FSM_TEST(the_time_to_the_next_timer_is_told)
{
    PARAM("seen", FSM_PARAM_BOOL);
    STATE("chase");
    STATE("rest");
    GO("chase", "rest", {"seen", FSM_EQUAL, false, .held_for = FSM_SECONDS(3)});
    GO("chase", "rest", .when.in_state_for = FSM_SECONDS(10));
    step();
    ck_assert_int_eq(fsm_exec_time_to_timer(exec()), FSM_SECONDS(3));
    set("seen", true);
    step();
    ck_assert_int_eq(fsm_exec_time_to_timer(exec()), FSM_SECONDS(9));
    step_for(9);
    ck_assert_int_eq(fsm_exec_time_to_timer(exec()), -1);
}

FSM_TEST(parameters_are_used_as_their_types_allow)
{
    PARAM("x", .place.line = 1);
    PARAM("x", .place.line = 2);
    PARAM("flag", FSM_PARAM_BOOL, 2, .place.line = 3);
    PARAM("hit", FSM_PARAM_TRIGGER, 1, .place.line = 4);
    STATE("s");
    GO("s", "s",
       .when.all = FSM_GUARDS({"flag", FSM_LESS, 1, .place.line = 5},
                              {"hit", FSM_EQUAL, 1, .place.line = 6}, {"x", .place.line = 7},
                              {"x", FSM_LESS, NAN, .place.line = 8},
                              {"hit", .held_for = 1, .place.line = 9}, {"falg", .place.line = 10}));
    EXPECT_FAULTS(
        "2: error: duplicate parameter \"x\"; the first is on line 1\n"
        "3: error: parameter \"flag\" is a bool, so its default must be true or false\n"
        "4: error: parameter \"hit\" is a trigger, which can have no default\n"
        "5: error: \"flag\" is a bool, which has no order; compare it with == or ~=\n"
        "6: error: \"hit\" is a trigger, which cannot be compared; give its name alone\n"
        "7: error: \"x\" is a float, so it needs a comparison and a value\n"
        "8: error: \"x\" is compared with NaN, which nothing equals\n"
        "9: error: \"hit\" is a trigger, which lasts one step and so cannot hold for a time\n"
        "10: error: unknown parameter \"falg\"; did you mean \"flag\"?");
}

FSM_TEST(a_looser_bound_shadows_a_tighter_one_after_it)
{
    PARAM("health");
    STATE("s");
    GO("s", "s", {"health", FSM_LESS, 10});
    GO("s", "s", {"health", FSM_LESS, 50.5F});
    GO("s", "s", {"health", FSM_LESS_OR_EQUAL, 50.5F});
    GO("s", "s", {"health", FSM_LESS, 20}, .place.line = 4);
    EXPECT_FAULTS("4: warning: transition s -> s can never win: whenever it could fire, s -> s "
                  "(health < 50.5) outranks it");
}

static void count(const fsm_tick *tick, void *user)
{
    (void)tick;
    ++*(int *)user;
}

FSM_TEST(callbacks_surround_the_lifecycle_and_are_not_repeated_on_a_restart)
{
    int own = 0;
    int shared = 0;
    fsm_builder_bind(builder(),
                     &(fsm_bindings){
                         .states = (fsm_state_binding[]){{"old", {count, count, count, &own}}, {0}},
                         .callbacks = {.enter = count, .user = &shared},
                     });
    SLOW("old");
    STATE("new");
    GO("old", "new", .when.test = &is_a);
    EXPECT_STEP("old.enter old.init old.is_ready old.update old.run");
    a = script("old")->unclean = true;
    step();
    a = script("old")->unclean = false;
    EXPECT_STEP("old.is_cleaned old.init old.is_ready old.update old.run");
    a = true;
    EXPECT_STEP("old.interrupt old.is_interrupted old.cleanup old.is_cleaned old.exit new.enter");
    ck_assert(own == 4 && shared == 1);
}

static void name_c(const char *behaviour, const char *condition, bool partial)
{
    static const fsm_behaviour *const behaviours[] = {&slow_actor, &actor, NULL};
    static const fsm_condition *const conditions[] = {&is_b, &is_a, NULL};
    static fsm_bindings bindings = {behaviours, conditions};
    bindings.partial = partial;
    fsm_builder_bind(builder(), &bindings);
    STATE("work", .behaviour_name = behaviour, .place.line = 1);
    STATE("rest");
    GO("work", "rest", {.test_name = condition}, .place.line = 2);
}

FSM_TEST(behaviours_and_conditions_are_bound_by_name)
{
    name_c("actor", "a", false);
    EXPECT_STEP("work.init work.run");
    a = true;
    EXPECT_STEP("work.interrupt work.cleanup");
}

FSM_TEST(a_name_left_unbound_is_an_error_that_names_it)
{
    name_c("acter", "sunny", false);
    EXPECT_FAULTS("1: error: no C is bound to the behaviour \"acter\"; did you mean \"actor\"?\n"
                  "2: error: no C is bound to the condition \"sunny\"");
    fsm_builder_bind(builder(), &(fsm_bindings){.states = (fsm_state_binding[]){{"wrok"}, {0}}});
    STATE("work");
    EXPECT_FAULTS(
        "error: the machine has C bound to unknown state \"wrok\"; did you mean \"work\"?");
}

FSM_TEST(a_partly_bound_machine_can_be_built_but_not_run)
{
    name_c("actor", "sunny", true);
    fsm_machine *machine = finish_machine();
    fsm_exec *running;
    fsm_error error;
    ck_assert_int_eq(fsm_exec_create(machine, NULL, &running, &error), FSM_ERROR_UNBOUND);
    ck_assert_str_eq(error.message, "the machine cannot run: no C is bound to \"sunny\"");
    fsm_machine_release(machine);
}
