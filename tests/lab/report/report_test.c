// botwright report, on results whose every figure is known.
#include "lab/report/table.h"
#include "lab/report/tournament_report.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"
#include "tests/support/twins.h"

#include <botwright/fsm/check.h>

#include <stdlib.h>
#include <string.h>

#define OK(call) ck_assert_msg((call) == BOT_OK, "%s", error.message)
#define REPORT(...) process_run(ARGS(BOTWRIGHT, "report", __VA_ARGS__), NULL)

static bot_error error;
static struct experiment experiment;
static struct store store;
static const char *path;
static const char *second_server = "arena:maze";

/// For play(): the two entrants' scores, game by game. Without them nobody scores.
static const int (*scores)[2];

/// It stays open, as during a match.
static void open_store(struct fingerprints *fingerprints)
{
    path = scratch_path("results.db");
    OK(experiment_complete(&experiment, &error));
    OK(store_open_to_write(&store, path, &error));
    OK(store_claim(&store, &experiment, fingerprints, &(struct inputs){0}, &error));
}

/// Opens a store for games on two servers, 40 by default.
static void begin_duel(const char *name, const char *other)
{
    static struct fingerprints fingerprints = {.version = "1"};
    static struct entrant entrant = {.bot = "guard"};
    fingerprints.parameters = json_pack("[{sf} {}]", "courage", 0.5);
    for (int i = 0; i < 2; i++) {
        bot_text_copy(entrant.name, sizeof entrant.name, i ? other : name);
        OK(experiment_add(&experiment, &entrant, NULL, 0, &error));
        OK(experiment_add_server(&experiment, i ? second_server : "arena:yard", &error));
    }
    experiment.games = experiment.games ? experiment.games : 40;
    open_store(&fingerprints);
}

/// A letter a game, for the first entrant: Won, Drawn, Lost or Crashed. Of each minute it hunts for
/// 45 s if it wins, with two kills, and otherwise for 15 s.
static void play(const char *results)
{
    static struct outcome played;
    struct outcome *outcome = &played;
    struct state_outcome states[2];
    for (int i = 0; results[i]; i++) {
        bool is_won = results[i] == 'W', is_drawn = results[i] == 'D';
        *outcome = (struct outcome){.fixture = schedule_fixture(&experiment, i + 1)};
        struct side_outcome *own = &outcome->sides[i % 2], *other = &outcome->sides[1 - i % 2];
        own->standing.result = is_drawn ? BOT_RESULT_DRAW
                               : is_won ? BOT_RESULT_WON
                                        : BOT_RESULT_LOST;
        other->standing.result = is_drawn ? BOT_RESULT_DRAW
                                 : is_won ? BOT_RESULT_LOST
                                          : BOT_RESULT_WON;
        own->standing.kills = is_won ? 2 : 0;
        own->standing.score = scores ? scores[i][0] : 0;
        other->standing.score = scores ? scores[i][1] : 0;
        outcome->is_cut_short = results[i] == 'C';
        own->account = (struct account){states, outcome->is_cut_short ? 0 : 2};
        own->forfeit.cause = outcome->is_cut_short ? FORFEIT_CRASH : FORFEIT_NONE;
        fsm_time hunting = FSM_SECONDS(is_won ? 45 : 15);
        states[0] = (struct state_outcome){
            .name = "hunt", .entries = 1, .time = hunting, .kills = own->standing.kills};
        states[1] = (struct state_outcome){
            .name = "<hide>", .entries = 1, .time = FSM_SECONDS(60) - hunting};
        OK(store_add(&store, outcome, &error));
    }
}

static const json_t *read_report(void)
{
    static json_t *report; // It lasts until the next call.
    json_decref(report);
    struct process run = REPORT(path, "--json");
    ck_assert_msg((report = json_loads(run.out, 0, NULL)), "%s", run.err);
    return report;
}

static const char *html_report(void)
{
    ck_assert_int_eq(REPORT(path, "--html", scratch_path("page.html")).status, 0);
    return scratch_read(scratch_path("page.html"), NULL);
}

