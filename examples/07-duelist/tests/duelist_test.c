#include "../duelist.h"

#include <botwright/bot/rig.h>

#include <string.h>

#define AT(...) ((bot_vec){__VA_ARGS__})

static const bot_weapon launcher = {
    BOT_WEAPON_PROJECTILE, "launcher", 100, FSM_MS(800), 8192, 0, 900, 120};

static bot_item *add_armour(bot_rig *rig, bot_vec position)
{
    bot_item *armour = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, position);
    armour->amount = 100;
    armour->limit = 200;
    strcpy(armour->name, "red armour");
    return armour;
}

static void hear_taken(bot_rig *rig, bot_item *item)
{
    bot_rig_add_sound(
        rig, &(bot_sound){BOT_SOUND_PICKUP, .name = "red armour", .position = item->position});
    item->available = false;
}

static void hear_steps(bot_rig *rig, const bot_player *player)
{
    bot_rig_add_sound(rig, &(bot_sound){BOT_SOUND_STEP, player->id, .position = player->position});
}

/// A wall ahead, with an enemy behind it. The way round is to the left.
static bot_player *hide_enemy(bot_rig *rig)
{
    bot_rig_add_wall(rig, AT(120, -1100, -100), AT(180, 150, 200));
    return bot_rig_add_player(rig, "Sarge", AT(330));
}

// odds.c

FSM_TEST(armour_that_it_hears_taken_worsens_the_odds_until_the_other_dies)
{
    bot_rig *rig = bot_rig_create(&duelist, &ambush);
    bot_item *armour = add_armour(rig, AT(-600));
    bot_rig_step(rig);
    float even = odds(rig->me);
    hear_taken(rig, armour);
    bot_rig_step(rig);
    ck_assert_float_eq_tol(odds(rig->me), even * 125 / 225, 0.01);
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_OTHER_DIED});
    bot_rig_step(rig);
    ck_assert_float_eq_tol(odds(rig->me), even, 0.01);
    bot_rig_destroy(rig);
}

FSM_TEST(hits_make_it_the_favourite)
{
    bot_rig *rig = bot_rig_create(&duelist, &ambush);
    bot_rig_step(rig);
    ck_assert(bot_rig_holds(rig, &is_outmatched));
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_HIT, .amount = 90});
    bot_rig_step(rig);
    ck_assert(bot_rig_holds(rig, &is_favourite) && !bot_rig_holds(rig, &is_outmatched));
    bot_rig_destroy(rig);
}

// items.c

FSM_TEST(it_gathers_other_things_until_the_armour_is_nearly_due_and_then_waits_there)
{
    bot_rig *rig = bot_rig_create(&duelist, &gather);
    bot_item *armour = add_armour(rig, AT(-600));
    bot_item *health = bot_rig_add_item(rig, BOT_ITEM_HEALTH, AT(0, 900));
    rig->self.health = 90;
    rig->pinned = true;
    hear_taken(rig, armour);
    bot_rig_step(rig);
    bot_assert_going_to(rig, health->position);
    bot_rig_destroy(rig);

    rig = bot_rig_create(&duelist, &gather);
    armour = add_armour(rig, AT(-600));
    armour->respawn = FSM_SECONDS(4);
    hear_taken(rig, armour);
    bot_rig_run(rig, FSM_SECONDS(3.5));
    ck_assert_float_lt(bot_distance_to(rig->me, armour->position), 50);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_CONTINUE);
    bot_rig_destroy(rig);
}

FSM_TEST(without_timing_it_goes_for_armour_that_it_heard_taken)
{
    bot_rig *rig = bot_rig_create(&duelist, &gather);
    duelist_of(rig->me)->timing = 0;
    bot_item *armour = add_armour(rig, AT(-600));
    bot_rig_add_item(rig, BOT_ITEM_HEALTH, AT(0, 900));
    rig->self.health = 90;
    hear_taken(rig, armour);
    bot_rig_step(rig);
    bot_assert_going_to(rig, armour->position);
    bot_rig_destroy(rig);
}

