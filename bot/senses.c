#include "bot/senses.h"

#include "bot/body.h"
#include "bot/reserve.h"

#include <string.h>

#define TOUCH_DISTANCE 40.0F // within this the bot knows whether an item is there, seen or not

struct sight sight_from(const bot_view *view)
{
    return (struct sight){
        .level = view->level,
        .eye = view->self.eye,
        .forward = bot_angles_direction(view->self.facing),
        .least_cosine = view->field_of_view >= 360
                            ? -2
                            : cosf(view->field_of_view / 2 * BOT_RADIANS_PER_DEGREE),
    };
}

bool sight_reaches(const struct sight *sight, bot_vec point)
{
    bot_vec line = bot_vec_sub(point, sight->eye);
    const bot_level *level = sight->level;
    return bot_vec_dot(line, sight->forward) >= sight->least_cosine * bot_vec_length(line) &&
           (!level->trace || level->trace(level->user, sight->eye, point) >= 1);
}

static bool sight_reaches_body(const struct sight *sight, bot_vec position)
{
    return sight_reaches(sight, raised(position, BODY_HEAD)) || sight_reaches(sight, position) ||
           sight_reaches(sight, raised(position, BODY_FEET));
}

// Players and projectiles

static bool is_gone(const bot_observation *observation, bot_id player)
{
    for (size_t i = 0; i < observation->event_count; i++) {
        const bot_event *event = &observation->events[i];
        if (event->kind == BOT_EVENT_KILLED && bot_id_equal(event->other, player)) {
            return true;
        }
    }
    for (size_t i = 0; i < observation->score_count; i++) {
        if (bot_id_equal(observation->scores[i].id, player)) {
            return false;
        }
    }
    return observation->score_count > 0;
}

static void look(struct senses *senses, const bot_observation *observation,
                 const struct sight *sight)
{
    for (size_t i = 0; observation->self.alive && i < observation->player_count; i++) {
        const bot_player *player = &observation->players[i];
        if (sight_reaches_body(sight, player->position)) {
            glimpses_add(&senses->glimpses, (struct glimpse){GLIMPSE_PLAYER, .player = *player});
        }
    }
    for (size_t i = 0; observation->self.alive && i < observation->projectile_count; i++) {
        const bot_projectile *projectile = &observation->projectiles[i];
        if (sight_reaches(sight, projectile->position)) {
            glimpses_add(&senses->glimpses,
                         (struct glimpse){GLIMPSE_PROJECTILE, .projectile = *projectile});
        }
    }
}

static void forget(struct senses *senses, const bot_observation *observation)
{
    bot_view *view = &senses->view;
    size_t kept = 0;
    for (size_t i = 0; i < view->player_count; i++) {
        bot_player *player = &senses->players[i];
        player->visible = false;
        if (view->time - player->seen_at <= senses->memory && !is_gone(observation, player->id)) {
            senses->players[kept++] = *player;
        }
    }
    view->player_count = kept;
    view->projectile_count = 0;
    for (size_t i = 0; i < senses->glimpses.count; i++) {
        struct glimpse *glimpse = &senses->glimpses.items[i];
        if (glimpse->kind == GLIMPSE_PLAYER && is_gone(observation, glimpse->player.id)) {
            glimpse->kind = GLIMPSE_STRUCK_OUT;
        }
    }
}

/// Takes in what it looked at a reaction's time ago.
static void notice(struct senses *senses)
{
    bot_view *view = &senses->view;
    size_t count = glimpses_reach(&senses->glimpses, view->time - senses->reaction);
    for (size_t i = 1; view->self.alive && i < count; i++) {
        const struct glimpse *glimpse = &senses->glimpses.items[i];
        if (glimpse->kind == GLIMPSE_PROJECTILE) {
            senses->projectiles[view->projectile_count++] = glimpse->projectile;
        } else if (glimpse->kind == GLIMPSE_PLAYER) {
            const bot_player *known = bot_view_player(view, glimpse->player.id);
            size_t index = known ? (size_t)(known - view->players) : view->player_count++;
            senses->players[index] = glimpse->player;
            senses->players[index].visible = true;
            senses->players[index].seen_at = senses->glimpses.items[0].time;
        }
    }
}

