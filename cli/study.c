#include "cli/study.h"

#include <botwright/fsm/scxml.h>
#include <botwright/replay.h>

int study_recording(const struct arguments *arguments,
                    int (*study)(const struct arguments *arguments, struct playhead *playhead))
{
    struct playhead playhead;
    bot_error error;
    int status = playhead_open(&playhead, arguments->operands[0], &error) == BOT_OK
                     ? study(arguments, &playhead)
                     : fail("%s", error.message);
    if (playhead_flaw(&playhead, &error) != BOT_OK) {
        fflush(stdout);
        fail("warning: %s", error.message);
    }
    playhead_close(&playhead);
    return status;
}

fsm_time moment_option(const struct arguments *arguments)
{
    if (!option_text(arguments, "at")) {
        usage_error(arguments->command, "%s needs --at SECONDS", arguments->command->name);
    }
    return FSM_SECONDS(option_number(arguments, "at", 0, 1e9, 0));
}

static const char *machine_path(const char *given, const char *own_file)
{
    return given ? given : *own_file ? own_file : NULL;
}

bool candidate_open(struct candidate *candidate, const char *bot, const struct arguments *arguments,
                    const struct playhead *recorded)
{
    *candidate = (struct candidate){0};
    struct loaded_bot *loaded = &candidate->loaded;
    bot_error error;
    if (loader_open(home_folder(), bot, loaded, &error) != BOT_OK) {
        fail("%s", error.message);
        return false;
    }
    const bot_def *def = loaded->def;
    const char *path = machine_path(option_text(arguments, "machine"), loaded->machine_file);
    const char *unit_path =
        machine_path(option_text(arguments, "unit-machine"), loaded->unit_machine_file);
    if (unit_path && !def->units) {
        fail("bot \"%s\" has no units to run %s", def->name, unit_path);
        return false;
    }
    candidate->machine_files[OF_BOT] = path;
    candidate->machine_files[OF_UNITS] = unit_path;
    check_gem_options(arguments, candidate->machine_files, OWNERS);
    bot_client_options *options = &candidate->options;
    options->settings = candidate->settings;
    option_settings(arguments, candidate->settings, &options->setting_count, MAX_RERUN_SETTINGS);
    if (bot_replay_options(recorded->path, def, options, candidate->settings, MAX_RERUN_SETTINGS,
                           &error) != BOT_OK) {
        fail("%s", error.message);
        return false;
    }
    options->host = fsm_scxml_host_create(NULL);
    if (path) {
        options->machine = read_machine_file(arguments, path, &def->bindings, stderr);
    }
    if (unit_path) {
        options->unit_machine =
            read_machine_file(arguments, unit_path, &def->units->bindings, stderr);
    }
    return (!path || options->machine) && (!unit_path || options->unit_machine);
}

void candidate_close(struct candidate *candidate)
{
    fsm_machine_release(candidate->options.machine);
    fsm_machine_release(candidate->options.unit_machine);
    fsm_scxml_host_destroy(candidate->options.host);
    loader_close(&candidate->loaded);
}
