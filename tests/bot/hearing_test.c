// What a bot hears, and whom it remembers to have heard.
#include "base/random.h"

#include <botwright/bot/rig.h>

#define AT(...) ((bot_vec){__VA_ARGS__})

static bot_rig *listen_with(bot_client_options client)
{
    static const fsm_behaviour idle = {"idle"};
    return bot_rig_create_with(&(bot_rig_options){.state = &idle, .client = client});
}

/// What it notices in the step in which the sound is made, or NULL.
static const bot_sound *play(bot_rig *rig, bot_sound sound)
{
    bot_rig_add_sound(rig, &sound);
    bot_rig_step(rig);
    return bot_view_sound(rig->me->view, sound.kind);
}

FSM_TEST(a_sound_carries_through_walls_as_far_as_the_game_says_and_for_one_tick)
{
    bot_rig *rig = listen_with((bot_client_options){0});
    bot_rig_add_wall(rig, AT(-110, -999, -99), AT(-100, 999, 99));
    ck_assert_ptr_null(play(rig, (bot_sound){BOT_SOUND_SHOT, .position = {-1340}}));
    const bot_sound *shot =
        play(rig, (bot_sound){BOT_SOUND_SHOT, .weapon = 1, .position = {-1320}});
    ck_assert(shot && shot->weapon == 1 && shot->direction.x < -0.999);
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->me->view->sound_count, 0);
    rig->level->hearing_range = 0;
    ck_assert_ptr_nonnull(play(rig, (bot_sound){BOT_SOUND_SHOT, .position = {9000}}));
    bot_rig_destroy(rig);
}

FSM_TEST(a_sound_for_all_tells_of_no_place)
{
    bot_rig *rig = listen_with((bot_client_options){0});
    bot_id ada = bot_rig_add_player(rig, "Ada", AT(-9000))->id;
    const bot_sound *sound =
        play(rig, (bot_sound){BOT_SOUND_PICKUP, ada, .is_everywhere = true, .position = {-9000}});
    ck_assert(sound && isinf(sound->uncertainty) && sound->position.x == 0 && sound->distance == 0);
    ck_assert_uint_eq(rig->me->view->heard_count, 0);
    bot_rig_destroy(rig);
}

FSM_TEST(it_does_not_hear_itself_nor_anything_while_dead_or_deaf)
{
    bot_sound step = {BOT_SOUND_STEP, .position = {200}};
    bot_rig *rig = listen_with((bot_client_options){0});
    ck_assert_ptr_null(play(rig, (bot_sound){BOT_SOUND_STEP, rig->self.id}));
    rig->self.alive = false;
    ck_assert_ptr_null(play(rig, step));
    bot_rig_destroy(rig);
    rig = listen_with((bot_client_options){.settings = &(bot_setting){"limit.deaf", 1}, 1});
    ck_assert_ptr_null(play(rig, step));
    bot_rig_destroy(rig);
}

FSM_TEST(each_sound_is_noticed_once_and_late_by_the_reaction)
{
    bot_rig *rig = listen_with((bot_client_options){.reaction = FSM_MS(200)});
    for (int tick = 1; tick <= 12; tick++) {
        if (tick <= 3) {
            bot_rig_add_sound(rig, &(bot_sound){BOT_SOUND_SHOT, .weapon = tick, .position = {300}});
        }
        bot_rig_step(rig);
        const bot_view *view = rig->me->view;
        ck_assert_uint_eq(view->sound_count, tick >= 5 && tick <= 7);
        ck_assert(!view->sound_count || (view->sounds->weapon == tick - 4 &&
                                         view->sounds->made_at == view->time - FSM_MS(200)));
    }
    bot_rig_destroy(rig);
}

