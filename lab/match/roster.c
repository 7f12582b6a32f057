// All that an experiment is played with: its bots, compiled, and the user's own maps.
#include "lab/match/roster.h"

#include "base/hash.h"
#include "bot/errors.h"
#include "connectors/plugin.h"
#include "lab/common/version.h"
#include "lab/common/write_file.h"
#include "lab/confine/take_bot.h"
#include "lab/play/game_compiler.h"
#include "os/sandbox/sandbox.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define OPENARENA_FOLDER "openarena"
#define GAME_PLUGIN_FILE "plugin/game.so"

// Bots

void roster_keep_secret(struct roster *roster, const char *path)
{
    json_array_append_new(roster->secrets, json_string_nocheck(path));
}

bool roster_permit(const struct roster *roster, const struct entrant *entrant,
                   const char *const *outputs, size_t output_count, struct permits *permits)
{
    char headers[PATH_MAX]; // Once installed, this folder is a link that leads out of its parent.
    snprintf(headers, sizeof headers, "%s/include/botwright", roster->options.home);
    json_t *secrets = json_copy(roster->secrets);
    for (size_t i = 0; i < output_count; i++) {
        json_array_append_new(secrets, json_string_nocheck(outputs[i]));
    }
    bool is_listed = secrets && permits_add(permits, headers) &&
                     (!*entrant->machine || permits_add(permits, entrant->machine)) &&
                     permits_add_entry(permits, roster->options.home, entrant->bot, secrets);
    json_decref(secrets);
    return is_listed;
}

bot_status roster_set_aside(struct roster *roster, size_t index, const char *fault,
                            const char *printed, bot_error *error)
{
    const struct entrant *entrant = &roster->experiment->entrants[index];
    if (!roster->options.may_set_aside) {
        return experiment_locate(roster->experiment, index,
                                 bot_fail(error, BOT_ERROR_FORMAT, "%s", fault), error);
    }
    json_t *note = json_pack("{ss so}", "bot", entrant->bot, "errors",
                             json_sprintf("%s%s\n", printed ? printed : "", fault));
    return json_object_set_new(roster->set_aside, entrant->name, note) ? out_of_memory(error)
                                                                       : BOT_OK;
}

bool roster_is_set_aside(const struct roster *roster, size_t index)
{
    return json_object_get(roster->set_aside, roster->experiment->entrants[index].name);
}

/// Compiles an entrant's bot, and shows what that printed unless it is of no concern.
static bot_status take(const struct roster *roster, const struct entrant *entrant,
                       struct taken_bot *taken, bot_error *error)
{
    bool is_confined = roster->experiment->is_confined;
    struct permits permits = {0};
    struct take_request request = {roster->options.home, entrant->bot, entrant->machine,
                                   is_confined ? &permits : NULL};
    bot_status status = !is_confined || roster_permit(roster, entrant, NULL, 0, &permits)
                            ? take_bot(&request, taken, error)
                            : out_of_memory(error);
    permits_free(&permits);
    if (taken->printed && (status || !is_confined)) {
        fputs(taken->printed, stderr);
    }
    return status;
}

/// `fault` says how taking the bot went.
static bot_status enter(struct roster *roster, size_t index, const struct taken_bot *taken,
                        const bot_error *fault, bot_error *error)
{
    const struct entrant *entrant = &roster->experiment->entrants[index];
    json_array_extend(roster->bot_files, taken->files);
    if (fault->status == BOT_ERROR_FORMAT) {
        return roster_set_aside(roster, index, fault->message, taken->printed, error);
    }
    if (fault->status) {
        return experiment_locate(roster->experiment, index,
                                 bot_fail(error, fault->status, "%s", fault->message), error);
    }
    json_t *parameters = json_copy(taken->parameters);
    for (size_t i = 0; i < entrant->setting_count; i++) {
        json_object_set_new(parameters, entrant->settings[i].name,
                            json_real(entrant->settings[i].value));
    }
    json_array_set_new(roster->fingerprints.parameters, index, parameters);
    snprintf(roster->fingerprints.bots[index], HASH_SIZE, "%016" PRIx64,
             compiled_bot_digest(&taken->compiled));
    if (!roster->ranges) {
        roster->ranges = json_incref(taken->ranges);
    }
    return compiled_bot_duplicate(&taken->compiled, &roster->inputs.bots[index], error);
}

static bool is_wanted(const struct roster *roster, size_t index)
{
    const struct fixture *only = roster->options.only;
    bool plays = !only;
    for (size_t side = 0; !plays && side < only->side_count; side++) {
        plays = only->sides[side] == index;
    }
    return plays && *roster->experiment->entrants[index].bot &&
           !roster->inputs.bots[index].plugin.bytes && !roster_is_set_aside(roster, index);
}

