// A game that fails part of the way through a tape, and what cannot be asked of a sound one.
#include "tests/connectors/zeroad/mock.h"

#include "os/clock.h"

#define SECOND_STEP .path = "/step", .skipped = 1

static void expect_failure_with(bot_join_options options, struct fault fault, bot_status expected,
                                const char *words)
{
    struct mock *mock = mock_start("defeat", fault);
    struct general us = {0};
    options.team = BOT_TEAM_BLUE;
    options.game.seed = 7;
    bot_status status = bot_connect(mock_url(mock, "archers"), &options, &us.connector, &us.error);
    if (!status) {
        status = us.connector.sense(us.connector.user, &us.seen, &us.error);
        status = status ? status : general_try_turn(&us, NULL, 0);
        general_leave(&us);
    }
    mock_stop(mock);
    ASSERT_CONTAINS(us.error.message, words);
    ASSERT_CONTAINS(us.error.message, "0 A.D. at 127.0.0.1:");
    ck_assert(status == expected && us.error.status == expected);
}

static void expect_failure(struct fault fault, bot_status expected, const char *words)
{
    expect_failure_with((bot_join_options){0}, fault, expected, words);
}

static void expect_bad_state(const char *part, const char *changed, bot_status expected,
                             const char *words)
{
    expect_failure((struct fault){MISHAP_EDIT, SECOND_STEP, part, changed}, expected, words);
}

FSM_TEST(a_reply_that_is_cut_off_is_no_success)
{
    expect_failure((struct fault){MISHAP_CUT, SECOND_STEP}, BOT_ERROR_CLOSED, "cut off after");
    expect_failure((struct fault){MISHAP_CUT, "/reset?playerID=1"}, BOT_ERROR_CLOSED,
                   "cut off after");
    expect_failure((struct fault){MISHAP_CUT, "/templates"}, BOT_ERROR_CLOSED,
                   "template of units/pers/infantry_archer_b was cut off");
    expect_failure((struct fault){MISHAP_CUT, "/evaluate", 2}, BOT_ERROR_CLOSED, "cut off after");
    for (size_t kept = 1; kept < 2000; kept += 7 + kept / 4) {
        expect_failure((struct fault){MISHAP_CUT, SECOND_STEP, .kept = kept}, BOT_ERROR_CLOSED,
                       kept < strlen(MOCK_HEAD) ? "without a whole reply" : "cut off after");
    }
}

FSM_TEST(a_dead_game_is_not_asked_again)
{
    expect_failure((struct fault){MISHAP_DEATH, SECOND_STEP}, BOT_ERROR_CLOSED, "went away");
    expect_failure((struct fault){MISHAP_DEATH, "/reset?playerID=1"}, BOT_ERROR_CLOSED,
                   "went away");
}

FSM_TEST(a_silent_game_is_given_up)
{
    expect_failure_with((bot_join_options){.timeout = FSM_SECONDS(1)},
                        (struct fault){MISHAP_SILENCE, "/evaluate"}, BOT_ERROR_TIMEOUT,
                        "silent for 1 s");
}

FSM_TEST(a_game_that_was_silent_is_joined_again)
{
    struct mock *mock =
        mock_start("defeat", (struct fault){MISHAP_SILENCE, SECOND_STEP, .restarts = true});
    struct general us =
        general_join(mock_url(mock, "archers"), (bot_join_options){.team = BOT_TEAM_BLUE,
                                                                   .timeout = FSM_SECONDS(1),
                                                                   .game.seed = 7,
                                                                   .reconnect = FSM_SECONDS(1000)});
    general_turn(&us, NULL, 0);
    ck_assert(us.seen.round == 1 && us.seen.time > 0);
    while (!us.seen.over) {
        general_turn(&us, NULL, 0);
    }
    general_leave(&us);
    mock_stop(mock);
}

static bool is_past(void *deadline)
{
    return clock_now() > *(fsm_time *)deadline;
}

