// What one player's view has of the noises that another makes on the real server.
#include "tests/games/openarena/field.h"

#include <stdlib.h>

#define GAME_TEST(name) FSM_TEST_WITHIN(name, 60)

#define MACHINE_GUN 2
#define RAILGUN 7

static struct game *game;
static struct player *listener, *maker;

static void seat_both(fsm_time reaction)
{
    listener = game_join(game, "Listener", BOT_TEAM_NONE);
    maker = game_join(game, "Maker", BOT_TEAM_NONE);
    game_give_senses(listener, &(bot_client_options){.reaction = reaction});
}

static void forget(void)
{
    memset(listener->heard, 0, sizeof listener->heard);
}

static int all_heard(void)
{
    int count = 0;
    for (bot_sound_kind kind = BOT_SOUND_OTHER; kind <= BOT_SOUND_ARRIVAL; kind++) {
        count += listener->heard[kind];
    }
    return count;
}

/// The listener stands at the origin and looks east. The maker is behind it.
static void start_on_field(const char *entities, fsm_time reaction)
{
    game = field_start(BOT_MODE_DEATHMATCH, entities, "");
    seat_both(reaction);
    field_place(game, listener, 0, 0);
    field_place(game, maker, -500, 0);
    forget();
}

/// Has the maker keep a command up for a while, and then come to rest.
static void perform(bot_command command, double seconds)
{
    maker->command = command;
    game_play(game, seconds);
    maker->command = (bot_command){0};
    game_play(game, 1);
}

static void shoot_once(void)
{
    perform((bot_command){.fire = true, .facing.pitch = 80}, 0.05);
}

static const bot_item *known_item(const char *name)
{
    const bot_item *item = listener->view->items;
    for (; strcmp(item->name, name) != 0; item++) {
        ck_assert(item + 1 < listener->view->items + listener->view->item_count);
    }
    return item;
}

GAME_TEST(a_shot_is_heard_through_a_wall)
{
    game = game_start("aggressor", BOT_MODE_DEATHMATCH, "");
    seat_both(0);
    const bot_level *level = listener->seen.level;
    int cases = 0;
    for (size_t i = 1; i < level->item_count && cases < 3; i += 2) {
        game_place(game, listener, level->items[i - 1].position);
        game_place(game, maker, level->items[i].position);
        listener->command.facing =
            bot_angles_along(bot_vec_sub(maker->seen.self.position, listener->seen.self.eye));
        game_tick(game);
        if (listener->seen.player_count && !listener->view->player_count) {
            forget();
            shoot_once();
            ck_assert_int_eq(listener->heard[BOT_SOUND_SHOT], 1);
            ck_assert_ptr_nonnull(bot_view_heard(listener->view, maker->seen.self.id));
            cases++;
        }
    }
    ck_assert_int_eq(cases, 3);
}

GAME_TEST(a_shot_out_of_range_is_not_heard_although_the_server_sends_it)
{
    start_on_field("", 0);
    field_place(game, maker, -1340, 0);
    game_play(game, 11); // It forgets having heard the maker arrive.
    forget();
    size_t sent = 0;
    maker->command = (bot_command){.fire = true, .facing.pitch = 80};
    for (int tick = 0; tick < 20; tick++) {
        game_tick(game);
        sent += listener->seen.sound_count;
    }
    perform((bot_command){0}, 0);
    ck_assert_uint_eq(sent, 10);
    ck_assert_int_eq(all_heard(), 0);
    ck_assert_uint_eq(listener->view->heard_count, 0);

    field_place(game, maker, -1320, 0);
    shoot_once();
    ck_assert_int_eq(listener->heard[BOT_SOUND_SHOT], 1);
}

GAME_TEST(each_shot_of_a_runner_is_heard_once_with_its_weapon)
{
    start_on_field("", 0);
    int ammo = maker->seen.self.ammo[MACHINE_GUN];
    perform((bot_command){.move.y = 1, .fire = true, .facing.pitch = 80}, 3);
    ck_assert_int_eq(ammo - maker->seen.self.ammo[MACHINE_GUN], 30);
    ck_assert_int_eq(listener->heard[BOT_SOUND_SHOT], 30);
    ck_assert_int_eq(listener->last_heard[BOT_SOUND_SHOT].weapon, MACHINE_GUN);

    game_cheat(game, maker, "give all");
    perform((bot_command){.weapon = RAILGUN}, 0.1);
    shoot_once();
    ck_assert_int_eq(listener->last_heard[BOT_SOUND_SHOT].weapon, RAILGUN);
    ck_assert(bot_id_equal(listener->last_heard[BOT_SOUND_SHOT].source, maker->seen.self.id));
}

GAME_TEST(shots_from_two_places_sound_the_very_same)
{
    start_on_field("", 0);
    field_place(game, maker, -520, 400);
    shoot_once();
    bot_sound first = listener->last_heard[BOT_SOUND_SHOT];
    field_place(game, maker, -530, 720);
    shoot_once();
    bot_sound second = listener->last_heard[BOT_SOUND_SHOT];
    ck_assert_int_eq(listener->heard[BOT_SOUND_SHOT], 2);
    ck_assert(bot_distance(first.position, second.position) == 0 &&
              bot_distance(first.direction, second.direction) == 0);
    ck_assert(first.distance == second.distance && first.uncertainty == second.uncertainty);
}

