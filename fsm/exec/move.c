// Carrying out the chosen transitions: all their exits, then their actions, then their entries.
#include "fsm/exec/step.h"

bool is_leaving(const struct step *step, uint32_t slot)
{
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        const struct state *domain = step->moves[i].domain;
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
        const struct state *domain = step->moves[i].domain;
        if (domain != state && !state_contains(state, domain)) {
            step->moves[count++] = step->moves[i];
        }
    }
    step->exec->move_count = count;
}

/// Whether a move was chosen for something that will not come again.
static bool is_fleeting(struct step *step, const struct move *move)
{
    const struct guard *guard = move->transition->guard;
    for (uint32_t i = 0; guard && i < guard->span; i++) {
        if (guard_is_trigger(step->machine, &guard[i]) && guard_holds(&step->tick, &guard[i])) {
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
    if (step->machine->layout.desk && move->transition->cause != CAUSE_REQUEST) {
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
    for (uint32_t i = exec->move_count; i-- > 0;) {
        leave(step, &step->moves[i]);
    }
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < exec->move_count; i++) {
        struct move *move = &step->moves[i];
        if (move->domain && exec->slots[move->domain->slot + 1].phase) {
            move->kept |= is_fleeting(step, move);
            step->moves[waiting++] = *move;
        } else {
            fire(step, move);
        }
    }
    exec->move_count = waiting;
    wind_up(step);
}
