/// Describing a machine.
///
/// States and transitions are added in any order and refer to states by name. Nothing fails until
/// fsm_builder_finish(), which reports every fault at once. All that is passed in is copied.
#ifndef BOTWRIGHT_FSM_BUILDER_H
#define BOTWRIGHT_FSM_BUILDER_H

#include <botwright/fsm/bindings.h>
#include <botwright/fsm/machine.h>

#define FSM_MAX_STATES 1000000
#define FSM_MAX_TRANSITIONS 4000000
#define FSM_MAX_PARAMS 65535
#define FSM_MAX_CONSTANTS 255
#define FSM_MAX_DEPTH 100           ///< Of states within states, and of guards within guards.
#define FSM_MAX_NAME 255            ///< In bytes.
#define FSM_MAX_DATA (1024L * 1024) ///< A behaviour's data_size.
#define FSM_MAX_VALUES 1000         ///< For the fields of one state.
#define FSM_MAX_TIME FSM_SECONDS(1e9)
#define FSM_MAX_REQUESTS 4096
#define FSM_MAX_SUBSETS 255
#define FSM_MAX_ROUTED_STATES 65534 ///< In a machine with requests.
#define FSM_MAX_PARTS 16
#define FSM_MAX_DURATION 65534 ///< Of a request, in steps.
/// Routes are worked out beforehand. This is the most that (states + transitions) x requests x
/// (subsets + 1) may come to.
#define FSM_MAX_ROUTING 50000000

/// As a transition's `from`: whichever state is active.
#define FSM_ANY_STATE "*"

/// Where something was written, for messages. Optional everywhere.
typedef struct fsm_place {
    const char *file;
    uint32_t line;
    const char *via; ///< What led there, to end a message: "included from unit.def:3".
} fsm_place;

#define FSM_HERE           \
    {                      \
        __FILE__, __LINE__ \
    }

/// A list of names written in place: `.tags = FSM_NAMES("up", "move")`.
#define FSM_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

#define FSM_LINKED_PART "linked"

typedef enum fsm_value_type {
    FSM_VALUE_NUMBER,
    FSM_VALUE_BOOL, ///< True unless `number` is zero.
    FSM_VALUE_TEXT,
    /// `text` names a constant. Its value is rounded for an int, and kept within the field's range.
    FSM_VALUE_CONSTANT,
} fsm_value_type;

/// What one of the `fields` of a behaviour's data holds at each `init`.
typedef struct fsm_value_def {
    const char *field;
    fsm_value_type type;
    double number;
    const char *text;
} fsm_value_def;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is for the reader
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
    fsm_callbacks callbacks;
    const char *behaviour_name; ///< In place of `behaviour`: one to be found in the bindings.
    fsm_place place;
    fsm_place behaviour_place; ///< Where `behaviour_name` was written, if not at `place`.
    fsm_place initial_place;   ///< Where `initial` was written, if not at `place`.
    /// More states to start in, each in another parallel region than the rest. Ends with NULL.
    const char *const *also_initial;
    const char *entry_script;   ///< Before the `enter` callback.
    const char *exit_script;    ///< After the `exit` callback.
    const char *initial_script; ///< On going to `initial`: after the entry of the state, or of a
                                ///< history state's parent.
    const char *result_script;  ///< Of a final state: the data of its "done.state" event.

    /// For requests; each list ends with NULL. A request is for the states tagged with its name.
    const char *const *tags;
    const char *const *only_for; ///< If given, only these requests' routes may enter it.
    /// What each part of the body does in it. Those that are left out are FSM_LINKED_PART.
    const char *const *parts;

    /// Laid over `data`, or over zeros. Unlike `data` they are kept in the image, and need no C
    /// until the machine is bound. Ends with one of all zeros.
    const fsm_value_def *values;
} fsm_state_def;

typedef struct fsm_param_def {
    const char *name;
    fsm_param_type type;
    float initial; ///< For a bool, 0 or 1. A trigger has none.
    fsm_place place;
} fsm_param_def;

