// Reading UTF-8.
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/// Whether a byte is other than the first of its character.
static inline bool utf8_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/// The length of the well-formed character at the start of a string, or 0. `code` may be NULL.
static inline size_t utf8_decode(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t value = (unsigned char)*text;
    size_t length = value < 0x80 ? 1 : value >= 0xf0 ? 4 : value >= 0xe0 ? 3 : 2;
    if (value >= 0xf8 || utf8_is_continuation(*text)) {
        return 0;
    }
    value &= length == 1 ? 0x7fU : 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!utf8_is_continuation(text[i])) {
            return 0;
        }
        value = value << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    if (code) {
        *code = value;
    }
    bool is_surrogate = value >= 0xd800 && value <= 0xdfff;
    return value < smallest[length] || value > 0x10ffff || is_surrogate ? 0 : length;
}

/// The length of the byte-order mark with which a text of `size` bytes begins, or 0. For a string,
/// `size` may be SIZE_MAX.
static inline size_t utf8_mark_length(const char *text, size_t size)
{
    return size >= 3 && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/// Whether a text begins as UTF-16 does: with its byte-order mark, or with half of an ASCII
/// character as zero.
static inline bool looks_like_utf16(const char *text, size_t size)
{
    return size >= 2 && (!text[0] != !text[1] || memcmp(text, "\xff\xfe", 2) == 0 ||
                         memcmp(text, "\xfe\xff", 2) == 0);
}

#endif
