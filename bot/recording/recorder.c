// The recorder: which lines are written when, and how they reach the disk.
#include "bot/client/recorder_hooks.h"
#include "bot/errors.h"
#include "bot/recording/encode.h"
#include "bot/recording/sink.h"
#include "bot/recording/tick.h"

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
    void *user;
    char *path, *source, *url, *name, *machine_file, *unit_machine_file;
    struct sink sink;
    bot_error failure; ///< Our own.
    bot_error ending;  ///< The one that ended the game, if one did.

    struct agent *agent;
    bool has_header;
    struct tick_writer writer;
    bool is_in_tick;
    bool wants_key;
    unsigned reloads;
    fsm_time key_at;

    bot_observation observation; ///< The latest, with `tapped` for its level.
    bot_level level;             ///< As the connector gave it.
    bot_level tapped;            ///< The same, but for asking through us.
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

static void check_sink(bot_recorder *recorder, bool succeeded)
{
    if (!succeeded) {
        fail(recorder, BOT_ERROR_SYSTEM, strerror(errno));
    }
}

// Lines

static void flush(bot_recorder *recorder, int how)
{
    if (is_recording(recorder)) {
        check_sink(recorder, sink_flush(&recorder->sink, how));
    }
}

static struct sheet *begin_line(bot_recorder *recorder, const char *type)
{
    struct sheet *line = &recorder->writer.line;
    line->size = 0;
    sheet_open(line, '{');
    sheet_key(line, "type");
    sheet_text(line, type);
    return line;
}

static void end_line(bot_recorder *recorder, bot_line_kind kind)
{
    struct sheet *line = &recorder->writer.line;
    sheet_add(line, "}\n", 2);
    if (line->is_spoilt) {
        fail(recorder, BOT_ERROR_MEMORY, "out of memory");
    } else if (line->size > BOT_MAX_RECORDING_LINE) {
        fail(recorder, BOT_ERROR_FORMAT, "a line would pass the limit of 64 MiB");
    }
    if (!is_recording(recorder)) {
        return;
    }
    check_sink(recorder, sink_write(&recorder->sink, line->text, line->size));
    if (recorder->show) {
        bool is_tick = kind == BOT_LINE_TICK;
        line->text[line->size - 1] = '\0';
        recorder->show(&(bot_line){kind, line->text, line->size - 1,
                                   is_tick ? recorder->observation.time : 0,
                                   is_tick && recorder->writer.is_key},
                       recorder->user);
    }
}

static void write_text(struct sheet *line, const char *key, const char *text)
{
    sheet_key(line, key);
    sheet_text(line, text ? text : "");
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

static void write_parameters(struct sheet *line, const struct agent *agent, const bot_def *bot,
                             bool only_those_set)
{
    sheet_key(line, only_those_set ? "settings" : "parameters");
    sheet_open(line, '{');
    for (const bot_param *param = bot->params; param && param->name; param++) {
        if (!only_those_set || was_set(&agent->options, param->name)) {
            float value;
            memcpy(&value, (const char *)agent->public.context + param->offset, sizeof value);
            sheet_any_key(line, param->name);
            sheet_float(line, value);
        }
    }
    sheet_close(line, '}');
}

static void write_header(bot_recorder *recorder, const bot_def *bot)
{
    const struct agent *agent = recorder->agent;
    char seed[sizeof "18446744073709551615"];
    snprintf(seed, sizeof seed, "%" PRIu64, agent->options.seed);
    struct sheet *line = begin_line(recorder, "header");
    write_text(line, "format", "botwright-recording");
    sheet_key(line, "version");
    sheet_int(line, BOT_RECORDING_VERSION);
    write_text(line, "bot", bot->name);
    write_text(line, "source", recorder->source);
    write_text(line, "url", recorder->url);
    write_text(line, "name", recorder->name);
    write_text(line, "seed", seed);
    write_text(line, "machine_file", recorder->machine_file);
    write_text(line, "unit_machine_file", recorder->unit_machine_file);
    sheet_key(line, "off");
    sheet_open(line, '[');
    for (const char *const *off = agent->options.switched_off; off && *off; off++) {
        sheet_text(line, *off);
    }
    sheet_close(line, ']');
    write_parameters(line, agent, bot, false);
    write_parameters(line, agent, bot, true);
    sheet_key(line, "field_of_view");
    sheet_float(line, agent->memory.view.field_of_view);
    sheet_key(line, "turn_rate");
    sheet_float(line, agent->options.turn_rate);
    sheet_key(line, "memory");
    sheet_time(line, agent->memory.span);
    sheet_key(line, "reaction");
    sheet_time(line, agent->options.reaction);
    sheet_key(line, "aim_error");
    sheet_float(line, agent->options.aim_error);
    end_line(recorder, BOT_LINE_HEADER);
    recorder->has_header = true;
}

static void write_machine(bot_recorder *recorder, const char *of, const fsm_machine *machine,
                          const fsm_machine *whole)
{
    struct sheet *line = begin_line(recorder, "machine");
    encode_machine(line, of, machine);
    if (whole) {
        size_t size;
        const void *image = fsm_machine_image(whole, &size);
        sheet_key(line, "whole_image");
        sheet_base64(line, image, size);
    }
    end_line(recorder, BOT_LINE_MACHINE);
    recorder->wants_key = true;
}

static void write_level(bot_recorder *recorder)
{
    encode_level(begin_line(recorder, "level"), &recorder->level);
    end_line(recorder, BOT_LINE_LEVEL);
    recorder->wants_key = true;
}

static void write_end(bot_recorder *recorder)
{
    struct sheet *line = begin_line(recorder, "end");
    sheet_key(line, "t");
    sheet_time(line, recorder->observation.time);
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
        sheet_int(&recorder->writer.located, question_key(&point, sizeof point));
        sheet_int(&recorder->writer.located, node);
    }
    return node;
}

