/// One game for several bots of this process, wherever it is played.
///
/// Open it, seat everyone, begin, tick the bots until it is over, ask how each stands, and close
/// their connectors and then the game. All but the ticking is for one thread.
#ifndef BOTWRIGHT_GAME_H
#define BOTWRIGHT_GAME_H

#include <botwright/connectors.h>

#define BOT_MAX_SEATS 128

typedef struct bot_game bot_game;

/// Starts the game at `url` as bot_connect() would, with nobody in it but
/// `options->game.opponents`. For a game that is running already it only notes the address. The
/// options' name and team are not used.
BOT_API bot_status bot_game_open(const char *url, const bot_join_options *options, bot_game **game,
                                 bot_error *error);

/// Calls `visit`, until that fails, with the path of each of the user's own files that the game at
/// `url` would read: an arena's map, OpenArena's further archives that bear on this map, or a
/// plug-in and then its PLACE if that is a file. A URL or a map that is unknown has none.
BOT_API bot_status bot_game_list_files(const char *url,
                                       bot_status (*visit)(const char *path, void *user,
                                                           bot_error *error),
                                       void *user, bot_error *error);

/// Stops any server that it started. Close its connectors first. Accepts NULL.
BOT_API void bot_game_close(bot_game *game);

/// Whether the game waits for every bot in each tick. If so, one thread ticks them in turn;
/// if not, each needs a thread of its own. A private OpenArena game allows either.
BOT_API bool bot_game_is_lockstep(const bot_game *game);

/// Seats a bot. Seats count from 0 in the order in which these two calls fill them.
/// `options->game` is not used.
BOT_API bot_status bot_game_join(bot_game *game, const bot_join_options *options,
                                 bot_connector *connector, bot_error *error);

/// Seats one of the game's own players, spelled as an entry of `opponents` is: "fight", "Sarge:5".
/// Only in a game that was started here.
BOT_API bot_status bot_game_add_opponent(bot_game *game, const char *opponent, bot_team team,
                                         bot_error *error);

/// Lets up to 8 people into a private OpenArena game, whose clients connect to this UDP port of
/// 127.0.0.1. Zero takes a free one, and is replaced by it. The game never waits for them, so give
/// it a speed of 1. They have no seats, and the seed no longer decides the game.
BOT_API bot_status bot_game_admit_people(bot_game *game, uint16_t *port, bot_error *error);

/// Once all are seated. A game that was started here now begins for everyone at once, with no
/// score, and is over when its time limit or its score limit is reached.
BOT_API bot_status bot_game_begin(bot_game *game, bot_error *error);

/// From now on the game's own chance comes from this seed. For the arena and OpenArena, between two
/// calls of the bots' connectors.
BOT_API bot_status bot_game_reseed(bot_game *game, uint64_t seed, bot_error *error);

/// As fork(), at the same moments, in a process with one thread. `child` is zero in the new
/// process, which has a game of its own from then on: a private server is copied too. That process
/// must end with _exit() and close nothing. Its game may have no standings.
BOT_API bot_status bot_game_fork(bot_game *game, long *child, bot_error *error);

/// How a seat did, by the game's own account.
typedef struct bot_standing {
    bot_result result;
    int score; ///< What decides the game: its team's, if it has one. In 0 A.D., the units left.
    int kills; ///< Of enemies. In 0 A.D., this and the next count units.
    int deaths;
} bot_standing;

/// For a game that was started here, when no bot is ticking any more and before any has left. One
/// that ran out of time is decided by score, but in 0 A.D. it is a draw.
BOT_API bot_status bot_game_standing(bot_game *game, size_t seat, bot_standing *standing,
                                     bot_error *error);

#endif
