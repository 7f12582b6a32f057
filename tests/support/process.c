#include "tests/support/process.h"

#include "tests/support/scratch.h"

#include <check.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static size_t count_args(const char *const *args)
{
    size_t count = 0;
    while (args[count]) {
        count++;
    }
    return count;
}

static bool has_option(const char *const *args, const char *option)
{
    size_t length = strcspn(option, "=");
    while (*args && !(strcspn(*args, "=") == length && strncmp(*args, option, length) == 0)) {
        args++;
    }
    return *args;
}

const char *const *args_with_defaults(const char *const *args, const char *const *defaults)
{
    size_t count = count_args(args);
    const char **all = (void *)scratch_memory((count + count_args(defaults) + 1) * sizeof *all);
    memcpy(all, args, count * sizeof *all);
    for (; *defaults; defaults++) {
        if (!has_option(args, *defaults)) {
            all[count++] = *defaults;
        }
    }
    return all;
}

static const char *stream_file(const char *stream, const char *text)
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "%s-%d", stream, ++count);
    return scratch_write(name, text);
}

struct process process_start(const char *const *args, const char *input)
{
    const char *in_path = stream_file("in", input ? input : "");
    struct process process = {.out_path = stream_file("out", ""),
                              .err_path = stream_file("err", "")};
    fflush(NULL);
    process.pid = fork();
    ck_assert_int_ge(process.pid, 0);
    if (process.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (freopen(in_path, "r", stdin) && freopen(process.out_path, "w", stdout) &&
            freopen(process.err_path, "w", stderr)) {
            execvp(args[0], (char *const *)args);
        }
        _exit(127);
    }
    return process;
}

static void read_streams(struct process *process)
{
    process->out = scratch_read(process->out_path, NULL);
    process->err = scratch_read(process->err_path, NULL);
}

const char *process_await(struct process *process, const char *text)
{
    // The test's own time limit bounds the wait.
    for (;;) {
        siginfo_t info = {0};
        waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT);
        read_streams(process);
        const char *found = strstr(process->out, text);
        found = found ? found : strstr(process->err, text);
        if (found) {
            return found;
        }
        ck_assert_msg(!info.si_pid, "it ended without printing \"%s\":\n%.1500s", text,
                      process->err);
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
}

void process_finish(struct process *process, int signal)
{
    if (signal) {
        kill(process->pid, signal);
    }
    int status;
    ck_assert_int_eq(waitpid(process->pid, &status, 0), process->pid);
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    read_streams(process);
    ck_assert_msg(!strstr(process->err, "Sanitizer"), "%.1500s", process->err);
}

struct process process_run(const char *const *args, const char *input)
{
    struct process process = process_start(args, input);
    process_finish(&process, 0);
    return process;
}
