// Playing on an arena that is served over HTTP.
#include "bot/errors.h"
#include "bot/player_size.h"
#include "connectors/http/messages.h"
#include "connectors/net/http_client.h"
#include "connectors/pace.h"
#include "connectors/schemes.h"

#include <stdio.h>
#include <stdlib.h>

#define LEAVE_TIMEOUT FSM_MS(500)

enum {
    HTTP_PORT = 80,
    LONGEST_POLL_MS = 1000,
};

struct client {
    struct http_client *channel;
    bot_join_options options; ///< Only those for waiting.
    char seat_path[64];       ///< Empty unless it has a seat.
    char sense_path[128];
    fsm_time time;
    fsm_time due; ///< The time of the next tick, if the bot misses none.
    struct arena_level level;
    bot_server_options limits; ///< Only those that the server holds its clients to.
    struct observation_lists room;
};

/// Briefly, and even after a cancel, so that the others need not wait for an empty seat. A server
/// that is silent finds the request when it wakes.
static void give_up_seat(struct client *client)
{
    if (*client->seat_path) {
        struct http_client_reply reply;
        http_client_ask(client->channel, &(struct http_client_request){"DELETE", client->seat_path},
                        &(bot_join_options){.timeout = LEAVE_TIMEOUT}, &reply, NULL);
        json_decref(reply.body);
    }
    *client->seat_path = '\0';
}

// The steps below leave the bare cause of a failure in `fault`, which is never NULL.

static bot_status check_reply(const struct http_client_reply *reply, long expected,
                              bot_error *fault)
{
    const char *reason = json_string_value(json_object_get(reply->body, "error"));
    if (reply->code == expected || (reply->code == HTTP_WAITING && expected == HTTP_OK)) {
        return reply->body || expected == HTTP_NO_CONTENT
                   ? BOT_OK
                   : bot_fail(fault, BOT_ERROR_PROTOCOL, "it is not JSON: %s", reply->fault.text);
    }
    if (reason && reply->code == HTTP_UNAVAILABLE) {
        return bot_fail(fault, BOT_ERROR_CLOSED, "%.300s", reason);
    }
    if (reason && reply->code >= HTTP_BAD_REQUEST) {
        return bot_fail(fault, BOT_ERROR_REFUSED, "refused with status %ld: %.300s", reply->code,
                        reason);
    }
    return bot_fail(fault, BOT_ERROR_PROTOCOL, "status %ld where an arena would give %ld",
                    reply->code, expected);
}

/// Release the reply's body even if this fails.
static bot_status ask(struct client *client, struct http_client_request request, long expected,
                      struct http_client_reply *reply, bot_error *fault)
{
    bot_status status = http_client_ask(client->channel, &request, &client->options, reply, fault);
    if (status == BOT_ERROR_REFUSED && *client->seat_path) {
        return bot_fail(fault, BOT_ERROR_CLOSED, "the server went away");
    }
    status = status == BOT_OK ? check_reply(reply, expected, fault) : status;
    return status == BOT_ERROR_REFUSED && *client->seat_path ? BOT_ERROR_CLOSED : status;
}

/// Takes over `body`, which is NULL if it could not be made.
static bot_status post(struct client *client, const char *path, char *body, long expected,
                       struct http_client_reply *reply, bot_error *fault)
{
    reply->body = NULL;
    if (!body) {
        return out_of_memory(fault);
    }
    bot_status status =
        ask(client, (struct http_client_request){"POST", path, body}, expected, reply, fault);
    free(body);
    return status;
}

/// A failure is the end of the seat, though the level must last until the client is closed.
static bot_status end_on_failure(struct client *client, bot_status status, const bot_error *fault,
                                 bot_error *error)
{
    if (status == BOT_OK) {
        return BOT_OK;
    }
    give_up_seat(client);
    return bot_fail(error, status, "%s: %s%s", http_client_url(client->channel),
                    status == BOT_ERROR_PROTOCOL ? "malformed reply: " : "", fault->message);
}

/// Marks what the server tells late. A projectile has no such mark, and is moved on instead.
static void allow_for_delay(struct arena_lists *lists, const bot_observation *observation,
                            fsm_time delay)
{
    for (size_t i = 0; i < observation->player_count; i++) {
        lists->players[i].seen_at = -delay;
    }
    for (size_t i = 0; i < observation->sound_count; i++) {
        lists->sounds[i].made_at = -delay;
    }
    for (size_t i = 0; i < observation->projectile_count; i++) {
        bot_projectile *shot = &lists->projectiles[i];
        shot->position = advanced(shot->position, shot->velocity, (float)fsm_time_seconds(delay));
    }
}

