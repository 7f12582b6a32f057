// Decoding the server's messages: gamestates, commands and snapshots.
#include "connectors/openarena/protocol/stream.h"

#include "connectors/openarena/common/little_endian.h"

#include <stdlib.h>
#include <string.h>

// Entities and the player, as changes from an earlier state

#define ENTITY(member) (int)offsetof(struct oa_entity, member)
#define PLAYER(member) (int)offsetof(struct oa_player, member)

// Beside each field stands the name by which the game's modders know it.
const struct oa_field oa_entity_fields[OA_ENTITY_FIELDS] = {
    {ENTITY(motion.time), 32},           // pos.trTime
    {ENTITY(motion.base.x), OA_FLOAT},   // pos.trBase[0]
    {ENTITY(motion.base.y), OA_FLOAT},   // pos.trBase[1]
    {ENTITY(motion.delta.x), OA_FLOAT},  // pos.trDelta[0]
    {ENTITY(motion.delta.y), OA_FLOAT},  // pos.trDelta[1]
    {ENTITY(motion.base.z), OA_FLOAT},   // pos.trBase[2]
    {ENTITY(turning.base.y), OA_FLOAT},  // apos.trBase[1]
    {ENTITY(motion.delta.z), OA_FLOAT},  // pos.trDelta[2]
    {ENTITY(turning.base.x), OA_FLOAT},  // apos.trBase[0]
    {ENTITY(event), 10},                 // event
    {OA_UNUSED, OA_FLOAT},               // angles2[1]
    {ENTITY(type), 8},                   // eType
    {OA_UNUSED, 8},                      // torsoAnim
    {ENTITY(parameter), 8},              // eventParm
    {OA_UNUSED, 8},                      // legsAnim
    {OA_UNUSED, 10},                     // groundEntityNum
    {ENTITY(motion.type), 8},            // pos.trType
    {ENTITY(flags), 19},                 // eFlags
    {ENTITY(other), 10},                 // otherEntityNum
    {ENTITY(weapon), 8},                 // weapon
    {ENTITY(player), 8},                 // clientNum
    {OA_UNUSED, OA_FLOAT},               // angles[1]
    {ENTITY(motion.duration), 32},       // pos.trDuration
    {ENTITY(turning.type), 8},           // apos.trType
    {OA_UNUSED, OA_FLOAT},               // origin[0]
    {OA_UNUSED, OA_FLOAT},               // origin[1]
    {OA_UNUSED, OA_FLOAT},               // origin[2]
    {ENTITY(box), 24},                   // solid
    {ENTITY(powerups), 16},              // powerups
    {ENTITY(model), 8},                  // modelindex
    {ENTITY(other2), 10},                // otherEntityNum2
    {OA_UNUSED, 8},                      // loopSound
    {OA_UNUSED, 8},                      // generic1
    {ENTITY(lift), OA_FLOAT},            // origin2[2]
    {OA_UNUSED, OA_FLOAT},               // origin2[0]
    {OA_UNUSED, OA_FLOAT},               // origin2[1]
    {ENTITY(dropped), 8},                // modelindex2
    {OA_UNUSED, OA_FLOAT},               // angles[0]
    {OA_UNUSED, 32},                     // time
    {ENTITY(turning.time), 32},          // apos.trTime
    {ENTITY(turning.duration), 32},      // apos.trDuration
    {ENTITY(turning.base.z), OA_FLOAT},  // apos.trBase[2]
    {ENTITY(turning.delta.x), OA_FLOAT}, // apos.trDelta[0]
    {ENTITY(turning.delta.y), OA_FLOAT}, // apos.trDelta[1]
    {ENTITY(turning.delta.z), OA_FLOAT}, // apos.trDelta[2]
    {OA_UNUSED, 32},                     // time2
    {OA_UNUSED, OA_FLOAT},               // angles[2]
    {OA_UNUSED, OA_FLOAT},               // angles2[0]
    {OA_UNUSED, OA_FLOAT},               // angles2[2]
    {OA_UNUSED, 32},                     // constantLight
    {OA_UNUSED, 16},                     // frame
};

