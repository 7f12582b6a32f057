// The server's stream of messages, and the state that they build up. Knows no network, so that it
// reads a demo as well.
#ifndef CONNECTORS_OPENARENA_PROTOCOL_STREAM_H
#define CONNECTORS_OPENARENA_PROTOCOL_STREAM_H

#include "connectors/openarena/common/snapshot.h"
#include "connectors/openarena/common/text.h"
#include "connectors/openarena/protocol/bits.h"

/// Each side remembers this many commands, and the client this many snapshots.
#define OA_KEPT_COMMANDS 64
#define OA_KEPT_SNAPSHOTS 32

#define OA_CONFIG_COUNT 1024
#define OA_CONFIG_SIZE 8192

/// Places in the table of strings that the server keeps up to date.
enum oa_config {
    OA_CONFIG_SERVER = 0, ///< An info string, as the next is.
    OA_CONFIG_SYSTEM = 1,
    OA_CONFIG_FIRST_SCORE = 6, ///< The best and second best, or red's and blue's.
    OA_CONFIG_SECOND_SCORE = 7,
    OA_CONFIG_GAME = 20,
    OA_CONFIG_START = 21, ///< The server's time at which the round began.
    OA_CONFIG_DECIDED = 22,
    OA_CONFIG_FLAGS = 23,    ///< A digit for red's and one for blue's, as in bot_flag_state.
    OA_CONFIG_ITEMS = 27,    ///< A digit for each kind of item: 1 if the level has it.
    OA_CONFIG_SOUNDS = 288,  ///< The path of each sound that events name by a number.
    OA_CONFIG_PLAYERS = 544, ///< An info string for each player number; empty if it is free.
};

enum oa_server_opcode {
    OA_SERVER_PADDING = 1,
    OA_SERVER_GAMESTATE = 2,
    OA_SERVER_CONFIG = 3,
    OA_SERVER_BASELINE = 4,
    OA_SERVER_COMMAND = 5,
    OA_SERVER_SNAPSHOT = 7,
    OA_SERVER_END = 8,
};

struct oa_stream {
    struct oa_decoder decoder;
    bool is_demo; ///< One that was begun in mid-game lacks the commands of its first moments.
    bool has_gamestate;
    int32_t player_number; ///< Ours.
    uint32_t checksum_feed;
    char *configs[OA_CONFIG_COUNT];
    char pieces[OA_CONFIG_SIZE]; ///< Of a long string that comes in several commands.
    struct oa_entity baselines[OA_ENTITY_NUMBERS];
    struct oa_snapshot snapshots[OA_KEPT_SNAPSHOTS];
    uint32_t command_count;
    char commands[OA_KEPT_COMMANDS][OA_COMMAND_SIZE];
};

/// What one message brought.
struct oa_update {
    bool gamestate;                     ///< A level begins.
    uint32_t new_commands;              ///< So many of the stream's last commands.
    const struct oa_snapshot *snapshot; ///< Or NULL. It lasts until the next message.
    bool lacks_base; ///< It had a snapshot, but as changes from one that never came.
    size_t bytes_read;
    size_t body_bit, end_bit; ///< Where the part after the message's commands begins and ends.
};

/// Returns NULL if out of memory.
struct oa_stream *oa_stream_create(void);
void oa_stream_destroy(struct oa_stream *stream);

/// Takes in a whole, unscrambled message.
bot_status oa_stream_read(struct oa_stream *stream, uint32_t sequence, const uint8_t *message,
                          size_t size, struct oa_update *update, bot_error *error);

/// Never NULL.
const char *oa_stream_config(const struct oa_stream *stream, int index);

/// The command that came `age` before the last, which is at age 0. Empty if there was none.
const char *oa_stream_command(const struct oa_stream *stream, uint32_t age);

// Entities and the player, each coded as its changes from an earlier state.

#define OA_ENTITY_FIELDS 51
#define OA_PLAYER_FIELDS 48

/// In place of a width and of an offset.
#define OA_FLOAT 0
#define OA_UNUSED (-1)

struct oa_field {
    int offset; ///< Of a float or an int32_t in its struct.
    int width;  ///< Negative if the number has a sign.
};

/// In the order of the wire.
extern const struct oa_field oa_entity_fields[OA_ENTITY_FIELDS];
extern const struct oa_field oa_player_fields[OA_PLAYER_FIELDS];

#endif
