// The command, started in a locale with decimal commas, with a bot that then adopts it.
#include "lab/play/player.h"
#include "tests/support/locale.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// All that a script prints. It has the command as $B, the bot as $BOT, and an empty folder $T.
static const char *output_of(const char *script)
{
    static const char frame[] = "set -e; B=$1 T=$2 BOT=tests/locale/linguist.c; exec 2>&1; "
                                "rm -rf \"$T\"; mkdir \"$T\"; eval \"$3\"";
    struct process run =
        process_run(ARGS("sh", "-c", frame, "sh", BOTWRIGHT, scratch_path("t"), script), NULL);
    ck_assert_msg(run.status == 0, "%.1500s", run.out);
    return run.out;
}

static const char *expect_same_output(const char *script)
{
    setenv("CFLAGS", "-DAS_PLUG_IN -O0 -g0", 1);
    setenv("LC_ALL", "C", 1);
    const char *plain = output_of(script);
    locale_adopt(GERMAN);
    const char *german = output_of(script);
    size_t at = 0;
    while (plain[at] && plain[at] == german[at]) {
        at++;
    }
    size_t from = at < 60 ? 0 : at - 60;
    ck_assert_msg(plain[at] == german[at], "%.120s\nbecame\n%.120s", plain + from, german + from);
    return german;
}

FSM_TEST_WITHIN(a_game_is_told_recorded_and_studied_alike, 60)
{
    const char *out = expect_same_output(
        "$B run $BOT --seconds 1.5 --set stride=60.25 --trace --record \"$T/r\"; zcat \"$T/r\";"
        "$B why \"$T/r\" --at 0.75; $B report \"$T/r\" --json;"
        "$B diff \"$T/r\" $BOT --set stride=1.5 || true; $B extract \"$T/r\" --at 0.75");
    ASSERT_CONTAINS(out, "striding 60.25");
    ASSERT_CONTAINS(out, "fatigue is 0.125");
    ASSERT_CONTAINS(out, "linguist played 1.5 s");
    ASSERT_CONTAINS(out, "FSM_SECONDS(0.75)");
}

FSM_TEST_WITHIN(a_tournament_is_stored_and_reported_alike, 60)
{
    const char *out = expect_same_output(
        "$B match $BOT:stride=1.5/2.5 --games 2 --seconds 0.5 --jobs 1 --quiet --db \"$T/d\";"
        "sqlite3 \"$T/d\" 'SELECT parameters FROM bots; SELECT * FROM sides';"
        "$B report \"$T/d\" --csv; $B report \"$T/d\" --html \"$T/h\"; cat \"$T/h\"");
    ASSERT_CONTAINS(out, "linguist stride=2.5");
    ASSERT_CONTAINS(out, "50.0%");
}

FSM_TEST_WITHIN(a_machine_is_described_drawn_and_driven_alike, 60)
{
    const char *out = expect_same_output(
        "G=examples/01-guard/guard.fsm; $B dump $G; $B dump $G --json; $B gen $G -o \"$T/g.c\";"
        "cat \"$T/g.c\"; printf 'set health 55.5\\nstep 0.5\\nwhy\\n' | $B step $G;"
        "$B inspect tests/samples/version-1.rec -o \"$T/h\"; cat \"$T/h\"");
    ASSERT_CONTAINS(out, "health 55.5");
    ASSERT_CONTAINS(out, "viewBox");
}

static bool write_a_half(size_t member, void *user)
{
    char(*halves)[8] = user;
    snprintf(halves[member], sizeof halves[member], "%g", 0.5);
    return false;
}

FSM_TEST(bots_on_threads_of_their_own_are_told_of_with_points)
{
    char halves[2][8];
    locale_adopt(GERMAN);
    ck_assert_int_eq(take_turns(2, false, write_a_half, halves, NULL), BOT_OK);
    ck_assert_str_eq(halves[0], "0.5");
    ck_assert_str_eq(halves[1], "0.5");
}
