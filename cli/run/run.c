// botwright run: its options, and the files that it writes.
#include "cli/run/run.h"

#include "cli/guard.h"
#include "cli/machine_file.h"
#include "cli/replay.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct option_def options[] = {
    {"server", "URL",
     "arena:MAP (arena:yard), openarena:MAP, zeroad:SCENARIO for 0 A.D.; "
     "http|gamebots|openarena|zeroad://HOST:PORT; replay:FILE"},
    {"seconds", "S", "stop after this much game time (play until Ctrl-C)",
     .repeats = OPTION_LAST_WINS},
    {"speed", "X",
     "game seconds a second (1; unwatched, a game of our own with --seconds goes flat out)"},
    {"count", "N", "play this many copies of each BOT (1)"},
    {"name", "NAME", "the bot's name in the game; several get numbers after it"},
    {"team", "red|blue", "the team to join (the smaller); or one for each BOT: red,blue"},
    {"set", "KEY=VALUE", "tune a parameter of each bot that has it; may be repeated",
     .repeats = OPTION_LIST},
    OFF_OPTION,
    {"machine", "FILE",
     "run this machine file in place of the bot's own; edits take effect as it plays"},
    {"unit-machine", "FILE", "run this machine file in place of that of the bot's units"},
    {"params", NULL, "list those parameters, and do not play"},
    GAME_OPTIONS,
    GEM_OPTIONS,
    {"server-log", "FILE", "keep the log of a private OpenArena server or game of 0 A.D."},
    {"timeout", "S", "give up on a server that is silent for this long (5)"},
    {"reconnect", "S", "when a running server is lost, try for this long to join it again"},
    PASSWORD_OPTION,
    {"record", "FILE", "keep all that the first bot sees and decides, to study or to replay"},
    FORCE_OPTION,
    INSPECTION_OPTIONS,
    {"watch", NULL, "show the game from above, as the first bot knows it"},
    {"trace", NULL, "also tell every phase, and why each transition did not fire"},
    {"log", "LEVEL", "the least of the bot's own log to show: debug|info|warning|error (info)"},
    {"quiet", NULL, "tell nothing while playing", 'q'},
    {"json", NULL, "print the summary as JSON"},
    {0},
};

static bool is_cancelled(void *user)
{
    (void)user;
    return is_interrupted();
}

static bool has_scheme(const char *url, const char *scheme)
{
    return strncasecmp(url, scheme, strlen(scheme)) == 0;
}

static bool has_address(const char *url)
{
    const char *colon = strchr(url, ':');
    return colon && strncmp(colon, "://", strlen("://")) == 0;
}

static bool is_shooter_of_our_own(const char *url)
{
    return has_scheme(url, "arena:") || (has_scheme(url, "openarena:") && !has_address(url));
}

/// Whether the game waits for this bot however long it takes. A served arena does not: it goes on
/// with the others, and drops a silent bot.
static bool is_lockstep(const char *url)
{
    return is_shooter_of_our_own(url) || has_scheme(url, "zeroad:") || has_scheme(url, "replay:");
}

/// A game in lockstep goes as fast as its bots answer, so there it is for us to slow down.
static double choose_pace(const struct run *run, bool is_inspected)
{
    const bot_game_options *game = &run->join.game;
    if (is_lockstep(run->url)) {
        bool is_for_watching = option_text(run->arguments, "watch") || is_inspected ||
                               (is_shooter_of_our_own(run->url) && !game->time_limit);
        return game->speed > 0 ? game->speed : is_for_watching;
    }
    return has_scheme(run->url, "http:") || has_scheme(run->url, "gamebots:") ? game->speed : 0;
}

static void read_arguments(struct run *run)
{
    const struct arguments *arguments = run->arguments;
    const char *url = option_text(arguments, "server");
    run->url = url ? url : "arena:";
    run->is_guest = has_address(run->url);
    run->quiet = option_text(arguments, "quiet");
    run->join = (bot_join_options){
        .name = option_text(arguments, "name"),
        .timeout = FSM_SECONDS(option_number(arguments, "timeout", 0.01, 86400, 0)),
        .cancelled = is_cancelled,
        .game = game_options(arguments),
        .password = option_password(arguments),
        .reconnect = FSM_SECONDS(option_number(arguments, "reconnect", 0.5, 86400, 0)),
    };
    if (run->join.reconnect && !run->is_guest) {
        usage_error(arguments->command,
                    "--reconnect is for a server at HOST:PORT, and %s starts a game of its own",
                    run->url);
    }
    run->join.game.log_path = option_text(arguments, "server-log");
    run->options = (bot_client_options){
        .seed = run->join.game.seed,
        .log_level = BOT_LOG_DEBUG + option_choice(arguments, "log", "debug|info|warning|error", 1),
    };
    option_settings(arguments, run->settings, &run->options.setting_count, MAX_SETTINGS);
}

