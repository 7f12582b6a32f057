// The follower on the real game, run as a user runs it and judged by the server's log.
#include "tests/games/openarena/game.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char botwright[] = BOTWRIGHT;

static struct process play(const char *url, const char *seconds, const char *opponents)
{
    struct process run = process_run(ARGS(botwright, "run", "follower", "--server", url, "--speed",
                                          "10", "--seconds", seconds, "--opponents", opponents,
                                          "--server-log", scratch_path("games.log")),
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

FSM_TEST_WITHIN(a_bot_stays_under_50_mb_on_the_largest_maps, 90)
{
    struct game *game = game_start("ctf_compromise", BOT_MODE_DEATHMATCH, "");
    struct process run = process_start(
        ARGS(botwright, "run", "follower", "--server", game->url, "--seconds", "20"), NULL);
    process_await(&run, "picked up");
    oa_server_command(game->server, "map islanddm");
    process_finish(&run, 0);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage); // The server has not ended, and so does not count.
    ck_assert_int_lt(usage.ru_maxrss, 50L * 1024);
}

FSM_TEST_WITHIN(the_server_goes_when_the_command_is_killed, 60)
{
    const char *folder = scratch_path("homes");
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    setenv("TMPDIR", folder, 1);
    struct process run =
        process_start(ARGS(botwright, "run", "follower", "--server", "openarena:"), NULL);
    process_await(&run, "collect");
    ck_assert_int_ne(rmdir(folder), 0);
    process_finish(&run, SIGKILL);
    while (rmdir(folder) != 0) { // The home is removed once the server has ended.
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
}
