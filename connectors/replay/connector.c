// replay:FILE, a game that goes as it was recorded, whatever the bot does.
#include "bot/errors.h"
#include "connectors/replay/decode.h"
#include "connectors/replay/map.h"
#include "connectors/schemes.h"

#include <stdlib.h>
#include <string.h>

struct replay {
    bot_recording *recording;
    bot_observation observation;
    struct replay_map *map;
    struct replay_map *coming; ///< The next round's. The bot has the other until a tick brings it.
    char path[];
};

static bot_status check_movers(const bot_observation *observation, const bot_level *level,
                               bot_error *error)
{
    for (size_t i = 0; i < observation->mover_count; i++) {
        uint32_t mover = observation->movers[i].mover;
        if (mover == 0 || mover > level->mover_count) {
            return bot_fail(error, BOT_ERROR_FORMAT, "movers: entry %zu: the level has no mover %u",
                            i, mover);
        }
    }
    return BOT_OK;
}

static bot_status take_tick(struct replay *replay, const json_t *tick, bot_error *error)
{
    bot_observation *observation = &replay->observation;
    uint32_t round = observation->round;
    struct replay_map *map = replay->coming ? replay->coming : replay->map;
    if (!map) {
        return bot_fail(error, BOT_ERROR_FORMAT, "a tick comes before any level");
    }
    bot_status status = decode_fields(&observation_layout, tick, observation, error);
    status = status ? status : decode_fields(&passing_layout, tick, observation, error);
    status = status ? status : check_movers(observation, &map->level, error);
    status = status ? status : replay_map_advance(map, tick, error);
    if (status != BOT_OK || !replay->coming) {
        return status;
    }
    if (replay->map && observation->round == round) {
        return bot_fail(error, BOT_ERROR_FORMAT, "the level has changed, but not the round");
    }
    replay_map_destroy(replay->map);
    replay->map = map;
    replay->coming = NULL;
    observation->level = &map->level;
    return BOT_OK;
}

static bot_status take_line(struct replay *replay, const bot_line *line, bot_error *error)
{
    json_t *json;
    bot_error fault;
    bot_status status = decode_line(line, &json, &fault);
    if (status == BOT_OK && line->kind == BOT_LINE_TICK) {
        replay->observation.time = line->time;
        status = take_tick(replay, json, &fault);
    } else if (status == BOT_OK) {
        replay_map_destroy(replay->coming);
        replay->coming = NULL;
        status = replay_map_create(json, &replay->coming, &fault);
    }
    json_decref(json);
    return status ? bot_fail(error, status, "%s:%zu: %s", replay->path,
                             bot_recording_line_number(replay->recording), fault.message)
                  : BOT_OK;
}

/// Where the bot left a game that went on, the last tick comes again to say that it is over.
static bot_status take_end(struct replay *replay, bot_error *error)
{
    replay->observation.over = true;
    return replay->map ? BOT_OK
                       : bot_fail(error, BOT_ERROR_FORMAT, "%s has no ticks: its game never began",
                                  replay->path);
}

static bot_status advance(struct replay *replay, bot_error *error)
{
    for (bot_line line; bot_recording_next(replay->recording, &line);) {
        if (line.kind == BOT_LINE_END) {
            return take_end(replay, error);
        }
        if (line.kind == BOT_LINE_LEVEL || line.kind == BOT_LINE_TICK) {
            bot_status status = take_line(replay, &line, error);
            if (status != BOT_OK || line.kind == BOT_LINE_TICK) {
                return status;
            }
        }
    }
    bot_error flaw;
    bot_status status = bot_recording_flaw(replay->recording, &flaw); // With no end, it has one.
    return bot_fail(error, status, "%s%s", flaw.message,
                    bot_recording_is_damaged(replay->recording) ? "; a replay cannot go past that"
                                                                : "");
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct replay *replay = user;
    decode_free(&passing_layout, &replay->observation);
    replay->observation.missed_ticks = 0;
    bot_status status = replay->observation.over ? BOT_OK : advance(replay, error);
    if (status == BOT_OK) {
        *observation = replay->observation;
    }
    return status;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    (void)user, (void)command, (void)error;
    return BOT_OK;
}

static void leave(void *user)
{
    struct replay *replay = user;
    bot_recording_close(replay->recording);
    decode_free(&observation_layout, &replay->observation);
    decode_free(&passing_layout, &replay->observation);
    replay_map_destroy(replay->map);
    replay_map_destroy(replay->coming);
    free(replay);
}

bot_status replay_scheme_open(const char *place, const bot_join_options *options,
                              bot_connector *connector, bot_error *error)
{
    const char *option = join_options_host_option(&options->game);
    if (option) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a replay goes as it was recorded, so its %s cannot be set", option);
    }
    size_t size = strlen(place) + 1;
    struct replay *replay = calloc(1, sizeof *replay + size);
    if (!replay) {
        return out_of_memory(error);
    }
    memcpy(replay->path, place, size);
    bot_status status = bot_recording_open(place, &replay->recording, error);
    if (status == BOT_OK) {
        *connector = (bot_connector){"a replay", sense, act, leave, replay};
    } else {
        free(replay);
    }
    return status;
}
