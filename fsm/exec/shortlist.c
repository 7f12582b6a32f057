#include "fsm/exec/shortlist.h"

#include <stdlib.h>

#define MAX_EFFORT (1 << 21) // leaves, times their transitions, times what can fire those

/// Everything is gone through twice: with no arrays, to count; and then to fill them.
struct lister {
    fsm_machine *machine;
    const struct transition **ranked;
    size_t width;   ///< Shortlists for each leaf.
    size_t *places; ///< By leaf: where its routine starts, in bytes.
    size_t used, runs;
    struct routine *routine; ///< The one at hand. NULL while counting.
    size_t options;          ///< That it has so far.
    struct call_planner calls;
};

static size_t count_inherited(const struct state *state)
{
    return state ? 1 + state->transition_count + count_inherited(state->parent) : 0;
}

/// What a transition from any state does within a region depends on the other regions.
static bool depends_on_regions(const fsm_machine *machine)
{
    const struct state *top = machine->states;
    for (uint32_t i = 0; machine->has_parallel && i < top->transition_count; i++) {
        const struct targets *to = &top->transitions[i].to;
        if (to->state && (to->next || to->state->parent != top)) {
            return true;
        }
    }
    return false;
}

static bool is_affordable(const fsm_machine *machine, size_t width)
{
    uint64_t effort = 0;
    for (const struct state *state = machine->states; state < machine->states->end; state++) {
        effort += state_is_leaf(state) ? count_inherited(state) : 1;
    }
    return effort <= MAX_EFFORT && effort * width <= MAX_EFFORT &&
           effort * machine->event_text * machine->event_count <= 64 * (uint64_t)MAX_EFFORT;
}

// Options

/// As choose.c finds it, for a leaf that is settled.
static const struct state *domain_from(const struct state *leaf,
                                       const struct transition *transition)
{
    if (transition->domain || !transition->to.state) {
        return transition->domain;
    }
    const struct state *domain = transition->to.state->parent;
    while (!state_contains(domain, leaf)) {
        domain = domain->parent;
    }
    return domain;
}

static void keep_option(struct lister *lister, struct option option)
{
    option.subject_slot = slot_offset(&lister->machine->states[option.subject]);
    if (lister->routine) {
        lister->routine->polls[lister->options] = option;
    }
    lister->options++;
}

static void add_option(struct lister *lister, const struct state *leaf,
                       const struct transition *transition)
{
    const struct state *subject = transition_is_from_any(transition) ? leaf : transition->source;
    const struct guard *guard = transition->guard;
    bool is_timed = guard && guard->op == GUARD_ALL && guard->span > 2 &&
                    guard[1].span == guard->span - 2 && guard[guard->span - 1].op == GUARD_IN_STATE;
    fsm_time least = is_timed ? guard[guard->span - 1].value : 0;
    guard = is_timed ? guard + 1 : guard;
    bool is_c = guard && guard->op == GUARD_TEST;
    struct option option = {
        .test = is_c    ? guard->test
                : guard ? test_for(guard)
                        : NULL,
        .user = is_c ? guard->user : guard,
        .least = least,
        .subject = subject->id,
        .is_c = is_c,
        .transition = transition,
        .domain = domain_from(leaf, transition),
    };
    const struct state *landing =
        plan_calls(&lister->calls, leaf, transition, option.domain, &option.calls);
    option.routine = landing && lister->routine ? lister->machine->routines[landing->id] : NULL;
    keep_option(lister, option);
}

static fsm_outcome update_and_run(const fsm_tick *tick, void *data)
{
    const struct state *state = &tick->exec->machine->states[tick->state.index];
    state->callbacks.update(tick, state->callbacks.user);
    return state->behaviour.run ? state->behaviour.run(tick, data) : FSM_CONTINUE;
}

static void keep_runner(struct lister *lister, struct runner runner)
{
    if (lister->machine->runners) {
        lister->machine->runners[lister->runs] = runner;
    }
    lister->runs++;
}

/// For `state` and all around it, outermost first.
static void add_timers_and_runs(struct lister *lister, const struct state *leaf,
                                const struct state *state)
{
    if (state->parent) {
        add_timers_and_runs(lister, leaf, state->parent);
    }
    // Where there are regions, several leaves share a state, so the step sees to its timers.
    for (uint32_t i = 0; i < state->timer_count && !lister->machine->has_parallel; i++) {
        keep_option(lister, (struct option){watch_timer, state->timers[i],
                                            .subject = (state->parent ? state : leaf)->id});
    }
    if (state->behaviour.run || state->callbacks.update) {
        keep_runner(lister,
                    (struct runner){state->callbacks.update ? update_and_run : state->behaviour.run,
                                    (uint32_t)state->data_offset, state->id, slot_offset(state)});
    }
}

