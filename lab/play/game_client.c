#include "lab/play/game_client.h"

#include "bot/errors.h"
#include "connectors/openarena/common/text.h"
#include "connectors/openarena/server/server.h"

#include <botwright/fsm/builder.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM "openarena"
#define PROGRAM_VARIABLE "BOTWRIGHT_OPENARENA_CLIENT"
#define DEMO_FOLDER OA_GAME_FOLDER "/demos"
#define DEMO "botwright.dm_71"
#define MAX_WORDS 20
#define QUITTING FSM_SECONDS(15) // It reads no command while it loads a map.

/// `words` are console commands, which must set nothing that the client would save.
static bot_status prepare(struct game_client *client, const char *const *words, bot_error *error)
{
    const char *name = getenv(PROGRAM_VARIABLE);
    name = name && *name ? name : PROGRAM;
    char program[PATH_MAX];
    if (!program_find(name, program)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "OpenArena's client is not installed: there is no program %s; install the "
                        "package " PROGRAM ", or set " PROGRAM_VARIABLE " to the program",
                        name);
    }
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY") && !getenv("SDL_VIDEODRIVER")) {
        // It would play on, unseen.
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "OpenArena's client needs a screen, and DISPLAY is not set");
    }
    // The Steam folder is the one place to search for files that does not displace the person's
    // own.
    // clang-format off
    const char *args[MAX_WORDS + 1] = {
        program,
        "+set", "fs_steampath", ".",
        "+set", "net_ip", "127.0.0.1",
        "+set", "net_ip6", "::1",
    };
    // clang-format on
    for (const char **arg = args; *words; arg++) {
        *arg = *arg ? *arg : *words++;
    }
    struct oa_archives *archives = NULL;
    bot_status status = from_os(
        subprocess_open(&client->subprocess, &(struct subprocess_plan){"client", args}), error);
    status = status ? status : oa_archives_open(&archives, error);
    status = status ? status : oa_link_archives(&client->subprocess, archives, error);
    oa_archives_close(archives);
    return status;
}

bot_status game_client_join(struct game_client *client, uint16_t port, bool follows,
                            bot_error *error)
{
    char address[sizeof "127.0.0.1:65535"];
    snprintf(address, sizeof address, "127.0.0.1:%u", port);
    // So it comes as a spectator. Left set, the variable would hide the command of its name.
    const char *const *following = FSM_NAMES("+setu", "team", "spectator", "+set", "activeAction",
                                             "unset team; follow 0", "+connect", address);
    bot_status status =
        prepare(client, follows ? following : FSM_NAMES("+connect", address), error);
    return status ? status : from_os(subprocess_start(&client->subprocess), error);
}

bot_status game_client_play_demo(struct game_client *client, const char *path, bot_error *error)
{
    const struct subprocess *subprocess = &client->subprocess;
    char absolute[PATH_MAX];
    bot_status status =
        prepare(client, FSM_NAMES("+set", "nextdemo", "quit", "+demo", DEMO), error);
    if (!status &&
        (!realpath(path, absolute) || mkdirat(subprocess->folder, DEMO_FOLDER, 0700) != 0 ||
         symlinkat(absolute, subprocess->folder, DEMO_FOLDER "/" DEMO) != 0)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot open %s: %s", path, strerror(errno));
    }
    return status ? status : from_os(subprocess_start(&client->subprocess), error);
}

static void read_last_words(const struct game_client *client, char words[static BOT_TEXT_SIZE])
{
    FILE *file = subprocess_open_file(&client->subprocess, SUBPROCESS_OUTPUT, "r");
    for (char line[OA_COMMAND_SIZE]; file && fgets(line, sizeof line, file);) {
        if (*line != '\n') {
            oa_text_plain(words, BOT_TEXT_SIZE, line);
        }
    }
    if (file) {
        fclose(file);
    }
}

bool game_client_await_end(struct game_client *client, fsm_time patience, bot_error *failure)
{
    *failure = (bot_error){0};
    if (!client->subprocess.pid || !subprocess_await_end(&client->subprocess, patience)) {
        return false;
    }
    if (subprocess_collect(&client->subprocess) != 0) {
        char words[BOT_TEXT_SIZE] = "it printed nothing";
        read_last_words(client, words);
        bot_fail(failure, BOT_ERROR_SYSTEM, "OpenArena's client has failed: %s", words);
    }
    game_client_stop(client);
    return true;
}

/// One that was killed would ask at its next start whether to reset its video settings.
void game_client_stop(struct game_client *client)
{
    static const char quit[] = "\nquit\n"; // It leaves the line of an `activeAction` open.
    if (client->subprocess.pid &&
        send(client->subprocess.input, quit, strlen(quit), MSG_NOSIGNAL) > 0) {
        subprocess_await_end(&client->subprocess, QUITTING);
    }
    subprocess_close(&client->subprocess);
    *client = (struct game_client){0};
}
