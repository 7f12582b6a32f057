// The hunter and the flag team against the game's own bots, judged by the server's log.
#include "tests/games/openarena/game.h"
#include "tests/support/scratch.h"

static const char botwright[] = BOTWRIGHT;

static void play(const char *const *args)
{
    struct process run = process_run(args, NULL);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
}

FSM_TEST_WITHIN(the_hunter_outshoots_sarge, 90)
{
    play(ARGS(botwright, "run", "hunter", "--name=Ada", "--server=openarena:dm4ish",
              "--opponents=Sarge:5", "--seconds=150", "-q", "--server-log",
              scratch_path("games.log")));
    ck_assert_int_gt(count_in(game_log(), "Ada killed Sarge"),
                     count_in(game_log(), "Sarge killed Ada"));
}

FSM_TEST_WITHIN(the_flag_team_captures, 120)
{
    play(ARGS(botwright, "run", "ctf", "--count=3", "--team=red", "--mode=ctf",
              "--server=openarena:oa_reptctf11",
              "--opponents=Sarge:4:blue,Grism:4:blue,Major:4:blue", "--seconds=600",
              "--score-limit=1", "-q", "--server-log", scratch_path("games.log")));
    ASSERT_CONTAINS(game_log(), "red:1  blue:0");
}
