#define _GNU_SOURCE // NOLINT: for pipe2() and posix_spawn_file_actions_addclosefrom_np()
#include "lab/confine/bot_process.h"

#include "base/array.h"
#include "bot/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOOK_MS 20                   // between two looks at a process that does not answer
#define FOR_LAST_WORDS FSM_MS(200)   // after it was asked to end
#define FOR_STARTING FSM_SECONDS(10) // until it is ready
#define MOST_PRINTED (1024UL * 1024) // After that, its writes fail.

// Starting

/// Keeps one end, which never blocks, and returns the other, or -1. That one is clear of the
/// numbers which the process is to have.
static int open_pipe(int *ours, bool is_ours_read)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return -1;
    }
    *ours = ends[!is_ours_read];
    fcntl(*ours, F_SETFL, O_NONBLOCK);
    int theirs = fcntl(ends[is_ours_read], F_DUPFD_CLOEXEC, PIPE_FROM_BOT + 1);
    close(ends[is_ours_read]);
    return theirs;
}

/// A confined process gets only what its job needs.
static void choose_environment(const struct job *job, char *chosen[static 4])
{
    if (job->task != JOB_COMPILE) {
        return;
    }
    *chosen++ = "PATH=/usr/local/bin:/usr/bin:/bin";
    for (char **entry = environ; *entry; entry++) {
        bool is_compiler = strncmp(*entry, "CC=", strlen("CC=")) == 0;
        if (is_compiler || strncmp(*entry, "CFLAGS=", strlen("CFLAGS=")) == 0) {
            chosen[is_compiler] = *entry;
        }
    }
    chosen[0] = chosen[0] ? chosen[0] : "CFLAGS=";
}

/// Returns an error number, or 0.
static int spawn(struct bot_process *process, const char *program, const struct job *job)
{
    int input = open_pipe(&process->to, false), answers = open_pipe(&process->from, true);
    int output = open_pipe(&process->output, true);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, input, PIPE_TO_BOT);
    posix_spawn_file_actions_adddup2(&files, answers, PIPE_FROM_BOT);
    posix_spawn_file_actions_addclosefrom_np(&files, PIPE_FROM_BOT + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    char *args[] = {"botwright", BOT_PROCESS_WORD, NULL}, *chosen[4] = {0};
    choose_environment(job, chosen);
    int cause = input < 0 || answers < 0 || output < 0
                    ? errno
                    : posix_spawn(&process->pid, program, &files, &attributes, args,
                                  job->is_confined ? chosen : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(input);
    close(answers);
    close(output);
    return cause ? cause : clock_getcpuclockid(process->pid, &process->clock);
}

bot_status bot_process_start(struct bot_process *process, const char *home, struct job job,
                             const struct permits *permits, bot_error *error)
{
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/botwright", home);
    fsm_time budget = process->budget;
    job.readable = (const char *const *)permits->paths;
    job.readable_count = permits->count;
    job.cpu_seconds = job.cpu_seconds ? job.cpu_seconds : (unsigned)fsm_time_seconds(budget) + 5;
    process->to = process->from = process->output = -1;
    if (!message_add(&process->queue, MESSAGE_JOB, &job)) {
        return out_of_memory(error);
    }
    int cause = spawn(process, program, &job);
    if (cause) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot start %s: %s", program, strerror(cause));
    }
    enum message_kind kind;
    process->deadline = process->budget = FOR_STARTING;
    const bot_error *ready = bot_process_await(process, &kind);
    process->budget = process->used + budget;
    process->deadline = process->used + process->patience;
    if (!ready) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "the process for %s did not start: %s", job.name,
                        forfeit_describe(&process->forfeit).text);
    }
    return ready->status ? bot_fail(error, ready->status, "%s", ready->message) : BOT_OK;
}

// Pipes

static void close_pipe(int *pipe)
{
    if (*pipe >= 0) {
        close(*pipe);
    }
    *pipe = -1;
}

/// Whether there was any.
static bool take_output(struct bot_process *process)
{
    char bytes[BUFSIZ];
    ssize_t got = process->output >= 0 ? read(process->output, bytes, sizeof bytes) : -1;
    if (got > 0) {
        printout_add(process->printout, bytes, (size_t)got);
        process->printed += (size_t)got;
    }
    if (got == 0 || process->printed > MOST_PRINTED) {
        close_pipe(&process->output);
    }
    return got > 0;
}

/// Whether all is written. What it will never read is dropped.
static bool write_queue(struct bot_process *process)
{
    struct packet *queue = &process->queue;
    if (queue->size) {
        ssize_t written =
            write(process->to, queue->bytes + process->written, queue->size - process->written);
        process->written += written > 0 ? (size_t)written : 0;
        if (process->written == queue->size || (written < 0 && errno != EAGAIN && errno != EINTR)) {
            process->written = queue->size = 0;
        }
    }
    return !queue->size;
}

