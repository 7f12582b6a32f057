// Who would win a fight now: by what the duelist has, and what the other must have.
#include "duelist.h"

#include <stdio.h>
#include <string.h>

#define FRESH 125.0F      // a player's toughness as it spawns
#define UNHEARD_GAIN 2.0F // that it picks up in a second out of earshot
#define USUAL_MOST 200.0F // that it gathers so
#define CLOSE 200.0F      // the distance at which weapons are compared
#define TOUGHEST 300.0F
#define LIGHTLY_ARMED 70.0F // a player's firepower as it spawns
#define RIVAL_AIM 0.5F      // the share of a perfect shot's damage that it is taken to do
#define STUBBORNNESS 0.9F   // once in a fight, it bears odds that are this much worse

static const bot_item *item_called(const bot_view *view, const char *name)
{
    for (const bot_item *item = view->items; item < view->items + view->item_count; item++) {
        if (strcmp(item->name, name) == 0) {
            return item;
        }
    }
    return NULL;
}

static void note_weapon(const bot_agent *me, int weapon)
{
    struct rival *rival = &duelist_of(me)->rival;
    rival->firepower =
        fmaxf(rival->firepower, bot_weapon_worth(&me->view->level->weapons[weapon], CLOSE));
}

static void note_sound(const bot_agent *me, const bot_sound *sound)
{
    const bot_item *item =
        sound->kind == BOT_SOUND_PICKUP ? item_called(me->view, sound->name) : NULL;
    if (item && (item->kind == BOT_ITEM_HEALTH || item->kind == BOT_ITEM_ARMOUR)) {
        duelist_of(me)->rival.toughness += (float)item->amount;
    }
    note_weapon(me, item && item->kind == BOT_ITEM_WEAPON ? item->weapon : sound->weapon);
}

static void note_event(const bot_agent *me, const bot_event *event)
{
    struct rival *rival = &duelist_of(me)->rival;
    if (event->kind == BOT_EVENT_KILLED || event->kind == BOT_EVENT_OTHER_DIED) {
        *rival = (struct rival){FRESH, LIGHTLY_ARMED, me->view->time};
    } else if (event->kind == BOT_EVENT_HIT) {
        // A game that does not tell the damage leaves it to be guessed.
        float damage = 0.6F * (float)me->view->level->weapons[me->view->self.weapon].damage;
        rival->toughness =
            fmaxf(FRESH / 4, rival->toughness - (event->amount ? (float)event->amount : damage));
    }
}

/// For `tune` to seek: above zero, it takes more than three quarters of the kills.
static void keep_tally(bot_agent *me, const bot_event *event)
{
    if (event->kind == BOT_EVENT_KILLED || event->kind == BOT_EVENT_DIED) {
        bot_measure(me, "surplus", event->kind == BOT_EVENT_KILLED ? 1 : -3);
    }
}

void reckon(bot_agent *me)
{
    const bot_view *view = me->view;
    struct rival *rival = &duelist_of(me)->rival;
    if (rival->toughness == 0) {
        *rival = (struct rival){FRESH, LIGHTLY_ARMED};
    }
    const bot_player *enemy = bot_enemy_in_sight(me);
    if (enemy) {
        note_weapon(me, enemy->weapon);
    } else if (rival->toughness < USUAL_MOST) {
        rival->toughness += UNHEARD_GAIN * seconds_since(me, rival->reckoned_at);
    }
    rival->reckoned_at = view->time;
    for (size_t i = 0; i < view->sound_count; i++) {
        note_sound(me, &view->sounds[i]);
    }
    for (size_t i = 0; i < view->event_count; i++) {
        note_event(me, &view->events[i]);
        keep_tally(me, &view->events[i]);
    }
    rival->toughness = fminf(rival->toughness, TOUGHEST);
}

float odds(const bot_agent *me)
{
    const struct rival *rival = &duelist_of(me)->rival;
    const bot_weapon *best = &me->view->level->weapons[bot_best_weapon(me, NULL, CLOSE)];
    float boost = me->view->self.powerups[BOT_POWERUP_DAMAGE] ? 3 : 1;
    return (float)bot_toughness(me) * bot_weapon_worth_to(me, best, CLOSE) * boost /
           (rival->toughness * rival->firepower * RIVAL_AIM);
}

static bool has_good_odds(const fsm_tick *tick, const void *user)
{
    (void)user;
    return odds(tick->context) >= duelist_of(tick->context)->courage;
}

static bool has_bad_odds(const fsm_tick *tick, const void *user)
{
    (void)user;
    return odds(tick->context) < STUBBORNNESS * duelist_of(tick->context)->courage;
}

static void tell_of_odds(const fsm_tick *tick, const void *user, char *text, size_t size)
{
    (void)user;
    snprintf(text, size, "the odds are %.1f to 1", odds(tick->context));
}

const fsm_condition is_favourite = {"being the favourite", has_good_odds, .explain = tell_of_odds};
const fsm_condition is_outmatched = {"being outmatched", has_bad_odds, .explain = tell_of_odds};
