// The library that is preloaded into a private OpenArena server, to make it step when we say so.
//
// The server learns the time, draws its random numbers, waits, and meets the network and its
// console through the C library. This answers those calls instead. Its clock moves only while it
// waits, and just before each frame it hands over what it has sent and is given what has arrived.
// So a game depends on nothing but the batches, and the server itself stays as it is.
//
// A script that starts the server gets the library too. Until a process binds a UDP socket, only
// its clock and its chance are changed.
#undef _FORTIFY_SOURCE      // which would make some of these names inline functions
#define _DEFAULT_SOURCE     // NOLINT: for syscall()
#define _LARGEFILE64_SOURCE // NOLINT: for fopen64()
#include "base/random.h"
#include "connectors/openarena/server/lockstep_batch.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define REPLACEMENT __attribute__((visibility("default")))

#define FIRST_SECOND 1000000000 // of the made-up clock: any date will do, if it is always the same
#define LOOPBACK_NET 0x7f000000U
#define CLIENT_PORT 27961
#define MOST_FILES 256 // that the server has open

static int game_socket = -1;
static int64_t now_ms;
static int64_t step_end_ms;
static struct rng rng;
static struct oa_batch incoming, outgoing;
static size_t datagram_cursor, console_cursor; // in `incoming`

// Time and chance

// The parameters have other names in the C library's headers.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

REPLACEMENT int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    (void)zone;
    *now = (struct timeval){FIRST_SECOND + now_ms / 1000, now_ms % 1000 * 1000};
    return 0;
}

REPLACEMENT time_t time(time_t *copy)
{
    time_t now = FIRST_SECOND + now_ms / 1000;
    return copy ? (*copy = now) : now;
}

REPLACEMENT int rand(void)
{
    return (int)(rng_u32(&rng) & RAND_MAX);
}

/// The server would seed from its clock or from the system.
REPLACEMENT void srand(unsigned seed)
{
    (void)seed;
}

// Steps

/// Botwright has gone, and nobody will ask for another step.
static size_t require_progress(ssize_t count)
{
    if (count == 0 || (count < 0 && errno != EINTR)) {
        _exit(EXIT_SUCCESS);
    }
    return count < 0 ? 0 : (size_t)count;
}

/// A copy must leave the original's log alone.
static void discard_output(void)
{
    int nowhere = open("/dev/null", O_WRONLY);
    for (int file = STDOUT_FILENO; file < MOST_FILES; file++) {
        int flags = fcntl(file, F_GETFL);
        if (flags >= 0 && (flags & O_ACCMODE) == O_WRONLY) {
            dup2(nowhere, file);
        }
    }
    close(nowhere);
}

/// If this fails, whoever holds the other end of the line finds it closed.
static void fork_for(int line)
{
    signal(SIGCHLD, SIG_IGN);
    if (fork() == 0) {
        dup2(line, STDIN_FILENO);
        discard_output();
    }
    close(line);
}

/// Takes the start of the next batch, and returns its size. A request to fork comes by itself,
/// since reading stops after bytes that carry a socket.
static size_t await_batch(void)
{
    for (;;) {
        union oa_passed_line control = {{0}};
        struct msghdr message = {.msg_iov = &(struct iovec){&incoming, sizeof incoming},
                                 .msg_iovlen = 1,
                                 .msg_control = &control,
                                 .msg_controllen = sizeof control};
        size_t got = require_progress(recvmsg(STDIN_FILENO, &message, 0));
        if (incoming.size != OA_FORK_REQUEST) {
            return got;
        }
        int line = -1;
        if (control.header.cmsg_type == SCM_RIGHTS) {
            memcpy(&line, CMSG_DATA(&control.header), sizeof line);
            fork_for(line);
        }
        incoming.size = 0;
    }
}

static void exchange_batches(void)
{
    for (size_t sent = 0; sent < oa_batch_bytes(&outgoing);) {
        sent += require_progress(send(STDIN_FILENO, (char *)&outgoing + sent,
                                      oa_batch_bytes(&outgoing) - sent, MSG_NOSIGNAL));
    }
    outgoing.size = incoming.size = 0;
    for (size_t got = await_batch(); got < oa_batch_bytes(&incoming);) {
        got +=
            require_progress(recv(STDIN_FILENO, (char *)&incoming + got, sizeof incoming - got, 0));
    }
    datagram_cursor = console_cursor = 0;
    const uint8_t *seed = oa_batch_next(&incoming, &(size_t){0}, OA_RECORD_SEED, OA_RECORD_SEED,
                                        &(struct oa_record){0});
    if (seed) {
        memcpy(&rng.state, seed, sizeof rng.state);
    }
}

static const uint8_t *next_datagram(size_t *cursor, struct oa_record *record)
{
    return oa_batch_next(&incoming, cursor, 1, OA_LAST_GUEST, record);
}

