// Playing through the in-process connector.
#include "connectors/arena/hosted_arena.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <string.h>

/// Two bots, red and blue if there are teams, that have each sensed the present tick.
struct duel {
    struct host *arena;
    bot_connector seats[2];
    bot_observation seen[2];
};

static void sense(const bot_connector *seat, bot_observation *seen)
{
    bot_error error;
    ck_assert_msg(seat->sense(seat->user, seen, &error) == BOT_OK, "%s", error.message);
}

static struct duel duel_start(const char *drawing, bot_game_options options)
{
    struct duel duel;
    options.opponents = "none";
    ck_assert(!host_create(scratch_write("duel.map", drawing), &options, &duel.arena, NULL));
    for (int i = 0; i < 2; i++) {
        bot_join_options join = {.name = i ? "Bob" : "Ann"};
        ck_assert(!host_join(duel.arena, &join, &duel.seats[i], NULL));
    }
    sense(&duel.seats[0], &duel.seen[0]);
    sense(&duel.seats[1], &duel.seen[1]);
    return duel;
}

/// Ann does as told while Bob stands still.
static void duel_tick(struct duel *duel, bot_command command)
{
    ck_assert(!duel->seats[0].act(duel->seats[0].user, &command, NULL));
    ck_assert(!duel->seats[1].act(duel->seats[1].user, &(bot_command){0}, NULL));
    sense(&duel->seats[0], &duel->seen[0]);
    sense(&duel->seats[1], &duel->seen[1]);
}

static void duel_stop(struct duel *duel)
{
    duel->seats[0].close(duel->seats[0].user);
    duel->seats[1].close(duel->seats[1].user);
    host_destroy(duel->arena);
}

static const bot_game_options teams = {.mode = BOT_MODE_TEAM_DEATHMATCH};

FSM_TEST(the_default_game_is_the_yard_with_a_wanderer)
{
    bot_connector seat;
    bot_observation seen;
    ck_assert(!bot_connect("arena:", NULL, &seat, NULL));
    sense(&seat, &seen);
    ck_assert_str_eq(seen.level->name, "yard");
    ck_assert_uint_eq(seen.features, BOT_FEATURE_BODY | BOT_FEATURE_ROUTES | BOT_FEATURE_ITEMS |
                                         BOT_FEATURE_WEAPONS | BOT_FEATURE_CHAT |
                                         BOT_FEATURE_HEARING);
    ck_assert(seen.self.alive && seen.time == 0 && seen.self.position.z == 24);
    ck_assert_uint_eq(seen.player_count, 1);
    ck_assert_str_eq(seen.players[0].name, "Wanderer");
    ck_assert_uint_eq(seen.score_count, 2);
    ck_assert_uint_eq(seen.item_count, seen.level->item_count);
    ck_assert(seen.event_count == 1 && seen.events[0].kind == BOT_EVENT_SPAWNED);
    seat.close(seat.user);
}

static void expect_refusal(const char *url, bot_game_options game, bot_status status,
                           const char *words)
{
    bot_connector seat;
    bot_error error;
    ck_assert_int_eq(bot_connect(url, &(bot_join_options){.game = game}, &seat, &error), status);
    ASSERT_CONTAINS(error.message, words);
}

FSM_TEST(a_game_that_cannot_be_set_up_says_why)
{
    expect_refusal("arena:moon", teams, BOT_ERROR_NOT_FOUND,
                   "(yard, warren, forts, generated, generated-N)");
    expect_refusal("arena:Makefile", teams, BOT_ERROR_FORMAT, "Makefile:1:3: unknown character");
    expect_refusal("arena:yard", (bot_game_options){.mode = BOT_MODE_CAPTURE_THE_FLAG},
                   BOT_ERROR_ARGUMENT, "\"yard\" has no flags");
    expect_refusal("arena:", (bot_game_options){.opponents = "idle,Sarge:5"}, BOT_ERROR_ARGUMENT,
                   "unknown opponent \"Sarge:5\"");
    expect_refusal("arena:", (bot_game_options){.score_limit = -1}, BOT_ERROR_ARGUMENT, "negative");
    expect_refusal("arena:", (bot_game_options){.log_path = "x"}, BOT_ERROR_UNSUPPORTED, "no log");
}

