// What goes into the `machine`, `level` and `tick` lines of a recording.
#ifndef BOT_RECORDING_WRITE_LINES_H
#define BOT_RECORDING_WRITE_LINES_H

#include "bot/client/agent.h"
#include "bot/wire/wire.h"

#include <botwright/fsm/trace.h>

/// These write the keys of a line that has been opened.
void encode_machine(struct json_writer *out, const char *of, const fsm_machine *machine);
void encode_level(struct json_writer *out, const bot_level *level);

/// A transition that has been chosen, and may yet wait for states to clean up.
struct choice {
    fsm_transition_id transition;
    bool is_renewed;           ///< In this tick.
    char words[BOT_TEXT_SIZE]; ///< The values for which it was first chosen.
};

/// What is kept about one executor from tick to tick. Starts as zeros.
struct executor_notes {
    fsm_observer observer;
    struct json_writer candidates, fired;                      ///< This tick's, so far.
    struct json_writer states, entered, values, why, requests; ///< As they were last written.
    struct choice *choices;
    size_t choice_count, choice_room;
};

/// The notes must then stay in place for as long as the executor steps.
void executor_notes_watch(struct executor_notes *notes, fsm_exec *exec);
void executor_notes_free(struct executor_notes *notes);

/// The keys of a tick that are written only when they change. The observation has the first ones.
enum standing_key {
    KEY_KNOWN_PLAYERS = WIRE_STANDING_FIELDS,
    KEY_HEARD_PLAYERS,
    KEY_KNOWN_ITEMS,
    KEY_ITEMS_IN_SIGHT,
    KEY_ITEMS_GONE,
    KEY_ITEM_TIMERS,
    KEY_KNOWN_PROJECTILES,
    KEY_KNOWN_FLAGS,
    KEY_UNITS_IN_SIGHT,
    KEY_ORDERS,
    KEY_OWNERS,
    KEY_PATH,
    KEY_COMMAND,
    STANDING_KEYS,
};

/// A list of structs as it was last written.
struct list_copy {
    char *bytes;
    size_t size, room;
};

/// Makes one `tick` line after another, leaving out what the last has said. Starts as zeros.
struct tick_writer {
    struct json_writer line;
    struct json_writer own; ///< The keys that tell of the bot's side, until they go into the line.
    bool is_key;
    struct json_writer standing[STANDING_KEYS]; ///< As they were last written.
    struct list_copy copies[STANDING_KEYS];     ///< For some of those that are lists.
    struct executor_notes notes;                ///< That of the bot's own machine.
    struct json_writer located, traced, log;    ///< This tick's, so far.
    uint32_t *gone;                             ///< The units that have left in this tick.
    size_t gone_count, gone_room;
};

void tick_begin(struct tick_writer *writer, bool is_key);

/// Into `line`. `changed_level` is NULL while the level is as it was.
void tick_write_observation(struct tick_writer *writer, const bot_observation *observation,
                            const bot_level *changed_level);

void tick_note_log(struct tick_writer *writer, const bot_log_line *line);
void tick_note_leaving(struct tick_writer *writer, bot_id unit);

/// Into `own`: what the bot knew and decided.
void tick_write_bots_side(struct tick_writer *writer, const struct agent *agent, bool has_decided);

/// Into `line`: the answers about the map, and the command, which may be NULL.
void tick_finish(struct tick_writer *writer, const bot_command *command);

void tick_writer_free(struct tick_writer *writer);

#endif
