// The rules of priority, of transitions from any state, and of time; and how guards combine.
#include "tests/fsm/stage.h"

FSM_TEST(the_lowest_priority_wins_and_then_the_first_declared)
{
    ACTOR("start");
    ACTOR("late");
    ACTOR("first");
    ACTOR("second");
    GO("start", "late", .when.test = &is_a, .priority = 5);
    GO("start", "first", .when.test = &is_a, .priority = -1);
    GO("start", "second", .when.test = &is_a, .priority = -1);
    step();
    a = true;
    EXPECT_STEP("start.interrupt start.cleanup first.init first.run");
}

static void compete(int outer_priority)
{
    STATE("role");
    ACTOR("one", .parent = "role");
    ACTOR("two", .parent = "role");
    ACTOR("other");
    GO("role", "other", .when.test = &is_a, .priority = outer_priority);
    GO("one", "two", .when.test = &is_a);
    step();
    a = true;
}

FSM_TEST(a_tie_goes_to_the_deeper_source)
{
    compete(0);
    EXPECT_STEP("one.interrupt one.cleanup two.init two.run");
}

FSM_TEST(priority_counts_before_depth)
{
    compete(-1);
    EXPECT_STEP("one.interrupt one.cleanup other.init other.run");
}

FSM_TEST(at_most_one_transition_fires_in_a_step)
{
    ACTOR("ping");
    ACTOR("pong");
    GO("ping", "pong");
    GO("pong", "ping");
    EXPECT_STEP("ping.init ping.interrupt ping.cleanup pong.init pong.run");
    EXPECT_STEP("pong.interrupt pong.cleanup ping.init ping.run");
}

FSM_TEST(from_any_state_is_skipped_while_its_target_is_active)
{
    ACTOR("patrol");
    ACTOR("flee");
    GO(FSM_ANY_STATE, "flee", .when.test = &is_a);
    step();
    a = true;
    EXPECT_STEP("patrol.interrupt patrol.cleanup flee.init flee.run");
    EXPECT_STEP("flee.run");
}

FSM_TEST(from_any_state_may_ask_to_reenter)
{
    ACTOR("flinch");
    GO(FSM_ANY_STATE, "flinch", .when.test = &is_a, .reenter = true);
    step();
    a = true;
    EXPECT_STEP("flinch.interrupt flinch.cleanup flinch.init flinch.run");
}

FSM_TEST(from_any_state_leaves_no_more_than_it_must)
{
    ACTOR("fight");
    ACTOR("shoot", .parent = "fight");
    ACTOR("dodge", .parent = "fight");
    GO(FSM_ANY_STATE, "dodge", .when.test = &is_a);
    step();
    a = true;
    EXPECT_STEP("shoot.interrupt shoot.cleanup dodge.init fight.run dodge.run");
}

static void declare_legs_and_gun(void)
{
    STATE("body", .kind = FSM_STATE_PARALLEL);
    STATE("legs", .parent = "body");
    STATE("tall", .parent = "legs");
    STATE("low", .parent = "legs");
    STATE("prone", .parent = "legs");
    STATE("gun", .parent = "body");
    STATE("down", .parent = "gun");
    STATE("up", .parent = "gun");
}

FSM_TEST(from_any_state_each_region_takes_its_own_strongest)
{
    declare_legs_and_gun();
    GO(FSM_ANY_STATE, "up", .when.test = &is_a);
    GO(FSM_ANY_STATE, "low", .when.test = &is_a);
    GO(FSM_ANY_STATE, "prone", .when.test = &is_a);
    step();
    a = true;
    step();
    EXPECT_STATES("body legs low gun up");
}

FSM_TEST(from_any_state_into_one_region_does_not_hold_another_back)
{
    declare_legs_and_gun();
    GO(FSM_ANY_STATE, "low", .when.test = &is_a, .priority = -1);
    GO("down", "up", .when.test = &is_a);
    step();
    a = true;
    step();
    EXPECT_STATES("body legs low gun up");
}

FSM_TEST(a_normal_transition_from_any_state_waits_for_the_active_one_to_finish)
{
    ACTOR("work");
    ACTOR("rest");
    GO(FSM_ANY_STATE, "rest", .kind = FSM_NORMAL);
    step();
    script("work")->answer = FSM_DONE;
    EXPECT_STEP("work.run");
    EXPECT_STEP("work.cleanup rest.init rest.run");
}

FSM_TEST(time_in_state_counts_from_entry_and_does_not_drift)
{
    ACTOR("wait");
    ACTOR("go");
    GO("wait", "go", .when.in_state_for = FSM_SECONDS(100));
    fsm_exec_start(exec());
    for (int i = 0; i < 999; i++) {
        step_for(0.1);
    }
    EXPECT_STATES("wait");
    ck_assert_str_eq(step_for(0.1), "wait.interrupt wait.cleanup go.init go.run");
}

