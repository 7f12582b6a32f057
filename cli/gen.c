// botwright gen: a machine and its C scripts as one C file.
#include "cli/cli.h"
#include "cli/overwrite.h"
#include "fsm/formats/scxml/c_literal.h"
#include "lab/machine/generate.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"output", "FILE", "the C file to write, which a failure leaves as it was", 'o'},
    {"name", "NAME", "call its function NAME_load (the output's name, without its extension)"},
    FORCE_OPTION,
    GEM_OPTIONS,
    MSVC_OPTION,
    {0},
};

/// "out/2d player.c" gives "machine_2d_player".
static void name_after_file(const char *path, char *name, size_t size)
{
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    snprintf(name, size, "%s%.*s", strspn(base, C_LETTERS) ? "" : "machine_",
             (int)strcspn(base, "."), base);
    for (char *c = name; *(c += strspn(c, C_LETTERS C_DIGITS));) {
        *c = '_';
    }
}

static int gen_main(const struct arguments *arguments)
{
    check_gem_operands(arguments);
    const char *source = arguments->operands[0];
    const char *output = option_required(arguments, "output", "-o OUT.c");
    const char *name = option_text(arguments, "name");
    if (name && !is_c_identifier(name)) {
        usage_error(arguments->command, "--name takes a C identifier, not \"%s\"", name);
    }
    if (!overwrite_allowed_for_one(arguments, output, FILE_MACHINE_IN_C)) {
        return EXIT_USAGE;
    }
    char usual_name[FSM_MAX_NAME + 1];
    name_after_file(output, usual_name, sizeof usual_name);
    fsm_machine *machine = read_machine_file(arguments, source, NULL, stderr);
    if (!machine) {
        return EXIT_FAILED;
    }
    bot_error error;
    bot_status status = generate_c_file(machine, name ? name : usual_name, output, &error);
    fsm_machine_release(machine);
    return status == BOT_OK ? EXIT_SUCCESS : fail("%s: %s", source, error.message);
}

const struct command gen_command = {
    .name = "gen",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write a C file that embeds a machine and its C scripts.",
    .example = "examples/02-player/player.scxml -o player.c",
    .options = options,
    .run = gen_main,
};
