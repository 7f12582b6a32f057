// The questions that transitions ask. A condition's name is what the bot gives as its reason.
#include "newbot.h"

static bool is_player_in_sight(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    return bot_view_nearest_player(me->view) != NULL;
}

const fsm_condition sees_player = {.name = "seeing a player", .test = is_player_in_sight};