// Items

static bool is_awaited(const bot_view *view, const bot_item *item)
{
    return view->time < item->first_until;
}

/// For an item that has not appeared by now, the middle of the time that it has left to do so.
static fsm_time expected_debut(const bot_view *view, const bot_item *item)
{
    fsm_time from = item->first_from > view->time ? item->first_from : view->time;
    return item->first_until - (item->first_until - from) / 2;
}

static void learn_item(struct senses *senses, const bot_item *item)
{
    if (!bot_view_item(&senses->view, item->id)) {
        bot_item *known = &senses->items[senses->view.item_count++];
        *known = *item;
        known->available = !is_awaited(&senses->view, item);
        known->back_at = known->available ? 0 : expected_debut(&senses->view, item);
    }
}

/// Finds an item among those that lie there. Both lists tend to be in the same order, so the search
/// starts where the last one ended.
static const bot_item *find_present(const bot_observation *observation, bot_id id, size_t *cursor)
{
    for (size_t tried = 0, i = *cursor; tried < observation->item_count; tried++, i++) {
        i = i < observation->item_count ? i : 0;
        if (bot_id_equal(observation->items[i].id, id)) {
            *cursor = i + 1;
            return &observation->items[i];
        }
    }
    return NULL;
}

static bool was_picked_up(const bot_observation *observation, bot_id item)
{
    for (size_t i = 0; i < observation->event_count; i++) {
        const bot_event *event = &observation->events[i];
        if (event->kind == BOT_EVENT_PICKED_UP && bot_id_equal(event->other, item)) {
            return true;
        }
    }
    return false;
}

static bool can_check(const bot_view *view, const struct sight *sight, bot_vec place)
{
    if (!view->self.alive) {
        return false;
    }
    // With no geometry an absent item may just be hidden, so only touch tells.
    return bot_distance(view->self.position, place) < TOUCH_DISTANCE ||
           (view->level->trace && sight_reaches(sight, place));
}

/// Updates what is known of one item. False if it is gone for good.
static bool sense_item(const bot_view *view, const bot_observation *observation,
                       const struct sight *sight, bot_item *item, size_t *cursor)
{
    const bot_item *present = find_present(observation, item->id, cursor);
    bot_vec place = present ? present->position : item->position;
    bool checked = can_check(view, sight, place) ||
                   (present && !view->level->trace && sight_reaches(sight, place));
    item->available = item->available || view->time >= item->back_at;
    item->visible = checked && present;
    if (item->visible) {
        *item = *present;
        item->visible = item->available = true;
        item->back_at = item->first_from = item->first_until = 0;
    } else if (was_picked_up(observation, item->id)) {
        item->available = false;
        item->back_at = view->time + item->respawn;
        item->first_from = item->first_until = 0;
    } else if (checked && is_awaited(view, item)) {
        item->available = false;
        item->back_at = expected_debut(view, item);
    } else if (checked && item->available) {
        item->available = false;
        item->back_at = view->time + item->respawn;
    }
    return item->available || item->respawn || is_awaited(view, item);
}

static void sense_items(struct senses *senses, const bot_observation *observation,
                        const struct sight *sight)
{
    bot_view *view = &senses->view;
    for (; senses->level_items < view->level->item_count; senses->level_items++) {
        learn_item(senses, &view->level->items[senses->level_items]);
    }
    for (size_t i = 0; view->self.alive && i < observation->item_count; i++) {
        const bot_item *item = &observation->items[i];
        if (!item->respawn && sight_reaches(sight, item->position)) {
            learn_item(senses, item);
        }
    }
    size_t kept = 0;
    size_t cursor = 0;
    for (size_t i = 0; i < view->item_count; i++) {
        bot_item *item = &senses->items[i];
        bool stays = sense_item(view, observation, sight, item, &cursor);
        // A dropped item has no time to come back; the field tells when to stop counting on it.
        if (!item->respawn && (item->visible || !item->back_at)) {
            item->back_at = view->time + 3 * senses->memory;
        }
        bool is_counted_on = item->respawn || view->time < item->back_at || is_awaited(view, item);
        if (stays && is_counted_on && kept++ != i) {
            senses->items[kept - 1] = *item;
        }
    }
    view->item_count = kept;
}

