// What guard.fsm can use: inputs for its parameters, and behaviours and conditions by name.
#include "guard.h"

static float distance_if_seen(const bot_agent *me, const bot_player *player)
{
    return player && player->visible ? bot_distance(me->view->self.position, player->position)
                                     : INFINITY;
}

const bot_player *find_enemy(const bot_agent *me)
{
    const bot_player *best = NULL;
    for (size_t i = 0; i < me->view->player_count; i++) {
        const bot_player *player = &me->view->players[i];
        if (bot_view_is_enemy(me->view, player) &&
            (!best || player->seen_at > best->seen_at ||
             distance_if_seen(me, player) < distance_if_seen(me, best))) {
            best = player;
        }
    }
    return best;
}

static float health(const bot_agent *me)
{
    return (float)me->view->self.health;
}

static float enemy_distance(const bot_agent *me)
{
    return distance_if_seen(me, find_enemy(me));
}

static float sees_enemy(const bot_agent *me)
{
    return enemy_distance(me) < INFINITY ? 1 : 0;
}

static float was_hit(const bot_agent *me)
{
    return bot_view_event(me->view, BOT_EVENT_DAMAGED) ? 1 : 0;
}

static const bot_input inputs[] = {
    {"health", health},
    {"seesEnemy", sees_enemy},
    {"enemyDistance", enemy_distance},
    {"wasHit", was_hit},
    {0},
};

static const fsm_behaviour *const behaviours[] = {&patrol, &look_around, &chase,
                                                  &attack, &flee,        NULL};
static const fsm_condition *const conditions[] = {&knows_of_health, NULL};

const bot_def guard = {
    .name = "guard",
    .needs = BOT_FEATURE_ROUTES | BOT_FEATURE_ITEMS | BOT_FEATURE_WEAPONS,
    .machine_file = "guard.fsm",
    .bindings = {.behaviours = behaviours, .conditions = conditions},
    .inputs = inputs,
};

BOT_EXPORT(guard);