static float trace(const void *user, bot_vec from, bot_vec to)
{
    bot_recorder *recorder = (bot_recorder *)user;
    float share = recorder->level.trace(recorder->level.user, from, to);
    if (recorder->is_in_tick) {
        bot_vec ends[] = {from, to};
        sheet_int(&recorder->writer.traced, question_key(ends, sizeof ends));
        sheet_float(&recorder->writer.traced, share);
    }
    return share;
}

/// Returns whether the level is other than it was.
static bool tap_level(bot_recorder *recorder, const bot_level *level)
{
    // NOLINTNEXTLINE(*-suspicious-memory-comparison): to see a change where none is does no harm
    if (memcmp(&recorder->level, level, sizeof *level) == 0) {
        return false;
    }
    memcpy(&recorder->level, level, sizeof *level);
    recorder->tapped = *level;
    recorder->tapped.locate = level->locate ? locate : NULL;
    recorder->tapped.trace = level->trace ? trace : NULL;
    recorder->tapped.user = recorder;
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
    mind_watch(&recorder->writer.mind, agent->public.exec);
    write_header(recorder, bot);
    write_machine(recorder, "bot", fsm_exec_machine(agent->public.exec), agent->whole_machine);
    if (agent->unit_executors.machine) {
        write_machine(recorder, "units", agent->unit_executors.machine, agent->whole_unit_machine);
    }
    return BOT_OK;
}

static void conclude(bot_recorder *recorder, const bot_command *command)
{
    if (!recorder->is_in_tick) {
        return;
    }
    recorder->is_in_tick = false;
    tick_finish(&recorder->writer, recorder->agent, command);
    end_line(recorder, BOT_LINE_TICK);
    flush(recorder, Z_SYNC_FLUSH); // After a crash, the last ticks are the ones that matter.
}

static void forget_mind(struct unit_executor *member)
{
    if (member->mind) {
        fsm_exec_remove_observer(member->public.exec, &member->mind->observer);
        mind_free(member->mind);
        free(member->mind);
        member->mind = NULL;
    }
}

/// After a failure, or notes would pile up that no line takes.
static void stop_watching(bot_recorder *recorder)
{
    const struct agent_list *roll = &recorder->agent->unit_executors.list;
    fsm_exec_remove_observer(recorder->agent->public.exec, &recorder->writer.mind.observer);
    for (size_t i = 0; i < roll->count; i++) {
        forget_mind(executor_of(roll->units[i]));
    }
}

static const bot_observation *observe(bot_recorder *recorder, const bot_observation *observation)
{
    conclude(recorder, NULL);
    if (is_recording(recorder)) {
        check_sink(recorder, sink_start(&recorder->sink));
    }
    bool is_new_round =
        !recorder->observation.level || observation->round != recorder->observation.round;
    bool has_changed = tap_level(recorder, observation->level);
    recorder->observation = *observation;
    recorder->observation.level = &recorder->tapped;
    if (is_new_round) {
        write_level(recorder);
    }
    bool is_key = recorder->wants_key || observation->time - recorder->key_at >= BETWEEN_KEYS;
    if (is_key) {
        recorder->wants_key = false;
        recorder->key_at = observation->time;
        flush(recorder, Z_FINISH);
    }
    if (is_recording(recorder)) {
        recorder->is_in_tick = true;
        begin_line(recorder, "tick");
        tick_begin(&recorder->writer, observation,
                   has_changed && !is_new_round ? observation->level : NULL, is_key);
        if (is_key && recorder->reloads) {
            sheet_key(&recorder->writer.line, "reloads");
            sheet_int(&recorder->writer.line, recorder->reloads);
        }
    } else {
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
    conclude(recorder, NULL);
    write_machine(recorder, "bot", machine, recorder->agent->whole_machine);
    recorder->reloads++;
}

static void note_log(bot_recorder *recorder, const bot_log_line *line)
{
    if (is_recording(recorder)) {
        tick_note_log(&recorder->writer, line);
    }
}

static void unit_joined(bot_recorder *recorder, struct unit_executor *member)
{
    member->mind = is_recording(recorder) ? calloc(1, sizeof *member->mind) : NULL;
    if (member->mind) {
        mind_watch(member->mind, member->public.exec);
    } else {
        fail(recorder, BOT_ERROR_MEMORY, "out of memory");
    }
}

static void unit_left(bot_recorder *recorder, struct unit_executor *member)
{
    forget_mind(member);
    if (is_recording(recorder)) {
        tick_note_leaving(&recorder->writer, member->last_seen.id);
    }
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
    made->hooks = (struct recorder_hooks){attach,   observe,  conclude,    failed,
                                          reloaded, note_log, unit_joined, unit_left};
    made->show = options->line;
    made->user = options->user;
    made->path = copy_of(options->path, &ok);
    made->source = copy_of(options->source, &ok);
    made->url = copy_of(options->url, &ok);
    made->name = copy_of(options->name, &ok);
    made->machine_file = copy_of(options->machine_file, &ok);
    made->unit_machine_file = copy_of(options->unit_machine_file, &ok);
    if (!ok) {
        fail(made, BOT_ERROR_MEMORY, "out of memory");
    } else if (made->path) {
        check_sink(made, sink_open(&made->sink, made->path));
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
    check_sink(recorder, sink_close(&recorder->sink));
    bot_status status = bot_recorder_check(recorder, error);
    tick_writer_free(&recorder->writer);
    free(recorder->path);
    free(recorder->source);
    free(recorder->url);
    free(recorder->name);
    free(recorder->machine_file);
    free(recorder->unit_machine_file);
    free(recorder);
    return status;
}
