// Rewriting a file so that it says where its tables come from. No line moves.
//
//     { a, b = c }     __fsm_made({ a, b = c }, SITE)
//     t.key = value    __fsm_assigned[SITE], t.key = t, value
//     return f(x)      local __fsm_frame <close> = nil return f(x)
//
// Lua assigns from right to left, so the second hook sees the new value. The third form prevents a
// tail call, which would erase the frame that knows the caller's line.
#include "base/array.h"
#include "fsm/formats/confusables.h"
#include "fsm/formats/lua/line_origins.h"

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Lua's tokens, told apart only as far as rewriting needs. Lua must have read the text first.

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
    for (size_t i = 0; size < sizeof keywords->text && i < COUNT_OF(keywords); i++) {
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

static struct token lexer_next(struct lexer *lexer)
{
    pass_blanks(lexer);
    struct token token = {.line = lexer->line, .text = lexer->at};
    token.kind = pass_token(lexer);
    token.size = (size_t)(lexer->at - token.text);
    return token;
}

// The rewriter.

#define RESERVED "__fsm_"

struct rewriter {
    lua_State *lua;
    struct origins *origins;
    struct lexer lexer;
    struct token earlier, previous, token, next;
    const char *copied; ///< The text before this is in the code.
    size_t effects;     ///< How many calls, constructors and blocks have been passed.
};

/// The call in whose arguments the rewriter is. Releases of Lua 5.4 differ in which of the two
/// lines they give it; both are 0 outside any call.
struct call {
    uint32_t head_line, bracket_line;
    uint32_t depth;
};

/// An expression such as `a.b[c](d)`, as far as it has been passed.
struct chain {
    struct token head;
    int before;     ///< The kind of the token before the head.
    size_t effects; ///< The rewriter's, at the head.
    bool is_open;   ///< A bracket or a string that follows is a suffix to it.
};

static void advance(struct rewriter *rewriter)
{
    rewriter->earlier = rewriter->previous;
    rewriter->previous = rewriter->token;
    rewriter->token = rewriter->next;
    rewriter->next = lexer_next(&rewriter->lexer);
}

static void emit_bytes(struct rewriter *rewriter, const char *bytes, size_t size)
{
    memcpy(sandbox_grow(rewriter->lua, &rewriter->origins->code, size, 1), bytes, size);
}

static void emit(struct rewriter *rewriter, const char *code)
{
    emit_bytes(rewriter, code, strlen(code));
}

/// Copies the text up to `at`, and adds code there.
static void insert(struct rewriter *rewriter, const char *at, const char *code)
{
    emit_bytes(rewriter, rewriter->copied, (size_t)(at - rewriter->copied));
    rewriter->copied = at;
    emit(rewriter, code);
}

/// Makes a site of these fields, and writes its index into the code.
static void emit_site(struct rewriter *rewriter, uint32_t line, const struct field *fields,
                      size_t count)
{
    struct origins *origins = rewriter->origins;
    char index[24];
    snprintf(index, sizeof index, "%zu", origins->sites.count + 1);
    emit(rewriter, index);

    struct site *site = sandbox_grow(rewriter->lua, &origins->sites, 1, sizeof *site);
    *site = (struct site){line, (uint32_t)origins->fields.count, (uint32_t)count};
    struct field *copies = sandbox_grow(rewriter->lua, &origins->fields, count, sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        copies[i] = fields[i];
        site->has_computed |= fields[i].is_computed;
    }
}

static bool is_literal(struct token token)
{
    return token.kind == TOKEN_STRING || token.kind == TOKEN_NUMBER || token.kind == TOKEN_BOOLEAN;
}

/// Whether a token is a string that means just what stands between its quotes.
static bool is_plain_string(struct token token)
{
    return token.kind == TOKEN_STRING && *token.text != '[' &&
           !memchr(token.text, '\\', token.size);
}

static void push_literal(lua_State *lua, struct token token)
{
    char numeral[64] = "";
    if (token.kind == TOKEN_BOOLEAN) {
        lua_pushboolean(lua, *token.text == 't');
    } else if (is_plain_string(token)) {
        lua_pushlstring(lua, token.text + 1, token.size - 2);
    } else if (token.kind == TOKEN_NUMBER && token.size < sizeof numeral) {
        lua_stringtonumber(lua, memcpy(numeral, token.text, token.size));
    } else {
        lua_pushliteral(lua, "return ");
        lua_pushlstring(lua, token.text, token.size);
        lua_concat(lua, 2);
        if (sandbox_compile(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1), 0)) {
            lua_error(lua);
        }
        lua_call(lua, 0, 1);
        lua_remove(lua, -2);
    }
}

static void pass_literal(struct rewriter *rewriter, struct call call)
{
    lua_State *lua = rewriter->lua;
    struct token token = rewriter->token;
    if (call.head_line) {
        push_literal(lua, token);
        if (token.kind == TOKEN_NUMBER && rewriter->previous.kind == '-') {
            lua_arith(lua, LUA_OPUNM);
        }
        if (call.bracket_line != call.head_line) {
            lua_pushvalue(lua, -1);
            origins_add_argument(lua, rewriter->origins, call.bracket_line, token.line, call.depth);
        }
        origins_add_argument(lua, rewriter->origins, call.head_line, token.line, call.depth);
    }
    advance(rewriter);
}

