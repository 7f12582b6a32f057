#include "bot/senses/memory.h"

#include "base/array.h"

static void update_players(struct memory *memory, const bot_view *sensed)
{
    bot_view *view = &memory->view;
    size_t kept = 0;
    for (size_t i = 0; i < view->player_count; i++) {
        bot_player *player = &memory->players[i];
        player->visible = false;
        if (view->time - player->seen_at <= memory->span && !player_is_gone(view, player->id)) {
            memory->players[kept++] = *player;
        }
    }
    view->player_count = kept;
    for (size_t i = 0; i < sensed->player_count; i++) {
        const bot_player *known = bot_view_player(view, sensed->players[i].id);
        memory->players[known ? (size_t)(known - view->players) : view->player_count++] =
            sensed->players[i];
    }
}

/// Whether the item, such as a powerup, may not have appeared for the first time yet.
static bool is_awaited(const bot_item *item, fsm_time now)
{
    return now < item->first_until;
}

/// For an item that has not appeared by now, the middle of the time that it has left to do so.
static fsm_time expected_debut(const bot_item *item, fsm_time now)
{
    fsm_time from = item->first_from > now ? item->first_from : now;
    return item->first_until - (item->first_until - from) / 2;
}

bool memory_learn_level(struct memory *memory, const bot_level *level, fsm_time now)
{
    bot_view *view = &memory->view;
    bool has_room =
        ARRAY_RESERVE(memory->items, memory->item_room, view->item_count + level->item_count);
    view->items = memory->items;
    for (; has_room && memory->level_items < level->item_count; memory->level_items++) {
        bot_item item = level->items[memory->level_items];
        item.available = !is_awaited(&item, now);
        item.back_at = item.available ? 0 : expected_debut(&item, now);
        if (!bot_view_item(view, item.id)) {
            memory->items[view->item_count++] = item;
        }
    }
    return has_room;
}

static bool was_picked_up(const bot_view *view, bot_id item)
{
    for (size_t i = 0; i < view->event_count; i++) {
        const bot_event *event = &view->events[i];
        if (event->kind == BOT_EVENT_PICKED_UP && bot_id_equal(event->other, item)) {
            return true;
        }
    }
    return false;
}

/// False if the item is gone for good.
static bool update_item(const bot_view *view, bot_item *item, struct item_check check)
{
    if (check.item) {
        *item = *check.item;
        item->visible = item->available = true;
        item->back_at = item->first_from = item->first_until = 0;
        return true;
    }
    item->visible = false;
    item->available = item->available || view->time >= item->back_at;
    if (was_picked_up(view, item->id)) {
        item->available = false;
        item->back_at = view->time + item->respawn;
        item->first_from = item->first_until = 0;
    } else if (check.is_checked && is_awaited(item, view->time)) {
        item->available = false;
        item->back_at = expected_debut(item, view->time);
    } else if (check.is_checked && item->available) {
        item->available = false;
        item->back_at = view->time + item->respawn;
    }
    return item->available || item->respawn || is_awaited(item, view->time);
}

static void update_items(struct memory *memory, const struct percept *percept)
{
    bot_view *view = &memory->view;
    size_t kept = 0;
    for (size_t i = 0; i < percept->item_check_count; i++) {
        bot_item *item = &memory->items[i];
        bool stays = update_item(view, item, percept->item_checks[i]);
        // A dropped item has no time to come back; the field tells when to stop counting on it.
        if (!item->respawn && (item->visible || !item->back_at)) {
            item->back_at = view->time + 3 * memory->span;
        }
        bool is_counted_on =
            item->respawn || view->time < item->back_at || is_awaited(item, view->time);
        if (stays && is_counted_on && kept++ != i) {
            memory->items[kept - 1] = *item;
        }
    }
    view->item_count = kept;
}

/// A flag that is away and out of sight stays where it was last seen, until its state changes.
static void update_flags(struct memory *memory, const bot_view *sensed)
{
    for (size_t i = 0; i < sensed->flag_count; i++) {
        bot_flag flag = sensed->flags[i];
        const bot_flag *before = &memory->flags[i];
        if (!flag.located && i < memory->view.flag_count && before->team == flag.team &&
            before->state == flag.state && before->located) {
            flag.located = true;
            flag.position = before->position;
            flag.carrier = before->carrier;
        }
        memory->flags[i] = flag;
    }
    memory->view.flag_count = sensed->flag_count;
}

bool memory_update(struct memory *memory, const struct percept *percept)
{
    const bot_view *sensed = &percept->view;
    bot_view *view = &memory->view;
    size_t players = view->player_count, items = view->item_count, flags = view->flag_count;
    bool has_room =
        ARRAY_RESERVE(memory->players, memory->player_room, players + sensed->player_count) &&
        ARRAY_RESERVE(memory->items, memory->item_room, percept->item_check_count) &&
        ARRAY_RESERVE(memory->flags, memory->flag_room, sensed->flag_count);
    *view = *sensed;
    view->players = memory->players;
    view->player_count = players;
    view->items = memory->items;
    view->item_count = items;
    view->flags = memory->flags;
    view->flag_count = flags;
    if (has_room) {
        update_players(memory, sensed);
        update_items(memory, percept);
        update_flags(memory, sensed);
    }
    return has_room;
}

void memory_clear(struct memory *memory)
{
    memory->view.player_count = memory->view.item_count = memory->view.flag_count = 0;
    memory->level_items = 0;
}

void memory_free(struct memory *memory)
{
    free(memory->players);
    free(memory->items);
    free(memory->flags);
}