FSM_TEST(a_tick_is_fifty_milliseconds_and_sixteen_units)
{
    struct duel duel = duel_start("r...b", teams);
    duel_tick(&duel, (bot_command){.move = {1, 0, 0}, .facing = {30, -10}});
    ck_assert_int_eq(duel.seen[0].time, FSM_MS(50));
    ck_assert_float_eq(duel.seen[0].self.position.x, 32 + 16);
    ck_assert_float_eq(duel.seen[1].players[0].velocity.x, 320);
    ck_assert_float_eq(duel.seen[1].players[0].facing.pitch, -10);
    duel_stop(&duel);
}

FSM_TEST(sensing_out_of_turn_is_an_error_and_not_a_hang)
{
    struct duel duel = duel_start("r...b", teams);
    bot_error error;
    ck_assert(!duel.seats[0].act(duel.seats[0].user, &(bot_command){0}, NULL));
    ck_assert_int_eq(duel.seats[0].sense(duel.seats[0].user, duel.seen, &error),
                     BOT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "in turn");
    duel_stop(&duel);
}

FSM_TEST(a_kill_is_told_to_both_and_can_end_the_game)
{
    struct duel duel = duel_start("r.b", (bot_game_options){.mode = teams.mode, .score_limit = 1});
    while (!duel.seen[0].over) {
        duel_tick(&duel, (bot_command){.fire = true});
    }
    const bot_observation *ann = &duel.seen[0], *bob = &duel.seen[1];
    ck_assert(ann->event_count == 2 && ann->events[0].kind == BOT_EVENT_HIT &&
              ann->events[1].kind == BOT_EVENT_KILLED);
    ck_assert_str_eq(ann->events[1].name, "Bob");
    ck_assert(bob->event_count == 2 && bob->events[1].kind == BOT_EVENT_DIED);
    ck_assert(bob->events[0].kind == BOT_EVENT_DAMAGED && bob->events[0].amount == 10);
    ck_assert(bot_id_equal(bob->events[1].other, ann->self.id));
    ck_assert_uint_eq(ann->player_count, 0);
    ck_assert_int_eq(bob->team_scores[BOT_TEAM_RED], 1);
    ck_assert(ann->result == BOT_RESULT_WON && bob->result == BOT_RESULT_LOST);
    duel_stop(&duel);
}

FSM_TEST(a_pickup_names_the_item_which_is_then_gone)
{
    struct duel duel = duel_start("rL......b", teams);
    while (duel.seen[0].item_count) {
        duel_tick(&duel, (bot_command){.move = {1, 0, 0}});
    }
    const bot_event *event = &duel.seen[0].events[0];
    ck_assert(event->kind == BOT_EVENT_PICKED_UP && event->amount == 5);
    ck_assert(bot_id_equal(event->other, duel.seen[0].level->items[0].id));
    ck_assert_str_eq(event->name, "launcher");

    duel_tick(&duel, (bot_command){.weapon = 2, .fire = true});
    ck_assert_uint_eq(duel.seen[1].projectile_count, 1);
    ck_assert(bot_id_equal(duel.seen[1].projectiles[0].owner, duel.seen[0].self.id));
    ck_assert_float_eq(duel.seen[1].projectiles[0].velocity.x, 800);
    duel_stop(&duel);
}

FSM_TEST(chat_reaches_the_others_once_and_harmless)
{
    struct duel duel = duel_start("r...b", teams);
    duel_tick(&duel, (bot_command){.say = "olé\n\x1b[2J\xff"});
    ck_assert_uint_eq(duel.seen[0].event_count, 0);
    ck_assert(duel.seen[1].event_count == 1 && duel.seen[1].events[0].kind == BOT_EVENT_CHAT);
    ck_assert_str_eq(duel.seen[1].events[0].name, "Ann");
    ck_assert_str_eq(duel.seen[1].events[0].text, "olé??[2J?");
    duel_tick(&duel, (bot_command){0});
    ck_assert_uint_eq(duel.seen[1].event_count, 0);
    duel_stop(&duel);
}

