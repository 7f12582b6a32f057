// Both ends of a conversation, for a test to play by hand. Any failure here fails the test.
#ifndef TESTS_CONNECTORS_GAMEBOTS_RIG_H
#define TESTS_CONNECTORS_GAMEBOTS_RIG_H

#include "connectors/arena_server.h"
#include "connectors/gamebots/client/world.h"
#include "os/listener.h"
#include "tests/support/process.h"

#include <botwright/connectors.h>
#include <botwright/fsm/check.h>

#include <pthread.h>
#include <string.h>

#define FOREVER FSM_SECONDS(1000)

// Check writes to a file at each assertion that holds, so this speaks up only when one does not.
#define MUST(call)                             \
    do {                                       \
        bot_error error;                       \
        if ((call) != BOT_OK) {                \
            ck_abort_msg("%s", error.message); \
        }                                      \
    } while (0)

#define ASSERT_LACKS(text, part) \
    ck_assert_msg(!strstr(text, part), "did not expect \"%s\" in:\n%.1500s", part, text)

#define ASSERT_NEAR(vector, ...)                                                            \
    ck_assert_msg(bot_distance(vector, (bot_vec){__VA_ARGS__}) < 0.02F, "%s is %g, %g, %g", \
                  #vector, (vector).x, (vector).y, (vector).z)

/// A served arena.
struct rig {
    bot_server *server;
    char url[64];
    uint16_t port;
};

struct rig rig_serve(const char *map, bot_game_options game, bot_server_options options);
void rig_stop(struct rig *rig);

bot_connector rig_join(const char *url, bot_join_options options);
bot_observation rig_sense(const bot_connector *seat);
void rig_act(const bot_connector *seat, bot_command command);

/// One end of a connection, and all that it has heard.
struct peer {
    int socket;
    char *heard;
    size_t size;
    size_t mark; ///< What lies before this has been awaited.
    char *part;
};

struct peer peer_call(const struct rig *rig);

/// Calls, and goes through the handshake with this INIT up to the first pose.
struct peer peer_enter(const struct rig *rig, const char *init);

void peer_say(const struct peer *peer, const char *text);

/// Reads to the end of the next line that has `text`, and returns all since the last such wait.
const char *peer_await(struct peer *peer, const char *text);

/// Reads until the other end closes, and returns all since the last wait.
const char *peer_await_end(struct peer *peer);

/// In lockstep: sends lines, and returns all up to the next tick's pose.
const char *peer_step(struct peer *peer, const char *lines);

void peer_close(struct peer *peer);

/// A server that follows a script on a thread of its own. A step is ">text" to send, "1text" to
/// send a byte at a time, "<text" to await, or "!" to hang up and take the next call.
struct actor {
    const char *const *script;
    struct listener listener;
    struct peer peer;
    pthread_t thread;
    char url[64];
};

void actor_start(struct actor *actor, const char *const *script);

/// Waits for the script's end and for the client to hang up. Returns all that was heard, which
/// lasts until the actor's peer is closed.
const char *actor_finish(struct actor *actor);

/// Has a world hear `lines`, as if they came in one read.
void world_hear(struct gb_world *world, const char *lines);

/// Puts at most `size` bytes into a reader, and returns how many.
size_t reader_give(struct gb_reader *reader, const char *bytes, size_t size);

#endif