FSM_TEST(a_wait_can_be_cancelled)
{
    fsm_time deadline = clock_now() + FSM_MS(500);
    expect_failure_with((bot_join_options){.cancelled = is_past, .user = &deadline},
                        (struct fault){MISHAP_SILENCE, "/evaluate"}, BOT_ERROR_CANCELLED,
                        "stopped waiting");
}

FSM_TEST(a_reply_has_a_size_limit)
{
    expect_failure((struct fault){MISHAP_FLOOD, SECOND_STEP}, BOT_ERROR_PROTOCOL, "more than 8 MB");
}

FSM_TEST(a_clock_that_stands_or_goes_back_is_reported)
{
    expect_bad_state("\"timeElapsed\":400", "\"timeElapsed\":200", BOT_ERROR_CLOSED, "paused");
    expect_bad_state("\"timeElapsed\":400", "\"timeElapsed\":0", BOT_ERROR_CLOSED, "reset");
}

FSM_TEST(a_malformed_state_is_refused)
{
    expect_bad_state("\"timeElapsed\":400", "\"timeElapsed\":1e300", BOT_ERROR_PROTOCOL,
                     "\"timeElapsed\"");
    expect_bad_state("\"mapSize\"", "\"size\"", BOT_ERROR_PROTOCOL, "\"mapSize\"");
    expect_bad_state("\"id\":5,", "\"id\":-5,", BOT_ERROR_PROTOCOL, "entity \"5\" lacks");
    expect_bad_state("\"players\":[", "\"players\":[],\"others\":[", BOT_ERROR_REFUSED,
                     "no player 2");
    expect_bad_state("{\"players\"", "<html>", BOT_ERROR_PROTOCOL, "not JSON");
}

FSM_TEST(another_kind_of_server_is_not_reset)
{
    expect_failure((struct fault){MISHAP_EDIT, "/evaluate", 0, "200 OK", "404 No"},
                   BOT_ERROR_PROTOCOL, "status 404");
}

FSM_TEST(what_cannot_be_had_is_refused_before_any_request)
{
    static const struct {
        const char *scenario;
        bot_game_options game;
        bot_status status;
        const char *words;
    } cases[] = {
        {"arcadia", {0}, BOT_ERROR_NOT_FOUND, "reset only to archers"},
        {"../x", {0}, BOT_ERROR_ARGUMENT, "no name for a scenario"},
        {"", {.opponents = "idle"}, BOT_ERROR_ARGUMENT, "its opponents can only be set"},
        {"archers", {.log_path = "log"}, BOT_ERROR_ARGUMENT, "its log can only be set"},
        {"archers", {.opponents = "petra:6"}, BOT_ERROR_ARGUMENT, "no opponent \"petra:6\""},
        {"archers", {.opponents = "petra:"}, BOT_ERROR_ARGUMENT, "no opponent"},
        {"village", {.opponents = "petra"}, BOT_ERROR_UNSUPPORTED, "use zeroad:village"},
        {"archers", {.mode = BOT_MODE_CAPTURE_THE_FLAG}, BOT_ERROR_UNSUPPORTED, "no modes"},
        {"archers", {.score_limit = 3}, BOT_ERROR_UNSUPPORTED, "no score limit"},
    };
    struct mock *mock = mock_start("defeat", (struct fault){MISHAP_DEATH, "/evaluate"});
    bot_connector connector;
    bot_error error;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bot_join_options options = {.game = cases[i].game};
        ck_assert_int_eq(
            bot_connect(mock_url(mock, cases[i].scenario), &options, &connector, &error),
            cases[i].status);
        ASSERT_CONTAINS(error.message, cases[i].words);
    }
    // The mock would object if this were not its first request.
    ck_assert_int_eq(bot_connect(mock_url(mock, ""), NULL, &connector, NULL), BOT_ERROR_CLOSED);
    mock_stop(mock);
}
