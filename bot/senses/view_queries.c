// Questions about a view.
#include "bot/senses/perception.h"

const bot_player *bot_view_player(const bot_view *view, bot_id id)
{
    for (size_t i = 0; i < view->player_count; i++) {
        if (bot_id_equal(view->players[i].id, id)) {
            return &view->players[i];
        }
    }
    return NULL;
}

const bot_heard_player *bot_view_heard(const bot_view *view, bot_id id)
{
    for (size_t i = 0; i < view->heard_count; i++) {
        if (bot_id_equal(view->heard[i].id, id)) {
            return &view->heard[i];
        }
    }
    return NULL;
}

const bot_item *bot_view_item(const bot_view *view, bot_id id)
{
    for (size_t i = 0; i < view->item_count; i++) {
        if (bot_id_equal(view->items[i].id, id)) {
            return &view->items[i];
        }
    }
    return NULL;
}

const bot_unit *bot_view_unit(const bot_view *view, bot_id id)
{
    return find_unit(view->units, view->unit_count, id);
}

const bot_unit *bot_view_nearest_unit(const bot_view *view, bot_side side, bot_vec point)
{
    const bot_unit *nearest = NULL;
    float least = INFINITY;
    for (size_t i = 0; i < view->unit_count; i++) {
        const bot_unit *unit = &view->units[i];
        if (unit->side == side && unit->kind == BOT_UNIT_MOBILE && !unit->holder.index &&
            bot_distance(unit->position, point) < least) {
            nearest = unit;
            least = bot_distance(unit->position, point);
        }
    }
    return nearest;
}

const bot_player *bot_view_nearest_player(const bot_view *view)
{
    const bot_player *nearest = NULL;
    float least = INFINITY;
    for (size_t i = 0; i < view->player_count; i++) {
        float distance = bot_distance(view->players[i].position, view->self.position);
        if (view->players[i].visible && distance < least) {
            nearest = &view->players[i];
            least = distance;
        }
    }
    return nearest;
}

bool bot_view_is_enemy(const bot_view *view, const bot_player *player)
{
    return view->self.team == BOT_TEAM_NONE || player->team != view->self.team;
}

const bot_event *bot_view_event(const bot_view *view, bot_event_kind kind)
{
    for (size_t i = 0; i < view->event_count; i++) {
        if (view->events[i].kind == kind) {
            return &view->events[i];
        }
    }
    return NULL;
}

const bot_sound *bot_view_sound(const bot_view *view, bot_sound_kind kind)
{
    for (size_t i = 0; i < view->sound_count; i++) {
        if (view->sounds[i].kind == kind) {
            return &view->sounds[i];
        }
    }
    return NULL;
}

bool bot_view_can_see(const bot_view *view, bot_vec point)
{
    for (size_t i = 0; i < view->unit_count; i++) {
        const bot_unit *unit = &view->units[i];
        if (shares_sight(unit) &&
            bot_distance(unit->position, bot_vec_flat(point)) <= unit->sight) {
            return true;
        }
    }
    return view->self.alive && is_in_sight(view, point);
}

/// How much the bot has of what the item gives.
static int amount_held(const bot_self *self, const bot_item *item)
{
    bool has_slot = item->weapon > 0 && item->weapon < BOT_WEAPON_SLOTS;
    switch (item->kind) {
    case BOT_ITEM_HEALTH:
        return self->health;
    case BOT_ITEM_ARMOUR:
        return self->armour;
    case BOT_ITEM_WEAPON:
        return has_slot && self->has_weapon[item->weapon] ? self->ammo[item->weapon] : 0;
    case BOT_ITEM_AMMO:
        return has_slot ? self->ammo[item->weapon] : 0;
    default:
        return 0;
    }
}

bool bot_view_can_take(const bot_view *view, const bot_item *item)
{
    return item->available && (!item->limit || amount_held(&view->self, item) < item->limit);
}
