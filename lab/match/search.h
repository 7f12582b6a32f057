// The part of an experiment that makes it a search: which values of a bot's parameters play when.
//
// The first entrant is the bot that is tuned, and the others are its opponents. A candidate is a
// value for each parameter, and has a run of games to itself. The generations come first, and then
// the final: the winner and the starting point, on seeds that no generation had. lab/tune chooses
// the candidates, and an experiment has only those that have been chosen so far.
#ifndef LAB_MATCH_SEARCH_H
#define LAB_MATCH_SEARCH_H

#include <botwright/bot/base.h>

#include <jansson.h>

enum {
    MAX_SEARCHED = 32, ///< Parameters.
    MAX_GENERATIONS = 40,
    MAX_POPULATION = 128,
    MAX_SEARCH_GAMES = 1000000,
    BLOCK_SIZE = 8, ///< So many candidates in a row share their seeds, opponents and servers.
    FINALISTS = 2,
};

/// Counts from the first candidate after the last generation.
enum finalist {
    FINALIST_WINNER,
    FINALIST_START,
};

struct search {
    struct search_parameter {
        char name[BOT_NAME_SIZE];
        double low, high;
        double start; ///< It may lie outside the range.
    } parameters[MAX_SEARCHED];
    size_t parameter_count;   ///< Zero in an experiment that is no search.
    char goal[BOT_NAME_SIZE]; ///< What is sought: "points", "kills", or a measure's name.
    bool is_minimised;

    size_t generations;
    size_t population;   ///< Candidates in a generation: whole blocks.
    int64_t pairs;       ///< Of games, for each of those.
    int64_t final_pairs; ///< For each finalist.

    double candidates[MAX_GENERATIONS * MAX_POPULATION + FINALISTS][MAX_SEARCHED];
    size_t candidate_count;
};

/// The index among the candidates, which count from 0.
static inline size_t search_finalist(const struct search *search, enum finalist finalist)
{
    return search->generations * search->population + finalist;
}

/// How many games the first `count` candidates have.
int64_t search_games_before(const struct search *search, size_t count);

/// When it is finished.
int64_t search_game_count(const struct search *search);

/// Pairs with the same round have the same seed, opponent and server.
struct search_turn {
    size_t candidate;
    int64_t round;
};

struct search_turn search_find_turn(const struct search *search, int64_t pair);

/// `parameter_count` if it is not searched.
size_t search_find_parameter(const struct search *search, const char *name);

/// A new object with a value for each parameter's name.
json_t *search_values_to_json(const struct search *search, const double *values);

/// These leave out the candidates.
json_t *search_to_json(const struct search *search);
bot_status search_from_json(const json_t *json, struct search *search, bot_error *error);

#endif
