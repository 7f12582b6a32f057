// What a client tells its recorder. It goes through a table, so that a program which records
// nothing links neither the recorder nor zlib.
#ifndef BOT_CLIENT_RECORDER_HOOKS_H
#define BOT_CLIENT_RECORDER_HOOKS_H

#include <botwright/bot/client.h>

struct agent;
struct unit_executor;

/// Every bot_recorder begins with one.
struct recorder_hooks {
    /// Once the client has been set up. For a player who is no bot, `bot` is NULL, and of the agent
    /// only the options and the view count.
    bot_status (*attach)(bot_recorder *recorder, struct agent *agent, const bot_def *bot,
                         bot_error *error);

    /// Begins a tick. Returns the same observation, with a level that notes its own answers.
    const bot_observation *(*observe)(bot_recorder *recorder, const bot_observation *observation);
    /// Ends the tick, if one is open. `command` is NULL if the bot did not get to decide.
    void (*conclude)(bot_recorder *recorder, const bot_command *command);

    /// The game ends with this failure.
    void (*failed)(bot_recorder *recorder, const bot_error *error);

    void (*reloaded)(bot_recorder *recorder, const fsm_machine *machine);
    /// A reload that bot_client_change() has brought about.
    void (*remade)(bot_recorder *recorder, const fsm_machine *machine);
    void (*log)(bot_recorder *recorder, const bot_log_line *line);
    void (*unit_joined)(bot_recorder *recorder, struct unit_executor *member);
    void (*unit_left)(bot_recorder *recorder, struct unit_executor *member);
};

static inline const struct recorder_hooks *hooks_of(const bot_recorder *recorder)
{
    return (const struct recorder_hooks *)recorder;
}

/// Calls a function of the table, if there is a recorder.
#define TELL_RECORDER(recorder, function, argument) \
    ((recorder) ? hooks_of(recorder)->function(recorder, argument) : (void)0)

#endif
