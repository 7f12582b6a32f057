// A client's connection to a server: the handshake, then messages in and moves and commands out.
#ifndef CONNECTORS_OPENARENA_PROTOCOL_CLIENT_H
#define CONNECTORS_OPENARENA_PROTOCOL_CLIENT_H

#include "connectors/openarena/protocol/demo_writer.h"

#include <botwright/connectors.h>

/// What both ends know of a connection.
struct oa_credentials {
    int32_t challenge;
    uint16_t qport; ///< Tells apart the clients that share an address.
};

// A connection to a server: messages in, movements and commands out.

/// Room for one of our commands, of which a line of chat is the longest.
#define OA_CLIENT_COMMAND_SIZE (OA_CHAT_SIZE + 16)

enum oa_client_opcode {
    OA_CLIENT_MOVE = 2,
    OA_CLIENT_MOVE_AND_RESYNC = 3, ///< Also asks for a snapshot that needs no base.
    OA_CLIENT_COMMAND = 4,
    OA_CLIENT_END = 5,
};

enum oa_button {
    OA_BUTTON_ATTACK = 1,
    OA_BUTTON_USE = 4,
    OA_BUTTON_WALK = 16,
};

/// A key that is pressed all the way.
#define OA_KEY_DOWN 127

/// The keys and the mouse at one moment.
struct oa_move {
    int32_t time;              ///< That of the snapshot which it answers.
    uint16_t pitch, yaw;       ///< 65536 is a full turn.
    int8_t forward, right, up; ///< From -127 to 127.
    uint16_t buttons;
    uint8_t weapon;
};

struct oa_client {
    struct oa_socket udp;
    struct oa_credentials credentials;
    bool connected;
    struct oa_inbox inbox;
    struct oa_stream *stream;
    struct oa_demo_writer *demo; ///< If its options ask for one.
    bool in_step;                ///< The last message left a snapshot on which the next can build.
    uint32_t sequence;           ///< Of the last packet sent.
    fsm_time sent_at;            ///< On the socket's clock.
    uint32_t command_count, commands_acknowledged;
    char commands[OA_KEPT_COMMANDS][OA_CLIENT_COMMAND_SIZE];
};

/// Gets a place on the server, for a client that is all zeros but for its socket. Close the client
/// whether or not this succeeds.
bot_status oa_client_connect(struct oa_client *client, bot_error *error);

/// Gives up its place, if it still has one.
void oa_client_say_goodbye(struct oa_client *client);

/// Says goodbye and frees what it holds.
void oa_client_close(struct oa_client *client);

/// Takes in a datagram, if one comes within `patience`, which `heard` tells. The update is empty
/// unless the datagram completed a message.
bot_status oa_client_receive(struct oa_client *client, fsm_time patience, bool *heard,
                             struct oa_update *update, bot_error *error);

/// Adds a command to every packet from now until the server has it. Returns false, and does not,
/// if too many are under way already.
bool oa_client_command(struct oa_client *client, const char *text);

/// Sends a packet. The move is left out before the first gamestate.
bot_status oa_client_send(struct oa_client *client, const struct oa_move *move, bot_error *error);

#endif
