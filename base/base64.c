#include "base/base64.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

char *base64_encode(const void *bytes, size_t size)
{
    const unsigned char *in = bytes;
    char *text = malloc((size + 2) / 3 * 4 + 1);
    if (!text) {
        return NULL;
    }
    char *out = text;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (at + i < size ? in[at + i] : 0);
        }
        for (size_t i = 0; i < 4; i++) {
            *out++ = (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
        }
    }
    *out = '\0';
    return text;
}

void *base64_decode(const char *text, size_t *size)
{
    size_t length = strspn(text, digits);
    bool is_base64 = !text[length + strspn(text + length, "=")];
    unsigned char *bytes = is_base64 ? malloc(length / 4 * 3 + 2) : NULL;
    uint32_t bits = 0;
    unsigned bit_count = 0;
    *size = 0;
    for (size_t at = 0; bytes && at < length; at++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, text[at]) - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[(*size)++] = (unsigned char)(bits >> bit_count);
        }
    }
    return bytes;
}
