// Follows pages of the manual as a reader would, in an empty folder and with the build on the path.
//
// A code block whose opening line names a file is saved under that name, an `sh` block is run, and
// an `output` block must be what the one before it printed.
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The link `.here` keeps the reader's folder from one block to the next. Libraries built with a
// sanitizer need it in whatever links them.
static const char shell[] =
    "root=$1 build=$2 strict=\"-Wall -Werror ${3:+-fsanitize=$3}\"; cd -P \"$root/.here\"; "
    "export PATH=\"$build:$PATH\" PKG_CONFIG_PATH=\"$build/pkgconfig\"; "
    "unset MAKEFLAGS MAKELEVEL CK_RUN_CASE CK_RUN_SUITE; "
    "cc() { command cc $strict \"$@\"; }; make() { command make CFLAGS=\"$strict\" \"$@\"; }; "
    "set -e; eval \"$4\"; ln -sfn \"$PWD\" \"$root/.here\"";

static char build[PATH_MAX];

static struct process follow_block(const char *label, const char *text, struct process last)
{
    const char *file = strchr(label, ' ');
    if (file) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, ".here/%s", file + 1);
        scratch_write(path, text);
    } else if (strcmp(label, "sh") == 0) {
        last = process_run(ARGS("sh", "-c", shell, "sh", scratch_path("."), build, SANITIZE, text),
                           NULL);
        ck_assert_msg(last.status == 0, "%s%.800s%.800s", text, last.out, last.err);
        ck_assert_msg(!strstr(last.err, "warning"), "%s%.1500s", text, last.err);
    } else if (strcmp(label, "output") == 0) {
        ck_assert_pstr_eq(last.out, text);
    }
    return last;
}

/// Returns the page's last command.
static struct process follow(const char *page)
{
    ck_assert_ptr_nonnull(realpath(BUILD_DIR, build));
    ck_assert_int_eq(symlink(".", scratch_path(".here")), 0);
    struct process last = {0};
    char *at = (char *)scratch_read(page, NULL);
    while ((at = strstr(at, "\n```"))) {
        char *label = at + strlen("\n```");
        char *text = strchr(label, '\n');
        char *end = strstr(text, "\n```\n");
        ck_assert_ptr_nonnull(end);
        *text = end[1] = '\0';
        last = follow_block(label, text + 1, last);
        at = end + strlen("\n```");
    }
    ck_assert_ptr_nonnull(last.out);
    return last;
}

FSM_TEST_WITHIN(the_unit_with_requests_runs_as_shown, 60)
{
    follow("docs/requests.md");
}

FSM_TEST_WITHIN(players_are_compared_as_shown, 60)
{
    follow("docs/people.md");
}

FSM_TEST_WITHIN(the_herd_runs_as_shown, 60)
{
    follow("docs/crowds.md");
}

FSM_TEST_WITHIN(the_tutorial_leads_to_a_tested_bot_that_plays, 60)
{
    follow("docs/tutorial.md");
    struct process game = follow_block(
        "sh", "botwright run . --server replay:game.rec; make -s test", (struct process){0});
    ASSERT_CONTAINS(game.out, "sentry played 180.0 s");
    ASSERT_CONTAINS(game.out, "100%: Checks: 3,");
    ASSERT_CONTAINS(game.err, "killed Wanderer");
    ASSERT_CONTAINS(game.err, "picked up health");
}

FSM_TEST_WITHIN(the_engine_runs_alone, 60)
{
    follow("docs/machines.md");
}

FSM_TEST_WITHIN(a_game_loads_an_image_with_no_lua_linked, 60)
{
    follow("docs/data.md");
}

FSM_TEST(a_machine_file_draws_its_chances_as_shown)
{
    follow("docs/fsm-format.md");
}

FSM_TEST_WITHIN(a_sub_machine_is_used_twice_as_shown, 60)
{
    ASSERT_CONTAINS(follow("docs/sub-machines.md").out, "Pick.Fetch");
}

FSM_TEST_WITHIN(a_chart_becomes_a_program, 60)
{
    follow("docs/scxml.md");
}

FSM_TEST(a_gem_file_gives_its_route)
{
    follow("docs/gem.md");
}

FSM_TEST_WITHIN(a_bot_of_one_state_plays_as_shown, 60)
{
    follow("docs/bots.md");
}

FSM_TEST_WITHIN(a_state_is_tested_as_shown, 60)
{
    follow("docs/testing.md");
}

FSM_TEST_WITHIN(a_recorded_game_is_studied_as_shown, 60)
{
    follow("docs/why.md");
}

FSM_TEST_WITHIN(an_experiment_leads_to_a_page_and_a_recording, 60)
{
    ASSERT_CONTAINS(follow("docs/experiments.md").out, "guard played 120.0 s");
    ASSERT_CONTAINS(scratch_read(scratch_path("guard.html"), NULL), "<svg");
}

FSM_TEST_WITHIN(a_bot_of_ready_states_wins, 60)
{
    ASSERT_CONTAINS(follow("docs/toolbox.md").out, "scrapper played 300.0 s on yard: won");
}

FSM_TEST(a_chart_with_scripts_runs_as_shown)
{
    follow("docs/ecmascript.md");
}

FSM_TEST_WITHIN(a_game_in_a_plugin_is_played_and_keeps_the_contract, 60)
{
    scratch_write("laser_tag.c", scratch_read("examples/laser_tag.c", NULL));
    follow("docs/connectors.md");
}

FSM_TEST_WITHIN(a_ported_bot_wins, 60)
{
    ASSERT_CONTAINS(follow("docs/pogamut.md").out, "ported played 120.0 s on yard: won");
}

FSM_TEST_WITHIN(a_course_leads_to_standings_and_pages, 90)
{
    ASSERT_CONTAINS(follow("docs/course.md").out, "cem");
    ASSERT_CONTAINS(scratch_read(scratch_path("pages/ann/index.html"), NULL), "lost.html");
}
