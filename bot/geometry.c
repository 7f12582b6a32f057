#include <botwright/bot/geometry.h>

float bot_angle_wrap(float degrees)
{
    return fabsf(degrees) <= 180 ? degrees : remainderf(degrees, 360);
}

bot_angles bot_angles_along(bot_vec direction)
{
    float level = bot_vec_length(bot_vec_flat(direction));
    return (bot_angles){
        .yaw = atan2f(direction.y, direction.x) / BOT_RADIANS_PER_DEGREE,
        .pitch = direction.z == 0 ? 0 : atan2f(direction.z, level) / BOT_RADIANS_PER_DEGREE,
    };
}

bot_vec bot_angles_direction(bot_angles angles)
{
    float yaw = angles.yaw * BOT_RADIANS_PER_DEGREE;
    float pitch = angles.pitch * BOT_RADIANS_PER_DEGREE;
    return (bot_vec){cosf(yaw) * cosf(pitch), sinf(yaw) * cosf(pitch), sinf(pitch)};
}