static const json_t *item(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

FSM_TEST(totals_count_every_game_and_rates_only_whole_pairs)
{
    begin_duel("a", "b");
    play("WWWDLCW");
    const json_t *report = read_report(), *bot = item(report, "bots", 0);
    ck_assert(json_integer_value(json_object_get(report, "games")) == 7);
    ck_assert(field_number(report, "pairs") == 3 && field_number(report, "games_planned") == 40);
    ck_assert(field_number(bot, "wins") == 4 && field_number(bot, "draws") == 1);
    ck_assert(field_number(bot, "losses") == 2 && field_number(bot, "kills") == 8);
    ck_assert(field_number(bot, "forfeits") == 1);
    ck_assert(field_number(item(report, "forfeits", 0), "game") == 6);
    ck_assert_double_eq_tol(field_number(bot, "win_rate"), 3.5 / 6, 1e-12);
    ck_assert_double_eq_tol(field_number(bot, "elo"), 200 * log10(4.0 / 3), 1e-6);
    ck_assert(field_number(item(item(report, "servers", 0), "bots", 0), "win_rate") == 0.5);
    ck_assert(field_number(item(item(report, "servers", 1), "bots", 1), "win_rate") == 0.25);
}

/// 20 games on each game, of which the first entrant wins (W) or loses (L) all.
static void play_on_both_games(char on_arena, char on_openarena)
{
    char results[40 + 1] = "";
    second_server = "OpenArena:aggressor";
    experiment.games = 20;
    begin_duel("a", "b");
    for (int i = 0; i < 40; i++) {
        bool is_arena = server_game(schedule_fixture(&experiment, i + 1).server) == GAME_ARENA;
        results[i] = (char)(is_arena ? on_arena : on_openarena);
    }
    play(results);
}

FSM_TEST(two_games_are_never_pooled)
{
    play_on_both_games('W', 'L');
    const json_t *report = read_report();
    ck_assert(field_number(report, "games") == 40 && !json_object_get(report, "bots"));
    for (size_t i = 0; i < 2; i++) {
        const json_t *part = item(report, "by_game", i), *bot = item(part, "bots", 0);
        ck_assert_str_eq(field_text(part, "scheme"), i ? "openarena" : "arena");
        ck_assert(field_number(part, "games") == 20 && field_number(part, "games_planned") == 20);
        ck_assert(field_number(bot, "win_rate") == !i);
        ck_assert(field_number(item(bot, "states", 0), "share") == (i ? 0.25 : 0.75));
    }
    const char *text = REPORT(path).out;
    ASSERT_CONTAINS(text, "On the arena: a beats b: it takes 100.0%");
    ASSERT_CONTAINS(text, "On OpenArena: b beats a: it takes 100.0%");
    ASSERT_CONTAINS(text, "The lead in win rate does not carry over");
    ASSERT_CONTAINS(text, "== On OpenArena: 20 of 20 games");
    const char *bots = REPORT(path, "--csv").out;
    ASSERT_CONTAINS(bots, "scheme,name,games,");
    ASSERT_CONTAINS(bots, "\r\n\"arena\",\"a\",20,20,0,0,1,");
    ASSERT_CONTAINS(bots, "\r\n\"openarena\",\"a\",20,0,0,20,0,");
    ASSERT_CONTAINS(REPORT(path, "--table=states").out, "\"openarena\",\"a\",\"hunt\",0,0,20,300,");
    ck_assert_int_eq(REPORT(path, "--html", scratch_path("page.html")).status, 0);
    ASSERT_CONTAINS(scratch_read(scratch_path("page.html"), NULL), "<h1>On OpenArena</h1>");
}

FSM_TEST(a_lead_that_both_games_show_carries_over)
{
    play_on_both_games('L', 'L');
    const char *text = REPORT(path).out;
    ASSERT_CONTAINS(text, "at most 2.5%.\nThe lead in win rate carries over: both games show it. "
                          "The error rate is at most 5%.\nNeither game shows a lead in score");
}

FSM_TEST(a_lead_on_one_game_is_not_called_a_difference_and_forfeits_stay_with_their_game)
{
    play_on_both_games('D', 'C');
    const json_t *report = read_report();
    ASSERT_CONTAINS(text_of(item(report, "conclusion", 2)), "does not prove that the games differ");
    ck_assert_ptr_null(item(item(report, "by_game", 0), "forfeits", 0));
    ck_assert(field_number(item(report, "by_game", 1), "forfeit_count") == 20);
}

FSM_TEST(a_game_on_a_server_of_no_listed_game_is_damage)
{
    begin_duel("a", "b");
    play("WW");
    OK(store_run(&store, "UPDATE games SET server = 'yard' WHERE game = 2", &error));
    ASSERT_CONTAINS(REPORT(path).err, "a server that is not the experiment's");
}

FSM_TEST(every_forfeit_is_counted_and_the_first_100_are_listed)
{
    char results[101 + 1] = "";
    experiment.games = 200;
    begin_duel("a", "b");
    play(memset(results, 'C', 101));
    const json_t *report = read_report();
    ck_assert(field_number(report, "forfeit_count") == 101);
    ck_assert(field_number(item(report, "forfeits", 99), "game") == 100);
    ck_assert_ptr_null(item(report, "forfeits", 100));
}

FSM_TEST(states_have_their_shares_in_wins_and_in_losses)
{
    begin_duel("a", "b");
    play("WL");
    const json_t *hunt = item(item(read_report(), "bots", 0), "states", 0);
    ck_assert(field_is(hunt, "name", "hunt") && field_number(hunt, "share") == 0.5);
    ck_assert(field_number(hunt, "share_in_wins") == 0.75);
    ck_assert(field_number(hunt, "share_in_losses") == 0.25);
    ck_assert(field_number(hunt, "kills_per_minute") == 2);
}

/// `rows` are the values of game, side, name and value.
static void add_measures(const char *rows)
{
    char *sql = sqlite3_mprintf("INSERT INTO measures VALUES %s", rows);
    OK(store_run(&store, sql, &error));
    sqlite3_free(sql);
}

FSM_TEST(a_measure_is_zero_where_it_has_no_row_and_left_out_after_a_forfeit)
{
    begin_duel("a", "b");
    play("WWWWWWCC");
    add_measures("(1, 1, '=<armour>', 10), (2, 2, '=<armour>', 20), (3, 1, '=<armour>', 6),"
                 "(7, 1, '=<armour>', 999), (1, 2, 'huge', 1e300)");
    const json_t *report = read_report(), *armour = item(item(report, "bots", 0), "measures", 0);
    ck_assert(field_number(armour, "games") == 6 && field_number(armour, "mean") == 6);
    // The rounds' means are 15, 3 and 0, and three rounds reach 4.466 standard errors.
    ck_assert_double_eq_tol(field_estimate(armour, "mean").high, 6 + 4.4657 * sqrt(63.0 / 3), 1e-2);
    ck_assert(json_is_null(
        json_object_get(item(item(report, "bots", 1), "measures", 0), "mean_interval")));
    ASSERT_CONTAINS(REPORT(path).out, "Measure: =<armour>\nBot  Mean a game");
    ASSERT_CONTAINS(REPORT(path, "--table=measures").out,
                    "bot,name,games,mean,mean_low,mean_high\r\n\"a\",\"'=<armour>\",6,6,-14.4");
    ck_assert_int_eq(REPORT(path, "--html", scratch_path("page.html")).status, 0);
    ASSERT_CONTAINS(scratch_read(scratch_path("page.html"), NULL), "<h3>=&#60;armour&#62;</h3>");
}

FSM_TEST(one_pair_gives_a_measure_a_mean_but_no_interval)
{
    begin_duel("a", "b");
    play("WW");
    add_measures("(1, 1, 'armour', 5)");
    ASSERT_CONTAINS(REPORT(path).out, "\na            2.5             -      2\n");
}

FSM_TEST(results_without_the_table_have_no_measures)
{
    begin_duel("a", "b");
    play("WW");
    OK(store_run(&store, "DROP TABLE measures", &error));
    ck_assert_str_eq(REPORT(path, "--table=measures").out,
                     "bot,name,games,mean,mean_low,mean_high\r\n");
}

FSM_TEST(a_duel_leads_with_its_winner)
{
    begin_duel("a", "b");
    play("LLLLLLLLLLLLLLLLLLLL");
    ASSERT_CONTAINS(REPORT(path).out,
                    "b beats a: it takes 100.0% of the points (60.3% "
                    "to 100.0%), a lead of about 645 Elo, and its lead in score is +0.00 a game "
                    "(-1.20 to +1.20). The error rate is at most 5%.\n20 of 40 games");
}

FSM_TEST(a_lead_that_may_be_chance_is_called_so)
{
    begin_duel("a", "b");
    play("WWWL");
    ASSERT_CONTAINS(REPORT(path).out, "No difference is shown between a and b");
}

FSM_TEST(the_sequential_test_gives_its_verdict)
{
    experiment.has_sprt = true;
    experiment.sprt = (struct sprt){0, 400, 0.05, 0.05};
    begin_duel("a", "b");
    play("WWWWWWWWWWWW"); // Each pair adds log(20 / 11) = 0.598, and the bound is 3.296.
    const json_t *report = read_report(), *meeting = item(report, "head_to_head", 0);
    ck_assert_str_eq(text_of(item(report, "conclusion", 0)),
                     "After 6 pairs the sequential test shows that the lead of a over b is more "
                     "than 0 Elo. The error rate is at most 5%.");
    ASSERT_CONTAINS(text_of(item(report, "conclusion", 1)), "do not allow for stopping early");
    ck_assert(field_is(meeting, "stronger", "a"));
}

FSM_TEST(its_other_verdict_rules_out_the_higher_value_and_names_no_winner)
{
    experiment.has_sprt = true;
    experiment.sprt = (struct sprt){0, 400, 0.05, 0.1};
    begin_duel("a", "b");
    play("LLLLLLLLLLLLLLLLLLLL");
    const json_t *report = read_report();
    ASSERT_CONTAINS(
        text_of(item(report, "conclusion", 0)),
        "the lead of a over b, if any, is less than 400 Elo. The error rate is at most 10%.");
    ck_assert(json_is_null(json_object_get(item(report, "head_to_head", 0), "stronger")));
}

FSM_TEST(an_unfinished_test_claims_nothing_whatever_the_intervals_say)
{
    experiment.has_sprt = true;
    experiment.sprt = SPRT_DEFAULT;
    begin_duel("a", "b");
    play("WWWWWWWWWWWWWWWWWWWW");
    const char *text = REPORT(path).out;
    ASSERT_CONTAINS(text,
                    "has not decided whether a leads b by more than 0 Elo or by less than 30");
    ck_assert(!strstr(text, "beats"));
}

FSM_TEST(six_games_won_by_61_to_2_show_a_lead_in_score)
{
    scores = (const int[][2]){{0, 12}, {1, 9}, {0, 7}, {0, 10}, {1, 14}, {0, 9}};
    begin_duel("a", "b");
    play("LLLLLL");
    const json_t *report = read_report(), *meeting = item(report, "head_to_head", 0);
    ck_assert_str_eq(
        text_of(item(report, "conclusion", 0)),
        "b outscores a by +9.83 a game (+0.32 to +19.35), but is not shown to win more often: it "
        "takes 100.0% of the points in too few games to judge by. The error rate is at most 5%.");
    ck_assert(field_is(meeting, "higher_scoring", "b") && !*field_text(meeting, "stronger"));
    ck_assert_double_eq_tol(field_number(meeting, "score_lead"), -59.0 / 6, 1e-12);
    ck_assert_double_eq_tol(field_number(item(report, "bots", 1), "score_lead"), 59.0 / 6, 1e-12);
    const char *table = REPORT(path, "--table=head-to-head").out;
    ASSERT_CONTAINS(
        table,
        "stronger,score_lead,score_lead_low,score_lead_high,scored_pairs,higher_scoring\r\n");
    ASSERT_CONTAINS(table, ",3,\"b\"\r\n");
}

FSM_TEST(the_lead_in_score_leaves_out_pairs_with_a_forfeit_and_says_so)
{
    scores = (const int[][2]){{9, 0}, {9, 0}, {50, 0}, {0, 0}, {9, 0}, {9, 0}, {9, 0}, {9, 0}};
    begin_duel("a", "b");
    play("WWWCWWWW");
    const char *text = REPORT(path).out;
    ASSERT_CONTAINS(text, "a outscores b by +9.00 a game");
    ASSERT_CONTAINS(text, "in the 3 pairs without a forfeit");
}

/// Two sweeps against "anchor". `results` has a letter for each entrant, for all of its games.
static void play_sweeps(const char *results)
{
    static struct entrant entrant = {.bot = "guard", .name = "anchor"};
    static const struct sweep sweep = {"courage", {1, 2, 3}, 3};
    static struct fingerprints fingerprints = {.version = "1"};
    char games[6 * 40 + 1] = "";
    fingerprints.parameters = json_pack("[{}{}{}{}{}{}{}]");
    for (int i = 0; i < 3; i++) {
        bot_text_copy(entrant.name, sizeof entrant.name, i == 2 ? "anchor" : i ? "shy" : "bold");
        OK(experiment_add(&experiment, &entrant, &sweep, i < 2, &error));
    }
    bot_text_copy(experiment.against, sizeof experiment.against, "anchor");
    experiment.games = 40;
    open_store(&fingerprints);
    for (size_t i = 0; i + 1 < sizeof games; i++) {
        games[i] = results[i / 2 % 6];
    }
    play(games);
}

FSM_TEST(each_sweep_leads_with_the_values_that_cannot_be_told_from_its_best)
{
    play_sweeps("WLWLLD");
    ASSERT_CONTAINS(
        REPORT(path).out,
        "Of the 3 settings of bold, these 2 cannot be told from the best: courage=1; courage=3. "
        "The rest "
        "are shown to have a lower win rate than the best. The error rate is at most 5%.\n"
        "Of the 3 settings of shy, courage=3 is shown to have the best win rate. The error rate is "
        "at most 5%.\n"
        "Of the 6 that met anchor, the games show 2 to beat it and 3 to lose to it;");
    const json_t *report = read_report();
    ck_assert(json_is_false(json_object_get(item(report, "bots", 1), "may_be_best")));
    ck_assert(json_is_null(json_object_get(item(report, "bots", 6), "may_be_best")));
}

FSM_TEST(each_setting_is_compared_with_the_first_of_its_sweep)
{
    play_sweeps("WLWLLD");
    OK(store_run(&store,
                 "DELETE FROM sides WHERE game = 4; DELETE FROM games WHERE game = 4;"
                 "UPDATE sides SET score = 3 WHERE bot = 2",
                 &error));
    const json_t *report = read_report(), *second = item(report, "bots", 1);
    ck_assert(json_is_null(json_object_get(item(report, "bots", 3), "reference")));
    ck_assert(field_is(second, "reference", "bold courage=1"));
    ck_assert(field_number(second, "compared_rounds") == 19);
    ck_assert(field_number(second, "win_rate_difference") == -1);
    ck_assert(field_number(second, "score_lead_difference") == 3);
    ck_assert(field_is(item(report, "bots", 5), "reference", "shy courage=1"));
    // 20 rounds alike leave 1.96^2 / (20 + 1.96^2) of the way to either end.
    ASSERT_CONTAINS(REPORT(path).out, "\nshy courage=3     +50.0  +25.8 to +58.1");
    ASSERT_CONTAINS(REPORT(path, "--csv").out, ",\"shy courage=1\",20,0.5,0.258");
}

FSM_TEST_WITHIN(identical_bots_play_the_same_games_against_the_same_opponent, 60)
{
    assert_twins_play_alike("arena:yard", "fight", "2");
}

FSM_TEST_WITHIN(so_they_differ_by_nothing_and_tell_no_more_of_the_opponent_than_one, 60)
{
    path = scratch_path("twins.db");
    process_run(ARGS(BOTWRIGHT, "match", "hunter", "hunter:name=twin", "--opponents=fight",
                     "--against=fight", "--games=8", "--seconds=20", "--db", path),
                NULL);
    const json_t *report = read_report(), *twin = item(report, "bots", 1);
    ck_assert(field_number(twin, "kills") > 0);
    ck_assert(field_estimate(twin, "win_rate_difference").value == 0);
    ck_assert(field_estimate(twin, "score_lead_difference").value == 0);
    ck_assert_double_eq_tol(field_estimate(item(report, "bots", 2), "score_lead").high,
                            -field_estimate(twin, "score_lead").low, 1e-9);
}

FSM_TEST(curves_share_their_axis)
{
    play_sweeps("WWWLLL");
    ASSERT_CONTAINS(REPORT(path).out, "Of the 3 settings of shy, none can be told from the best");
    ck_assert_int_eq(REPORT(path, "--html", scratch_path("page.html")).status, 0);
    const char *page = scratch_read(scratch_path("page.html"), NULL);
    const char *second = strstr(page, "<figcaption>shy");
    ck_assert(second && strstr(page, "<figcaption>bold") < second);
    ASSERT_CONTAINS(second, ">100%</text>");
    ck_assert(strstr(strstr(page, "<figcaption>bold"), ">0%</text>") < second);
}

FSM_TEST(without_games_there_are_no_rates)
{
    begin_duel("a", "b");
    ck_assert(json_is_null(json_object_get(item(read_report(), "bots", 0), "win_rate")));
    ASSERT_CONTAINS(REPORT(path).out, "No pair of games is finished yet.");
    ck_assert_int_eq(REPORT(path, "--html", scratch_path("page.html")).status, 0);
    ck_assert(!strstr(scratch_read(scratch_path("page.html"), NULL), "nan%"));
}

FSM_TEST(names_stay_text_in_a_spreadsheet)
{
    begin_duel("=1+\"2\",3", "Sept-2");
    play("WD");
    const char *bots = REPORT(path, "--csv").out;
    ASSERT_CONTAINS(bots, "name,games,wins,draws,losses,win_rate,win_rate_low,win_rate_high,elo,");
    ASSERT_CONTAINS(bots, "\r\n\"'=1+\"\"2\"\",3\",2,1,1,0,0.75,");
    ASSERT_CONTAINS(bots, "\r\n\"'Sept-2\",2,0,1,1,0.25,");
    ASSERT_CONTAINS(REPORT(path, "--table=states").out, "3\",\"hunt\",0,0,2,60,0.5,0.75,,2,");
    ASSERT_CONTAINS(REPORT(path, "--table=games").out, "\"arena:yard\",0,1,\"'Sept-2\",0.5,");
    ASSERT_CONTAINS(REPORT(path, "--table=head-to-head").out, "3\",\"'Sept-2\",2,1,1,0,0.75,");
    ASSERT_CONTAINS(REPORT(path, "--table=servers").out, "\"arena:maze\",\"'Sept-2\",0,0,0,0,,,");
}

FSM_TEST(names_stay_text_in_the_page)
{
    begin_duel("<script>", "it's");
    play("WWWC");
    ck_assert_int_eq(REPORT(path, "--html", scratch_path("page.html")).status, 0);
    const char *page = scratch_read(scratch_path("page.html"), NULL);
    ck_assert(!strstr(page, "<script") && !strstr(page, "<hide") && !strstr(page, "it's"));
    ASSERT_CONTAINS(page, "&#60;script&#62;");
}

FSM_TEST(a_sweep_gets_a_curve_in_the_order_of_its_values)
{
    path = scratch_path("sweep.db");
    struct process match =
        process_run(ARGS(BOTWRIGHT, "match", "follower:distance=200/100", "guard",
                         "--against=guard", "--games=2", "--seconds=1", "--db", path),
                    NULL);
    ASSERT_CONTAINS(match.out, "4 of 4 games");
    ck_assert_int_eq(REPORT(path, "--html", scratch_path("page.html")).status, 0);
    const char *page = scratch_read(scratch_path("page.html"), NULL);
    ASSERT_CONTAINS(page, "<figcaption>follower by distance<");
    ASSERT_CONTAINS(page, "<polyline points='48.0,112.0 460.0,112.0 '");
}

FSM_TEST(the_page_never_replaces_the_results)
{
    begin_duel("a", "b");
    ASSERT_CONTAINS(REPORT(path, "--html", path).err, "would overwrite");
    ck_assert(store_is_database(path));
}

FSM_TEST(a_forfeit_names_its_state_and_hook_where_the_results_have_them)
{
    begin_duel("a", "b");
    play("WC");
    OK(store_run(&store, "UPDATE forfeits SET state = '=<hide>', hook = 'run'", &error));
    const json_t *forfeit = item(read_report(), "forfeits", 0);
    ck_assert(field_is(forfeit, "state", "=<hide>") && field_is(forfeit, "hook", "run"));
    ASSERT_CONTAINS(REPORT(path).out, "a    crash       -  =<hide>  run");
    ASSERT_CONTAINS(html_report(), ">=&#60;hide&#62;</td><td class=name>run<");
    OK(store_run(&store, "DROP TABLE forfeits", &error));
    forfeit = item(read_report(), "forfeits", 0);
    ck_assert(field_is(forfeit, "cause", "crash") &&
              json_is_null(json_object_get(forfeit, "hook")));
}

FSM_TEST(entries_that_were_set_aside_get_a_line)
{
    begin_duel("a", "b");
    OK(store_run(&store,
                 "INSERT INTO set_aside VALUES ('<c>', 'c.c', 'c.c:1: error\nit <fails>\n')",
                 &error));
    ck_assert(field_is(item(read_report(), "set_aside", 0), "reason", "it <fails>"));
    ASSERT_CONTAINS(REPORT(path).out, "\n<c> is set aside: it <fails>\n");
    ASSERT_CONTAINS(html_report(), ">&#60;c&#62;</td><td class=name>it &#60;fails&#62;<");
}

FSM_TEST(a_bot_cannot_swell_or_break_the_report_with_its_names_and_numbers)
{
    begin_duel("a", "b");
    play("WLWLWL");
    OK(store_run(
        &store,
        "CREATE TEMP TABLE claims AS WITH n(i) AS (SELECT 3 UNION SELECT i + 1 FROM n WHERE i < "
        "302)"
        " SELECT game, side, i, '=<' || game || '.' || i AS name FROM sides, n WHERE bot = 1;"
        "INSERT INTO states SELECT game, side, i, name, 0, 1, 1e9, iif(i = 3, 1e9, -1e9), -1e9, "
        "1e9, 1e9 FROM claims;"
        "INSERT INTO measures SELECT game, side, name, iif(i % 2, 1.7e308, 2e-323) FROM claims;"
        "INSERT INTO measures SELECT game, side, '', iif(game % 2, 9e999, -9e999) FROM sides",
        &error));
    const json_t *bot = item(read_report(), "bots", 0);
    ck_assert_uint_eq(json_array_size(json_object_get(bot, "states")), MAX_LISTED_STATES);
    ck_assert_uint_eq(json_array_size(json_object_get(bot, "measures")), MAX_LISTED_MEASURES);
    ck_assert(field_number(bot, "states_left_out") == 1802 - MAX_LISTED_STATES);
    ck_assert(field_is(item(bot, "states", 0), "name", "hunt"));
    ASSERT_CONTAINS(REPORT(path).out, "The 778 states with the least time are left out.");
    ASSERT_CONTAINS(REPORT(path, "--table=states").out, "\"a\",\"'=<1.3\",");
    const char *page = html_report();
    ck_assert(!strstr(page, "=<") && !strstr(page, "width='-") && !strstr(page, "nan%"));
}

/// Four entrants in threes. The earlier one was entered the more it scores, but "a" crashes in
/// game 1.
static void play_free_for_all(int rounds)
{
    static struct fingerprints fingerprints = {.version = "1"};
    static struct entrant entrant = {.bot = "guard"};
    static struct outcome outcome;
    fingerprints.parameters = json_pack("[{}{}{}{}]");
    for (*entrant.name = 'a'; *entrant.name <= 'd'; ++*entrant.name) {
        OK(experiment_add(&experiment, &entrant, NULL, 0, &error));
    }
    OK(experiment_add_server(&experiment, "arena:yard", &error));
    OK(experiment_add_server(&experiment, "arena:maze", &error));
    experiment.free_for_all = 3;
    experiment.games = 40;
    open_store(&fingerprints);
    for (int game = 1; game <= 2 * rounds; game++) {
        outcome = (struct outcome){.fixture = schedule_fixture(&experiment, game)};
        for (size_t side = 0; side < 3; side++) {
            size_t own = outcome.fixture.sides[side] =
                game == 1 ? side : outcome.fixture.sides[side];
            outcome.sides[side].standing =
                (bot_standing){.score = own < 2 ? 2 - (int)own : 0, .kills = 1};
        }
        outcome.sides->forfeit.cause = game == 1 ? FORFEIT_CRASH : FORFEIT_NONE;
        OK(store_add(&store, &outcome, &error));
    }
}

FSM_TEST(a_free_for_all_counts_placings_and_the_forfeits_of_games_that_went_on)
{
    play_free_for_all(20);
    add_measures("(1, 1, 'armour', 999), (1, 2, 'armour', 5)");
    const json_t *report = read_report(), *a = item(report, "bots", 0),
                 *b = item(report, "bots", 1);
    double games = field_number(a, "games");
    ck_assert(field_number(report, "games") == 40 && field_number(report, "games_planned") == 80);
    ck_assert(field_number(a, "first_places") == games - 1 &&
              field_number(a, "kills") == games - 1);
    ck_assert_double_eq_tol(field_number(a, "points"), (games - 1) / games, 1e-12);
    ck_assert(field_number(item(a, "placings", 2), "alone") == 1 &&
              field_number(a, "forfeits") == 1);
    ck_assert(field_number(report, "forfeit_count") == 1 &&
              field_is(item(report, "forfeits", 0), "bot", "a"));
    ck_assert(!item(a, "measures", 0) &&
              field_number(item(b, "measures", 0), "games") == field_number(b, "games"));
    ck_assert(field_number(item(report, "head_to_head", 0), "losses") == 1);
    ck_assert(field_number(item(report, "head_to_head", 5), "win_rate") == 0.5);
    ck_assert(field_number(item(report, "servers", 1), "games") == 20);
    ASSERT_CONTAINS(REPORT(path, "--csv").out,
                    "name,games,points,points_low,points_high,first_places,elo,");
    ASSERT_CONTAINS(REPORT(path, "--table=games").out, ",1,\"a\",0,,,,,,\"crash\",\r\n");
    ASSERT_CONTAINS(html_report(), "<h2>Ratings and points</h2>");
}

FSM_TEST(a_free_for_all_ranks_only_those_apart_who_differ)
{
    play_free_for_all(40);
    const char *text = REPORT(path).out;
    ASSERT_CONTAINS(text, "Of the 4 entrants compared, a is shown to have the best rating.");
    ASSERT_CONTAINS(text, "It is shown to rank above 3 of the 3 others.");
    ck_assert_uint_eq(text_count(text, "  3 to 4  "), 2);
}

FSM_TEST(one_round_of_a_free_for_all_shows_nothing)
{
    play_free_for_all(1);
    ASSERT_CONTAINS(REPORT(path).out, "none can be told from the best by its rating");
    OK(store_delete_games(&store, "1", &error));
    ASSERT_CONTAINS(REPORT(path).out, "No game is finished yet.\n0 of 80 games; free-for-all of 3");
}

static void expect_damage_to_be_named(void)
{
    static const char *const damage[] = {
        "UPDATE sides SET bot = 99 WHERE game = 3 AND side = 1",
        "UPDATE sides SET bot = 1.5 WHERE game = 3 AND side = 1",
        "UPDATE sides SET bot = 1 WHERE game = 3",
        "UPDATE sides SET points = 'many' WHERE game = 3",
        "DELETE FROM sides WHERE game = 3 AND side = 2",
        "UPDATE sides SET points = 1 WHERE game = 3",
        "UPDATE sides SET side = 4 WHERE game = 3 AND side = 2",
        "DELETE FROM sides WHERE game = 3",
        "DELETE FROM games WHERE game = 3",
        "DROP TABLE states",
    };
    store_close(&store);
    size_t size;
    const char *bytes = scratch_read(path, &size);
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        OK(store_open(&store, scratch_write_bytes("damaged.db", bytes, size), &error));
        OK(store_run(&store, damage[i], &error));
        json_t *report;
        ck_assert_int_eq(tournament_report_read(&store, &report, &error), BOT_ERROR_FORMAT);
        ASSERT_CONTAINS(error.message,
                        strstr(damage[i], "DROP") ? "no such table" : "game 3 is damaged");
        store_close(&store);
    }
    ck_assert_int_eq(REPORT(scratch_write_bytes("cut.db", bytes, size / 2)).status, 1);
}

FSM_TEST(damage_is_named)
{
    begin_duel("a", "b");
    play("WWWW");
    expect_damage_to_be_named();
}

FSM_TEST(so_is_damage_to_a_free_for_all)
{
    play_free_for_all(2);
    expect_damage_to_be_named();
}
