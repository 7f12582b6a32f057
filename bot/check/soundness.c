#include "bot/check/soundness.h"

#include <string.h>

#define IS_TEXT(array) (memchr(array, 0, sizeof(array)) != NULL)

struct list {
    const void *items;
    size_t count, size;
    const char *(*flaw)(const void *item, const bot_observation *seen);
    bool has_ids; ///< Each of its records begins with one.
};

enum {
    LISTS = 9
};

static bool is_finite(bot_vec v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool is_facing(bot_angles angles)
{
    return isfinite(angles.yaw) && fabsf(angles.pitch) <= 90;
}

static bool is_weapon(int weapon)
{
    return weapon >= 0 && weapon < BOT_WEAPON_SLOTS;
}

static bool is_team(bot_team team)
{
    return (unsigned)team <= BOT_TEAM_BLUE;
}

static const char *player_flaw(const void *item, const bot_observation *seen)
{
    const bot_player *player = item;
    bool is_sound = is_finite(player->position) && is_finite(player->velocity) &&
                    is_facing(player->facing) && is_weapon(player->weapon) &&
                    is_team(player->team) && IS_TEXT(player->name);
    return player->id.index == seen->self.id.index ? "the bot is among the other players"
           : is_sound                              ? NULL
                                                   : "a player has a field out of range";
}

static const char *item_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_item *thing = item;
    bool is_sound = is_finite(thing->position) && (unsigned)thing->kind <= BOT_ITEM_POWERUP &&
                    is_weapon(thing->weapon) && thing->respawn >= 0 && IS_TEXT(thing->name) &&
                    thing->first_from >= 0 && thing->first_until >= thing->first_from;
    return is_sound ? NULL : "an item has a field out of range";
}

static const char *projectile_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_projectile *shot = item;
    bool is_sound =
        is_finite(shot->position) && is_finite(shot->velocity) && is_weapon(shot->weapon);
    return is_sound ? NULL : "a projectile has a field out of range";
}

static const char *flag_flaw(const void *item, const bot_observation *seen)
{
    const bot_flag *flag = item;
    bool is_sound = is_team(flag->team) && (unsigned)flag->state <= BOT_FLAG_DROPPED &&
                    is_finite(flag->base) && is_finite(flag->position);
    return !(seen->features & BOT_FEATURE_FLAGS) ? "there are flags without BOT_FEATURE_FLAGS"
           : is_sound                            ? NULL
                                                 : "a flag has a field out of range";
}

static const char *score_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_score *score = item;
    return is_team(score->team) && IS_TEXT(score->name) ? NULL : "a score has a field out of range";
}

static const char *event_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_event *event = item;
    bool is_sound = (unsigned)event->kind <= BOT_EVENT_MESSAGE && IS_TEXT(event->name) &&
                    IS_TEXT(event->text) && is_finite(event->position) &&
                    is_finite(event->direction);
    return is_sound ? NULL : "an event has a field out of range";
}

static const char *unit_flaw(const void *item, const bot_observation *seen)
{
    const bot_unit *unit = item;
    bool is_sound = is_finite(unit->position) && (unsigned)unit->side <= BOT_SIDE_ENEMY &&
                    (unsigned)unit->kind <= BOT_UNIT_RESOURCE && unit->health >= 0 &&
                    unit->health <= unit->max_health && IS_TEXT(unit->type);
    return unit > seen->units && unit->id.index <= unit[-1].id.index ? "the units' ids do not rise"
           : is_sound                                                ? NULL
                      : "a unit has a field out of range";
}

static const char *stock_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_stock *stock = item;
    return isfinite(stock->amount) && IS_TEXT(stock->name) ? NULL
                                                           : "a stock has a field out of range";
}

static const char *mover_flaw(const void *item, const bot_observation *seen)
{
    const bot_mover_state *state = item;
    bool is_sound = state->mover >= 1 && state->mover <= seen->level->mover_count &&
                    is_finite(state->offset) && is_finite(state->velocity);
    return is_sound ? NULL : "a mover has a field out of range";
}

static void lists_of(const bot_observation *seen, struct list lists[LISTS])
{
    const struct list all[LISTS] = {
        {seen->players, seen->player_count, sizeof(bot_player), player_flaw, true},
        {seen->items, seen->item_count, sizeof(bot_item), item_flaw, true},
        {seen->projectiles, seen->projectile_count, sizeof(bot_projectile), projectile_flaw, true},
        {seen->flags, seen->flag_count, sizeof(bot_flag), flag_flaw},
        {seen->scores, seen->score_count, sizeof(bot_score), score_flaw, true},
        {seen->events, seen->event_count, sizeof(bot_event), event_flaw},
        {seen->units, seen->unit_count, sizeof(bot_unit), unit_flaw},
        {seen->stocks, seen->stock_count, sizeof(bot_stock), stock_flaw},
        {seen->movers, seen->mover_count, sizeof(bot_mover_state), mover_flaw},
    };
    memcpy(lists, all, sizeof all);
}

static const void *item_at(const struct list *list, size_t i)
{
    return (const char *)list->items + i * list->size;
}

static bool has_own_id(const struct list *list, size_t at)
{
    const bot_id *id = item_at(list, at);
    for (size_t i = 0; i < at; i++) {
        if (bot_id_equal(*id, *(const bot_id *)item_at(list, i))) {
            return false;
        }
    }
    return id->index;
}

