// What a confined bot writes to its referee: messages, each of which is used as the referee would.
// A wish plays a tick of a recorded game on the arena.
#include "bot/client/recorder_hooks.h"
#include "bot/client/settings.h"
#include "lab/confine/confined_player.h"
#include "lab/confine/take_bot.h"
#include "tests/fuzz/target.h"

#include <botwright/connectors.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TURN_RATE 100
#define MOST_TICKS 20

struct table {
    bot_client_options options; ///< With the recorder.
    bot_connector connector;
    struct referee referee;
    int ticks; ///< That have begun.
    struct account sum;
};

static void check_line(const bot_line *line, void *user)
{
    (void)user;
    FUZZ_REQUIRE(!memchr(line->text, '\n', line->size));
    json_t *json = json_loadb(line->text, line->size, JSON_DECODE_INT_AS_REAL, NULL);
    FUZZ_REQUIRE(json_is_object(json));
    json_decref(json);
}

static void begin_tick(struct table *table)
{
    bot_recorder *recorder = table->options.recorder;
    bot_observation observation = {0};
    bot_error error;
    if (table->ticks++ == 0) { // Most inputs never need the game, which is slow to open.
        FUZZ_REQUIRE(!bot_connect("arena:tests/arena/sample.map",
                                  &(bot_join_options){.game.opponents = "fight"}, &table->connector,
                                  &error));
    }
    FUZZ_REQUIRE(!table->connector.sense(table->connector.user, &observation, &error));
    FUZZ_REQUIRE(!referee_observe(&table->referee,
                                  hooks_of(recorder)->observe(recorder, &observation), &error));
}

static void take_wish(struct table *table, const struct wish *wish)
{
    if (!table->ticks) {
        begin_tick(table);
    }
    const bot_view *view = &table->referee.memory.view;
    float most_turn = TURN_RATE * (float)fsm_time_seconds(view->time - table->referee.allowed_at);
    bot_command command = referee_allow(&table->referee, wish);
    FUZZ_REQUIRE(bot_vec_length(command.move) < 1.01F && bot_vec_length(command.dodge) < 1.01F);
    FUZZ_REQUIRE(hypotf(bot_angle_wrap(command.facing.yaw - view->self.facing.yaw),
                        command.facing.pitch - view->self.facing.pitch) < most_turn + 0.01F);
    FUZZ_REQUIRE(!command.weapon || view->self.has_weapon[command.weapon]);
    FUZZ_REQUIRE(command.message_count <= BOT_MAX_MESSAGES);
    for (size_t i = 0; i < command.message_count; i++) {
        const bot_event *message = &command.messages[i];
        FUZZ_REQUIRE(message->kind == BOT_EVENT_MESSAGE &&
                     message->other.index == view->self.id.index);
    }
    TELL_RECORDER(table->options.recorder, conclude, &command);
    bot_error error;
    FUZZ_REQUIRE(!table->connector.act(table->connector.user, &command, &error));
    begin_tick(table);
}

static bool take_part(struct table *table, const struct line_part *part)
{
    bool is_of_loading = part->kind == BOT_LINE_HEADER || part->kind == BOT_LINE_MACHINE;
    bool is_due = table->ticks ? part->kind == BOT_LINE_TICK : is_of_loading;
    bool is_sound = is_due && line_part_is_sound(part);
    if (is_sound) {
        recorder_take_part(table->options.recorder, part, &table->options);
    }
    return is_sound;
}

static bool take_account(struct table *table, const struct account *account)
{
    bool is_plausible = account_is_plausible(account);
    FUZZ_REQUIRE(!is_plausible || account_add(&table->sum, account));
    for (size_t i = 0; i < table->sum.measure_count; i++) {
        FUZZ_REQUIRE(isfinite(table->sum.measures[i].value));
    }
    return is_plausible;
}

static void take_findings(const struct taken_message *found)
{
    struct taken_bot taken = {.parameters = json_object(), json_object()};
    taken_bot_note_tunables(&taken, found->tunables, found->tunable_count);
    FUZZ_REQUIRE(!json_dumpf(taken.parameters, fuzz_sink(), 0) &&
                 !json_dumpf(taken.ranges, fuzz_sink(), 0));
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        const struct taken_machine *machine = &found->machines[owner];
        FUZZ_REQUIRE(!blob_copy(machine->image.bytes, machine->image.size,
                                &taken.compiled.machines[owner].image, NULL));
        fputs(machine->path, fuzz_sink());
    }
    taken_bot_free(&taken);
}

