#include "tests/support/outage.h"

#include "tests/support/replay.h"
#include "tests/support/scratch.h"

#include <check.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#define MAX_ARGS 24

struct victim victim_start(const char *bot, const char *url, const char *const *options)
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "victim-%d.rec", ++count);
    struct victim victim = {.bot = bot, .recording = scratch_path(name)};
    const char *args[MAX_ARGS] = {BOTWRIGHT,  "run",           bot, "--server", url,
                                  "--record", victim.recording};
    for (size_t used = 7; *options; used++) {
        ck_assert_uint_lt(used, MAX_ARGS - 1);
        args[used] = *options++;
    }
    victim.process = process_start(args, NULL);
    return victim;
}

/// Of the last tick that has reached the file.
static fsm_time recorded_time(const struct victim *victim)
{
    fsm_time time = 0;
    bot_recording *recording;
    if (bot_recording_open(victim->recording, &recording, NULL) == BOT_OK) {
        for (bot_line line; bot_recording_next(recording, &line);) {
            time = line.kind == BOT_LINE_TICK ? line.time : time;
        }
        bot_recording_close(recording);
    }
    return time;
}

static void await_time(const struct victim *victim, fsm_time goal)
{
    while (recorded_time(victim) < goal) {
        siginfo_t info = {0};
        waitid(P_PID, (id_t)victim->process.pid, &info, WEXITED | WNOHANG | WNOWAIT);
        ck_assert_msg(!info.si_pid, "it has ended:\n%.1500s",
                      scratch_read(victim->process.err_path, NULL));
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
}

void victim_await_start(struct victim *victim)
{
    await_time(victim, FSM_SECONDS(1));
}

/// Up to a second of what it has played so far may not be in the file yet.
static void await_more_play(const struct victim *victim)
{
    await_time(victim, recorded_time(victim) + FSM_MS(1500));
}

static struct process study(const char *const *args)
{
    struct process process = process_run(args, NULL);
    ck_assert_msg(process.status == 0 && !strstr(process.err, "botwright: "), "%.700s%.700s",
                  process.err, process.out);
    return process;
}

void victim_expect_failure(struct victim *victim, const char *words)
{
    process_finish(&victim->process, 0);
    ck_assert_int_eq(victim->process.status, 1);
    const char *warning = strstr(victim->process.err, "botwright: warning: "); // Of missed ticks.
    const char *message = strstr(warning ? warning + 1 : victim->process.err, "botwright: ");
    ck_assert_ptr_nonnull(message);
    message += strlen("botwright: ");
    ASSERT_CONTAINS(message, words);

    const char *report = study(ARGS(BOTWRIGHT, "report", victim->recording)).out;
    ASSERT_CONTAINS(report, "s: unfinished\n  ended by a failure: ");
    ASSERT_CONTAINS(report, message);
    char end[32];
    snprintf(end, sizeof end, "%f", fsm_time_seconds(recorded_time(victim)) + 0.5);
    const char *why = study(ARGS(BOTWRIGHT, "why", victim->recording, "--at", end)).out;
    ASSERT_CONTAINS(why, message);
}

void victim_expect_no_harm(struct victim *victim)
{
    await_more_play(victim);
    process_finish(&victim->process, SIGINT);
    ck_assert_msg(victim->process.status == 0, "%.1500s", victim->process.err);
    ck_assert_ptr_null(strstr(victim->process.err, "again"));
}

void victim_expect_return(struct victim *victim)
{
    process_await(&victim->process, "joined again");
    await_more_play(victim);
    process_finish(&victim->process, SIGINT);
    ck_assert_msg(victim->process.status == 0, "%.1500s", victim->process.err);
}

void victim_expect_two_rounds(const struct victim *victim)
{
    ck_assert_msg(victim->process.status == 0, "%.1500s", victim->process.err);
    const char *text = transcript_of(victim->recording).text;
    const char *level = strstr(text, "{\"type\":\"level\"");
    ck_assert(level && strstr(level + 1, "{\"type\":\"level\""));
    ck_assert_ptr_null(strstr(text, "\"error\":"));
    expect_same_replay(victim->recording, victim->bot);
    study(ARGS(BOTWRIGHT, "diff", victim->recording, victim->bot));
}
