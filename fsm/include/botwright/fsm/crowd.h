/// Crowds: stepping a whole population on one machine, many times faster than one by one.
///
/// Agents are numbered from 0 with no gaps, as the rows of the caller's own arrays are. Each makes
/// the transitions that an executor would. A crowd belongs to one thread at a time, and changing or
/// stepping it from a callback fails with FSM_ERROR_BUSY.
#ifndef BOTWRIGHT_FSM_CROWD_H
#define BOTWRIGHT_FSM_CROWD_H

#include <botwright/fsm/params.h>

#define FSM_MAX_AGENTS 1000000000
#define FSM_MAX_THREADS 256

typedef struct fsm_crowd fsm_crowd;

/// The fastest first. docs/crowds.md says which machines can take the first two.
typedef enum fsm_crowd_path {
    FSM_CROWD_AVX2,
    FSM_CROWD_PORTABLE,
    FSM_CROWD_EXECUTORS, ///< An ordinary executor for each agent.
} fsm_crowd_path;

typedef struct fsm_crowd_options {
    fsm_crowd_path path; ///< The fastest that it may take.
    /// How many may share a large crowd's step, the caller's included; default 1. Callbacks always
    /// come on the caller's, and so do all the steps of FSM_CROWD_EXECUTORS.
    uint32_t threads;
    void *host;    ///< For a machine with scripts, as in fsm_exec_options.
    uint64_t seed; ///< For a machine with chances. Each agent gets a seed of its own from it.
} fsm_crowd_options;

/// An agent has taken a transition. The states are the innermost, in the first region if there are
/// several. They are the same after a transition back to the source.
typedef struct fsm_change {
    uint32_t agent;
    fsm_state_id from, to;
} fsm_change;

/// `options` may be NULL. The crowd holds the machine, and uses its allocator.
FSM_API fsm_status fsm_crowd_create(fsm_machine *machine, const fsm_crowd_options *options,
                                    fsm_crowd **crowd, fsm_error *error);

/// Removes the agents first, so their contexts must still be there. Not from its own callbacks.
FSM_API void fsm_crowd_destroy(fsm_crowd *crowd);

FSM_API fsm_crowd_path fsm_crowd_path_taken(const fsm_crowd *crowd);

/// What in the machine keeps it to FSM_CROWD_EXECUTORS, in words; NULL if nothing does.
FSM_API const char *fsm_crowd_obstacle(const fsm_crowd *crowd);

/// Says where each step is to read a parameter: in an array with a value for every agent. The crowd
/// never writes to it, so a trigger is set for as long as the caller leaves it true. Without a
/// column, or with NULL, a parameter has its default. With none for a handle, these do nothing.
FSM_API void fsm_crowd_bind_float(fsm_crowd *crowd, fsm_float_id param, const float *column);
FSM_API void fsm_crowd_bind_bool(fsm_crowd *crowd, fsm_bool_id param, const bool *column);
FSM_API void fsm_crowd_bind_trigger(fsm_crowd *crowd, fsm_trigger_id param, const bool *column);

/// Says what an agent's callbacks find in `tick->context`: `first`, plus `stride` bytes an agent.
FSM_API void fsm_crowd_bind_contexts(fsm_crowd *crowd, void *first, size_t stride);

/// Adds agents after the last, and starts them. On failure it adds none.
FSM_API fsm_status fsm_crowd_add(fsm_crowd *crowd, size_t count);

/// Stops an agent, and gives its number to the last one. The caller then moves its own last row.
FSM_API fsm_status fsm_crowd_remove(fsm_crowd *crowd, size_t agent);

/// Steps every agent, and lists those that changed, by rising number. `changes` needs room for all
/// agents. Allocates nothing, and fails or warns, as fsm_exec_step() does.
FSM_API fsm_status fsm_crowd_step(fsm_crowd *crowd, fsm_time elapsed, fsm_change *changes,
                                  size_t *count);

FSM_API size_t fsm_crowd_size(const fsm_crowd *crowd);

/// An agent's innermost state, as in fsm_change, or the final one in which it finished. None if
/// there is no such agent.
FSM_API fsm_state_id fsm_crowd_state(const fsm_crowd *crowd, size_t agent);
FSM_API fsm_time fsm_crowd_time_in_state(const fsm_crowd *crowd, size_t agent);

/// For posting an agent events and requests. NULL unless the path is FSM_CROWD_EXECUTORS.
FSM_API fsm_exec *fsm_crowd_exec(fsm_crowd *crowd, size_t agent);

#endif
