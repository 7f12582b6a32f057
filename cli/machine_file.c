// Reading the machine that a subcommand is given, and printing its faults.
#include "cli/cli.h"
#include "lab/play/loader.h"
#include "lab/play/reloader.h"

#include <botwright/fsm/formats.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct printer {
    const char *path;
    FILE *out;
    bool msvc;
    struct reloader *reloader;
    bool has_told_error;
};

static void print(const fsm_fault *fault, void *user)
{
    struct printer *printer = user;
    print_fault(fault, printer->path, printer->msvc, printer->out);
    printer->has_told_error |= !fault->is_warning;
}

static void watch(const char *path, void *user)
{
    const struct printer *printer = user;
    reloader_watch(printer->reloader, path);
}

/// A pipe can be read only once, and a missing file is for the reader to report.
static bool may_be_gem(const char *path)
{
    struct stat info;
    return stat(path, &info) != 0 || !S_ISREG(info.st_mode) || fsm_file_is_gem(path);
}

void check_gem_options(const struct arguments *arguments, const char *const *paths, size_t count)
{
    const char *option = option_text(arguments, "root") ? "root" : "mode-flag";
    bool is_fine = !option_text(arguments, option);
    for (size_t i = 0; i < count && !is_fine; i++) {
        is_fine = paths[i] && may_be_gem(paths[i]);
    }
    if (!is_fine) {
        usage_error(arguments->command, "--%s is for Gem files, and this %s reads none", option,
                    arguments->command->name);
    }
}

void check_gem_operands(const struct arguments *arguments)
{
    check_gem_options(arguments, (const char *const *)arguments->operands,
                      (size_t)arguments->operand_count);
}

fsm_machine *read_machine_file(const struct arguments *arguments, const char *path,
                               const fsm_bindings *bindings, FILE *out)
{
    return read_watched_machine_file(arguments, path, bindings, out, NULL);
}

fsm_machine *read_watched_machine_file(const struct arguments *arguments, const char *path,
                                       const fsm_bindings *bindings, FILE *out,
                                       struct reloader *reloader)
{
    struct printer printer = {path, out, option_text(arguments, "msvc"), reloader};
    fsm_bindings complete = bindings ? loader_complete_bindings(home_folder(), path, *bindings)
                                     : (fsm_bindings){.partial = true};
    const char **roots = option_list(arguments, "root");
    const char **modes = option_list(arguments, "mode-flag");
    fsm_load_options options = {
        .bindings = &complete,
        .fault = print,
        .user = &printer,
        .roots = roots,
        .modes = modes,
        .includes = reloader ? watch : NULL,
    };
    fsm_machine *machine;
    fsm_error error;
    if (fsm_machine_read(path, &options, &machine, &error) != FSM_OK && !printer.has_told_error) {
        size_t length = strlen(path);
        bool has_path = strncmp(error.message, path, length) == 0 && error.message[length] == ':';
        print(&(fsm_fault){error.status, .text = error.message + (has_path ? length + 2 : 0)},
              &printer);
    }
    free(roots);
    free(modes);
    return machine;
}
