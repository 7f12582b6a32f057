#include "lab/match/outcome.h"

#include <stdlib.h>

// clang-format off
#define WIRE_STRUCT struct side_outcome
static const struct wire_layout wire_side = WIRE_LAYOUT(
    {WIRE_MEMBER(WIRE_RECORD, forfeit), .layout = &wire_forfeit},
    {WIRE_MEMBER(WIRE_RAW, standing)},
    {WIRE_MEMBER(WIRE_RAW, damage_taken)},
    {WIRE_MEMBER(WIRE_RAW, pickups)},
    {WIRE_MEMBER(WIRE_RECORD, account), .layout = &wire_account},
    {WIRE_MEMBER(WIRE_STRING, output)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct outcome
const struct wire_layout wire_outcome = WIRE_LAYOUT(
    {WIRE_MEMBER(WIRE_RAW, fixture)}, // Its pointer holds in a forked process.
    {WIRE_MEMBER(WIRE_TIME, time)},
    {WIRE_MEMBER(WIRE_BOOL, is_cut_short)},
    {WIRE_MEMBER(WIRE_RECORD, sides), .layout = &wire_side});
// clang-format on

/// Higher is better. Of two sides the game itself names the winner; more go by their scores.
static double merit(const struct outcome *outcome, size_t side)
{
    const bot_standing *standing = &outcome->sides[side].standing;
    return outcome->sides[side].forfeit.cause ? -HUGE_VAL
           : outcome->is_cut_short            ? 0
           : outcome->fixture.side_count > 2  ? standing->score
                                              : standing->result == BOT_RESULT_WON;
}

double outcome_points(const struct outcome *outcome, size_t side)
{
    size_t count = outcome->fixture.side_count;
    double own = merit(outcome, side), beaten = 0;
    for (size_t other = 0; other < count; other++) {
        if (other != side) {
            beaten += own > merit(outcome, other) ? 1 : own < merit(outcome, other) ? 0 : 0.5;
        }
    }
    return beaten / (double)(count - 1);
}

const struct forfeit *outcome_last_forfeit(const struct outcome *outcome)
{
    const struct forfeit *last = &outcome->sides->forfeit;
    for (size_t side = 1; side < outcome->fixture.side_count; side++) {
        const struct forfeit *next = &outcome->sides[side].forfeit;
        last = next->cause && (!last->cause || next->time >= last->time) ? next : last;
    }
    return last;
}

void outcome_clear(struct outcome *outcome)
{
    for (size_t side = 0; side < MAX_SIDES; side++) {
        account_free(&outcome->sides[side].account);
        free(outcome->sides[side].output);
    }
}
