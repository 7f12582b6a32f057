// The hunter's senses through whole games against Sarge. A spectator looks through Sarge's eyes, so
// the truth about both players is known.
#include "connectors/openarena/map/level.h"
#include "lab/play/loader.h"
#include "tests/games/openarena/field.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>

#define GAME_TEST(name) FSM_TEST_WITHIN(name, 90)

#define SARGE 2 // its player number
#define MAX_ITEMS 256
#define PICKUP_REACH 100

static struct game *game;
static struct player *ada, *spectator;

/// In place of the connector's act(), which would ask to play.
static bot_status look_on(void *user, const bot_command *command, bot_error *error)
{
    (void)user;
    (void)command;
    struct oa_move move = {.time = field_snapshot(spectator)->time};
    return oa_client_send(oa_connector_client(&spectator->connector), &move, error);
}

static void start(const char *map)
{
    static struct loaded_bot hunter;
    ck_assert_int_eq(loader_open(BUILD_DIR, "hunter", &hunter, NULL), BOT_OK);
    game = game_start(map, BOT_MODE_DEATHMATCH, "");
    ada = game_join(game, "Ada", BOT_TEAM_NONE);
    spectator = game_join(game, "Spectator", BOT_TEAM_NONE);
    spectator->connector.act = look_on;
    game_cheat(game, spectator, "team spectator");
    game_command(game, "addbot Sarge 4");
    game_play(game, 1);
    game_cheat(game, spectator, "follow Sarge");
    game_tick(game);
    ck_assert(field_snapshot(spectator)->player.body_flags & OA_BODY_FOLLOWING);
    ck_assert_int_eq(bot_client_create(hunter.def, NULL, &ada->client, NULL), BOT_OK);
    ada->view = bot_client_agent(ada->client)->view;
}

static void play(int seconds, void (*check)(void))
{
    while (ada->seen.time < FSM_SECONDS(seconds)) {
        game_tick(game);
        ck_assert_msg(!ada->status && !spectator->status, "%s", ada->error.message);
        check();
        ada->command = *bot_client_decide(ada->client);
    }
}

// Sounds

static int sarges_sounds, near_misses;

static bool is_multiple(float value, float step)
{
    return fabsf(remainderf(value, step)) < step / 100;
}

static void check_sounds(void)
{
    static bot_vec now;
    bot_vec before = now;
    now = field_snapshot(spectator)->player.origin;
    ck_assert_uint_eq(spectator->seen.sound_count, 0);
    for (size_t i = 0; i < ada->view->sound_count; i++) {
        const bot_sound *sound = &ada->view->sounds[i];
        if (sound->is_everywhere) {
            continue;
        }
        bot_angles way = bot_angles_along(sound->direction);
        ck_assert(is_multiple(way.pitch, 30));
        ck_assert(fabsf(way.pitch) > 89 || is_multiple(way.yaw, 22.5F));
        ck_assert(is_multiple(logf(sound->distance / 100), logf(1.5F)));
        bot_vec line = bot_vec_scale(sound->direction, sound->distance);
        ck_assert_float_lt(
            bot_distance(sound->position, bot_vec_add(ada->view->self.position, line)), 0.01F);
        if (sound->source.index == SARGE + 1) {
            // A sound that it made on its way into a teleporter stays behind.
            float miss =
                fminf(bot_distance(sound->position, now), bot_distance(sound->position, before));
            ck_assert_msg(miss <= sound->uncertainty, "a %s is %g off", bot_sound_name(sound->kind),
                          miss);
            sarges_sounds++;
            near_misses += miss < 15;
        }
    }
}

GAME_TEST(what_is_heard_comes_in_coarse_steps_and_is_true_within_its_uncertainty)
{
    start("aggressor");
    play(180, check_sounds);
    ck_assert_int_gt(sarges_sounds, 200);
    ck_assert_int_lt(near_misses, sarges_sounds / 20);
    for (bot_sound_kind kind = BOT_SOUND_OTHER; kind <= BOT_SOUND_ARRIVAL; kind++) {
        ck_assert_msg(ada->heard[kind], "no %s was heard", bot_sound_name(kind));
    }
    ck_assert_int_eq(ada->counts[BOT_EVENT_KILLED] + ada->counts[BOT_EVENT_OTHER_DIED] +
                         ada->counts[BOT_EVENT_DIED],
                     count_in(game_log(), "Kill: "));
    ck_assert_int_ge(ada->counts[BOT_EVENT_HIT], count_in(game_log(), "Ada killed Sarge"));
}

// Items

