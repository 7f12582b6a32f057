// The bot library and the connectors, in a host program that has adopted a locale with decimal
// commas. The mocks of OpenArena and 0 A.D. have such tests in their own suites.
#include "tests/support/locale.h"
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"

#include <botwright/bot/rig.h>
#include <botwright/server.h>

#include <string.h>

extern const bot_plugin bot_exported;

static bot_error error;

#define MUST(call) ck_assert_msg((call) == BOT_OK, "%s", error.message)

static void discard(const bot_log_line *line, void *user)
{
    (void)line, (void)user;
}

/// The recording of the linguist's first second, which is also left in "game.rec".
static const char *play(const char *url)
{
    const char *path = scratch_path(strncmp(url, "replay:", 7) == 0 ? "replay.rec" : "game.rec");
    bot_client_options options = {.log = discard};
    bot_connector connector;
    bot_client *client;
    MUST(bot_recorder_open(&(bot_recorder_options){path}, &options.recorder, &error));
    MUST(bot_client_create(bot_exported.bot, &options, &client, &error));
    MUST(bot_connect(url, NULL, &connector, &error));
    MUST(bot_client_play(client, &connector, FSM_SECONDS(1), &error));
    bot_client_destroy(client);
    connector.close(connector.user);
    MUST(bot_recorder_close(options.recorder, &error));
    return transcript_of(path).text;
}

static const char *play_served(bot_protocol protocol)
{
    bot_server *server;
    MUST(bot_server_create("yard", &(bot_server_options){.patience = FSM_SECONDS(1000)}, &server,
                           &error));
    MUST(bot_server_listen(server, protocol, 0, &error));
    const char *recording = play(bot_server_url(server, protocol));
    bot_server_destroy(server);
    return recording;
}

static void expect_alike(const char *plain, const char *foreign)
{
    ck_assert_msg(strcmp(plain, foreign) == 0, "the recordings differ");
    ASSERT_CONTAINS(foreign, "striding 70.50");
    ASSERT_CONTAINS(foreign, "fatigue is 0.125");
    ASSERT_CONTAINS(foreign, "mood 0.1, needs > 0.75");
    ASSERT_CONTAINS(foreign, "\"say\":\"1.5\"");
    expect_commas();
}

FSM_TEST(a_game_is_recorded_and_replayed_alike)
{
    const char *plain = play("arena:yard");
    const char *plain_replay = play(replay_url(scratch_path("game.rec")));
    locale_adopt(GERMAN);
    expect_alike(plain, play("arena:yard"));
    expect_alike(plain_replay, play(replay_url(scratch_path("game.rec"))));
}

static void expect_served_alike(bot_protocol protocol)
{
    const char *plain = play_served(protocol);
    locale_adopt(GERMAN);
    expect_alike(plain, play_served(protocol));
}

FSM_TEST(a_game_over_http_goes_alike)
{
    expect_served_alike(BOT_PROTOCOL_HTTP);
}

FSM_TEST(a_game_over_gamebots_goes_alike)
{
    expect_served_alike(BOT_PROTOCOL_GAMEBOTS);
}

FSM_TEST(an_error_has_points)
{
    locale_adopt(GERMAN);
    bot_client *client;
    bot_client_options options = {.settings = &(bot_setting){"stride", 0.25}, .setting_count = 1};
    ck_assert_int_eq(bot_client_create(bot_exported.bot, &options, &client, &error),
                     BOT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "from 0.5 to 99.5, not 0.25");
    expect_commas();
}

static void note_message(const fsm_tick *tick, void *user)
{
    bot_text_copy(user, BOT_TEXT_SIZE, tick->event->data);
}

static char message_data[BOT_TEXT_SIZE];

static void build_listener(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){"listen"});
    fsm_builder_set_initial(builder, "listen");
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"listen", .event = "message",
                                                     .action = note_message, .user = message_data});
}

FSM_TEST(a_message_is_json_and_a_weapon_is_found_in_any_case)
{
    static const bot_def listener = {"listener", .build = build_listener};
    locale_adopt(TURKISH);
    bot_rig *rig = bot_rig_create(&listener, NULL);
    int rifle = bot_rig_add_weapon(rig, &(bot_weapon){BOT_WEAPON_HITSCAN, .name = "rifle"}, 1);
    bot_rig_add_message(rig, NULL, &(bot_message){"here", {0.1F, -2.5F, 3}});
    bot_rig_step(rig);
    ASSERT_CONTAINS(message_data, "{\"x\":0.1,\"y\":-2.5,\"z\":3}");
    ck_assert_int_eq(bot_find_weapon(rig->me, "RIFLE"), rifle);
    bot_rig_destroy(rig);
}

/// So that no such call creeps in where no test above would meet it.
FSM_TEST(the_libraries_neither_set_the_locale_nor_read_numbers_or_case_by_it)
{
    struct process names =
        process_run(ARGS("nm", "-uj", BUILD_DIR "/libbotwright.a", BUILD_DIR "/libbotwright-fsm.a",
                         BUILD_DIR "/libbotwright-formats.a"),
                    NULL);
    ASSERT_CONTAINS(names.out, "\nuselocale\n");
    const char *barred[] = {"setlocale", "atof", "strcasecmp", "strncasecmp", "strcoll"};
    for (char *name = strtok((char *)names.out, "\n"); name; name = strtok(NULL, "\n")) {
        for (size_t i = 0; i < sizeof barred / sizeof *barred; i++) {
            ck_assert_str_ne(name, barred[i]);
        }
    }
    // Two helpers call strtod(), so other callers show only in the source.
    struct process callers =
        process_run(ARGS("grep", "-rlE", "--include=*.[ch]", "--exclude=numeral.h",
                         "\\<strtod\\([^)]", "base", "fsm", "os", "bot", "arena", "connectors"),
                    NULL);
    ck_assert_str_eq(callers.out, "base/c_locale.h\n");
}
