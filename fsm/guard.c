// Evaluating guards, and keeping the timers of those that must hold for a while.
//
// Timers are looked at in every step, apart from the guards they belong to. Otherwise one would
// miss a failure whenever its guard was cut short, or its transition not tried.
#include "fsm/step.h"

/// Since when the operand of a GUARD_HELD has held.
static fsm_time *timer_of(const struct step *step, const struct guard *held)
{
    return &exec_timers(step->exec)[held->timer];
}

static bool compares(float value, fsm_comparison comparison, float operand)
{
    switch (comparison) {
    case FSM_IS_SET:
        return value >= TRIGGER_SET;
    case FSM_LESS:
        return value < operand;
    case FSM_LESS_OR_EQUAL:
        return value <= operand;
    case FSM_GREATER:
        return value > operand;
    case FSM_GREATER_OR_EQUAL:
        return value >= operand;
    case FSM_EQUAL:
        return value == operand;
    case FSM_NOT_EQUAL:
        return value != operand;
    }
    return false;
}

/// Whether any operand of `list` gives `answer`.
static bool any_is(struct step *step, const struct guard *list, const struct state *subject,
                   bool answer)
{
    FOR_EACH_OPERAND(operand, list) {
        if (guard_holds(step, operand, subject) == answer) {
            return true;
        }
    }
    return false;
}

bool guard_holds(struct step *step, const struct guard *guard, const struct state *subject)
{
    fsm_time now = step->exec->now;
    switch (guard->op) {
    case GUARD_ALL:
        return !any_is(step, guard, subject, false);
    case GUARD_ANY:
        return any_is(step, guard, subject, true);
    case GUARD_NOT:
        return !guard_holds(step, guard + 1, subject);
    case GUARD_HELD:
        return *timer_of(step, guard) != NOT_HOLDING &&
               now - *timer_of(step, guard) >= guard->value;
    case GUARD_IN_STATE:
        return now - slot_of(step, subject)->entered_at >= guard->value;
    case GUARD_OUTCOME:
        return slot_of(step, subject)->outcome == guard->value;
    case GUARD_SCRIPT:
        return script_test(step, subject, (uint32_t)guard->value);
    case GUARD_PARAM:
        return compares(exec_params(step->exec)[guard->param], guard->comparison, guard->operand);
    case GUARD_TEST:
        return guard->test(tick_for(step, subject), guard->user);
    }
    return false;
}

void watch_timers(struct step *step, const struct state *state, bool afresh)
{
    for (uint32_t i = 0; i < state->timer_count; i++) {
        const struct guard *held = state->timers[i];
        fsm_time *since = timer_of(step, held);
        if (!guard_holds(step, held + 1, state->parent ? state : first_leaf(step, state))) {
            *since = NOT_HOLDING;
        } else if (afresh || *since == NOT_HOLDING) {
            *since = step->exec->now;
        }
    }
}

void watch_all_timers(struct step *step)
{
    for (uint32_t i = 0; i < step->states->slot_end; i++) {
        if (slot_is_active(&step->exec->slots[i])) {
            watch_timers(step, state_in(step, i), false);
        }
    }
}

void restart_timers(struct step *step, const struct transition *transition)
{
    const struct guard *guard = transition->guard;
    for (uint32_t i = 0; guard && i < guard->span; i++) {
        if (guard[i].op == GUARD_HELD && *timer_of(step, &guard[i]) != NOT_HOLDING) {
            *timer_of(step, &guard[i]) = step->exec->now;
        }
    }
}
