// A recording of a bot that runs in another process than its referee. Each has a recorder. The
// bot's, which never sees an observation, makes its parts of the lines; the referee's completes
// them.
#ifndef BOT_RECORDING_LINE_PARTS_H
#define BOT_RECORDING_LINE_PARTS_H

#include "bot/wire/json_writer.h"

#include <botwright/bot/client.h>

struct line_part {
    bot_line_kind kind;                 ///< Of the header, a machine or a tick.
    struct json_writer keys;            ///< With their values, and no braces.
    struct json_writer located, traced; ///< A tick's answers about the map, with no brackets.
};

/// Makes a recorder the bot's, before a client is given it.
void recorder_pass_parts_on(bot_recorder *recorder,
                            void (*pass_on)(const struct line_part *part, void *user));

/// Whether a bot's recorder may write this key.
bool recorder_is_bots_key(const char *key);

/// For the referee's recorder, whose hooks are told of observations and conclusions. The header's
/// part comes first, and a tick's between those two. `options` are the bot's, with their limits
/// settled.
void recorder_take_part(bot_recorder *recorder, const struct line_part *part,
                        const bot_client_options *options);

#endif
