// The follower on the real game, run as a user runs it and judged by the server's log.
#include "tests/games/openarena/game.h"
#include "tests/support/scratch.h"

static const char botwright[] = BOTWRIGHT;

static struct process play(const char *url, const char *seconds, const char *opponents)
{
    struct process run =
        process_run(ARGS(botwright, "run", "follower", "--server", url, "--seconds", seconds,
                         "--opponents", opponents, "--server-log", scratch_path("games.log")),
                    NULL);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    return run;
}

static void expect_15_items_a_minute(const char *url)
{
    play(url, "120", "none");
    ck_assert_int_ge(count_in(game_log(), "Item: 0 "), 2L * 15);
}

FSM_TEST_WITHIN(the_follower_collects_on_aggressor, 90)
{
    expect_15_items_a_minute("openarena:aggressor");
}

FSM_TEST_WITHIN(the_follower_collects_on_another_map, 90)
{
    expect_15_items_a_minute("openarena:dm4ish");
}

FSM_TEST_WITHIN(the_follower_follows_a_native_bot_and_then_collects_again, 90)
{
    struct process run = play("openarena:aggressor", "150", "Sarge:1");
    ASSERT_CONTAINS(run.err, "following Sarge");
    ASSERT_CONTAINS(run.err, "follow -> collect");
}
