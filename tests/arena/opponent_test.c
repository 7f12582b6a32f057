// The game's own players, and whole games between them.
#include "tests/arena/rig.h"

#include "tests/support/process.h"
#include "tests/support/text.h"

#define MINUTE (60 * ARENA_TICKS_PER_SECOND)

static const char *const maps[] = {"yard", "warren", "forts"};

static struct rig play(const char *map, struct arena_setup setup, int ticks)
{
    struct rig rig = rig_load(map, setup);
    arena_start(rig.game);
    rig_run(&rig, ticks);
    return rig;
}

static uint64_t hash_of_game(uint64_t seed)
{
    struct arena_setup setup = {ARENA_CAPTURE_THE_FLAG, seed,
                                "fight,fight,fight,fight,wander,idle"};
    struct rig rig = play("forts", setup, 5 * MINUTE);
    uint64_t hash = arena_hash(rig.game);
    rig_stop(&rig);
    return hash;
}

// A change to the rules, the map or the opponents changes this number. Nothing else may.
FSM_TEST(a_seeded_game_is_the_same_everywhere)
{
    ck_assert_uint_eq(hash_of_game(1), 3457959968796186166U);
    ck_assert_uint_ne(hash_of_game(2), hash_of_game(1));
}

FSM_TEST(opponents_are_named_and_even_out_the_teams)
{
    struct rig rig = rig_load("forts", (struct arena_setup){ARENA_TEAM_DEATHMATCH,
                                                            .opponents = "fight, idle:red ,fight"});
    arena_join(rig.game, "Ann", ARENA_RED);
    arena_start(rig.game);
    const struct arena_player *players = rig.game->players;
    ck_assert_str_eq(players[0].name, "Fighter");
    ck_assert_str_eq(players[2].name, "Fighter 2");
    ck_assert(players[0].team == ARENA_BLUE && players[1].team == ARENA_RED &&
              players[2].team == ARENA_BLUE);
    rig_stop(&rig);
}

FSM_TEST_WITHIN(each_skill_of_the_fighter_beats_the_one_below, 60)
{
    for (int skill = 2; skill <= 5; skill++) {
        const char *list = text_format("fight:%d:red,fight:%d:blue", skill, skill - 1);
        struct rig rig =
            play("generated", (struct arena_setup){ARENA_TEAM_DEATHMATCH, 1, list}, 20 * MINUTE);
        ck_assert_int_gt(rig.game->players[0].score, rig.game->players[1].score * 5 / 4);
        rig_stop(&rig);
    }
}

FSM_TEST(a_bad_list_of_opponents_is_refused)
{
    const char *cases[][2] = {
        {"fight:green", "\"fight:green\""}, {"idle,", "unknown opponent \"\""},
        {"fight:6", "fight:1 to fight:5"},  {"fight:0:red", "\"fight:0:red\""},
        {"wander:3", "\"wander:3\""},       {"fight:3:", "\"fight:3:\""},
        {"fighter", "idle, wander, fight"}};
    struct arena_map *map = rig_draw("S");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct arena_error error;
        ck_assert(!arena_create(map, &(struct arena_setup){.opponents = cases[i][0]}, &error));
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
    arena_map_destroy(map);
}

FSM_TEST(the_wanderer_runs_all_over_every_map_and_the_idler_stays)
{
    for (size_t i = 0; i < 3; i++) {
        struct rig rig = play(maps[i], (struct arena_setup){.opponents = "wander,idle"}, 0);
        const struct arena_player *players = rig.game->players;
        struct vec2 post = players[1].position;
        bool visited[GRID_MAX_SIDE * GRID_MAX_SIDE] = {false};
        int cells = 0, slow_ticks = 0;
        for (int tick = 0; tick < 5 * MINUTE; tick++) {
            arena_tick(rig.game);
            int cell = grid_index(&rig.map->grid, cell_at(players[0].position));
            cells += !visited[cell];
            visited[cell] = true;
            slow_ticks += vec2_dot(players[0].velocity, players[0].velocity) < 300 * 300;
        }
        ck_assert_int_gt(cells, grid_area(&rig.map->grid) / 3);
        ck_assert_int_lt(slow_ticks, 5 * MINUTE / 50);
        ck_assert_float_eq(vec2_distance(players[1].position, post), 0);
        rig_stop(&rig);
    }
}