// Lists

static int by_rank(const void *left, const void *right)
{
    const struct transition *a = *(const struct transition *const *)left;
    const struct transition *b = *(const struct transition *const *)right;
    return transition_outranks(a, b) ? -1 : transition_outranks(b, a);
}

/// Gives the transitions that count in `leaf`, strongest first, and returns their number.
static size_t gather(const struct state *leaf, const struct transition **ranked)
{
    size_t count = 0;
    for (const struct state *state = leaf; state; state = state->parent) {
        for (uint32_t i = 0; i < state->transition_count; i++) {
            const struct transition *transition = &state->transitions[i];
            if (!(transition->flags & TRANSITION_NORMAL) && !is_skipped_in(transition, leaf)) {
                ranked[count++] = transition;
            }
        }
    }
    qsort(ranked, count, sizeof *ranked, by_rank);
    return count;
}

static bool serves(const fsm_machine *machine, const struct transition *transition,
                   uint32_t purpose)
{
    if (purpose < SHORTLIST_EVENTS) {
        return transition->cause == (purpose == SHORTLIST_POLL ? CAUSE_POLL : CAUSE_ALWAYS);
    }
    return transition->event &&
           descriptors_match(transition->event, machine->events[purpose - SHORTLIST_EVENTS].name);
}

static void add_routine(struct lister *lister, const struct state *leaf)
{
    fsm_machine *machine = lister->machine;
    size_t count = gather(leaf, lister->ranked), first = lister->options = 0;
    struct routine *routine = lister->routine =
        machine->routines ? machine->routines[leaf->id] : NULL;
    if (routine) {
        *routine =
            (struct routine){&machine->runners[lister->runs], .leaf = leaf->id, leaf->chores};
    }
    add_timers_and_runs(lister, leaf, leaf);
    keep_runner(lister, (struct runner){0});
    for (uint32_t purpose = 0; purpose < lister->width; purpose++, first = lister->options) {
        for (size_t i = 0; i < count; i++) {
            if (serves(machine, lister->ranked[i], purpose)) {
                add_option(lister, leaf, lister->ranked[i]);
            }
        }
        bool is_empty = lister->options == first && purpose != SHORTLIST_POLL;
        if (routine) {
            *shortlist_place(routine, purpose) = is_empty ? NULL : &routine->polls[first];
        }
        lister->options += !is_empty;
    }
    size_t pairs = (lister->width + 1) / 2; // to keep times aligned where a pointer has 32 bits
    lister->used += pairs * 2 * sizeof(struct option *);
    lister->places[leaf->id] = lister->used;
    lister->used += sizeof *routine + lister->options * sizeof(struct option);
}

static bool has_routine(const struct state *state)
{
    return state_is_leaf(state) && !kind_is_history(state->kind);
}

static void add_all(struct lister *lister)
{
    const struct state *top = lister->machine->states;
    lister->used = lister->runs = 0;
    lister->calls = (struct call_planner){lister->machine};
    for (const struct state *state = top + 1; state < top->end; state++) {
        if (has_routine(state)) {
            add_routine(lister, state);
        }
    }
}

static void make_room(struct lister *lister)
{
    fsm_machine *machine = lister->machine;
    struct heap *heap = &machine->heap;
    size_t count = machine->image.header->state_count;
    machine->routines = heap_take(heap, count, sizeof *machine->routines);
    machine->routine_memory = heap_take(heap, lister->used, 1);
    machine->runners = heap_take(heap, lister->runs, sizeof *machine->runners);
    machine->calls = heap_take(heap, lister->calls.count, sizeof *machine->calls);
    for (size_t id = 1; !heap->exhausted && id < count; id++) {
        if (has_routine(&machine->states[id])) {
            machine->routines[id] = (void *)(machine->routine_memory + lister->places[id]);
        }
    }
}

void plan_shortlists(fsm_machine *machine)
{
    struct heap *heap = &machine->heap;
    const struct image_header *counts = machine->image.header;
    struct lister lister = {machine, .width = fsm_machine_has_events(machine)
                                                  ? SHORTLIST_EVENTS + machine->event_count + 1
                                                  : 1};
    if (machine->unbound || depends_on_regions(machine) || !is_affordable(machine, lister.width)) {
        return;
    }
    lister.ranked = heap_take(heap, counts->transition_count, sizeof *lister.ranked);
    lister.places = heap_take(heap, counts->state_count, sizeof *lister.places);
    if (!heap->exhausted) {
        add_all(&lister);
        make_room(&lister);
    }
    if (!heap->exhausted) {
        add_all(&lister);
    }
    heap_free(heap, lister.ranked);
    heap_free(heap, lister.places);
}
