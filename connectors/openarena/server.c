#include "connectors/openarena/server.h"

#include "connectors/openarena/setup.h"
#include "connectors/openarena/text.h"
#include "connectors/system/keeper.h"
#include "connectors/system/program.h"
#include "connectors/system/wait.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM "openarena-server"
#define GAME_FOLDER "baseoa"
#define LOG GAME_FOLDER "/games.log"
#define SCRIPT "botwright.cfg"

// What the console prints.
#define READY "botwright-ready"
#define LISTENING "Opening IP socket: 127.0.0.1:"
#define FAILURE "ERROR: "

#define POLL_INTERVAL FSM_MS(10)
#define TIME_TO_QUIT FSM_SECONDS(1)

struct oa_server {
    struct keeper keeper;
    uint16_t port;
};

static bot_status find_program(char path[static PATH_MAX], bot_error *error)
{
    const char *name = getenv(OA_SERVER_VARIABLE);
    name = name && *name ? name : PROGRAM;
    if (!program_find(name, path)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "OpenArena's server is not installed: there is no program %s; install the "
                        "package " PROGRAM ", or set " OA_SERVER_VARIABLE " to the program",
                        name);
    }
    return BOT_OK;
}

static bot_status cannot_write(const char *path, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

static bot_status write_script(const struct oa_server *server, const char *map,
                               const bot_game_options *game, const struct oa_archives *archives,
                               bot_error *error)
{
    bool has_folder = mkdirat(server->keeper.folder, GAME_FOLDER, 0700) == 0;
    FILE *script =
        has_folder ? keeper_open_file(&server->keeper, GAME_FOLDER "/" SCRIPT, "w") : NULL;
    if (!script) {
        return cannot_write(server->keeper.path, error);
    }
    bot_status status = oa_setup_write(script, map, game, archives, error);
    fputs("echo " READY "\n", script);
    return fclose(script) != 0 && !status ? cannot_write(server->keeper.path, error) : status;
}

/// Has the server find the file at the absolute path `target` under `name`, among its own.
static bot_status link_in(const struct oa_server *server, const char *target, const char *name,
                          bot_error *error)
{
    char link[PATH_MAX];
    snprintf(link, sizeof link, GAME_FOLDER "/%s", name);
    return symlinkat(target, server->keeper.folder, link) == 0
               ? BOT_OK
               : cannot_write(server->keeper.path, error);
}

static bot_status furnish_home(const struct oa_server *server, const char *map,
                               const bot_game_options *game, bot_error *error)
{
    struct oa_archives *archives;
    bot_status status = oa_archives_open(&archives, error);
    status = status ? status : write_script(server, map, game, archives, error);
    const char *extra;
    for (size_t i = 0; !status && (extra = oa_archives_extra(archives, i)); i++) {
        status = link_in(server, extra, strrchr(extra, '/') + 1, error);
    }
    oa_archives_close(archives);
    return status || !game->log_path ? status
                                     : keeper_link_log(&server->keeper, LOG, game->log_path, error);
}

/// A port that is free now. Should it be taken by then, the server moves on to the next.
static unsigned free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd >= 0) {
        if (bind(fd, (struct sockaddr *)&address, sizeof address) == 0) {
            getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
        }
        close(fd);
    }
    return ntohs(address.sin_port);
}

static bot_status launch(struct oa_server *server, const char *program, bot_error *error)
{
    char port[8];
    snprintf(port, sizeof port, "%u", free_port());
    // `dedicated 1` announces itself to no master server. The home is named as the working folder,
    // because the engine would take a `+` or a quote in a path for syntax.
    // clang-format off
    const char *const args[] = {
        program,
        "+set", "dedicated", "1",
        "+set", "net_enabled", "1",
        "+set", "net_ip", "127.0.0.1",
        "+set", "net_port", port,
        "+set", "fs_homepath", ".",
        "+exec", SCRIPT,
        NULL,
    };
    // clang-format on
    return keeper_start(&server->keeper, args, error);
}

/// What the console has printed so far.
struct console {
    bool ready, failed;
    uint16_t port;
    char last_words[BOT_TEXT_SIZE]; ///< The first error, or failing that the last line.
};

