// The games of an experiment, by number.
#include "lab/match/schedule.h"

static bool do_meet(const struct experiment *experiment, enum game_id game, size_t anchor,
                    size_t first, size_t second)
{
    const struct entrant *a = &experiment->entrants[first], *b = &experiment->entrants[second];
    return (*a->bot || *b->bot) && entrant_plays(a, game) && entrant_plays(b, game) &&
           (!*experiment->against || first == anchor || second == anchor);
}

/// Counts a game's pairings, and finds the one at place `wanted` among them.
static int64_t find_pairing(const struct experiment *experiment, enum game_id game, int64_t wanted,
                            size_t found[2])
{
    size_t anchor = experiment_anchor(experiment, game);
    int64_t count = 0;
    for (size_t first = 0; first < experiment->entrant_count; first++) {
        for (size_t second = first + 1; second < experiment->entrant_count; second++) {
            if (do_meet(experiment, game, anchor, first, second) && count++ == wanted) {
                found[0] = first;
                found[1] = second;
            }
        }
    }
    return count;
}

int64_t schedule_pairings_on(const struct experiment *experiment, enum game_id game)
{
    return experiment_count_servers(experiment, game)
               ? find_pairing(experiment, game, -1, (size_t[2]){0})
               : 0;
}

int64_t schedule_pairing_count(const struct experiment *experiment)
{
    int64_t count = 0;
    for (enum game_id game = 0; game < GAME_IDS; game++) {
        count += schedule_pairings_on(experiment, game);
    }
    return count;
}

int64_t schedule_game_count(const struct experiment *experiment)
{
    const struct search *search = &experiment->search;
    return experiment_is_search(experiment)
               ? search_games_before(search, search->candidate_count)
               : schedule_pairing_count(experiment) * experiment->games;
}

/// MurmurHash3's finaliser.
static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 33) * 0xff51afd7ed558ccdU;
    bits = (bits ^ bits >> 33) * 0xc4ceb9fe1a85ec53U;
    return bits ^ bits >> 33;
}

/// A pair's place in the schedule, counted from 0.
struct position {
    int64_t round;
    enum game_id game;
    int64_t pairing; ///< Among that game's.
};

static struct position find_position(const struct experiment *experiment, int64_t pair)
{
    int64_t pairings = schedule_pairing_count(experiment);
    if (pairings == 0) {
        return (struct position){0};
    }
    struct position position = {.round = (pair - 1) / pairings};
    // In a fixed order some shards would get all the games of the slower kind.
    uint64_t shift = experiment_is_mixed(experiment) ? scramble((uint64_t)position.round) >> 32 : 0;
    position.pairing = (pair - 1 + (int64_t)shift) % pairings;
    while (position.pairing >= schedule_pairings_on(experiment, position.game)) {
        position.pairing -= schedule_pairings_on(experiment, position.game++);
    }
    return position;
}

/// It has 48 bits, since a spreadsheet keeps 15 digits.
static uint64_t draw_seed(const struct experiment *experiment, int64_t draw)
{
    return scramble(scramble(experiment->seed) + (uint64_t)draw + 1) >> 16;
}

/// Its draws count downwards, so that a match which checks the winner has other seeds.
static struct fixture search_fixture(const struct experiment *experiment, int64_t game)
{
    struct search_turn turn = search_find_turn(&experiment->search, pair_of(game));
    size_t round = (size_t)turn.round, opponents = experiment->entrant_count - 1;
    struct fixture fixture = {
        .game = game,
        .pair = pair_of(game),
        .seed = draw_seed(experiment, -2 - turn.round),
        .server = experiment->servers[round / opponents % experiment->server_count],
        .candidate = turn.candidate,
    };
    fixture.sides[game % 2] = 1 + round % opponents;
    return fixture;
}

struct fixture schedule_fixture(const struct experiment *experiment, int64_t game)
{
    if (experiment_is_search(experiment)) {
        return search_fixture(experiment, game);
    }
    struct position position = find_position(experiment, pair_of(game));
    size_t found[2] = {0};
    int64_t pairings = find_pairing(experiment, position.game, position.pairing, found);
    int64_t draw = experiment->has_seed_per_pair ? position.round * pairings + position.pairing
                                                 : position.round;
    bool is_swapped = game % 2 == 0;
    return (struct fixture){
        .game = game,
        .pair = pair_of(game),
        .seed = draw_seed(experiment, draw),
        .server = experiment_server(experiment, position.game, (size_t)position.round),
        .sides = {found[is_swapped], found[!is_swapped]},
    };
}

int64_t shard_game_count(const struct experiment *experiment, struct shard shard)
{
    int64_t pairs = schedule_game_count(experiment) / 2;
    return 2 * ((pairs + shard.count - shard.index) / shard.count);
}
