// Joining, the game's description, and commands.
#include "connectors/http/messages.h"

#include "connectors/http/fields.h"
#include "connectors/schemes.h"

#include <stdlib.h>
#include <string.h>

// The largest float, as it is written with nine digits.
#define ANY_FLOATS(count) FIELD_FLOAT, count, -3.40282347e38, 3.40282347e38

static const struct field join_fields[] = {
    {"name", AT(struct join_message, name), TEXT(BOT_NAME_SIZE)},
    {"team", AT(struct join_message, team), TEAM},
    {NULL},
};

static const struct field level_fields[] = {
    {"map", AT(bot_level, name), TEXT(BOT_NAME_SIZE)},
    {"mode", AT(bot_level, mode), WORDS("deathmatch", "team_deathmatch", "capture_the_flag")},
    {NULL},
};

static const struct field command_fields[] = {
    {"move", AT(struct command_message, command.move), ANY_FLOATS(2)},
    {"yaw", AT(struct command_message, command.facing.yaw), ANY_FLOATS(0)},
    {"pitch", AT(struct command_message, command.facing.pitch), ANY_FLOATS(0)},
    {"fire", AT(struct command_message, command.fire), FIELD_BOOL},
    {"weapon", AT(struct command_message, command.weapon), INTEGER},
    {"say", AT(struct command_message, say), TEXT(BOT_TEXT_SIZE)},
    {NULL},
};

json_t *message_write_join(const char *name, bot_team team)
{
    struct join_message join = {.team = team};
    bot_text_copy(join.name, sizeof join.name, name);
    return record_write(join_fields, &join);
}

bot_status message_read_join(const json_t *json, struct join_message *join, bot_error *error)
{
    *join = (struct join_message){0};
    bot_status status = record_read(join_fields, json, RECORD_REQUEST, join, error);
    if (!*join->name) {
        bot_text_copy(join->name, sizeof join->name, join_options_complete(NULL).name);
    }
    return status;
}

/// Returns the level's name and mode followed by `rest`, which it takes over.
static json_t *write_level_with(const struct arena_level *level, json_t *rest)
{
    json_t *json = record_write(level_fields, &level->level);
    if (json_object_update_new(json, rest)) {
        json_decref(json);
        return NULL;
    }
    return json;
}

json_t *message_write_game(const struct arena_level *level, const struct session_status *status)
{
    return write_level_with(level,
                            json_pack("{sb sI si si sb}", "lockstep", status->lockstep, "tick",
                                      (json_int_t)status->tick, "players", status->players,
                                      "awaited", status->awaited, "over", status->over));
}

static json_t *write_rows(const struct grid *grid)
{
    json_t *rows = json_array();
    for (struct cell start = {0, grid->height - 1}; start.y >= 0; start.y--) {
        const char *row = &grid->symbols[grid_index(grid, start)];
        if (json_array_append_new(rows, json_stringn(row, (size_t)grid->width))) {
            json_decref(rows);
            return NULL;
        }
    }
    return rows;
}

json_t *message_write_welcome(const struct arena_level *level, const char *token)
{
    json_t *rows = write_rows(&level->map->grid);
    return write_level_with(level, json_pack("{ss so}", "token", token, "rows", rows));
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
    bot_status status = record_read(level_fields, welcome, RECORD_REPLY, &told, error);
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

json_t *message_write_command(const bot_command *command)
{
    struct command_message message = {.command = *command};
    bot_text_copy(message.say, sizeof message.say, command->say);
    return record_write(command_fields, &message);
}

bot_status message_read_command(const json_t *json, struct command_message *message,
                                bot_error *error)
{
    // The arena leaves alone an angle that is not a number.
    *message = (struct command_message){.command = {.facing = {NAN, NAN}, .say = message->say}};
    return record_read(command_fields, json, RECORD_REQUEST, message, error);
}
