// JSON written straight into a growing buffer, the same in every locale. Commas come by themselves.
#ifndef BOT_WIRE_JSON_WRITER_H
#define BOT_WIRE_JSON_WRITER_H

#include <botwright/bot/base.h>

#include <string.h>

/// Starts as zeros.
struct json_writer {
    char *text; ///< With no terminator, but room for one.
    size_t size, room;
    bool has_failed; ///< Memory ran out, and something is missing.
};

void json_writer_free(struct json_writer *out);

/// Returns all that was written as a string for the caller to free, or NULL if memory ran out.
/// The writer needs no freeing afterwards.
char *json_writer_take_text(struct json_writer *out);

/// Adds bytes as they are.
void json_write_raw(struct json_writer *out, const char *bytes, size_t size);

// A recording's tick has hundreds of keys and brackets, so writing those is inline.

/// Makes room for `size` more bytes. False when out of memory.
bool json_writer_grow(struct json_writer *out, size_t size);

static inline bool json_make_room(struct json_writer *out, size_t size)
{
    return out->size + size < out->room || json_writer_grow(out, size);
}

/// Returns where a key or a value of up to `size` bytes goes, or NULL when out of memory.
static inline char *json_begin_value(struct json_writer *out, size_t size)
{
    if (!json_make_room(out, size + 1)) {
        return NULL;
    }
    char *at = out->text + out->size;
    if (out->size && at[-1] != '[' && at[-1] != '{' && at[-1] != ':') {
        *at++ = ',';
    }
    return at;
}

static inline void json_end_value(struct json_writer *out, const char *end)
{
    out->size = (size_t)(end - out->text);
}

/// `bracket` is '[' or '{'.
static inline void json_write_open(struct json_writer *out, char bracket)
{
    char *at = json_begin_value(out, 1);
    if (at) {
        *at = bracket;
        json_end_value(out, at + 1);
    }
}

static inline void json_write_close(struct json_writer *out, char bracket)
{
    if (json_make_room(out, 1)) {
        out->text[out->size++] = bracket;
    }
}

/// `key` must need no escapes. Returns the writer's size before it, to go back to.
static inline size_t json_write_sized_key(struct json_writer *out, const char *key, size_t size)
{
    size_t mark = out->size;
    char *at = json_begin_value(out, size + 3);
    if (at) {
        *at++ = '"';
        memcpy(at, key, size);
        at += size;
        *at++ = '"';
        *at++ = ':';
        json_end_value(out, at);
    }
    return mark;
}

static inline size_t json_write_key(struct json_writer *out, const char *key)
{
    return json_write_sized_key(out, key, strlen(key));
}

/// For a key that may need them.
void json_write_escaped_key(struct json_writer *out, const char *key);

void json_write_bool(struct json_writer *out, bool value);
void json_write_null(struct json_writer *out);
void json_write_int(struct json_writer *out, int64_t value);
void json_write_time(struct json_writer *out, fsm_time time);

/// With the fewest decimals that read back as the same float; or "inf", "-inf" or "nan".
void json_write_float(struct json_writer *out, float value);

/// A finite float with up to nine digits, which read back as the same float, and always with a
/// point or an exponent: 2.0, 0.100000001, 1e10.
void json_write_nine_digits(struct json_writer *out, float value);

/// Made safe as by bot_text_copy().
void json_write_text(struct json_writer *out, const char *text);

void json_write_base64(struct json_writer *out, const void *bytes, size_t size);

/// Adds the keys or values that another writer has.
void json_write_all(struct json_writer *out, const struct json_writer *other);

/// Writes `key` with the values gathered by another writer as its list, and empties that writer.
/// Returns what json_write_key() does.
size_t json_write_gathered(struct json_writer *out, const char *key, struct json_writer *values);

/// Takes back the key at `mark` if nothing has gone into its list or object.
void json_drop_if_empty(struct json_writer *out, size_t mark);

/// Takes back the key at `mark` if it is as it was `before`, and otherwise keeps it there.
void json_drop_if_same(struct json_writer *out, size_t mark, struct json_writer *before);

#endif
