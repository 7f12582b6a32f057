// Stepping a private server: one batch of datagrams and console lines each way in each step.
#include "connectors/openarena/server/lockstep.h"

#include "base/random.h"
#include "connectors/openarena/server/gateway.h"
#include "connectors/pace.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

// Waits are counted in slices, not read from a clock, so that the time for which this process
// stands still, after Ctrl-Z or in a debugger, is not held against anyone.
#define SLICE FSM_MS(100)

#define LINE_SIZE 256 // all that the server reads at once

struct client {
    bool is_present;
    bool has_answered; ///< Since the last step.
    size_t cursor;     ///< In `incoming`.
};

struct oa_lockstep {
    int fd;
    bot_join_options options; ///< Its strings are not ours, and are not used.
    pthread_mutex_t lock;
    pthread_cond_t changed; ///< A step has ended, or a client has answered or left.

    bool has_begun;
    struct pace pace;
    int64_t steps;
    struct rng rng; ///< For the clients' order.
    struct client clients[OA_MAX_CLIENTS + 1];
    struct oa_gateway gateway;

    bool is_under_way; ///< The server has yet to finish its start, or a step.
    size_t received;   ///< Bytes of `incoming`, while it is.
    struct oa_batch queued, outgoing, incoming;
};

static void limit_waits(int fd)
{
    struct timeval slice = {.tv_usec = SLICE};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &slice, sizeof slice);
}

struct oa_lockstep *oa_lockstep_create(int fd, const bot_join_options *options)
{
    struct oa_lockstep *lockstep = calloc(1, sizeof *lockstep);
    if (!lockstep) {
        return NULL;
    }
    lockstep->fd = fd;
    lockstep->options = *options;
    lockstep->is_under_way = true;
    pthread_mutex_init(&lockstep->lock, NULL);
    clock_init_condition(&lockstep->changed);
    limit_waits(fd);
    oa_lockstep_reseed(lockstep, options->game.seed);
    return lockstep;
}

void oa_lockstep_destroy(struct oa_lockstep *lockstep)
{
    if (lockstep) {
        oa_gateway_close(&lockstep->gateway);
        pthread_cond_destroy(&lockstep->changed);
        pthread_mutex_destroy(&lockstep->lock);
        free(lockstep);
    }
}

// Steps. The lock is held.

static bot_status server_has_stopped(bot_error *error)
{
    return bot_fail(error, BOT_ERROR_CLOSED, "the OpenArena server has stopped");
}

static bot_status cancelled(bot_error *error)
{
    return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for the OpenArena server");
}

/// Takes in what comes of the server's batch within a slice.
static bot_status receive_part(struct oa_lockstep *lockstep, bot_error *error)
{
    struct oa_batch *batch = &lockstep->incoming;
    ssize_t got = recv(lockstep->fd, (char *)batch + lockstep->received,
                       sizeof *batch - lockstep->received, 0);
    if (got <= 0) {
        return got < 0 && (errno == EAGAIN || errno == EINTR) ? BOT_OK : server_has_stopped(error);
    }
    lockstep->received += (size_t)got;
    if (batch->size > sizeof batch->records) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "the OpenArena server wrote to its input");
    }
    lockstep->is_under_way = lockstep->received < oa_batch_bytes(batch);
    return BOT_OK;
}

static void copy_records(struct oa_lockstep *lockstep, unsigned first, unsigned last)
{
    struct oa_record record;
    size_t cursor = 0;
    for (const uint8_t *bytes;
         (bytes = oa_batch_next(&lockstep->queued, &cursor, first, last, &record));) {
        oa_batch_add(&lockstep->outgoing, record.party, bytes, record.size);
    }
}

static void put_in_order(struct oa_lockstep *lockstep)
{
    unsigned order[OA_MAX_CLIENTS];
    int count = 0;
    for (unsigned client = 1; client <= OA_MAX_CLIENTS; client++) {
        if (lockstep->clients[client].has_answered) {
            order[count++] = client;
        }
    }
    rng_shuffle(&lockstep->rng, order, count);
    lockstep->outgoing.size = 0;
    for (int i = 0; i < count; i++) {
        copy_records(lockstep, order[i], order[i]);
    }
    copy_records(lockstep, OA_RECORD_CONSOLE, OA_RECORD_SEED);
    lockstep->queued.size = 0;
}

static bot_status send_batch(struct oa_lockstep *lockstep, bot_error *error)
{
    put_in_order(lockstep);
    oa_gateway_collect(&lockstep->gateway, &lockstep->outgoing);
    const char *bytes = (const char *)&lockstep->outgoing;
    for (size_t left = oa_batch_bytes(&lockstep->outgoing); left > 0;) {
        ssize_t sent = send(lockstep->fd, bytes, left, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return server_has_stopped(error);
        }
        bytes += sent < 0 ? 0 : sent;
        left -= sent < 0 ? 0 : (size_t)sent;
    }
    lockstep->is_under_way = true;
    lockstep->received = lockstep->incoming.size = 0;
    return BOT_OK;
}

