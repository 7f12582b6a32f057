// The recorder: which lines are written when, and how they reach the disk.
#include "base/array.h"
#include "bot/client/recorder_hooks.h"
#include "bot/errors.h"
#include "bot/recording/gzip_output.h"
#include "bot/recording/line_parts.h"
#include "bot/recording/write_lines.h"
#include "bot/wire/json_writer.h"

#include <botwright/fsm/image.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BETWEEN_KEYS FSM_SECONDS(8) // the format promises 10, however ticks are spaced

struct bot_recorder {
    struct recorder_hooks hooks;
    void (*show)(const bot_line *line, void *user);
    void (*pass_on)(const struct line_part *part, void *user); ///< If it has only the bot's side.
    void *user;
    char *path, *source, *url, *name, *machine_file, *unit_machine_file, *game;
    struct gzip_output output;
    bot_error failure; ///< The recorder's own.
    bot_error ending;  ///< The one that ended the game, if one did.

    struct agent *agent; ///< NULL if it has only the referee's side.
    const bot_def *bot;
    size_t first_settings, known_settings; ///< How many it had at the start, and at the last tick.
    bool has_header;
    struct tick_writer writer;
    bool is_in_tick;
    bool wants_key;
    unsigned reloads;
    fsm_time key_at;

    bot_observation observation; ///< The latest, with `noting_level` for its level.
    bot_level level;             ///< As the connector gave it.
    bot_level noting_level;      ///< A copy whose `locate` and `trace` note their answers.
};

static bool is_recording(const bot_recorder *recorder)
{
    return recorder->failure.status == BOT_OK;
}

static void fail(bot_recorder *recorder, bot_status status, const char *cause)
{
    if (is_recording(recorder)) {
        bot_fail(&recorder->failure, status, "cannot write the recording%s%s: %s",
                 recorder->path ? " " : "", recorder->path ? recorder->path : "", cause);
    }
}

static void check_output(bot_recorder *recorder, bool succeeded)
{
    if (!succeeded) {
        fail(recorder, BOT_ERROR_SYSTEM, strerror(errno));
    }
}

// Lines

static void flush(bot_recorder *recorder, enum flush how)
{
    if (is_recording(recorder)) {
        check_output(recorder, output_flush(&recorder->output, how));
    }
}

static struct json_writer *begin_line(bot_recorder *recorder, const char *type)
{
    struct json_writer *line = &recorder->writer.line;
    line->size = 0;
    json_write_open(line, '{');
    json_write_key(line, "type");
    json_write_text(line, type);
    return line;
}

static void end_line(bot_recorder *recorder, bot_line_kind kind)
{
    struct json_writer *line = &recorder->writer.line;
    json_write_raw(line, "}\n", 2);
    if (line->has_failed) {
        fail(recorder, BOT_ERROR_MEMORY, "out of memory");
    } else if (line->size > BOT_MAX_RECORDING_LINE) {
        fail(recorder, BOT_ERROR_FORMAT, "a line would pass the limit of 64 MiB");
    }
    if (!is_recording(recorder)) {
        return;
    }
    check_output(recorder, output_write(&recorder->output, line->text, line->size));
    if (recorder->show) {
        bool is_tick = kind == BOT_LINE_TICK;
        line->text[line->size - 1] = '\0';
        recorder->show(&(bot_line){kind, line->text, line->size - 1,
                                   is_tick ? recorder->observation.time : 0,
                                   is_tick && recorder->writer.is_key},
                       recorder->user);
    }
}

static void write_text(struct json_writer *line, const char *key, const char *text)
{
    json_write_key(line, key);
    json_write_text(line, text ? text : "");
}