FSM_TEST(the_truth_lies_within_the_uncertainty_and_is_not_given_away)
{
    bot_rig *rig = listen_with((bot_client_options){0});
    struct rng rng = {11};
    float worst = 0, sum = 0;
    const int count = 5000;
    for (int i = 0; i < count; i++) {
        bot_angles way = {360 * rng_fraction(&rng) - 180, 180 * rng_fraction(&rng) - 90};
        rig->self.position = AT(4000 * rng_fraction(&rng), -4000 * rng_fraction(&rng));
        bot_vec place = bot_vec_add(rig->self.position, bot_vec_scale(bot_angles_direction(way),
                                                                      1329 * rng_fraction(&rng)));
        const bot_sound *sound = play(rig, (bot_sound){BOT_SOUND_JUMP, .position = place});
        float share = bot_distance(sound->position, place) / sound->uncertainty;
        worst = fmaxf(worst, share);
        sum += share;
    }
    ck_assert_float_le(worst, 1);
    ck_assert_float_gt(sum / (float)count, 0.35);
    bot_rig_destroy(rig);
}

FSM_TEST(places_close_together_sound_the_very_same)
{
    bot_rig *rig = listen_with((bot_client_options){0});
    bot_vec first = play(rig, (bot_sound){BOT_SOUND_STEP, .position = {700, 90}})->position;
    bot_vec second = play(rig, (bot_sound){BOT_SOUND_STEP, .position = {880, -120, 99}})->position;
    ck_assert_float_eq(bot_distance(first, second), 0);
    for (int side = 0; side < 2; side++) {
        float x = side ? 700 : -700;
        first = play(rig, (bot_sound){BOT_SOUND_STEP, .position = {x, 9, 9}})->direction;
        second = play(rig, (bot_sound){BOT_SOUND_STEP, .position = {x, -9, -9}})->direction;
        ck_assert_mem_eq(&first, &second, sizeof first);
    }
    bot_rig_destroy(rig);
}

FSM_TEST(a_heard_player_is_remembered_apart_from_the_seen_and_then_forgotten)
{
    bot_rig *rig = listen_with((bot_client_options){.memory = FSM_SECONDS(1)});
    bot_player *ada = bot_rig_add_player(rig, "Ada", AT(-500));
    ada->team = BOT_TEAM_BLUE;
    play(rig, (bot_sound){BOT_SOUND_STEP, ada->id, .position = {0, 900}});
    play(rig, (bot_sound){BOT_SOUND_PAIN, ada->id, .position = ada->position});
    bot_rig_run(rig, FSM_SECONDS(1));
    const bot_view *view = rig->me->view;
    const bot_heard_player *heard = bot_view_heard(view, ada->id);
    ck_assert(heard && view->heard_count == 1 && view->player_count == 0);
    ck_assert_str_eq(heard->name, "Ada");
    ck_assert(heard->team == BOT_TEAM_BLUE && heard->sound == BOT_SOUND_PAIN);
    ck_assert_int_eq(heard->heard_at, FSM_MS(100));
    ck_assert_float_le(bot_distance(heard->position, ada->position), heard->uncertainty);
    bot_rig_step(rig);
    ck_assert_ptr_null(bot_view_heard(view, ada->id));
    bot_rig_destroy(rig);
}

FSM_TEST(one_who_dies_or_leaves_is_forgotten_with_the_sounds_still_on_their_way)
{
    bot_rig *rig = listen_with((bot_client_options){.reaction = FSM_MS(100)});
    bot_id ada = bot_rig_add_player(rig, "Ada", AT(500))->id;
    bot_id bob = bot_rig_add_player(rig, "Bob", AT(600))->id;
    for (int i = 0; i < 4; i++) {
        bot_rig_add_sound(rig, &(bot_sound){BOT_SOUND_STEP, ada, .position = {500}});
        play(rig, (bot_sound){BOT_SOUND_STEP, bob, .position = {600}});
    }
    ck_assert_uint_eq(rig->me->view->heard_count, 2);
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_OTHER_DIED, ada});
    bot_rig_remove(rig, bob);
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->me->view->player_count, 0);
    bot_rig_run(rig, FSM_MS(200));
    ck_assert_uint_eq(rig->me->view->heard_count, 0);
    bot_rig_destroy(rig);
}
