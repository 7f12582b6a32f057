#include "connectors/arena/sounds.h"

enum {
    CRY_TICKS = ARENA_TICKS_PER_SECOND / 2,
    FADE_TICKS = ARENA_TICKS_PER_SECOND,
};

static bool cries_out(struct sound_log *log, const struct arena *game,
                      const struct arena_player *player)
{
    int64_t *next_at = &log->next_cry_at[arena_place_of(game, player)];
    if (*next_at > game->tick) {
        return false;
    }
    *next_at = game->tick + CRY_TICKS;
    return true;
}

void sound_log_add(struct sound_log *log, const struct arena *game, const struct arena_event *event)
{
    static const bot_sound_kind kinds[ARENA_EVENT_KINDS] = {
        [ARENA_SPAWNED] = BOT_SOUND_ARRIVAL,  [ARENA_DAMAGED] = BOT_SOUND_PAIN,
        [ARENA_PICKED_UP] = BOT_SOUND_PICKUP, [ARENA_FIRED] = BOT_SOUND_SHOT,
        [ARENA_STEPPED] = BOT_SOUND_STEP,     [ARENA_ITEM_BACK] = BOT_SOUND_ITEM_BACK,
    };
    const struct arena_player *player = event->player;
    bot_sound_kind kind = kinds[event->kind];
    if (!kind || (kind == BOT_SOUND_PAIN && !cries_out(log, game, player))) {
        return;
    }
    log->sounds[log->count++ % SOUND_LOG_SIZE] = (struct logged_sound){
        .kind = kind,
        .source = player ? arena_player_id(game, player) : (bot_id){0},
        .detail = player && kind == BOT_SOUND_SHOT ? (int)player->weapon : event->item,
        .position = player ? player->position : game->map->items[event->item].position,
        .tick = game->tick,
    };
}

static void describe(const struct logged_sound *logged, const struct arena_map *map,
                     bot_sound *sound)
{
    *sound = (bot_sound){
        .kind = logged->kind,
        .source = logged->source,
        .weapon = logged->kind == BOT_SOUND_SHOT ? logged->detail : 0,
        .position = arena_lift(logged->position),
    };
    if (logged->kind == BOT_SOUND_PICKUP) {
        bot_text_copy(sound->name, sizeof sound->name, map->items[logged->detail].rule->name);
    }
}

size_t sound_log_list(const struct sound_log *log, uint64_t first, const struct arena *game,
                      const struct arena_player *listener, bot_sound sounds[SOUND_LOG_SIZE])
{
    bot_id own = arena_player_id(game, listener);
    size_t count = 0;
    first = log->count - first > SOUND_LOG_SIZE ? log->count - SOUND_LOG_SIZE : first;
    for (uint64_t number = first; listener->alive && number < log->count; number++) {
        const struct logged_sound *logged = &log->sounds[number % SOUND_LOG_SIZE];
        if (!bot_id_equal(logged->source, own) && game->tick - logged->tick <= FADE_TICKS &&
            vec2_distance(logged->position, listener->position) < ARENA_HEARING_RANGE) {
            describe(logged, game->map, &sounds[count++]);
        }
    }
    return count;
}
