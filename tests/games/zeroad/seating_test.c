// Two bots in one real game.
#include "tests/support/zeroad.h"

#include <botwright/game.h>

#define EXPECT_OK(call) ck_assert_msg((call) == BOT_OK, "%s", error.message)

static bot_error error;

/// If it attacks, the whole army advances on one enemy.
static void play_turn(struct general *general, bool attacks)
{
    const bot_connector *connector = &general->connector;
    EXPECT_OK(connector->sense(connector->user, &general->seen, &error));
    bot_unit_command orders[6];
    bot_id target = general_find(general, BOT_SIDE_ENEMY, "", 0), unit;
    int count = 0;
    for (; attacks && (unit = general_find(general, BOT_SIDE_OWN, "", count)).index; count++) {
        orders[count] = (bot_unit_command){unit, BOT_TASK_ADVANCE};
        orders[count].point = target.index ? general_unit(general, target)->position : (bot_vec){0};
    }
    bot_command command = {.units = orders, .unit_count = (size_t)count};
    EXPECT_OK(connector->act(connector->user, &command, &error));
}

FSM_TEST_WITHIN(each_of_two_bots_has_its_own_side_and_the_losses_add_up, 120)
{
    bot_game *game;
    struct general red = {0}, blue = {0};
    bot_join_options options = {.timeout = FSM_SECONDS(30)};
    EXPECT_OK(bot_game_open("zeroad:archers", &options, &game, &error));
    EXPECT_OK(bot_game_join(game, NULL, &red.connector, &error));
    EXPECT_OK(bot_game_join(game, NULL, &blue.connector, &error));
    EXPECT_OK(bot_game_begin(game, &error));
    play_turn(&red, false);
    ck_assert_int_eq(red.connector.sense(red.connector.user, &red.seen, NULL), BOT_ERROR_ARGUMENT);
    play_turn(&blue, false);
    bot_id archer = general_find(&red, BOT_SIDE_OWN, "", 0);
    ck_assert_int_eq(general_unit(&blue, archer)->side, BOT_SIDE_ENEMY);
    for (int turn = 0; !red.seen.over; turn++) {
        play_turn(&red, false);
        play_turn(&blue, turn % 50 == 0);
        ck_assert(red.seen.time == blue.seen.time && red.seen.over == blue.seen.over);
    }
    bot_standing first, second;
    EXPECT_OK(bot_game_standing(game, 0, &first, &error));
    EXPECT_OK(bot_game_standing(game, 1, &second, &error));
    ck_assert(first.result == red.seen.result && second.result == blue.seen.result);
    ck_assert_int_ne(first.result, second.result);
    ck_assert(first.score + first.deaths == 6 && second.score + second.deaths == 6);
    ck_assert(first.kills == second.deaths && second.kills == first.deaths);
    general_leave(&red);
    general_leave(&blue);
    bot_game_close(game);
}
