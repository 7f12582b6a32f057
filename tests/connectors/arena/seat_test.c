// A seat that falls far behind, as one on a server can.
#include "connectors/arena/hosted_arena.h"

#include <botwright/fsm/check.h>

#include <stdio.h>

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
    seat_observe(listener, SEAT_SEES_ALL, &seen);
    char line[16];
    for (int i = 1; i <= lines; i++) {
        snprintf(line, sizeof line, "%d", i);
        seat_act(talker, &(bot_command){.say = line});
        host_tick(host);
    }
    seat_observe(listener, SEAT_SEES_ALL, &seen);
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
