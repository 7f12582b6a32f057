#include "fsm/exec/planned_calls.h"

#include "fsm/exec/dice.h"

#define MAX_CALLS (1 << 20) // in a machine. Its other transitions are fired the long way.

void follow_calls_openly(fsm_exec *exec, fsm_tick *tick, const struct call_list *calls,
                         const struct move *move)
{
    const struct planned_call *middle = calls->first + calls->before_firing;
    follow_some(exec, tick, calls->first, middle);
    if (move->domain) { // Its outermost state is the first to be entered, whatever else is called.
        const struct planned_call *entry = middle;
        struct slot *slot = &exec->slots[move->domain->slot + 1];
        while (exec_part(exec, entry->slot) != slot) {
            entry++;
        }
        *slot = (struct slot){.state = (struct slot){.packed = entry->after}.state,
                              .phase = FSM_PHASE_PENDING};
    }
    trace_transition(exec, move);
    follow_some(exec, tick, middle, calls->first + calls->count);
}

// The engine's own calls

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

static void roll_and_enter(const fsm_tick *tick, void *user)
{
    const struct state *state = user;
    roll_for_state(tick->exec, state);
    if (state->callbacks.enter) {
        state->callbacks.enter(tick, state->callbacks.user);
    }
}

static void remember(const fsm_tick *tick, void *state)
{
    history_save(tick->exec, state);
}

static void init_with_data(const fsm_tick *tick, void *user)
{
    const struct state *state = user;
    reset_data(tick->exec, state);
    if (state->behaviour.init) {
        state->behaviour.init(tick, exec_data(tick->exec, state));
    }
}

static void interrupt_with_data(const fsm_tick *tick, void *state)
{
    ((const struct state *)state)->behaviour.interrupt(tick, exec_data(tick->exec, state));
}

static void clean_up_with_data(const fsm_tick *tick, void *state)
{
    ((const struct state *)state)->behaviour.cleanup(tick, exec_data(tick->exec, state));
}

// Planning

typedef void callee(const fsm_tick *tick, void *user);

/// `state` is in this phase during the call and after it. `call` may be NULL.
static struct planned_call call_in(const struct state *state, fsm_phase phase, callee *call,
                                   const void *user)
{
    uint64_t packed = phase ? (struct slot){.state = state->id, .phase = (uint8_t)phase}.packed : 0;
    return (struct planned_call){call,      (void *)user,      packed, packed, -1,
                                 state->id, slot_offset(state)};
}

static struct planned_call hook_in(const struct state *state, fsm_phase phase, callee *hook,
                                   callee *with_data)
{
    return hook && state->behaviour.data_size ? call_in(state, phase, with_data, state)
                                              : call_in(state, phase, hook, NULL);
}

/// A change of a slot that has no call joins the call before or after it, if that has the same
/// slot.
static void add(struct call_planner *planner, struct planned_call planned)
{
    struct planned_call *last = &planner->last;
    bool is_same_slot = planner->count > planner->first && last->slot == planned.slot;
    if (is_same_slot && !last->call) {
        planned.keeps_time &= last->keeps_time;
        *last = planned;
    } else if (is_same_slot && !planned.call && planned.keeps_time) {
        last->after = planned.after;
    } else {
        *last = planned;
        planner->count++;
    }
    if (planner->machine->calls) {
        planned = *last;
        planned.call = planned.call ? planned.call : do_nothing;
        planner->machine->calls[planner->count - 1] = planned;
    }
}

static void add_exits(struct call_planner *planner, const struct state *leaf,
                      const struct state *domain)
{
    for (const struct state *state = leaf; state != domain; state = state->parent) {
        add(planner, hook_in(state, FSM_PHASE_INTERRUPTING, state->behaviour.interrupt,
                             interrupt_with_data));
        add(planner,
            hook_in(state, FSM_PHASE_CLEANING, state->behaviour.cleanup, clean_up_with_data));
        add(planner,
            call_in(state, FSM_PHASE_STOPPED, state->history_size ? remember : NULL, state));
    }
    for (const struct state *state = leaf; state != domain; state = state->parent) {
        if (state->callbacks.exit) {
            add(planner,
                call_in(state, FSM_PHASE_STOPPED, state->callbacks.exit, state->callbacks.user));
        }
        add(planner, call_in(state, FSM_PHASE_INACTIVE, NULL, NULL));
    }
}

