// Reading the fields of JSON that may hold anything, and showing them harmlessly.
#include "lab/common/json_fields.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

json_int_t whole_of(const json_t *value)
{
    double real = json_real_value(value);
    return real == floor(real) && fabs(real) < 0x1p63 ? json_integer_value(value) + (json_int_t)real
                                                      : 0;
}

const char *field_text(const json_t *object, const char *key)
{
    return text_of(json_object_get(object, key));
}

double field_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool field_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

bool field_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(field_text(object, key), text) == 0;
}

void field_add(json_t *object, const char *key, json_int_t amount)
{
    json_int_t sum;
    if (!__builtin_add_overflow(json_integer_value(json_object_get(object, key)), amount, &sum)) {
        json_object_set_new(object, key, json_integer(sum));
    }
}

json_t *join_texts(const json_t *array, const char *key, const char *joint)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return NULL;
    }
    FOR_EACH_ITEM(item, array) {
        fprintf(out, "%s%s", item_at ? joint : "", key ? field_text(item, key) : text_of(item));
    }
    json_t *joined = fclose(out) == 0 ? json_string(text) : NULL;
    free(text);
    return joined;
}

void phrase_add(struct phrase *phrase, const char *format, ...)
{
    size_t used = strlen(phrase->text);
    va_list args;
    va_start(args, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, args);
    va_end(args);
}

struct phrase last_line(const char *text)
{
    for (const char *end; (end = strchr(text, '\n')) && end[1];) {
        text = end + 1;
    }
    struct phrase line = {""};
    phrase_add(&line, "%.*s", (int)strcspn(text, "\n"), text);
    return line;
}

void show_line(FILE *out, const char *format, ...)
{
    char line[MAX_SHOWN_LINE];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    bot_text_copy(line, sizeof line, line);
    fprintf(out, "%s\n", line);
}

void show_json(FILE *out, const json_t *json)
{
    json_dumpf(json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15) | JSON_ENSURE_ASCII);
    fputc('\n', out);
}
