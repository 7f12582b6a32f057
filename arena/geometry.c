// Between angles and directions, without the C library's sin() and atan().
#include "arena/geometry.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

/// Taylor's series, which within 45 degrees of zero is as exact as a float can hold.
static struct vec2 small_direction(double degrees)
{
    double x = degrees * RADIANS_PER_DEGREE;
    double xx = x * x;
    double cosine = 1 - xx / 2 * (1 - xx / 12 * (1 - xx / 30 * (1 - xx / 56)));
    double sine = x * (1 - xx / 6 * (1 - xx / 20 * (1 - xx / 42 * (1 - xx / 72))));
    return (struct vec2){(float)cosine, (float)sine};
}

struct vec2 yaw_direction(float yaw)
{
    double degrees = yaw_wrap(yaw);
    int quarters = (int)((degrees + 405) / 90) - 4;
    struct vec2 v = small_direction(degrees - 90 * quarters);
    switch (quarters) {
    case 0:
        return v;
    case 1:
        return (struct vec2){-v.y, v.x};
    case -1:
        return (struct vec2){v.y, -v.x};
    default:
        return (struct vec2){-v.x, -v.y};
    }
}

/// The angle of a slope from 0 to 1. Halving the angle first makes the series converge quickly.
static double slope_degrees(double slope)
{
    double x = slope / (1 + sqrt(1 + slope * slope));
    double xx = x * x;
    return 2 * x * (1 - xx * (1.0 / 3 - xx * (1.0 / 5 - xx / 7))) / RADIANS_PER_DEGREE;
}

float yaw_along(struct vec2 direction)
{
    double x = fabsf(direction.x);
    double y = fabsf(direction.y);
    double yaw = y > x ? 90 - slope_degrees(x / y) : x > 0 ? slope_degrees(y / x) : 0;
    yaw = direction.x < 0 ? 180 - yaw : yaw;
    return (float)(direction.y < 0 ? -yaw : yaw);
}
