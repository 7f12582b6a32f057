// Moving, shooting, items, death and results.
#include "tests/arena/rig.h"

#include <float.h>
#include <limits.h>

FSM_TEST(nobody_runs_faster_than_full_speed)
{
    struct rig rig = rig_duel("...b\nr...");
    arena_steer(rig.red, (struct arena_input){.move = {FLT_MAX, FLT_MAX}});
    arena_steer(rig.blue, (struct arena_input){.move = {-0.5F, 0}});
    rig_run(&rig, 1);
    ck_assert_float_eq_tol(vec2_distance(rig.red->position, (struct vec2){32, 32}), 16, 0.001F);
    ck_assert_float_eq(rig.blue->velocity.x, -160);
    rig_stop(&rig);
}

FSM_TEST(an_input_of_nonsense_changes_nothing)
{
    struct rig rig = rig_duel("r..b");
    arena_steer(rig.red, (struct arena_input){.yaw = 400, .pitch = 1e9F, .weapon = INT_MIN});
    rig_run(&rig, 1);
    arena_steer(rig.red, (struct arena_input){{NAN, 1}, INFINITY, NAN, .weapon = INT_MAX});
    rig_run(&rig, 1);
    ck_assert(rig.red->position.x == 32 && rig.red->position.y == 32);
    ck_assert(rig.red->yaw == 40 && rig.red->pitch == 90 && rig.red->weapon == ARENA_RIFLE);
    rig_stop(&rig);
}

FSM_TEST(nobody_can_block_a_passage)
{
    struct rig rig = rig_duel("r.b..");
    rig_walk(&rig, rig.red, 12);
    ck_assert_float_eq(rig.red->position.x, 32 + 12 * 16);
    rig_stop(&rig);
}

FSM_TEST(the_rifle_fires_every_third_tick_until_it_is_empty)
{
    struct rig rig = rig_duel("r.b");
    rig.red->ammo[ARENA_RIFLE] = 3;
    arena_steer(rig.red, (struct arena_input){.fire = true, .weapon = ARENA_LAUNCHER});
    rig_run(&rig, 6);
    ck_assert(rig.blue->health == 80 && rig.red->firing);
    rig_run(&rig, 20);
    ck_assert(rig.blue->health == 70 && !rig.red->firing && rig.red->ammo[ARENA_RIFLE] == 0);
    rig_stop(&rig);
}

FSM_TEST(a_shot_needs_aim_and_a_clear_line)
{
    struct rig rig = rig_duel("...\nr#b");
    rig_shoot(&rig, rig.red, ARENA_RIFLE, 0);
    rig.blue->position = (struct vec2){32, 96};
    rig_run(&rig, 2);
    rig_shoot(&rig, rig.red, ARENA_RIFLE, -90);
    rig_run(&rig, 2);
    ck_assert_int_eq(rig.blue->health, 100);
    rig_shoot(&rig, rig.red, ARENA_RIFLE, 90);
    ck_assert_int_eq(rig.blue->health, 90);
    rig_stop(&rig);
}

FSM_TEST(a_shot_passes_a_team_mate_and_stops_in_the_first_enemy)
{
    struct rig rig = rig_start(
        "r...b", (struct arena_setup){ARENA_TEAM_DEATHMATCH, .opponents = "idle:red,idle:blue"});
    struct arena_player *mate = &rig.game->players[0], *shield = &rig.game->players[1];
    mate->position.x = 96;
    shield->position.x = 160;
    rig_shoot(&rig, rig.red, ARENA_RIFLE, 0);
    ck_assert(mate->health == 100 && shield->health == 90 && rig.blue->health == 100);
    rig_stop(&rig);
}

FSM_TEST(armour_takes_two_thirds_while_it_lasts)
{
    struct rig rig = rig_duel("r.b");
    rig.blue->armour = 8;
    arena_steer(rig.red, (struct arena_input){.fire = true});
    rig_run(&rig, 1);
    ck_assert(rig.blue->health == 96 && rig.blue->armour == 2);
    rig_run(&rig, 3);
    ck_assert(rig.blue->health == 88 && rig.blue->armour == 0);
    rig_stop(&rig);
}

FSM_TEST(a_rocket_takes_time_to_arrive)
{
    struct rig rig = rig_duel("r....b");
    rig_shoot(&rig, rig.red, ARENA_LAUNCHER, 0);
    rig_run(&rig, 6);
    ck_assert(rig.game->projectile_count == 1 && rig.blue->health == 100);
    rig_run(&rig, 1);
    ck_assert(rig.game->projectile_count == 0 && rig.blue->health == 10);
    rig_stop(&rig);
}

FSM_TEST(splash_fades_is_halved_for_its_owner_and_stops_at_walls)
{
    struct rig rig = rig_duel("...\nr#b");
    rig_shoot(&rig, rig.red, ARENA_LAUNCHER, 0);
    ck_assert_int_eq(rig.red->health, 100 - 90 * (120 - 31) / 120 / 2);
    ck_assert_int_eq(rig.blue->health, 100);
    rig_run(&rig, 20);
    rig.blue->position = (struct vec2){63, 93};
    rig_shoot(&rig, rig.red, ARENA_LAUNCHER, 0);
    ck_assert_int_eq(rig.blue->health, 100 - 90 * (120 - 61) / 120);
    rig_stop(&rig);
}

