// gamebots://HOST:PORT: joining, waiting for ticks, and following the server to its next map.
#include "bot/errors.h"
#include "connectors/gamebots/client/world.h"
#include "connectors/gamebots/wire.h"
#include "connectors/net/address.h"
#include "connectors/pace.h"
#include "connectors/schemes.h"
#include "os/clock.h"

#include <botwright/connectors.h>

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The connector's end of a TCP connection. Every wait here can be cancelled, and has a limit.

struct gb_socket {
    int fd; ///< -1 while it is closed.
    const bot_join_options *options;
    fsm_time heard_at;
    struct gb_reader in;
    struct gb_writer out;
};

#define LONGEST_NAP FSM_MS(50)

enum {
    MAX_BACKLOG = 1024 * 1024,
};

static void gb_socket_close(struct gb_socket *socket)
{
    if (socket->fd >= 0) {
        close(socket->fd);
    }
    socket->fd = -1;
    memset(&socket->in, 0, sizeof socket->in);
    gb_writer_release(&socket->out);
}

static bool nap(int fd, short events, fsm_time wait)
{
    fsm_time limit = wait < 0 ? 0 : wait < LONGEST_NAP ? wait : LONGEST_NAP;
    struct pollfd watch = {.fd = fd, .events = events};
    return poll(&watch, 1, (int)((limit + FSM_MS(1) - 1) / FSM_MS(1))) > 0;
}

static bot_status check_cancelled(const struct gb_socket *socket, bot_error *error)
{
    return wait_is_cancelled(socket->options) ? bot_fail(error, BOT_ERROR_CANCELLED, "cancelled")
                                              : BOT_OK;
}

static bot_status check_patience(const struct gb_socket *socket, bot_error *error)
{
    if (clock_now() - socket->heard_at >= socket->options->timeout) {
        return bot_fail(error, BOT_ERROR_TIMEOUT, "the server has been silent for %g s",
                        fsm_time_seconds(socket->options->timeout));
    }
    return BOT_OK;
}

static bot_status connect_to(struct gb_socket *link, const struct addrinfo *place, bot_error *error)
{
    const int on = 1;
    link->heard_at = clock_now();
    link->fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (link->fd < 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot open a socket: %s", strerror(errno));
    }
    setsockopt(link->fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    int fault = connect(link->fd, place->ai_addr, place->ai_addrlen) == 0 ? 0 : errno;
    while (fault == EINPROGRESS) {
        socklen_t size = sizeof fault;
        bot_status status = check_cancelled(link, error);
        if (status == BOT_OK && nap(link->fd, POLLOUT, LONGEST_NAP)) {
            getsockopt(link->fd, SOL_SOCKET, SO_ERROR, &fault, &size);
        } else if (status != BOT_OK || (status = check_patience(link, error)) != BOT_OK) {
            return status;
        }
    }
    return fault ? bot_fail(error, BOT_ERROR_REFUSED, "cannot connect: %s; is the server running?",
                            strerror(fault))
                 : BOT_OK;
}

/// Closes it first, if it is open.
static bot_status gb_socket_open(struct gb_socket *socket, const struct address *address,
                                 bot_error *error)
{
    char service[8];
    snprintf(service, sizeof service, "%u", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places;
    int fault = getaddrinfo(address->host, service, &hints, &places);
    if (fault) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot find the host: %s",
                        gai_strerror(fault));
    }
    bot_status status = BOT_ERROR_REFUSED;
    for (const struct addrinfo *place = places;
         place && status != BOT_OK && status != BOT_ERROR_CANCELLED; place = place->ai_next) {
        gb_socket_close(socket);
        status = connect_to(socket, place, error);
    }
    freeaddrinfo(places);
    return status;
}

/// Sends what it can of `out` without waiting. A broken connection is left for reading to find,
/// since the server's last words may explain it.
static bot_status gb_socket_flush(struct gb_socket *socket, bot_error *error)
{
    if (gb_writer_send(&socket->out, socket->fd) == ENOMEM) {
        return out_of_memory(error);
    }
    if (gb_writer_backlog(&socket->out) > MAX_BACKLOG) {
        return bot_fail(error, BOT_ERROR_TIMEOUT, "the server has stopped reading");
    }
    return BOT_OK;
}

/// Sends what it can of `out`, and reads what comes within `wait`, or within 50 ms if that is less.
/// Fails with BOT_ERROR_TIMEOUT once nothing has come for the options' timeout.
static bot_status gb_socket_exchange(struct gb_socket *socket, fsm_time wait, bool *has_read,
                                     bot_error *error)
{
    *has_read = false;
    bot_status status = check_cancelled(socket, error);
    status = status == BOT_OK ? gb_socket_flush(socket, error) : status;
    if (status != BOT_OK) {
        return status;
    }
    if (!nap(socket->fd, POLLIN, wait)) {
        return check_patience(socket, error);
    }
    size_t size;
    char *room = gb_reader_room(&socket->in, &size);
    ssize_t count = recv(socket->fd, room, size, 0);
    if (count > 0) {
        gb_reader_fill(&socket->in, (size_t)count);
        socket->heard_at = clock_now();
        *has_read = true;
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        return bot_fail(error, BOT_ERROR_CLOSED, "the server closed the connection");
    }
    return BOT_OK;
}

