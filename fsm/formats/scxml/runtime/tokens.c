#include "fsm/formats/scxml/runtime/tokens.h"

#include "fsm/formats/scxml/tree.h"

#include <string.h>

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

struct token token_before(const char *source, size_t size)
{
    return (struct token){TOKEN_NONE, source, source, source + size};
}

struct token token_after(struct token token)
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

bool token_is(struct token token, const char *list)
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
