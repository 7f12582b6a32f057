// Reading a struct from JSON, by its layout.
#include "bot/wire/decode.h"

#include "bot/errors.h"

#include <botwright/bot/world.h>

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LIST_LENGTH 1000000
#define MOST_SECONDS 4e9 // up to here a double tells every microsecond
#define MOST_HTTP_MS 1e15
#define MOST_HTTP_FLOAT 1e6

bot_status wire_parse_line(const bot_line *line, json_t **json, bot_error *error)
{
    json_error_t fault;
    *json = json_loadb(line->text, line->size, 0, &fault);
    return *json ? BOT_OK
                 : bot_fail(error, BOT_ERROR_FORMAT, "not JSON at column %d: %s", fault.column,
                            fault.text);
}

// Single values

static bool is_word(const json_t *json, const char *word)
{
    return json_is_string(json) && strcmp(json_string_value(json), word) == 0;
}

bool wire_decode_float(const json_t *json, float *value)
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

struct range {
    double least, most;
};

/// What a field's numbers may be. A recording's floats have no range.
static struct range range_of(const struct wire_field *field, enum wire_form form)
{
    bool is_http = form == WIRE_HTTP;
    double limit = field->http_limit > 0 ? field->http_limit : MOST_HTTP_FLOAT;
    switch (field->type) {
    case WIRE_UINT:
        return (struct range){0, is_http ? INT_MAX : UINT32_MAX};
    case WIRE_WEAPON:
        return (struct range){0, (is_http ? WIRE_HTTP_WEAPONS : BOT_WEAPON_SLOTS) - 1};
    case WIRE_FLOAT:
        return (struct range){-limit, limit};
    case WIRE_TIME:
        return is_http ? (struct range){0, MOST_HTTP_MS}
                       : (struct range){-MOST_SECONDS, MOST_SECONDS};
    default:
        return (struct range){INT_MIN, INT_MAX};
    }
}

static bool has_word(const struct wire_field *field, enum wire_form form, int value)
{
    return form == WIRE_HTTP && field->http_count ? (size_t)value < field->http_count
                                                  : strcmp(field->word(value), "?") != 0;
}

static int find_word(const struct wire_field *field, enum wire_form form, const json_t *json)
{
    for (int value = 0; has_word(field, form, value); value++) {
        if (is_word(json, field->word(value))) {
            return value;
        }
    }
    return -1;
}

/// False if `json` is not what the field holds, and then `value` is as WIRE_SALVAGE describes.
static bool read_value(const struct wire_field *field, enum wire_form form, const json_t *json,
                       void *value)
{
    bool is_http = form == WIRE_HTTP;
    struct range range = range_of(field, form);
    double number = json_number_value(json);
    bool fits = json_is_number(json) && number >= range.least && number <= range.most;
    bool is_whole = fits && number == floor(number);
    float real;
    switch (field->type) {
    case WIRE_BOOL:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json);
    case WIRE_INT:
    case WIRE_UINT:
    case WIRE_WEAPON:
        *(uint32_t *)value = is_whole ? (uint32_t)(int64_t)number : 0;
        return is_whole;
    case WIRE_FLOAT:
        fits = wire_decode_float(json, &real) && (fits || !is_http);
        *(float *)value = fits ? real : 0;
        return fits;
    case WIRE_TIME:
        fits = is_http ? is_whole : fits;
        *(fsm_time *)value = !fits     ? 0
                             : is_http ? (fsm_time)number * FSM_MS(1)
                                       : llround(number * 1e6);
        return fits;
    case WIRE_WORD:
        *(int *)value = find_word(field, form, json);
        return *(int *)value >= 0;
    case WIRE_TEXT:
        bot_text_copy(value, field->size, json_string_value(json));
        return json_is_string(json);
    case WIRE_STRING:
        *(const char **)value = json_string_value(json);
        return json_is_string(json);
    default:
        return false;
    }
}

