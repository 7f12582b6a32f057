// Requests to the game's --rl-interface, and checks of its replies.
#include "connectors/zeroad/rl_client.h"

#include "bot/errors.h"
#include "connectors/zeroad/server.h"

#include <stdlib.h>
#include <string.h>

/// Ten digits keep a millimetre on any map, and ASCII is sure to be JavaScript too.
#define DUMP_FLAGS (JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(10))

static bot_status post(const struct za_rl_client *rl, const char *path, const char *body,
                       struct http_client_reply *reply, bot_error *error)
{
    *reply = (struct http_client_reply){.text = ""};
    if (!body) {
        return out_of_memory(error);
    }
    struct http_client_request request = {"POST", path, body};
    bot_status status = http_client_ask(rl->http, &request, &rl->options, reply, error);
    if (!status && reply->code != 200) {
        json_decref(reply->body);
        reply->body = NULL;
        return bot_fail(error, BOT_ERROR_PROTOCOL,
                        "it answered %s with HTTP status %ld; is it 0 A.D.'s --rl-interface?", path,
                        reply->code);
    }
    return status;
}

/// A reply states no length, so only its JSON can show that it was cut short.
static bool is_cut_off(const struct http_client_reply *reply, char opening)
{
    size_t size = strlen(reply->text);
    return !reply->body &&
           (size == 0 || (*reply->text == opening && (size_t)reply->fault.position >= size));
}

static bot_status cut_off(const struct http_client_reply *reply, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_CLOSED, "its reply was cut off after %zu bytes",
                    strlen(reply->text));
}

static bot_status check_state(const struct http_client_reply *reply, bot_error *error)
{
    if (is_cut_off(reply, '{')) {
        return cut_off(reply, error);
    }
    return reply->body ? BOT_OK
                       : bot_fail(error, BOT_ERROR_PROTOCOL, "its reply is not JSON: %s",
                                  reply->fault.text);
}

bot_status za_rl_reset(const struct za_rl_client *rl, const json_t *match, bot_error *error)
{
    struct za_rl_client patient = *rl;
    if (patient.options.timeout < ZA_LOAD_TIME) {
        patient.options.timeout = ZA_LOAD_TIME;
    }
    // Without a query the game would save a replay. The player named there may command any other.
    struct http_client_reply reply;
    char *body = json_dumps(match, DUMP_FLAGS);
    bot_status status = post(&patient, "/reset?playerID=1", body, &reply, error);
    status = status ? status : check_state(&reply, error);
    json_decref(reply.body);
    free(body);
    return status;
}

bot_status za_rl_step(const struct za_rl_client *rl, const char *commands, json_t **state,
                      bot_error *error)
{
    struct http_client_reply reply;
    bot_status status = post(rl, "/step", commands, &reply, error);
    *state = reply.body;
    return status ? status : check_state(&reply, error);
}

bot_status za_rl_template(const struct za_rl_client *rl, const char *name, const char **xml,
                          bot_error *error)
{
    struct http_client_reply reply;
    bot_status status = post(rl, "/templates", name, &reply, error);
    json_decref(reply.body);
    *xml = reply.text + strspn(reply.text, "\r\n");
    if (!status && **xml && !strchr(*xml, '\n')) {
        return bot_fail(error, BOT_ERROR_CLOSED, "its template of %s was cut off", name);
    }
    return status;
}

/// The caller frees it. NULL if memory is short.
static char *write_map(const char *function, const json_t *values)
{
    char *list = json_dumps(values, DUMP_FLAGS);
    size_t size = list ? strlen(list) + strlen(function) + sizeof ".map()" : 0;
    char *script = list ? malloc(size) : NULL;
    if (script) {
        snprintf(script, size, "%s.map(%s)", list, function);
    }
    free(list);
    return script;
}

bot_status za_rl_map(const struct za_rl_client *rl, const char *function, const json_t *values,
                     json_t **results, bot_error *error)
{
    struct http_client_reply reply;
    char *script = write_map(function, values);
    bot_status status = post(rl, "/evaluate", script, &reply, error);
    free(script);
    if (!status && is_cut_off(&reply, '[')) {
        status = cut_off(&reply, error);
    } else if (!status && !(json_is_array(reply.body) &&
                            json_array_size(reply.body) == json_array_size(values))) {
        status = bot_fail(error, BOT_ERROR_PROTOCOL,
                          "it answered a script with \"%.40s\", not with a list of %zu", reply.text,
                          json_array_size(values));
        json_decref(reply.body);
    }
    *results = status ? NULL : reply.body;
    return status;
}
