// botwright build: a machine's image.
#include "cli/machine_file.h"
#include "lab/whole_file.h"

#include <botwright/fsm/image.h>

#include <stdlib.h>
#include <sys/stat.h>

static const struct option_def options[] = {
    {"output", "FILE", "the image to write, which a failure leaves as it was", 'o'},
    MSVC_OPTION,
    {0},
};

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static int build_main(const struct arguments *arguments)
{
    const char *source = arguments->operands[0];
    const char *output = option_text(arguments, "output");
    if (!output) {
        usage_error(arguments->command, "build needs -o OUT.fsmbin");
    }
    if (is_same_file(source, output)) {
        usage_error(arguments->command, "the output %s would replace its own source", output);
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
