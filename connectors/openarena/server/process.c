// Starting and stopping the server's process, and reading what it prints.
#define _GNU_SOURCE // NOLINT: for memfd_create()
#include "connectors/openarena/server/server.h"

#include "bot/errors.h"
#include "connectors/openarena/common/text.h"
#include "connectors/pace.h"
#include "os/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM "openarena-server"
#define LOG OA_GAME_FOLDER "/games.log"

/// The server prints this in its first frame, which in lockstep comes only when we say so.
#define FIRST_FRAME "botwright-first-frame"

#define LISTENING_SLICE FSM_MS(100)

/// The library travels inside ours, so that every program that can start a server has the right
/// one, however it was linked or installed.
static const uint8_t preload[] = {
#include "connectors/openarena/server/preload.so.inc"
};

struct oa_server {
    struct subprocess subprocess;
    struct oa_lockstep *lockstep;
};

/// What the console has printed so far.
struct console {
    bool has_run_a_frame, has_failed;
    char last_words[BOT_TEXT_SIZE]; ///< The first error, or failing that the last line.
};

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static struct console read_console(const struct oa_server *server)
{
    struct console console = {.last_words = "it printed nothing"};
    FILE *file = subprocess_open_file(&server->subprocess, SUBPROCESS_OUTPUT, "r");
    if (!file) {
        return console;
    }
    for (char line[OA_COMMAND_SIZE]; !console.has_failed && fgets(line, sizeof line, file);) {
        console.has_run_a_frame |= begins_with(line, FIRST_FRAME);
        console.has_failed = begins_with(line, "ERROR: ") && strchr(line, '\n');
        if (*line != '\n') {
            oa_text_plain(console.last_words, sizeof console.last_words, line);
        }
    }
    fclose(file);
    return console;
}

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

static bot_status prepare_process(struct oa_server *server, const char *program, bot_error *error)
{
    // `dedicated 1` announces itself to no master server. The home is named as the working folder,
    // because the engine would take a `+` or a quote in a path for syntax.
    static const char script[] = "export LD_PRELOAD=" SUBPROCESS_SHARED_FILE "; exec \"$@\"";
    // clang-format off
    const char *const args[] = {
        "/bin/sh", "-c", script, "sh",
        program,
        "+set", "dedicated", "1",
        "+set", "net_enabled", "1",
        "+set", "net_ip", "127.0.0.1",
        "+set", "fs_homepath", ".",
        "+echo", FIRST_FRAME,
        NULL,
    };
    // clang-format on
    int library = memfd_create("botwright-lockstep.so", MFD_CLOEXEC);
    bot_status status =
        library >= 0 && write(library, preload, sizeof preload) == (ssize_t)sizeof preload
            ? from_os(subprocess_open(&server->subprocess,
                                      &(struct subprocess_plan){"openarena", args, library}),
                      error)
            : bot_fail(error, BOT_ERROR_SYSTEM, "cannot unpack the library for lockstep: %s",
                       strerror(errno));
    if (library >= 0) {
        close(library);
    }
    return status;
}

bot_status oa_link_archives(const struct subprocess *subprocess, const struct oa_archives *archives,
                            bot_error *error)
{
    bool is_done = mkdirat(subprocess->folder, OA_GAME_FOLDER, 0700) == 0;
    const char *extra;
    for (size_t i = 0; is_done && (extra = oa_archives_extra(archives, i)); i++) {
        char link[PATH_MAX];
        snprintf(link, sizeof link, OA_GAME_FOLDER "%s", strrchr(extra, '/'));
        is_done = symlinkat(extra, subprocess->folder, link) == 0;
    }
    return is_done ? BOT_OK
                   : bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", subprocess->path,
                              strerror(errno));
}

static bot_status fill_home_folder(struct oa_server *server, const struct oa_archives *archives,
                                   const char *log_path, bot_error *error)
{
    bot_status status = oa_link_archives(&server->subprocess, archives, error);
    return status || !log_path
               ? status
               : from_os(subprocess_link_log(&server->subprocess, LOG, log_path), error);
}

