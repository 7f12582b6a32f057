// Points and angles on the arena's floor.
//
// Everything here is built from operations that IEEE 754 defines to the last bit, so that a game
// does not depend on whose sin() it was linked with.
#ifndef ARENA_GEOMETRY_H
#define ARENA_GEOMETRY_H

#include <math.h>

struct vec2 {
    float x, y;
};

static inline struct vec2 vec2_sub(struct vec2 a, struct vec2 b)
{
    return (struct vec2){a.x - b.x, a.y - b.y};
}

static inline struct vec2 vec2_scale(struct vec2 v, float factor)
{
    return (struct vec2){v.x * factor, v.y * factor};
}

/// The point reached from `from` by `times` steps of `step`.
static inline struct vec2 vec2_advance(struct vec2 from, struct vec2 step, float times)
{
    return (struct vec2){from.x + step.x * times, from.y + step.y * times};
}

static inline float vec2_dot(struct vec2 a, struct vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float vec2_distance(struct vec2 a, struct vec2 b)
{
    struct vec2 apart = vec2_sub(a, b);
    return sqrtf(vec2_dot(apart, apart));
}

/// The unit vector from `from` to `to`, or zero if they are all but the same.
static inline struct vec2 vec2_towards(struct vec2 from, struct vec2 to)
{
    float distance = vec2_distance(from, to);
    return vec2_scale(vec2_sub(to, from), distance > 1e-3F ? 1 / distance : 0);
}

/// The same finite angle, from -180 to 180 degrees.
static inline float yaw_wrap(float yaw)
{
    return fabsf(yaw) <= 180 ? yaw : remainderf(yaw, 360);
}

/// The unit vector along a finite `yaw`: 0 is +x and 90 is +y.
struct vec2 yaw_direction(float yaw);

/// The yaw along `direction`, to within a hundredth of a degree; 0 if it has none.
float yaw_along(struct vec2 direction);

#endif
