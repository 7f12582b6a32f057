// Each state and each sense alone, and then the whole squad.
#include "../squad.h"

#include <botwright/bot/rig.h>

FSM_TEST(attack_keeps_its_target_while_that_is_in_range)
{
    bot_rig *rig = bot_rig_create_unit(&squad, &attack);
    bot_unit *archer = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0});
    bot_unit *first = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){50, 0, 0});
    bot_rig_step(rig);
    bot_unit *nearer = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){20, 0, 0});
    bot_rig_step(rig);
    ck_assert(bot_id_equal(bot_unit_order(bot_rig_unit(rig, archer)).target, first->id));
    first->position.x = 70;
    bot_rig_step(rig);
    ck_assert(bot_id_equal(bot_unit_order(bot_rig_unit(rig, archer)).target, nearer->id));
    bot_rig_destroy(rig);
}

FSM_TEST(flee_turns_aside_at_the_edge)
{
    bot_rig *rig = bot_rig_create_unit(&squad, &flee);
    bot_unit *archer = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){495, 0, 0});
    bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){485, 1, 0});
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert(archer->position.x <= 500 && archer->position.y < -15);
    bot_rig_destroy(rig);
}

FSM_TEST(flee_does_not_run_from_one_enemy_into_another)
{
    bot_rig *rig = bot_rig_create_unit(&squad, &flee);
    bot_unit *archer = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0});
    bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){-10, 0, 0});
    bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){15, 0, 0});
    bot_rig_step(rig);
    ck_assert_float_gt(fabsf(bot_unit_order(bot_rig_unit(rig, archer)).point.y), 15);
    bot_rig_destroy(rig);
}

FSM_TEST(only_a_close_melee_attacker_is_kited)
{
    bot_rig *rig = bot_rig_create(&squad, NULL);
    bot_unit *archer = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0});
    bot_unit *enemy = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){10, 0, 0});
    enemy->target = archer->id;
    ck_assert(!should_kite(bot_rig_unit(rig, archer)));
    enemy->ranged = false;
    ck_assert(should_kite(bot_rig_unit(rig, archer)));
    enemy->position.x = 40;
    ck_assert(!should_kite(bot_rig_unit(rig, archer)));
    bot_rig_destroy(rig);
}

FSM_TEST(a_hurt_unit_with_a_comrade_retreats_until_it_is_left_alone)
{
    bot_rig *rig = bot_rig_create(&squad, NULL);
    bot_unit *hurt = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0});
    bot_unit *enemy = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){50, 0, 0});
    hurt->health = 20;
    enemy->target = hurt->id;
    ck_assert(!should_retreat(bot_rig_unit(rig, hurt)));

    bot_unit *comrade = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0, 5, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_unit_states(rig, hurt), "retreating");
    ck_assert_str_eq(bot_rig_unit_states(rig, comrade), "attacking");

    enemy->target = comrade->id;
    bot_rig_run(rig, 3 * BOT_RIG_TICK);
    ck_assert_str_eq(bot_rig_unit_states(rig, hurt), "attacking");
    bot_rig_destroy(rig);
}
