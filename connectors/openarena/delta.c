#include "connectors/openarena/delta.h"

#include "connectors/openarena/bytes.h"

#include <stdlib.h>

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
    {OA_UNUSED, 10},                     // event
    {OA_UNUSED, OA_FLOAT},               // angles2[1]
    {ENTITY(type), 8},                   // eType
    {OA_UNUSED, 8},                      // torsoAnim
    {OA_UNUSED, 8},                      // eventParm
    {OA_UNUSED, 8},                      // legsAnim
    {OA_UNUSED, 10},                     // groundEntityNum
    {ENTITY(motion.type), 8},            // pos.trType
    {ENTITY(flags), 19},                 // eFlags
    {ENTITY(other), 10},                 // otherEntityNum
    {ENTITY(weapon), 8},                 // weapon
    {OA_UNUSED, 8},                      // clientNum
    {OA_UNUSED, OA_FLOAT},               // angles[1]
    {ENTITY(motion.duration), 32},       // pos.trDuration
    {ENTITY(turning.type), 8},           // apos.trType
    {OA_UNUSED, OA_FLOAT},               // origin[0]
    {OA_UNUSED, OA_FLOAT},               // origin[1]
    {OA_UNUSED, OA_FLOAT},               // origin[2]
    {OA_UNUSED, 24},                     // solid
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
    {OA_UNUSED, 32},                  // commandTime
    {PLAYER(origin.x), OA_FLOAT},     // origin[0]
    {PLAYER(origin.y), OA_FLOAT},     // origin[1]
    {OA_UNUSED, 8},                   // bobCycle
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
    {OA_UNUSED, 4},                   // movementDir
    {PLAYER(events[0]), 8},           // events[0]
    {OA_UNUSED, 8},                   // legsAnim
    {PLAYER(events[1]), 8},           // events[1]
    {PLAYER(body_flags), 16},         // pm_flags
    {PLAYER(ground), 10},             // groundEntityNum
    {OA_UNUSED, 4},                   // weaponstate
    {OA_UNUSED, 16},                  // eFlags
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
    {OA_UNUSED, 8},                   // clientNum
    {PLAYER(weapon), 5},              // weapon
    {OA_UNUSED, OA_FLOAT},            // viewangles[2]
    {OA_UNUSED, OA_FLOAT},            // grapplePoint[0]
    {OA_UNUSED, OA_FLOAT},            // grapplePoint[1]
    {OA_UNUSED, OA_FLOAT},            // grapplePoint[2]
    {OA_UNUSED, 10},                  // jumppad_ent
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

bool oa_read_entity(struct oa_reader *reader, struct oa_entity *entity)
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

void oa_read_player(struct oa_reader *reader, struct oa_player *player)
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