const struct oa_field oa_player_fields[OA_PLAYER_FIELDS] = {
    {PLAYER(move_time), 32},          // commandTime
    {PLAYER(origin.x), OA_FLOAT},     // origin[0]
    {PLAYER(origin.y), OA_FLOAT},     // origin[1]
    {PLAYER(stride), 8},              // bobCycle
    {PLAYER(velocity.x), OA_FLOAT},   // velocity[0]
    {PLAYER(velocity.y), OA_FLOAT},   // velocity[1]
    {PLAYER(yaw), OA_FLOAT},          // viewangles[1]
    {PLAYER(pitch), OA_FLOAT},        // viewangles[0]
    {OA_UNUSED, -16},                 // weaponTime
    {PLAYER(origin.z), OA_FLOAT},     // origin[2]
    {PLAYER(velocity.z), OA_FLOAT},   // velocity[2]
    {OA_UNUSED, 8},                   // legsTimer
    {OA_UNUSED, -16},                 // pm_time
    {PLAYER(event_count), 16},        // eventSequence
    {OA_UNUSED, 8},                   // torsoAnim
    {PLAYER(keys), 4},                // movementDir
    {PLAYER(events[0]), 8},           // events[0]
    {PLAYER(legs), 8},                // legsAnim
    {PLAYER(events[1]), 8},           // events[1]
    {PLAYER(body_flags), 16},         // pm_flags
    {PLAYER(ground), 10},             // groundEntityNum
    {OA_UNUSED, 4},                   // weaponstate
    {PLAYER(flags), 16},              // eFlags
    {PLAYER(outside_event), 10},      // externalEvent
    {PLAYER(gravity), 16},            // gravity
    {PLAYER(run_speed), 16},          // speed
    {PLAYER(yaw_offset), 16},         // delta_angles[1]
    {PLAYER(outside_parameter), 8},   // externalEventParm
    {PLAYER(eye_height), -8},         // viewheight
    {PLAYER(damage_count), 8},        // damageEvent
    {PLAYER(damage_yaw), 8},          // damageYaw
    {PLAYER(damage_pitch), 8},        // damagePitch
    {PLAYER(damage), 8},              // damageCount
    {OA_UNUSED, 8},                   // generic1
    {PLAYER(body), 8},                // pm_type
    {PLAYER(pitch_offset), 16},       // delta_angles[0]
    {OA_UNUSED, 16},                  // delta_angles[2]
    {OA_UNUSED, 12},                  // torsoTimer
    {PLAYER(event_parameters[0]), 8}, // eventParms[0]
    {PLAYER(event_parameters[1]), 8}, // eventParms[1]
    {PLAYER(number), 8},              // clientNum
    {PLAYER(weapon), 5},              // weapon
    {OA_UNUSED, OA_FLOAT},            // viewangles[2]
    {OA_UNUSED, OA_FLOAT},            // grapplePoint[0]
    {OA_UNUSED, OA_FLOAT},            // grapplePoint[1]
    {OA_UNUSED, OA_FLOAT},            // grapplePoint[2]
    {PLAYER(jump_pad), 10},           // jumppad_ent
    {OA_UNUSED, 16},                  // loopSound
};

static float read_float(struct oa_reader *reader)
{
    bool is_small_integer = !oa_read(reader, 1);
    return is_small_integer ? (float)oa_read(reader, 13) - 4096
                            : oa_float_from_bits(oa_read(reader, 32));
}

/// `value` is four bytes long, as every field is.
static void store(void *state, struct oa_field field, const void *value)
{
    if (field.offset != OA_UNUSED) {
        memcpy((char *)state + field.offset, value, 4);
    }
}

static void read_field(struct oa_reader *reader, void *state, struct oa_field field)
{
    if (field.width == OA_FLOAT) {
        float value = read_float(reader);
        if (field.offset != OA_UNUSED && !oa_float_is_sane(value)) {
            oa_reader_fail(reader, "a coordinate is out of range");
        }
        store(state, field, &value);
    } else {
        unsigned width = (unsigned)abs(field.width);
        int32_t value =
            field.width < 0 ? oa_read_signed(reader, width) : (int32_t)oa_read(reader, width);
        store(state, field, &value);
    }
}

static size_t read_field_count(struct oa_reader *reader, size_t most)
{
    size_t count = oa_read(reader, 8);
    if (count > most) {
        oa_reader_fail(reader, "a state has too many fields");
        return 0;
    }
    return count;
}

/// Applies the changes to `entity`. Returns false if it has been removed.
static bool oa_read_entity(struct oa_reader *reader, struct oa_entity *entity)
{
    if (oa_read(reader, 1)) {
        return false;
    }
    bool has_changes = oa_read(reader, 1);
    size_t count = has_changes ? read_field_count(reader, OA_ENTITY_FIELDS) : 0;
    for (size_t i = 0; i < count; i++) {
        bool changed = oa_read(reader, 1);
        bool non_zero = changed && oa_read(reader, 1);
        if (non_zero) {
            read_field(reader, entity, oa_entity_fields[i]);
        } else if (changed) {
            store(entity, oa_entity_fields[i], &(int32_t){0});
        }
    }
    return true;
}

