// The inspector's HTTP server: on loopback, on a thread of its own, and for its own page alone.
#ifndef LAB_INSPECTOR_SERVER_H
#define LAB_INSPECTOR_SERVER_H

#include "lab/inspector/control.h"
#include "lab/inspector/feed.h"

struct inspector_server;

/// Port zero takes a free one. The feed and the control must outlast the server.
bot_status inspector_server_create(struct feed *feed, struct control *control, uint16_t port,
                                   struct inspector_server **server, bot_error *error);
void inspector_server_destroy(struct inspector_server *server);

/// "http://127.0.0.1:PORT/".
const char *inspector_server_url(const struct inspector_server *server);

/// Whether anyone has asked it for anything.
bool inspector_server_is_used(const struct inspector_server *server);

#endif
