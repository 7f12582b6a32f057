// Fighting: closing in on the enemy, and shooting.
#include "guard.h"

static fsm_outcome close_in(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const bot_player *enemy = find_enemy(me);
    if (enemy) {
        bot_face(me, enemy->position);
        bot_go_to(me, enemy->position);
    } else {
        bot_halt(me);
    }
    return FSM_CONTINUE;
}

const fsm_behaviour chase = {.name = "chase", .run = close_in};

static fsm_outcome shoot(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const bot_player *enemy = find_enemy(me);
    if (enemy) {
        // The shot leaves in the next tick, by when the enemy has moved on.
        bot_vec stride = bot_vec_scale(enemy->velocity, (float)fsm_time_seconds(tick->elapsed));
        bot_face(me, bot_vec_add(enemy->position, stride));
    }
    bot_fire(me, enemy && enemy->visible);
    return FSM_CONTINUE;
}

const fsm_behaviour attack = {.name = "attack", .run = shoot};
