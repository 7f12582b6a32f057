// A class's tournament: entries that are broken, late or corrected, and games for many.
#include "lab/match/schedule.h"
#include "tests/lab/match/support.h"
#include "tests/support/text.h"

#include <sys/stat.h>

#define SHORT "--seconds=8", "--games=4", "--quiet"

static const char walks[] =
    "bot_move(me, (bot_vec){bot_random(me, -1, 1), 1, 0}); bot_fire(me, true);";
static const char all_games[] = "SELECT * FROM games JOIN sides USING (game) ORDER BY game, side";
static const char without_numbers[] =
    "SELECT seed, side, name, (SELECT group_concat(name) FROM (SELECT name FROM sides JOIN bots "
    "USING (bot) WHERE game = own.game ORDER BY side)), points, score, pickups "
    "FROM games JOIN sides own USING (game) JOIN bots USING (bot) ORDER BY 1, 2, 3, 4";

static const char *report_of(const char *db)
{
    return must_succeed(process_run(ARGS(BOTWRIGHT, "report", scratch_path(db)), NULL)).out;
}

static void set_aside_and_play_on(const char *option)
{
    ck_assert_int_eq(mkdir(scratch_path("empty"), 0700), 0);
    const char *crasher = scratch_write(
        "crasher.c",
        "#include <stdlib.h>\n__attribute__((constructor)) void f(void) { abort(); }\n");
    struct process run = MUST_MATCH("a.db", write_bot("typo.c", "speling;"), "hunter", crasher,
                                    scratch_path("empty"), scratch_write("nobot.c", "int x;\n"),
                                    "follower", SHORT, option);
    ASSERT_CONTAINS(run.err, "typo is set aside: bot ");
    ASSERT_CONTAINS(run.err, "it crashed with signal 6, Aborted, in loading");
    EXPECT_ANSWER("a.db", "SELECT name FROM bots", "hunter\nfollower\n");
    EXPECT_ANSWER("a.db", "SELECT name FROM set_aside", "crasher\nempty\nnobot\ntypo\n");
    ASSERT_CONTAINS(ask("a.db", "SELECT errors FROM set_aside WHERE name = 'typo'"), "speling");
    EXPECT_ANSWER("a.db", "SELECT count(*), count(forfeit) FROM games", "4|0\n");
}

FSM_TEST_WITHIN(broken_entries_are_set_aside_and_the_rest_play, 30)
{
    set_aside_and_play_on("--seed=0");
}

FSM_TEST_WITHIN(so_are_confined_ones, 30)
{
    set_aside_and_play_on("--confine");
}

FSM_TEST(a_tournament_that_loses_too_many_entries_fails)
{
    struct process run = MATCH("a.db", "hunter", scratch_write("b.c", "int x;\n"),
                               scratch_write("c.c", "int y;\n"), SHORT);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "without those that are set aside, nobody meets");
}

