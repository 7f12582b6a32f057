// Carrying out the chosen transitions: what is left, and what is entered in its place.
#include "fsm/exec.h"

bool is_leaving(const struct step *step, uint32_t slot)
{
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        const struct state *domain = &step->states[step->moves[i].domain];
        if (domain->slot < slot && slot < domain->slot_end) {
            return true;
        }
    }
    return false;
}

void drop_moves_within(struct step *step, const struct state *state)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        const struct state *domain = &step->states[step->moves[i].domain];
        if (domain != state && !state_contains(state, domain)) {
            step->moves[count++] = step->moves[i];
        }
    }
    step->exec->move_count = count;
}

bool move_add(fsm_exec *exec, const struct transition *transition, const struct state *domain,
              const struct state *subject, bool kept)
{
    struct move *next = exec_moves(exec);
    for (; next < exec_moves(exec) + exec->move_count; next++) {
        if (move_overlaps(exec, next, domain)) {
            return false;
        }
    }
    if (!exec_is_in(exec, domain) || !exec_is_in(exec, subject) ||
        domain->kind != FSM_STATE_PLAIN || !transition->to.state ||
        !state_contains_all(domain, &transition->to) ||
        (transition->domain && transition->domain != domain)) {
        return false;
    }
    *next = (struct move){transition->id, domain->id, subject->id, kept};
    exec->move_count++;
    return true;
}

bool history_add(fsm_exec *exec, const struct state *owner, const struct state *state)
{
    uint32_t *ids = exec_history(exec, owner);
    uint32_t first = owner->slot + 1;
    bool fits = state_contains(owner, state) && !kind_is_history(state->kind) &&
                state->slot - first < owner->history_size && !ids[state->slot - first] &&
                (state->parent == owner || ids[state->parent->slot - first] == state->parent->id);
    if (fits) {
        ids[state->slot - first] = state->id;
    }
    return fits;
}

void mark_pending(struct step *step, const struct state *state)
{
    if (!slot_of(step, state)->phase) {
        *slot_of(step, state) = (struct slot){.state = state->id, .phase = FSM_PHASE_PENDING};
    }
}

static void mark_targets(struct step *step, const struct state *outer,
                         const struct targets *targets);

static void mark_initial(struct step *step, const struct state *state)
{
    if (slot_of(step, state)->phase == FSM_PHASE_PENDING) {
        slot_of(step, state)->by_default = true;
    }
    mark_targets(step, state, &state->initial);
}

static void mark_remembered(struct step *step, const struct state *history)
{
    const struct state *parent = history->parent;
    const uint32_t *remembered = exec_history(step->exec, parent);
    uint32_t count = history->kind == FSM_STATE_DEEP_HISTORY ? parent->history_size : 1;
    if (remembered[0]) {
        for (uint32_t i = 0; i < count; i++) {
            if (remembered[i]) {
                mark_pending(step, &step->states[remembered[i]]);
            }
        }
    } else if (history->initial.state) {
        if (slot_of(step, parent)->phase == FSM_PHASE_PENDING) {
            slot_of(step, parent)->fallen_back = history->id;
        }
        mark_targets(step, parent, &history->initial);
    } else {
        mark_initial(step, parent);
    }
}

/// Marks the targets, or what they stand for, and the states between them and `outer`.
static void mark_targets(struct step *step, const struct state *outer,
                         const struct targets *targets)
{
    FOR_EACH_TARGET(target, targets) {
        for (const struct state *state = state_entered_for(target->state); state != outer;
             state = state->parent) {
            mark_pending(step, state);
        }
        if (kind_is_history(target->state->kind)) {
            mark_remembered(step, target->state);
        }
    }
}

/// Gives a state the children that no target has named.
static void mark_defaults(struct step *step, const struct state *state)
{
    if (state->kind == FSM_STATE_PARALLEL) {
        FOR_EACH_CHILD(region, state) {
            if (!kind_is_history(region->kind)) {
                mark_pending(step, region);
            }
        }
    } else if (state->initial.state && !step->exec->slots[state->slot + 1].phase) {
        mark_initial(step, state);
    }
}

void plan_defaults(struct step *step, const struct state *domain)
{
    for (uint32_t i = domain->slot; i < domain->slot_end; i++) {
        if (step->exec->slots[i].phase) {
            mark_defaults(step, state_in(step, i));
        }
    }
}

void plan_entry(struct step *step, const struct state *domain, const struct targets *targets)
{
    mark_targets(step, domain, targets);
    plan_defaults(step, domain);
}

static const struct transition *transition_of(const struct step *step, const struct move *move)
{
    return step->exec->machine->declared[move->transition];
}

/// Whether a move was chosen for something that will not come again.
static bool is_fleeting(const struct step *step, const struct move *move)
{
    const struct guard *guard = transition_of(step, move)->guard;
    for (uint32_t i = 0; guard && i < guard->span; i++) {
        if (guard_is_trigger(step->exec->machine, &guard[i]) &&
            guard_holds(step, &guard[i], step->states)) {
            return true;
        }
    }
    return transition_of(step, move)->event;
}

static void fire(struct step *step, const struct move *move)
{
    const struct transition *transition = transition_of(step, move);
    const struct state *subject = &step->states[move->subject];
    struct inbox *inbox = step->exec->inbox;
    restart_timers(step, transition);
    if (transition->to.state) {
        revive(step, &step->states[move->domain]);
        plan_entry(step, &step->states[move->domain], &transition->to);
    }
    if (transition->cause != CAUSE_REQUEST && step->exec->machine->layout.desk) {
        lose_route(step->exec, transition->to.state ? &step->states[move->domain] : NULL);
    }
    if (inbox) {
        inbox->recent[inbox->recent_count++ % RECENT_TRANSITIONS] = transition->id;
    }
    if (step->exec->traced & FSM_TRACE_TRANSITION) {
        trace_transition(step->exec, transition, subject);
    }
    script_act(step, subject, transition->script);
    if (transition->action) {
        fsm_tick tick = tick_for(step, subject);
        transition->action(&tick, transition->user);
    }
}

void make_moves(struct step *step)
{
    fsm_exec *exec = step->exec;
    for (uint32_t i = exec->move_count; i-- > 0;) {
        const struct state *domain = &step->states[step->moves[i].domain];
        const struct transition *transition = transition_of(step, &step->moves[i]);
        step->urgent = transition->cause == CAUSE_REQUEST && hop_is_urgent(exec);
        if (transition->to.state && wind_down(step, domain->slot + 1, domain->slot_end)) {
            exit_states(step, domain->slot + 1, domain->slot_end);
        }
    }
    step->urgent = false;
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < exec->move_count; i++) {
        struct move *move = &step->moves[i];
        if (transition_of(step, move)->to.state &&
            exec->slots[step->states[move->domain].slot + 1].phase) {
            move->kept |= is_fleeting(step, move);
            step->moves[waiting++] = *move;
        } else {
            fire(step, move);
        }
    }
    exec->move_count = waiting;
}
