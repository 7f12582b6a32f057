// botwright whatif, on the arena.
#include "tests/lab/study/recorded.h"
#include "tests/support/small_bot.h"

#define ASK(game, ...) COMMAND("whatif", game, "--quiet", __VA_ARGS__)
#define ANSWER(game, ...) printed_json(ASK(game, "--json", __VA_ARGS__))

static const char *duel(void)
{
    return RECORD("hunter", "--opponents=fight:2", "--seconds=30", "--seed=4");
}

static double bound(const json_t *answer, size_t end)
{
    return json_number_value(json_array_get(json_object_get(answer, "difference_interval"), end));
}

static void expect_nothing_altered(const json_t *answer)
{
    ck_assert_double_eq(field_number(answer, "futures_altered"), 0);
    ck_assert(field_number(answer, "difference") == 0 && bound(answer, 0) == 0 &&
              bound(answer, 1) == 0);
}

static void expect_refusal(struct process whatif, const char *words)
{
    ck_assert_int_eq(whatif.status, 1);
    ck_assert_str_eq(whatif.out, "");
    ASSERT_CONTAINS(whatif.err, words);
}

FSM_TEST_WITHIN(no_change_gives_exactly_zero_and_so_does_the_value_that_it_has, 30)
{
    const char *game = duel(), *at = time_of(game, "roam", "attack");
    expect_nothing_altered(ANSWER(game, "--at", at, "--futures=4", "--seconds=10"));
    expect_nothing_altered(
        ANSWER(game, "--at", at, "--futures=4", "--seconds=10", "--set=chase=2"));
}

FSM_TEST_WITHIN(a_crippling_change_is_a_clear_loss_whatever_the_jobs_and_others_with_another_seed,
                60)
{
    const char *game = duel(), *at = time_of(game, "roam", "attack");
#define CRIPPLE(...)                                                               \
    ANSWER(game, "--at", at, "--futures=20", "--seconds=15", "--set=limit.view=1", \
           "--set=limit.turn=1", __VA_ARGS__)
    const json_t *answer = CRIPPLE("--jobs=1");
    ck_assert_double_lt(bound(answer, 1), 0);
    ck_assert(field_is(answer, "verdict", "worse"));
    ck_assert_double_lt(field_number(json_object_get(answer, "kills"), "difference"), 0);
    ck_assert(json_equal(answer, CRIPPLE("--jobs=3")));
    ck_assert(!json_equal(answer, CRIPPLE("--seed=1")));
}

FSM_TEST_WITHIN(the_change_applies_to_the_very_decision_of_that_moment, 30)
{
    const char *game = duel(), *at = time_of(game, "roam", "attack");
    const char *changed = scratch_path("changed.rec"), *unchanged = scratch_path("unchanged.rec");
    ANSWER(game, "--at", at, "--futures=2", "--seconds=2", "--off=attack", "--record", changed,
           "--record-unchanged", unchanged);
    ASSERT_CONTAINS(COMMAND("why", unchanged, "--at", at).out, "Fired       roam -> attack");
    ck_assert(!strstr(COMMAND("why", changed, "--at", at).out, "attack"));
    expect_refusal(ASK(changed, "--at=1"), "is a future that `whatif` made");
    ASSERT_CONTAINS(COMMAND("diff", changed, "hunter").err, "is a future that `whatif` made");
}

FSM_TEST_WITHIN(a_transition_is_taken_whatever_its_conditions_say, 30)
{
    const char *game = duel(), *changed = scratch_path("changed.rec");
    ANSWER(game, "--at=0.1", "--futures=2", "--seconds=1", "--take=roam -> attack", "--record",
           changed);
    ASSERT_CONTAINS(COMMAND("why", changed, "--at=0.1").out, "Fired       roam -> attack: forced");
    expect_refusal(ASK(game, "--at=0.1", "--take=attack -> retreat"),
                   "cannot take \"attack -> retreat\"; it can take ");
    expect_refusal(ASK(game, "--at=0.1", "--off=fly"), "no transition \"fly\"");
    expect_refusal(ASK(game, "--at=0.1", "--set=speed=1"), "no parameter \"speed\"");
    expect_refusal(ASK(game, "--at=0.1", "--set=chase=11"), "must be from 0 to 10");
    expect_refusal(ASK(game, "--at=99"), "30 s");
}

