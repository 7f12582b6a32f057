// An OpenArena server on 127.0.0.1 that keeps its own time, as one that a user starts does. It
// needs no test framework, so that benchmarks can use it too.
#ifndef TESTS_SUPPORT_OPENARENA_H
#define TESTS_SUPPORT_OPENARENA_H

#include "os/subprocess.h"

#include <botwright/bot/base.h>

struct public_server {
    struct subprocess subprocess;
    uint16_t port;
    pid_t pid;
    char url[64];
};

struct public_server_plan {
    const char *commands; ///< For its console. One of them loads a map.
    int speed;            ///< Times real time.
    uint16_t port;        ///< Zero: any.
    const char *log_path;
};

/// Returns once the map runs. It does not outlive this process.
bot_status public_server_start(struct public_server *server, struct public_server_plan plan,
                               bot_error *error);

void public_server_command(const struct public_server *server, const char *line);
void public_server_stop(struct public_server *server);

#endif
