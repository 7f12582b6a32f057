#include "connectors/openarena/stream.h"

#include "connectors/openarena/delta.h"

#include <stdlib.h>
#include <string.h>

#define ENTITY_NUMBER_BITS 10

static const char out_of_memory[] = "out of memory";

struct oa_stream *oa_stream_create(void)
{
    struct oa_stream *stream = calloc(1, sizeof *stream);
    if (stream) {
        oa_decoder_init(&stream->decoder);
    }
    return stream;
}

static void forget_level(struct oa_stream *stream)
{
    for (size_t i = 0; i < OA_CONFIG_COUNT; i++) {
        free(stream->configs[i]);
        stream->configs[i] = NULL;
    }
    for (size_t i = 0; i < OA_KEPT_SNAPSHOTS; i++) {
        stream->snapshots[i].sequence = 0;
    }
    memset(stream->baselines, 0, sizeof stream->baselines);
}

void oa_stream_destroy(struct oa_stream *stream)
{
    if (stream) {
        forget_level(stream);
        free(stream);
    }
}

const char *oa_stream_config(const struct oa_stream *stream, int index)
{
    return stream->configs[index] ? stream->configs[index] : "";
}

const char *oa_stream_command(const struct oa_stream *stream, uint32_t age)
{
    return stream->commands[(stream->command_count - age) % OA_KEPT_COMMANDS];
}

static void set_config(struct oa_stream *stream, struct oa_reader *reader, int32_t index,
                       const char *text)
{
    if (index < 0 || index >= OA_CONFIG_COUNT) {
        oa_reader_fail(reader, "a configuration string's number is out of range");
        return;
    }
    free(stream->configs[index]);
    stream->configs[index] = strdup(text);
    if (!stream->configs[index]) {
        oa_reader_fail(reader, out_of_memory);
    }
}

/// Carries out a command that sets a configuration string, whole or piece by piece.
static void follow_config(struct oa_stream *stream, struct oa_reader *reader, const char *command)
{
    bool whole = oa_accept_word(&command, "cs");
    bool first = whole || oa_accept_word(&command, "bcs0");
    bool last = whole || oa_accept_word(&command, "bcs2");
    if (!first && !last && !oa_accept_word(&command, "bcs1")) {
        return;
    }
    int32_t index = oa_next_number(&command);
    size_t used = first ? 0 : strlen(stream->pieces);
    if (used + strlen(command) >= sizeof stream->pieces) {
        oa_reader_fail(reader, "a configuration string is too long");
        return;
    }
    oa_next_word(&command, stream->pieces + used, sizeof stream->pieces - used);
    if (last) {
        set_config(stream, reader, index, stream->pieces);
    }
}

static void read_command(struct oa_stream *stream, struct oa_reader *reader, struct oa_news *news)
{
    uint32_t number = oa_read(reader, 32);
    char text[OA_COMMAND_SIZE];
    oa_read_string(reader, text, sizeof text);
    if (reader->fault || number <= stream->command_count) {
        return; // The server repeats a command until it hears that we have it.
    }
    if (stream->has_gamestate && number != stream->command_count + 1) {
        oa_reader_fail(reader, "a command was left out");
    } else if (++news->new_commands > OA_KEPT_COMMANDS) {
        oa_reader_fail(reader, "it holds too many commands");
    } else {
        stream->command_count = number;
        memcpy(stream->commands[number % OA_KEPT_COMMANDS], text, strlen(text) + 1);
        follow_config(stream, reader, text);
    }
}

static void read_gamestate_entry(struct oa_stream *stream, struct oa_reader *reader,
                                 uint32_t opcode)
{
    if (opcode == OA_SERVER_CONFIG) {
        int32_t index = (int32_t)oa_read(reader, 16);
        char text[OA_CONFIG_SIZE];
        oa_read_string(reader, text, sizeof text);
        set_config(stream, reader, index, text);
    } else if (opcode == OA_SERVER_BASELINE) {
        struct oa_entity entity = {.number = (int32_t)oa_read(reader, ENTITY_NUMBER_BITS)};
        oa_read_entity(reader, &entity);
        stream->baselines[entity.number] = entity;
    } else {
        oa_reader_fail(reader, "the gamestate has an entry of an unknown kind");
    }
}

static void read_gamestate(struct oa_stream *stream, struct oa_reader *reader, struct oa_news *news)
{
    forget_level(stream);
    uint32_t command_count = oa_read(reader, 32);
    if (command_count != stream->command_count) {
        stream->command_count = command_count;
        news->new_commands = 0;
    }
    for (uint32_t opcode; !reader->fault && (opcode = oa_read(reader, 8)) != OA_SERVER_END;) {
        read_gamestate_entry(stream, reader, opcode);
    }
    uint32_t slot = oa_read(reader, 32);
    if (slot >= OA_SLOTS) {
        oa_reader_fail(reader, "our slot is out of range");
    }
    stream->slot = (int32_t)(slot % OA_SLOTS);
    stream->checksum_feed = oa_read(reader, 32);
    stream->has_gamestate = news->gamestate = true;
    news->snapshot = NULL;
}

