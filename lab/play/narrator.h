// Telling a game line by line as it goes: what happens to the bot, what it decides, what it logs.
#ifndef LAB_PLAY_NARRATOR_H
#define LAB_PLAY_NARRATOR_H

#include <botwright/bot/client.h>
#include <botwright/fsm/trace.h>

enum line_kind {
    LINE_EVENT,
    LINE_DECISION,
    LINE_DETAIL,
    LINE_LOG,
    LINE_ALARM,
};

/// What the narrator keeps about one executor: the bot's, or a unit's.
struct narrated_exec {
    struct narrator *narrator;
    const bot_unit_agent *unit; ///< NULL for the bot's own.
    fsm_observer observer;
    bool under_way; ///< The machine is in a state, or between two.
};

struct narrator {
    void (*tell)(enum line_kind kind, const char *line, void *user);
    void *user;

    bot_client *client;
    const char *name; ///< To put on each line, among other bots'; or NULL.
    struct narrated_exec own;
    bool events_told; ///< Those of this tick.
};

/// Starts to tell of a client's events and decisions, and with `detailed` of every phase and every
/// candidate too. The narrator must stay in place until the client is stopped.
void narrator_begin(struct narrator *narrator, bot_client *client, bool detailed);

/// Tells of a unit's decisions too, once the narrator has begun. `narrated` must stay in place
/// until the unit has left.
void narrator_follow(struct narrator *narrator, const bot_unit_agent *unit,
                     struct narrated_exec *narrated);

/// After each tick.
void narrator_end_tick(struct narrator *narrator);

void narrator_log(struct narrator *narrator, const bot_log_line *line);

/// Tell a line of the caller's, with the game time. A narrator that has not begun tells only these,
/// for which it needs its first four fields.
void narrator_tell(const struct narrator *narrator, enum line_kind kind, const char *format, ...)
    FSM_PRINTF(3, 4);
void narrator_tell_fault(const struct narrator *narrator, const fsm_fault *fault, const char *file);

#endif