static const char *list_flaw(const struct list *list, const bot_observation *seen)
{
    const char *flaw = list->count && !list->items ? "a list has a count but is NULL" : NULL;
    for (size_t i = 0; i < list->count && !flaw; i++) {
        flaw = list->has_ids && !has_own_id(list, i) ? "an id is zero, or twice in one list"
                                                     : list->flaw(item_at(list, i), seen);
    }
    return flaw;
}

static const char *self_flaw(const bot_self *self)
{
    bool is_sound = is_finite(self->position) && is_finite(self->eye) &&
                    is_finite(self->velocity) && is_facing(self->facing) &&
                    is_weapon(self->weapon) && is_team(self->team);
    if (!is_sound) {
        return "`self` has a field out of range";
    }
    if (self->alive && (!self->id.index || self->health <= 0)) {
        return "the bot is alive without an id or without health";
    }
    return self->alive && bot_distance(self->eye, self->position) > 100
               ? "the bot's eye is far from its position"
               : NULL;
}

const char *observation_flaw(const bot_observation *seen, const bot_observation *last)
{
    if (!seen->level) {
        return "there is no level";
    }
    if (!(seen->features & (BOT_FEATURE_BODY | BOT_FEATURE_UNITS))) {
        return "the features have neither BOT_FEATURE_BODY nor BOT_FEATURE_UNITS";
    }
    if (seen->time < (last ? last->time : 0)) {
        return "time runs backwards";
    }
    if (last && seen->missed_ticks && seen->time == last->time) {
        return "ticks were missed though no time has passed";
    }
    if (last && last->round == seen->round && last->level != seen->level) {
        return "the level has moved within a round";
    }
    struct list lists[LISTS];
    lists_of(seen, lists);
    const char *flaw = seen->features & BOT_FEATURE_BODY ? self_flaw(&seen->self) : NULL;
    for (size_t i = 0; i < LISTS && !flaw; i++) {
        flaw = list_flaw(&lists[i], seen);
    }
    return flaw;
}

uint64_t observation_digest(const bot_observation *seen)
{
    struct list lists[LISTS];
    lists_of(seen, lists);
    uint64_t digest = 0;
    for (const struct list *list = lists; list < lists + LISTS; list++) {
        for (size_t i = 0; i < list->count * list->size; i++) {
            digest = digest * 1000003 + ((const unsigned char *)list->items)[i];
        }
    }
    return digest;
}

static const char *graph_flaw(const bot_level *level)
{
    if (level->node_count < 2 || !level->nodes || !level->locate || !(level->run_speed > 0)) {
        return "BOT_FEATURE_ROUTES needs nodes after the dummy, a locate() and a run_speed";
    }
    for (const bot_node *node = level->nodes + 1; node < level->nodes + level->node_count; node++) {
        if ((size_t)node->first_link + node->link_count > level->link_count) {
            return "a node's links lie outside the level's";
        }
        if (!is_finite(node->centre) || !is_finite(node->min) || !is_finite(node->max)) {
            return "a node is nowhere";
        }
        for (uint32_t i = 0; i < node->link_count; i++) {
            const bot_link *link = &level->links[node->first_link + i];
            bool is_sound = link->to >= 1 && link->to < level->node_count && link->seconds >= 0 &&
                            is_finite(link->start) && is_finite(link->end) &&
                            (unsigned)link->kind <= BOT_LINK_LIFT &&
                            link->mover <= level->mover_count;
            if (!is_sound) {
                return "a link has a field out of range";
            }
        }
    }
    return NULL;
}

/// The library asks about whatever point a bot comes up with.
static const char *geometry_flaw(const bot_level *level, const bot_self *self)
{
    static const bot_vec odd[] = {{0, 0, 0}, {1e9F, -1e9F, 1e9F}, {0, 0, -65536}};
    for (size_t i = 0; i < sizeof odd / sizeof *odd; i++) {
        if (level->locate && level->node_count &&
            level->locate(level->user, odd[i]) >= level->node_count) {
            return "locate() gives a node that the level lacks";
        }
        float share = level->trace ? level->trace(level->user, self->eye, odd[i]) : 1;
        if (!(share >= 0 && share <= 1)) {
            return "trace() gives a share outside 0 to 1";
        }
    }
    bool is_walled_in =
        self->alive && level->trace && level->trace(level->user, self->eye, self->position) < 1;
    return is_walled_in ? "trace() finds a wall within the bot's body" : NULL;
}

const char *level_flaw(const bot_observation *seen)
{
    const bot_level *level = seen->level;
    if (!IS_TEXT(level->name) || !*level->name) {
        return "the level has no name";
    }
    bool has_routes = seen->features & BOT_FEATURE_ROUTES;
    struct list items = {level->items, level->item_count, sizeof(bot_item), item_flaw, true};
    const char *flaw = list_flaw(&items, seen);
    flaw = flaw || !has_routes ? flaw : graph_flaw(level);
    flaw = flaw ? flaw : geometry_flaw(level, &seen->self);
    if (!flaw && has_routes && !level->locate(level->user, seen->self.position)) {
        return "locate() does not find where the bot stands";
    }
    return flaw;
}
