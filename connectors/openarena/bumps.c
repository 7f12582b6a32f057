// A wall takes away all of a body's speed towards it, and leaves the speed along it. So a bump is a
// loss against the speed that the keys should have given, with none left in the loss's direction.
// A slope takes only a part, and stairs take none.
#include "connectors/openarena/bumps.h"

#include "base/array.h"

#define INTERVAL_MS 500
#define LONGEST_MOVE_MS 100 // beyond which the reckoning is too rough

// The game's physics. The rates are shares of a speed, in a second.
#define GROUND_ACCELERATION 10.0F
#define AIR_ACCELERATION 1.0F
#define FRICTION 6.0F
#define LEAST_RUBBING_SPEED 100.0F // a slower body is braked as if it were this fast
#define CROUCHING_SHARE 0.25F

#define LEAST_LOSS 25.0F
#define MOST_LEFT 10.0F
#define LEAST_COSINE 0.3F // between the keys and the wall; less is brushing past it

/// Two players touch at twice their radius, and the other may have run on for a tick.
#define TOUCHING (2 * OA_PLAYER_RADIUS + 18)

static const struct oa_move *sent(const struct oa_bumps *bumps, size_t number)
{
    return &bumps->moves[number % COUNT_OF(bumps->moves)];
}

void oa_bumps_note_move(struct oa_bumps *bumps, const struct oa_move *move)
{
    if (move->time > sent(bumps, bumps->move_count)->time) { // The server ignores any other.
        bumps->moves[++bumps->move_count % COUNT_OF(bumps->moves)] = *move;
    }
}

/// The level velocity that the keys ask for.
static bot_vec wish_of(const struct oa_move *move, const struct oa_player *player)
{
    float yaw = (float)(uint16_t)(move->yaw + player->yaw_offset) * 360 / 65536;
    bot_vec ahead = bot_angles_direction((bot_angles){.yaw = yaw}), right = {ahead.y, -ahead.x, 0};
    bot_vec keys = {move->forward, move->right, move->up};
    float hardest = fmaxf(fabsf(keys.x), fmaxf(fabsf(keys.y), fabsf(keys.z)));
    bot_vec shares = bot_vec_scale(bot_vec_unit(keys), hardest / OA_KEY_DOWN);
    bot_vec way = bot_vec_add(bot_vec_scale(ahead, shares.x), bot_vec_scale(right, shares.y));
    float share = fminf(bot_vec_length(way), move->up < 0 ? CROUCHING_SHARE : 1);
    return bot_vec_scale(bot_vec_unit(way), share * (float)player->run_speed);
}

/// The level velocity after a move with nothing in the way.
static bot_vec run_freely(bot_vec velocity, bot_vec wish, bool has_grip, float seconds)
{
    if (has_grip) {
        float speed = bot_vec_length(velocity);
        float braking = FRICTION * fmaxf(speed, LEAST_RUBBING_SPEED) * seconds;
        velocity = bot_vec_scale(bot_vec_unit(velocity), fmaxf(0, speed - braking));
    }
    bot_vec way = bot_vec_unit(wish);
    float wanted = bot_vec_length(wish), lacking = fmaxf(0, wanted - bot_vec_dot(velocity, way));
    float push = (has_grip ? GROUND_ACCELERATION : AIR_ACCELERATION) * wanted * seconds;
    return bot_vec_add(velocity, bot_vec_scale(way, fminf(push, lacking)));
}

static int32_t find_obstacle(const struct oa_snapshot *snapshot, bot_vec direction)
{
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const struct oa_entity *entity = &snapshot->entities[i];
        bot_vec line = bot_vec_sub(entity->motion.base, snapshot->player.origin);
        if (entity->type == OA_TYPE_PLAYER && !(entity->flags & OA_ENTITY_DEAD) &&
            fmaxf(fabsf(line.x), fabsf(line.y)) <= TOUCHING &&
            fabsf(line.z) < OA_PLAYER_BELOW + OA_PLAYER_ABOVE &&
            bot_vec_dot(line, direction) > OA_PLAYER_RADIUS) {
            return entity->number;
        }
    }
    return OA_ENTITY_WORLD;
}

static bool is_thrown(const struct oa_player *player)
{
    return player->jump_pad || player->body_flags & OA_BODY_SHOVED;
}

bool oa_bumps_find(struct oa_bumps *bumps, const struct oa_bsp *bsp, const struct oa_player *before,
                   const struct oa_snapshot *next, struct oa_bump *bump)
{
    const struct oa_player *now = &next->player;
    if (next->time < bumps->quiet_until || now->body != OA_BODY_NORMAL || is_thrown(before) ||
        is_thrown(now)) {
        return false;
    }
    bool stands = before->ground != OA_ENTITY_NONE && !before->powerups[OA_POWERUP_FLIGHT] &&
                  !oa_bsp_is_liquid(bsp, before->origin);
    bot_vec expected = bot_vec_flat(before->velocity), wish = {0};
    int64_t time = before->move_time;
    for (size_t age = COUNT_OF(bumps->moves); age-- > 0;) {
        const struct oa_move *move = sent(bumps, bumps->move_count - age);
        if (move->time > time && move->time <= now->move_time &&
            move->time - time <= LONGEST_MOVE_MS) {
            wish = wish_of(move, before);
            expected = run_freely(expected, wish, stands && move->up <= 0,
                                  (float)(move->time - time) / 1000);
            time = move->time;
        }
    }
    bot_vec loss = bot_vec_sub(expected, bot_vec_flat(now->velocity)), way = bot_vec_unit(loss);
    if (time != now->move_time || bot_vec_length(loss) < LEAST_LOSS ||
        fabsf(bot_vec_dot(now->velocity, way)) > MOST_LEFT ||
        bot_vec_dot(bot_vec_unit(wish), way) < LEAST_COSINE) {
        return false;
    }
    bumps->quiet_until = (int64_t)next->time + INTERVAL_MS;
    *bump = (struct oa_bump){find_obstacle(next, way), way};
    return true;
}
