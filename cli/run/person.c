// botwright play: a run with a person in it, who uses the game's own client.
#include "cli/overwrite.h"
#include "cli/run/run.h"
#include "connectors/openarena/demo.h"

#include <fnmatch.h>
#include <stdlib.h>

static const struct option_def options[] = {
    {"server", "openarena:MAP", "the map (aggressor)"},
    {"follow", NULL, "watch through the first bot's eyes, and do not fight"},
    {"port", "N", "the game's port on 127.0.0.1 (a free one)"},
    {"seconds", "S", "stop after this long (when the client is closed)",
     .repeats = OPTION_LAST_WINS},
    BOT_OPTIONS,
    GAME_OPTIONS,
    GEM_OPTIONS,
    {"server-log", "FILE", "keep the server's log"},
    OUTPUT_OPTIONS,
    {0},
};

static void go_on_without_client(struct run *run, const bot_error *failure)
{
    const struct narrator *narrator = &run->seats->narrator;
    narrator_tell(narrator, LINE_ALARM, "%s", failure->message);
    narrator_tell(narrator, LINE_ALARM,
                  "the game goes on; to join it: openarena +connect 127.0.0.1:%u", run->port);
    game_client_stop(&run->game_client);
}

void person_invite(struct run *run)
{
    bot_error error;
    if (game_client_join(&run->game_client, run->port, option_text(run->arguments, "follow"),
                         &error)) {
        go_on_without_client(run, &error);
    } else if (!run->quiet) {
        narrator_tell(&run->seats->narrator, LINE_EVENT,
                      "OpenArena is joining 127.0.0.1:%u; quit it to end the game", run->port);
    }
}

void person_look(struct run *run)
{
    const bot_view *view = bot_client_agent(run->seats->player.client)->view;
    run->scores = (struct phrase){""};
    for (size_t i = 0; i < view->score_count; i++) {
        phrase_add(&run->scores, "%s%s %d", i ? ", " : "Scores: ", view->scores[i].name,
                   view->scores[i].score);
    }
    bot_error failure;
    if (game_client_await_end(&run->game_client, 0, &failure)) {
        run->has_person_left = !failure.status;
    }
    if (failure.status) {
        go_on_without_client(run, &failure);
    }
}

/// The client would show a fault in a window, and wait there.
static bot_status check_demo(const char *path, bot_error *error)
{
    struct blob bytes = {0};
    bot_status status = blob_read(path, &bytes, error);
    struct oa_demo *demo = status ? NULL : oa_demo_create(bytes.bytes, bytes.size);
    bot_error fault;
    if (demo && !oa_demo_next(demo, &(bot_observation){0}, &(bot_command){0}) &&
        oa_demo_fault(demo, &fault) && fault.status != BOT_ERROR_UNSUPPORTED) {
        status = bot_fail(error, fault.status, "%s: %s", path, fault.message);
    }
    oa_demo_destroy(demo);
    free(bytes.bytes);
    return status;
}

static int watch_demo(const struct arguments *arguments)
{
    if (arguments->option_count || arguments->operand_count > 1) {
        usage_error(arguments->command, "a demo is played by itself, with no bot and no option");
    }
    const char *path = arguments->operands[0];
    struct game_client client = {0};
    bot_error error = {0};
    catch_interrupts();
    if (!check_demo(path, &error) && !game_client_play_demo(&client, path, &error)) {
        while (!is_interrupted() && !game_client_await_end(&client, FSM_MS(100), &error)) {
        }
    }
    game_client_stop(&client);
    return error.status ? fail("%s", error.message) : EXIT_SUCCESS;
}

static int play_main(const struct arguments *arguments)
{
    bool is_demo = fnmatch("*.dm_71", arguments->operands[0], 0) == 0;
    return is_demo ? watch_demo(arguments) : run_bots(arguments, true);
}

const struct command play_command = {
    .name = "play",
    .operands = "BOT... | FILE.dm_71",
    .least_operands = 1,
    .most_operands = BOT_MAX_SEATS,
    .summary = "Fight or follow bots in OpenArena's own client, or watch a demo there.",
    .example = "duelist:limit.reaction=0.3 --server openarena:aggressor --inspect",
    .options = options,
    .run = play_main,
};
