// Files of every format as people save and paste them.
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <stdio.h>
#include <string.h>

#define NBSP "\u00a0"
#define SAMPLE "tests/samples/version-1.fsm"

/// Has the command read the file in the way that its name calls for, and returns all that it said.
static const char *said_of(const char *name, const char *bytes, size_t size)
{
    static const char script[] =
        "exec 2>&1; case $2 in *.map) $1 run follower --seconds 1 --server \"arena:$2\";; "
        "*.experiment) $1 match \"$2\" --db \"$2.db\";; *.txt) $1 step " SAMPLE " <\"$2\";; "
        "*) $1 check \"$2\";; esac";
    const char *path = scratch_write_bytes(name, bytes, size);
    return process_run(ARGS("sh", "-c", script, "sh", BOTWRIGHT, path), NULL).out;
}

static void expect_said(const char *name, const char *text, const char *words)
{
    const char *said = said_of(name, text, strlen(text));
    ASSERT_CONTAINS(said, words);
}

FSM_TEST(a_character_that_only_looks_right_is_named)
{
    expect_said("a.fsm", "-- \u201cquoted\u201d\nreturn" NBSP "{}",
                ":2: error: unexpected symbol near '<\\194>'; the line has a no-break space");
    expect_said("a.fsm", "return { initialState = \u201cA\u201d }", "has a curly quote");
    expect_said("a.fsm", "return \u22121", "has a typographic dash");
    expect_said("a.fsm", "local gr\u00fcn", "outside strings and comments, only ASCII is read");
    expect_said("a.def", "{FSM\n" NBSP "}", "has a no-break space");
    expect_said("a.def", "{FSM \u201ca\u201d}", "has a curly quote");
    expect_said("a.def", "{FSM \ufeff}", "has an invisible character");
    expect_said("a.scxml", "<scxml><state" NBSP "id='a'/></scxml>", "has a no-break space");
    expect_said("a.scxml", "<scxml><state id=\u2018a\u2019/></scxml>", "has a curly quote");
    expect_said("a.scxml", "<scxml>" NBSP "<state id='a'/></scxml>", "has a no-break space");
    expect_said("a.map", "S" NBSP "+", "a no-break space");
    expect_said("a.experiment", "bot guard\ngames" NBSP "4", "has a no-break space");
    expect_said("a.txt", "step" NBSP "1", "has a no-break space");
}

FSM_TEST(such_a_character_is_not_blamed_for_another_fault)
{
    const char *const files[][2] = {
        {"a.fsm", "return { '" NBSP "' = }"},
        {"a.experiment", "title a" NBSP "b\ngames many"},
        {"a.txt", "\ufeffwalk"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *said = said_of(files[i][0], files[i][1], strlen(files[i][1]));
        ck_assert_msg(strstr(said, ":1: error") || strstr(said, ":2: games"), "%s", said);
        ck_assert_msg(!strstr(said, "the line has"), "%s", said);
    }
}

FSM_TEST(utf_16_is_read_in_a_chart_and_elsewhere_the_message_says_how_to_save_it)
{
    const char *const files[][3] = {
        {"a.scxml", "<?xml version='1.0'?><scxml><state id='a'/></scxml>", "1 state"},
        {"a.fsm", "return {}", "save it as UTF-8"},
        {"a.def", "{FSM}", "save it as UTF-8"},
        {"a.map", "; a map\nS+", "save it as UTF-8"},
        {"a.experiment", "bot guard", "save it as UTF-8"},
        {"a.txt", "states\r\n", "save it as UTF-8"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        char wide[128] = "\xff\xfe";
        size_t size = 2;
        for (const char *c = files[i][1]; *c; c++, size += 2) {
            wide[size] = *c;
        }
        const char *marked = said_of(files[i][0], wide, size);
        const char *bare = said_of(files[i][0], wide + 2, size - 2);
        ASSERT_CONTAINS(marked, files[i][2]);
        ASSERT_CONTAINS(bare, files[i][2]);
    }
}

FSM_TEST(a_console_script_may_have_any_line_ends)
{
    const char *machine = scratch_write("a.fsm", "return {initialState='A', states={{name='A'}}}");
    struct process run =
        process_run(ARGS(BOTWRIGHT, "step", machine), "# a comment\rstates\r\n\rstates\n\nwalk\r");
    ck_assert_str_eq(run.out, "A\nA\n");
    ASSERT_CONTAINS(run.err, "<stdin>:6: error: unknown command \"walk\"");
}

FSM_TEST_WITHIN(an_extension_may_be_in_capitals, 60)
{
    expect_said("a.FSMBIN", "damaged", "image");
    const char *chart = scratch_write("A.SCXML", "<scxml datamodel='c'><state id='a'><onentry>"
                                                 "<log expr='6 * 7'/></onentry></state></scxml>");
    struct process run = process_run(
        ARGS(BOTWRIGHT, "run", "follower", "--machine", chart, "--seconds", "0.1"), NULL);
    ASSERT_CONTAINS(run.err, "42\n");
}