FSM_TEST_WITHIN(teams_with_settings_and_constants_are_seated_as_they_were, 30)
{
    const char *game = RECORD("guard:badlyHurt=70,off=LookAround", "hunter:limit.aim_error=4",
                              "guard", "--mode=tdm", "--team=red,blue,blue", "--opponents=fight",
                              "--seconds=20", "--seed=3");
    ck_assert_int_eq(COMMAND("diff", game, "guard").status, 0);
    expect_nothing_altered(
        ANSWER(game, "--at=19", "--futures=2", "--seconds=9", "--set=badlyHurt=70"));
    const json_t *answer =
        ANSWER(game, "--at=1", "--futures=4", "--seconds=19", "--set=shootingRange=50");
    ck_assert_double_gt(field_number(answer, "futures_altered"), 0);
}

FSM_TEST_WITHIN(a_game_of_a_tournament_can_be_asked_about_from_either_seat, 30)
{
    const char *results = scratch_path("duel.db"), *game = scratch_path("game.rec");
    COMMAND("match", "hunter", "guard:lookTime=2", "--games=2", "--seconds=15", "--db", results);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(COMMAND("rematch", results, "--game=1", i ? "--player=2" : "--player=1",
                                 "--record", game)
                             .status,
                         0);
        expect_nothing_altered(ANSWER(game, "--at=15", "--futures=2", "--seconds=2"));
    }
}

FSM_TEST_WITHIN(a_changed_bot_is_found_out_where_it_first_decides_otherwise, 30)
{
    const char *bot = copy_example("examples/00-follower"), *game = RECORD(bot, "--seconds=40");
    edit_example("bot/follower.c", "patience), 1,", "patience), 2,");
    char words[100];
    snprintf(words, sizeof words, "does not repeat: at %s s the bot's states",
             time_of(game, "follow", "collect"));
    expect_refusal(ASK(game, "--at=39"), words);
    expect_nothing_altered(ANSWER(game, "--at=39", "--futures=2", "--seconds=1", "--bot=follower"));
}

FSM_TEST_WITHIN(a_changed_map_is_found_out, 30)
{
    char server[1024];
    const char *yard = scratch_read("arena/maps/yard.map", NULL);
    snprintf(server, sizeof server, "--server=arena:%s", scratch_write("own.map", yard));
    const char *game = RECORD("hunter", server, "--seconds=5");
    scratch_write("own.map", scratch_read("arena/maps/warren.map", NULL));
    expect_refusal(ASK(game, "--at=4"), "the past does not repeat: at 0 s the game differs");
}

FSM_TEST_WITHIN(a_bot_that_fails_in_a_future_is_named_as_the_cause, 30)
{
    const char *game = RECORD(
        write_bot("bot.c", "if (knob == 2) { __builtin_trap(); } if (knob == 3) { _Exit(0); }"
                           "for (volatile int spin = knob == 4; spin;) {}"),
        "--seconds=1");
    expect_refusal(ASK(game, "--at=1", "--set=knob=2"), "a bot crashed in one of the futures");
    expect_refusal(ASK(game, "--at=1", "--set=knob=3"),
                   "a bot ended the process in one of the futures");
    expect_refusal(ASK(game, "--at=1", "--set=knob=4", "--patience=0.5"),
                   "a bot hung in one of the futures");
}

FSM_TEST(a_recording_without_its_line_up_is_refused)
{
    expect_refusal(ASK("tests/samples/version-1.rec", "--at=1"),
                   "does not say how to set its game up again");
}
