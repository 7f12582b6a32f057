// Whether a machine can take the fast paths, and the tables for them.
#include "fsm/crowd/crowd.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *guard_obstacle(const struct transition *transition)
{
    bool is_of_leaf = transition_is_from_any(transition) || state_is_leaf(transition->source);
    for (uint32_t i = 0; transition->guard && i < transition->guard->span; i++) {
        const struct guard *guard = &transition->guard[i];
        if (guard->op == GUARD_TEST) {
            return "it has a condition in C";
        }
        if (guard->op == GUARD_TWO_PARAMS) {
            return "it compares two parameters";
        }
        if (guard->op == GUARD_HELD || guard->op == GUARD_OUTCOME) {
            return "it has a guard that must hold for a time, or needs an outcome";
        }
        if (guard->op == GUARD_IN_STATE && (!is_of_leaf || guard->value > AGE_HORIZON)) {
            return "it waits in a state with children, or for more than 1073 seconds";
        }
    }
    return transition->action && !is_of_leaf ? "a state with children has an action" : NULL;
}

static bool is_plain(const fsm_machine *machine)
{
    bool all = true;
    for (const struct state *state = machine->states; all && state < machine->states->end;
         state++) {
        const fsm_behaviour *hooks = &state->behaviour;
        all = state->kind == FSM_STATE_PLAIN && !hooks->data_size && !hooks->init &&
              !hooks->is_ready && !hooks->run && !hooks->interrupt && !hooks->is_interrupted &&
              !hooks->cleanup && !hooks->is_cleaned;
    }
    return all;
}

const char *find_obstacle(const fsm_machine *machine)
{
    const char *obstacle =
        fsm_machine_state_count(machine) > UINT8_MAX ? "it has more than 255 states"
        : fsm_machine_has_events(machine) ? "it has events, eventless transitions or scripts"
        : machine->has_dice               ? "it has chances or random durations"
        : machine->routing                ? "it has requests or tags"
        : !is_plain(machine) || !machine->routines
            ? "it has behaviours, or parallel, history or final states, or "
              "millions of transitions"
            : NULL;
    for (uint32_t i = 0; !obstacle && i < fsm_machine_transition_count(machine); i++) {
        obstacle = guard_obstacle(&machine->transitions[i]);
    }
    for (const struct state *state = machine->states; !obstacle && state < machine->states->end;
         state++) {
        obstacle = state->callbacks.update ? "it has an update callback"
                   : !state_is_leaf(state) && state->callbacks.exit
                       ? "a state with children has an exit callback"
                       : NULL;
    }
    return obstacle;
}

// Columns

static int weakest_first(const void *left, const void *right)
{
    const struct transition *a = ((const struct rule *)left)->transition;
    const struct transition *b = ((const struct rule *)right)->transition;
    if (a->priority != b->priority) {
        return a->priority > b->priority ? -1 : 1;
    }
    if (a->source->depth != b->source->depth) {
        return a->source->depth < b->source->depth ? -1 : 1;
    }
    return a->id > b->id ? -1 : a->id < b->id;
}

static struct rule rule_for(const struct transition *transition)
{
    const struct state *source = transition->source;
    const struct state *first = source + !state_is_leaf(source);
    const struct state *target = transition->to.state;
    bool spares = is_skipped_in(transition, target);
    return (struct rule){
        .transition = transition,
        .first = (uint8_t)first->id,
        .more = (uint8_t)(source->end - first - 1),
        .spared = spares ? (uint8_t)target->id : 0,
        .more_spared = spares ? (uint8_t)(target->end - target - 1) : 0,
        .target = (uint8_t)state_landing(target)->id,
    };
}

/// Returns about how many passes over a vector of agents the rules take.
static size_t plan_rules(struct decision_tables *tables, const fsm_machine *machine,
                         struct heap *heap)
{
    size_t passes = 0;
    for (uint32_t i = 0; i < fsm_machine_transition_count(machine); i++) {
        const struct transition *transition = &machine->transitions[i];
        struct rule *rule =
            transition->flags & TRANSITION_NORMAL ? NULL : ARRAY_GROW(heap, &tables->rules, 1);
        if (rule) {
            *rule = rule_for(transition);
            passes += 2 + (transition->guard ? 3 * (size_t)transition->guard->span : 0);
        }
    }
    if (tables->rules.count) {
        qsort(tables->rules.items, tables->rules.count, sizeof(struct rule), weakest_first);
    }
    return passes;
}

// Rows

/// The comparisons of one state.
struct comparisons {
    const struct guard *guards[ROW_WIDTH];
    uint32_t count;
};

static int32_t ordered(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ORDERED(bits);
}

/// A comparison that holds on both sides of its bound is asked the other way round.
static bool is_inverted(const struct guard *guard)
{
    return guard->op == GUARD_PARAM && guard->relations & RELATION_NONE;
}

