// Playing one game of an experiment, in this process.
#ifndef LAB_MATCH_PLAY_GAME_H
#define LAB_MATCH_PLAY_GAME_H

#include "lab/match/heartbeat.h"
#include "lab/match/roster.h"

/// What to keep of a game besides its outcome.
struct game_files {
    const char *server_logs; ///< A folder for the server's own log, as game-N.log. May be NULL.
    const char *recording;   ///< A file for the recording of one player. May be NULL.
    size_t recorded_player;
};

/// Gives an outcome that the caller frees. BOT_ERROR_ARGUMENT, BOT_ERROR_NOT_FOUND,
/// BOT_ERROR_FORMAT, BOT_ERROR_MACHINE and BOT_ERROR_UNSUPPORTED would come again in any other
/// game of these entrants on this server.
bot_status play_game(const struct roster *roster, struct fixture fixture,
                     const struct game_files *files, struct heartbeat *heartbeat,
                     struct outcome **outcome, bot_error *error);

/// Only sets up the first side's bot, or the fixture's server if it has one, with that side if it
/// is the game's own: to find what is wrong with them.
bot_status play_game_dry_run(const struct roster *roster, struct fixture fixture,
                             struct heartbeat *heartbeat, bot_error *error);

#endif
