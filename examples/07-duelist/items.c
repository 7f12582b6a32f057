// Which item to be at, and when.
#include "duelist.h"

#define BIG 50               // points of armour or health
#define BRIEF_WAIT 0.5F      // seconds, for a small item
#define SECOND_THOUGHTS 0.5F // seconds between choices
#define LOYALTY 1.2F         // another item must be this much better than the chosen one
#define FRESH_NEWS 3.0F      // seconds for which it shuns the place where an enemy was
#define DANGER_RADIUS 500.0F
#define AFTER_A_VISIT FSM_SECONDS(4)
#define AFTER_A_GLIMPSE FSM_SECONDS(10)
#define AFTER_A_FAILURE FSM_SECONDS(30)

static bool is_big(const bot_item *item)
{
    return item->kind == BOT_ITEM_POWERUP ||
           (item->kind == BOT_ITEM_ARMOUR && item->amount >= BIG) ||
           (item->kind == BOT_ITEM_HEALTH && item->amount > BIG);
}

/// A big item is worth having even when nearly full, since the other then goes without.
static float worth_of(const bot_agent *me, const bot_item *item)
{
    float worth = bot_is_avoided(me, item->id) ? 0 : bot_item_worth(me, item);
    if (item->kind == BOT_ITEM_WEAPON || item->kind == BOT_ITEM_AMMO) {
        return duelist_of(me)->arms * worth;
    }
    return is_big(item) && worth > 0 ? duelist_of(me)->greed * fmaxf(worth, (float)item->amount / 2)
                                     : worth;
}

/// Its worth for each second that it takes; zero if it will not be there.
static float merit_of(const bot_agent *me, const bot_item *item, float within)
{
    const struct duelist *tuning = duelist_of(me);
    float worth = worth_of(me, item);
    if (worth <= 0 || bot_distance_to(me, item->position) > within * me->view->level->run_speed) {
        return 0;
    }
    float seconds = bot_travel_seconds(me, item->position);
    float due = tuning->timing != 0 ? bot_item_due_in(me, item) : 0;
    float earliest = -seconds_since(me, item->back_from);
    if (seconds < due && seconds > earliest && !item->is_timed) {
        worth *= (seconds - earliest) / (due - earliest); // the chance that it is back by then
    } else if (due - seconds > (is_big(item) ? tuning->early : BRIEF_WAIT)) {
        return 0;
    } else {
        seconds = fmaxf(seconds, due);
    }
    return seconds <= within ? worth / (seconds + tuning->detour) : 0;
}

const bot_item *choose_item(const bot_agent *me, float within)
{
    const bot_item *best = NULL;
    float most = 0;
    for (size_t i = 0; i < me->view->item_count; i++) {
        float merit = merit_of(me, &me->view->items[i], within);
        if (merit > most) {
            most = merit;
            best = &me->view->items[i];
        }
    }
    return best;
}

struct errand {
    bot_id item; ///< None while it needs nothing, and only keeps moving.
    bot_vec goal;
    fsm_time good_until; ///< Zero before the first choice.
};

/// When it should not fight, its routes keep away from the other.
static void mind_danger(bot_agent *me)
{
    bot_whereabouts enemy;
    bot_clear_costs(me);
    if (odds(me) < duelist_of(me)->courage && has_news(me, FRESH_NEWS, &enemy)) {
        bot_add_danger(me, enemy.position, DANGER_RADIUS, duelist_of(me)->caution);
    }
}

static void choose_errand(bot_agent *me, struct errand *errand)
{
    const bot_view *view = me->view;
    mind_danger(me);
    const bot_item *item = choose_item(me, INFINITY), *before = bot_view_item(view, errand->item);
    if (item && before && LOYALTY * merit_of(me, before, INFINITY) > merit_of(me, item, INFINITY)) {
        item = before;
    }
    if (item) {
        *errand = (struct errand){item->id, item->position};
    } else if ((errand->item.index || !errand->good_until) && view->item_count) {
        size_t any = (size_t)bot_random(me, 0, (float)view->item_count);
        *errand = (struct errand){.goal = view->items[any].position};
    }
    errand->good_until = view->time + FSM_SECONDS(SECOND_THOUGHTS);
}

static fsm_outcome run_errand(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    const bot_view *view = me->view;
    struct errand *errand = data;
    const bot_item *item = bot_view_item(view, errand->item);
    bool keeps_time = duelist_of(me)->timing != 0;
    if (item && !item->available && !keeps_time && bot_view_can_see(view, item->position)) {
        bot_avoid(me, item->id, AFTER_A_GLIMPSE);
    }
    bool is_stale = view->time > errand->good_until ||
                    (errand->item.index && (!item || merit_of(me, item, INFINITY) == 0));
    if (!errand->good_until || (is_stale && view->self.on_ground)) {
        choose_errand(me, errand);
        item = bot_view_item(view, errand->item);
    }

    const bot_player *enemy = bot_nearest_enemy(me);
    if (enemy && view->self.on_ground && bot_peril(me, view->self.velocity) > BEARABLE &&
        sidestep(me, enemy->position)) {
        return FSM_CONTINUE;
    }
    bot_nav nav = bot_go_to(me, errand->goal);
    bool waits = nav == BOT_NAV_ARRIVED && keeps_time && item && item->is_timed;
    if (nav == BOT_NAV_MOVING || waits) {
        return FSM_CONTINUE;
    }
    if (nav != BOT_NAV_ARRIVED) {
        bot_avoid(me, errand->item, AFTER_A_FAILURE);
        return FSM_FAILED;
    }
    bot_avoid(me, errand->item, keeps_time ? AFTER_A_VISIT : AFTER_A_GLIMPSE);
    return FSM_DONE;
}

static void forget_danger(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_clear_costs(tick->context);
}

const fsm_behaviour gather = {"gather", sizeof(struct errand), .run = run_errand,
                              .cleanup = forget_danger};
