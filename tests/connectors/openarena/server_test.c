// Private servers, with a shell script in place of the game.
#include "connectors/openarena/server/server.h"
#include "tests/connectors/openarena/mock.h"
#include "tests/support/locale.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/game.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// The library's part: an empty batch says that the server is ready, or has taken a step.
#define BATCH "printf '\\0\\0\\0\\0' >&0; "
#define STARTS BATCH "dd bs=4096 count=1 of=\"$out/batch\"; " BATCH
#define HANGS "exec sleep 60"

static bot_error error;
static bot_join_options options;
#define FIVE "Sarge,Sarge,Sarge,Sarge,Sarge,"

static bot_game *game;

/// The stand-in leaves its pid and its home in the test's folder, then does `rest`.
static void install(const char *rest)
{
    char script[1024];
    snprintf(script, sizeof script,
             "#!/bin/sh\nout=${0%%/*}; echo $$ >\"$out/pid\"; printf %%s \"$PWD\" >\"$out/home\"\n"
             ": >\"$out/begun\"\n%s\n",
             rest);
    map_install();
    chmod(scratch_write("stand-in", script), 0700);
    setenv(OA_SERVER_VARIABLE, scratch_path("stand-in"), 1);
    setenv("TMPDIR", scratch_path(""), 1);
}

static const char *left(const char *name)
{
    return scratch_read(scratch_path(name), NULL);
}

static bot_status start(const char *map)
{
    return bot_game_open(text_format("openarena:%s", map), &options, &game, &error);
}

static pid_t server_pid(void)
{
    return (pid_t)strtol(left("pid"), NULL, 10);
}

static bool is_gone(void)
{
    return kill(server_pid(), 0) != 0 && access(left("home"), F_OK) != 0;
}

FSM_TEST(a_server_leaves_only_its_log)
{
    install("echo played >>baseoa/games.log; " STARTS HANGS);
    options.game.log_path = scratch_path("kept.log");
    ck_assert_msg(!start("room"), "%s", error.message);
    bot_game_close(game);
    ck_assert(is_gone());
    ck_assert_str_eq(left("kept.log"), "played\n");
}

FSM_TEST(a_game_that_never_begins_leaves_an_earlier_log_as_it_was)
{
    install("echo loaded >>baseoa/games.log; " STARTS HANGS);
    mkdir(scratch_path("logs"), 0700);
    options.game.log_path = scratch_write("logs/kept.log", "an earlier game\n");
    ck_assert_msg(!start("room"), "%s", error.message);
    bot_game_close(game);
    ck_assert_str_eq(left("logs/kept.log"), "an earlier game\n");
    ck_assert(remove(options.game.log_path) == 0 && remove(scratch_path("logs")) == 0);
}

/// The lines that the stand-in was sent in its first step.
static const char *typed(void)
{
    static struct oa_batch batch;
    size_t size, cursor = 0;
    const char *bytes = scratch_read(scratch_path("batch"), &size), *lines = "";
    memcpy(&batch, bytes, size);
    struct oa_record record;
    for (const uint8_t *line;
         (line = oa_batch_next(&batch, &cursor, OA_RECORD_CONSOLE, OA_RECORD_CONSOLE, &record));) {
        lines = text_format("%s%.*s", lines, record.size, line);
    }
    return lines;
}

FSM_TEST(the_options_are_typed_at_the_console_in_any_locale)
{
    locale_adopt(TURKISH);
    install(STARTS HANGS);
    options.game = (bot_game_options){
        BOT_MODE_CAPTURE_THE_FLAG, .opponents = "sarge:5, GRISM, Sarge:4:Blue", .score_limit = 3};
    ck_assert_msg(!start("ROOM"), "%s", error.message);
    bot_game_close(game);
    ASSERT_CONTAINS(typed(), "g_gametype 4; set fraglimit 0; set capturelimit 3;");
    ASSERT_CONTAINS(typed(), "\nmap room\n");
}

FSM_TEST(a_server_that_runs_a_frame_unasked_is_refused)
{
    install("echo botwright-first-frame; " HANGS);
    ASSERT_FAILS(start("room"), error, BOT_ERROR_UNSUPPORTED, "did not take hold");
    ck_assert(is_gone());
}

FSM_TEST(a_server_that_stops_in_a_step_is_reported)
{
    install(BATCH "exit");
    ASSERT_FAILS(start("room"), error, BOT_ERROR_CLOSED, "has stopped");
}

FSM_TEST(a_map_that_the_server_gives_up_is_quoted)
{
    install("echo 'ERROR: no spawn point'; " STARTS HANGS);
    ASSERT_FAILS(start("room"), error, BOT_ERROR_CLOSED, "no spawn point");
    ck_assert(is_gone());
}

