// A machine: its image, the C bound to it, and all that is worked out once so that a step need not.
//
// An executor keeps its active states in slots. States that can be active together have different
// slots, in document order, and those that cannot share them. So a state's active descendants fill
// the slots just after its own, and a flat machine of any size needs only two: the top level's and
// one more. Timers and behaviours' data are overlaid in the same way.
#ifndef FSM_MACHINE_MACHINE_H
#define FSM_MACHINE_MACHINE_H

#include "fsm/base/allocation.h"
#include "fsm/base/text.h"
#include "fsm/machine/comparison.h"
#include "fsm/machine/image.h"

#include <botwright/fsm/events.h>
#include <botwright/fsm/language.h>

/// A count that threads share. count_add() returns what it was before.
#ifndef __STDC_NO_ATOMICS__
#include <stdatomic.h>
typedef atomic_long shared_count;
#define count_add atomic_fetch_add
#else // MSVC
#include <intrin.h>
typedef volatile long shared_count;
#define count_add _InterlockedExchangeAdd
#endif

/// A node of a guard, as in the image.
struct guard {
    enum guard_op op;
    uint32_t span;
    int64_t value;
    uint32_t param, other_param; ///< From 0.
    fsm_comparison comparison;   ///< These two are as it was declared,
    float operand;
    unsigned relations; ///< and these are what it asks. A bool or a trigger is below 1, or is not.
    float bound;
    uint32_t timer;     ///< GUARD_HELD: which of an executor's timers is its own.
    bool is_occasional; ///< GUARD_CHANCE: it is drawn for each event or trigger.
    bool (*test)(const fsm_tick *tick, const void *user);
    const void *user;
    void (*explain)(const fsm_tick *tick, const void *user, char *text, size_t size);
};

/// States to enter together: a transition's targets, or where a state starts.
struct targets {
    const struct state *state; ///< NULL if there are none at all.
    const struct targets *next;
};

#define FOR_EACH_TARGET(target, list)                                          \
    for (const struct targets *(target) = (list); (target) && (target)->state; \
         (target) = (target)->next)

/// What can fire a transition, as bits.
enum cause {
    CAUSE_POLL = 1 << 0,
    CAUSE_ALWAYS = 1 << 1,
    CAUSE_EVENT = 1 << 2,
    CAUSE_REQUEST = 1 << 3,
};

struct transition {
    const struct state *source; ///< The top level, for one from any state.
    struct targets to;
    const struct state *domain; ///< It leaves and enters only what lies below this. NULL without a
                                ///< target; and from any state, where it depends on what is active.
    const struct guard *guard;  ///< NULL if it always holds.
    bool has_timers;
    int32_t priority;
    uint32_t flags;
    uint32_t id;
    enum cause cause;
    const char *event;
    uint32_t script;
    void (*action)(const fsm_tick *tick, void *user);
    void *user;
};

/// The first state is the top level: a plain state around all the others.
struct state {
    const struct state *parent; ///< NULL for the top level.
    struct targets initial;
    const struct state *end; ///< After its last descendant. Also its next sibling, if it has one.
    fsm_state_kind kind;
    uint32_t id;
    uint32_t depth;

    uint32_t slot;
    uint32_t slot_end; ///< After the last slot that its descendants may use.

    struct transition *transitions; ///< Those that leave it, strongest first.
    uint32_t transition_count;

    const struct guard **timers; ///< The GUARD_HELD nodes of those, operands before their users.
    uint32_t timer_count;

    uint32_t history;      ///< Where an executor remembers the slots below it.
    uint32_t history_size; ///< How many it remembers: none unless it has a history state.

    uint32_t entry_script, exit_script, initial_script, result_script;
    fsm_callbacks callbacks;
    fsm_behaviour behaviour;
    size_t data_offset; ///< From the executor's start; 0 if it has no data.
    void *starting_data;
    uint16_t chores;      ///< What a step has to do while it runs: see exec.h.
    bool is_bound;        ///< It has the behaviour that it names.
    bool lacks_behaviour; ///< It was refused that, and no more need be said of it.
    bool has_values;      ///< The image sets some of its starting data.
};

/// Where an executor keeps its parts, in bytes from its start.
struct layout {
    size_t timers, moves, history, params, data;
    size_t inbox, dice, request_queue; ///< 0 if it has none.
    size_t size;
};

/// The types of four parameters, as masks for setting them at once.
struct four_params {
    uint32_t float_bits[4];
    float bool_ones[4];
    int triggers; ///< A bit for each.
};

struct fsm_machine {
    shared_count holders;
    struct heap heap;
    struct image image;
    void *own_image;     ///< The image's block, unless that is the caller's.
    const char *unbound; ///< A name that has no C, if there is any.

    struct state *states;
    struct transition *transitions; ///< By source.
    struct transition **declared;   ///< The same by id, from 1.
    struct guard *guards;
    const struct guard **timers;
    uint32_t history_size;
    uint32_t move_capacity; ///< 0 if no move can wait.
    uint32_t param_count;
    uint8_t *param_types;
    struct four_params *fours;
    struct targets *more_targets; ///< All but the first of each list.
    unsigned causes;              ///< Of its transitions.
    uint32_t language_name;
    fsm_language language;
    bool has_parallel, has_dice;
    struct routing *routing; ///< NULL unless it has tags, edges or the like.
    struct layout layout;

