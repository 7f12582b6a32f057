// replay:FILE, a game that goes as it was recorded, whatever the bot does.
#include "bot/errors.h"
#include "bot/wire/decode.h"
#include "connectors/schemes.h"

#include <botwright/bot/level.h>

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// A recorded level, which answers `locate` and `trace` from what was noted in the present tick.
// No `error` below may be NULL.

struct replay_map {
    bot_level level;
    struct answers {
        struct answer *all; ///< In the order in which they were asked for.
        size_t count;
        size_t next; ///< After the last that was found.
    } located, traced;
};

struct answer {
    uint32_t key;
    float value; ///< Exact for a node too, since no list is long enough to pass 2^24.
};

/// A bot that asks as it did finds each answer next in line, even if two keys are the same.
static const struct answer *find_answer(struct answers *answers, uint32_t key)
{
    for (size_t tried = 0; tried < answers->count; tried++) {
        size_t at = (answers->next + tried) % answers->count;
        if (answers->all[at].key == key) {
            answers->next = at + 1;
            return &answers->all[at];
        }
    }
    return NULL;
}

static float distance_to_box(const bot_node *node, bot_vec point)
{
    bot_vec inside = {fminf(fmaxf(point.x, node->min.x), node->max.x),
                      fminf(fmaxf(point.y, node->min.y), node->max.y),
                      fminf(fmaxf(point.z, node->min.z), node->max.z)};
    return bot_distance(point, inside);
}

/// Of the nodes with links, the one whose box is nearest; of equals, the one whose centre is.
static uint32_t guess_node(const bot_level *level, bot_vec point)
{
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t i = 1; i < level->node_count; i++) {
        const bot_node *node = &level->nodes[i];
        float distance = node->link_count ? distance_to_box(node, point) : INFINITY;
        if (distance < least ||
            (distance == least && best &&
             bot_distance(node->centre, point) < bot_distance(level->nodes[best].centre, point))) {
            best = i;
            least = distance;
        }
    }
    return best;
}

static uint32_t locate(const void *user, bot_vec point)
{
    struct replay_map *map = (struct replay_map *)user;
    const struct answer *answer =
        find_answer(&map->located, wire_question_key(&point, sizeof point));
    return answer ? (uint32_t)answer->value : guess_node(&map->level, point);
}

/// A recording holds no walls, so what was not looked at stays unseen.
static float trace(const void *user, bot_vec from, bot_vec to)
{
    struct replay_map *map = (struct replay_map *)user;
    bot_vec ends[] = {from, to};
    const struct answer *answer = find_answer(&map->traced, wire_question_key(ends, sizeof ends));
    return answer ? answer->value : 0;
}

static bot_status check_graph(const bot_level *level, bot_error *error)
{
    for (size_t i = 0; i < level->node_count; i++) {
        const bot_node *node = &level->nodes[i];
        if ((uint64_t)node->first_link + node->link_count > level->link_count) {
            return bot_fail(error, BOT_ERROR_FORMAT, "node %zu has links beyond the level's %zu", i,
                            level->link_count);
        }
    }
    for (size_t i = 0; i < level->link_count; i++) {
        if (level->links[i].to >= level->node_count) {
            return bot_fail(error, BOT_ERROR_FORMAT, "link %zu leads to node %u, of only %zu", i,
                            level->links[i].to, level->node_count);
        }
        if (level->links[i].mover > level->mover_count) {
            return bot_fail(error, BOT_ERROR_FORMAT, "link %zu has mover %u, of only %zu", i,
                            level->links[i].mover, level->mover_count);
        }
    }
    return BOT_OK;
}

static void replay_map_destroy(struct replay_map *map)
{
    if (map) {
        wire_free(&wire_level_rules, &map->level);
        wire_free(&wire_level_graph, &map->level);
        free(map->located.all);
        free(map->traced.all);
        free(map);
    }
}

/// From a `level` line.
static bot_status replay_map_create(const json_t *line, struct replay_map **map, bot_error *error)
{
    struct replay_map *made = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory(error);
    }
    bot_level *level = &made->level;
    level->locate = json_is_true(json_object_get(line, "locate")) ? locate : NULL;
    level->trace = json_is_true(json_object_get(line, "trace")) ? trace : NULL;
    level->user = made;
    bot_status status = wire_decode(&wire_level_rules, WIRE_FROM_RECORDING, line, level, error);
    status =
        status ? status : wire_decode(&wire_level_graph, WIRE_FROM_RECORDING, line, level, error);
    status = status ? status : check_graph(level, error);
    if (status == BOT_OK) {
        *map = made;
    } else {
        replay_map_destroy(made);
    }
    return status;
}

