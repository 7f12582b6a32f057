// A private server: the game's own program, with a library preloaded that puts it in lockstep.
#ifndef CONNECTORS_OPENARENA_SERVER_SERVER_H
#define CONNECTORS_OPENARENA_SERVER_SERVER_H

#include "connectors/openarena/common/snapshot.h"
#include "connectors/openarena/map/archives.h"
#include "connectors/openarena/server/lockstep.h"

#include <botwright/game.h>

#include <stdio.h>

// process.c

/// Names the server's program, if that is not `openarena-server` in PATH or /usr/games.
#define OA_SERVER_VARIABLE "BOTWRIGHT_OPENARENA_SERVER"

/// A server gets this long to start, and again to load a map or players; or the options' timeout,
/// if that is longer.
#define OA_START_SECONDS 20

#define OA_GAME_FOLDER "baseoa"

struct oa_server;
struct subprocess;

/// Makes that folder in a program's own, with the user's further archives in it.
bot_status oa_link_archives(const struct subprocess *subprocess, const struct oa_archives *archives,
                            bot_error *error);

/// Returns once it is ready for commands. It has no map yet.
bot_status oa_server_start(const struct oa_archives *archives, const bot_join_options *options,
                           struct oa_server **server, bot_error *error);

/// It lasts as long as the server.
struct oa_lockstep *oa_server_lockstep(const struct oa_server *server);

/// Takes a step in which the server carries out the commands that it was given, and fails if it
/// reports an error.
bot_status oa_server_run_commands(struct oa_server *server, bot_error *error);

/// Adds to a failure's message the error that the server has printed, if it has, and returns
/// `status`. NULL adds nothing.
bot_status oa_server_explain(const struct oa_server *server, bot_status status, bot_error *error);

/// Opens its games.log to read. The caller closes it.
bot_status oa_server_open_log(const struct oa_server *server, FILE **log, bot_error *error);

/// Lets its log take the place of an earlier one at the options' `log_path`, as the game begins.
bot_status oa_server_commit_log(struct oa_server *server, bot_error *error);

/// NULL does nothing.
void oa_server_stop(struct oa_server *server);

// setup.c: setting a game up at the server's console. The names that go there are the archives'
// own, so nothing that a user typed reaches it.

#define OA_DEFAULT_MAP "aggressor"
#define OA_MAX_PLAYERS OA_MAX_CLIENTS
#define OA_MAX_OPPONENTS 25 ///< The game has no memory for more.

/// Checks the options but for the opponents, and gives the name of the map that `wanted` means.
/// An empty one is the default.
bot_status oa_setup_check(const struct oa_archives *archives, const char *wanted,
                          const bot_game_options *game, char map[static BOT_NAME_SIZE],
                          bot_error *error);

/// Type the rules, and then the map, for the next step.
void oa_setup_rules(struct oa_lockstep *lockstep, const bot_game_options *game);
void oa_setup_map(struct oa_lockstep *lockstep, const char *map);

/// What an opponent is added to.
struct oa_game_setting {
    const struct oa_archives *archives;
    const char *map;
    bot_mode mode;
};

struct oa_opponent {
    char character[BOT_NAME_SIZE];
    int32_t skill;
    bot_team team; ///< None if any will do.
};

/// Checks the CHARACTER[:SKILL[:TEAM]] at the cursor, and moves to the comma or the end after it.
/// `team` is the one that it must be in, or none.
bot_status oa_setup_opponent(const struct oa_game_setting *setting, const char **cursor,
                             bot_team team, struct oa_opponent *opponent, bot_error *error);

/// Types its arrival, for the next step.
void oa_setup_add_opponent(struct oa_lockstep *lockstep, const struct oa_opponent *opponent,
                           bot_team team);

// game_log.c: the server's own scores, read from its games.log.

struct oa_logged_player {
    bool is_present;
    bot_team team;
    int score, kills, deaths;
};

/// All zeros is one that has read nothing.
struct oa_game_log {
    bool is_closed; ///< The game has been won, and nothing counts any more.
    struct oa_logged_player players[OA_PLAYER_NUMBERS];
    int team_scores[BOT_TEAM_BLUE + 1];
};

/// Takes in the whole lines that the log has gained since the last call.
void oa_game_log_read(struct oa_game_log *game_log, FILE *log);

/// How that player stands against the best of its enemies, were the game to end now.
bot_standing oa_game_log_standing(const struct oa_game_log *game_log, int32_t player_number);

#endif
