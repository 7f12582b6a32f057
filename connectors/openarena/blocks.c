#include "connectors/openarena/blocks.h"

#include "base/c_locale.h"
#include "connectors/openarena/text.h"

#include <ctype.h>
#include <string.h>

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

/// Unlike strtof(), takes a point for the decimal mark in every locale, and stays below a billion.
static float next_decimal(const char **cursor)
{
    const char *at = *cursor + strspn(*cursor, " ");
    bool negative = *at == '-';
    float value = 0;
    for (at += negative; isdigit((unsigned char)*at); at++) {
        value = fminf(value * 10 + (float)(*at - '0'), 1e9F);
    }
    float unit = 1;
    for (at += *at == '.'; isdigit((unsigned char)*at); at++) {
        unit /= 10;
        value += unit * (float)(*at - '0');
    }
    *cursor = at + strcspn(at, " ");
    return negative ? -value : value;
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
