// `botwright tune`, as a user runs it.
#include "lab/report/search_report.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/small_bot.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <signal.h>
#include <string.h>
#include <unistd.h>

#define SAMPLE "tests/samples/version-2-search.db"
#define TUNE(db, ...)                                                                  \
    args_with_defaults(ARGS(BOTWRIGHT, "tune", "--db", scratch_path(db), __VA_ARGS__), \
                       ARGS("--seconds=0.1"))
#define ASK(db, sql) results_query(scratch_path(db), sql)

/// Its measure "miss" is least where `knob` is 3.
static const char *write_marksman(const char *more)
{
    return write_bot(
        "marksman.c",
        text_format(
            "%s\nif (me->view->time == 0) bot_measure(me, \"miss\", (knob - 3) * (knob - 3));",
            more));
}

/// What jq makes of the report.
static const char *pick(const char *db, const char *filter)
{
    const char *report = run_to_status(0, ARGS(BOTWRIGHT, "report", db, "--json")).out;
    return process_run(ARGS("jq", "-cr", filter), report).out;
}

#define EXPECT(db, filter, text) ck_assert_str_eq(pick(scratch_path(db), filter), text "\n")

FSM_TEST_WITHIN(it_finds_the_best_of_a_measure_and_judges_it_on_fresh_seeds, 60)
{
    const char *text =
        run_to_status(0, TUNE("a.db", write_marksman(""), "--param=knob=0..10", "--minimise=miss",
                              "--against=idle", "--against=follower:patience=2",
                              "--server=arena:yard", "--server=arena:warren", "--games=161"))
            .out;
    ASSERT_CONTAINS(text, "The winner is better than the start");
    ASSERT_CONTAINS(text, "Shown to matter: knob.");
    EXPECT("a.db",
           "[(.best.knob - 3 | fabs < 0.2), .start_value, .games <= 161, .parameters[0].at_bound]",
           "[true,4,true,null]");
    EXPECT("a.db", "[.meetings[] | .opponent + \" \" + .server] | sort | join(\", \")",
           "follower patience=2 arena:warren, follower patience=2 arena:yard, idle arena:warren, "
           "idle arena:yard");
    // Each seed is either one block's, or both finalists'.
    ck_assert_str_eq(
        ASK("a.db",
            "SELECT DISTINCT count(*), count(generation), count(DISTINCT server) FROM games "
            "JOIN candidates ON game BETWEEN first_game AND last_game GROUP BY seed ORDER BY 1"),
        "4|0|1\n16|16|1\n");
    ck_assert_str_eq(
        ASK("a.db",
            "SELECT max(abs(value - (settings->>'knob' - 3) * (settings->>'knob' - 3))) < 1e-4 "
            "FROM measures JOIN candidates ON game BETWEEN first_game AND last_game"),
        "1\n");

    const char *line = pick(scratch_path("a.db"), ".command | ltrimstr(\"botwright\")");
    run_to_status(0, ARGS("sh", "-c", text_format("%s%s", BOTWRIGHT, line)));
    ASSERT_CONTAINS(run_to_status(0, ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=3",
                                          "--record", scratch_path("a.rec")))
                        .out,
                    "candidate 2: knob=");
}

FSM_TEST_WITHIN(a_parameter_that_does_nothing_brings_no_claim, 60)
{
    run_to_status(0, TUNE("a.db", "follower:distance=70", "--param=patience", "--games=40"));
    EXPECT(
        "a.db",
        "[.verdict, .gain, .win_rate, .parameters[0].mattered, (.command | test(\"distance=70\"))]",
        "[\"not shown\",0,0.5,false,true]");
}

FSM_TEST_WITHIN(it_says_which_parameter_ended_at_a_bound, 60)
{
    const char *text = run_to_status(0, TUNE("a.db", write_marksman(""), "--param=knob=4..9",
                                             "--maximise=miss", "--games=100"))
                           .out;
    ASSERT_CONTAINS(text, "Ended at a bound: knob.");
    EXPECT("a.db", "[.parameters[0] | .start, .at_bound]", "[1,\"high\"]");
}

