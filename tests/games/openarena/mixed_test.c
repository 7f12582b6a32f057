// One experiment on both the arena and the real server.
#include "lab/common/json_fields.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <string.h>
#include <unistd.h>

#define MATCH(db, ...)                                                                    \
    ARGS(BOTWRIGHT, "match", "hunter", "--server=arena:yard", "--seconds=5", "--games=2", \
         "--json", "--db", scratch_path(db), __VA_ARGS__)
#define AGGRESSOR "--server=openarena:aggressor"

FSM_TEST_WITHIN(merged_shards_give_each_game_the_standings_that_it_has_alone, 120)
{
    const char *all = scratch_path("all.db"), *logs = scratch_path("logs");
    run_to_status(0, MATCH("1.db", AGGRESSOR, "--shard=1/2", "--server-logs", logs));
    run_to_status(0, MATCH("2.db", AGGRESSOR, "--shard=2/2", "--server-logs", logs));
    run_to_status(
        0, ARGS(BOTWRIGHT, "merge", scratch_path("1.db"), scratch_path("2.db"), "--db", all));
    ck_assert_str_eq(results_query(all,
                                   "SELECT DISTINCT server, name FROM games JOIN sides"
                                   " USING (game) JOIN bots USING (bot) WHERE bot > 1 ORDER BY 1"),
                     "arena:yard|fight\nopenarena:aggressor|Sarge:3\n");
    ck_assert_int_eq(access(scratch_path("logs/game-3.log"), R_OK), 0);

    const char *resumed = run_to_status(0, ARGS(BOTWRIGHT, "match", "--db", all, "--json")).out;
    json_t *mixed = json_loads(resumed, 0, NULL);
    json_t *alone = json_loads(run_to_status(0, MATCH("alone.db", "--quiet")).out, 0, NULL);
    const json_t *arena = json_array_get(json_object_get(mixed, "by_game"), 0);
    for (const char *const *key = ARGS("games_planned", "bots", "head_to_head"); *key; key++) {
        ck_assert_msg(json_equal(json_object_get(arena, *key), json_object_get(alone, *key)), "%s",
                      *key);
    }
    json_decref(mixed);
    json_decref(alone);
}

FSM_TEST_WITHIN(an_opponent_of_neither_game_is_refused_before_the_first_game, 120)
{
    ASSERT_CONTAINS(run_to_status(1, MATCH("a.db", AGGRESSOR, "--opponents=fihgt")).err,
                    "neither the arena nor OpenArena has the opponent \"fihgt\"");
    ck_assert_int_ne(access(scratch_path("a.db"), F_OK), 0);
}
