/// Describing a machine.
///
/// States and transitions are added in any order and refer to states by name. Nothing fails until
/// fsm_builder_finish(), which reports every fault at once. All that is passed in is copied.
#ifndef BOTWRIGHT_FSM_BUILDER_H
#define BOTWRIGHT_FSM_BUILDER_H

#include <botwright/fsm/behaviour.h>
#include <botwright/fsm/machine.h>

#define FSM_MAX_STATES 1000000
#define FSM_MAX_TRANSITIONS 4000000
#define FSM_MAX_DEPTH 100           ///< Of states within states, and of guards within guards.
#define FSM_MAX_NAME 255            ///< In bytes.
#define FSM_MAX_DATA (1024L * 1024) ///< A behaviour's data_size.
#define FSM_MAX_TIME FSM_SECONDS(1e9)

/// As a transition's `from`: whichever state is active.
#define FSM_ANY_STATE "*"

/// Where something was written, for messages. Optional everywhere.
typedef struct fsm_place {
    const char *file;
    uint32_t line;
} fsm_place;

#define FSM_HERE           \
    {                      \
        __FILE__, __LINE__ \
    }

typedef struct fsm_state_def {
    const char *name;   ///< Unique in the machine.
    const char *parent; ///< The state that it is nested in; NULL at the top.
    fsm_state_kind kind;
    /// For a plain state with children, the descendant that it starts in. For a history state,
    /// where to go when there is nothing to resume; by default where the parent starts.
    const char *initial;
    const fsm_behaviour *behaviour;
    const void *data; ///< What the behaviour's data holds at each `init`: data_size bytes.
    bool fails;       ///< For a final state: its parent finishes as FSM_FAILED, not FSM_DONE.
    fsm_place place;
} fsm_state_def;

typedef struct fsm_guard fsm_guard;

typedef struct fsm_guard_list {
    const fsm_guard *items;
    size_t count;
} fsm_guard_list;

/// A list written in place: `.any = FSM_GUARDS({.test = &hurt}, {.test = &unarmed})`.
#define FSM_GUARDS(...)                                                  \
    {                                                                    \
        (const fsm_guard[]){__VA_ARGS__},                                \
            sizeof((const fsm_guard[]){__VA_ARGS__}) / sizeof(fsm_guard) \
    }

/// When a transition may fire. Every field that is given must hold; an empty guard always does.
struct fsm_guard {
    const fsm_condition *test;   ///< This is true.
    const fsm_condition *unless; ///< This is false.
    fsm_guard_list all;
    fsm_guard_list any;
    fsm_guard_list none;
    fsm_outcome outcome; ///< The source has finished in this way.
    /// The fields above have held at every step for at least this long. The count starts over when
    /// they fail, when the source is entered, and when the transition fires.
    fsm_time held_for;
    fsm_time in_state_for; ///< The source was entered at least this long ago.
};

typedef struct fsm_transition_def {
    const char *from; ///< A state, or FSM_ANY_STATE.
    const char *to;
    fsm_guard when;
    fsm_transition_kind kind;
    int32_t priority; ///< The lowest wins; then the deeper source; then the one added first.
    bool reenter;     ///< From any state: fire even while the target is active.
    bool local;       ///< To a descendant of the source: do not leave the source itself.
    fsm_place place;
} fsm_transition_def;

/// Something wrong with a machine, or suspect.
typedef struct fsm_fault {
    fsm_status status;
    bool is_warning;
    fsm_place place; ///< The file is NULL if no place was given.
    const char *text;
} fsm_fault;

typedef struct fsm_builder fsm_builder;

typedef struct fsm_builder_options {
    fsm_allocator allocator; ///< For the builder, its machine and that machine's executors.
} fsm_builder_options;

/// `options` may be NULL. Returns NULL when out of memory. The other functions accept that, and
/// fsm_builder_finish() then reports it.
FSM_API fsm_builder *fsm_builder_create(const fsm_builder_options *options);
FSM_API void fsm_builder_destroy(fsm_builder *builder);

FSM_API void fsm_builder_add_state(fsm_builder *builder, const fsm_state_def *state);
FSM_API void fsm_builder_add_transition(fsm_builder *builder, const fsm_transition_def *transition);

/// Names the state in which the machine starts.
FSM_API void fsm_builder_set_initial(fsm_builder *builder, const char *name);

/// Checks the machine and, unless it has errors, builds it; the caller releases it. On failure
/// `error` tells of the first fault. Warnings are looked for once there are no errors. A builder
/// is finished once.
FSM_API fsm_status fsm_builder_finish(fsm_builder *builder, fsm_machine **machine,
                                      fsm_error *error);

/// The errors or warnings that finishing found, by file and line. They last as long as the builder.
FSM_API const fsm_fault *fsm_builder_faults(const fsm_builder *builder, size_t *count);

#endif
