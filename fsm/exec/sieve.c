#include "fsm/exec/sieve.h"

#include <string.h>

#define MAX_SIEVES 4  // for one leaf. Every leaf of a machine pays for as many as any has.
#define MAX_NODES 256 // of a guard that is looked into

/// Sets of answers, as in a sieve's `passes`: all of them, and those in which one answer is yes.
#define ALWAYS UINT32_MAX
static const uint32_t where_yes[SIEVE_LANES + 1] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00,
                                                    0xffff0000};

struct draft {
    const fsm_machine *machine;
    struct sieve sieve;
    uint32_t lane_count;
    uint32_t slot; ///< Of the state whose time counts for the guard at hand.
    bool is_short; ///< Some question found no room.
};

/// Where the parameter is surely below its bound, or with a sign of -1 surely above it.
static uint32_t where_beyond(struct draft *draft, const struct guard *guard, float sign)
{
    struct sieve *sieve = &draft->sieve;
    uint32_t i = 0;
    while (i < draft->lane_count && (sieve->params[i] != guard->param || sieve->signs[i] != sign ||
                                     sieve->bounds[i] != sign * guard->bound)) {
        i++;
    }
    if (i == SIEVE_LANES) {
        draft->is_short = true;
        return 0;
    }
    draft->lane_count += i == draft->lane_count;
    sieve->params[i] = guard->param;
    sieve->signs[i] = sign;
    sieve->bounds[i] = sign * guard->bound;
    return where_yes[i];
}

static uint32_t where_comparison_may(struct draft *draft, const struct guard *guard, bool answer)
{
    unsigned relations = answer ? guard->relations : ALL_RELATIONS & ~guard->relations;
    if (draft->machine->param_types[guard->param] != FSM_PARAM_FLOAT) {
        relations = relations & (RELATION_BELOW | RELATION_ABOVE);
        relations |= relations & RELATION_ABOVE ? RELATION_AT : 0;
    }
    if (relations == RELATION_BELOW || relations == RELATION_ABOVE) {
        uint32_t beyond = where_beyond(draft, guard, relations == RELATION_BELOW ? 1 : -1);
        return beyond ? beyond : ALWAYS;
    }
    uint32_t ruled_out = relations & RELATION_BELOW ? 0 : where_beyond(draft, guard, 1);
    return ~(ruled_out | (relations & RELATION_ABOVE ? 0 : where_beyond(draft, guard, -1)));
}

static uint32_t where_time_may(struct draft *draft, const struct guard *guard, bool answer)
{
    struct sieve *sieve = &draft->sieve;
    if (sieve->late && (sieve->late != guard->value || sieve->slot != draft->slot)) {
        draft->is_short = true;
        return ALWAYS;
    }
    sieve->late = guard->value;
    sieve->slot = draft->slot;
    return !sieve->late ? ALWAYS : answer ? where_yes[SIEVE_LANES] : ~where_yes[SIEVE_LANES];
}

/// The sets of answers with which a guard may give `answer`.
static uint32_t where_guard_may(struct draft *draft, const struct guard *guard, bool answer)
{
    if (guard->op == GUARD_ALL || guard->op == GUARD_ANY) {
        bool needs_all = (guard->op == GUARD_ALL) == answer;
        uint32_t where = needs_all ? ALWAYS : 0;
        FOR_EACH_OPERAND(operand, guard) {
            uint32_t part = where_guard_may(draft, operand, answer);
            where = needs_all ? where & part : where | part;
        }
        return where;
    }
    return guard->op == GUARD_NOT        ? where_guard_may(draft, guard + 1, !answer)
           : guard->op == GUARD_PARAM    ? where_comparison_may(draft, guard, answer)
           : guard->op == GUARD_IN_STATE ? where_time_may(draft, guard, answer)
                                         : ALWAYS;
}

static struct draft draft_with(struct draft draft, const struct option *option)
{
    const struct guard *guard = option->transition->guard;
    draft.slot = option->subject_slot;
    draft.is_short = false;
    draft.sieve.passes |=
        guard && guard->span <= MAX_NODES ? where_guard_may(&draft, guard, true) : ALWAYS;
    return draft;
}

/// Returns how many sieves a leaf takes, or 0 if they would rule nothing out.
static uint32_t sift(const fsm_machine *machine, uint32_t leaf, struct sieve sieves[MAX_SIEVES])
{
    const struct draft empty = {machine, {.slot = sizeof(fsm_exec)}};
    struct draft draft = empty;
    uint32_t full = 0;
    const struct option *first = machine->routines[leaf]->polls;
    if (first->test && !first->transition) {
        return 0; // It has timers.
    }
    for (size_t i = 0; i < MAX_SIEVES; i++) {
        sieves[i] = empty.sieve;
    }
    for (const struct option *option = first; option->transition; option++) {
        struct draft next = draft_with(draft, option);
        if (next.is_short && draft.sieve.passes && full + 1 < MAX_SIEVES) {
            full++;
            next = draft_with(empty, option);
        }
        if (next.sieve.passes == ALWAYS) {
            return 0;
        }
        draft = next;
        sieves[full] = draft.sieve;
    }
    return full + 1;
}

void plan_sieves(fsm_machine *machine)
{
    uint32_t count = machine->image.header->state_count, most = 0;
    struct sieve sieves[MAX_SIEVES];
    for (uint32_t id = 1; id < count; id++) {
        struct routine *routine = machine->routines[id];
        if (routine && !routine->chores) { // A step with other chores asks anyway.
            uint32_t needed = sift(machine, id, sieves);
            most = needed > most ? needed : most;
            machine->states[id].chores = routine->chores = needed ? 0 : CHORE_ASK;
        }
    }
    machine->sieves = heap_take(&machine->heap, (size_t)count * most, sizeof *sieves);
    for (uint32_t id = 1; machine->sieves && id < count; id++) {
        struct routine *routine = machine->routines[id];
        if (routine && !routine->chores) {
            sift(machine, id, sieves);
            routine->sieves =
                memcpy(&machine->sieves[(size_t)id * most], sieves, most * sizeof *sieves);
            routine->sieve_count = (uint16_t)most;
        }
    }
}
