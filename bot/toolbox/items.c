// What items are worth, and which to go for.
#include "bot/client/agent.h"

#include <botwright/bot/combat.h>
#include <botwright/bot/toolbox.h>

#define FULL_HEALTH 100.0F
#define FULL_STOCK 1000.0F // the damage in a weapon's ammo, beyond which more is of little use
#define USUAL_RANGE 350.0F // at which weapons are compared
#define POWERUP_WORTH 100.0F
#define ROUNDING 1.001F     // more than a product of floats is ever off by
#define DETOUR_SECONDS 2.0F // added to every trip, or the nearest trifle would always win

float bot_item_due_in(const bot_agent *me, const bot_item *item)
{
    return item->available ? 0 : fmaxf(0, (float)fsm_time_seconds(item->back_at - me->view->time));
}

/// How much of the item there is room for.
static float gain(const bot_item *item, int held)
{
    return item->limit ? fmaxf(0, fminf((float)item->amount, (float)item->limit - (float)held))
                       : (float)item->amount;
}

static float best_worth_held(const bot_agent *me)
{
    int best = bot_best_weapon(me, NULL, USUAL_RANGE);
    return best ? bot_weapon_worth(&me->view->level->weapons[best], USUAL_RANGE) : 0;
}

static float arms_worth(const bot_agent *me, const bot_item *item)
{
    const bot_self *self = &me->view->self;
    if (item->weapon <= 0 || item->weapon >= BOT_WEAPON_SLOTS) {
        return 0;
    }
    const bot_weapon *weapon = &me->view->level->weapons[item->weapon];
    float stock = (float)bot_shots_left(me, item->weapon) * (float)weapon->damage;
    bool is_usable = self->has_weapon[item->weapon] || item->kind == BOT_ITEM_WEAPON;
    if (!is_usable || stock >= FULL_STOCK ||
        (stock > 0 && gain(item, self->ammo[item->weapon]) <= 0)) {
        return 0;
    }
    float worth = bot_weapon_worth(weapon, USUAL_RANGE);
    return stock > 0 ? worth / 4 * (1 - stock / FULL_STOCK)
                     : worth / 4 + fmaxf(0, worth - best_worth_held(me));
}

float bot_item_worth(const bot_agent *me, const bot_item *item)
{
    const bot_self *self = &me->view->self;
    switch (item->kind) {
    case BOT_ITEM_HEALTH:
        return gain(item, self->health) * (1 + 2 * fmaxf(0, 1 - (float)self->health / FULL_HEALTH));
    case BOT_ITEM_ARMOUR:
        return gain(item, self->armour);
    case BOT_ITEM_WEAPON:
    case BOT_ITEM_AMMO:
        return arms_worth(me, item);
    case BOT_ITEM_POWERUP:
        return POWERUP_WORTH;
    default:
        return 0;
    }
}

/// The item with the least cost: its seconds, or those for each point of its worth.
static const bot_item *choose(const bot_agent *me, unsigned kinds, float most_seconds,
                              bool by_worth)
{
    const bot_item *best = NULL;
    float least = INFINITY;
    for (size_t i = 0; i < me->view->item_count; i++) {
        const bot_item *item = &me->view->items[i];
        bool is_wanted = (!kinds || kinds & BOT_ITEMS(item->kind)) && !bot_is_avoided(me, item->id);
        float worth = is_wanted ? bot_item_worth(me, item) : 0;
        if (worth <= 0) {
            continue;
        }
        float to_beat = by_worth ? ROUNDING * least * worth - DETOUR_SECONDS : least;
        float travel = travel_seconds_within(me, item->position, fminf(to_beat, most_seconds));
        float seconds = fmaxf(travel, bot_item_due_in(me, item));
        float cost = by_worth ? (seconds + DETOUR_SECONDS) / worth : seconds;
        if (cost < least && seconds <= most_seconds && seconds <= travel + BOT_LONGEST_WAIT) {
            least = cost;
            best = item;
        }
    }
    return best;
}

const bot_item *bot_nearest_item(const bot_agent *me, unsigned kinds)
{
    return choose(me, kinds, INFINITY, false);
}

const bot_item *bot_best_item(const bot_agent *me, unsigned kinds, float seconds)
{
    return choose(me, kinds, seconds, true);
}
