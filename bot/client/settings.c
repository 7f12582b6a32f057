#include "bot/client/settings.h"

#include "base/array.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static float narrow(double value)
{
    return fabs(value) <= FLT_MAX ? (float)value : NAN;
}

static bot_status store(const bot_def *bot, void *context, const bot_param *param, double value,
                        bot_error *error)
{
    bool bounded = param->min != 0 || param->max != 0;
    float min = bounded ? param->min : -FLT_MAX;
    float max = bounded ? param->max : FLT_MAX;
    if (param->offset + sizeof(float) > bot->context_size) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "parameter \"%s\" of bot \"%s\" lies outside its context; set context_size",
                        param->name, bot->name);
    }
    float stored = narrow(value);
    if (!(stored >= min && stored <= max)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "parameter \"%s\" of bot \"%s\" must be from %g to %g, not %g", param->name,
                        bot->name, min, max, value);
    }
    memcpy((char *)context + param->offset, &stored, sizeof stored);
    return BOT_OK;
}

/// As bot_tunable(), but with the constants that follow others, and a name perhaps more than once.
static bot_param candidate_at(const bot_def *bot, const fsm_machine *const machines[2],
                              size_t index, bool *follows)
{
    for (const bot_param *param = bot->params; param && param->name; param++) {
        if (index-- == 0) {
            return *param;
        }
    }
    for (int i = 0; i < 2; i++) {
        size_t count = machines[i] ? fsm_machine_constant_count(machines[i]) : 0;
        if (index < count) {
            fsm_constant_info found = fsm_machine_constant(machines[i], (uint32_t)index + 1);
            *follows = found.of;
            return (bot_param){found.name, 0, found.value, found.min, found.max, found.help};
        }
        index -= count;
    }
    return (bot_param){0};
}

bot_param bot_tunable(const bot_def *bot, const fsm_machine *machine,
                      const fsm_machine *unit_machine, size_t index)
{
    const fsm_machine *const machines[] = {machine, unit_machine};
    for (size_t i = 0;; i++) {
        bool follows = false;
        bot_param param = candidate_at(bot, machines, i, &follows);
        if (!param.name || (!follows && index-- == 0)) {
            return param;
        }
    }
}

bool settings_keep(struct agent *agent, const bot_setting *settings, size_t count)
{
    bot_client_options *options = &agent->options;
    bool has_room =
        ARRAY_RESERVE(agent->settings, agent->setting_room, options->setting_count + count + 1);
    options->settings = agent->settings;
    for (size_t i = 0; has_room && i < count; i++) {
        bot_setting *kept = &agent->settings[options->setting_count];
        *kept = (bot_setting){strdup(settings[i].name), settings[i].value};
        has_room = kept->name;
        options->setting_count += has_room;
    }
    return has_room;
}

void settings_truncate(struct agent *agent, size_t count)
{
    while (agent->options.setting_count > count) {
        free((char *)agent->settings[--agent->options.setting_count].name);
    }
}

void settings_free(struct agent *agent)
{
    settings_truncate(agent, 0);
    free(agent->settings);
}

bot_status settings_check(const bot_def *bot, const fsm_machine *own, const fsm_machine *units,
                          const bot_setting *settings, size_t count, bot_error *error)
{
    for (const bot_setting *setting = settings; count; setting++, count--) {
        char known[FSM_MESSAGE_SIZE] = "none";
        bool is_known = bot_setting_is_limit(setting->name);
        const char *name;
        for (size_t i = 0; !is_known && (name = bot_tunable(bot, own, units, i).name); i++) {
            size_t used = i ? strlen(known) : 0;
            snprintf(known + used, sizeof known - used, i ? ", %s" : "%s", name);
            is_known = strcmp(name, setting->name) == 0;
        }
        if (!is_known) {
            return bot_fail(error, BOT_ERROR_ARGUMENT,
                            "bot \"%s\" has no parameter \"%s\"; it has %s", bot->name,
                            setting->name, known);
        }
    }
    return BOT_OK;
}

