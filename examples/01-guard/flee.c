// Fleeing: from one health item to the next, for as long as the guard knows of any.
#include "guard.h"

#include <stdio.h>

static const bot_item *nearest_health(const bot_agent *me)
{
    const bot_item *nearest = NULL;
    float least = INFINITY;
    for (size_t i = 0; i < me->view->item_count; i++) {
        const bot_item *item = &me->view->items[i];
        bool helps = item->kind == BOT_ITEM_HEALTH && bot_view_can_take(me->view, item) &&
                     !bot_is_avoided(me, item->id);
        float seconds = helps ? bot_travel_seconds(me, item->position) : INFINITY;
        if (seconds < least) {
            nearest = item;
            least = seconds;
        }
    }
    return nearest;
}

static bool is_health_known(const fsm_tick *tick, const void *user)
{
    (void)user;
    return nearest_health(tick->context) != NULL;
}

static void count_health(const fsm_tick *tick, const void *user, char *text, size_t size)
{
    (void)user;
    const bot_agent *me = tick->context;
    int known = 0;
    int takeable = 0;
    for (size_t i = 0; i < me->view->item_count; i++) {
        const bot_item *item = &me->view->items[i];
        known += item->kind == BOT_ITEM_HEALTH;
        takeable += item->kind == BOT_ITEM_HEALTH && bot_view_can_take(me->view, item);
    }
    snprintf(text, size, "it could take %d of the %d health items", takeable, known);
}

const fsm_condition knows_of_health = {"knowing of health", is_health_known,
                                       .explain = count_health};

static fsm_outcome run_for_health(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const bot_item *health = nearest_health(me);
    if (!health) {
        return FSM_FAILED;
    }
    if (bot_go_to(me, health->position) != BOT_NAV_MOVING) {
        bot_avoid(me, health->id, FSM_SECONDS(15));
    }
    return FSM_CONTINUE;
}

const fsm_behaviour flee = {.name = "flee", .run = run_for_health};
