// Playing one game of an experiment. Its referee is this process, and so are its bots unless they
// are confined.
#ifndef LAB_MATCH_PLAY_GAME_H
#define LAB_MATCH_PLAY_GAME_H

#include "lab/match/heartbeat.h"
#include "lab/match/roster.h"

/// What to keep of a game besides its outcome.
struct game_files {
    const char *server_logs; ///< A folder for the server's own log, as game-N.log. May be NULL.
    const char *recording;   ///< A file for the recording of one player. May be NULL.
    const char *demo;        ///< Likewise, for its demo.
    size_t recorded_player;
    /// The recording is for the entrant's own eyes. It names no path, and has nothing of the other
    /// bots but what the game told.
    bool is_handed_out;
};

#define DEFAULT_PATIENCE FSM_SECONDS(5)
#define CONFINED_PATIENCE FSM_SECONDS(1)

struct game_setup {
    const struct roster *roster;
    struct game_files files;
    /// For which one call of a bot's code may last: real time, or if it is confined its processor
    /// time. Zero is the default.
    fsm_time patience;
    fsm_time budget; ///< A confined bot's processor time for a whole game. Zero is the default.
    int store_lock;  ///< A descriptor that workers must not keep open, or -1.
};

fsm_time game_patience(const struct game_setup *setup);

/// Plays without the sides that the heartbeat has a forfeit for, and begins anew after each further
/// one while there is a game left. The caller clears the outcome in any case. BOT_ERROR_ARGUMENT,
/// BOT_ERROR_NOT_FOUND, BOT_ERROR_FORMAT, BOT_ERROR_MACHINE and BOT_ERROR_UNSUPPORTED would come
/// again in any other game of these entrants on this server.
///
/// Game 0 is a dry run, to find what is wrong: it only sets up the first side's bot, which may
/// forfeit; or the fixture's server if it has one, with that side if it is the game's own.
bot_status play_game(const struct game_setup *setup, struct fixture fixture,
                     struct heartbeat *heartbeat, struct outcome *outcome, bot_error *error);

#endif
