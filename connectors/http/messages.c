// The messages of the HTTP protocol. The structs within them are described in
// bot/wire/field_tables.c.
#include "connectors/http/messages.h"

#include "connectors/schemes.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(WIRE_HTTP_WEAPONS == ARENA_WEAPON_COUNT, "the protocol has the arena's weapons");

// The largest float, as it is written with nine digits.
#define ANY_FLOAT .http_limit = 3.40282347e38

// clang-format off
#define WIRE_STRUCT struct join_message
static const struct wire_layout join_layout = WIRE_LAYOUT(
    {WIRE_HTTP, WIRE_MEMBER(WIRE_TEXT, name)},
    {WIRE_HTTP, WIRE_MEMBER(WIRE_WORD, team), .word = wire_team_name});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_level
static const struct wire_layout game_layout = WIRE_LAYOUT(
    {WIRE_HTTP, WIRE_NAMED(WIRE_TEXT, "map", name)},
    {WIRE_HTTP, WIRE_MEMBER(WIRE_WORD, mode), .word = wire_mode_name,
     .http_count = BOT_MODE_STRATEGY});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_server_options
static const struct wire_layout limits_layout = WIRE_LAYOUT(
    {WIRE_HTTP, WIRE_NAMED(WIRE_FLOAT, "view", field_of_view), .http_limit = 360},
    {WIRE_HTTP, WIRE_NAMED(WIRE_FLOAT, "turn", turn_rate)},
    {WIRE_HTTP, WIRE_NAMED(WIRE_TIME, "reaction_ms", reaction)},
    {WIRE_HTTP, WIRE_MEMBER(WIRE_FLOAT, aim_error)},
    {WIRE_HTTP, WIRE_NAMED(WIRE_BOOL, "deaf", is_deaf)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct command_message
static const struct wire_layout command_layout = WIRE_LAYOUT(
    {WIRE_HTTP, WIRE_NAMED(WIRE_FLOAT, "move", command.move), ANY_FLOAT, .http_count = 2},
    {WIRE_HTTP, WIRE_NAMED(WIRE_FLOAT, "yaw", command.facing.yaw), ANY_FLOAT},
    {WIRE_HTTP, WIRE_NAMED(WIRE_FLOAT, "pitch", command.facing.pitch), ANY_FLOAT},
    {WIRE_HTTP, WIRE_NAMED(WIRE_BOOL, "fire", command.fire)},
    {WIRE_HTTP, WIRE_NAMED(WIRE_INT, "weapon", command.weapon)},
    {WIRE_HTTP, WIRE_MEMBER(WIRE_TEXT, say)},
    {WIRE_HTTP, WIRE_NAMED(WIRE_BOOL, "walk", command.walk)},
    {WIRE_HTTP, WIRE_NAMED(WIRE_BOOL, "crouch", command.crouch)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_observation
static const struct wire_layout tick_layout = WIRE_LAYOUT(
    {WIRE_HTTP, WIRE_NAMED(WIRE_TIME, "time_ms", time)},
    {WIRE_HTTP, WIRE_MEMBER(WIRE_BOOL, over)},
    {WIRE_HTTP, WIRE_MEMBER(WIRE_WORD, result), .word = wire_result_name},
    {WIRE_HTTP, WIRE_MEMBER(WIRE_INT, team_scores)},
    {WIRE_HTTP, WIRE_MEMBER(WIRE_RECORD, self), .layout = &wire_bot_self},
    {WIRE_HTTP, WIRE_LIST_OF(bot_player, players, player_count), .http_count = ARENA_MAX_PLAYERS},
    {WIRE_HTTP, WIRE_LIST_OF(bot_item, items, item_count), .http_count = ARENA_MAX_ITEMS},
    {WIRE_HTTP, WIRE_LIST_OF(bot_projectile, projectiles, projectile_count),
     .http_count = ARENA_MAX_PROJECTILES},
    {WIRE_HTTP, WIRE_LIST_OF(bot_flag, flags, flag_count), .http_count = 2},
    {WIRE_HTTP, WIRE_LIST_OF(bot_score, scores, score_count), .http_count = ARENA_MAX_PLAYERS},
    {WIRE_HTTP, WIRE_LIST_OF(bot_event, events, event_count), .http_count = SEAT_MAX_EVENTS},
    {WIRE_HTTP, WIRE_LIST_OF(bot_sound, sounds, sound_count), .http_count = SOUND_LOG_SIZE});
#undef WIRE_STRUCT
// clang-format on

/// Opens an object with the fields of `record`. More keys may follow before end_message().
static struct json_writer begin_message(const struct wire_layout *layout, const void *record)
{
    struct json_writer out = {0};
    json_write_open(&out, '{');
    wire_encode_fields(&out, layout, WIRE_HTTP, record);
    return out;
}

static char *end_message(struct json_writer out)
{
    json_write_close(&out, '}');
    return json_writer_take_text(&out);
}

// Joining

char *message_write_join(const char *name, bot_team team)
{
    struct join_message join = {.team = team};
    bot_text_copy(join.name, sizeof join.name, name);
    return end_message(begin_message(&join_layout, &join));
}

bot_status message_read_join(const json_t *json, struct join_message *join, bot_error *error)
{
    *join = (struct join_message){0};
    bot_status status = wire_decode(&join_layout, WIRE_FROM_HTTP_REQUEST, json, join, error);
    if (!*join->name) {
        bot_text_copy(join->name, sizeof join->name, join_options_complete(NULL).name);
    }
    return status;
}

static struct json_writer begin_game(const struct arena_level *level,
                                     const bot_server_options *limits)
{
    struct json_writer out = begin_message(&game_layout, &level->level);
    json_write_key(&out, "limits");
    wire_encode(&out, &limits_layout, WIRE_HTTP, limits);
    return out;
}

char *message_write_game(const struct arena_level *level, const bot_server_options *limits,
                         const struct session_status *status)
{
    struct json_writer out = begin_game(level, limits);
    json_write_key(&out, "lockstep");
    json_write_bool(&out, status->lockstep);
    json_write_key(&out, "tick");
    json_write_int(&out, status->tick);
    json_write_key(&out, "players");
    json_write_int(&out, status->players);
    json_write_key(&out, "awaited");
    json_write_int(&out, status->awaited);
    json_write_key(&out, "over");
    json_write_bool(&out, status->over);
    return end_message(out);
}

char *message_write_welcome(const struct arena_level *level, const bot_server_options *limits,
                            const char *token)
{
    const struct grid *grid = &level->map->grid;
    struct json_writer out = begin_game(level, limits);
    json_write_key(&out, "token");
    json_write_text(&out, token);
    json_write_key(&out, "rows");
    json_write_open(&out, '[');
    for (struct cell start = {0, grid->height - 1}; start.y >= 0; start.y--) {
        char row[GRID_MAX_SIDE + 1] = "";
        memcpy(row, &grid->symbols[grid_index(grid, start)], (size_t)grid->width);
        json_write_text(&out, row);
    }
    json_write_close(&out, ']');
    return end_message(out);
}

bot_status message_read_token(const json_t *welcome, char token[SESSION_TOKEN_SIZE],
                              bot_error *error)
{
    // It goes into URLs, so nothing else will do.
    const char *text = json_string_value(json_object_get(welcome, "token"));
    size_t length = SESSION_TOKEN_SIZE - 1;
    if (!text || strspn(text, "0123456789abcdef") != length || text[length]) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "\"token\" must be %zu hexadecimal digits",
                        length);
    }
    memcpy(token, text, SESSION_TOKEN_SIZE);
    return BOT_OK;
}

/// Joins the rows into a map's text and returns its size, or 0 if they are not rows.
static size_t join_rows(const json_t *rows, char text[GRID_MAX_SIDE * (GRID_MAX_SIDE + 1)])
{
    size_t size = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        size_t length = json_string_length(row);
        if (i == GRID_MAX_SIDE || length == 0 || length > GRID_MAX_SIDE) {
            return 0;
        }
        memcpy(text + size, json_string_value(row), length);
        size += length;
        text[size++] = '\n';
    }
    return size;
}

bot_status message_read_level(const json_t *welcome, struct arena_level *level, bot_error *error)
{
    bot_level told = {0};
    bot_status status = wire_decode(&game_layout, WIRE_FROM_HTTP_REPLY, welcome, &told, error);
    if (status != BOT_OK) {
        return status;
    }
    char text[GRID_MAX_SIDE * (GRID_MAX_SIDE + 1)];
    size_t size = join_rows(json_object_get(welcome, "rows"), text);
    if (size == 0) {
        return bot_fail(error, BOT_ERROR_PROTOCOL,
                        "\"rows\" must be 1 to %d strings of 1 to %d characters", GRID_MAX_SIDE,
                        GRID_MAX_SIDE);
    }
    struct arena_error fault;
    struct arena_map *map = arena_map_parse("rows", text, size, &fault);
    if (!map) {
        status = fault.fault == ARENA_FAULT_MEMORY ? BOT_ERROR_MEMORY : BOT_ERROR_PROTOCOL;
        return bot_fail(error, status, "%s", fault.message);
    }
    bot_text_copy(map->name, sizeof map->name, told.name);
    return arena_level_build(level, map, told.mode, error);
}

bot_status message_read_limits(const json_t *welcome, bot_server_options *limits, bot_error *error)
{
    const json_t *json = json_object_get(welcome, "limits");
    if (json && wire_decode(&limits_layout, WIRE_FROM_HTTP_REPLY, json, limits, error) != BOT_OK) {
        return bot_fail(error, error->status, "limits: %s", error->message);
    }
    return BOT_OK;
}

// Playing

char *message_write_command(const bot_command *command)
{
    struct command_message message = {.command = *command};
    bot_text_copy(message.say, sizeof message.say, command->say);
    return end_message(begin_message(&command_layout, &message));
}

bot_status message_read_command(const json_t *json, struct command_message *message,
                                bot_error *error)
{
    // The arena leaves alone an angle that is not a number.
    *message = (struct command_message){.command = {.facing = {NAN, NAN}, .say = message->say}};
    return wire_decode(&command_layout, WIRE_FROM_HTTP_REQUEST, json, message, error);
}

char *message_write_observation(const bot_observation *observation, int64_t events_lost,
                                enum event_choice choice)
{
    bot_observation told = *observation;
    bot_event *events = calloc(told.event_count + 1, sizeof *events);
    if (!events) {
        return NULL;
    }
    told.events = events;
    told.event_count = 0;
    for (size_t i = 0; i < observation->event_count; i++) {
        if (choice == EVENTS_ALL || observation->events[i].kind <= BOT_EVENT_CHAT) {
            events[told.event_count++] = observation->events[i];
        }
    }
    struct json_writer out = begin_message(&tick_layout, &told);
    free(events);
    json_write_key(&out, "events_lost");
    json_write_int(&out, events_lost);
    return end_message(out);
}

static bool complete_items(const bot_level *level, bot_item *told, size_t count, bot_error *error)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index = told[i].id.index - ARENA_FIRST_ITEM_ID;
        if (index >= level->item_count) {
            bot_fail(error, BOT_ERROR_PROTOCOL, "items[%zu]: the map has no such item", i);
            return false;
        }
        told[i] = level->items[index];
    }
    return true;
}

static bool check_flags(const bot_flag *told, size_t count, bot_error *error)
{
    if (count > 0 &&
        (count != 2 || told[0].team != BOT_TEAM_RED || told[1].team != BOT_TEAM_BLUE)) {
        bot_fail(error, BOT_ERROR_PROTOCOL, "\"flags\" must be none, or the red and the blue one");
        return false;
    }
    return true;
}

bot_status message_read_observation(const json_t *json, const struct arena_level *level,
                                    struct observation_lists *room, bot_observation *observation,
                                    bot_error *error)
{
    bot_observation seen;
    arena_observation_init(&seen, level, &room->lists);
    seen.events = room->events;
    if (wire_decode(&tick_layout, WIRE_FROM_HTTP_REPLY, json, &seen, error) != BOT_OK ||
        !complete_items(&level->level, room->lists.items, seen.item_count, error) ||
        !check_flags(room->lists.flags, seen.flag_count, error)) {
        return error->status;
    }
    *observation = seen;
    return BOT_OK;
}
