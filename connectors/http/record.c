#include "connectors/http/record.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static size_t array_length(const struct field *field)
{
    return field->type == FIELD_TEXT ? 0 : field->count;
}

/// Where the field's value, or element `index` of its array, lies in the record.
static size_t offset_of(const struct field *field, size_t index)
{
    _Static_assert(sizeof(int) == sizeof(float), "arrays are of bools, ints or floats");
    return field->offset + index * (field->type == FIELD_BOOL ? sizeof(bool) : sizeof(int));
}

static json_t *write_value(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_BOOL:
        return json_boolean(*(const bool *)value);
    case FIELD_INT:
        return json_integer(*(const int *)value);
    case FIELD_FLOAT:
        return json_real(*(const float *)value);
    case FIELD_MS:
        return json_integer(*(const fsm_time *)value / FSM_MS(1));
    case FIELD_WORD:
        return json_string_nocheck(field->words[*(const int *)value]);
    case FIELD_TEXT:
        return json_string(value);
    }
    return NULL;
}

static json_t *write_field(const struct field *field, const char *record)
{
    if (!array_length(field)) {
        return write_value(field, record + field->offset);
    }
    json_t *array = json_array();
    for (size_t i = 0; i < field->count; i++) {
        if (json_array_append_new(array, write_value(field, record + offset_of(field, i)))) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static bool can_be_written(const struct field *field, const char *record)
{
    for (size_t i = 0; field->type == FIELD_FLOAT && (i == 0 || i < field->count); i++) {
        if (!isfinite(*(const float *)(record + offset_of(field, i)))) {
            return false;
        }
    }
    return true;
}

json_t *record_write(const struct field *fields, const void *record)
{
    json_t *object = json_object();
    for (const struct field *field = fields; field->name; field++) {
        if (can_be_written(field, record) &&
            json_object_set_new_nocheck(object, field->name, write_field(field, record))) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static int find_word(const struct field *field, const json_t *json)
{
    for (int i = 0; json_is_string(json) && field->words[i]; i++) {
        if (strcmp(field->words[i], json_string_value(json)) == 0) {
            return i;
        }
    }
    return -1;
}

static bool fits(const struct field *field, const json_t *json)
{
    double number = json_number_value(json);
    bool in_range = json_is_number(json) && number >= field->least && number <= field->most;
    switch (field->type) {
    case FIELD_BOOL:
        return json_is_boolean(json);
    case FIELD_INT:
    case FIELD_MS:
        return in_range && number == floor(number);
    case FIELD_FLOAT:
        return in_range;
    case FIELD_WORD:
        return find_word(field, json) >= 0;
    case FIELD_TEXT:
        return json_is_string(json);
    }
    return false;
}

static bool read_value(const struct field *field, const json_t *json, void *value)
{
    if (!fits(field, json)) {
        return false;
    }
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)value = json_is_true(json);
        break;
    case FIELD_INT:
        *(int *)value = (int)json_number_value(json);
        break;
    case FIELD_FLOAT:
        *(float *)value = (float)json_number_value(json);
        break;
    case FIELD_MS:
        *(fsm_time *)value = (fsm_time)json_number_value(json) * FSM_MS(1);
        break;
    case FIELD_WORD:
        *(int *)value = find_word(field, json);
        break;
    case FIELD_TEXT:
        bot_text_copy(value, field->count, json_string_value(json));
        break;
    }
    return true;
}

static bool read_field(const struct field *field, const json_t *json, char *record)
{
    if (!array_length(field)) {
        return read_value(field, json, record + field->offset);
    }
    bool sound = json_array_size(json) == field->count;
    for (size_t i = 0; sound && i < field->count; i++) {
        sound = read_value(field, json_array_get(json, i), record + offset_of(field, i));
    }
    return sound;
}

/// Adds `word` to a list of the form "a, b, c".
static void append(char *list, size_t size, const char *word)
{
    size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", word);
}

static bot_status refuse_value(const struct field *field, bot_error *error)
{
    char kind[BOT_TEXT_SIZE] = "";
    if (field->type == FIELD_WORD) {
        for (const char *const *word = field->words; *word; word++) {
            append(kind, sizeof kind, *word);
        }
        return bot_fail(error, BOT_ERROR_PROTOCOL, "\"%s\" must be one of %s", field->name, kind);
    }
    if (field->type == FIELD_BOOL || field->type == FIELD_TEXT) {
        append(kind, sizeof kind, field->type == FIELD_BOOL ? "true or false" : "a string");
    } else {
        snprintf(kind, sizeof kind, "a %snumber from %.10g to %.10g",
                 field->type == FIELD_FLOAT ? "" : "whole ", field->least, field->most);
    }
    if (array_length(field)) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "\"%s\" must be an array of %zu, each %s",
                        field->name, field->count, kind);
    }
    return bot_fail(error, BOT_ERROR_PROTOCOL, "\"%s\" must be %s", field->name, kind);
}

static bot_status refuse_key(const struct field *fields, const char *key, bot_error *error)
{
    char names[BOT_TEXT_SIZE] = "";
    for (const struct field *field = fields; field->name; field++) {
        append(names, sizeof names, field->name);
    }
    return bot_fail(error, BOT_ERROR_PROTOCOL, "unknown field \"%.64s\"; there are %s", key, names);
}

static bot_status check_keys(const struct field *fields, json_t *object, bot_error *error)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const struct field *field = fields;
        while (field->name && strcmp(field->name, json_object_iter_key(at)) != 0) {
            field++;
        }
        if (!field->name) {
            return refuse_key(fields, json_object_iter_key(at), error);
        }
    }
    return BOT_OK;
}

bot_status record_read(const struct field *fields, const json_t *object, enum record_rule rule,
                       void *record, bot_error *error)
{
    if (!json_is_object(object)) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "expected a JSON object");
    }
    for (const struct field *field = fields; field->name; field++) {
        const json_t *json = json_object_get(object, field->name);
        if (!json && rule == RECORD_REPLY) {
            return bot_fail(error, BOT_ERROR_PROTOCOL, "\"%s\" is missing", field->name);
        }
        if (json && !read_field(field, json, record)) {
            return refuse_value(field, error);
        }
    }
    // jansson's iterators do not take a constant object.
    return rule == RECORD_REQUEST ? check_keys(fields, (json_t *)object, error) : BOT_OK;
}
