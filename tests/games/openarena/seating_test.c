// Games for several bots on the real server.
#include "connectors/openarena/server/server.h"
#include "tests/games/openarena/game.h"
#include "tests/support/scratch.h"

#include <botwright/game.h>

#include <pthread.h>

#define EXPECT_OK(call) ck_assert_msg((call) == BOT_OK, "%s", error.message)

static bot_error error;

static bot_game *open_game(bot_game_options rules)
{
    bot_game *game;
    rules.log_path = scratch_path("games.log");
    bot_join_options options = {.timeout = GAME_TIMEOUT, .game = rules};
    EXPECT_OK(bot_game_open("openarena:aggressor", &options, &game, &error));
    return game;
}

static void join(bot_game *game, struct player *player, bot_team team)
{
    bot_join_options options = {"Kill: 0 1 3:\n  0:00 Exit:", team, GAME_TIMEOUT};
    EXPECT_OK(bot_game_join(game, &options, &player->connector, &error));
}

/// Returns whether any is still playing. The dead fire, to come back.
static bool tick(struct player *players, size_t count)
{
    bool goes_on = false;
    for (struct player *player = players; player < players + count; player++) {
        const bot_connector *connector = &player->connector;
        EXPECT_OK(connector->sense(connector->user, &player->seen, &error));
        if (!player->seen.over) {
            bot_command command = {.fire = !player->seen.self.alive, .say = player->command.say};
            player->command.say = NULL;
            EXPECT_OK(connector->act(connector->user, &command, &error));
            goes_on = true;
        }
    }
    return goes_on;
}

static bot_standing standing_of(bot_game *game, size_t seat)
{
    bot_standing standing;
    EXPECT_OK(bot_game_standing(game, seat, &standing, &error));
    return standing;
}

static void close_game(bot_game *game, struct player *players, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        players[i].connector.close(players[i].connector.user);
    }
    bot_game_close(game);
}

FSM_TEST_WITHIN(namesakes_are_told_apart_and_a_suicide_loses_a_duel_on_time, 60)
{
    static struct player players[2];
    bot_game *game = open_game((bot_game_options){.time_limit = FSM_SECONDS(20)});
    join(game, &players[0], BOT_TEAM_NONE);
    join(game, &players[1], BOT_TEAM_NONE);
    EXPECT_OK(bot_game_begin(game, &error));
    tick(players, 2);
    ck_assert_int_eq(standing_of(game, 0).result, BOT_RESULT_UNFINISHED);
    oa_client_command(oa_connector_client(&players[1].connector), "kill");
    while (tick(players, 2)) {
    }
    ck_assert_int_eq(players[0].seen.time, FSM_SECONDS(20));
    bot_standing first = standing_of(game, 0), second = standing_of(game, 1);
    ck_assert(first.result == BOT_RESULT_WON && first.score == 1 && !first.kills && !first.deaths);
    ck_assert(second.result == BOT_RESULT_LOST && second.score == 0 && second.deaths == 1);
    ck_assert_int_eq(players[0].seen.self.score, first.score);
    ck_assert(players[0].seen.result == first.result && players[1].seen.result == second.result);
    close_game(game, players, 2);
}

FSM_TEST_WITHIN(the_games_own_team_plays_to_the_score_limit, 90)
{
    static struct player players[2];
    bot_game *game = open_game((bot_game_options){BOT_MODE_TEAM_DEATHMATCH, .score_limit = 2});
    ck_assert_int_eq(bot_game_add_opponent(game, "Sarg", BOT_TEAM_RED, NULL), BOT_ERROR_NOT_FOUND);
    for (size_t i = 0; i < 2; i++) {
        EXPECT_OK(bot_game_add_opponent(game, "Sarge:5", BOT_TEAM_RED, &error));
        join(game, &players[i], BOT_TEAM_BLUE);
    }
    EXPECT_OK(bot_game_begin(game, &error));
    while (tick(players, 2)) {
    }
    bot_standing red = standing_of(game, 0), blue = standing_of(game, 1);
    ck_assert(red.result == BOT_RESULT_WON && blue.result == BOT_RESULT_LOST);
    ck_assert_int_ge(red.score, 2);
    ck_assert_int_eq(red.score, players[0].seen.team_scores[BOT_TEAM_RED]);
    ck_assert_int_eq(blue.score, players[0].seen.team_scores[BOT_TEAM_BLUE]);
    ck_assert_int_ge(red.kills + standing_of(game, 2).kills, red.score);
    ck_assert_int_eq(players[1].seen.result, BOT_RESULT_LOST);
    close_game(game, players, 2);
}

/// Fills a game with `bot_count` bots and the game's own players, and sees that none is lost.
static void expect_full_house(bot_mode mode, size_t bot_count)
{
    static struct player players[OA_MAX_PLAYERS];
    bot_game *game = open_game((bot_game_options){mode, .time_limit = FSM_SECONDS(5)});
    for (size_t seat = 0; seat < OA_MAX_PLAYERS; seat++) {
        if (seat < bot_count) {
            join(game, &players[seat], BOT_TEAM_NONE);
        } else {
            EXPECT_OK(bot_game_add_opponent(game, "Sarge", BOT_TEAM_NONE, &error));
        }
    }
    ck_assert_int_eq(bot_game_join(game, NULL, &(bot_connector){0}, &error), BOT_ERROR_UNSUPPORTED);
    ASSERT_CONTAINS(error.message, "at most 32 players");
    EXPECT_OK(bot_game_begin(game, &error));
    while (tick(players, bot_count)) {
    }
    int reds = 0;
    for (size_t i = 0; i < players->seen.score_count; i++) {
        reds += players->seen.scores[i].team == BOT_TEAM_RED;
    }
    ck_assert_uint_eq(players->seen.score_count, 32);
    ck_assert_int_eq(reds, mode == BOT_MODE_DEATHMATCH ? 0 : 16);
    close_game(game, players, bot_count);
}

