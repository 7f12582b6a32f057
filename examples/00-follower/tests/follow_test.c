#include "../follower.h"

#include <botwright/bot/rig.h>

FSM_TEST(goes_after_the_nearest_player_and_watches_them)
{
    bot_rig *rig = bot_rig_create(&follower, &follow);
    bot_rig_add_player(rig, "Far", (bot_vec){900, 0, 0});
    bot_player *near = bot_rig_add_player(rig, "Near", (bot_vec){400, 100, 0});
    bot_rig_step(rig);
    bot_assert_going_to(rig, near->position);
    bot_assert_facing(rig, near->position);
    bot_rig_destroy(rig);
}

FSM_TEST(keeps_its_distance)
{
    bot_rig *rig = bot_rig_create(&follower, &follow);
    bot_player *leader = bot_rig_add_player(rig, "Ada", (bot_vec){400, 0, 0});
    bot_rig_run(rig, FSM_SECONDS(3));
    ck_assert(!rig->orders.going);
    ck_assert_float_eq_tol(bot_distance(rig->self.position, leader->position), 150, 20);
    bot_rig_destroy(rig);
}

FSM_TEST(stays_with_its_leader_when_another_comes_nearer)
{
    bot_rig *rig = bot_rig_create(&follower, &follow);
    bot_player *leader = bot_rig_add_player(rig, "Ada", (bot_vec){900, 0, 0});
    bot_rig_step(rig);
    bot_rig_add_player(rig, "Bo", (bot_vec){300, 50, 0});
    bot_rig_step(rig);
    bot_assert_going_to(rig, leader->position);
    bot_rig_destroy(rig);
}

FSM_TEST(goes_to_where_the_leader_was_last_seen)
{
    bot_rig *rig = bot_rig_create(&follower, &follow);
    bot_player *leader = bot_rig_add_player(rig, "Ada", (bot_vec){400, 0, 0});
    bot_rig_step(rig);
    leader->position = (bot_vec){-400, 0, 0};
    bot_rig_step(rig);
    bot_assert_going_to(rig, (bot_vec){400, 0, 0});
    bot_rig_destroy(rig);
}
