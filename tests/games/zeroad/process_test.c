// The private game's process: who runs it, and how it ends.
#include "tests/support/scratch.h"
#include "tests/support/zeroad.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char *read_proc(pid_t pid, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, pid, name);
    return process_run(ARGS("cat", path), NULL).out;
}

/// The eldest child is the subprocess, and its child is the game.
static pid_t game_of(pid_t bot)
{
    pid_t subprocess = (pid_t)strtol(read_proc(bot, "children"), NULL, 10);
    pid_t game = (pid_t)strtol(read_proc(subprocess, "children"), NULL, 10);
    ck_assert_int_gt(game, 1);
    return game;
}

static struct general start_game(void)
{
    ck_assert_int_eq(chmod(scratch_path("."), 0755), 0);
    setenv("TMPDIR", scratch_path("."), 1);
    return general_join("zeroad:archers", (bot_join_options){0});
}

static bool has_folder(void)
{
    glob_t folders;
    bool found = glob(scratch_path("botwright-*"), 0, NULL, &folders) == 0;
    globfree(&folders);
    return found;
}

FSM_TEST_WITHIN(the_game_is_not_root_and_leaves_nothing_behind, 60)
{
    struct general us = start_game();
    pid_t game = game_of(getpid());
    const char *status = read_proc(game, "status");
    ck_assert(strstr(status, "Uid:\t") && !strstr(status, "Uid:\t0\t"));
    if (geteuid() == 0) {
        ASSERT_CONTAINS(status, "Gid:\t65534\t65534\t65534\t65534\n");
        ck_assert(strstr(status, "Groups:\t \n") || strstr(status, "Groups:\t\n"));
    }
    ck_assert(has_folder());
    general_leave(&us);
    ck_assert(kill(game, 0) != 0 && !has_folder());
}

FSM_TEST_WITHIN(a_killed_game_is_reported_with_its_signal, 60)
{
    struct general us = start_game();
    kill(game_of(getpid()), SIGKILL);
    ck_assert_int_eq(general_try_turn(&us, NULL, 0), BOT_ERROR_CLOSED);
    ASSERT_CONTAINS(us.error.message, "the game died of signal 9");
    general_leave(&us);
    ck_assert(!has_folder());
}

FSM_TEST_WITHIN(a_stopped_game_is_given_up, 60)
{
    struct general us =
        general_join("zeroad:archers", (bot_join_options){.timeout = FSM_SECONDS(3)});
    pid_t game = game_of(getpid());
    kill(game, SIGSTOP);
    while (!general_try_turn(&us, NULL, 0)) { // The signal may take a moment.
    }
    ck_assert_int_eq(us.error.status, BOT_ERROR_TIMEOUT);
    general_leave(&us);
    ck_assert(kill(game, 0) != 0);
}

FSM_TEST_WITHIN(the_game_ends_with_a_bot_that_is_killed, 60)
{
    scratch_path("."); // Made before the fork, the folder is the same for both.
    pid_t bot = fork();
    ck_assert_int_ge(bot, 0);
    if (bot == 0) {
        start_game();
        raise(SIGSTOP);
    }
    waitpid(bot, NULL, WUNTRACED);
    pid_t game = game_of(bot);
    kill(bot, SIGKILL);
    waitpid(bot, NULL, 0);
    while (kill(game, 0) == 0 || has_folder()) { // The test's time limit bounds the wait.
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
}

// It needs no real game, but takes too long for `make test`.
FSM_TEST_WITHIN(a_game_that_hangs_as_it_starts_is_given_up, 90)
{
    const char *program = scratch_write("game", "#!/bin/sh\nexec sleep 600\n");
    ck_assert(chmod(program, 0755) == 0 && chmod(scratch_path("."), 0755) == 0);
    setenv(ZA_PROGRAM_VARIABLE, program, 1);
    bot_error error;
    ck_assert_int_eq(bot_connect("zeroad:", NULL, &(bot_connector){0}, &error), BOT_ERROR_TIMEOUT);
    ASSERT_CONTAINS(error.message, "within 60 s");
}
