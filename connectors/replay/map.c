#include "connectors/replay/map.h"

#include "bot/errors.h"
#include "connectors/replay/decode.h"

#include <stdlib.h>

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
    const struct answer *answer = find_answer(&map->located, question_key(&point, sizeof point));
    return answer ? (uint32_t)answer->value : guess_node(&map->level, point);
}

/// A recording holds no walls, so what was not looked at stays unseen.
static float trace(const void *user, bot_vec from, bot_vec to)
{
    struct replay_map *map = (struct replay_map *)user;
    bot_vec ends[] = {from, to};
    const struct answer *answer = find_answer(&map->traced, question_key(ends, sizeof ends));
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

bot_status replay_map_create(const json_t *line, struct replay_map **map, bot_error *error)
{
    struct replay_map *made = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory(error);
    }
    bot_level *level = &made->level;
    level->locate = json_is_true(json_object_get(line, "locate")) ? locate : NULL;
    level->trace = json_is_true(json_object_get(line, "trace")) ? trace : NULL;
    level->user = made;
    bot_status status = decode_fields(&level_layout, line, level, error);
    status = status ? status : decode_fields(&graph_layout, line, level, error);
    status = status ? status : check_graph(level, error);
    if (status == BOT_OK) {
        *map = made;
    } else {
        replay_map_destroy(made);
    }
    return status;
}

void replay_map_destroy(struct replay_map *map)
{
    if (map) {
        decode_free(&level_layout, &map->level);
        decode_free(&graph_layout, &map->level);
        free(map->located.all);
        free(map->traced.all);
        free(map);
    }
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
                   decode_float(json_array_get(list, 2 * i + 1), &answers->all[i].value);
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
    if (decode_fields(&level_layout, change, &changed, error) != BOT_OK) {
        decode_free(&level_layout, &changed);
        return bot_fail(error, error->status, "level: %s", error->message);
    }
    decode_free(&level_layout, level);
    *level = changed;
    return BOT_OK;
}

bot_status replay_map_advance(struct replay_map *map, const json_t *line, bot_error *error)
{
    const json_t *answers = json_object_get(line, "answers");
    const json_t *change = json_object_get(line, "level");
    bot_status status = read_answers(&map->traced, answers, "trace", error);
    status = status ? status : read_answers(&map->located, answers, "locate", error);
    status = status ? status : check_located(map, error);
    return status || !change ? status : change_level(&map->level, change, error);
}
