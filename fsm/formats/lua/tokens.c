#include "fsm/formats/lua/tokens.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static int peek(const struct lexer *lexer, size_t ahead)
{
    return ahead < (size_t)(lexer->end - lexer->at) ? (unsigned char)lexer->at[ahead] : -1;
}

static bool is_break(int c)
{
    return c == '\n' || c == '\r';
}

/// Passes one character, or one line break: to Lua, any of LF, CR, CR LF and LF CR.
static void pass(struct lexer *lexer)
{
    int c = peek(lexer, 0);
    if (is_break(c)) {
        lexer->line++;
        lexer->at += is_break(peek(lexer, 1)) && peek(lexer, 1) != c;
    }
    lexer->at += c >= 0;
}

/// The size of the long bracket that starts here, such as [==[, or 0.
static size_t long_bracket(const struct lexer *lexer, int bracket)
{
    if (peek(lexer, 0) != bracket) {
        return 0;
    }
    size_t size = 1;
    while (peek(lexer, size) == '=') {
        size++;
    }
    return peek(lexer, size) == bracket ? size + 1 : 0;
}

static bool pass_long_string(struct lexer *lexer)
{
    size_t size = long_bracket(lexer, '[');
    if (size) {
        while (lexer->at < lexer->end && long_bracket(lexer, ']') != size) {
            pass(lexer);
        }
        lexer->at += lexer->at < lexer->end ? size : 0;
    }
    return size > 0;
}

static void pass_comment(struct lexer *lexer)
{
    lexer->at += 2;
    if (!pass_long_string(lexer)) {
        while (lexer->at < lexer->end && !is_break(*lexer->at)) {
            lexer->at++;
        }
    }
}

static void pass_blanks(struct lexer *lexer)
{
    for (;;) {
        if (isspace(peek(lexer, 0))) {
            pass(lexer);
        } else if (peek(lexer, 0) == '-' && peek(lexer, 1) == '-') {
            pass_comment(lexer);
        } else {
            return;
        }
    }
}

static void pass_quoted(struct lexer *lexer)
{
    char quote = *lexer->at++;
    while (lexer->at < lexer->end && *lexer->at != quote) {
        lexer->at += *lexer->at == '\\';
        pass(lexer);
    }
    pass(lexer);
}

static void pass_number(struct lexer *lexer)
{
    int exponent = tolower(peek(lexer, 1)) == 'x' ? 'p' : 'e';
    for (int c; isalnum(c = peek(lexer, 0)) || c == '.'; lexer->at++) {
        lexer->at += tolower(c) == exponent && (peek(lexer, 1) == '-' || peek(lexer, 1) == '+');
    }
}

static int pass_word(struct lexer *lexer)
{
    static const struct {
        char text[sizeof "function"];
        int kind;
    } keywords[] = {
        {"and", TOKEN_OTHER},     {"break", TOKEN_OTHER},  {"do", TOKEN_OPEN},
        {"else", TOKEN_OTHER},    {"elseif", TOKEN_OTHER}, {"end", TOKEN_CLOSE},
        {"false", TOKEN_BOOLEAN}, {"for", TOKEN_OTHER},    {"function", TOKEN_OPEN},
        {"goto", TOKEN_OTHER},    {"if", TOKEN_OPEN},      {"in", TOKEN_OTHER},
        {"local", TOKEN_OTHER},   {"nil", TOKEN_OTHER},    {"not", TOKEN_OTHER},
        {"or", TOKEN_OTHER},      {"repeat", TOKEN_OPEN},  {"return", TOKEN_RETURN},
        {"then", TOKEN_OTHER},    {"true", TOKEN_BOOLEAN}, {"until", TOKEN_CLOSE},
        {"while", TOKEN_OTHER},
    };
    const char *word = lexer->at;
    while (isalnum(peek(lexer, 0)) || peek(lexer, 0) == '_') {
        lexer->at++;
    }
    size_t size = (size_t)(lexer->at - word);
    for (size_t i = 0; size < sizeof keywords->text && i < sizeof keywords / sizeof *keywords;
         i++) {
        const char *keyword = keywords[i].text;
        if (*keyword == *word && !keyword[size] && memcmp(keyword, word, size) == 0) {
            return keywords[i].kind;
        }
    }
    return TOKEN_NAME;
}

static int pass_symbol(struct lexer *lexer)
{
    int c = peek(lexer, 0);
    int next = peek(lexer, 1);
    if ((next == '=' && strchr("=~<>", c)) || (next == c && strchr(".:<>", c))) {
        lexer->at += c == '.' && peek(lexer, 2) == '.' ? 3 : 2;
        return TOKEN_OTHER;
    }
    lexer->at++;
    return c;
}

static int pass_token(struct lexer *lexer)
{
    int c = peek(lexer, 0);
    if (c < 0) {
        return TOKEN_NONE;
    }
    if (isalpha(c) || c == '_') {
        return pass_word(lexer);
    }
    if (isdigit(c) || (c == '.' && isdigit(peek(lexer, 1)))) {
        pass_number(lexer);
        return TOKEN_NUMBER;
    }
    if (c == '"' || c == '\'') {
        pass_quoted(lexer);
        return TOKEN_STRING;
    }
    return pass_long_string(lexer) ? TOKEN_STRING : pass_symbol(lexer);
}

struct token lexer_next(struct lexer *lexer)
{
    pass_blanks(lexer);
    struct token token = {.line = lexer->line, .text = lexer->at};
    token.kind = pass_token(lexer);
    token.size = (size_t)(lexer->at - token.text);
    return token;
}
