// Working out, once for a machine, where its executors keep things and what each transition leaves.
#include "fsm/exec/dice.h"
#include "fsm/exec/request_queue.h"
#include "fsm/exec/shortlist.h"
#include "fsm/exec/sieve.h"

#include <stdalign.h>

/// Amounts of the things that are overlaid, or a position in each.
struct extent {
    uint32_t slots;
    uint32_t timers;
    uint64_t data;
};

struct planner {
    fsm_machine *machine;
    const struct guard **next_timer;
};

static struct extent widest(struct extent a, struct extent b)
{
    return (struct extent){
        .slots = a.slots > b.slots ? a.slots : b.slots,
        .timers = a.timers > b.timers ? a.timers : b.timers,
        .data = a.data > b.data ? a.data : b.data,
    };
}

static void plan_timers(struct planner *planner, struct state *state, uint32_t first)
{
    state->timers = planner->next_timer;
    for (uint32_t i = 0; i < state->transition_count; i++) {
        const struct guard *guard = state->transitions[i].guard;
        for (uint32_t node = guard ? guard->span : 0; node-- > 0;) {
            if (guard[node].op == GUARD_HELD) {
                planner->machine->guards[guard + node - planner->machine->guards].timer =
                    first + state->timer_count++;
                *planner->next_timer++ = &guard[node];
                state->transitions[i].has_timers = true;
            }
        }
    }
}

static void plan_history(fsm_machine *machine, struct state *state)
{
    FOR_EACH_CHILD(child, state) {
        if (child->kind == FSM_STATE_DEEP_HISTORY) {
            state->history_size = state->slot_end - state->slot - 1;
        } else if (child->kind == FSM_STATE_HISTORY && state->history_size == 0) {
            state->history_size = 1;
        }
    }
    state->history = machine->history_size;
    machine->history_size += state->history_size;
}

/// Places a state and its descendants from `start` on, and returns where they end.
static struct extent place(struct planner *planner, struct state *state, struct extent start)
{
    state->slot = start.slots;
    state->data_offset = (size_t)start.data;
    plan_timers(planner, state, start.timers);
    struct extent inside = {
        .slots = start.slots + 1,
        .timers = start.timers + state->timer_count,
        .data = start.data + align_up(state->behaviour.data_size, MALLOC_ALIGNMENT),
    };
    struct extent end = inside;
    FOR_EACH_CHILD(child, state) {
        if (!kind_is_history(child->kind)) {
            struct extent from = state->kind == FSM_STATE_PARALLEL ? end : inside;
            end = widest(end, place(planner, &planner->machine->states[child->id], from));
        }
    }
    state->slot_end = end.slots;
    plan_history(planner->machine, state);
    return end;
}

/// The most leaves that can be active at once at or below `state`.
static uint32_t count_regions(const struct state *state)
{
    uint32_t count = 0;
    FOR_EACH_CHILD(child, state) {
        uint32_t inner = kind_is_history(child->kind) ? 0 : count_regions(child);
        count = state->kind == FSM_STATE_PARALLEL ? count + inner : inner > count ? inner : count;
    }
    return count ? count : 1;
}

/// The innermost state around both ends that has one active child at a time.
static const struct state *find_domain(const struct transition *transition)
{
    const struct state *source = transition->source;
    const struct state *domain = transition->flags & TRANSITION_LOCAL ? source : source->parent;
    while (domain->kind == FSM_STATE_PARALLEL || !state_contains_all(domain, &transition->to)) {
        domain = domain->parent;
    }
    return domain;
}

