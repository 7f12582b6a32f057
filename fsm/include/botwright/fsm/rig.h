/// The engine's test kit: one behaviour or a whole machine on a fake clock, under the executor's
/// real rules. For Check; link libbotwright-check. Whatever goes wrong in here fails the test.
#ifndef BOTWRIGHT_FSM_RIG_H
#define BOTWRIGHT_FSM_RIG_H

#include <botwright/fsm.h>
#include <botwright/fsm/check.h>

typedef struct fsm_rig fsm_rig;

/// Puts a behaviour in a state of its own name, which the first step enters. `data` is its starting
/// data, or NULL.
FSM_API fsm_rig *fsm_rig_state(const fsm_behaviour *behaviour, const void *data, void *context);

/// Finishes and destroys `builder`, and rigs up its machine.
FSM_API fsm_rig *fsm_rig_machine(fsm_builder *builder, void *context);

/// Rigs up a machine that was built or loaded already, and holds it.
FSM_API fsm_rig *fsm_rig_adopt(fsm_machine *machine, void *context);

FSM_API void fsm_rig_destroy(fsm_rig *rig);

FSM_API void fsm_rig_step(fsm_rig *rig, fsm_time elapsed);

/// From the next step on, a transition wants to interrupt the lone state.
FSM_API void fsm_rig_interrupt(fsm_rig *rig);

/// Of the lone state. Its outcome is FSM_CONTINUE until `run` has answered otherwise.
FSM_API fsm_phase fsm_rig_phase(const fsm_rig *rig);
FSM_API fsm_outcome fsm_rig_outcome(const fsm_rig *rig);
FSM_API void *fsm_rig_data(fsm_rig *rig);

/// The hooks called since this was last asked: "patrol.interrupt patrol.cleanup flee.init". This
/// and the next last until they are asked again.
FSM_API const char *fsm_rig_hooks(fsm_rig *rig);

/// The active states: "alive idle".
FSM_API const char *fsm_rig_states(fsm_rig *rig);

/// The rig follows its executor through fsm_exec_reload().
FSM_API fsm_exec *fsm_rig_exec(fsm_rig *rig);

/// Asks a condition with no machine around it, at time zero.
FSM_API bool fsm_condition_holds(const fsm_condition *condition, void *context);

#endif
