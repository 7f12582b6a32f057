// botwright check: every fault of some machine files.
#include "cli/cli.h"
#include "lab/machine/dump.h"
#include "lab/play/loader.h"

#include <limits.h>
#include <stdlib.h>

static const struct option_def options[] = {
    {"bot", "BOT", "also check that this bot has all the C that the machine names"},
    GEM_OPTIONS,
    MSVC_OPTION,
    {0},
};

static int check_main(const struct arguments *arguments)
{
    check_gem_operands(arguments);
    const char *bot = option_text(arguments, "bot");
    struct loaded_bot loaded = {0};
    bot_error error;
    if (bot && loader_open(home_folder(), bot, &loaded, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    int status = EXIT_SUCCESS;
    for (int i = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i];
        fsm_machine *machine =
            read_machine_file(arguments, path, bot ? &loaded.def->bindings : NULL, stdout);
        fflush(stdout);
        if (machine) {
            fprintf(stderr, "%s: ", path);
            dump_counts(machine, stderr);
            fputc('\n', stderr);
        } else {
            status = EXIT_FAILED;
        }
        fsm_machine_release(machine);
    }
    loader_close(&loaded);
    return status;
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .summary = "Print every error and warning in a machine.",
    .example = "examples/01-guard/guard.fsm --bot guard",
    .options = options,
    .run = check_main,
};
