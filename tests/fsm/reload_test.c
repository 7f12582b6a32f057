#include "tests/fsm/stage.h"

static void chasing(double patience)
{
    PARAM("seen", FSM_PARAM_BOOL, true);
    ACTOR("patrol");
    STATE("fight");
    ACTOR("chase", .parent = "fight");
    GO("patrol", "chase", {"seen"});
    GO("fight", "patrol", {"seen", FSM_EQUAL, false, .held_for = FSM_SECONDS(patience)});
}

FSM_TEST(states_parameters_and_timers_carry_on_by_name_with_no_hook)
{
    chasing(10);
    step();
    set("seen", false);
    step();
    step_for(2);

    PARAM("new", FSM_PARAM_FLOAT, 5);
    STATE("start");
    GO("start", "patrol");
    chasing(4);
    ck_assert_str_eq(reload_staged(), "");
    EXPECT_STATES("fight chase");
    ck_assert_int_eq(fsm_exec_time_in_state(exec(), id_of("chase")), FSM_SECONDS(3));
    ck_assert_float_eq(
        fsm_exec_float(exec(), fsm_machine_find_float(fsm_exec_machine(exec()), "new")), 5);
    EXPECT_STEP("chase.run");
    EXPECT_STEP("chase.interrupt chase.cleanup patrol.init patrol.run");
}

FSM_TEST(a_state_that_is_gone_is_cleaned_up_and_its_parent_starts_anew)
{
    chasing(1);
    step();
    ACTOR("patrol");
    STATE("fight");
    ACTOR("snipe", .parent = "fight");
    ck_assert_str_eq(reload_staged(), "chase.interrupt chase.cleanup snipe.init");
    EXPECT_STATES("fight snipe");
}

FSM_TEST(a_state_that_moved_or_has_another_behaviour_is_entered_again)
{
    chasing(1);
    step();
    ACTOR("patrol");
    ACTOR("chase");
    ck_assert_str_eq(reload_staged(), "chase.interrupt chase.cleanup chase.init");
    ACTOR("patrol");
    SLOW("chase");
    ck_assert_str_eq(reload_staged(), "chase.interrupt chase.cleanup chase.init chase.is_ready");
}

FSM_TEST(a_parameter_that_changed_type_takes_its_new_default)
{
    chasing(1);
    step();
    PARAM("seen", FSM_PARAM_FLOAT, 42);
    STATE("patrol");
    reload_staged();
    ck_assert_float_eq(fsm_exec_float(exec(), (fsm_float_id){1}), 42);
}

static void with_history(void)
{
    STATE("job");
    STATE("one", "job");
    STATE("two", "job");
    STATE("resume", "job", FSM_STATE_HISTORY);
    SLOW("break");
    PARAM("bell", FSM_PARAM_TRIGGER);
    GO("one", "two");
    GO("two", "break");
    GO("break", "resume", {"bell"});
}

FSM_TEST(history_and_a_kept_choice_are_carried_over)
{
    with_history();
    step();
    step();
    script("break")->unclean = true;
    trigger("bell");
    step();
    STATE("extra");
    with_history();
    reload_staged();
    script("break")->unclean = false;
    step();
    EXPECT_STATES("job two");
}
