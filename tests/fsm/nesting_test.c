// States within states: order, history, finishing, and parallel regions.
#include "tests/fsm/stage.h"

static void role_and_fight(void)
{
    SLOW("role");
    SLOW("walk", .parent = "role");
    ACTOR("fight");
    GO("role", "fight", .when.test = &is_a);
}

FSM_TEST(entering_and_running_go_outermost_first_and_leaving_innermost_first)
{
    ACTOR("role");
    ACTOR("walk", .parent = "role");
    ACTOR("fight");
    ACTOR("aim", .parent = "fight");
    GO("walk", "aim", .when.test = &is_a);
    EXPECT_STEP("role.init walk.init role.run walk.run");
    listen_for(FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_TRANSITION);
    a = true;
    EXPECT_STEP("walk.interrupt walk.cleanup role.interrupt role.cleanup "
                "fight.init aim.init fight.run aim.run");
    ck_assert_str_eq(heard(), "exit walk; exit role; walk -> aim: a; enter fight; enter aim");
}

FSM_TEST(a_child_is_entered_once_its_parent_is_ready)
{
    role_and_fight();
    script("role")->unready = true;
    EXPECT_STEP("role.init role.is_ready");
    EXPECT_STATES("role");
    script("role")->unready = false;
    EXPECT_STEP("role.is_ready walk.init walk.is_ready role.run walk.run");
}

FSM_TEST(a_child_that_was_never_entered_is_not_cleaned_up)
{
    role_and_fight();
    script("role")->unready = true;
    step();
    a = true;
    EXPECT_STEP(
        "role.interrupt role.is_interrupted role.cleanup role.is_cleaned fight.init fight.run");
}

FSM_TEST(leaving_waits_for_each_state_and_the_parent_does_not_run_meanwhile)
{
    role_and_fight();
    step();
    a = script("walk")->unclean = script("role")->uninterrupted = true;
    EXPECT_STEP("walk.interrupt walk.is_interrupted walk.cleanup walk.is_cleaned");
    script("walk")->unclean = false;
    EXPECT_STEP("walk.is_cleaned role.interrupt role.is_interrupted");
    EXPECT_STATES("role walk");
    script("role")->uninterrupted = false;
    EXPECT_STEP("role.is_interrupted role.cleanup role.is_cleaned fight.init fight.run");
}

FSM_TEST(a_lapsed_choice_restarts_the_interrupted_states_outermost_first)
{
    role_and_fight();
    step();
    a = script("role")->unclean = true;
    step();
    a = script("role")->unclean = false;
    EXPECT_STEP(
        "role.is_cleaned role.init role.is_ready walk.init walk.is_ready role.run walk.run");
}

FSM_TEST(a_lapsed_choice_spares_the_states_that_it_had_not_reached)
{
    role_and_fight();
    step();
    a = script("walk")->unclean = true;
    step();
    a = false;
    EXPECT_STEP("walk.is_cleaned role.run");
}

static void interrupted_job(const char *back_to)
{
    STATE("job");
    STATE("shallow", "job", FSM_STATE_HISTORY);
    STATE("deep", "job", FSM_STATE_DEEP_HISTORY);
    ACTOR("fetch", .parent = "job");
    STATE("carry", "job");
    ACTOR("lift", .parent = "carry");
    ACTOR("haul", .parent = "carry");
    ACTOR("fight");
    GO("fetch", "haul", .when.test = &is_a);
    GO("job", "fight", .when.test = &is_b);
    GO("fight", back_to, .when.unless = &is_b);
    a = true;
    step();
    EXPECT_STATES("job carry haul");
    a = false;
    b = true;
    step();
    b = false;
}

FSM_TEST(reentering_starts_the_children_anew)
{
    interrupted_job("job");
    EXPECT_STEP("fight.interrupt fight.cleanup fetch.init fetch.run");
}

FSM_TEST(history_resumes_the_child)
{
    interrupted_job("shallow");
    EXPECT_STEP("fight.interrupt fight.cleanup lift.init lift.run");
}

FSM_TEST(deep_history_resumes_every_level)
{
    interrupted_job("deep");
    EXPECT_STEP("fight.interrupt fight.cleanup haul.init haul.run");
}

FSM_TEST(a_reset_forgets_history)
{
    STATE("job", .initial = "resume");
    STATE("resume", "job", FSM_STATE_HISTORY, .initial = "two");
    STATE("one", "job");
    STATE("two", "job");
    GO("two", "one", .when.test = &is_a);
    a = true;
    step();
    EXPECT_STATES("job one");
    a = false;
    fsm_exec_reset(exec());
    step();
    EXPECT_STATES("job two");
}

FSM_TEST(history_with_nothing_to_resume_starts_where_its_parent_does)
{
    STATE("idle");
    STATE("job");
    STATE("one", "job");
    STATE("resume", "job", FSM_STATE_HISTORY);
    GO("idle", "resume");
    step();
    EXPECT_STATES("job one");
}

