#include "connectors/openarena/client.h"

#include "bot/errors.h"
#include "connectors/openarena/bytes.h"

#include <stdio.h>

#define HEADER_SIZE 6

// So many commands and the farewell fit in one packet even if every byte takes the longest code,
// which spares us sending fragments.
#define MAX_UNDER_WAY 4
_Static_assert((MAX_UNDER_WAY * (OA_ORDER_SIZE + 5) + 64) * OA_LONGEST_CODE / 8 < OA_FRAGMENT_SIZE,
               "a packet has room for all the commands under way");

static bot_status knock(void *client, bot_error *error)
{
    return oa_client_send(client, NULL, error);
}

bot_status oa_client_connect(struct oa_client *client, bot_error *error)
{
    if (!(client->stream = oa_stream_create())) {
        return out_of_memory(error);
    }
    bot_status status =
        oa_handshake(&client->udp, &(struct oa_knock){knock, client}, &client->ticket, error);
    client->connected = !status;
    return status;
}

static void add_command(struct oa_client *client, const char *text)
{
    snprintf(client->commands[++client->command_count % OA_KEPT_COMMANDS], OA_ORDER_SIZE, "%s",
             text);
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
}

static bot_status malformed(const struct oa_client *client, const char *fault, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_PROTOCOL, "%s sent a malformed message: %s", client->udp.peer,
                    fault);
}

/// Fails if one of the new commands sends us away.
static bot_status heed_dismissal(struct oa_client *client, const struct oa_news *news,
                                 bot_error *error)
{
    for (uint32_t age = 0; age < news->new_commands; age++) {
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

static bot_status read_message(struct oa_client *client, struct oa_news *news, bot_error *error)
{
    struct oa_inbox *inbox = &client->inbox;
    struct oa_reader reader = {&client->stream->decoder, inbox->message, inbox->size};
    uint32_t acknowledged = oa_read(&reader, 32);
    if (acknowledged > client->command_count || acknowledged < client->commands_acknowledged) {
        return malformed(client, "it miscounts our commands", error);
    }
    client->commands_acknowledged = acknowledged;
    oa_scramble(inbox->message, inbox->size, OA_SERVER_PLAIN_BYTES,
                (uint32_t)client->ticket.challenge ^ inbox->sequence,
                client->commands[acknowledged % OA_KEPT_COMMANDS]);

    bot_error fault;
    if (oa_stream_read(client->stream, inbox->sequence, inbox->message, inbox->size, news,
                       &fault)) {
        return fault.status == BOT_ERROR_PROTOCOL
                   ? malformed(client, fault.message, error)
                   : bot_fail(error, fault.status, "%s", fault.message);
    }
    client->in_step = news->snapshot != NULL;
    return heed_dismissal(client, news, error);
}

bot_status oa_client_receive(struct oa_client *client, fsm_time patience, bool *heard,
                             struct oa_news *news, bot_error *error)
{
    struct oa_datagram datagram;
    bot_status status = oa_socket_receive(&client->udp, patience, &datagram, error);
    *news = (struct oa_news){0};
    *heard = datagram.size > 0;
    if (status || !*heard || oa_datagram_text(&datagram)) {
        return status; // Text is a late answer to the handshake.
    }
    enum oa_delivery delivery = oa_inbox_accept(&client->inbox, datagram.bytes, datagram.size);
    if (delivery == OA_DELIVERY_MALFORMED) {
        return malformed(client, "a packet has the wrong size", error);
    }
    return delivery == OA_DELIVERY_WHOLE ? read_message(client, news, error) : BOT_OK;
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
    uint8_t packet[HEADER_SIZE + OA_FRAGMENT_SIZE];
    oa_put_u32(packet, ++client->sequence);
    oa_put_u16(packet + 4, client->ticket.qport);

    struct oa_writer writer = {.bytes = packet + HEADER_SIZE, .capacity = OA_FRAGMENT_SIZE};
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
                (uint32_t)client->ticket.challenge ^ server_id ^ client->inbox.sequence,
                oa_stream_command(stream, 0));
    client->sent_at = oa_socket_clock(&client->udp);
    return oa_socket_send(&client->udp, packet, HEADER_SIZE + size, error);
}
