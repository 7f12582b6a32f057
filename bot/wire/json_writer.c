// Writing JSON into a growing buffer.
#include "bot/wire/json_writer.h"

#include "base/array.h"
#include "base/base64.h"
#include "base/c_locale.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define NUMBER_SIZE 48
#define MOST_DECIMALS 22 // no higher power of ten is exact as a double

void json_writer_free(struct json_writer *out)
{
    free(out->text);
    *out = (struct json_writer){0};
}

bool json_writer_grow(struct json_writer *out, size_t size)
{
    bool ok = ARRAY_RESERVE(out->text, out->room, out->size + size + 1);
    out->has_failed |= !ok;
    return ok;
}

void json_write_raw(struct json_writer *out, const char *bytes, size_t size)
{
    if (size && json_make_room(out, size)) {
        memcpy(out->text + out->size, bytes, size);
        out->size += size;
    }
}

static inline void add_value(struct json_writer *out, const char *bytes, size_t size)
{
    char *at = json_begin_value(out, size);
    if (at) {
        memcpy(at, bytes, size);
        json_end_value(out, at + size);
    }
}

void json_write_escaped_key(struct json_writer *out, const char *key)
{
    json_write_text(out, key);
    json_write_raw(out, ":", 1);
}

void json_write_bool(struct json_writer *out, bool value)
{
    if (value) {
        add_value(out, "true", 4);
    } else {
        add_value(out, "false", 5);
    }
}

void json_write_null(struct json_writer *out)
{
    add_value(out, "null", 4);
}

// Numbers

/// Writes `digits` with a point before the last `decimals` of them.
static inline void add_decimal(struct json_writer *out, bool is_negative, uint64_t digits,
                               int decimals)
{
    char *start = json_begin_value(out, NUMBER_SIZE);
    if (!start) {
        return;
    }
    *start = '-';
    start += is_negative;
    int count = 1;
    for (uint64_t power = 10; power <= digits; power *= 10) { // `digits` is at most 2^63
        count++;
    }
    char *at = start + (count > decimals ? count : decimals + 1) + (decimals > 0);
    json_end_value(out, at);
    if (decimals) {
        for (; decimals; decimals--, digits /= 10) {
            *--at = (char)('0' + digits % 10);
        }
        *--at = '.';
    }
    for (; at > start; digits /= 10) {
        *--at = (char)('0' + digits % 10);
    }
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

void json_write_int(struct json_writer *out, int64_t value)
{
    add_decimal(out, value < 0, magnitude(value), 0);
}

void json_write_time(struct json_writer *out, fsm_time time)
{
    int decimals = 6;
    for (; decimals && time % 10 == 0; decimals--) {
        time /= 10;
    }
    add_decimal(out, time < 0, magnitude(time), decimals);
}

/// For the very large and the very small. With no decimal mark, the locale has no say.
static void add_with_exponent(struct json_writer *out, float value)
{
    char text[NUMBER_SIZE];
    int exponent = (int)floor(log10(fabs((double)value))) - 9;
    int size = snprintf(text, sizeof text, "%llde%d", llrint(value / pow(10, exponent)), exponent);
    add_value(out, text, (size_t)size);
}

void json_write_float(struct json_writer *out, float value)
{
    if (!isfinite(value)) {
        json_write_text(out, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
        return;
    }
    if (value == 0) {
        // Readers take "-0" for an integer, and lose its sign.
        add_decimal(out, signbit(value), 0, signbit(value) ? 1 : 0);
        return;
    }
    float size = fabsf(value);
    double scale = 1;
    for (int decimals = 0; size < 1e15F && decimals <= MOST_DECIMALS; decimals++) {
        // Both are exact, so their quotient is the very double that a reader will find.
        int64_t digits = llrint(size * scale);
        if ((float)((double)digits / scale) == size) {
            add_decimal(out, value < 0, (uint64_t)digits, decimals);
            return;
        }
        scale *= 10;
    }
    add_with_exponent(out, value);
}

void json_write_nine_digits(struct json_writer *out, float value)
{
    char text[NUMBER_SIZE];
    locale_t callers = c_locale_enter();
    int size = snprintf(text, sizeof text, "%.9g", value);
    c_locale_leave(callers);
    char *exponent = strchr(text, 'e');
    if (exponent) {
        size = (int)(++exponent - text);
        size += snprintf(exponent, sizeof text - (size_t)size, "%ld", strtol(exponent, NULL, 10));
    }
    add_value(out, text, (size_t)size);
    if (!strpbrk(text, ".e")) {
        json_write_raw(out, ".0", 2);
    }
}

// Strings

static bool is_plain(char c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

void json_write_text(struct json_writer *out, const char *text)
{
    size_t size = strlen(text);
    char *at = json_begin_value(out, 2 * size + 2);
    if (!at) {
        return;
    }
    *at++ = '"';
    for (; is_plain(*text); size--) {
        *at++ = *text++;
    }
    if (size) {
        // The copy lies far enough ahead for the escapes never to catch up with it.
        bot_text_copy(at + size, size + 1, text);
        text = at + size;
    }
    for (char next; (next = *text++);) {
        if (next == '"' || next == '\\') {
            *at++ = '\\';
        }
        *at++ = next;
    }
    *at++ = '"';
    json_end_value(out, at);
}

void json_write_base64(struct json_writer *out, const void *bytes, size_t size)
{
    char *text = base64_encode(bytes, size);
    json_write_text(out, text ? text : "");
    out->has_failed |= !text;
    free(text);
}

char *json_writer_take_text(struct json_writer *out)
{
    json_write_raw(out, "", 1);
    char *text = out->has_failed ? NULL : out->text;
    out->text = text ? NULL : out->text;
    json_writer_free(out);
    return text;
}

// Keys that may be left out

void json_write_all(struct json_writer *out, const struct json_writer *other)
{
    if (other->size) {
        add_value(out, other->text, other->size);
    }
    out->has_failed |= other->has_failed;
}

size_t json_write_gathered(struct json_writer *out, const char *key, struct json_writer *values)
{
    size_t mark = json_write_key(out, key);
    json_write_open(out, '[');
    json_write_all(out, values);
    json_write_close(out, ']');
    values->size = 0;
    return mark;
}

void json_drop_if_empty(struct json_writer *out, size_t mark)
{
    if (!out->has_failed && (out->text[out->size - 2] == '[' || out->text[out->size - 2] == '{')) {
        out->size = mark;
    }
}

void json_drop_if_same(struct json_writer *out, size_t mark, struct json_writer *before)
{
    if (out->has_failed) {
        return;
    }
    size_t start = mark + (out->text[mark] == ',');
    size_t size = out->size - start;
    if (size == before->size && memcmp(out->text + start, before->text, size) == 0) {
        out->size = mark;
    } else {
        before->size = 0;
        json_write_raw(before, out->text + start, size);
    }
}