static void add_entries(struct call_planner *planner, const struct state *state,
                        const struct state *domain)
{
    if (state->parent != domain) {
        add_entries(planner, state->parent, domain);
    }
    struct planned_call entry =
        planner->machine->has_dice
            ? call_in(state, FSM_PHASE_STOPPED, roll_and_enter, state)
            : call_in(state, FSM_PHASE_STOPPED, state->callbacks.enter, state->callbacks.user);
    entry.keeps_time = 0;
    add(planner, entry);
    add(planner,
        call_in(state, FSM_PHASE_STOPPED, state->timer_count ? start_timers : NULL, state));
    add(planner, state->behaviour.data_size
                     ? call_in(state, FSM_PHASE_READYING, init_with_data, state)
                     : call_in(state, FSM_PHASE_READYING, state->behaviour.init, NULL));
    add(planner, call_in(state, FSM_PHASE_RUNNING, NULL, NULL));
}

static bool can_pass_through(const struct state *state, const struct state *domain,
                             bool is_entering)
{
    for (; state != domain; state = state->parent) {
        const fsm_behaviour *hooks = &state->behaviour;
        if (state->kind != FSM_STATE_PLAIN ||
            (is_entering ? hooks->is_ready != NULL : hooks->is_interrupted || hooks->is_cleaned)) {
            return false;
        }
    }
    return true;
}

/// Where entering ends, or the first state on the way that is not plain.
static const struct state *landing_of(const struct state *state)
{
    while (state->kind == FSM_STATE_PLAIN && state->initial.state) {
        state = state->initial.state;
    }
    return state;
}

/// A call for the transition itself, for which its subject may have been left.
static void add_own(struct call_planner *planner, const struct state *subject,
                    const struct state *entered, callee *call, const void *user)
{
    bool is_left = entered && state_contains(entered->parent, subject);
    struct planned_call planned = is_left ? call_in(entered, FSM_PHASE_PENDING, call, user)
                                          : call_in(subject, FSM_PHASE_RUNNING, call, user);
    planned.state = subject->id;
    planned.keeps_time = is_left ? 0 : -1;
    if (entered && !is_left) {
        add(planner, call_in(entered, FSM_PHASE_PENDING, NULL, NULL));
    }
    add(planner, planned);
}

const struct state *plan_calls(struct call_planner *planner, const struct state *leaf,
                               const struct transition *transition, const struct state *domain,
                               struct call_list *calls)
{
    const fsm_machine *machine = planner->machine;
    const struct state *subject = transition_is_from_any(transition) ? leaf : transition->source;
    const struct state *landing = domain ? landing_of(transition->to.state) : leaf;
    const struct state *entered = domain ? landing : NULL; // the outermost
    domain = domain ? domain : leaf;
    if (machine->has_parallel || machine->routing || machine_has_scripts(machine) ||
        planner->count > MAX_CALLS || !can_pass_through(leaf, domain, false) ||
        !can_pass_through(landing, domain, true)) {
        return NULL;
    }
    size_t first = planner->first = planner->count;
    add_exits(planner, leaf, domain);
    for (; entered && entered->parent != domain; entered = entered->parent) {
        add(planner, call_in(entered, FSM_PHASE_PENDING, NULL, NULL));
    }
    if (transition->has_timers) {
        add_own(planner, subject, entered, start_timers_over, transition);
    }
    // A last change with no call may yet join the first call after the record, which makes up for
    // it.
    bool may_join = entered && planner->count > first && !planner->last.call &&
                    planner->last.slot == slot_offset(entered);
    size_t before_firing = planner->count - first - may_join;
    planner->first = planner->count - may_join;
    if (transition->action) {
        add_own(planner, subject, entered, transition->action, transition->user);
    }
    if (entered) {
        add_entries(planner, landing, domain);
    }
    if (machine->calls) {
        const struct planned_call *all = &machine->calls[first];
        *calls =
            (struct call_list){all, (uint16_t)(planner->count - first), (uint16_t)before_firing};
        calls->is_swap = calls->count == 2 && all[0].slot == all[1].slot && all[0].keeps_time &&
                         !all[1].keeps_time;
    }
    return landing;
}
