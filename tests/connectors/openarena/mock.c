#include "tests/connectors/openarena/mock.h"

#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/protocol/stream.h"

#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#define CHALLENGE (-1234567)
#define CHECKSUM_FEED 0x5eed1234U

static void write_value(struct oa_writer *writer, uint32_t bits, struct oa_field field)
{
    if (field.width == OA_FLOAT) {
        oa_write(writer, 1, 1);
    }
    oa_write(writer, bits, field.width == OA_FLOAT ? 32 : (unsigned)abs(field.width));
}

static uint32_t value_of(const void *state, struct oa_field field)
{
    uint32_t bits = 0;
    if (field.offset != OA_UNUSED) {
        memcpy(&bits, (const char *)state + field.offset, sizeof bits);
    }
    return bits;
}

void mock_write_entity(struct oa_writer *writer, const struct oa_entity *entity)
{
    oa_write(writer, 0, 1);
    oa_write(writer, 1, 1);
    oa_write(writer, OA_ENTITY_FIELDS, 8);
    for (size_t i = 0; i < OA_ENTITY_FIELDS; i++) {
        uint32_t bits = value_of(entity, oa_entity_fields[i]);
        oa_write(writer, 1, 1);
        oa_write(writer, bits != 0, 1);
        if (bits) {
            write_value(writer, bits, oa_entity_fields[i]);
        }
    }
}

void mock_write_player(struct oa_writer *writer, const struct oa_player *player)
{
    oa_write(writer, OA_PLAYER_FIELDS, 8);
    for (size_t i = 0; i < OA_PLAYER_FIELDS; i++) {
        oa_write(writer, 1, 1);
        write_value(writer, value_of(player, oa_player_fields[i]), oa_player_fields[i]);
    }
    oa_write(writer, 1, 1);
    const int32_t *arrays[] = {player->stats, player->tallies, player->ammo, player->powerups};
    for (size_t array = 0; array < 4; array++) {
        oa_write(writer, 1, 1);
        oa_write(writer, 0xffff, 16);
        for (size_t i = 0; i < 16; i++) {
            oa_write(writer, (uint32_t)arrays[array][i], array == 3 ? 32 : 16);
        }
    }
}

void mock_send_datagram(struct mock *mock, const void *bytes, size_t size)
{
    sendto(mock->fd, bytes, size, 0, (struct sockaddr *)&mock->client, sizeof mock->client);
}

void mock_tell(struct mock *mock, const char *command)
{
    mock->told[++mock->told_count % OA_KEPT_COMMANDS] = command;
}

static void begin_message(struct mock *mock, struct oa_writer *writer, uint32_t opcode)
{
    oa_write(writer, mock->heard_count, 32);
    for (uint32_t n = mock->told_acknowledged + 1; n <= mock->told_count; n++) {
        oa_write(writer, OA_SERVER_COMMAND, 8);
        oa_write(writer, n, 32);
        oa_write_string(writer, mock->told[n % OA_KEPT_COMMANDS]);
    }
    oa_write(writer, opcode, 8);
}

/// Everything goes as fragments, if only one.
static void send_message(struct mock *mock, struct oa_writer *writer)
{
    oa_write(writer, OA_SERVER_END, 8);
    size_t size = oa_writer_finish(writer);
    oa_scramble(writer->bytes, size, OA_SERVER_PLAIN_BYTES, (uint32_t)CHALLENGE ^ ++mock->sequence,
                mock->heard[mock->heard_count % OA_KEPT_COMMANDS]);
    for (size_t offset = 0; offset <= size; offset += OA_FRAGMENT_SIZE) {
        size_t length = size - offset < OA_FRAGMENT_SIZE ? size - offset : OA_FRAGMENT_SIZE;
        uint8_t packet[OA_MAX_DATAGRAM];
        oa_put_u32(packet, mock->sequence | OA_FRAGMENT_BIT);
        oa_put_u16(packet + 4, (uint32_t)offset);
        oa_put_u16(packet + 6, (uint32_t)length);
        memcpy(packet + 8, writer->bytes + offset, length);
        mock_send_datagram(mock, packet, 8 + length);
    }
}

static void write_entities(struct oa_writer *writer, const struct oa_entity *entities,
                           uint32_t opcode)
{
    for (uint32_t number = 0; number < OA_ENTITY_NUMBERS; number++) {
        if (entities[number].type) {
            oa_write(writer, opcode, opcode ? 8 : 0);
            oa_write(writer, number, 10);
            mock_write_entity(writer, &entities[number]);
        }
    }
}