static bot_status read_answers(struct answers *answers, const json_t *all, const char *name,
                               bot_error *error)
{
    const json_t *list = json_object_get(all, name);
    size_t count = json_array_size(list) / 2;
    free(answers->all);
    *answers = (struct answers){.all = calloc(count + 1, sizeof *answers->all)};
    if (!answers->all) {
        return out_of_memory(error);
    }
    bool is_sound = !list || (json_is_array(list) && json_array_size(list) == 2 * count);
    for (size_t i = 0; is_sound && i < count; i++) {
        const json_t *key = json_array_get(list, 2 * i);
        answers->all[i].key = (uint32_t)json_integer_value(key);
        is_sound = json_is_integer(key) &&
                   wire_decode_float(json_array_get(list, 2 * i + 1), &answers->all[i].value);
    }
    answers->count = is_sound ? count : 0;
    return is_sound ? BOT_OK
                    : bot_fail(error, BOT_ERROR_FORMAT,
                               "answers: %s: expected a list of keys and numbers in turn", name);
}

static bot_status check_located(struct replay_map *map, bot_error *error)
{
    for (size_t i = 0; i < map->located.count; i++) {
        float node = map->located.all[i].value;
        if (node != 0 && !(node > 0 && node < (float)map->level.node_count)) {
            map->located.count = 0;
            return bot_fail(error, BOT_ERROR_FORMAT, "answers: locate: the level has no node %g",
                            node);
        }
    }
    return BOT_OK;
}

/// The graph stays, and what `change` leaves out is zero.
static bot_status change_level(bot_level *level, const json_t *change, bot_error *error)
{
    bot_level changed = {
        .nodes = level->nodes,
        .node_count = level->node_count,
        .links = level->links,
        .link_count = level->link_count,
        .movers = level->movers,
        .mover_count = level->mover_count,
        .locate = level->locate,
        .trace = level->trace,
        .user = level->user,
    };
    if (wire_decode(&wire_level_rules, WIRE_FROM_RECORDING, change, &changed, error) != BOT_OK) {
        wire_free(&wire_level_rules, &changed);
        return bot_fail(error, error->status, "level: %s", error->message);
    }
    wire_free(&wire_level_rules, level);
    *level = changed;
    return BOT_OK;
}

/// Takes the answers, and any change to the level, from a `tick` line.
static bot_status replay_map_advance(struct replay_map *map, const json_t *line, bot_error *error)
{
    const json_t *answers = json_object_get(line, "answers");
    const json_t *change = json_object_get(line, "level");
    bot_status status = read_answers(&map->traced, answers, "trace", error);
    status = status ? status : read_answers(&map->located, answers, "locate", error);
    status = status ? status : check_located(map, error);
    return status || !change ? status : change_level(&map->level, change, error);
}

// The game

struct replay {
    bot_recording *recording;
    bot_observation observation;
    struct replay_map *map;
    struct replay_map *coming; ///< The next level. The bot has the other until a tick brings it.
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
    struct replay_map *map = replay->coming ? replay->coming : replay->map;
    if (!map) {
        return bot_fail(error, BOT_ERROR_FORMAT, "a tick comes before any level");
    }
    bot_status status =
        wire_decode(&wire_observation_standing, WIRE_FROM_RECORDING, tick, observation, error);
    status = status ? status
                    : wire_decode(&wire_observation_passing, WIRE_FROM_RECORDING, tick, observation,
                                  error);
    status = status ? status : check_movers(observation, &map->level, error);
    status = status ? status : replay_map_advance(map, tick, error);
    if (status != BOT_OK || !replay->coming) {
        return status;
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
    bot_status status = wire_parse_line(line, &json, &fault);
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
    wire_free(&wire_observation_passing, &replay->observation);
    replay->observation.missed_ticks = 0;
    replay->observation.field_of_view = 0;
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
    wire_free(&wire_observation_standing, &replay->observation);
    wire_free(&wire_observation_passing, &replay->observation);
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