/// Takes an entrant, and those up to `end` that have the same bot and machine.
static bot_status take_alike(struct roster *roster, size_t first, size_t end, bot_error *error)
{
    const struct entrant *entrants = roster->experiment->entrants;
    struct taken_bot taken = {0};
    bot_error fault;
    fault.status = take(roster, &entrants[first], &taken, &fault);
    bot_status status = BOT_OK;
    for (size_t i = first; i < end && !status; i++) {
        if (!strcmp(entrants[i].bot, entrants[first].bot) &&
            !strcmp(entrants[i].machine, entrants[first].machine)) {
            status = enter(roster, i, &taken, &fault, error);
        }
    }
    taken_bot_free(&taken);
    return status;
}

bot_status roster_take_entrant(struct roster *roster, size_t index, bot_error *error)
{
    return take_alike(roster, index, index + 1, error);
}

bot_status roster_close_ranks(struct roster *roster, struct experiment *experiment,
                              bot_error *error)
{
    size_t count = experiment->entrant_count, kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct compiled_bot compiled = roster->inputs.bots[i];
        roster->inputs.bots[i] = (struct compiled_bot){0};
        if (roster_is_set_aside(roster, i)) {
            compiled_bot_free(&compiled);
            json_array_remove(roster->fingerprints.parameters, kept);
            continue;
        }
        roster->inputs.bots[kept] = compiled;
        memmove(roster->fingerprints.bots[kept], roster->fingerprints.bots[i], HASH_SIZE);
        memmove(&experiment->entrants[kept++], &experiment->entrants[i],
                sizeof *experiment->entrants);
    }
    experiment->entrant_count = kept;
    experiment->stage_count = kept < count ? 0 : experiment->stage_count;
    bot_error fault;
    return kept < count && experiment_check(experiment, &fault)
               ? bot_fail(error, BOT_ERROR_FORMAT, "without those that are set aside, %s",
                          fault.message)
               : BOT_OK;
}

// The games' files. A map is "N/NAME" for server N, and OpenArena's archives share a folder. The
// servers of a plug-in share that, compiled.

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

static bot_status collect_plugin(struct collector *collector, const char *url, const char *file,
                                 bot_error *error)
{
    struct roster *roster = collector->roster;
    struct workshop workshop = {0};
    const char *compiled;
    struct blob code = {0};
    bot_status status = game_compile(roster->options.home, url, &workshop, &compiled, error);
    status = status ? status : blob_read(compiled ? compiled : file, &code, error);
    subprocess_close(&workshop.folder);
    collector->digest = hash_plugin(collector->digest, code);
    return status ? status : inputs_add_file(&roster->inputs, GAME_PLUGIN_FILE, code, error);
}

static bot_status collect_server(struct collector *collector, bot_error *error)
{
    const char *url = collector->roster->experiment->servers[collector->server];
    struct plugin_url parts;
    if (plugin_url_read(url, &parts, NULL) != BOT_OK) {
        return bot_game_list_files(url, collect_file, collector, error);
    }
    bot_status status =
        collector->server ? BOT_OK : collect_plugin(collector, url, parts.file, error);
    return status || !plugin_url_place_is_file(&parts)
               ? status
               : collect_file(parts.place, collector, error);
}

