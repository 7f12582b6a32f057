#include "lab/match/schedule.h"

#include <string.h>

static bool do_meet(const struct experiment *experiment, size_t first, size_t second)
{
    const struct entrant *a = &experiment->entrants[first], *b = &experiment->entrants[second];
    const char *against = experiment->against;
    return (*a->bot || *b->bot) &&
           (!*against || !strcmp(a->name, against) || !strcmp(b->name, against));
}

/// Counts the pairings, and finds the one at place `wanted` among them.
static int64_t find_pairing(const struct experiment *experiment, int64_t wanted, size_t found[2])
{
    int64_t count = 0;
    for (size_t first = 0; first < experiment->entrant_count; first++) {
        for (size_t second = first + 1; second < experiment->entrant_count; second++) {
            if (do_meet(experiment, first, second) && count++ == wanted) {
                found[0] = first;
                found[1] = second;
            }
        }
    }
    return count;
}

int64_t schedule_pairing_count(const struct experiment *experiment)
{
    return find_pairing(experiment, -1, (size_t[2]){0});
}

int64_t schedule_game_count(const struct experiment *experiment)
{
    return schedule_pairing_count(experiment) * experiment->games;
}

/// MurmurHash3's finaliser.
static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 33) * 0xff51afd7ed558ccdU;
    bits = (bits ^ bits >> 33) * 0xc4ceb9fe1a85ec53U;
    return bits ^ bits >> 33;
}

struct fixture schedule_fixture(const struct experiment *experiment, int64_t game)
{
    int64_t pairings = schedule_pairing_count(experiment);
    int64_t pair = pair_of(game);
    size_t round = (size_t)((pair - 1) / (pairings ? pairings : 1));
    size_t found[2] = {0};
    find_pairing(experiment, pair - 1 - (int64_t)round * pairings, found);
    bool is_swapped = game % 2 == 0;
    return (struct fixture){
        .game = game,
        .pair = pair,
        // Each pair has its own, so that pairs are independent. A spreadsheet keeps 15 digits.
        .seed = scramble(scramble(experiment->seed) + (uint64_t)pair) >> 16,
        .server = experiment->servers[round % experiment->server_count],
        .sides = {found[is_swapped], found[!is_swapped]},
    };
}

int64_t shard_game_count(const struct experiment *experiment, struct shard shard)
{
    int64_t pairs = schedule_game_count(experiment) / 2;
    return 2 * ((pairs + shard.count - shard.index) / shard.count);
}
