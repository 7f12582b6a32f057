// Events and eventless transitions, through the C builder.
#include "tests/fsm/stage.h"

#include <stdio.h>
#include <string.h>

#define POST(...) ck_assert_int_eq(fsm_exec_post(exec(), &(fsm_event){__VA_ARGS__}), FSM_OK)
#define MOVEMENTS (FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_TRANSITION)

/// An action that raises the event named by `user`.
static void raise_event(const fsm_tick *tick, void *user)
{
    fsm_exec_post(tick->exec, &(fsm_event){user, .kind = FSM_EVENT_INTERNAL});
}

FSM_TEST(events_queue_up_and_the_last_state_runs)
{
    ACTOR("idle");
    ACTOR("walk");
    ACTOR("run");
    GO("idle", "walk", .event = "faster");
    GO("walk", "run", .event = "faster");
    step();
    POST("faster");
    POST("unheard");
    POST("faster");
    EXPECT_STATES("idle");
    EXPECT_STEP(
        "idle.interrupt idle.cleanup walk.init walk.interrupt walk.cleanup run.init run.run");
}

FSM_TEST(a_descriptor_takes_whole_words_from_the_start)
{
    STATE("s");
    GO("s", .event = "door.open  bell.* horn.");
    GO("s", .event = "*", .when.test = &is_a);
    listen_for(FSM_TRACE_TRANSITION);
    const char *names[] = {"door.open", "door.open.wide", "bell",  "horn.loud",
                           "door",      "door.opener",    "bells", "x.bell"};
    for (int i = 0; i < 8; i++) {
        POST(names[i]);
        step();
        ck_assert_str_eq(heard(), i < 4 ? "s -> (stays): on door.open bell.* horn." : "");
    }
    a = true;
    POST("anything");
    step();
    ck_assert_str_eq(heard(), "s -> (stays): on * if a");
}

static void keep_data(const fsm_tick *tick, void *user)
{
    snprintf(user, 200, "%s", tick->event->data);
}

FSM_TEST(an_event_carries_a_copy_of_its_data)
{
    char got[200];
    char sent[200] = "";
    STATE("s");
    GO("s", .event = "e", .action = keep_data, .user = got);
    memset(sent, 'x', 150);
    POST("e", sent);
    sent[0] = '\0';
    step();
    ck_assert_uint_eq(strlen(got), 150);
}

FSM_TEST(eventless_transitions_come_before_raised_events_and_those_before_external_ones)
{
    STATE("start");
    STATE("passing");
    STATE("settled");
    STATE("inner");
    STATE("outer");
    STATE("wrong");
    GO("start", "passing", .event = "go", .action = raise_event, .user = "raised");
    GO("passing", "wrong", .event = "raised");
    GO("passing", "settled", .always = true);
    GO("settled", "wrong", .event = "later");
    GO("settled", "inner", .event = "raised");
    GO("inner", "outer", .event = "later");
    POST("go");
    POST("later");
    step();
    EXPECT_STATES("outer");
}

FSM_TEST(starting_follows_eventless_transitions_but_takes_no_external_event)
{
    STATE("spawn");
    STATE("alive");
    STATE("dead");
    GO("spawn", "alive", .always = true);
    GO("alive", "dead", .event = "die");
    POST("die");
    fsm_exec_start(exec());
    EXPECT_STATES("alive");
    ck_assert_int_eq(fsm_exec_time_to_timer(exec()), 0);
}

static void two_regions(void)
{
    STATE("both", .kind = FSM_STATE_PARALLEL);
    STATE("left", "both");
    SLOW("l1", .parent = "left");
    STATE("l2", "left");
    STATE("l_end", "left", FSM_STATE_FINAL);
    STATE("l_past", "left", FSM_STATE_HISTORY);
    STATE("right", "both");
    STATE("r1", "right");
    STATE("r2", "right");
    STATE("r_end", "right", FSM_STATE_FINAL);
    STATE("out");
    GO("l1", "l2", .event = "l");
    GO("r1", "r2", .event = "r");
}

FSM_TEST(a_microstep_does_all_exits_then_all_transitions_then_all_entries)
{
    two_regions();
    GO("l1", "l2", .event = "e");
    GO("r1", "r2", .event = "e");
    step();
    listen_for(MOVEMENTS | FSM_TRACE_EVENT | FSM_TRACE_MICROSTEP);
    POST("e", "1");
    step();
    ck_assert_str_eq(heard(), "external event e 1; microstep; exit r1; exit l1; l1 -> l2: on e; r1 "
                              "-> r2: on e; enter l2; enter r2");
}

