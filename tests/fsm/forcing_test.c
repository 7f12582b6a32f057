// Steps in which the caller chooses the transition.
#include "tests/fsm/stage.h"

static fsm_status force(uint32_t transition)
{
    return fsm_exec_step_forcing(exec(), FSM_SECONDS(1), (fsm_transition_id){transition});
}

FSM_TEST(a_forced_transition_fires_against_its_guard_and_a_stronger_rival)
{
    STATE(.name = "idle");
    STATE(.name = "left");
    STATE(.name = "right");
    GO("idle", "left", .when.test = &is_a, .priority = -5);
    GO("idle", "right", .when.test = &is_b);
    step();
    listen_for(FSM_TRACE_TRANSITION);
    a = true;
    ck_assert_int_eq(force(2), FSM_OK);
    EXPECT_STATES("right");
    ck_assert_str_eq(heard(), "idle -> right: forced");
}

FSM_TEST(a_forced_transition_cuts_its_source_short_and_waits_for_it_to_be_clean)
{
    SLOW("work", .kind = FSM_STATE_PLAIN);
    STATE(.name = "rest");
    GO("work", "rest", .kind = FSM_NORMAL);
    step();
    script("work")->unclean = true;
    force(1);
    step();
    ck_assert_int_eq(fsm_exec_phase(exec(), id_of("work")), FSM_PHASE_CLEANING);
    script("work")->unclean = false;
    step();
    EXPECT_STATES("rest");
}

FSM_TEST(forcing_leaves_other_regions_their_own_choice)
{
    STATE(.name = "both", .kind = FSM_STATE_PARALLEL);
    STATE("legs", "both");
    STATE("stand", "legs");
    STATE("walk", "legs");
    STATE("arms", "both");
    STATE("hang", "arms");
    STATE("wave", "arms");
    GO("stand", "walk", .event = "go");
    GO("hang", "wave", .when.test = &is_a);
    step();
    a = true;
    force(1);
    EXPECT_STATES("both legs walk arms wave");
}

FSM_TEST(a_transition_whose_source_is_not_active_is_not_forced)
{
    STATE(.name = "idle");
    STATE(.name = "left");
    STATE(.name = "right");
    GO("idle", "left", .when.test = &is_a);
    GO("left", "right", .when.test = &is_b);
    ck_assert_int_eq(force(2), FSM_OK);
    EXPECT_STATES("idle");
    ck_assert_int_eq(force(3), FSM_ERROR_ARGUMENT);
    ck_assert_int_eq(force(0), FSM_ERROR_ARGUMENT);
}
