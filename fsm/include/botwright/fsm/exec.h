/// Running a machine. docs/rules.md defines exactly what a step does.
///
/// An executor belongs to one thread at a time. Its callbacks may ask it anything, but starting,
/// stepping, stopping or resetting it from one fails with FSM_ERROR_BUSY.
#ifndef BOTWRIGHT_FSM_EXEC_H
#define BOTWRIGHT_FSM_EXEC_H

#include <botwright/fsm/behaviour.h>
#include <botwright/fsm/machine.h>

/// Where a state is in its lifecycle. It is active in every phase after FSM_PHASE_PENDING.
typedef enum fsm_phase {
    FSM_PHASE_INACTIVE,
    FSM_PHASE_PENDING,  ///< To be entered once its parent is ready.
    FSM_PHASE_READYING, ///< From `init` until `is_ready`.
    FSM_PHASE_RUNNING,
    FSM_PHASE_FINISHING,    ///< It has finished, and its `cleanup` is due.
    FSM_PHASE_INTERRUPTING, ///< From `interrupt` until `is_interrupted`.
    FSM_PHASE_CLEANING,     ///< From `cleanup` until `is_cleaned`.
    FSM_PHASE_STOPPED,      ///< Interrupted and clean: it will be left, or started again.
    FSM_PHASE_RESTING,      ///< Finished and clean: it waits for a transition to hold.
} fsm_phase;

/// "inactive", "pending", "readying" and so on.
FSM_API const char *fsm_phase_name(fsm_phase phase);

typedef struct fsm_exec_options {
    void *context; ///< Handed to every hook and condition.
    void *host;    ///< Handed to the `open` of the machine's script language.
    /// The most microsteps in a row that eventless transitions and the machine's own events may
    /// take in one step. Default 10,000.
    uint32_t microstep_limit;
    /// The most requests that can stand at once. Default 16. It is cut to what the machine can use.
    uint32_t request_capacity;
    /// Decides the machine's chances and random durations. Executors with one seed draw alike.
    uint64_t seed;
} fsm_exec_options;

/// `options` may be NULL. No hook is called yet. Fails if the machine has a name left unbound.
FSM_API fsm_status fsm_exec_create(fsm_machine *machine, const fsm_exec_options *options,
                                   fsm_exec **exec, fsm_error *error);

/// The same in the caller's memory, of which it takes fsm_exec_size() bytes, aligned as malloc()
/// aligns them. The size is a multiple of that, so executors can lie side by side. The executor is
/// `memory` itself, and must stay there until it is destroyed; a reload moves it to the heap.
FSM_API fsm_status fsm_exec_create_in(void *memory, size_t size, fsm_machine *machine,
                                      const fsm_exec_options *options, fsm_exec **exec,
                                      fsm_error *error);
FSM_API size_t fsm_exec_size(const fsm_machine *machine, const fsm_exec_options *options);

/// Stops it first. Not from its own callbacks.
FSM_API void fsm_exec_destroy(fsm_exec *exec);

/// Enters the initial states and follows eventless transitions and internal events, without running
/// any state. Optional: the first step does it otherwise.
FSM_API fsm_status fsm_exec_start(fsm_exec *exec);

/// Lets `elapsed` pass, takes the transitions that are due and runs the active states. Allocates
/// nothing, scripts and events aside. Fails with FSM_ERROR_ARGUMENT if `elapsed` is negative or
/// would overflow the clock. This and starting give FSM_WARNING_DEFERRED, which is no failure, at
/// the limit of microsteps; and, once done, the failure of fsm_exec_post() if a done or error
/// event could not be queued.
FSM_API fsm_status fsm_exec_step(fsm_exec *exec, fsm_time elapsed);

/// A step in which `transition` is chosen whatever its guard, kind, event or rank, and stays chosen
/// while its states clean up: to see what would come of it. If its source is not active, the step
/// is an ordinary one. Fails with FSM_ERROR_ARGUMENT for an edge, or one that has no target.
FSM_API fsm_status fsm_exec_step_forcing(fsm_exec *exec, fsm_time elapsed,
                                         fsm_transition_id transition);

/// Interrupts, cleans up and leaves every active state, without waiting for any. Later steps only
/// count time.
FSM_API fsm_status fsm_exec_stop(fsm_exec *exec);

/// Stops it and forgets its history, triggers and events, so that the next step starts it anew. The
/// clock runs on.
FSM_API fsm_status fsm_exec_reset(fsm_exec *exec);

/// What it draws from now on comes from this seed. What its active states have drawn stands.
FSM_API void fsm_exec_reseed(fsm_exec *exec, uint64_t seed);

FSM_API fsm_machine *fsm_exec_machine(const fsm_exec *exec);
FSM_API fsm_time fsm_exec_now(const fsm_exec *exec);

/// How long until time alone next brings a delayed event or changes the answer of a guard of an
/// active state; 0 if events wait or work was deferred; -1 if nothing will come by itself. A
/// simulation can skip ahead by this much.
FSM_API fsm_time fsm_exec_time_to_timer(const fsm_exec *exec);

FSM_API bool fsm_exec_is_active(const fsm_exec *exec, fsm_state_id state);
FSM_API fsm_phase fsm_exec_phase(const fsm_exec *exec, fsm_state_id state);

/// How long ago an active state was entered; zero for any other.
FSM_API fsm_time fsm_exec_time_in_state(const fsm_exec *exec, fsm_state_id state);

/// How an active state finished; FSM_CONTINUE if it has not.
FSM_API fsm_outcome fsm_exec_outcome(const fsm_exec *exec, fsm_state_id state);

/// The data of an active state's behaviour, or NULL. It lasts until the state is left.
FSM_API void *fsm_exec_data(fsm_exec *exec, fsm_state_id state);

/// The first active state after `state` in document order, or none. Start from none:
///
///     for (fsm_state_id s = {0}; (s = fsm_exec_next_active(exec, s)).index;) { ... }
FSM_API fsm_state_id fsm_exec_next_active(const fsm_exec *exec, fsm_state_id state);

/// Writes the active states' names on one line, "alive idle", or a finished machine's final state.
/// Writes and returns as snprintf() does.
FSM_API size_t fsm_exec_describe(const fsm_exec *exec, char *text, size_t size);

/// The top-level final state in which the machine finished; none until it has.
FSM_API fsm_state_id fsm_exec_final_state(const fsm_exec *exec);

#endif
