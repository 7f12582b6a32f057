// A bot for another program to play: taken as an entrant is, and copied as for a seat.
#include "bot/errors.h"
#include "lab/confine/take_bot.h"
#include "lab/match/experiment.h"

#include <botwright/fsm/scxml.h>
#include <botwright/lab.h>

#include <stdlib.h>
#include <string.h>

struct bot_package {
    struct entrant entrant;
    struct taken_bot taken;
    bot_setting settings[MAX_CHANGES];
    const char *off[MAX_CHANGES + 1];
};

struct instance {
    bot_instance public;
    struct bot_copy copy;
};

bot_status bot_package_open(const char *home, const char *spec, bot_package **package,
                            bot_error *error)
{
    bot_package *made = *package = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory(error);
    }
    struct entrant *entrant = &made->entrant;
    bot_error fault;
    bot_status status = entrant_from_spec(entrant, spec, &fault);
    const char *dot = strrchr(entrant->bot, '.');
    if (!status && dot && strcmp(dot, ".py") == 0) {
        status = bot_fail(&fault, BOT_ERROR_ARGUMENT,
                          "%s is in Python, and only a bot in C will do", spec);
    }
    status = status ? status
                    : take_bot(&(struct take_request){home, entrant->bot, entrant->machine},
                               &made->taken, &fault);
    fputs(made->taken.printed ? made->taken.printed : "", stderr);
    for (size_t i = 0; i < entrant->setting_count; i++) {
        made->settings[i] = (bot_setting){entrant->settings[i].name, entrant->settings[i].value};
    }
    for (size_t i = 0; i < entrant->off_count; i++) {
        made->off[i] = entrant->off[i];
    }
    if (status) {
        bot_package_close(made);
        *package = NULL;
    }
    return status ? bot_fail(error, status, "%s", fault.message) : BOT_OK;
}

void bot_package_close(bot_package *package)
{
    if (package) {
        taken_bot_free(&package->taken);
        free(package);
    }
}

bot_status bot_instance_create(const bot_package *package, uint64_t seed, bot_instance **instance,
                               bot_error *error)
{
    struct instance *made = calloc(1, sizeof *made);
    *instance = NULL;
    if (!made) {
        return out_of_memory(error);
    }
    const struct compiled_bot *compiled = &package->taken.compiled;
    struct bot_copy *copy = &made->copy;
    bot_status status = bot_copy_lay_out(copy, compiled, error);
    status = status ? status : bot_copy_load(copy, compiled, package->entrant.bot, error);
    if (status) {
        bot_instance_destroy(&made->public);
        return status;
    }
    bool has_files = copy->machines[OF_BOT] || copy->machines[OF_UNITS];
    made->public = (bot_instance){
        copy->def,
        {seed, package->settings, package->entrant.setting_count, copy->machines[OF_BOT],
         .host = has_files ? fsm_scxml_host_create(&(fsm_scxml_host_options){.seed = seed}) : NULL,
         .unit_machine = copy->machines[OF_UNITS], .switched_off = package->off},
    };
    *instance = &made->public;
    return BOT_OK;
}

void bot_instance_destroy(bot_instance *instance)
{
    if (instance) {
        fsm_scxml_host_destroy(instance->options.host);
        bot_copy_close(&((struct instance *)instance)->copy);
        free(instance);
    }
}
