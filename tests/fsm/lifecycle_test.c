// The rules of flow, kinds, stale choices, pairing and the terminal state, in flat machines.
#include "tests/fsm/stage.h"

FSM_TEST(the_first_step_starts_and_runs_the_initial_state)
{
    SLOW("patrol");
    EXPECT_STATES("");
    EXPECT_STEP("patrol.init patrol.is_ready patrol.run");
    EXPECT_STEP("patrol.run");
}

FSM_TEST(starting_enters_without_running)
{
    ACTOR("patrol");
    fsm_exec_start(exec());
    ck_assert_str_eq(fsm_rig_hooks(rig()), "patrol.init");
    fsm_exec_start(exec());
    EXPECT_STEP("patrol.run");
}

FSM_TEST(with_no_waits_one_step_goes_from_the_old_state_to_the_new_ones_run)
{
    SLOW("patrol");
    SLOW("flee");
    GO("patrol", "flee", .when.test = &is_a);
    step();
    a = true;
    EXPECT_STEP("patrol.interrupt patrol.is_interrupted patrol.cleanup patrol.is_cleaned "
                "flee.init flee.is_ready flee.run");
}

FSM_TEST(each_wait_suspends_the_flow_and_is_asked_once_a_step)
{
    SLOW("patrol");
    ACTOR("flee");
    GO("patrol", "flee", .when.test = &is_a);
    *script("patrol") = (struct script){.unready = true, .uninterrupted = true, .unclean = true};
    EXPECT_STEP("patrol.init patrol.is_ready");
    EXPECT_STEP("patrol.is_ready");
    script("patrol")->unready = false;
    EXPECT_STEP("patrol.is_ready patrol.run");
    a = true;
    EXPECT_STEP("patrol.interrupt patrol.is_interrupted");
    EXPECT_STEP("patrol.is_interrupted");
    script("patrol")->uninterrupted = false;
    EXPECT_STEP("patrol.is_interrupted patrol.cleanup patrol.is_cleaned");
    EXPECT_STEP("patrol.is_cleaned");
    EXPECT_STATES("patrol");
    script("patrol")->unclean = false;
    EXPECT_STEP("patrol.is_cleaned flee.init flee.run");
}

FSM_TEST(nothing_follows_run_until_the_next_step)
{
    ACTOR("heal");
    ACTOR("hunt");
    GO("heal", "hunt", .kind = FSM_NORMAL);
    script("heal")->answer = FSM_DONE;
    EXPECT_STEP("heal.init heal.run");
    ck_assert_int_eq(fsm_exec_phase(exec(), id_of("heal")), FSM_PHASE_FINISHING);
    EXPECT_STEP("heal.cleanup hunt.init hunt.run");
}

FSM_TEST(an_interrupt_may_fire_while_its_source_is_getting_ready)
{
    SLOW("aim");
    ACTOR("flee");
    GO("aim", "flee", .when.test = &is_a);
    script("aim")->unready = true;
    a = true;
    EXPECT_STEP("aim.init aim.is_ready aim.interrupt aim.is_interrupted aim.cleanup aim.is_cleaned "
                "flee.init flee.run");
}

FSM_TEST(a_normal_transition_does_not_cut_its_source_short)
{
    ACTOR("heal");
    ACTOR("hunt");
    GO("heal", "hunt", .kind = FSM_NORMAL);
    step();
    EXPECT_STEP("heal.run");
}

FSM_TEST(a_finished_state_is_not_interrupted_and_both_kinds_compete)
{
    ACTOR("heal");
    ACTOR("hunt");
    ACTOR("flee");
    GO("heal", "flee", .when.test = &is_a, .priority = 2);
    GO("heal", "hunt", .kind = FSM_NORMAL, .priority = 1);
    script("heal")->answer = FSM_DONE;
    step();
    a = true;
    EXPECT_STEP("heal.cleanup hunt.init hunt.run");
}

FSM_TEST(no_transition_leaves_a_finished_state_before_it_is_clean)
{
    SLOW("heal");
    ACTOR("flee");
    GO("heal", "flee", .when.test = &is_a);
    *script("heal") = (struct script){.answer = FSM_DONE, .unclean = true};
    step();
    a = true;
    EXPECT_STEP("heal.cleanup heal.is_cleaned");
    script("heal")->unclean = false;
    EXPECT_STEP("heal.is_cleaned flee.init flee.run");
}

