// Counting what a bot did in a game, for its summary.
#ifndef LAB_TALLY_H
#define LAB_TALLY_H

#include <botwright/bot/client.h>
#include <botwright/fsm/trace.h>

#include <jansson.h>
#include <stdio.h>

struct tally {
    bot_client *client;
    fsm_observer observer;
    char map[BOT_NAME_SIZE];
    long ticks;
    long kills, deaths, pickups, damage_taken, transitions;
    struct state_tally {
        long entries;
        fsm_time time;
    } * states; ///< By id.
};

/// The tally must stay in place until the client is stopped. False when out of memory.
bool tally_begin(struct tally *tally, bot_client *client);
void tally_free(struct tally *tally);

/// After each tick.
void tally_count(struct tally *tally);

/// Both are for after the client is stopped. The caller releases the JSON, which is NULL when out
/// of memory.
json_t *tally_json(const struct tally *tally);
void tally_print(const struct tally *tally, const char *name, FILE *out);

#endif
