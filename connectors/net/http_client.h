// HTTP requests to one server, by libcurl, over a connection that is kept if the server allows.
#ifndef CONNECTORS_NET_HTTP_CLIENT_H
#define CONNECTORS_NET_HTTP_CLIENT_H

#include "connectors/net/address.h"

#include <botwright/connectors.h>

#include <jansson.h>

struct channel;

struct channel_request {
    const char *method;
    const char *path;
    const char *body; ///< May be NULL.
};

struct channel_reply {
    long code;
    const char *text;   ///< As it came. It lasts until the next request.
    json_t *body;       ///< The caller's to release. NULL if there was none, or it was not JSON.
    json_error_t fault; ///< Why not.
};

/// Connects only when first used. `server` is a literal that says what should be listening. Returns
/// NULL if memory is short.
struct channel *channel_create(const struct address *address, const char *server);

void channel_destroy(struct channel *channel);

/// "http://HOST:PORT".
const char *channel_url(const struct channel *channel);

/// Sends a request and waits for the whole reply, for as long as `options` allow. Any status code
/// counts as success. Messages do not name the URL.
bot_status channel_ask(struct channel *channel, const struct channel_request *request,
                       const bot_join_options *options, struct channel_reply *reply,
                       bot_error *error);

#endif
