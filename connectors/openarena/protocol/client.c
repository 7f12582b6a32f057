// A client's connection to a server: the handshake, then messages in and moves and commands out.
#include "connectors/openarena/protocol/client.h"

#include "bot/errors.h"
#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/common/text.h"
#include "connectors/openarena/protocol/bits.h"
#include "connectors/pace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

// The handshake

#define PROTOCOL 71

// A server answers ten requests from one address at once, and then one a second. Asking much more
// often would use up the share of the other bots on this machine.
#define RETRY_AFTER FSM_MS(500)
#define POLL_INTERVAL FSM_MS(50)

struct handshake {
    struct oa_client *client;
    struct oa_socket *udp; ///< The client's.
    fsm_time deadline;
    struct oa_datagram request, reply;
    bool has_challenge; ///< So the request is `connect`.
};

static void begin_request(struct oa_datagram *request, const char *text)
{
    oa_put_u32(request->bytes, OA_CONNECTIONLESS);
    request->size = 4 + strlen(text);
    memcpy(request->bytes + 4, text, request->size - 4);
}

static bot_status refused(const struct handshake *shake, const char *words, bot_error *error)
{
    char reason[BOT_TEXT_SIZE];
    oa_text_plain(reason, sizeof reason, words + strspn(words, "\n "));
    return bot_fail(error, BOT_ERROR_REFUSED, "%s refused us: %s", shake->udp->peer, reason);
}

static bot_status malformed_reply(const struct handshake *shake, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_PROTOCOL,
                    "%s sent a malformed reply; is it another game's server?", shake->udp->peer);
}

/// A server says only once that it has accepted `connect`, and then ignores repeats for seconds. In
/// case that reply was lost, a repeat goes with an ordinary packet, which the server does answer.
static bot_status ask(struct handshake *shake, bool is_repeat, bot_error *error)
{
    bot_status status =
        oa_socket_send(shake->udp, shake->request.bytes, shake->request.size, error);
    return status || !is_repeat || !shake->has_challenge
               ? status
               : oa_client_send(shake->client, NULL, error);
}

/// Repeats the request until a reply begins with `answer`, and reads the number after that. Other
/// replies may be late or early ones, so they count as faults only if the right one never comes.
static bot_status exchange(struct handshake *shake, const char *answer, int32_t *number,
                           bot_error *error)
{
    bool heard_nonsense = false;
    int requests = 0;
    for (fsm_time now, ask_at = 0; (now = oa_socket_clock(shake->udp)) < shake->deadline;) {
        if (wait_is_cancelled(shake->udp->options)) {
            return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for %s", shake->udp->peer);
        }
        bot_status status = BOT_OK;
        if (now >= ask_at) {
            ask_at = now + RETRY_AFTER;
            status = ask(shake, requests++ > 0, error);
        }
        if (status ||
            (status = oa_socket_receive(shake->udp, POLL_INTERVAL, &shake->reply, error))) {
            return status;
        }
        const char *text = oa_datagram_text(&shake->reply);
        if (!text && shake->reply.size > 0 && shake->has_challenge && requests > 1) {
            return BOT_OK; // The gamestate, which is sent until we have it.
        }
        if (text && oa_accept_word(&text, "print")) {
            return refused(shake, text, error);
        }
        if (text && oa_accept_word(&text, answer)) {
            char word[BOT_NAME_SIZE];
            oa_next_word(&text, word, sizeof word);
            return !number || oa_parse_number(word, number) ? BOT_OK
                                                            : malformed_reply(shake, error);
        }
        heard_nonsense |=
            shake->reply.size > 0 && !(text && oa_accept_word(&text, "challengeResponse"));
    }
    return heard_nonsense ? malformed_reply(shake, error)
                          : bot_fail(error, BOT_ERROR_TIMEOUT, "%s did not answer within %g s",
                                     shake->udp->peer, fsm_time_seconds(shake->udp->patience));
}

static void write_connect(struct handshake *shake, const struct oa_credentials *credentials,
                          const uint64_t guid[static 2])
{
    char name[OA_NAME_SIZE], info[OA_COMMAND_SIZE];
    oa_text_sanitize(name, sizeof name, shake->udp->options->name);
    // The server caps `snaps` at its own rate. Predicted pickups come in a ring of two events
    // instead of a single field, so fewer are lost.
    snprintf(info, sizeof info,
             "\"\\protocol\\%d\\challenge\\%" PRId32 "\\qport\\%u"
             "\\cl_guid\\%016" PRIX64 "%016" PRIX64 "\\snaps\\1000\\rate\\25000"
             "\\cg_predictItems\\1\\model\\sarge\\team_model\\sarge\\name\\%s\"",
             PROTOCOL, credentials->challenge, credentials->qport, guid[0], guid[1], name);
    struct oa_datagram *request = &shake->request;
    begin_request(request, "connect ");
    request->size +=
        oa_compress(info, request->bytes + request->size, OA_MAX_DATAGRAM - request->size);
}

