// Cutting Gem text into tokens.
#include "fsm/formats/gem/tokens.h"

#include "base/utf8.h"
#include "fsm/formats/confusables.h"

#include <string.h>

static bool is_letter(char c)
{
    return (gem_fold(c) >= 'a' && gem_fold(c) <= 'z') || c == '_';
}

static bool is_word_part(char c)
{
    return is_letter(c) || gem_is_digit(c);
}

static bool is_hex_digit(char c)
{
    return gem_is_digit(c) || (gem_fold(c) >= 'a' && gem_fold(c) <= 'f');
}

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

static bool is_space(char c)
{
    return c == ' ' || c == '=' || (c >= '\t' && c <= '\r');
}

static bool is_within_line(char c)
{
    return !gem_is_line_end(c);
}

/// Zero beyond the end.
static char peek(const struct gem_scanner *scanner, ptrdiff_t ahead)
{
    return (char)(scanner->end - scanner->at > ahead ? scanner->at[ahead] : '\0');
}

static void pass_all(struct gem_scanner *scanner, bool (*is_wanted)(char))
{
    while (scanner->at < scanner->end && is_wanted(*scanner->at)) {
        scanner->at++;
    }
}

void gem_scan_byte(struct gem_scanner *scanner)
{
    char c = *scanner->at++;
    scanner->place.line += c == '\n' || (c == '\r' && peek(scanner, 0) != '\n');
}

static void pass_space(struct gem_scanner *scanner)
{
    for (char c; is_space(c = peek(scanner, 0)) || c == ';';) {
        if (c == ';') {
            pass_all(scanner, is_within_line);
        } else {
            gem_scan_byte(scanner);
        }
    }
}

static enum gem_kind scan_string(struct gem_scanner *scanner)
{
    while (scanner->at < scanner->end && *scanner->at && is_within_line(*scanner->at)) {
        char c = *scanner->at++;
        if (c == '"') {
            return GEM_STRING;
        }
        scanner->at += c == '\\' && (peek(scanner, 0) == '"' || peek(scanner, 0) == '\\');
    }
    return GEM_OPEN_STRING;
}

/// From its first digit.
static enum gem_kind scan_number(struct gem_scanner *scanner)
{
    if (*scanner->at == '0' && gem_fold(peek(scanner, 1)) == 'x' &&
        is_hex_digit(peek(scanner, 2))) {
        scanner->at += 2;
        pass_all(scanner, is_hex_digit);
        return GEM_INTEGER;
    }
    pass_all(scanner, gem_is_digit);
    const char *whole = scanner->at;
    if (peek(scanner, 0) == '.') {
        scanner->at++;
        pass_all(scanner, gem_is_digit);
    }
    ptrdiff_t exponent = 1 + is_sign(peek(scanner, 1));
    if (gem_fold(peek(scanner, 0)) == 'e' && gem_is_digit(peek(scanner, exponent))) {
        scanner->at += exponent;
        pass_all(scanner, gem_is_digit);
    }
    return scanner->at == whole ? GEM_INTEGER : GEM_DECIMAL;
}

static enum gem_kind scan_kind(struct gem_scanner *scanner)
{
    char c = *scanner->at++;
    switch (c) {
    case '{':
        return peek(scanner, 0) == '#' && peek(scanner, 1) == '#' ? GEM_DISABLED : GEM_BLOCK;
    case '}':
        return GEM_BLOCK_END;
    case '(':
        return GEM_INSTRUCTION;
    case ')':
        return GEM_INSTRUCTION_END;
    case '"':
        return scan_string(scanner);
    default:
        break;
    }
    if (is_letter(c) || (c == '%' && is_word_part(peek(scanner, 0)))) {
        pass_all(scanner, is_word_part);
        return c == '%' ? GEM_PLACEHOLDER : GEM_WORD;
    }
    if (gem_is_digit(c) || (is_sign(c) && gem_is_digit(peek(scanner, 0)))) {
        scanner->at -= gem_is_digit(c);
        enum gem_kind kind = scan_number(scanner);
        const char *end = scanner->at;
        pass_all(scanner, is_word_part); // As in 2nd, which is better whole than in halves.
        return scanner->at == end ? kind : GEM_WORD;
    }
    pass_all(scanner, utf8_is_continuation);
    return GEM_STRAY;
}

