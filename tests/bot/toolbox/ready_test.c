// Each ready state and condition, alone.
#include "tests/bot/toolbox/world.h"

#include <stdio.h>
#include <string.h>

static bool find_player(const bot_agent *me, bot_vec *point)
{
    const bot_player *player = bot_enemy_in_sight(me);
    *point = player ? player->position : *point;
    return player;
}

FSM_TEST(go_to_arrives_or_fails)
{
    bot_rig *rig = rig_for(&bot_go_to_state, &(bot_destination){{300, 100}});
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_DONE);
    EXPECT_NEAR(rig->self.position, AT(300, 100), 20);

    rig = rig_for(&bot_go_to_state, &(bot_destination){{300}});
    rig->pinned = true;
    bot_rig_run(rig, FSM_SECONDS(8));
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_FAILED);
}

FSM_TEST(go_to_follows_a_destination_that_moves)
{
    bot_rig *rig = rig_for(&bot_go_to_state, &(bot_destination){.find = find_player});
    bot_player *player = bot_rig_add_player(rig, "Ada", AT(500));
    bot_rig_step(rig);
    player->position.y = 50;
    bot_rig_step(rig);
    bot_assert_going_to(rig, player->position);
    bot_rig_remove(rig, player->id);
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_FAILED);
}

FSM_TEST(collect_keeps_to_its_kinds_and_is_done_when_the_item_goes)
{
    bot_rig *rig = rig_for(&bot_collect_state, &(bot_errand){BOT_ITEMS(BOT_ITEM_ARMOUR)});
    bot_rig_add_item(rig, BOT_ITEM_POWERUP, AT(100));
    bot_item *armour = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(900));
    bot_rig_step(rig);
    bot_assert_going_to(rig, armour->position);
    armour->available = false;
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_DONE);
}

FSM_TEST(collect_changes_its_mind_when_its_needs_change)
{
    bot_rig *rig = rig_for(&bot_collect_state, NULL);
    bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(2000));
    bot_item *health = bot_rig_add_item(rig, BOT_ITEM_HEALTH, AT(0, 900));
    bot_rig_step(rig);
    rig->self.health = 20;
    bot_rig_run(rig, FSM_SECONDS(1.1));
    bot_assert_going_to(rig, health->position);
}

FSM_TEST(collect_fails_beyond_its_leash_and_shuns_what_it_cannot_reach)
{
    bot_rig *rig = rig_for(&bot_collect_state, &(bot_errand){.seconds = 1});
    bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(900));
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_FAILED);

    rig = rig_for(&bot_collect_state, NULL);
    bot_item *armour = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(900));
    rig->pinned = true;
    bot_rig_run(rig, FSM_SECONDS(8));
    ck_assert(bot_rig_outcome(rig) == FSM_FAILED && bot_is_avoided(rig->me, armour->id));
}

FSM_TEST(follow_keeps_near_a_friend_and_fails_on_a_cold_trail)
{
    bot_rig *rig = rig_for(&bot_follow_state, NULL);
    bot_player *mate = bot_rig_add_player(rig, "Mate", AT(600));
    bot_rig_add_player(rig, "Foe", AT(300));
    mate->team = rig->self.team = BOT_TEAM_RED;
    bot_rig_run(rig, FSM_SECONDS(3));
    ck_assert_float_eq_tol(rig->self.position.x, 450, 20);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_CONTINUE);
    mate->position.x = -900;
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_FAILED);
}

FSM_TEST(shoot_leaves_the_legs_alone_and_takes_the_preferred_weapon)
{
    static const bot_weapon_preference wanted[] = {{"shotgun"}, {0}};
    bot_rig *rig = rig_for(&bot_shoot_state, &(bot_gunnery){wanted});
    int pellets = bot_rig_add_weapon(rig, &shotgun, 5);
    bot_rig_step(rig);
    ck_assert(!rig->orders.firing && !rig->orders.facing);
    bot_rig_add_player(rig, "Foe", AT(900));
    rig->self.weapon = 1;
    bot_rig_step(rig);
    ck_assert(!rig->orders.firing); // while it changes weapon
    bot_rig_step(rig);
    ck_assert(rig->orders.firing && !rig->orders.going && !rig->orders.moving);
    ck_assert_int_eq(rig->self.weapon, pellets);
}

