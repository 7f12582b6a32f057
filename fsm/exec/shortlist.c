#include "fsm/exec/shortlist.h"

#include <stdlib.h>

#define MAX_EFFORT (1 << 21) // leaves, times their transitions, times what can fire those
#define MAX_CALLS (1 << 20)

/// Everything is gone through twice: with no arrays, to count; and then to fill them.
struct lister {
    fsm_machine *machine;
    const struct transition **ranked;
    size_t options, calls;
};

static size_t count_inherited(const struct state *state)
{
    return state ? state->transition_count + count_inherited(state->parent) : 0;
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

static bool is_affordable(const fsm_machine *machine)
{
    uint64_t effort = 0;
    for (const struct state *state = machine->states; state < machine->states->end; state++) {
        effort += state_is_leaf(state) ? count_inherited(state) + 1 : 1;
    }
    return effort <= MAX_EFFORT && effort * machine->shortlist_width <= MAX_EFFORT &&
           effort * machine->event_text * machine->event_count <= 64 * (uint64_t)MAX_EFFORT;
}

// Calls

static void do_nothing(const fsm_tick *tick, void *user)
{
    (void)tick, (void)user;
}

static void start_timers(const fsm_tick *tick, void *state)
{
    watch_timers(tick, state, true);
}

static void start_timers_over(const fsm_tick *tick, void *transition)
{
    restart_timers(tick->exec, transition);
}

/// A planned call that leaves `state` running, or with `is_active` false leaves its slot empty.
static struct planned_call planned_in(const struct state *state, bool is_active)
{
    uint64_t running = (struct slot){.state = state->id, .phase = FSM_PHASE_RUNNING}.packed;
    return (struct planned_call){
        .during = is_active ? running : 0,
        .after = is_active ? running : 0,
        .state = state->id,
        .slot = (uint16_t)(sizeof(fsm_exec) + state->slot * sizeof(struct slot)),
        .keeps_time = is_active ? -1 : 0,
    };
}

static void add_planned(struct lister *lister, struct planned_call planned,
                        void (*call)(const fsm_tick *, void *), const void *user)
{
    planned.call = call ? call : do_nothing;
    planned.user = (void *)user;
    if (lister->machine->calls) {
        lister->machine->calls[lister->calls] = planned;
    }
    lister->calls++;
}

static uint64_t at_the_door(const struct state *state)
{
    return (struct slot){.state = state->id, .phase = FSM_PHASE_STOPPED}.packed;
}

static void add_entries(struct lister *lister, const struct state *domain,
                        const struct state *state)
{
    if (state == domain) {
        return;
    }
    add_entries(lister, domain, state->parent);
    struct planned_call planned = planned_in(state, true);
    planned.keeps_time = 0;
    planned.during = at_the_door(state);
    add_planned(lister, planned, state->callbacks.enter, state->callbacks.user);
    if (state->timer_count) {
        add_planned(lister, planned, start_timers, state);
    }
}

/// Whether entering and leaving it is only a matter of its callbacks.
static bool is_simple(const struct state *state)
{
    const fsm_behaviour *hooks = &state->behaviour;
    return state->kind == FSM_STATE_PLAIN && !state->history_size && !hooks->data_size &&
           !hooks->init && !hooks->is_ready && !hooks->interrupt && !hooks->is_interrupted &&
           !hooks->cleanup && !hooks->is_cleaned;
}

static bool are_simple(const struct state *state, const struct state *domain)
{
    while (state != domain && is_simple(state)) {
        state = state->parent;
    }
    return state == domain;
}

/// Fills in the option's calls, if firing it takes no more than those.
static void plan_calls(struct lister *lister, const struct state *leaf, struct option *option)
{
    const fsm_machine *machine = lister->machine;
    const struct transition *transition = option->transition;
    const struct state *subject = &machine->states[option->subject];
    const struct state *domain = option->domain ? option->domain : leaf;
    const struct state *landing = leaf;
    if (machine->has_parallel || machine->routing || machine->language_name ||
        machine->language.open) {
        return;
    }
    if (transition->to.state) {
        landing = transition->to.state;
        while (landing->kind == FSM_STATE_PLAIN && landing->initial.state) {
            landing = landing->initial.state;
        }
    }
    if (!are_simple(leaf, domain) || !are_simple(landing, domain) || lister->calls > MAX_CALLS) {
        return;
    }
    size_t first = lister->calls;
    for (const struct state *state = leaf; state != domain; state = state->parent) {
        struct planned_call planned = planned_in(state, true);
        planned.during = at_the_door(state);
        planned.after = 0;
        // An entry into the same slot empties it as well, if nothing is called between.
        if (state->callbacks.exit || state->parent != domain || transition->action) {
            add_planned(lister, planned, state->callbacks.exit, state->callbacks.user);
        }
    }
    struct planned_call at_source = planned_in(subject, !state_contains(domain, subject));
    if (transition->has_timers) {
        add_planned(lister, at_source, start_timers_over, transition);
    }
    if (transition->action || !transition->to.state) {
        add_planned(lister, at_source, transition->action, transition->user);
    }
    add_entries(lister, domain, landing);
    if (machine->calls) {
        machine->calls[lister->calls - 1].is_last = true;
        bool swaps = lister->calls - first == 2 && leaf->callbacks.exit && leaf->parent == domain;
        option->calls = &machine->calls[first];
        option->leaf = landing->id;
        option->swaps = swaps ? option->calls->slot : 0;
    }
}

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

static void add_option(struct lister *lister, const struct state *leaf,
                       const struct transition *transition)
{
    const struct state *subject = transition_is_from_any(transition) ? leaf : transition->source;
    const struct guard *guard = transition->guard;
    bool is_c = guard && guard->op == GUARD_TEST;
    struct option option = {
        .test = is_c    ? guard->test
                : guard ? test_for(guard)
                        : NULL,
        .user = is_c ? guard->user : guard,
        .subject = subject->id,
        .subject_slot = (uint32_t)(sizeof(fsm_exec) + subject->slot * sizeof(struct slot)),
        .transition = transition,
        .domain = domain_from(leaf, transition),
    };
    plan_calls(lister, leaf, &option);
    if (lister->machine->options) {
        lister->machine->options[lister->options] = option;
    }
    lister->options++;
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

static void add_shortlists(struct lister *lister, const struct state *leaf)
{
    fsm_machine *machine = lister->machine;
    size_t count = gather(leaf, lister->ranked);
    for (uint32_t purpose = 0; purpose < machine->shortlist_width; purpose++) {
        size_t first = lister->options;
        for (size_t i = 0; i < count; i++) {
            if (serves(machine, lister->ranked[i], purpose)) {
                add_option(lister, leaf, lister->ranked[i]);
            }
        }
        if (machine->shortlists) {
            machine->shortlists[leaf->id * machine->shortlist_width + purpose] =
                &machine->options[lister->options > first ? first : 0];
        }
        lister->options += lister->options > first;
    }
}

static void add_all(struct lister *lister)
{
    const struct state *top = lister->machine->states;
    lister->options = 1; // The first is the empty list.
    lister->calls = 0;
    for (const struct state *state = top + 1; state < top->end; state++) {
        if (state_is_leaf(state) && !kind_is_history(state->kind)) {
            add_shortlists(lister, state);
        }
    }
}

void plan_shortlists(fsm_machine *machine)
{
    struct heap *heap = &machine->heap;
    const struct image_header *counts = machine->image.header;
    machine->shortlist_width =
        fsm_machine_has_events(machine) ? SHORTLIST_EVENTS + machine->event_count + 1 : 1;
    struct lister lister = {machine};
    if (machine->unbound || depends_on_regions(machine) || !is_affordable(machine) ||
        !(lister.ranked = heap_take(heap, counts->transition_count, sizeof *lister.ranked))) {
        return;
    }
    add_all(&lister);
    machine->shortlists = heap_take(heap, (size_t)counts->state_count * machine->shortlist_width,
                                    sizeof *machine->shortlists);
    machine->options = heap_take(heap, lister.options, sizeof *machine->options);
    machine->calls = heap_take(heap, lister.calls, sizeof *machine->calls);
    machine->option_count = lister.options;
    if (!heap->exhausted) {
        add_all(&lister);
    }
    heap_free(heap, lister.ranked);
}
