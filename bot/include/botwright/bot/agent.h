/// The bot as its own states and conditions know it.
#ifndef BOTWRIGHT_BOT_AGENT_H
#define BOTWRIGHT_BOT_AGENT_H

#include <botwright/bot/view.h>
#include <botwright/fsm/exec.h>

/// Every hook and condition of a bot finds this in `tick->context`. Only the library makes one.
typedef struct bot_agent {
    const bot_view *view;
    void *context;  ///< The bot's own, shared by its states: see bot_def.
    fsm_exec *exec; ///< Runs its machine. A reload replaces it.
} bot_agent;

/// A number from `low` up to `high`. Use this and not rand(), so that a seeded run repeats. A
/// condition may draw too: however often it is asked within a tick, it gets the same numbers.
BOT_API float bot_random(bot_agent *me, float low, float high);

typedef enum bot_log_level {
    BOT_LOG_DEBUG = -1,
    BOT_LOG_INFO,
    BOT_LOG_WARNING,
    BOT_LOG_ERROR,
} bot_log_level;

/// "debug", "info", "warning" or "error".
BOT_API const char *bot_log_level_name(bot_log_level level);

/// Logs a line, which costs next to nothing if its level is not wanted.
BOT_API void bot_log(const bot_agent *me, bot_log_level level, const char *format, ...)
    FSM_PRINTF(3, 4);

/// Fails the bot once this tick's step is over, as when its machine fails: `run` ends with the
/// message, and in a tournament the bot forfeits.
BOT_API void bot_give_up(bot_agent *me, const char *format, ...) FSM_PRINTF(2, 3);

#define BOT_MAX_MEASURES 16

typedef struct bot_total {
    char name[BOT_NAME_SIZE];
    double value;
} bot_total;

/// Adds `amount` to a measure of the bot's own, such as "armour taken". Each starts a game at zero,
/// and its total goes into the summary and the results, where `botwright tune` can seek it. The bot
/// fails if a condition calls this, or if the amount is not finite, the name is empty or too long,
/// or there would be more than BOT_MAX_MEASURES.
BOT_API void bot_measure(bot_agent *me, const char *name, double amount);

/// The totals so far, in the order in which they were first added to.
BOT_API const bot_total *bot_measures(const bot_agent *me, size_t *count);

/// Notes that a goal is not worth trying for a while, or with a duration of zero that it is again.
/// The note outlasts states and deaths, but not the round. Of more than 256, the one that would
/// end soonest is dropped.
BOT_API void bot_avoid(bot_agent *me, bot_id goal, fsm_time duration);
BOT_API bool bot_is_avoided(const bot_agent *me, bot_id goal);

/// Seconds that the best route to `point` would take, with an allowance for lifts and for ways that
/// have let the bot down; INFINITY if there is none. From a spot that no route leaves, the straight
/// line's. Asking for many points costs little more than asking for the farthest.
BOT_API float bot_travel_seconds(const bot_agent *me, bot_vec point);

#endif
