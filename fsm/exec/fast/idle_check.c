#include "fsm/exec/fast/idle_check.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define MAX_LOOKS 256 // at transitions and guards, for one leaf

/// Something that a guard needs: a parameter in a range, and a time in the state.
struct need {
    uint32_t param;
    float low, high;
    bool is_strict; ///< Its bound is not in it.
    fsm_time after;
};

static const struct need no_need = {.low = -INFINITY, .high = INFINITY};

struct sieve {
    const fsm_machine *machine;
    struct idle_check *idle_check;
    bool is_own; ///< Time in the source of the guard at hand is time in the leaf.
    uint32_t looks;
};

/// The nearest float above `x` for +1 and below it for -1; an infinity stays. Next to zero it is
/// one that counts even where a game has the processor take tiny numbers for zero.
static float nudge(float x, int direction)
{
    int32_t bits;
    if (isinf(x) || x == 0) {
        return isinf(x) ? x : (float)direction * FLT_MIN;
    }
    memcpy(&bits, &x, sizeof bits);
    bits += x > 0 ? direction : -direction;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/// The values for which a comparison may give `answer`.
static struct need range_for(const fsm_machine *machine, const struct guard *guard, bool answer)
{
    static const fsm_comparison opposites[] = {
        [FSM_LESS] = FSM_GREATER_OR_EQUAL, [FSM_LESS_OR_EQUAL] = FSM_GREATER,
        [FSM_GREATER] = FSM_LESS_OR_EQUAL, [FSM_GREATER_OR_EQUAL] = FSM_LESS,
        [FSM_EQUAL] = FSM_NOT_EQUAL,       [FSM_NOT_EQUAL] = FSM_EQUAL,
    };
    bool is_set = guard->comparison == FSM_IS_SET;
    fsm_comparison comparison = is_set ? FSM_EQUAL : guard->comparison;
    float x = is_set ? 1 : guard->operand;
    comparison = answer ? comparison : opposites[comparison];
    if (comparison == FSM_NOT_EQUAL &&
        machine->image.params[guard->param].type != FSM_PARAM_FLOAT) {
        comparison = FSM_EQUAL;
        x = 1 - x;
    }
    return (struct need){
        .param = guard->param,
        .low = comparison == FSM_NOT_EQUAL || comparison <= FSM_LESS_OR_EQUAL ? -INFINITY : x,
        .high = comparison == FSM_EQUAL || comparison <= FSM_LESS_OR_EQUAL ? x : INFINITY,
        .is_strict = comparison == FSM_LESS || comparison == FSM_GREATER,
    };
}

static bool is_open(struct need need)
{
    return need.low == -INFINITY && need.high == INFINITY;
}

/// Something that must be so for the guard to give `answer`.
static struct need need_of(struct sieve *sieve, const struct guard *guard, bool answer)
{
    struct need need = no_need;
    if (++sieve->looks > MAX_LOOKS) {
        return need;
    }
    if (guard->op == GUARD_PARAM) {
        need = range_for(sieve->machine, guard, answer);
    } else if (guard->op == GUARD_NOT) {
        need = need_of(sieve, guard + 1, !answer);
    } else if (guard->op == GUARD_IN_STATE && answer && sieve->is_own) {
        need.after = guard->value;
    } else if (guard->op == (answer ? GUARD_ALL : GUARD_ANY)) {
        FOR_EACH_OPERAND(operand, guard) {
            struct need part = need_of(sieve, operand, answer);
            fsm_time after = part.after > need.after ? part.after : need.after;
            need = is_open(need) ? part : need;
            need.after = after;
            if (sieve->looks > MAX_LOOKS) {
                break;
            }
        }
    }
    return need;
}

/// Narrows a parameter's range so that it leaves out the needed one.
static void leave_out(struct idle_check *idle_check, bool is_late, struct need need)
{
    struct idle_range *range = &idle_check->ranges[need.param / LANES][is_late];
    uint32_t lane = need.param % LANES;
    // A bool that must be false is the only need that is bounded above and meant that way.
    bool is_bottom = need.low == -INFINITY || (need.high == 0 && !range->is_float[lane]);
    float bound = is_bottom ? need.high : need.low;
    bound = need.is_strict ? bound : nudge(bound, is_bottom ? 1 : -1);
    if (isinf(bound)) {
        range->low[lane] = NAN; // which no value is above
    } else if (is_bottom && bound > range->low[lane]) {
        range->low[lane] = bound;
    } else if (!is_bottom && bound < range->high[lane]) {
        range->high[lane] = bound;
    }
}

/// False if the guard has no such range.
static bool add_guard(struct sieve *sieve, const struct guard *guard)
{
    if (guard && guard->op == GUARD_ANY) {
        FOR_EACH_OPERAND(operand, guard) {
            if (++sieve->looks > MAX_LOOKS || !add_guard(sieve, operand)) {
                return false;
            }
        }
        return true;
    }
    struct need need = guard ? need_of(sieve, guard, true) : no_need;
    struct idle_check *idle_check = sieve->idle_check;
    leave_out(idle_check, true, need);
    if (!need.after) {
        leave_out(idle_check, false, need);
    } else if (need.after < idle_check->late) {
        idle_check->late = need.after;
    }
    return !is_open(need) || need.after;
}

/// False if a step in this leaf has more to do than to poll, or a poll has no such range.
static bool sift(struct sieve *sieve, const struct state *leaf)
{
    unsigned causes = sieve->machine->causes & (CAUSE_POLL | CAUSE_ALWAYS);
    for (const struct state *state = leaf; state; state = state->parent) {
        if (state->behaviour.run || state->callbacks.update || state->timer_count) {
            return false;
        }
        sieve->is_own = state == leaf || !state->parent;
        for (uint32_t i = 0; causes && i < state->transition_count; i++) {
            const struct transition *transition = &state->transitions[i];
            bool counts = transition->cause & causes && !(transition->flags & TRANSITION_NORMAL) &&
                          !is_skipped_in(transition, leaf);
            if (++sieve->looks > MAX_LOOKS || (counts && !add_guard(sieve, transition->guard))) {
                return false;
            }
        }
    }
    return true;
}

/// A trigger that is set always gets through, since the step has to end it.
static void open_idle_check(struct idle_check *idle_check, const fsm_machine *machine,
                            size_t groups)
{
    idle_check->late = INT64_MAX;
    for (uint32_t i = 0; i < groups * LANES; i++) {
        uint32_t type = i < machine->param_count ? machine->image.params[i].type : FSM_PARAM_FLOAT;
        struct idle_range *range = idle_check->ranges[i / LANES];
        range->low[i % LANES] = -INFINITY;
        range->high[i % LANES] = type == FSM_PARAM_TRIGGER ? 0 : INFINITY;
        range->is_float[i % LANES] = type == FSM_PARAM_FLOAT ? -1 : 0;
        range->one[i % LANES] = type == FSM_PARAM_FLOAT ? 0.0F : 1.0F;
        range[1] = range[0];
    }
}

void plan_idle_checks(fsm_machine *machine)
{
    if (machine->has_parallel || machine->language.settle ||
        machine->param_count > MAX_CHECKED_PARAMS) {
        return;
    }
    uint32_t count = machine->image.header->state_count;
    size_t groups = machine->param_count ? (machine->param_count + LANES - 1) / LANES : 1;
    machine->has_whole_vectors = machine->param_count == groups * LANES;
    machine->idle_check_size = sizeof(struct idle_check) + groups * sizeof(struct idle_range[2]);
    machine->idle_checks = heap_take(&machine->heap, count, machine->idle_check_size);
    for (uint32_t id = 1; machine->idle_checks && id < count; id++) {
        struct state *state = &machine->states[id];
        struct sieve sieve = {machine, idle_check_of(machine, id)};
        sieve.idle_check->slot = state->slot;
        open_idle_check(sieve.idle_check, machine, groups);
        state->has_idle_check = state_is_leaf(state) && sift(&sieve, state);
    }
}
