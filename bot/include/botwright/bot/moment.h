/// The test kit for a moment of a real game: a bot plays a recording up to one tick, so that its
/// states, context and memory are what they were, and the test takes that tick by hand.
/// `botwright extract` writes such tests. For Check; link libbotwright-check. Whatever goes wrong
/// in here fails the test. Text comes as a recording has it: see bot_text_copy().
#ifndef BOTWRIGHT_BOT_MOMENT_H
#define BOTWRIGHT_BOT_MOMENT_H

#include <botwright/bot/rig.h>

typedef struct bot_moment {
    /// The tick that is about to be decided, as the game told it. Change it at will: to add
    /// something, point a list at an array of your own. Its lists last until the next tick.
    bot_observation seen;
    /// The lists of `seen`, in a form that can be written to.
    bot_player *players;
    bot_item *items;
    bot_projectile *projectiles;
    bot_flag *flags;
    bot_event *events;
    bot_unit *units;
    bot_stock *stocks;
    bot_sound *sounds;

    bot_agent *me;     ///< With the view as of the last decision, and the bot's context.
    bot_orders orders; ///< Those in force after it: bot_assert_going_to() takes a moment too.
    const bot_unit_command *commands; ///< What it told the game about units.
    size_t command_count;
} bot_moment;

/// Takes over `game`, which bot_connect() gives for "replay:FILE". `options` may be NULL; its
/// `unit_joined` and `unit_left` are not called.
BOT_API bot_moment *bot_moment_create(const bot_def *bot, const bot_client_options *options,
                                      const bot_connector *game);
BOT_API void bot_moment_destroy(bot_moment *moment);

/// Plays all ticks before `time`, and puts the next one in `seen`.
BOT_API void bot_moment_reach(bot_moment *moment, fsm_time time);

/// Moves the bot to another machine, as bot_client_reload() does.
BOT_API void bot_moment_reload(bot_moment *moment, fsm_machine *machine);

/// The bot senses what is in `seen`, and steps.
BOT_API void bot_moment_decide(bot_moment *moment);

// These are about the bot's executor if `unit` is 0, and otherwise about that of the unit with
// this index. The text lasts until the next is asked for.

/// The active states: "fight dodge". Empty for a unit that has no executor.
BOT_API const char *bot_moment_states(bot_moment *moment, uint32_t unit);

/// The transitions of the last decision: "patrol -> fight, chase -> attack".
BOT_API const char *bot_moment_fired(bot_moment *moment, uint32_t unit);

/// The URL of a recording that lies in the same folder as `file`, which is meant to be __FILE__.
BOT_API const char *bot_moment_url(const char *file, const char *recording, char *url, size_t size);

/// Asserts that the last decision gave a bot_unit_command. Generations are not compared.
#define bot_assert_commanded(moment, ...) \
    bot_moment_assert_command(moment, &(bot_unit_command){__VA_ARGS__}, __FILE__, __LINE__)

BOT_API void bot_moment_assert_command(const bot_moment *moment, const bot_unit_command *expected,
                                       const char *file, int line);

#endif
