// A real server in lockstep with cheats allowed, and players whom a test moves by hand.
#ifndef TESTS_GAMES_OPENARENA_GAME_H
#define TESTS_GAMES_OPENARENA_GAME_H

#include "connectors/openarena/connector.h"
#include "tests/support/process.h"

#include <botwright/bot/client.h>
#include <botwright/fsm/check.h>

#include <string.h>

/// Long enough for a machine that is busy with other things.
#define GAME_TIMEOUT FSM_SECONDS(15)

struct player {
    bot_connector connector;
    bot_observation seen;
    bot_command command; ///< Given at every tick, but for `say`, which is said once.
    bot_error error;
    bot_status status;
    int counts[BOT_EVENT_BUMPED + 1];       ///< Of its events, by kind,
    bot_event latest[BOT_EVENT_BUMPED + 1]; ///< and the last of each kind.
    bot_client *client;                     ///< After game_give_senses(), as is the rest.
    const bot_view *view;
    int heard[BOT_SOUND_ARRIVAL + 1];            ///< How many sounds its view has had, by kind,
    bot_sound last_heard[BOT_SOUND_ARRIVAL + 1]; ///< and the last of each kind.
};

struct game {
    struct oa_shared_game shared;
    struct player players[4];
    size_t player_count;
};

/// `settings` are console commands to run before the map.
/// The game lasts as long as the test.
struct game *game_start(const char *map, bot_mode mode, const char *settings);

/// Types a line at the server's console, in the next tick.
void game_command(struct game *game, const char *line);

/// The result is in the player's `status`.
struct player *game_try_join(struct game *game, const char *name, bot_team team);
struct player *game_join(struct game *game, const char *name, bot_team team);

/// From the next tick on, the player has the view that a bot with these options would have.
void game_give_senses(struct player *player, const bot_client_options *options);

/// Has every player who has not failed act and sense once.
void game_tick(struct game *game);
void game_play(struct game *game, double seconds);

/// The test's time limit bounds the wait.
#define GAME_PLAY_UNTIL(game, condition) \
    while (!(condition)) {               \
        game_tick(game);                 \
    }

/// Sends one of the game's own commands, such as a cheat.
void game_cheat(struct game *game, struct player *player, const char *command);

/// Teleports a player, which also shoves them a little towards +x, and lets them come to rest.
void game_place(struct game *game, struct player *player, bot_vec position);

/// What the server has logged so far.
const char *game_log(void);

/// How often `part` occurs in `text`.
int count_in(const char *text, const char *part);

#endif