FSM_TEST_WITHIN(a_game_seats_32_players_of_whom_25_may_be_its_own, 60)
{
    expect_full_house(BOT_MODE_DEATHMATCH, 32 - 25);
    expect_full_house(BOT_MODE_TEAM_DEATHMATCH, 32 - 25);
    expect_full_house(BOT_MODE_TEAM_DEATHMATCH, 32);
}

FSM_TEST_WITHIN(a_crowd_that_all_talk_at_once_plays_to_the_end, 60)
{
    static struct player players[OA_MAX_PLAYERS];
    bot_game *game = open_game((bot_game_options){.time_limit = FSM_SECONDS(1)});
    char speech[OA_CHAT_SIZE] = "";
    for (size_t i = 0; i + 1 < sizeof speech; i++) {
        speech[i] = "qzjxQZJX"[i % 8]; // These have long codes.
    }
    for (size_t i = 0; i < OA_MAX_PLAYERS; i++) {
        join(game, &players[i], BOT_TEAM_NONE);
        players[i].command.say = speech;
    }
    EXPECT_OK(bot_game_begin(game, &error));
    int ticks = 0, repeats = 0;
    for (fsm_time before = -1; tick(players, OA_MAX_PLAYERS); before = players->seen.time) {
        ticks++;
        repeats += players->seen.time == before;
    }
    ck_assert_int_eq(ticks, 20);
    ck_assert_int_gt(repeats, 0);
    close_game(game, players, OA_MAX_PLAYERS);
}

FSM_TEST_WITHIN(everyone_is_there_at_time_zero_and_each_tick_is_50_ms, 60)
{
    static struct player players[2];
    bot_game *game = open_game((bot_game_options){BOT_MODE_TEAM_DEATHMATCH, .opponents = "Liz"});
    join(game, &players[0], BOT_TEAM_NONE);
    join(game, &players[1], BOT_TEAM_RED);
    EXPECT_OK(bot_game_begin(game, &error));
    for (fsm_time time = 0; time < FSM_SECONDS(30); time += FSM_MS(50)) {
        tick(players, 2);
        ck_assert(players[0].seen.time == time && players[1].seen.time == time);
        ck_assert_uint_eq(players[0].seen.score_count, 3);
        ck_assert(time > 0 || (players[0].seen.self.alive && players[1].seen.self.alive));
    }
    ck_assert_int_eq(players[0].seen.self.team, BOT_TEAM_BLUE);
    close_game(game, players, 2);
}

FSM_TEST_WITHIN(a_bot_that_leaves_is_waited_for_no_longer, 60)
{
    static struct player players[2];
    bot_game *game = open_game((bot_game_options){.time_limit = FSM_SECONDS(5)});
    join(game, &players[0], BOT_TEAM_NONE);
    join(game, &players[1], BOT_TEAM_NONE);
    EXPECT_OK(bot_game_begin(game, &error));
    tick(players, 2);
    players[1].connector.close(players[1].connector.user);
    while (tick(players, 1)) {
    }
    ck_assert_uint_eq(players[0].seen.score_count, 1);
    close_game(game, players, 1);
}

FSM_TEST_WITHIN(the_game_does_not_move_on_without_a_bot_that_has_not_acted, 60)
{
    static struct player players[2];
    bot_game *game = open_game((bot_game_options){0});
    bot_join_options hasty = {.timeout = FSM_SECONDS(2)};
    EXPECT_OK(bot_game_join(game, &hasty, &players[0].connector, &error));
    join(game, &players[1], BOT_TEAM_NONE);
    EXPECT_OK(bot_game_begin(game, &error));
    tick(players, 1);
    const bot_connector *first = &players[0].connector;
    ck_assert_int_eq(first->sense(first->user, &players[0].seen, &error), BOT_ERROR_TIMEOUT);
    ASSERT_CONTAINS(error.message, "another has not acted");
    close_game(game, players, 2);
}

/// Runs in circles and fires, to the end.
static void *whirl(void *user)
{
    struct player *player = user;
    const bot_connector *connector = &player->connector;
    while (!player->status && !player->seen.over) {
        player->command.facing.yaw += 3;
        player->command.move = bot_angles_direction(player->command.facing);
        player->command.fire = true;
        player->status = connector->sense(connector->user, &player->seen, &player->error);
        if (!player->status && !player->seen.over) {
            player->status = connector->act(connector->user, &player->command, &player->error);
        }
    }
    return NULL;
}

static const char *play_on_threads(void)
{
    static struct player players[3];
    pthread_t threads[3];
    memset(players, 0, sizeof players);
    bot_game *game =
        open_game((bot_game_options){.opponents = "Sarge:5", .time_limit = FSM_SECONDS(60)});
    for (size_t i = 0; i < 3; i++) {
        join(game, &players[i], BOT_TEAM_NONE);
    }
    EXPECT_OK(bot_game_begin(game, &error));
    for (size_t i = 0; i < 3; i++) {
        ck_assert(!pthread_create(&threads[i], NULL, whirl, &players[i]));
    }
    for (size_t i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_msg(!players[i].status, "%s", players[i].error.message);
    }
    close_game(game, players, 3);
    return game_log();
}

FSM_TEST_WITHIN(bots_on_threads_of_their_own_play_the_same_game_each_time, 60)
{
    const char *first = play_on_threads();
    ASSERT_CONTAINS(first, "Sarge killed");
    ck_assert(strcmp(first, play_on_threads()) == 0);
}
