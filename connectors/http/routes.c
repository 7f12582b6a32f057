// The HTTP server's answer to each method and path.
#include "connectors/http/routes.h"

#include <stdlib.h>
#include <string.h>

/// The message may quote the request, control characters and all, which jansson escapes.
static struct http_reply reply_in_words(enum http_code code, const char *key, const char *message)
{
    json_t *json = json_pack("{ss}", key, message);
    struct http_reply reply = {code, json_dumps(json, JSON_COMPACT)};
    json_decref(json);
    return reply;
}

struct http_reply http_refusal(enum http_code code, const char *message)
{
    return reply_in_words(code, "error", message);
}

static struct http_reply failure(const bot_error *error)
{
    switch (error->status) {
    case BOT_ERROR_TIMEOUT:
        return reply_in_words(HTTP_WAITING, "waiting_for", error->message);
    case BOT_ERROR_PROTOCOL:
        return http_refusal(HTTP_BAD_REQUEST, error->message);
    case BOT_ERROR_NOT_FOUND:
        return http_refusal(HTTP_NOT_FOUND, error->message);
    case BOT_ERROR_REFUSED:
        return http_refusal(HTTP_CONFLICT, error->message);
    case BOT_ERROR_CLOSED:
        return http_refusal(HTTP_UNAVAILABLE, error->message);
    default:
        return http_refusal(HTTP_SERVER_ERROR, error->message);
    }
}

/// No body at all counts as {}.
static json_t *parse_body(const struct http_request *request, bot_error *error)
{
    json_error_t fault;
    json_t *json = request->body_size == 0 ? json_loads("{}", 0, &fault)
                                           : json_loadb(request->body, request->body_size,
                                                        JSON_REJECT_DUPLICATES, &fault);
    if (!json) {
        bot_fail(error, BOT_ERROR_PROTOCOL, "bad JSON at line %d, column %d: %s", fault.line,
                 fault.column, fault.text);
    }
    return json;
}

static struct http_reply describe_game(struct session *session)
{
    struct session_status status = session_status(session);
    return (struct http_reply){
        HTTP_OK, message_write_game(session_level(session), session_options(session), &status)};
}

static struct http_reply join(struct session *session, const struct http_request *request)
{
    bot_error error;
    struct join_message message;
    char token[SESSION_TOKEN_SIZE];
    json_t *json = parse_body(request, &error);
    bool joined = json && message_read_join(json, &message, &error) == BOT_OK &&
                  session_join(session, message.name, message.team, token, &error) == BOT_OK;
    json_decref(json);
    if (!joined) {
        return failure(&error);
    }
    return (struct http_reply){
        HTTP_CREATED,
        message_write_welcome(session_level(session), session_options(session), token)};
}

static bot_status read_wait(const char *text, fsm_time *wait, bot_error *error)
{
    char *end = NULL;
    long milliseconds = text ? strtol(text, &end, 10) : HTTP_MAX_WAIT_MS;
    if (milliseconds < 0 || milliseconds > HTTP_MAX_WAIT_MS || (text && (end == text || *end))) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "wait_ms must be a whole number from 0 to %d",
                        HTTP_MAX_WAIT_MS);
    }
    *wait = FSM_MS(milliseconds);
    return BOT_OK;
}

static bot_status read_event_choice(const char *text, enum event_choice *choice, bot_error *error)
{
    *choice = text && strcmp(text, "all") == 0 ? EVENTS_ALL : EVENTS_BASIC;
    if (text && *choice == EVENTS_BASIC && strcmp(text, "basic") != 0) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "events must be basic or all");
    }
    return BOT_OK;
}

struct tick_reply {
    enum event_choice events;
    char *body;
};

static void write_observation(const struct briefing *briefing, void *user)
{
    struct tick_reply *reply = user;
    reply->body =
        message_write_observation(&briefing->observation, briefing->events_lost, reply->events);
}

static struct http_reply sense(struct session *session, const struct http_request *request,
                               const char *token)
{
    bot_error error;
    fsm_time wait = 0;
    struct tick_reply reply = {0};
    bool sensed = read_wait(request->wait_ms, &wait, &error) == BOT_OK &&
                  read_event_choice(request->events, &reply.events, &error) == BOT_OK &&
                  session_sense(session, token, wait, write_observation, &reply, &error) == BOT_OK;
    return sensed ? (struct http_reply){HTTP_OK, reply.body} : failure(&error);
}

static struct http_reply act(struct session *session, const struct http_request *request,
                             const char *token)
{
    bot_error error;
    struct command_message message;
    json_t *json = parse_body(request, &error);
    bool acted = json && message_read_command(json, &message, &error) == BOT_OK &&
                 session_act(session, token, &message.command, &error) == BOT_OK;
    json_decref(json);
    return acted ? (struct http_reply){HTTP_NO_CONTENT} : failure(&error);
}

static struct http_reply leave(struct session *session, const char *token)
{
    bot_error error;
    bool left = session_leave(session, token, &error) == BOT_OK;
    return left ? (struct http_reply){HTTP_NO_CONTENT} : failure(&error);
}

static struct http_reply wrong_method(const char *allow)
{
    bot_error error;
    bot_fail(&error, BOT_ERROR_PROTOCOL, "this path takes only %s", allow);
    struct http_reply reply = http_refusal(HTTP_WRONG_METHOD, error.message);
    reply.allow = allow;
    return reply;
}

struct http_reply http_route(struct session *session, const struct http_request *request)
{
    bool get = strcmp(request->method, "GET") == 0;
    bool post = strcmp(request->method, "POST") == 0;
    bool delete = strcmp(request->method, "DELETE") == 0;
    if (strcmp(request->path, HTTP_GAME_PATH) == 0) {
        return get ? describe_game(session) : wrong_method("GET");
    }
    if (strcmp(request->path, HTTP_SEATS_PATH) == 0) {
        return post ? join(session, request) : wrong_method("POST");
    }
    if (strncmp(request->path, HTTP_SEATS_PATH "/", strlen(HTTP_SEATS_PATH "/")) == 0) {
        const char *token = request->path + strlen(HTTP_SEATS_PATH "/");
        return get      ? sense(session, request, token)
               : post   ? act(session, request, token)
               : delete ? leave(session, token)
                        : wrong_method("GET, POST, DELETE");
    }
    return http_refusal(HTTP_NOT_FOUND, "no such path; there are " HTTP_GAME_PATH
                                        ", " HTTP_SEATS_PATH " and " HTTP_SEATS_PATH "/TOKEN");
}