FSM_TEST(a_server_does_not_outlive_a_process_that_is_killed)
{
    install(STARTS HANGS);
    pid_t child = fork();
    if (child == 0) {
        raise(start("room") ? SIGTERM : SIGKILL);
    }
    int status;
    waitpid(child, &status, 0);
    ck_assert_int_eq(WTERMSIG(status), SIGKILL);
    while (!is_gone()) { // The test's time limit bounds the wait.
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
}

static void *start_room(void *status)
{
    *(bot_status *)status = start("room");
    return NULL;
}

FSM_TEST(a_server_outlives_the_thread_that_started_it_and_misses_our_ctrl_c)
{
    install(STARTS HANGS);
    pthread_t thread;
    bot_status status;
    pthread_create(&thread, NULL, start_room, &status);
    pthread_join(thread, NULL);
    ck_assert_int_eq(status, BOT_OK);
    ck_assert_int_ne(getpgid(server_pid()), getpgrp());
    ck_assert_int_eq(kill(server_pid(), 0), 0);
    bot_game_close(game);
}

FSM_TEST(a_server_that_exits_is_quoted)
{
    install("echo 'no such library'; exit 1");
    ASSERT_FAILS(start("room"), error, BOT_ERROR_CLOSED, "failed to start: no such library");
    ck_assert(is_gone());
}

FSM_TEST(a_server_that_idles_after_an_error_is_quoted_and_stopped)
{
    install("echo 'ERROR: bad map'; echo '****'; " HANGS);
    ASSERT_FAILS(start("room"), error, BOT_ERROR_CLOSED, "bad map");
    ck_assert(is_gone());
}

static bool has_begun(void *user)
{
    (void)user;
    return access(scratch_path("begun"), F_OK) == 0;
}

FSM_TEST(a_start_can_be_cancelled)
{
    install(HANGS);
    options.cancelled = has_begun;
    ASSERT_FAILS(start("room"), error, BOT_ERROR_CANCELLED, "stopped waiting");
    ck_assert(is_gone());
}

FSM_TEST(a_server_that_cannot_be_joined_is_stopped)
{
    install(STARTS HANGS);
    options.timeout = FSM_MS(100);
    ASSERT_FAILS(bot_connect("openarena:room", &options, &(bot_connector){0}, &error), error,
                 BOT_ERROR_TIMEOUT, "has not finished a step within 0.1 s");
    ck_assert(is_gone());
}

FSM_TEST(a_missing_program_is_explained)
{
    install(STARTS HANGS);
    setenv(OA_SERVER_VARIABLE, "no-such-openarena", 1);
    ASSERT_FAILS(start("room"), error, BOT_ERROR_NOT_FOUND, "install the package openarena-server");
}

FSM_TEST(bad_options_are_refused_before_anything_starts)
{
    static const struct {
        const char *map;
        bot_game_options game;
        bot_status status;
        const char *words;
    } cases[] = {
        {"rom", {0}, BOT_ERROR_NOT_FOUND, "no map \"rom\"; did you mean \"room\"?"},
        {"room;quit", {0}, BOT_ERROR_NOT_FOUND, "no map \"room;quit\""},
        {"room", {.opponents = "Sarg"}, BOT_ERROR_NOT_FOUND, "did you mean \"Sarge\"?"},
        {"room", {.opponents = "Ghost"}, BOT_ERROR_NOT_FOUND, "no character \"Ghost\""},
        {"room", {.opponents = "Sarge\nquit"}, BOT_ERROR_NOT_FOUND, "no character"},
        {"room", {.opponents = "Sarge:5;quit"}, BOT_ERROR_ARGUMENT, "from 1 to 5"},
        {"room", {.opponents = "Sarge:6"}, BOT_ERROR_ARGUMENT, "from 1 to 5"},
        {"room", {.opponents = "Sarge:5:red"}, BOT_ERROR_UNSUPPORTED, "is a deathmatch"},
        {"room", {.opponents = "Sarge:5:red;quit"}, BOT_ERROR_ARGUMENT, "red or blue"},
        {"room", {BOT_MODE_STRATEGY}, BOT_ERROR_UNSUPPORTED, "dm, tdm and ctf"},
        {"room", {.opponents = FIVE FIVE FIVE FIVE FIVE "Sarge"}, BOT_ERROR_ARGUMENT, "at most 25"},
        {"bare", {.opponents = "Sarge"}, BOT_ERROR_UNSUPPORTED, "no .aas file"},
        {"room", {.speed = -1}, BOT_ERROR_ARGUMENT, "negative"},
        {"room", {.score_limit = -1}, BOT_ERROR_ARGUMENT, "negative"},
        {"room", {.log_path = "/dev/null/log"}, BOT_ERROR_SYSTEM, "cannot write /dev/null/log"},
    };
    install(STARTS HANGS);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        options.game = cases[i].game;
        ASSERT_FAILS(start(cases[i].map), error, cases[i].status, cases[i].words);
    }
    ck_assert(!has_begun(NULL));
}
