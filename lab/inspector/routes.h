// What the inspector answers to each request. docs/architecture.md lists the routes.
#ifndef LAB_INSPECTOR_ROUTES_H
#define LAB_INSPECTOR_ROUTES_H

#include "lab/inspector/control.h"
#include "lab/inspector/feed.h"

#include <microhttpd.h>

#define MAX_BODY_BYTES 4096

struct request {
    struct feed *feed;
    struct control *control;
    struct MHD_Connection *connection;
    const char *method, *path;
    size_t size;
    char body[MAX_BODY_BYTES];
};

/// For a request that has come in whole.
enum MHD_Result routes_answer(const struct request *request);

/// Answers `{"error": reason}`.
enum MHD_Result routes_refuse(struct MHD_Connection *connection, unsigned code, const char *reason);

static inline const char *request_header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

#endif
