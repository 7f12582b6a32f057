#include "bot/orders/turn_limits.h"

#define DRIFT_SECONDS 0.3F // in which an error of aim fades to a third, as others take its place

/// Keeps a standard deviation of 1, however long the ticks are.
static float wander(struct rng *rng, float drift, float kept)
{
    float noise = (rng_fraction(rng) - 0.5F) * sqrtf(12);
    return kept * drift + sqrtf(1 - kept * kept) * noise;
}

static bot_angles add_aim_error(struct turn_limits *limits, bot_angles wanted, float seconds)
{
    float kept = DRIFT_SECONDS / (DRIFT_SECONDS + seconds);
    bot_angles *drift = &limits->drift;
    drift->yaw = wander(&limits->rng, drift->yaw, kept);
    drift->pitch = wander(&limits->rng, drift->pitch, kept);
    return (bot_angles){bot_angle_wrap(wanted.yaw + limits->aim_error * drift->yaw),
                        fmaxf(-90, fminf(90, wanted.pitch + limits->aim_error * drift->pitch))};
}

/// Turns from one facing towards another, by at most `most` degrees.
static bot_angles turn(bot_angles from, bot_angles to, float most)
{
    float yaw = bot_angle_wrap(to.yaw - from.yaw);
    float pitch = to.pitch - from.pitch;
    float needed = sqrtf(yaw * yaw + pitch * pitch);
    if (needed <= most) {
        return to;
    }
    return (bot_angles){bot_angle_wrap(from.yaw + yaw * most / needed),
                        from.pitch + pitch * most / needed};
}

bot_angles limit_turn(struct turn_limits *limits, bot_angles from, bot_angles wanted,
                      bool is_ordered, fsm_time elapsed)
{
    float seconds = (float)fsm_time_seconds(elapsed);
    if (is_ordered && limits->aim_error != 0) {
        wanted = add_aim_error(limits, wanted, seconds);
    }
    return turn(from, wanted, limits->turn_rate * seconds);
}
