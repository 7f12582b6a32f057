// How long each type of request lasts, and which of several is chosen.
#include "tests/fsm/unit.h"

static void declare_states(void)
{
    SLOW("stand", TAGS("up", "stop"));
    SLOW("walk", TAGS("up", "move"));
    SLOW("walk_aim", TAGS("up", "move", "aim"));
    SLOW("kneel", TAGS("low"));
    SLOW("lie", TAGS("down"));
    SLOW("fallen", TAGS("fall"));
    SLOW("dead", TAGS("die"));
    BOTH_WAYS("stand", "walk");
    BOTH_WAYS("walk", "walk_aim");
    BOTH_WAYS("stand", "kneel");
    BOTH_WAYS("kneel", "lie");
    BOTH_WAYS("stand", "fallen");
    EDGE("kneel", "fallen");
    EDGE("stand", "dead");
    EDGE("fallen", "dead");
}

static void declare_unit(void)
{
    declare_states();
    REQUEST("die", 50, .interrupt = true);
    REQUEST("fall", 45, .interrupt = true);
    REQUEST("down", 40);
    REQUEST("up", 40);
    REQUEST("stop", 32);
    REQUEST("move", 30, .duration = 2, .exit = "stop");
    REQUEST("low", 30);
    REQUEST("aim", 20);
    REQUEST("fly", 99);
    step();
}

// Lifetimes

FSM_TEST(a_switch_waits_without_limit_and_ends_on_arrival)
{
    declare_unit();
    ask(FSM_STATE, "up");
    step();
    ask(FSM_SWITCH, "low");
    for (int i = 0; i < 100; i++) {
        EXPECT_AFTER_STEP("stand");
    }
    cancel("up");
    EXPECT_AFTER_STEP("kneel");
    EXPECT_STANDINGS("");
}

FSM_TEST(a_switch_does_not_hold_its_state)
{
    declare_unit();
    ask(FSM_SWITCH, "down");
    EXPECT_AFTER_STEP("lie");
    ask(FSM_SWITCH, "aim");
    EXPECT_AFTER_STEP("walk_aim");
}

FSM_TEST(a_job_lasts_while_it_is_repeated_within_its_duration_and_then_raises_its_exit)
{
    declare_unit();
    for (int i = 0; i < 5; i++) {
        ck_assert(ask(FSM_JOB, "move") == (i > 0));
        EXPECT_AFTER_STEP("walk");
        EXPECT_AFTER_STEP("walk");
    }
    listen_for(FSM_TRACE_REQUEST);
    EXPECT_AFTER_STEP("stand");
    ck_assert_str_eq(heard(), "job move: expired; switch stop: under way; switch stop: met");
}

FSM_TEST(a_job_with_no_duration_lasts_for_the_step_that_it_was_made_for)
{
    declare_unit();
    ask(FSM_JOB, "low");
    EXPECT_AFTER_STEP("kneel");
    EXPECT_STANDINGS("job low: arrived");
    EXPECT_AFTER_STEP("kneel");
    EXPECT_STANDINGS("");
}

FSM_TEST(a_job_that_is_outranked_ends_and_raises_its_exit)
{
    declare_unit();
    ask(FSM_JOB, "move");
    step();
    listen_for(FSM_TRACE_REQUEST);
    ask(FSM_SWITCH, "down");
    EXPECT_AFTER_STEP("lie");
    ck_assert_str_eq(heard(), "switch down: under way; job move: displaced by down; "
                              "switch stop: met; switch down: met");
}

FSM_TEST(a_job_that_never_set_out_or_is_cancelled_raises_no_exit)
{
    declare_unit();
    ask(FSM_STATE, "down");
    ask(FSM_JOB, "move");
    for (int i = 0; i < 4; i++) {
        step();
    }
    EXPECT_STANDINGS("state down: arrived");
    cancel("down");
    ask(FSM_JOB, "move");
    EXPECT_AFTER_STEP("walk");
    cancel("move");
    EXPECT_AFTER_STEP("walk");
}

FSM_TEST(an_exit_may_name_a_state)
{
    declare_states();
    REQUEST("move", .exit = "lie");
    ask(FSM_JOB, "move");
    EXPECT_AFTER_STEP("walk");
    script("kneel")->unready = true;
    EXPECT_AFTER_STEP("kneel");
    EXPECT_STANDINGS("exit of move to lie: under way");
    script("kneel")->unready = false;
    EXPECT_AFTER_STEP("lie");
    EXPECT_STANDINGS("");
}

