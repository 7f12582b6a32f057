/// Parameters: values that the game sets and guards compare.
#ifndef BOTWRIGHT_FSM_PARAMS_H
#define BOTWRIGHT_FSM_PARAMS_H

#include <botwright/fsm/exec.h>

/// Handles, looked up once by name and good for every executor of that machine. Zero means none.
typedef struct fsm_float_id {
    uint32_t index;
} fsm_float_id;

typedef struct fsm_bool_id {
    uint32_t index;
} fsm_bool_id;

typedef struct fsm_trigger_id {
    uint32_t index;
} fsm_trigger_id;

/// None unless the machine has a parameter of that name and that type.
FSM_API fsm_float_id fsm_machine_find_float(const fsm_machine *machine, const char *name);
FSM_API fsm_bool_id fsm_machine_find_bool(const fsm_machine *machine, const char *name);
FSM_API fsm_trigger_id fsm_machine_find_trigger(const fsm_machine *machine, const char *name);

/// A value stays until it is set again, through a reset too. With none these do nothing, and give
/// zero. Callbacks may call them.
FSM_API void fsm_exec_set_float(fsm_exec *exec, fsm_float_id param, float value);
FSM_API void fsm_exec_set_bool(fsm_exec *exec, fsm_bool_id param, bool value);
FSM_API float fsm_exec_float(const fsm_exec *exec, fsm_float_id param);
FSM_API bool fsm_exec_bool(const fsm_exec *exec, fsm_bool_id param);

/// Sets a trigger for the next step, and for no later one, whether a transition uses it or not.
/// From a callback, that is the next step that does not find a transition under way.
FSM_API void fsm_exec_trigger(fsm_exec *exec, fsm_trigger_id trigger);

/// Sets every parameter and steps, in one call that is quicker than several. `values` has one for
/// each, in the order they were declared. Any but zero makes a bool true or sets a trigger.
FSM_API fsm_status fsm_exec_step_with(fsm_exec *exec, fsm_time elapsed, const float *values);

#endif