static bool was_set(const bot_client_options *options, const char *name)
{
    for (size_t i = 0; i < options->setting_count; i++) {
        if (strcmp(options->settings[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void write_parameters(struct json_writer *line, const struct agent *agent,
                             const bot_def *bot, bool only_those_set)
{
    json_write_key(line, only_those_set ? "settings" : "parameters");
    json_write_open(line, '{');
    const fsm_machine *own = fsm_exec_machine(agent->public.exec);
    bot_param param;
    for (size_t i = 0; (param = bot_tunable(bot, own, agent->unit_executors.machine, i)).name;
         i++) {
        float value = param.initial;
        if (bot_tunable(bot, NULL, NULL, i).name) { // It is no constant.
            memcpy(&value, (const char *)agent->public.context + param.offset, sizeof value);
        }
        if (!only_those_set || was_set(&agent->options, param.name)) {
            json_write_escaped_key(line, param.name);
            json_write_float(line, value);
        }
    }
    json_write_close(line, '}');
}

/// The settings that have come since the start, each with its latest value.
static void write_changes(struct json_writer *line, const bot_recorder *recorder)
{
    const bot_setting *settings = recorder->agent->options.settings;
    size_t mark = json_write_key(line, "changed");
    json_write_open(line, '{');
    for (size_t i = recorder->first_settings; i < recorder->known_settings; i++) {
        bot_client_options later = {.settings = &settings[i + 1],
                                    .setting_count = recorder->known_settings - i - 1};
        if (!was_set(&later, settings[i].name)) {
            json_write_escaped_key(line, settings[i].name);
            json_write_float(line, (float)settings[i].value);
        }
    }
    json_write_close(line, '}');
    json_drop_if_empty(line, mark);
}

static void write_header(bot_recorder *recorder, const struct json_writer *bots_keys,
                         const bot_client_options *options)
{
    char seed[sizeof "18446744073709551615"];
    snprintf(seed, sizeof seed, "%" PRIu64, options->seed);
    struct json_writer *line = begin_line(recorder, "header");
    write_text(line, "format", "botwright-recording");
    json_write_key(line, "version");
    json_write_int(line, BOT_RECORDING_VERSION);
    json_write_all(line, bots_keys);
    write_text(line, "source", recorder->source);
    write_text(line, "url", recorder->url);
    write_text(line, "name", recorder->name);
    write_text(line, "seed", seed);
    write_text(line, "machine_file", recorder->machine_file);
    write_text(line, "unit_machine_file", recorder->unit_machine_file);
    json_write_key(line, "off");
    json_write_open(line, '[');
    for (const char *const *off = options->switched_off; off && *off; off++) {
        json_write_text(line, *off);
    }
    json_write_close(line, ']');
    json_write_key(line, "field_of_view");
    json_write_float(line, options->field_of_view);
    json_write_key(line, "turn_rate");
    json_write_float(line, options->turn_rate);
    json_write_key(line, "memory");
    json_write_time(line, options->memory);
    json_write_key(line, "reaction");
    json_write_time(line, options->reaction);
    json_write_key(line, "aim_error");
    json_write_float(line, options->aim_error);
    json_write_key(line, "is_deaf");
    json_write_bool(line, options->is_deaf);
    if (recorder->game) {
        json_write_key(line, "game");
        json_write_raw(line, recorder->game, strlen(recorder->game));
    }
    end_line(recorder, BOT_LINE_HEADER);
    recorder->has_header = true;
}

bool recorder_is_bots_key(const char *key)
{
    // clang-format off
    static const char *const keys[] = {
        "bot", "parameters", "settings", // of the header
        "of", "image", "whole_image", "parameter_types", "states", "transitions", "remade", // of a machine
        "heard", "known_players", "heard_players", "known_items", "items_in_sight", "items_gone",
        "item_timers", "known_projectiles", "units_in_sight", "path", "orders", "owners", "log",
        "entered", "values", "why", "requests", "fired", "minds", "changed", "known_flags",
    };
    // clang-format on
    size_t i = 0;
    while (i < COUNT_OF(keys) && strcmp(keys[i], key) != 0) {
        i++;
    }
    return i < COUNT_OF(keys);
}

void recorder_take_part(bot_recorder *recorder, const struct line_part *part,
                        const bot_client_options *options)
{
    struct tick_writer *writer = &recorder->writer;
    if (part->kind == BOT_LINE_HEADER) {
        write_header(recorder, &part->keys, options);
    } else if (part->kind == BOT_LINE_MACHINE) {
        json_write_all(begin_line(recorder, "machine"), &part->keys);
        end_line(recorder, BOT_LINE_MACHINE);
    } else if (recorder->is_in_tick) {
        json_write_all(&writer->line, &part->keys);
        json_write_all(&writer->located, &part->located);
        json_write_all(&writer->traced, &part->traced);
    }
}

/// Gives the keys that the bot's side has written to the referee's.
static void hand_over(bot_recorder *recorder, bot_line_kind kind)
{
    struct tick_writer *writer = &recorder->writer;
    if (recorder->pass_on) {
        recorder->pass_on(&(struct line_part){kind, writer->own, writer->located, writer->traced},
                          recorder->user);
        writer->located.size = writer->traced.size = 0;
    } else {
        recorder_take_part(recorder, &(struct line_part){kind, writer->own},
                           &recorder->agent->options);
    }
    writer->own.size = 0;
}

static void write_machine(bot_recorder *recorder, const char *of, const fsm_machine *machine,
                          const fsm_machine *whole)
{
    struct json_writer *line = &recorder->writer.own;
    encode_machine(line, of, machine);
    if (whole != machine) {
        size_t size;
        const void *image = fsm_machine_image(whole, &size);
        json_write_key(line, "whole_image");
        json_write_base64(line, image, size);
    }
    hand_over(recorder, BOT_LINE_MACHINE);
    recorder->wants_key = true;
}

static void begin_tick_line(bot_recorder *recorder, const bot_observation *observation,
                            bool is_new_level, bool has_level_changed)
{
    struct tick_writer *writer = &recorder->writer;
    if (is_new_level) {
        encode_level(begin_line(recorder, "level"), &recorder->level);
        end_line(recorder, BOT_LINE_LEVEL);
    }
    if (writer->is_key) {
        flush(recorder, FLUSH_MEMBER);
    }
    begin_line(recorder, "tick");
    tick_write_observation(writer, observation,
                           has_level_changed && !is_new_level ? observation->level : NULL);
    if (writer->is_key && recorder->reloads) {
        json_write_key(&writer->line, "reloads");
        json_write_int(&writer->line, recorder->reloads);
    }
}

static void write_end(bot_recorder *recorder)
{
    struct json_writer *line = begin_line(recorder, "end");
    json_write_key(line, "t");
    json_write_time(line, recorder->observation.time);
    write_text(line, "result", bot_result_name(recorder->observation.result));
    if (recorder->ending.status != BOT_OK) {
        write_text(line, "error", recorder->ending.message);
    }
    end_line(recorder, BOT_LINE_END);
}

// Questions about the map

static uint32_t locate(const void *user, bot_vec point)
{
    bot_recorder *recorder = (bot_recorder *)user;
    uint32_t node = recorder->level.locate(recorder->level.user, point);
    if (recorder->is_in_tick) {
        json_write_int(&recorder->writer.located, wire_question_key(&point, sizeof point));
        json_write_int(&recorder->writer.located, node);
    }
    return node;
}

static float trace(const void *user, bot_vec from, bot_vec to)
{
    bot_recorder *recorder = (bot_recorder *)user;
    float share = recorder->level.trace(recorder->level.user, from, to);
    if (recorder->is_in_tick) {
        bot_vec ends[] = {from, to};
        json_write_int(&recorder->writer.traced, wire_question_key(ends, sizeof ends));
        json_write_float(&recorder->writer.traced, share);
    }
    return share;
}

/// Returns whether the level is other than it was.
static bool wrap_level(bot_recorder *recorder, const bot_level *level)
{
    // NOLINTNEXTLINE(*-suspicious-memory-comparison): to see a change where none is does no harm
    if (memcmp(&recorder->level, level, sizeof *level) == 0) {
        return false;
    }
    memcpy(&recorder->level, level, sizeof *level);
    recorder->noting_level = *level;
    recorder->noting_level.locate = level->locate ? locate : NULL;
    recorder->noting_level.trace = level->trace ? trace : NULL;
    recorder->noting_level.user = recorder;
    return true;
}

// What the client tells

static bot_status attach(bot_recorder *recorder, struct agent *agent, const bot_def *bot,
                         bot_error *error)
{
    if (recorder->has_header) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a recorder can serve only one client");
    }
    recorder->agent = agent;
    if (!bot) {
        write_text(&recorder->writer.own, "bot", recorder->name);
        hand_over(recorder, BOT_LINE_HEADER);
        return BOT_OK;
    }
    recorder->bot = bot;
    recorder->first_settings = recorder->known_settings = agent->options.setting_count;
    executor_notes_watch(&recorder->writer.notes, agent->public.exec);
    write_text(&recorder->writer.own, "bot", bot->name);
    write_parameters(&recorder->writer.own, agent, bot, false);
    write_parameters(&recorder->writer.own, agent, bot, true);
    hand_over(recorder, BOT_LINE_HEADER);
    write_machine(recorder, "bot", fsm_exec_machine(agent->public.exec), agent->whole_machine);
    if (agent->unit_executors.machine) {
        write_machine(recorder, "units", agent->unit_executors.machine, agent->whole_unit_machine);
    }
    return BOT_OK;
}

static void finish_tick(bot_recorder *recorder, const bot_command *command)
{
    if (!recorder->is_in_tick) {
        return;
    }
    if (recorder->agent) {
        bool may_differ = recorder->reloads || recorder->known_settings > recorder->first_settings;
        if (recorder->writer.is_key && may_differ) {
            write_parameters(&recorder->writer.own, recorder->agent, recorder->bot, false);
            write_changes(&recorder->writer.own, recorder);
        }
        tick_write_bots_side(&recorder->writer, recorder->agent, command);
        hand_over(recorder, BOT_LINE_TICK);
    }
    recorder->is_in_tick = false;
    if (!recorder->pass_on) {
        tick_finish(&recorder->writer, command);
        end_line(recorder, BOT_LINE_TICK);
        flush(recorder, FLUSH_TEXT); // After a crash, the last ticks are the ones that matter.
    }
}

static void forget_notes(struct unit_executor *executor)
{
    if (executor->notes) {
        fsm_exec_remove_observer(executor->public.exec, &executor->notes->observer);
        executor_notes_free(executor->notes);
        free(executor->notes);
        executor->notes = NULL;
    }
}

/// After a failure, or notes would pile up that no line takes.
static void stop_watching(bot_recorder *recorder)
{
    const struct agent_list *list = &recorder->agent->unit_executors.list;
    fsm_exec_remove_observer(recorder->agent->public.exec, &recorder->writer.notes.observer);
    for (size_t i = 0; i < list->count; i++) {
        forget_notes(executor_of(list->units[i]));
    }
}

static const bot_observation *observe(bot_recorder *recorder, const bot_observation *observation)
{
    finish_tick(recorder, NULL);
    if (is_recording(recorder)) {
        check_output(recorder, output_start(&recorder->output));
    }
    bool is_new_round =
        !recorder->observation.level || observation->round != recorder->observation.round;
    bool is_new_level = is_new_round || observation->level->links != recorder->level.links;
    bool has_changed = wrap_level(recorder, observation->level);
    recorder->observation = *observation;
    recorder->observation.level = &recorder->noting_level;
    if (recorder->agent && recorder->agent->options.setting_count != recorder->known_settings) {
        recorder->known_settings = recorder->agent->options.setting_count;
        recorder->wants_key = true;
    }
    bool is_key =
        recorder->wants_key || is_new_level || observation->time - recorder->key_at >= BETWEEN_KEYS;
    recorder->wants_key = false;
    recorder->key_at = is_key ? observation->time : recorder->key_at;
    tick_begin(&recorder->writer, is_key);
    if (is_recording(recorder) && !recorder->pass_on) {
        begin_tick_line(recorder, observation, is_new_level, has_changed);
    }
    recorder->is_in_tick = is_recording(recorder);
    if (!recorder->is_in_tick && recorder->agent && recorder->agent->public.exec) {
        stop_watching(recorder);
    }
    return &recorder->observation;
}

static void failed(bot_recorder *recorder, const bot_error *error)
{
    recorder->ending = *error;
}

static void reloaded(bot_recorder *recorder, const fsm_machine *machine)
{
    finish_tick(recorder, NULL);
    write_machine(recorder, "bot", machine, recorder->agent->whole_machine);
    recorder->reloads++;
}

static void remade(bot_recorder *recorder, const fsm_machine *machine)
{
    finish_tick(recorder, NULL);
    json_write_key(&recorder->writer.own, "remade");
    json_write_bool(&recorder->writer.own, true);
    reloaded(recorder, machine);
}

static void note_log(bot_recorder *recorder, const bot_log_line *line)
{
    if (is_recording(recorder)) {
        tick_note_log(&recorder->writer, line);
    }
}

static void unit_joined(bot_recorder *recorder, struct unit_executor *executor)
{
    executor->notes = is_recording(recorder) ? calloc(1, sizeof *executor->notes) : NULL;
    if (executor->notes) {
        executor_notes_watch(executor->notes, executor->public.exec);
    } else {
        fail(recorder, BOT_ERROR_MEMORY, "out of memory");
    }
}

static void unit_left(bot_recorder *recorder, struct unit_executor *executor)
{
    forget_notes(executor);
    if (is_recording(recorder)) {
        tick_note_leaving(&recorder->writer, executor->last_seen.id);
    }
}

void recorder_pass_parts_on(bot_recorder *recorder,
                            void (*pass_on)(const struct line_part *part, void *user))
{
    recorder->pass_on = pass_on;
}

// The public side

static char *copy_of(const char *text, bool *ok)
{
    char *copy = text ? strdup(text) : NULL;
    *ok = *ok && (copy || !text);
    return copy;
}

bot_status bot_recorder_open(const bot_recorder_options *options, bot_recorder **recorder,
                             bot_error *error)
{
    bot_recorder *made = *recorder = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory(error);
    }
    bool ok = true;
    made->hooks = (struct recorder_hooks){attach, observe,  finish_tick, failed,   reloaded,
                                          remade, note_log, unit_joined, unit_left};
    made->show = options->line;
    made->user = options->user;
    made->path = copy_of(options->path, &ok);
    made->source = copy_of(options->source, &ok);
    made->url = copy_of(options->url, &ok);
    made->name = copy_of(options->name, &ok);
    made->machine_file = copy_of(options->machine_file, &ok);
    made->unit_machine_file = copy_of(options->unit_machine_file, &ok);
    made->game = copy_of(options->game, &ok);
    if (!ok) {
        fail(made, BOT_ERROR_MEMORY, "out of memory");
    } else if (made->path) {
        check_output(made, output_open(&made->output, made->path));
    }
    if (is_recording(made)) {
        return BOT_OK;
    }
    *recorder = NULL;
    return bot_recorder_close(made, error);
}

bot_status bot_recorder_check(const bot_recorder *recorder, bot_error *error)
{
    if (error && !is_recording(recorder)) {
        *error = recorder->failure;
    }
    return recorder->failure.status;
}

bot_status bot_recorder_close(bot_recorder *recorder, bot_error *error)
{
    if (!recorder) {
        return BOT_OK;
    }
    if (recorder->has_header) {
        write_end(recorder);
    }
    check_output(recorder, output_close(&recorder->output));
    bot_status status = bot_recorder_check(recorder, error);
    tick_writer_free(&recorder->writer);
    free(recorder->path);
    free(recorder->source);
    free(recorder->url);
    free(recorder->name);
    free(recorder->machine_file);
    free(recorder->unit_machine_file);
    free(recorder->game);
    free(recorder);
    return status;
}