FSM_TEST(from_any_state_time_in_state_is_the_active_states)
{
    STATE("one");
    STATE("two");
    STATE("bored");
    GO("one", "two", .when.in_state_for = FSM_SECONDS(2));
    GO(FSM_ANY_STATE, "bored", .when.in_state_for = FSM_SECONDS(3));
    fsm_exec_start(exec());
    step_for(2);
    step_for(2);
    EXPECT_STATES("two");
    step();
    EXPECT_STATES("bored");
}

FSM_TEST(held_for_starts_over_when_its_condition_fails)
{
    ACTOR("chase");
    ACTOR("patrol");
    GO("chase", "patrol", .when = {.test = &is_a, .held_for = FSM_SECONDS(2)});
    step_for(10);
    a = true;
    step();
    step();
    a = false;
    step();
    a = true;
    step();
    EXPECT_STEP("chase.run");
    EXPECT_STEP("chase.interrupt chase.cleanup patrol.init patrol.run");
}

FSM_TEST(held_for_starts_over_when_its_state_is_entered)
{
    STATE("chase");
    STATE("patrol");
    GO("chase", "patrol", .when = {.test = &is_a, .held_for = FSM_SECONDS(3)});
    GO("chase", "chase", .when.test = &is_b);
    a = true;
    step();
    b = true;
    step_for(2);
    b = false;
    step_for(2);
    EXPECT_STATES("chase");
    step();
    EXPECT_STATES("patrol");
}

FSM_TEST(held_for_notices_a_failure_that_the_rest_of_its_guard_would_hide)
{
    STATE("wait");
    STATE("go");
    GO("wait", "go",
       .when.all = FSM_GUARDS({.test = &is_b}, {.test = &is_a, .held_for = FSM_SECONDS(2)}));
    a = true;
    step();
    a = false;
    step_for(5);
    a = b = true;
    step();
    EXPECT_STATES("wait");
    step_for(2);
    EXPECT_STATES("go");
}

FSM_TEST(from_any_state_held_for_runs_across_states_and_starts_over_on_firing)
{
    STATE("ping");
    STATE("pong");
    ACTOR("yawn");
    GO("ping", "pong");
    GO("pong", "ping");
    GO(FSM_ANY_STATE, "yawn", .when = {.test = &is_a, .held_for = FSM_SECONDS(3)}, .priority = -1,
       .reenter = true);
    a = true;
    fsm_exec_start(exec());
    step();
    step();
    EXPECT_STEP("yawn.init yawn.run");
    step();
    EXPECT_STEP("yawn.run");
    EXPECT_STEP("yawn.interrupt yawn.cleanup yawn.init yawn.run");
}

FSM_TEST(all_any_and_none_combine_as_in_logic)
{
    STATE("no");
    STATE("yes");
    GO("no", "yes",
       .when.any =
           FSM_GUARDS({.test = &is_a, .unless = &is_b},
                      {.test = &is_c, .none = FSM_GUARDS({.test = &is_a}, {.test = &is_b})},
                      {.all = FSM_GUARDS({.test = &is_a}, {.test = &is_b}, {.test = &is_c})}));
    for (int bits = 0; bits < 8; bits++) {
        a = bits & 1, b = bits & 2, c = bits & 4;
        fsm_exec_reset(exec());
        step();
        EXPECT_STATES((a && !b) || (c && !(a || b)) || (a && b && c) ? "yes" : "no");
    }
}

FSM_TEST(time_cannot_run_backwards_or_overflow)
{
    STATE("idle");
    ck_assert_int_eq(fsm_exec_step(exec(), -1), FSM_ERROR_ARGUMENT);
    ck_assert_int_eq(fsm_exec_step(exec(), INT64_MAX), FSM_OK);
    ck_assert_int_eq(fsm_exec_step(exec(), 1), FSM_ERROR_ARGUMENT);
}

static fsm_outcome keep_tick(const fsm_tick *tick, void *data)
{
    (void)data;
    *(fsm_tick *)tick->context = *tick;
    return FSM_CONTINUE;
}

FSM_TEST(hooks_are_told_the_time)
{
    fsm_tick tick;
    fsm_rig *lone = fsm_rig_state(&(fsm_behaviour){.run = keep_tick}, NULL, &tick);
    fsm_rig_step(lone, 100);
    fsm_rig_step(lone, 20);
    fsm_rig_step(lone, 3);
    ck_assert_int_eq(tick.now, 123);
    ck_assert_int_eq(tick.elapsed, 3);
    ck_assert_int_eq(tick.in_state, 23);
    fsm_rig_destroy(lone);
}
