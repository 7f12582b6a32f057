// Who plays whom, and what the rows say.
#include "tests/lab/match/support.h"

#include <stdio.h>
#include <unistd.h>

FSM_TEST(games_come_in_pairs_with_one_seed_and_the_sides_swapped)
{
    struct process run = MUST_MATCH("a.db", "guard", "follower", "--games=5", "--seconds=5");
    ASSERT_CONTAINS(run.err, "games come in pairs, so there will be 6");
    EXPECT_ANSWER("a.db", "SELECT pair, count(DISTINCT seed) FROM games GROUP BY 1",
                  "1|1\n2|1\n3|1\n");
    EXPECT_ANSWER("a.db", "SELECT count(DISTINCT seed) FROM games", "3\n");
    EXPECT_ANSWER("a.db", "SELECT group_concat(bot, '') FROM sides", "122112211221\n");
}

FSM_TEST(a_bot_against_itself_wins_one_game_of_each_pair)
{
    MUST_MATCH("a.db", "guard", "guard", "--games=8", "--seconds=40");
    EXPECT_ANSWER("a.db", "SELECT name FROM bots", "guard\nguard #2\n");
    EXPECT_ANSWER(
        "a.db", "SELECT DISTINCT sum(points) FROM sides JOIN games USING (game) GROUP BY pair, bot",
        "1.0\n");
    EXPECT_ANSWER("a.db", "SELECT max(points) FROM sides", "1.0\n");
}

FSM_TEST(in_a_round_robin_all_meet_but_the_games_own_opponents)
{
    static const char pairings[] = "SELECT DISTINCT min(bot) || max(bot) FROM sides GROUP BY game";
    MUST_MATCH("all.db", "guard", "follower", "--opponents=fight,idle", "--games=2", "--seconds=1");
    EXPECT_ANSWER("all.db", pairings, "12\n13\n14\n23\n24\n");
    MUST_MATCH("one.db", "guard", "follower", "--opponents=fight", "--against=fight", "--games=2",
               "--seconds=1");
    EXPECT_ANSWER("one.db", pairings, "13\n23\n");
}

FSM_TEST(a_lone_bot_meets_the_games_own_fighter)
{
    MUST_MATCH("a.db", "follower", "--games=2");
    EXPECT_ANSWER("a.db", "SELECT name, sum(points) FROM sides JOIN bots USING (bot) GROUP BY bot",
                  "follower|0.0\nfight|2.0\n");
}

FSM_TEST(the_states_account_for_all_that_happened)
{
    MUST_MATCH("a.db", "guard", "--opponents=fight", "--mode=tdm", "--games=4", "--seconds=60");
    EXPECT_ANSWER("a.db", "SELECT sum(kills) > 0, sum(deaths) > 0 FROM states", "1|1\n");
    // A dead bot is in no state, and its rifle fires no more.
    EXPECT_ANSWER(
        "a.db",
        "SELECT DISTINCT sum(t.kills) = s.kills, sum(t.deaths) = s.deaths, "
        "sum(t.damage_taken) = s.damage_taken, "
        "sum(t.seconds) BETWEEN 180 - 2 * s.deaths - 0.01 AND 182 - 2 * max(s.deaths - 3, 0) "
        "FROM states t JOIN sides s USING (game, side) WHERE depth = 0 GROUP BY game, side",
        "1|1|1|1\n");
}

FSM_TEST(an_ablated_bot_never_takes_that_transition)
{
    MUST_MATCH("a.db", "guard", "guard:off=Flee", "--games=4");
    EXPECT_ANSWER(
        "a.db",
        "SELECT DISTINCT name FROM states JOIN sides USING (game, side) JOIN bots USING (bot) "
        "WHERE state = 'Flee'",
        "guard\n");
}

FSM_TEST(sweeps_multiply_and_all_parameters_are_kept)
{
    MUST_MATCH("a.db", "follower:distance=1/2,patience=3/4,name=f", "follower", "--games=2",
               "--seconds=1");
    EXPECT_ANSWER("a.db", "SELECT name, parameters FROM bots WHERE bot IN (2, 3, 5)",
                  "f distance=1 patience=4|{\"distance\": 1.0, \"patience\": 4.0}\n"
                  "f distance=2 patience=3|{\"distance\": 2.0, \"patience\": 3.0}\n"
                  "follower|{\"distance\": 150.0, \"patience\": 1.0}\n");
}

FSM_TEST(team_mates_hear_each_other_and_not_the_other_side)
{
    const char *talker = write_bot(
        "talker.c",
        "const bot_event *heard = bot_view_message(me->view, \"team\");"
        "if (me->view->time > 0 && (!heard || heard->amount != (int)me->view->self.team)) abort();"
        "bot_tell_team(me, &(bot_message){\"team\", .amount = (int)me->view->self.team});");
    MUST_MATCH("two.db", talker, talker, "--mode=ctf", "--team-size=2", "--games=2", "--seconds=2");
    EXPECT_ANSWER("two.db", "SELECT count(*), count(forfeit) FROM games", "2|0\n");
    MUST_MATCH("one.db", talker, talker, "--mode=ctf", "--team-size=1", "--games=2", "--seconds=2");
    EXPECT_ANSWER("one.db", "SELECT count(*), count(forfeit) FROM games", "2|2\n");
}

