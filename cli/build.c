// botwright build: a machine's image.
#include "cli/cli.h"
#include "cli/overwrite.h"
#include "lab/common/write_file.h"

#include <botwright/fsm/image.h>

#include <stdlib.h>

static const struct option_def options[] = {
    {"output", "FILE", "the image to write, which a failure leaves as it was", 'o'},
    FORCE_OPTION,
    GEM_OPTIONS,
    MSVC_OPTION,
    {0},
};

static int build_main(const struct arguments *arguments)
{
    check_gem_operands(arguments);
    const char *source = arguments->operands[0];
    const char *output = option_required(arguments, "output", "-o OUT.fsmbin");
    if (!overwrite_allowed_for_one(arguments, output, FILE_IMAGE)) {
        return EXIT_USAGE;
    }
    fsm_machine *machine = read_machine_file(arguments, source, NULL, stderr);
    if (!machine) {
        return EXIT_FAILED;
    }
    size_t size;
    const void *image = fsm_machine_image(machine, &size);
    bot_error error;
    bot_status status = write_whole_file(output, image, size, &error);
    fsm_machine_release(machine);
    return status == BOT_OK ? EXIT_SUCCESS : fail("%s", error.message);
}

const struct command build_command = {
    .name = "build",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write a machine's image, which a game loads with the engine alone.",
    .example = "examples/01-guard/guard.fsm -o guard.fsmbin",
    .options = options,
    .run = build_main,
};
