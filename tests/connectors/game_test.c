// One game for several bots, on the embedded arena.
#include <botwright/fsm/check.h>
#include <botwright/game.h>

#include <string.h>

static bot_game *open_game(const char *url, bot_game_options options)
{
    bot_game *game;
    bot_error error;
    ck_assert_msg(bot_game_open(url, &(bot_join_options){.game = options}, &game, &error) == BOT_OK,
                  "%s", error.message);
    return game;
}

/// Stands still until the game is over, and returns the last that it saw.
static bot_observation stand_by(const bot_connector *connector)
{
    bot_observation seen;
    do {
        ck_assert_int_eq(connector->sense(connector->user, &seen, NULL), BOT_OK);
        ck_assert_int_eq(connector->act(connector->user, &(bot_command){0}, NULL), BOT_OK);
    } while (!seen.over);
    return seen;
}

FSM_TEST(standings_go_by_seat_and_agree_with_what_the_bot_saw)
{
    bot_game *game =
        open_game("arena:yard", (bot_game_options){BOT_MODE_TEAM_DEATHMATCH, .opponents = "none",
                                                   .time_limit = FSM_SECONDS(120)});
    ck_assert(bot_game_is_lockstep(game));
    bot_connector connector;
    ck_assert_int_eq(bot_game_add_opponent(game, "fight", BOT_TEAM_BLUE, NULL), BOT_OK);
    ck_assert_int_eq(
        bot_game_join(game, &(bot_join_options){"Ada", BOT_TEAM_RED}, &connector, NULL), BOT_OK);
    ck_assert_int_eq(bot_game_begin(game, NULL), BOT_OK);
    bot_observation last = stand_by(&connector);
    ck_assert_int_eq(last.self.team, BOT_TEAM_RED);
    ck_assert_int_eq(last.result, BOT_RESULT_LOST);

    bot_standing fighter;
    bot_standing ada;
    ck_assert_int_eq(bot_game_standing(game, 0, &fighter, NULL), BOT_OK);
    ck_assert_int_eq(bot_game_standing(game, 1, &ada, NULL), BOT_OK);
    ck_assert(fighter.result == BOT_RESULT_WON && ada.result == BOT_RESULT_LOST);
    ck_assert_int_gt(fighter.kills, 0);
    ck_assert_int_eq(fighter.kills, ada.deaths);
    ck_assert_int_eq(fighter.score, last.team_scores[BOT_TEAM_BLUE]);
    ck_assert_int_eq(bot_game_standing(game, 2, &ada, NULL), BOT_ERROR_ARGUMENT);
    connector.close(connector.user);
    bot_game_close(game);
}

FSM_TEST(seats_are_refused_beyond_the_limit_and_after_the_beginning)
{
    bot_game *game = open_game("arena:", (bot_game_options){.opponents = "none"});
    ck_assert_int_eq(bot_game_add_opponent(game, "idle,idle", BOT_TEAM_NONE, NULL),
                     BOT_ERROR_ARGUMENT);
    ck_assert_int_ne(bot_game_add_opponent(game, "nobody", BOT_TEAM_NONE, NULL), BOT_OK);
    bot_connector seated[BOT_MAX_SEATS];
    for (int i = 0; i < BOT_MAX_SEATS; i++) {
        ck_assert_int_eq(bot_game_join(game, NULL, &seated[i], NULL), BOT_OK);
    }
    bot_connector connector;
    bot_standing standing;
    bot_error error;
    ck_assert_int_eq(bot_game_standing(game, 0, &standing, NULL), BOT_ERROR_ARGUMENT);
    ck_assert_int_eq(bot_game_join(game, NULL, &connector, &error), BOT_ERROR_REFUSED);
    ck_assert_ptr_nonnull(strstr(error.message, "at most 128 seats"));
    ck_assert_int_eq(bot_game_begin(game, NULL), BOT_OK);
    ck_assert_int_eq(bot_game_join(game, NULL, &connector, &error), BOT_ERROR_REFUSED);
    ck_assert_ptr_nonnull(strstr(error.message, "has begun"));
    for (int i = 0; i < BOT_MAX_SEATS; i++) {
        seated[i].close(seated[i].user);
    }
    bot_game_close(game);
}

FSM_TEST(a_game_that_runs_elsewhere_takes_no_opponents_and_gives_no_standings)
{
    bot_game *game = open_game("http://127.0.0.1:1", (bot_game_options){0}); // never contacted
    bot_standing standing;
    ck_assert(!bot_game_is_lockstep(game));
    ck_assert_int_eq(bot_game_add_opponent(game, "idle", BOT_TEAM_NONE, NULL),
                     BOT_ERROR_UNSUPPORTED);
    ck_assert_int_eq(bot_game_standing(game, 0, &standing, NULL), BOT_ERROR_UNSUPPORTED);
    bot_game_close(game);
}

FSM_TEST(an_unknown_map_or_kind_of_server_opens_nothing)
{
    bot_game *game;
    ck_assert_int_eq(bot_game_open("arena:nowhere", NULL, &game, NULL), BOT_ERROR_NOT_FOUND);
    ck_assert_ptr_null(game);
    ck_assert_int_eq(bot_game_open("chess:board", NULL, &game, NULL), BOT_ERROR_ARGUMENT);
    ck_assert_ptr_null(game);
}
