// Questions about a snapshot: an entity by its number, and where a motion is at a time.
#include "connectors/openarena/common/snapshot.h"

#include <stdlib.h>

#define FULL_TURN (360 * BOT_RADIANS_PER_DEGREE)

static int compare_numbers(const void *number, const void *entity)
{
    return *(const int32_t *)number - ((const struct oa_entity *)entity)->number;
}

const struct oa_entity *oa_snapshot_find(const struct oa_snapshot *snapshot, int32_t number)
{
    return bsearch(&number, snapshot->entities, snapshot->entity_count, sizeof *snapshot->entities,
                   compare_numbers);
}

bot_angles oa_facing(float yaw, float pitch)
{
    return (bot_angles){bot_angle_wrap(yaw), -bot_angle_wrap(pitch)};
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

static int64_t elapsed_ms(const struct oa_motion *motion, int32_t time)
{
    return (int64_t)time - motion->time;
}

static float seconds_under_way(const struct oa_motion *motion, int32_t time)
{
    float ms = (float)elapsed_ms(motion, time);
    if (motion->type == OA_MOTION_STOPPING) {
        return fmaxf(0, fminf(ms, (float)motion->duration)) / 1000;
    }
    return motion->type == OA_MOTION_LINEAR || motion->type == OA_MOTION_FALLING ? ms / 1000 : 0;
}

static bool swings(const struct oa_motion *motion)
{
    return motion->type == OA_MOTION_SWINGING && motion->duration > 0;
}

/// In radians.
static float phase(const struct oa_motion *motion, int32_t time)
{
    return FULL_TURN * (float)(elapsed_ms(motion, time) % motion->duration) /
           (float)motion->duration;
}

bot_vec oa_motion_velocity(const struct oa_motion *motion, int32_t time)
{
    if (swings(motion)) {
        float rate = FULL_TURN * 1000 / (float)motion->duration;
        return bot_vec_scale(motion->delta, rate * cosf(phase(motion, time)));
    }
    int64_t ms = elapsed_ms(motion, time);
    bool moves = motion->type == OA_MOTION_LINEAR || motion->type == OA_MOTION_FALLING ||
                 (motion->type == OA_MOTION_STOPPING && ms >= 0 && ms < motion->duration);
    bot_vec velocity = moves ? motion->delta : (bot_vec){0};
    if (motion->type == OA_MOTION_FALLING) {
        velocity.z -= OA_USUAL_GRAVITY * seconds_under_way(motion, time);
    }
    return velocity;
}

bot_vec oa_motion_position(const struct oa_motion *motion, int32_t time)
{
    float seconds = seconds_under_way(motion, time);
    float share = swings(motion) ? sinf(phase(motion, time)) : seconds;
    bot_vec position = bot_vec_add(motion->base, bot_vec_scale(motion->delta, share));
    if (motion->type == OA_MOTION_FALLING) {
        position.z -= OA_USUAL_GRAVITY * seconds * seconds / 2;
    }
    return position;
}
