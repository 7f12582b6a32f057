// The connector against scripted servers.
#include "tests/connectors/gamebots/rig.h"

#include <stdio.h>

#define GREETING ">HELLO_BOT\r\n", "<READY"
#define ADMISSION(level) \
    (">SHS\r\nNFO {Level " level "}\r\nEHS\r\n"), "<INIT", ">CONFCH\r\nINITED {BotId Me}\r\nSPW\r\n"
#define BATCH(time) \
    (">BEG {Time " time "}\r\nSLF {BotId Me} {Health 100}\r\nEND {Time " time "}\r\n")

static void finish(struct actor *actor, bot_connector *seat)
{
    if (seat) {
        seat->close(seat->user);
    }
    actor_finish(actor);
    peer_close(&actor->peer);
}

static void expect_refusal(const char *const *script, bot_join_options options, bot_status status,
                           const char *words)
{
    struct actor actor;
    bot_connector seat;
    bot_error error;
    actor_start(&actor, script);
    options.timeout = options.timeout ? options.timeout : FOREVER;
    ck_assert_int_eq(bot_connect(actor.url, &options, &seat, &error), status);
    ASSERT_CONTAINS(error.message, actor.url);
    ASSERT_CONTAINS(error.message, words);
    ASSERT_LACKS(error.message, "sesame");
    finish(&actor, NULL);
}

FSM_TEST(the_password_is_given_when_asked_for)
{
    struct actor actor;
    actor_start(&actor, ARGS(GREETING, ">PASSWORD {BlockedByIP 1.2.3.4}\r\n", "<PASSWORD",
                             ">PASSWDOK\r\n", ADMISSION("A"), BATCH("5")));
    bot_connector seat = rig_join(actor.url, (bot_join_options){.name = "{Al}\r\nQUIT",
                                                                .team = BOT_TEAM_BLUE,
                                                                .password = "Open sesame"});
    ck_assert(rig_sense(&seat).self.alive);
    seat.close(seat.user);
    const char *heard = actor_finish(&actor);
    ASSERT_CONTAINS(heard, "READY\r\nPASSWORD {Password Open sesame}\r\n"
                           "INIT {Name _Al_??QUIT} {Team 1}");
    ASSERT_CONTAINS(heard, "CONF {VisionTime 0.05}");
    ASSERT_CONTAINS(heard, "\r\nDISCONNECT\r\n");
    peer_close(&actor.peer);
}

static bool is_soon_cancelled(void *user)
{
    return ++*(int *)user > 2;
}

FSM_TEST(each_refusal_says_why)
{
    bot_join_options none = {0};
    int asked = 0;
    expect_refusal(ARGS(GREETING, ">PASSWORD\r\n"), none, BOT_ERROR_REFUSED, "wants a password");
    expect_refusal(ARGS(GREETING, ">PASSWORD\r\n", "<PASSWORD", ">PASSWDWRONG\r\n"),
                   (bot_join_options){.password = "sesame"}, BOT_ERROR_REFUSED,
                   "refused the password");
    expect_refusal(ARGS(">HELLO_BOT {ServerFull True}\r\n"), none, BOT_ERROR_REFUSED, "full");
    expect_refusal(ARGS(">HELLO_CONTROL_SERVER\r\n"), none, BOT_ERROR_REFUSED, "port for bots");
    expect_refusal(ARGS(GREETING, ">SHS\r\nSNA", "!"), none, BOT_ERROR_CLOSED, "closed");
    expect_refusal(ARGS(">"), (bot_join_options){.timeout = FSM_MS(30)}, BOT_ERROR_TIMEOUT, " s");
    expect_refusal(ARGS(">"), (bot_join_options){.cancelled = is_soon_cancelled, .user = &asked},
                   BOT_ERROR_CANCELLED, "cancelled");
}

FSM_TEST(a_password_that_cannot_be_sent_is_refused_unquoted)
{
    bot_connector seat;
    bot_error error;
    bot_join_options options = {.password = "sesame}"};
    ck_assert_int_eq(bot_connect("gamebots://127.0.0.1:1", &options, &seat, &error),
                     BOT_ERROR_ARGUMENT);
    ASSERT_LACKS(error.message, "sesame");
}

FSM_TEST(a_change_of_map_is_a_new_round_and_time_goes_on)
{
    struct actor actor;
    actor_start(&actor,
                ARGS(GREETING, ADMISSION("A"), BATCH("50"), "<TURNTO", BATCH("52"), "<TURNTO",
                     ">KIL {Id Foe} {Killer Me}\r\nMAPCHANGE {MapName B}\r\nFIN\r\n", "!",
                     ">HELLO_BOT\r\n", "!", GREETING, ADMISSION("B"), BATCH("1")));
    bot_connector seat = rig_join(actor.url, (bot_join_options){0});
    bot_observation seen;
    for (int tick = 0; tick < 3; tick++) {
        seen = rig_sense(&seat);
        ck_assert(seen.round == 1 && !seen.over && strcmp(seen.level->name, "A") == 0);
        rig_act(&seat, (bot_command){0});
    }
    ck_assert(seen.event_count == 1 && seen.events->kind == BOT_EVENT_KILLED);
    seen = rig_sense(&seat);
    ck_assert(seen.round == 2 && seen.time == FSM_MS(2050) && seen.self.score == 0);
    ck_assert_str_eq(seen.level->name, "B");
    finish(&actor, &seat);
}

FSM_TEST(ticks_go_on_by_pings_while_dead_and_the_end_gives_a_result)
{
    struct actor actor;
    actor_start(&actor,
                ARGS(GREETING, ADMISSION("A"), BATCH("1"), "<TURNTO",
                     ">}{\r\nWHAT {\r\nDIE {Killer Foe}\r\n", "<PING", ">PONG {Time 1.01}\r\n",
                     "<PING", ">PONG {Time 1.5}\r\n", "<PING", ">FIN\r\nFIN\r\n"));
    bot_connector seat = rig_join(actor.url, (bot_join_options){0});
    rig_sense(&seat);
    rig_act(&seat, (bot_command){0});
    ck_assert_int_eq(rig_sense(&seat).events->kind, BOT_EVENT_DIED);
    rig_act(&seat, (bot_command){0});
    bot_observation seen = rig_sense(&seat);
    ck_assert(!seen.self.alive && seen.time == FSM_MS(500));
    rig_act(&seat, (bot_command){0});
    seen = rig_sense(&seat);
    ck_assert(seen.over && seen.result == BOT_RESULT_LOST);
    finish(&actor, &seat);
}

FSM_TEST(no_event_is_lost_in_a_flood_or_before_a_hang_up)
{
    enum {
        COUNT = 3 * GB_MAX_EVENTS + 1
    };
    static char flood[COUNT * 32] = ">";
    for (int i = 0; i < COUNT; i++) {
        sprintf(strchr(flood, '\0'), "VMS {Text %d}\r\n", i);
    }
    struct actor actor;
    actor_start(&actor, ARGS(GREETING, ADMISSION("A"), flood, BATCH("1"), "!"));
    bot_connector seat = rig_join(actor.url, (bot_join_options){0});
    bot_observation seen;
    bot_error error;
    size_t count = 0;
    while (seat.sense(seat.user, &seen, &error) == BOT_OK) {
        count += seen.event_count;
    }
    ck_assert_uint_eq(count, 1 + COUNT);
    ck_assert_int_eq(error.status, BOT_ERROR_CLOSED);
    finish(&actor, &seat);
}
