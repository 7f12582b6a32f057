/// Running a bot: the loop that senses, steps its machine and acts. `botwright run` is built on it.
#ifndef BOTWRIGHT_BOT_CLIENT_H
#define BOTWRIGHT_BOT_CLIENT_H

#include <botwright/bot/definition.h>
#include <botwright/bot/recording.h>
#include <botwright/fsm/exec.h>

/// One running bot. It belongs to one thread at a time; clients share nothing.
typedef struct bot_client bot_client;

/// A value for one of the bot's parameters, a constant of its machine, or one of the limits in its
/// options: "limit.view", "limit.turn", "limit.reaction" (in seconds), "limit.aim_error" or
/// "limit.deaf" (0 or 1).
typedef struct bot_setting {
    const char *name;
    double value;
} bot_setting;

BOT_API bool bot_setting_is_limit(const char *name);

typedef struct bot_log_line {
    bot_log_level level;
    fsm_time time;
    const char *state; ///< The state whose hook wrote it, or "".
    const char *text;
    bot_id unit; ///< The unit that wrote it, or none.
} bot_log_line;

typedef struct bot_client_options {
    uint64_t seed;
    const bot_setting *settings; ///< Parameters to change.
    size_t setting_count;
    fsm_machine *machine; ///< To run in place of one that the bot would build. A bot with a
    ///< `machine_file` needs it: see fsm_machine_read().

    float field_of_view; ///< In degrees. Default 120.
    float turn_rate;     ///< In degrees a second. Default 720.
    fsm_time memory;     ///< How long a player out of sight is remembered. Default 10 s.

    bot_log_level log_level; ///< The least that is wanted.
    void (*log)(const bot_log_line *line, void *user);
    /// Told of each error and warning in the machine, as the client is created or reloaded.
    void (*fault)(const fsm_fault *fault, void *user);
    void *user;
    void *host; ///< For a machine with scripts, as in fsm_exec_options.

    fsm_machine *unit_machine; ///< As `machine`, for the bot's units.
    /// Called as each unit gets its executor, and after that has been stopped: the moments to add
    /// and to free an observer.
    void (*unit_joined)(bot_unit_agent *unit, void *user);
    void (*unit_left)(bot_unit_agent *unit, void *user);

    bot_recorder *recorder; ///< To record every tick. It must outlast the client.

    /// Transitions to do without, in the bot's machine or its units': "A -> B"; "* -> B" for one
    /// from any state; "A ->" for all out of A; "B" for all into B. The list ends with NULL, and
    /// must outlast the client.
    const char *const *switched_off;

    /// It sees players and projectiles, and hears, as things were this long ago, at most 2 s.
    /// Default: none.
    fsm_time reaction;
    /// The standard deviation, in degrees, of a drifting error in whatever it is told to face.
    float aim_error;
    bool is_deaf;
} bot_client_options;

/// Sets the parameters and builds the machine. `bot` must outlast the client; `options` may be
/// NULL.
BOT_API bot_status bot_client_create(const bot_def *bot, const bot_client_options *options,
                                     bot_client **client, bot_error *error);

/// Cleans up the active states, whose hooks may still look at the level: so destroy or stop the
/// client before closing its connector.
BOT_API void bot_client_destroy(bot_client *client);

/// Cleans up the active states, and ends the units' executors. The client is then done.
BOT_API void bot_client_stop(bot_client *client);

/// Waits for the game's next tick and answers it. Any failure stops the client.
BOT_API bot_status bot_client_tick(bot_client *client, const bot_connector *connector,
                                   bot_error *error);

/// Ticks until the client is done or, unless `until` is zero, the game time has reached it.
BOT_API bot_status bot_client_play(bot_client *client, const bot_connector *connector,
                                   fsm_time until, bot_error *error);

/// The two halves of a tick, for a game that drives its bots itself. Observing brings the view up
/// to date; deciding steps the machine. The command lasts until the next observation.
BOT_API bot_status bot_client_observe(bot_client *client, const bot_observation *observation,
                                      bot_error *error);
BOT_API const bot_command *bot_client_decide(bot_client *client);

/// The first part of deciding, for a caller who gives one state's orders itself: steps the machine,
/// and tells whether that state is running. If so, the orders given until bot_client_decide() are
/// that state's.
BOT_API bool bot_client_think(bot_client *client, fsm_state_id state);

/// Fails once a step of its machine, or of a unit's, has failed, as when an event queue is full. So
/// do ticking and the next observation.
BOT_API bot_status bot_client_check(const bot_client *client, bot_error *error);

/// Between ticks, moves the bot to another machine as fsm_exec_reload() does. The states that carry
/// on keep their orders. On failure the bot keeps the machine that it has.
BOT_API bot_status bot_client_reload(bot_client *client, fsm_machine *machine, bot_error *error);

/// What a bot is to do otherwise from its next decision on. Each part may be left out.
typedef struct bot_change {
    const bot_setting *settings; ///< A machine that the bot builds is built anew, and reloaded.
    size_t setting_count;
    const char *const *switched_off; ///< As in the options, and besides those.
    const char *take; ///< A transition out of an active state, to be taken whatever its guard says.
} bot_change;

/// Between ticks. It does not reach the machine of the bot's units, and fails for a machine with
/// scripts that would have to be reloaded. Settings that are refused leave no trace; after another
/// failure the bot may have changed in part.
BOT_API bot_status bot_client_change(bot_client *client, const bot_change *change,
                                     bot_error *error);

/// From now on the bot's random numbers, and its errors of aim, come from this seed.
BOT_API void bot_client_reseed(bot_client *client, uint64_t seed);

/// Whether the game is over, the machine has finished, or the client was stopped.
BOT_API bool bot_client_is_done(const bot_client *client);

/// It lasts as long as the client. Its view is empty, with no level, before the first tick.
BOT_API bot_agent *bot_client_agent(bot_client *client);

#endif