bot_status params_initialise(const bot_def *bot, void *context, bot_error *error)
{
    bot_status status = BOT_OK;
    for (const bot_param *param = bot->params; param && param->name && !status; param++) {
        status = store(bot, context, param, param->initial, error);
    }
    return status;
}

bot_status params_apply(const bot_def *bot, void *context, const bot_setting *settings,
                        size_t count, bot_error *error)
{
    bot_status status = BOT_OK;
    for (size_t i = 0; i < count; i++) {
        for (const bot_param *param = bot->params; param && param->name && !status; param++) {
            if (strcmp(param->name, settings[i].name) == 0) {
                status = store(bot, context, param, settings[i].value, error);
            }
        }
    }
    return status;
}

static bool has_otherwise(const fsm_machine *machine, bot_setting setting)
{
    for (uint32_t i = 1; i <= fsm_machine_constant_count(machine); i++) {
        fsm_constant_info constant = fsm_machine_constant(machine, i);
        if (strcmp(constant.name, setting.name) == 0) {
            return constant.value != narrow(setting.value);
        }
    }
    return false;
}

bot_status constants_apply(const bot_client_options *options, fsm_machine **machine,
                           bot_error *error)
{
    for (size_t i = 0; *machine && i < options->setting_count; i++) {
        bot_setting setting = options->settings[i];
        fsm_machine *before = *machine;
        if (!has_otherwise(before, setting)) {
            continue;
        }
        fsm_error failure;
        fsm_machine_with_constant(before, setting.name, narrow(setting.value), machine, &failure);
        fsm_machine_release(before);
        if (!*machine) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "%s", failure.message);
        }
    }
    return BOT_OK;
}

#define MAX_REACTION 2 // seconds
#define MAX_AIM_ERROR 90

bool bot_setting_is_limit(const char *name)
{
    return strncmp(name, "limit.", strlen("limit.")) == 0;
}

static bot_status apply_limit(bot_client_options *options, bot_setting setting, bot_error *error)
{
    float reaction = 0, deaf = options->is_deaf;
    const struct {
        const char *name;
        float *field;
        double least, most;
    } limits[] = {
        {"limit.view", &options->field_of_view, 1, 360},
        {"limit.turn", &options->turn_rate, 1, 1e6},
        {"limit.reaction", &reaction, 0, MAX_REACTION},
        {"limit.aim_error", &options->aim_error, 0, MAX_AIM_ERROR},
        {"limit.deaf", &deaf, 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (strcmp(setting.name, limits[i].name) != 0) {
            continue;
        }
        if (!(setting.value >= limits[i].least && setting.value <= limits[i].most)) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "%s must be from %g to %g, not %g",
                            setting.name, limits[i].least, limits[i].most, setting.value);
        }
        *limits[i].field = (float)setting.value;
        options->reaction =
            limits[i].field == &reaction ? FSM_SECONDS(setting.value) : options->reaction;
        options->is_deaf = deaf != 0;
        return BOT_OK;
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT,
                    "there is no \"%s\"; the limits are limit.view, limit.turn, limit.reaction, "
                    "limit.aim_error and limit.deaf",
                    setting.name);
}

bot_status limits_settle(bot_client_options *options, bot_error *error)
{
    for (size_t i = 0; i < options->setting_count; i++) {
        if (bot_setting_is_limit(options->settings[i].name) &&
            apply_limit(options, options->settings[i], error)) {
            return BOT_ERROR_ARGUMENT;
        }
    }
    if (!(options->field_of_view >= 0 && options->turn_rate >= 0 && options->memory >= 0 &&
          options->memory <= FSM_MAX_TIME && options->reaction >= 0 &&
          options->reaction <= FSM_SECONDS(MAX_REACTION) && options->aim_error >= 0 &&
          options->aim_error <= MAX_AIM_ERROR)) {
        return bot_fail(
            error, BOT_ERROR_ARGUMENT,
            "the field of view, turn rate, memory, reaction or aim error is negative or "
            "out of range");
    }
    options->field_of_view = options->field_of_view > 0 ? options->field_of_view : 120;
    options->turn_rate = options->turn_rate > 0 ? options->turn_rate : 720;
    options->memory = options->memory ? options->memory : FSM_SECONDS(10);
    return BOT_OK;
}