static void pass_code(struct rewriter *rewriter, struct call call, bool is_field);

/// Passes brackets, or a block from its opening word to its closing one.
static void pass_group(struct rewriter *rewriter, struct call call)
{
    advance(rewriter);
    pass_code(rewriter, call, false);
    advance(rewriter);
}

/// Passes one field of a constructor, and adds it to the open ones unless its key is computed.
static void pass_field(struct rewriter *rewriter, struct call call, uint32_t *position)
{
    struct token first = rewriter->token;
    struct token second = rewriter->next;
    struct field field = {.line = first.line};
    if (first.kind == '[') {
        pass_group(rewriter, (struct call){0});
        if (is_plain_string(second) && rewriter->earlier.text == second.text) {
            field = (struct field){second.text + 1, (uint32_t)second.size - 2, first.line};
        }
        advance(rewriter);
    } else if (first.kind == TOKEN_NAME && second.kind == '=') {
        field = (struct field){first.text, (uint32_t)first.size, first.line};
        advance(rewriter);
        advance(rewriter);
    } else {
        field.size = ++*position;
    }
    struct token value = rewriter->token;
    pass_code(rewriter, call, true);
    field.is_computed =
        value.kind != '{' && !(is_literal(value) && rewriter->previous.text == value.text);
    field.wants_value =
        rewriter->earlier.kind == '.' || (!field.name && rewriter->previous.kind == ')');
    if (field.size) {
        *(struct field *)sandbox_grow(rewriter->lua, &rewriter->origins->open_fields, 1,
                                      sizeof field) = field;
    }
}

static int by_key_and_line(const void *left, const void *right)
{
    const struct field *a = left;
    const struct field *b = right;
    int order = origins_compare_fields(a, b);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/// Sorts a constructor's fields. Of two with one key Lua keeps the last, and so does this.
static size_t sort_fields(lua_State *lua, struct field *fields, size_t count)
{
    qsort(fields, count, sizeof *fields, by_key_and_line);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && origins_compare_fields(&fields[kept - 1], &fields[i]) == 0) {
            kept--;
            sandbox_fault(lua, fields[i].line, FSM_ERROR_DUPLICATE,
                          "duplicate key \"%.*s\" in one table; it is also on line %u",
                          (int)fields[i].size, fields[i].name,
                          sandbox_place(lua, fields[kept].line).line);
        }
        fields[kept++] = fields[i];
    }
    return kept;
}

static void pass_constructor(struct rewriter *rewriter, struct call call, bool is_argument)
{
    struct vector *open = &rewriter->origins->open_fields;
    size_t first = open->count;
    uint32_t line = rewriter->token.line;
    uint32_t position = 0;
    call.depth++;
    insert(rewriter, rewriter->token.text,
           is_argument ? "(" RESERVED "made(" : " " RESERVED "made(");
    advance(rewriter);
    while (rewriter->token.kind != '}' && rewriter->token.kind != TOKEN_NONE) {
        pass_field(rewriter, call, &position);
        if (rewriter->token.kind != '}') {
            advance(rewriter);
        }
    }
    insert(rewriter, rewriter->token.text + rewriter->token.size, ",");
    advance(rewriter);

    size_t count = open->count - first;
    struct field *fields = count ? (struct field *)open->items + first : NULL;
    emit_site(rewriter, line, fields, count ? sort_fields(rewriter->lua, fields, count) : 0);
    open->count = first;
    // A bracket after a constructor starts a new statement, but after a call it would not.
    emit(rewriter, is_argument ? "))" : rewriter->token.kind == '(' ? ");" : ")");
}

/// At an equals sign. Only a lone target whose table can safely be named again is rewritten.
static void pass_assignment(struct rewriter *rewriter, const struct chain *target)
{
    struct token dot = rewriter->earlier;
    struct token key = rewriter->previous;
    struct token head = target->head;
    if (dot.kind == '.' && head.kind == TOKEN_NAME && head.line == dot.line &&
        target->before != ',' && target->effects == rewriter->effects) {
        struct field field = {key.text, (uint32_t)key.size, key.line, !is_literal(rewriter->next)};
        insert(rewriter, head.text, " " RESERVED "assigned[");
        emit_site(rewriter, key.line, &field, 1);
        emit(rewriter, "],");
        insert(rewriter, rewriter->token.text + 1, "");
        emit_bytes(rewriter, head.text, (size_t)(dot.text - head.text));
        emit(rewriter, ",");
    }
    advance(rewriter);
}

static void pass_arguments(struct rewriter *rewriter, const struct chain *callee)
{
    struct call call = {callee->head.line, rewriter->token.line};
    if (rewriter->token.kind == '(') {
        pass_group(rewriter, call);
    } else if (rewriter->token.kind == '{') {
        pass_constructor(rewriter, call, true);
    } else {
        pass_literal(rewriter, call);
    }
    rewriter->effects++;
}

