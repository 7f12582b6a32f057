// Pausing, stepping and breaking: what the page asks for, and the bot's thread obeys between ticks.
#ifndef LAB_INSPECTOR_CONTROL_H
#define LAB_INSPECTOR_CONTROL_H

#include <botwright/bot/base.h>
#include <botwright/fsm/trace.h>

#include <jansson.h>

enum control_mode {
    CONTROL_RECORDED,
    CONTROL_REAL_TIME, ///< The game would go on without the bot.
    CONTROL_LOCKSTEP,
};

enum control_order {
    CONTROL_PAUSE,
    CONTROL_RESUME,
    CONTROL_STEP, ///< One more tick if it is paused; otherwise a pause.
};

struct control;

/// NULL when out of memory.
struct control *control_create(enum control_mode mode, bool has_units);
void control_destroy(struct control *control);

// For any thread. Where the game cannot be paused, orders fail with BOT_ERROR_UNSUPPORTED.

bot_status control_give(struct control *control, enum control_order order, bot_error *error);

/// Fails with BOT_ERROR_NOT_FOUND if there is no such state. Until a bot's first unit joins, there
/// may be one of any name.
bot_status control_set_break(struct control *control, const char *state, bool on, bot_error *error);

/// What `GET /status` answers, for the caller to release.
json_t *control_status(struct control *control);

// For the bot's thread.

/// Watches the bot's executor or a unit's. The observer must stay in place while that lasts.
void control_follow(struct control *control, fsm_exec *exec, bool is_unit, fsm_observer *observer);

/// If the tick has entered a state with a break: pauses, names it in `hit`, and returns true.
bool control_end_tick(struct control *control, char hit[static BOT_TEXT_SIZE]);

/// Waits for leave to play the next tick, but no longer than `patience`.
bool control_await_turn(struct control *control, fsm_time patience);

/// Nothing more will come to the feed.
void control_end(struct control *control);

#endif
