// A process that plays one game, and how the runner, its parent, notices that it crashed or hung.
#define _GNU_SOURCE // NOLINT: for pipe2() and MAP_ANONYMOUS
#include "lab/match/worker.h"

#include "base/array.h"
#include "bot/errors.h"
#include "bot/wire/packet.h"
#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/// For how long a game may give no bot a turn. It is longer than any server's own timeout.
#define GAME_PATIENCE FSM_SECONDS(180)
/// At most this counts towards a hang between two polls. For any more, the runner was suspended.
#define LONGEST_GAP FSM_MS(250)

#define FOR_LAST_WORDS_MS 1000

/// What a worker writes to its pipe, as a packet after a size_t with the packet's size.
struct reply {
    struct outcome outcome;
    bot_error error;
};

#define WIRE_STRUCT struct reply
static const struct wire_layout wire_reply = WIRE_LAYOUT(
    {WIRE_MEMBER(WIRE_RECORD, outcome), .layout = &wire_outcome}, {WIRE_MEMBER(WIRE_RAW, error)});

/// These come from outside. Only if that happens again may it be the bot that is too greedy.
static bool is_excused(const struct worker *worker, int signal)
{
    return (signal == SIGKILL || signal == SIGTERM) && worker->attempt == 0;
}

// In the worker

static void write_all(int pipe, const void *bytes, size_t size)
{
    for (ssize_t written = 0; size && (written >= 0 || errno == EINTR);) {
        written = write(pipe, bytes, size);
        bytes = (const char *)bytes + (written > 0 ? written : 0);
        size -= written > 0 ? (size_t)written : 0;
    }
}

static void set_up_process(const struct worker *worker, pid_t runner)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != runner) {
        _exit(EXIT_FAILURE);
    }
    // Ctrl-C goes to the whole group, and is for the runner to deal with.
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(STDERR_FILENO, STDOUT_FILENO);
    static char line[BUFSIZ];
    setvbuf(stdout, line, _IOLBF, sizeof line); // or a crash would take its last words along
    if (worker->setup->store_lock >= 0) {
        close(worker->setup->store_lock);
    }
    heartbeat_begin(worker->heartbeat);
}

static _Noreturn void work(const struct worker *worker, int pipe)
{
    static struct reply reply;
    struct outcome *outcome = &reply.outcome;
    reply.error.status =
        play_game(worker->setup, worker->fixture, worker->heartbeat, outcome, &reply.error);
    for (size_t side = 0; side < worker->fixture.side_count; side++) {
        if (is_excused(worker, outcome->sides[side].forfeit.signal)) {
            bot_fail(&reply.error, BOT_ERROR_SYSTEM, "a bot's process was killed");
        }
    }
    fflush(stdout);
    struct packet packet = {0};
    if (wire_pack(&packet, &wire_reply, &reply)) {
        write_all(pipe, &packet.size, sizeof packet.size);
        write_all(pipe, packet.bytes, packet.size);
    }
    _exit(EXIT_SUCCESS);
}

// In the runner

static void forget_process(struct worker *worker)
{
    close(worker->pipe);
    free(worker->bytes);
    worker->bytes = NULL;
    worker->size = worker->capacity = 0;
    worker->pid = 0;
    worker->beats = 0;
    worker->stalled = 0;
}

static void release(struct worker *worker)
{
    munmap(worker->heartbeat, sizeof *worker->heartbeat);
    forget_process(worker);
}

static bot_status spawn(struct worker *worker, bot_error *error)
{
    int ends[2] = {-1, -1};
    pid_t runner = getpid();
    fflush(NULL);
    worker->pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (worker->pid == 0) {
        close(ends[0]);
        set_up_process(worker, runner);
        work(worker, ends[1]);
    }
    int cause = errno;
    close(ends[1]);
    worker->pipe = ends[0];
    worker->polled_at = clock_now();
    if (worker->pid < 0) {
        release(worker);
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot start a worker: %s", strerror(cause));
    }
    fcntl(worker->pipe, F_SETFL, O_NONBLOCK);
    return BOT_OK;
}