/// Waits, with or without a connection.
static bot_status gb_socket_rest(const struct gb_socket *socket, fsm_time wait, bot_error *error)
{
    bot_status status = BOT_OK;
    for (fsm_time end = clock_now() + wait; status == BOT_OK && clock_now() < end;) {
        nap(-1, 0, end - clock_now());
        status = check_cancelled(socket, error);
    }
    return status;
}

#define CATCH_UP FSM_MS(50) // the longest that a tick is held back for newer ones
#define RECONNECT_AFTER FSM_MS(500)

enum {
    DEFAULT_PORT = 3000,
    // In timeouts:
    HANDSHAKE_LIMIT = 4,
    MAP_CHANGE_LIMIT = 24,
    // In a timeout:
    PINGS = 4,
};

struct client {
    char url[320];
    struct address address;
    char name[BOT_NAME_SIZE];
    char password[BOT_TEXT_SIZE];
    bot_join_options options;
    struct gb_socket socket;
    struct gb_world *world;
    struct gb_world *shown; ///< That of the last observation, which outlasts a change of map.
    struct gb_controls controls;
    fsm_time pinged_at;
    bool awaits_pong;
    fsm_time earlier_time; ///< Spent on earlier maps.
    uint32_t earlier_rounds;
};

static void hang_up(struct client *client)
{
    if (client->socket.fd >= 0 && client->world && client->world->is_admitted) {
        gb_line(&client->socket.out, "DISCONNECT");
        gb_socket_flush(&client->socket, NULL);
    }
    gb_socket_close(&client->socket);
}

/// A failure is the end of the seat, though the level must last until the client is closed.
static bot_status conclude(struct client *client, bot_status status, bot_error *error)
{
    if (status == BOT_OK) {
        return BOT_OK;
    }
    hang_up(client);
    return error ? bot_fail(error, status, "%s: %s", client->url, error->message) : status;
}

/// The library limits how fast a bot turns, so the server is asked not to.
static void introduce(struct client *client)
{
    struct gb_writer *out = &client->socket.out;
    gb_line(out,
            "INIT {Name %s} {Team %d} {ManualSpawn False} {AutoPickupOff False} "
            "{ShouldLeadTarget False}",
            client->name, gb_team_number(client->options.team));
    gb_line(out, "CONF {VisionTime %f} {RotationRate 262144,262144,2048}",
            fsm_time_seconds(GB_WAKE_UP));
}

static bot_status answer_handshake(struct client *client, const struct gb_message *message,
                                   bot_error *error)
{
    const char *refusal = NULL;
    if (gb_is(message, "HELLO_BOT")) {
        refusal = gb_bool(message, "ServerFull", false) ? "the server is full" : NULL;
        gb_line(&client->socket.out, "READY");
    } else if (gb_is(message, "HELLO_CONTROL_SERVER") || gb_is(message, "HELLO_OBSERVER")) {
        refusal = "this is not the server's port for bots, which is usually 3000";
    } else if (gb_is(message, "PASSWORD")) {
        refusal = *client->password ? NULL : "the server wants a password, and none was given";
        gb_line(&client->socket.out, "PASSWORD {Password %s}", client->password);
    } else if (gb_is(message, "PASSWDWRONG")) {
        refusal = "the server refused the password";
    } else if (gb_is(message, "FIN")) {
        refusal = "the server has no seat to give: its game is over, or full";
    } else if (gb_is(message, "EHS") && !client->world->has_handshake) {
        introduce(client);
    }
    return refusal ? bot_fail(error, BOT_ERROR_REFUSED, "%s", refusal)
                   : gb_world_hear(client->world, message, error);
}

static bot_status shake_hands(struct client *client, bot_error *error)
{
    fsm_time limit = HANDSHAKE_LIMIT * client->options.timeout;
    fsm_time deadline = clock_now() + limit;
    bot_status status = BOT_OK;
    while (status == BOT_OK && !client->world->is_admitted) {
        struct gb_message message;
        bool has_read;
        if (gb_reader_next(&client->socket.in, &message)) {
            status = answer_handshake(client, &message, error);
        } else if (clock_now() < deadline) {
            status = gb_socket_exchange(&client->socket, limit, &has_read, error);
        } else {
            status = bot_fail(error, BOT_ERROR_TIMEOUT, "no GameBots2004 handshake within %g s",
                              fsm_time_seconds(limit));
        }
    }
    return status;
}

static bot_status join(struct client *client, bot_error *error)
{
    if (client->world != client->shown) {
        gb_world_destroy(client->world);
    }
    client->world = gb_world_create();
    if (!client->world) {
        return out_of_memory(error);
    }
    client->awaits_pong = false;
    bot_status status = gb_socket_open(&client->socket, &client->address, error);
    return status == BOT_OK ? shake_hands(client, error) : status;
}

