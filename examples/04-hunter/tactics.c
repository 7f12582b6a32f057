// What the hunter adds to the ready states: where to look for trouble, and when it is up to it.
#include "hunter.h"

#include <stdio.h>

#define DRAWS 8

/// Draws a place at random, until it finds one that a route leads to.
static bool choose_place(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    const bot_level *level = me->view->level;
    bot_vec *place = data;
    for (int draw = 0; draw < DRAWS; draw++) {
        const bot_node *node = &level->nodes[(size_t)bot_random(me, 1, (float)level->node_count)];
        *place = (bot_vec){node->centre.x, node->centre.y, node->min.z};
        if (node->has_floor && !node->harmful && isfinite(bot_travel_seconds(me, *place))) {
            return true;
        }
    }
    return false;
}

static fsm_outcome walk_there(const fsm_tick *tick, void *data)
{
    bool goes_on = bot_go_to(tick->context, *(bot_vec *)data) == BOT_NAV_MOVING;
    return goes_on && tick->in_state < FSM_SECONDS(5) ? FSM_CONTINUE : FSM_DONE;
}

const fsm_behaviour patrol = {
    .name = "patrol",
    .data_size = sizeof(bot_vec),
    .is_ready = choose_place,
    .run = walk_there,
};

/// The damage a second of its best weapon, once it has closed in.
static float firepower(const bot_agent *me)
{
    const float close_in = 300;
    return bot_weapon_worth(&me->view->level->weapons[bot_best_weapon(me, NULL, close_in)],
                            close_in);
}

static bool has_firepower(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    const struct hunter *tuning = me->context;
    return firepower(me) >= tuning->firepower;
}

static void tell_of_firepower(const fsm_tick *tick, const void *user, char *text, size_t size)
{
    (void)user;
    snprintf(text, size, "it could do %.0f damage a second", firepower(tick->context));
}

const fsm_condition fit_to_fight = {"being fit to fight", has_firepower,
                                    .explain = tell_of_firepower};
