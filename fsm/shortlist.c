// Working out, for a plain machine, every move that each leaf could make.
//
// With one region and no history, the innermost state says which others are active. So the walk up
// the tree that choose.c makes for any other machine can be made here, once.
#include "fsm/inbox.h"
#include "fsm/machine.h"

#include <stdlib.h>

#define MAX_EFFORT (1 << 21) // leaves, times their transitions, times what can fire those

static bool is_state_plain(const struct state *state)
{
    const fsm_behaviour *hooks = &state->behaviour;
    return state->kind == FSM_STATE_PLAIN && !hooks->data_size && !hooks->init &&
           !hooks->is_ready && !hooks->run && !hooks->interrupt && !hooks->is_interrupted &&
           !hooks->cleanup && !hooks->is_cleaned;
}

static size_t count_inherited(const struct state *state)
{
    return state ? state->transition_count + count_inherited(state->parent) : 0;
}

static bool is_plain(const fsm_machine *machine)
{
    uint64_t effort = 0;
    for (const struct state *state = machine->states; state < machine->states->end; state++) {
        effort += state_is_leaf(state) ? count_inherited(state) + 1 : 0;
        if (!is_state_plain(state)) {
            return false;
        }
    }
    return !machine->routing && !machine->language.name &&
           effort * machine->shortlist_width <= MAX_EFFORT &&
           effort * machine->event_text * machine->event_count <= 64 * (uint64_t)MAX_EFFORT;
}

static int by_rank(const void *left, const void *right)
{
    const struct transition *a = ((const struct move *)left)->transition;
    const struct transition *b = ((const struct move *)right)->transition;
    return transition_outranks(a, b) ? -1 : transition_outranks(b, a);
}

static struct move move_from(const struct state *leaf, const struct transition *transition)
{
    const struct state *domain = transition->domain;
    bool from_any = transition_is_from_any(transition);
    if (from_any && transition->to.state) {
        for (domain = transition->to.state->parent; !state_contains(domain, leaf);) {
            domain = domain->parent;
        }
    }
    return (struct move){transition, domain, from_any ? leaf : transition->source};
}

/// Gives the moves from `leaf` of whatever cause, strongest first, and returns their number.
static size_t gather(const struct state *leaf, struct move *moves)
{
    size_t count = 0;
    for (const struct state *state = leaf; state; state = state->parent) {
        for (uint32_t i = 0; i < state->transition_count; i++) {
            const struct transition *transition = &state->transitions[i];
            if (!(transition->flags & TRANSITION_NORMAL) && !is_skipped_in(transition, leaf)) {
                moves[count++] = move_from(leaf, transition);
            }
        }
    }
    qsort(moves, count, sizeof *moves, by_rank);
    return count;
}

static bool belongs(const fsm_machine *machine, const struct transition *transition,
                    uint32_t column)
{
    return column == SHORTLIST_POLL ? transition->cause == CAUSE_POLL
           : column == SHORTLIST_ALWAYS
               ? transition->cause == CAUSE_ALWAYS
               : transition->event &&
                     descriptors_match(transition->event,
                                       machine->events[column - SHORTLIST_EVENTS].name);
}

static void add_shortlists(fsm_machine *machine, const struct state *leaf, struct move *all)
{
    size_t count = gather(leaf, all);
    for (uint32_t column = 0; column < machine->shortlist_width; column++) {
        uint32_t first = machine->listed.count;
        for (size_t i = 0; i < count; i++) {
            struct move *move = belongs(machine, all[i].transition, column)
                                    ? ARRAY_GROW(&machine->heap, &machine->listed, 1)
                                    : NULL;
            if (move) {
                *move = all[i];
            }
        }
        if (machine->listed.count > first && ARRAY_GROW(&machine->heap, &machine->listed, 1)) {
            machine->shortlists[leaf->id * machine->shortlist_width + column] = first;
        }
    }
}

void plan_shortlists(fsm_machine *machine)
{
    struct heap *heap = &machine->heap;
    const struct image_header *counts = machine->image.header;
    machine->shortlist_width =
        fsm_machine_has_events(machine) ? SHORTLIST_EVENTS + machine->event_count + 1 : 1;
    if (!is_plain(machine)) {
        return;
    }
    machine->shortlists = heap_take(heap, (size_t)counts->state_count * machine->shortlist_width,
                                    sizeof *machine->shortlists);
    struct move *all = heap_take(heap, counts->transition_count, sizeof *all);
    // The list at 0 is the empty one.
    for (uint32_t id = ARRAY_GROW(heap, &machine->listed, 1) ? 1 : counts->state_count;
         !heap->exhausted && id < counts->state_count; id++) {
        if (state_is_leaf(&machine->states[id])) {
            add_shortlists(machine, &machine->states[id], all);
        }
    }
    heap_free(heap, all);
    for (uint32_t i = 0; i < counts->transition_count; i++) {
        struct transition *transition = &machine->transitions[i];
        transition->landing = transition->to.state;
        while (transition->landing && transition->landing->initial.state) {
            transition->landing = transition->landing->initial.state;
        }
    }
}
