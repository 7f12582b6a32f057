// A place in a recording, with all that holds there: the machines, and the tick made whole.
//
// Nothing in a recording is trusted. Jansson's getters give NULL or zero for what is missing or of
// the wrong type, and WIRE_SALVAGE does likewise, so code that reads a cursor needs no checks.
#ifndef LAB_STUDY_TICK_CURSOR_H
#define LAB_STUDY_TICK_CURSOR_H

#include "lab/play/loader.h"

#include <jansson.h>

/// All zeros is a cursor with no file, to be given lines by tick_cursor_take().
struct tick_cursor {
    json_t *header;
    json_t *machines[OWNERS];        ///< The lines in force at `tick`.
    unsigned machine_counts[OWNERS]; ///< How many have been in force so far.
    json_t *tick;                    ///< With every standing key; NULL before the first.
    json_t *end;                     ///< The last line, once that has been passed.
    fsm_time time;
    bool follows_gap;   ///< The ticks just before this one were lost to damage.
    bool wants_weapons; ///< Set this to have `weapons`.
    json_t *weapons;    ///< Those of the level in force, by number.

    const char *path;
    bot_recording *recording;
    bot_line ahead;         ///< Read, and not yet taken, if it has a text.
    json_t *coming[OWNERS]; ///< Machine lines that come into force at the next tick.
    json_t *coming_weapons; ///< Likewise.
    bool is_lost;           ///< A line was damaged, and no key tick has come since.
    bot_error damage;       ///< The first line that was no JSON.
    bool is_damage_spanned; ///< `damage` already says where the ticks go on.
};

/// `path` must outlast the cursor. Close it also after a failure.
bot_status tick_cursor_open(struct tick_cursor *cursor, const char *path, bot_error *error);
void tick_cursor_close(struct tick_cursor *cursor);

/// True if the line was a tick, and the cursor is now there.
bool tick_cursor_take(struct tick_cursor *cursor, const bot_line *line);

/// Moves on one tick, over any gap. False if there is none.
bool tick_cursor_next(struct tick_cursor *cursor);

/// Is shown the text of each tick that a seek passes, while its machines are in force.
typedef void tick_cursor_visitor(const struct tick_cursor *cursor, const bot_line *line,
                                 void *user);

/// Moves on to the last tick at or before `time`, parsing only from the key tick before it. `visit`
/// may be NULL.
void tick_cursor_seek(struct tick_cursor *cursor, fsm_time time, tick_cursor_visitor *visit,
                      void *user);

/// As a seek, but a time before the first tick means that tick. Fails with BOT_ERROR_NOT_FOUND if
/// there is no tick at all, if `time` lies in a gap, or if the recording ends over a second before.
bot_status tick_cursor_find(struct tick_cursor *cursor, fsm_time time, tick_cursor_visitor *visit,
                            void *user, bot_error *error);

/// Whether damage has been met, as opposed to a recording that is merely cut short.
bool tick_cursor_is_damaged(const struct tick_cursor *cursor);

/// Reads to the end without moving, since damage may show only there, and tells what is amiss.
bot_status tick_cursor_flaw(struct tick_cursor *cursor, bot_error *flaw);

/// What a tick has about the bot's executor, or with a `unit` index about that unit's; or NULL.
json_t *tick_cursor_executor(const struct tick_cursor *cursor, uint32_t unit);

/// The index that a key of `minds` stands for, or 0.
uint32_t unit_of_key(const char *key);

#endif
