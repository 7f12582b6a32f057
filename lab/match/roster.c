// All that an experiment is played with: its bots, compiled, and the user's own maps.
#include "lab/match/roster.h"

#include "base/c_locale.h"
#include "base/hash.h"
#include "bot/errors.h"
#include "lab/common/version.h"
#include "lab/common/write_file.h"

#include <botwright/fsm/formats.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define OPENARENA_FOLDER "openarena"

// Bots

/// Does nothing for a path of "".
static bot_status read_machine(const char *home, const char *path, const fsm_bindings *bindings,
                               fsm_machine **machine, bot_error *error)
{
    if (!*path) {
        return BOT_OK;
    }
    fsm_bindings complete = loader_complete_bindings(home, path, *bindings);
    fsm_error fault;
    return fsm_machine_read(path, &(fsm_load_options){&complete, .self_contained = true}, machine,
                            &fault)
               ? bot_fail(error, BOT_ERROR_MACHINE, "%s", fault.message)
               : BOT_OK;
}

static json_t *list_parameters(const bot_def *bot, fsm_machine *const machines[OWNERS],
                               const struct entrant *entrant)
{
    json_t *parameters = json_object();
    bot_param param;
    for (size_t i = 0; (param = bot_tunable(bot, machines[OF_BOT], machines[OF_UNITS], i)).name;
         i++) {
        json_object_set_new(parameters, param.name, json_real(shortest_decimal(param.initial)));
    }
    for (size_t i = 0; i < entrant->setting_count; i++) {
        json_object_set_new(parameters, entrant->settings[i].name,
                            json_real(entrant->settings[i].value));
    }
    return parameters;
}

static json_t *list_ranges(const bot_def *bot, fsm_machine *const machines[OWNERS])
{
    json_t *ranges = json_object();
    bot_param param;
    for (size_t i = 0; (param = bot_tunable(bot, machines[OF_BOT], machines[OF_UNITS], i)).name;
         i++) {
        // One that is open at an end is of no more use than none.
        bool is_closed = fabsf(param.min) < FLT_MAX && fabsf(param.max) < FLT_MAX;
        json_object_set_new(ranges, param.name,
                            json_pack("[ff]", is_closed ? shortest_decimal(param.min) : 0,
                                      is_closed ? shortest_decimal(param.max) : 0));
    }
    return ranges;
}

static bot_status take_entrant(struct roster *roster, size_t index, const struct loaded_bot *loaded,
                               const char *home, bot_error *error)
{
    const struct entrant *entrant = &roster->experiment->entrants[index];
    struct compiled_bot *compiled = &roster->inputs.bots[index];
    fsm_machine *machines[OWNERS] = {0};
    bot_status status = BOT_OK;
    for (enum owner owner = 0; owner < OWNERS && !status; owner++) {
        const char *path =
            owner == OF_BOT && *entrant->machine ? entrant->machine : loaded->machine_files[owner];
        status =
            read_machine(home, path, bindings_for(loaded->def, owner), &machines[owner], error);
    }
    status = status ? status : compiled_bot_take(compiled, home, loaded, machines, error);
    snprintf(roster->fingerprints.bots[index], HASH_SIZE, "%016" PRIx64,
             compiled_bot_digest(compiled));
    json_array_set_new(roster->fingerprints.parameters, index,
                       list_parameters(loaded->def, machines, entrant));
    if (index == 0) {
        roster->ranges = list_ranges(loaded->def, machines);
    }
    fsm_machine_release(machines[OF_BOT]);
    fsm_machine_release(machines[OF_UNITS]);
    return experiment_locate(roster->experiment, index, status, error);
}

/// Takes an entrant, and all the later ones that have the same bot.
static bot_status take_bot(struct roster *roster, size_t first, const char *home, bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    const char *bot = experiment->entrants[first].bot;
    struct loaded_bot loaded;
    bot_status status =
        experiment_locate(experiment, first, loader_open(home, bot, &loaded, error), error);
    for (size_t i = first; i < experiment->entrant_count && !status; i++) {
        if (strcmp(experiment->entrants[i].bot, bot) == 0) {
            status = take_entrant(roster, i, &loaded, home, error);
        }
    }
    for (size_t i = 0; i < loaded.file_count + OWNERS; i++) {
        const char *path = i < OWNERS ? loaded.machine_files[i] : loaded.files[i - OWNERS];
        json_array_append_new(roster->bot_files, json_string_nocheck(path));
    }
    loader_close(&loaded);
    return status;
}

// The games' files. An arena's map is "N/NAME" for server N, and OpenArena's archives share a
// folder.

static void name_file(const struct experiment *experiment, size_t server, const char *path,
                      char name[static PATH_MAX])
{
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
    if (server_game(experiment->servers[server]) == GAME_OPENARENA) {
        snprintf(name, PATH_MAX, OPENARENA_FOLDER "/%s", base);
    } else {
        snprintf(name, PATH_MAX, "%zu/%s", server + 1, base);
    }
}

struct collector {
    struct roster *roster;
    size_t server;
    uint64_t digest;
};