FSM_TEST(the_fighter_hunts_down_a_wanderer_on_every_map)
{
    for (size_t i = 0; i < 3; i++) {
        struct rig rig =
            play(maps[i], (struct arena_setup){.opponents = "fight,wander"}, 30 * MINUTE);
        ck_assert_int_ge(rig.game->players[0].score, 30);
        rig_stop(&rig);
    }
}

FSM_TEST(the_fighter_takes_no_notice_of_what_it_cannot_see)
{
    // Two games differ only in where the enemy hides: in one cupboard or the other.
    struct rig rigs[2];
    for (int i = 0; i < 2; i++) {
        rigs[i] = rig_start("..r..\n.###.\n.b#..",
                            (struct arena_setup){ARENA_TEAM_DEATHMATCH, .opponents = "fight:red"});
        rigs[i].blue->position.x += i ? 128 : 0;
        rig_run(&rigs[i], 6);
    }
    const struct arena_player *a = &rigs[0].game->players[0], *b = &rigs[1].game->players[0];
    ck_assert(a->position.x == b->position.x && a->yaw == b->yaw && a->position.x != 160);
    rig_stop(&rigs[0]);
    rig_stop(&rigs[1]);
}

FSM_TEST(the_fighter_turns_on_one_who_shoots_it_in_the_back)
{
    struct rig rig = rig_start(
        "b.r..B.R", (struct arena_setup){ARENA_CAPTURE_THE_FLAG, .opponents = "fight:red"});
    rig_run(&rig, 3);
    ck_assert_int_eq(rig.game->players[0].ammo[ARENA_RIFLE], 50);
    rig.red->position.x = 1; // Its team-mate, out of the line of fire.
    rig_shoot(&rig, rig.blue, ARENA_RIFLE, 0);
    rig_run(&rig, 25);
    ck_assert_int_lt(rig.blue->health, 100);
    rig_stop(&rig);
}

FSM_TEST(the_fighter_loses_to_a_quick_and_steady_hand)
{
    struct rig rig = rig_start(
        "r......b\n........",
        (struct arena_setup){ARENA_TEAM_DEATHMATCH, .opponents = "fight:red", .score_limit = 3});
    const struct arena_player *fighter = &rig.game->players[0];
    arena_leave(rig.game, rig.red);
    while (!rig.game->over) {
        struct vec2 next = vec2_advance(fighter->position, fighter->velocity, 0.05F);
        float yaw = yaw_along(vec2_sub(next, rig.blue->position));
        arena_steer(rig.blue, (struct arena_input){.yaw = yaw, .fire = fighter->alive});
        arena_tick(rig.game);
    }
    ck_assert_int_eq(fighter->result, ARENA_LOST);
    ck_assert_int_gt(fighter->score, 0);
    rig_stop(&rig);
}

FSM_TEST(the_fighter_captures_an_unguarded_flag)
{
    struct rig rig =
        play("forts", (struct arena_setup){ARENA_CAPTURE_THE_FLAG, .opponents = "fight"}, MINUTE);
    ck_assert_int_ge(rig.game->team_scores[ARENA_RED], 3);
    rig_stop(&rig);
}

static void expect_even_odds(const char *map, enum arena_mode mode)
{
    int results[4] = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct arena_setup setup = {mode, seed, "fight,fight", 5 * (int64_t)MINUTE,
                                    .score_limit = 1};
        struct rig rig = play(map, setup, 5 * MINUTE);
        results[rig.game->players[0].result]++;
        rig_stop(&rig);
    }
    // Three standard deviations of 200 tosses.
    ck_assert_int_lt(results[ARENA_WON] - results[ARENA_LOST], 43);
    ck_assert_int_gt(results[ARENA_WON] - results[ARENA_LOST], -43);
    ck_assert_int_gt(results[ARENA_WON] + results[ARENA_LOST], 170);
}

FSM_TEST(neither_seat_has_the_better_of_equal_fighters)
{
    expect_even_odds("yard", ARENA_DEATHMATCH);
    expect_even_odds("forts", ARENA_CAPTURE_THE_FLAG);
}

FSM_TEST(there_are_64_opponents_at_most)
{
    struct arena_error error;
    struct arena_map *map = rig_draw("S");
    const char *list = text_format("idle%s", text_repeat(",idle", 64));
    ck_assert(!arena_create(map, &(struct arena_setup){.opponents = list}, &error));
    ASSERT_CONTAINS(error.message, "at most 64");
    struct arena *arena =
        arena_create(map, &(struct arena_setup){.opponents = list + strlen("idle,")}, &error);
    ck_assert_msg(arena, "%s", error.message);
    arena_destroy(arena);
    arena_map_destroy(map);
}
