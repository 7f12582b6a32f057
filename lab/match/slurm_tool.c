#define _GNU_SOURCE // NOLINT: for pipe2() and environ
#include "lab/match/slurm_tool.h"

#include "lab/common/json_fields.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/// A user's SQUEUE_STATES or SQUEUE_PARTITION would hide jobs, which we would take to have ended.
static char **environment_without_filters(void)
{
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **kept = calloc(count + 1, sizeof *kept);
    for (size_t from = 0, to = 0; kept && from < count; from++) {
        if (strncmp(environ[from], "SQUEUE_", strlen("SQUEUE_")) != 0) {
            kept[to++] = environ[from];
        }
    }
    return kept;
}

/// Returns 0 or an error number.
static int start(const struct slurm_tool *tool, int output, pid_t *pid)
{
    char **environment = environment_without_filters();
    if (!environment) {
        return ENOMEM;
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    if (tool->heirloom >= 0) {
        posix_spawn_file_actions_adddup2(&files, tool->heirloom, tool->heirloom);
    }
    int failure =
        posix_spawnp(pid, tool->args[0], &files, NULL, (char *const *)tool->args, environment);
    posix_spawn_file_actions_destroy(&files);
    free(environment);
    return failure;
}

static struct phrase hear_out(const struct slurm_tool *tool, FILE *output)
{
    struct phrase complaint = {""};
    for (char line[BOT_TEXT_SIZE]; fgets(line, sizeof line, output);) {
        line[strcspn(line, "\n")] = '\0';
        if (*line && !tool->take(line, tool->user)) {
            phrase_add(&complaint, "%s%s", *complaint.text ? "; " : ": ", line);
        }
    }
    return complaint;
}

bot_status slurm_tool_run(const struct slurm_tool *tool, bot_error *error)
{
    const char *name = tool->args[0];
    int ends[2] = {-1, -1};
    pid_t pid = 0;
    FILE *output = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    int failure = output ? start(tool, ends[1], &pid) : errno;
    close(ends[1]);
    struct phrase complaint = {""};
    if (output) {
        complaint = hear_out(tool, output);
        fclose(output);
    } else {
        close(ends[0]);
    }
    if (!output || failure) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "cannot run %s: %s; --slurm needs Slurm's sbatch and squeue in PATH", name,
                        strerror(failure));
    }
    int status = -1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0 ? BOT_OK
                       : bot_fail(error, BOT_ERROR_REFUSED, "%s failed%s", name, complaint.text);
}
