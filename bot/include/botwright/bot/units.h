/// Commanding the units of a strategy game. Each runs an executor of its own on one shared machine.
///
/// In a tick the bot's own machine, the commander, steps first. Then each unit senses and steps.
#ifndef BOTWRIGHT_BOT_UNITS_H
#define BOTWRIGHT_BOT_UNITS_H

#include <botwright/bot/agent.h>
#include <botwright/bot/connector.h>
#include <botwright/fsm/builder.h>

/// Every hook and condition of a unit's machine finds this in `tick->context`. It is made when the
/// unit appears, and lasts until the unit dies or changes sides and its states have been cleaned
/// up.
typedef struct bot_unit_agent {
    const bot_unit *unit; ///< As it is now; in its last cleanups, as it was last seen.
    bot_agent *commander; ///< With the view, the parameters, chance and the log.
    void *context;        ///< The unit's own: zeros at first.
    fsm_exec *exec;       ///< For requests, events and parameters.
    void *watcher;        ///< Free for the client's `unit_joined` and `unit_left`.
} bot_unit_agent;

typedef struct bot_unit_def {
    /// Describes the machine. `context` is the bot's, with the parameters as they were set.
    void (*build)(fsm_builder *builder, const void *context);
    /// Or, in place of `build`: a file with the machine, relative to the bot's folder.
    const char *machine_file;
    fsm_bindings bindings;
    size_t context_size;

    /// Which of the bot's own units get an executor. By default the mobile ones.
    bool (*commands)(const bot_unit *unit);
    /// Optional. Called for each unit in every tick, before its machine steps.
    void (*sense)(bot_unit_agent *me);
} bot_unit_def;

/// The units that have an executor, by rising index of their ids. The list lasts for the tick.
BOT_API bot_unit_agent *const *bot_units(const bot_agent *commander, size_t *count);

/// NULL if that unit has no executor.
BOT_API bot_unit_agent *bot_find_unit(const bot_agent *commander, bot_id id);

// Orders. As a body's do, they stand until the state that gave them replaces them or is cleaned up,
// and the innermost state wins. The game is told only of changes, so repeating an order is cheap; a
// unit whose last order has ended is stopped. One given outside any state lasts for that tick.

BOT_API void bot_unit_stop(bot_unit_agent *me);
BOT_API void bot_unit_walk(bot_unit_agent *me, bot_vec point);

/// Walks, and fights whatever it meets.
BOT_API void bot_unit_advance(bot_unit_agent *me, bot_vec point);

BOT_API void bot_unit_attack(bot_unit_agent *me, bot_id target);
BOT_API void bot_unit_gather(bot_unit_agent *me, bot_id resource);

/// Also helps to build a site.
BOT_API void bot_unit_repair(bot_unit_agent *me, bot_id building);
BOT_API void bot_unit_garrison(bot_unit_agent *me, bot_id holder);

/// Lays out a site, which is paid for at once, and builds it.
BOT_API void bot_unit_construct(bot_unit_agent *me, const char *type, bot_vec point);

/// For a building. This is no standing order: each call queues and pays for `count` more. Of
/// more than 256 calls in a tick, the rest are dropped with a warning in the log.
BOT_API void bot_unit_train(bot_unit_agent *me, const char *type, int count);

/// The order in force; BOT_TASK_STOP if there is none.
BOT_API bot_unit_command bot_unit_order(const bot_unit_agent *me);

#endif
