/// Serving the arena to bots in other processes. `botwright serve` is built on it.
#ifndef BOTWRIGHT_SERVER_H
#define BOTWRIGHT_SERVER_H

#include <botwright/connectors.h>

/// One game, on threads of its own. Bots of every protocol that it listens for play together.
typedef struct bot_server bot_server;

typedef enum bot_protocol {
    BOT_PROTOCOL_HTTP,
    BOT_PROTOCOL_GAMEBOTS, ///< Pogamut's own client expects a speed of 1.
} bot_protocol;

typedef struct bot_server_options {
    /// Its `speed` goes up to 1000. Here zero is lockstep: a tick ends when every bot has answered.
    bot_game_options game;
    const char *address; ///< To listen on. Default "127.0.0.1".
    int wait_for;        ///< The game starts once this many have joined. Default 1.
    /// In lockstep, real time after which a late bot is no longer waited for, until it answers
    /// again. Default 1 s.
    fsm_time patience;
    fsm_time drop_after;  ///< Real time after which a silent client is dropped. Default 60 s.
    const char *password; ///< Only GameBots2004 can ask for one, so it rules HTTP out.
    /// Told in a line of text when a bot joins, leaves or is dropped. It is called on the server's
    /// threads and under its lock, so it must not call the server.
    void (*notice)(const char *line, void *user);
    void *user;

    // The server holds every client of either protocol to these, which are as in
    // bot_client_options.
    float field_of_view, turn_rate; ///< Default 120 degrees, and 720 degrees a second.
    fsm_time reaction;              ///< At most 2 s. Default: none.
    float aim_error;                ///< At most 90 degrees. Default: none.
    bool is_deaf;
} bot_server_options;

/// `map` is a built-in map's name or a file's path; NULL or "" is the first built-in map. `options`
/// may be NULL. Nothing listens yet.
BOT_API bot_status bot_server_create(const char *map, const bot_server_options *options,
                                     bot_server **server, bot_error *error);

/// Answers the requests that are waiting, closes every connection and stops. Accepts NULL.
BOT_API void bot_server_destroy(bot_server *server);

/// Once for each protocol that is wanted. Port zero takes a free one.
BOT_API bot_status bot_server_listen(bot_server *server, bot_protocol protocol, uint16_t port,
                                     bot_error *error);

/// For bot_connect(); it lasts as long as the server. NULL if it does not listen for the protocol.
BOT_API const char *bot_server_url(const bot_server *server, bot_protocol protocol);

/// Whether the game has reached its time or score limit.
BOT_API bool bot_server_is_over(const bot_server *server);

#endif
