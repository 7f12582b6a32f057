#include "tests/connectors/http/rig.h"

#include <stdio.h>
#include <time.h>

// Check writes to a file at each assertion that holds, so these speak up only when one does not.
#define MUST(call)                             \
    do {                                       \
        bot_error error;                       \
        if ((call) != BOT_OK) {                \
            ck_abort_msg("%s", error.message); \
        }                                      \
    } while (0)

struct rig rig_serve(const char *map, bot_game_options game, bot_server_options options)
{
    struct rig rig;
    game.speed = options.game.speed;
    options.game = game;
    MUST(bot_server_create(map, &options, &rig.server, &error));
    MUST(bot_server_listen(rig.server, BOT_PROTOCOL_HTTP, 0, &error));
    snprintf(rig.url, sizeof rig.url, "%s", bot_server_url(rig.server, BOT_PROTOCOL_HTTP));
    rig.port = rig.server->endpoints[BOT_PROTOCOL_HTTP].port;
    return rig;
}

struct rig rig_serve_yard(bot_server_options options)
{
    return rig_serve("yard", (bot_game_options){.opponents = "none"}, options);
}

void rig_stop(struct rig *rig)
{
    bot_server_destroy(rig->server);
}

bot_connector rig_join(const struct rig *rig, bot_join_options options)
{
    bot_connector seat;
    MUST(bot_connect(rig->url, &options, &seat, &error));
    return seat;
}

bot_observation rig_sense(const bot_connector *seat)
{
    bot_observation seen;
    MUST(seat->sense(seat->user, &seen, &error));
    return seen;
}

void rig_act(const bot_connector *seat, bot_command command)
{
    MUST(seat->act(seat->user, &command, &error));
}

void rig_sleep_ms(long milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}
