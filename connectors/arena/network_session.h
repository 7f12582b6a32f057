// An arena shared by bots that come and go on other threads: who is waited for, and how long.
//
// It knows no protocol. All calls but session_create() and session_destroy() may come from any
// thread at once.
#ifndef CONNECTORS_ARENA_NETWORK_SESSION_H
#define CONNECTORS_ARENA_NETWORK_SESSION_H

#include "connectors/arena/seat_referee.h"

enum {
    SESSION_TOKEN_SIZE = 33, ///< 128 random bits in hexadecimal, and a terminator.
    SESSION_MAX_SPEED = 1000,
};

struct session_status {
    int64_t tick;
    int players; ///< Bots and opponents.
    int awaited; ///< How many more bots must join for the game to start.
    bool lockstep;
    bool over;
};

/// Is shown a tick while the game is held still. It must not call the session.
typedef void session_viewer(const struct briefing *briefing, void *user);

struct session;

/// Takes charge of a host in which no bot is seated. It keeps none of the options' strings.
bot_status session_create(struct host *host, const bot_server_options *options,
                          struct session **session, bot_error *error);

/// Ends every wait. From now on calls fail with BOT_ERROR_CLOSED.
void session_stop(struct session *session);

/// Empties the seats. No call may be under way.
void session_destroy(struct session *session);

/// The level never changes, so it can be read without a lock.
const struct arena_level *session_level(const struct session *session);

/// With the defaults filled in. They never change either.
const bot_server_options *session_options(const struct session *session);

struct session_status session_status(struct session *session);

/// Has `on_change` called, while the game is held still, whenever there may be a new tick: for a
/// server that cannot wait in session_sense(). NULL ends that.
void session_on_change(struct session *session, void (*on_change)(void *user), void *user);

/// Calls `reader`, which may read the host but not call the session, while the game is held still.
void session_read(struct session *session, void (*reader)(void *user), void *user);

/// Seats a bot, and writes the token by which the calls below know it. They fail with
/// BOT_ERROR_NOT_FOUND on any other.
bot_status session_join(struct session *session, const char *name, bot_team team,
                        char token[SESSION_TOKEN_SIZE], bot_error *error);

/// Waits for a tick that the bot has not answered, and shows what it may sense. Fails with
/// BOT_ERROR_TIMEOUT, naming what the game waits for, if none has come after `wait`.
bot_status session_sense(struct session *session, const char *token, fsm_time wait,
                         session_viewer *viewer, void *user, bot_error *error);

/// Unless the game has started, spawns the bot at once and shows it the first tick early.
bot_status session_preview(struct session *session, const char *token, session_viewer *viewer,
                           void *user, bot_error *error);

bot_status session_act(struct session *session, const char *token, const bot_command *command,
                       bot_error *error);

/// Calls `action` with the bot's seat while the game is held still, for what no command can ask.
bot_status session_with_seat(struct session *session, const char *token,
                             void (*action)(struct seat *seat, void *user), void *user,
                             bot_error *error);

bot_status session_leave(struct session *session, const char *token, bot_error *error);

#endif