/// Gives up when the socket's patience is at an end.
static bot_status shake_hands(struct oa_client *client, bot_error *error)
{
    struct oa_socket *udp = &client->udp;
    struct oa_credentials *credentials = &client->credentials;
    // It must differ from everyone else's. On a private server the client's number sees to that.
    uint64_t guid[2] = {0, udp->local_port};
    if (!udp->lockstep && getentropy(guid, sizeof guid) != 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot get random numbers: %s", strerror(errno));
    }
    // A client that repeats another's qport takes over its place. No two here share a port.
    credentials->qport = udp->local_port;

    struct handshake shake = {client, udp, .deadline = oa_socket_clock(udp) + udp->patience};
    begin_request(&shake.request, "getchallenge 1");
    bot_status status = exchange(&shake, "challengeResponse", &credentials->challenge, error);
    if (status) {
        return status;
    }
    write_connect(&shake, credentials, guid);
    shake.has_challenge = true;
    return exchange(&shake, "connectResponse", NULL, error);
}

// The connection

#define CLIENT_HEADER_SIZE 6

// So many commands and the farewell fit in one packet even if every byte takes the longest code,
// which spares us sending fragments.
#define MAX_UNDER_WAY 4
_Static_assert((MAX_UNDER_WAY * (OA_CLIENT_COMMAND_SIZE + 5) + 64) * OA_LONGEST_CODE / 8 <
                   OA_FRAGMENT_SIZE,
               "a packet has room for all the commands under way");

bot_status oa_client_connect(struct oa_client *client, bot_error *error)
{
    if (!(client->stream = oa_stream_create())) {
        return out_of_memory(error);
    }
    const char *demo_path = client->udp.options->demo_path;
    bot_status status = demo_path ? oa_demo_writer_open(demo_path, &client->demo, error) : BOT_OK;
    status = status ? status : shake_hands(client, error);
    client->connected = !status;
    return status;
}

static void add_command(struct oa_client *client, const char *text)
{
    snprintf(client->commands[++client->command_count % OA_KEPT_COMMANDS], OA_CLIENT_COMMAND_SIZE,
             "%s", text);
}

bool oa_client_command(struct oa_client *client, const char *text)
{
    bool has_room = client->command_count - client->commands_acknowledged < MAX_UNDER_WAY;
    if (has_room) {
        add_command(client, text);
    }
    return has_room;
}

void oa_client_say_goodbye(struct oa_client *client)
{
    if (client->connected) {
        // Nothing answers this, so it goes twice in case one is lost.
        add_command(client, "disconnect");
        oa_client_send(client, NULL, NULL);
        oa_client_send(client, NULL, NULL);
    }
    client->connected = false;
}

void oa_client_close(struct oa_client *client)
{
    oa_client_say_goodbye(client);
    oa_socket_close(&client->udp);
    oa_stream_destroy(client->stream);
    oa_demo_writer_close(client->demo);
}

static bot_status malformed(const struct oa_client *client, const char *fault, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_PROTOCOL, "%s sent a malformed message: %s", client->udp.peer,
                    fault);
}

/// Fails if one of the new commands sends us away.
static bot_status check_disconnect(struct oa_client *client, const struct oa_update *update,
                                   bot_error *error)
{
    for (uint32_t age = 0; age < update->new_commands; age++) {
        const char *command = oa_stream_command(client->stream, age);
        if (oa_accept_word(&command, "disconnect")) {
            char reason[BOT_TEXT_SIZE];
            oa_next_word(&command, reason, sizeof reason);
            oa_text_plain(reason, sizeof reason, reason);
            client->connected = false;
            return bot_fail(error, BOT_ERROR_CLOSED, "%s dropped us: %s", client->udp.peer,
                            *reason ? reason : "no reason given");
        }
    }
    return BOT_OK;
}

