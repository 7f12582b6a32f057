// The server's sockets and its one thread, which waits for no client.
#include "connectors/arena_server.h"

#include "base/array.h"
#include "bot/errors.h"
#include "connectors/gamebots/server/server.h"
#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FAREWELL FSM_SECONDS(2) // for a client to read its last lines
#define EFFORT FSM_MS(5)        // spent on one client's commands before the others have a turn

enum {
    MAX_CLIENTS = 32,
    COMMANDS_A_TURN = 128,     ///< A turn lasts a tick, or GB_WAKE_UP if that is less.
    BUSY_BACKLOG = 64 * 1024,  ///< A client with more than this to read is not heard until it has.
    MAX_BACKLOG = 1024 * 1024, ///< And is dropped once the game has added this much.
};

struct connection {
    int socket;
    fsm_time close_at; ///< Put off for as long as it plays, and finishes its lines.
    fsm_time turn_ends_at;
    int commands_left;
    bool has_lines; ///< There may be whole ones that it has not been heard on.
    bool is_closing;
    size_t answer_backlog; ///< What it had yet to read after its last command.
    struct gb_client client;
};

struct gb_server {
    struct gb_shared shared;
    fsm_time drop_after;
    struct listener listener;
    int wake_sockets[2]; ///< A socket pair that wakes the thread.
    bool has_thread;
    pthread_t thread;
    atomic_bool stopping;
    struct connection *connections[MAX_CLIENTS];
    int connection_count;
};

