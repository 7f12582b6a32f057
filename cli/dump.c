// botwright dump: a machine's description.
#include "lab/machine/dump.h"
#include "cli/cli.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"json", NULL, "as JSON"}, {"dot", NULL, "for Graphviz"}, GEM_OPTIONS, MSVC_OPTION, {0},
};

static int dump_main(const struct arguments *arguments)
{
    check_gem_operands(arguments);
    bool json = option_text(arguments, "json");
    bool dot = option_text(arguments, "dot");
    if (json && dot) {
        usage_error(arguments->command, "give --json or --dot, not both");
    }
    fsm_machine *machine = read_machine_file(arguments, arguments->operands[0], NULL, stderr);
    if (!machine) {
        return EXIT_FAILED;
    }
    bool ok = (json ? dump_json : dot ? dump_dot : dump_words)(machine, stdout);
    fsm_machine_release(machine);
    return ok ? EXIT_SUCCESS : fail("out of memory");
}

const struct command dump_command = {
    .name = "dump",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Describe a machine in words, as JSON or as a graph.",
    .example = "examples/01-guard/guard.fsm --dot | dot -Tsvg >guard.svg",
    .options = options,
    .run = dump_main,
};
