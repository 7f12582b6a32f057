#include "lab/play/compiler.h"

#include "bot/errors.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

bot_status workshop_open(struct workshop *workshop, bot_error *error)
{
    bot_status status =
        from_os(subprocess_open(&workshop->folder, &(struct subprocess_plan){"compile"}), error);
    snprintf(workshop->source, PATH_MAX, "%s/chart.c", workshop->folder.path);
    snprintf(workshop->plugin, PATH_MAX, "%s/bot.so", workshop->folder.path);
    return status;
}

struct compiler_command compiler_command(const char *home, char *const *sources, size_t count,
                                         const struct workshop *workshop)
{
    // The shell is there to split $CC and $CFLAGS into words; paths reach it only as arguments.
    // The compiler's own temporary files go beside its output, and so go with that folder. With no
    // folder in __FILE__, the code is the same wherever the project lies.
    static const char script[] =
        "home=$1; shift; TMPDIR=${2%/*}; export TMPDIR; exec ${CC:-cc} -std=gnu11 -O2 -g -Wall "
        "-shared -fPIC -fvisibility=hidden -ffp-contract=off -I\"$home/include\" "
        "-fmacro-prefix-map=\"${3%/*}/=\" $CFLAGS \"$@\" -lm >&2";
    struct compiler_command command = {
        {"/bin/sh", "-c", script, "sh", home, "-o", workshop->plugin}, 7};
    memcpy(&command.words[command.count], sources, count * sizeof *sources);
    command.count += count;
    return command;
}

bool compiler_run(const struct compiler_command *command)
{
    pid_t pid;
    int status = 1;
    if (!posix_spawn(&pid, *command->words, NULL, NULL, (char *const *)command->words, environ)) {
        while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
        }
    }
    return status == 0;
}
