#include "connectors/openarena/state.h"

#include <stdlib.h>

#define GRAVITY 800.0F

static int compare_numbers(const void *number, const void *entity)
{
    return *(const int32_t *)number - ((const struct oa_entity *)entity)->number;
}

const struct oa_entity *oa_snapshot_find(const struct oa_snapshot *snapshot, int32_t number)
{
    return bsearch(&number, snapshot->entities, snapshot->entity_count, sizeof *snapshot->entities,
                   compare_numbers);
}

bool oa_player_is_spectator(const struct oa_player *player)
{
    return player->body == OA_BODY_SPECTATOR || player->body_flags & OA_BODY_FOLLOWING ||
           player->tallies[OA_TALLY_TEAM] == OA_TEAM_SPECTATOR;
}

bool oa_player_is_alive(const struct oa_player *player)
{
    return !oa_player_is_spectator(player) && player->stats[OA_STAT_HEALTH] > 0;
}

static float seconds_under_way(const struct oa_motion *motion, int32_t time)
{
    bool moves = motion->type == OA_MOTION_LINEAR || motion->type == OA_MOTION_FALLING;
    return moves ? (float)((int64_t)time - motion->time) / 1000 : 0;
}

bot_vec oa_motion_velocity(const struct oa_motion *motion, int32_t time)
{
    bot_vec velocity = motion->delta;
    if (motion->type == OA_MOTION_FALLING) {
        velocity.z -= GRAVITY * seconds_under_way(motion, time);
    }
    return velocity;
}

bot_vec oa_motion_position(const struct oa_motion *motion, int32_t time)
{
    // Under steady acceleration the mean velocity lies halfway between the first and the last.
    bot_vec twice_mean = bot_vec_add(motion->delta, oa_motion_velocity(motion, time));
    return bot_vec_add(motion->base,
                       bot_vec_scale(twice_mean, seconds_under_way(motion, time) / 2));
}
