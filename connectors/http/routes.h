// The server's answer to each request, apart from how requests arrive.
#ifndef CONNECTORS_HTTP_ROUTES_H
#define CONNECTORS_HTTP_ROUTES_H

#include "connectors/http/messages.h"

struct http_request {
    const char *method;
    const char *path;
    const char *wait_ms; ///< From the query, or NULL.
    const char *body;
    size_t body_size;
    const char *events; ///< From the query, or NULL.
};

struct http_reply {
    enum http_code code;
    char *body;        ///< JSON, for the caller to free. NULL with no content or no memory.
    const char *allow; ///< With HTTP_WRONG_METHOD: the right ones.
};

/// May wait for a tick, and be called from many threads at once.
struct http_reply http_route(struct session *session, const struct http_request *request);

/// A reply of the form {"error": "..."}.
struct http_reply http_refusal(enum http_code code, const char *message);

#endif
