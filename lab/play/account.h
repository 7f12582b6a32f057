// What only a bot's own side can tell of its game: the use of its states, and its measures.
#ifndef LAB_PLAY_ACCOUNT_H
#define LAB_PLAY_ACCOUNT_H

#include "bot/wire/wire.h"
#include "lab/play/tally.h"

/// Starts as zeros.
struct account {
    /// The bot's and then its units', in document order.
    struct state_outcome {
        char name[FSM_MAX_NAME + 1];
        bool is_of_units;
        int depth;
        long entries;
        fsm_time time;
        long kills, deaths, damage_taken;
    } * states;
    size_t state_count;
    bot_total *measures;
    size_t measure_count;
};

extern const struct wire_layout wire_account;

// These two add to `sum`, and are false when out of memory.

bool account_add_tally(struct account *sum, const struct tally *tally);

/// States are matched by their place, and measures by their name.
bool account_add(struct account *sum, const struct account *more);

/// Whether one from a bot that is not trusted keeps to what a bot could have counted.
bool account_is_plausible(const struct account *account);

void account_free(struct account *account);

#endif
