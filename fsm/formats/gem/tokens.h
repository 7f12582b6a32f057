// Cutting Gem text into tokens.
#ifndef FSM_FORMATS_GEM_TOKENS_H
#define FSM_FORMATS_GEM_TOKENS_H

#include "fsm/formats/gem/context.h"

enum gem_kind {
    GEM_END,
    GEM_BLOCK,    ///< {
    GEM_DISABLED, ///< {##
    GEM_BLOCK_END,
    GEM_INSTRUCTION, ///< (
    GEM_INSTRUCTION_END,
    GEM_WORD,
    GEM_STRING,
    GEM_INTEGER,
    GEM_DECIMAL,
    GEM_PLACEHOLDER, ///< A %name that nothing has filled.
    GEM_OPEN_STRING, ///< One that its line does not close.
    GEM_STRAY,       ///< A byte that begins no token.
};

struct gem_token {
    enum gem_kind kind;
    struct gem_text text; ///< As written: a string has its quotes.
    struct gem_place place;
};

struct gem_scanner {
    const char *at, *end;
    struct gem_place place;
};

struct gem_token gem_scan(struct gem_scanner *scanner);

/// Moves on by one byte, and counts the line if that ends one.
void gem_scan_byte(struct gem_scanner *scanner);

/// Passes the } or ) that matches `opening`, which has just been scanned. Without one, it stops the
/// reader.
bool gem_scan_past(struct gem_reader *reader, struct gem_scanner *scanner,
                   struct gem_token opening);

/// Stops the reader at a token that has no place where it stands. Gives false.
bool gem_refuse_token(struct gem_reader *reader, struct gem_token token, const char *expected);

/// Whether it is this word, in any case.
bool gem_token_is(struct gem_token token, const char *word);

/// A string's text within its quotes, with its escapes as written; any other token's own text.
struct gem_text gem_token_inside(struct gem_token token);

/// A copy of that with the escapes decoded. NULL when out of memory.
char *gem_token_value(struct gem_reader *reader, struct gem_token token);

/// The text after its byte-order mark, if it has that of UTF-8.
struct gem_text gem_without_mark(struct gem_text text);

static inline bool gem_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool gem_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

#endif