// Flags

static bot_flag sense_flag(const bot_view *view, const struct sight *sight, const bot_flag *told,
                           const bot_flag *before)
{
    bot_flag flag = *told;
    bool is_ours = told->state == BOT_FLAG_CARRIED && bot_id_equal(told->carrier, view->self.id);
    if (told->state == BOT_FLAG_HOME) {
        flag.position = told->base;
        flag.located = true;
    }
    flag.visible =
        flag.located && view->self.alive && (is_ours || sight_reaches_body(sight, flag.position));
    if (!flag.visible && told->state != BOT_FLAG_HOME) {
        bool remembered = before && before->state == told->state && before->located;
        flag.located = remembered;
        flag.position = remembered ? before->position : (bot_vec){0};
        flag.carrier = remembered ? before->carrier : (bot_id){0};
    }
    return flag;
}

static void sense_flags(struct senses *senses, const bot_observation *observation,
                        const struct sight *sight)
{
    bot_view *view = &senses->view;
    for (size_t i = 0; i < observation->flag_count; i++) {
        const bot_flag *told = &observation->flags[i];
        bool known = i < view->flag_count && senses->flags[i].team == told->team;
        senses->flags[i] = sense_flag(view, sight, told, known ? &senses->flags[i] : NULL);
    }
    view->flag_count = observation->flag_count;
}

static bool make_room(struct senses *senses, const bot_observation *seen)
{
    bot_view *view = &senses->view;
    size_t items = view->item_count + seen->level->item_count + seen->item_count;
    bool ok = glimpses_begin_tick(&senses->glimpses, seen->time,
                                  seen->player_count + seen->projectile_count);
    size_t glimpses = senses->glimpses.room;
    view->players = senses->players =
        reserve(senses->players, &senses->player_room, view->player_count + glimpses,
                sizeof(bot_player), &ok);
    view->items = senses->items =
        reserve(senses->items, &senses->item_room, items, sizeof(bot_item), &ok);
    view->projectiles = senses->projectiles = reserve(senses->projectiles, &senses->projectile_room,
                                                      glimpses, sizeof(bot_projectile), &ok);
    view->flags = senses->flags =
        reserve(senses->flags, &senses->flag_room, seen->flag_count, sizeof(bot_flag), &ok);
    return ok;
}

bool senses_update(struct senses *senses, const bot_observation *observation)
{
    bot_view *view = &senses->view;
    view->time = observation->time;
    view->level = observation->level;
    view->result = observation->result;
    view->self = observation->self;
    view->scores = observation->scores;
    view->score_count = observation->score_count;
    memcpy(view->team_scores, observation->team_scores, sizeof view->team_scores);
    view->stocks = observation->stocks;
    view->stock_count = observation->stock_count;
    view->movers = observation->movers;
    view->mover_count = observation->mover_count;
    view->missed_ticks = observation->missed_ticks;
    view->event_count = 0;
    if (!make_room(senses, observation) || !fog_lift(&senses->fog, observation, view)) {
        return false;
    }
    struct sight sight = sight_from(view);
    forget(senses, observation);
    look(senses, observation, &sight);
    notice(senses);
    sense_items(senses, observation, &sight);
    sense_flags(senses, observation, &sight);
    return true;
}

void senses_clear(struct senses *senses)
{
    senses->view.player_count = senses->view.item_count = senses->view.flag_count = 0;
    senses->level_items = senses->glimpses.count = senses->fog.now.count = 0;
}

void senses_free(struct senses *senses)
{
    free(senses->players);
    free(senses->items);
    free(senses->projectiles);
    free(senses->flags);
    free(senses->glimpses.items);
    fog_free(&senses->fog);
}
