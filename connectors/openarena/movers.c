// Where the movers are, and what they stand in the way of.
#include "connectors/openarena/movers.h"

/// A player walks up onto anything so high.
#define STEP_HEIGHT 18

/// A link that rides a mover begins and ends no farther than this from its path, taken together.
#define BOARDING_REACH 512

void oa_movers_reset(struct oa_movers *movers)
{
    for (size_t i = 0; i < movers->count; i++) {
        movers->solids[i].last_seen = movers->solids[i].rest;
    }
}

static uint32_t place_of(const struct oa_movers *movers, const struct oa_entity *entity)
{
    return entity->type == OA_TYPE_MOVER ? movers->by_model[(uint8_t)entity->model] : 0;
}

void oa_movers_follow(struct oa_movers *movers, const struct oa_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const struct oa_entity *entity = &snapshot->entities[i];
        uint32_t place = place_of(movers, entity);
        if (place) {
            movers->solids[place - 1].last_seen = (struct oa_pose){
                oa_motion_position(&entity->motion, snapshot->time),
                oa_motion_position(&entity->turning, snapshot->time),
            };
        }
    }
}

bool oa_movers_observe(const struct oa_movers *movers, const struct oa_entity *entity, int32_t time,
                       bot_mover_state *state)
{
    uint32_t place = place_of(movers, entity);
    if (place) {
        bot_vec rest = movers->solids[place - 1].rest.origin;
        *state = (bot_mover_state){
            .mover = place,
            .offset = bot_vec_sub(oa_motion_position(&entity->motion, time), rest),
            .velocity = oa_motion_velocity(&entity->motion, time),
        };
    }
    return place != 0;
}

/// Undoes a turn that leads from the axis of `a` towards that of `b`.
static void turn_back(float *a, float *b, float degrees)
{
    if (degrees != 0) {
        float radians = degrees * BOT_RADIANS_PER_DEGREE;
        float cosine = cosf(radians), sine = sinf(radians), old_a = *a;
        *a = old_a * cosine + *b * sine;
        *b = *b * cosine - old_a * sine;
    }
}

static bot_vec into_model(const struct oa_pose *pose, bot_vec point)
{
    point = bot_vec_sub(point, pose->origin);
    turn_back(&point.x, &point.y, pose->angles.y);
    turn_back(&point.z, &point.x, pose->angles.x);
    turn_back(&point.y, &point.z, pose->angles.z);
    return point;
}

float oa_movers_trace(const struct oa_movers *movers, bot_vec from, bot_vec to)
{
    float reach = 1;
    for (size_t i = 0; i < movers->count; i++) {
        const struct oa_solid *solid = &movers->solids[i];
        reach = fminf(reach, oa_bsp_trace_model(movers->bsp, solid->model,
                                                into_model(&solid->last_seen, from),
                                                into_model(&solid->last_seen, to)));
    }
    return reach;
}

/// Where the position of a player can be who rides the mover.
static struct oa_box riding_space(const bot_mover *mover)
{
    struct oa_box top = {{mover->min.x, mover->min.y, mover->max.z}, mover->max};
    top = oa_box_shift(top, (bot_vec){.z = OA_PLAYER_BELOW});
    float back = mover->kind == BOT_MOVER_PLATFORM ? -1 : 0;
    return oa_box_join(oa_box_shift(top, mover->travel),
                       oa_box_shift(top, bot_vec_scale(mover->travel, back)));
}

static uint32_t find_ride(const struct oa_movers *movers, const bot_link *link)
{
    uint32_t nearest = 0;
    float least = BOARDING_REACH;
    for (uint32_t i = 0; i < movers->count; i++) {
        const bot_mover *mover = &movers->shown[i];
        if (mover->kind == BOT_MOVER_LIFT || mover->kind == BOT_MOVER_PLATFORM) {
            struct oa_box space = riding_space(mover);
            float gap = oa_box_distance(space, link->start) + oa_box_distance(space, link->end);
            nearest = gap < least ? i + 1 : nearest;
            least = fminf(least, gap);
        }
    }
    return nearest;
}

/// Where the position of a player cannot be while the door rests. To brush past it is allowed.
static struct oa_box barred_space(const bot_mover *door)
{
    const float beside = OA_PLAYER_RADIUS - 0.5F;
    return (struct oa_box){
        bot_vec_sub(door->min, (bot_vec){beside, beside, OA_PLAYER_ABOVE - 1}),
        bot_vec_add(door->max, (bot_vec){beside, beside, OA_PLAYER_BELOW - STEP_HEIGHT}),
    };
}

static uint32_t find_door(const struct oa_movers *movers, const bot_link *link)
{
    // Nothing between a teleporter's ends is passed, and a jump pad's arc is far from its chord.
    bool leaps = link->kind == BOT_LINK_TELEPORT || link->kind == BOT_LINK_JUMP_PAD;
    for (uint32_t i = 0; i < movers->count; i++) {
        if (movers->shown[i].kind == BOT_MOVER_DOOR) {
            struct oa_box space = barred_space(&movers->shown[i]);
            if (oa_box_is_met(&space, link->start, leaps ? link->start : link->end, 1)) {
                return i + 1;
            }
        }
    }
    return 0;
}

void oa_movers_mark_links(const struct oa_movers *movers, bot_link *links, size_t count)
{
    for (bot_link *link = links; link < links + count; link++) {
        link->mover =
            link->kind == BOT_LINK_LIFT ? find_ride(movers, link) : find_door(movers, link);
    }
}