void mock_send_gamestate(struct mock *mock)
{
    struct oa_writer writer = {(uint8_t[OA_MAX_MESSAGE]){0}, OA_MAX_MESSAGE};
    begin_message(mock, &writer, OA_SERVER_GAMESTATE);
    oa_write(&writer, mock->told_count, 32);
    for (uint32_t i = 0; i < OA_CONFIG_COUNT; i++) {
        if (mock->configs[i]) {
            oa_write(&writer, OA_SERVER_CONFIG, 8);
            oa_write(&writer, i, 16);
            oa_write_string(&writer, mock->configs[i]);
        }
    }
    write_entities(&writer, mock->baselines, OA_SERVER_BASELINE);
    oa_write(&writer, OA_SERVER_END, 8);
    oa_write(&writer, MOCK_OWN_SLOT, 32);
    oa_write(&writer, CHECKSUM_FEED, 32);
    send_message(mock, &writer);
}

void mock_send_snapshot(struct mock *mock)
{
    struct oa_writer writer = {(uint8_t[OA_MAX_MESSAGE]){0}, OA_MAX_MESSAGE};
    begin_message(mock, &writer, OA_SERVER_SNAPSHOT);
    oa_write(&writer, (uint32_t)(mock->time += 50), 32);
    oa_write(&writer, 0, 8);
    oa_write(&writer, mock->flags, 8);
    oa_write(&writer, 0, 8);
    mock_write_player(&writer, &mock->player);
    write_entities(&writer, mock->entities, 0);
    oa_write(&writer, OA_ENTITY_NONE, 10);
    send_message(mock, &writer);
}

static uint32_t read_field(struct oa_reader *reader, unsigned width, uint32_t key)
{
    return oa_read(reader, 1) ? oa_read(reader, width) ^ key : 0;
}

static void read_move(struct mock *mock, struct oa_reader *reader, uint32_t key)
{
    struct oa_move *move = &mock->move;
    oa_read(reader, 8);
    oa_read(reader, 1);
    move->time = oa_read_signed(reader, 32);
    key ^= CHECKSUM_FEED ^ (uint32_t)move->time;
    oa_read(reader, 1);
    move->pitch = (uint16_t)read_field(reader, 16, key);
    move->yaw = (uint16_t)read_field(reader, 16, key);
    read_field(reader, 16, key);
    move->forward = (int8_t)read_field(reader, 8, key);
    move->right = (int8_t)read_field(reader, 8, key);
    move->up = (int8_t)read_field(reader, 8, key);
    move->buttons = (uint16_t)read_field(reader, 16, key);
    move->weapon = (uint8_t)read_field(reader, 8, key);
}

static void read_packet(struct mock *mock, struct oa_datagram *packet)
{
    struct oa_reader reader = {&mock->decoder, packet->bytes + 6, packet->size - 6};
    mock->server_id = oa_read(&reader, 32);
    uint32_t acknowledged = oa_read(&reader, 32);
    mock->told_acknowledged = oa_read(&reader, 32);
    const char *text = mock->told[mock->told_acknowledged % OA_KEPT_COMMANDS];
    oa_scramble(packet->bytes + 6, reader.size, OA_CLIENT_PLAIN_BYTES,
                (uint32_t)CHALLENGE ^ mock->server_id ^ acknowledged, text);
    uint32_t opcode;
    while ((opcode = oa_read(&reader, 8)) == OA_CLIENT_COMMAND) {
        mock->heard_count = oa_read(&reader, 32);
        oa_read_string(&reader, mock->heard[mock->heard_count % OA_KEPT_COMMANDS],
                       OA_CLIENT_COMMAND_SIZE);
    }
    if (opcode != OA_CLIENT_END) {
        mock->move_opcode = opcode;
        read_move(mock, &reader, acknowledged ^ oa_command_hash(text));
    }
}

static bool receive(struct mock *mock, struct oa_datagram *datagram, int patience_ms)
{
    if (poll(&(struct pollfd){.fd = mock->fd, .events = POLLIN}, 1, patience_ms) <= 0) {
        return false;
    }
    datagram->size =
        (size_t)recvfrom(mock->fd, datagram->bytes, OA_MAX_DATAGRAM, 0,
                         (struct sockaddr *)&mock->client, &(socklen_t){sizeof mock->client});
    datagram->bytes[datagram->size] = '\0';
    return true;
}

static void reply(struct mock *mock, const char *text)
{
    char datagram[OA_MAX_DATAGRAM];
    if (text && mock->deaf_for-- <= 0) {
        mock_send_datagram(mock, datagram,
                           (size_t)snprintf(datagram, sizeof datagram, "\xff\xff\xff\xff%s", text));
    }
}

