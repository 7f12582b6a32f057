// Evaluating guards, and keeping the timers of those that must hold for a while.
//
// Timers are looked at in every step, apart from the guards they belong to. Otherwise one would
// miss a failure whenever its guard was cut short, or its transition not tried.
#include "fsm/exec/step.h"

/// Since when the operand of a GUARD_HELD has held.
static fsm_time *timer_of(const fsm_exec *exec, const struct guard *held)
{
    return &exec_timers(exec)[held->timer];
}

/// With no branch, since which comparison comes next is as hard to foresee as its answer.
static bool compares(float value, fsm_comparison comparison, float operand)
{
    unsigned answers =
        (unsigned)(value >= TRIGGER_SET) << FSM_IS_SET | (unsigned)(value < operand) << FSM_LESS |
        (unsigned)(value <= operand) << FSM_LESS_OR_EQUAL |
        (unsigned)(value > operand) << FSM_GREATER |
        (unsigned)(value >= operand) << FSM_GREATER_OR_EQUAL |
        (unsigned)(value == operand) << FSM_EQUAL | (unsigned)(value != operand) << FSM_NOT_EQUAL;
    return answers >> comparison & 1;
}

/// Whether any operand of `list` gives `answer`.
static __attribute__((noinline)) bool any_is(const fsm_tick *tick, const struct guard *list,
                                             bool answer)
{
    FOR_EACH_OPERAND(operand, list) {
        if (guard_holds(tick, operand) == answer) {
            return true;
        }
    }
    return false;
}

static __attribute__((noinline)) bool ask_openly(const fsm_tick *tick, const struct guard *guard)
{
    trace_condition(tick->exec, guard);
    bool answer = guard->test(tick, guard->user);
    trace_condition(tick->exec, NULL);
    return answer;
}

bool guard_holds(const fsm_tick *tick, const struct guard *guard)
{
    const fsm_exec *exec = tick->exec;
    if (guard->op == GUARD_PARAM) {
        return compares(exec_params(exec)[guard->param], guard->comparison, guard->operand);
    }
    switch (guard->op) {
    case GUARD_ALL:
    case GUARD_NOT:
        return any_is(tick, guard, false) == (guard->op == GUARD_NOT);
    case GUARD_ANY:
        return any_is(tick, guard, true);
    case GUARD_TWO_PARAMS:
        return compares(exec_params(exec)[guard->param], guard->comparison,
                        exec_params(exec)[guard->other_param]);
    case GUARD_HELD:
        return *timer_of(exec, guard) != NOT_HOLDING &&
               tick->now - *timer_of(exec, guard) >= guard->value;
    case GUARD_IN_STATE:
        return tick->in_state >= guard->value;
    case GUARD_OUTCOME:
        return exec->slots[exec->machine->states[tick->state.index].slot].outcome == guard->value;
    case GUARD_SCRIPT:
        return script_test(tick, (uint32_t)guard->value);
    default:
        return IS_TRACED(exec, FSM_TRACE_CONDITION) ? ask_openly(tick, guard)
                                                    : guard->test(tick, guard->user);
    }
}

void watch_timers(const fsm_tick *tick, const struct state *state, bool afresh)
{
    for (uint32_t i = 0; i < state->timer_count; i++) {
        const struct guard *held = state->timers[i];
        fsm_time *since = timer_of(tick->exec, held);
        if (!guard_holds(tick, held + 1)) {
            *since = NOT_HOLDING;
        } else if (afresh || *since == NOT_HOLDING) {
            *since = tick->now;
        }
    }
}

void watch_all_timers(struct step *step)
{
    for (uint32_t i = 0; i < step->states->slot_end; i++) {
        const struct state *state = state_in(step, i);
        if (slot_is_active(&step->exec->slots[i]) && state->timer_count) {
            watch_timers(tick_for(step, i ? state : first_leaf(step, state)), state, false);
        }
    }
}

void restart_timers(fsm_exec *exec, const struct transition *transition)
{
    const struct guard *guard = transition->guard;
    for (uint32_t i = 0; guard && i < guard->span; i++) {
        if (guard[i].op == GUARD_HELD && *timer_of(exec, &guard[i]) != NOT_HOLDING) {
            *timer_of(exec, &guard[i]) = exec->now;
        }
    }
}