FSM_TEST(restoring_history_in_one_region_keeps_the_other_regions)
{
    two_regions();
    GO("both", "out", .event = "leave");
    GO("out", "l_past", .event = "back");
    POST("l");
    POST("r");
    POST("leave");
    POST("back");
    step();
    EXPECT_STATES("both left l2 right r1");
}

FSM_TEST(a_parallel_states_transition_does_not_beat_its_descendants)
{
    two_regions();
    GO("both", "out", .event = "r");
    POST("r");
    step();
    EXPECT_STATES("both left l1 right r2");
}

FSM_TEST(a_parallel_state_is_done_only_when_every_region_is)
{
    two_regions();
    GO("l1", "l_end", .event = "end.left");
    GO("r1", "r_end", .event = "end.right");
    GO("both", "out", .event = "done.state.both");
    listen_for(FSM_TRACE_EVENT);
    POST("end.left");
    step();
    ck_assert_str_eq(heard(), "external event end.left; internal event done.state.left");
    POST("end.right");
    step();
    ck_assert_str_eq(heard(), "external event end.right; internal event done.state.right; internal "
                              "event done.state.both");
    EXPECT_STATES("out");
}

FSM_TEST(an_internal_transition_reenters_descendants_but_not_its_source)
{
    STATE("job");
    STATE("stage", "job");
    STATE("work", "stage");
    GO("job", "stage", .event = "again", .local = true);
    step();
    listen_for(MOVEMENTS);
    POST("again");
    step();
    ck_assert_str_eq(heard(),
                     "exit work; exit stage; job -> stage: on again; enter stage; enter work");
}

FSM_TEST(a_transition_may_have_a_target_in_each_region)
{
    two_regions();
    GO("both", "r2", .event = "jump", .also_to = FSM_NAMES("l2"));
    POST("jump");
    step();
    EXPECT_STATES("both left l2 right r2");
}

FSM_TEST(targets_and_initial_states_must_fit_together)
{
    two_regions();
    STATE("top", .initial = "in1", .also_initial = FSM_NAMES("in2"), .place.line = 1);
    STATE("in1", "top");
    STATE("in2", "top");
    GO("out", "l1", .event = "e", .also_to = FSM_NAMES("l_past"), .place.line = 2);
    GO("out", "l1", .event = "e", .also_to = FSM_NAMES("r3"), .place.line = 3);
    GO("out", .event = " ", .place.line = 4);
    GO("out", .event = "e", .always = true, .place.line = 5);
    EXPECT_FAULTS(
        "1: error: state \"top\" starts in both \"in1\" and \"in2\", which are not in different "
        "regions of a parallel state\n"
        "2: error: transition out -> l1 l_past leads to both \"l1\" and \"l_past\", which are not "
        "in different regions of a parallel state\n"
        "3: error: state \"out\" leads to unknown state \"r3\"; did you mean \"r1\"?\n"
        "4: error: the name of a transition's event is missing\n"
        "5: error: transition out -> (stays) has an event, so it cannot be eventless too");
}

FSM_TEST(a_choice_made_by_an_event_is_kept_and_later_events_wait_for_it)
{
    two_regions();
    GO("l2", "l_end", .event = "next");
    script("l1")->unclean = true;
    POST("l");
    POST("r");
    POST("next");
    step();
    step();
    EXPECT_STATES("both left l1 right r2");
    script("l1")->unclean = false;
    step();
    EXPECT_STATES("both left l_end right r2");
}

FSM_TEST(an_event_can_interrupt_a_parent_that_is_not_ready_but_waits_for_its_child)
{
    SLOW("job");
    STATE("one", "job");
    STATE("two", "job");
    STATE("out");
    GO("one", "two", .event = "next");
    GO("job", "out", .event = "quit");
    GO("out", "job", .event = "again");
    script("job")->unready = true;
    POST("quit");
    POST("again");
    POST("next");
    step();
    script("job")->unready = false;
    step();
    EXPECT_STATES("job two");
}

FSM_TEST(a_behaviour_that_finishes_raises_its_done_event)
{
    ACTOR("fetch");
    STATE("rest");
    GO("fetch", "rest", .event = "done.state.fetch");
    script("fetch")->answer = FSM_FAILED;
    listen_for(FSM_TRACE_EVENT);
    step();
    EXPECT_STEP("fetch.cleanup");
    ck_assert_str_eq(heard(), "internal event done.state.fetch \"failed\"");
    EXPECT_STATES("rest");
}

