#include "lab/confine/take_bot.h"

#include "base/c_locale.h"
#include "bot/errors.h"
#include "lab/confine/bot_process.h"
#include "lab/play/compiler.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define COMPILER_CPU_SECONDS 30            // for each of its programs
#define COMPILER_PATIENCE FSM_SECONDS(120) // It mostly sleeps while those run.
#define LOADING_PATIENCE FSM_SECONDS(5)
#define TRUSTED_PATIENCE FSM_SECONDS(3600)
#define MOST_TUNABLES 1024

struct taking {
    const struct take_request *request;
    struct taken_bot *taken;
    struct bot_files files;
    struct printout printout;
};

static bot_status start(struct taking *taking, struct bot_process *process, struct job job,
                        fsm_time patience, bot_error *error)
{
    const struct take_request *request = taking->request;
    patience = request->permits ? patience : TRUSTED_PATIENCE;
    *process = (struct bot_process){&taking->printout, patience, patience};
    job.is_confined = request->permits;
    job.folder = taking->files.folder;
    job.name = request->bot;
    return bot_process_start(process, request->home, job,
                             request->permits ? request->permits : &(struct permits){0}, error);
}

/// Compiles the bot's C files, or the scripts of an image.
static bot_status compile(struct taking *taking, struct blob image, struct blob *plugin,
                          bot_error *error)
{
    const struct take_request *request = taking->request;
    struct workshop workshop;
    bot_status status = workshop_open(&workshop, error);
    struct compiler_command command =
        image.bytes
            ? compiler_command(request->home, (char *[]){workshop.source}, 1, &workshop)
            : compiler_command(request->home, taking->files.paths, taking->files.count, &workshop);
    struct job job = {JOB_COMPILE,
                      .cpu_seconds = COMPILER_CPU_SECONDS,
                      .bot.machines[0].image = image,
                      .workshop = workshop.folder.path,
                      workshop.source,
                      command.words,
                      command.count + 1};
    struct bot_process process = {0};
    status = status ? status : start(taking, &process, job, COMPILER_PATIENCE, error);
    while (!status && bot_process_await(&process, &(enum message_kind){0})) {
    }
    if (!status && process.exit_status != 0) {
        status = bot_fail(error, BOT_ERROR_FORMAT,
                          image.bytes ? "the chart's scripts of %s do not compile%s"
                                      : "bot %s does not compile%s",
                          request->bot, process.forfeit.cause == FORFEIT_HANG ? " in time" : "");
    }
    bot_process_close(&process);
    status = status ? status : blob_read(workshop.plugin, plugin, error);
    subprocess_close(&workshop.folder);
    return status;
}

static void note_tunable(struct taken_bot *taken, const struct tunable *tunable)
{
    char name[FSM_MAX_NAME + 1];
    bot_text_copy(name, sizeof name, tunable->name);
    // One that is open at an end is of no more use than none.
    bool is_closed = fabsf(tunable->min) < FLT_MAX && fabsf(tunable->max) < FLT_MAX;
    json_object_set_new(taken->parameters, name, json_real(shortest_decimal(tunable->initial)));
    json_object_set_new(taken->ranges, name,
                        json_pack("[ff]", is_closed ? shortest_decimal(tunable->min) : 0,
                                  is_closed ? shortest_decimal(tunable->max) : 0));
}

void taken_bot_note_tunables(struct taken_bot *taken, const struct tunable *tunables, size_t count)
{
    for (size_t i = 0; i < count && i < MOST_TUNABLES; i++) {
        note_tunable(taken, &tunables[i]);
    }
}

static bot_status note_findings(struct taking *taking, const struct taken_message *found,
                                bot_error *error)
{
    struct taken_bot *taken = taking->taken;
    taken_bot_note_tunables(taken, found->tunables, found->tunable_count);
    bot_status status = BOT_OK;
    for (enum owner owner = 0; owner < OWNERS && !status; owner++) {
        const struct taken_machine *machine = &found->machines[owner];
        struct compiled_machine *kept = &taken->compiled.machines[owner];
        if (!machine->image.bytes) {
            continue;
        }
        if (!taking->request->permits) {
            json_array_append_new(taken->files, json_string_nocheck(machine->path));
        }
        status = blob_copy(machine->image.bytes, machine->image.size, &kept->image, error);
        if (!status && machine->has_c_scripts) {
            status = compile(taking, kept->image, &kept->scripts, error);
        }
    }
    return status;
}

