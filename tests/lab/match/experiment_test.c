// Experiment files, the schedule, and the stored samples.
#include "lab/match/experiment.h"
#include "lab/match/store.h"
#include "tests/lab/match/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAMPLE "tests/samples/version-1.experiment"

static struct experiment experiment, other;
static bot_error error;

static void must_read(struct experiment *into, const char *path)
{
    memset(into, 0, sizeof *into);
    ck_assert_msg(!experiment_read_file(into, path, &error) && !experiment_complete(into, &error),
                  "%s", error.message);
}

static void expect_same_experiments(void)
{
    json_t *one = experiment_to_json(&experiment), *two = experiment_to_json(&other);
    ck_assert(one && json_equal(one, two));
    json_decref(one);
    json_decref(two);
}

FSM_TEST(the_sample_says_all_that_it_says)
{
    must_read(&experiment, SAMPLE);
    const char *names[] = {"guard", "guard without * -> Flee", "Slow distance=100",
                           "Slow distance=200", "Fighters"};
    ck_assert_uint_eq(experiment.entrant_count, 5);
    for (size_t i = 0; i < 5; i++) {
        ck_assert_str_eq(experiment.entrants[i].name, names[i]);
    }
    const struct entrant *slow = &experiment.entrants[3];
    ck_assert(slow->setting_count == 2 && slow->settings[0].value == 2.5 &&
              slow->settings[1].is_swept);
    ck_assert_str_eq(slow->off[0], "follow -> collect");
    ck_assert_str_eq(slow->family, "Slow");
    ck_assert_str_eq(experiment.title, "Who gains by what?");
    ck_assert(experiment.mode == BOT_MODE_TEAM_DEATHMATCH && experiment.team_size == 2);
    ck_assert(experiment.seed == 7 && experiment.score_limit == 20 &&
              experiment.time_limit == FSM_SECONDS(30));
    ck_assert_int_eq(schedule_game_count(&experiment), 16);
    ck_assert_str_eq(schedule_fixture(&experiment, 8).server, "arena:yard");
    ck_assert_str_eq(schedule_fixture(&experiment, 9).server, "arena:warren");
}

FSM_TEST(results_of_version_1_hold_that_experiment_and_its_schedule)
{
    struct store store;
    struct fingerprints fingerprints;
    ck_assert_int_eq(store_open(&store, "tests/samples/version-1.db", &error), BOT_OK);
    ck_assert_int_eq(store_read_identity(&store, &other, &fingerprints, &error), BOT_OK);
    must_read(&experiment, SAMPLE);
    experiment.has_seed_per_pair = true;
    expect_same_experiments();
    for (int64_t game = 1; game <= 16; game++) {
        struct fixture fixture = schedule_fixture(&other, game);
        ck_assert_int_eq(store_number(&store, "SELECT seed FROM games WHERE game = ?1", game),
                         fixture.seed);
        ck_assert_int_eq(
            store_number(&store, "SELECT bot FROM sides WHERE game = ?1 AND side = 2", game),
            fixture.sides[1] + 1);
    }
    json_decref(fingerprints.parameters);
    store_close(&store);
}

FSM_TEST(results_of_version_2_hold_their_bot_and_their_map)
{
    struct store store;
    static struct inputs inputs;
    ck_assert_int_eq(store_open(&store, "tests/samples/version-2.db", &error), BOT_OK);
    ck_assert_int_eq(store_read_inputs(&store, &inputs, &error), BOT_OK);
    ck_assert_uint_eq(inputs.bots[0].plugin.size, 14448);
    ck_assert_mem_eq(inputs_find_file(&inputs, "1/pit.map")->content.bytes, "#######\n#S.+.S#", 15);
    ck_assert_int_eq(store_number(&store, "SELECT sum(damage_taken) FROM sides", 0), 270);
    inputs_free(&inputs);
    store_close(&store);
}

FSM_TEST(version_2_has_the_words_of_a_class)
{
    must_read(&experiment, "tests/samples/version-2.experiment");
    ck_assert(experiment.is_confined && experiment.free_for_all == 3 &&
              experiment.limit_count == 2);
    ck_assert_str_eq(experiment.limits[0].name, "limit.reaction");
    ck_assert_str_eq(experiment.limits[1].name, "limit.aim_error");
    ck_assert_double_eq(experiment.limits[1].value, 3);
}

FSM_TEST(it_reads_alike_however_it_was_saved_or_typed)
{
    must_read(&experiment,
              scratch_write("a.experiment",
                            "title Café\ngames 6\nbot follower\nset patience 2\n"
                            "sweep distance 1 2\nagainst follower patience=2 distance=1\n"));
    must_read(&other, scratch_write(
                          "b.experiment",
                          "\xef\xbb\xbfTitle: \"Café\"  \r\n\r\nGAMES = 6 # few\r\nbot\tfollower\r"
                          "\tset patience=2\r\n  sweep distance: 1, 2\r\n#\r\n"
                          "against 'follower patience=2 distance=1'"));
    expect_same_experiments();
}

