// The condition alone, and then the whole machine.
#include "../follower.h"

#include <botwright/bot/rig.h>

FSM_TEST(sees_a_player_in_front_but_not_one_behind)
{
    bot_rig *rig = bot_rig_create(&follower, NULL);
    bot_player *player = bot_rig_add_player(rig, "Ada", (bot_vec){-300, 0, 0});
    ck_assert(!bot_rig_holds(rig, &sees_player));
    player->position.x = 300;
    ck_assert(bot_rig_holds(rig, &sees_player));
    bot_rig_destroy(rig);
}

FSM_TEST(does_not_see_a_player_behind_a_wall)
{
    bot_rig *rig = bot_rig_create(&follower, NULL);
    bot_rig_add_player(rig, "Ada", (bot_vec){300, 0, 0});
    bot_rig_add_wall(rig, (bot_vec){100, -100, -100}, (bot_vec){120, 100, 100});
    ck_assert(!bot_rig_holds(rig, &sees_player));
    bot_rig_destroy(rig);
}

FSM_TEST(collects_then_follows_then_collects_again)
{
    bot_rig *rig = bot_rig_create(&follower, NULL);
    bot_item *armour = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, (bot_vec){2000, 0, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "collect");

    bot_player *player = bot_rig_add_player(rig, "Ada", (bot_vec){600, 200, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "follow");

    player->position.x = -5000;
    bot_rig_run(rig, FSM_SECONDS(0.9));
    ck_assert_str_eq(bot_rig_states(rig), "follow");
    bot_rig_run(rig, FSM_SECONDS(0.2));
    ck_assert_str_eq(bot_rig_states(rig), "collect");
    bot_assert_going_to(rig, armour->position);
    bot_rig_destroy(rig);
}
