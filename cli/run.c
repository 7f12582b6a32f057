// botwright run: its options, and setting one bot up for one game.
#include "cli/machine_file.h"
#include "cli/play.h"
#include "cli/replay.h"
#include "lab/loader.h"

#include <botwright/fsm/scxml.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const struct option_def options[] = {
    {"server", "URL",
     "arena:MAP (arena:yard), openarena:MAP, zeroad:SCENARIO for 0 A.D.; "
     "http|openarena|zeroad://HOST:PORT; replay:FILE"},
    {"seconds", "S", "stop after this much game time (play until Ctrl-C)"},
    {"speed", "X",
     "game seconds a second (1; unwatched, 0 A.D. and the arena with --seconds go flat out)"},
    {"name", "NAME", "the bot's name in the game"},
    {"team", "red|blue", "the team to join (the smaller)"},
    {"set", "KEY=VALUE", "tune one of the bot's parameters; may be repeated"},
    {"machine", "FILE",
     "run this machine file in place of the bot's own; edits take effect as it plays"},
    {"unit-machine", "FILE", "run this machine file in place of that of the bot's units"},
    {"params", NULL, "list those parameters, and do not play"},
    GAME_OPTIONS,
    GEM_OPTIONS,
    {"server-log", "FILE", "keep the log of a private OpenArena server or game of 0 A.D."},
    {"timeout", "S", "give up on a server that is silent for this long (5)"},
    {"record", "FILE", "keep all that the bot sees and decides, to study or to replay"},
    INSPECTION_OPTIONS,
    {"watch", NULL, "show the game from above, as the bot knows it"},
    {"trace", NULL, "also tell every phase, and why each transition did not fire"},
    {"log", "LEVEL", "the least of the bot's own log to show: debug|info|warning|error (info)"},
    {"quiet", NULL, "tell nothing while playing", 'q'},
    {"json", NULL, "print the summary as JSON"},
    {0},
};

static void show_chart_log(const char *label, const char *text, void *user)
{
    const struct run *run = user;
    bot_log(bot_client_agent(run->client), BOT_LOG_INFO, "%s%s%s", label,
            *label && *text ? ": " : "", text);
}

static void show_chart_failure(uint32_t line, const char *text, void *user)
{
    const struct run *run = user;
    bot_log(bot_client_agent(run->client), BOT_LOG_WARNING, "line %u of the chart: %s", line, text);
}

static bool has_scheme(const char *url, const char *scheme)
{
    return strncasecmp(url, scheme, strlen(scheme)) == 0;
}

/// Whether the game waits for this bot however long it takes. A served arena does not: it goes on
/// with the others, and drops a silent bot.
static bool is_lockstep(const char *url)
{
    return has_scheme(url, "arena:") || has_scheme(url, "zeroad:") || has_scheme(url, "replay:");
}

/// A game in lockstep goes as fast as its bots answer, so there it is for us to slow down.
static double choose_pace(const struct run *run)
{
    const bot_game_options *game = &run->join.game;
    bool is_arena = has_scheme(run->url, "arena:");
    if (is_lockstep(run->url)) {
        bool is_for_watching = option_text(run->arguments, "watch") || run->inspection.is_wanted ||
                               (is_arena && !game->time_limit);
        return game->speed > 0 ? game->speed : is_for_watching;
    }
    return has_scheme(run->url, "http:") ? game->speed : 0;
}

static void read_arguments(struct run *run)
{
    const struct arguments *arguments = run->arguments;
    const char *url = option_text(arguments, "server");
    run->url = url ? url : "arena:";
    run->quiet = option_text(arguments, "quiet");
    run->join = (bot_join_options){
        .name = option_text(arguments, "name"),
        .team = (bot_team)(BOT_TEAM_RED + option_choice(arguments, "team", "red|blue", -1)),
        .timeout = FSM_SECONDS(option_number(arguments, "timeout", 0.01, 86400, 0)),
        .game = game_options(arguments),
    };
    run->join.game.log_path = option_text(arguments, "server-log");
    run->client_options = (bot_client_options){
        .seed = run->join.game.seed,
        .settings = run->settings,
        .log_level = BOT_LOG_DEBUG + option_choice(arguments, "log", "debug|info|warning|error", 1),
    };
    option_settings(arguments, run->settings, &run->client_options.setting_count, MAX_SETTINGS);
    run->inspection = inspection_read(arguments, is_lockstep(run->url));
    run->pace = choose_pace(run);
}

static int list_params(const bot_def *bot)
{
    for (const bot_param *param = bot->params; param && param->name; param++) {
        printf("%-20s %-8g %s\n", param->name, param->initial, param->help ? param->help : "");
    }
    return EXIT_SUCCESS;
}