FSM_TEST(an_action_succeeds_at_the_first_call_after_arrival)
{
    declare_unit();
    script("walk")->unready = true;
    for (int i = 0; i < 3; i++) {
        ck_assert(!ask(FSM_ACTION, "aim"));
        EXPECT_AFTER_STEP("walk");
    }
    script("walk")->unready = false;
    ck_assert(!ask(FSM_ACTION, "aim"));
    EXPECT_AFTER_STEP("walk_aim");
    ck_assert(ask(FSM_ACTION, "aim"));
    EXPECT_STANDINGS("");
}

FSM_TEST(an_action_is_dropped_after_a_step_without_a_call)
{
    declare_unit();
    ask(FSM_STATE, "down");
    ask(FSM_ACTION, "aim");
    step();
    EXPECT_STANDINGS("state down: arrived; action aim: outranked by down");
    cancel("down");
    EXPECT_AFTER_STEP("lie");
    EXPECT_STANDINGS("");
}

FSM_TEST(a_state_request_lasts_until_cancelled_and_comes_back_after_being_outranked)
{
    declare_unit();
    ask(FSM_STATE, "low");
    EXPECT_AFTER_STEP("kneel");
    ask(FSM_STATE, "up");
    EXPECT_AFTER_STEP("stand");
    EXPECT_STANDINGS("state up: arrived; state low: outranked by up");
    cancel("up");
    EXPECT_AFTER_STEP("kneel");
    cancel("low");
    EXPECT_STANDINGS("");
}

FSM_TEST(another_type_replaces_a_request)
{
    declare_unit();
    ask(FSM_STATE, "low");
    ask(FSM_SWITCH, "low");
    EXPECT_STANDINGS("switch low: waits its turn");
}

FSM_TEST(a_reset_forgets_requests_but_one_made_before_the_start_counts)
{
    declare_unit();
    ask(FSM_STATE, "down");
    fsm_exec_reset(exec());
    EXPECT_STANDINGS("");
    ask(FSM_SWITCH, "low");
    EXPECT_AFTER_STEP("kneel");
}

FSM_TEST(an_unknown_request_and_one_too_many_are_refused)
{
    declare_unit();
    fsm_exec *small;
    fsm_exec_create(fsm_exec_machine(exec()), &(fsm_exec_options){.request_capacity = 2}, &small,
                    NULL);
    for (uint32_t id = 0; id < 4; id++) {
        ck_assert_int_eq(fsm_exec_request(small, (fsm_request_id){id}, FSM_STATE, NULL),
                         id == 0   ? FSM_ERROR_UNKNOWN
                         : id == 3 ? FSM_ERROR_LIMIT
                                   : FSM_OK);
    }
    ck_assert_int_eq(fsm_exec_request(small, (fsm_request_id){1}, FSM_STATE, NULL), FSM_OK);
    fsm_exec_destroy(small);
}

// Choice

FSM_TEST(the_higher_priority_goes_first)
{
    declare_unit();
    listen_for(FSM_TRACE_TRANSITION);
    ask(FSM_SWITCH, "move");
    ask(FSM_SWITCH, "down");
    step();
    ck_assert_str_eq(heard(),
                     "stand -> kneel: for down; kneel -> lie: for down; lie -> kneel: for move; "
                     "kneel -> stand: for move; stand -> walk: for move");
}

FSM_TEST(equal_priorities_go_by_arrival_and_repeating_keeps_the_place)
{
    declare_unit();
    ask(FSM_STATE, "low");
    ask(FSM_STATE, "move");
    ask(FSM_STATE, "low");
    EXPECT_AFTER_STEP("kneel");
    EXPECT_STANDINGS("state low: arrived; state move: outranked by low");
}

FSM_TEST(a_later_request_that_is_met_already_does_not_get_ahead_of_an_earlier_equal)
{
    declare_unit();
    ask(FSM_STATE, "down");
    ask(FSM_STATE, "up");
    EXPECT_AFTER_STEP("lie");
}

FSM_TEST(a_request_with_no_route_does_not_block_the_rest)
{
    declare_unit();
    listen_for(FSM_TRACE_WAITING);
    ask(FSM_STATE, "fly");
    ask(FSM_SWITCH, "aim");
    EXPECT_AFTER_STEP("walk_aim");
    ck_assert_str_eq(heard(), "state fly: no route");
}

FSM_TEST(a_route_that_keeps_a_held_tag_needs_no_priority)
{
    declare_unit();
    ask(FSM_STATE, "move");
    ask(FSM_STATE, "aim");
    EXPECT_AFTER_STEP("walk_aim");
    EXPECT_STANDINGS("state move: arrived; state aim: arrived");
}

