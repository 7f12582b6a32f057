// Lua's tokens, told apart only as far as rewriting needs. Lua must have read the text first.
#ifndef FSM_FORMATS_LUA_TOKENS_H
#define FSM_FORMATS_LUA_TOKENS_H

#include <stddef.h>
#include <stdint.h>

/// A token of one character has that character as its kind.
enum {
    TOKEN_NONE = 0, ///< Past the end.
    TOKEN_NAME = 256,
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_BOOLEAN,
    TOKEN_OPEN,  ///< do, function, if, repeat
    TOKEN_CLOSE, ///< end, until
    TOKEN_RETURN,
    TOKEN_OTHER,
};

struct token {
    int kind;
    uint32_t line;
    const char *text;
    size_t size;
};

struct lexer {
    const char *at, *end;
    uint32_t line;
};

struct token lexer_next(struct lexer *lexer);

#endif
