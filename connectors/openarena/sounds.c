// What a person would hear of a snapshot's events.
#include "connectors/openarena/world.h"

#include <string.h>

/// For so long after an event the server goes on sending it. A player's may stay longer.
#define EVENT_LIFE FSM_MS(300)

#define POWERUP_APPEARS "sound/items/poweruprespawn.wav"

enum event {
    EVENT_STEP = 1,
    EVENT_METAL_STEP = 2,
    EVENT_SPLASHING_STEP = 3,
    EVENT_WADING = 4,
    EVENT_SWIMMING = 5,
    EVENT_LANDING = 10,
    EVENT_HARD_LANDING = 11,
    EVENT_HARDEST_LANDING = 12,
    EVENT_JUMP_PAD = 13,
    EVENT_JUMP = 14,
    EVENT_INTO_WATER = 15,
    EVENT_OUT_OF_WATER = 16,
    EVENT_GLOBAL_PICKUP = 20,
    EVENT_WEAPON_CHANGE = 22,
    EVENT_SHOT = 23,
    EVENT_MEDKIT = 26,
    EVENT_ITEM_BACK = 40,
    EVENT_TELEPORT_IN = 42,
    EVENT_TELEPORT_OUT = 43,
    EVENT_GRENADE_BOUNCE = 44,
    EVENT_LOCAL_SOUND = 45,
    EVENT_GLOBAL_SOUND = 46,
    EVENT_BURST_ON_PLAYER = 50,
    EVENT_BURST_ON_WALL = 51,
    EVENT_BURST_ON_METAL = 52,
    EVENT_PAIN = 56,
    EVENT_FIRST_DEATH_CRY = 57,
    EVENT_SECOND_DEATH_CRY = 58,
    EVENT_THIRD_DEATH_CRY = 59,
    EVENT_TAUNT = 76,
};

/// The event that begins on the entity in this snapshot, or 0.
static int32_t new_event(const struct oa_world *world, const struct oa_entity *entity,
                         bool new_round)
{
    const struct oa_entity_history *history = &world->histories[entity->number];
    const struct oa_entity *old = &history->entity;
    bool is_recent = !new_round && world->time - history->seen_at <= EVENT_LIFE;
    if (entity->type > OA_TYPE_EVENT) {
        bool lingers = is_recent && old->type == entity->type &&
                       bot_distance(old->motion.base, entity->motion.base) == 0;
        return lingers ? 0 : entity->type - OA_TYPE_EVENT;
    }
    // What a player brings along into the snapshot may have happened long ago, and far away.
    if (entity->number < OA_PLAYER_NUMBERS &&
        !(is_recent && oa_snapshot_find(&world->snapshot, entity->number))) {
        return 0;
    }
    return is_recent && old->event == entity->event ? 0 : entity->event & 0xff;
}

/// The number of the player whose event it is, or one that is no player's.
static int32_t maker_of(const struct oa_entity *entity, int32_t event)
{
    if (entity->type > OA_TYPE_EVENT && entity->flags & OA_ENTITY_PLAYERS_EVENT) {
        return entity->other;
    }
    return event == EVENT_TELEPORT_IN ? entity->player : entity->number;
}

static bot_vec place_of(const struct oa_world *world, const struct oa_entity *entity, int32_t time)
{
    const struct oa_bsp *bsp = world->level->bsp;
    if (entity->type == OA_TYPE_MOVER && (size_t)entity->model < oa_bsp_model_count(bsp)) {
        return bot_vec_add(oa_motion_position(&entity->motion, time),
                           oa_box_centre(oa_bsp_model_box(bsp, (uint32_t)entity->model)));
    }
    return entity->type == OA_TYPE_MISSILE ? oa_motion_position(&entity->motion, time)
                                           : entity->motion.base;
}

/// False for a flag, which is no item.
static bool name_item(const struct oa_world *world, int32_t kind, bot_sound *sound)
{
    bot_item item;
    if (!oa_catalog_item(kind, world->level->shown.mode, &item)) {
        return false;
    }
    bot_text_copy(sound->name, sizeof sound->name, item.name);
    return true;
}

