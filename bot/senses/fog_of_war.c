#include "bot/senses/fog_of_war.h"

#include "base/array.h"

/// A unit that sees for the commander, or a group of them: the box that they stand in, and the
/// farthest that any sees. They form a binary tree, in which node i joins 2i and 2i + 1 and the
/// second half are the units. So a search passes over a whole army that is too far away.
struct lookout {
    float left, right, bottom, top;
    float sight;
    uint32_t rank; ///< Along a Z curve, on which neighbours tend to lie together.
};

/// Where `value` lies between `min` and `max`, in the even bits of the result.
static uint32_t spread(float value, float min, float max)
{
    float share = max > min ? (value - min) / (max - min) : 0;
    uint32_t bits = (uint32_t)(fminf(fmaxf(share, 0), 1) * 0xffff);
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

static struct lookout lookout_of(const bot_unit *unit, const bot_level *level)
{
    bot_vec at = unit->position;
    uint32_t rank =
        spread(at.x, level->min.x, level->max.x) | spread(at.y, level->min.y, level->max.y) << 1;
    return (struct lookout){at.x, at.x, at.y, at.y, unit->sight, rank};
}

static struct lookout join(const struct lookout *a, const struct lookout *b)
{
    return (struct lookout){fminf(a->left, b->left), fmaxf(a->right, b->right),
                            fminf(a->bottom, b->bottom), fmaxf(a->top, b->top),
                            fmaxf(a->sight, b->sight)};
}

static int by_rank(const void *a, const void *b)
{
    const struct lookout *first = a;
    const struct lookout *second = b;
    return (first->rank > second->rank) - (first->rank < second->rank);
}

/// Builds the tree, and returns how many units it has.
static size_t post_lookouts(struct lookout *tree, const bot_observation *observation)
{
    size_t count = 0;
    for (size_t i = 0; i < observation->unit_count; i++) {
        count += shares_sight(&observation->units[i]);
    }
    if (!count) {
        return 0;
    }
    for (size_t i = 0, leaf = count; i < observation->unit_count; i++) {
        if (shares_sight(&observation->units[i])) {
            tree[leaf++] = lookout_of(&observation->units[i], observation->level);
        }
    }
    qsort(tree + count, count, sizeof *tree, by_rank);
    for (size_t i = count - 1; i > 0; i--) {
        tree[i] = join(&tree[2 * i], &tree[2 * i + 1]);
    }
    return count;
}

static float gap(float value, float min, float max)
{
    return value > max ? value - max : value >= min ? 0 : min - value;
}

static bool is_seen(const struct lookout *tree, size_t count, size_t node, bot_vec point)
{
    const struct lookout *lookout = &tree[node];
    bot_vec line = {gap(point.x, lookout->left, lookout->right),
                    gap(point.y, lookout->bottom, lookout->top), 0};
    return bot_vec_length(line) <= lookout->sight &&
           (node >= count || is_seen(tree, count, 2 * node, point) ||
            is_seen(tree, count, 2 * node + 1, point));
}

static void sense_units(struct fog *fog, const bot_observation *observation)
{
    size_t lookouts = post_lookouts(fog->lookouts, observation);
    fog->now.count = 0;
    for (size_t i = 0; lookouts && i < observation->unit_count; i++) {
        const bot_unit *unit = &observation->units[i];
        if (shares_sight(unit) ||
            (!unit->holder.index && is_seen(fog->lookouts, lookouts, 1, unit->position))) {
            fog->now.units[fog->now.count++] = *unit;
        }
    }
}

static int by_index(const void *id, const void *unit)
{
    uint32_t wanted = ((const bot_id *)id)->index;
    uint32_t found = ((const bot_unit *)unit)->id.index;
    return (wanted > found) - (wanted < found);
}

const bot_unit *find_unit(const bot_unit *units, size_t count, bot_id id)
{
    const bot_unit *unit = count ? bsearch(&id, units, count, sizeof *units, by_index) : NULL;
    return unit && bot_id_equal(unit->id, id) ? unit : NULL;
}

/// A unit that is in sight, or was until it left the game just now.
static const bot_unit *witnessed(const struct fog *fog, const bot_observation *observation,
                                 bot_id id)
{
    bool exists = find_unit(observation->units, observation->unit_count, id);
    const struct unit_list *list = exists ? &fog->now : &fog->before;
    return find_unit(list->units, list->count, id);
}

static size_t sense_events(struct fog *fog, const bot_observation *observation)
{
    size_t count = 0;
    for (size_t i = 0; i < observation->event_count; i++) {
        const bot_event *event = &observation->events[i];
        const bot_unit *unit =
            is_unit_event(event) ? witnessed(fog, observation, event->other) : NULL;
        if (unit || !is_unit_event(event)) {
            fog->events[count] = *event;
            fog->events[count++].side = unit ? unit->side : BOT_SIDE_NEUTRAL;
        }
    }
    return count;
}

bool fog_lift(struct fog *fog, const bot_observation *observation, bot_view *view)
{
    if (!ARRAY_RESERVE(fog->before.units, fog->before.room, observation->unit_count) ||
        !ARRAY_RESERVE(fog->lookouts, fog->lookout_room, 2 * observation->unit_count) ||
        !ARRAY_RESERVE(fog->events, fog->event_room, observation->event_count)) {
        return false;
    }
    struct unit_list spare = fog->before;
    fog->before = fog->now;
    fog->now = spare;
    sense_units(fog, observation);
    view->units = fog->now.units;
    view->unit_count = fog->now.count;
    view->events = fog->events;
    view->event_count = sense_events(fog, observation);
    return true;
}

void fog_free(struct fog *fog)
{
    free(fog->now.units);
    free(fog->before.units);
    free(fog->events);
    free(fog->lookouts);
}