/// Where the staged value lies when the comparison holds, or if it is inverted when it fails. It
/// may be empty.
static void find_range(const struct guard *guard, int64_t *low, int64_t *high)
{
    if (guard->op == GUARD_IN_STATE) {
        *low = guard->value;
        *high = INT32_MAX;
        return;
    }
    unsigned relations = is_inverted(guard) ? ~guard->relations : guard->relations;
    int64_t least = ordered(guard->bound == 0 ? -0.0F : guard->bound);
    int64_t most = ordered(guard->bound == 0 ? 0.0F : guard->bound);
    *low = relations & RELATION_BELOW ? ordered(-INFINITY)
           : relations & RELATION_AT  ? least
                                      : most + 1;
    *high = relations & RELATION_ABOVE ? ordered(INFINITY)
            : relations & RELATION_AT  ? most
                                       : least - 1;
}

/// What the guard answers, if `bits` says which comparisons' values lie in their ranges.
static bool answer(const struct comparisons *own, const struct guard *guard, unsigned bits)
{
    if (guard->op == GUARD_NOT) {
        return !answer(own, guard + 1, bits);
    }
    if (guard->op == GUARD_ALL || guard->op == GUARD_ANY) {
        FOR_EACH_OPERAND(operand, guard) {
            if (answer(own, operand, bits) == (guard->op == GUARD_ANY)) {
                return guard->op == GUARD_ANY;
            }
        }
        return guard->op == GUARD_ALL;
    }
    uint32_t place = 0;
    while (own->guards[place] != guard) {
        place++;
    }
    int64_t low;
    int64_t high;
    find_range(guard, &low, &high);
    bool is_within = low <= high && bits >> place & 1;
    return is_within != is_inverted(guard);
}

/// False if there is no room for it.
static bool add_comparison(struct decision_tables *tables, struct row *row, struct comparisons *own,
                           const struct guard *guard)
{
    uint32_t param = guard->op == GUARD_PARAM ? guard->param : STAGED_AGE;
    uint32_t place = 0;
    while (place < tables->staged_count && tables->staged[place] != param) {
        place++;
    }
    if (own->count == ROW_WIDTH || place == MAX_STAGED) {
        return false;
    }
    tables->staged[place] = param;
    tables->staged_count += place == tables->staged_count;
    int64_t low;
    int64_t high;
    find_range(guard, &low, &high);
    row->place[own->count] = place;
    row->low[own->count] = (uint32_t)low;
    row->span[own->count] = (uint32_t)(high - low);
    own->guards[own->count++] = guard;
    tables->width = own->count > tables->width ? own->count : tables->width;
    return true;
}

/// The next state, or 0.
static uint8_t outcome_of(const struct comparisons *own, const struct option *option, unsigned bits)
{
    for (; option->transition; option++) {
        const struct transition *transition = option->transition;
        if (!transition->guard || answer(own, transition->guard, bits)) {
            return (uint8_t)state_landing(transition->to.state)->id;
        }
    }
    return 0;
}

static bool plan_row(struct decision_tables *tables, const fsm_machine *machine, uint32_t state)
{
    const struct option *options = machine->routines[state]->polls;
    struct comparisons own = {0};
    for (const struct option *option = options; option->transition; option++) {
        const struct guard *guard = option->transition->guard;
        for (uint32_t i = 0; guard && i < guard->span; i++) {
            if ((guard[i].op == GUARD_PARAM || guard[i].op == GUARD_IN_STATE) &&
                !add_comparison(tables, &tables->rows[state], &own, &guard[i])) {
                return false;
            }
        }
    }
    for (unsigned bits = 0; bits < 1 << ROW_WIDTH; bits++) {
        tables->outcomes[state << ROW_WIDTH | bits] = outcome_of(&own, options, bits);
    }
    return true;
}

void decision_tables_plan(struct decision_tables *tables, const fsm_machine *machine,
                          struct heap *heap, unsigned lanes)
{
    enum {
        PASSES_A_ROW = 7 // what looking one agent up costs, as measured
    };
    if (plan_rules(tables, machine, heap) <= (size_t)PASSES_A_ROW * lanes) {
        return;
    }
    uint32_t count = machine->image.header->state_count;
    tables->rows = heap_take(heap, count, sizeof *tables->rows);
    tables->outcomes = heap_take(heap, count, 1 << ROW_WIDTH);
    bool fits = !heap->exhausted;
    for (uint32_t state = 1; fits && state < count; state++) {
        fits = !state_is_leaf(&machine->states[state]) || plan_row(tables, machine, state);
    }
    if (!fits || !tables->staged_count) {
        heap_free(heap, tables->rows);
        tables->rows = NULL;
    }
}

void decision_tables_free(struct decision_tables *tables, const struct heap *heap)
{
    heap_free(heap, tables->rules.items);
    heap_free(heap, tables->rows);
    heap_free(heap, tables->outcomes);
}