static void read_array(struct oa_reader *reader, int32_t values[static 16], unsigned width)
{
    uint32_t changed = oa_read(reader, 1) ? oa_read(reader, 16) : 0;
    for (size_t i = 0; i < 16; i++) {
        if (changed >> i & 1) {
            values[i] = oa_read_signed(reader, width);
        }
    }
}

/// Applies the changes to `player`.
static void oa_read_player(struct oa_reader *reader, struct oa_player *player)
{
    size_t count = read_field_count(reader, OA_PLAYER_FIELDS);
    for (size_t i = 0; i < count; i++) {
        if (oa_read(reader, 1)) {
            read_field(reader, player, oa_player_fields[i]);
        }
    }
    if (oa_read(reader, 1)) {
        read_array(reader, player->stats, 16);
        read_array(reader, player->tallies, 16);
        read_array(reader, player->ammo, 16);
        read_array(reader, player->powerups, 32);
    }
}

// Messages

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

static void read_command(struct oa_stream *stream, struct oa_reader *reader,
                         struct oa_update *update)
{
    uint32_t number = oa_read(reader, 32);
    char text[OA_COMMAND_SIZE];
    oa_read_string(reader, text, sizeof text);
    if (reader->fault || number <= stream->command_count) {
        return; // The server repeats a command until it hears that we have it.
    }
    if (stream->has_gamestate && !stream->is_demo && number != stream->command_count + 1) {
        oa_reader_fail(reader, "a command was left out");
    } else if (++update->new_commands > OA_KEPT_COMMANDS) {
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

static void read_gamestate(struct oa_stream *stream, struct oa_reader *reader,
                           struct oa_update *update)
{
    forget_level(stream);
    uint32_t command_count = oa_read(reader, 32);
    if (command_count != stream->command_count) {
        stream->command_count = command_count;
        update->new_commands = 0;
    }
    for (uint32_t opcode; !reader->fault && (opcode = oa_read(reader, 8)) != OA_SERVER_END;) {
        read_gamestate_entry(stream, reader, opcode);
    }
    uint32_t player_number = oa_read(reader, 32);
    if (player_number >= OA_PLAYER_NUMBERS) {
        oa_reader_fail(reader, "our slot is out of range");
    }
    stream->player_number = (int32_t)(player_number % OA_PLAYER_NUMBERS);
    stream->checksum_feed = oa_read(reader, 32);
    stream->has_gamestate = update->gamestate = true;
    update->snapshot = NULL;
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
                          struct oa_update *update)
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
    update->lacks_base = !base && distance != 0;
    bool usable = !update->lacks_base && stream->has_gamestate;
    snapshot->sequence = usable ? sequence : 0;
    update->snapshot = usable ? snapshot : NULL;
}

bot_status oa_stream_read(struct oa_stream *stream, uint32_t sequence, const uint8_t *message,
                          size_t size, struct oa_update *update, bot_error *error)
{
    struct oa_reader reader = {.decoder = &stream->decoder, .bytes = message, .size = size};
    *update = (struct oa_update){0};
    oa_read(&reader, 32); // The count of our own commands, which is the client's business.
    update->body_bit = reader.bit;
    for (uint32_t opcode; !reader.fault && (opcode = oa_read(&reader, 8)) != OA_SERVER_END;) {
        if (opcode == OA_SERVER_COMMAND) {
            read_command(stream, &reader, update);
            update->body_bit = reader.bit;
        } else if (opcode == OA_SERVER_GAMESTATE) {
            read_gamestate(stream, &reader, update);
        } else if (opcode == OA_SERVER_SNAPSHOT) {
            read_snapshot(stream, &reader, sequence, update);
        } else if (opcode != OA_SERVER_PADDING) {
            oa_reader_fail(&reader, "it has a part of an unknown kind");
        }
    }
    update->end_bit = reader.bit;
    update->bytes_read = reader.bit / 8 + 1;
    if (reader.fault) {
        bot_status status = reader.fault == out_of_memory ? BOT_ERROR_MEMORY : BOT_ERROR_PROTOCOL;
        return bot_fail(error, status, "%s", reader.fault);
    }
    return BOT_OK;
}