GAME_TEST(a_sound_is_late_by_the_reaction_delay)
{
    start_on_field("", FSM_MS(300));
    maker->command = (bot_command){.fire = true, .facing.pitch = 80};
    game_tick(game);
    ck_assert_int_eq(maker->seen.self.ammo[MACHINE_GUN], 99);
    fsm_time fired_at = listener->seen.time;
    GAME_PLAY_UNTIL(game, listener->heard[BOT_SOUND_SHOT]);
    ck_assert_int_eq(listener->view->time, fired_at + FSM_MS(300));
    ck_assert_int_eq(listener->last_heard[BOT_SOUND_SHOT].made_at, fired_at);
}

/// How fast the maker goes with this command.
static float stroll(bot_command command)
{
    bot_vec start = maker->seen.self.position;
    forget();
    perform(command, 3);
    return bot_distance(start, maker->seen.self.position) / 3;
}

GAME_TEST(running_is_heard_and_walking_and_crouching_are_not)
{
    start_on_field("", 0);
    ck_assert_float_eq_tol(stroll((bot_command){.move.y = 1, .walk = true}), 160, 8);
    ck_assert_int_eq(all_heard(), 0);
    ck_assert_float_eq_tol(stroll((bot_command){.move.y = -1, .walk = true, .facing.yaw = 45}), 160,
                           8);
    ck_assert_int_eq(all_heard(), 0);
    ck_assert_float_eq_tol(stroll((bot_command){.move.y = 1, .crouch = true}), 80, 8);
    ck_assert_int_eq(all_heard(), 0);
    ck_assert_float_eq_tol(stroll((bot_command){.move.y = -1}), 320, 8);
    ck_assert_int_ge(listener->heard[BOT_SOUND_STEP], 8);
    stroll((bot_command){.move.y = 0.4F}); // Slowness alone does not silence steps.
    ck_assert_int_ge(listener->heard[BOT_SOUND_STEP], 8);
}

GAME_TEST(jumps_pain_and_arrivals_are_heard_even_of_an_invisible_player)
{
    start_on_field("", 0);
    game_cheat(game, maker, "give Invisibility");
    field_place(game, maker, 300, 0);
    ck_assert_uint_eq(listener->seen.player_count, 0);
    ck_assert_int_eq(listener->heard[BOT_SOUND_ARRIVAL], 2);
    perform((bot_command){.jump = true}, 0.05);
    ck_assert_int_eq(listener->heard[BOT_SOUND_JUMP], 2); // And the landing.
    listener->command.fire = true;
    game_tick(game);
    listener->command.fire = false;
    game_play(game, 1);
    ck_assert_int_eq(listener->heard[BOT_SOUND_PAIN], 1);
    ck_assert_int_eq(listener->heard[BOT_SOUND_SHOT], 0);
    const bot_sound_kind kinds[] = {BOT_SOUND_ARRIVAL, BOT_SOUND_JUMP, BOT_SOUND_PAIN};
    for (size_t i = 0; i < 3; i++) {
        ck_assert(bot_id_equal(listener->last_heard[kinds[i]].source, maker->seen.self.id));
    }
}

GAME_TEST(a_pickup_that_is_only_heard_times_the_item)
{
    start_on_field("{ classname item_armor_body origin \"-500 300 24\" }", 0);
    perform((bot_command){.move.y = 1}, 2);
    ck_assert_int_eq(listener->heard[BOT_SOUND_PICKUP], 1);
    ck_assert_str_eq(listener->last_heard[BOT_SOUND_PICKUP].name, "item_armor_body");
    const bot_item *armour = known_item("item_armor_body");
    ck_assert(armour->is_timed && !armour->available && !armour->visible);
    fsm_time back_at = armour->back_at;
    GAME_PLAY_UNTIL(game, listener->seen.item_count);
    ck_assert_int_le(llabs(listener->seen.time - back_at), FSM_MS(50));
    game_play(game, 1);
    ck_assert_int_eq(listener->heard[BOT_SOUND_ITEM_BACK], 1);
    ck_assert_str_eq(listener->last_heard[BOT_SOUND_ITEM_BACK].name, "");
}

GAME_TEST(a_powerup_is_heard_everywhere_as_it_appears_and_is_taken)
{
    start_on_field("{ classname item_quad origin \"-5000 300 24\" }", 0);
    game_give_senses(maker, NULL);
    field_place(game, maker, -5000, 0);
    GAME_PLAY_UNTIL(game, listener->seen.item_count);
    game_play(game, 1);
    ck_assert_int_eq(listener->heard[BOT_SOUND_ITEM_BACK], 1);
    ck_assert(listener->last_heard[BOT_SOUND_ITEM_BACK].is_everywhere);
    ck_assert(known_item("item_quad")->available);

    perform((bot_command){.move.y = 1}, 2);
    const bot_sound *sound = &listener->last_heard[BOT_SOUND_PICKUP];
    ck_assert_int_eq(listener->heard[BOT_SOUND_PICKUP], 1);
    ck_assert(sound->is_everywhere && !sound->source.index && !bot_vec_length(sound->position));
    ck_assert_str_eq(sound->name, "item_quad");
    ck_assert(known_item("item_quad")->is_timed);
    ck_assert_int_eq(maker->heard[BOT_SOUND_PICKUP], 0);
}
