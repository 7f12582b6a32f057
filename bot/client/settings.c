#include "bot/client/settings.h"

#include "base/array.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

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
    float stored = fabs(value) <= FLT_MAX ? (float)value : NAN;
    if (!(stored >= min && stored <= max)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "parameter \"%s\" of bot \"%s\" must be from %g to %g, not %g", param->name,
                        bot->name, min, max, value);
    }
    memcpy((char *)context + param->offset, &stored, sizeof stored);
    return BOT_OK;
}

bot_param bot_tunable(const bot_def *bot, const fsm_machine *machine,
                      const fsm_machine *unit_machine, size_t index)
{
    (void)machine;
    (void)unit_machine;
    for (const bot_param *param = bot->params; param && param->name; param++) {
        if (index-- == 0) {
            return *param;
        }
    }
    return (bot_param){0};
}

static bot_status refuse_unknown(const bot_def *bot, const char *name, bot_error *error)
{
    char known[FSM_MESSAGE_SIZE] = "none";
    size_t used = 0;
    for (const bot_param *param = bot->params; param && param->name && used < sizeof known;
         param++) {
        used +=
            (size_t)snprintf(known + used, sizeof known - used, used ? ", %s" : "%s", param->name);
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT, "bot \"%s\" has no parameter \"%s\"; it has %s",
                    bot->name, name, known);
}

bot_status params_apply(const bot_def *bot, void *context, const bot_setting *settings,
                        size_t count, bot_error *error)
{
    bot_status status = BOT_OK;
    for (const bot_param *param = bot->params; param && param->name && !status; param++) {
        status = store(bot, context, param, param->initial, error);
    }
    for (size_t i = 0; i < count && !status; i++) {
        if (bot_setting_is_limit(settings[i].name)) {
            continue;
        }
        const bot_param *param = bot->params;
        while (param && param->name && strcmp(param->name, settings[i].name) != 0) {
            param++;
        }
        status = param && param->name ? store(bot, context, param, settings[i].value, error)
                                      : refuse_unknown(bot, settings[i].name, error);
    }
    return status;
}

#define MAX_REACTION 2 // seconds
#define MAX_AIM_ERROR 90

bool bot_setting_is_limit(const char *name)
{
    return strncmp(name, "limit.", strlen("limit.")) == 0;
}

static bot_status apply_limit(bot_client_options *options, bot_setting setting, bot_error *error)
{
    float reaction = 0;
    const struct {
        const char *name;
        float *field;
        double least, most;
    } limits[] = {
        {"limit.view", &options->field_of_view, 1, 360},
        {"limit.turn", &options->turn_rate, 1, 1e6},
        {"limit.reaction", &reaction, 0, MAX_REACTION},
        {"limit.aim_error", &options->aim_error, 0, MAX_AIM_ERROR},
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
        return BOT_OK;
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT,
                    "there is no \"%s\"; the limits are limit.view, limit.turn, limit.reaction and "
                    "limit.aim_error",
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