FSM_TEST(a_carried_flag_shows_its_carrier)
{
    struct duel duel = duel_start("RrB.b", (bot_game_options){.mode = BOT_MODE_CAPTURE_THE_FLAG});
    while (!duel.seen[0].self.has_flag) {
        duel_tick(&duel, (bot_command){.move = {1, 0, 0}});
    }
    const bot_observation *bob = &duel.seen[1];
    ck_assert(bob->features & BOT_FEATURE_FLAGS && bob->features & BOT_FEATURE_TEAMS);
    ck_assert(bob->flag_count == 2 && bob->flags[0].state == BOT_FLAG_HOME);
    ck_assert(bob->flags[1].team == BOT_TEAM_BLUE && bob->flags[1].state == BOT_FLAG_CARRIED);
    ck_assert(bot_id_equal(bob->flags[1].carrier, bob->players[0].id) && bob->players[0].has_flag);
    ck_assert_float_eq(bob->flags[1].base.x, 160);
    duel_stop(&duel);
}

FSM_TEST(a_reused_seat_has_a_new_generation_and_its_own_clock)
{
    struct duel duel = duel_start("r...b", teams);
    bot_id bob = duel.seen[1].self.id;
    ck_assert(!duel.seats[0].act(duel.seats[0].user, &(bot_command){0}, NULL));
    duel.seats[1].close(duel.seats[1].user);
    sense(&duel.seats[0], &duel.seen[0]);
    ck_assert_int_eq(duel.seen[0].time, FSM_MS(50));

    ck_assert(!host_join(duel.arena, NULL, &duel.seats[1], NULL));
    sense(&duel.seats[1], &duel.seen[1]);
    ck_assert(bot_id_equal(duel.seen[1].self.id, (bot_id){bob.index, bob.generation + 1}));
    ck_assert(duel.seen[1].time == 0 && duel.seen[1].events[0].kind == BOT_EVENT_SPAWNED);
    duel_stop(&duel);
}

FSM_TEST(the_arena_seats_128_and_refuses_the_next)
{
    struct host *arena;
    bot_connector seats[129];
    bot_error error;
    ck_assert(!host_create(NULL, &(bot_game_options){.opponents = "none"}, &arena, NULL));
    for (int i = 0; i < 128; i++) {
        ck_assert(!host_join(arena, NULL, &seats[i], NULL));
    }
    ck_assert_int_eq(host_join(arena, NULL, &seats[128], &error), BOT_ERROR_REFUSED);
    ASSERT_CONTAINS(error.message, "full");
    bot_observation seen;
    for (int i = 0; i < 128; i++) {
        sense(&seats[i], &seen);
        seats[i].act(seats[i].user, &(bot_command){.say = "hello"}, NULL);
    }
    sense(&seats[0], &seen);
    ck_assert(seen.player_count == 127 && seen.event_count == 127);
    for (int i = 0; i < 128; i++) {
        seats[i].close(seats[i].user);
    }
    host_destroy(arena);
}

static size_t count_sounds(const bot_observation *seen, bot_sound_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < seen->sound_count; i++) {
        count += seen->sounds[i].kind == kind;
    }
    return count;
}

/// How many such sounds Bob is told of while Ann does one thing for some ticks.
static size_t count_heard(struct duel *duel, bot_command command, int ticks, bot_sound_kind kind)
{
    size_t count = 0;
    for (int i = 0; i < ticks; i++) {
        duel_tick(duel, command);
        count += count_sounds(&duel->seen[1], kind);
    }
    return count;
}

FSM_TEST(running_makes_three_steps_a_second_and_walking_and_crouching_are_slow_and_quiet)
{
    struct duel duel = duel_start("r............b", teams);
    bot_command go = {.move = {1, 0, 0}};
    ck_assert_uint_eq(count_heard(&duel, go, 20, BOT_SOUND_STEP), 3);
    ck_assert_float_eq(duel.seen[0].self.velocity.x, 320);
    go.walk = true;
    ck_assert_uint_eq(count_heard(&duel, go, 20, BOT_SOUND_STEP), 0);
    ck_assert_float_eq(duel.seen[0].self.velocity.x, 160);
    ck_assert(!duel.seen[0].self.crouching && !duel.seen[1].players[0].crouching);
    go = (bot_command){.move = {1, 0, 0}, .crouch = true};
    ck_assert_uint_eq(count_heard(&duel, go, 20, BOT_SOUND_STEP), 0);
    ck_assert_float_eq(duel.seen[0].self.velocity.x, 80);
    ck_assert(duel.seen[0].self.crouching && duel.seen[1].players[0].crouching);
    duel_stop(&duel);
}

