#include "connectors/replay/decode.h"
#include "bot/errors.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SECONDS 4e9 // up to here a double tells every microsecond

bot_status decode_line(const bot_line *line, json_t **json, bot_error *error)
{
    json_error_t fault;
    *json = json_loadb(line->text, line->size, 0, &fault);
    return *json ? BOT_OK
                 : bot_fail(error, BOT_ERROR_FORMAT, "not JSON at column %d: %s", fault.column,
                            fault.text);
}

static bool is_word(const json_t *json, const char *word)
{
    return json_is_string(json) && strcmp(json_string_value(json), word) == 0;
}

bool decode_float(const json_t *json, float *value)
{
    if (json_is_number(json)) {
        // The largest float may have been rounded up on its way to decimals.
        double number = json_number_value(json);
        *value = (float)fmax(-FLT_MAX, fmin(number, FLT_MAX));
        return fabs(number) < 0x1p128;
    }
    *value = is_word(json, "inf") ? INFINITY : is_word(json, "-inf") ? -INFINITY : NAN;
    return !isnan(*value) || is_word(json, "nan");
}

static bot_status expect(bool holds, const char *what, bot_error *error)
{
    return holds ? BOT_OK : bot_fail(error, BOT_ERROR_FORMAT, "expected %s", what);
}

static bot_status decode_integer(const json_t *json, json_int_t least, json_int_t most,
                                 uint32_t *bits, bot_error *error)
{
    json_int_t number = json_integer_value(json);
    if (!json_is_integer(json) || number < least || number > most) {
        return bot_fail(error, BOT_ERROR_FORMAT, "expected a whole number from %lld to %lld", least,
                        most);
    }
    *bits = (uint32_t)number;
    return BOT_OK;
}

static bot_status decode_time(const json_t *json, fsm_time *time, bot_error *error)
{
    bool fits = json_is_number(json) && fabs(json_number_value(json)) <= MOST_SECONDS;
    *time = fits ? llround(json_number_value(json) * 1e6) : 0;
    return expect(fits, "a time in seconds", error);
}

static bot_status decode_word(const struct slot *slot, const json_t *json, int *value,
                              bot_error *error)
{
    for (int known = 0; strcmp(slot->word(known), "?") != 0; known++) {
        if (is_word(json, slot->word(known))) {
            *value = known;
            return BOT_OK;
        }
    }
    return bot_fail(error, BOT_ERROR_FORMAT, "expected a word such as \"%s\"", slot->word(0));
}

static void replace_list(const struct slot *slot, char *record, void *list, size_t count)
{
    void **field = (void **)(record + slot->offset);
    free(*field);
    *field = list;
    *(size_t *)(record + slot->count_offset) = count;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the structs nest

static bot_status decode_list(const struct slot *slot, const json_t *json, char *record,
                              bot_error *error)
{
    size_t count = json_array_size(json);
    if (!json_is_array(json) || count > MAX_LIST_LENGTH) {
        return bot_fail(error, BOT_ERROR_FORMAT, "expected a list of at most %d", MAX_LIST_LENGTH);
    }
    char *list = calloc(count + 1, slot->layout->size);
    if (!list) {
        return out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        char *entry = list + i * slot->layout->size;
        if (decode_fields(slot->layout, json_array_get(json, i), entry, error) != BOT_OK) {
            free(list);
            return bot_fail(error, error->status, "entry %zu: %s", i, error->message);
        }
    }
    replace_list(slot, record, list, count);
    return BOT_OK;
}

static bot_status decode_value(const struct slot *slot, const json_t *json, void *value,
                               bot_error *error)
{
    switch (slot->type) {
    case SLOT_BOOL:
        *(bool *)value = json_is_true(json);
        return expect(json_is_boolean(json), "true or false", error);
    case SLOT_INT:
        return slot->limit ? decode_integer(json, 0, slot->limit - 1, value, error)
                           : decode_integer(json, INT_MIN, INT_MAX, value, error);
    case SLOT_UINT:
        return decode_integer(json, 0, UINT32_MAX, value, error);
    case SLOT_FLOAT:
        return expect(decode_float(json, value), "a number that fits a float", error);
    case SLOT_TIME:
        return decode_time(json, value, error);
    case SLOT_WORD:
        return decode_word(slot, json, value, error);
    case SLOT_TEXT:
        bot_text_copy(value, slot->size, json_string_value(json));
        return expect(json_is_string(json), "a string", error);
    case SLOT_RECORD:
        return decode_fields(slot->layout, json, memset(value, 0, slot->layout->size), error);
    default:
        return bot_fail(error, BOT_ERROR_ARGUMENT, "only the bot makes such a field");
    }
}

static bot_status decode_slot(const struct slot *slot, const json_t *json, char *record,
                              bot_error *error)
{
    size_t step = slot_value_size(slot);
    size_t count = slot->size / step;
    if (slot->type == SLOT_LIST) {
        return decode_list(slot, json, record, error);
    }
    if (count == 1) {
        return decode_value(slot, json, record + slot->offset, error);
    }
    if (json_array_size(json) != count) {
        return bot_fail(error, BOT_ERROR_FORMAT, "expected a list of %zu", count);
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; i < count && status == BOT_OK; i++) {
        status =
            decode_value(slot, json_array_get(json, i), record + slot->offset + i * step, error);
    }
    return status;
}

bot_status decode_fields(const struct layout *layout, const json_t *object, void *record,
                         bot_error *error)
{
    for (const struct slot *slot = layout->slots; slot->name; slot++) {
        const json_t *json = json_object_get(object, slot->name);
        if (json && decode_slot(slot, json, record, error) != BOT_OK) {
            return bot_fail(error, error->status, "%s: %s", slot->name, error->message);
        }
    }
    return expect(json_is_object(object), "an object", error);
}

// NOLINTEND(misc-no-recursion)

void decode_free(const struct layout *layout, void *record)
{
    for (const struct slot *slot = layout->slots; slot->name; slot++) {
        if (slot->type == SLOT_LIST) {
            replace_list(slot, record, NULL, 0);
        }
    }
}
