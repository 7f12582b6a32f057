#include "os/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ARGS 32
#define PROGRAM_INPUT 3
#define SHARED_FILE 4
#define ANSWER_MS 1000

extern char **environ;

// Between us and the program stands a shell, which waits for its standard input to close. The
// kernel closes it even if we die of SIGKILL. PR_SET_PDEATHSIG would not do: it fires when the
// starting thread ends, and leaves nobody to remove the folder. The shell is there before the
// folder is, so there is no moment at which our death would leave that behind.
//
// A first line on its input starts the program. A second kills it, and is answered with its exit
// status, but leaves the folder for now.
static const char script[] =
    "trap '' HUP INT TERM PIPE\n"
    "folder=$1; shift\n"
    "if read -r nothing && cd \"$folder\"; then\n"
    "    (trap - HUP INT TERM PIPE; exec \"$@\") <&3 >>" SUBPROCESS_OUTPUT " 2>&1 &\n"
    "    exec 3<&-\n"
    "    read -r nothing\n"
    "    kill -KILL $!\n"
    "    wait $!\n"
    "    echo $? >&0\n"
    "    read -r nothing\n"
    "fi\n"
    // A compiler of ours may still be making files there.
    "for attempt in 1 2 3 4 5 6 7 8; do command -p rm -rf -- \"$folder\" && break; done\n";

FILE *subprocess_open_file(const struct subprocess *subprocess, const char *name, const char *mode)
{
    int flags = *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT;
    int fd = openat(subprocess->folder, name, flags | O_CLOEXEC, 0600);
    FILE *file = fd < 0 ? NULL : fdopen(fd, mode);
    if (!file && fd >= 0) {
        close(fd);
    }
    return file;
}

static bool point_log_at(const struct subprocess *subprocess, const char *path)
{
    char absolute[PATH_MAX];
    unlinkat(subprocess->folder, subprocess->log_name, 0);
    return realpath(path, absolute) &&
           symlinkat(absolute, subprocess->folder, subprocess->log_name) == 0;
}

struct os_failure subprocess_link_log(struct subprocess *subprocess, const char *name,
                                      const char *path)
{
    subprocess->log_name = name;
    struct stat old;
    bool is_linked;
    if (stat(path, &old) == 0 && S_ISREG(old.st_mode) && old.st_size) {
        is_linked = atomic_file_open(&subprocess->log, path) &&
                    point_log_at(subprocess, subprocess->log.path);
    } else {
        int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
        is_linked = fd >= 0 && close(fd) == 0 && point_log_at(subprocess, path);
    }
    return is_linked ? OS_OK : os_fail("cannot write %s: %s", path, strerror(errno));
}

struct os_failure subprocess_commit_log(struct subprocess *subprocess)
{
    struct atomic_file *log = &subprocess->log;
    bool is_done =
        !log->is_open || (atomic_file_commit(log) && point_log_at(subprocess, log->target));
    atomic_file_close(log);
    return is_done ? OS_OK : os_fail("cannot write %s: %s", log->target, strerror(errno));
}

/// Returns an error number, or 0.
static int spawn_shell(pid_t *pid, const char *const *args, int lifeline, int input, int shared)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, lifeline, STDIN_FILENO);
    // By way of the output, since either may have the number that the other is to get.
    posix_spawn_file_actions_adddup2(&files, shared ? shared : input, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, input, PROGRAM_INPUT);
    if (shared) {
        posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, SHARED_FILE);
    }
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