static void answer_joiner(struct mock *mock, struct oa_datagram *datagram)
{
    const char *text = oa_datagram_text(datagram);
    if (text) {
        reply(mock,
              oa_accept_word(&text, "getchallenge") ? mock->challenge_reply : mock->connect_reply);
        return;
    }
    read_packet(mock, datagram);
    if (mock->grants_team && strcmp(mock->heard[mock->heard_count], "team blue") == 0) {
        mock->player.tallies[OA_TALLY_TEAM] = BOT_TEAM_BLUE;
        mock_tell(mock, "cs 546 \"n\\Botwright\\t\\2\"");
    }
    if (mock->server_id) {
        mock_send_snapshot(mock);
    } else {
        mock_send_gamestate(mock);
    }
}

static _Atomic bool joining;

static void *serve_joiner(void *mock)
{
    for (struct oa_datagram datagram; joining;) {
        if (receive(mock, &datagram, 2)) {
            answer_joiner(mock, &datagram);
        }
    }
    return NULL;
}

bot_status mock_admit(struct mock *mock)
{
    pthread_t thread;
    joining = true;
    ck_assert_int_eq(pthread_create(&thread, NULL, serve_joiner, mock), 0);
    bot_status status = bot_connect(mock->url, &mock->options, &mock->connector, &mock->error);
    joining = false;
    pthread_join(thread, NULL);
    return status;
}

struct mock *mock_create(void)
{
    static struct mock mock = {
        .configs = {[OA_CONFIG_SERVER] = "\\mapname\\room\\g_gametype\\0\\sv_floodProtect\\0",
                    [OA_CONFIG_SYSTEM] = "\\sv_serverid\\77\\sv_pure\\0",
                    [OA_CONFIG_GAME] = "baseoa-1",
                    [OA_CONFIG_ITEMS] = "0010000000000000000000000000100",
                    [OA_CONFIG_PLAYERS + MOCK_OWN_SLOT] = "n\\Botwright\\t\\0",
                    [OA_CONFIG_PLAYERS + MOCK_RIVAL_SLOT] = "n\\^1Ri^2val\\t\\0"},
        .baselines[MOCK_ARMOUR] = {.type = OA_TYPE_ITEM, .model = 2, .motion.base = {-50, 0, 15}},
        .player = {.origin = {0, 0, 24},
                   .eye_height = 26,
                   .gravity = 800,
                   .run_speed = 320,
                   .ground = OA_ENTITY_WORLD,
                   .weapon = 2,
                   .stats = {125, 0, 0, 6, 0, 0, 0, 100},
                   .ammo = {0, -1, 100}},
        .time = 9000,
        .challenge_reply = "challengeResponse -1234567 1 71",
        .connect_reply = "connectResponse -1234567",
        .told = {""},
    };
    map_install();
    oa_decoder_init(&mock.decoder);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    mock.fd = socket(AF_INET, SOCK_DGRAM, 0);
    ck_assert_int_eq(bind(mock.fd, (struct sockaddr *)&address, sizeof address), 0);
    getsockname(mock.fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    snprintf(mock.url, sizeof mock.url, "openarena://127.0.0.1:%u", ntohs(address.sin_port));
    return &mock;
}

bot_status mock_sense(struct mock *mock)
{
    return mock->connector.sense(mock->connector.user, &mock->seen, &mock->error);
}

struct mock *mock_join(struct mock *mock)
{
    ck_assert_msg(!mock_admit(mock) && !mock_sense(mock), "%s", mock->error.message);
    return mock;
}

const bot_observation *mock_tick(struct mock *mock)
{
    mock_send_snapshot(mock);
    ck_assert_msg(!mock_sense(mock), "%s", mock->error.message);
    return &mock->seen;
}

static void read_packets(struct mock *mock)
{
    struct oa_datagram datagram;
    ck_assert(receive(mock, &datagram, 5000));
    do {
        read_packet(mock, &datagram);
    } while (receive(mock, &datagram, 0));
}

const struct oa_move *mock_act(struct mock *mock, bot_command command)
{
    ck_assert_int_eq(mock->connector.act(mock->connector.user, &command, &mock->error), BOT_OK);
    read_packets(mock);
    return &mock->move;
}

void mock_leave(struct mock *mock)
{
    mock->connector.close(mock->connector.user);
    read_packets(mock);
}

const char *mock_events(const struct mock *mock)
{
    static char text[1024];
    size_t used = 0;
    *text = '\0';
    for (size_t i = 0; i < mock->seen.event_count && used < sizeof text; i++) {
        const bot_event *event = &mock->seen.events[i];
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s:%s:%d", i ? " " : "",
                                 bot_event_name(event->kind), event->name, event->amount);
    }
    return text;
}
