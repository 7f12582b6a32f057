// Confined bots on the real game.
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <string.h>

FSM_TEST_WITHIN(confinement_changes_no_row_and_no_byte_of_a_recording, 60)
{
    const char *recordings[2];
    for (int i = 0; i < 2; i++) {
        const char *db = scratch_path(i ? "1.db" : "0.db"), *path = scratch_path("game.rec");
        // The second map has doors and lifts.
        run_to_status(0, ARGS(BOTWRIGHT, "match", "duelist", "hunter", "--db", db, "--games=4",
                              "--seconds=40", "--server=openarena:aggressor",
                              "--server=openarena:oa_dm2", "--set=limit.aim_error=2",
                              i ? "--confine" : "--seed=0"));
        run_to_status(0, ARGS(BOTWRIGHT, "rematch", db, "--game=3", "--record", path));
        recordings[i] = run_to_status(0, ARGS("zcat", path)).out;
    }
    assert_same_rows(scratch_path("0.db"), scratch_path("1.db"));
    ck_assert_ptr_nonnull(strstr(recordings[1], "{\"mover\":"));
    ck_assert(strcmp(recordings[0], recordings[1]) == 0);
}
