#include "bot/params.h"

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
