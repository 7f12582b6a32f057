// The games of an experiment, by number.
#include "lab/match/schedule.h"

#include "base/random.h"

/// The entrants below `to`, of whom those from `from` on have yet to play this round.
struct field {
    size_t from, to;
};

static bool do_meet(const struct experiment *experiment, enum game_id game, size_t anchor,
                    size_t first, size_t second)
{
    const struct entrant *a = &experiment->entrants[first], *b = &experiment->entrants[second];
    return (*a->bot || *b->bot) && entrant_plays(a, game) && entrant_plays(b, game) &&
           (!*experiment->against || first == anchor || second == anchor);
}

/// Counts a game's pairings, and finds the one at place `wanted` among them.
static int64_t find_pairing(const struct experiment *experiment, struct field field,
                            enum game_id game, int64_t wanted, size_t found[2])
{
    size_t anchor = experiment_anchor(experiment, game);
    int64_t count = 0;
    bool is_played = experiment_count_servers(experiment, game);
    for (size_t first = 0; is_played && first < field.to; first++) {
        for (size_t second = first < field.from ? field.from : first + 1; second < field.to;
             second++) {
            if (do_meet(experiment, game, anchor, first, second) && count++ == wanted) {
                found[0] = first;
                found[1] = second;
            }
        }
    }
    return count;
}

static int64_t count_pairings_on(const struct experiment *experiment, struct field field,
                                 enum game_id game)
{
    return find_pairing(experiment, field, game, -1, (size_t[2]){0});
}

static int64_t count_pairings(const struct experiment *experiment, struct field field)
{
    int64_t count = 0;
    for (enum game_id game = 0; game < GAME_IDS; game++) {
        count += count_pairings_on(experiment, field, game);
    }
    return count;
}

int64_t schedule_pairings_on(const struct experiment *experiment, enum game_id game)
{
    return count_pairings_on(experiment, (struct field){0, experiment->entrant_count}, game);
}

int64_t schedule_pairing_count(const struct experiment *experiment)
{
    return count_pairings(experiment, (struct field){0, experiment->entrant_count});
}

// Rounds

/// In a free-for-all, latecomers get at most half the seats of a game, so that they meet the rest.
static size_t seats_to_deal(const struct experiment *experiment, struct field field)
{
    return (size_t)experiment->free_for_all / (field.from ? 2 : 1);
}

static int64_t games_in_round(const struct experiment *experiment, struct field field)
{
    size_t seats = seats_to_deal(experiment, field);
    return seats ? (int64_t)((field.to - field.from + seats - 1) / seats)
                 : 2 * count_pairings(experiment, field);
}

/// How many of its `games` a round gives to each pairing, or to each entrant of a free-for-all.
static int64_t games_per_round(const struct experiment *experiment)
{
    return experiment->free_for_all ? 1 : 2;
}

/// Rounds in a row that are alike. Each stage of the experiment has two such runs: the rounds that
/// its latecomers have missed, and then new rounds for all.
struct run {
    struct field field;
    int64_t first, end; ///< Rounds, from 0.
};

static size_t count_runs(const struct experiment *experiment)
{
    return 2 * (experiment->stage_count + 1);
}

static struct run run_at(const struct experiment *experiment, size_t index)
{
    size_t stage = index / 2;
    struct stage before = stage ? experiment->stages[stage - 1] : (struct stage){0};
    struct stage now = stage < experiment->stage_count
                           ? experiment->stages[stage]
                           : (struct stage){experiment->entrant_count, experiment->games};
    int64_t missed = before.games / games_per_round(experiment);
    return index % 2
               ? (struct run){{0, now.entrants}, missed, now.games / games_per_round(experiment)}
               : (struct run){{before.entrants, now.entrants}, 0, missed};
}

int64_t schedule_game_count(const struct experiment *experiment)
{
    if (experiment_is_search(experiment)) {
        return search_games_before(&experiment->search, experiment->search.candidate_count);
    }
    int64_t count = 0;
    for (size_t i = 0; i < count_runs(experiment); i++) {
        struct run run = run_at(experiment, i);
        count +=
            run.end > run.first ? (run.end - run.first) * games_in_round(experiment, run.field) : 0;
    }
    return count;
}

struct position {
    struct field field;
    int64_t round, place; ///< Both from 0. The place is among the round's games.
};

/// The last run goes on for ever.
static struct position find_position(const struct experiment *experiment, int64_t game)
{
    int64_t left = game - 1;
    for (size_t i = 0; i < count_runs(experiment); i++) {
        struct run run = run_at(experiment, i);
        bool is_last = i + 1 == count_runs(experiment);
        int64_t size = run.end > run.first || is_last ? games_in_round(experiment, run.field) : 0;
        if (size && (is_last || left < (run.end - run.first) * size)) {
            return (struct position){run.field, run.first + left / size, left % size};
        }
        left -= (run.end - run.first) * size;
    }
    return (struct position){0};
}