FSM_TEST(a_finished_state_rests_until_a_transition_holds)
{
    ACTOR("heal");
    ACTOR("hunt");
    GO("heal", "hunt", .kind = FSM_NORMAL, .when.test = &is_a);
    script("heal")->answer = FSM_DONE;
    step();
    EXPECT_STEP("heal.cleanup");
    EXPECT_STEP("");
    ck_assert_int_eq(fsm_exec_phase(exec(), id_of("heal")), FSM_PHASE_RESTING);
    a = true;
    EXPECT_STEP("hunt.init hunt.run");
}

FSM_TEST(a_leaf_without_run_never_finishes)
{
    STATE("idle");
    ACTOR("hunt");
    GO("idle", "hunt", .kind = FSM_NORMAL);
    step();
    step();
    EXPECT_STATES("idle");
}

FSM_TEST(a_guard_can_tell_done_from_failed)
{
    ACTOR("fetch");
    ACTOR("rest");
    ACTOR("sulk");
    GO("fetch", "rest", .kind = FSM_NORMAL, .when.outcome = FSM_DONE);
    GO("fetch", "sulk", .kind = FSM_NORMAL, .when.outcome = FSM_FAILED);
    script("fetch")->answer = FSM_FAILED;
    step();
    EXPECT_STEP("fetch.cleanup sulk.init sulk.run");
}

FSM_TEST(a_transition_to_its_own_source_starts_it_anew)
{
    ACTOR("fetch");
    GO("fetch", "fetch", .kind = FSM_NORMAL);
    script("fetch")->answer = FSM_DONE;
    step();
    EXPECT_STEP("fetch.cleanup fetch.init fetch.run");
}

static void leave_slowly(void)
{
    SLOW("patrol");
    ACTOR("chase");
    ACTOR("flee");
    GO("patrol", "chase", .when.test = &is_a, .priority = 2);
    GO("patrol", "flee", .when.test = &is_b, .priority = 1);
    GO("patrol", "flee", .kind = FSM_NORMAL, .priority = 3);
    script("patrol")->unclean = true;
    step();
    a = true;
    EXPECT_STEP("patrol.interrupt patrol.is_interrupted patrol.cleanup patrol.is_cleaned");
    script("patrol")->unclean = false;
}

FSM_TEST(after_a_slow_leave_the_choice_is_made_afresh)
{
    leave_slowly();
    b = true;
    EXPECT_STEP("patrol.is_cleaned flee.init flee.run");
}

FSM_TEST(if_no_interrupt_holds_any_more_the_state_starts_again_without_being_left)
{
    leave_slowly();
    listen_for(FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_TRANSITION);
    a = false;
    EXPECT_STEP("patrol.is_cleaned patrol.init patrol.is_ready patrol.run");
    ck_assert_str_eq(heard(), "");
}

FSM_TEST(stopping_cleans_up_without_waiting)
{
    SLOW("patrol");
    *script("patrol") = (struct script){.uninterrupted = true, .unclean = true};
    step();
    fsm_exec_stop(exec());
    ck_assert_str_eq(fsm_rig_hooks(rig()), "patrol.interrupt patrol.cleanup");
    EXPECT_STATES("");
    EXPECT_STEP("");
}

FSM_TEST(stopping_does_not_clean_up_twice)
{
    leave_slowly();
    script("patrol")->unclean = true;
    fsm_exec_stop(exec());
    ck_assert_str_eq(fsm_rig_hooks(rig()), "");
}

FSM_TEST(a_reset_cleans_up_and_the_next_step_starts_anew)
{
    ACTOR("patrol");
    ACTOR("flee");
    GO("patrol", "flee", .when.test = &is_a);
    a = true;
    step();
    a = false;
    fsm_exec_reset(exec());
    ck_assert_str_eq(fsm_rig_hooks(rig()), "flee.interrupt flee.cleanup");
    EXPECT_STEP("patrol.init patrol.run");
    ck_assert_int_eq(fsm_exec_now(exec()), FSM_SECONDS(2));
}

FSM_TEST(destroying_cleans_up)
{
    SLOW("patrol");
    step();
    listen_for(FSM_TRACE_HOOK | FSM_TRACE_EXIT);
    fsm_rig_destroy(rig());
    ck_assert_str_eq(heard(), "patrol.interrupt; patrol.cleanup; exit patrol");
}