FSM_TEST(a_folder_given_as_dots_is_called_by_its_name)
{
    ck_assert(!mkdir(scratch_path("mine"), 0700) && !mkdir(scratch_path("mine/old"), 0700));
    ck_assert_int_eq(chdir(scratch_path("mine/old")), 0);
    ck_assert(!experiment_add_spec(&experiment, ".", &error));
    ck_assert(!experiment_add_spec(&experiment, "../:speed=2", &error));
    ck_assert_str_eq(experiment.entrants[0].name, "old");
    ck_assert_str_eq(experiment.entrants[1].name, "mine speed=2");
}

FSM_TEST(paths_count_from_the_files_folder)
{
    ck_assert_int_eq(mkdir(scratch_path("mine"), 0700), 0);
    scratch_write("mine/bot.c", "");
    scratch_write("pit.map", "S.S\n");
    must_read(&experiment,
              scratch_write(
                  "a.experiment",
                  "server arena:pit.map\nbot mine\nbot guard\nmachine x.fsm\nsprt 0 5 0.1 0.2\n"));
    ck_assert_str_eq(experiment.entrants[0].bot, scratch_path("mine"));
    ck_assert_str_eq(experiment.entrants[1].bot, "guard");
    ck_assert_str_eq(experiment.entrants[1].machine, scratch_path("x.fsm"));
    ck_assert_str_eq(experiment.servers[0] + strlen("arena:"), scratch_path("pit.map"));
    ck_assert(experiment.has_sprt && experiment.sprt.elo1 == 5 && experiment.sprt.beta == 0.2);
}

FSM_TEST(a_fault_is_told_with_its_line)
{
    static const char *const cases[][2] = {
        {"", ":1: the experiment has no entrant"},
        {"bot guard\ngmaes 4", ":2: unknown word \"gmaes\"; a line begins with one of version, "},
        {"version 3", ":1: this is an experiment of version 3"},
        {"games 2\r\ngames 4", ":2: games is given twice"},
        {"limit view 90\nlimit limit.view 60", ":2: limit.view is given twice"},
        {"games 1,000", ":1: games takes a whole number from 1 to 100000000, not \"1,000\""},
        {"seconds 1,5", ":1: seconds needs a number such as 2 or 0.5, not \"1,5\""},
        {"seconds 2 minutes", ":1: unexpected \"minutes\""},
        {"off Flee", ":1: off must come after the line of its bot"},
        {"bot", ":1: bot needs a value"},
        {"bot a\nsweep x 0,5 1", ":2: sweep needs a number"},
        {"bot a\nsweep x", ":2: sweep needs a number"},
        {"bot a\nset x nan", ":2: set needs a number"},
        {"bot a\nset x 1\nsweep x 2 3\n\nbot b", ":1: parameter \"x\" is set twice"},
        {"\nopponent fight\nset x 1", ":2: fight is the game's own"},
        {"bot a\nsweep x 1 2 3 4 5 6\nsweep y 1 2 3 4 5 6\nsweep z 1 2 3 4",
         ":1: an experiment can have at most 128"},
        {"title caf\xe9", ":1: the title must be UTF-8"},
        {"server arena:yard\nserver zeroad:",
         ":2: arena:yard and zeroad: cannot be in one experiment"},
        {"sprt 0", ":1: sprt needs a number"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        memset(&experiment, 0, sizeof experiment);
        ck_assert_int_eq(
            experiment_read_file(&experiment, scratch_write("a.experiment", cases[i][0]), &error),
            BOT_ERROR_FORMAT);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}

FSM_TEST(a_file_may_be_as_large_as_the_limit_and_no_larger)
{
    char *text = malloc(MAX_EXPERIMENT_FILE + 1);
    memset(text, '\n', MAX_EXPERIMENT_FILE + 1);
    text[snprintf(text, 6, "bot a")] = '\n';
    must_read(&experiment, scratch_write_bytes("a.experiment", text, MAX_EXPERIMENT_FILE));
    experiment_read_file(&other, scratch_write_bytes("a.experiment", text, MAX_EXPERIMENT_FILE + 1),
                         &error);
    ASSERT_CONTAINS(error.message, "at most 256 KiB");
    free(text);
}

FSM_TEST(shards_share_out_whole_pairs)
{
    must_read(&experiment, SAMPLE);
    for (int count = 1; count <= 10; count++) {
        int64_t games[11] = {0};
        for (int64_t game = 1; game <= 16; game++) {
            games[shard_of(game, count)]++;
        }
        for (int index = 1; index <= count; index++) {
            ck_assert_int_eq(shard_game_count(&experiment, (struct shard){index, count}),
                             games[index]);
            ck_assert_int_eq(games[index] % 2, 0);
        }
    }
}

FSM_TEST(options_go_before_the_file)
{
    MUST_MATCH("a.db", SAMPLE, "--games=2", "--server=arena:forts", "--seconds=1");
    EXPECT_ANSWER("a.db", "SELECT count(*), server, seconds FROM games GROUP BY 2, 3",
                  "8|arena:forts|1.0\n");
}
