// Carrying out the chosen transitions: all their exits, then their actions, then their entries.
#include "fsm/exec/step.h"

bool is_leaving(const struct step *step, uint32_t slot)
{
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        const struct state *domain = moves_of(step)[i].domain;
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
        const struct state *domain = moves_of(step)[i].domain;
        if (domain != state && !state_contains(state, domain)) {
            moves_of(step)[count++] = moves_of(step)[i];
        }
    }
    exec_keep_moves(step->exec, count);
}

/// Whether a move was chosen for something that will not come again.
static bool is_fleeting(struct step *step, const struct move *move)
{
    const struct guard *guard = move->transition->guard;
    for (uint32_t i = 0; guard && i < guard->span; i++) {
        if (guard_is_trigger(step->exec->machine, &guard[i]) &&
            guard_holds(&step->tick, &guard[i])) {
            return true;
        }
    }
    return move->transition->event;
}

/// Exits what the move leaves, once all of that is clean.
static void leave(struct step *step, const struct move *move)
{
    const struct state *domain = move->domain;
    if (!domain) {
        return;
    }
    step->urgent = move->transition->cause == CAUSE_REQUEST && hop_is_urgent(step->exec);
    if (wind_down(step, domain->slot + 1, domain->slot_end)) {
        exit_states(step, domain->slot + 1, domain->slot_end);
    }
    step->urgent = false;
}

static void prepare_entry(struct step *step, const struct move *move)
{
    step->exec->moved = true;
    revive(step, move->domain);
    if (step->exec->machine->layout.request_queue && move->transition->cause != CAUSE_REQUEST) {
        lose_route(step->exec, move->domain);
    }
    plan_entry(step, move->domain, &move->transition->to);
}

static void fire(struct step *step, const struct move *move)
{
    const struct transition *transition = move->transition;
    if (transition->has_timers) {
        restart_timers(step->exec, transition);
    }
    if (move->domain) {
        prepare_entry(step, move);
    }
    if (IS_TRACED(step->exec, FSM_TRACE_TRANSITION | FSM_TRACE_DEFERRED)) {
        trace_transition(step->exec, move);
    }
    script_act(step, move->subject, transition->script);
    if (transition->action) {
        transition->action(tick_for(step, move->subject), transition->user);
    }
}

void make_moves(struct step *step)
{
    fsm_exec *exec = step->exec;
    exec_unsettle(exec);
    for (uint32_t i = exec->move_count; i-- > 0;) {
        leave(step, &moves_of(step)[i]);
    }
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < exec->move_count; i++) {
        struct move *move = &moves_of(step)[i];
        if (move->domain && exec->slots[move->domain->slot + 1].phase) {
            move->kept |= is_fleeting(step, move);
            moves_of(step)[waiting++] = *move;
        } else {
            fire(step, move);
        }
    }
    exec_keep_moves(exec, waiting);
    wind_up(step);
}

// Planning what is entered: targets, what history remembers, and the defaults that fill the gaps.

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
    if (history_recall(step, history)) {
        return;
    }
    if (history->initial.state) {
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

bool move_add(fsm_exec *exec, struct move *moves, struct move move)
{
    const struct transition *transition = move.transition;
    for (uint32_t i = 0; i < exec->move_count; i++) {
        if (move_overlaps(&moves[i], move.domain)) {
            return false;
        }
    }
    bool fits = exec_is_in(exec, move.domain) && exec_is_in(exec, move.subject) &&
                move.domain->kind == FSM_STATE_PLAIN && transition->to.state &&
                state_contains_all(move.domain, &transition->to) &&
                (!transition->domain || transition->domain == move.domain);
    if (fits) {
        moves[exec->move_count++] = move;
    }
    return fits;
}
