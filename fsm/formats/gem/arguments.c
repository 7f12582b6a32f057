#include "fsm/formats/gem/arguments.h"

#include <stdio.h>
#include <string.h>

struct argument {
    struct gem_text name; ///< What follows the %: a word, or `number`.
    struct gem_text value;
    char number[12];
};

struct call {
    struct gem_reader *reader;
    struct gem_place place;
    struct argument *arguments;
    size_t count;
    unsigned positions;
};

/// With no `bytes`, it only measures.
struct output {
    char *bytes;
    size_t size;
};

static void put(struct output *out, struct gem_text text)
{
    if (out->bytes) {
        memcpy(out->bytes + out->size, text.start, text.size);
    }
    out->size += text.size;
}

/// Puts a value on one line, so that the lines after it keep their numbers.
static void put_value(struct output *out, struct gem_text value, bool in_string)
{
    struct gem_scanner scanner = {value.start, value.start + value.size};
    struct gem_token first = gem_scan(&scanner);
    struct gem_token next = gem_scan(&scanner);
    if (in_string && first.kind == GEM_STRING && next.kind == GEM_END) {
        put(out, gem_token_inside(first));
        return;
    }
    bool is_one_line =
        !memchr(value.start, '\n', value.size) && !memchr(value.start, '\r', value.size);
    if (is_one_line) {
        put(out, value);
        return;
    }
    put(out, first.text);
    for (struct gem_token last = first; next.kind != GEM_END; next = gem_scan(&scanner)) {
        put(out, (struct gem_text){" ", last.text.start + last.text.size != next.text.start});
        put(out, next.text);
        last = next;
    }
}

/// The one with the longest name that the text begins with.
static const struct argument *find_argument(const struct call *call, const char *at,
                                            const char *end)
{
    const struct argument *best = NULL;
    for (size_t i = 0; i < call->count; i++) {
        struct gem_text name = call->arguments[i].name;
        if (name.size <= (size_t)(end - at) && (!best || name.size > best->name.size) &&
            memcmp(at, name.start, name.size) == 0) {
            best = &call->arguments[i];
        }
    }
    return best;
}

/// Measuring pays for the work of both passes.
static bool fill(const struct call *call, struct gem_text text, struct output *out)
{
    const char *end = text.start + text.size;
    const char *copied = text.start;
    size_t names = 0;
    for (size_t i = 0; i < call->count; i++) {
        names += 1 + call->arguments[i].name.size / 16;
    }
    bool in_string = false;
    bool in_comment = false;
    for (const char *at = text.start; at < end; at++) {
        if (gem_is_line_end(*at)) {
            in_string = in_comment = false;
        } else if (in_comment || (*at == ';' && !in_string)) {
            in_comment = true;
        } else if (*at == '"') {
            in_string = !in_string;
        } else if (*at == '\\' && in_string && at + 1 < end && (at[1] == '"' || at[1] == '\\')) {
            at++;
        } else if (*at == '%') {
            const struct argument *argument = find_argument(call, at + 1, end);
            size_t work = 4 * names + (argument ? 4 * argument->value.size : 0);
            if (!out->bytes && !gem_spend(call->reader, call->place, work)) {
                return false;
            }
            if (argument) {
                put(out, (struct gem_text){copied, (size_t)(at - copied)});
                put_value(out, argument->value, in_string);
                at += argument->name.size;
                copied = at + 1;
            }
        }
    }
    put(out, (struct gem_text){copied, (size_t)(end - copied)});
    return true;
}

/// The value runs to the first ), whatever is before it.
static bool scan_named(struct call *call, struct gem_scanner *scanner, struct gem_token name)
{
    const char *start = ++scanner->at;
    while (scanner->at < scanner->end && *scanner->at != ')') {
        gem_scan_byte(scanner);
    }
    if (scanner->at == scanner->end) {
        return gem_stop(call->reader, name.place, FSM_ERROR_SOURCE,
                        "the ( after %.*s is never closed", GEM_EXCERPT(name.text));
    }
    struct gem_text value = {start, (size_t)(scanner->at++ - start)};
    call->arguments[call->count++] = (struct argument){name.text, value};
    return true;
}

/// A whole block or instruction counts as one.
static bool scan_positional(struct call *call, struct gem_scanner *scanner, struct gem_token token)
{
    if (token.kind == GEM_BLOCK_END || token.kind == GEM_STRAY || token.kind == GEM_OPEN_STRING) {
        return gem_refuse_token(call->reader, token, "an argument or )");
    }
    bool opens =
        token.kind == GEM_BLOCK || token.kind == GEM_DISABLED || token.kind == GEM_INSTRUCTION;
    if (opens && !gem_scan_past(call->reader, scanner, token)) {
        return false;
    }
    struct argument *argument = &call->arguments[call->count++];
    int digits = snprintf(argument->number, sizeof argument->number, "%u", call->positions++);
    argument->name = (struct gem_text){argument->number, (size_t)digits};
    argument->value = (struct gem_text){token.text.start, (size_t)(scanner->at - token.text.start)};
    return true;
}

static bool scan_arguments(struct call *call, struct gem_scanner *scanner)
{
    bool after_args = false;
    for (struct gem_token token; (token = gem_scan(scanner)).kind != GEM_INSTRUCTION_END;) {
        if (token.kind == GEM_END) {
            return gem_stop(call->reader, call->place, FSM_ERROR_SOURCE, "this ( is never closed");
        }
        if (call->count == GEM_MAX_ARGUMENTS) {
            return gem_stop(call->reader, call->place, FSM_ERROR_LIMIT,
                            "there are more than %d arguments; is a ) missing?", GEM_MAX_ARGUMENTS);
        }
        if (token.kind == GEM_WORD && scanner->at < scanner->end && *scanner->at == '(') {
            scan_named(call, scanner, token);
        } else if (after_args) {
            scan_positional(call, scanner, token);
        } else if (token.text.size == 4 && memcmp(token.text.start, "args", 4) == 0) {
            after_args = true;
        } else {
            gem_refuse_token(call->reader, token, "args, name(value) or )");
        }
        if (call->reader->stopped) {
            return false;
        }
    }
    return true;
}

bool gem_apply_arguments(struct gem_reader *reader, struct gem_scanner *scanner,
                         struct gem_place place, struct gem_text *text)
{
    struct argument arguments[GEM_MAX_ARGUMENTS];
    struct call call = {reader, place, arguments};
    if (!scan_arguments(&call, scanner)) {
        return false;
    }
    if (call.count == 0) {
        return true;
    }
    struct output measured = {0};
    if (!gem_spend(reader, place, text->size) || !fill(&call, *text, &measured)) {
        return false;
    }
    struct output out = {gem_take(reader, measured.size)};
    if (!out.bytes || !fill(&call, *text, &out)) {
        return false;
    }
    *text = (struct gem_text){out.bytes, out.size};
    return true;
}