/// Passes the next token, or the group that it opens, if that starts or continues a chain.
static bool pass_link(struct rewriter *rewriter, struct call call, struct chain *chain)
{
    struct token token = rewriter->token;
    int before = rewriter->previous.kind;
    if (chain->is_open && (token.kind == '(' || token.kind == '{' || token.kind == TOKEN_STRING)) {
        pass_arguments(rewriter, chain);
    } else if (token.kind == '[') {
        pass_group(rewriter, (struct call){0});
    } else if (token.kind == '(') {
        *chain = (struct chain){token, before, rewriter->effects};
        pass_group(rewriter, call);
    } else if (token.kind == TOKEN_NAME) {
        if (token.size >= strlen(RESERVED) && memcmp(token.text, RESERVED, strlen(RESERVED)) == 0) {
            sandbox_stop(rewriter->lua, token.line, FSM_ERROR_SOURCE,
                         "names that start with " RESERVED " are reserved");
        }
        if (before != '.' && before != ':') {
            *chain = (struct chain){token, before, rewriter->effects};
        }
        advance(rewriter);
    } else {
        return false;
    }
    return true;
}

static void pass_other(struct rewriter *rewriter, struct call call, const struct chain *chain)
{
    struct token token = rewriter->token;
    int next = rewriter->next.kind;
    if (token.kind == '{') {
        pass_constructor(rewriter, call, false);
        rewriter->effects++;
    } else if (token.kind == TOKEN_OPEN) {
        pass_group(rewriter, (struct call){0});
        rewriter->effects++;
    } else if (token.kind == '=') {
        pass_assignment(rewriter, chain);
    } else if (is_literal(token)) {
        pass_literal(rewriter, call);
    } else {
        if (token.kind == TOKEN_RETURN && (next == TOKEN_NAME || next == '(')) {
            insert(rewriter, token.text, " local " RESERVED "frame <close> = nil ");
        }
        advance(rewriter);
    }
}

static bool ends_code(int kind, bool is_field)
{
    return kind == TOKEN_NONE || kind == TOKEN_CLOSE || kind == ')' || kind == ']' || kind == '}' ||
           (is_field && (kind == ',' || kind == ';'));
}

/// Passes tokens up to the end of their group or field. Lua has bounded the recursion by compiling
/// the text.
static void pass_code(struct rewriter *rewriter, struct call call, bool is_field)
{
    struct chain chain = {0};
    while (!ends_code(rewriter->token.kind, is_field)) {
        chain.is_open = pass_link(rewriter, call, &chain);
        if (!chain.is_open) {
            pass_other(rewriter, call, &chain);
        }
    }
}

static void rewrite(lua_State *lua, struct origins *origins, const char *text, size_t size,
                    uint32_t offset)
{
    struct rewriter rewriter = {lua, origins, {text, text + size, offset + 1}, .copied = text};
    origins->code.count = 0;
    advance(&rewriter);
    advance(&rewriter);
    emit(&rewriter, "local " RESERVED "made, " RESERVED "assigned = ... return function(...) ");
    pass_code(&rewriter, (struct call){0}, false);
    insert(&rewriter, text + size, "\nend");
}

/// The first character outside strings and comments that is not ASCII, or else the end.
static const char *first_stray(const char *text, size_t size)
{
    struct lexer lexer = {text, text + size};
    struct token token;
    do {
        token = lexer_next(&lexer);
    } while (token.kind != TOKEN_NONE && !(*token.text & 0x80));
    return token.text;
}

/// What to add to a syntax error, of which Lua only says where it is.
static const char *syntax_hint(const char *message, const char *text, size_t size)
{
    if (strstr(message, "near '!'")) {
        return "; Lua writes ~= for !=, and not for !";
    }
    const char *stray = strstr(message, "near '<\\") ? first_stray(text, size) : text + size;
    size_t left = size - (size_t)(stray - text);
    const char *hint = lookalike_hint(stray, left);
    return *hint || !left ? hint : "; outside strings and comments, only ASCII is read";
}

void origins_load(lua_State *lua, struct origins *origins, const char *text, size_t size,
                  uint32_t offset)
{
    lua_gc(lua, LUA_GCSTOP); // compiling leaves little garbage for the time it takes to find
    // Syntax errors are those of the text as it was written.
    if (sandbox_compile(lua, text, size, offset) != LUA_OK) {
        if (lua_isstring(lua, -1)) {
            lua_pushstring(lua, syntax_hint(lua_tostring(lua, -1), text, size));
            lua_concat(lua, 2);
        }
        lua_error(lua);
    }
    lua_pop(lua, 1);
    origins_open(lua, origins);
    rewrite(lua, origins, text, size, offset);
    if (sandbox_compile(lua, origins->code.items, origins->code.count, offset)) {
        // The hooks take a few of the levels and registers that Lua allows.
        lua_pushliteral(lua, "; nest less, or use fewer local variables");
        lua_concat(lua, 2);
        lua_error(lua);
    }
    lua_insert(lua, -3);
    lua_call(lua, 2, 1);
    lua_gc(lua, LUA_GCRESTART);
}
