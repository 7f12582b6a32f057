// A served arena and bots on it. Any failure here fails the test.
#ifndef TESTS_CONNECTORS_HTTP_RIG_H
#define TESTS_CONNECTORS_HTTP_RIG_H

#include "connectors/arena_server.h"
#include "tests/support/process.h"

#include <botwright/connectors.h>
#include <botwright/fsm/check.h>

#include <string.h>

struct rig {
    bot_server *server;
    char url[64];
    uint16_t port;
};

struct rig rig_serve(const char *map, bot_game_options game, bot_server_options options);

/// Serves the yard with no opponents.
struct rig rig_serve_yard(bot_server_options options);

void rig_stop(struct rig *rig);

bot_connector rig_join(const struct rig *rig, bot_join_options options);
bot_observation rig_sense(const bot_connector *seat);
void rig_act(const bot_connector *seat, bot_command command);
void rig_sleep_ms(long milliseconds);

#endif
