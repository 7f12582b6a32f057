// Starting, watching and stopping a private game's process.
#include "connectors/zeroad/server.h"

#include "base/c_locale.h"
#include "bot/errors.h"
#include "connectors/pace.h"
#include "connectors/zeroad/setup.h"
#include "os/subprocess.h"

#include <errno.h>
#include <limits.h>
#include <netinet/in.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

// A private game's home folder, with the mod that gives it our field.

/// Within the subprocess's folder, which is the game's working folder.
#define ZA_HOME "home"

#define ZA_MOD "botwright"

/// The user and group as which root runs the game.
#define ZA_NOBODY 65534

#define MOD_FOLDER ZA_HOME "/.local/share/0ad/mods/" ZA_MOD

static const char manifest[] =
    "{\"name\": \"" ZA_MOD "\", \"version\": \"1\", \"label\": \"Botwright\",\n"
    " \"description\": \"A flat field\", \"dependencies\": [\"0ad\"]}\n";

#define FIELD_SIZE 256 // Four patches, in metres.
#define FIRST_ENTITY 100

static const char field_head[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<Scenario version=\"7\">\n"
    "<Terrain patches=\"4\" texture=\"aegean_grass_dirt_01\" priority=\"0\" height=\"16384\"/>\n"
    "<ScriptSettings><![CDATA[{\"Name\": \"Field\", \"VictoryConditions\": [],\n"
    "  \"PlayerData\": [{\"Civ\": \"athen\"}, {\"Civ\": \"athen\"}]}]]></ScriptSettings>\n"
    "<Entities>\n";

static bool give_to_nobody(const struct subprocess *subprocess, const char *path)
{
    return geteuid() != 0 || fchownat(subprocess->folder, path, ZA_NOBODY, ZA_NOBODY, 0) == 0;
}

static bool make_parents(const struct subprocess *subprocess, const char *path)
{
    for (const char *end = strchr(path, '/'); end; end = strchr(end + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(end - path), path);
        if (mkdirat(subprocess->folder, folder, 0700) == 0 ? !give_to_nobody(subprocess, folder)
                                                           : errno != EEXIST) {
            return false;
        }
    }
    return true;
}

/// Returns NULL on failure.
static FILE *create(const struct subprocess *subprocess, const char *path)
{
    FILE *file =
        make_parents(subprocess, path) ? subprocess_open_file(subprocess, path, "w") : NULL;
    if (file && !give_to_nobody(subprocess, path)) {
        fclose(file);
        return NULL;
    }
    return file;
}

static bool write_manifest(const struct subprocess *subprocess)
{
    FILE *file = create(subprocess, MOD_FOLDER "/mod.json");
    if (file) {
        fputs(manifest, file);
    }
    return file && fclose(file) == 0;
}

static void write_entity(FILE *file, size_t number, const json_t *place)
{
    locale_t callers = c_locale_enter();
    fprintf(file,
            "<Entity uid=\"%zu\"><Template>%s</Template><Player>%d</Player>"
            "<Position x=\"%.10g\" z=\"%.10g\"/><Orientation y=\"0\"/></Entity>\n",
            number, json_string_value(json_array_get(place, 0)),
            (int)json_integer_value(json_array_get(place, 1)),
            json_number_value(json_array_get(place, 2)),
            json_number_value(json_array_get(place, 3)));
    c_locale_leave(callers);
}

static bool write_field(const struct subprocess *subprocess, const struct za_setup *setup)
{
    json_t *places = za_scenario_lay_out(setup->scenario, setup->player, setup->seed, FIELD_SIZE);
    FILE *file =
        places ? create(subprocess, MOD_FOLDER "/maps/scenarios/" ZA_FIELD_MAP ".xml") : NULL;
    if (file) {
        fputs(field_head, file);
        for (size_t i = 0; i < json_array_size(places); i++) {
            write_entity(file, FIRST_ENTITY + i, json_array_get(places, i));
        }
        fputs("</Entities>\n</Scenario>\n", file);
    }
    json_decref(places);
    return file && fclose(file) == 0;
}

/// The game hangs if its user may not pass through every folder above its home.
static bot_status check_folders_above(const struct subprocess *subprocess, bot_error *error)
{
    char path[PATH_MAX];
    if (geteuid() != 0 || !realpath(subprocess->path, path)) {
        return BOT_OK;
    }
    for (char *end; (end = strrchr(path, '/')) && end > path;) {
        *end = '\0';
        struct stat folder;
        if (stat(path, &folder) == 0 && folder.st_uid != ZA_NOBODY && !(folder.st_mode & S_IXOTH)) {
            return bot_fail(error, BOT_ERROR_SYSTEM,
                            "0 A.D. is run as user %d, who may not enter %s; set TMPDIR to a "
                            "folder that is open to all",
                            ZA_NOBODY, path);
        }
    }
    return BOT_OK;
}

static bot_status fill_home_folder(const struct subprocess *subprocess,
                                   const struct za_setup *setup, bot_error *error)
{
    // The folder itself stays ours, and another user may pass through it only once we are done.
    if (!write_manifest(subprocess) || (setup->scenario && !write_field(subprocess, setup)) ||
        (geteuid() == 0 && fchmod(subprocess->folder, 0711) != 0)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", subprocess->path,
                        strerror(errno));
    }
    return check_folders_above(subprocess, error);
}

