#include "bot/toolbox/ballistics.h"

#include "bot/body.h"

/// Sets the flight's time and returns its first direction. A shot that falls by g t^2 / 2 has to
/// head for a point so much higher, which must be v t away: that is a quadratic in t^2.
static bot_vec solve_arc(struct flight *flight, float speed)
{
    bot_vec way = bot_vec_sub(flight->end, flight->start);
    float distance = bot_vec_length(way);
    float needed = flight->gravity * distance;
    float spare = speed * speed - flight->gravity * way.z;
    flight->arrives = spare >= needed;
    spare = fmaxf(spare, needed);
    flight->seconds = distance * sqrtf(2 / (spare + sqrtf((spare - needed) * (spare + needed))));
    return bot_vec_unit(raised(way, flight->gravity * flight->seconds * flight->seconds / 2));
}

/// The direction of view that, with `loft` added to its upward part, points along `launch`.
static bot_vec allow_for_loft(bot_vec launch, float loft)
{
    float length = loft * launch.z + sqrtf(fmaxf(0, 1 - loft * loft * (1 - launch.z * launch.z)));
    return raised(bot_vec_scale(launch, length), -loft);
}

struct flight flight_plan(const bot_level *level, const bot_weapon *weapon, bot_vec eye,
                          bot_vec target)
{
    struct flight flight = {.aim = target, .start = eye, .end = target, .arrives = true};
    if (!(weapon->speed > 0)) {
        return flight;
    }
    float distance = bot_distance(eye, target);
    flight.gravity = !weapon->falls ? 0 : weapon->gravity > 0 ? weapon->gravity : level->gravity;
    if (flight.gravity == 0 && weapon->loft == 0) {
        flight.seconds = fmaxf(distance - weapon->muzzle, 0) / weapon->speed;
        return flight;
    }
    // The muzzle turns with the view, but it is so near that this settles at once.
    bot_vec view = bot_vec_unit(bot_vec_sub(target, eye));
    for (int round = 0; round < 3; round++) {
        flight.start = advanced(eye, view, fminf(weapon->muzzle, distance / 2));
        view = allow_for_loft(solve_arc(&flight, weapon->speed), weapon->loft);
    }
    flight.aim = advanced(eye, view, distance);
    return flight;
}

bot_vec flight_point(const struct flight *flight, float share)
{
    float drop = flight->gravity * flight->seconds * flight->seconds / 2;
    return raised(advanced(flight->start, bot_vec_sub(flight->end, flight->start), share),
                  drop * share * (1 - share));
}