FSM_TEST(shoot_turns_to_a_hit_or_else_round)
{
    const bot_vec directions[] = {{0, 1}, {0}};
    const float yaws[] = {90, 180};
    for (int i = 0; i < 2; i++) {
        bot_rig *rig = rig_for(&bot_shoot_state, NULL);
        bot_rig_add_event(rig,
                          &(bot_event){BOT_EVENT_DAMAGED, {7}, 10, .direction = directions[i]});
        bot_rig_run(rig, FSM_MS(400));
        ck_assert_float_eq_tol(fabsf(rig->self.facing.yaw), yaws[i], 1);
    }
}

FSM_TEST(attack_closes_in_strafes_and_fires)
{
    bot_rig *rig = rig_for(&bot_attack_state, NULL);
    bot_player *foe = bot_rig_add_player(rig, "Foe", AT(2000));
    bot_rig_step(rig);
    bot_assert_going_to(rig, foe->position);
    bot_rig_run(rig, FSM_SECONDS(10));
    ck_assert(rig->orders.moving && rig->orders.firing);
    ck_assert_float_eq_tol(bot_distance(rig->self.position, foe->position), 500, 30);
}

FSM_TEST(attack_searches_where_the_enemy_was_and_is_then_done)
{
    bot_rig *rig = rig_for(&bot_attack_state, NULL);
    bot_player *foe = bot_rig_add_player(rig, "Foe", AT(400));
    bot_rig_step(rig);
    foe->position.x = -4000;
    bot_rig_step(rig);
    bot_assert_going_to(rig, AT(400));
    ck_assert(!rig->orders.firing);
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_DONE);
}

FSM_TEST(retreat_backs_off_to_health_while_it_fires)
{
    bot_rig *rig = rig_for(&bot_retreat_state, NULL);
    rig->self.health = 20;
    bot_rig_add_player(rig, "Foe", AT(400));
    bot_item *health = bot_rig_add_item(rig, BOT_ITEM_HEALTH, AT(-300));
    bot_rig_run(rig, FSM_MS(500));
    bot_assert_going_to(rig, health->position);
    ck_assert(rig->orders.firing && rig->self.position.x < -100);
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_DONE);
}

FSM_TEST(retreat_waits_for_health_that_is_about_to_come_back)
{
    bot_rig *rig = rig_for(&bot_retreat_state, NULL);
    bot_item *health = bot_rig_add_item(rig, BOT_ITEM_HEALTH, AT(100));
    *health =
        (bot_item){health->id, .kind = BOT_ITEM_HEALTH, AT(100), 25, .respawn = FSM_SECONDS(3)};
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert(bot_rig_outcome(rig) == FSM_CONTINUE && rig->orders.nav == BOT_NAV_ARRIVED);
}

FSM_TEST(retreat_fails_with_nowhere_to_go)
{
    bot_rig *rig = rig_for(&bot_retreat_state, NULL);
    bot_rig_add_player(rig, "Foe", AT(400));
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_FAILED);
}

/// The names of those that hold, joined.
static const char *holding(bot_rig *rig)
{
    static char names[256];
    *names = '\0';
    for (const fsm_condition *const *condition = bot_ready_conditions; *condition; condition++) {
        if (bot_rig_holds(rig, *condition)) {
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s; ",
                     (*condition)->name);
        }
    }
    return names;
}

FSM_TEST(each_condition_holds_when_it_should)
{
    bot_rig *rig = rig_for(NULL, NULL);
    rig->self.health = 40;
    ck_assert_str_eq(holding(rig), "being armed; ");
    rig->self.ammo[1] = 0;
    bot_player *foe = bot_rig_add_player(rig, "Foe", AT(400));
    ck_assert_str_eq(holding(rig), "seeing an enemy; knowing of an enemy; ");
    foe->position.x = -400;
    rig->self.health = 39;
    rig->self.has_flag = true;
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_DAMAGED});
    ck_assert_str_eq(holding(rig), "knowing of an enemy; being hit; having the flag; low health; ");

    float threshold = 39;
    fsm_condition hurt = bot_health_below(&threshold);
    ck_assert(!bot_rig_holds(rig, &hurt));
    threshold = 40;
    ck_assert(bot_rig_holds(rig, &hurt));
}