struct gem_token gem_scan(struct gem_scanner *scanner)
{
    pass_space(scanner);
    const char *start = scanner->at;
    enum gem_kind kind = start < scanner->end ? scan_kind(scanner) : GEM_END;
    return (struct gem_token){kind, {start, (size_t)(scanner->at - start)}, scanner->place};
}

bool gem_scan_past(struct gem_reader *reader, struct gem_scanner *scanner, struct gem_token opening)
{
    char open = *opening.text.start;
    char close = open == '(' ? ')' : '}';
    for (size_t depth = 1; depth > 0;) {
        struct gem_token token = gem_scan(scanner);
        if (token.kind == GEM_END) {
            return gem_stop(reader, opening.place, FSM_ERROR_SOURCE, "this %c is never closed",
                            open);
        }
        if (token.kind == GEM_OPEN_STRING) {
            return gem_refuse_token(reader, token, "text");
        }
        depth += *token.text.start == open;
        depth -= *token.text.start == close;
    }
    return true;
}

bool gem_refuse_token(struct gem_reader *reader, struct gem_token token, const char *expected)
{
    if (token.kind == GEM_END) {
        return gem_stop(reader, token.place, FSM_ERROR_SOURCE, "expected %s, but the text ends",
                        expected);
    }
    if (token.kind == GEM_OPEN_STRING) {
        return gem_stop(reader, token.place, FSM_ERROR_SOURCE,
                        "the string %.*s has no closing quote on its line",
                        GEM_EXCERPT(token.text));
    }
    if (token.kind != GEM_STRAY) {
        return gem_stop(reader, token.place, FSM_ERROR_SOURCE, "expected %s, not %.*s", expected,
                        GEM_EXCERPT(token.text));
    }
    unsigned char c = (unsigned char)*token.text.start;
    if (c < ' ' || c > '~') {
        return gem_stop(
            reader, token.place, FSM_ERROR_SOURCE,
            "stray byte 0x%02X; outside strings and comments, only ASCII text is read%s", c,
            lookalike_hint(token.text.start, token.text.size));
    }
    return gem_stop(reader, token.place, FSM_ERROR_SOURCE, "stray character '%c'%s", c,
                    c == '-'               ? "; a name with a hyphen needs quotes"
                    : c == '.'             ? "; a name needs quotes, and a number a leading digit"
                    : c == '\''            ? "; strings have double quotes"
                    : c == '/' || c == '#' ? "; a comment begins with ;"
                                           : "");
}

bool gem_token_is(struct gem_token token, const char *word)
{
    size_t i = 0;
    while (i < token.text.size && word[i] && gem_fold(token.text.start[i]) == gem_fold(word[i])) {
        i++;
    }
    return token.kind == GEM_WORD && i == token.text.size && !word[i];
}

struct gem_text gem_token_inside(struct gem_token token)
{
    return token.kind == GEM_STRING ? (struct gem_text){token.text.start + 1, token.text.size - 2}
                                    : token.text;
}

char *gem_token_value(struct gem_reader *reader, struct gem_token token)
{
    static const char written[] = "\\\"nrt";
    static const char meant[] = "\\\"\n\r\t";
    char *value = gem_copy(reader, gem_token_inside(token));
    if (!value) {
        return NULL;
    }
    char *out = value;
    for (const char *in = value; *in; in++) {
        const char *escape = *in == '\\' && in[1] ? strchr(written, in[1]) : NULL;
        *out++ = *(escape ? &meant[escape - written] : in);
        in += escape != NULL;
    }
    *out = '\0';
    return value;
}

struct gem_text gem_without_mark(struct gem_text text)
{
    size_t mark = utf8_mark_length(text.start, text.size);
    return (struct gem_text){text.start + mark, text.size - mark};
}