static bot_status load(struct taking *taking, bot_error *error)
{
    struct job job = {JOB_TAKE, .bot.plugin = taking->taken->compiled.plugin,
                      .machine = taking->request->machine};
    struct bot_process process;
    enum message_kind kind;
    bot_status status = start(taking, &process, job, LOADING_PATIENCE, error);
    const struct taken_message *found = status ? NULL : bot_process_await(&process, &kind);
    if (found && kind == MESSAGE_TAKEN) {
        status = note_findings(taking, found, error);
    } else if (!status) {
        bot_process_reject(&process);
        struct phrase cause = forfeit_describe(&process.forfeit);
        status = process.forfeit.cause == FORFEIT_ERROR
                     ? bot_fail(error, BOT_ERROR_FORMAT, "%s", process.forfeit.message)
                     : bot_fail(error, BOT_ERROR_FORMAT, "cannot load bot %s: %s",
                                taking->request->bot, cause.text);
    }
    bot_process_close(&process);
    return status;
}

static bot_status read_plugin(struct taking *taking, struct blob *plugin, bot_error *error)
{
    const char *path = *taking->files.paths;
    struct stat info;
    return taking->request->permits && stat(path, &info) == 0 && info.st_size > MAX_PLUGIN_SIZE
               ? bot_fail(error, BOT_ERROR_FORMAT, "bot %s is larger than %ld MiB",
                          taking->request->bot, MAX_PLUGIN_SIZE >> 20)
               : blob_read(path, plugin, error);
}

static bot_status build_and_load(struct taking *taking, bot_error *error)
{
    struct compiled_bot *compiled = &taking->taken->compiled;
    compiled_bot_free(compiled);
    bot_status status = bot_files_are_sources(&taking->files)
                            ? compile(taking, (struct blob){0}, &compiled->plugin, error)
                            : read_plugin(taking, &compiled->plugin, error);
    return status ? status : load(taking, error);
}

/// Python is in this process, which the games' processes are forked from. So what the policy
/// imports is loaded once for all of them.
static bot_status take_policy(struct taking *taking, bot_error *error)
{
    const struct take_request *request = taking->request;
    struct taken_bot *taken = taking->taken;
    if (request->permits) {
        return bot_fail(error, BOT_ERROR_FORMAT, "%s is in Python, which cannot be confined",
                        request->bot);
    }
    struct loaded_bot loaded;
    fsm_machine *machines[OWNERS] = {0};
    bot_status status = loader_open(request->home, request->bot, &loaded, error);
    for (enum owner owner = 0; owner < OWNERS && !status; owner++) {
        const char *path =
            owner == OF_BOT && *request->machine ? request->machine : loaded.machine_files[owner];
        status = *path ? loader_read_machine(path, bindings_for(loaded.def, owner),
                                             &machines[owner], error)
                       : BOT_OK;
    }
    status = status ? status
                    : compiled_bot_take(&taken->compiled, request->home, &loaded, machines, error);
    bot_param param;
    for (size_t i = 0;
         !status && (param = bot_tunable(loaded.def, machines[OF_BOT], machines[OF_UNITS], i)).name;
         i++) {
        note_tunable(taken, &(struct tunable){param.name, param.initial, param.min, param.max});
    }
    fsm_machine_release(machines[OF_BOT]);
    fsm_machine_release(machines[OF_UNITS]);
    loader_close(&loaded);
    return status;
}

bot_status take_bot(const struct take_request *request, struct taken_bot *taken, bot_error *error)
{
    *taken = (struct taken_bot){.parameters = json_object(), json_object(), json_array()};
    struct taking taking = {request, taken};
    bot_status status = bot_files_find(request->home, request->bot, &taking.files, error);
    status = status                               ? status
             : taking.files.kind == BOT_IS_POLICY ? take_policy(&taking, error)
                                                  : build_and_load(&taking, error);
    if (status == BOT_ERROR_FORMAT && request->permits && taking.files.kind == BOT_IS_ONE_SOURCE) {
        bot_fail(error, status, "%s; to let it use the files beside it, enter its folder",
                 error->message);
    } else if (status && bot_files_widen(&taking.files, error)) {
        bot_error alone = *error;
        struct printout its_own = taking.printout; // The other files may be other entries.
        if ((status = build_and_load(&taking, error))) {
            taking.printout = its_own;
            bot_fail(error, status, NOR_WITH_ITS_FOLDER, alone.message);
        }
    }
    for (size_t i = 0; i < taking.files.count; i++) {
        const char *path = taking.files.paths[i];
        struct stat info;
        if (!request->permits || (lstat(path, &info) == 0 && !S_ISLNK(info.st_mode))) {
            json_array_append_new(taken->files, json_string_nocheck(path));
        }
    }
    taken->printed = printout_text(&taking.printout);
    bot_files_free(&taking.files);
    return status;
}

void taken_bot_free(struct taken_bot *taken)
{
    compiled_bot_free(&taken->compiled);
    json_decref(taken->parameters);
    json_decref(taken->ranges);
    json_decref(taken->files);
    free(taken->printed);
    *taken = (struct taken_bot){0};
}