    fsm_event *events; ///< By key.
    uint32_t event_count;
    size_t event_text; ///< The size of the longest list of descriptors.

    // See fsm/exec/shortlist.h and sieve.h.
    struct routine **routines; ///< By leaf. NULL if there are no shortlists.
    char *routine_memory;
    struct runner *runners;
    struct sieve *sieves;
    struct planned_call *calls;
};

/// Makes the tree of an image whose indices are in range. Nothing can run until C is bound, the
/// structure is checked and the machine is planned.
fsm_machine *machine_create(struct heap *heap, struct image_header *image);

void machine_bind_state(fsm_machine *machine, uint32_t state, const fsm_behaviour *behaviour,
                        const void *starting_data);

/// Works out slots, domains, timers and an executor's layout. False when out of memory.
bool machine_plan(fsm_machine *machine);
void plan_event_keys(fsm_machine *machine);

uint32_t event_key_of(const fsm_machine *machine, const char *name);

static inline bool machine_has_timers(const fsm_machine *machine)
{
    return machine->layout.timers < machine->layout.moves;
}

static inline bool machine_has_scripts(const fsm_machine *machine)
{
    return machine->language_name || machine->language.open;
}

static inline const char *state_name(const fsm_machine *machine, const struct state *state)
{
    return machine->image.names + machine->image.states[state->id].name;
}

/// The index of a handle, or 0.
uint32_t machine_find_param(const fsm_machine *machine, const char *name, fsm_param_type type);

/// From 1, or 0.
uint32_t machine_find_constant(const fsm_machine *machine, const char *name);

/// `param` counts from 0.
static inline const char *param_name(const fsm_machine *machine, uint32_t param)
{
    return machine->image.names + machine->image.params[param].name;
}

/// The constant, from 1, that gave a node its operand or its time; or 0.
static inline uint32_t guard_constant(const fsm_machine *machine, const struct guard *guard)
{
    return machine->image.guards[guard - machine->guards].constant;
}

static inline bool guard_is_trigger(const fsm_machine *machine, const struct guard *guard)
{
    return guard->op == GUARD_PARAM &&
           machine->image.params[guard->param].type == FSM_PARAM_TRIGGER;
}

static inline bool state_is_leaf(const struct state *state)
{
    return state->end == state + 1;
}

/// Whether `inner` is a proper descendant of `outer`.
static inline bool state_contains(const struct state *outer, const struct state *inner)
{
    return outer < inner && inner < outer->end;
}

#define FOR_EACH_CHILD(child, parent)                                         \
    for (const struct state *(child) = (parent) + 1; (child) < (parent)->end; \
         (child) = (child)->end)

#define FOR_EACH_OPERAND(operand, node)                                                 \
    for (const struct guard *(operand) = (node) + 1; (operand) < (node) + (node)->span; \
         (operand) += (operand)->span)

static inline bool transition_is_from_any(const struct transition *transition)
{
    return !transition->source->parent;
}

static inline bool state_contains_all(const struct state *outer, const struct targets *targets)
{
    FOR_EACH_TARGET(target, targets) {
        if (!state_contains(outer, target->state)) {
            return false;
        }
    }
    return true;
}

/// The state that is entered for a target: for a history state, its parent.
static inline const struct state *state_entered_for(const struct state *target)
{
    return kind_is_history(target->kind) ? target->parent : target;
}

/// The innermost state that entering this one leads to, if there are no regions and no history.
static inline const struct state *state_landing(const struct state *state)
{
    while (state->initial.state) {
        state = state->initial.state;
    }
    return state;
}

/// Whether a transition from any state has nothing to do, since its one target is around `leaf`.
static inline bool is_skipped_in(const struct transition *transition, const struct state *leaf)
{
    const struct state *target =
        transition->to.state ? state_entered_for(transition->to.state) : NULL;
    return transition_is_from_any(transition) && !(transition->flags & TRANSITION_REENTER) &&
           target && (target == leaf || state_contains(target, leaf));
}

/// Whether `a` wins over `b`, given that one's source is the other's or lies within it.
static inline bool transition_outranks(const struct transition *a, const struct transition *b)
{
    if (a->priority != b->priority) {
        return a->priority < b->priority;
    }
    return a->source != b->source ? state_contains(b->source, a->source) : a->id < b->id;
}

// describe.c

const char *comparison_sign(fsm_comparison comparison);

/// Adds their names, with spaces between.
void describe_targets(struct text *text, const fsm_machine *machine, const struct targets *targets);
/// Adds " (NAME)" if a constant gave the node its operand or its time.
void describe_constant(struct text *text, const fsm_machine *machine, const struct guard *guard);

/// Adds "1 s to 3 s".
void describe_range(struct text *text, const fsm_machine *machine, const struct guard *range);
void describe_guard(struct text *text, const fsm_machine *machine, const struct guard *guard);

/// Adds "patrol -> flee", or "* -> flee".
void describe_ends(struct text *text, const fsm_machine *machine,
                   const struct transition *transition);
void describe_reason(struct text *text, const fsm_machine *machine,
                     const struct transition *transition);

#endif
