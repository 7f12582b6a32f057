#include "../follower.h"

#include <botwright/bot/rig.h>

FSM_TEST(goes_to_an_item_and_is_done_when_it_is_gone)
{
    bot_rig *rig = bot_rig_create(&follower, &collect);
    bot_item *armour = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, (bot_vec){500, 0, 0});
    bot_rig_step(rig);
    bot_assert_going_to(rig, armour->position);

    bot_rig_remove(rig, armour->id);
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_DONE);
    bot_rig_destroy(rig);
}

FSM_TEST(is_not_ready_until_an_item_is_of_use)
{
    bot_rig *rig = bot_rig_create(&follower, &collect);
    bot_item *health = bot_rig_add_item(rig, BOT_ITEM_HEALTH, (bot_vec){500, 0, 0});
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_phase(rig), FSM_PHASE_READYING);

    rig->self.health = 40;
    bot_rig_step(rig);
    bot_assert_going_to(rig, health->position);
    bot_rig_destroy(rig);
}

FSM_TEST(gives_up_when_stuck_and_avoids_that_item)
{
    bot_rig *rig = bot_rig_create(&follower, &collect);
    bot_item *ammo = bot_rig_add_item(rig, BOT_ITEM_AMMO, (bot_vec){500, 0, 0});
    rig->pinned = true;
    bot_rig_run(rig, FSM_SECONDS(10));
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_FAILED);
    ck_assert(bot_is_avoided(rig->me, ammo->id));
    bot_rig_destroy(rig);
}

FSM_TEST(stops_walking_when_interrupted)
{
    bot_rig *rig = bot_rig_create(&follower, &collect);
    bot_rig_add_item(rig, BOT_ITEM_AMMO, (bot_vec){500, 0, 0});
    bot_rig_step(rig);
    bot_rig_interrupt(rig);
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_hooks(rig), "collect.is_ready collect.run");
    ck_assert(!rig->orders.going);
    bot_rig_destroy(rig);
}
