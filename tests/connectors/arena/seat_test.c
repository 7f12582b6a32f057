// Seats that fall far behind, as those on a server can, and seats that only look on.
#include "connectors/arena/seat_referee.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <stdio.h>

static void observe(struct seat *seat, bot_observation *seen)
{
    seat_describe(seat, seen);
    seat_show_events(seat, seen);
}

/// Has one seat say "1", "2" and so on, and only then shows the other its events.
static void expect_backlog(int lines, int lost, const char *oldest)
{
    struct host *host;
    struct seat *talker, *listener;
    bot_observation seen;
    ck_assert(!host_create(NULL, NULL, &host, NULL));
    ck_assert(!seat_take(host, "talker", BOT_TEAM_NONE, &talker, NULL));
    ck_assert(!seat_take(host, "listener", BOT_TEAM_NONE, &listener, NULL));
    arena_start(host->game);
    observe(listener, &seen);
    char line[16];
    for (int i = 1; i <= lines; i++) {
        snprintf(line, sizeof line, "%d", i);
        seat_act(talker, &(bot_command){.say = line});
        host_tick(host);
    }
    observe(listener, &seen);
    ck_assert_int_eq(listener->shown.lost, lost);
    ck_assert_int_eq(seen.event_count, lines - lost);
    ck_assert_str_eq(seen.events[0].text, oldest);
    ck_assert_str_eq(seen.events[seen.event_count - 1].text, line);
    seat_leave(talker);
    seat_leave(listener);
    host_destroy(host);
}

FSM_TEST(a_seat_keeps_4096_events_and_counts_any_that_it_gives_up)
{
    expect_backlog(4096, 0, "1");
    expect_backlog(4097, 1024, "1025");
}

/// Ann, on red, faces Bob, on blue, and Cat is on red too.
struct trio {
    struct host *host;
    struct seat *ann, *bob, *cat;
};

static struct trio trio_start(const char *drawing)
{
    struct trio trio;
    bot_game_options options = {.mode = BOT_MODE_TEAM_DEATHMATCH, .opponents = "none"};
    ck_assert(!host_create(scratch_write("trio.map", drawing), &options, &trio.host, NULL));
    ck_assert(!seat_take(trio.host, "Ann", BOT_TEAM_RED, &trio.ann, NULL));
    ck_assert(!seat_take(trio.host, "Bob", BOT_TEAM_BLUE, &trio.bob, NULL));
    ck_assert(!seat_take(trio.host, "Cat", BOT_TEAM_RED, &trio.cat, NULL));
    arena_start(trio.host->game);
    return trio;
}

static void ann_does(const struct trio *trio, bot_command command, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        seat_act(trio->ann, &command);
        host_tick(trio->host);
    }
}

static void trio_stop(const struct trio *trio)
{
    seat_leave(trio->ann);
    seat_leave(trio->bob);
    seat_leave(trio->cat);
    host_destroy(trio->host);
}

FSM_TEST(a_death_is_news_to_all_but_the_victim_and_the_killer)
{
    struct trio trio = trio_start("r..b");
    bot_observation seen;
    ann_does(&trio, (bot_command){.fire = true}, 30);
    observe(trio.cat, &seen);
    ck_assert_uint_eq(seen.event_count, 2);
    const bot_event *news = &seen.events[1];
    ck_assert_int_eq(news->kind, BOT_EVENT_OTHER_DIED);
    ck_assert(bot_id_equal(news->other, host_player_id(trio.host, trio.bob->player)));
    ck_assert(bot_id_equal(news->by, host_player_id(trio.host, trio.ann->player)));
    ck_assert_str_eq(news->name, "Bob");
    ck_assert_str_eq(news->text, "Ann");
    observe(trio.ann, &seen);
    ck_assert_int_eq(seen.events[seen.event_count - 1].kind, BOT_EVENT_KILLED);
    observe(trio.bob, &seen);
    ck_assert_int_eq(seen.events[seen.event_count - 1].kind, BOT_EVENT_DIED);
    trio_stop(&trio);
}

FSM_TEST(a_seat_that_falls_behind_hears_only_the_last_second_and_that_once)
{
    struct trio trio = trio_start("r..b");
    bot_observation seen;
    for (int i = 0; i < SOUND_LOG_SIZE; i++) {
        ann_does(&trio, (bot_command){.move = {1, 0, 0}}, ARENA_STEP_TICKS);
        ann_does(&trio, (bot_command){.move = {-1, 0, 0}}, ARENA_STEP_TICKS);
    }
    observe(trio.bob, &seen);
    ck_assert_uint_eq(seen.sound_count, 3);
    observe(trio.bob, &seen);
    ck_assert_uint_eq(seen.sound_count, 0);
    trio_stop(&trio);
}

/// Whether Bob, served, is told who owns Ann's rocket when he last sees it.
static bool is_owner_told(const char *drawing, float yaw)
{
    struct trio trio = trio_start(drawing);
    struct seat_referee *referee = seat_referee_create(
        trio.bob, &(bot_server_options){.field_of_view = 120, .turn_rate = 720});
    trio.bob->player->input.yaw = yaw;
    trio.ann->player->has_weapon[ARENA_LAUNCHER] = true;
    trio.ann->player->ammo[ARENA_LAUNCHER] = 1;
    bot_projectile last = {0};
    for (int i = 0; i < 20; i++) {
        struct briefing told;
        ann_does(&trio, (bot_command){.fire = true, .weapon = ARENA_LAUNCHER}, 1);
        ck_assert(seat_referee_brief(referee, &told));
        last = told.observation.projectile_count ? told.observation.projectiles[0] : last;
    }
    seat_referee_destroy(referee);
    trio_stop(&trio);
    ck_assert_float_gt(last.position.x, 400);
    return last.owner.index;
}

FSM_TEST(a_served_seat_knows_a_projectiles_owner_only_if_it_saw_the_launch)
{
    ck_assert(is_owner_told("r.........\n........b.", 180));
    ck_assert(!is_owner_told("r.........\n........b.", 90));
    ck_assert(!is_owner_told("r.........\n########b.", 90));
}