FSM_TEST(while_outmatched_it_shuns_the_armour_beside_the_other)
{
    for (int is_bold = 0; is_bold < 2; is_bold++) {
        bot_rig *rig =
            bot_rig_create_with(&(bot_rig_options){&duelist, &gather, .has_links = true});
        duelist_of(rig->me)->courage = is_bold ? 0 : 8;
        bot_item *guarded = add_armour(rig, AT(700)), *safe = add_armour(rig, AT(-900));
        bot_rig_add_player(rig, "Sarge", AT(800));
        bot_rig_step(rig);
        bot_assert_going_to(rig, (is_bold ? guarded : safe)->position);
        bot_rig_destroy(rig);
    }
}

// watch.c

FSM_TEST(it_watches_the_corner_round_which_it_hears_an_enemy)
{
    bot_rig *rig = bot_rig_create(&duelist, &keep_watch);
    hear_steps(rig, hide_enemy(rig));
    bot_rig_run(rig, FSM_MS(500));
    ck_assert(rig->self.facing.yaw > 40 && rig->self.facing.yaw < 90 && !rig->orders.firing);
    bot_rig_destroy(rig);
}

FSM_TEST(it_aims_a_rocket_short_and_a_bullet_true)
{
    bot_rig *rig = bot_rig_create(&duelist, &keep_watch);
    bot_rig_add_player(rig, "Sarge", AT(500));
    bot_rig_step(rig);
    ck_assert(rig->orders.firing && rig->orders.focus.x == 500);
    rig->self.weapon = bot_rig_add_weapon(rig, &launcher, 9);
    rig->self.ammo[1] = 0;
    bot_rig_run(rig, FSM_MS(100));
    ck_assert(rig->orders.firing);
    ck_assert_float_eq_tol(rig->orders.focus.x, 500 - duelist_of(rig->me)->aim_short, 1);
    bot_rig_destroy(rig);
}

// fight.c

FSM_TEST(in_a_fight_it_closes_to_its_range)
{
    bot_rig *rig = bot_rig_create(&duelist, &fight);
    bot_player *enemy = bot_rig_add_player(rig, "Sarge", AT(1000));
    bot_rig_run(rig, FSM_SECONDS(3));
    ck_assert_float_eq_tol(bot_distance_to(rig->me, enemy->position), duelist_of(rig->me)->range,
                           70);
    bot_rig_remove(rig, enemy->id);
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_DONE);
    bot_rig_destroy(rig);
}

FSM_TEST(in_a_fight_it_leaves_its_route_to_step_out_of_a_rockets_way)
{
    bot_rig *rig = bot_rig_create(&duelist, &fight);
    bot_rig_add_player(rig, "Sarge", AT(1000));
    bot_rig_add_projectile(rig, AT(450), AT(-900))->weapon = bot_rig_add_weapon(rig, &launcher, 0);
    bot_rig_step(rig);
    ck_assert_float_gt(fabsf(rig->self.position.y), fabsf(rig->self.position.x));
    bot_rig_destroy(rig);
}

FSM_TEST(an_ambush_is_still_and_ends_with_its_patience)
{
    bot_rig *rig = bot_rig_create(&duelist, &ambush);
    duelist_of(rig->me)->patience = 2;
    bot_rig_run(rig, FSM_MS(1900));
    ck_assert(bot_rig_outcome(rig) == FSM_CONTINUE && bot_vec_length(rig->self.position) == 0);
    bot_rig_run(rig, FSM_MS(200));
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_DONE);
    bot_rig_destroy(rig);
}

// The whole machine

FSM_TEST(as_the_favourite_it_waits_for_an_enemy_that_it_hears_and_fights_while_that_lasts)
{
    bot_rig *rig = bot_rig_create(&duelist, NULL);
    bot_player *enemy = hide_enemy(rig);
    add_armour(rig, AT(-900));
    rig->self.armour = 150;
    rig->pinned = true;
    bot_rig_run(rig, FSM_MS(1100));
    ck_assert_str_eq(bot_rig_states(rig), "alert gather");
    hear_steps(rig, enemy);
    bot_rig_run(rig, FSM_MS(500));
    ck_assert_str_eq(bot_rig_states(rig), "alert ambush");
    enemy->position = AT(100, 250);
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "alert fight");
    rig->self.armour = 0;
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "alert gather");
    bot_rig_destroy(rig);
}
