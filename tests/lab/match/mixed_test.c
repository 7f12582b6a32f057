// The schedule of an experiment on both the arena and OpenArena. No game is played.
#include "lab/match/experiment.h"
#include "lab/match/schedule.h"
#include "tests/lab/match/support.h"

#include <stdio.h>

#define ARENA "server arena:yard\nserver arena:warren\nopponent fight\n"
#define OPENARENA "server openarena:aggressor\nopponent Sarge:3\nopponent Liz\n"
#define BOTH "server openarena:aggressor\nserver arena:yard\n"

static struct experiment mixed, alone;
static bot_error error;

static bot_status read_text(struct experiment *into, const char *text)
{
    memset(into, 0, sizeof *into);
    bot_status status = experiment_read_file(into, scratch_write("a.experiment", text), &error);
    return status ? status : experiment_complete(into, &error);
}

#define MUST_READ(into, text) ck_assert_msg(!read_text(into, text), "%s", error.message)

struct line {
    char text[512];
};

static struct line describe(const struct experiment *experiment, int64_t game)
{
    struct fixture fixture = schedule_fixture(experiment, game);
    struct line line;
    snprintf(line.text, sizeof line.text, "%s - %s on %s, seed %llu",
             experiment->entrants[fixture.sides[0]].name,
             experiment->entrants[fixture.sides[1]].name, fixture.server,
             (unsigned long long)fixture.seed);
    return line;
}

/// Each of the games of `alone` is one of `mixed`, exactly once.
static void expect_included(void)
{
    for (int64_t game = 1; game <= schedule_game_count(&alone); game++) {
        int found = 0;
        for (int64_t other = 1; other <= schedule_game_count(&mixed); other++) {
            found += !strcmp(describe(&alone, game).text, describe(&mixed, other).text);
        }
        ck_assert_msg(found == 1, "%d times: %s", found, describe(&alone, game).text);
    }
}

FSM_TEST(each_game_gets_the_pairs_that_it_would_get_alone)
{
    MUST_READ(&mixed, "games 10\nbot guard\nbot hunter\n" OPENARENA ARENA);
    ck_assert_int_eq(schedule_game_count(&mixed), 80); // 3 pairings on one game, 5 on the other.
    MUST_READ(&alone, "games 10\nbot guard\nbot hunter\n" ARENA);
    expect_included();
    MUST_READ(&alone, "games 10\nbot guard\nbot hunter\n" OPENARENA);
    expect_included();
}

FSM_TEST(more_games_change_none_of_the_earlier_ones)
{
    MUST_READ(&mixed, "games 6\nbot guard\n" OPENARENA ARENA);
    MUST_READ(&alone, "games 20\nbot guard\n" OPENARENA ARENA);
    for (int64_t game = 1; game <= schedule_game_count(&mixed); game++) {
        ck_assert(!strcmp(describe(&mixed, game).text, describe(&alone, game).text));
    }
}

FSM_TEST(a_bot_that_is_alone_on_a_game_meets_its_default_opponent)
{
    MUST_READ(&mixed, BOTH "bot hunter");
    ck_assert_int_eq(schedule_pairing_count(&mixed), 2);
    ASSERT_CONTAINS(describe(&mixed, 1).text, "hunter - fight on arena:yard");
    ASSERT_CONTAINS(describe(&mixed, 3).text, "hunter - Sarge:3 on openarena:aggressor");
    MUST_READ(&mixed, BOTH "bot hunter\nopponent wander");
    ck_assert_int_eq(schedule_pairing_count(&mixed), 2);
    ASSERT_CONTAINS(describe(&mixed, 1).text, "hunter - wander on arena:yard");
    ASSERT_CONTAINS(describe(&mixed, 3).text, "hunter - Sarge:3 on openarena:aggressor");
}

FSM_TEST(against_a_games_own_opponent_means_the_first_of_the_other_games_there)
{
    MUST_READ(&mixed, "games 2\nagainst fight\nbot guard\nbot hunter\n" ARENA OPENARENA);
    ck_assert_int_eq(schedule_pairing_count(&mixed), 4);
    MUST_READ(&alone, "games 2\nagainst Sarge:3\nbot guard\nbot hunter\n" OPENARENA);
    expect_included();
    ck_assert(read_text(&mixed, BOTH "against fight\nbot guard\nbot hunter\nopponent fight"));
    ASSERT_CONTAINS(error.message, "nobody meets on OpenArena, where \"fight\" does not play");
}

FSM_TEST(every_shard_gets_its_share_of_each_game)
{
    MUST_READ(&mixed, BOTH "games 800\nbot guard\nbot hunter");
    int slow[4] = {0};
    for (int64_t game = 1; game <= 1600; game++) {
        const char *server = schedule_fixture(&mixed, game).server;
        slow[shard_of(game, 4) - 1] += server_game(server) == GAME_OPENARENA;
    }
    for (int i = 0; i < 4; i++) {
        ck_assert_msg(slow[i] > 150 && slow[i] < 250, "%d of 400", slow[i]);
    }
}

FSM_TEST(the_sequential_test_takes_one_game)
{
    ck_assert_int_eq(read_text(&mixed, BOTH "sprt\nbot guard\nbot hunter"), BOT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "test on each in an experiment of its own");
}
