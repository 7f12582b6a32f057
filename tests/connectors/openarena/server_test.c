// Private servers, with a shell script in place of the game.
#include "connectors/openarena/server.h"
#include "tests/connectors/openarena/mock.h"
#include "tests/support/locale.h"
#include "tests/support/scratch.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define STARTS                                                                                  \
    "echo 'Opening IP socket: 127.0.0.1:4000'; echo 'Opening IP socket: 127.0.0.1:4001'; echo " \
    "botwright-ready; "
#define QUITS STARTS "read -r command; echo \"$command\" >>baseoa/games.log"
#define HANGS "exec sleep 60"

static bot_error error;
static bot_join_options options;
#define FIVE "Sarge,Sarge,Sarge,Sarge,Sarge,"

static struct oa_server *server;

/// The stand-in leaves its pid, its home and its script in the test's folder, then does `rest`.
static void install(const char *rest)
{
    char script[1024];
    snprintf(script, sizeof script,
             "#!/bin/sh\nout=${0%%/*}; echo $$ >\"$out/pid\"; printf %%s \"$PWD\" >\"$out/home\"\n"
             "cp baseoa/botwright.cfg \"$out/script\"\n%s\n",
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
    return oa_server_start(map, &options, &server, &error);
}

static pid_t server_pid(void)
{
    return (pid_t)strtol(left("pid"), NULL, 10);
}

static bool is_gone(void)
{
    return kill(server_pid(), 0) != 0 && access(left("home"), F_OK) != 0;
}

FSM_TEST(a_server_is_found_on_the_port_that_it_opened_last_and_leaves_only_its_log)
{
    install(QUITS);
    options.game.log_path = scratch_write("kept.log", "an earlier game\n");
    ck_assert_msg(!start("room"), "%s", error.message);
    ck_assert_uint_eq(oa_server_port(server), 4001);
    oa_server_stop(server);
    ck_assert(is_gone());
    ck_assert_str_eq(left("kept.log"), "quit\n");
}

FSM_TEST(the_options_become_the_servers_script_in_any_locale)
{
    locale_adopt(TURKISH);
    install(QUITS);
    options.game =
        (bot_game_options){BOT_MODE_CAPTURE_THE_FLAG, .opponents = "sarge:5, GRISM, Sarge:4:Blue",
                           .score_limit = 3, .speed = 2.5};
    ck_assert_msg(!start("ROOM"), "%s", error.message);
    oa_server_stop(server);
    ASSERT_CONTAINS(left("script"), "g_gametype 4\nset fraglimit 0\nset capturelimit 3\n");
    ASSERT_CONTAINS(left("script"),
                    "timescale 2.50\nset sv_fps 50\nmap room\naddbot Sarge 5\naddbot Grism 3\n"
                    "addbot Sarge 4 blue\n");
}

FSM_TEST(a_server_that_will_not_quit_is_killed)
{
    install(STARTS HANGS);
    ck_assert_int_eq(start("room"), BOT_OK);
    oa_server_stop(server);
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
    install(QUITS);
    options.game.log_path = scratch_path("kept.log");
    pthread_t thread;
    bot_status status;
    pthread_create(&thread, NULL, start_room, &status);
    pthread_join(thread, NULL);
    ck_assert_int_eq(status, BOT_OK);
    ck_assert_int_ne(getpgid(server_pid()), getpgrp());
    oa_server_stop(server);
    ck_assert_str_eq(left("kept.log"), "quit\n");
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
    return access(scratch_path("script"), F_OK) == 0;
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
    struct mock *silent = mock_create();
    char script[256];
    snprintf(script, sizeof script, "echo 'Opening IP socket: %s'; echo botwright-ready; read -r _",
             strrchr(silent->url, '/') + 1);
    install(script);
    options.timeout = FSM_MS(100);
    ck_assert_int_eq(bot_connect("openarena:room", &options, &silent->connector, &error),
                     BOT_ERROR_TIMEOUT);
    ck_assert(is_gone());
}

FSM_TEST(a_missing_program_is_explained)
{
    install(QUITS);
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
        {"room", {.speed = 51}, BOT_ERROR_ARGUMENT, "from 0.1 to 50"},
        {"room", {.score_limit = -1}, BOT_ERROR_ARGUMENT, "negative"},
        {"room", {.log_path = "/dev/null/log"}, BOT_ERROR_SYSTEM, "cannot write /dev/null/log"},
    };
    install(QUITS);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        options.game = cases[i].game;
        ASSERT_FAILS(start(cases[i].map), error, cases[i].status, cases[i].words);
    }
    ck_assert(!has_begun(NULL));
}

FSM_TEST(a_game_has_25_opponents_and_a_speed_from_a_tenth_to_50)
{
    install(QUITS);
    const bot_game_options within[] = {
        {.opponents = FIVE FIVE FIVE FIVE "Sarge,Sarge,Sarge,Sarge,Sarge", .speed = 0.1},
        {.speed = 50}};
    const bot_game_options beyond[] = {
        {.opponents = FIVE FIVE FIVE FIVE FIVE "Sarge"}, {.speed = 0.099}, {.speed = 50.001}};
    for (size_t i = 0; i < sizeof within / sizeof *within; i++) {
        options.game = within[i];
        ck_assert_msg(!start("room"), "%s", error.message);
        oa_server_stop(server);
    }
    for (size_t i = 0; i < sizeof beyond / sizeof *beyond; i++) {
        options.game = beyond[i];
        ASSERT_FAILS(start("room"), error, BOT_ERROR_ARGUMENT, i ? "from 0.1 to 50" : "at most 25");
    }
}