/// Returns an error number, or 0.
static int start_shell(struct subprocess *subprocess, const struct subprocess_plan *plan)
{
    enum {
        SHELL_ARGS = 5
    };
    const char *shell[SHELL_ARGS + MAX_ARGS] = {"/bin/sh", "-c", script, "botwright-subprocess",
                                                subprocess->path};
    for (size_t i = 0; plan->args && plan->args[i] && i + 1 < MAX_ARGS; i++) {
        shell[SHELL_ARGS + i] = plan->args[i];
    }
    int lifeline = connect_child(&subprocess->lifeline);
    int input = connect_child(&subprocess->input);
    int failure = lifeline < 0 || input < 0
                      ? errno
                      : spawn_shell(&subprocess->pid, shell, lifeline, input, plan->shared_file);
    close_if_open(lifeline);
    close_if_open(input);
    subprocess->pid = failure ? 0 : subprocess->pid;
    return failure;
}

struct os_failure subprocess_open(struct subprocess *subprocess, const struct subprocess_plan *plan)
{
    *subprocess = (struct subprocess){.folder = -1, .lifeline = -1, .input = -1};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    uint64_t unique = 0;
    int failure = getentropy(&unique, sizeof unique) == 0 ? 0 : errno;
    int length = snprintf(subprocess->path, sizeof subprocess->path, "%s/botwright-%s.%016" PRIx64,
                          parent, plan->name, unique);
    failure = (size_t)length < sizeof subprocess->path ? failure : ENAMETOOLONG;
    failure = failure ? failure : start_shell(subprocess, plan);
    if (!failure && (mkdir(subprocess->path, 0700) != 0 ||
                     (subprocess->folder = open(subprocess->path, O_DIRECTORY | O_CLOEXEC)) < 0)) {
        failure = errno;
    }
    return failure ? os_fail("cannot make a temporary folder in %s: %s", parent, strerror(failure))
                   : OS_OK;
}

struct os_failure subprocess_start(struct subprocess *subprocess)
{
    return send(subprocess->lifeline, "\n", 1, MSG_NOSIGNAL) == 1
               ? OS_OK
               : os_fail("cannot start a program in %s: %s", subprocess->path, strerror(errno));
}

bool subprocess_await_end(const struct subprocess *subprocess, int64_t patience_us)
{
    return poll(&(struct pollfd){.fd = subprocess->input}, 1, (int)(patience_us / 1000)) > 0;
}

int subprocess_collect(const struct subprocess *subprocess)
{
    char answer[8] = "";
    if (send(subprocess->lifeline, "\n", 1, MSG_NOSIGNAL) != 1 ||
        poll(&(struct pollfd){.fd = subprocess->lifeline, .events = POLLIN}, 1, ANSWER_MS) <= 0 ||
        recv(subprocess->lifeline, answer, sizeof answer - 1, 0) <= 0) {
        return -1;
    }
    return (int)strtol(answer, NULL, 10);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

void subprocess_close(struct subprocess *subprocess)
{
    if (!*subprocess->path) {
        return;
    }
    if (subprocess->pid > 0) {
        shutdown(subprocess->lifeline, SHUT_RDWR);
        while (waitpid(subprocess->pid, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    if (subprocess->folder >= 0) { // The shell has done this, unless someone killed it.
        nftw(subprocess->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    close_if_open(subprocess->lifeline);
    close_if_open(subprocess->input);
    close_if_open(subprocess->folder);
    atomic_file_close(&subprocess->log);
}

static bool resolve_program(const char *candidate, char path[static PATH_MAX])
{
    struct stat info;
    return realpath(candidate, path) && access(path, X_OK) == 0 && stat(path, &info) == 0 &&
           S_ISREG(info.st_mode);
}

static bool search_folders(const char *folders, const char *name, char path[static PATH_MAX])
{
    while (folders && *folders) {
        int length = (int)strcspn(folders, ":");
        char candidate[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%.*s/%s", length, folders, name);
        if (resolve_program(candidate, path)) {
            return true;
        }
        folders += length + (folders[length] == ':');
    }
    return false;
}

bool program_find(const char *name, char path[static PATH_MAX])
{
    return strchr(name, '/') ? resolve_program(name, path)
                             : search_folders(getenv("PATH"), name, path) ||
                                   search_folders("/usr/games", name, path);
}