/// The file that an option names, or else the bot's own; NULL if there is neither.
static const char *machine_path(const struct run *run, const char *option, const char *own_file)
{
    const char *given = option_text(run->arguments, option);
    return given ? given : *own_file ? own_file : NULL;
}

static bool is_input(const struct run *run, const struct loaded_bot *loaded, const char *path)
{
    const char *colon = strchr(run->url, ':');
    const char *inputs[] = {
        option_text(run->arguments, "machine"),
        option_text(run->arguments, "unit-machine"),
        loaded->machine_file,
        loaded->unit_machine_file,
        colon ? colon + 1 : NULL, // a map, a scenario or a recording
    };
    bool is_found = false;
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        is_found |= is_same_file(path, inputs[i]);
    }
    for (size_t i = 0; i < loaded->file_count; i++) {
        is_found |= is_same_file(path, loaded->files[i]);
    }
    return is_found && access(path, F_OK) == 0;
}

/// False once it has said which file the run would destroy.
static bool spares_inputs(const struct run *run, const struct loaded_bot *loaded)
{
    static const char *const outputs[] = {"record", "server-log"};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        const char *path = option_text(run->arguments, outputs[i]);
        if (path && is_input(run, loaded, path)) {
            fail("--%s would overwrite %s, which this run reads; name another file", outputs[i],
                 path);
            return false;
        }
    }
    const char *log = run->join.game.log_path;
    if (is_same_file(option_text(run->arguments, "record"), log)) {
        fail("--record would overwrite %s, which is the server's log; name another file", log);
        return false;
    }
    return true;
}

/// False once their errors are printed.
static bool read_machines(struct run *run, const struct loaded_bot *loaded)
{
    const bot_def *bot = run->bot;
    const char *path = machine_path(run, "machine", loaded->machine_file);
    const char *unit_path = machine_path(run, "unit-machine", loaded->unit_machine_file);
    bot_client_options *client = &run->client_options;
    if (unit_path && !bot->units) {
        fail("bot \"%s\" has no units to run %s", bot->name, unit_path);
        return false;
    }
    if (path || unit_path) {
        client->host = fsm_scxml_host_create(
            &(fsm_scxml_host_options){show_chart_log, show_chart_failure, run});
    }
    if (path) {
        reloader_begin(&run->reloader, home_folder(), path, &bot->bindings, &run->narrator);
        client->machine = read_machine_file(run->arguments, path, &bot->bindings, stderr);
    }
    if (unit_path) {
        client->unit_machine =
            read_machine_file(run->arguments, unit_path, &bot->units->bindings, stderr);
    }
    return (!path || client->machine) && (!unit_path || client->unit_machine);
}

static int record_and_run(struct run *run)
{
    run->join.name = run->join.name ? run->join.name : run->bot->name;
    if (has_scheme(run->url, "replay:") &&
        !prepare_replay(run->arguments, run->url + strlen("replay:"), run->bot,
                        &run->client_options, run->settings, MAX_SETTINGS)) {
        return EXIT_FAILED;
    }
    bot_recorder **recorder = &run->client_options.recorder;
    bot_recorder_options recording = {
        .path = option_text(run->arguments, "record"),
        .line = run->inspection.is_wanted ? inspection_take_line : NULL,
        .user = &run->inspection,
        .source = run->origin,
        .url = run->url,
        .name = run->join.name,
    };
    bot_error error;
    if ((recording.path || recording.line) &&
        bot_recorder_create(&recording, recorder, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    int status = play_bot(run);
    bool has_failed = bot_recorder_close(*recorder, &error) != BOT_OK;
    return has_failed && status == EXIT_SUCCESS ? fail("%s", error.message) : status;
}

static int inspect_and_run(struct run *run)
{
    bot_error error;
    int status = inspection_open(&run->inspection, run->bot, &error) == BOT_OK
                     ? record_and_run(run)
                     : fail("%s", error.message);
    inspection_close(&run->inspection);
    return status;
}

static int run_main(const struct arguments *arguments)
{
    struct run run = {.arguments = arguments};
    read_arguments(&run);
    struct loaded_bot loaded;
    bot_error error;
    if (loader_open(home_folder(), arguments->operands[0], &loaded, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    run.bot = loaded.def;
    run.origin = loaded.origin;
    int status = option_text(arguments, "params") ? list_params(run.bot)
                 : !spares_inputs(&run, &loaded)  ? EXIT_USAGE
                 : read_machines(&run, &loaded)   ? inspect_and_run(&run)
                                                  : EXIT_FAILED;
    fsm_machine_release(run.client_options.machine);
    fsm_machine_release(run.client_options.unit_machine);
    fsm_scxml_host_destroy(run.client_options.host);
    loader_close(&loaded);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "BOT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Play a bot: an example's name, a .c or .so file, or a folder of .c files.",
    .example = "follower --server openarena:aggressor --opponents Sarge:3 --seconds 60",
    .options = options,
    .run = run_main,
};