FSM_TEST_WITHIN(values_that_forfeit_are_shunned, 60)
{
    run_to_status(0, TUNE("a.db", write_marksman("if (knob > 2) _exit(0);"), "--param=knob=0..4",
                          "--minimise=miss", "--games=100"));
    EXPECT("a.db",
           "[.best.knob > 1.3, .best.knob <= 2, .forfeits, ([.generations[].forfeits] | add > 0)]",
           "[true,true,0,true]");
}

FSM_TEST_WITHIN(a_killed_search_carries_on_to_the_same_rows, 60)
{
    // Late in the search it waits for a file, so that it can be caught half way.
    const char *bot =
        write_marksman(text_format("if (knob > 2.8F && knob < 3.2F) while (access(\"%s\", F_OK)) { "
                                   "puts(\"waiting\"); usleep(20000); }",
                                   scratch_path("gate")));
#define SEARCH bot, "--param=knob=0..10", "--minimise=miss", "--games=80", "--patience=600"
    struct process run = process_start(TUNE("cut.db", SEARCH, "--jobs=3"), NULL);
    process_await(&run, "waiting");
    process_finish(&run, SIGKILL);
    EXPECT("cut.db", "[.verdict, .best, .win_rate]", "[\"unfinished\",null,null]");
    run_to_status(
        0, ARGS(BOTWRIGHT, "report", scratch_path("cut.db"), "--html", scratch_path("a.html")));

    scratch_write("gate", "");
    const char *whole = run_to_status(0, TUNE("whole.db", SEARCH, "--jobs=1")).out;
    ck_assert_str_eq(run_to_status(0, TUNE("whole.db", SEARCH)).out, whole);
    unlink(bot);
    ck_assert_str_eq(run_to_status(0, ARGS(BOTWRIGHT, "tune", "--db", scratch_path("cut.db"))).out,
                     whole);
    assert_same_rows(scratch_path("cut.db"), scratch_path("whole.db"));
    ck_assert_str_eq(ASK("cut.db", "SELECT * FROM candidates"),
                     ASK("whole.db", "SELECT * FROM candidates"));
}

static void expect_refusal(int status, const char *const *args, const char *message)
{
    const char *said = run_to_status(status, args).err;
    ASSERT_CONTAINS(said, message);
}

FSM_TEST_WITHIN(mistakes_are_named_and_leave_no_database, 60)
{
#define REFUSE(status, message, ...) expect_refusal(status, TUNE("a.db", __VA_ARGS__), message)
    REFUSE(2, "needs --games", "hunter");
    REFUSE(2, "at least 20 games", "hunter", "--games=19");
    REFUSE(2, "no parameter \"chas\"; it has retreat_below", "hunter", "--games=20",
           "--param=chas");
    REFUSE(2, "named twice", "hunter", "--games=20", "--param=chase", "--param=chase=1..2");
    REFUSE(2, "only be from 0 to 10", "hunter", "--games=20", "--param=chase=1..20");
    REFUSE(2, "as in 0..10", "hunter", "--games=20", "--param=chase=2..nan");
    REFUSE(2, "search on each alone", "hunter", "--games=99",
           "--server=arena:", "--server=openarena:dm4ish");
    REFUSE(1, "huntr", "hunter", "--games=20", "--against=huntr");
    const char *bot = write_marksman("");
    REFUSE(2, "(knob) has a range", bot, "--games=20");
    REFUSE(1, "pickups, miss", bot, "--games=20", "--param=knob=0..1", "--maximise=mis");
    ck_assert_int_ne(access(scratch_path("a.db"), F_OK), 0);
}