static bot_status await_start(struct oa_server *server, const char *program,
                              const bot_join_options *options, bot_error *error)
{
    fsm_time patience = FSM_SECONDS(OA_START_SECONDS);
    patience = options->timeout > patience ? options->timeout : patience;
    for (fsm_time waited = LISTENING_SLICE; !wait_is_cancelled(options);
         waited += LISTENING_SLICE) {
        bool is_ready;
        bot_status status = oa_lockstep_listen(server->lockstep, &is_ready, NULL);
        if (is_ready) {
            return BOT_OK;
        }
        struct console console = read_console(server);
        if (console.has_run_a_frame) {
            return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                            "the OpenArena server keeps its own time: the library that puts it in "
                            "lockstep did not take hold; %s must be a dynamically linked server "
                            "for this processor, or a script that passes on LD_PRELOAD, its input "
                            "and its open files",
                            program);
        }
        if (status || console.has_failed) {
            return bot_fail(error, BOT_ERROR_CLOSED, "the OpenArena server failed to start: %s",
                            console.last_words);
        }
        if (waited >= patience) {
            return bot_fail(error, BOT_ERROR_TIMEOUT,
                            "the OpenArena server did not start within %g s: %s",
                            fsm_time_seconds(patience), console.last_words);
        }
    }
    return bot_fail(error, BOT_ERROR_CANCELLED,
                    "stopped waiting for the OpenArena server to start");
}

static bot_status launch(struct oa_server *server, const struct oa_archives *archives,
                         const bot_join_options *options, bot_error *error)
{
    char program[PATH_MAX];
    bot_status status = find_program(program, error);
    status = status ? status : prepare_process(server, program, error);
    status = status ? status : fill_home_folder(server, archives, options->game.log_path, error);
    if (!status && !(server->lockstep = oa_lockstep_create(server->subprocess.input, options))) {
        return out_of_memory(error);
    }
    status = status ? status : from_os(subprocess_start(&server->subprocess), error);
    return status ? status : await_start(server, program, options, error);
}

bot_status oa_server_start(const struct oa_archives *archives, const bot_join_options *options,
                           struct oa_server **server, bot_error *error)
{
    *server = calloc(1, sizeof **server);
    if (!*server) {
        return out_of_memory(error);
    }
    bot_status status = launch(*server, archives, options, error);
    if (status) {
        oa_server_stop(*server);
        *server = NULL;
    }
    return status;
}

struct oa_lockstep *oa_server_lockstep(const struct oa_server *server)
{
    return server->lockstep;
}

bot_status oa_server_run_commands(struct oa_server *server, bot_error *error)
{
    bot_status status = oa_lockstep_step(server->lockstep, FSM_SECONDS(OA_START_SECONDS), error);
    if (!status && read_console(server).has_failed) {
        status = bot_fail(error, BOT_ERROR_CLOSED, "the OpenArena server gave up the game");
    }
    return status ? oa_server_explain(server, status, error) : BOT_OK;
}

bot_status oa_server_explain(const struct oa_server *server, bot_status status, bot_error *error)
{
    struct console console = server && error ? read_console(server) : (struct console){0};
    return console.has_failed ? bot_fail(error, status, "%s; it printed \"%s\"", error->message,
                                         console.last_words)
                              : status;
}

bot_status oa_server_open_log(const struct oa_server *server, FILE **log, bot_error *error)
{
    struct stat file;
    if (fstatat(server->subprocess.folder, LOG, &file, 0) == 0 && !S_ISREG(file.st_mode)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the scores are read from the server's log, so it must be a plain file");
    }
    *log = subprocess_open_file(&server->subprocess, LOG, "r");
    return *log ? BOT_OK
                : bot_fail(error, BOT_ERROR_SYSTEM, "cannot read the OpenArena server's log: %s",
                           strerror(errno));
}

bot_status oa_server_commit_log(struct oa_server *server, bot_error *error)
{
    return from_os(subprocess_commit_log(&server->subprocess), error);
}

void oa_server_stop(struct oa_server *server)
{
    if (server) {
        subprocess_close(
            &server->subprocess); // It writes its log line by line, so nothing is lost.
        oa_lockstep_destroy(server->lockstep);
        free(server);
    }
}