#define PROGRAM "pyrogenesis"

// What the game prints.
#define READY "RL interface listening"
#define FAILURE "ERROR: "
#define ASSERTION "Location: " // After which it waits for someone to say what it should do.

#define POLL_INTERVAL FSM_MS(20)

/// A dying game's connection closes a moment before its death can be seen.
#define TIME_TO_DIE FSM_MS(100)

struct za_server {
    struct subprocess subprocess;
    uint16_t port;
    off_t well_until; ///< A place in its output.
};

struct command_line {
    const char *args[32];
    size_t count;
    char text[2 * PATH_MAX + 1024]; ///< Two programs' paths, and options of bounded length.
    size_t used;
};

FSM_PRINTF(2, 3) static void add(struct command_line *line, const char *format, ...)
{
    char *word = line->text + line->used;
    va_list values;
    va_start(values, format);
    vsnprintf(word, sizeof line->text - line->used, format, values);
    va_end(values);
    line->args[line->count++] = word;
    line->used += strlen(word) + 1;
}

static bot_status add_program(struct command_line *line, bot_error *error)
{
    const char *name = getenv(ZA_PROGRAM_VARIABLE);
    name = name && *name ? name : PROGRAM;
    char path[PATH_MAX];
    if (!program_find(name, path)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "0 A.D. is not installed: there is no program %s; install the package 0ad, "
                        "or set " ZA_PROGRAM_VARIABLE " to the program",
                        name);
    }
    add(line, "%s", path);
    return BOT_OK;
}

/// The game sees none of our environment, and has none of root's rights.
static bot_status add_confinement(struct command_line *line, bot_error *error)
{
    add(line, "/usr/bin/env");
    add(line, "-i");
    add(line, "HOME=" ZA_HOME);
    if (geteuid() != 0) {
        return BOT_OK;
    }
    char path[PATH_MAX];
    if (!program_find("setpriv", path) && !program_find("/usr/bin/setpriv", path)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "0 A.D. must not run as root, and there is no program setpriv to prevent "
                        "it; install the package util-linux, or be another user");
    }
    add(line, "%s", path);
    add(line, "--reuid=%d", ZA_NOBODY);
    add(line, "--regid=%d", ZA_NOBODY);
    add(line, "--clear-groups");
    add(line, "--no-new-privs");
    return BOT_OK;
}

static void add_options(struct command_line *line, const struct za_setup *setup, uint16_t port)
{
    add(line, "--rl-interface=127.0.0.1:%u", port);
    add(line, "--mod=public");
    add(line, "--mod=" ZA_MOD);
    add(line, "--conf=userreport.enabledversion:0");
    add(line, "--conf=lobby.stun.enabled:false");
    add(line, "--autostart-nonvisual");
    add(line, "--autostart-disable-replay");
    add(line, "--autostart=scenarios/%s", setup->scenario ? ZA_FIELD_MAP : setup->name);
    if (setup->scenario) {
        return;
    }
    add(line, "--autostart-player=%d", setup->player);
    add(line, "--autostart-seed=%d", za_setup_game_seed(setup));
    add(line, "--autostart-aiseed=%d", za_setup_game_seed(setup));
    if (setup->opponent == ZA_OPPONENT_PETRA) {
        add(line, "--autostart-ai=%d:petra", setup->rival);
        add(line, "--autostart-aidiff=%d:%d", setup->rival, setup->difficulty);
    }
}

/// A game that finds its port taken says that it listens all the same. So we hold the port with a
/// socket that never listens: the game can bind it too, but the kernel offers it to nobody else.
/// Returns that socket, or -1.
static int reserve_port(uint16_t *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 &&
        (bind(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
         setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
         getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0)) {
        close(fd);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return fd;
}

/// The game may say that it listens a moment before it does.
static bool is_listening(uint16_t port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        return false;
    }
    bool is_taken_up = connect(fd, (struct sockaddr *)&address, sizeof address) == 0;
    close(fd);
    return is_taken_up;
}

/// Finds the first line with that beginning which the game has printed since it was last well.
static bool find_line(const struct za_server *server, const char *start,
                      char line[static BOT_TEXT_SIZE])
{
    FILE *file = subprocess_open_file(&server->subprocess, SUBPROCESS_OUTPUT, "r");
    if (!file) {
        return false;
    }
    bool found = false;
    fseeko(file, server->well_until, SEEK_SET);
    while (!found && fgets(line, BOT_TEXT_SIZE, file)) {
        line[strcspn(line, "\r\n")] = '\0';
        found = strncmp(line, start, strlen(start)) == 0;
    }
    fclose(file);
    return found;
}

