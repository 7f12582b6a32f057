/// Joining a game by URL.
///
///     arena:MAP               the embedded arena, in this process; "arena:" takes the first map
///     http://HOST:PORT        an arena served over HTTP
///     openarena:MAP           a private OpenArena server in lockstep, stopped on close
///     openarena://HOST:PORT   an OpenArena server that is running already
///     gamebots://HOST:PORT    a GameBots2004 server: Unreal Tournament 2004, or a served arena
///     zeroad:SCENARIO         a private game of 0 A.D., started now and stopped on close
///     zeroad://HOST:PORT      a game of 0 A.D. that is running already; "/SCENARIO" resets it
///     plugin:FILE[:PLACE]     your own game, in a .so file: see <botwright/game_plugin.h>
///     replay:FILE             a recording; <botwright/replay.h> sets a bot up for it
#ifndef BOTWRIGHT_CONNECTORS_H
#define BOTWRIGHT_CONNECTORS_H

#include <botwright/bot/connector.h>

/// How to set up a game that we start ourselves. What a game cannot do is an error, not ignored,
/// apart from the seed and the time limit.
typedef struct bot_game_options {
    bot_mode mode;
    uint64_t seed;
    /// The game's own players, separated by commas, or "none". The arena has "idle", "wander" and
    /// "fight", the last with a skill from 1 to 5 if you like, and each optionally with a team
    /// ("fight:5:red"). By default it has one that wanders.
    /// OpenArena takes a character and optionally a skill, as in "Sarge:5,Grism", and by default
    /// has none. 0 A.D. takes one of "attack-move", "idle" and "petra", or "petra:0" to "petra:5".
    const char *opponents;
    /// The arena and OpenArena are decided by score after this long. Zero: never.
    fsm_time time_limit;
    int score_limit; ///< The game is won by the first to reach this. Zero: no limit.
    /// Holds a private OpenArena game back to so many game seconds a second. Zero: it moves on as
    /// soon as its bots have acted, as the arena always does.
    double speed;
    const char *log_path; ///< Where to keep the server's own log, for a game that writes one.
} bot_game_options;

typedef struct bot_join_options {
    const char *name; ///< Default "Botwright".
    bot_team team;
    fsm_time timeout; ///< Real time after which a silent server is given up. Default 5 s.
    /// Asked at least ten times a second during any wait, which true ends with
    /// BOT_ERROR_CANCELLED.
    bool (*cancelled)(void *user);
    void *user;
    bot_game_options game; ///< For URLs that start a game.
    const char *password;  ///< For a GameBots2004 server that asks for one.
    /// For a server that was running already: the real time for which to try joining again when it
    /// is lost in mid-game. The bot sees a new round, and its clock runs on. Zero: it is not tried.
    fsm_time reconnect;
    void (*notice)(const char *line, void *user); ///< Told when the server is lost, and found.
    /// For OpenArena: a file for the game as this bot's eyes see it, which the game's own client
    /// plays. Its name should end in ".dm_71". It replaces an earlier file at the first tick.
    const char *demo_path;
    /// Is asked, as the bot acts, for lines to show at that moment of the demo; "" for none.
    const char *(*caption)(void *user);
    /// For "plugin:FILE": the .so file to load in place of FILE, such as what that was compiled to.
    /// Messages still name FILE. The text must last as long as the connector.
    const char *plugin_file;
} bot_join_options;

/// Joins the game at `url` and fills in `connector`, whose close() the caller must call. `options`
/// may be NULL. A failure leaves nothing behind.
BOT_API bot_status bot_connect(const char *url, const bot_join_options *options,
                               bot_connector *connector, bot_error *error);

#endif
