/// Points, directions and angles.
///
/// Every game is presented at one scale: a player is 56 units tall and 30 wide, and runs about 320
/// a second. z is up. Angles are in degrees: yaw 0 faces +x and 90 faces +y; positive pitch is up.
#ifndef BOTWRIGHT_BOT_GEOMETRY_H
#define BOTWRIGHT_BOT_GEOMETRY_H

#include <botwright/bot/base.h>

#include <math.h>

#define BOT_RADIANS_PER_DEGREE 0.017453292519943295F

typedef struct bot_vec {
    float x, y, z;
} bot_vec;

typedef struct bot_angles {
    float yaw, pitch;
} bot_angles;

static inline bot_vec bot_vec_add(bot_vec a, bot_vec b)
{
    bot_vec sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    return sum;
}

static inline bot_vec bot_vec_sub(bot_vec a, bot_vec b)
{
    bot_vec difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

static inline bot_vec bot_vec_scale(bot_vec v, float factor)
{
    bot_vec scaled = {v.x * factor, v.y * factor, v.z * factor};
    return scaled;
}

/// `v` without its height.
static inline bot_vec bot_vec_flat(bot_vec v)
{
    v.z = 0;
    return v;
}

static inline float bot_vec_dot(bot_vec a, bot_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float bot_vec_length(bot_vec v)
{
    return sqrtf(bot_vec_dot(v, v));
}

/// `v` at length 1, or zero if it has no direction.
static inline bot_vec bot_vec_unit(bot_vec v)
{
    float length = bot_vec_length(v);
    return bot_vec_scale(v, length > 1e-6F ? 1 / length : 0);
}

static inline float bot_distance(bot_vec a, bot_vec b)
{
    return bot_vec_length(bot_vec_sub(a, b));
}

/// The same angle, from -180 to 180.
BOT_API float bot_angle_wrap(float degrees);

/// The angles at which one looks along `direction`.
BOT_API bot_angles bot_angles_along(bot_vec direction);

/// The unit vector along which `angles` look.
BOT_API bot_vec bot_angles_direction(bot_angles angles);

#endif
