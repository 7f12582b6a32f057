// OpenArena's own client, which a person plays or watches in. It keeps that person's settings.
#ifndef LAB_PLAY_GAME_CLIENT_H
#define LAB_PLAY_GAME_CLIENT_H

#include "os/subprocess.h"

#include <botwright/bot/base.h>

/// All zeros is one that is not running.
struct game_client {
    struct subprocess subprocess;
};

// These two fail with BOT_ERROR_NOT_FOUND if it is not installed, or has no screen. Stop it in any
// case.

/// Has it join the game at this port of 127.0.0.1, as a player or to follow the first.
bot_status game_client_join(struct game_client *client, uint16_t port, bool follows,
                            bot_error *error);

/// Has it play a demo, and then end.
bot_status game_client_play_demo(struct game_client *client, const char *path, bot_error *error);

/// Whether it has ended within `patience`. It is then stopped, and `failure` tells if it failed.
bool game_client_await_end(struct game_client *client, fsm_time patience, bot_error *failure);

void game_client_stop(struct game_client *client);

#endif
