// Keeping watch: walking the round, and turning on the spot.
#include "guard.h"

struct round {
    size_t post; ///< The posts are the places where items appear, in the level's order.
};

static void pick_first_post(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    struct round *round = data;
    round->post = (size_t)bot_random(me, 0, (float)me->view->level->item_count);
}

static fsm_outcome walk_round(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    const bot_level *level = me->view->level;
    struct round *round = data;
    if (level->item_count && bot_go_to(me, level->items[round->post].position) != BOT_NAV_MOVING) {
        round->post = (round->post + 1) % level->item_count;
    }
    return FSM_CONTINUE;
}

const fsm_behaviour patrol = {
    .name = "patrol",
    .data_size = sizeof(struct round),
    .init = pick_first_post,
    .run = walk_round,
};

static fsm_outcome turn(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const bot_self *self = &me->view->self;
    bot_angles further = {.yaw = self->facing.yaw + 360 * (float)fsm_time_seconds(tick->elapsed)};
    bot_face(me, bot_vec_add(self->eye, bot_vec_scale(bot_angles_direction(further), 1000)));
    return FSM_CONTINUE;
}

const fsm_behaviour look_around = {.name = "look around", .run = turn};
