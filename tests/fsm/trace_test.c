#include "tests/fsm/stage.h"

FSM_TEST(an_observer_sees_every_phase)
{
    ACTOR("work");
    STATE("end", .kind = FSM_STATE_FINAL);
    GO("work", "end", .kind = FSM_NORMAL);
    script("work")->answer = FSM_FAILED;
    listen_for(FSM_TRACE_PHASE | FSM_TRACE_TRANSITION | FSM_TRACE_FINISH);
    step();
    ck_assert_str_eq(heard(), "work is readying; work is running; work is finishing (failed)");
    step();
    ck_assert_str_eq(heard(), "work is cleaning (failed); work is resting (failed); "
                              "work -> end: finished; end is readying; end is running; "
                              "end is finishing (done); end is cleaning (done); "
                              "end is resting (done); finished in end");
}

FSM_TEST(an_observer_sees_why_each_candidate_lost)
{
    ACTOR("patrol");
    STATE("chase");
    STATE("flee");
    GO(FSM_ANY_STATE, "patrol", .when.test = &is_c);
    GO("patrol", "flee", .when.test = &is_a);
    GO("patrol", "chase", .when.test = &is_b);
    GO("patrol", "chase", .when.test = &is_c);
    GO("patrol", "chase", .kind = FSM_NORMAL);
    listen_for(FSM_TRACE_CANDIDATE);
    a = b = true;
    step();
    ck_assert_str_eq(heard(), "patrol -> patrol: c [the target is active]; "
                              "patrol -> flee: a [chosen]; "
                              "patrol -> chase: b [outranked by patrol -> flee]; "
                              "patrol -> chase: c [false (not c)]; "
                              "patrol -> chase: finished [waits for the state to finish]");
}

FSM_TEST(candidates_in_a_finished_state_say_so)
{
    SLOW("job");
    STATE("work", "job");
    GO("job", "job");
    GO("work", "work");
    *script("job") = (struct script){.answer = FSM_DONE, .unclean = true};
    step();
    listen_for(FSM_TRACE_CANDIDATE);
    step();
    ck_assert_str_eq(heard(), "job -> job: always [waits for the state to clean up]; "
                              "work -> work: always [a state around it has finished]");
}

FSM_TEST(a_reason_puts_the_guard_into_words)
{
    ACTOR("s");
    GO("s", "s",
       .when = {.unless = &is_a, .held_for = FSM_MS(1500), .in_state_for = FSM_SECONDS(2)});
    GO("s", "s", .when = {.test = &is_a, .any = FSM_GUARDS({.test = &is_b}, {.unless = &is_c})});
    GO("s", "s", .when = {.none = FSM_GUARDS({.test = &is_a}, {.test = &is_b})},
       .kind = FSM_NORMAL);
    GO("s", "s", .when = {.outcome = FSM_FAILED, .test = &is_c}, .kind = FSM_NORMAL);
    const char *expected[] = {"not a for 1.5 s and 2 s in state", "a and (b or not c)",
                              "finished and not (a or b)", "failed and c", ""};
    for (uint32_t i = 0; i < 5; i++) {
        char text[64];
        fsm_machine_reason(fsm_exec_machine(exec()), (fsm_transition_id){i + 1}, text, sizeof text);
        ck_assert_str_eq(text, expected[i]);
    }
}

FSM_TEST(text_that_does_not_fit_is_cut_and_its_length_told)
{
    STATE("alive");
    STATE("idle", "alive");
    step();
    char text[8];
    ck_assert_uint_eq(fsm_exec_describe(exec(), text, sizeof text), 10);
    ck_assert_str_eq(text, "alive i");
}

static void count(const fsm_trace *trace, void *user)
{
    (void)trace;
    ++*(int *)user;
}

FSM_TEST(observers_come_and_go_each_with_its_own_kinds)
{
    STATE("spin");
    GO("spin", "spin");
    int entries = 0;
    int exits = 0;
    fsm_observer first = {count, &entries, FSM_TRACE_ENTER};
    fsm_observer second = {count, &exits, FSM_TRACE_EXIT};
    fsm_exec_add_observer(exec(), &first);
    fsm_exec_add_observer(exec(), &second);
    ck_assert_int_eq(fsm_exec_add_observer(exec(), &first), FSM_ERROR_ARGUMENT);
    step();
    ck_assert_int_eq(fsm_exec_remove_observer(exec(), &first), FSM_OK);
    step();
    ck_assert_int_eq(entries, 2);
    ck_assert_int_eq(exits, 2);
}
