// HTTP requests to one server, by libcurl, over a connection that is kept if the server allows.
#ifndef CONNECTORS_NET_HTTP_CLIENT_H
#define CONNECTORS_NET_HTTP_CLIENT_H

#include "connectors/net/address.h"

#include <botwright/connectors.h>

#include <jansson.h>

struct http_client;

struct http_client_request {
    const char *method;
    const char *path;
    const char *body; ///< May be NULL.
};

struct http_client_reply {
    long code;
    const char *text;   ///< As it came. It lasts until the next request.
    json_t *body;       ///< The caller's to release. NULL if there was none, or it was not JSON.
    json_error_t fault; ///< Why not.
};

/// Connects only when first used. `server` is a literal that says what should be listening. Returns
/// NULL if memory is short.
struct http_client *http_client_create(const struct address *address, const char *server);

void http_client_destroy(struct http_client *client);

/// "http://HOST:PORT".
const char *http_client_url(const struct http_client *client);

/// Sends a request and waits for the whole reply, for as long as `options` allow. Any status code
/// counts as success. Messages do not name the URL.
bot_status http_client_ask(struct http_client *client, const struct http_client_request *request,
                           const bot_join_options *options, struct http_client_reply *reply,
                           bot_error *error);

#endif
