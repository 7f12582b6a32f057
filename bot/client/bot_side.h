// A client whose referee is in another process: the bot's side of a tick alone.
#ifndef BOT_CLIENT_BOT_SIDE_H
#define BOT_CLIENT_BOT_SIDE_H

#include "bot/client/referee.h"

/// As bot_client_observe(), with the view that the referee has made. Of the observation only the
/// time, round, level and `over` are filled in.
bot_status client_take_view(bot_client *client, const bot_observation *observation,
                            const bot_view *view, bot_error *error);

/// As bot_client_decide(), before the limits. The wish lasts until the next view.
struct wish client_wish(bot_client *client);

/// Whose code is running, or ran last in this tick.
struct whereabouts {
    const char *state; ///< "" outside any.
    const char *hook;  ///< As fsm_hook_name(), or "condition", "action" or "sense"; or "".
};

/// Safe in a signal handler.
struct whereabouts client_whereabouts(const bot_client *client);

#endif
