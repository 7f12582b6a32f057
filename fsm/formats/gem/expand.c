// Carrying out a text's instructions: include, define, macro calls, mod and arithmetic.
#include "fsm/formats/gem/expand.h"

#include "fsm/formats/gem/tokens.h"

#include <stdio.h>
#include <string.h>

// The arguments of a macro call or an include, and putting them in place of placeholders.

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

/// Scans the arguments of the instruction at `place`, and its ). Then replaces `text` with one that
/// has them filled in, on the same lines. False if the reader is stopped.
static bool apply_arguments(struct gem_reader *reader, struct gem_scanner *scanner,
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

// Instructions.

struct macro {
    const char *name;
    struct gem_text body;
    struct gem_place place; ///< Where the body begins.
};

struct expansion {
    struct gem_reader *reader;
    struct gem_roots *roots;
    const char *const *modes;
    struct gem_table macros;
    struct gem_tree tree;
    int depth;
    int sums;                     ///< How many arithmetic instructions are open.
    const struct gem_origin *mod; ///< The text in which a (mod ...) is open.
};

static bool expand(struct expansion *expansion, struct gem_scanner *scanner,
                   const struct gem_token *opening);

static bool emit(struct expansion *expansion, struct gem_token token)
{
    if (expansion->sums == 0) {
        return gem_tree_add(&expansion->tree, token);
    }
    return token.kind == GEM_INTEGER || token.kind == GEM_DECIMAL ||
           token.kind == GEM_PLACEHOLDER || gem_refuse_token(expansion->reader, token, "a number");
}

static bool insert(struct expansion *expansion, struct gem_origin origin, struct gem_text text,
                   uint32_t line)
{
    struct gem_origin *kept = gem_take(expansion->reader, sizeof *kept);
    if (!kept) {
        return false;
    }
    *kept = origin;
    struct gem_scanner scanner = {text.start, text.start + text.size, {kept, line}};
    bool ok = expand(expansion, &scanner, NULL);
    gem_tree_leave(&expansion->tree, kept);
    return ok;
}

/// NULL if the reader is stopped.
static const char *take_name(struct expansion *expansion, struct gem_token token, const char *what)
{
    if (token.kind != GEM_STRING && token.kind != GEM_WORD) {
        gem_refuse_token(expansion->reader, token, what);
        return NULL;
    }
    return gem_token_value(expansion->reader, token);
}

static bool include(struct expansion *expansion, struct gem_scanner *scanner,
                    struct gem_place place)
{
    struct gem_token path = gem_scan(scanner);
    if (path.kind != GEM_STRING) {
        return gem_refuse_token(expansion->reader, path, "a path in quotes");
    }
    const char *written = gem_copy(expansion->reader, gem_token_inside(path));
    const struct gem_file *file = written ? gem_file_named(expansion->roots, place, written) : NULL;
    if (!file) {
        return false;
    }
    struct gem_text text = file->text;
    return apply_arguments(expansion->reader, scanner, place, &text) &&
           insert(expansion, (struct gem_origin){file, .cause = place}, text, 1);
}

static bool define(struct expansion *expansion, struct gem_scanner *scanner,
                   struct gem_token opening)
{
    const char *name = take_name(expansion, gem_scan(scanner), "the macro's name");
    struct gem_scanner body = *scanner;
    if (!name || !gem_scan_past(expansion->reader, scanner, opening)) {
        return false;
    }
    struct macro *macro = gem_table_add(expansion->reader, &expansion->macros, name, sizeof *macro);
    if (macro) {
        *macro = (struct macro){name, {body.at, (size_t)(scanner->at - 1 - body.at)}, body.place};
        expansion->reader->definitions++;
    }
    return macro;
}

static bool call(struct expansion *expansion, struct gem_scanner *scanner, struct gem_token token)
{
    struct gem_reader *reader = expansion->reader;
    const char *name = gem_token_value(reader, token);
    if (!name) {
        return false;
    }
    const struct macro *macro = gem_table_find(&expansion->macros, name);
    if (!macro) {
        const char *meant = fsm_suggest(name, expansion->macros.names, expansion->macros.count);
        return gem_stop(reader, token.place, FSM_ERROR_UNKNOWN, "unknown macro \"%.80s\"; %s%s%s",
                        name, meant ? "did you mean \"" : "it must be defined before it is called",
                        meant ? meant : "", meant ? "\"?" : "");
    }
    if (++reader->calls > GEM_MAX_CALLS) {
        return gem_stop(reader, token.place, FSM_ERROR_LIMIT, "there are more than %d macro calls",
                        GEM_MAX_CALLS);
    }
    struct gem_text body = macro->body;
    struct gem_origin origin = {macro->place.origin->file, macro->name, token.place};
    return gem_spend(reader, token.place, body.size) &&
           apply_arguments(reader, scanner, token.place, &body) &&
           insert(expansion, origin, body, macro->place.line);
}

static bool is_on(const char *const *modes, const char *name)
{
    while (modes && *modes && strcmp(*modes, name) != 0) {
        modes++;
    }
    return modes && *modes;
}

static bool choose(struct expansion *expansion, struct gem_scanner *scanner,
                   struct gem_token opening)
{
    if (expansion->mod == opening.place.origin) {
        return gem_stop(expansion->reader, opening.place, FSM_ERROR_SOURCE,
                        "one (mod ...) cannot be nested in another");
    }
    struct gem_token token = gem_scan(scanner);
    bool is_negated = gem_token_is(token, "not");
    const char *name = take_name(expansion, is_negated ? gem_scan(scanner) : token, "a game mode");
    if (!name) {
        return false;
    }
    if (is_on(expansion->modes, name) == is_negated) {
        return gem_scan_past(expansion->reader, scanner, opening);
    }
    const struct gem_origin *outer = expansion->mod;
    expansion->mod = opening.place.origin;
    bool ok = expand(expansion, scanner, &opening);
    expansion->mod = outer;
    return ok;
}

/// The result is a decimal, which no key of a machine takes. So its operands are checked, but its
/// value is never needed.
static bool calculate(struct expansion *expansion, struct gem_scanner *scanner,
                      struct gem_token opening)
{
    expansion->sums++;
    bool ok = expand(expansion, scanner, &opening);
    expansion->sums--;
    struct gem_text text = {opening.text.start, (size_t)(scanner->at - opening.text.start)};
    return ok && emit(expansion, (struct gem_token){GEM_DECIMAL, text, opening.place});
}

static bool obey(struct expansion *expansion, struct gem_scanner *scanner, struct gem_token opening)
{
    struct gem_token verb = gem_scan(scanner);
    if (verb.kind == GEM_STRING) {
        return call(expansion, scanner, verb);
    }
    if (gem_token_is(verb, "include")) {
        return include(expansion, scanner, opening.place);
    }
    if (gem_token_is(verb, "define")) {
        return define(expansion, scanner, opening);
    }
    if (gem_token_is(verb, "mod")) {
        return choose(expansion, scanner, opening);
    }
    if (verb.kind == GEM_STRAY && *verb.text.start && strchr("+-*/", *verb.text.start)) {
        return calculate(expansion, scanner, opening);
    }
    return gem_refuse_token(expansion->reader, verb,
                            "include, define, mod, an operator or a macro's name in quotes");
}

static bool descend(struct expansion *expansion, struct gem_scanner *scanner,
                    struct gem_token opening)
{
    if (expansion->depth == GEM_MAX_DEPTH) {
        return gem_stop(expansion->reader, opening.place, FSM_ERROR_LIMIT,
                        "macros, includes and other instructions are nested more than %d deep%s",
                        GEM_MAX_DEPTH,
                        opening.place.origin->macro ? "; does a macro call itself?" : "");
    }
    expansion->depth++;
    bool ok = obey(expansion, scanner, opening);
    expansion->depth--;
    return ok;
}

/// Goes on to the ) that matches `opening`, or with none to the end of the text.
static bool expand(struct expansion *expansion, struct gem_scanner *scanner,
                   const struct gem_token *opening)
{
    struct gem_reader *reader = expansion->reader;
    for (bool ok = true; ok;) {
        struct gem_token token = gem_scan(scanner);
        switch (token.kind) {
        case GEM_END:
            return !opening ||
                   gem_stop(reader, opening->place, FSM_ERROR_SOURCE, "this ( is never closed");
        case GEM_INSTRUCTION_END:
            if (opening) {
                return true;
            }
            break; // A stray one is ignored, as in the games.
        case GEM_INSTRUCTION:
            ok = descend(expansion, scanner, token);
            break;
        case GEM_DISABLED:
            ok = gem_scan_past(reader, scanner, token);
            break;
        case GEM_OPEN_STRING:
        case GEM_STRAY:
            return gem_refuse_token(reader, token, "a value");
        default:
            ok = emit(expansion, token);
        }
    }
    return false;
}

const struct gem_node *gem_expand(struct gem_roots *roots, const struct gem_file *file,
                                  struct gem_place cause, const char *const *modes)
{
    struct expansion expansion = {roots->reader, roots, modes, .macros.exact = true};
    bool ok = gem_tree_begin(&expansion.tree, roots->reader, cause) &&
              insert(&expansion, (struct gem_origin){file, .cause = cause}, file->text, 1) &&
              gem_tree_finish(&expansion.tree);
    return ok ? expansion.tree.root : NULL;
}
