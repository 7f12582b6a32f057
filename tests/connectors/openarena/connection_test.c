// Joining, leaving, and every way in which a server can let a bot down.
#include "tests/connectors/openarena/mock.h"

#include "tests/support/scratch.h"

#include <stdlib.h>
#include <unistd.h>

#define ASSERT_JOIN_FAILS(mock, status, words) \
    ASSERT_FAILS(mock_admit(mock), (mock)->error, status, words)
#define ASSERT_SENSE_FAILS(mock, status, words) \
    ASSERT_FAILS(mock_sense(mock), (mock)->error, status, words)

static bool is_set(void *flag)
{
    return *(bool *)flag;
}

FSM_TEST(a_lost_request_is_repeated)
{
    struct mock *mock = mock_create();
    mock->deaf_for = 1;
    ck_assert(mock_join(mock)->seen.self.alive);
}

FSM_TEST(a_bot_says_goodbye)
{
    struct mock *mock = mock_join(mock_create());
    mock_leave(mock);
    ck_assert_str_eq(mock->heard[mock->heard_count], "disconnect");
}

FSM_TEST(nothing_listening_is_noticed)
{
    struct mock *mock = mock_create();
    close(mock->fd);
    ASSERT_FAILS(bot_connect(mock->url, NULL, &mock->connector, &mock->error), mock->error,
                 BOT_ERROR_REFUSED, "nothing listens there");
}

FSM_TEST(a_server_that_never_answers_is_given_up)
{
    struct mock *mock = mock_create();
    mock->challenge_reply = NULL;
    mock->options.timeout = FSM_MS(200);
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_TIMEOUT, "did not answer within 0.2 s");
}

FSM_TEST(a_refusal_is_quoted)
{
    struct mock *mock = mock_create();
    mock->connect_reply = "print\nServer is full.\n";
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_REFUSED, "refused us: Server is full.");
}

FSM_TEST(a_challenge_that_is_no_number_is_malformed)
{
    struct mock *mock = mock_create();
    mock->challenge_reply = "challengeResponse soon";
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_PROTOCOL, "malformed reply");
}

FSM_TEST(another_games_reply_is_malformed)
{
    struct mock *mock = mock_create();
    mock->challenge_reply = "HELLO 1.0";
    mock->options.timeout = FSM_SECONDS(1);
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_PROTOCOL, "malformed reply");
}

FSM_TEST(a_pure_server_is_explained)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_SYSTEM] = "\\sv_serverid\\77\\sv_pure\\1";
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_REFUSED, "+set sv_pure 0");
}

FSM_TEST(another_game_on_the_same_engine_is_refused)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_GAME] = "baseq3-1";
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_UNSUPPORTED, "baseq3-1");
}

FSM_TEST(an_unknown_kind_of_match_is_refused)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\room\\g_gametype\\12";
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_UNSUPPORTED, "g_gametype 12");
}

FSM_TEST(a_map_that_we_lack_is_named)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\castle";
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_NOT_FOUND, "\"castle\", which is not installed here");
}

FSM_TEST(capture_the_flag_needs_a_map_with_flags)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\room\\g_gametype\\4";
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_UNSUPPORTED, "\"room\" has no flags");
}

FSM_TEST(joining_needs_the_games_data)
{
    struct mock *mock = mock_create();
    setenv(OA_DATA_VARIABLE, scratch_path("nowhere"), 1);
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_NOT_FOUND, "OpenArena is not installed");
}

FSM_TEST(a_team_cannot_be_had_in_a_deathmatch)
{
    struct mock *mock = mock_create();
    mock->options.team = BOT_TEAM_RED;
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_UNSUPPORTED, "deathmatch");
}

static struct mock *team_game(void)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\room\\g_gametype\\3";
    mock->player.tallies[OA_TALLY_TEAM] = OA_TEAM_SPECTATOR;
    mock->options.team = BOT_TEAM_BLUE;
    return mock;
}

FSM_TEST(a_bot_asks_for_its_team_before_its_first_tick)
{
    struct mock *mock = team_game();
    mock->grants_team = true;
    ck_assert_int_eq(mock_join(mock)->seen.self.team, BOT_TEAM_BLUE);
    ck_assert_str_eq(mock_events(mock), "spawned::0");
}

FSM_TEST(a_bot_that_is_kept_a_spectator_gives_up)
{
    struct mock *mock = team_game();
    mock->options.timeout = FSM_SECONDS(1);
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_REFUSED, "has not let us play");
}

FSM_TEST(joining_can_be_cancelled)
{
    struct mock *mock = mock_create();
    mock->options = (bot_join_options){.cancelled = is_set, .user = &(bool){true}};
    ASSERT_JOIN_FAILS(mock, BOT_ERROR_CANCELLED, "stopped waiting");
}

FSM_TEST(waiting_for_a_tick_can_be_cancelled)
{
    struct mock *mock = mock_create();
    bool cancelled = false;
    mock->options = (bot_join_options){.cancelled = is_set, .user = &cancelled};
    mock_join(mock);
    cancelled = true;
    ASSERT_SENSE_FAILS(mock, BOT_ERROR_CANCELLED, "stopped waiting");
}

FSM_TEST(a_server_that_falls_silent_is_given_up)
{
    struct mock *mock = mock_create();
    mock->options.timeout = FSM_SECONDS(1);
    mock_join(mock);
    ASSERT_SENSE_FAILS(mock, BOT_ERROR_TIMEOUT, "nothing of the game for 1 s");
}

FSM_TEST(a_server_that_dies_is_noticed)
{
    struct mock *mock = mock_join(mock_create());
    close(mock->fd);
    ASSERT_SENSE_FAILS(mock, BOT_ERROR_CLOSED, "has stopped");
}

FSM_TEST(a_servers_last_words_are_read_although_its_port_has_closed)
{
    struct mock *mock = mock_join(mock_create());
    mock_tell(mock, "disconnect \"^3Server quit\"");
    mock_send_snapshot(mock);
    close(mock->fd);
    ck_assert_int_eq(mock->connector.act(mock->connector.user, &(bot_command){0}, NULL), BOT_OK);
    ASSERT_SENSE_FAILS(mock, BOT_ERROR_CLOSED, "dropped us: Server quit");
}

FSM_TEST(a_malformed_message_ends_the_game)
{
    struct mock *mock = mock_join(mock_create());
    mock_send_datagram(mock, "\x63\0\0\0\xaa nonsense", 14);
    ASSERT_SENSE_FAILS(mock, BOT_ERROR_PROTOCOL, "sent a malformed message");
}
