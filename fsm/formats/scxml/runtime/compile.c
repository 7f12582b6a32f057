// Compiling a chart's ECMAScript, with calls put in that count its work against a budget.
#include "fsm/formats/scxml/runtime/compile.h"

#include "fsm/formats/scxml/tree.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// Enough of ECMAScript 5's tokens to tell code from texts, comments and regular expressions.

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

#define BEFORE_OPERAND "return typeof case do else in instanceof new delete void throw"
#define WIDE_LINE_ENDS "\u2028 \u2029"
#define WIDE_SPACES                                                                         \
    WIDE_LINE_ENDS " \u00A0 \u1680 \u180E \u2000 \u2001 \u2002 \u2003 \u2004 \u2005 \u2006" \
                   " \u2007 \u2008 \u2009 \u200A \u202F \u205F \u3000 \uFEFF"

/// The length of the character at `at` if it is in the list, or else 0.
static size_t wide_length(const char *at, const char *list)
{
    size_t length;
    for (const char *item; (unsigned char)*at >= 0x80 && (item = next_word(&list, &length));) {
        if (strncmp(at, item, length) == 0) {
            return length;
        }
    }
    return 0;
}

static const char *line_end(const char *at, const char *limit)
{
    while (at < limit && *at != '\n' && *at != '\r' && !wide_length(at, WIDE_LINE_ENDS)) {
        at++;
    }
    return at;
}

static const char *skip_space(const char *at, const char *limit)
{
    for (const char *before = NULL; at != before;) {
        before = at;
        at += strspn(at, " \t\r\n\f\v");
        at += wide_length(at, WIDE_SPACES);
        if (strncmp(at, "//", 2) == 0 || strncmp(at, "<!--", 4) == 0) {
            at = line_end(at, limit);
        } else if (strncmp(at, "/*", 2) == 0) {
            for (at += 2; at < limit && strncmp(at, "*/", 2) != 0;) {
                at++;
            }
            at += at < limit ? 2 : 0;
        }
    }
    return at;
}

