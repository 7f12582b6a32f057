// A player's measurements, which are the same in every game. Heights count from its `position`.
#ifndef BOT_PLAYER_SIZE_H
#define BOT_PLAYER_SIZE_H

#include <botwright/bot/geometry.h>

#define BODY_RADIUS 15.0F
#define BODY_HALF_HEIGHT 28.0F
#define BODY_HEAD 26.0F // and its eyes
#define BODY_FEET (-18.0F)
#define BODY_FLOOR (-24.0F)

static inline bot_vec raised(bot_vec point, float height)
{
    point.z += height;
    return point;
}

/// `from`, and `amount` times `way`.
static inline bot_vec advanced(bot_vec from, bot_vec way, float amount)
{
    return bot_vec_add(from, bot_vec_scale(way, amount));
}

#endif