FSM_TEST(a_compound_state_finishes_when_it_reaches_a_final_child)
{
    ACTOR("job");
    ACTOR("work", .parent = "job");
    STATE("spoilt", "job", FSM_STATE_FINAL, .fails = true);
    ACTOR("rest");
    ACTOR("sulk");
    GO("work", "spoilt", .when.test = &is_a);
    GO("job", "rest", .kind = FSM_NORMAL, .when.outcome = FSM_DONE);
    GO("job", "sulk", .kind = FSM_NORMAL);
    step();
    a = true;
    EXPECT_STEP("work.interrupt work.cleanup job.cleanup");
    EXPECT_STATES("job spoilt");
    EXPECT_STEP("sulk.init sulk.run");
}

FSM_TEST(a_parent_that_finishes_by_its_own_run_ends_its_childrens_work)
{
    ACTOR("job");
    ACTOR("work", .parent = "job");
    ACTOR("more", .parent = "job");
    GO("work", "more", .when.test = &is_a);
    step();
    script("job")->answer = FSM_DONE;
    EXPECT_STEP("job.run");
    a = true;
    EXPECT_STEP("work.interrupt work.cleanup job.cleanup");
    EXPECT_STEP("");
}

static void parent_to_child(bool local)
{
    ACTOR("job");
    ACTOR("one", .parent = "job");
    ACTOR("two", .parent = "job");
    GO("job", "two", .when.test = &is_a, .local = local);
    step();
}

FSM_TEST(a_transition_to_a_child_leaves_its_source)
{
    parent_to_child(false);
    a = true;
    EXPECT_STEP(
        "one.interrupt one.cleanup job.interrupt job.cleanup job.init two.init job.run two.run");
}

FSM_TEST(a_local_transition_does_not)
{
    parent_to_child(true);
    a = true;
    EXPECT_STEP("one.interrupt one.cleanup two.init job.run two.run");
}

FSM_TEST(a_local_transition_puts_a_finished_parent_back_to_work)
{
    parent_to_child(true);
    script("job")->answer = FSM_DONE;
    step();
    script("job")->answer = FSM_CONTINUE;
    a = true;
    EXPECT_STEP("one.interrupt one.cleanup job.cleanup job.init two.init job.run two.run");
}

static void legs_and_arms(void)
{
    STATE("body", .kind = FSM_STATE_PARALLEL);
    STATE("legs", "body");
    SLOW("stand", .parent = "legs");
    ACTOR("walk", .parent = "legs");
    STATE("arms", "body");
    ACTOR("hold", .parent = "arms");
    ACTOR("fire", .parent = "arms");
    ACTOR("dead");
    GO("stand", "walk", .when.test = &is_a);
    GO("hold", "fire", .when.test = &is_b);
}

FSM_TEST(each_region_takes_a_transition_in_the_same_step)
{
    legs_and_arms();
    step();
    a = b = true;
    EXPECT_STEP("hold.interrupt hold.cleanup stand.interrupt stand.is_interrupted stand.cleanup "
                "stand.is_cleaned walk.init fire.init walk.run fire.run");
    EXPECT_STATES("body legs walk arms fire");
}

FSM_TEST(a_wait_in_one_region_does_not_stop_the_others)
{
    legs_and_arms();
    step();
    a = script("stand")->uninterrupted = true;
    EXPECT_STEP("stand.interrupt stand.is_interrupted hold.run");
    b = true;
    EXPECT_STEP("stand.is_interrupted hold.interrupt hold.cleanup fire.init fire.run");
}

FSM_TEST(a_regions_transition_beats_its_parallel_parents_on_a_tie)
{
    legs_and_arms();
    GO("body", "dead", .when.test = &is_b);
    b = true;
    step();
    EXPECT_STATES("body legs stand arms fire");
}

FSM_TEST(a_stronger_transition_out_of_one_region_displaces_the_others)
{
    legs_and_arms();
    GO("hold", "dead", .when.test = &is_a, .priority = -1);
    step();
    a = true;
    step();
    EXPECT_STATES("dead");
}

FSM_TEST(a_parallel_state_finishes_when_all_its_regions_have)
{
    ACTOR("both", .kind = FSM_STATE_PARALLEL);
    ACTOR("reload", .parent = "both");
    STATE("retreat", "both");
    STATE("run", "retreat");
    STATE("safe", "retreat", FSM_STATE_FINAL);
    ACTOR("attack");
    GO("run", "safe", .when.test = &is_a);
    GO("both", "attack", .kind = FSM_NORMAL);
    script("reload")->answer = FSM_DONE;
    step();
    EXPECT_STEP("reload.cleanup both.run");
    a = true;
    EXPECT_STEP("both.cleanup");
    EXPECT_STEP("attack.init attack.run");
}
