// The latest sounds of a hosted arena. They are kept once, and each seat reads on from where it
// left off.
#ifndef CONNECTORS_ARENA_SOUNDS_H
#define CONNECTORS_ARENA_SOUNDS_H

#include "connectors/arena/level.h"

enum {
    SOUND_LOG_SIZE = 1024,
};

struct logged_sound {
    bot_sound_kind kind;
    bot_id source;
    int detail; ///< A shot's weapon, or a pickup's item.
    struct vec2 position;
    int64_t tick;
};

/// Starts as zeros.
struct sound_log {
    struct logged_sound sounds[SOUND_LOG_SIZE]; ///< By their number modulo the size.
    uint64_t count;
    int64_t next_cry_at[ARENA_MAX_PLAYERS];
};

/// Notes the sound of an event, if it makes one.
void sound_log_add(struct sound_log *log, const struct arena *game,
                   const struct arena_event *event);

/// Lists the sounds from number `first` on that reach `listener`, each at its very place, and
/// returns how many. One that is over a second old is no longer heard.
size_t sound_log_list(const struct sound_log *log, uint64_t first, const struct arena *game,
                      const struct arena_player *listener, bot_sound sounds[SOUND_LOG_SIZE]);

#endif
