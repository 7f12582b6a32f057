// Steps in which nothing happens but that requests grow older, which take a short cut.
#include "tests/fsm/stage.h"

static void ignore(const fsm_trace *trace, void *user)
{
    (void)trace, (void)user;
}

/// An observer of waiting requests makes every step a whole one.
static int steps_until_it_ends(bool is_watched)
{
    fsm_request_report report;
    int steps = 0;
    STATE("idle");
    STATE("mend", .tags = FSM_NAMES("repair"));
    fsm_builder_add_request(builder(), &(fsm_request_def){"repair", .duration = 7});
    fsm_machine *machine = finish_machine();
    fsm_exec *unit;
    fsm_observer watcher = {ignore, .kinds = FSM_TRACE_WAITING};
    ck_assert_int_eq(fsm_exec_create(machine, NULL, &unit, NULL), FSM_OK);
    if (is_watched) {
        fsm_exec_add_observer(unit, &watcher);
    }
    fsm_exec_request(unit, (fsm_request_id){1}, FSM_JOB, NULL);
    for (; steps < 100 && fsm_exec_request_report(unit, 0, &report); steps++) {
        ck_assert_int_eq(fsm_exec_step(unit, 1), FSM_OK);
    }
    ck_assert_int_eq(fsm_exec_now(unit), steps);
    fsm_exec_destroy(unit);
    fsm_machine_release(machine);
    return steps;
}

FSM_TEST(a_waiting_job_runs_out_in_the_same_step_with_the_short_cut_as_without)
{
    ck_assert_int_eq(steps_until_it_ends(true), 8);
    ck_assert_int_eq(steps_until_it_ends(false), 8);
}
