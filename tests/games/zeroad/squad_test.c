// The squad against the real game's attack-move.
#include "tests/support/process.h"

#include <botwright/fsm/check.h>

#include <jansson.h>
#include <stdio.h>
#include <string.h>

/// Plays seeds 1 to `games`, with the parameters as they are unless there is a `setting`.
static int count_wins(const char *url, const char *team, int games, const char *setting)
{
    int wins = 0;
    for (int game = 1; game <= games; game++) {
        char seed[16];
        snprintf(seed, sizeof seed, "%d", game);
        struct process run = process_run(ARGS(BOTWRIGHT, "run", "squad", "--server", url, "--team",
                                              team, "--seed", seed, "--seconds", "200", "--quiet",
                                              "--json", setting ? "--set" : NULL, setting),
                                         NULL);
        ck_assert_msg(run.status == 0, "%s", run.err);
        json_t *summary = json_loads(run.out, 0, NULL);
        const char *result = json_string_value(json_object_get(summary, "result"));
        ck_assert_ptr_nonnull(result);
        wins += strcmp(result, "won") == 0;
        json_decref(summary);
    }
    printf("%s as %s%s%s: won %d of %d\n", url, team, setting ? " with " : "",
           setting ? setting : "", wins, games);
    fflush(stdout);
    return wins;
}

FSM_TEST_WITHIN(the_squad_wins_27_of_30_archer_mirrors, 300)
{
    int wins = count_wins("zeroad:archers", "red", 15, NULL);
    wins += count_wins("zeroad:archers", "blue", 15, NULL);
    ck_assert_int_ge(wins, 27);
}

FSM_TEST_WITHIN(the_cavalry_wins_by_kiting_and_not_without, 200)
{
    ck_assert_int_eq(count_wins("zeroad:cavalry", "red", 5, NULL), 5);
    ck_assert_int_eq(count_wins("zeroad:cavalry", "red", 5, "kite_within=0"), 0);
}