FSM_TEST_WITHIN(a_late_entry_plays_only_its_own_games, 30)
{
    const char *late = write_bot("late.c", walks);
    MUST_MATCH("a.db", "hunter", "guard", "follower", SHORT);
    const char *before = ask("a.db", all_games);
    ASSERT_CONTAINS(MATCH("a.db", "hunter", late, "guard", "follower", SHORT).err, "--join");

    // Were any of the old games played again, this would be gone.
    ask("a.db", "UPDATE states SET entries = 777");
    ASSERT_CONTAINS(MUST_MATCH("a.db", "--join", "hunter", late, "guard", "-q").err, "late joins");
    ck_assert(strncmp(ask("a.db", all_games), before, strlen(before)) == 0);
    EXPECT_ANSWER("a.db", "SELECT DISTINCT entries = 777, game <= 12 FROM states", "1|1\n0|0\n");

    MUST_MATCH("a.db", "--games=6", "-q");
    MUST_MATCH("whole.db", "hunter", "guard", "follower", late, "--seconds=8", "--games=6", "-q");
    ck_assert_str_eq(ask("a.db", without_numbers), ask("whole.db", without_numbers));
    ck_assert(strncmp(report_of("a.db"), report_of("whole.db"), 1500) == 0);
    must_succeed(process_run(ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=20"), NULL));
    ASSERT_CONTAINS(MATCH("a.db", "--games=2").err, "cannot have fewer");
}

FSM_TEST_WITHIN(a_corrected_entry_plays_its_games_again, 30)
{
    static const char forfeits[] = "SELECT count(*), count(forfeit) FROM games";
    const char *entry = write_bot("ann.c", "abort();"), *typo = write_bot("bob.c", "speling;");
    MUST_MATCH("a.db", "--join", "hunter", entry, typo, "follower", SHORT);
    EXPECT_ANSWER("a.db", forfeits, "12|8\n");

    write_bot("ann.c", "speling;");
    write_bot("bob.c", walks);
    MUST_MATCH("a.db", "--join", "hunter", entry, typo, "follower", SHORT);
    EXPECT_ANSWER("a.db", "SELECT name FROM set_aside", "ann\n");
    EXPECT_ANSWER("a.db", forfeits, "24|12\n"); // The version that loaded plays on.

    write_bot("ann.c", walks);
    ASSERT_CONTAINS(MUST_MATCH("a.db", "--join", entry, "-q").err, "ann has changed");
    EXPECT_ANSWER("a.db", "SELECT count(*) FROM set_aside UNION SELECT count(*) FROM forfeits",
                  "0\n");
    MUST_MATCH("whole.db", "hunter", entry, "follower", typo, SHORT);
    ck_assert_str_eq(ask("a.db", without_numbers), ask("whole.db", without_numbers));
}

FSM_TEST_WITHIN(results_that_were_confined_stay_so, 30)
{
    const char *mark = scratch_path("mark");
    const char *entry = write_bot("ann.c", text_format("fopen(\"%s\", \"w\");", mark));
    MUST_MATCH("a.db", entry, "follower", "--seconds=0.2", "--games=2", "--confine");
    MUST_MATCH("a.db", entry, "follower", "--seconds=0.2", "--games=4");
    MUST_MATCH("a.db", "--games=6");
    MUST_MATCH("b.db", scratch_path("a.db"));
    must_succeed(process_run(
        ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=1", "--current"), NULL));
    ck_assert_int_ne(stat(mark, &(struct stat){0}), 0);
    MUST_MATCH("c.db", entry, "follower", "--seconds=0.2", "--games=2");
    ck_assert_int_eq(stat(mark, &(struct stat){0}), 0);
}

FSM_TEST_WITHIN(confinement_changes_no_row, 60)
{
    setenv("CC", "/usr/bin/cc", 1); // for both, since no compiler elsewhere can be confined
    const char *crasher = write_bot("crasher.c", "if (me->view->time > FSM_SECONDS(1)) abort();");
    for (int i = 0; i < 2; i++) {
        const char *option = i ? "--confine" : "--seed=0";
        MUST_MATCH(i ? "a1.db" : "a0.db", "duelist", "guard", crasher, "--opponents=fight", "--set",
                   "limit.aim_error=3", "--set", "limit.reaction=0.2", "--seconds=20", "--games=2",
                   "--server=arena:generated", "-q", option);
        MUST_MATCH(i ? "b1.db" : "b0.db", "ctf", "hunter", "--mode=ctf", "--seconds=15",
                   "--games=2", "-q", option);
    }
    expect_same_rows("a0.db", "a1.db");
    expect_same_rows("b0.db", "b1.db");
}

FSM_TEST_WITHIN(nor_a_byte_of_a_recording, 30)
{
    MUST_MATCH("a.db", "duelist:limit.reaction=0.2", "guard", "--seconds=20", "--games=2", "-q");
    const char *texts[2];
    for (int i = 0; i < 2; i++) {
        const char *path = scratch_path(i ? "1.rec" : "0.rec");
        must_succeed(process_run(ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=1",
                                      "--record", path, i ? "--confine" : "--patience=5"),
                                 NULL));
        texts[i] = must_succeed(process_run(ARGS("zcat", path), NULL)).out;
    }
    ASSERT_CONTAINS(texts[1], "\"known_players\":[{");
    ck_assert(strcmp(texts[0], texts[1]) == 0);
}

FSM_TEST(limits_for_all_reach_every_bot_but_one_with_its_own)
{
    MUST_MATCH("all.db", "hunter:name=a", "hunter:name=b,limit.view=90", "--set=limit.view=30",
               "--seconds=30", "--games=2");
    MUST_MATCH("each.db", "hunter:name=a,limit.view=30", "hunter:name=b,limit.view=90",
               "--seconds=30", "--games=2");
    ck_assert_str_eq(ask("all.db", "SELECT * FROM states"), ask("each.db", "SELECT * FROM states"));
    ASSERT_CONTAINS(MATCH("all.db", "--set=limit.view=40").err, "it has limits");
    ASSERT_CONTAINS(MATCH("x.db", "hunter", "--set=courage=1").err, "only limits");
}

FSM_TEST_WITHIN(a_free_for_all_goes_on_without_one_who_forfeits, 30)
{
    setenv("CC", "/usr/bin/cc", 1); // for both, since no compiler elsewhere can be confined
    const char *crasher = write_bot("crasher.c", "if (me->view->time > FSM_SECONDS(1)) abort();");
    for (int i = 0; i < 2; i++) {
        MATCH(i ? "1.db" : "0.db", "hunter", crasher, "duelist", "--opponents=fight",
              "--free-for-all=4", "--seconds=20", "--games=2", i ? "--confine" : "--seed=0");
    }
    expect_same_rows("0.db", "1.db");
    EXPECT_ANSWER("1.db", "SELECT DISTINCT seconds, forfeit FROM games", "20.0|\n");
    EXPECT_ANSWER("1.db",
                  "SELECT DISTINCT round(sum(points), 9), count(score) FROM sides GROUP BY game",
                  "2.0|3\n");
    EXPECT_ANSWER(
        "1.db",
        "SELECT DISTINCT points, cause, state, hook FROM forfeits JOIN sides USING (game, side)",
        "0.0|crash|only|run\n");
    EXPECT_ANSWER("1.db",
                  "SELECT count(*) FROM sides a JOIN sides b USING (game) "
                  "WHERE a.score > b.score AND a.points <= b.points",
                  "0\n");
}

// The schedule

static struct experiment experiment;

static void add_entrants(size_t count)
{
    static const struct entrant entrant = {.bot = "hunter"};
    while (count--) {
        ck_assert_int_eq(experiment_add(&experiment, &entrant, NULL, 0, NULL), BOT_OK);
    }
    ck_assert_int_eq(experiment_complete(&experiment, NULL), BOT_OK);
}

/// Also checks that nobody has two seats in a game.
static void count_games(int64_t games[static MAX_ENTRANTS])
{
    memset(games, 0, MAX_ENTRANTS * sizeof *games);
    for (int64_t game = 1; game <= schedule_game_count(&experiment); game++) {
        struct fixture fixture = schedule_fixture(&experiment, game);
        bool is_seated[MAX_ENTRANTS] = {0};
        for (size_t side = 0; side < fixture.side_count; side++) {
            size_t entrant = fixture.sides[side];
            ck_assert(entrant < experiment.entrant_count && !is_seated[entrant]);
            is_seated[entrant] = true;
            games[entrant]++;
        }
        ck_assert_int_le(schedule_games_up_to(&experiment, game), experiment.games);
    }
}

FSM_TEST(latecomers_leave_the_earlier_numbers_alone_and_get_their_share)
{
    for (int seats = 0; seats <= 7; seats += seats ? 1 : 3) {
        memset(&experiment, 0, sizeof experiment);
        experiment.free_for_all = seats;
        experiment.games = 2;
        add_entrants(7);
        for (size_t late = 1; late <= 4; late += 3) {
            int64_t count = schedule_game_count(&experiment), games[MAX_ENTRANTS];
            struct fixture last = schedule_fixture(&experiment, count);
            experiment.stages[experiment.stage_count++] =
                (struct stage){experiment.entrant_count, experiment.games};
            experiment.games += 2;
            add_entrants(late);
            struct fixture again = schedule_fixture(&experiment, count);
            ck_assert(again.seed == last.seed &&
                      !memcmp(again.sides, last.sides, sizeof last.sides));
            count_games(games);
            for (size_t i = 0; i < experiment.entrant_count; i++) {
                ck_assert(seats ? games[i] >= experiment.games
                                : games[i] ==
                                      experiment.games * ((int64_t)experiment.entrant_count - 1));
            }
        }
    }
}