/// A server drops everyone while it loads a map, and may for a moment accept and drop them again.
static bot_status rejoin(struct client *client, bot_error *error)
{
    fsm_time deadline = clock_now() + MAP_CHANGE_LIMIT * client->options.timeout;
    client->earlier_time += client->world->clock - client->world->first_clock + GB_WAKE_UP;
    client->earlier_rounds += client->world->restarts + 1;
    bot_status status;
    do {
        gb_socket_close(&client->socket);
        status = gb_socket_rest(&client->socket, RECONNECT_AFTER, error);
        status = status == BOT_OK ? join(client, error) : status;
    } while (clock_now() < deadline && (status == BOT_ERROR_REFUSED || status == BOT_ERROR_CLOSED ||
                                        status == BOT_ERROR_TIMEOUT));
    return status != BOT_OK && error
               ? bot_fail(error, status, "after a change of map: %s", error->message)
               : status;
}

/// Whether the world has to be observed before it hears any more.
static bool must_be_observed(const struct gb_world *world)
{
    return world->is_over || world->event_count == GB_MAX_EVENTS ||
           (world->is_changing_map && (world->has_tick || world->event_count > 0));
}

/// Batches stop while the bot is dead or the game is paused. Pings then tell the time, and tell a
/// quiet server from one that is gone.
static void ping_if_due(struct client *client)
{
    fsm_time last =
        client->socket.heard_at > client->pinged_at ? client->socket.heard_at : client->pinged_at;
    bool needs_time = client->world->is_dead && !client->awaits_pong;
    if (clock_now() - last >= (needs_time ? GB_WAKE_UP : client->options.timeout / PINGS)) {
        gb_line(&client->socket.out, "PING");
        client->pinged_at = clock_now();
        client->awaits_pong = true;
    }
}

static bot_status hear(struct client *client, const struct gb_message *message, bot_error *error)
{
    client->awaits_pong &= !gb_is(message, "PONG");
    if (gb_is(message, "SPW")) {
        client->controls = (struct gb_controls){0};
    }
    return gb_world_hear(client->world, message, error);
}

/// Hears all that has come, and waits for more if that makes no tick.
static bot_status await_tick(struct client *client, bot_error *error)
{
    fsm_time caught_up_at = clock_now() + CATCH_UP;
    // The time that the bot took to think is not the server's silence.
    client->socket.heard_at = clock_now();
    bot_status status = BOT_OK;
    while (status == BOT_OK && !must_be_observed(client->world)) {
        struct gb_message message;
        bool has_read;
        if (client->world->is_changing_map) {
            status = rejoin(client, error);
        } else if (gb_reader_next(&client->socket.in, &message)) {
            status = hear(client, &message, error);
        } else if (!client->world->has_tick) {
            ping_if_due(client);
            status = gb_socket_exchange(&client->socket, GB_WAKE_UP, &has_read, error);
        } else if (clock_now() >= caught_up_at ||
                   gb_socket_exchange(&client->socket, 0, &has_read, NULL) != BOT_OK || !has_read) {
            break; // A failure will be met again, after this tick.
        }
    }
    return status;
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct client *client = user;
    bot_status status = await_tick(client, error);
    if (status != BOT_OK) {
        return conclude(client, status, error);
    }
    if (client->shown != client->world) {
        gb_world_destroy(client->shown);
        client->shown = client->world;
    }
    gb_world_observe(client->world, observation);
    observation->time += client->earlier_time;
    observation->round += client->earlier_rounds;
    return BOT_OK;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    struct client *client = user;
    gb_controls_apply(&client->controls, client->world, command, &client->socket.out);
    client->awaits_pong |= !client->world->self.alive;
    return conclude(client, gb_socket_flush(&client->socket, error), error);
}

static void leave(void *user)
{
    struct client *client = user;
    hang_up(client);
    if (client->shown != client->world) {
        gb_world_destroy(client->shown);
    }
    gb_world_destroy(client->world);
    free(client);
}

bot_status gamebots_scheme_join(const char *place, const bot_join_options *options,
                                bot_connector *connector, bot_error *error)
{
    struct address address;
    const char *password = options->password ? options->password : "";
    bot_status status = address_parse(place, DEFAULT_PORT, &address, error);
    status = status == BOT_OK ? gb_check_password(password, error) : status;
    if (status != BOT_OK) {
        return status;
    }
    struct client *client = calloc(1, sizeof *client);
    if (!client) {
        return out_of_memory(error);
    }
    snprintf(client->url, sizeof client->url, "gamebots://%s", place);
    snprintf(client->password, sizeof client->password, "%s", password);
    bot_text_copy(client->name, sizeof client->name, options->name);
    client->address = address;
    client->options = *options;
    client->socket.fd = -1;
    client->socket.options = &client->options;
    status = conclude(client, join(client, error), error);
    if (status != BOT_OK) {
        leave(client);
        return status;
    }
    *connector = (bot_connector){"GameBots2004", sense, act, leave, client};
    return BOT_OK;
}