static int list_params(const struct run *run)
{
    for (size_t i = 0; i < run->model_count; i++) {
        const bot_def *bot = run->models[i].loaded.def;
        if (run->model_count > 1) {
            printf("%s:\n", bot->name);
        }
        for (const bot_param *param = bot->params; param && param->name; param++) {
            printf("%-20s %-8g %s\n", param->name, param->initial, param->help ? param->help : "");
        }
    }
    return EXIT_SUCCESS;
}

static bool may_write(const struct run *run)
{
    const struct arguments *arguments = run->arguments;
    struct guard guard = {arguments,
                          {{option_text(arguments, "record"), FILE_RECORDING},
                           {option_text(arguments, "server-log"), FILE_SERVER_LOG}}};
    guard_game(&guard, run->url);
    guard_input(&guard, option_text(arguments, "machine"));
    guard_input(&guard, option_text(arguments, "unit-machine"));
    for (size_t i = 0; i < run->model_count; i++) {
        guard_bot(&guard, &run->models[i].loaded);
    }
    return guard_allows(&guard);
}

static int record_and_play(struct run *run, struct player *first)
{
    struct model *model = first->model;
    if (has_scheme(run->url, "replay:") &&
        !prepare_replay(run->arguments, run->url + strlen("replay:"), model->loaded.def,
                        &first->options, model->settings, MAX_SETTINGS)) {
        return EXIT_FAILED;
    }
    bot_recorder **recorder = &first->options.recorder;
    bot_recorder_options recording = {
        .path = option_text(run->arguments, "record"),
        .line = first->inspection.is_wanted ? inspection_take_line : NULL,
        .user = &first->inspection,
        .source = model->loaded.origin,
        .url = run->url,
        .name = first->join.name,
    };
    bot_error error;
    if ((recording.path || recording.line) &&
        bot_recorder_open(&recording, recorder, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    int status = play(run);
    bool has_failed = bot_recorder_close(*recorder, &error) != BOT_OK;
    return has_failed && status == EXIT_SUCCESS ? fail("%s", error.message) : status;
}

static int inspect_and_play(struct run *run, const struct inspection *inspection)
{
    struct player *first = run->players;
    first->inspection = *inspection;
    bot_error error;
    int status = inspection_open(&first->inspection, first->model->loaded.def, &error) == BOT_OK
                     ? record_and_play(run, first)
                     : fail("%s", error.message);
    inspection_close(&first->inspection);
    return status;
}

static int run_main(const struct arguments *arguments)
{
    struct run run = {.arguments = arguments, .lock = PTHREAD_MUTEX_INITIALIZER};
    read_arguments(&run);
    struct inspection inspection = inspection_read(arguments, is_lockstep(run.url));
    run.pace = choose_pace(&run, inspection.is_wanted);
    if (is_lockstep(run.url)) {
        run.join.game.speed = 0; // We keep the pace, and would be hindered by a game that did too.
    }
    const char **switched_off = option_list(arguments, "off");
    run.options.switched_off = *switched_off ? switched_off : NULL;
    int status = !lineup_load(&run)                 ? EXIT_FAILED
                 : option_text(arguments, "params") ? list_params(&run)
                 : !may_write(&run)                 ? EXIT_USAGE
                 : lineup_prepare(&run)             ? inspect_and_play(&run, &inspection)
                                                    : EXIT_FAILED;
    lineup_free(&run);
    free(switched_off);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "BOT...",
    .least_operands = 1,
    .most_operands = BOT_MAX_SEATS,
    .summary =
        "Play a bot, or several: an example's name, a .c or .so file, or a folder of .c files.",
    .example = "follower --server openarena:aggressor --opponents Sarge:3 --seconds 60",
    .options = options,
    .run = run_main,
};