static bool is_in_word(const char *at)
{
    return (*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') || (*at >= '0' && *at <= '9') ||
           *at == '_' || *at == '$' || *at == '\\' ||
           ((unsigned char)*at >= 0x80 && !wide_length(at, WIDE_SPACES));
}

/// A number takes its point along, so that "1." is not followed by a property.
static const char *skip_word(const char *at)
{
    bool is_number = *at >= '0' && *at <= '9';
    while (is_in_word(at) || (is_number && *at == '.')) {
        at++;
    }
    return at;
}

/// Passes a string or a regular expression. One that is left open ends with its line.
static const char *skip_quoted(const char *at, const char *limit)
{
    char quote = *at++;
    for (bool is_in_class = false; at < limit && *at != '\n'; at++) {
        if (*at == '\\') {
            at += at[1] == '\r' && at[2] == '\n' ? 2 : at + 1 < limit;
        } else if (*at == quote && !is_in_class) {
            return at + 1;
        } else if (quote == '/' && (*at == '[' || *at == ']')) {
            is_in_class = *at == '[';
        }
    }
    return at;
}

/// Whether it is a word or a sign, and among those in a list.
static bool token_is(struct token token, const char *list)
{
    if ((token.kind != TOKEN_WORD && token.kind != TOKEN_SIGN) || !strchr(list, *token.start)) {
        return false;
    }
    size_t length;
    for (const char *item; (item = next_word(&list, &length));) {
        if (length == (size_t)(token.end - token.start) && memcmp(item, token.start, length) == 0) {
            return true;
        }
    }
    return false;
}

/// Where to begin. The source has a terminator, but may hold others.
static struct token token_before(const char *source, size_t size)
{
    return (struct token){TOKEN_NONE, source, source, source + size};
}

/// The next one, which is TOKEN_NONE at the end.
static struct token token_after(struct token token)
{
    const char *at = skip_space(token.end, token.limit);
    struct token next = {TOKEN_NONE, at, at, token.limit, .is_operand = true};
    if (at == token.limit) {
        return next;
    }
    if (is_in_word(at)) {
        next.kind = token_is(token, ".") ? TOKEN_OTHER : TOKEN_WORD;
        next.end = skip_word(at);
        next.is_operand = !token_is(next, BEFORE_OPERAND);
    } else if (*at == '"' || *at == '\'' || (*at == '/' && !token.is_operand)) {
        next.kind = *at == '/' ? TOKEN_OTHER : TOKEN_STRING;
        next.end = skip_quoted(at, token.limit);
    } else {
        next.kind = TOKEN_SIGN;
        next.end = at + ((*at == '+' || *at == '-') && at[1] == *at ? 2 : 1);
        next.is_operand = token_is(next, "] ++ --");
    }
    return next;
}

// The budget.

#define COUNT "_$count()"

/// What an open bracket belongs to.
enum bracket {
    BRACKET_BRACE,
    BRACKET_PLAIN,     ///< A brace after it begins a function or a `catch`, or else does no harm.
    BRACKET_STATEMENT, ///< Of `if`, `while`, `with`, `switch`, and `for` after its first part.
    BRACKET_FOR,
    BRACKET_EVAL,
};

struct rewriter {
    struct token token, before[3]; ///< The nearest first.
    unsigned char *brackets;       ///< Those that are open.
    size_t depth;
    const char *copied; ///< How far the source has been.
    char *out;          ///< NULL only to measure.
    size_t size;
};

/// Copies the source up to `at`, and then adds `text`.
static void insert(struct rewriter *rewriter, const char *at, const char *text)
{
    size_t length = (size_t)(at - rewriter->copied);
    if (rewriter->out) {
        memcpy(rewriter->out + rewriter->size, rewriter->copied, length);
        memcpy(rewriter->out + rewriter->size + length, text, strlen(text) + 1);
    }
    rewriter->size += length + strlen(text);
    rewriter->copied = at;
}

/// Where a function's statements begin: after "use strict" and the like, which must stay first.
static const char *after_directives(struct token last)
{
    for (struct token text; (text = token_after(last)).kind == TOKEN_STRING;) {
        struct token next = token_after(text);
        bool goes_on = next.kind == TOKEN_SIGN ? !token_is(next, "; { } ++ --")
                                               : token_is(next, "in instanceof");
        if (goes_on) {
            break;
        }
        last = token_is(next, ";") ? next : text;
    }
    return last.end;
}

static enum bracket open_parenthesis(struct rewriter *rewriter)
{
    struct token word = rewriter->before[0];
    bool is_accessor =
        token_is(rewriter->before[1], "get set") && token_is(rewriter->before[2], "{ ,");
    if (is_accessor || token_is(rewriter->before[1], "function")) {
        return BRACKET_PLAIN;
    }
    if (token_is(word, "eval")) {
        insert(rewriter, word.start, "_$direct()(");
        insert(rewriter, rewriter->token.end, "_$meter(");
        return BRACKET_EVAL;
    }
    if (token_is(word, "while")) {
        insert(rewriter, rewriter->token.end, COUNT ",");
    }
    return token_is(word, "for")                    ? BRACKET_FOR
           : token_is(word, "if while with switch") ? BRACKET_STATEMENT
                                                    : BRACKET_PLAIN;
}

static void take_sign(struct rewriter *rewriter)
{
    struct token *token = &rewriter->token;
    unsigned char *innermost = &rewriter->brackets[rewriter->depth];
    if (*token->start == '(') {
        enum bracket bracket = open_parenthesis(rewriter);
        rewriter->brackets[++rewriter->depth] = (unsigned char)bracket;
    } else if (*token->start == '{') {
        rewriter->brackets[++rewriter->depth] = BRACKET_BRACE;
        if (token_is(rewriter->before[0], ")") && rewriter->before[0].is_operand) {
            insert(rewriter, after_directives(*token), ";" COUNT ";");
        }
    } else if (*token->start == ';' && *innermost == BRACKET_FOR) {
        *innermost = BRACKET_STATEMENT;
        insert(rewriter, token->end, token_is(token_after(*token), ";") ? COUNT : COUNT ",");
    } else if (token_is(*token, ") }") && rewriter->depth > 0) {
        rewriter->depth--;
        token->is_operand = *innermost == BRACKET_PLAIN || *innermost == BRACKET_EVAL;
        if (*innermost == BRACKET_EVAL) {
            insert(rewriter, token->end, "))");
        }
    }
}

static size_t rewrite(struct rewriter rewriter, const char *source, size_t size)
{
    rewriter.copied = source;
    rewriter.token = token_before(source, size);
    for (struct token next; (next = token_after(rewriter.token)).kind != TOKEN_NONE;) {
        rewriter.before[2] = rewriter.before[1];
        rewriter.before[1] = rewriter.before[0];
        rewriter.before[0] = rewriter.token;
        rewriter.token = next;
        if (next.kind == TOKEN_SIGN) {
            take_sign(&rewriter);
        }
    }
    insert(&rewriter, source + size, "");
    return rewriter.size;
}

void budget_instrument(duk_context *js)
{
    duk_size_t size;
    const char *source = duk_require_lstring(js, -1, &size);
    struct rewriter rewriter = {.brackets = duk_push_fixed_buffer(js, size + 1)};
    rewriter.out = duk_push_fixed_buffer(js, rewrite(rewriter, source, size) + 1);
    duk_push_lstring(js, rewriter.out, rewrite(rewriter, source, size));
    duk_replace(js, -4);
    duk_pop_2(js);
}

static duk_ret_t count(duk_context *js)
{
    struct heap *heap = heap_of(js);
    if (++heap->work > WORK_BUDGET) {
        heap->is_overworked = true;
        heap_throw(js, "the script has run for too long");
    }
    duk_push_true(js);
    return 1;
}

static duk_ret_t instrument(duk_context *js)
{
    if (duk_is_string(js, 0) && !duk_is_symbol(js, 0)) {
        budget_instrument(js);
    }
    return 1;
}

/// Only the real eval(), called by that name, sees its caller's variables. So `eval` is the real
/// one just after _$direct(), where its argument is instrumented, and otherwise a wrapper that
/// instruments it.
static const char installer[] =
    "function (global, count, meter) {"
    "  var real = eval, functions = Function.prototype, define = Object.defineProperty;"
    "  var isDirect = false;"
    "  function indirect(code) { count(); return real(meter(code)); }"
    "  function same(value) { return value; }"
    "  define(global, '_$count', {value: count});"
    "  define(global, '_$meter', {value: meter});"
    "  define(global, '_$direct', {value: function () { count(); isDirect = true; return same; }});"
    "  define(global, 'eval', {get: function () {"
    "    var chosen = isDirect ? real : indirect;"
    "    isDirect = false;"
    "    return chosen;"
    "  }});"
    "  Function = functions.constructor = function Function() {"
    "    var names = [].slice.call(arguments), body = names.length ? names.pop() : '';"
    "    return indirect('(function anonymous(' + names + '){' + body + '\\n})');"
    "  };"
    "  Function.prototype = functions;"
    "}";

void budget_install(duk_context *js)
{
    duk_compile_string(js, DUK_COMPILE_FUNCTION, installer);
    duk_push_global_object(js);
    duk_push_c_function(js, count, 0);
    duk_push_c_function(js, instrument, 1);
    duk_call(js, 3);
    duk_pop(js);
}

// Compiling.

static bool compile(duk_context *js, const char *name, duk_uint_t flags)
{
    duk_push_string(js, name);
    bool is_compiled = duk_pcompile(js, flags) == DUK_EXEC_SUCCESS;
    if (!is_compiled && !duk_is_syntax_error(js, -1)) {
        duk_throw_raw(js);
    }
    return is_compiled;
}

static void push_trimmed(duk_context *js, const char *code)
{
    code += strspn(code, XML_SPACE);
    size_t length = strlen(code);
    while (length > 0 && strchr(XML_SPACE ";", code[length - 1])) {
        length--;
    }
    duk_push_lstring(js, code, length);
}

bool code_compile_expression(duk_context *js, const char *code, enum code_use use)
{
    bool is_read = use == CODE_READING;
    // The line break ends a trailing comment. Strict code does not let a write fail silently.
    duk_push_string(js, is_read ? "function(){with(this)return("
                                : "function(_$){with(this)(function(){'use strict';(");
    push_trimmed(js, is_read && is_blank(code) ? "undefined" : code);
    budget_instrument(js);
    duk_push_string(js, is_read ? "\n)}" : "\n)=_$}).call(this)}");
    duk_concat(js, 3);
    if (compile(js, "expression", DUK_COMPILE_FUNCTION)) {
        return true;
    }
    duk_pop(js);
    duk_push_sprintf(js, "\"%.200s\" is not %s in ECMAScript 5", code,
                     is_read ? "an expression" : "a location");
    return false;
}

bool code_compile_script(duk_context *js)
{
    return compile(js, "script", 0);
}
