// Follow: stay behind one player, or go to where they were last seen.
#include "follower.h"

struct pursuit {
    bot_id leader;
};

static fsm_outcome keep_up(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    const struct follower *tuning = me->context;
    struct pursuit *pursuit = data;

    const bot_player *leader = bot_view_player(me->view, pursuit->leader);
    const bot_player *nearest = bot_view_nearest_player(me->view);
    if (nearest && !(leader && leader->visible)) {
        leader = nearest;
        pursuit->leader = leader->id;
        bot_log(me, BOT_LOG_INFO, "following %s", leader->name);
    }
    if (!leader) {
        bot_halt(me);
        return FSM_CONTINUE;
    }

    bot_face(me, leader->position);
    if (leader->visible &&
        bot_distance(me->view->self.position, leader->position) < tuning->distance) {
        bot_halt(me);
    } else {
        bot_go_to(me, leader->position);
    }
    return FSM_CONTINUE;
}

const fsm_behaviour follow = {
    .name = "follow",
    .data_size = sizeof(struct pursuit),
    .run = keep_up,
};
