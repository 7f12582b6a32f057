#include "tests/conformance/figures.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT(text, format)                       \
    do {                                           \
        va_list args;                              \
        va_start(args, format);                    \
        vsnprintf(text, MAX_PHRASE, format, args); \
        va_end(args);                              \
    } while (0)

_Noreturn void die(const char *format, ...)
{
    char text[MAX_PHRASE];
    FORMAT(text, format);
    fprintf(stderr, "conformance: %s\n", text);
    exit(EXIT_FAILURE);
}

bool figures_read(struct figures *figures, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        return false;
    }
    char *text = figures->text;
    text[fread(text, 1, sizeof figures->text - 1, file)] = '\0';
    fclose(file);
    for (const char *in = text; *in; in++) {
        if (*in != '`' && !(*in == ',' && isdigit((unsigned char)in[1]))) {
            *text++ = *in;
        }
    }
    *text = '\0';
    return true;
}

bool row_next(struct row *row)
{
    const char *at = row->next;
    if (*at != '|') {
        return false;
    }
    *row = (struct row){0};
    for (int i = 0; *at == '|' && i < MAX_CELLS; i++) {
        at += 1 + strspn(at + 1, " ");
        int size = (int)strcspn(at, "|\n");
        snprintf(row->cells[i], MAX_PHRASE, "%.*s", size - (size && at[size - 1] == ' '), at);
        at += size;
    }
    row->next = at + (*at == '\n');
    return strncmp(row->cells[0], "---", 3) != 0 || row_next(row);
}

struct row figures_table(const struct figures *figures, const char *phrase)
{
    const char *at = strstr(figures->text, phrase);
    at = at ? strstr(at, "\n|") : NULL;
    if (!at) {
        die("the README has no table after \"%s\"", phrase);
    }
    struct row row = {.next = at + 1};
    row_next(&row);
    return row;
}

static const char *judge(struct figures *figures, bool matches)
{
    ++*(matches ? &figures->matched : &figures->differed);
    return matches ? "  ok    " : "FAILED  ";
}

void expect_text(struct figures *figures, const char *label, const char *expected,
                 const char *format, ...)
{
    char found[MAX_PHRASE];
    FORMAT(found, format);
    bool matches = strcmp(found, expected) == 0;
    printf("%s%s: %s%s%s\n", judge(figures, matches), label, found, matches ? "" : "; expected ",
           matches ? "" : expected);
}

/// A line break in the text is as good as a space.
static bool begins_with(const char *text, const char *words)
{
    while (*words && (*text == *words || (*text == '\n' && *words == ' '))) {
        text++;
        words++;
    }
    return !*words && !isalnum((unsigned char)*text) && *text != ',';
}

void expect_within(struct figures *figures, const char *text, const char *format, ...)
{
    char found[MAX_PHRASE];
    FORMAT(found, format);
    while (*text && !begins_with(text, found)) {
        text++;
    }
    printf("%s%s%s\n", judge(figures, *text), found, *text ? "" : "; the README says otherwise");
}

void names_note(struct names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return;
        }
    }
    if (names->count == sizeof names->items / sizeof *names->items) {
        die("a list that begins with %s is far too long", names->items[0]);
    }
    snprintf(names->items[names->count++], sizeof *names->items, "%s", name);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(a, b);
}

void names_sort(struct names *names)
{
    qsort(names->items, names->count, sizeof *names->items, by_name);
}

const char *names_phrase(struct names *names, const char *last)
{
    size_t used = 0;
    for (size_t i = 0; i < names->count && used < MAX_PHRASE; i++) {
        const char *joint = i == 0 ? "" : i + 1 < names->count ? ", " : last;
        used += (size_t)snprintf(names->phrase + used, MAX_PHRASE - used, "%s%s", joint,
                                 names->items[i]);
    }
    return names->count ? names->phrase : "none";
}