static FILE *server_log;
static fsm_time true_back_at[MAX_ITEMS], checked_back_at[MAX_ITEMS];
static int unseen_timings;

static bool is_in_snapshot(const struct player *player, const bot_item *item)
{
    const struct oa_snapshot *snapshot = field_snapshot(player);
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const struct oa_entity *entity = &snapshot->entities[i];
        if (entity->type == OA_TYPE_ITEM && !entity->dropped &&
            bot_vec_length(bot_vec_flat(bot_vec_sub(entity->motion.base, item->position))) < 2 &&
            fabsf(entity->motion.base.z - item->position.z) < 32) {
            return true;
        }
    }
    return false;
}

/// The log names the kind. It was whichever of those lay beside the taker, and no longer does;
/// or else one that a dying player had dropped.
static void note_pickup(const struct player *taker, const char *name)
{
    const bot_level *level = ada->seen.level;
    for (size_t i = 0; i < level->item_count; i++) {
        const bot_item *item = &level->items[i];
        if (strcmp(item->name, name) == 0 && true_back_at[i] <= ada->seen.time + FSM_MS(50) &&
            bot_distance(item->position, field_snapshot(taker)->player.origin) < PICKUP_REACH &&
            !is_in_snapshot(taker, item)) {
            true_back_at[i] = ada->seen.time + item->respawn;
            return;
        }
    }
}

static void read_pickups(void)
{
    char line[1024];
    for (clearerr(server_log); fgets(line, sizeof line, server_log);) {
        char *rest = strstr(line, "Item: ");
        if (rest) {
            long taker = strtol(rest + strlen("Item: "), &rest, 10);
            rest[strcspn(rest, "\n")] = '\0';
            note_pickup(taker == SARGE ? spectator : ada, rest + 1);
        }
    }
}

static void check_timings(void)
{
    const bot_level *level = ada->seen.level;
    read_pickups();
    for (size_t i = 0; i < level->item_count; i++) {
        const bot_item *item = bot_view_item(ada->view, level->items[i].id);
        if (is_in_snapshot(ada, item) || is_in_snapshot(spectator, item)) {
            ck_assert_int_le(true_back_at[i], ada->seen.time + FSM_MS(50));
        }
        if (item->is_timed && item->back_at != checked_back_at[i]) {
            checked_back_at[i] = item->back_at;
            unseen_timings += !bot_view_can_see(ada->view, item->position) &&
                              !bot_view_event(ada->view, BOT_EVENT_PICKED_UP);
            ck_assert_msg(llabs(item->back_at - true_back_at[i]) <= FSM_MS(200),
                          "%s is timed for %g s, not %g s", item->name,
                          fsm_time_seconds(item->back_at), fsm_time_seconds(true_back_at[i]));
        }
    }
}

GAME_TEST(every_timed_item_comes_back_on_time)
{
    start("aggressor");
    ck_assert_uint_le(ada->seen.level->item_count, MAX_ITEMS);
    server_log = fopen(scratch_path("games.log"), "r");
    ck_assert_ptr_nonnull(server_log);
    fseek(server_log, 0, SEEK_END);
    play(300, check_timings);
    fclose(server_log);
    ck_assert_int_ge(unseen_timings, 5);
}

// Bumps

static int wall_bumps;

/// Whether, somewhere on the last tick's way, the map's routes leave no room for a player on that
/// side. They know the walls that cannot be seen too.
static bool has_passed_wall(bot_vec from, bot_vec to, bot_vec side)
{
    const struct oa_level *level = ada->seen.level->user;
    for (int step = 0; step <= 8; step++) {
        bot_vec point = bot_vec_add(from, bot_vec_scale(bot_vec_sub(to, from), (float)step / 8));
        bot_vec beside = bot_vec_add(point, bot_vec_scale(side, 8));
        if (!oa_aas_area_at(level->aas, bot_vec_add(beside, (bot_vec){.z = 1}))) {
            return true;
        }
    }
    return false;
}

static void check_bumps(void)
{
    static bot_vec now;
    bot_vec before = now;
    now = ada->seen.self.position;
    const bot_event *bump = bot_view_event(ada->view, BOT_EVENT_BUMPED);
    if (bump && bump->other.index) {
        ck_assert_float_lt(bot_distance(now, field_snapshot(spectator)->player.origin), 90);
    } else if (bump) {
        wall_bumps++;
        ck_assert(has_passed_wall(before, now, bump->direction));
    }
}

GAME_TEST(a_runner_on_a_real_map_bumps_only_where_there_are_walls)
{
    start("aggressor");
    play(180, check_bumps);
    ck_assert_int_ge(wall_bumps, 5);
}
