/// What a bot is: a name, a context, parameters and a machine.
#ifndef BOTWRIGHT_BOT_DEFINITION_H
#define BOTWRIGHT_BOT_DEFINITION_H

#include <botwright/bot/units.h>

/// A float in the context that can be tuned from outside: `botwright run --set NAME=VALUE`.
typedef struct bot_param {
    const char *name;
    size_t offset;
    float initial;
    float min, max; ///< Both zero: any finite value.
    const char *help;
} bot_param;

/// The first two fields of a bot_param. In C it does not compile unless the field is a float.
#ifdef __cplusplus
#define BOT_FIELD(type, field) #field, offsetof(type, field)
#else
#define BOT_FIELD(type, field) \
#field, _Generic(((type *)NULL)->field, float : offsetof(type, field))
#endif

/// A reading that the library writes, before every step, to the machine's parameter of that name,
/// if it has one. For a bool or a trigger, any value but zero counts as true.
typedef struct bot_input {
    const char *name;
    float (*read)(const bot_agent *me);
} bot_input;

/// A behaviour for one of a bot's states, in place of the one that its machine gives it.
typedef struct bot_stand_in {
    const char *state;
    const fsm_behaviour *behaviour;
    const void *data; ///< Its starting data. May be NULL.
} bot_stand_in;

typedef struct bot_def {
    const char *name;
    /// Each running bot gets a context of this size: zeros, and its parameters. It outlasts deaths.
    size_t context_size;
    const bot_param *params; ///< Ends with one of all zeros. May be NULL.
    unsigned needs;          ///< The bot_feature bits without which it cannot play.

    /// Describes the machine. The context holds the parameters as they were set.
    void (*build)(fsm_builder *builder, const void *context);

    /// Or, in place of `build`: a file with the machine, relative to the bot's folder.
    const char *machine_file;
    fsm_bindings bindings;   ///< The C that a machine may ask for by name.
    const bot_input *inputs; ///< Ends with one of all zeros. May be NULL.

    /// Optional. Called in every tick before the machine steps, also while the bot is dead.
    void (*sense)(bot_agent *me);

    /// By default the machine is reset when the bot dies, and starts anew when it respawns. With
    /// this it steps on through death.
    bool handles_death;

    /// For a strategy game: what its units run. Such a bot needs BOT_FEATURE_UNITS, and any other
    /// BOT_FEATURE_BODY, without saying so. Its own machine is optional: `sense` may do the
    /// commanding.
    const bot_unit_def *units;

    /// For a bot that is another's copy but for one state. It holds in whichever machine the bot
    /// runs. May be NULL.
    const bot_stand_in *stand_in;
} bot_def;

/// All that a setting can tune, from `index` 0 up to one that has no name: the bot's parameters,
/// then the constants of its machine and of its units' machine, of which each may be NULL. A
/// constant has no `offset`, and its `initial` is the value that it has in that machine.
BOT_API bot_param bot_tunable(const bot_def *bot, const fsm_machine *machine,
                              const fsm_machine *unit_machine, size_t index);

/// Rises whenever a plug-in built before would misread a structure.
#define BOT_INTERFACE_VERSION 5

typedef struct bot_plugin {
    uint32_t interface_version;
    const bot_def *bot;
} bot_plugin;

/// Makes a bot the one that `botwright run` finds in this file or plug-in: BOT_EXPORT(follower);
#define BOT_EXPORT(definition)             \
    BOT_API const bot_plugin bot_exported; \
    const bot_plugin bot_exported = {BOT_INTERFACE_VERSION, &(definition)}

#endif
