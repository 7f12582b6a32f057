// What holds a bot back: its view, its turning, its reactions and its aim.
#ifndef BOT_LIMITS_H
#define BOT_LIMITS_H

#include <botwright/bot/client.h>

/// Applies the settings that are limits, fills in the defaults, and checks the ranges.
bot_status limits_settle(bot_client_options *options, bot_error *error);

/// A hand that wanders. It starts as zeros, but for its seed.
struct tremor {
    uint64_t
        random; ///< Its own, so that the bot's decisions draw the same numbers with or without.
    bot_angles offset;
};

/// Moves on by `elapsed`, and returns `wanted` off by about `degrees`.
bot_angles tremor_shake(struct tremor *tremor, bot_angles wanted, float degrees, fsm_time elapsed);

/// A number from 0 up to 1.
float random_share(uint64_t *state);
uint64_t random_bits(uint64_t *state);

#endif
