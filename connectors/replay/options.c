// A client's options, from a recording's header.
#include "bot/wire/decode.h"

#include <botwright/replay.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define WIRE_STRUCT bot_client_options
static const struct wire_layout header_layout =
    WIRE_LAYOUT({WIRE_RECORDED, WIRE_MEMBER(WIRE_FLOAT, field_of_view)},
                {WIRE_RECORDED, WIRE_MEMBER(WIRE_FLOAT, turn_rate)},
                {WIRE_RECORDED, WIRE_MEMBER(WIRE_TIME, memory)},
                {WIRE_RECORDED, WIRE_MEMBER(WIRE_TIME, reaction)},
                {WIRE_RECORDED, WIRE_MEMBER(WIRE_FLOAT, aim_error)},
                {WIRE_RECORDED, WIRE_MEMBER(WIRE_BOOL, is_deaf)});

static bot_status read_seed(const json_t *header, uint64_t *seed, bot_error *error)
{
    const char *digits = json_string_value(json_object_get(header, "seed"));
    if (digits && *digits && strspn(digits, "0123456789") == strlen(digits)) {
        errno = 0;
        *seed = strtoull(digits, NULL, 10);
        if (!errno) {
            return BOT_OK;
        }
    }
    return bot_fail(error, BOT_ERROR_FORMAT, "seed: expected a string with a number of 64 bits");
}

static bool is_set(const bot_client_options *options, const char *name)
{
    for (size_t i = 0; i < options->setting_count; i++) {
        if (strcmp(options->settings[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bot_status read_settings(const json_t *header, const bot_def *bot,
                                bot_client_options *options, bot_setting *settings, size_t room,
                                bot_error *error)
{
    size_t count = 0;
    for (; count < options->setting_count && count < room; count++) {
        settings[count] = options->settings[count];
    }
    bool fits = count == options->setting_count;
    const char *name;
    for (size_t i = 0;
         fits && (name = bot_tunable(bot, options->machine, options->unit_machine, i).name); i++) {
        const json_t *json = json_object_get(json_object_get(header, "settings"), name);
        float value;
        if (!json || is_set(options, name)) {
            continue;
        }
        if (!wire_decode_float(json, &value)) {
            return bot_fail(error, BOT_ERROR_FORMAT, "settings: %s: expected a number", name);
        }
        fits = count < room;
        if (fits) {
            settings[count++] = (bot_setting){name, value};
        }
    }
    options->settings = settings;
    options->setting_count = count;
    return fits ? BOT_OK : bot_fail(error, BOT_ERROR_ARGUMENT, "more than %zu settings", room);
}

bot_status bot_replay_options(const char *path, const bot_def *bot, bot_client_options *options,
                              bot_setting *settings, size_t room, bot_error *error)
{
    bot_recording *recording;
    bot_status status = bot_recording_open(path, &recording, error);
    if (status != BOT_OK) {
        return status;
    }
    bot_line line;
    json_t *header;
    bot_error fault;
    bot_recording_next(recording, &line);
    status = wire_parse_line(&line, &header, &fault);
    status =
        status ? status : wire_decode(&header_layout, WIRE_FROM_RECORDING, header, options, &fault);
    status = status ? status : read_seed(header, &options->seed, &fault);
    status = status ? status : read_settings(header, bot, options, settings, room, &fault);
    json_decref(header);
    bot_recording_close(recording);
    return status ? bot_fail(error, status, "%s:1: %s", path, fault.message) : BOT_OK;
}
