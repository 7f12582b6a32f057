// botwright whatif on the real game.
#include "lab/common/json_fields.h"
#include "tests/games/openarena/game.h"
#include "tests/support/scratch.h"

static json_t *ask(const char *game, const char *change, const char *jobs)
{
    struct process whatif = process_run(ARGS(BOTWRIGHT, "whatif", game, "--at=20", "--futures=8",
                                             "--seconds=20", "--json", change, jobs),
                                        NULL);
    ck_assert_msg(whatif.status == 0, "%.900s", whatif.err);
    return json_loads(whatif.out, 0, NULL);
}

FSM_TEST_WITHIN(forked_servers_give_zero_for_no_change_and_the_same_loss_for_a_crippling_one, 120)
{
    const char *game = scratch_path("game.rec");
    process_run(ARGS(BOTWRIGHT, "run", "hunter", "--server=openarena:aggressor", "--seconds=20",
                     "--opponents=Sarge:5", "--quiet", "--record", game),
                NULL);
    json_t *same = ask(game, "--set=chase=2", "--jobs=2");
    json_t *worse = ask(game, "--set=limit.turn=1", "--jobs=2"),
           *again = ask(game, "--set=limit.turn=1", "--jobs=1");
    ck_assert_double_eq(field_number(same, "futures_altered"), 0);
    ck_assert(field_is(worse, "verdict", "worse"));
    ck_assert(json_equal(worse, again));

    // With fresh luck, the futures are not all one.
    json_t *damage = json_object_get(json_object_get(worse, "damage_taken"), "difference_interval");
    ck_assert_double_gt(json_number_value(json_array_get(damage, 1)) -
                            json_number_value(json_array_get(damage, 0)),
                        5);
    json_decref(same);
    json_decref(worse);
    json_decref(again);
}
