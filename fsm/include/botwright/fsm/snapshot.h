/// Carrying an executor's state elsewhere: into bytes and back, or over to an edited machine.
#ifndef BOTWRIGHT_FSM_SNAPSHOT_H
#define BOTWRIGHT_FSM_SNAPSHOT_H

#include <botwright/fsm/exec.h>

#define FSM_SNAPSHOT_VERSION 1

/// Writes all that the executor knows: its clock, states, phases, history, parameters, timers,
/// events, requests, a choice that is being kept, and its behaviours' data byte for byte (so a
/// pointer in that is good only in this process). The context is the caller's to save.
///
/// Returns the snapshot's size, and has written it if that is no more than `size`. Returns 0 from
/// the executor's own callbacks, and for a machine whose scripts keep a session of their own, as
/// ECMAScript does.
FSM_API size_t fsm_exec_save(const fsm_exec *exec, void *snapshot, size_t size);

/// Stops the executor, and puts it where the saved one was, with no further callback: the restored
/// states had their `init` before they were saved. The machine must have the same states,
/// transitions, parameters and timers, though its numbers may have been tuned. On failure the
/// executor is untouched.
FSM_API fsm_status fsm_exec_restore(fsm_exec *exec, const void *snapshot, size_t size,
                                    fsm_error *error);

/// Replaces `*exec` with an executor of another machine, with the same options, observers and
/// clock. Ids and handles of the old machine mean nothing in the new one.
///
/// A state with the same name, ancestors, kind and behaviour carries on with no callback, keeping
/// its phase, data and timers. Other active states are stopped; those whose names are still there
/// are entered again, and initial states fill the gaps. Parameters, history, requests and the
/// subset are kept by name, and events stay queued. A machine with scripts starts anew instead. On
/// failure the executor is untouched.
FSM_API fsm_status fsm_exec_reload(fsm_exec **exec, fsm_machine *machine, fsm_error *error);

#endif
