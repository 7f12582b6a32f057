/// States and conditions that are ready to use.
///
/// A state's data may be left out. To set it, give `.data = &(bot_errand){...}` with the state. A
/// machine file can set `point`, `kinds`, `seconds` and `distance`.
#ifndef BOTWRIGHT_BOT_READY_H
#define BOTWRIGHT_BOT_READY_H

#include <botwright/bot/combat.h>
#include <botwright/bot/toolbox.h>

/// "go to": done on arrival; fails if there is no way or no destination.
BOT_API const fsm_behaviour bot_go_to_state;

typedef struct bot_destination {
    bot_vec point;
    /// In its place, asked in every tick. False if there is nowhere to go.
    bool (*find)(const bot_agent *me, bot_vec *point);
} bot_destination;

/// "collect": fetches the best item, and thinks again every second. Done once that has been taken
/// or visited; fails if there is none, or it gets stuck.
BOT_API const fsm_behaviour bot_collect_state;

typedef struct bot_errand {
    unsigned kinds;
    float seconds; ///< The farthest that it will go. Zero: any distance.
    bot_id item;   ///< The state keeps these two.
    fsm_time chosen_at;
} bot_errand;

/// "follow": keeps near a player, or goes to where that one was last seen. It fails if there is
/// nobody, or nobody there.
BOT_API const fsm_behaviour bot_follow_state;

typedef struct bot_pursuit {
    const bot_player *(*choose)(const bot_agent *me); ///< Default: bot_nearest_friend().
    float distance;                                   ///< Default 150.
} bot_pursuit;

/// "shoot": at any enemy in sight, and otherwise turns to where a hit came from or an enemy has
/// just been. It leaves the legs alone and never finishes, so make it the parent of states that
/// walk.
BOT_API const fsm_behaviour bot_shoot_state;

/// "attack": shoots, strafes and dodges, and goes after an enemy that is lost from sight. Done when
/// none is left to look for.
BOT_API const fsm_behaviour bot_attack_state;

/// "retreat": shoots back on its way to health, or failing that to cover. Done when it gets there;
/// fails if there is neither.
BOT_API const fsm_behaviour bot_retreat_state;

/// The data of those three.
typedef struct bot_gunnery {
    const bot_weapon_preference *preferences;
    /// Whom to fight. Default: bot_nearest_enemy().
    const bot_player *(*choose)(const bot_agent *me);
    bot_vec alarm; ///< The states keep the rest.
    fsm_time alarmed_until;
    bot_vec refuge;
    bot_id health;
    bool has_refuge;
} bot_gunnery;

BOT_API const fsm_condition bot_sees_enemy;     ///< "seeing an enemy"
BOT_API const fsm_condition bot_knows_of_enemy; ///< "knowing of an enemy": or lately saw one.
BOT_API const fsm_condition bot_was_hit;        ///< "being hit": in this tick.
BOT_API const fsm_condition bot_armed;          ///< "being armed"
BOT_API const fsm_condition bot_has_flag;       ///< "having the flag"
BOT_API const fsm_condition bot_low_health;     ///< "low health": below 40.

/// "low health" with another threshold, which must last as long as the machine: a parameter, say.
BOT_API fsm_condition bot_health_below(const float *threshold);

/// All of them by those names, for the `bindings` of a machine file.
BOT_API const fsm_behaviour *const bot_ready_states[];
BOT_API const fsm_condition *const bot_ready_conditions[];

#endif
