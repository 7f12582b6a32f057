// What the bot does in each state. An order lasts until the state that gave it is left.
#include "newbot.h"

static fsm_outcome face_nearest_player(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const bot_player *player = bot_view_nearest_player(me->view);
    if (player) {
        bot_face(me, player->position);
    }
    return FSM_CONTINUE;
}

const fsm_behaviour watch = {.name = "watch", .run = face_nearest_player};
