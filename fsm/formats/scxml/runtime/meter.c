#include "fsm/formats/scxml/runtime/meter.h"

#include "fsm/formats/scxml/runtime/tokens.h"

#include <string.h>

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

void meter_source(duk_context *js)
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
    if (++heap->work > METER_LIMIT) {
        heap->is_overworked = true;
        heap_throw(js, "the script has run for too long");
    }
    duk_push_true(js);
    return 1;
}

static duk_ret_t meter(duk_context *js)
{
    if (duk_is_string(js, 0) && !duk_is_symbol(js, 0)) {
        meter_source(js);
    }
    return 1;
}

/// Only the real eval(), called by that name, sees its caller's variables. So `eval` is the real
/// one just after _$direct(), where its argument is metered, and otherwise one that meters.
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

void meter_install(duk_context *js)
{
    duk_compile_string(js, DUK_COMPILE_FUNCTION, installer);
    duk_push_global_object(js);
    duk_push_c_function(js, count, 0);
    duk_push_c_function(js, meter, 1);
    duk_call(js, 3);
    duk_pop(js);
}