static bot_status receive_batch(struct oa_lockstep *lockstep, const bot_join_options *options,
                                fsm_time patience, bot_error *error)
{
    bot_status status = receive_part(lockstep, error);
    for (fsm_time waited = SLICE; !status && lockstep->is_under_way; waited += SLICE) {
        if (wait_is_cancelled(options)) {
            return cancelled(error);
        }
        if (waited >= patience) {
            return bot_fail(error, BOT_ERROR_TIMEOUT,
                            "the OpenArena server has not finished a step within %g s",
                            fsm_time_seconds(patience));
        }
        status = receive_part(lockstep, error);
    }
    return status;
}

/// Or finishes one that someone else has stopped waiting for.
static bot_status step(struct oa_lockstep *lockstep, const bot_join_options *options,
                       fsm_time patience, bot_error *error)
{
    fsm_time time = (lockstep->steps + 1) * FSM_MS(OA_STEP_MS);
    if (!pace_keep(&lockstep->pace, time, options)) {
        return cancelled(error);
    }
    bot_status status = lockstep->is_under_way ? BOT_OK : send_batch(lockstep, error);
    status = status ? status : receive_batch(lockstep, options, patience, error);
    if (!status) {
        lockstep->steps++;
        oa_gateway_deliver(&lockstep->gateway, &lockstep->incoming);
        for (unsigned client = 1; client <= OA_MAX_CLIENTS; client++) {
            lockstep->clients[client].has_answered = false;
            lockstep->clients[client].cursor = 0;
        }
        pthread_cond_broadcast(&lockstep->changed);
    }
    return status;
}

static bool have_all_answered(const struct oa_lockstep *lockstep)
{
    for (unsigned client = 1; lockstep->has_begun && client <= OA_MAX_CLIENTS; client++) {
        if (lockstep->clients[client].is_present && !lockstep->clients[client].has_answered) {
            return false;
        }
    }
    return true;
}

static bool has_datagram(struct oa_lockstep *lockstep, unsigned client)
{
    return !lockstep->is_under_way &&
           oa_batch_next(&lockstep->incoming, &(size_t){lockstep->clients[client].cursor}, client,
                         client, &(struct oa_record){0});
}

/// Bots on other threads may still be thinking. Whoever finds that all have answered steps.
static bot_status await_step(struct oa_lockstep *lockstep, unsigned client,
                             const bot_join_options *options, bot_error *error)
{
    if (has_datagram(lockstep, client)) {
        return BOT_OK;
    }
    lockstep->clients[client].has_answered = true;
    fsm_time waited = 0;
    for (int64_t steps = lockstep->steps; lockstep->steps == steps;) {
        if (have_all_answered(lockstep)) {
            return step(lockstep, options, options->timeout, error);
        }
        if (wait_is_cancelled(options)) {
            return cancelled(error);
        }
        if (waited >= options->timeout) {
            return bot_fail(error, BOT_ERROR_TIMEOUT,
                            "the game waits for every bot, and another has not acted for %g s",
                            fsm_time_seconds(options->timeout));
        }
        fsm_time until = clock_now() + SLICE;
        clock_wait_until(&lockstep->changed, &lockstep->lock, until);
        waited += clock_now() >= until ? SLICE : 0;
    }
    return BOT_OK;
}

// These take the lock.

bot_status oa_lockstep_listen(struct oa_lockstep *lockstep, bool *is_ready, bot_error *error)
{
    pthread_mutex_lock(&lockstep->lock);
    bot_status status = receive_part(lockstep, error);
    *is_ready = !lockstep->is_under_way;
    pthread_mutex_unlock(&lockstep->lock);
    return status;
}

bot_status oa_lockstep_step(struct oa_lockstep *lockstep, fsm_time patience, bot_error *error)
{
    const bot_join_options *options = &lockstep->options;
    pthread_mutex_lock(&lockstep->lock);
    bot_status status =
        step(lockstep, options, patience > options->timeout ? patience : options->timeout, error);
    pthread_mutex_unlock(&lockstep->lock);
    return status;
}

void oa_lockstep_begin(struct oa_lockstep *lockstep)
{
    pthread_mutex_lock(&lockstep->lock);
    lockstep->has_begun = true;
    lockstep->pace.speed = lockstep->options.game.speed;
    pthread_mutex_unlock(&lockstep->lock);
}

