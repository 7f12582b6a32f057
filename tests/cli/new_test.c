#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct process start_project(const char *folder)
{
    return process_run(ARGS(BOTWRIGHT, "new", scratch_path(folder)), NULL);
}

/// Runs make as a user would, and not as a part of the make that runs this test.
static struct process make(const char *folder, const char *target, const char *variable)
{
    static const char script[] =
        "unset MAKEFLAGS MAKELEVEL CK_RUN_CASE CK_RUN_SUITE; sanitize=$1; shift; "
        "exec make CFLAGS=\"-Wall -Werror ${sanitize:+-fsanitize=$sanitize}\" -C \"$@\"";
    struct process made = process_run(
        ARGS("sh", "-c", script, "sh", SANITIZE, scratch_path(folder), target, variable), NULL);
    ck_assert_msg(!strstr(made.err, "warning"), "%.1500s", made.err);
    return made;
}

FSM_TEST_WITHIN(a_new_project_passes_its_tests_and_plays, 60)
{
    ck_assert_int_eq(start_project("bots/2nd café-bot").status, 0);
    struct process tests = make("bots/2nd café-bot", "test", NULL);
    ck_assert_msg(tests.status == 0, "%.700s%.700s", tests.out, tests.err);
    ASSERT_CONTAINS(tests.out, "100%: Checks: 3");

    struct process game = make("bots/2nd café-bot", "run", "ARGS=--server arena:warren");
    ck_assert_msg(game.status == 0, "%.1500s", game.err);
    ASSERT_CONTAINS(game.out, "2nd_café-bot played 60.0 s on warren");
    ASSERT_CONTAINS(game.err, "picked up");
    ASSERT_CONTAINS(game.err, "collect -> watch: seeing a player");
}

FSM_TEST_WITHIN(a_test_that_is_added_runs_and_can_fail_the_project, 60)
{
    ck_assert_int_eq(start_project("check").status, 0);
    scratch_write("check/more_test.c",
                  "#include <botwright/fsm/check.h>\nFSM_TEST(fails) { ck_abort(); }\n");
    struct process tests = make("check", "test", NULL);
    ck_assert_int_ne(tests.status, 0);
    ASSERT_CONTAINS(tests.out, "Checks: 4, Failures: 1");
}

FSM_TEST(any_folder_gives_a_name)
{
    static const char *const names[][2] = {
        {"sentry/", "sentry"},
        {"int", "int"},
        {"newbot", "newbot"},
        {"states", "states_bot"},
        {"Makefile", "Makefile_bot"},
        {"my test", "my_test_bot"},
        {"-.a \"b\" $(c)\n", "a_b_c"},
        {"???", "bot"},
        {"ééééééééééééééééééééééééééééééééééééééééé", "ééééééééééééééééééééééééééééé"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        ck_assert_int_eq(start_project(names[i][0]).status, 0);
        char path[PATH_MAX];
        char field[128];
        snprintf(path, sizeof path, "%s/%s.c", names[i][0], names[i][1]);
        snprintf(field, sizeof field, ".name = \"%s\",", names[i][1]);
        ASSERT_CONTAINS(scratch_read(scratch_path(path), NULL), field);
    }
}

FSM_TEST(what_is_there_is_left_alone)
{
    ck_assert_int_eq(mkdir(scratch_path("taken"), 0777), 0);
    const char *mine = scratch_write("taken/states.c", "mine");
    struct process refused = start_project("taken");
    ck_assert_int_eq(refused.status, 1);
    ASSERT_CONTAINS(refused.err, "taken already holds states.c");

    refused = start_project("taken/states.c");
    ck_assert_int_eq(refused.status, 1);
    ASSERT_CONTAINS(refused.err, "Not a directory");
    ck_assert_str_eq(scratch_read(mine, NULL), "mine");
    ck_assert_int_ne(access(scratch_path("taken/Makefile"), F_OK), 0);
}

FSM_TEST(an_empty_repository_is_no_obstacle)
{
    ck_assert_int_eq(mkdir(scratch_path("fresh"), 0777), 0);
    ck_assert_int_eq(mkdir(scratch_path("fresh/.git"), 0777), 0);
    ck_assert_int_eq(start_project("fresh/.").status, 0);
    ASSERT_CONTAINS(scratch_read(scratch_path("fresh/README.md"), NULL), "# fresh\n");
    ASSERT_CONTAINS(scratch_read(scratch_path("fresh/.gitignore"), NULL), "/build/");
}

FSM_TEST(a_command_that_is_on_the_path_is_called_by_its_name)
{
    char build[PATH_MAX];
    ck_assert_ptr_nonnull(realpath(BUILD_DIR, build));
    setenv("PATH", build, 1);
    ck_assert_int_eq(start_project("portable").status, 0);
    ASSERT_CONTAINS(scratch_read(scratch_path("portable/Makefile"), NULL),
                    "BOTWRIGHT ?= botwright\n");
}

FSM_TEST(a_command_that_only_a_relative_path_finds_is_called_in_full)
{
    char build[PATH_MAX];
    ck_assert_ptr_nonnull(realpath(BUILD_DIR, build));
    ck_assert_int_eq(chdir(build), 0);
    setenv("PATH", ".", 1);
    const char *folder = scratch_path("near");
    ck_assert_int_eq(process_run(ARGS("./botwright", "new", folder), NULL).status, 0);
    ASSERT_CONTAINS(scratch_read(scratch_path("near/Makefile"), NULL), "BOTWRIGHT ?= /");
}