FSM_TEST(a_shot_is_heard_through_walls_with_its_weapon_by_others_within_900_units)
{
    struct duel duel = duel_start("r......#......b\n...............", teams);
    ck_assert(duel.seen[1].features & BOT_FEATURE_HEARING);
    ck_assert_uint_eq(count_sounds(&duel.seen[1], BOT_SOUND_ARRIVAL), 1);
    duel_tick(&duel, (bot_command){.fire = true});
    ck_assert_uint_eq(duel.seen[0].sound_count, 0);
    ck_assert_uint_eq(duel.seen[1].sound_count, 1);
    const bot_sound *sound = duel.seen[1].sounds;
    ck_assert(sound->kind == BOT_SOUND_SHOT && sound->weapon == ARENA_RIFLE);
    ck_assert(bot_id_equal(sound->source, duel.seen[0].self.id));
    ck_assert_float_eq(sound->position.x, duel.seen[0].self.position.x);
    bot_command back_off = {.move = {-1, 0, 0}, .fire = true};
    ck_assert_uint_eq(count_heard(&duel, back_off, 20, BOT_SOUND_SHOT), 0);
    duel_stop(&duel);
}

FSM_TEST(a_pickup_is_heard_with_its_name_and_the_item_is_heard_to_come_back_without)
{
    struct duel duel = duel_start("rL....b", teams);
    bot_command go = {.move = {1, 0, 0}};
    ck_assert_uint_eq(count_heard(&duel, go, 2, BOT_SOUND_PICKUP), 1);
    ck_assert_str_eq(duel.seen[1].sounds[0].name, "launcher");
    ck_assert_uint_eq(count_heard(&duel, go, 10, BOT_SOUND_PICKUP), 0);
    ck_assert_uint_eq(count_heard(&duel, (bot_command){0}, 189, BOT_SOUND_ITEM_BACK), 0);
    ck_assert_uint_eq(count_heard(&duel, (bot_command){0}, 1, BOT_SOUND_ITEM_BACK), 1);
    const bot_sound *sound = duel.seen[1].sounds;
    ck_assert(!*sound->name && !sound->source.index);
    ck_assert_float_eq(sound->position.x, duel.seen[1].level->items[0].position.x);
    duel_stop(&duel);
}

FSM_TEST(each_hit_is_told_to_the_shooter_and_the_victim_cries_out_at_most_twice_a_second)
{
    struct duel duel = duel_start("r..b", teams);
    size_t hits = 0, cries = 0;
    for (int i = 0; i < 20; i++) {
        duel_tick(&duel, (bot_command){.fire = true});
        cries += count_sounds(&duel.seen[0], BOT_SOUND_PAIN);
        for (size_t k = 0; k < duel.seen[0].event_count; k++, hits++) {
            const bot_event *event = &duel.seen[0].events[k];
            ck_assert(event->kind == BOT_EVENT_HIT && event->amount == 10);
            ck_assert(bot_id_equal(event->other, duel.seen[1].self.id));
            ck_assert_str_eq(event->name, "Bob");
        }
    }
    ck_assert_uint_eq(hits, 7);
    ck_assert_uint_eq(cries, 2);
    duel_stop(&duel);
}

FSM_TEST(running_into_a_wall_bumps_twice_a_second_and_sliding_along_it_does_not)
{
    struct duel duel = duel_start("r............b", teams);
    size_t bumps = 0;
    for (int i = 0; i < 40; i++) {
        duel_tick(&duel, (bot_command){.move = {0.1F, 1, 0}});
        for (size_t k = 0; k < duel.seen[0].event_count; k++, bumps++) {
            const bot_event *event = &duel.seen[0].events[k];
            ck_assert(event->kind == BOT_EVENT_BUMPED && !event->other.index);
            ck_assert_float_eq_tol(event->direction.y, 1, 1e-3F);
        }
    }
    ck_assert_uint_eq(bumps, 4);
    for (int i = 0; i < 20; i++) {
        duel_tick(&duel, (bot_command){.move = {1, 1, 0}});
        ck_assert_uint_eq(duel.seen[0].event_count, 0);
    }
    duel_stop(&duel);
}
