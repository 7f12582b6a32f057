// What a player knows of its body, of hits and of deaths, held against the real server.
#include "tests/games/openarena/field.h"

#define GAME_TEST(name) FSM_TEST_WITHIN(name, 60)

static struct game *game;
static struct player *ada, *bob;

/// Ada stands at the origin and looks east, at Bob.
static void start_on_field(const char *entities)
{
    game = field_start(BOT_MODE_DEATHMATCH, entities, "set g_knockback 0");
    ada = game_join(game, "Ada", BOT_TEAM_NONE);
    bob = game_join(game, "Bob", BOT_TEAM_NONE);
    game_give_senses(ada, NULL);
    field_place(game, ada, 0, 0);
    field_place(game, bob, 300, 0);
}

static void shoot_once(struct player *shooter)
{
    shooter->command.fire = true;
    game_tick(game);
    shooter->command.fire = false;
    game_play(game, 1.6);
}

GAME_TEST(a_hit_names_its_victim_only_in_a_game_of_two)
{
    start_on_field("");
    shoot_once(ada);
    ck_assert_int_eq(bob->counts[BOT_EVENT_DAMAGED], 1);
    ck_assert_int_eq(ada->counts[BOT_EVENT_HIT], 1);
    ck_assert_str_eq(ada->latest[BOT_EVENT_HIT].name, "Bob");
    ck_assert_int_eq(ada->latest[BOT_EVENT_HIT].amount, 0);
    shoot_once(bob);
    ck_assert_int_eq(bob->counts[BOT_EVENT_HIT], 0);

    game_join(game, "Cy", BOT_TEAM_NONE);
    shoot_once(ada);
    ck_assert_int_eq(ada->counts[BOT_EVENT_HIT], 2);
    ck_assert(!ada->latest[BOT_EVENT_HIT].other.index && !*ada->latest[BOT_EVENT_HIT].name);
}

GAME_TEST(others_deaths_are_told_everywhere_as_the_log_has_them)
{
    start_on_field("");
    struct player *cy = game_join(game, "Cy", BOT_TEAM_NONE);
    field_place(game, cy, 9000, 9000);
    for (ada->command.fire = true; bob->seen.self.alive;) {
        game_tick(game);
    }
    ada->command.fire = false;
    game_play(game, 1);
    const bot_event *event = &cy->latest[BOT_EVENT_OTHER_DIED];
    ck_assert_int_eq(count_in(game_log(), "Ada killed Bob"), 1);
    ck_assert(bot_id_equal(event->other, bob->seen.self.id) &&
              bot_id_equal(event->by, ada->seen.self.id));
    ck_assert(!strcmp(event->name, "Bob") && !strcmp(event->text, "Ada"));
    ck_assert_int_eq(ada->counts[BOT_EVENT_OTHER_DIED] + bob->counts[BOT_EVENT_OTHER_DIED], 0);

    while (!ada->counts[BOT_EVENT_DIED]) {
        game_place(game, ada, (bot_vec){0, 0, 1000}); // Each fall hurts.
    }
    ck_assert_int_eq(count_in(game_log(), "<world> killed Ada"), 1);
    ck_assert(!strcmp(event->name, "Ada") && !event->by.index && !*event->text);
    ck_assert_int_eq(cy->counts[BOT_EVENT_OTHER_DIED], count_in(game_log(), "Kill: "));
}

GAME_TEST(running_into_a_player_is_a_bump_twice_a_second)
{
    start_on_field("");
    ada->command.move.x = 1;
    GAME_PLAY_UNTIL(game, ada->counts[BOT_EVENT_BUMPED]);
    const bot_event *bump = &ada->latest[BOT_EVENT_BUMPED];
    ck_assert_float_eq_tol(bot_distance(ada->seen.self.position, bob->seen.self.position), 31, 2);
    ck_assert(bot_id_equal(bump->other, bob->seen.self.id) && bump->direction.x > 0.99F);
    game_play(game, 2);
    ck_assert_int_eq(ada->counts[BOT_EVENT_BUMPED], 5);
    ck_assert_int_eq(bob->counts[BOT_EVENT_BUMPED], 0);
}

