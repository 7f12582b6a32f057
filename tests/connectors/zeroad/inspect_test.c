// botwright run --inspect in a strategy game, with a tape in the game's place.
#include "tests/connectors/zeroad/mock.h"
#include "tests/support/scratch.h"

#include <signal.h>

static const char sentry[] = "#include <botwright/bot.h>\n"
                             "static const bot_unit_def units = {.machine_file = \"sentry.def\"};\n"
                             "static const bot_def sentry = {\"sentry\", .units = &units};\n"
                             "BOT_EXPORT(sentry);\n";

/// Plays the first tick, after which the mock allows no request.
static struct process run_to_break(const char *state, const char *words, int signal)
{
    struct mock *mock =
        mock_start("defeat", (struct fault){MISHAP_EDIT, "/evaluate", 2, "OK", "OK"});
    scratch_write("sentry.def", "{FSM \"sentry\" {Start \"stand\"} {State \"stand\"}}");
    struct process run =
        process_start(ARGS(BOTWRIGHT, "run", scratch_write("sentry.c", sentry), "--server",
                           mock_url(mock, "archers"), "--team=blue", "--seed=7", "--break", state),
                      NULL);
    process_await(&run, words);
    process_finish(&run, signal);
    mock_stop(mock);
    return run;
}

FSM_TEST(a_unit_hits_a_break_and_ctrl_c_dismisses_it_cleanly)
{
    ck_assert_int_eq(run_to_break("stand", "Paused on entering stand", SIGINT).status, 0);
}

FSM_TEST(a_break_on_a_state_that_the_units_lack_ends_the_run)
{
    ck_assert_int_eq(run_to_break("stnad", "there is no such state", 0).status, 1);
}
