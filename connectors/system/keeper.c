#include "connectors/system/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ARGS 32
#define PROGRAM_INPUT 3
#define ANSWER_MS 1000

extern char **environ;

// Between us and the program stands a shell, which waits for its standard input to close. The
// kernel closes it even if we die of SIGKILL. PR_SET_PDEATHSIG would not do: it fires when the
// starting thread ends, and leaves nobody to remove the folder. A line on that input kills the
// program too, and is answered with its exit status, but leaves the folder for now.
static const char script[] = "folder=$1; shift\n"
                             "cd \"$folder\" || exit\n"
                             "\"$@\" <&3 >" KEEPER_OUTPUT " 2>&1 &\n"
                             "exec 3<&-\n"
                             "trap '' HUP INT TERM PIPE\n"
                             "read -r nothing\n"
                             "kill -KILL $!\n"
                             "wait $!\n"
                             "echo $? >&0\n"
                             "read -r nothing\n"
                             "command -p rm -rf -- \"$folder\"\n";

bot_status keeper_open(struct keeper *keeper, const char *game, bot_error *error)
{
    *keeper = (struct keeper){.folder = -1, .lifeline = -1, .input = -1};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    char path[sizeof keeper->path];
    snprintf(path, sizeof path, "%s/botwright-%s.XXXXXX", parent, game);
    if (mkdtemp(path)) {
        memcpy(keeper->path, path, sizeof path);
        keeper->folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    if (keeper->folder < 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot make a folder for the server in %s: %s",
                        parent, strerror(errno));
    }
    return BOT_OK;
}

FILE *keeper_open_file(const struct keeper *keeper, const char *name, const char *mode)
{
    int flags = *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT;
    int fd = openat(keeper->folder, name, flags | O_CLOEXEC, 0600);
    FILE *file = fd < 0 ? NULL : fdopen(fd, mode);
    if (!file && fd >= 0) {
        close(fd);
    }
    return file;
}

bot_status keeper_link_log(const struct keeper *keeper, const char *name, const char *path,
                           bot_error *error)
{
    char absolute[PATH_MAX];
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    if (fd < 0 || close(fd) != 0 || !realpath(path, absolute) ||
        symlinkat(absolute, keeper->folder, name) != 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    }
    return BOT_OK;
}

/// Returns an error number, or 0.
static int spawn_shell(pid_t *pid, const char *const *args, int lifeline, int input)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, lifeline, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, input, PROGRAM_INPUT);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

    // In a process group of their own, the two do not get the terminal's Ctrl-C.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    int failure = posix_spawn(pid, args[0], &files, &attributes, (char *const *)args, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

/// Keeps one end of a new connection and returns the other, or -1. Unlike a pipe, a socket can be
/// written without the risk of SIGPIPE, and shut down while a forked child still holds it.
static int connect_child(int *ours)
{
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    *ours = ends[0];
    return ends[1];
}

static void close_if_open(int fd)
{
    if (fd >= 0) {
        close(fd);
    }
}

bot_status keeper_start(struct keeper *keeper, const char *const *args, bot_error *error)
{
    enum {
        SHELL_ARGS = 5
    };
    const char *shell[SHELL_ARGS + MAX_ARGS] = {"/bin/sh", "-c", script, "botwright-keeper",
                                                keeper->path};
    for (size_t i = 0; args[i] && i + 1 < MAX_ARGS; i++) {
        shell[SHELL_ARGS + i] = args[i];
    }
    int lifeline = connect_child(&keeper->lifeline);
    int input = connect_child(&keeper->input);
    int failure =
        lifeline < 0 || input < 0 ? errno : spawn_shell(&keeper->pid, shell, lifeline, input);
    close_if_open(lifeline);
    close_if_open(input);
    if (failure) {
        keeper->pid = 0;
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot start %s: %s", args[0], strerror(failure));
    }
    return BOT_OK;
}

bool keeper_await_end(const struct keeper *keeper, fsm_time patience)
{
    return poll(&(struct pollfd){.fd = keeper->input}, 1, (int)(patience / 1000)) > 0;
}

int keeper_collect(const struct keeper *keeper)
{
    char answer[8] = "";
    if (send(keeper->lifeline, "\n", 1, MSG_NOSIGNAL) != 1 ||
        poll(&(struct pollfd){.fd = keeper->lifeline, .events = POLLIN}, 1, ANSWER_MS) <= 0 ||
        recv(keeper->lifeline, answer, sizeof answer - 1, 0) <= 0) {
        return -1;
    }
    return (int)strtol(answer, NULL, 10);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

void keeper_close(struct keeper *keeper)
{
    if (keeper->pid > 0) {
        shutdown(keeper->lifeline, SHUT_RDWR);
        while (waitpid(keeper->pid, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    close_if_open(keeper->lifeline);
    close_if_open(keeper->input);
    close_if_open(keeper->folder);
    if (*keeper->path) { // The shell has done this, unless it never ran.
        nftw(keeper->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
}
