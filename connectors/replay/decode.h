// From a recording's JSON back to structs. Failures are BOT_ERROR_FORMAT, and name the field.
#ifndef CONNECTORS_REPLAY_DECODE_H
#define CONNECTORS_REPLAY_DECODE_H

#include "bot/recording/layout.h"

#include <botwright/bot/recording.h>

#include <jansson.h>

#define MAX_LIST_LENGTH 1000000

/// The caller releases `*json`. `error` must not be NULL, here and below.
bot_status decode_line(const bot_line *line, json_t **json, bot_error *error);

/// Replaces the fields that `object` has, and leaves the others. Lists are allocated, so `record`
/// starts as zeros and ends with decode_free(), also after a failure.
bot_status decode_fields(const struct layout *layout, const json_t *object, void *record,
                         bot_error *error);

/// Frees the lists, and leaves them empty.
void decode_free(const struct layout *layout, void *record);

/// False if `json` is no float.
bool decode_float(const json_t *json, float *value);

#endif
