/// The C that a machine calls: behaviours, which states carry out, and conditions.
#ifndef BOTWRIGHT_FSM_BEHAVIOUR_H
#define BOTWRIGHT_FSM_BEHAVIOUR_H

#include <botwright/fsm/base.h>

typedef struct fsm_exec fsm_exec;
typedef struct fsm_event fsm_event;

/// What a hook or a condition is told. It lasts for that call.
typedef struct fsm_tick {
    void *context;          ///< Shared by all states of the executor. For a bot, its bot_agent.
    fsm_exec *exec;         ///< For questions. Stepping or stopping it from here is an error.
    fsm_state_id state;     ///< The hook's state, or the source of the condition's transition.
    fsm_time now;           ///< The sum of all the executor's steps.
    fsm_time elapsed;       ///< The length of this step.
    fsm_time in_state;      ///< Since `state` was entered.
    const fsm_event *event; ///< The one last taken from the queue, or NULL.
} fsm_tick;

/// What `run` answers, and so how a state finished.
typedef enum fsm_outcome {
    FSM_CONTINUE, ///< It has not finished.
    FSM_DONE,
    FSM_FAILED,
} fsm_outcome;

typedef enum fsm_field_type {
    FSM_FIELD_FLOAT,
    FSM_FIELD_DOUBLE,
    FSM_FIELD_INT,
    FSM_FIELD_BOOL,
    FSM_FIELD_TIME, ///< An fsm_time, which is given in seconds.
    FSM_FIELD_TEXT, ///< An array of char.
} fsm_field_type;

/// A member of a behaviour's data that a machine file may set.
typedef struct fsm_field {
    const char *name;
    fsm_field_type type;
    size_t offset, size;
} fsm_field;

/// FSM_FIELD(struct patrol, speed, FSM_FIELD_FLOAT). The member may be nested: `goal.x`.
#define FSM_FIELD(data, member, type)                                           \
    {                                                                           \
#member, (type), offsetof(data, member), sizeof(((data *)NULL)->member) \
    }

/// A job that a state carries out. Several states may share one, each with data of its own.
///
///     init -> is_ready? -> run, run, ... -> done or failed ----> cleanup -> is_cleaned?
///                 \________\___ interrupt -> is_interrupted? __/
///
/// Every hook may be NULL: it then does nothing, and a wait is over at once. A wait that answers
/// false is asked again in the next step. Every `init` gets exactly one `cleanup`.
typedef struct fsm_behaviour {
    const char *name;
    /// The size of `data`, which each state of each executor has to itself. Before each `init` it
    /// is set to the state's starting data, or to zeros.
    size_t data_size;

    void (*init)(const fsm_tick *tick, void *data);
    bool (*is_ready)(const fsm_tick *tick, void *data);
    /// Called once a step. Without it the state stays until a transition interrupts it.
    fsm_outcome (*run)(const fsm_tick *tick, void *data);
    /// The state is cut short, while getting ready or running.
    void (*interrupt)(const fsm_tick *tick, void *data);
    bool (*is_interrupted)(const fsm_tick *tick, void *data);
    void (*cleanup)(const fsm_tick *tick, void *data);
    bool (*is_cleaned)(const fsm_tick *tick, void *data);

    /// Ends with one of all zeros. Not copied: it must last as long as any machine that uses it.
    const fsm_field *fields;
} fsm_behaviour;

/// Notice of a state's comings and goings, for a game that only reacts to states. Each may be NULL.
/// Unlike `init` and `cleanup`, the first and last are not repeated when a state merely restarts.
typedef struct fsm_callbacks {
    void (*enter)(const fsm_tick *tick, void *user);  ///< Before `init`.
    void (*update)(const fsm_tick *tick, void *user); ///< In each step that it runs, before `run`.
    void (*exit)(const fsm_tick *tick, void *user);   ///< After `cleanup`.
    void *user;
} fsm_callbacks;

/// A question about the world. It must only read: it may be asked any number of times in a step.
typedef struct fsm_condition {
    const char *name; ///< Traces give it as the reason for a transition: "sees a player".
    bool (*test)(const fsm_tick *tick, const void *user);
    const void *user; ///< Not copied: it must last as long as any machine that uses it.
    /// Optional. Writes the values behind the answer, for those who ask why: "nearest is 412 away".
    void (*explain)(const fsm_tick *tick, const void *user, char *text, size_t size);
} fsm_condition;

#endif