bot_status worker_start(struct worker *worker, bot_error *error)
{
    worker->heartbeat = mmap(NULL, sizeof *worker->heartbeat, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return worker->heartbeat == MAP_FAILED ? out_of_memory(error) : spawn(worker, error);
}

static int reap(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

void worker_stop(struct worker *worker)
{
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        reap(worker->pid);
        release(worker);
    }
}

/// Takes what has been written. True if the other end is closed.
static bool drain(struct worker *worker)
{
    for (;;) {
        if (!ARRAY_RESERVE(worker->bytes, worker->capacity, worker->size + BUFSIZ)) {
            return false;
        }
        ssize_t got =
            read(worker->pipe, worker->bytes + worker->size, worker->capacity - worker->size);
        if (got <= 0) {
            return got == 0;
        }
        worker->size += (size_t)got;
    }
}

static bool has_whole_reply(const struct worker *worker)
{
    return worker->size > sizeof(size_t) &&
           worker->size - sizeof(size_t) == *(const size_t *)worker->bytes;
}

static enum worker_end read_reply(struct worker *worker, struct outcome **outcome, bot_error *error)
{
    size_t size = worker->size - sizeof size;
    struct reply *reply =
        wire_unpack(memmove(worker->bytes, worker->bytes + sizeof size, size), size, &wire_reply);
    bot_status status = !reply ? bot_fail(error, BOT_ERROR_SYSTEM, "its worker's reply is damaged")
                        : reply->error.status
                            ? bot_fail(error, reply->error.status, "%s", reply->error.message)
                            : BOT_OK;
    if (!status) {
        *outcome = &reply->outcome;
        worker->bytes = NULL;
    }
    release(worker);
    return !status                                                           ? WORKER_DONE
           : status >= BOT_ERROR_ARGUMENT && status <= BOT_ERROR_UNSUPPORTED ? WORKER_REFUSED
                                                                             : WORKER_FAILED;
}

/// Blames the bot whose code was running when the process ended, and starts another.
static enum worker_end forfeit(struct worker *worker, enum forfeit_cause cause, int signal,
                               bot_error *error)
{
    struct heartbeat *heartbeat = worker->heartbeat;
    struct forfeit *noted = &heartbeat->forfeits[heartbeat->side % MAX_SIDES];
    noted->cause = cause;
    noted->signal = signal;
    noted->time = heartbeat->time;
    heartbeat->beats = 0;
    forget_process(worker);
    return spawn(worker, error) ? WORKER_FAILED : WORKER_BUSY;
}

static enum worker_end explain_exit(struct worker *worker, int status, bot_error *error)
{
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (worker->heartbeat->beats % 2 && !is_excused(worker, signal)) {
        return forfeit(worker, signal ? FORFEIT_CRASH : FORFEIT_EXIT, signal, error);
    }
    release(worker);
    bot_fail(error, BOT_ERROR_SYSTEM, "its worker ended: %s",
             signal ? strsignal(signal) : "it exited");
    return WORKER_FAILED;
}

static enum worker_end check_heartbeat(struct worker *worker, bot_error *error)
{
    fsm_time now = clock_now(), patience = game_patience(worker->setup);
    fsm_time gap = now - worker->polled_at < LONGEST_GAP ? now - worker->polled_at : LONGEST_GAP;
    worker->polled_at = now;
    if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) == 0) {
        gap = 0; // A bot that prints is waiting for the reader.
    }
    unsigned beats = worker->heartbeat->beats;
    worker->stalled = beats == worker->beats ? worker->stalled + gap : 0;
    worker->beats = beats;
    if (beats % 2 && worker->stalled >= patience) {
        kill(worker->pid, SIGNAL_OF_HANG);
        poll(&(struct pollfd){worker->pipe, POLLIN}, 1, FOR_LAST_WORDS_MS);
        kill(worker->pid, SIGKILL);
        reap(worker->pid);
        return forfeit(worker, FORFEIT_HANG, 0, error);
    }
    if (worker->stalled >= patience + GAME_PATIENCE) {
        worker_stop(worker);
        bot_fail(error, BOT_ERROR_TIMEOUT, "the game stood still");
        return WORKER_FAILED;
    }
    return WORKER_BUSY;
}

enum worker_end worker_poll(struct worker *worker, struct outcome **outcome, bot_error *error)
{
    *outcome = NULL;
    int status = 0;
    // A process that it started may hold the pipe open, so the pipe alone does not tell.
    bool has_ended = waitpid(worker->pid, &status, WNOHANG) != 0;
    bool is_closed = drain(worker);
    if (!has_ended && (is_closed || has_whole_reply(worker))) {
        kill(worker->pid, SIGKILL); // One that is on its way out keeps its own status.
        status = reap(worker->pid);
        has_ended = true;
    }
    return !has_ended                ? check_heartbeat(worker, error)
           : has_whole_reply(worker) ? read_reply(worker, outcome, error)
                                     : explain_exit(worker, status, error);
}

enum worker_end worker_run(struct worker *worker, bool (*cancelled)(void), struct outcome **outcome,
                           bot_error *error)
{
    *outcome = NULL;
    enum worker_end end = worker_start(worker, error) ? WORKER_FAILED : WORKER_BUSY;
    while (end == WORKER_BUSY && !cancelled()) {
        poll(&(struct pollfd){worker->pipe, POLLIN}, 1, 50);
        end = worker_poll(worker, outcome, error);
    }
    worker_stop(worker);
    return end;
}