FSM_TEST(a_state_on_the_way_meets_a_switch_or_an_action_but_no_holder)
{
    declare_unit();
    for (fsm_request_type type = FSM_SWITCH; type <= FSM_STATE; type++) {
        fsm_exec_reset(exec());
        ask(FSM_STATE, "down");
        ask(type, "low");
        step();
        const char *expected[] = {"", "; job low: outranked by down", "; action low: arrived",
                                  "; state low: outranked by down"};
        ck_assert_str_eq(standings() + sizeof "state down: arrived" - 1, expected[type]);
    }
}

FSM_TEST(a_route_is_followed_to_its_end_though_cancelled_or_outranked)
{
    declare_unit();
    script("kneel")->unready = script("lie")->unready = true;
    ask(FSM_STATE, "down");
    EXPECT_AFTER_STEP("kneel");
    cancel("down");
    ask(FSM_SWITCH, "up");
    script("kneel")->unready = false;
    EXPECT_AFTER_STEP("lie");
    EXPECT_STANDINGS("switch up: outranked by down");
}

FSM_TEST(a_hop_waits_for_entering_and_leaving_and_does_not_interrupt)
{
    declare_unit();
    script("stand")->unclean = script("kneel")->unready = true;
    ask(FSM_SWITCH, "down");
    EXPECT_STEP("stand.cleanup stand.is_cleaned");
    script("stand")->unclean = false;
    EXPECT_STEP("stand.is_cleaned kneel.init kneel.is_ready");
    script("kneel")->unready = false;
    EXPECT_STEP("kneel.is_ready kneel.cleanup kneel.is_cleaned lie.init lie.is_ready lie.run");
}

FSM_TEST(an_interrupt_request_cuts_entering_short_and_waits_only_for_the_interruption)
{
    declare_unit();
    *script("kneel") = (struct script){.unready = true, .uninterrupted = true, .unclean = true};
    ask(FSM_SWITCH, "down");
    step();
    ask(FSM_STATE, "fall");
    EXPECT_STEP("kneel.interrupt kneel.is_interrupted");
    script("kneel")->uninterrupted = false;
    EXPECT_AFTER_STEP("fallen");
}

FSM_TEST(an_interrupt_request_cuts_leaving_short_and_the_old_target_is_never_entered)
{
    declare_unit();
    script("stand")->unclean = true;
    ask(FSM_SWITCH, "down");
    step();
    listen_for(FSM_TRACE_ENTER);
    ask(FSM_STATE, "fall");
    step();
    ck_assert_str_eq(heard(), "enter fallen");
}

FSM_TEST(only_a_stronger_interrupt_request_interrupts_another)
{
    declare_states();
    REQUEST("fall", 5, .interrupt = true);
    REQUEST("up", 5, .interrupt = true);
    REQUEST("die", 6, .interrupt = true);
    script("fallen")->unready = true;
    ask(FSM_SWITCH, "fall");
    EXPECT_AFTER_STEP("fallen");
    ask(FSM_SWITCH, "up");
    EXPECT_AFTER_STEP("fallen");
    ask(FSM_SWITCH, "die");
    EXPECT_AFTER_STEP("dead");
}

FSM_TEST(a_weak_interrupt_request_interrupts_once_so_that_the_stronger_gets_through)
{
    declare_states();
    REQUEST("up", 1, .interrupt = true);
    REQUEST("down", 9);
    script("kneel")->unready = true;
    ask(FSM_STATE, "down");
    step();
    listen_for(FSM_TRACE_ENTER);
    ask(FSM_STATE, "up");
    step();
    ck_assert_str_eq(heard(), "enter stand; enter kneel");
    script("kneel")->unready = false;
    EXPECT_AFTER_STEP("lie");
}

FSM_TEST(an_interrupt_request_does_not_cut_the_route_that_was_chosen_over_it)
{
    declare_states();
    REQUEST("fall", 1, .interrupt = true);
    REQUEST("down", 9);
    ask(FSM_SWITCH, "fall");
    ask(FSM_STATE, "down");
    EXPECT_AFTER_STEP("lie");
    EXPECT_STANDINGS("state down: arrived; switch fall: outranked by down");
}

FSM_TEST(a_polled_transition_ends_the_route_and_the_request_finds_another)
{
    GO("kneel", "walk", .when.test = &is_a);
    declare_unit();
    script("kneel")->unready = true;
    ask(FSM_SWITCH, "down");
    step();
    listen_for(FSM_TRACE_ENTER);
    a = true;
    step();
    ck_assert_str_eq(heard(), "enter walk; enter stand; enter kneel");
}

// Carrying over

FSM_TEST(requests_outlast_a_reload_by_name)
{
    declare_unit();
    ask(FSM_STATE, "low");
    ask(FSM_STATE, "down");
    step();
    declare_states();
    REQUEST("aim");
    REQUEST("low");
    reload_staged();
    EXPECT_STANDINGS("state low: waits its turn");
    EXPECT_AFTER_STEP("kneel");
}