/// A number that guards use by name, and that fsm_machine_with_constant() can tune. It costs an
/// executor nothing.
typedef struct fsm_constant_def {
    const char *name; ///< Unique among the constants and the parameters.
    float value;
    float min, max; ///< Both zero: any finite value.
    const char *help;
    /// In place of the four above: it is `times` the earlier constant of this name, `plus` so much.
    const char *of;
    float times, plus; ///< Zero for `times` is 1.
    fsm_place place;
} fsm_constant_def;

/// With NaN on either side, only FSM_NOT_EQUAL holds.
typedef enum fsm_comparison {
    FSM_IS_SET, ///< A bool is true, or a trigger is set.
    FSM_LESS,
    FSM_LESS_OR_EQUAL,
    FSM_GREATER,
    FSM_GREATER_OR_EQUAL,
    FSM_EQUAL,
    FSM_NOT_EQUAL,
} fsm_comparison;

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
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is for the reader
struct fsm_guard {
    const char *param; ///< This parameter compares so with this value: {"health", FSM_LESS, 20}.
    fsm_comparison comparison;
    float value;
    const fsm_condition *test;   ///< This is true.
    const char *test_name;       ///< The condition of this name in the bindings is true.
    const fsm_condition *unless; ///< This is false.
    fsm_guard_list all;
    fsm_guard_list any;
    fsm_guard_list none;
    fsm_outcome outcome; ///< The source has finished in this way.
    /// The fields above have held at every step for at least this long. The count starts over when
    /// they fail, when the source is entered, and when the transition fires.
    fsm_time held_for;
    fsm_time in_state_for;    ///< The source was entered at least this long ago.
    fsm_place place;          ///< If not that of the guard or transition around it.
    const char *script;       ///< This answers true.
    const char *script_label; ///< What to call it in a reason, if not by its text.
    const char *value_name; ///< In place of `value`: a constant, or another parameter of its type.
    const char *held_for_name, *in_state_for_name; ///< In place of those: a constant, in seconds.