/// Whether anything happened within that time.
static bool serve_pipes(struct bot_process *process, int milliseconds)
{
    bool wants_more = !mailbox_has_message(&process->mailbox, MAX_MESSAGE_FROM_BOT);
    struct pollfd pipes[] = {{wants_more ? process->from : -1, POLLIN},
                             {process->output, POLLIN},
                             {process->queue.size ? process->to : -1, POLLOUT}};
    int count = poll(pipes, COUNT_OF(pipes), milliseconds);
    if (pipes[0].revents && mailbox_read(&process->mailbox, process->from) <= 0) {
        close_pipe(&process->from);
    }
    if (pipes[1].revents) {
        take_output(process);
    }
    return count != 0;
}

// Its end

/// Kills it and all that it has started, unless it has ended by itself.
static void reap(struct bot_process *process)
{
    int status = 0;
    if (!process->pid) {
        return;
    }
    kill(-process->pid, SIGKILL);
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR) {
    }
    process->pid = 0;
    while (take_output(process)) {
    }
    process->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (!process->forfeit.cause) {
        process->forfeit.cause = WIFSIGNALED(status) ? FORFEIT_CRASH : FORFEIT_EXIT;
        process->forfeit.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
}

static void end_for_error(struct bot_process *process, const char *message)
{
    if (!process->forfeit.cause) {
        process->forfeit.cause = FORFEIT_ERROR;
        bot_text_copy(process->forfeit.message, sizeof process->forfeit.message, message);
    }
    reap(process);
}

void bot_process_reject(struct bot_process *process)
{
    end_for_error(process, "it sent the referee a malformed message");
}

void bot_process_close(struct bot_process *process)
{
    reap(process);
    if (process->queue.bytes) {
        close_pipe(&process->to);
        close_pipe(&process->from);
        close_pipe(&process->output);
    }
    free(process->queue.bytes);
    free(process->mailbox.bytes);
    *process = (struct bot_process){0};
}

static bool has_ended(const struct bot_process *process)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid;
}

// Its time

static bool is_asleep(pid_t pid)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    FILE *file = fopen(text, "re");
    const char *name_end = file && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    if (file) {
        fclose(file);
    }
    return name_end && strncmp(name_end, ") S", strlen(") S")) == 0;
}

/// One that is late is first asked to say where it is.
static void keep_time(struct bot_process *process)
{
    struct timespec spent;
    if (clock_gettime(process->clock, &spent) == 0) {
        process->used = spent.tv_sec * FSM_SECONDS(1) + spent.tv_nsec / 1000 + process->slept;
    }
    struct forfeit *forfeit = &process->forfeit;
    if (process->used <= process->deadline && process->used <= process->budget) {
        return;
    }
    if (forfeit->cause) {
        reap(process);
        return;
    }
    forfeit->cause = FORFEIT_HANG;
    if (process->used <= process->deadline) {
        bot_text_copy(forfeit->message, sizeof forfeit->message,
                      "it used up its processor time for the game");
    }
    process->deadline = process->budget = process->used + FOR_LAST_WORDS;
    kill(process->pid, SIGNAL_OF_HANG);
}

static void wait_a_moment(struct bot_process *process)
{
    int milliseconds = process->from < 0 ? 1 : LOOK_MS;
    // It may have answered and gone to sleep just now, so the pipes are asked once more.
    if (serve_pipes(process, milliseconds)) {
        return;
    }
    if (has_ended(process) && !serve_pipes(process, 0)) {
        reap(process);
    } else if (is_asleep(process->pid) && !serve_pipes(process, 0)) {
        process->slept += FSM_MS(milliseconds);
    }
}

// Talking

bool bot_process_tell(struct bot_process *process, enum message_kind kind, const void *record)
{
    process->deadline = process->used + process->patience;
    return message_add(&process->queue, kind, record);
}

/// NULL for one that is not for the caller.
static void *take_message(struct bot_process *process, enum message_kind *kind)
{
    void *record = mailbox_take(&process->mailbox, MAX_MESSAGE_FROM_BOT, kind);
    struct forfeit *forfeit = &process->forfeit;
    if (!record) {
        bot_process_reject(process);
    } else if (*kind == MESSAGE_WHEREABOUTS) {
        const struct forfeit *told = record;
        bot_text_copy(forfeit->state, sizeof forfeit->state, told->state);
        bot_text_copy(forfeit->hook, sizeof forfeit->hook, told->hook);
    } else if (*kind == MESSAGE_DONE && ((const bot_error *)record)->status) {
        end_for_error(process, ((const bot_error *)record)->message);
    } else if (!forfeit->cause) {
        return record;
    }
    return NULL;
}

void *bot_process_await(struct bot_process *process, enum message_kind *kind)
{
    void *record = NULL;
    while (process->pid && !record) {
        if (write_queue(process) && mailbox_has_message(&process->mailbox, MAX_MESSAGE_FROM_BOT)) {
            record = take_message(process, kind);
        } else {
            wait_a_moment(process);
            if (process->pid) {
                keep_time(process);
            }
        }
    }
    return record;
}
