/// Telling the body what to do.
///
/// An order stands until the state that gave it replaces it, withdraws it or is cleaned up, so no
/// state inherits a walk or a burst that it did not ask for. Where active states disagree, the
/// innermost wins, and between parallel regions the later. An order given outside any state lasts
/// for that tick.
#ifndef BOTWRIGHT_BOT_ORDERS_H
#define BOTWRIGHT_BOT_ORDERS_H

#include <botwright/bot/agent.h>

typedef enum bot_nav {
    BOT_NAV_IDLE, ///< It has nowhere to go; from bot_go_to(), another state's order comes first.
    BOT_NAV_MOVING,
    BOT_NAV_ARRIVED,
    BOT_NAV_FAILED, ///< No route leads there.
    BOT_NAV_STUCK,  ///< It has got no closer for some seconds. It keeps trying.
} bot_nav;

/// "idle", "moving", "arrived", "failed" or "stuck".
BOT_API const char *bot_nav_name(bot_nav nav);

/// Goes to `point` by the best route, and tells how that is going. Repeating it in every tick,
/// also with a point that moves, is cheap.
BOT_API bot_nav bot_go_to(bot_agent *me, bot_vec point);

/// Walks straight along `direction`, with no care for what lies there. Length 1 is full speed.
BOT_API void bot_move(bot_agent *me, bot_vec direction);

/// Stands still.
BOT_API void bot_halt(bot_agent *me);

/// Turns towards `point`, as fast as the bot may turn.
BOT_API void bot_face(bot_agent *me, bot_vec point);

/// The same, but from where its next step will take it, since that is where a shot leaves from.
BOT_API void bot_aim(bot_agent *me, bot_vec point);

/// Looks where it is going, as it does unless told otherwise.
BOT_API void bot_face_ahead(bot_agent *me);

/// Holds or releases the trigger.
BOT_API void bot_fire(bot_agent *me, bool firing);

/// The same for the weapon's other mode, in a game with BOT_FEATURE_SECONDARY_FIRE. In any other it
/// fires as usual.
BOT_API void bot_fire_secondary(bot_agent *me, bool firing);

typedef enum bot_gait {
    BOT_GAIT_RUN,
    BOT_GAIT_WALK,   ///< Quiet, at about half the speed.
    BOT_GAIT_CROUCH, ///< Quiet and low, at about a quarter.
} bot_gait;

/// "run", "walk" or "crouch".
BOT_API const char *bot_gait_name(bot_gait gait);

/// How to move. On a route it still runs where it has to leap.
BOT_API void bot_set_gait(bot_agent *me, bot_gait gait);

/// Holds the weapon with this number, whenever the bot has it.
BOT_API void bot_choose_weapon(bot_agent *me, int weapon);

/// Jumps once, in this tick.
BOT_API void bot_jump(bot_agent *me);

/// Likewise uses the item that it carries, if any.
BOT_API void bot_use_holdable(bot_agent *me);

/// Likewise makes the game's own dodge along `direction`, if the game has BOT_FEATURE_DODGING.
BOT_API void bot_dodge_jump(bot_agent *me, bot_vec direction);

/// Says a line to all players. One line goes out a tick; of more than eight that wait, the newest
/// is dropped with a warning in the log.
BOT_API void bot_say(bot_agent *me, const char *format, ...) FSM_PRINTF(2, 3);

/// What an order that stands is about. A state has at most one of each kind.
typedef enum bot_order_kind {
    BOT_ORDER_MOVE,
    BOT_ORDER_FACE,
    BOT_ORDER_FIRE,
    BOT_ORDER_WEAPON,
    BOT_ORDER_GAIT,
} bot_order_kind;

#define BOT_ORDER_KINDS 5

/// "move", "face", "fire", "weapon" or "gait".
BOT_API const char *bot_order_name(bot_order_kind kind);

/// Takes back the running state's own order of this kind, so that an outer state's counts again.
BOT_API void bot_withdraw(bot_agent *me, bot_order_kind kind);

/// The state whose order of this kind is in force; none if there is none, or no state gave it.
BOT_API fsm_state_id bot_order_owner(const bot_agent *me, bot_order_kind kind);

/// The orders in force.
typedef struct bot_orders {
    bool going;
    bot_vec goal;
    bot_nav nav;
    bool facing;
    bot_vec focus;
    bool firing;
    int weapon;
    bool jumping;
    const char *saying; ///< This tick's line, or NULL.
    bool moving;
    bot_vec direction;
    bool secondary; ///< With `firing`.
    bot_gait gait;
    bool using_holdable;
    bot_vec dodge;
} bot_orders;

BOT_API bot_orders bot_orders_in_force(const bot_agent *me);

#endif
