// botwright diff on a recording of the real game.
#include "tests/games/openarena/game.h"
#include "tests/support/scratch.h"

FSM_TEST_WITHIN(a_recorded_follower_differs_only_once_a_threshold_is_changed, 90)
{
    const char *game = scratch_path("game.rec");
    struct process run =
        process_run(ARGS(BOTWRIGHT, "run", "follower", "--server=openarena:aggressor",
                         "--seconds=100", "--opponents=Sarge:1", "--record", game),
                    NULL);
    ASSERT_CONTAINS(run.err, "follow -> collect");
    struct process diff = process_run(ARGS(BOTWRIGHT, "diff", game, "follower"), NULL);
    ck_assert_msg(diff.status == 0, "%.700s%.700s", diff.out, diff.err);
    diff = process_run(ARGS(BOTWRIGHT, "diff", game, "follower", "--set=patience=5"), NULL);
    ck_assert_int_eq(diff.status, 1);
    ASSERT_CONTAINS(diff.out, "Fired       follow -> collect: not seeing a player for 1 s");
    ASSERT_CONTAINS(diff.out, " of 5 s]");
}
