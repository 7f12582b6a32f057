// Reading and cleaning the game's text, and suggesting a name for a mistyped one.
#include "connectors/openarena/common/text.h"

#include "base/c_locale.h"
#include "base/utf8.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"
#define NUMBER_SIZE 24

static void copy_span(char *copy, size_t size, const char *text, size_t length)
{
    length = length < size ? length : size - 1;
    memcpy(copy, text, length);
    copy[length] = '\0';
}

bool oa_next_word(const char **cursor, char *word, size_t size)
{
    const char *at = *cursor + strspn(*cursor, SPACE);
    bool found = *at != '\0';
    bool quoted = *at == '"';
    at += quoted;
    size_t length = strcspn(at, quoted ? "\"" : SPACE "\"");
    copy_span(word, size, at, length);
    // The server leaves some quotes unclosed.
    *cursor = at + length + (quoted && at[length]);
    return found;
}

int32_t oa_next_number(const char **cursor)
{
    char word[NUMBER_SIZE];
    int32_t number;
    return oa_next_word(cursor, word, sizeof word) && oa_parse_number(word, &number) ? number : 0;
}

bool oa_accept_word(const char **cursor, const char *word)
{
    const char *rest = *cursor;
    char next[BOT_NAME_SIZE];
    if (!oa_next_word(&rest, next, sizeof next) || strcmp(next, word) != 0) {
        return false;
    }
    *cursor = rest;
    return true;
}

bool oa_parse_number(const char *text, int32_t *number)
{
    char *end;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < INT32_MIN || value > INT32_MAX) {
        return false;
    }
    *number = (int32_t)value;
    return true;
}

void oa_info_text(const char *info, const char *key, char *value, size_t size)
{
    *value = '\0';
    while (*info) {
        const char *name = info + (*info == '\\');
        size_t name_length = strcspn(name, "\\");
        const char *text = name + name_length + (name[name_length] != '\0');
        size_t length = strcspn(text, "\\");
        if (name_length == strlen(key) && c_strncasecmp(name, key, name_length) == 0) {
            copy_span(value, size, text, length);
            return;
        }
        info = text + length;
    }
}

int32_t oa_info_number(const char *info, const char *key, int32_t fallback)
{
    char value[NUMBER_SIZE];
    int32_t number;
    oa_info_text(info, key, value, sizeof value);
    return oa_parse_number(value, &number) ? number : fallback;
}

static char harmless(unsigned char byte)
{
    static const char syntax[] = "\"\\;%", stand_ins[] = "'/,?";
    const char *special = strchr(syntax, byte);
    if (special) {
        return stand_ins[special - syntax];
    }
    return (char)(byte < ' ' ? ' ' : byte > '~' ? '?' : byte);
}

void oa_text_sanitize(char *copy, size_t size, const char *text)
{
    size_t used = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at && used + 1 < size; at++) {
        if (!utf8_is_continuation((char)*at)) {
            copy[used++] = harmless(*at);
        }
    }
    copy[used] = '\0';
}

void oa_text_plain(char *copy, size_t size, const char *text)
{
    char plain[OA_COMMAND_SIZE];
    size_t used = 0;
    for (; *text && used + 1 < sizeof plain; text++) {
        if (text[0] == '^' && isdigit((unsigned char)text[1])) {
            text++;
        } else {
            plain[used++] = (char)(*text == '\n' ? ' ' : *text);
        }
    }
    while (used > 0 && plain[used - 1] == ' ') {
        used--;
    }
    plain[used] = '\0';
    bot_text_copy(copy, size, plain);
}

/// Whether a map's or character's name can stand in a console command as it is.
static bool oa_name_is_plain(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                 "0123456789_-+.!()[]");
    return length > 0 && length < BOT_NAME_SIZE && !name[length];
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/// Levenshtein's distance, whatever the case. `b` is shorter than BOT_NAME_SIZE.
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    size_t row[BOT_NAME_SIZE];
    for (size_t i = 0; i <= length; i++) {
        row[i] = i;
    }
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (c_strncasecmp(a, &b[i - 1], 1) != 0);
            diagonal = row[i];
            row[i] = smaller(replaced, smaller(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

void oa_suggestion_offer(struct oa_suggestion *suggestion, const char *name)
{
    if (!oa_name_is_plain(name)) {
        return;
    }
    size_t length = strlen(suggestion->wanted);
    size_t distance = edit_distance(suggestion->wanted, name);
    bool near = distance <= 1 + length / 3 ||
                (length >= 3 && c_strncasecmp(suggestion->wanted, name, length) == 0);
    if (near && (!*suggestion->best || distance < suggestion->distance)) {
        snprintf(suggestion->best, sizeof suggestion->best, "%s", name);
        suggestion->distance = distance;
    }
}

// Blocks

/// Moves past white space and comments, and returns the character after them.
static char peek(const char **cursor)
{
    for (;;) {
        *cursor += strspn(*cursor, " \t\r\n");
        if (strncmp(*cursor, "//", 2) != 0) {
            return **cursor;
        }
        *cursor += strcspn(*cursor, "\n");
    }
}

static bool next_pair(const char **cursor, char key[static OA_VALUE_SIZE],
                      char value[static OA_VALUE_SIZE])
{
    return peek(cursor) != '}' && oa_next_word(cursor, key, OA_VALUE_SIZE) && peek(cursor) != '}' &&
           oa_next_word(cursor, value, OA_VALUE_SIZE);
}

const char *oa_next_block(const char **cursor)
{
    while (peek(cursor) != '{') {
        if (!**cursor) {
            return NULL;
        }
        ++*cursor;
    }
    const char *block = ++*cursor;
    char key[OA_VALUE_SIZE], value[OA_VALUE_SIZE];
    while (next_pair(cursor, key, value)) {
    }
    return block;
}

bool oa_block_text(const char *block, const char *key, char value[static OA_VALUE_SIZE])
{
    for (char each[OA_VALUE_SIZE]; next_pair(&block, each, value);) {
        if (c_strcasecmp(each, key) == 0) {
            return true;
        }
    }
    *value = '\0';
    return false;
}

/// Moves past the next word and returns the number that it begins with, at most a billion; or 0.
static float next_decimal(const char **cursor)
{
    const char *word = *cursor + strspn(*cursor, " ");
    double value = c_strtod(word, NULL);
    *cursor = word + strcspn(word, " ");
    return isfinite(value) ? (float)fmax(-1e9, fmin(value, 1e9)) : 0;
}

bot_vec oa_block_point(const char *block, const char *key)
{
    char value[OA_VALUE_SIZE];
    oa_block_text(block, key, value);
    const char *cursor = value;
    bot_vec point;
    point.x = next_decimal(&cursor);
    point.y = next_decimal(&cursor);
    point.z = next_decimal(&cursor);
    return point;
}

float oa_block_number(const char *block, const char *key)
{
    return oa_block_point(block, key).x;
}

float oa_block_number_or(const char *block, const char *key, float otherwise)
{
    char value[OA_VALUE_SIZE];
    return oa_block_text(block, key, value) ? oa_block_number(block, key) : otherwise;
}
