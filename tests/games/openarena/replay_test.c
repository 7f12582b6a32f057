// A game on the real server, played again without it.
#include "tests/games/openarena/game.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"

FSM_TEST_WITHIN(a_recorded_follower_decides_the_same_in_a_replay, 90)
{
    const char *path = scratch_path("game.rec");
    struct process run =
        process_run(ARGS(BOTWRIGHT, "run", "follower", "--server=openarena:aggressor",
                         "--seconds=60", "--opponents=Sarge:3", "--record", path),
                    NULL);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    ASSERT_CONTAINS(transcript_of(path).text, "\"kind\":\"picked_up\"");
    expect_same_replay(path, "follower");
}
