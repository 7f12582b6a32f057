// A bot at each of the library's limits, and one beyond.
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/bot/rig.h>

#include <string.h>

static size_t amount;
static const char *warnings = "";

static void keep_warning(const bot_log_line *line, void *user)
{
    (void)user;
    warnings = text_format("%s%s\n", warnings, line->text);
}

static bot_rig *rig_up(const bot_def *bot, const fsm_behaviour *state)
{
    return bot_rig_create_with(&(bot_rig_options){bot, state, .client.log = keep_warning});
}

static fsm_outcome idle(const fsm_tick *tick, void *data)
{
    (void)tick, (void)data;
    return FSM_CONTINUE;
}

static const fsm_behaviour idling = {"idle", .run = idle};

FSM_TEST(eight_lines_of_chat_wait_at_most)
{
    bot_rig *rig = rig_up(NULL, &idling);
    bot_rig_step(rig);
    for (int line = 1; line <= 8 + 1; line++) {
        bot_say(rig->me, "%d", line);
    }
    ck_assert_str_eq(warnings, "too much to say at once; dropped \"9\"\n");
    bot_rig_destroy(rig);
}

static fsm_outcome tell_at_length(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_tell_team(tick->context, &(bot_message){text_pad("", 'x', 63 + amount),
                                                .text = text_pad("", 'x', 255 + amount)});
    return FSM_CONTINUE;
}

FSM_TEST(a_name_is_cut_to_63_bytes_a_text_to_255_and_an_error_to_511)
{
    static const fsm_behaviour telling = {"tell", .run = tell_at_length};
    bot_rig *rig = rig_up(NULL, &telling);
    for (amount = 0; amount <= 1; amount++) {
        bot_error error;
        bot_rig_step(rig);
        bot_fail(&error, BOT_ERROR_ARGUMENT, "%s", text_pad("", 'x', 511 + amount));
        ck_assert_uint_eq(strlen(rig->messages->name), 63);
        ck_assert_uint_eq(strlen(rig->messages->text), 255);
        ck_assert_uint_eq(strlen(error.message), 511);
    }
    bot_rig_destroy(rig);
}

static void train(bot_unit_agent *me)
{
    for (size_t i = 0; i < amount; i++) {
        bot_unit_train(me, "archer", 1);
    }
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){"idle"});
    fsm_builder_set_initial(builder, "idle");
}

FSM_TEST(a_tick_has_256_orders_to_train_at_most)
{
    static const bot_unit_def trainers = {.build = build, .sense = train};
    static const bot_def chief = {"chief", .units = &trainers};
    bot_rig *rig = rig_up(&chief, NULL);
    bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0});
    for (amount = 256; amount <= 257; amount++) {
        ck_assert_str_eq(warnings, "");
        bot_rig_step(rig);
        ck_assert_uint_eq(rig->command_count, 256);
    }
    ASSERT_CONTAINS(warnings, "more than 256 orders to train");
    bot_rig_destroy(rig);
}

static bot_status create_with(const char *name, double value, bot_error *error)
{
    static const bot_def bot = {"bot", .build = build};
    bot_client *client = NULL;
    bot_client_options options = {.settings = &(bot_setting){name, value}, .setting_count = 1};
    bot_status status = bot_client_create(&bot, &options, &client, error);
    bot_client_destroy(client);
    return status;
}

FSM_TEST(each_handicap_has_its_range)
{
    static const struct {
        const char *name;
        double least, most;
    } ranges[] = {{"limit.view", 1, 360},
                  {"limit.turn", 1, 1000000},
                  {"limit.reaction", 0, 2},
                  {"limit.aim_error", 0, 90}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        bot_error error;
        ck_assert_int_eq(create_with(ranges[i].name, ranges[i].least, NULL), BOT_OK);
        ck_assert_int_eq(create_with(ranges[i].name, ranges[i].most, NULL), BOT_OK);
        ck_assert(create_with(ranges[i].name, ranges[i].least - 0.001, NULL));
        ck_assert(create_with(ranges[i].name, ranges[i].most + 0.001, &error));
        ASSERT_CONTAINS(error.message, text_format("%s must be from", ranges[i].name));
    }
}

/// The size of the line after the header, or 0 if it is refused.
static size_t read_line_of(size_t size, bot_error *flaw)
{
    static const char header[] =
        "{\"type\":\"header\",\"format\":\"botwright-recording\",\"version\":1}\n";
    size_t whole = strlen(header) + size + 1;
    char *text = (char *)text_pad(text_format("%s{\"type\":\"padding\"", header), ' ', whole);
    text[whole - 2] = '}';
    text[whole - 1] = '\n';
    bot_recording *recording;
    bot_line line;
    ck_assert(!bot_recording_open(scratch_write_bytes("long.rec", text, whole), &recording, NULL));
    ck_assert(bot_recording_next(recording, &line));
    size_t read = bot_recording_next(recording, &line) ? line.size : 0;
    bot_recording_flaw(recording, flaw);
    bot_recording_close(recording);
    return read;
}

FSM_TEST(a_line_of_a_recording_has_64_mib_at_most)
{
    bot_error flaw;
    ck_assert_uint_eq(read_line_of(64 * MIB, &flaw), 64 * MIB);
    ck_assert_uint_eq(read_line_of(64 * MIB + 1, &flaw), 0);
    ASSERT_CONTAINS(flaw.message, "the line passes the limit of 64 MiB");
}

/// One more would fail the test.
FSM_TEST(a_rig_holds_64_of_each_thing)
{
    bot_rig *rig = rig_up(NULL, &idling);
    for (int i = 0; i < 64; i++) {
        bot_rig_add_player(rig, "Ada", (bot_vec){100, 0, 0});
        bot_rig_add_item(rig, BOT_ITEM_HEALTH, (bot_vec){100, 0, 0});
    }
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->me->view->player_count, 64);
    ck_assert_uint_eq(rig->me->view->item_count, 64);
    bot_rig_destroy(rig);
}
