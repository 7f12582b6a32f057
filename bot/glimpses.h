// What has met the bot's eye, on its way to its mind: the reaction delay.
#ifndef BOT_GLIMPSES_H
#define BOT_GLIMPSES_H

#include <botwright/bot/world.h>

struct glimpse {
    enum {
        GLIMPSE_TICK,
        GLIMPSE_PLAYER,
        GLIMPSE_PROJECTILE,
        GLIMPSE_STRUCK_OUT
    } kind;
    union {
        fsm_time time; ///< Of the tick to which the glimpses after it belong.
        bot_player player;
        bot_projectile projectile;
    };
};

/// Starts as zeros. The oldest come first.
struct glimpses {
    struct glimpse *items;
    size_t count, room;
};

/// Begins a tick, with room for `most` glimpses in it. False when out of memory.
bool glimpses_begin_tick(struct glimpses *glimpses, fsm_time time, size_t most);

static inline void glimpses_add(struct glimpses *glimpses, struct glimpse glimpse)
{
    glimpses->items[glimpses->count++] = glimpse;
}

/// Drops all before the last tick up to `time`, and returns how many items that tick has, itself
/// first. Zero if there is none so old.
size_t glimpses_reach(struct glimpses *glimpses, fsm_time time);

#endif
