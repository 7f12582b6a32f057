#include "fsm/check/rig_common.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

fsm_machine *fsm_probe_finish(fsm_builder *builder)
{
    fsm_machine *machine;
    fsm_error error;
    fsm_status status = fsm_builder_finish(builder, &machine, &error);
    fsm_builder_destroy(builder);
    ck_assert_msg(status == FSM_OK, "%s", error.message);
    return machine;
}

static bool is_interrupting(const fsm_tick *tick, const void *user)
{
    (void)tick;
    const struct probe *probe = user;
    return probe->interrupting;
}

fsm_machine *fsm_probe_lone_state(struct probe *probe, const fsm_behaviour *behaviour,
                                  const void *data)
{
    probe->is_lone = true;
    const char *name = behaviour->name ? behaviour->name : "state";
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_add_state(builder,
                          &(fsm_state_def){.name = name, .behaviour = behaviour, .data = data});
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "(elsewhere)"});
    fsm_builder_set_initial(builder, name);
    fsm_condition interrupted = {"the test interrupts", is_interrupting, probe};
    fsm_builder_add_transition(
        builder,
        &(fsm_transition_def){.from = name, .to = "(elsewhere)", .when.test = &interrupted});
    return fsm_probe_finish(builder);
}

void fsm_probe_interrupt(struct probe *probe)
{
    ck_assert_msg(probe->is_lone,
                  "only a lone state can be interrupted; make a transition's guard hold");
    probe->interrupting = true;
}

static char *resize(char *text, size_t size)
{
    char *resized = realloc(text, size);
    if (!resized) {
        ck_abort_msg("out of memory");
    }
    return resized;
}

static void note_hook(const fsm_trace *trace, void *user)
{
    struct probe *probe = user;
    if (trace->kind == FSM_TRACE_RELOAD) {
        probe->exec = (fsm_exec *)trace->exec;
        return;
    }
    size_t length = fsm_trace_describe(trace, NULL, 0);
    probe->hooks = resize(probe->hooks, probe->hooks_length + length + 2);
    if (probe->hooks_length) {
        probe->hooks[probe->hooks_length++] = ' ';
    }
    probe->hooks_length +=
        fsm_trace_describe(trace, probe->hooks + probe->hooks_length, length + 1);
}

void fsm_probe_attach(struct probe *probe, fsm_exec *exec)
{
    probe->exec = exec;
    probe->observer = (fsm_observer){
        .notice = note_hook, .user = probe, .kinds = FSM_TRACE_HOOK | FSM_TRACE_RELOAD};
    fsm_exec_add_observer(exec, &probe->observer);
}

void fsm_probe_free(struct probe *probe)
{
    free(probe->hooks);
    free(probe->taken_hooks);
    free(probe->states);
}

const char *fsm_probe_take_hooks(struct probe *probe)
{
    free(probe->taken_hooks);
    probe->taken_hooks = probe->hooks;
    probe->hooks = NULL;
    probe->hooks_length = 0;
    return probe->taken_hooks ? probe->taken_hooks : "";
}

const char *fsm_probe_states(struct probe *probe)
{
    size_t size = fsm_exec_describe(probe->exec, NULL, 0) + 1;
    probe->states = resize(probe->states, size);
    fsm_exec_describe(probe->exec, probe->states, size);
    return probe->states;
}
