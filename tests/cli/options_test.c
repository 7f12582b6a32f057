// Nothing on the command line is ignored.
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <string.h>

#define LUA "examples/01-guard/guard.fsm"
#define GEM "examples/03-soldier/soldier.def"
#define RECORDING "tests/samples/version-1.rec"

FSM_TEST(an_option_that_cannot_take_effect_is_named)
{
    static const struct {
        const char *args[8];
        const char *words;
    } cases[] = {
        {{BOTWRIGHT, "--version", "now"}, "unexpected \"now\""},
        {{BOTWRIGHT, "help", "run", "gen"}, "unexpected \"gen\""},
        {{BOTWRIGHT, "run", "guard", "--server=arena:yard", "--server=arena:"},
         "--server takes one"},
        {{BOTWRIGHT, "why", RECORDING, "--at=1", "--at=2"}, "--at takes one"},
        {{BOTWRIGHT, "build", LUA, "-o/dev/null", "--output=/dev/zero"}, "--output takes one"},
        {{BOTWRIGHT, "serve", "--http=0", "--password="}, "--password needs --gamebots"},
        {{BOTWRIGHT, "serve", "--gamebots=0", "--patience=2"}, "--patience is for lockstep"},
        {{BOTWRIGHT, "serve", "--http=0", "--speed=2", "--patience=2"}, "--patience is for"},
        {{BOTWRIGHT, "report", RECORDING, "--table=bots"}, "whose tables are ticks and players"},
        {{BOTWRIGHT, "report", RECORDING, "--html=/dev/null"}, "--html is for"},
        {{BOTWRIGHT, "report", RECORDING, "--force"}, "--force has no effect"},
        {{BOTWRIGHT, "extract", RECORDING, "--at=1", "--force"}, "--force has no effect"},
        {{BOTWRIGHT, "dump", LUA, "--root=."}, "--root is for Gem files"},
        {{BOTWRIGHT, "check", LUA, "--mode-flag=mp"}, "--mode-flag is for Gem files"},
        {{BOTWRIGHT, "step", LUA, "--root=."}, "--root is for"},
        {{BOTWRIGHT, "gen", LUA, "-o/dev/null", "--root=."}, "--root is for"},
        {{BOTWRIGHT, "build", LUA, "-o/dev/null", "--root=."}, "--root is for"},
        {{BOTWRIGHT, "run", "follower", "--seconds=1", "--root=nowhere"}, "--root is for"},
        {{BOTWRIGHT, "diff", RECORDING, "follower", "--root=."}, "--root is for"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ASSERT_CONTAINS(run_to_status(2, cases[i].args).err, cases[i].words);
    }
}

FSM_TEST(gem_options_need_one_gem_file_and_roots_that_exist)
{
    const char *unnamed = scratch_write("soldier", scratch_read(GEM, NULL));
    run_to_status(0, ARGS(BOTWRIGHT, "check", LUA, unnamed, "--mode-flag=a", "--mode-flag=b"));
    ASSERT_CONTAINS(run_to_status(1, ARGS(BOTWRIGHT, "dump", GEM, "--root=nowhere")).err,
                    "cannot use the root \"nowhere\"");
}

FSM_TEST(a_run_takes_the_last_seconds_and_anything_that_is_said_twice_alike)
{
    struct process run = run_to_status(
        0, ARGS(BOTWRIGHT, "run", "follower", "--seconds=60", "--seconds=2", "--seed=1", "--seed=1",
                "-qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq"));
    ASSERT_CONTAINS(run.out, "played 2.0 s");
}
