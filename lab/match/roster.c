#include "lab/match/roster.h"

#include "lab/base/digest.h"
#include "lab/base/number.h"
#include "lab/base/version.h"

#include <botwright/fsm/formats.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bot_status load(struct roster *roster, size_t index, const char *home,
                       const struct loaded_bot **loaded, bot_error *error)
{
    const struct entrant *entrants = roster->experiment->entrants;
    size_t first = 0;
    while (strcmp(entrants[first].bot, entrants[index].bot) != 0) {
        first++;
    }
    struct contender *owner = &roster->contenders[first];
    if (first == index && !(owner->loaded = calloc(1, sizeof *owner->loaded))) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    *loaded = owner->loaded;
    return first == index ? loader_open(home, entrants[index].bot, owner->loaded, error) : BOT_OK;
}

/// Does nothing for a path of "". The machine's image goes into `digest`.
static bot_status read_machine(const char *home, const char *path, const fsm_bindings *bindings,
                               fsm_machine **machine, uint64_t *digest, bot_error *error)
{
    if (!*path) {
        return BOT_OK;
    }
    fsm_bindings complete = loader_complete_bindings(home, path, *bindings);
    fsm_error fault;
    if (fsm_machine_read(path, &(fsm_load_options){&complete}, machine, &fault) != FSM_OK) {
        return bot_fail(error, BOT_ERROR_MACHINE, "%s", fault.message);
    }
    size_t size;
    const void *image = fsm_machine_image(*machine, &size);
    *digest = digest_add(*digest, image, size);
    return BOT_OK;
}

static void apply_changes(struct contender *contender, const struct entrant *entrant,
                          json_t *parameters)
{
    for (const bot_param *param = contender->bot->params; param && param->name; param++) {
        json_object_set_new(parameters, param->name, json_real(shortest_decimal(param->initial)));
    }
    for (size_t i = 0; i < entrant->setting_count; i++) {
        const struct change *setting = &entrant->settings[i];
        contender->settings[i] = (bot_setting){setting->name, setting->value};
        json_object_set_new(parameters, setting->name, json_real(setting->value));
    }
    for (size_t i = 0; i < entrant->off_count; i++) {
        contender->off[i] = entrant->off[i];
    }
    contender->options.settings = contender->settings;
    contender->options.setting_count = entrant->setting_count;
    contender->options.switched_off = contender->off;
}

static bot_status enlist(struct roster *roster, size_t index, const char *home, json_t *parameters,
                         bot_error *error)
{
    const struct entrant *entrant = &roster->experiment->entrants[index];
    struct contender *contender = &roster->contenders[index];
    const struct loaded_bot *loaded = NULL;
    bot_status status = load(roster, index, home, &loaded, error);
    if (status != BOT_OK || !loaded) {
        return status;
    }
    const bot_def *bot = contender->bot = loaded->def;
    apply_changes(contender, entrant, parameters);
    uint64_t digest = loaded->digest;
    status = read_machine(home, *entrant->machine ? entrant->machine : loaded->machine_file,
                          &bot->bindings, &contender->options.machine, &digest, error);
    if (status == BOT_OK && bot->units) {
        status = read_machine(home, loaded->unit_machine_file, &bot->units->bindings,
                              &contender->options.unit_machine, &digest, error);
    }
    snprintf(roster->fingerprints.bots[index], HASH_SIZE, "%016" PRIx64, digest);
    return status;
}

static void note_maps(struct roster *roster)
{
    uint64_t digest = DIGEST_START;
    for (size_t i = 0; i < roster->experiment->server_count; i++) {
        const char *map = strchr(roster->experiment->servers[i], ':') + 1;
        digest = *map == '/' ? digest_add_file(digest, map) : digest;
    }
    if (digest != DIGEST_START) {
        snprintf(roster->fingerprints.maps, HASH_SIZE, "%016" PRIx64, digest);
    }
}

bot_status roster_open(struct roster *roster, const struct experiment *experiment, const char *home,
                       bot_error *error)
{
    memset(roster, 0, sizeof *roster);
    roster->experiment = experiment;
    roster->fingerprints = (struct fingerprints){BOTWRIGHT_VERSION, .parameters = json_array()};
    note_maps(roster);
    bot_status status = BOT_OK;
    for (size_t i = 0; i < experiment->entrant_count && !status; i++) {
        json_t *parameters = json_object();
        if (json_array_append_new(roster->fingerprints.parameters, parameters) != 0) {
            return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
        }
        status = *experiment->entrants[i].bot ? enlist(roster, i, home, parameters, error) : BOT_OK;
        experiment_locate(experiment, i, status, error);
    }
    return status;
}

void roster_close(struct roster *roster)
{
    for (size_t i = MAX_ENTRANTS; i-- > 0;) {
        struct contender *contender = &roster->contenders[i];
        fsm_machine_release(contender->options.machine);
        fsm_machine_release(contender->options.unit_machine);
        if (contender->loaded) {
            loader_close(contender->loaded);
            free(contender->loaded);
        }
    }
    json_decref(roster->fingerprints.parameters);
    memset(roster, 0, sizeof *roster);
}