/// False if the bot would forfeit for it.
static bool take(struct table *table, enum message_kind kind, const void *record)
{
    switch (kind) {
    case MESSAGE_WISH:
        take_wish(table, record);
        return table->ticks < MOST_TICKS;
    case MESSAGE_LINE_PART:
        return take_part(table, record);
    case MESSAGE_ACCOUNT:
        return take_account(table, record);
    case MESSAGE_TAKEN:
        take_findings(record);
        return true;
    case MESSAGE_DONE:
        return fputs(((const bot_error *)record)->message, fuzz_sink()) >= 0;
    case MESSAGE_WHEREABOUTS:
        return fprintf(fuzz_sink(), "%s.%s", ((const struct forfeit *)record)->state,
                       ((const struct forfeit *)record)->hook) > 0;
    default:
        return false;
    }
}

static void open_table(struct table *table)
{
    *table = (struct table){{.turn_rate = TURN_RATE, .aim_error = 2}};
    bot_error error;
    FUZZ_REQUIRE(!limits_settle(&table->options, &error));
    referee_set_limits(&table->referee, &table->options);
    FUZZ_REQUIRE(!bot_recorder_open(&(bot_recorder_options){.line = check_line},
                                    &table->options.recorder, &error));
}

static void close_table(struct table *table)
{
    FUZZ_REQUIRE(!bot_recorder_close(table->options.recorder, NULL));
    if (table->ticks) {
        table->connector.close(table->connector.user);
    }
    referee_free(&table->referee);
    account_free(&table->sum);
}

static bool run(struct fuzz_input input)
{
    int pipe = open(fuzz_file(input), O_RDONLY);
    struct mailbox mailbox = {0};
    struct table table;
    open_table(&table);
    bool is_sound = true;
    while (is_sound && mailbox_read(&mailbox, pipe) > 0) {
        while (is_sound && mailbox_has_message(&mailbox, MAX_MESSAGE_FROM_BOT)) {
            enum message_kind kind;
            const void *record = mailbox_take(&mailbox, MAX_MESSAGE_FROM_BOT, &kind);
            is_sound = record && take(&table, kind, record);
        }
    }
    close_table(&table);
    free(mailbox.bytes);
    close(pipe);
    return is_sound && mailbox.size == mailbox.used;
}

// Seeds

static void add(struct packet *queue, enum message_kind kind, const void *record)
{
    FUZZ_REQUIRE(message_add(queue, kind, record));
}

static void hand_over(struct packet *queue, void (*keep)(struct fuzz_input seed))
{
    keep((struct fuzz_input){(const uint8_t *)queue->bytes, queue->size});
    queue->size = 0;
}

static struct json_writer text(char *json)
{
    return (struct json_writer){json, strlen(json)};
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    struct packet queue = {0};
    add(&queue, MESSAGE_LINE_PART, &(struct line_part){BOT_LINE_HEADER, text("\"bot\":\"a\"")});
    add(&queue, MESSAGE_LINE_PART, &(struct line_part){BOT_LINE_MACHINE, text("\"of\":\"bot\"")});
    add(&queue, MESSAGE_DONE, &(bot_error){0});
    add(&queue, MESSAGE_WISH, &(struct wish){0});
    add(&queue, MESSAGE_LINE_PART,
        &(struct line_part){BOT_LINE_TICK, text("\"log\":[{}]"), text("1,2"), text("3,0.5")});
    add(&queue, MESSAGE_WISH, &(struct wish){{{1}, {90, 10}, .fire = true}, .turns = true});
    hand_over(&queue, keep);

    add(&queue, MESSAGE_WISH, &(struct wish){{.weapon = 1, .say = "hello", .dodge = {0, 1}}});
    add(&queue, MESSAGE_WISH,
        &(struct wish){{.units = &(bot_unit_command){{1}, BOT_TASK_WALK, .type = "a"},
                        1,
                        &(bot_event){BOT_EVENT_MESSAGE, .name = "topic"},
                        1}});
    hand_over(&queue, keep);

    struct account account = {&(struct state_outcome){"idle", .entries = 1}, 1,
                              &(bot_total){"gain", 2}, 1};
    add(&queue, MESSAGE_ACCOUNT, &account);
    add(&queue, MESSAGE_ACCOUNT, &account);
    add(&queue, MESSAGE_WHEREABOUTS, &(struct forfeit){.state = "idle", .hook = "run"});
    hand_over(&queue, keep);

    add(&queue, MESSAGE_TAKEN,
        &(struct taken_message){{{{"image", 5}}}, &(struct tunable){"knob", 1, 0, 2}, 1});
    hand_over(&queue, keep);
    free(queue.bytes);
}

FUZZ_TARGET(pipe, run, sow, .words = "\"log\": \"self\": \"why\": \\u0000 [] {}")
