// A scripted OpenArena server on loopback, and the one bot that plays on it.
//
// A thread plays the server while the bot joins. After that the test plays both ends in turn: it
// edits the mock's state, sends it as a snapshot, and looks at what the bot makes of it.
#ifndef TESTS_CONNECTORS_OPENARENA_MOCK_H
#define TESTS_CONNECTORS_OPENARENA_MOCK_H

#include "connectors/openarena/protocol/client.h"
#include "tests/connectors/openarena/map.h"
#include "tests/support/process.h"

#include <netinet/in.h>
#include <string.h>

#define MOCK_OWN_SLOT 2
#define MOCK_RIVAL_SLOT 5

/// Its baseline: armour, at (-50, 0).
#define MOCK_ARMOUR 70

struct mock {
    // The script.
    const char *configs[OA_CONFIG_COUNT];
    struct oa_entity baselines[OA_ENTITY_NUMBERS];
    struct oa_entity entities[OA_ENTITY_NUMBERS]; ///< Those whose type is not zero are sent.
    struct oa_player player;
    int32_t time;
    uint32_t flags;
    const char *challenge_reply, *connect_reply; ///< NULL: it says no more.
    int deaf_for;                                ///< So many requests are lost.
    bool grants_team;

    // The bot.
    char url[64];
    bot_join_options options;
    bot_connector connector;
    bot_observation seen;
    bot_error error;

    // What the bot has sent.
    struct oa_move move;
    uint32_t move_opcode, server_id;
    uint32_t heard_count;
    char heard[OA_KEPT_COMMANDS][OA_CLIENT_COMMAND_SIZE];

    int fd;
    struct sockaddr_in client;
    struct oa_decoder decoder;
    uint32_t sequence, told_count, told_acknowledged;
    const char *told[OA_KEPT_COMMANDS];
};

/// A deathmatch on the map `room`, with the bot alive at (0, 0, 24) and a rival out of sight. It
/// lasts as long as the test.
struct mock *mock_create(void);

/// Lets the bot join.
bot_status mock_admit(struct mock *mock);

/// Has the bot join and sense its first tick.
struct mock *mock_join(struct mock *mock);

/// Adds a command to the next message.
void mock_tell(struct mock *mock, const char *command);

void mock_send_gamestate(struct mock *mock);

/// Moves the time on by 50 ms and sends the state.
void mock_send_snapshot(struct mock *mock);

void mock_send_datagram(struct mock *mock, const void *bytes, size_t size);

bot_status mock_sense(struct mock *mock);

/// Sends a snapshot and has the bot sense it.
const bot_observation *mock_tick(struct mock *mock);

/// Has the bot act, and reads its packets.
const struct oa_move *mock_act(struct mock *mock, bot_command command);

/// Has the bot leave, and reads its packets.
void mock_leave(struct mock *mock);

/// The last observation's events, as in "damaged:Rival:30 died:Rival:0".
const char *mock_events(const struct mock *mock);

/// Writes a state as changes from zeros.
void mock_write_entity(struct oa_writer *writer, const struct oa_entity *entity);
void mock_write_player(struct oa_writer *writer, const struct oa_player *player);

#define ASSERT_FAILS(call, error, expected, words) \
    do {                                           \
        ck_assert_int_eq(call, expected);          \
        ASSERT_CONTAINS((error).message, words);   \
    } while (0)

#endif
