// The test kit for any state or machine.
#include <botwright/fsm/rig.h>

#include "fsm/check/rig_common.h"

#include <stdlib.h>

struct fsm_rig {
    struct probe probe;
};

static fsm_rig *allocate(void)
{
    fsm_rig *rig = calloc(1, sizeof *rig);
    ck_assert_ptr_nonnull(rig);
    return rig;
}

static fsm_rig *rig_up(fsm_rig *rig, fsm_machine *machine, void *context)
{
    fsm_exec *exec;
    fsm_error error;
    fsm_status status =
        fsm_exec_create(machine, &(fsm_exec_options){.context = context}, &exec, &error);
    ck_assert_msg(status == FSM_OK, "%s", error.message);
    fsm_machine_release(machine);
    fsm_probe_attach(&rig->probe, exec);
    return rig;
}

fsm_rig *fsm_rig_state(const fsm_behaviour *behaviour, const void *data, void *context)
{
    fsm_rig *rig = allocate();
    return rig_up(rig, fsm_probe_lone_state(&rig->probe, behaviour, data), context);
}

fsm_rig *fsm_rig_machine(fsm_builder *builder, void *context)
{
    fsm_machine *machine = fsm_probe_finish(builder);
    return rig_up(allocate(), machine, context);
}

fsm_rig *fsm_rig_adopt(fsm_machine *machine, void *context)
{
    return rig_up(allocate(), fsm_machine_retain(machine), context);
}

void fsm_rig_destroy(fsm_rig *rig)
{
    if (rig) {
        fsm_exec_destroy(rig->probe.exec);
        fsm_probe_free(&rig->probe);
        free(rig);
    }
}

void fsm_rig_step(fsm_rig *rig, fsm_time elapsed)
{
    fsm_status status = fsm_exec_step(rig->probe.exec, elapsed);
    if (status != FSM_OK && status != FSM_WARNING_DEFERRED) {
        ck_abort_msg("the step was refused with status %d", status);
    }
}

void fsm_rig_interrupt(fsm_rig *rig)
{
    fsm_probe_interrupt(&rig->probe);
}

fsm_phase fsm_rig_phase(const fsm_rig *rig)
{
    return fsm_exec_phase(rig->probe.exec, LONE_STATE);
}

fsm_outcome fsm_rig_outcome(const fsm_rig *rig)
{
    return fsm_exec_outcome(rig->probe.exec, LONE_STATE);
}

void *fsm_rig_data(fsm_rig *rig)
{
    return fsm_exec_data(rig->probe.exec, LONE_STATE);
}

const char *fsm_rig_hooks(fsm_rig *rig)
{
    return fsm_probe_take_hooks(&rig->probe);
}

const char *fsm_rig_states(fsm_rig *rig)
{
    return fsm_probe_states(&rig->probe);
}

fsm_exec *fsm_rig_exec(fsm_rig *rig)
{
    return rig->probe.exec;
}

bool fsm_condition_holds(const fsm_condition *condition, void *context)
{
    return condition->test(&(fsm_tick){.context = context}, condition->user);
}
