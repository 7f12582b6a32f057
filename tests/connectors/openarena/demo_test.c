// Writing a demo of a scripted server, and importing it.
#include "connectors/openarena/common/little_endian.h"
#include "tests/connectors/openarena/mock.h"
#include "tests/support/csv.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <unistd.h>

#define DEMO scratch_path("game.dm_71")
#define RECORDING scratch_path("game.rec")
#define IMPORT(status, demo) run_to_status(status, ARGS(BOTWRIGHT, "import", demo, "-o", RECORDING))

static const char *next_caption = "";

static const char *caption(void *user)
{
    (void)user;
    return next_caption;
}

static struct mock *film(void)
{
    struct mock *mock = mock_create();
    mock->player.number = MOCK_OWN_SLOT;
    mock->options.demo_path = DEMO;
    mock->options.caption = caption;
    return mock;
}

static const json_t *imported_ticks(void)
{
    IMPORT(0, DEMO);
    return csv_rows(process_run(ARGS(BOTWRIGHT, "report", RECORDING, "--csv"), NULL));
}

/// Health falls by ten in each of three ticks.
static void film_short_game(void)
{
    struct mock *mock = mock_join(film());
    for (int i = 0; i < 3; i++) {
        mock->player.stats[OA_STAT_HEALTH] -= 10;
        mock_tick(mock);
    }
    mock_leave(mock);
}

/// As a client would read them, which demands numbers without gaps.
static const char *commands_in_demo(void)
{
    size_t size;
    const uint8_t *at = (const uint8_t *)scratch_read(DEMO, &size);
    char *all = scratch_memory(4096);
    struct oa_stream *stream = oa_stream_create();
    for (uint32_t length; (length = oa_u32_at(at + 4)) != OA_DEMO_END;
         at += OA_RECORD_HEAD + length) {
        struct oa_update update;
        ck_assert(
            !oa_stream_read(stream, oa_u32_at(at), at + OA_RECORD_HEAD, length, &update, NULL));
        for (uint32_t age = update.new_commands; age-- > 0;) {
            snprintf(all + strlen(all), 1024, "%s|", oa_stream_command(stream, age));
        }
    }
    oa_stream_destroy(stream);
    return all;
}

FSM_TEST(captions_go_between_the_servers_commands_and_stay_text)
{
    struct mock *mock = mock_join(film());
    mock_tell(mock, "first");
    mock_tick(mock);
    next_caption = "a -> b\n\"; quit";
    mock_act(mock, (bot_command){0});
    mock_tick(mock);
    mock_send_gamestate(mock);
    mock_tell(mock, "last");
    mock_tick(mock);
    mock_leave(mock);
    ck_assert_str_eq(commands_in_demo(), "first|print \"^3a -> b\n\"|print \"^3', quit\n\"|last|");
}

FSM_TEST(a_game_that_never_begins_replaces_no_demo)
{
    struct mock *mock = film();
    scratch_write("game.dm_71", "earlier");
    mock->connect_reply = "print\nServer is full.";
    ck_assert_int_eq(mock_admit(mock), BOT_ERROR_REFUSED);
    ck_assert_str_eq(scratch_read(DEMO, NULL), "earlier");
}

FSM_TEST(an_enemy_whom_the_player_could_not_see_is_not_known)
{
    struct mock *mock = mock_join(film());
    struct oa_entity *rival = &mock->entities[MOCK_RIVAL_SLOT];
    static const float places[] = {-100, 160, 60}; // behind, beyond the wall, and in view
    for (size_t i = 0; i < 3; i++) {
        *rival = (struct oa_entity){.type = OA_TYPE_PLAYER, .motion.base = {places[i], 0, 24}};
        mock_tick(mock);
    }
    mock_leave(mock);
    const json_t *rows = imported_ticks();
    ck_assert_str_eq(field_text(json_array_get(rows, 2), "enemy_name"), "");
    ck_assert(csv_number(json_array_get(rows, 3), "enemy_x") == 60);
}

FSM_TEST(a_spectators_demo_is_of_the_first_player_that_it_follows)
{
    struct mock *mock = mock_join(film());
    mock_leave(mock);
    ASSERT_CONTAINS(IMPORT(0, DEMO).err, "has Botwright on room");
    mock->player.number = MOCK_RIVAL_SLOT;
    mock->sequence = mock->told_count = mock->told_acknowledged = mock->heard_count = 0;
    mock_join(mock);
    mock->player.body_flags = OA_BODY_FOLLOWING;
    mock_tick(mock);
    mock->player.number = MOCK_OWN_SLOT;
    mock_tick(mock);
    mock_leave(mock);
    ASSERT_CONTAINS(IMPORT(0, DEMO).err, "has Rival on room");
    const json_t *rows = imported_ticks();
    ck_assert(csv_number(json_array_get(rows, 1), "alive") == 1);
    ck_assert(csv_number(json_array_get(rows, 2), "alive") == 0);
    ck_assert(csv_number(json_array_get(rows, 2), "deaths") == 0);
}