static bot_status read_tick(struct client *client, const json_t *json, bot_observation *observation,
                            bot_error *fault)
{
    bot_status status =
        message_read_observation(json, &client->level, &client->room, observation, fault);
    if (status != BOT_OK) {
        return status;
    }
    if (observation->time < client->time) {
        return bot_fail(fault, BOT_ERROR_PROTOCOL, "time runs backwards");
    }
    fsm_time lateness = observation->time > client->due ? observation->time - client->due : 0;
    observation->missed_ticks = (uint32_t)(lateness / ARENA_TICK_TIME);
    observation->field_of_view = client->limits.field_of_view;
    allow_for_delay(&client->room.lists, observation, client->limits.reaction);
    client->time = observation->time;
    client->due = observation->time + ARENA_TICK_TIME;
    return BOT_OK;
}

static bot_status await_tick(struct client *client, struct http_client_reply *reply,
                             bot_error *fault)
{
    struct http_client_request request = {"GET", client->sense_path};
    for (;;) {
        bot_status status = ask(client, request, HTTP_OK, reply, fault);
        if (status != BOT_OK || reply->code == HTTP_OK) {
            return status;
        }
        if (!json_object_get(reply->body, "waiting_for")) {
            return bot_fail(fault, BOT_ERROR_PROTOCOL, "\"waiting_for\" is missing");
        }
        if (wait_is_cancelled(&client->options)) {
            return bot_fail(fault, BOT_ERROR_CANCELLED, "stopped waiting for the game");
        }
        json_decref(reply->body);
    }
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct client *client = user;
    struct http_client_reply reply;
    bot_error fault;
    bot_status status = await_tick(client, &reply, &fault);
    if (status == BOT_OK) {
        status = read_tick(client, reply.body, observation, &fault);
    }
    json_decref(reply.body);
    return end_on_failure(client, status, &fault, error);
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    struct client *client = user;
    struct http_client_reply reply;
    bot_error fault;
    bot_status status = post(client, client->seat_path, message_write_command(command),
                             HTTP_NO_CONTENT, &reply, &fault);
    json_decref(reply.body);
    return end_on_failure(client, status, &fault, error);
}

static void close_client(void *user)
{
    struct client *client = user;
    give_up_seat(client);
    http_client_destroy(client->channel);
    arena_level_release(&client->level);
    free(client);
}

/// The server is asked to answer well within the timeout even if it has no tick to give, so that
/// waiting for other players is never taken for silence.
static void note_seat(struct client *client, const char *token)
{
    fsm_time wait_ms = client->options.timeout / 4 / FSM_MS(1);
    snprintf(client->seat_path, sizeof client->seat_path, HTTP_SEATS_PATH "/%s", token);
    snprintf(client->sense_path, sizeof client->sense_path, "%s?events=all&wait_ms=%d",
             client->seat_path, wait_ms < LONGEST_POLL_MS ? (int)wait_ms : LONGEST_POLL_MS);
}

/// A server that is paused would, on waking, give a seat to every attempt that had been given up.
static bot_status check_awake(struct client *client, bot_error *fault)
{
    struct http_client_reply reply;
    bot_status status =
        ask(client, (struct http_client_request){"GET", HTTP_GAME_PATH}, HTTP_OK, &reply, fault);
    json_decref(reply.body);
    return status;
}

static bot_status join(struct client *client, const bot_join_options *options, bot_error *fault)
{
    struct http_client_reply reply;
    char token[SESSION_TOKEN_SIZE];
    char *request = message_write_join(options->name, options->team);
    bot_status status = post(client, HTTP_SEATS_PATH, request, HTTP_CREATED, &reply, fault);
    if (status == BOT_OK) {
        status = message_read_token(reply.body, token, fault);
    }
    if (status == BOT_OK) {
        note_seat(client, token);
        status = message_read_level(reply.body, &client->level, fault);
    }
    if (status == BOT_OK) {
        status = message_read_limits(reply.body, &client->limits, fault);
    }
    json_decref(reply.body);
    return status;
}

bot_status http_scheme_join(const char *place, const bot_join_options *options,
                            bot_connector *connector, bot_error *error)
{
    struct address address;
    bot_status status = address_parse(place, HTTP_PORT, &address, error);
    status = status == BOT_OK ? arena_check_team(options->team, error) : status;
    if (status != BOT_OK) {
        return status;
    }
    struct http_client *channel = http_client_create(&address, "`botwright serve --http`");
    struct client *client = channel ? calloc(1, sizeof *client) : NULL;
    if (!client) {
        http_client_destroy(channel);
        return out_of_memory(error);
    }
    client->channel = channel;
    client->options = (bot_join_options){
        .timeout = options->timeout, .cancelled = options->cancelled, .user = options->user};
    bot_error fault;
    status = options->reconnect > 0 ? check_awake(client, &fault) : BOT_OK;
    status = status == BOT_OK ? join(client, options, &fault) : status;
    status = end_on_failure(client, status, &fault, error);
    if (status == BOT_OK) {
        *connector = (bot_connector){"the arena", sense, act, close_client, client};
    } else {
        close_client(client);
    }
    return status;
}
