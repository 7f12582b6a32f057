// The message that describes a tick.
#include "connectors/http/fields.h"
#include "connectors/http/messages.h"

#include <string.h>

#define ID FIELD_INT, 2, 0, INT_MAX
#define VECTOR FIELD_FLOAT, 3, -1e6, 1e6
#define ANGLES FIELD_FLOAT, 2, -180, 180
#define WEAPON FIELD_INT, 0, 0, ARENA_WEAPON_COUNT - 1
#define DURATION FIELD_MS, 0, 0, 1e15
#define NAME TEXT(BOT_NAME_SIZE)

static const struct field tick_fields[] = {
    {"time_ms", AT(bot_observation, time), DURATION},
    {"over", AT(bot_observation, over), FIELD_BOOL},
    {"result", AT(bot_observation, result), WORDS("unfinished", "won", "lost", "draw")},
    {"team_scores", AT(bot_observation, team_scores), INTEGERS(ARENA_TEAM_COUNT)},
    {NULL},
};

static const struct field self_fields[] = {
    {"id", AT(bot_self, id), ID},
    {"team", AT(bot_self, team), TEAM},
    {"alive", AT(bot_self, alive), FIELD_BOOL},
    {"on_ground", AT(bot_self, on_ground), FIELD_BOOL},
    {"has_flag", AT(bot_self, has_flag), FIELD_BOOL},
    {"position", AT(bot_self, position), VECTOR},
    {"eye", AT(bot_self, eye), VECTOR},
    {"velocity", AT(bot_self, velocity), VECTOR},
    {"facing", AT(bot_self, facing), ANGLES},
    {"health", AT(bot_self, health), INTEGER},
    {"armour", AT(bot_self, armour), INTEGER},
    {"weapon", AT(bot_self, weapon), WEAPON},
    {"has_weapon", AT(bot_self, has_weapon), FIELD_BOOL, ARENA_WEAPON_COUNT},
    {"ammo", AT(bot_self, ammo), INTEGERS(ARENA_WEAPON_COUNT)},
    {"score", AT(bot_self, score), INTEGER},
    {NULL},
};

static const struct field player_fields[] = {
    {"id", AT(bot_player, id), ID},
    {"name", AT(bot_player, name), NAME},
    {"team", AT(bot_player, team), TEAM},
    {"position", AT(bot_player, position), VECTOR},
    {"velocity", AT(bot_player, velocity), VECTOR},
    {"facing", AT(bot_player, facing), ANGLES},
    {"weapon", AT(bot_player, weapon), WEAPON},
    {"firing", AT(bot_player, firing), FIELD_BOOL},
    {"has_flag", AT(bot_player, has_flag), FIELD_BOOL},
    {NULL},
};

// The rest of an item follows from the map.
static const struct field item_fields[] = {
    {"id", AT(bot_item, id), ID},
    {"name", AT(bot_item, name), NAME},
    {"position", AT(bot_item, position), VECTOR},
    {NULL},
};

static const struct field projectile_fields[] = {
    {"id", AT(bot_projectile, id), ID},
    {"owner", AT(bot_projectile, owner), ID},
    {"weapon", AT(bot_projectile, weapon), WEAPON},
    {"position", AT(bot_projectile, position), VECTOR},
    {"velocity", AT(bot_projectile, velocity), VECTOR},
    {NULL},
};

static const struct field flag_fields[] = {
    {"team", AT(bot_flag, team), TEAM},
    {"state", AT(bot_flag, state), WORDS("home", "carried", "dropped")},
    {"base", AT(bot_flag, base), VECTOR},
    {"located", AT(bot_flag, located), FIELD_BOOL},
    {"position", AT(bot_flag, position), VECTOR},
    {"carrier", AT(bot_flag, carrier), ID},
    {NULL},
};

static const struct field score_fields[] = {
    {"id", AT(bot_score, id), ID},
    {"name", AT(bot_score, name), NAME},
    {"team", AT(bot_score, team), TEAM},
    {"score", AT(bot_score, score), INTEGER},
    {NULL},
};

static const struct field event_fields[] = {
    {"kind", AT(bot_event, kind),
     WORDS("spawned", "damaged", "picked_up", "killed", "died", "chat")},
    {"other", AT(bot_event, other), ID},
    {"amount", AT(bot_event, amount), INTEGER},
    {"name", AT(bot_event, name), NAME},
    {"text", AT(bot_event, text), TEXT(BOT_TEXT_SIZE)},
    {"direction", AT(bot_event, direction), VECTOR},
    {NULL},
};

struct list {
    const char *name;
    const struct field *fields;
    size_t record_size;
    size_t capacity;
};

static const struct list players = {"players", player_fields, sizeof(bot_player),
                                    ARENA_MAX_PLAYERS};
