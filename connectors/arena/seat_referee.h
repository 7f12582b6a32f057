// What stands between a seat and a bot in another process: it tells the bot only what it may sense,
// and holds its turning to the limits. In one process the bot's library does both, with the same
// code.
#ifndef CONNECTORS_ARENA_SEAT_REFEREE_H
#define CONNECTORS_ARENA_SEAT_REFEREE_H

#include "bot/senses/perception.h"
#include "connectors/arena/hosted_arena.h"

#include <botwright/server.h>

/// All that a served bot is told of a tick.
struct briefing {
    bot_observation observation; ///< Its lists stay as they are until the next briefing.
    int64_t events_lost;
    const struct item_check
        *item_checks; ///< For each of the level's items. They last for the tick.
};

struct seat_referee;

/// Checks the limits among the options and fills in their defaults.
bot_status seat_referee_settle_limits(bot_server_options *options, bot_error *error);

/// `options` are settled. NULL if memory is short. The seat must outlast the referee's use.
struct seat_referee *seat_referee_create(struct seat *seat, const bot_server_options *options);

void seat_referee_destroy(struct seat_referee *referee);

/// The present tick, with the events and sounds since the last briefing. False if memory is short.
bool seat_referee_brief(struct seat_referee *referee, struct briefing *briefing);

/// As seat_act(), but the facing is only where the body is to turn to.
void seat_referee_act(struct seat_referee *referee, const bot_command *command);

/// Comes just before each host_tick().
void seat_referee_end_tick(struct seat_referee *referee);

#endif