static void add_entity(struct oa_reader *reader, struct oa_snapshot *snapshot,
                       const struct oa_entity *entity)
{
    if (snapshot->entity_count == OA_SNAPSHOT_ENTITIES) {
        oa_reader_fail(reader, "a snapshot has too many entities");
    } else {
        snapshot->entities[snapshot->entity_count++] = *entity;
    }
}

/// Merges the entities that the message mentions with those of `base`, which carry over.
static void read_entities(const struct oa_stream *stream, struct oa_reader *reader,
                          const struct oa_snapshot *base, struct oa_snapshot *snapshot)
{
    size_t old = 0, old_count = base ? base->entity_count : 0;
    snapshot->entity_count = 0;
    for (int32_t previous = -1; !reader->fault;) {
        int32_t number = (int32_t)oa_read(reader, ENTITY_NUMBER_BITS);
        if (number <= previous) {
            oa_reader_fail(reader, "a snapshot's entities are out of order");
        }
        while (old < old_count && base->entities[old].number < number) {
            add_entity(reader, snapshot, &base->entities[old++]);
        }
        if (number == OA_ENTITY_NONE) {
            return;
        }
        bool in_base = old < old_count && base->entities[old].number == number;
        struct oa_entity entity = in_base ? base->entities[old++] : stream->baselines[number];
        entity.number = previous = number;
        if (oa_read_entity(reader, &entity)) {
            add_entity(reader, snapshot, &entity);
        }
    }
}

static const struct oa_snapshot *find_base(const struct oa_stream *stream, uint32_t sequence,
                                           uint32_t distance)
{
    if (distance == 0 || distance >= OA_KEPT_SNAPSHOTS || distance >= sequence) {
        return NULL;
    }
    const struct oa_snapshot *base = &stream->snapshots[(sequence - distance) % OA_KEPT_SNAPSHOTS];
    return base->sequence == sequence - distance ? base : NULL;
}

static void read_snapshot(struct oa_stream *stream, struct oa_reader *reader, uint32_t sequence,
                          struct oa_news *news)
{
    struct oa_snapshot *snapshot = &stream->snapshots[sequence % OA_KEPT_SNAPSHOTS];
    snapshot->time = oa_read_signed(reader, 32);
    uint32_t distance = oa_read(reader, 8);
    snapshot->flags = oa_read(reader, 8);
    for (uint32_t area_masks = oa_read(reader, 8); area_masks > 0; area_masks--) {
        oa_read(reader, 8);
    }
    const struct oa_snapshot *base = find_base(stream, sequence, distance);
    snapshot->player = base ? base->player : (struct oa_player){0};
    oa_read_player(reader, &snapshot->player);
    read_entities(stream, reader, base, snapshot);

    // Without its base a snapshot can be read past, but says nothing.
    bool usable = (base || distance == 0) && stream->has_gamestate;
    snapshot->sequence = usable ? sequence : 0;
    news->snapshot = usable ? snapshot : NULL;
}

bot_status oa_stream_read(struct oa_stream *stream, uint32_t sequence, const uint8_t *message,
                          size_t size, struct oa_news *news, bot_error *error)
{
    struct oa_reader reader = {.decoder = &stream->decoder, .bytes = message, .size = size};
    *news = (struct oa_news){0};
    oa_read(&reader, 32); // The count of our own commands, which is the client's business.
    for (uint32_t opcode; !reader.fault && (opcode = oa_read(&reader, 8)) != OA_SERVER_END;) {
        if (opcode == OA_SERVER_COMMAND) {
            read_command(stream, &reader, news);
        } else if (opcode == OA_SERVER_GAMESTATE) {
            read_gamestate(stream, &reader, news);
        } else if (opcode == OA_SERVER_SNAPSHOT) {
            read_snapshot(stream, &reader, sequence, news);
        } else if (opcode != OA_SERVER_PADDING) {
            oa_reader_fail(&reader, "it has a part of an unknown kind");
        }
    }
    news->bytes_read = reader.bit / 8 + 1;
    if (reader.fault) {
        bot_status status = reader.fault == out_of_memory ? BOT_ERROR_MEMORY : BOT_ERROR_PROTOCOL;
        return bot_fail(error, status, "%s", reader.fault);
    }
    return BOT_OK;
}
