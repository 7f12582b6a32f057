// Holds the table in docs/limits.md to the tests.
//
// Each row ends in a comment that names its tests, with "; " between them. They must exist, and
// hold each figure of the row's limit, unless that is marked as not tested at its edge.
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <glob.h>
#include <string.h>

#define NOT_AT_THE_EDGE "\u2021"
#define DIGITS "0123456789"

static const char *read_tests(void)
{
    glob_t files;
    ck_assert_int_eq(glob("tests/browser/*.mjs", 0, NULL, &files), 0);
    ck_assert_int_eq(glob("tests/*/*_test.c", GLOB_APPEND, NULL, &files), 0);
    ck_assert_int_eq(glob("tests/*/*/*_test.c", GLOB_APPEND, NULL, &files), 0);
    size_t total = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        total += strlen(scratch_read(files.gl_pathv[i], NULL));
    }
    char *all = scratch_memory(total + 1), *end = all;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        end = stpcpy(end, scratch_read(files.gl_pathv[i], NULL));
    }
    globfree(&files);
    return all;
}

/// From its heading to its closing brace; NULL if there is no such test.
static const char *source_of(const char *tests, const char *name)
{
    for (const char *const *form = ARGS("\nFSM_TEST(%s)", "\nFSM_TEST_WITHIN(%s,", "\ntest(\"%s\"");
         *form; form++) {
        const char *start = strstr(tests, text_format(*form, name));
        if (start) {
            return text_format("%.*s", (int)(strstr(start, "\n}") - start), start);
        }
    }
    return NULL;
}

/// The next figure, less the commas between its thousands. NULL if there is none.
static const char *take_figure(const char **text, bool has_commas)
{
    const char *at = *text + strcspn(*text, DIGITS);
    char *figure = scratch_memory(strspn(at, DIGITS ".,") + 1), *end = figure;
    for (; *at; at++) {
        bool is_within = at[1] && strchr(DIGITS, at[1]);
        if (strchr(DIGITS, *at) || (*at == '.' && is_within)) {
            *end++ = *at;
        } else if (!(*at == ',' && is_within && has_commas)) {
            break;
        }
    }
    *text = at;
    return *figure ? figure : NULL;
}

static bool has_figure(const char *source, const char *wanted)
{
    const char *figure;
    while ((figure = take_figure(&source, false)) && strcmp(figure, wanted) != 0) {
    }
    return figure;
}

/// What is wrong with a row, or "".
static const char *fault_in(const char *row, const char *tests)
{
    const char *comment = strstr(row, "<!-- ");
    const char *end = comment ? strstr(comment, " -->") : NULL;
    if (!end || text_count(row, " | ") != 2) {
        return "it needs three cells, and its tests in a comment";
    }
    const char *sources = "";
    for (const char *name = comment + strlen("<!-- "); name < end;) {
        const char *next = strstr(name, "; ");
        const char *wanted = text_format("%.*s", (int)((next ? next : end) - name), name);
        const char *source = source_of(tests, wanted);
        if (!source) {
            return text_format("there is no test \"%s\"", wanted);
        }
        sources = text_format("%s%s", sources, source);
        name = next ? next + strlen("; ") : end;
    }
    const char *cell = strstr(row, " | ") + strlen(" | ");
    const char *limit = text_format("%.*s", (int)strcspn(cell, "|"), cell);
    bool is_at_edge = !strstr(limit, NOT_AT_THE_EDGE);
    for (const char *figure; is_at_edge && (figure = take_figure(&limit, true));) {
        if (!has_figure(sources, figure)) {
            return text_format("its tests do not have the figure %s", figure);
        }
    }
    return *sources ? "" : "it names no test";
}

FSM_TEST(every_limit_has_tests_that_hold_its_figures)
{
    const char *tests = read_tests();
    char *table = strstr(scratch_read("docs/limits.md", NULL), "|---|---|---|\n");
    ck_assert_ptr_nonnull(table);
    const char *faults = "";
    size_t count = 0;
    for (char *row = strtok(strchr(table, '\n'), "\n"); row; row = strtok(NULL, "\n")) {
        if (*row == '|' && strncmp(row, "| **", strlen("| **")) != 0) {
            const char *fault = fault_in(row, tests);
            faults = *fault ? text_format("%s\n%.40s: %s", faults, row, fault) : faults;
            count++;
        }
    }
    ck_assert_msg(!*faults, "%.1500s", faults);
    ck_assert_uint_gt(count, 0);
}

FSM_TEST(a_row_that_has_drifted_is_found)
{
    const char *tests = "\nFSM_TEST(hats)\n{\n    wear(1024, 0.5);\n}\nwear(7);";
    const char *const cases[][2] = {
        {"| Hats | 0.5 to 1,024 | Refused <!-- hats --> |", ""},
        {"| Hats | 7 " NOT_AT_THE_EDGE " | Refused <!-- hats --> |", ""},
        {"| Hats | 7 | Refused <!-- hats --> |", "its tests do not have the figure 7"},
        {"| Hats | 102 | Refused <!-- hats --> |", "its tests do not have the figure 102"},
        {"| Hats | 1,024 | Refused <!-- hats; hat --> |", "there is no test \"hat\""},
        {"| Hats | 1,024 | Refused |", "it needs three cells, and its tests in a comment"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *fault = fault_in(cases[i][0], tests);
        ck_assert_str_eq(fault, cases[i][1]);
    }
}
