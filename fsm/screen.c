#include "fsm/screen.h"

#include <math.h>
#include <string.h>

#define MAX_LANES 16  // beyond this, judging the transitions themselves is as quick
#define MAX_LOOKS 256 // at transitions and guards, for one state

struct lane {
    uint32_t param;
    float low, high;
    fsm_time after;
};

static const struct lane open_lane = {.low = -INFINITY, .high = INFINITY};

struct sieve {
    const fsm_machine *machine;
    bool is_own; ///< Time in the source of the guard at hand is time in the leaf.
    struct lane lanes[MAX_LANES];
    uint32_t count, looks;
};

/// The nearest float above `x` for +1 and below it for -1; an infinity stays.
static float nudge(float x, int direction)
{
    int32_t bits;
    if (isinf(x) || x == 0) {
        return isinf(x) ? x : (float)direction * 0x1p-149F;
    }
    memcpy(&bits, &x, sizeof bits);
    bits += x > 0 ? direction : -direction;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/// The values for which a comparison may give `answer`.
static struct lane lane_for(const fsm_machine *machine, const struct guard *guard, bool answer)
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
    return (struct lane){
        .param = guard->param,
        .low = comparison == FSM_GREATER                                       ? nudge(x, 1)
               : comparison == FSM_GREATER_OR_EQUAL || comparison == FSM_EQUAL ? x
                                                                               : -INFINITY,
        .high = comparison == FSM_LESS                                       ? nudge(x, -1)
                : comparison == FSM_LESS_OR_EQUAL || comparison == FSM_EQUAL ? x
                                                                             : INFINITY,
    };
}

static bool is_open(struct lane lane)
{
    return lane.low == -INFINITY && lane.high == INFINITY;
}

/// Something that must be so for the guard to give `answer`.
static struct lane need_of(struct sieve *sieve, const struct guard *guard, bool answer)
{
    struct lane lane = open_lane;
    if (++sieve->looks > MAX_LOOKS) {
        return lane;
    }
    if (guard->op == GUARD_PARAM) {
        lane = lane_for(sieve->machine, guard, answer);
    } else if (guard->op == GUARD_NOT) {
        lane = need_of(sieve, guard + 1, !answer);
    } else if (guard->op == GUARD_IN_STATE && answer && sieve->is_own) {
        lane.after = guard->value;
    } else if (guard->op == (answer ? GUARD_ALL : GUARD_ANY)) {
        FOR_EACH_OPERAND(operand, guard) {
            struct lane need = need_of(sieve, operand, answer);
            fsm_time after = need.after > lane.after ? need.after : lane.after;
            lane = is_open(lane) ? need : lane;
            lane.after = after;
            if (sieve->looks > MAX_LOOKS) {
                break;
            }
        }
    }
    return lane;
}

/// False if the guard cannot be screened.
static bool add_lanes(struct sieve *sieve, const struct guard *guard)
{
    if (guard && guard->op == GUARD_ANY) {
        FOR_EACH_OPERAND(operand, guard) {
            if (++sieve->looks > MAX_LOOKS || !add_lanes(sieve, operand)) {
                return false;
            }
        }
        return true;
    }
    struct lane lane = guard ? need_of(sieve, guard, true) : open_lane;
    if (sieve->count == MAX_LANES || (is_open(lane) && !lane.after)) {
        return false;
    }
    sieve->lanes[sieve->count++] = lane;
    return true;
}

/// False if a step in this leaf has more to do than to poll, or a poll cannot be screened.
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
            if (++sieve->looks > MAX_LOOKS || (counts && !add_lanes(sieve, transition->guard))) {
                return false;
            }
        }
    }
    return true;
}

static void fill(struct screen *screen, const struct sieve *sieve, uint32_t first)
{
    for (uint32_t i = 0; i < LANES; i++) {
        bool is_used = first + i < sieve->count;
        struct lane lane = is_used ? sieve->lanes[first + i] : open_lane;
        screen->params[i] = (uint16_t)lane.param;
        screen->low[i] = lane.low;
        screen->high[i] = lane.high;
        screen->after[i] = is_used ? (float)lane.after : INFINITY;
    }
}

static void plan_usual(fsm_machine *machine)
{
    machine->usual =
        heap_take(&machine->heap, machine->param_count / LANES + 1, sizeof *machine->usual);
    for (uint32_t i = 0; machine->usual && i < machine->param_count; i++) {
        uint32_t type = machine->image.params[i].type;
        machine->usual[i / LANES].is_switch[i % LANES] = type == FSM_PARAM_FLOAT ? 0 : -1;
        machine->usual[i / LANES].on[i % LANES] = type == FSM_PARAM_BOOL;
    }
}

void plan_screens(fsm_machine *machine)
{
    struct heap *heap = &machine->heap;
    uint32_t count = machine->image.header->state_count;
    ARRAY_OF(struct screen) screens = {0};
    plan_usual(machine);
    bool possible =
        ARRAY_GROW(heap, &screens, count) && !machine->has_parallel && !machine->language.settle;
    for (uint32_t id = 1; possible && !heap->exhausted && id < count; id++) {
        struct state *state = &machine->states[id];
        struct sieve sieve = {.machine = machine};
        state->is_screened = state_is_leaf(state) && sift(&sieve, state);
        screens.items[id].slot = state->slot;
        fill(&screens.items[id], &sieve, 0);
        for (uint32_t first = LANES, last = id;
             state->is_screened && first < sieve.count && ARRAY_GROW(heap, &screens, 1);
             first += LANES, last = screens.count - 1) {
            screens.items[last].more = screens.count - 1 - last;
            fill(&screens.items[screens.count - 1], &sieve, first);
        }
    }
    machine->screens = screens.items;
}