FSM_TEST(delayed_events_come_by_their_time_and_an_id_can_be_used_again_after_cancel)
{
    STATE("s");
    GO("s", .event = "*");
    fsm_exec_start(exec());
    listen_for(FSM_TRACE_EVENT);
    POST("cancelled", .delay = FSM_SECONDS(1), .id = "t");
    POST("third", .delay = FSM_SECONDS(3));
    fsm_exec_cancel_event(exec(), "t");
    POST("first", .delay = FSM_SECONDS(2), .id = "t");
    POST("second", .delay = FSM_SECONDS(2));
    ck_assert_int_eq(fsm_exec_time_to_timer(exec()), FSM_SECONDS(2));
    step_for(1.9);
    ck_assert_str_eq(heard(), "");
    step_for(5);
    ck_assert_str_eq(heard(), "external event first; external event second; external event third");
}

static void wind_clock(const fsm_tick *tick, void *user)
{
    ++*(int *)user;
    fsm_exec_post(tick->exec, &(fsm_event){"tick", .delay = FSM_SECONDS(1)});
}

FSM_TEST(a_chain_of_delays_does_not_drift_with_the_steps)
{
    int ticks = 0;
    STATE("s");
    GO("s", .event = "tick", .action = wind_clock, .user = &ticks);
    POST("tick", .delay = FSM_SECONDS(1));
    for (int i = 0; i < 100; i++) {
        step_for(0.7);
    }
    ck_assert_int_eq(ticks, 70);
    step_for(30);
    ck_assert_int_eq(ticks, 100);
}

FSM_TEST(a_loop_is_cut_off_and_named_and_goes_on_in_the_next_step)
{
    STATE("start");
    STATE("ping");
    STATE("pong");
    STATE("end");
    GO("start", "ping", .always = true);
    GO("ping", "end", .always = true, .when.test = &is_a);
    GO("ping", "pong", .always = true, .action = raise_event, .user = "return");
    GO("pong", "ping", .event = "return");
    listen_for(FSM_TRACE_DEFERRED);
    ck_assert_int_eq(fsm_exec_start(exec()), FSM_WARNING_DEFERRED);
    ck_assert_str_eq(
        heard(),
        "cut off after 10000 microsteps, to go on in the next step; looping through ping, pong");
    a = true;
    ck_assert_int_eq(fsm_exec_step(exec(), 0), FSM_OK);
    EXPECT_STATES("end");
}

FSM_TEST(a_full_queue_is_refused_and_is_no_loop)
{
    STATE("s");
    GO("s", "s", .event = "e");
    int taken = 0;
    while (fsm_exec_post(exec(), &(fsm_event){"e"}) == FSM_OK) {
        taken++;
    }
    ck_assert_int_eq(taken, 100000);
    ck_assert_int_eq(fsm_exec_post(exec(), &(fsm_event){""}), FSM_ERROR_ARGUMENT);
    ck_assert_int_eq(fsm_exec_step(exec(), 0), FSM_OK);
    ck_assert_int_eq(fsm_exec_time_to_timer(exec()), -1);
}

FSM_TEST(a_reset_drops_events_and_a_reload_keeps_them)
{
    for (int round = 0; round < 2; round++) {
        STATE("s");
        STATE("t");
        GO("s", "t", .event = "e");
        if (round == 0) {
            POST("e");
            fsm_exec_reset(exec());
            step();
            POST("e", .delay = FSM_SECONDS(1));
        }
    }
    reload_staged();
    EXPECT_STATES("s");
    step();
    EXPECT_STATES("t");
}

FSM_TEST(options_outlast_a_machine_that_had_no_use_for_them)
{
    STATE("s");
    fsm_machine *plain = finish_machine();
    STATE("s");
    int rounds = 0;
    GO("s", "s", .always = true, .action = wind_clock, .user = &rounds);
    fsm_machine *looping = finish_machine();
    fsm_exec *running;
    fsm_exec_create(plain, &(fsm_exec_options){.microstep_limit = 7}, &running, NULL);
    fsm_exec_reload(&running, looping, NULL);
    ck_assert_int_eq(fsm_exec_start(running), FSM_WARNING_DEFERRED);
    ck_assert_int_eq(rounds, 7);
    fsm_exec_destroy(running);
    fsm_machine_release(plain);
    fsm_machine_release(looping);
}
