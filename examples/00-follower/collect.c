// Collect: fetch one item, chosen at random.
#include "follower.h"

struct errand {
    bot_id item;
};

/// Draws lots among the items worth a trip, with better odds for near ones. If there is none, the
/// state is not ready, and is asked again in the next tick.
static bool choose_item(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    struct errand *errand = data;
    float best = INFINITY;
    for (size_t i = 0; i < me->view->item_count; i++) {
        const bot_item *item = &me->view->items[i];
        if (bot_view_can_take(me->view, item) && !bot_is_avoided(me, item->id)) {
            float lot = bot_travel_seconds(me, item->position) * bot_random(me, 1, 4);
            if (lot < best) {
                best = lot;
                errand->item = item->id;
            }
        }
    }
    return best < INFINITY;
}

static fsm_outcome fetch_item(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    const struct errand *errand = data;
    const bot_item *item = bot_view_item(me->view, errand->item);
    if (!item || !bot_view_can_take(me->view, item)) {
        return FSM_DONE; // we have it, or someone else has
    }
    bot_nav nav = bot_go_to(me, item->position);
    if (nav == BOT_NAV_MOVING) {
        return FSM_CONTINUE;
    }
    bot_log(me, BOT_LOG_DEBUG, "giving up on %s: %s", item->name, bot_nav_name(nav));
    bot_avoid(me, item->id, FSM_SECONDS(30));
    return FSM_FAILED;
}

const fsm_behaviour collect = {
    .name = "collect",
    .data_size = sizeof(struct errand),
    .is_ready = choose_item,
    .run = fetch_item,
};