/// Whether the bot is about to be told that it has picked up an item of this name.
static bool did_we_take(const struct oa_world *world, const char *name)
{
    for (size_t i = 0; i < world->event_count; i++) {
        const bot_event *event = &world->events[i];
        if (event->kind == BOT_EVENT_PICKED_UP && strcmp(event->name, name) == 0) {
            return true;
        }
    }
    return false;
}

/// Fills in what the event sounds like. False if it makes no sound that a bot is told of.
static bool describe(const struct oa_world *world, const struct oa_entity *entity, int32_t event,
                     bot_sound *sound)
{
    switch (event) {
    case EVENT_STEP:
    case EVENT_METAL_STEP:
    case EVENT_SPLASHING_STEP:
    case EVENT_WADING:
    case EVENT_SWIMMING:
        sound->kind = BOT_SOUND_STEP;
        return true;
    case EVENT_LANDING:
    case EVENT_HARD_LANDING:
    case EVENT_HARDEST_LANDING:
    case EVENT_JUMP_PAD:
    case EVENT_JUMP:
        sound->kind = BOT_SOUND_JUMP;
        return true;
    case EVENT_PAIN:
    case EVENT_FIRST_DEATH_CRY:
    case EVENT_SECOND_DEATH_CRY:
    case EVENT_THIRD_DEATH_CRY:
        sound->kind = BOT_SOUND_PAIN;
        return true;
    case EVENT_SHOT:
        sound->kind = BOT_SOUND_SHOT;
        sound->weapon = entity->weapon < BOT_WEAPON_SLOTS ? entity->weapon : 0;
        return true;
    case OA_EVENT_PICKUP:
        sound->kind = BOT_SOUND_PICKUP;
        return name_item(world, entity->parameter, sound);
    case EVENT_GLOBAL_PICKUP:
        *sound = (bot_sound){BOT_SOUND_PICKUP, .is_everywhere = true};
        return name_item(world, entity->parameter, sound) && !did_we_take(world, sound->name);
    case EVENT_ITEM_BACK:
        sound->kind = BOT_SOUND_ITEM_BACK;
        return true;
    case EVENT_GLOBAL_SOUND:
        *sound = (bot_sound){BOT_SOUND_ITEM_BACK, .is_everywhere = true};
        return strcmp(oa_stream_config(world->stream, OA_CONFIG_SOUNDS + entity->parameter),
                      POWERUP_APPEARS) == 0;
    case EVENT_TELEPORT_IN:
        sound->kind = BOT_SOUND_ARRIVAL;
        return true;
    case EVENT_TELEPORT_OUT:
        return entity->player != world->scoreboard.own_player_number;
    case EVENT_LOCAL_SOUND:
        return entity->type == OA_TYPE_MOVER; // A map's loudspeakers are only scenery.
    case EVENT_INTO_WATER:
    case EVENT_OUT_OF_WATER:
    case EVENT_WEAPON_CHANGE:
    case EVENT_MEDKIT:
    case EVENT_GRENADE_BOUNCE:
    case EVENT_BURST_ON_PLAYER:
    case EVENT_BURST_ON_WALL:
    case EVENT_BURST_ON_METAL:
    case EVENT_TAUNT:
        return true;
    default:
        return false;
    }
}

void oa_sounds_from_snapshot(struct oa_world *world, const struct oa_snapshot *next, bool new_round)
{
    if (oa_player_is_spectator(&next->player)) {
        return;
    }
    for (size_t i = 0; i < next->entity_count && world->sound_count < OA_MAX_SOUNDS; i++) {
        const struct oa_entity *entity = &next->entities[i];
        int32_t event = new_event(world, entity, new_round);
        if (event) {
            bot_sound *sound = &world->sounds[world->sound_count];
            *sound = (bot_sound){
                .source = oa_scoreboard_line(&world->scoreboard, maker_of(entity, event))->id,
                .position = place_of(world, entity, next->time),
            };
            world->sound_count += describe(world, entity, event, sound);
        }
    }
}
