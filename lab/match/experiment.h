// What a tournament is to find out: who plays whom, where, and how often.
//
// It is plain data, which the command line, an experiment file or a database fills in. The same
// experiment always has the same games.
#ifndef LAB_MATCH_EXPERIMENT_H
#define LAB_MATCH_EXPERIMENT_H

#include "lab/common/json_fields.h"
#include "lab/match/search.h"
#include "lab/stats/stats.h"

#include <botwright/bot/client.h>
#include <botwright/bot/level.h>

#include <jansson.h>
#include <limits.h>

enum {
    MAX_ENTRANTS = 128,
    MAX_SERVERS = 64,
    MAX_CHANGES = 32, ///< Settings of one entrant, and likewise transitions switched off.
    MAX_LIMITS = 8,
    MAX_SETTINGS = MAX_LIMITS + MAX_CHANGES + MAX_SEARCHED,
    MAX_SWEEPS = 4, ///< Of one bot at once.
    MAX_TEAM_SIZE = 16,
    MAX_SIDES = 16,        ///< Of a free-for-all.
    MAX_GAMES = 100000000, ///< In all.
    MAX_GAME_SECONDS = 86400,
    MAX_SCORE_LIMIT = 1000000,
    ENTRANT_NAME_SIZE = 128,
    DEFAULT_GAMES = 100,
};

/// The games that an experiment can be played on. The first two may be mixed.
enum game_id {
    GAME_ARENA,
    GAME_OPENARENA,
    GAME_ZEROAD,
    GAME_PLUGIN,
    GAME_IDS,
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
    enum game_id game;              ///< An opponent's, once the experiment is complete.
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
    char servers[MAX_SERVERS][PATH_MAX]; ///< Those of one game take turns.
    size_t server_count;
    bot_mode mode;
    int team_size; ///< Copies of an entrant on its side.
    /// For each two that meet, on each game; for each entrant of a free-for-all; or a search's
    /// budget. Even.
    int64_t games;
    uint64_t seed;
    /// As in the results of 0.1. Otherwise all the pairs of a round share their seed.
    bool has_seed_per_pair;
    fsm_time time_limit;
    int score_limit;
    double speed; ///< To slow the games down, which changes no result. It is not stored.
    bool has_sprt;
    struct sprt sprt; ///< About the first entrant against the second.
    struct search search;
    int free_for_all; ///< Entrants in each game, each for itself; or zero for two sides.
    bool is_confined; ///< It changes no result.
    struct change limits[MAX_LIMITS]; ///< For every bot that has no setting of its own for one.
    size_t limit_count;
    /// How far it went each time before entrants joined. Their games are numbered after those.
    struct stage {
        size_t entrants;
        int64_t games;
    } stages[MAX_ENTRANTS];
    size_t stage_count;
};

/// The `games` below which it can no longer be shortened.
static inline int64_t experiment_fixed_games(const struct experiment *experiment)
{
    return experiment->stage_count ? experiment->stages[experiment->stage_count - 1].games : 0;
}

static inline bool experiment_is_search(const struct experiment *experiment)
{
    return experiment->search.parameter_count;
}

/// Adds an entrant for each combination of the sweeps' values, or without any just `entrant`. One
/// with no name is named for what it is: "follower distance=200".
bot_status experiment_add(struct experiment *experiment, const struct entrant *entrant,
                          const struct sweep *sweeps, size_t sweep_count, bot_error *error);

bot_status experiment_add_server(struct experiment *experiment, const char *url, bot_error *error);

/// Fills in the defaults, makes paths absolute, and checks that it can be played.
bot_status experiment_complete(struct experiment *experiment, bot_error *error);

/// Makes the paths of bots, machines and maps absolute, as completing does.
void experiment_resolve_paths(struct experiment *experiment);

/// Checks a complete experiment whose entrants have changed.
bot_status experiment_check(const struct experiment *experiment, bot_error *error);

/// `name` begins with "limit.". It replaces an earlier value.
bot_status experiment_set_limit(struct experiment *experiment, const char *name, double value,
                                bot_error *error);

/// `entrant_count` if none has the name.
size_t experiment_find_entrant(const struct experiment *experiment, const char *name);

/// For a complete experiment that has been given a search.
bot_status experiment_check_search(const struct experiment *experiment, bot_error *error);

/// Lists an entrant's settings, and returns how many there are. The bot that a search tunes gets
/// the values of `candidate`, if the search has got that far.
size_t experiment_settings(const struct experiment *experiment, size_t entrant, size_t candidate,
                           bot_setting settings[static MAX_SETTINGS]);

/// Returns `status`. If that is a failure, puts the entrant's file and line before its message.
bot_status experiment_locate(const struct experiment *experiment, size_t entrant, bot_status status,
                             bot_error *error);

/// GAME_IDS for a server that a tournament cannot start.
enum game_id server_game(const char *url);

/// As its URLs begin, "openarena"; and for a sentence, "OpenArena".
const char *game_scheme(enum game_id game);
const char *game_title(enum game_id game);

size_t experiment_count_servers(const struct experiment *experiment, enum game_id game);

/// The game's server for its `turn`, which counts from 0 and goes round. NULL if it has none.
const char *experiment_server(const struct experiment *experiment, enum game_id game, size_t turn);

/// Whether it has servers of more than one game.
bool experiment_is_mixed(const struct experiment *experiment);

/// What to call any one of its games' files: "a map".
const char *experiment_name_files(const struct experiment *experiment);

static inline bool entrant_plays(const struct entrant *entrant, enum game_id game)
{
    return *entrant->bot || entrant->game == game;
}

/// The entrant whom the others play on a game: the one that `against` names, or if that is another
/// game's own opponent, this game's first. `entrant_count` if there is none.
size_t experiment_anchor(const struct experiment *experiment, enum game_id game);

/// "dm", "tdm" or "ctf".
const char *experiment_mode_name(bot_mode mode);

/// Copy into a field, or fail with a message about `what` if the text is too long or not UTF-8.
bot_status experiment_copy(char *field, size_t size, const char *text, const char *what,
                           bot_error *error);
bot_status entrant_set(struct entrant *entrant, const char *name, double value, bot_error *error);
bot_status entrant_switch_off(struct entrant *entrant, const char *transitions, bot_error *error);

/// Adds the last part of a bot's or a machine's path, without its extension.
void entrant_add_stem(struct phrase *phrase, const char *joint, const char *path);

// entrant_spec.c

/// Adds what the command line spells as BOT[:KEY=VALUE,...].
bot_status experiment_add_spec(struct experiment *experiment, const char *spec, bot_error *error);

/// Reads such a spec, which must have no sweep.
bot_status entrant_from_spec(struct entrant *entrant, const char *spec, bot_error *error);

// experiment_json.c

/// NULL when out of memory.
json_t *experiment_to_json(const struct experiment *experiment);

/// Fills in an experiment of all zeros, and completes it, whatever the JSON holds.
bot_status experiment_from_json(const json_t *json, struct experiment *experiment,
                                bot_error *error);

// experiment_file.c

#define EXPERIMENT_FILE_VERSION 2
#define MAX_EXPERIMENT_FILE (256L * 1024) ///< In bytes.

/// Fills in an experiment of all zeros, which is then still to be completed. An error names its
/// line.
bot_status experiment_read_file(struct experiment *experiment, const char *path, bot_error *error);

#endif
