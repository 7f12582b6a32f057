/// The world as the bot knows it: what it sees and hears, what it remembers, and what every player
/// is told.
///
/// It sees only what lies in its view cone with a clear line to it, whatever the server leaks.
#ifndef BOTWRIGHT_BOT_VIEW_H
#define BOTWRIGHT_BOT_VIEW_H

#include <botwright/bot/level.h>

/// Pointers in a view, and those that its functions return, last for one tick. To keep track of
/// something for longer, keep its id.
typedef struct bot_view {
    fsm_time time; ///< Game time since joining.
    const bot_level *level;
    float field_of_view; ///< The whole width of the view cone, in degrees.
    bot_result result;

    bot_self self;
    const bot_player *players; ///< In sight, or seen lately.
    size_t player_count;
    const bot_item *items; ///< Every place where one appears, and dropped ones that were seen.
    size_t item_count;
    const bot_projectile *projectiles; ///< In sight.
    size_t projectile_count;
    const bot_flag *flags;
    size_t flag_count;
    const bot_score *scores;
    size_t score_count;
    int team_scores[3];      ///< By bot_team.
    const bot_event *events; ///< This tick's, in order.
    size_t event_count;

    /// In a strategy game: the bot's own and its allies', and what those have in sight.
    const bot_unit *units;
    size_t unit_count;
    const bot_stock *stocks;
    size_t stock_count;

    const bot_mover_state *movers; ///< Doors and lifts near by, which are heard if not seen.
    size_t mover_count;

    uint32_t missed_ticks; ///< That the game has played without the bot since the previous one.

    const bot_sound *sounds; ///< Those that it notices in this tick.
    size_t sound_count;
    const bot_heard_player *heard; ///< Those heard lately, whether they were seen too or not.
    size_t heard_count;
    unsigned features; ///< The bot_feature bits that the game has.
} bot_view;

/// NULL if it is not known, or no longer.
BOT_API const bot_player *bot_view_player(const bot_view *view, bot_id id);
BOT_API const bot_heard_player *bot_view_heard(const bot_view *view, bot_id id);
BOT_API const bot_item *bot_view_item(const bot_view *view, bot_id id);
BOT_API const bot_unit *bot_view_unit(const bot_view *view, bot_id id);

/// The nearest player in sight, friend or foe; NULL if there is none.
BOT_API const bot_player *bot_view_nearest_player(const bot_view *view);

/// The mobile unit of a side that is nearest to `point` and in no garrison; NULL if there is none.
BOT_API const bot_unit *bot_view_nearest_unit(const bot_view *view, bot_side side, bot_vec point);

BOT_API bool bot_view_is_enemy(const bot_view *view, const bot_player *player);

/// This tick's first event of a kind, or NULL.
BOT_API const bot_event *bot_view_event(const bot_view *view, bot_event_kind kind);

/// This tick's first sound of a kind, or NULL.
BOT_API const bot_sound *bot_view_sound(const bot_view *view, bot_sound_kind kind);

/// Whether `point` is in the view cone with nothing solid before it; in a strategy game, whether
/// an own or allied unit has it in sight.
BOT_API bool bot_view_can_see(const bot_view *view, bot_vec point);

/// Whether the item is available and the game would let the bot have it: it refuses health to the
/// healthy, for one.
BOT_API bool bot_view_can_take(const bot_view *view, const bot_item *item);

#endif
