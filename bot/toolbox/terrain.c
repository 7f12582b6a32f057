// Lines of sight, cover, rays, and where it is safe to step.
#include "bot/client/agent.h"
#include "bot/player_size.h"

#include <botwright/bot/toolbox.h>

#define LONGEST_RAY 65536.0F // wider than any level
#define STRIDE 32.0F         // between two looks at the floor
#define SAFE_DROP 48.0F      // from one of those to the next
#define ALONG_A_LINK 0.8F    // the cosine within which a direction counts as that of a link

static float trace(const bot_agent *me, bot_vec from, bot_vec to)
{
    const bot_level *level = me->view->level;
    return level && level->trace ? level->trace(level->user, from, to) : 1;
}

bool bot_line_is_clear(const bot_agent *me, bot_vec from, bot_vec to)
{
    return trace(me, from, to) >= 1;
}

bool bot_is_covered(const bot_agent *me, bot_vec place, bot_vec threat)
{
    bot_vec eye = raised(threat, BODY_HEAD);
    bot_vec way = bot_vec_unit(bot_vec_flat(bot_vec_sub(place, threat)));
    bot_vec aside = {-way.y, way.x, 0};
    return !bot_line_is_clear(me, eye, raised(place, BODY_HEAD)) &&
           !bot_line_is_clear(me, eye, advanced(place, aside, BODY_RADIUS)) &&
           !bot_line_is_clear(me, eye, advanced(place, aside, -BODY_RADIUS)) &&
           !bot_line_is_clear(me, eye, raised(place, BODY_FEET));
}

bool bot_find_cover(const bot_agent *me, bot_vec threat, float seconds, bot_vec *place)
{
    const bot_level *level = me->view->level;
    bool is_found = false;
    for (size_t i = 1; level && level->trace && i < level->node_count; i++) {
        const bot_node *node = &level->nodes[i];
        bot_vec spot = {node->centre.x, node->centre.y, node->min.z};
        if (!node->has_floor || node->harmful || !node->link_count ||
            bot_distance_to(me, spot) > seconds * level->run_speed) {
            continue;
        }
        float needed = travel_seconds_within(me, spot, seconds);
        if (needed <= seconds && isfinite(needed) && bot_is_covered(me, spot, threat)) {
            seconds = needed;
            *place = spot;
            is_found = true;
        }
    }
    return is_found;
}

bot_vec bot_find_approach(const bot_agent *me, bot_vec point)
{
    struct router *router = &agent_of(me)->navigator.router;
    bot_vec eye = me->view->self.eye;
    if (bot_line_is_clear(me, eye, point) || !isfinite(bot_travel_seconds(me, point))) {
        return point;
    }
    uint32_t node = router_locate(router, point);
    for (const bot_link *link; (link = router_step_back(router, &node));) {
        if (bot_line_is_clear(me, eye, link->end)) {
            return link->end;
        }
    }
    return point;
}

/// How far a ray goes before it is in the player's box.
static float distance_to_body(bot_vec from, bot_vec way, bot_vec position)
{
    bot_vec gap = bot_vec_sub(raised(position, BODY_FLOOR + BODY_HALF_HEIGHT), from);
    const float axes[][3] = {
        {gap.x, way.x, BODY_RADIUS}, {gap.y, way.y, BODY_RADIUS}, {gap.z, way.z, BODY_HALF_HEIGHT}};
    float enter = 0, leave = INFINITY;
    for (size_t i = 0; i < 3; i++) {
        float middle = axes[i][0], rate = axes[i][1], half = copysignf(axes[i][2], rate);
        if (rate != 0) {
            enter = fmaxf(enter, (middle - half) / rate);
            leave = fminf(leave, (middle + half) / rate);
        } else if (fabsf(middle) > axes[i][2]) {
            return INFINITY;
        }
    }
    return enter <= leave ? enter : INFINITY;
}

bot_ray bot_cast_ray(const bot_agent *me, bot_vec direction, float length)
{
    length = fmaxf(0, fminf(length, LONGEST_RAY));
    bot_vec eye = me->view->self.eye, way = bot_vec_unit(direction);
    bot_ray ray = {.distance = length * trace(me, eye, advanced(eye, way, length))};
    for (size_t i = 0; i < me->view->player_count; i++) {
        const bot_player *player = &me->view->players[i];
        float distance = player->visible ? distance_to_body(eye, way, player->position) : INFINITY;
        if (distance < ray.distance) {
            ray.distance = distance;
            ray.player = player;
        }
    }
    ray.hit = ray.distance < length;
    ray.point = advanced(eye, way, ray.distance);
    return ray;
}

/// NULL if the point is in none.
static const bot_node *node_at(const bot_level *level, bot_vec point)
{
    uint32_t node = level->locate ? level->locate(level->user, point) : 0;
    return node && node < level->node_count ? &level->nodes[node] : NULL;
}

static bool follows_a_link(const bot_level *level, bot_vec from, bot_vec way)
{
    const bot_node *node = node_at(level, from);
    for (uint32_t i = 0; node && i < node->link_count; i++) {
        const bot_link *link = &level->links[node->first_link + i];
        if (link->kind == BOT_LINK_WALK && !level->nodes[link->to].harmful &&
            bot_vec_dot(bot_vec_unit(bot_vec_flat(bot_vec_sub(link->end, from))), way) >
                ALONG_A_LINK) {
            return true;
        }
    }
    return false;
}

/// Moves `point` onto the floor below it, if there is one near that is safe.
static bool find_footing(const bot_agent *me, bot_vec *point)
{
    const bot_level *level = me->view->level;
    float depth = SAFE_DROP - BODY_FLOOR;
    float share = level->gravity > 0 ? trace(me, *point, raised(*point, -depth)) : 0;
    point->z -= level->gravity > 0 ? share * depth + BODY_FLOOR : 0;
    const bot_node *node = node_at(level, *point);
    return share < 1 && (node ? !node->harmful : !level->locate);
}

bool bot_can_walk(const bot_agent *me, bot_vec direction, float distance)
{
    const bot_level *level = me->view->level;
    bot_vec at = me->view->self.position, way = bot_vec_unit(bot_vec_flat(direction));
    if (!level || !level->trace) {
        return level && follows_a_link(level, at, way);
    }
    int strides = (int)fminf(ceilf(distance / STRIDE), 1024);
    for (int i = 0; i < strides; i++) {
        bot_vec next = advanced(at, way, distance / (float)strides);
        if (!bot_line_is_clear(me, at, advanced(next, way, BODY_RADIUS)) ||
            !find_footing(me, &next)) {
            return false;
        }
        at = next;
    }
    return true;
}