    /// Makes the time in state a random one, from `in_state_for` up to this. It is drawn as the
    /// source is entered.
    fsm_time in_state_up_to;
    /// Holds with this probability, above 0 and at most 1. It is drawn as the source is entered;
    /// but for a transition with an event or a trigger, each time that one comes.
    float chance;
    const char *in_state_up_to_name, *chance_name; ///< In place of those: a constant.
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is for the reader
typedef struct fsm_transition_def {
    const char *from; ///< A state, or FSM_ANY_STATE.
    const char
        *to; ///< With an `event` or `always` it may be NULL: then no state is left or entered.
    fsm_guard when;
    fsm_transition_kind kind;
    int32_t priority; ///< The lowest wins; then the deeper source; then the one added first.
    bool reenter;     ///< From any state: fire even while the target is active.
    bool local;       ///< To a descendant of the source: do not leave the source itself.
    fsm_place place;
    /// Without either of these it is polled, once a step. An event fires it if its name begins with
    /// the words of one of these descriptors, which spaces separate: "door" takes "door.open", and
    /// "*" takes any.
    const char *event;
    bool
        always; ///< Eventless: tried again after every transition and event, before the next event.
    const char *const *also_to; ///< More targets, each in another parallel region. Ends with NULL.
    /// Its action, after the exits and before the entries: a callback, a script, or both.
    void (*action)(const fsm_tick *tick, void *user);
    void *user;
    const char *script;
    /// An edge, which only the routes of requests take. It has no guard, and all of a machine's
    /// edges join children of one state. Of equally short routes, the one with the stronger edge
    /// where they part is taken.
    bool on_request;
    bool transit; ///< An edge that is also taken unasked, whenever no route leads on.
} fsm_transition_def;

typedef struct fsm_request_def {
    const char *name;  ///< Also the tag that it is for.
    int32_t priority;  ///< The highest wins, unlike that of a transition; then the earliest.
    bool interrupt;    ///< It does not wait for the machine to come to rest.
    uint32_t duration; ///< How many steps a job lasts after each call; at least one.
    const char *exit;  ///< The request, or else the state, to switch to when a job ends.
    /// As it starts, the present state and the rest of the route are exchanged for their partners
    /// in this table: those on the left for those on the right, or with `switch_back` the reverse.
    const char *switch_table;
    bool switch_back;
    fsm_place place;
} fsm_request_def;

typedef struct fsm_subset_rule {
    bool enable;
    const char *const *tags; ///< It is about the states that have all of these. Ends with NULL.
} fsm_subset_rule;

/// The states that routes may enter. It starts as its parent, or with all; the last rule that is
/// about a state decides.
typedef struct fsm_subset_def {
    const char *name;
    const char *parent; ///< One that was added earlier.
    const fsm_subset_rule *rules;
    size_t rule_count;
    bool initial; ///< Executors start with it, not with none.
    fsm_place place;
} fsm_subset_def;

/// An entry of a switch table. Where a state has two partners, the first counts.
typedef struct fsm_switch_def {
    const char *table;
    const char *left, *right; ///< Two states. With neither, this only says that the table exists.
    /// Instead they are what the part numbered `part`, from 0, does. Each state in which it does
    /// `left` is paired with the first in which it does `right` and whose other parts are the same.
    bool by_part;
    uint32_t part;
    fsm_place place;
} fsm_switch_def;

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

FSM_API void fsm_builder_add_param(fsm_builder *builder, const fsm_param_def *param);
FSM_API void fsm_builder_add_constant(fsm_builder *builder, const fsm_constant_def *constant);
FSM_API void fsm_builder_add_state(fsm_builder *builder, const fsm_state_def *state);
FSM_API void fsm_builder_add_transition(fsm_builder *builder, const fsm_transition_def *transition);
FSM_API void fsm_builder_add_request(fsm_builder *builder, const fsm_request_def *request);
FSM_API void fsm_builder_add_subset(fsm_builder *builder, const fsm_subset_def *subset);
FSM_API void fsm_builder_add_switch(fsm_builder *builder, const fsm_switch_def *entry);

/// Names the state in which the machine starts.
FSM_API void fsm_builder_set_initial(fsm_builder *builder, const char *name);
FSM_API void fsm_builder_set_initial_at(fsm_builder *builder, const char *name, fsm_place place);

/// Names one more state to start in, which lies in another parallel region than the rest.
FSM_API void fsm_builder_add_initial(fsm_builder *builder, const char *name);

/// Names the language of the machine's scripts. `prologue`, unless NULL, is a script to run as the
/// machine starts.
FSM_API void fsm_builder_set_language(fsm_builder *builder, const char *name, const char *prologue);

/// Supplies the C for what is given by name. The bindings must last until the builder is finished.
FSM_API void fsm_builder_bind(fsm_builder *builder, const fsm_bindings *bindings);

/// Checks the machine and, unless it has errors, builds it; the caller releases it. On failure
/// `error` tells of the first fault. Warnings are looked for once there are no errors. A builder
/// is finished once.
FSM_API fsm_status fsm_builder_finish(fsm_builder *builder, fsm_machine **machine,
                                      fsm_error *error);

/// The errors or warnings that finishing found, by file and line. They last as long as the builder.
FSM_API const fsm_fault *fsm_builder_faults(const fsm_builder *builder, size_t *count);

// For those who write a reader of a file format:

/// Adds a fault of the reader's own, which is a warning if the status is one.
FSM_API void fsm_builder_add_fault(fsm_builder *builder, fsm_place place, fsm_status status,
                                   const char *format, ...) FSM_PRINTF(4, 5);

/// Says, after an error, that the description is too incomplete to be worth checking further.
FSM_API void fsm_builder_give_up(fsm_builder *builder);

/// The one of `count` names that `wrong` was most likely meant to be, or NULL if none is close.
FSM_API const char *fsm_suggest(const char *wrong, const char *const *names, size_t count);

#endif
