/// A connector for your own game, as a plug-in: `--server plugin:my_game.c`, or a `.so`.
///
/// The URL is `plugin:FILE`, or `plugin:FILE:PLACE`. What PLACE means is up to the game: a map,
/// say, or an address. docs/connectors.md is the guide, and examples/laser_tag.c a whole game.
#ifndef BOTWRIGHT_GAME_PLUGIN_H
#define BOTWRIGHT_GAME_PLUGIN_H

#include <botwright/bot/definition.h>
#include <botwright/game.h>

/// A game that has been started. Each function stands behind the one of <botwright/game.h> with the
/// same name, and keeps its contract. Options come with their defaults filled in, and seats are
/// numbered from 0 without gaps, below BOT_MAX_SEATS, the URL's `opponents` first. `join`,
/// `standing` and `close` are needed; the rest may be NULL.
typedef struct bot_game_host {
    bot_status (*join)(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error);
    bot_status (*add_opponent)(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error);
    bot_status (*begin)(void *user, bot_error *error);
    bot_status (*standing)(void *user, size_t seat, bot_standing *standing, bot_error *error);
    void (*close)(void *user);
    void *user;

    /// With it, the game can be given other futures, as `whatif` does.
    void (*reseed)(void *user, uint64_t seed);
    /// As fork(), with errno. NULL if copying this process copies the game.
    long (*fork)(void *user);
    bot_status (*admit_people)(void *user, uint16_t *port, bot_error *error);
} bot_game_host;

/// A kind of game. Give one of the two functions. `place` is "" if the URL has none. A failure
/// leaves nothing behind.
typedef struct bot_game_def {
    /// Starts a game with nobody in it, and fills in `host`, which comes as zeros. It takes the
    /// seed, the mode and the limits from `options->game`, and refuses what it cannot do. Opponents
    /// are added afterwards, through the host.
    bot_status (*open)(const char *place, const bot_join_options *options, bot_game_host *host,
                       bot_error *error);

    /// Seats one bot in a game that is running already.
    bot_status (*join)(const char *place, const bot_join_options *options, bot_connector *connector,
                       bot_error *error);

    /// The game waits for every bot in each tick, and one thread ticks them in turn. Pausing,
    /// `match`, `tune` and `whatif` need that. Without it, each bot has a thread of its own.
    bool is_lockstep;
} bot_game_def;

typedef struct bot_game_plugin {
    uint32_t interface_version;
    const bot_game_def *game;
} bot_game_plugin;

/// Makes a game the one that `plugin:FILE` finds in this file: BOT_EXPORT_GAME(pong);
#define BOT_EXPORT_GAME(definition)                  \
    BOT_API const bot_game_plugin bot_exported_game; \
    const bot_game_plugin bot_exported_game = {BOT_INTERFACE_VERSION, &(definition)}

#endif