static bot_status await_ready(const struct za_server *server, const struct za_setup *setup,
                              const bot_join_options *options, bot_error *error)
{
    fsm_time patience = options->timeout > ZA_LOAD_TIME ? options->timeout : ZA_LOAD_TIME;
    for (fsm_time started = clock_now(); !wait_is_cancelled(options);) {
        char line[BOT_TEXT_SIZE];
        bool ended = subprocess_await_end(&server->subprocess, POLL_INTERVAL);
        if (!setup->scenario && find_line(server, FAILURE, line) &&
            strstr(line, "\"maps/scenarios/")) {
            return bot_fail(
                error, BOT_ERROR_NOT_FOUND,
                "0 A.D. cannot load a scenario \"%s\"; the built-in ones are " ZA_SCENARIO_NAMES
                "; it printed \"%s\"",
                setup->name, line);
        }
        if (ended || find_line(server, ASSERTION, line)) {
            return za_server_explain(
                server, bot_fail(error, BOT_ERROR_CLOSED, "0 A.D. failed to start"), error);
        }
        if (find_line(server, READY, line) && is_listening(server->port)) {
            return BOT_OK;
        }
        if (clock_now() - started >= patience) {
            bot_fail(error, BOT_ERROR_TIMEOUT, "0 A.D. did not start within %g s",
                     fsm_time_seconds(patience));
            return za_server_explain(server, BOT_ERROR_TIMEOUT, error);
        }
    }
    return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for 0 A.D. to start");
}

static bot_status begin_log(struct za_server *server, const char *path, bot_error *error)
{
    bot_status status =
        from_os(subprocess_link_log(&server->subprocess, SUBPROCESS_OUTPUT, path), error);
    FILE *log = status ? NULL : subprocess_open_file(&server->subprocess, SUBPROCESS_OUTPUT, "w");
    if (log) {
        fputs(SUBPROCESS_LOG_HEADING, log);
        fclose(log);
    }
    return status;
}

static bot_status launch(struct za_server *server, const struct za_setup *setup,
                         const bot_join_options *options, bot_error *error)
{
    int reservation = reserve_port(&server->port);
    if (reservation < 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot find a port for 0 A.D.: %s",
                        strerror(errno));
    }
    struct command_line line = {0};
    bot_status status = add_confinement(&line, error);
    status = status ? status : add_program(&line, error);
    add_options(&line, setup, server->port);
    struct subprocess *subprocess = &server->subprocess;
    status =
        status
            ? status
            : from_os(subprocess_open(subprocess, &(struct subprocess_plan){"zeroad", line.args}),
                      error);
    status = status ? status : fill_home_folder(subprocess, setup, error);
    if (!status && options->game.log_path) {
        status = begin_log(server, options->game.log_path, error);
    }
    status = status ? status : from_os(subprocess_start(subprocess), error);
    status = status ? status : await_ready(server, setup, options, error);
    status = status ? status : from_os(subprocess_commit_log(subprocess), error);
    close(reservation);
    return status;
}

bot_status za_server_start(const struct za_setup *setup, const bot_join_options *options,
                           struct za_server **server, bot_error *error)
{
    *server = calloc(1, sizeof **server);
    if (!*server) {
        return out_of_memory(error);
    }
    bot_status status = launch(*server, setup, options, error);
    if (status) {
        za_server_stop(*server);
        *server = NULL;
    }
    return status;
}

uint16_t za_server_port(const struct za_server *server)
{
    return server->port;
}

void za_server_mark_well(struct za_server *server)
{
    struct stat output;
    if (server && fstatat(server->subprocess.folder, SUBPROCESS_OUTPUT, &output, 0) == 0) {
        server->well_until = output.st_size;
    }
}

bot_status za_server_explain(const struct za_server *server, bot_status status, bot_error *error)
{
    if (!server || status == BOT_ERROR_CANCELLED) {
        return status;
    }
    const char *so_far = error ? error->message : "";
    if (subprocess_await_end(&server->subprocess, TIME_TO_DIE)) {
        int end = subprocess_collect(&server->subprocess);
        status = BOT_ERROR_CLOSED;
        if (end > 128) {
            bot_fail(error, status, "%s; the game died of signal %d (%s)", so_far, end - 128,
                     strsignal(end - 128));
        } else if (end >= 0) {
            bot_fail(error, status, "%s; the game exited with status %d", so_far, end);
        } else {
            bot_fail(error, status, "%s; the game has ended", so_far);
        }
    }
    char line[BOT_TEXT_SIZE];
    return find_line(server, FAILURE, line) || find_line(server, ASSERTION, line)
               ? bot_fail(error, status, "%s; it printed \"%s\"", so_far, line)
               : status;
}

void za_server_stop(struct za_server *server)
{
    if (server) {
        subprocess_close(&server->subprocess);
        free(server);
    }
}