static void wake_thread(void *user)
{
    const struct gb_server *server = user;
    send(server->wake_sockets[1], "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void hang_up(struct gb_server *server, int index)
{
    struct connection *connection = server->connections[index];
    server->connections[index] = server->connections[--server->connection_count];
    gb_client_drop(&connection->client);
    gb_writer_release(&connection->client.out);
    close(connection->socket);
    free(connection);
}

/// If need be at the cost of the one without a seat whose time would run out first.
static bool make_room(struct gb_server *server)
{
    int idler = -1;
    for (int i = 0; server->connection_count == MAX_CLIENTS && i < MAX_CLIENTS; i++) {
        const struct connection *connection = server->connections[i];
        if (!connection->client.is_seated &&
            (idler < 0 || connection->close_at < server->connections[idler]->close_at)) {
            idler = i;
        }
    }
    if (idler >= 0) {
        hang_up(server, idler);
    }
    return server->connection_count < MAX_CLIENTS;
}

static void admit(struct gb_server *server)
{
    static const char full[] = "HELLO_BOT {ServerFull True}\r\n";
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;
    int socket = accept(server->listener.socket, (struct sockaddr *)&peer, &size);
    if (socket < 0) {
        return;
    }
    struct connection *connection = make_room(server) ? calloc(1, sizeof *connection) : NULL;
    if (!connection) {
        send(socket, full, strlen(full), MSG_DONTWAIT | MSG_NOSIGNAL);
        close(socket);
        return;
    }
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    connection->socket = socket;
    connection->close_at = clock_now() + server->drop_after;
    connection->client.shared = &server->shared;
    getnameinfo((struct sockaddr *)&peer, size, connection->client.peer,
                sizeof connection->client.peer, NULL, 0, NI_NUMERICHOST);
    gb_client_greet(&connection->client);
    server->connections[server->connection_count++] = connection;
}

static bool may_speak(const struct connection *connection)
{
    return connection->commands_left > 0 && !connection->client.is_done &&
           gb_writer_backlog(&connection->client.out) <= BUSY_BACKLOG;
}

/// False once the client has gone.
static bool receive(struct connection *connection)
{
    struct gb_reader *in = &connection->client.in;
    size_t size;
    char *room = gb_reader_room(in, &size);
    ssize_t count = recv(connection->socket, room, size, MSG_DONTWAIT);
    if (count > 0) {
        gb_reader_fill(in, (size_t)count);
        connection->has_lines = true;
    }
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

/// False if there was no whole line to hear.
static bool hear(struct connection *connection)
{
    struct gb_client *client = &connection->client;
    struct gb_message message;
    bool has_heard = false;
    fsm_time enough_at = clock_now() + EFFORT;
    while (may_speak(connection) &&
           (connection->has_lines = gb_reader_next(&client->in, &message))) {
        gb_client_hear(client, &message);
        has_heard = true;
        connection->answer_backlog = gb_writer_backlog(&client->out);
        // Some questions cost far more than others. But in lockstep no clock may decide.
        bool has_had_enough = !client->shared->lockstep && clock_now() > enough_at;
        connection->commands_left = has_had_enough ? 0 : connection->commands_left - 1;
    }
    return has_heard;
}

static void wake(struct connection *connection)
{
    bool is_new_tick = !connection->client.is_done && gb_client_wake(&connection->client);
    if (is_new_tick || clock_now() >= connection->turn_ends_at) {
        connection->turn_ends_at = clock_now() + GB_WAKE_UP;
        connection->commands_left = COMMANDS_A_TURN;
    }
}

/// Closing a socket that has unread input may destroy what was sent on it. So the client is told
/// that no more will come, and what it still sends is thrown away until it closes too.
static bool close_gently(struct connection *connection)
{
    char unheard[4096];
    if (!connection->is_closing) {
        connection->is_closing = true;
        connection->close_at = clock_now() + FAREWELL;
    }
    if (gb_writer_backlog(&connection->client.out) == 0) {
        shutdown(connection->socket, SHUT_WR);
    }
    return recv(connection->socket, unheard, sizeof unheard, MSG_DONTWAIT) != 0;
}

/// Does all that is due for one client. False if that is the end of it.
static bool attend(const struct gb_server *server, struct connection *connection, short events)
{
    struct gb_client *client = &connection->client;
    bool was_seated = client->is_seated;
    bool is_there = !(events & POLLIN) || client->is_done || receive(connection);
    bool is_line_unfinished =
        !hear(connection) && !connection->has_lines && gb_reader_is_mid_line(&client->in);
    gb_client_answer(client);
    if (client->is_seated && !was_seated && !connection->has_lines) {
        wake(connection);
    }
    is_there &= gb_writer_send(&client->out, connection->socket) == 0 && !(events & POLLERR);
    is_there &= !client->is_done || close_gently(connection);
    fsm_time now = clock_now();
    if (client->is_seated && !client->is_done && !is_line_unfinished) {
        connection->close_at = now + server->drop_after;
    }
    return is_there && now < connection->close_at &&
           gb_writer_backlog(&client->out) <= connection->answer_backlog + MAX_BACKLOG;
}

static struct pollfd interest_of(const struct connection *connection)
{
    bool listens = connection->is_closing || (may_speak(connection) && !connection->has_lines);
    bool has_backlog = gb_writer_backlog(&connection->client.out) > 0;
    return (struct pollfd){connection->socket,
                           (short)((listens ? POLLIN : 0) | (has_backlog ? POLLOUT : 0))};
}

static void serve_once(struct gb_server *server)
{
    struct pollfd watched[MAX_CLIENTS + 2];
    int count = server->connection_count;
    bool is_behind = false;
    for (int i = 0; i < count; i++) {
        watched[i] = interest_of(server->connections[i]);
        is_behind |= server->connections[i]->has_lines && may_speak(server->connections[i]);
    }
    watched[count] = (struct pollfd){server->wake_sockets[0], POLLIN};
    watched[count + 1] = (struct pollfd){server->listener.socket, POLLIN};
    poll(watched, (nfds_t)count + 2, is_behind ? 0 : (int)(GB_WAKE_UP / FSM_MS(1)));

    char signals[256];
    recv(server->wake_sockets[0], signals, sizeof signals, MSG_DONTWAIT);
    // All hear of a tick before any is attended to, who might leave or end the tick.
    for (int i = 0; i < count; i++) {
        wake(server->connections[i]);
    }
    for (int i = count - 1; i >= 0; i--) {
        if (!attend(server, server->connections[i], watched[i].revents)) {
            hang_up(server, i);
        }
    }
    if (watched[count + 1].revents) {
        admit(server);
    }
}

static void *serve(void *user)
{
    struct gb_server *server = user;
    while (!server->stopping) {
        serve_once(server);
    }
    while (server->connection_count > 0) {
        hang_up(server, server->connection_count - 1);
    }
    return NULL;
}

static bot_status start_thread(struct gb_server *server, bot_error *error)
{
    if (fcntl(server->listener.socket, F_SETFL, O_NONBLOCK) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, server->wake_sockets) != 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot open a socket: %s", strerror(errno));
    }
    session_on_change(server->shared.session, wake_thread, server);
    int fault = pthread_create(&server->thread, NULL, serve, server);
    server->has_thread = !fault;
    return fault ? bot_fail(error, BOT_ERROR_SYSTEM, "cannot start a thread: %s", strerror(fault))
                 : BOT_OK;
}

bot_status gamebots_service_start(const bot_server *served, struct listener listener,
                                  void **service, bot_error *error)
{
    struct gb_server *server = calloc(1, sizeof *server);
    if (!server) {
        close(listener.socket);
        return out_of_memory(error);
    }
    const bot_server_options *options = session_options(served->session);
    server->listener = listener;
    server->wake_sockets[0] = server->wake_sockets[1] = -1;
    server->drop_after = options->drop_after;
    server->shared = (struct gb_shared){served->host, served->session, options->game.speed == 0};
    memcpy(server->shared.password, served->password, sizeof served->password);
    gb_name_level(&server->shared);
    bot_status status = start_thread(server, error);
    if (status != BOT_OK) {
        gamebots_service_stop(server);
        return status;
    }
    *service = server;
    return BOT_OK;
}

void gamebots_service_stop(void *service)
{
    struct gb_server *server = service;
    if (server->has_thread) {
        server->stopping = true;
        wake_thread(server);
        pthread_join(server->thread, NULL);
    }
    session_on_change(server->shared.session, NULL, NULL);
    const int sockets[] = {server->listener.socket, server->wake_sockets[0],
                           server->wake_sockets[1]};
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        if (sockets[i] >= 0) {
            close(sockets[i]);
        }
    }
    free(server);
}
