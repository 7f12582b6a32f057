#include "tests/support/twins.h"

#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#define GAMES_OF(bot)                                                                           \
    "SELECT other.bot, seed, own.side, own.points, own.score, other.score, own.damage_taken,"   \
    " own.pickups, other.damage_taken, state, entries, states.seconds FROM games"               \
    " JOIN sides own USING (game) JOIN states USING (game, side) JOIN sides other USING (game)" \
    " WHERE own.bot = " #bot " AND other.bot IN (2, 4) ORDER BY 1, 2, 3, place"

void assert_twins_play_alike(const char *server, const char *opponent, const char *games)
{
    const char *db = scratch_path("twins.db");
    run_to_status(0,
                  ARGS(BOTWRIGHT, "match", "hunter", "guard", "hunter:name=twin", "--opponents",
                       opponent, "--server", server, "--games", games, "--seconds=20", "--db", db));
    ck_assert_str_eq(results_query(db, "SELECT sum(damage_taken) > 0 FROM sides WHERE bot = 3"),
                     "1\n");
    ck_assert_str_eq(results_query(db, GAMES_OF(1)), results_query(db, GAMES_OF(3)));
}
