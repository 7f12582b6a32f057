// A served arena that is killed, restarted or paused under bots of both its protocols.
#include "tests/support/outage.h"

#include <botwright/connectors.h>
#include <botwright/fsm/check.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

enum {
    HTTP,
    GAMEBOTS,
    PROTOCOLS
};

struct server {
    struct process process;
    char ports[PROTOCOLS][8], urls[PROTOCOLS][64];
};

/// On the ports that it had, if it has run before.
static void serve(struct server *server)
{
    const char *http = *server->ports[HTTP] ? server->ports[HTTP] : "0";
    const char *gamebots = *server->ports[GAMEBOTS] ? server->ports[GAMEBOTS] : "0";
    server->process = process_start(
        ARGS(BOTWRIGHT, "serve", "--http", http, "--gamebots", gamebots, "--speed=10"), NULL);
    process_await(&server->process, "Serving");
    process_await(&server->process, "gamebots://");
    ck_assert_int_eq(
        sscanf(server->process.out, "%63s %63s", server->urls[HTTP], server->urls[GAMEBOTS]), 2);
    for (int i = 0; i < PROTOCOLS; i++) {
        snprintf(server->ports[i], sizeof server->ports[i], "%s",
                 strrchr(server->urls[i], ':') + 1);
    }
}

/// Starts a follower on each protocol.
static void seat(const struct server *server, struct victim victims[PROTOCOLS],
                 const char *const *options)
{
    for (int i = 0; i < PROTOCOLS; i++) {
        victims[i] = victim_start("follower", server->urls[i], options);
    }
}

/// Once all those are in mid-game. The list ends with NULL.
static void strike(struct server *server, int signal, struct victim *const *pairs)
{
    for (; *pairs; pairs++) {
        for (int i = 0; i < PROTOCOLS; i++) {
            victim_await_start(&(*pairs)[i]);
        }
    }
    if (signal == SIGKILL) {
        process_finish(&server->process, signal);
    } else {
        kill(server->process.pid, signal);
    }
}

#define STRIKE(server, signal, ...) strike(server, signal, (struct victim *[]){__VA_ARGS__, NULL})

FSM_TEST(a_killed_server_ends_the_run_at_once_or_when_the_attempts_are_over)
{
    struct server server = {0};
    struct victim plain[PROTOCOLS], hopeful[PROTOCOLS];
    serve(&server);
    seat(&server, plain, ARGS("--timeout=1000"));
    seat(&server, hopeful, ARGS("--timeout=1000", "--reconnect=0.5"));
    STRIKE(&server, SIGKILL, plain, hopeful);
    victim_expect_failure(&plain[HTTP], "the server went away");
    victim_expect_failure(&plain[GAMEBOTS], "the server closed the connection");
    for (int i = 0; i < PROTOCOLS; i++) {
        ASSERT_CONTAINS(plain[i].process.err, server.urls[i]);
        victim_expect_failure(&hopeful[i], "; could not join again within 0.5 s: ");
    }
}

FSM_TEST(bots_join_a_restarted_server_again_alone_or_several_to_a_run)
{
    struct server server = {0};
    struct victim alone[PROTOCOLS], several[PROTOCOLS];
    serve(&server);
    seat(&server, alone, ARGS("--timeout=1000", "--reconnect=1000"));
    seat(&server, several, ARGS("--timeout=1000", "--reconnect=1000", "--count=2"));
    STRIKE(&server, SIGKILL, alone, several);
    for (int i = 0; i < PROTOCOLS; i++) {
        process_await(&alone[i].process, "; trying to join again for 1000 s\n");
    }
    serve(&server);
    for (int i = 0; i < PROTOCOLS; i++) {
        victim_expect_return(&alone[i]);
        process_await(&several[i].process, "follower 1: joined again\n");
        process_await(&several[i].process, "follower 2: joined again\n");
        victim_expect_return(&several[i]);
    }
    process_finish(&server.process, SIGINT);
    for (int i = 0; i < PROTOCOLS; i++) {
        victim_expect_two_rounds(&alone[i]);
    }
}

FSM_TEST(a_pause_harms_only_those_whose_timeout_it_outlasts)
{
    struct server server = {0};
    struct victim patient[PROTOCOLS], plain[PROTOCOLS], hopeful[PROTOCOLS];
    serve(&server);
    seat(&server, patient, ARGS("--timeout=1000", "--reconnect=1000"));
    seat(&server, hopeful, ARGS("--timeout=1", "--reconnect=1000"));
    seat(&server, plain, ARGS("--timeout=1", "--name=plain"));
    STRIKE(&server, SIGSTOP, patient, hopeful, plain);
    for (int i = 0; i < PROTOCOLS; i++) {
        victim_expect_failure(&plain[i], "the server has been silent for 1 s");
        process_await(&hopeful[i].process, "silent for 1 s; trying to join again");
    }
    kill(server.process.pid, SIGCONT);
    for (int i = 0; i < PROTOCOLS; i++) {
        victim_expect_no_harm(&patient[i]);
        victim_expect_return(&hopeful[i]);
    }
    process_finish(&server.process, SIGINT);
    const char *left = strstr(server.process.err, "plain left\n");
    ck_assert_msg(left && strstr(left + 1, "plain left\n"), "%s", server.process.err);
}

FSM_TEST(attempts_on_a_paused_server_leave_no_seats_behind)
{
    struct server server = {0};
    serve(&server);
    kill(server.process.pid, SIGSTOP);
    ck_assert_int_eq(waitpid(server.process.pid, NULL, WUNTRACED), server.process.pid);
    bot_connector seat;
    bot_join_options options = {"ghost", .timeout = FSM_MS(100), .reconnect = FSM_SECONDS(1)};
    for (int i = 0; i < PROTOCOLS; i++) {
        ck_assert_int_eq(bot_connect(server.urls[i], &options, &seat, NULL), BOT_ERROR_TIMEOUT);
    }
    kill(server.process.pid, SIGCONT);
    for (int i = 0; i < PROTOCOLS; i++) {
        ck_assert(!bot_connect(server.urls[i], &(bot_join_options){.timeout = FSM_SECONDS(1000)},
                               &seat, NULL));
        seat.close(seat.user);
    }
    process_finish(&server.process, SIGINT);
    ck_assert_ptr_null(strstr(server.process.err, "ghost"));
}

FSM_TEST(ctrl_c_ends_the_attempts_whose_notice_is_on_the_picture)
{
    struct server server = {0};
    struct victim victims[PROTOCOLS];
    serve(&server);
    seat(&server, victims, ARGS("--timeout=1000", "--reconnect=1000", "--watch"));
    STRIKE(&server, SIGKILL, victims);
    for (int i = 0; i < PROTOCOLS; i++) {
        process_await(&victims[i].process, server.urls[i]);
        process_finish(&victims[i].process, SIGINT);
        ck_assert_int_eq(victims[i].process.status, 0);
        ASSERT_CONTAINS(victims[i].process.out, "follower played");
    }
}

FSM_TEST(a_game_that_the_run_starts_itself_cannot_be_joined_again)
{
    const char *const *urls = ARGS("arena:", "openarena:aggressor", "zeroad:", "replay:a://b");
    for (; *urls; urls++) {
        struct process run = process_run(
            ARGS(BOTWRIGHT, "run", "follower", "--reconnect=5", "--server", *urls), NULL);
        ck_assert_int_eq(run.status, 2);
        ASSERT_CONTAINS(run.err, "--reconnect is for a server at HOST:PORT");
    }
}
