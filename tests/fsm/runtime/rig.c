#include "tests/fsm/runtime/rig.h"

#include <stdio.h>

struct heard heard;

static void hear_log(const char *label, const char *text, void *user)
{
    (void)user;
    size_t used = strlen(heard.log);
    snprintf(heard.log + used, sizeof heard.log - used, "%s%s%s", used ? "|" : "", label, text);
}

static void hear_failure(uint32_t line, const char *text, void *user)
{
    (void)user;
    size_t used = strlen(heard.failures);
    snprintf(heard.failures + used, sizeof heard.failures - used, "%u: %s\n", line, text);
}

fsm_scxml_host *rig_host(const fsm_scxml_processor *processor)
{
    heard = (struct heard){0};
    fsm_scxml_host *host = fsm_scxml_host_create(
        &(fsm_scxml_host_options){hear_log, hear_failure, .processor = processor});
    ck_assert_ptr_nonnull(host);
    return host;
}

fsm_machine *rig_read(const char *chart)
{
    fsm_machine *machine;
    fsm_error error;
    fsm_status status =
        fsm_machine_read(scratch_write("chart.scxml", chart), NULL, &machine, &error);
    ck_assert_msg(status == FSM_OK, "%s", error.message);
    return machine;
}

fsm_exec *rig_start(fsm_machine *machine, fsm_scxml_host *host)
{
    fsm_exec *exec;
    ck_assert_int_eq(fsm_exec_create(machine, &(fsm_exec_options){.host = host}, &exec, NULL),
                     FSM_OK);
    ck_assert_int_eq(fsm_exec_start(exec), FSM_OK);
    return exec;
}

void rig_exhaust(fsm_exec *exec)
{
    for (fsm_time wait; (wait = fsm_exec_time_to_timer(exec)) >= 0;) {
        ck_assert_int_eq(fsm_exec_step(exec, wait), FSM_OK);
    }
}

const char *rig_post(fsm_exec *exec, const char *name, const char *data)
{
    ck_assert_int_eq(fsm_exec_post(exec, &(fsm_event){name, data}), FSM_OK);
    ck_assert_int_eq(fsm_exec_step(exec, 0), FSM_OK);
    return heard.log;
}

const char *rig_run_machine(fsm_machine *machine)
{
    fsm_scxml_host *host = rig_host(NULL);
    fsm_exec *exec = rig_start(machine, host);
    rig_exhaust(exec);
    size_t logged = strlen(heard.log);
    const fsm_error *breakdown = fsm_scxml_host_breakdown(host);
    snprintf(heard.breakdown, sizeof heard.breakdown, "%s", breakdown ? breakdown->message : "");
    fsm_exec_destroy(exec);
    fsm_scxml_host_destroy(host);
    fsm_machine_release(machine);
    heard.log[logged] = '\0';
    return heard.log;
}

const char *rig_run(const char *chart)
{
    return rig_run_machine(rig_read(chart));
}
