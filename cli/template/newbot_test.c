// A rig puts one state, or the whole bot, in a made-up world with a fake clock. The bot starts at
// the origin, facing +x.
#include "newbot.h"

#include <botwright/bot/rig.h>

FSM_TEST(watch_faces_the_nearest_player)
{
    bot_rig *rig = bot_rig_create(&this_bot, &watch);
    bot_rig_add_player(rig, "Far", (bot_vec){900, 0, 0});
    bot_player *near = bot_rig_add_player(rig, "Near", (bot_vec){400, 100, 0});
    bot_rig_step(rig);
    bot_assert_facing(rig, near->position);
    bot_rig_destroy(rig);
}

FSM_TEST(a_player_behind_its_back_is_not_seen)
{
    bot_rig *rig = bot_rig_create(&this_bot, NULL);
    bot_player *player = bot_rig_add_player(rig, "Ada", (bot_vec){-400, 0, 0});
    ck_assert(!bot_rig_holds(rig, &sees_player));
    player->position.x = 400;
    ck_assert(bot_rig_holds(rig, &sees_player));
    bot_rig_destroy(rig);
}

FSM_TEST(it_stops_for_a_player_and_then_collects_again)
{
    bot_rig *rig = bot_rig_create(&this_bot, NULL);
    bot_item *armour = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, (bot_vec){2000, 0, 0});
    bot_rig_step(rig);
    bot_assert_going_to(rig, armour->position);

    bot_player *player = bot_rig_add_player(rig, "Ada", (bot_vec){400, 0, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "watch");
    ck_assert(!rig->orders.going);

    bot_rig_remove(rig, player->id);
    bot_rig_run(rig, FSM_SECONDS(1.5));
    ck_assert_str_eq(bot_rig_states(rig), "collect");
    bot_rig_destroy(rig);
}