FSM_TEST(a_top_level_final_state_finishes_the_machine)
{
    ACTOR("alive");
    ACTOR("dead", .kind = FSM_STATE_FINAL);
    GO("alive", "dead", .when.test = &is_a);
    GO(FSM_ANY_STATE, "alive", .priority = 1);
    step();
    ck_assert_uint_eq(fsm_exec_final_state(exec()).index, 0);
    a = true;
    EXPECT_STEP("alive.interrupt alive.cleanup dead.init dead.cleanup");
    ck_assert_uint_eq(fsm_exec_final_state(exec()).index, id_of("dead").index);
    EXPECT_STEP("");
    EXPECT_STATES("dead");
    fsm_exec_reset(exec());
    ck_assert_uint_eq(fsm_exec_final_state(exec()).index, 0);
}

static fsm_outcome drive_own_executor(const fsm_tick *tick, void *data)
{
    (void)data;
    ck_assert_int_eq(fsm_exec_step(tick->exec, 0), FSM_ERROR_BUSY);
    ck_assert_int_eq(fsm_exec_start(tick->exec), FSM_ERROR_BUSY);
    ck_assert_int_eq(fsm_exec_stop(tick->exec), FSM_ERROR_BUSY);
    ck_assert_int_eq(fsm_exec_reset(tick->exec), FSM_ERROR_BUSY);
    return FSM_DONE;
}

FSM_TEST(driving_an_executor_from_its_own_hook_is_an_error)
{
    fsm_rig *lone = fsm_rig_state(&(fsm_behaviour){.run = drive_own_executor}, NULL, NULL);
    fsm_rig_step(lone, 0);
    ck_assert_int_eq(fsm_rig_outcome(lone), FSM_DONE);
    fsm_rig_destroy(lone);
}

struct countdown {
    int left;
};

static fsm_outcome count_down(const fsm_tick *tick, void *data)
{
    (void)tick;
    struct countdown *countdown = data;
    return --countdown->left > 0 ? FSM_CONTINUE : FSM_DONE;
}

static const fsm_behaviour countdown = {"countdown", sizeof(struct countdown), .run = count_down};

FSM_TEST(states_that_share_a_behaviour_have_their_own_data_fresh_at_each_init)
{
    STATE("short", .behaviour = &countdown, .data = &(struct countdown){1});
    STATE("long", .behaviour = &countdown, .data = &(struct countdown){2});
    GO("short", "long", .kind = FSM_NORMAL);
    GO("long", "short", .kind = FSM_NORMAL);
    for (int round = 0; round < 2; round++) {
        EXPECT_STEP("short.run");
        EXPECT_STEP("long.run");
        EXPECT_STEP("long.run");
    }
}

FSM_TEST(states_that_are_active_together_do_not_share_data)
{
    STATE("outer", .kind = FSM_STATE_PARALLEL, .behaviour = &countdown,
          .data = &(struct countdown){30});
    STATE("left", "outer", .behaviour = &countdown, .data = &(struct countdown){20});
    STATE("right", "outer", .behaviour = &countdown, .data = &(struct countdown){10});
    step();
    ck_assert_int_eq(((struct countdown *)fsm_exec_data(exec(), id_of("outer")))->left, 29);
    ck_assert_int_eq(((struct countdown *)fsm_exec_data(exec(), id_of("left")))->left, 19);
    ck_assert_int_eq(((struct countdown *)fsm_exec_data(exec(), id_of("right")))->left, 9);
}

FSM_TEST(the_kit_runs_and_interrupts_a_lone_state)
{
    fsm_rig *lone = fsm_rig_state(&countdown, &(struct countdown){5}, NULL);
    fsm_rig_step(lone, 0);
    ck_assert_int_eq(((struct countdown *)fsm_rig_data(lone))->left, 4);
    ck_assert_int_eq(fsm_rig_phase(lone), FSM_PHASE_RUNNING);
    fsm_rig_interrupt(lone);
    fsm_rig_step(lone, 0);
    ck_assert_int_eq(fsm_rig_phase(lone), FSM_PHASE_INACTIVE);
    ck_assert(!fsm_condition_holds(&is_a, NULL));
    fsm_rig_destroy(lone);
}
