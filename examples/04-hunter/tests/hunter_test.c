#include "../hunter.h"

#include <botwright/bot/rig.h>

FSM_TEST(it_collects_until_an_enemy_shows_and_goes_back_to_that)
{
    bot_rig *rig = bot_rig_create(&hunter, NULL);
    bot_rig_add_item(rig, BOT_ITEM_ARMOUR, (bot_vec){3000, 0, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "roam collect");
    bot_player *enemy = bot_rig_add_player(rig, "Sarge", (bot_vec){500, 0, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "attack");
    ck_assert(rig->orders.firing);
    bot_rig_remove(rig, enemy->id);
    bot_rig_run(rig, FSM_MS(100));
    ck_assert_str_eq(bot_rig_states(rig), "roam collect");
    bot_rig_destroy(rig);
}

FSM_TEST(it_falls_back_on_health_when_hurt)
{
    bot_rig *rig = bot_rig_create(&hunter, NULL);
    bot_item *health = bot_rig_add_item(rig, BOT_ITEM_HEALTH, (bot_vec){-900, 0, 0});
    bot_rig_add_player(rig, "Sarge", (bot_vec){500, 0, 0});
    bot_rig_run(rig, FSM_MS(200));
    rig->self.health = 39;
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "retreat");
    bot_assert_going_to(rig, health->position);
    bot_rig_destroy(rig);
}

FSM_TEST(it_is_not_fit_to_fight_with_an_empty_gun)
{
    bot_rig *rig = bot_rig_create(&hunter, NULL);
    ck_assert(bot_rig_holds(rig, &fit_to_fight));
    rig->self.ammo[1] = 0;
    ck_assert(!bot_rig_holds(rig, &fit_to_fight));
    bot_rig_destroy(rig);
}

FSM_TEST(a_patrol_ends_where_it_was_bound)
{
    bot_rig *rig = bot_rig_create(&hunter, &patrol);
    rig->self.position.x = 600;
    bot_rig_step(rig);
    ck_assert(rig->orders.going);
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_DONE);
    bot_rig_destroy(rig);
}
