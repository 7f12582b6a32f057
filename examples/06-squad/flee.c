// Flee: walk to where the nearest enemy is farthest, turning aside at the edge of the ground.
#include "squad.h"

#define DIRECTIONS 24

static bool is_on_ground(const bot_level *level, bot_vec point)
{
    return point.x >= level->min.x && point.x <= level->max.x && point.y >= level->min.y &&
           point.y <= level->max.y;
}

static fsm_outcome get_away(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_unit_agent *me = tick->context;
    const bot_view *view = me->commander->view;
    const struct squad *tuning = me->commander->context;

    float farthest = -1;
    for (int i = 0; i < DIRECTIONS; i++) {
        bot_vec way = bot_angles_direction((bot_angles){.yaw = 360.0F * (float)i / DIRECTIONS});
        bot_vec point = bot_vec_add(me->unit->position, bot_vec_scale(way, tuning->stride));
        const bot_unit *enemy = bot_view_nearest_unit(view, BOT_SIDE_ENEMY, point);
        if (enemy && is_on_ground(view->level, point) &&
            bot_distance(point, enemy->position) > farthest) {
            farthest = bot_distance(point, enemy->position);
            bot_unit_walk(me, point);
        }
    }
    return FSM_CONTINUE;
}

const fsm_behaviour flee = {.name = "flee", .run = get_away};