static bot_status collect_file(const char *path, void *user, bot_error *error)
{
    struct collector *collector = user;
    struct inputs *inputs = &collector->roster->inputs;
    char name[PATH_MAX];
    name_file(collector->roster->experiment, collector->server, path, name);
    if (inputs_find_file(inputs, name)) {
        return BOT_OK;
    }
    struct blob content;
    bot_status status = blob_read(path, &content, error);
    collector->digest = hash_bytes(collector->digest, content.bytes, content.size);
    return status ? status : inputs_add_file(inputs, name, content, error);
}

static bot_status take_files(struct roster *roster, bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    struct collector collector = {roster, .digest = HASH_START};
    bot_status status = BOT_OK;
    for (; collector.server < experiment->server_count && !status; collector.server++) {
        status = bot_game_list_files(experiment->servers[collector.server], collect_file,
                                     &collector, error);
    }
    if (roster->inputs.file_count) {
        snprintf(roster->fingerprints.maps, HASH_SIZE, "%016" PRIx64, collector.digest);
    }
    return status;
}

static bot_status lay_out_files(struct roster *roster, bot_error *error)
{
    struct subprocess *folder = &roster->folder;
    bot_status status =
        roster->inputs.file_count
            ? from_os(subprocess_open(folder, &(struct subprocess_plan){"maps"}), error)
            : BOT_OK;
    for (size_t i = 0; i < roster->inputs.file_count && !status; i++) {
        const struct input_file *file = &roster->inputs.files[i];
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%.*s", (int)strcspn(file->name, "/"), file->name);
        mkdirat(folder->folder, path, 0700);
        snprintf(path, sizeof path, "%s/%s", folder->path, file->name);
        status = write_whole_file(path, file->content.bytes, file->content.size, error);
    }
    return status;
}

/// Has a message about our copy of a map speak of the user's file.
static void restore_path(bot_error *error, const char *ours, const char *users)
{
    const char *found = error ? strstr(error->message, ours) : NULL;
    if (found) {
        bot_fail(error, error->status, "%.*s%s%s", (int)(found - error->message), error->message,
                 users, found + strlen(ours));
    }
}

bot_status roster_open_game(const struct roster *roster, const char *server,
                            const bot_join_options *options, bot_game **game, bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    const char *place = strchr(server, ':') + 1;
    char name[PATH_MAX], url[3 * PATH_MAX];
    snprintf(url, sizeof url, "%s/" OPENARENA_FOLDER, roster->folder.path);
    bool has_archives = *roster->folder.path && stat(url, &(struct stat){0}) == 0;
    setenv("BOTWRIGHT_OPENARENA_MAPS", has_archives ? url : "", 1);

    name_file(experiment, (size_t)(server - experiment->servers[0]) / PATH_MAX, place, name);
    if (server_game(server) != GAME_ARENA || !inputs_find_file(&roster->inputs, name)) {
        return bot_game_open(server, options, game, error);
    }
    snprintf(url, sizeof url, "arena:%s/%s", roster->folder.path, name);
    bot_status status = bot_game_open(url, options, game, error);
    if (status) {
        restore_path(error, url + strlen("arena:"), place);
    }
    return status;
}

// Opening and closing

static void begin(struct roster *roster, const struct experiment *experiment)
{
    memset(roster, 0, sizeof *roster);
    roster->experiment = experiment;
}

bot_status roster_take(struct roster *roster, const struct experiment *experiment, const char *home,
                       bot_error *error)
{
    begin(roster, experiment);
    roster->bot_files = json_array();
    roster->fingerprints = (struct fingerprints){BOTWRIGHT_VERSION, .parameters = json_array()};
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        if (json_array_append_new(roster->fingerprints.parameters, json_object()) != 0) {
            return out_of_memory(error);
        }
    }
    bot_status status = take_files(roster, error);
    for (size_t i = 0; i < experiment->entrant_count && !status; i++) {
        if (*experiment->entrants[i].bot && !roster->inputs.bots[i].plugin.bytes) {
            status = take_bot(roster, i, home, error);
        }
    }
    return status ? status : lay_out_files(roster, error);
}

bot_status roster_restore(struct roster *roster, const struct experiment *experiment,
                          const struct store *store, bot_error *error)
{
    begin(roster, experiment);
    bot_status status = store_read_fingerprints(store, &roster->fingerprints, error);
    status =
        status ? status : store_check_identity(store, experiment, &roster->fingerprints, error);
    bot_text_copy(roster->fingerprints.version, sizeof roster->fingerprints.version,
                  BOTWRIGHT_VERSION);
    status = status ? status : store_read_inputs(store, &roster->inputs, error);
    for (size_t i = 0; i < experiment->entrant_count && !status; i++) {
        if (*experiment->entrants[i].bot && !roster->inputs.bots[i].plugin.bytes) {
            status = bot_fail(error, BOT_ERROR_FORMAT, "%s is damaged: it lacks the bot %s",
                              store->path, experiment->entrants[i].name);
        }
    }
    return status ? status : lay_out_files(roster, error);
}

void roster_close(struct roster *roster)
{
    subprocess_close(&roster->folder);
    inputs_free(&roster->inputs);
    json_decref(roster->bot_files);
    json_decref(roster->ranges);
    json_decref(roster->fingerprints.parameters);
    memset(roster, 0, sizeof *roster);
}
