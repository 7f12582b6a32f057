/// A finished machine. It never changes, so executors on any number of threads may share it.
#ifndef BOTWRIGHT_FSM_MACHINE_H
#define BOTWRIGHT_FSM_MACHINE_H

#include <botwright/fsm/behaviour.h>

typedef struct fsm_machine fsm_machine;

typedef enum fsm_state_kind {
    FSM_STATE_PLAIN,        ///< If it has children, one of them is active at a time.
    FSM_STATE_PARALLEL,     ///< All its children are active at once. It finishes when all have.
    FSM_STATE_FINAL,        ///< Reaching it finishes its parent, or at the top the machine.
    FSM_STATE_HISTORY,      ///< A target that resumes the child its parent was last in.
    FSM_STATE_DEEP_HISTORY, ///< The same for every level below the parent.
} fsm_state_kind;

typedef enum fsm_transition_kind {
    FSM_INTERRUPT, ///< May cut its source short.
    FSM_NORMAL,    ///< Waits until its source has finished and is clean.
} fsm_transition_kind;

typedef enum fsm_param_type {
    FSM_PARAM_FLOAT,
    FSM_PARAM_BOOL,
    FSM_PARAM_TRIGGER, ///< Something that happened, set for one step.
} fsm_param_type;

/// The strings in these records last as long as the machine.
typedef struct fsm_state_info {
    const char *name;
    const char *behaviour; ///< Its name, or NULL.
    fsm_state_kind kind;
    fsm_state_id parent;
    fsm_state_id initial;
    uint32_t descendant_count; ///< They have the ids that follow its own.
    bool fails;
} fsm_state_info;

typedef struct fsm_transition_info {
    fsm_state_id from; ///< None: from any state.
    fsm_state_id to;   ///< None if it has no target.
    fsm_transition_kind kind;
    int32_t priority;
    bool reenter;
    bool local;
    const char *event; ///< Its descriptors, or NULL.
    bool always;
    bool on_request; ///< A transit is too.
    bool transit;
} fsm_transition_info;

typedef struct fsm_param_info {
    const char *name;
    fsm_param_type type;
    float initial;
} fsm_param_info;

typedef struct fsm_constant_info {
    const char *name;
    const char *help; ///< "" if it has none.
    float value;
    float min, max; ///< Both zero: any finite value.
    const char *of; ///< The constant that it follows, or NULL if it can be tuned itself.
} fsm_constant_info;

/// A machine lives until its last holder releases it. Each executor holds it too. Both functions
/// accept NULL, and may be called from any thread.
FSM_API fsm_machine *fsm_machine_retain(fsm_machine *machine);
FSM_API void fsm_machine_release(fsm_machine *machine);

/// Makes a machine, with the same C bound to it, that lacks `count` of the transitions: to find out
/// what they are good for. Its states have the same ids, and the transitions that are left close
/// up. The caller releases it.
FSM_API fsm_status fsm_machine_without(const fsm_machine *machine,
                                       const fsm_transition_id *transitions, size_t count,
                                       fsm_machine **pruned, fsm_error *error);

/// Makes a machine, with the same C bound to it and the same ids, in which one constant has another
/// value within its range. The caller releases it.
FSM_API fsm_status fsm_machine_with_constant(const fsm_machine *machine, const char *name,
                                             float value, fsm_machine **tuned, fsm_error *error);

/// Likewise one in which a plain or parallel state has another behaviour, or none for NULL. `data`
/// is its starting data, and may be NULL. The image stays as it is.
FSM_API fsm_status fsm_machine_with_behaviour(const fsm_machine *machine, const char *state,
                                              const fsm_behaviour *behaviour, const void *data,
                                              fsm_machine **changed, fsm_error *error);

/// Ids run from 1 to these counts.
FSM_API uint32_t fsm_machine_state_count(const fsm_machine *machine);
FSM_API uint32_t fsm_machine_transition_count(const fsm_machine *machine);
FSM_API uint32_t fsm_machine_param_count(const fsm_machine *machine);
FSM_API uint32_t fsm_machine_constant_count(const fsm_machine *machine);

/// None if there is no such state. It searches, so look a name up once.
FSM_API fsm_state_id fsm_machine_find_state(const fsm_machine *machine, const char *name);

/// "" for none, or for an id that the machine lacks.
FSM_API const char *fsm_machine_state_name(const fsm_machine *machine, fsm_state_id state);

/// For none, describes the machine's top level, whose `initial` is where it starts.
FSM_API fsm_state_info fsm_machine_state(const fsm_machine *machine, fsm_state_id state);

/// All zeros for an id that the machine lacks.
FSM_API fsm_transition_info fsm_machine_transition(const fsm_machine *machine,
                                                   fsm_transition_id transition);

/// The `n`th target of a transition or initial state of a state, from 0; none after the last.
FSM_API fsm_state_id fsm_machine_target(const fsm_machine *machine, fsm_transition_id transition,
                                        uint32_t n);
FSM_API fsm_state_id fsm_machine_initial(const fsm_machine *machine, fsm_state_id state,
                                         uint32_t n);

/// `index` is that of a handle. The name is "" for one that the machine lacks.
FSM_API fsm_param_info fsm_machine_param(const fsm_machine *machine, uint32_t index);

/// Likewise, in the order declared, from 1.
FSM_API fsm_constant_info fsm_machine_constant(const fsm_machine *machine, uint32_t index);

/// Gives the name of the C condition at each place where a guard uses one, and then NULL. `cursor`
/// starts at 0.
FSM_API const char *fsm_machine_next_condition(const fsm_machine *machine, uint32_t *cursor);

/// Gives each value for a field of a state's data as "speed=0.5", and then NULL. `cursor` starts at
/// 0.
FSM_API const char *fsm_machine_next_value(const fsm_machine *machine, uint32_t *cursor,
                                           fsm_state_id *state);

/// Puts into words when a transition fires: "not sees a player for 3 s". Writes and returns as
/// snprintf() does.
FSM_API size_t fsm_machine_reason(const fsm_machine *machine, fsm_transition_id transition,
                                  char *text, size_t size);

#endif
