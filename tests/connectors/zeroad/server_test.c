// Starting a private game, with a script in its place.
#include "lab/common/file_kind.h"
#include "tests/support/scratch.h"
#include "tests/support/zeroad.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/// Returns why the bot could not join, having checked that no folder is left.
static bot_error fail_with(const char *script, const char *url, bot_join_options options)
{
    const char *program = scratch_write("game", script);
    ck_assert(chmod(program, 0755) == 0 && chmod(scratch_path("."), 0755) == 0);
    setenv(ZA_PROGRAM_VARIABLE, program, 1);
    setenv("TMPDIR", scratch_path("."), 1);
    bot_error error;
    ck_assert(bot_connect(url, &options, &(bot_connector){0}, &error));
    glob_t folders;
    ck_assert_int_eq(glob(scratch_path("botwright-*"), 0, NULL, &folders), GLOB_NOMATCH);
    return error;
}

FSM_TEST(a_missing_game_names_its_package)
{
    setenv(ZA_PROGRAM_VARIABLE, scratch_path("nothing"), 1);
    bot_error error;
    ck_assert_int_eq(bot_connect("zeroad:", NULL, &(bot_connector){0}, &error),
                     BOT_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(error.message, "install the package 0ad");
}

FSM_TEST(a_crash_is_reported_with_its_signal_and_the_games_own_words)
{
    bot_error error = fail_with("#!/bin/sh\necho 'ERROR: no data'\nkill -KILL $$\n",
                                "zeroad:archers", (bot_join_options){0});
    ck_assert_int_eq(error.status, BOT_ERROR_CLOSED);
    ASSERT_CONTAINS(error.message, "died of signal 9 (Killed); it printed \"ERROR: no data\"");
}

FSM_TEST(the_game_has_a_home_but_neither_roots_rights_nor_our_environment)
{
    setenv("XDG_DATA_HOME", "/elsewhere", 1);
    const char *log = scratch_path("log");
    bot_error error = fail_with("#!/bin/sh\necho \"ids $(id -u) $(id -G), data '$XDG_DATA_HOME'\"\n"
                                "cat ~/.local/share/0ad/mods/*/maps/scenarios/*.xml\n"
                                "mkdir ~/.config && exit 3\n",
                                "zeroad:mixed", (bot_join_options){.game.log_path = log});
    ASSERT_CONTAINS(error.message, "exited with status 3");
    const char *printed = scratch_read(log, NULL);
    ASSERT_CONTAINS(printed, geteuid() == 0 ? "ids 65534 65534, data ''" : ", data ''");
    ASSERT_CONTAINS(printed, "<Template>units/pers/infantry_archer_b</Template><Player>2</Player>");
}

FSM_TEST(a_log_is_known_for_ours_and_outlasts_a_game_that_fails_to_start)
{
    bot_join_options options = {.game.log_path = scratch_path("log")};
    fail_with("#!/bin/sh\necho first\n", "zeroad:archers", options);
    ck_assert_int_eq(file_kind_of(options.game.log_path), FILE_SERVER_LOG);
    fail_with("#!/bin/sh\necho second\n", "zeroad:archers", options);
    ASSERT_CONTAINS(scratch_read(options.game.log_path, NULL), "first");
}

FSM_TEST(a_game_that_waits_at_a_failed_assertion_is_not_waited_for)
{
    bot_error error = fail_with("#!/bin/sh\necho 'Location: vfs.cpp:7'\nread -r answer\n",
                                "zeroad:archers", (bot_join_options){0});
    ASSERT_CONTAINS(error.message, "failed to start; it printed \"Location: vfs.cpp:7\"");
}

FSM_TEST(only_root_needs_a_temporary_folder_that_is_open_to_others)
{
    setenv(ZA_PROGRAM_VARIABLE, "/bin/false", 1);
    setenv("TMPDIR", scratch_path("."), 1);
    bot_error error;
    ck_assert(bot_connect("zeroad:", NULL, &(bot_connector){0}, &error));
    ASSERT_CONTAINS(error.message, geteuid() == 0 ? "set TMPDIR" : "exited with status 1");
}

static bool always(void *user)
{
    (void)user;
    return true;
}

FSM_TEST(a_start_can_be_cancelled)
{
    bot_error error = fail_with("#!/bin/sh\nexec sleep 600\n", "zeroad:archers",
                                (bot_join_options){.cancelled = always});
    ck_assert_int_eq(error.status, BOT_ERROR_CANCELLED);
}
