// Any text as a C string literal, for those who write C.
#ifndef FSM_FORMATS_SCXML_C_LITERAL_H
#define FSM_FORMATS_SCXML_C_LITERAL_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define C_LETTERS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define C_DIGITS "0123456789"

/// A question mark is escaped because it may begin a trigraph. False if writing failed.
static inline bool write_c_literal(FILE *out, const char *text)
{
    bool is_whole = fputc('"', out) != EOF;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const char *format = strchr("\"\\?", *c) ? "\\%c" : "%c";
        is_whole &= fprintf(out, *c < ' ' || *c > '~' ? "\\%03o" : format, *c) > 0;
    }
    return fputc('"', out) != EOF && is_whole;
}

static inline int is_c_identifier(const char *text)
{
    return strspn(text, C_LETTERS) > 0 && !text[strspn(text, C_LETTERS C_DIGITS)];
}

#endif
