// The hunter and the flag team on the arena.
#include "tests/lab/match/support.h"

static const char totals[] =
    "SELECT sum(points), sum(score) > 0, sum(kills) > sum(deaths) FROM sides WHERE bot = 1";

FSM_TEST_WITHIN(the_hunter_beats_the_fighter_on_every_map, 30)
{
    MUST_MATCH("a.db", "hunter", "--server=arena:yard", "--server=arena:warren",
               "--server=arena:forts", "--games=6");
    EXPECT_ANSWER("a.db", totals, "6.0|1|1\n");
}

FSM_TEST_WITHIN(the_flag_team_beats_three_fighters, 30)
{
    MUST_MATCH("a.db", "ctf", "--mode=ctf", "--games=2");
    EXPECT_ANSWER("a.db", totals, "2.0|1|1\n");
}

FSM_TEST_WITHIN(a_slow_and_shaky_hunter_loses_and_its_game_replays_exactly, 30)
{
    MUST_MATCH("a.db", "hunter", "hunter:limit.reaction=0.3,limit.aim_error=4", "--games=2");
    EXPECT_ANSWER("a.db", totals, "2.0|1|1\n");
    const char *recording = scratch_path("a.rec");
    must_succeed(process_run(
        ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=2", "--record", recording), NULL));
    must_succeed(process_run(ARGS(BOTWRIGHT, "diff", recording, "hunter"), NULL));
}
