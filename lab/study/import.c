// The player gets a bot's referee, and so a bot's senses and memory, but has no machine.
#include "lab/study/import.h"

#include "bot/client/settings.h"
#include "bot/errors.h"
#include "connectors/openarena/demo.h"

#include <stdlib.h>

static void learn_names(struct import *import, const bot_observation *first)
{
    bot_text_copy(import->map, sizeof import->map, first->level->name);
    for (size_t i = 0; i < first->score_count; i++) {
        if (bot_id_equal(first->scores[i].id, first->self.id)) {
            bot_text_copy(import->player, sizeof import->player, first->scores[i].name);
        }
    }
}

static bot_status begin_recording(const struct import *import, struct agent *agent,
                                  bot_error *error)
{
    char url[BOT_TEXT_SIZE];
    snprintf(url, sizeof url, "demo:%s", import->demo_name);
    bot_status status =
        bot_recorder_open(&(bot_recorder_options){import->path, .url = url, .name = import->player},
                          &agent->recorder, error);
    return status ? status : hooks_of(agent->recorder)->attach(agent->recorder, agent, NULL, error);
}

static bot_status record_tick(struct agent *agent, const bot_observation *observation,
                              const bot_command *command, bot_error *error)
{
    bot_recorder *recorder = agent->recorder;
    bot_status status =
        referee_observe(&agent->referee, hooks_of(recorder)->observe(recorder, observation), error);
    hooks_of(recorder)->conclude(recorder, observation->over ? NULL : command);
    return status ? status : bot_recorder_check(recorder, error);
}

static bot_status record_ticks(struct import *import, struct oa_demo *demo, struct agent *agent,
                               bot_error *error)
{
    bot_status status = BOT_OK;
    bot_observation observation;
    for (bot_command command; !status && oa_demo_next(demo, &observation, &command);) {
        if (!import->ticks++) {
            learn_names(import, &observation);
            status = begin_recording(import, agent, error);
        }
        import->time = observation.time;
        status = status ? status : record_tick(agent, &observation, &command, error);
        if (!status && import->cancelled && import->cancelled(NULL)) {
            status = bot_fail(error, BOT_ERROR_CANCELLED, "interrupted");
        }
    }
    bot_error fault;
    if (!status && oa_demo_fault(demo, &fault)) {
        return bot_fail(error, fault.status, "%s: %s", import->demo_name, fault.message);
    }
    return status || import->ticks ? status
                                   : bot_fail(error, BOT_ERROR_FORMAT,
                                              "%s never shows a player's view", import->demo_name);
}

bot_status import_demo(struct import *import, bot_error *error)
{
    struct oa_demo *demo = oa_demo_create(import->demo.bytes, import->demo.size);
    struct agent *agent = demo ? calloc(1, sizeof *agent) : NULL;
    if (!agent) {
        oa_demo_destroy(demo);
        return out_of_memory(error);
    }
    agent->options = import->senses;
    agent->public.view = &agent->referee.memory.view;
    bot_status status = limits_settle(&agent->options, error);
    referee_set_limits(&agent->referee, &agent->options);
    status = status ? status : record_ticks(import, demo, agent, error);
    if (status) {
        TELL_RECORDER(agent->recorder, failed, error);
    }
    bot_status closing = bot_recorder_close(agent->recorder, error);
    referee_free(&agent->referee);
    free(agent);
    oa_demo_destroy(demo);
    return closing ? closing : status;
}