static struct layout lay_out(const fsm_machine *machine, struct extent extent)
{
    struct layout layout = {0};
    layout.timers = sizeof(fsm_exec) + extent.slots * sizeof(struct slot);
    layout.moves = layout.timers + extent.timers * sizeof(fsm_time);
    layout.history = layout.moves + machine->move_capacity * sizeof(struct move);
    layout.params = layout.history + machine->history_size * sizeof(uint32_t);
    layout.data = layout.params + machine->param_count * sizeof(float);
    layout.data = align_up(layout.data, extent.data ? MALLOC_ALIGNMENT : alignof(void *));
    layout.size = layout.data + (size_t)extent.data;
    if (fsm_machine_has_events(machine)) {
        layout.inbox = align_up(layout.size, alignof(struct inbox));
        layout.size = layout.inbox + sizeof(struct inbox);
    }
    if (machine->has_dice) {
        layout.dice = align_up(layout.size, alignof(struct dice));
        layout.size = layout.dice + sizeof(struct dice) + extent.slots * sizeof(uint64_t);
    }
    if (machine->causes & CAUSE_REQUEST || machine->image.header->request_count ||
        machine->image.header->subset_count) {
        layout.request_queue = layout.size;
        layout.size +=
            sizeof(struct request_queue) + machine->routing->longest_route * sizeof(uint16_t);
    }
    // Where there are no parameters a sieve still reads one, and does not mind what.
    size_t least = layout.params + sizeof(float);
    layout.size = align_up(layout.size > least ? layout.size : least, alignof(struct settings));
    return layout;
}

static void plan_domains(fsm_machine *machine)
{
    for (uint32_t i = 0; i < machine->image.header->transition_count; i++) {
        struct transition *transition = &machine->transitions[i];
        transition->domain = transition_is_from_any(transition) || !transition->to.state
                                 ? NULL
                                 : find_domain(transition);
    }
}

/// Each state has those of the states around it too.
static void plan_chores(fsm_machine *machine)
{
    bool queues_all = machine_has_scripts(machine) || (machine->has_dice && machine->layout.inbox);
    machine->states->chores =
        (machine->has_parallel ? CHORE_WALK : 0) | (queues_all ? CHORE_EVENTLESS : 0);
    for (struct state *state = machine->states; state < machine->states->end; state++) {
        unsigned chores = state->parent ? state->parent->chores : state->chores;
        for (uint32_t i = 0; i < state->transition_count; i++) {
            chores |= state->transitions[i].cause == CAUSE_ALWAYS ? CHORE_EVENTLESS : 0;
        }
        chores |= state->behaviour.run || state->callbacks.update ? CHORE_RUN : 0;
        state->chores = (uint16_t)chores;
    }
}

static uint32_t count_moves(const fsm_machine *machine)
{
    // A region may have a move that waits, and take a transition with no target meanwhile.
    uint32_t each = machine->causes & (CAUSE_ALWAYS | CAUSE_EVENT) ? 2 : 1;
    bool needs_room = machine->has_parallel || machine->routing;
    for (const struct state *state = machine->states; state < machine->states->end; state++) {
        needs_room |= state->behaviour.is_interrupted || state->behaviour.is_cleaned;
    }
    return needs_room ? count_regions(machine->states) * each : 0;
}

bool machine_plan(fsm_machine *machine)
{
    size_t timer_count = 0;
    for (uint32_t i = 0; i < machine->image.header->guard_count; i++) {
        timer_count += machine->guards[i].op == GUARD_HELD;
    }
    machine->timers = heap_take(&machine->heap, timer_count, sizeof *machine->timers);
    plan_event_keys(machine);
    if (machine->routing && !machine->heap.exhausted) {
        routing_plan(machine);
    }
    if (machine->heap.exhausted) {
        return false;
    }
    struct planner planner = {machine, machine->timers};
    struct extent extent = place(&planner, machine->states, (struct extent){0});
    if (extent.data > SIZE_MAX / 2) { // Thousands of regions, where a size has 32 bits.
        machine->heap.exhausted = true;
        return false;
    }
    plan_domains(machine);
    plan_dice(machine);
    machine->move_capacity = count_moves(machine);
    machine->layout = lay_out(machine, extent);
    for (struct state *state = machine->states; state < machine->states->end; state++) {
        state->data_offset =
            state->behaviour.data_size ? machine->layout.data + state->data_offset : 0;
    }
    plan_chores(machine);
    plan_shortlists(machine);
    if (!machine->routines) {
        machine->states->chores |= CHORE_WALK;
    } else if (!machine->heap.exhausted) {
        plan_sieves(machine);
    }
    return !machine->heap.exhausted;
}
