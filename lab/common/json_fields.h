// Reading the fields of JSON that may hold anything, and showing them harmlessly.
#ifndef LAB_COMMON_JSON_FIELDS_H
#define LAB_COMMON_JSON_FIELDS_H

#include <botwright/bot/base.h>

#include <jansson.h>
#include <stdio.h>

#define MAX_SHOWN_LINE 4096 ///< In bytes. The rest is cut.

/// Goes through an array, or through nothing if it is none.
#define FOR_EACH_ITEM(item, array)                                              \
    for (size_t item##_at = 0; item##_at < json_array_size(array); item##_at++) \
        for (json_t * (item) = json_array_get(array, item##_at); item; (item) = NULL)

/// These give "", zero or false for a field that is missing or of another type.
const char *text_of(const json_t *value);
const char *field_text(const json_t *object, const char *key);
json_int_t whole_of(const json_t *value); ///< However it is spelled: 100, 100.0 or 1e2.
double field_number(const json_t *object, const char *key);
bool field_flag(const json_t *object, const char *key);
bool field_is(const json_t *object, const char *key, const char *text);

/// Adds to a number, which starts from zero.
void field_add(json_t *object, const char *key, json_int_t amount);

/// A new string: each item's field, or with no `key` each item, with `joint` between them.
json_t *join_texts(const json_t *array, const char *key, const char *joint);

/// A few words, to be used within the expression that makes them.
struct phrase {
    char text[2 * BOT_TEXT_SIZE];
};

void phrase_add(struct phrase *phrase, const char *format, ...) FSM_PRINTF(2, 3);

/// The last line of a text, without its line end.
struct phrase last_line(const char *text);

/// Prints one line, with nothing in it that a terminal would obey.
void show_line(FILE *out, const char *format, ...) FSM_PRINTF(2, 3);

void show_json(FILE *out, const json_t *json);

#endif
