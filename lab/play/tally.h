// Counting what a bot did in a game, for its summary.
#ifndef LAB_PLAY_TALLY_H
#define LAB_PLAY_TALLY_H

#include "lab/common/json_fields.h"

#include <botwright/bot/client.h>
#include <botwright/fsm/trace.h>

#include <jansson.h>
#include <stdio.h>

/// How much a machine's states were used, by all the executors that run it.
struct usage {
    fsm_machine *machine; ///< Held. NULL until an executor is watched.
    long transitions;
    fsm_time total; ///< Spent in any state.
    struct state_tally {
        long entries;
        fsm_time time;
        long kills, deaths, damage_taken; ///< Laid on the states that gave the last orders.
    } * states;                           ///< By id. NULL if memory ran out.
};

/// Watches one executor.
struct tally_watch {
    fsm_observer observer;
    struct tally *tally;
    bot_id unit; ///< None for the bot's own.
};

struct tally {
    bot_agent *agent; ///< NULL for a bot in another process, whose states are not counted here.
    const bot_view *view;
    struct tally_watch watch;
    fsm_time counted_at;
    char map[BOT_NAME_SIZE];
    bool is_strategy;
    long ticks, missed_ticks;
    long kills, deaths, pickups, damage_taken; ///< In a strategy game, of units.
    long survivors;                            ///< Own mobile units, in the last tick.
    struct usage own, units;
};

/// The tally must stay in place until the client is stopped. False when out of memory.
bool tally_begin(struct tally *tally, bot_client *client);
void tally_free(struct tally *tally);

/// Counts a unit's states too. The watch must stay in place until the unit has left, when its
/// observer is to be removed.
void tally_follow(struct tally *tally, const bot_unit_agent *unit, struct tally_watch *watch);

/// After each tick.
void tally_count(struct tally *tally);

/// Both are for after the client is stopped. The caller releases the JSON, which is NULL when out
/// of memory.
json_t *tally_json(const struct tally *tally);
void tally_print(const struct tally *tally, const char *name, FILE *out);

/// Whether the bot has missed so many of the game's ticks that its result is not its own doing.
bool tally_has_missed_many(const struct tally *tally);

/// "missed 12 of 400 ticks (3.0%)", for a bot that has answered the other 388.
struct phrase describe_missed_ticks(double missed, double answered);

#endif
