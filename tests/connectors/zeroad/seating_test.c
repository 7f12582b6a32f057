// Seating, which needs no game, since none is started before all are seated.
#include "tests/support/process.h"

#include <botwright/fsm/check.h>
#include <botwright/game.h>

#include <string.h>

static bot_error error;

FSM_TEST(a_game_has_two_sides_of_one_player_each)
{
    bot_game *game;
    bot_connector blue, other;
    bot_join_options as_blue = {.team = BOT_TEAM_BLUE};
    ck_assert_int_eq(bot_game_open("zeroad:archers", NULL, &game, &error), BOT_OK);
    ck_assert(bot_game_is_lockstep(game));
    ck_assert_int_eq(bot_game_join(game, &as_blue, &blue, &error), BOT_OK);
    ck_assert_int_eq(bot_game_join(game, &as_blue, &other, &error), BOT_ERROR_UNSUPPORTED);
    ASSERT_CONTAINS(error.message, "blue is taken");
    ck_assert_int_eq(bot_game_add_opponent(game, "Sarge", BOT_TEAM_NONE, NULL), BOT_ERROR_ARGUMENT);
    ck_assert_int_eq(bot_game_add_opponent(game, "petra:2", BOT_TEAM_NONE, &error), BOT_OK);
    ck_assert_int_eq(bot_game_join(game, NULL, &other, &error), BOT_ERROR_UNSUPPORTED);
    ASSERT_CONTAINS(error.message, "only two sides");
    ck_assert_int_eq(blue.sense(blue.user, &(bot_observation){0}, &error), BOT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "has not begun");
    blue.close(blue.user);
    bot_game_close(game);
}

FSM_TEST(a_team_mode_and_a_game_without_a_bot_are_refused)
{
    bot_game *game;
    bot_join_options teams = {.game.mode = BOT_MODE_TEAM_DEATHMATCH};
    ck_assert_int_eq(bot_game_open("zeroad:", &teams, &game, &error), BOT_ERROR_UNSUPPORTED);
    ck_assert_int_eq(bot_game_open("zeroad:", NULL, &game, &error), BOT_OK);
    ck_assert_int_eq(bot_game_add_opponent(game, "idle", BOT_TEAM_NONE, &error), BOT_OK);
    ck_assert_int_eq(bot_game_begin(game, &error), BOT_ERROR_UNSUPPORTED);
    bot_game_close(game);
}
