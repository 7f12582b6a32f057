#include "bot/senses/memory.h"

#include "base/array.h"

#define PICKUP_REACH 80.0F         // from which a player takes an item, and makes its sound
#define TIMING_SLACK FSM_MS(150)   // by which a game may be off its own timetable
#define LOOT_LASTS FSM_SECONDS(31) // what a dying player drops lies about for so long at most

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

static void note_heard(struct memory *memory, const bot_sound *sound)
{
    bot_view *view = &memory->view;
    const bot_heard_player *known = bot_view_heard(view, sound->source);
    bot_heard_player *player =
        &memory->heard[known ? (size_t)(known - view->heard) : view->heard_count++];
    *player = (bot_heard_player){sound->source, .position = sound->position, sound->uncertainty,
                                 sound->made_at, sound->kind};
    for (const bot_score *line = view->scores; line < view->scores + view->score_count; line++) {
        if (bot_id_equal(line->id, player->id)) {
            memcpy(player->name, line->name, sizeof player->name);
            player->team = line->team;
        }
    }
}

static void update_heard(struct memory *memory)
{
    bot_view *view = &memory->view;
    size_t kept = 0;
    for (size_t i = 0; i < view->heard_count; i++) {
        const bot_heard_player *player = &memory->heard[i];
        if (view->time - player->heard_at <= memory->span && !player_is_gone(view, player->id)) {
            memory->heard[kept++] = *player;
        }
    }
    view->heard_count = kept;
    for (size_t i = 0; i < view->sound_count; i++) {
        if (view->sounds[i].source.index && !view->sounds[i].is_everywhere) {
            note_heard(memory, &view->sounds[i]);
        }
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
        item.back_from = item.available ? 0 : item.first_from;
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

static void note_there(bot_item *item, fsm_time time)
{
    item->available = true;
    item->is_timed = false;
    item->there_at = time;
    item->back_at = item->back_from = item->first_from = item->first_until = 0;
}

/// It was taken at some time from `earliest` to `latest`.
static void note_taken(bot_item *item, fsm_time earliest, fsm_time latest)
{
    item->available = false;
    item->is_timed = earliest == latest;
    item->back_from = earliest + item->respawn;
    item->back_at = latest + item->respawn;
    item->first_from = item->first_until = 0;
}

static fsm_time later(fsm_time a, fsm_time b)
{
    return a > b ? a : b;
}

/// False if the item is gone for good.
static bool update_item(const bot_view *view, bot_item *item, struct item_check check)
{
    bool was_visible = !check.item && item->visible; // A new item's place holds nothing yet.
    item->visible = check.item;
    if (check.item) {
        *item = *check.item;
        item->visible = true;
        note_there(item, view->time);
        return true;
    }
    if (!item->available && view->time >= item->back_at) {
        item->available = true;
        item->there_at = item->is_timed ? item->back_at : item->there_at;
        item->is_timed = false;
    }
    if (was_picked_up(view, item->id) || (check.is_checked && was_visible)) {
        note_taken(item, view->time, view->time);
    } else if (check.is_checked && is_awaited(item, view->time)) {
        item->available = false;
        item->back_from = later(item->first_from, view->time);
        item->back_at = expected_debut(item, view->time);
    } else if (check.is_checked && item->available) {
        note_taken(item, later(item->there_at, view->time - item->respawn), view->time);
        item->is_timed = false;
    } else if (check.is_checked) {
        item->back_from = later(item->back_from, view->time);
    }
    return item->available || item->respawn || is_awaited(item, view->time);
}

/// Whether the sound's place and name are those of the item.
static bool sounds_like(const bot_sound *sound, const bot_item *item)
{
    return (!*sound->name || strcmp(sound->name, item->name) == 0) &&
           bot_distance(sound->position, item->position) <= sound->uncertainty + PICKUP_REACH;
}

/// Whether the item is known to have gone before a time, and to be away still. A guess's
/// `back_from` may be no more than the last time that its place was seen empty.
static bool was_away(const bot_item *item, fsm_time time, fsm_time now)
{
    bool had_gone = is_awaited(item, time) || item->back_at - item->respawn < time - TIMING_SLACK;
    return !item->available && had_gone &&
           item->back_from > (item->is_timed ? time : now) + TIMING_SLACK;
}

/// A sound is noticed late, so what the bot has seen since rules out little.
static bool could_be_about(const bot_sound *sound, const bot_item *item, fsm_time now)
{
    return !was_away(item, sound->made_at, now) &&
           (sound->kind == BOT_SOUND_PICKUP ? !item->visible && item->there_at <= sound->made_at
                                            : item->respawn != 0);
}

/// By ear, what a dying player dropped cannot be told from the level's own.
static bool could_be_loot(const struct memory *memory, const bot_sound *sound, const bot_item *item)
{
    return sound->made_at < memory->loot_until &&
           (item->kind == BOT_ITEM_WEAPON || item->kind == BOT_ITEM_POWERUP);
}

/// Of several items that it could be about, a pickup is guessed to be of the nearest.
static void learn_from(struct memory *memory, const bot_sound *sound)
{
    bot_item *nearest = NULL;
    size_t count = 0;
    for (bot_item *item = memory->items; item < memory->items + memory->view.item_count; item++) {
        if (!sounds_like(sound, item)) {
            continue;
        }
        if (sound->kind == BOT_SOUND_PICKUP && item->is_timed &&
            llabs(item->back_at - item->respawn - sound->made_at) <= TIMING_SLACK) {
            return; // It was seen too.
        }
        if (could_be_about(sound, item, memory->view.time)) {
            count++;
            nearest = nearest && bot_distance(sound->position, nearest->position) <
                                     bot_distance(sound->position, item->position)
                          ? nearest
                          : item;
        }
    }
    if (sound->kind == BOT_SOUND_ITEM_BACK && count == 1) {
        bool is_gone_again = !nearest->available && !is_awaited(nearest, sound->made_at) &&
                             nearest->back_at - nearest->respawn >= sound->made_at;
        if (!is_gone_again) {
            note_there(nearest, later(nearest->there_at, sound->made_at));
        }
    } else if (sound->kind == BOT_SOUND_PICKUP && count) {
        bool is_sure = count == 1 && !could_be_loot(memory, sound, nearest);
        note_taken(nearest, sound->made_at, sound->made_at);
        nearest->is_timed = is_sure && nearest->respawn;
        nearest->back_from = is_sure ? nearest->back_from : sound->made_at;
    }
}

/// Whether a tick is sure to change nothing of what is known about an item, as it is for most.
static bool is_left_alone(const bot_view *view, const bot_item *item, struct item_check check)
{
    return !check.is_checked && !item->visible && item->respawn && !view->event_count &&
           (item->available || view->time < item->back_at);
}

/// False if the item is to be forgotten.
static bool review_item(const struct memory *memory, bot_item *item, struct item_check check)
{
    const bot_view *view = &memory->view;
    bool stays = update_item(view, item, check);
    // A dropped item has no time to come back; the field tells when to stop counting on it.
    if (!item->respawn && (item->visible || !item->back_at)) {
        item->back_at = view->time + 3 * memory->span;
    }
    return stays && (item->respawn || view->time < item->back_at || is_awaited(item, view->time));
}

static void update_items(struct memory *memory, const struct percept *percept)
{
    bot_view *view = &memory->view;
    size_t kept = 0;
    for (size_t i = 0; i < percept->item_check_count; i++) {
        bot_item *item = &memory->items[i];
        struct item_check check = percept->item_checks[i];
        if ((is_left_alone(view, item, check) || review_item(memory, item, check)) && kept++ != i) {
            memory->items[kept - 1] = *item;
        }
    }
    view->item_count = kept;
    if (bot_view_event(view, BOT_EVENT_DIED) || bot_view_event(view, BOT_EVENT_KILLED) ||
        bot_view_event(view, BOT_EVENT_OTHER_DIED)) {
        memory->loot_until = view->time + LOOT_LASTS;
    }
    for (size_t i = 0; i < view->sound_count; i++) {
        const bot_sound *sound = &view->sounds[i];
        if (sound->kind == BOT_SOUND_PICKUP || sound->kind == BOT_SOUND_ITEM_BACK) {
            learn_from(memory, sound);
        }
    }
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
    size_t heard = view->heard_count;
    bool has_room =
        ARRAY_RESERVE(memory->players, memory->player_room, players + sensed->player_count) &&
        ARRAY_RESERVE(memory->heard, memory->heard_room, heard + sensed->sound_count) &&
        ARRAY_RESERVE(memory->items, memory->item_room, percept->item_check_count) &&
        ARRAY_RESERVE(memory->flags, memory->flag_room, sensed->flag_count);
    *view = *sensed;
    view->players = memory->players;
    view->player_count = players;
    view->heard = memory->heard;
    view->heard_count = heard;
    view->items = memory->items;
    view->item_count = items;
    view->flags = memory->flags;
    view->flag_count = flags;
    if (has_room) {
        update_players(memory, sensed);
        update_heard(memory);
        update_items(memory, percept);
        update_flags(memory, sensed);
    }
    return has_room;
}

void memory_clear(struct memory *memory)
{
    memory->view.player_count = memory->view.item_count = memory->view.flag_count = 0;
    memory->level_items = memory->view.heard_count = 0;
    memory->loot_until = 0;
}

void memory_free(struct memory *memory)
{
    free(memory->players);
    free(memory->heard);
    free(memory->items);
    free(memory->flags);
}
