// A bot that is too slow for a served arena: what `run`, its recording and a replay say of that.
#include "lab/common/json_fields.h"
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"
#include "tests/support/small_bot.h"

#include <botwright/fsm/check.h>

#include <signal.h>
#include <string.h>

#define COMMAND(...) process_run(ARGS(BOTWRIGHT, __VA_ARGS__), NULL)

#define SLUGGISH "usleep(20000);"

static double number_in(struct process run, const char *key)
{
    json_t *json = json_loads(run.out, 0, NULL);
    ck_assert_msg(json_is_number(json_object_get(json, key)), "%s%s", run.out, run.err);
    double number = field_number(json, key);
    json_decref(json);
    return number;
}

/// Records two seconds of the bot's on a new server.
static struct process visit(const char *bot, const char *protocol, const char *speed)
{
    struct process server =
        process_start(ARGS(BOTWRIGHT, "serve", protocol, "0", "--opponents=none", speed), NULL);
    process_await(&server, "Serving");
    process_await(&server, "://");
    char url[64];
    ck_assert_int_eq(sscanf(server.out, "%63s", url), 1);
    struct process run = COMMAND("run", bot, "--server", url, "--seconds=2", "--json", "--quiet",
                                 "--timeout=1000", "--record", scratch_path("game.rec"));
    process_finish(&server, SIGINT);
    ck_assert_int_eq(run.status, 0);
    return run;
}

/// Returns how many of the game's ticks were neither answered nor counted as missed.
static double fall_behind(const char *protocol)
{
    const char *bot = write_bot("sluggard.c", SLUGGISH), *game = scratch_path("game.rec");
    struct process run = visit(bot, protocol, "--speed=20");
    double missed = number_in(run, "missed_ticks");
    ck_assert_double_gt(missed, 0);
    ASSERT_CONTAINS(run.err, " missed ");

    struct process report = COMMAND("report", game, "--json");
    ck_assert_double_eq(number_in(report, "missed_ticks"), missed);
    char words[64];
    snprintf(words, sizeof words, "\n  missed %.0f of ", missed);
    ASSERT_CONTAINS(COMMAND("report", game).out, words);
    ASSERT_CONTAINS(COMMAND("run", bot, "--server", replay_url(game)).out, words);
    expect_same_replay(game, bot);
    return 1 + round(20 * number_in(run, "seconds")) - number_in(report, "ticks") - missed;
}

FSM_TEST(over_http_every_tick_is_answered_or_counted_as_missed)
{
    ck_assert_double_eq(fall_behind("--http"), 0);
}

/// What a busy server leaves out before its first even step cannot be counted.
FSM_TEST(over_gamebots_missed_ticks_are_counted_and_none_is_made_up)
{
    ck_assert_double_ge(fall_behind("--gamebots"), 0);
}

FSM_TEST(in_lockstep_no_tick_is_missed)
{
    const char *bot = write_bot("sluggard.c", SLUGGISH);
    for (const char *const *protocol = ARGS("--http", "--gamebots"); *protocol; protocol++) {
        struct process run = visit(bot, *protocol, "--lockstep");
        ck_assert_double_eq(number_in(run, "missed_ticks"), 0);
        ck_assert_str_eq(run.err, "");
        ck_assert_ptr_null(strstr(transcript_of(scratch_path("game.rec")).text, "missed_ticks"));
    }
}
