#include "bot/recording/sheet.h"

#include "base/array.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define NUMBER_SIZE 48
#define MOST_DECIMALS 22 // no higher power of ten is exact as a double

void sheet_free(struct sheet *sheet)
{
    free(sheet->text);
    *sheet = (struct sheet){0};
}

static bool make_room(struct sheet *sheet, size_t size)
{
    bool ok = ARRAY_RESERVE(sheet->text, sheet->room, sheet->size + size + 1);
    sheet->is_spoilt |= !ok;
    return ok;
}

void sheet_add(struct sheet *sheet, const char *bytes, size_t size)
{
    if (size && make_room(sheet, size)) {
        memcpy(sheet->text + sheet->size, bytes, size);
        sheet->size += size;
    }
}

/// Returns where a key or a value of up to `size` bytes goes, or NULL when out of memory.
static char *begin_value(struct sheet *sheet, size_t size)
{
    if (!make_room(sheet, size + 1)) {
        return NULL;
    }
    char *at = sheet->text + sheet->size;
    if (sheet->size && at[-1] != '[' && at[-1] != '{' && at[-1] != ':') {
        *at++ = ',';
    }
    return at;
}

static void end_value(struct sheet *sheet, const char *end)
{
    sheet->size = (size_t)(end - sheet->text);
}

static void add_value(struct sheet *sheet, const char *bytes, size_t size)
{
    char *at = begin_value(sheet, size);
    if (at) {
        memcpy(at, bytes, size);
        end_value(sheet, at + size);
    }
}

void sheet_open(struct sheet *sheet, char bracket)
{
    add_value(sheet, &bracket, 1);
}

void sheet_close(struct sheet *sheet, char bracket)
{
    sheet_add(sheet, &bracket, 1);
}

size_t sheet_key(struct sheet *sheet, const char *key)
{
    size_t mark = sheet->size;
    char *at = begin_value(sheet, strlen(key) + 3);
    if (at) {
        *at++ = '"';
        at = stpcpy(at, key);
        *at++ = '"';
        *at++ = ':';
        end_value(sheet, at);
    }
    return mark;
}

void sheet_any_key(struct sheet *sheet, const char *key)
{
    sheet_text(sheet, key);
    sheet_add(sheet, ":", 1);
}

void sheet_bool(struct sheet *sheet, bool value)
{
    add_value(sheet, value ? "true" : "false", value ? 4 : 5);
}

void sheet_null(struct sheet *sheet)
{
    add_value(sheet, "null", 4);
}

// Numbers

/// Writes `digits` with a point before the last `decimals` of them.
static void add_decimal(struct sheet *sheet, bool is_negative, uint64_t digits, int decimals)
{
    char text[NUMBER_SIZE];
    char *end = text + sizeof text;
    char *at = end;
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place && place == decimals) {
            *--at = '.';
        }
        *--at = (char)('0' + digits % 10);
    }
    if (is_negative) {
        *--at = '-';
    }
    add_value(sheet, at, (size_t)(end - at));
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

void sheet_int(struct sheet *sheet, int64_t value)
{
    add_decimal(sheet, value < 0, magnitude(value), 0);
}

void sheet_time(struct sheet *sheet, fsm_time time)
{
    int decimals = 6;
    for (; decimals && time % 10 == 0; decimals--) {
        time /= 10;
    }
    add_decimal(sheet, time < 0, magnitude(time), decimals);
}

/// For the very large and the very small. With no decimal mark, the locale has no say.
static void add_with_exponent(struct sheet *sheet, float value)
{
    char text[NUMBER_SIZE];
    int exponent = (int)floor(log10(fabs((double)value))) - 9;
    int size = snprintf(text, sizeof text, "%llde%d", llrint(value / pow(10, exponent)), exponent);
    add_value(sheet, text, (size_t)size);
}

void sheet_float(struct sheet *sheet, float value)
{
    if (!isfinite(value)) {
        sheet_text(sheet, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
        return;
    }
    if (value == 0) {
        // Readers take "-0" for an integer, and lose its sign.
        add_decimal(sheet, signbit(value), 0, signbit(value) ? 1 : 0);
        return;
    }
    float size = fabsf(value);
    double scale = 1;
    for (int decimals = 0; size < 1e15F && decimals <= MOST_DECIMALS; decimals++) {
        // Both are exact, so their quotient is the very double that a reader will find.
        int64_t digits = llrint(size * scale);
        if ((float)((double)digits / scale) == size) {
            add_decimal(sheet, value < 0, (uint64_t)digits, decimals);
            return;
        }
        scale *= 10;
    }
    add_with_exponent(sheet, value);
}

// Strings

void sheet_text(struct sheet *sheet, const char *text)
{
    size_t size = strlen(text);
    char *at = begin_value(sheet, 2 * size + 2);
    if (!at) {
        return;
    }
    *at++ = '"';
    bool is_safe = true;
    for (size_t i = 0; i < size; i++) {
        is_safe &= text[i] >= ' ' && text[i] <= '~';
    }
    if (!is_safe) {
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
    end_value(sheet, at);
}

void sheet_base64(struct sheet *sheet, const void *bytes, size_t size)
{
    static const char signs[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    add_value(sheet, "\"", 1);
    for (size_t done = 0; done < size; done += 3) {
        size_t count = size - done < 3 ? size - done : 3;
        unsigned char three[3] = {0};
        memcpy(three, (const char *)bytes + done, count);
        int bits = three[0] << 16 | three[1] << 8 | three[2];
        char four[] = {signs[bits >> 18], signs[bits >> 12 & 63],
                       signs[count > 1 ? bits >> 6 & 63 : 64], signs[count > 2 ? bits & 63 : 64]};
        sheet_add(sheet, four, sizeof four);
    }
    sheet_add(sheet, "\"", 1);
}

// Keys that may be left out

size_t sheet_move_list(struct sheet *sheet, const char *key, struct sheet *values)
{
    size_t mark = sheet_key(sheet, key);
    sheet_open(sheet, '[');
    sheet_add(sheet, values->text, values->size);
    sheet_close(sheet, ']');
    sheet->is_spoilt |= values->is_spoilt;
    values->size = 0;
    return mark;
}

void sheet_drop_if_empty(struct sheet *sheet, size_t mark)
{
    if (!sheet->is_spoilt &&
        (sheet->text[sheet->size - 2] == '[' || sheet->text[sheet->size - 2] == '{')) {
        sheet->size = mark;
    }
}

void sheet_drop_if_same(struct sheet *sheet, size_t mark, struct sheet *before)
{
    if (sheet->is_spoilt) {
        return;
    }
    size_t start = mark + (sheet->text[mark] == ',');
    size_t size = sheet->size - start;
    if (size == before->size && memcmp(sheet->text + start, before->text, size) == 0) {
        sheet->size = mark;
    } else {
        before->size = 0;
        sheet_add(before, sheet->text + start, size);
    }
}