FSM_TEST_WITHIN(a_search_mixes_with_no_other_experiment, 60)
{
    const char *match = scratch_path("match.db"), *search = scratch_path("a.db");
    run_to_status(0, DUEL(match, "--games=2"));
    run_to_status(0, TUNE("a.db", "follower", "--games=40"));
    expect_refusal(1, ARGS(BOTWRIGHT, "tune", "--db", match), "holds a match");
    expect_refusal(1, TUNE("match.db", "follower", "--games=40"), "holds a match");
    expect_refusal(1, ARGS(BOTWRIGHT, "match", "--db", search), "holds a search");
    expect_refusal(1, DUEL(search, "--games=2"), "holds a search");
    expect_refusal(1, TUNE("a.db", "follower", "--games=60"), "it has games 40, not 60");
    ASK("a.db", "UPDATE candidates SET settings = json_set(settings, '$.patience', 0.12345) WHERE "
                "candidate = 2");
    expect_refusal(1, TUNE("a.db", "follower", "--games=40"), "another way at candidate 2");
    ASK("a.db", "DELETE FROM candidates WHERE candidate = 2");
    expect_refusal(1, ARGS(BOTWRIGHT, "report", search), "candidates is damaged");
}

FSM_TEST(no_plan_exceeds_its_budget_or_wastes_much_of_it)
{
    static struct experiment experiment = {.entrants[0].bot = "a",
                                           .entrant_count = 3,
                                           .servers = {"arena:", "arena:", "arena:"},
                                           .server_count = 3};
    const struct search *search = &experiment.search;
    for (int64_t budget = 40; budget <= MAX_SEARCH_GAMES; budget += 1 + budget / 300) {
        ck_assert_int_eq(tune_plan(&experiment, budget, NULL), BOT_OK);
        ck_assert(search_game_count(search) <= budget && search_game_count(search) > budget - 24);
        ck_assert(search->generations >= 1 && search->generations <= MAX_GENERATIONS);
        ck_assert(search->population >= BLOCK_SIZE && search->population <= MAX_POPULATION);
        ck_assert(search->final_pairs % 6 == 0 &&
                  (budget < 400 || 4 * search->final_pairs < budget * 35 / 100));
    }
}

FSM_TEST(the_sample_of_a_search_opens_whole)
{
    ck_assert_str_eq(pick(SAMPLE, "[.best, .games, .verdict, .measures[0].name]"),
                     "[{\"knob\":4.14},96,\"better\",\"miss\"]\n");
    const char *csv = run_to_status(0, ARGS(BOTWRIGHT, "report", SAMPLE, "--csv")).out;
    ASSERT_CONTAINS(csv, "win_rate,value,\"set.knob\"\r\n1,1,1,2,2,0,");
    run_to_status(0, ARGS(BOTWRIGHT, "merge", SAMPLE, "--db", scratch_path("a.db")));
    ck_assert_str_eq(pick(SAMPLE, "."), pick(scratch_path("a.db"), "."));

    static struct experiment experiment;
    struct store store;
    struct fingerprints fingerprints;
    ck_assert(!store_open(&store, SAMPLE, NULL) &&
              !store_read_identity(&store, &experiment, &fingerprints, NULL));
    for (int64_t game = 1; game <= schedule_game_count(&experiment); game++) {
        struct fixture fixture = schedule_fixture(&experiment, game);
        ck_assert_int_eq(store_number(&store, "SELECT seed FROM games WHERE game = ?1", game),
                         fixture.seed);
        ck_assert_int_eq(
            store_number(&store, "SELECT bot FROM sides WHERE game = ?1 AND side = 2", game),
            fixture.sides[1] + 1);
    }
    json_decref(fingerprints.parameters);
    store_close(&store);
}

FSM_TEST(a_name_stays_text_in_the_page)
{
    run_to_status(
        0, TUNE("a.db", "follower:name=<i>", "--against=follower:name=<script>", "--games=20"));
    run_to_status(
        0, ARGS(BOTWRIGHT, "report", scratch_path("a.db"), "--html", scratch_path("a.html")));
    const char *page = scratch_read(scratch_path("a.html"), NULL);
    ck_assert(!strstr(page, "<i>") && !strstr(page, "<script") && !strstr(page, "nan"));
    ck_assert_uint_eq(text_count(page, "<polyline"), 3);
}
