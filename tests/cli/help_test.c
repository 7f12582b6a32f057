#include "lab/common/version.h"
#include "tests/support/process.h"

#include <botwright/fsm/check.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>

FSM_TEST(the_version_is_the_release)
{
    struct process version = process_run(ARGS(BOTWRIGHT, "--version"), NULL);
    ck_assert_int_eq(version.status, 0);
    ck_assert_str_eq(version.out, "botwright " BOTWRIGHT_VERSION "\n");
}

/// The example must be of this command, and use no option that the help does not list.
static void expect_help_with_example(const char *command)
{
    struct process help = process_run(ARGS(BOTWRIGHT, command, "--help"), NULL);
    ck_assert_int_eq(help.status, 0);
    ck_assert_str_eq(help.out, process_run(ARGS(BOTWRIGHT, "help", command), NULL).out);

    char start[64];
    snprintf(start, sizeof start, "\nExample: botwright %s ", command);
    ASSERT_CONTAINS(help.out, start);
    const char *example = strstr(help.out, start) + strlen(start);
    ck_assert_msg(isalnum((unsigned char)*example), "%s has the example %s", command, example);
    for (const char *at = example; (at = strstr(at, " --")); at++) {
        char option[64];
        snprintf(option, sizeof option, " %.*s ", (int)strcspn(at + 1, " \n"), at + 1);
        const char *row = strstr(help.out, option);
        ck_assert_msg(row && row < example, "%s has no option%s", command, option);
    }
}

FSM_TEST(every_command_has_help_with_an_example)
{
    int count = 0;
    const char *overview = process_run(ARGS(BOTWRIGHT, "--help"), NULL).out;
    for (const char *row = overview; (row = strstr(row, "\n  ")); row++) {
        char command[32];
        if (sscanf(row, " %31[a-z]", command) == 1) {
            expect_help_with_example(command);
            count++;
        }
    }
    ck_assert_int_ge(count, 16);
}