int64_t schedule_games_up_to(const struct experiment *experiment, int64_t game)
{
    int64_t games = (find_position(experiment, game).round + 1) * games_per_round(experiment);
    int64_t fixed = experiment_fixed_games(experiment);
    return games > fixed ? games + games % 2 : fixed;
}

// Fixtures

/// MurmurHash3's finaliser.
static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 33) * 0xff51afd7ed558ccdU;
    bits = (bits ^ bits >> 33) * 0xc4ceb9fe1a85ec53U;
    return bits ^ bits >> 33;
}

/// It has 48 bits, since a spreadsheet keeps 15 digits.
static uint64_t draw_seed(const struct experiment *experiment, int64_t draw)
{
    return scramble(scramble(experiment->seed) + (uint64_t)draw + 1) >> 16;
}

/// Its draws count downwards, so that a match which checks the winner has other seeds.
static void fill_search(const struct experiment *experiment, struct fixture *fixture)
{
    struct search_turn turn = search_find_turn(&experiment->search, fixture->pair);
    size_t round = (size_t)turn.round, opponents = experiment->entrant_count - 1;
    fixture->seed = draw_seed(experiment, -2 - turn.round);
    fixture->server = experiment->servers[round / opponents % experiment->server_count];
    fixture->candidate = turn.candidate;
    fixture->sides[fixture->game % 2] = 1 + round % opponents;
}

static void fill_pairing(const struct experiment *experiment, struct fixture *fixture)
{
    struct position position = find_position(experiment, fixture->game);
    struct field field = position.field;
    int64_t all = count_pairings(experiment, field);
    if (all == 0) {
        return;
    }
    // In a fixed order some shards would get all the games of the slower kind.
    uint64_t shift = experiment_is_mixed(experiment) ? scramble((uint64_t)position.round) >> 32 : 0;
    int64_t pairing = (position.place / 2 + (int64_t)shift) % all, pairings;
    enum game_id game = 0;
    size_t found[2] = {0};
    while (pairing >= (pairings = find_pairing(experiment, field, game, pairing, found))) {
        pairing -= pairings;
        game++;
    }
    bool is_swapped = fixture->game % 2 == 0;
    fixture->seed =
        draw_seed(experiment, experiment->has_seed_per_pair ? position.round * pairings + pairing
                                                            : position.round);
    fixture->server = experiment_server(experiment, game, (size_t)position.round);
    fixture->sides[0] = found[is_swapped];
    fixture->sides[1] = found[!is_swapped];
}

static void shuffle(size_t *items, size_t count, struct rng *rng)
{
    for (; count > 1; count--) {
        size_t other = rng_u64(rng) % count, kept = items[count - 1];
        items[count - 1] = items[other];
        items[other] = kept;
    }
}

/// Spare seats go to those who have had their game in this round.
static void fill_free_for_all(const struct experiment *experiment, struct fixture *fixture)
{
    struct position position = find_position(experiment, fixture->game);
    struct field field = position.field;
    struct rng rng = {scramble(draw_seed(experiment, position.round) + field.from)};
    size_t order[MAX_ENTRANTS] = {0};
    for (size_t i = 0; i < field.to; i++) {
        order[i] = i;
    }
    shuffle(order, field.from, &rng);
    shuffle(order + field.from, field.to - field.from, &rng);

    size_t seats = seats_to_deal(experiment, field), place = (size_t)position.place;
    size_t next = field.from + place * seats, spare = 0;
    fixture->side_count = (size_t)experiment->free_for_all;
    for (size_t side = 0; side < fixture->side_count; side++) {
        bool is_dealt = side < seats && next < field.to;
        fixture->sides[side] = is_dealt ? order[next++]
                               : field.from
                                   ? order[(place * fixture->side_count + side) % field.from]
                                   : order[spare++];
    }
    fixture->seed = draw_seed(experiment, fixture->game);
    fixture->server = experiment->servers[(size_t)position.round % experiment->server_count];
    shuffle(fixture->sides, fixture->side_count, &(struct rng){scramble(fixture->seed)});
}

struct fixture schedule_fixture(const struct experiment *experiment, int64_t game)
{
    struct fixture fixture = {game, pair_of(game), .side_count = 2};
    if (experiment_is_search(experiment)) {
        fill_search(experiment, &fixture);
    } else if (experiment->free_for_all) {
        fill_free_for_all(experiment, &fixture);
    } else {
        fill_pairing(experiment, &fixture);
    }
    return fixture;
}

int64_t shard_game_count(const struct experiment *experiment, struct shard shard)
{
    int64_t pairs = schedule_game_count(experiment) / 2;
    return 2 * ((pairs + shard.count - shard.index) / shard.count);
}