static struct console read_console(const struct oa_server *server)
{
    struct console console = {.last_words = "it printed nothing"};
    FILE *file = keeper_open_file(&server->keeper, KEEPER_OUTPUT, "r");
    if (!file) {
        return console;
    }
    for (char line[OA_COMMAND_SIZE]; !console.failed && fgets(line, sizeof line, file);) {
        if (strncmp(line, LISTENING, strlen(LISTENING)) == 0) {
            console.port = (uint16_t)oa_next_number(&(const char *){line + strlen(LISTENING)});
        }
        console.ready |= strncmp(line, READY, strlen(READY)) == 0;
        console.failed = strncmp(line, FAILURE, strlen(FAILURE)) == 0 && strchr(line, '\n');
        if (*line != '\n') {
            oa_text_plain(console.last_words, sizeof console.last_words, line);
        }
    }
    fclose(file);
    return console;
}

static bot_status await_ready(struct oa_server *server, const bot_join_options *options,
                              bot_error *error)
{
    fsm_time patience = FSM_SECONDS(OA_START_SECONDS);
    patience = options->timeout > patience ? options->timeout : patience;
    for (fsm_time deadline = wait_clock() + patience; !wait_is_cancelled(options);) {
        bool ended = keeper_await_end(&server->keeper, POLL_INTERVAL);
        struct console console = read_console(server);
        if (ended || console.failed) {
            return bot_fail(error, BOT_ERROR_CLOSED, "the OpenArena server failed to start: %s",
                            console.last_words);
        }
        if (console.ready && console.port) {
            server->port = console.port;
            return BOT_OK;
        }
        if (wait_clock() >= deadline) {
            return bot_fail(error, BOT_ERROR_TIMEOUT,
                            "the OpenArena server did not start within %g s: %s",
                            fsm_time_seconds(patience), console.last_words);
        }
    }
    return bot_fail(error, BOT_ERROR_CANCELLED,
                    "stopped waiting for the OpenArena server to start");
}

bot_status oa_server_start(const char *map, const bot_join_options *options,
                           struct oa_server **server, bot_error *error)
{
    *server = calloc(1, sizeof **server);
    if (!*server) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    char program[PATH_MAX];
    bot_status status = keeper_open(&(*server)->keeper, "openarena", error);
    status = status ? status : find_program(program, error);
    status = status ? status : furnish_home(*server, map, &options->game, error);
    status = status ? status : launch(*server, program, error);
    status = status ? status : await_ready(*server, options, error);
    if (status) {
        oa_server_stop(*server);
        *server = NULL;
    }
    return status;
}

uint16_t oa_server_port(const struct oa_server *server)
{
    return server->port;
}

bot_status oa_server_explain(const struct oa_server *server, bot_status status, bot_error *error)
{
    struct console console = server && error ? read_console(server) : (struct console){0};
    return console.failed ? bot_fail(error, status, "%s; it printed \"%s\"", error->message,
                                     console.last_words)
                          : status;
}

bot_status oa_server_open_log(const struct oa_server *server, FILE **log, bot_error *error)
{
    struct stat file;
    if (fstatat(server->keeper.folder, LOG, &file, 0) == 0 && !S_ISREG(file.st_mode)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the scores are read from the server's log, so it must be a plain file");
    }
    *log = keeper_open_file(&server->keeper, LOG, "r");
    return *log ? BOT_OK
                : bot_fail(error, BOT_ERROR_SYSTEM, "cannot read the OpenArena server's log: %s",
                           strerror(errno));
}

void oa_server_command(struct oa_server *server, const char *line)
{
    // In one piece, because the server takes whatever one read brings for a whole line.
    char text[OA_COMMAND_SIZE];
    snprintf(text, sizeof text, "%s\n", line);
    send(server->keeper.input, text, strlen(text), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void oa_server_stop(struct oa_server *server)
{
    if (!server) {
        return;
    }
    if (server->port) {
        // Asked nicely, it closes its log and tells anyone who is watching.
        oa_server_command(server, "quit");
        keeper_await_end(&server->keeper, TIME_TO_QUIT);
    }
    keeper_close(&server->keeper);
    free(server);
}