FSM_TEST_WITHIN(the_sequential_test_stops_at_the_same_game_with_any_jobs, 30)
{
    MUST_MATCH("1.db", "guard", "follower", "--sprt", "--elo=0,100", "--seconds=40", "--jobs=1");
    MUST_MATCH("4.db", "guard", "follower", "--sprt", "--elo=0,100", "--seconds=40", "--jobs=4");
    expect_same_rows("1.db", "4.db");
    EXPECT_ANSWER("1.db", "SELECT count(*) BETWEEN 10 AND 60, count(*) % 2 FROM games", "1|0\n");
    MUST_MATCH("4.db", "--jobs=2");
    expect_same_rows("1.db", "4.db");
}

FSM_TEST(a_game_is_played_again_from_its_row_with_a_recording)
{
    MUST_MATCH("a.db", "guard", "--games=4", "--seconds=60", "--seed=3");
    const char *recording = scratch_path("4.rec");
    struct process again = must_succeed(process_run(
        ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=4", "--record", recording), NULL));
    ck_assert_str_eq(again.out,
                     ask("a.db", "SELECT 'game 4 (seed ' || seed || ') on arena:yard: fight ' || "
                                 "group_concat(score, ', guard ') FROM games JOIN sides "
                                 "USING (game) WHERE game = 4"));
    must_succeed(process_run(ARGS(BOTWRIGHT, "diff", recording, "guard"), NULL));

    ask("a.db", "UPDATE sides SET pickups = pickups + 1");
    ask("a.db", "UPDATE experiment SET version = '0.1.0'");
    again = process_run(ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=4"), NULL);
    ck_assert_int_eq(again.status, 1);
    ASSERT_CONTAINS(again.err, "warning: Botwright 0.1.0 played this game");
    ASSERT_CONTAINS(again.err, "went otherwise");
    ASSERT_CONTAINS(
        process_run(ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=5"), NULL).err,
        "has no game 5");
}

FSM_TEST_WITHIN(what_cannot_be_played_is_refused_and_leaves_no_database, 30)
{
    static const struct {
        const char *first, *second;
        int status;
        const char *message;
    } cases[] = {
        {"nobody", "guard", 1, "unknown bot \"nobody\""},
        {"follower:speed=3", "guard", 1, "has no parameter \"speed\""},
        {"follower:distance=9e9", "guard", 1, "must be from 0 to 2000"},
        {"follower:distance=x", "guard", 2, "distance takes a number"},
        {"follower:distance", "guard", 2, "expected KEY=VALUE"},
        {"guard:off=Dance", "guard", 1, "no transition \"Dance\" to switch off; it has * -> Flee"},
        {"guard:name=a", "follower:name=a", 2, "two entrants are called \"a\""},
        {"guard:machine=absent.fsm", "guard", 1, "absent.fsm"},
        {"guard", "--server=arena:moon", 1, "moon"},
        {"guard", "--server=http://127.0.0.1:1", 2, "starts its own games"},
        {"guard", "--opponents=dance", 1, "unknown opponent \"dance\""},
        {"--server=arena:yard", "--server=arena:moon", 2, "needs a BOT"},
        {"guard", "--against=me", 2, "no entrant is called \"me\""},
        {"guard", "--team-size=2", 2, "need the mode tdm or ctf"},
        {"guard", "--elo=5,1", 2, "the lower first"},
        {"guard", "--shard=3/2", 2, "--shard takes I/N"},
        {"squad", "guard", 1, "needs units to command"},
        {"guard", "squad", 1, "needs units to command"},
        {"follower:distance=1/2/3", "--sprt", 2, "is for a duel"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct process run = MATCH("a.db", cases[i].first, cases[i].second);
        ASSERT_CONTAINS(run.err, cases[i].message);
        ck_assert_int_eq(run.status, cases[i].status);
        ck_assert_msg(access(scratch_path("a.db"), F_OK) != 0, "%s", cases[i].message);
    }
}

FSM_TEST(a_mistake_that_would_show_only_in_a_later_game_is_found_first)
{
    ASSERT_CONTAINS(
        MATCH("a.db", "guard", "--server=arena:yard", "--server=arena:moon", "--games=2").err,
        "moon");
    const char *file = scratch_write("a.experiment", "bot guard\nbot follower\nopponent fihgt\n");
    ASSERT_CONTAINS(MATCH("a.db", file).err, "a.experiment:3: unknown opponent \"fihgt\"");
    scratch_write("a.experiment", "bot guard\nbot folower\n");
    ASSERT_CONTAINS(MATCH("a.db", file).err, "a.experiment:2: unknown bot");
    ck_assert_int_ne(access(scratch_path("a.db"), F_OK), 0);
}
