// Evaluating guards, and keeping the timers of those that must hold for a while.
//
// Timers are looked at in every step, apart from the guards they belong to. Otherwise one would
// miss a failure whenever its guard was cut short, or its transition not tried.
#include "fsm/exec/dice.h"
#include "fsm/exec/step.h"

/// Since when the operand of a GUARD_HELD has held.
static fsm_time *timer_of(const fsm_exec *exec, const struct guard *held)
{
    return &exec_timers(exec)[held->timer];
}

static NOT_INLINED bool ask_openly(const fsm_tick *tick, const struct guard *guard)
{
    trace_condition(tick->exec, guard);
    bool answer = guard->test(tick, guard->user);
    trace_condition(tick->exec, NULL);
    return answer;
}

static bool has_held(const fsm_tick *tick, const void *node)
{
    const struct guard *guard = node;
    fsm_time since = *timer_of(tick->exec, guard);
    return (since != NOT_HOLDING) & (tick->now - since >= guard->value);
}

static bool compares(const fsm_tick *tick, const void *node)
{
    const struct guard *guard = node;
    return is_related_so(exec_params(tick->exec)[guard->param], guard->relations, guard->bound);
}

/// The commonest nodes cost no call of their own.
INLINED bool operand_holds(const fsm_tick *tick, const struct guard *guard)
{
    if (guard->op == GUARD_TEST && !IS_TRACED(tick->exec, FSM_TRACE_CONDITION)) {
        return guard->test(tick, guard->user);
    }
    return guard->op == GUARD_IN_STATE ? tick->in_state >= guard->value
           : guard->op == GUARD_PARAM  ? compares(tick, guard)
                                       : guard_holds(tick, guard);
}

static bool all_hold(const fsm_tick *tick, const void *node)
{
    const struct guard *list = node, *operand = list + 1, *end = list + list->span;
    while (operand < end && operand_holds(tick, operand)) {
        operand += operand->span;
    }
    return operand >= end;
}

static bool any_holds(const fsm_tick *tick, const void *node)
{
    const struct guard *list = node, *operand = list + 1, *end = list + list->span;
    while (operand < end && !operand_holds(tick, operand)) {
        operand += operand->span;
    }
    return operand < end;
}

bool guard_holds(const fsm_tick *tick, const struct guard *guard)
{
    const fsm_exec *exec = tick->exec;
    switch (guard->op) {
    case GUARD_PARAM:
        return compares(tick, guard);
    case GUARD_ALL:
        return all_hold(tick, guard);
    case GUARD_NOT:
        return !operand_holds(tick, guard + 1);
    case GUARD_ANY:
        return any_holds(tick, guard);
    case GUARD_TWO_PARAMS:
        return is_related_so(exec_params(exec)[guard->param], guard->relations,
                             exec_params(exec)[guard->other_param]);
    case GUARD_HELD:
        return has_held(tick, guard);
    case GUARD_IN_STATE:
        return tick->in_state >= guard->value;
    case GUARD_IN_STATE_RANGE:
        return tick->in_state >= drawn_time(exec, guard, &exec->machine->states[tick->state.index]);
    case GUARD_CHANCE:
        return drawn_fraction(exec, guard, &exec->machine->states[tick->state.index]) <
               guard->operand;
    case GUARD_OUTCOME:
        return exec->slots[exec->machine->states[tick->state.index].slot].outcome == guard->value;
    case GUARD_SCRIPT:
        return script_test(tick, (uint32_t)guard->value);
    default:
        return IS_TRACED(exec, FSM_TRACE_CONDITION) ? ask_openly(tick, guard)
                                                    : guard->test(tick, guard->user);
    }
}

static bool holds(const fsm_tick *tick, const void *guard)
{
    return guard_holds(tick, guard);
}

guard_test *test_for(const struct guard *guard)
{
    return guard->op == GUARD_PARAM  ? compares
           : guard->op == GUARD_ALL  ? all_hold
           : guard->op == GUARD_ANY  ? any_holds
           : guard->op == GUARD_HELD ? has_held
                                     : holds;
}

bool watch_timer(const fsm_tick *tick, const void *node)
{
    const struct guard *held = node;
    fsm_time *since = timer_of(tick->exec, held);
    // Without its sign, NOT_HOLDING is the latest of times. So this takes no branch.
    fsm_time start = (uint64_t)*since < (uint64_t)tick->now ? *since : tick->now;
    *since = start | (operand_holds(tick, held + 1) ? 0 : NOT_HOLDING);
    return false;
}

void watch_timers(const fsm_tick *tick, const struct state *state, bool afresh)
{
    for (uint32_t i = 0; i < state->timer_count; i++) {
        if (afresh) {
            *timer_of(tick->exec, state->timers[i]) = NOT_HOLDING;
        }
        watch_timer(tick, state->timers[i]);
    }
}

void watch_all_timers(struct step *step)
{
    for (uint32_t i = 0; i < states_of(step)->slot_end; i++) {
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