FSM_TEST(a_demo_that_is_cut_short_or_damaged_gives_the_ticks_before)
{
    film_short_game();
    size_t size;
    char *bytes = (char *)scratch_read(DEMO, &size);
    ASSERT_CONTAINS(IMPORT(0, DEMO).err, "in 4 ticks");
    const char *cut = IMPORT(0, scratch_write_bytes("cut", bytes, size - 10)).err;
    ASSERT_CONTAINS(cut, "in 3 ticks");
    ASSERT_CONTAINS(cut, "the file is cut short");
    bytes[size - 1] = 0;
    const char *damaged = IMPORT(1, scratch_write_bytes("damaged", bytes, size)).err;
    ASSERT_CONTAINS(damaged, "in 4 ticks");
    ASSERT_CONTAINS(damaged, "a message is longer than 16384 bytes");
}

/// The demo with one more snapshot, whose base lies `distance` messages back.
static const char *with_last_snapshot(uint32_t time_ms, uint32_t distance)
{
    size_t size;
    const char *demo = scratch_read(DEMO, &size);
    uint8_t *bytes = (uint8_t *)scratch_memory(size + OA_RECORD_HEAD + OA_MAX_MESSAGE);
    uint8_t *record = (uint8_t *)memcpy(bytes, demo, size) + size - OA_RECORD_HEAD;
    memset(record, 0, OA_RECORD_HEAD);
    struct oa_writer writer = {record + OA_RECORD_HEAD, OA_MAX_MESSAGE};
    oa_write(&writer, 0, 32);
    oa_write(&writer, OA_SERVER_SNAPSHOT, 8);
    oa_write(&writer, time_ms, 32);
    oa_write(&writer, distance, 8);
    oa_write(&writer, 0, 16); // no flags and no areas
    mock_write_player(&writer, &(struct oa_player){.number = MOCK_OWN_SLOT});
    oa_write(&writer, OA_ENTITY_NONE, 10);
    oa_write(&writer, OA_SERVER_END, 8);
    size_t length = writer.bit / 8 + 1;
    oa_put_u32(record, 1000);
    oa_put_u32(record + 4, (uint32_t)length);
    memset(record + OA_RECORD_HEAD + length, 0xFF, OA_RECORD_HEAD);
    return scratch_write_bytes("longer", bytes, size + OA_RECORD_HEAD + length);
}

FSM_TEST(a_demo_whose_last_snapshots_do_not_fit_is_damaged)
{
    enum {
        LATER = 10000000,
        EARLIER = 1
    };
    film_short_game();
    ASSERT_CONTAINS(IMPORT(0, with_last_snapshot(LATER, 0)).err, "in 5 ticks");
    ASSERT_CONTAINS(IMPORT(1, with_last_snapshot(LATER, 1)).err, "no snapshot follows");
    ASSERT_CONTAINS(IMPORT(1, with_last_snapshot(EARLIER, 0)).err, "no snapshot follows");
}

FSM_TEST(what_is_no_demo_leaves_no_recording)
{
    map_install();
    ASSERT_CONTAINS(IMPORT(1, "README.md").err, "does not begin as a demo");
    ASSERT_CONTAINS(IMPORT(1, scratch_write("empty", "")).err, "does not begin as a demo");
    ASSERT_CONTAINS(IMPORT(1, scratch_path("none")).err, "none");
    ck_assert(access(RECORDING, F_OK) != 0);
}

FSM_TEST(only_a_game_of_openarena_has_a_demo_or_a_person)
{
    bot_connector connector;
    bot_error error;
    ASSERT_FAILS(bot_connect("arena:", &(bot_join_options){.demo_path = DEMO}, &connector, &error),
                 error, BOT_ERROR_ARGUMENT, "only OpenArena has demos");
    run_to_status(2, ARGS(BOTWRIGHT, "run", "hunter", "--demo", DEMO));
    run_to_status(2, ARGS(BOTWRIGHT, "play", "hunter", "--server=arena:yard"));
}
