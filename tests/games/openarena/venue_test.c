// Games for several bots on the real server.
#include "connectors/openarena/connector.h"
#include "tests/games/openarena/game.h"
#include "tests/support/scratch.h"

#include <botwright/game.h>

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define EXPECT_OK(call) ck_assert_msg((call) == BOT_OK, "%s", error.message)

static bot_error error;

static bot_game *open_game(bot_game_options rules)
{
    bot_game *game;
    rules.speed = 20;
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
            bot_command command = {.fire = !player->seen.self.alive};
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
    ck_assert_int_ge(players[0].seen.time, FSM_SECONDS(20));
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

FSM_TEST_WITHIN(two_teams_of_eight_survive_the_restart_and_a_ninth_is_refused, 60)
{
    static struct player player;
    bot_game *game = open_game((bot_game_options){BOT_MODE_TEAM_DEATHMATCH});
    join(game, &player, BOT_TEAM_BLUE);
    for (int seat = 1; seat < 16; seat++) {
        bot_team team = seat < 8 ? BOT_TEAM_BLUE : BOT_TEAM_RED;
        EXPECT_OK(bot_game_add_opponent(game, "Sarge", team, &error));
    }
    ck_assert_int_eq(bot_game_add_opponent(game, "Liz", BOT_TEAM_RED, NULL), BOT_ERROR_UNSUPPORTED);
    EXPECT_OK(bot_game_begin(game, &error));
    tick(&player, 1);
    ck_assert_uint_eq(player.seen.score_count, 16);
    close_game(game, &player, 1);
}

FSM_TEST_WITHIN(a_deathmatch_of_24_survives_the_restart_and_one_more_is_refused, 60)
{
    static struct player player;
    bot_game *game = open_game((bot_game_options){0});
    join(game, &player, BOT_TEAM_NONE);
    for (int seat = 1; seat < 24; seat++) {
        EXPECT_OK(bot_game_add_opponent(game, "Sarge", BOT_TEAM_NONE, &error));
    }
    ck_assert_int_eq(bot_game_add_opponent(game, "Liz", BOT_TEAM_NONE, NULL),
                     BOT_ERROR_UNSUPPORTED);
    EXPECT_OK(bot_game_begin(game, &error));
    do {
        tick(&player, 1);
    } while (player.seen.time < FSM_SECONDS(4)); // the news of so many takes some ticks
    ck_assert_uint_eq(player.seen.score_count, 24);
    close_game(game, &player, 1);
}

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

FSM_TEST_WITHIN(the_server_goes_when_a_tournament_is_killed, 60)
{
    const char *homes = scratch_path("homes"), *log = scratch_path("game-1.log");
    ck_assert_int_eq(mkdir(homes, 0700), 0);
    setenv("TMPDIR", homes, 1);
    struct process run =
        process_start(ARGS(BOTWRIGHT, "match", "guard", "--opponents", "Sarge", "--server",
                           "openarena:", "--speed", "1", "--jobs", "1", "--db",
                           scratch_path("match.db"), "--server-logs", scratch_path(".")),
                      NULL);
    while (access(log, F_OK) != 0 || count_in(scratch_read(log, NULL), "InitGame:") < 2) {
        pause_briefly();
    }
    ck_assert_int_ne(rmdir(homes), 0);
    process_finish(&run, SIGKILL);
    while (rmdir(homes) != 0) { // A home is removed once its server has ended.
        pause_briefly();
    }
}
