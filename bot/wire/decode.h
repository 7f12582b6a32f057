// Reading a struct from JSON, by its layout. This is the only part of bot/wire that needs jansson.
#ifndef BOT_WIRE_DECODE_H
#define BOT_WIRE_DECODE_H

#include "bot/wire/wire.h"

#include <botwright/bot/recording.h>

#include <jansson.h>

/// Where the JSON comes from, which decides what is a fault and how it is worded.
enum wire_rules {
    /// Fields may be left out, and unknown ones are skipped. Faults are BOT_ERROR_FORMAT. Lists are
    /// allocated, so the struct starts as zeros and ends with wire_free(), also after a failure.
    WIRE_FROM_RECORDING,
    /// Fields may be left out, but an unknown one is a fault. Faults are BOT_ERROR_PROTOCOL.
    WIRE_FROM_HTTP_REQUEST,
    /// Every field must be there; unknown ones are a later server's, and skipped. Each list must
    /// point to room for its `http_count` entries. Faults are BOT_ERROR_PROTOCOL.
    WIRE_FROM_HTTP_REPLY,
};

/// Replaces the fields that `object` has, and leaves the others. A string points into `object`. A
/// failure names the field and what it should be. `error` must not be NULL, here and below.
bot_status wire_decode(const struct wire_layout *layout, enum wire_rules rules,
                       const json_t *object, void *record, bot_error *error);

/// Frees the lists, and leaves them empty.
void wire_free(const struct wire_layout *layout, void *record);

/// The struct of this type from a recording that may be damaged: WIRE_SALVAGE(bot_event, json).
/// What is missing or makes no sense is zero, except that an unknown word is -1. Lists and nested
/// structs are not read.
#define WIRE_SALVAGE(type, object) (*(type *)wire_salvage(&wire_##type, object, &(type){0}))
void *wire_salvage(const struct wire_layout *layout, const json_t *object, void *record);

/// The caller releases `*json`.
bot_status wire_parse_line(const bot_line *line, json_t **json, bot_error *error);

/// False unless `json` is a float as a recording writes it.
bool wire_decode_float(const json_t *json, float *value);

#endif