static const uint8_t *next_line(size_t *cursor, struct oa_record *record)
{
    return oa_batch_next(&incoming, cursor, OA_RECORD_CONSOLE, OA_RECORD_CONSOLE, record);
}

/// Returns whether there is a datagram. If not, the time has passed.
static bool wait_for_datagram(const struct timeval *timeout)
{
    // The server asks for a millisecond less than it means to wait.
    int64_t until_ms = now_ms + timeout->tv_sec * 1000 + timeout->tv_usec / 1000 + 1;
    if (until_ms >= step_end_ms + OA_STEP_MS) {
        exchange_batches();
        step_end_ms += OA_STEP_MS;
    }
    bool has_datagram = next_datagram(&(size_t){datagram_cursor}, &(struct oa_record){0});
    now_ms = has_datagram ? now_ms : until_ms;
    return has_datagram;
}

/// The server waits for its socket, and looks at its console, in separate calls.
REPLACEMENT int select(int count, fd_set *restrict readable, fd_set *restrict writable,
                       fd_set *restrict failed, struct timeval *restrict timeout)
{
    if (game_socket < 0 || !readable || !timeout) {
        struct timespec span = {timeout ? timeout->tv_sec : 0,
                                timeout ? timeout->tv_usec * 1000 : 0};
        return pselect(count, readable, writable, failed, timeout ? &span : NULL, NULL);
    }
    bool is_ready = FD_ISSET(game_socket, readable)
                        ? wait_for_datagram(timeout)
                        : next_line(&(size_t){console_cursor}, &(struct oa_record){0}) != NULL;
    if (!is_ready) {
        FD_ZERO(readable);
    }
    return is_ready;
}

// The network and the console

/// The socket gets no port, so nothing else on the machine can reach the game.
REPLACEMENT int bind(int socket, const struct sockaddr *address, socklen_t size)
{
    int type = 0;
    getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type});
    if (address->sa_family != AF_INET || type != SOCK_DGRAM) {
        return (int)syscall(SYS_bind, socket, address, size);
    }
    game_socket = socket;
    return fcntl(STDIN_FILENO, F_SETFL, 0); // The server has set its console not to block.
}

static ssize_t hand_over(const uint8_t *bytes, size_t size, void *buffer, size_t room)
{
    if (!bytes) {
        errno = EAGAIN;
        return -1;
    }
    size = size < room ? size : room;
    memcpy(buffer, bytes, size);
    return (ssize_t)size;
}

REPLACEMENT ssize_t recvfrom(int socket, void *restrict buffer, size_t room, int flags,
                             struct sockaddr *restrict sender, socklen_t *restrict sender_size)
{
    if (socket != game_socket) {
        return syscall(SYS_recvfrom, socket, buffer, room, flags, sender, sender_size);
    }
    struct oa_record record = {0};
    const uint8_t *bytes = next_datagram(&datagram_cursor, &record);
    struct sockaddr_in client = {AF_INET, htons(CLIENT_PORT), {htonl(LOOPBACK_NET + record.party)}};
    memcpy(sender, &client, sizeof client);
    *sender_size = sizeof client;
    return hand_over(bytes, record.size, buffer, room);
}

REPLACEMENT ssize_t sendto(int socket, const void *bytes, size_t size, int flags,
                           const struct sockaddr *receiver, socklen_t receiver_size)
{
    if (socket != game_socket) {
        return syscall(SYS_sendto, socket, bytes, size, flags, receiver, receiver_size);
    }
    struct sockaddr_in client;
    memcpy(&client, receiver, sizeof client);
    uint32_t number = ntohl(client.sin_addr.s_addr) - LOOPBACK_NET;
    if (number <= OA_LAST_GUEST) {
        oa_batch_add(&outgoing, number, bytes, size);
    }
    return (ssize_t)size;
}

REPLACEMENT ssize_t read(int file, void *buffer, size_t room)
{
    if (file != STDIN_FILENO || game_socket < 0) {
        return syscall(SYS_read, file, buffer, room);
    }
    struct oa_record record = {0};
    const uint8_t *line = next_line(&console_cursor, &record);
    return hand_over(line, record.size, buffer, room);
}

// Files

/// The server reads its archives' directories a byte at a time, which is a tenth of its start
/// unless the file is mapped ("m") and no lock is taken.
REPLACEMENT FILE *fopen(const char *restrict path, const char *restrict mode)
{
    bool is_archive = strcmp(mode, "rb") == 0 && strstr(path, ".pk3");
    FILE *file = fopen64(path, is_archive ? "rbm" : mode);
    if (file && is_archive) {
        __fsetlocking(file, FSETLOCKING_BYCALLER);
    }
    return file;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
