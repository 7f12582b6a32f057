// Enough of ECMAScript 5's tokens to tell code from texts, comments and regular expressions.
#ifndef FSM_FORMATS_SCXML_RUNTIME_TOKENS_H
#define FSM_FORMATS_SCXML_RUNTIME_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

enum token_kind {
    TOKEN_NONE,
    TOKEN_WORD, ///< A keyword, a variable or a number.
    TOKEN_SIGN, ///< One character, "++" or "--".
    TOKEN_STRING,
    TOKEN_OTHER, ///< A regular expression, or the name after a dot.
};

struct token {
    enum token_kind kind;
    const char *start, *end;
    const char *limit; ///< The end of the source.
    /// A slash after it divides. For ")" that depends on the "(", and is for the caller to set.
    bool is_operand;
};

/// Where to begin. The source has a terminator, but may hold others.
struct token token_before(const char *source, size_t size);

/// The next one, which is TOKEN_NONE at the end.
struct token token_after(struct token token);

/// Whether it is a word or a sign, and among those in a list.
bool token_is(struct token token, const char *list);

#endif
