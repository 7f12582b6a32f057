// The making of one `tick` line after another, each of which leaves out what the last has said.
#ifndef BOT_RECORDING_TICK_H
#define BOT_RECORDING_TICK_H

#include "bot/client/agent.h"
#include "bot/recording/layout.h"
#include "bot/recording/mind.h"

enum standing_key {
    KEY_KNOWN_PLAYERS = OBSERVATION_SLOTS,
    KEY_KNOWN_ITEMS,
    KEY_ITEMS_IN_SIGHT,
    KEY_ITEMS_GONE,
    KEY_KNOWN_PROJECTILES,
    KEY_UNITS_IN_SIGHT,
    KEY_ORDERS,
    KEY_PATH,
    KEY_COMMAND,
    STANDING_KEYS,
};

/// Starts as zeros.
struct tick_writer {
    struct sheet line;
    bool is_key;
    struct sheet standing[STANDING_KEYS]; ///< As they were last written.
    struct mind mind;                     ///< That of the bot's own machine.
    struct sheet located, traced, log;    ///< This tick's, so far.
    uint32_t *gone;                       ///< The units that have left in this tick.
    size_t gone_count, gone_room;
};

/// Starts `line` with the observation. `changed_level` is NULL while the level is as it was.
void tick_begin(struct tick_writer *writer, const bot_observation *observation,
                const bot_level *changed_level, bool is_key);

void tick_note_log(struct tick_writer *writer, const bot_log_line *line);
void tick_note_leaving(struct tick_writer *writer, bot_id unit);

/// Adds all that the bot made of it, and leaves the object open. `command` may be NULL.
void tick_finish(struct tick_writer *writer, const struct agent *agent, const bot_command *command);

void tick_writer_free(struct tick_writer *writer);

#endif