static bot_status read_message(struct oa_client *client, struct oa_update *update, bot_error *error)
{
    struct oa_inbox *inbox = &client->inbox;
    struct oa_reader reader = {&client->stream->decoder, inbox->message, inbox->size};
    uint32_t acknowledged = oa_read(&reader, 32);
    if (acknowledged > client->command_count || acknowledged < client->commands_acknowledged) {
        return malformed(client, "it miscounts our commands", error);
    }
    client->commands_acknowledged = acknowledged;
    oa_scramble(inbox->message, inbox->size, OA_SERVER_PLAIN_BYTES,
                (uint32_t)client->credentials.challenge ^ inbox->sequence,
                client->commands[acknowledged % OA_KEPT_COMMANDS]);

    bot_error fault;
    if (oa_stream_read(client->stream, inbox->sequence, inbox->message, inbox->size, update,
                       &fault)) {
        return fault.status == BOT_ERROR_PROTOCOL
                   ? malformed(client, fault.message, error)
                   : bot_fail(error, fault.status, "%s", fault.message);
    }
    client->in_step = update->snapshot != NULL;
    bot_status status = check_disconnect(client, update, error);
    return status || !client->demo
               ? status
               : oa_demo_writer_add(client->demo, inbox, client->stream, update, error);
}

bot_status oa_client_receive(struct oa_client *client, fsm_time patience, bool *heard,
                             struct oa_update *update, bot_error *error)
{
    struct oa_datagram datagram;
    bot_status status = oa_socket_receive(&client->udp, patience, &datagram, error);
    *update = (struct oa_update){0};
    *heard = datagram.size > 0;
    if (status || !*heard || oa_datagram_text(&datagram)) {
        return status; // Text is a late answer to the handshake.
    }
    enum oa_delivery delivery = oa_inbox_accept(&client->inbox, datagram.bytes, datagram.size);
    if (delivery == OA_DELIVERY_MALFORMED) {
        return malformed(client, "a packet has the wrong size", error);
    }
    return delivery == OA_DELIVERY_WHOLE ? read_message(client, update, error) : BOT_OK;
}

/// A move's fields are coded as changes from zero.
static void write_field(struct oa_writer *writer, uint32_t value, unsigned width, uint32_t key)
{
    oa_write(writer, value != 0, 1);
    if (value) {
        oa_write(writer, value ^ key, width);
    }
}

static void write_move(struct oa_writer *writer, const struct oa_client *client,
                       const struct oa_move *move)
{
    uint32_t key = client->stream->checksum_feed ^ client->inbox.sequence ^
                   oa_command_hash(oa_stream_command(client->stream, 0)) ^ (uint32_t)move->time;
    oa_write(writer, client->in_step ? OA_CLIENT_MOVE : OA_CLIENT_MOVE_AND_RESYNC, 8);
    oa_write(writer, 1, 8); // One move,
    oa_write(writer, 0, 1); // with its time in full,
    oa_write(writer, (uint32_t)move->time, 32);
    oa_write(writer, 1, 1); // and with fields.
    write_field(writer, move->pitch, 16, key);
    write_field(writer, move->yaw, 16, key);
    write_field(writer, 0, 16, key); // Roll.
    write_field(writer, (uint8_t)move->forward, 8, key);
    write_field(writer, (uint8_t)move->right, 8, key);
    write_field(writer, (uint8_t)move->up, 8, key);
    write_field(writer, move->buttons, 16, key);
    write_field(writer, move->weapon, 8, key);
}

static void write_commands(struct oa_writer *writer, const struct oa_client *client)
{
    for (uint32_t n = client->commands_acknowledged + 1; n <= client->command_count; n++) {
        oa_write(writer, OA_CLIENT_COMMAND, 8);
        oa_write(writer, n, 32);
        oa_write_string(writer, client->commands[n % OA_KEPT_COMMANDS]);
    }
}

bot_status oa_client_send(struct oa_client *client, const struct oa_move *move, bot_error *error)
{
    const struct oa_stream *stream = client->stream;
    uint32_t server_id =
        (uint32_t)oa_info_number(oa_stream_config(stream, OA_CONFIG_SYSTEM), "sv_serverid", 0);
    uint8_t packet[CLIENT_HEADER_SIZE + OA_FRAGMENT_SIZE];
    oa_put_u32(packet, ++client->sequence);
    oa_put_u16(packet + 4, client->credentials.qport);

    struct oa_writer writer = {.bytes = packet + CLIENT_HEADER_SIZE, .capacity = OA_FRAGMENT_SIZE};
    oa_write(&writer, server_id, 32);
    oa_write(&writer, client->inbox.sequence, 32);
    oa_write(&writer, stream->command_count, 32);
    write_commands(&writer, client);
    if (move && stream->has_gamestate) {
        write_move(&writer, client, move);
    }
    oa_write(&writer, OA_CLIENT_END, 8);

    size_t size = oa_writer_finish(&writer);
    oa_scramble(writer.bytes, size, OA_CLIENT_PLAIN_BYTES,
                (uint32_t)client->credentials.challenge ^ server_id ^ client->inbox.sequence,
                oa_stream_command(stream, 0));
    client->sent_at = oa_socket_clock(&client->udp);
    return oa_socket_send(&client->udp, packet, CLIENT_HEADER_SIZE + size, error);
}
