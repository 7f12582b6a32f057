// What a tournament is to find out: who plays whom, where, and how often.
//
// It is plain data, which the command line, an experiment file or a database fills in. The same
// experiment always has the same games.
#ifndef LAB_MATCH_EXPERIMENT_H
#define LAB_MATCH_EXPERIMENT_H

#include "lab/stats/sprt.h"

#include <botwright/bot/level.h>

#include <jansson.h>
#include <limits.h>

enum {
    MAX_ENTRANTS = 128,
    MAX_SERVERS = 64,
    MAX_CHANGES = 32, ///< Settings of one entrant, and likewise transitions switched off.
    MAX_SWEEPS = 4,   ///< Of one bot at once.
    MAX_TEAM_SIZE = 16,
    MAX_GAMES = 100000000, ///< In all.
    MAX_GAME_SECONDS = 86400,
    MAX_SCORE_LIMIT = 1000000,
    ENTRANT_NAME_SIZE = 128,
    DEFAULT_GAMES = 100,
};

/// A bot with its changes, or one of the game's own players.
struct entrant {
    char name[ENTRANT_NAME_SIZE];
    char bot[PATH_MAX];           ///< As loader_open() takes it, or "".
    char opponent[BOT_NAME_SIZE]; ///< As bot_game_add_opponent() takes it, or "".
    char machine[PATH_MAX];       ///< A file in place of its own machine, or "".
    struct change {
        char name[BOT_NAME_SIZE];
        double value;
        bool is_swept;
    } settings[MAX_CHANGES];
    size_t setting_count;
    char off[MAX_CHANGES][BOT_TEXT_SIZE]; ///< As in bot_client_options.switched_off.
    size_t off_count;
    char family[ENTRANT_NAME_SIZE]; ///< What all the entrants of one sweep are called, or "".
    int line;                       ///< Where its experiment's file declares it, or 0.
};

/// A parameter, and the values to try.
struct sweep {
    char name[BOT_NAME_SIZE];
    double values[MAX_ENTRANTS];
    size_t count;
};

/// Too big for the stack. Zero selects a default until experiment_complete() has filled it in.
struct experiment {
    const char *file; ///< That it was read from, or NULL.
    char title[BOT_TEXT_SIZE];
    struct entrant entrants[MAX_ENTRANTS];
    size_t entrant_count;
    char against[ENTRANT_NAME_SIZE]; ///< If not "", the others play this entrant and no one else.
    char servers[MAX_SERVERS][PATH_MAX]; ///< The pairs of games take them in turn.
    size_t server_count;
    bot_mode mode;
    int team_size; ///< Copies of an entrant on its side.
    int64_t games; ///< For each two that meet. Even.
    uint64_t seed;
    fsm_time time_limit;
    int score_limit;
    double speed; ///< To slow the games down, which changes no result. It is not stored.
    bool has_sprt;
    struct sprt sprt; ///< About the first entrant against the second.
};

/// Adds an entrant for each combination of the sweeps' values, or without any just `entrant`. One
/// with no name is named for what it is: "follower distance=200".
bot_status experiment_add(struct experiment *experiment, const struct entrant *entrant,
                          const struct sweep *sweeps, size_t sweep_count, bot_error *error);

bot_status experiment_add_server(struct experiment *experiment, const char *url, bot_error *error);

/// Fills in the defaults, makes paths absolute, and checks that it can be played.
bot_status experiment_complete(struct experiment *experiment, bot_error *error);

/// Returns `status`. If that is a failure, puts the entrant's file and line before its message.
bot_status experiment_locate(const struct experiment *experiment, size_t entrant, bot_status status,
                             bot_error *error);

/// "dm", "tdm" or "ctf".
const char *experiment_mode_name(bot_mode mode);

/// Copy into a field, or fail with a message about `what` if the text is too long or not UTF-8.
bot_status experiment_copy(char *field, size_t size, const char *text, const char *what,
                           bot_error *error);
bot_status entrant_set(struct entrant *entrant, const char *name, double value, bot_error *error);
bot_status entrant_switch_off(struct entrant *entrant, const char *transitions, bot_error *error);

// entrant_spec.c

/// Adds what the command line spells as BOT[:KEY=VALUE,...].
bot_status experiment_add_spec(struct experiment *experiment, const char *spec, bot_error *error);

// experiment_json.c

/// NULL when out of memory.
json_t *experiment_to_json(const struct experiment *experiment);

/// Fills in an experiment of all zeros, and completes it, whatever the JSON holds.
bot_status experiment_from_json(const json_t *json, struct experiment *experiment,
                                bot_error *error);

#endif
