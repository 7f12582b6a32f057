// The command at each of its limits, and one beyond.
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <string.h>
#include <sys/stat.h>

#define USAGE 2
#define COMMAND(...) process_run(ARGS(BOTWRIGHT, __VA_ARGS__), NULL)

/// `words` are split by the shell. "$T" is a scratch path.
static struct process command(const char *words)
{
    const char *script = text_format("T=$1; exec %s %s", BOTWRIGHT, words);
    return process_run(ARGS("sh", "-c", script, "sh", scratch_path("t")), NULL);
}

/// The bot does not exist, so the command ends as soon as it has accepted its options.
static void expect_accepted(const char *head, const char *options)
{
    struct process run = command(text_format("%s %s", head, options));
    ASSERT_CONTAINS(run.err, "nobody");
    ck_assert_int_eq(run.status, 1);
}

static void expect_refused(const char *head, const char *options, const char *words)
{
    struct process run = command(text_format("%s %s", head, options));
    ASSERT_CONTAINS(run.err, words);
    ck_assert_int_eq(run.status, USAGE);
}

FSM_TEST(the_options_of_run_hold_at_their_edges)
{
    const char *run = "run nobody", *remote = "run nobody --server http://127.0.0.1";
    expect_accepted("run nobody --count 128 --seconds 1000000000 --speed 100000",
                    text_repeat(" --set p#=1", 256));
    expect_accepted(remote, "--reconnect 0.5 --speed 0.01");
    expect_accepted(remote, "--reconnect 86400 --timeout 86400");
    expect_refused(run, "--count 129", "from 1 to 128");
    expect_refused(run, "--seconds 1000000001", "to 1000000000");
    expect_refused(run, "--speed 100001", "from 0.01 to 100000");
    expect_refused(run, "--speed 0.009", "from 0.01 to 100000");
    expect_refused(run, "--timeout 86401", "to 86400");
    expect_refused(run, text_repeat(" --set p#=1", 257), "at most 256 parameters");
    expect_refused(remote, "--reconnect 0.49", "from 0.5 to 86400");
    expect_refused(remote, "--reconnect 86401", "from 0.5 to 86400");
}

FSM_TEST(report_compares_a_thousand_recordings)
{
    expect_accepted("report", text_repeat(" nobody.rec", 1000));
    expect_refused("report", text_repeat(" nobody.rec", 1001), "at most 1000 recordings");
}

FSM_TEST(the_options_of_match_hold_at_their_edges)
{
    const char *match = "match nobody --db \"$T\"";
    expect_accepted(match, "--jobs 256 --patience 86400 --shard 1/10000");
    expect_accepted(match, text_format("--slurm 10000%s", text_repeat(" --sbatch --nice", 64)));
    expect_refused(match, "--jobs 257", "from 1 to 256");
    expect_refused(match, "--patience 86401", "to 86400");
    expect_refused(match, "--shard 1/10001", "up to 10000");
    expect_refused(match, "--slurm 10001", "from 1 to 10000");
    expect_refused(match, text_format("--slurm 2%s", text_repeat(" --sbatch --nice", 65)),
                   "64 times");
}

/// A compiler that only counts its files stands in, since the real one would take seconds.
FSM_TEST(a_bot_has_256_c_files_at_most)
{
    const char *counter =
        scratch_write("counter", "#!/bin/sh\nprintf '%s\\n' \"$@\" | grep -c '\\.c$' >&2; exit 1");
    chmod(counter, 0700);
    mkdir(scratch_path("bot"), 0700);
    for (int file = 1; file <= 256; file++) {
        scratch_write(text_format("bot/%d.c", file), "");
    }
    const char *const *run = ARGS("env", text_format("PATH=%s:/usr/bin:/bin", scratch_path(".")),
                                  "CC=counter", BOTWRIGHT, "run", scratch_path("bot"));
    const char *within = process_run(run, NULL).err;
    ASSERT_CONTAINS(within, "256\n");
    scratch_write("bot/more.c", "");
    const char *beyond = process_run(run, NULL).err;
    ASSERT_CONTAINS(beyond, "256 .c files");
}

static const char *chart_of(const char *model, const char *body)
{
    return scratch_write("a.scxml", text_format("<scxml datamodel='%s'>%s</scxml>", model, body));
}

FSM_TEST(a_line_of_the_console_has_65536_bytes_at_most)
{
    const char *const *step = ARGS(BOTWRIGHT, "step", chart_of("null", "<state id='a'/>"));
    struct process within =
        process_run(step, text_format("%s\r\n", text_pad("states", ' ', 65536)));
    struct process beyond = process_run(step, text_pad("states", ' ', 65537));
    ck_assert_str_eq(within.out, "a\n");
    ck_assert_str_eq(beyond.err, "<stdin>:1: error: a line can have at most 65536 bytes\n");
}

/// What `step --finish` tells of a chart that does `action` so many times.
static const char *told_of(const char *action, size_t count)
{
    const char *body =
        text_format("<final id='f'>%s</final>",
                    text_repeat(text_format("<onentry>%s</onentry>", action), count));
    return COMMAND("step", chart_of("null", body), "--finish").err;
}

FSM_TEST(step_shows_1000_warnings_and_10000_lines_of_a_log)
{
    const char *warnings = told_of("<send event='e' type='none#'/>", 1000 + 1);
    ck_assert_uint_eq(text_count(warnings, "warning: "), 1000);
    ASSERT_CONTAINS(warnings, "Further warnings are not shown");
    const char *log = told_of("<log label='line'/>", 10000 + 1);
    ck_assert_uint_eq(text_count(log, "line\n"), 10000);
    ASSERT_CONTAINS(log, "Further lines of the log are not shown");
}

FSM_TEST_WITHIN(a_c_chart_logs_and_sends_1023_bytes_at_most, 60)
{
    const char *fits = text_pad("", 'x', 1023);
    const char *body = text_format(
        "<state><onentry><log expr='\"%sx\"'/><send event='fits'><content expr='\"%s\"'/></send>"
        "<send event='more'><content expr='\"%sx\"'/></send></onentry>"
        "<transition event='*'><log expr='_event->name'/></transition></state>",
        fits, fits, fits);
    struct process run = process_run(ARGS(BOTWRIGHT, "step", chart_of("c", body)), "step\n");
    ck_assert_str_eq(run.err, text_format("%s\nerror.execution\nfits\n", fits));
}

/// Whether a chart finishes that first goes round a loop of eventless transitions so many times.
static struct process finish_after(long laps)
{
    const char *body = text_format("<script>static long laps;</script><state id='a'>"
                                   "<transition cond='laps++ &lt; %ld'/><transition target='f'/>"
                                   "</state><final id='f'/>",
                                   laps);
    return COMMAND("step", chart_of("c", body), "--finish");
}

FSM_TEST_WITHIN(finishing_gives_up_after_30_steps_that_reach_the_limit_of_microsteps, 60)
{
    struct process within = finish_after(30L * 10000);
    struct process beyond = finish_after(31L * 10000);
    ck_assert_str_eq(within.out, "f\n");
    ASSERT_CONTAINS(beyond.err, "it goes round and round");
}

FSM_TEST(finishing_gives_up_on_a_machine_that_ticks_for_ever)
{
    const char *ticker =
        scratch_write("a.fsm", "return { initialState = 'A', states = { { name = 'A', transitions "
                               "= { { to = 'A', minimumTimeInState = 1 } } } } }");
    struct process run = COMMAND("step", ticker, "--finish");
    ASSERT_CONTAINS(run.err, "it goes round and round");
}
