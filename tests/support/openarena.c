#include "tests/support/openarena.h"

#include "bot/errors.h"
#include "os/subprocess.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define READY "public-server-ready"
#define PROCESS "process "
#define LISTENING "Opening IP socket: 127.0.0.1:"

static bool has_started(struct public_server *server)
{
    FILE *console = subprocess_open_file(&server->subprocess, SUBPROCESS_OUTPUT, "r");
    bool is_ready = false;
    for (char line[2048]; console && fgets(line, sizeof line, console);) {
        if (strncmp(line, PROCESS, strlen(PROCESS)) == 0) {
            server->pid = (pid_t)strtol(line + strlen(PROCESS), NULL, 10);
        } else if (strncmp(line, LISTENING, strlen(LISTENING)) == 0) {
            server->port = (uint16_t)strtol(line + strlen(LISTENING), NULL, 10);
        }
        is_ready |= strncmp(line, READY, strlen(READY)) == 0;
    }
    if (console) {
        fclose(console);
    }
    return is_ready;
}

bot_status public_server_start(struct public_server *server, struct public_server_plan plan,
                               bot_error *error)
{
    char program[PATH_MAX], port[8], line[256];
    *server = (struct public_server){0};
    if (!program_find("openarena-server", program)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "openarena-server is not installed");
    }
    // Below the ports that the system hands out. The server takes the next if this one is in use.
    static _Atomic unsigned started;
    snprintf(port, sizeof port, "%u",
             plan.port ? plan.port : 20000 + ((unsigned)getpid() * 64 + started++) % 10000);
    static const char script[] = "echo " PROCESS "$$; exec \"$@\"";
    // clang-format off
    const char *const args[] = {
        "/bin/sh", "-c", script, "sh", program,
        "+set", "dedicated", "1", "+set", "net_enabled", "1", "+set", "net_ip", "127.0.0.1",
        "+set", "net_port", port, "+set", "fs_homepath", ".", "+set", "sv_pure", "0",
        "+set", "sv_floodProtect", "0", "+set", "g_logsync", "1", "+set", "bot_nochat", "1",
        "+set", "fraglimit", "0", NULL,
    };
    // clang-format on
    struct subprocess *subprocess = &server->subprocess;
    bot_status status =
        from_os(subprocess_open(subprocess, &(struct subprocess_plan){"public", args}), error);
    if (!status && plan.log_path) {
        mkdirat(subprocess->folder, "baseoa", 0700);
        status = from_os(subprocess_link_log(subprocess, "baseoa/games.log", plan.log_path), error);
    }
    // A faster clock alone makes the game's steps coarser, so the frames must come faster too.
    snprintf(line, sizeof line, "set timescale %d; set sv_fps %d; %s; echo " READY, plan.speed,
             20 * plan.speed, plan.commands);
    public_server_command(server, line);
    status = status ? status : from_os(subprocess_commit_log(subprocess), error);
    status = status ? status : from_os(subprocess_start(subprocess), error);
    while (!status && !has_started(server)) {
        if (subprocess_await_end(subprocess, FSM_MS(10))) {
            status = bot_fail(error, BOT_ERROR_CLOSED, "the server has failed to start");
        }
    }
    snprintf(server->url, sizeof server->url, "openarena://127.0.0.1:%u", server->port);
    return status;
}

void public_server_command(const struct public_server *server, const char *line)
{
    // In one piece, because the server takes whatever one read brings for a whole line.
    char text[300];
    snprintf(text, sizeof text, "%s\n", line);
    send(server->subprocess.input, text, strlen(text), MSG_NOSIGNAL);
}

void public_server_stop(struct public_server *server)
{
    subprocess_close(&server->subprocess);
}