GAME_TEST(no_way_of_moving_over_open_ground_is_a_bump)
{
    start_on_field("");
    game_command(game, "set g_knockback 1000");
    field_place(game, ada, 5000, 5000);
    game_cheat(game, ada, "give all");
    game_cheat(game, ada, "god");
    uint32_t dice = 1;
    for (int change = 0; change < 600; change++) {
        dice = dice * 1664525 + 1013904223;
        bot_vec way = bot_angles_direction((bot_angles){.yaw = (float)(dice >> 8 & 7) * 45});
        ada->command = (bot_command){
            .move = bot_vec_scale(way, (float)(dice >> 11 & 3) / 3),
            .facing = {(float)(dice >> 13 & 255), -60},
            .jump = (dice >> 21 & 7) == 0,
            .crouch = (dice >> 21 & 7) == 1,
            .walk = (dice >> 24 & 3) == 0,
            .fire = (dice >> 26 & 7) == 0,
            .weapon = 5, // Its rockets throw it about.
        };
        game_play(game, 0.05 * (1 + (dice >> 29)));
    }
    ck_assert_int_eq(ada->counts[BOT_EVENT_BUMPED], 0);
}

GAME_TEST(a_quad_shows_on_its_owner_who_knows_the_time_left)
{
    start_on_field("");
    game_give_senses(bob, NULL);
    game_cheat(game, bob, "give Quad Damage");
    fsm_time left = bob->view->self.powerups[BOT_POWERUP_DAMAGE], since = bob->view->time;
    ck_assert(left > FSM_MS(28800) && left <= FSM_SECONDS(30));
    game_play(game, 10);
    ck_assert_int_eq(bob->view->self.powerups[BOT_POWERUP_DAMAGE], left - FSM_SECONDS(10));
    ck_assert(ada->view->players[0].has_powerup[BOT_POWERUP_DAMAGE]);
    GAME_PLAY_UNTIL(game, !ada->view->players[0].has_powerup[BOT_POWERUP_DAMAGE]);
    ck_assert_double_eq_tol(fsm_time_seconds(bob->view->time - since), fsm_time_seconds(left),
                            0.11);
    ck_assert_int_eq(bob->view->self.powerups[BOT_POWERUP_DAMAGE], 0);
}

GAME_TEST(each_powerup_has_its_own_slot)
{
    static const char *const cheats[] = {
        [BOT_POWERUP_DAMAGE] = "give Quad Damage",
        [BOT_POWERUP_PROTECTION] = "give Battle Suit",
        [BOT_POWERUP_SPEED] = "give Speed",
        [BOT_POWERUP_INVISIBILITY] = "give Invisibility",
        [BOT_POWERUP_REGENERATION] = "give Regeneration",
        [BOT_POWERUP_FLIGHT] = "give Flight",
    };
    start_on_field("");
    for (bot_powerup powerup = BOT_POWERUP_DAMAGE; powerup <= BOT_POWERUP_FLIGHT; powerup++) {
        ck_assert_int_eq(ada->view->self.powerups[powerup], 0);
        game_cheat(game, ada, cheats[powerup]);
        ck_assert_int_gt(ada->view->self.powerups[powerup], 0);
    }
}

GAME_TEST(crouching_shows_to_both)
{
    start_on_field("");
    ck_assert(!bob->seen.self.crouching && !ada->view->players[0].crouching);
    bob->command.crouch = true;
    game_tick(game);
    ck_assert(bob->seen.self.crouching && ada->view->players[0].crouching);
}

GAME_TEST(a_medkit_is_carried_until_it_is_used)
{
    start_on_field("{ classname holdable_medkit origin \"0 200 24\" }");
    ck_assert_int_eq(ada->view->items[0].kind, BOT_ITEM_HOLDABLE);
    ck_assert_str_eq(ada->view->self.holdable, "");
    ada->command.move.y = 1;
    GAME_PLAY_UNTIL(game, *ada->view->self.holdable);
    ada->command.move.y = 0;
    game_play(game, 30);
    ck_assert_str_eq(ada->view->self.holdable, "holdable_medkit");
    ck_assert_int_eq(ada->view->self.health, 100);
    ada->command.use = true;
    game_tick(game);
    ck_assert_str_eq(ada->view->self.holdable, "");
    ck_assert_int_eq(ada->view->self.health, 125);
}
