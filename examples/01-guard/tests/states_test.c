// Each behaviour and the condition, alone.
#include "../guard.h"

#include <botwright/bot/rig.h>

FSM_TEST(patrol_goes_from_post_to_post)
{
    bot_rig *rig = bot_rig_create(&guard, &patrol);
    bot_rig_add_item(rig, BOT_ITEM_AMMO, (bot_vec){300, 0, 0});
    bot_rig_add_item(rig, BOT_ITEM_AMMO, (bot_vec){-300, 0, 0});
    bot_rig_step(rig);
    bot_vec first = rig->orders.goal;
    bot_rig_run(rig, FSM_SECONDS(1.5));
    bot_assert_going_to(rig, (bot_vec){-first.x, 0, 0});
    bot_rig_destroy(rig);
}

FSM_TEST(looking_around_finds_an_enemy_behind)
{
    bot_rig *rig = bot_rig_create(&guard, &look_around);
    bot_rig_add_player(rig, "Ada", (bot_vec){-300, 0, 0});
    bot_rig_run(rig, FSM_SECONDS(0.5));
    ck_assert_ptr_nonnull(find_enemy(rig->me));
    bot_rig_destroy(rig);
}

FSM_TEST(chase_goes_for_an_enemy_and_not_a_friend)
{
    bot_rig *rig = bot_rig_create(&guard, &chase);
    rig->self.team = bot_rig_add_player(rig, "Friend", (bot_vec){200, 0, 0})->team = BOT_TEAM_RED;
    bot_player *enemy = bot_rig_add_player(rig, "Ada", (bot_vec){900, 0, 0});
    bot_rig_step(rig);
    bot_assert_going_to(rig, enemy->position);
    bot_rig_destroy(rig);
}

FSM_TEST(attack_fires_only_at_what_it_sees)
{
    bot_rig *rig = bot_rig_create(&guard, &attack);
    bot_player *enemy = bot_rig_add_player(rig, "Ada", (bot_vec){300, 0, 0});
    bot_rig_step(rig);
    ck_assert(rig->orders.firing);
    enemy->position.x = -300;
    bot_rig_step(rig);
    ck_assert(!rig->orders.firing);
    bot_rig_destroy(rig);
}

FSM_TEST(flee_runs_for_the_nearest_health_and_fails_without_any)
{
    bot_rig *rig = bot_rig_create(&guard, &flee);
    rig->self.health = 10;
    bot_item *far = bot_rig_add_item(rig, BOT_ITEM_HEALTH, (bot_vec){900, 0, 0});
    bot_item *near = bot_rig_add_item(rig, BOT_ITEM_HEALTH, (bot_vec){400, 0, 0});
    bot_rig_step(rig);
    bot_assert_going_to(rig, near->position);
    near->available = far->available = false;
    ck_assert(!bot_rig_holds(rig, &knows_of_health));
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_FAILED);
    bot_rig_destroy(rig);
}
