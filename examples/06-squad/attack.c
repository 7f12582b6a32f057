// Attack: fight the nearest enemy, or with none in sight advance on the commander's objective.
#include "squad.h"

static fsm_outcome engage(const fsm_tick *tick, void *data)
{
    bot_unit_agent *me = tick->context;
    const bot_view *view = me->commander->view;
    const struct squad *plan = me->commander->context;
    bot_id *target = data;

    // Changing targets wastes the blow under way, so one is kept for as long as it is in range.
    const bot_unit *enemy = bot_view_unit(view, *target);
    if (!enemy || enemy->side != BOT_SIDE_ENEMY ||
        bot_distance(enemy->position, me->unit->position) > me->unit->range) {
        enemy = bot_view_nearest_unit(view, BOT_SIDE_ENEMY, me->unit->position);
    }
    if (enemy) {
        *target = enemy->id;
        bot_unit_attack(me, enemy->id);
    } else {
        bot_unit_advance(me, plan->objective);
    }
    return FSM_CONTINUE;
}

const fsm_behaviour attack = {.name = "attack", .data_size = sizeof(bot_id), .run = engage};
