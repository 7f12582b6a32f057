// Follows pages of the manual as a reader would, in a folder that has only the build in it.
//
// A code block whose opening line names a file is saved under that name, an `sh` block is run, and
// an `output` block must be what the one before it printed.
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Libraries built with a sanitizer need it in whatever links them.
static const char shell[] = "cd \"$1\"; sanitize=$2; cc() { command cc -Wall -Werror "
                            "${sanitize:+-fsanitize=$sanitize} \"$@\"; }; "
                            "set -e; eval \"$3\"";

static struct process follow_block(const char *label, const char *text, struct process last)
{
    const char *file = strchr(label, ' ');
    if (file) {
        scratch_write(file + 1, text);
    } else if (strcmp(label, "sh") == 0) {
        last = process_run(ARGS("sh", "-c", shell, "sh", scratch_path("."), SANITIZE, text), NULL);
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
    char build[PATH_MAX];
    ck_assert_ptr_nonnull(realpath(BUILD_DIR, build));
    ck_assert_int_eq(symlink(build, scratch_path("build")), 0);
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

FSM_TEST_WITHIN(the_herd_runs_as_shown, 60)
{
    follow("docs/crowds.md");
}

FSM_TEST_WITHIN(the_tutorial_leads_to_a_tested_bot_that_plays, 60)
{
    struct process game = follow("docs/tutorial.md");
    ASSERT_CONTAINS(game.out, "sentry played 180.0 s");
    ASSERT_CONTAINS(game.err, "killed Wanderer");
    ASSERT_CONTAINS(game.err, "picked up health");
}

FSM_TEST_WITHIN(the_engine_runs_alone, 60)
{
    follow("docs/machines.md");
}

FSM_TEST(links_lead_somewhere)
{
    glob_t pages;
    ck_assert_int_eq(glob("README.md", 0, NULL, &pages), 0);
    ck_assert_int_eq(glob("docs/*.md", GLOB_APPEND, NULL, &pages), 0);
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        for (const char *at = scratch_read(pages.gl_pathv[i], NULL); (at = strstr(at, "]("));) {
            char path[PATH_MAX];
            at += strlen("](");
            snprintf(path, sizeof path, "%s/%.*s", i ? "docs" : ".", (int)strcspn(at, "#)"), at);
            ck_assert_msg(!strncmp(at, "http", 4) || !access(path, F_OK), "%s links to %s",
                          pages.gl_pathv[i], path);
        }
    }
    globfree(&pages);
}

FSM_TEST_WITHIN(a_game_loads_an_image_with_no_lua_linked, 60)
{
    follow("docs/data.md");
}

FSM_TEST_WITHIN(a_chart_becomes_a_program, 60)
{
    follow("docs/scxml.md");
}

FSM_TEST(a_gem_file_gives_its_route)
{
    follow("docs/gem.md");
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