void *wire_salvage(const struct wire_layout *layout, const json_t *object, void *record)
{
    for (const struct wire_field *field = layout->fields; field->name; field++) {
        const json_t *json = json_object_get(object, field->name);
        size_t count = wire_value_count(field, WIRE_RECORDED);
        for (size_t i = 0; json && i < count; i++) {
            read_value(field, WIRE_RECORDED, count > 1 ? json_array_get(json, i) : json,
                       (char *)record + field->offset + i * wire_value_size(field));
        }
    }
    return record;
}

// Faults in words

/// Adds `word` to a list of the form "a, b, c".
static void append(char list[BOT_TEXT_SIZE], const char *word)
{
    size_t used = strlen(list);
    snprintf(list + used, BOT_TEXT_SIZE - used, "%s%s", used ? ", " : "", word);
}

static bot_status refuse_recorded_value(const struct wire_field *field, bot_error *error)
{
    static const char *const kinds[WIRE_LIST] = {
        [WIRE_BOOL] = "true or false",     [WIRE_FLOAT] = "a number that fits a float",
        [WIRE_TIME] = "a time in seconds", [WIRE_TEXT] = "a string",
        [WIRE_STRING] = "a string",
    };
    if (field->type == WIRE_WORD) {
        return bot_fail(error, BOT_ERROR_FORMAT, "expected a word such as \"%s\"", field->word(0));
    }
    struct range range = range_of(field, WIRE_RECORDED);
    return kinds[field->type]
               ? bot_fail(error, BOT_ERROR_FORMAT, "expected %s", kinds[field->type])
               : bot_fail(error, BOT_ERROR_FORMAT, "expected a whole number from %.0f to %.0f",
                          range.least, range.most);
}

static bot_status refuse_http_field(const struct wire_field *field, bot_error *error)
{
    char kind[BOT_TEXT_SIZE] = "";
    if (field->type == WIRE_WORD) {
        for (int value = 0; has_word(field, WIRE_HTTP, value); value++) {
            append(kind, field->word(value));
        }
        return bot_fail(error, BOT_ERROR_PROTOCOL, "\"%s\" must be one of %s", field->name, kind);
    }
    if (field->type == WIRE_BOOL || field->type == WIRE_TEXT) {
        append(kind, field->type == WIRE_BOOL ? "true or false" : "a string");
    } else {
        struct range range = range_of(field, WIRE_HTTP);
        snprintf(kind, sizeof kind, "a %snumber from %.10g to %.10g",
                 field->type == WIRE_FLOAT ? "" : "whole ", range.least, range.most);
    }
    size_t count = wire_value_count(field, WIRE_HTTP);
    return count > 1 ? bot_fail(error, BOT_ERROR_PROTOCOL,
                                "\"%s\" must be an array of %zu, each %s", field->name, count, kind)
                     : bot_fail(error, BOT_ERROR_PROTOCOL, "\"%s\" must be %s", field->name, kind);
}

static bot_status refuse_unknown_keys(const struct wire_layout *layout, json_t *object,
                                      bot_error *error)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        char names[BOT_TEXT_SIZE] = "";
        bool is_known = false;
        for (const struct wire_field *field = layout->fields; field->name && !is_known; field++) {
            if (field->forms & WIRE_HTTP) {
                is_known = strcmp(field->name, key) == 0;
                append(names, field->name);
            }
        }
        if (!is_known) {
            return bot_fail(error, BOT_ERROR_PROTOCOL, "unknown field \"%.64s\"; there are %s", key,
                            names);
        }
    }
    return BOT_OK;
}

// Structs and lists

static enum wire_form form_of(enum wire_rules rules)
{
    return rules == WIRE_FROM_RECORDING ? WIRE_RECORDED : WIRE_HTTP;
}

static void **list_of(const struct wire_field *field, char *record)
{
    return (void **)(record + field->offset);
}

static void set_list(const struct wire_field *field, char *record, void *list, size_t count)
{
    if (*list_of(field, record) != list) {
        free(*list_of(field, record));
    }
    *list_of(field, record) = list;
    *(size_t *)(record + field->count_offset) = count;
}