static bot_status take_files(struct roster *roster, bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    struct collector collector = {roster, .digest = HASH_START};
    bot_status status = BOT_OK;
    for (; collector.server < experiment->server_count && !status; collector.server++) {
        status = collect_server(&collector, error);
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

static bot_status check_plugin(const char *server, const char *binary, bot_error *error)
{
    struct game_plugin plugin;
    bot_status status = game_plugin_load(&plugin, server, binary, error);
    if (!status && !(plugin.def->open && plugin.def->is_lockstep)) {
        status = bot_fail(error, BOT_ERROR_UNSUPPORTED,
                          "a tournament starts its own games and plays them in lockstep, and the "
                          "bot_game_def of %s lacks `%s`",
                          plugin.url.file, plugin.def->open ? "is_lockstep" : "open");
    }
    game_plugin_unload(&plugin);
    return status;
}

static bot_status open_plugin(const struct roster *roster, size_t index, bot_join_options options,
                              bot_game **game, bot_error *error)
{
    const char *server = roster->experiment->servers[index];
    struct plugin_url given, ours;
    bot_status status = plugin_url_read(server, &given, error);
    char binary[PATH_MAX], name[PATH_MAX], url[PATH_MAX];
    snprintf(binary, sizeof binary, "%s/" GAME_PLUGIN_FILE, roster->folder.path);
    options.plugin_file = binary;
    status = status ? status : check_plugin(server, binary, error);
    name_file(roster->experiment, index, given.place, name);
    if (status || !inputs_find_file(&roster->inputs, name)) {
        return status ? status : bot_game_open(server, &options, game, error);
    }
    ours = given;
    if (snprintf(ours.place, PATH_MAX, "%s/%s", roster->folder.path, name) >= PATH_MAX ||
        !plugin_url_write(&ours, url)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the paths in %s are too long", server);
    }
    status = bot_game_open(url, &options, game, error);
    if (status) {
        restore_path(error, ours.place, given.place);
    }
    return status;
}

bot_status roster_open_game(const struct roster *roster, const char *server,
                            const bot_join_options *options, bot_game **game, bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    size_t index = (size_t)(server - experiment->servers[0]) / PATH_MAX;
    if (server_game(server) == GAME_PLUGIN) {
        return open_plugin(roster, index, *options, game, error);
    }
    const char *place = strchr(server, ':') + 1;
    char name[PATH_MAX], url[3 * PATH_MAX];
    snprintf(url, sizeof url, "%s/" OPENARENA_FOLDER, roster->folder.path);
    bool has_archives = *roster->folder.path && stat(url, &(struct stat){0}) == 0;
    setenv("BOTWRIGHT_OPENARENA_MAPS", has_archives ? url : "", 1);

    name_file(experiment, index, place, name);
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

static bot_status begin(struct roster *roster, const struct experiment *experiment,
                        const struct roster_options *options, bot_error *error)
{
    memset(roster, 0, sizeof *roster);
    roster->experiment = experiment;
    roster->options = *options;
    roster->bot_files = json_array();
    roster->set_aside = json_object();
    roster->secrets = json_array();
    roster_keep_secret(roster, options->results);
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        if (*experiment->entrants[i].bot == '/') {
            roster_keep_secret(roster, experiment->entrants[i].bot);
        }
    }
    // Results may come from anyone, and whoever confines their bots trusts their game no more.
    if (experiment->is_confined && experiment_count_servers(experiment, GAME_PLUGIN)) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "a game's plug-in cannot be confined, so nothing is run on %s",
                        experiment->servers[0]);
    }
    struct os_failure lack = experiment->is_confined ? sandbox_check() : OS_OK;
    return *lack.message
               ? bot_fail(error, BOT_ERROR_UNSUPPORTED,
                          "bots cannot be confined here, so none is run: %s", lack.message)
               : BOT_OK;
}

bot_status roster_take(struct roster *roster, const struct experiment *experiment,
                       const struct roster_options *options, bot_error *error)
{
    bot_status status = begin(roster, experiment, options, error);
    roster->fingerprints = (struct fingerprints){BOTWRIGHT_VERSION, .parameters = json_array()};
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        if (json_array_append_new(roster->fingerprints.parameters, json_object()) != 0) {
            return out_of_memory(error);
        }
    }
    status = status ? status : take_files(roster, error);
    for (size_t i = 0; i < experiment->entrant_count && !status; i++) {
        status =
            is_wanted(roster, i) ? take_alike(roster, i, experiment->entrant_count, error) : BOT_OK;
    }
    return status ? status : lay_out_files(roster, error);
}

bot_status roster_restore(struct roster *roster, const struct experiment *experiment,
                          const struct roster_options *options, const struct store *store,
                          bot_error *error)
{
    bot_status status = begin(roster, experiment, options, error);
    status = status ? status : store_read_fingerprints(store, &roster->fingerprints, error);
    status = status ? status : store_read_set_aside(store, roster->set_aside, error);
    const char *name;
    json_t *note;
    json_object_foreach(roster->set_aside, name, note) {
        roster_keep_secret(roster, field_text(note, "bot"));
    }
    status =
        status ? status : store_check_identity(store, experiment, &roster->fingerprints, error);
    bot_text_copy(roster->fingerprints.version, sizeof roster->fingerprints.version,
                  BOTWRIGHT_VERSION);
    status = status ? status : store_read_inputs(store, &roster->inputs, error);
    if (!status && experiment_count_servers(experiment, GAME_PLUGIN) &&
        !inputs_find_file(&roster->inputs, GAME_PLUGIN_FILE)) {
        return bot_fail(error, BOT_ERROR_FORMAT, "%s is damaged: it lacks the game's plug-in",
                        store->path);
    }
    for (size_t i = 0; i < experiment->entrant_count && !status; i++) {
        if (*experiment->entrants[i].bot && !roster->inputs.bots[i].plugin.bytes) {
            status = bot_fail(error, BOT_ERROR_FORMAT, "%s is damaged: it lacks the bot %s",
                              store->path, experiment->entrants[i].name);
        } else if (roster->inputs.bots[i].policy.source.bytes && !experiment->is_confined) {
            bot_policy *policy; // As when it was taken, it is run before any game is forked.
            status = policy_open(&roster->inputs.bots[i].policy, &policy, error);
            policy_close(policy);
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
    json_decref(roster->set_aside);
    json_decref(roster->secrets);
    json_decref(roster->fingerprints.parameters);
    memset(roster, 0, sizeof *roster);
}
