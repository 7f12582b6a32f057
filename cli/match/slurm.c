#include "cli/match/slurm.h"

#include <stdlib.h>
#include <string.h>

static const char *const *sbatch_options(const struct arguments *arguments)
{
    static const char *words[MAX_SBATCH_OPTIONS + 1];
    size_t count = 0;
    for (int i = 0; i < arguments->option_count; i++) {
        const char *word = arguments->options[i].value;
        if (strcmp(arguments->options[i].name, "sbatch") != 0) {
            continue;
        }
        // Any other word sbatch would take for the script.
        if (*word != '-' || !word[strspn(word, "-")]) {
            usage_error(arguments->command,
                        "--sbatch takes an option as one word, such as --time=30, not \"%s\"",
                        word);
        }
        if (count == MAX_SBATCH_OPTIONS) {
            usage_error(arguments->command, "--sbatch may be given %d times", MAX_SBATCH_OPTIONS);
        }
        words[count++] = word;
    }
    return words;
}

struct slurm_request slurm_options(const struct arguments *arguments)
{
    static char program[PATH_MAX];
    int count = (int)option_integer(arguments, "slurm", 1, MAX_SHARDS, 0);
    if (!count && option_text(arguments, "sbatch")) {
        usage_error(arguments->command, "--sbatch needs --slurm N");
    }
    if (count && (option_text(arguments, "shard") || option_text(arguments, "besides"))) {
        usage_error(arguments->command, "--slurm sets --shard and --besides itself");
    }
    return (struct slurm_request){
        count,
        realpath("/proc/self/exe", program) ? program : "botwright",
        sbatch_options(arguments),
        .is_forced = option_text(arguments, "force"),
    };
}