void wire_free(const struct wire_layout *layout, void *record)
{
    for (const struct wire_field *field = layout->fields; field->name; field++) {
        if (field->type == WIRE_LIST) {
            set_list(field, record, NULL, 0);
        }
    }
}

// NOLINTBEGIN(misc-no-recursion): as deep as the structs nest

static bot_status decode_list(const struct wire_field *field, enum wire_rules rules,
                              const json_t *json, char *record, bot_error *error)
{
    bool is_http = form_of(rules) == WIRE_HTTP;
    size_t count = json_array_size(json), size = field->layout->size;
    if (!json_is_array(json) || count > (is_http ? field->http_count : MAX_LIST_LENGTH)) {
        return is_http
                   ? bot_fail(error, BOT_ERROR_PROTOCOL, "\"%s\" must be an array of at most %zu",
                              field->name, field->http_count)
                   : bot_fail(error, BOT_ERROR_FORMAT, "expected a list of at most %d",
                              MAX_LIST_LENGTH);
    }
    char *allocated = is_http ? NULL : calloc(count + 1, size);
    char *list = is_http ? memset(*list_of(field, record), 0, count * size) : allocated;
    if (!list) {
        return out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        if (wire_decode(field->layout, rules, json_array_get(json, i), list + i * size, error)) {
            free(allocated);
            return is_http ? bot_fail(error, error->status, "%s[%zu]: %s", field->name, i,
                                      error->message)
                           : bot_fail(error, error->status, "entry %zu: %s", i, error->message);
        }
    }
    set_list(field, record, list, count);
    return BOT_OK;
}

/// A fault of HTTP comes back with the field's name in it, and one of a recording without.
static bot_status decode_field(const struct wire_field *field, enum wire_rules rules,
                               const json_t *json, char *record, bot_error *error)
{
    if (field->type == WIRE_LIST) {
        return decode_list(field, rules, json, record, error);
    }
    enum wire_form form = form_of(rules);
    bool is_http = form == WIRE_HTTP;
    size_t count = wire_value_count(field, form), step = wire_value_size(field);
    if (!json && field->type != WIRE_RECORD) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "\"%s\" is missing", field->name);
    }
    if (count > 1 && json_array_size(json) != count) {
        return is_http ? refuse_http_field(field, error)
                       : bot_fail(error, BOT_ERROR_FORMAT, "expected a list of %zu", count);
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *part = count > 1 ? json_array_get(json, i) : json;
        char *value = record + field->offset + i * step;
        if (field->type != WIRE_RECORD) {
            if (!read_value(field, form, part, value)) {
                return (is_http ? refuse_http_field : refuse_recorded_value)(field, error);
            }
        } else if (wire_decode(field->layout, rules, part, memset(value, 0, step), error)) {
            return is_http ? bot_fail(error, error->status, "%s: %s", field->name, error->message)
                           : error->status;
        }
    }
    return BOT_OK;
}

bot_status wire_decode(const struct wire_layout *layout, enum wire_rules rules,
                       const json_t *object, void *record, bot_error *error)
{
    enum wire_form form = form_of(rules);
    if (!json_is_object(object)) {
        return form == WIRE_HTTP ? bot_fail(error, BOT_ERROR_PROTOCOL, "expected a JSON object")
                                 : bot_fail(error, BOT_ERROR_FORMAT, "expected an object");
    }
    for (const struct wire_field *field = layout->fields; field->name; field++) {
        const json_t *json = json_object_get(object, field->name);
        if (field->forms & form && (json || rules == WIRE_FROM_HTTP_REPLY) &&
            decode_field(field, rules, json, record, error) != BOT_OK) {
            return form == WIRE_HTTP
                       ? error->status
                       : bot_fail(error, error->status, "%s: %s", field->name, error->message);
        }
    }
    // jansson's iterators do not take a constant object.
    return rules == WIRE_FROM_HTTP_REQUEST ? refuse_unknown_keys(layout, (json_t *)object, error)
                                           : BOT_OK;
}

// NOLINTEND(misc-no-recursion)
