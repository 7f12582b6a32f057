#include "fsm/formats/scxml/runtime/note.h"

#include <stdlib.h>
#include <string.h>

#define ABSENT "-"

enum {
    FIELD_COUNT = 7
};

static const char **field_of(struct note *note, int index)
{
    const char **fields[FIELD_COUNT] = {
        &note->origin, &note->origin_type, &note->invoke_id, &note->raw,
        &note->target, &note->event,       &note->params,
    };
    return fields[index];
}

void note_push_field(duk_context *js, const char *text)
{
    if (text) {
        duk_push_sprintf(js, "%zu:%s", strlen(text), text);
    } else {
        duk_push_string(js, ABSENT);
    }
}

const char *note_next_field(duk_context *js, const char **cursor)
{
    if (**cursor == *ABSENT) {
        ++*cursor;
        return NULL;
    }
    char *colon;
    size_t length = strtoul(*cursor, &colon, 10);
    if (*colon != ':' || strnlen(colon + 1, length) < length) {
        return NULL;
    }
    *cursor = colon + 1 + length;
    return duk_push_lstring(js, colon + 1, length);
}

const char *note_pack(duk_context *js, struct note note)
{
    for (int i = 0; i < FIELD_COUNT; i++) {
        note_push_field(js, *field_of(&note, i));
    }
    duk_concat(js, FIELD_COUNT);
    return duk_get_string(js, -1);
}

struct note note_unpack(duk_context *js, const char *text)
{
    struct note note = {0};
    for (int i = 0; text && i < FIELD_COUNT; i++) {
        *field_of(&note, i) = note_next_field(js, &text);
    }
    return note;
}
