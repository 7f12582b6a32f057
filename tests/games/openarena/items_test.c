// What the level says of each item, held against what the server does with it.
#include "connectors/openarena/connector.h"
#include "connectors/openarena/map/level.h"
#include "tests/games/openarena/field.h"

#include <stdio.h>

#define KINDS 64
#define ROCKET_LAUNCHER 5

#define ASSERT_ABOUT(item, actual, expected, slack)                                               \
    ck_assert_msg(fabs((double)(actual) - (double)(expected)) <= (slack), "%s: %s is %g, not %g", \
                  (item)->name, #actual, (double)(actual), (double)(expected))

static struct game *game;
static struct player *taker;
static const bot_level *level;

/// By an item's place in the level; zero until it happens.
static struct history {
    fsm_time appeared_at, taken_at, back_at;
} histories[256];

static bool lies_there(const bot_item *item)
{
    for (size_t i = 0; i < taker->seen.item_count; i++) {
        if (bot_id_equal(taker->seen.items[i].id, item->id)) {
            return true;
        }
    }
    return false;
}

/// All of a test's ticks go through this, so that no item comes or goes unnoticed.
static void watch(int ticks)
{
    for (; ticks > 0; ticks--) {
        game_tick(game);
        ck_assert_msg(!taker->status, "%s", taker->error.message);
        for (size_t i = 0; i < level->item_count; i++) {
            struct history *past = &histories[i];
            fsm_time *next = !lies_there(&level->items[i])
                                 ? (past->appeared_at ? &past->taken_at : NULL)
                             : past->taken_at ? &past->back_at
                                              : &past->appeared_at;
            if (next && !*next) {
                *next = taker->seen.time;
            }
        }
    }
}

static void watch_until(fsm_time time)
{
    while (taker->seen.time < time) {
        watch(1);
    }
}

static void cheat(const char *command)
{
    ck_assert(oa_client_command(oa_connector_client(&taker->connector), command));
    watch(4);
}

static void start(bot_mode mode, const char *entities)
{
    game = field_start(mode, entities, "set g_knockback 0");
    taker = game_join(game, "Taker", mode == BOT_MODE_DEATHMATCH ? BOT_TEAM_NONE : BOT_TEAM_RED);
    level = taker->seen.level;
}

/// One of each kind, far apart, with `keys` added to its entity.
static void start_with_every_kind(bot_mode mode, const char *keys)
{
    char entities[KINDS * 100] = "", *end = entities;
    bot_item item;
    for (int32_t kind = 0; kind < KINDS; kind++) {
        if (oa_catalog_item(kind, mode, &item)) {
            end += sprintf(end, "{ classname %s %s origin \"%d %d 24\" }\n", item.name, keys,
                           kind % 8 * 1500, kind / 8 * 1500);
        }
    }
    start(mode, entities);
}

/// Gives the taker a new life, and for the sake of a health item two rockets under its feet.
static void prepare_for(const bot_item *item)
{
    int lives = taker->counts[BOT_EVENT_SPAWNED];
    taker->command = (bot_command){.facing.pitch = -87, .weapon = ROCKET_LAUNCHER};
    for (cheat("kill"); taker->counts[BOT_EVENT_SPAWNED] == lives;) {
        watch(1);
    }
    if (item->kind == BOT_ITEM_HEALTH) {
        cheat("give Rocket Launcher");
        for (watch(20); taker->seen.self.health > 40; watch(1)) {
            taker->command.fire = true;
        }
        taker->command.fire = false;
    }
}

/// The shove of a teleport carries the taker over the item and beyond.
static void run_over(const bot_item *item)
{
    char command[64];
    snprintf(command, sizeof command, "setviewpos %.0f %.0f 24 0", item->position.x,
             item->position.y);
    cheat(command);
}

static int stock_of(const bot_item *item)
{
    const bot_self *self = &taker->seen.self;
    return item->kind == BOT_ITEM_HEALTH   ? self->health
           : item->kind == BOT_ITEM_ARMOUR ? self->armour
                                           : self->ammo[item->weapon];
}

/// The seconds for which the taker's one powerup lasts yet.
static double powerup_seconds(void)
{
    const struct oa_snapshot *snapshot = field_snapshot(taker);
    int32_t end = 0;
    for (size_t i = 0; i < 16; i++) {
        end |= snapshot->player.powerups[i];
    }
    return (end - snapshot->time) / 1000.0;
}

static void check_amount(const bot_item *item)
{
    prepare_for(item);
    int before = stock_of(item), pickups = taker->counts[BOT_EVENT_PICKED_UP];
    run_over(item);
    ASSERT_ABOUT(item, taker->counts[BOT_EVENT_PICKED_UP], pickups + 1, 0);
    int gain = stock_of(item) - before;
    if (item->kind == BOT_ITEM_POWERUP) {
        ASSERT_ABOUT(item, powerup_seconds(), item->amount - 0.6, 0.6); // It ends on a full second.
    } else if (item->kind == BOT_ITEM_WEAPON && item->amount) {
        // Except in a team deathmatch, one who has the amount already gets a single round.
        bool is_sated = before >= item->amount && level->mode != BOT_MODE_TEAM_DEATHMATCH;
        ASSERT_ABOUT(item, gain, is_sated ? 1 : item->amount, 0);
    } else if (item->amount) {
        ASSERT_ABOUT(item, gain, item->amount,
                     stock_of(item) > 100 && item->kind == BOT_ITEM_HEALTH);
    }
}

static void check_items(bot_mode mode, const char *keys)
{
    const size_t count = 42; // The server leaves out the four runes.
    start_with_every_kind(mode, keys);
    ck_assert_uint_eq(level->item_count, count);
    watch_until(FSM_SECONDS(61));
    for (size_t i = 0; i < count; i++) {
        check_amount(&level->items[i]);
    }
    watch_until(taker->seen.time + FSM_SECONDS(121));
    for (size_t i = 0; i < count; i++) {
        const bot_item *item = &level->items[i];
        double respawn = fsm_time_seconds(histories[i].back_at - histories[i].taken_at);
        ASSERT_ABOUT(item, respawn, fsm_time_seconds(item->respawn), 0.06);
    }
}

FSM_TEST_WITHIN(items_give_their_amounts_and_return_on_time_in_a_deathmatch, 60)
{
    check_items(BOT_MODE_DEATHMATCH, "");
}

FSM_TEST_WITHIN(items_give_their_amounts_and_return_on_time_in_a_team_deathmatch, 60)
{
    check_items(BOT_MODE_TEAM_DEATHMATCH, "");
}

FSM_TEST_WITHIN(items_give_their_amounts_and_return_on_time_in_capture_the_flag, 60)
{
    check_items(BOT_MODE_CAPTURE_THE_FLAG, "");
}

FSM_TEST_WITHIN(a_map_can_set_amounts_and_respawn_times, 60)
{
    check_items(BOT_MODE_DEATHMATCH, "count 7 wait 20.8");
}

FSM_TEST_WITHIN(items_are_taken_up_to_their_limits, 60)
{
    start_with_every_kind(BOT_MODE_DEATHMATCH, "wait 1");
    for (const bot_item *item = level->items; item < level->items + level->item_count; item++) {
        if (!item->limit) {
            continue;
        }
        prepare_for(item);
        int most = 0;
        for (int visit = 0; visit < 2 * item->limit / item->amount; visit++, watch(20)) {
            run_over(item);
            most = stock_of(item) > most ? stock_of(item) : most;
        }
        ASSERT_ABOUT(item, most, item->limit, 0);
    }
}

static void check_debuts(void)
{
    memset(histories, 0, sizeof histories);
    const bot_item *item = level->items;
    watch_until(item->first_until + FSM_SECONDS(1));
    fsm_time first = INT64_MAX, last = 0;
    for (size_t i = 0; i < level->item_count; i++) {
        first = histories[i].appeared_at < first ? histories[i].appeared_at : first;
        last = histories[i].appeared_at > last ? histories[i].appeared_at : last;
    }
    ASSERT_ABOUT(item, fsm_time_seconds(first - item->first_from), 1, 1);
    ASSERT_ABOUT(item, fsm_time_seconds(item->first_until - last), 1, 1);
}

FSM_TEST_WITHIN(powerups_fill_the_span_in_which_they_are_expected_after_a_restart_too, 60)
{
    char entities[200 * 60] = "", *end = entities;
    for (int i = 0; i < 200; i++) {
        end += sprintf(end, "{ classname item_quad origin \"%d 0 24\" }\n", 50 * i);
    }
    start(BOT_MODE_DEATHMATCH, entities);
    ck_assert_uint_eq(level->item_count, 200);
    check_debuts();
    uint32_t round = taker->seen.round;
    game_command(game, "map_restart 0");
    GAME_PLAY_UNTIL(game, taker->seen.round != round);
    check_debuts();
}
