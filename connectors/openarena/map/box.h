// Boxes whose sides face along the axes.
#ifndef CONNECTORS_OPENARENA_MAP_BOX_H
#define CONNECTORS_OPENARENA_MAP_BOX_H

#include <botwright/bot/geometry.h>

struct oa_box {
    bot_vec min, max;
};

static inline bot_vec oa_box_centre(struct oa_box box)
{
    return bot_vec_scale(bot_vec_add(box.min, box.max), 0.5F);
}

static inline bot_vec oa_box_size(struct oa_box box)
{
    return bot_vec_sub(box.max, box.min);
}

static inline struct oa_box oa_box_shift(struct oa_box box, bot_vec offset)
{
    return (struct oa_box){bot_vec_add(box.min, offset), bot_vec_add(box.max, offset)};
}

static inline struct oa_box oa_box_grow(struct oa_box box, bot_vec margin)
{
    return (struct oa_box){bot_vec_sub(box.min, margin), bot_vec_add(box.max, margin)};
}

static inline struct oa_box oa_box_join(struct oa_box a, struct oa_box b)
{
    return (struct oa_box){
        {fminf(a.min.x, b.min.x), fminf(a.min.y, b.min.y), fminf(a.min.z, b.min.z)},
        {fmaxf(a.max.x, b.max.x), fmaxf(a.max.y, b.max.y), fmaxf(a.max.z, b.max.z)},
    };
}

/// How long a box of this size is along a unit vector.
static inline float oa_extent_along(bot_vec size, bot_vec way)
{
    return bot_vec_dot(size, (bot_vec){fabsf(way.x), fabsf(way.y), fabsf(way.z)});
}

/// Zero for a point within the box.
static inline float oa_box_distance(struct oa_box box, bot_vec point)
{
    struct oa_box both = oa_box_join(box, (struct oa_box){point, point});
    return bot_distance(oa_box_size(both), oa_box_size(box));
}

/// Narrows `span` to the part of a line that lies between two bounds on one axis.
static inline bool oa_span_narrow(float span[static 2], float from, float to, float min, float max)
{
    if ((from < min && to < min) || (from > max && to > max)) {
        return false;
    }
    if (from < min || from > max) {
        float enter = ((from < min ? min : max) - from) / (to - from);
        span[0] = enter > span[0] ? enter : span[0];
    }
    if (to < min || to > max) {
        float leave = ((to < min ? min : max) - from) / (to - from);
        span[1] = leave < span[1] ? leave : span[1];
    }
    return span[0] <= span[1];
}

/// Whether a line meets the box before `reach`, which runs from 0 to 1.
static inline bool oa_box_is_met(const struct oa_box *box, bot_vec from, bot_vec to, float reach)
{
    float span[] = {0, reach};
    return oa_span_narrow(span, from.x, to.x, box->min.x, box->max.x) &&
           oa_span_narrow(span, from.y, to.y, box->min.y, box->max.y) &&
           oa_span_narrow(span, from.z, to.z, box->min.z, box->max.z);
}

#endif
