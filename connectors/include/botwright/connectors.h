/// Joining a game by URL, and hosting the arena.
///
///     arena:MAP               the embedded arena, in this process; "arena:" takes the first map
///     http://HOST:PORT        an arena served over HTTP
///     openarena:MAP           a private OpenArena server, started now and stopped on close
///     openarena://HOST:PORT   an OpenArena server that is running already
///     gamebots://HOST:PORT    a GameBots2004 server: Unreal Tournament 2004, or a served arena
///     zeroad:SCENARIO         a private game of 0 A.D., started now and stopped on close
///     zeroad://HOST:PORT      a game of 0 A.D. that is running already; "/SCENARIO" resets it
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
    /// "fight", each optionally with a team ("fight:red"), and by default one that wanders.
    /// OpenArena takes a character and optionally a skill, as in "Sarge:5,Grism", and by default
    /// has none. 0 A.D. takes one of "attack-move", "idle" and "petra", or "petra:0" to "petra:5".
    const char *opponents;
    fsm_time time_limit;  ///< The arena is decided by score after this long. Zero: never.
    int score_limit;      ///< The game is won by the first to reach this. Zero: no limit.
    double speed;         ///< Game seconds a second, where the server keeps the time. Zero: 1.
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
} bot_join_options;

/// Joins the game at `url` and fills in `connector`, whose close() the caller must call. `options`
/// may be NULL. A failure leaves nothing behind.
BOT_API bot_status bot_connect(const char *url, const bot_join_options *options,
                               bot_connector *connector, bot_error *error);

/// An arena game in this process, for any number of bots.
typedef struct bot_arena bot_arena;

/// `map` is a built-in map's name or a file's path; NULL or "" is the first built-in map.
BOT_API bot_status bot_arena_create(const char *map, const bot_game_options *options,
                                    bot_arena **arena, bot_error *error);

/// Close its connectors and stop its server first.
BOT_API void bot_arena_destroy(bot_arena *arena);

/// Seats a bot. The game moves on a tick whenever every seated bot has acted, so one thread should
/// tick them in turn. `options->game` is not used.
BOT_API bot_status bot_arena_join(bot_arena *arena, const bot_join_options *options,
                                  bot_connector *connector, bot_error *error);

/// A digest of the game's whole state: equal games have equal digests. Not while it is served.
BOT_API uint64_t bot_arena_hash(const bot_arena *arena);

/// Serves an arena over HTTP, on threads of its own.
typedef struct bot_http_server bot_http_server;

typedef struct bot_http_server_options {
    const char *address; ///< Default "127.0.0.1".
    uint16_t port;       ///< Zero takes a free one.
    double speed;        ///< Game seconds a second, up to 1000. Zero: lockstep.
    int wait_for;        ///< The game starts once this many have joined. Default 1.
    fsm_time patience;   ///< In lockstep, real time after which a late bot is no longer waited
                         ///< for, until it answers again. Default 1 s.
    fsm_time drop_after; ///< Real time after which a silent bot loses its seat. Default 60 s.
    /// Told in a line of text when a bot joins, leaves or is dropped. It is called on the server's
    /// threads and under its lock, so it must not call the server.
    void (*notice)(const char *line, void *user);
    void *user;
} bot_http_server_options;

/// Until it is destroyed, the arena is for servers alone. Two of them share one game, if their
/// `speed` and `wait_for` agree; the first one's `patience` and `notice` then hold for both, and
/// destroying the HTTP server ends the game for both.
BOT_API bot_status bot_http_server_create(bot_arena *arena, const bot_http_server_options *options,
                                          bot_http_server **server, bot_error *error);

BOT_API uint16_t bot_http_server_port(const bot_http_server *server);

/// Whether the game has reached its time or score limit.
BOT_API bool bot_http_server_is_over(const bot_http_server *server);

/// Answers the requests that are waiting, then stops.
BOT_API void bot_http_server_destroy(bot_http_server *server);

/// Serves an arena in the GameBots2004 protocol, on threads of its own.
typedef struct bot_gamebots_server bot_gamebots_server;

/// As bot_http_server_options, apart from what is said here.
typedef struct bot_gamebots_server_options {
    const char *address;
    uint16_t port;
    double speed; ///< Zero: 1, since the protocol's clients expect real time.
    int wait_for;
    fsm_time patience;
    fsm_time drop_after; ///< Real time that a connection gets to take a seat. Default 60 s.
    void (*notice)(const char *line, void *user);
    void *user;
    bool lockstep;        ///< In place of a speed: a tick ends when each bot has sent a command.
    const char *password; ///< Default none.
} bot_gamebots_server_options;

/// An arena can have one such server, alone or beside an HTTP server.
BOT_API bot_status bot_gamebots_server_create(bot_arena *arena,
                                              const bot_gamebots_server_options *options,
                                              bot_gamebots_server **server, bot_error *error);

BOT_API uint16_t bot_gamebots_server_port(const bot_gamebots_server *server);

/// Whether the game has reached its time or score limit.
BOT_API bool bot_gamebots_server_is_over(const bot_gamebots_server *server);

/// Closes every connection, then stops.
BOT_API void bot_gamebots_server_destroy(bot_gamebots_server *server);

#endif