FSM_TEST(suicide_costs_a_point)
{
    struct rig rig = rig_duel("r....b");
    rig.red->health = 1;
    rig_shoot(&rig, rig.red, ARENA_LAUNCHER, 180);
    ck_assert(!rig.red->alive && rig.red->score == -1 && rig.game->team_scores[ARENA_RED] == -1);
    rig_stop(&rig);
}

FSM_TEST(the_dead_return_after_two_seconds_as_they_began)
{
    struct rig rig = rig_duel("r..Lb");
    rig_walk(&rig, rig.blue, -4);
    rig.blue->health = 1;
    rig_shoot(&rig, rig.red, ARENA_RIFLE, 0);
    rig_run(&rig, 39);
    ck_assert(!rig.blue->alive && rig.red->score == 1);
    rig_run(&rig, 1);
    ck_assert(rig.blue->alive && rig.blue->health == 100 && rig.blue->position.x == 288);
    ck_assert(!rig.blue->has_weapon[ARENA_LAUNCHER] && rig.blue->ammo[ARENA_RIFLE] == 50);
    rig_stop(&rig);
}

FSM_TEST(players_spawn_away_from_their_enemies)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct rig rig = rig_start("SS..........SS", (struct arena_setup){.seed = seed});
        ck_assert_float_gt(vec2_distance(rig.red->position, rig.blue->position), 512);
        rig_stop(&rig);
    }
}

FSM_TEST(an_item_is_left_by_one_who_is_full_and_comes_back_once_taken)
{
    struct rig rig = rig_duel("r+..b");
    rig_walk(&rig, rig.red, 4);
    ck_assert(arena_item_is_there(rig.game, 0));
    rig.red->health = 60;
    rig_run(&rig, 400);
    ck_assert(rig.red->health == 85 && !arena_item_is_there(rig.game, 0));
    rig_run(&rig, 1);
    ck_assert_int_eq(rig.red->health, 100);
    rig_stop(&rig);
}

FSM_TEST(each_item_gives_what_it_says)
{
    struct rig rig = rig_duel("rMA=*L..b");
    rig_walk(&rig, rig.red, 16);
    ck_assert(rig.red->health == 200 && rig.red->armour == 50 && rig.red->ammo[ARENA_RIFLE] == 75);
    ck_assert(rig.red->ammo[ARENA_LAUNCHER] == 5 && !rig.red->has_weapon[ARENA_LAUNCHER]);
    rig_walk(&rig, rig.red, 4);
    ck_assert(rig.red->ammo[ARENA_LAUNCHER] == 10 && rig.red->has_weapon[ARENA_LAUNCHER]);
    rig_stop(&rig);
}

FSM_TEST(two_who_fire_together_die_together_and_draw)
{
    struct rig rig = rig_start("S.S", (struct arena_setup){.score_limit = 1});
    arena_steer(rig.red, (struct arena_input){.yaw = rig.red->yaw, .fire = true});
    arena_steer(rig.blue, (struct arena_input){.yaw = rig.blue->yaw, .fire = true});
    rig_run(&rig, 100);
    ck_assert(rig.game->over && rig.game->tick == 28 && !rig.red->alive && !rig.blue->alive);
    ck_assert(rig.red->result == ARENA_DRAW && rig.blue->result == ARENA_DRAW);
    rig_stop(&rig);
}

FSM_TEST(at_the_time_limit_the_leader_wins)
{
    struct rig rig = rig_start("S.S", (struct arena_setup){.tick_limit = 50});
    rig.blue->health = 1;
    rig_shoot(&rig, rig.red, ARENA_RIFLE, rig.red->yaw);
    rig_run(&rig, 48);
    ck_assert(!rig.game->over && rig.red->result == ARENA_UNFINISHED);
    rig_run(&rig, 1);
    ck_assert(rig.red->result == ARENA_WON && rig.blue->result == ARENA_LOST);
    rig_stop(&rig);
}

FSM_TEST(an_item_reached_by_two_at_once_goes_to_either)
{
    int to_red = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct rig rig = rig_start("rAb", (struct arena_setup){ARENA_TEAM_DEATHMATCH, seed});
        arena_steer(rig.blue, (struct arena_input){.move = {-1, 0}});
        rig_walk(&rig, rig.red, 3);
        ck_assert_int_eq(rig.red->armour + rig.blue->armour, 50);
        to_red += rig.red->armour > 0;
        rig_stop(&rig);
    }
    ck_assert(to_red > 170 && to_red < 230);
}

FSM_TEST(a_leavers_rockets_go_with_it)
{
    struct rig rig = rig_duel("r....b");
    rig_shoot(&rig, rig.red, ARENA_LAUNCHER, 0);
    arena_leave(rig.game, rig.red);
    rig_run(&rig, 20);
    ck_assert_int_eq(rig.blue->health, 100);
    rig_stop(&rig);
}