bot_status oa_lockstep_admit_people(struct oa_lockstep *lockstep, uint16_t *port, bot_error *error)
{
    pthread_mutex_lock(&lockstep->lock);
    bot_status status = oa_gateway_open(&lockstep->gateway, port, error);
    pthread_mutex_unlock(&lockstep->lock);
    return status;
}

void oa_lockstep_reseed(struct oa_lockstep *lockstep, uint64_t seed)
{
    // The bots draw from the game's seed itself, so these two get seeds that are drawn from it.
    struct rng source = {seed};
    uint64_t server_seed = rng_seed(&source);
    pthread_mutex_lock(&lockstep->lock);
    lockstep->rng.state = rng_seed(&source);
    oa_batch_add(&lockstep->queued, OA_RECORD_SEED, &server_seed, sizeof server_seed);
    pthread_mutex_unlock(&lockstep->lock);
}

static bool ask_for_copy(int fd, int line)
{
    uint32_t request = OA_FORK_REQUEST;
    union oa_passed_line control = {{CMSG_LEN(sizeof line), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &line, sizeof line);
    struct msghdr message = {.msg_iov = &(struct iovec){&request, sizeof request},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    return sendmsg(fd, &message, MSG_NOSIGNAL) == sizeof request;
}

pid_t oa_lockstep_fork(struct oa_lockstep *lockstep)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return -1;
    }
    pid_t child = ask_for_copy(lockstep->fd, ends[1]) ? fork() : -1;
    int cause = errno;
    if (child == 0) {
        dup2(ends[0], lockstep->fd);
        limit_waits(lockstep->fd);
        oa_gateway_close(&lockstep->gateway);
    }
    close(ends[0]);
    close(ends[1]);
    errno = cause;
    return child;
}

fsm_time oa_lockstep_clock(struct oa_lockstep *lockstep)
{
    pthread_mutex_lock(&lockstep->lock);
    fsm_time time = lockstep->steps * FSM_MS(OA_STEP_MS);
    pthread_mutex_unlock(&lockstep->lock);
    return time;
}

void oa_lockstep_command(struct oa_lockstep *lockstep, const char *line)
{
    char text[LINE_SIZE];
    int size = snprintf(text, sizeof text, "%.*s\n", LINE_SIZE - 2, line);
    pthread_mutex_lock(&lockstep->lock);
    oa_batch_add(&lockstep->queued, OA_RECORD_CONSOLE, text, (size_t)size);
    pthread_mutex_unlock(&lockstep->lock);
}

unsigned oa_lockstep_add_client(struct oa_lockstep *lockstep)
{
    pthread_mutex_lock(&lockstep->lock);
    unsigned client = 1;
    while (client <= OA_MAX_CLIENTS && lockstep->clients[client].is_present) {
        client++;
    }
    if (client <= OA_MAX_CLIENTS) {
        lockstep->clients[client].is_present = true;
        lockstep->clients[client].cursor = lockstep->incoming.size;
    }
    pthread_mutex_unlock(&lockstep->lock);
    return client <= OA_MAX_CLIENTS ? client : 0;
}

void oa_lockstep_remove_client(struct oa_lockstep *lockstep, unsigned client)
{
    pthread_mutex_lock(&lockstep->lock);
    lockstep->clients[client].is_present = false;
    pthread_cond_broadcast(&lockstep->changed);
    pthread_mutex_unlock(&lockstep->lock);
}

void oa_lockstep_send(struct oa_lockstep *lockstep, unsigned client, const uint8_t *bytes,
                      size_t size)
{
    pthread_mutex_lock(&lockstep->lock);
    oa_batch_add(&lockstep->queued, client, bytes, size);
    lockstep->clients[client].has_answered = true;
    pthread_cond_broadcast(&lockstep->changed);
    pthread_mutex_unlock(&lockstep->lock);
}

size_t oa_lockstep_receive(struct oa_lockstep *lockstep, unsigned client, uint8_t *bytes,
                           size_t room)
{
    pthread_mutex_lock(&lockstep->lock);
    struct oa_record record;
    size_t *cursor = &lockstep->clients[client].cursor, size = 0;
    const uint8_t *found = lockstep->is_under_way ? NULL
                                                  : oa_batch_next(&lockstep->incoming, cursor,
                                                                  client, client, &record);
    if (found) {
        size = record.size < room ? record.size : room;
        memcpy(bytes, found, size);
    }
    pthread_mutex_unlock(&lockstep->lock);
    return size;
}

bot_status oa_lockstep_await(struct oa_lockstep *lockstep, unsigned client,
                             const bot_join_options *options, bot_error *error)
{
    pthread_mutex_lock(&lockstep->lock);
    bot_status status = await_step(lockstep, client, options, error);
    pthread_mutex_unlock(&lockstep->lock);
    return status;
}
