// An executor's parameters.
#include "fsm/exec/params.h"

#include "fsm/exec/dice.h"

#include <botwright/fsm/params.h>

#include <string.h>

uint32_t machine_find_param(const fsm_machine *machine, const char *name, fsm_param_type type)
{
    for (uint32_t i = 0; name && i < machine->image.header->param_count; i++) {
        if (machine->image.params[i].type == type && strcmp(param_name(machine, i), name) == 0) {
            return i + 1;
        }
    }
    return 0;
}

fsm_float_id fsm_machine_find_float(const fsm_machine *machine, const char *name)
{
    return (fsm_float_id){machine_find_param(machine, name, FSM_PARAM_FLOAT)};
}

fsm_bool_id fsm_machine_find_bool(const fsm_machine *machine, const char *name)
{
    return (fsm_bool_id){machine_find_param(machine, name, FSM_PARAM_BOOL)};
}

fsm_trigger_id fsm_machine_find_trigger(const fsm_machine *machine, const char *name)
{
    return (fsm_trigger_id){machine_find_param(machine, name, FSM_PARAM_TRIGGER)};
}

/// NULL for none, and for a handle of some other machine that does not fit this one.
static float *value_of(const fsm_exec *exec, uint32_t index, fsm_param_type type)
{
    const fsm_machine *machine = exec->machine;
    bool fits = index - 1 < machine->param_count && machine->param_types[index - 1] == type;
    return fits ? &exec_params(exec)[index - 1] : NULL;
}

void fsm_exec_set_float(fsm_exec *exec, fsm_float_id param, float value)
{
    float *held = value_of(exec, param.index, FSM_PARAM_FLOAT);
    if (held) {
        *held = value;
    }
}

void fsm_exec_set_bool(fsm_exec *exec, fsm_bool_id param, bool value)
{
    float *held = value_of(exec, param.index, FSM_PARAM_BOOL);
    if (held) {
        *held = value;
    }
}

float fsm_exec_float(const fsm_exec *exec, fsm_float_id param)
{
    const float *held = value_of(exec, param.index, FSM_PARAM_FLOAT);
    return held ? *held : 0;
}

bool fsm_exec_bool(const fsm_exec *exec, fsm_bool_id param)
{
    const float *held = value_of(exec, param.index, FSM_PARAM_BOOL);
    return held && *held != 0;
}

void fsm_exec_trigger(fsm_exec *exec, fsm_trigger_id trigger)
{
    float *held = value_of(exec, trigger.index, FSM_PARAM_TRIGGER);
    if (held) {
        set_trigger(exec, held);
    }
}

void pass_triggers(fsm_exec *exec, bool end_set)
{
    const struct image *image = &exec->machine->image;
    float *values = exec_params(exec);
    if (end_set) {
        roll_for_occasion(exec);
    }
    exec->triggered = false;
    for (uint32_t i = 0; i < image->header->param_count; i++) {
        if (image->params[i].type == FSM_PARAM_TRIGGER) {
            bool posted = trigger_is_posted(values[i]);
            bool set = (values[i] >= TRIGGER_SET && !end_set) || (posted && !exec->move_count);
            values[i] = (set ? TRIGGER_SET : 0) + (posted && exec->move_count ? TRIGGER_POSTED : 0);
            exec->triggered |= values[i] != 0;
        }
    }
}

void clear_triggers(fsm_exec *exec)
{
    const struct image *image = &exec->machine->image;
    exec->triggered = false;
    for (uint32_t i = 0; i < image->header->param_count; i++) {
        if (image->params[i].type == FSM_PARAM_TRIGGER) {
            exec_params(exec)[i] = 0;
        }
    }
}
