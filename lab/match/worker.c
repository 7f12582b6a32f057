// A process that plays one game, and how the runner, its parent, notices that it crashed or hung.
#define _GNU_SOURCE // NOLINT: for pipe2() and MAP_ANONYMOUS
#include "lab/match/worker.h"

#include "base/array.h"
#include "bot/errors.h"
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

/// What a worker writes to its pipe. An outcome follows, if it has one.
struct reply {
    size_t outcome_size;
    bot_error error;
};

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
    const struct worker_setup *setup = worker->setup;
    struct reply reply = {0};
    struct outcome *outcome = NULL;
    struct game_files files = setup->files;
    if (worker->fixture.game && server_game(worker->fixture.server) == GAME_ARENA &&
        experiment_is_mixed(setup->roster->experiment)) {
        files.server_logs = NULL; // They are meant for the other game.
    }
    reply.error.status = worker->fixture.game ? play_game(setup->roster, worker->fixture, &files,
                                                          worker->heartbeat, &outcome, &reply.error)
                                              : play_game_dry_run(setup->roster, worker->fixture,
                                                                  worker->heartbeat, &reply.error);
    if (outcome) {
        reply.outcome_size =
            outcome_size(outcome->sides[0].state_count + outcome->sides[1].state_count);
    }
    fflush(stdout);
    write_all(pipe, &reply, sizeof reply);
    write_all(pipe, outcome, reply.outcome_size);
    _exit(EXIT_SUCCESS);
}

// In the runner

static void release(struct worker *worker)
{
    if (worker->heartbeat != MAP_FAILED) {
        munmap(worker->heartbeat, sizeof *worker->heartbeat);
    }
    close(worker->pipe);
    free(worker->bytes);
    worker->bytes = NULL;
    worker->size = worker->capacity = 0;
    worker->pid = 0;
    memset(worker->stalls, 0, sizeof worker->stalls);
}

bot_status worker_start(struct worker *worker, bot_error *error)
{
    int ends[2] = {-1, -1};
    pid_t runner = getpid();
    worker->heartbeat = mmap(NULL, sizeof *worker->heartbeat, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(NULL);
    worker->pid = worker->heartbeat != MAP_FAILED && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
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
    const struct reply *reply = (const struct reply *)worker->bytes;
    return worker->size >= sizeof *reply && worker->size - sizeof *reply == reply->outcome_size;
}

static enum worker_end read_reply(struct worker *worker, struct outcome **outcome, bot_error *error)
{
    const struct reply *reply = (const struct reply *)worker->bytes;
    bot_status status = reply->error.status;
    if (status != BOT_OK) {
        bot_fail(error, status, "%s", reply->error.message);
        return status >= BOT_ERROR_ARGUMENT && status <= BOT_ERROR_UNSUPPORTED ? WORKER_REFUSED
                                                                               : WORKER_FAILED;
    }
    if (reply->outcome_size) {
        *outcome = memmove(worker->bytes, reply + 1, reply->outcome_size);
        worker->bytes = NULL;
    }
    return WORKER_DONE;
}

static enum worker_end forfeit(const struct worker *worker, int player, enum forfeit cause,
                               int signal, struct outcome **outcome, bot_error *error)
{
    if (!worker->fixture.game) { // In a dry run. The bot's real games will show the fault.
        return WORKER_DONE;
    }
    if (!(*outcome = calloc(1, sizeof **outcome))) {
        out_of_memory(error);
        return WORKER_FAILED;
    }
    bool is_second = player >= worker->setup->roster->experiment->team_size;
    **outcome = (struct outcome){worker->fixture, worker->heartbeat->times[player], cause, signal};
    outcome_award(*outcome, is_second);
    return WORKER_DONE;
}

/// A stack that has overflowed leaves no room for a handler, but the beats still tell, unless both
/// sides were at work. -1 if nobody is to blame.
static int find_culprit(const struct worker *worker)
{
    int team_size = worker->setup->roster->experiment->team_size;
    int culprit = worker->heartbeat->culprit - 1;
    if (culprit >= 0) {
        return culprit;
    }
    for (int player = 0; player < 2 * team_size; player++) {
        if (worker->heartbeat->beats[player] % 2) {
            if (culprit >= 0 && culprit / team_size != player / team_size) {
                return -1;
            }
            culprit = player;
        }
    }
    return culprit;
}

static enum worker_end explain_exit(const struct worker *worker, int status,
                                    struct outcome **outcome, bot_error *error)
{
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    // These come from outside. Only if that happens again may it be the bot that is too greedy.
    bool is_excused = (signal == SIGKILL || signal == SIGTERM) && worker->attempt == 0;
    int culprit = is_excused ? -1 : find_culprit(worker);
    if (culprit >= 0) {
        return forfeit(worker, culprit, signal ? FORFEIT_CRASH : FORFEIT_EXIT, signal, outcome,
                       error);
    }
    bot_fail(error, BOT_ERROR_SYSTEM, "its worker ended: %s",
             signal ? strsignal(signal) : "it exited");
    return WORKER_FAILED;
}

static bool has_stalled(struct stall *stall, unsigned beats, fsm_time gap, fsm_time patience)
{
    *stall = (struct stall){beats, beats == stall->beats ? stall->time + gap : 0};
    return stall->time >= patience;
}

static enum worker_end check_heartbeat(struct worker *worker, struct outcome **outcome,
                                       bot_error *error)
{
    fsm_time now = clock_now(), patience = worker->setup->patience;
    fsm_time gap = now - worker->polled_at < LONGEST_GAP ? now - worker->polled_at : LONGEST_GAP;
    worker->polled_at = now;
    if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) == 0) {
        gap = 0; // A bot that prints is waiting for the reader.
    }
    unsigned total = 0;
    struct stall *whole = worker->stalls + COUNT_OF(worker->stalls) - 1;
    for (int player = 0; player < MAX_PLAYERS; player++) {
        unsigned beats = worker->heartbeat->beats[player];
        total += beats;
        if (has_stalled(&worker->stalls[player], beats, gap, patience) && beats % 2) {
            return forfeit(worker, player, FORFEIT_HANG, 0, outcome, error);
        }
    }
    if (has_stalled(whole, total, gap, patience + GAME_PATIENCE)) {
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
    if (!has_ended) {
        enum worker_end end = check_heartbeat(worker, outcome, error);
        if (end != WORKER_BUSY) {
            worker_stop(worker);
        }
        return end;
    }
    enum worker_end end = has_whole_reply(worker) ? read_reply(worker, outcome, error)
                                                  : explain_exit(worker, status, outcome, error);
    release(worker);
    return end;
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