static const struct list items = {"items", item_fields, sizeof(bot_item), ARENA_MAX_ITEMS};
static const struct list projectiles = {"projectiles", projectile_fields, sizeof(bot_projectile),
                                        ARENA_MAX_PROJECTILES};
static const struct list flags = {"flags", flag_fields, sizeof(bot_flag), 2};
static const struct list scores = {"scores", score_fields, sizeof(bot_score), ARENA_MAX_PLAYERS};
static const struct list events = {"events", event_fields, sizeof(bot_event), SEAT_MAX_EVENTS};

static bool write_list(json_t *json, const struct list *list, const void *records, size_t count)
{
    json_t *array = json_array();
    bool written = json_object_set_new_nocheck(json, list->name, array) == 0;
    for (size_t i = 0; written && i < count; i++) {
        const char *record = (const char *)records + i * list->record_size;
        written = json_array_append_new(array, record_write(list->fields, record)) == 0;
    }
    return written;
}

json_t *message_write_observation(const bot_observation *observation, int64_t events_lost)
{
    const bot_observation *seen = observation;
    json_t *json = record_write(tick_fields, seen);
    if (json_object_set_new(json, "self", record_write(self_fields, &seen->self)) == 0 &&
        write_list(json, &players, seen->players, seen->player_count) &&
        write_list(json, &items, seen->items, seen->item_count) &&
        write_list(json, &projectiles, seen->projectiles, seen->projectile_count) &&
        write_list(json, &flags, seen->flags, seen->flag_count) &&
        write_list(json, &scores, seen->scores, seen->score_count) &&
        write_list(json, &events, seen->events, seen->event_count) &&
        json_object_set_new(json, "events_lost", json_integer(events_lost)) == 0) {
        return json;
    }
    json_decref(json);
    return NULL;
}

// The readers below leave the cause of a failure in `fault`, which is never NULL.

static bool read_list(const json_t *json, const struct list *list, void *records, size_t *count,
                      bot_error *fault)
{
    const json_t *array = json_object_get(json, list->name);
    *count = json_array_size(array);
    if (!json_is_array(array) || *count > list->capacity) {
        bot_fail(fault, BOT_ERROR_PROTOCOL, "\"%s\" must be an array of at most %zu", list->name,
                 list->capacity);
        return false;
    }
    for (size_t i = 0; i < *count; i++) {
        char *record = memset((char *)records + i * list->record_size, 0, list->record_size);
        if (record_read(list->fields, json_array_get(array, i), RECORD_REPLY, record, fault)) {
            bot_fail(fault, fault->status, "%s[%zu]: %s", list->name, i, fault->message);
            return false;
        }
    }
    return true;
}

static bool read_self(const json_t *json, bot_self *self, bot_error *fault)
{
    if (record_read(self_fields, json_object_get(json, "self"), RECORD_REPLY, self, fault)) {
        bot_fail(fault, fault->status, "self: %s", fault->message);
        return false;
    }
    return true;
}

static bool complete_items(const bot_level *level, bot_item *told, size_t count, bot_error *fault)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index = told[i].id.index - ARENA_FIRST_ITEM_ID;
        if (index >= level->item_count) {
            bot_fail(fault, BOT_ERROR_PROTOCOL, "items[%zu]: the map has no such item", i);
            return false;
        }
        told[i] = level->items[index];
    }
    return true;
}

static bool check_flags(const bot_flag *told, size_t count, bot_error *fault)
{
    if (count > 0 &&
        (count != 2 || told[0].team != BOT_TEAM_RED || told[1].team != BOT_TEAM_BLUE)) {
        bot_fail(fault, BOT_ERROR_PROTOCOL, "\"flags\" must be none, or the red and the blue one");
        return false;
    }
    return true;
}

bot_status message_read_observation(const json_t *json, const struct arena_level *level,
                                    struct observation_room *room, bot_observation *observation,
                                    bot_error *error)
{
    struct arena_lists *lists = &room->lists;
    bot_observation seen = arena_observation_in(level, lists);
    seen.events = room->events;
    bot_error fault;
    if (record_read(tick_fields, json, RECORD_REPLY, &seen, &fault) == BOT_OK &&
        read_self(json, &seen.self, &fault) &&
        read_list(json, &players, lists->players, &seen.player_count, &fault) &&
        read_list(json, &items, lists->items, &seen.item_count, &fault) &&
        read_list(json, &projectiles, lists->projectiles, &seen.projectile_count, &fault) &&
        read_list(json, &flags, lists->flags, &seen.flag_count, &fault) &&
        read_list(json, &scores, lists->scores, &seen.score_count, &fault) &&
        read_list(json, &events, room->events, &seen.event_count, &fault) &&
        complete_items(&level->level, lists->items, seen.item_count, &fault) &&
        check_flags(lists->flags, seen.flag_count, &fault)) {
        *observation = seen;
        return BOT_OK;
    }
    return bot_fail(error, fault.status, "%s", fault.message);
}
