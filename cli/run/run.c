// botwright run: its options, and the files that it writes.
#include "cli/run/run.h"

#include "base/array.h"
#include "base/c_locale.h"
#include "cli/overwrite.h"
#include "lab/play/game_compiler.h"
#include "lab/play/lineup.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct option_def options[] = {
    {"server", "URL",
     "arena:MAP (arena:yard), openarena:MAP, zeroad:SCENARIO for 0 A.D.; "
     "http|gamebots|openarena|zeroad://HOST:PORT; plugin:FILE for your own game; replay:FILE"},
    {"seconds", "S", "stop after this much game time (play until Ctrl-C)",
     .repeats = OPTION_LAST_WINS},
    {"speed", "X",
     "game seconds a second (1; unwatched, a game of our own with --seconds goes flat out)"},
    BOT_OPTIONS,
    {"unit-machine", "FILE", "run this machine file in place of that of the bot's units"},
    {"params", NULL, "list those parameters, and do not play"},
    GAME_OPTIONS,
    GEM_OPTIONS,
    {"server-log", "FILE", "keep the log of a private OpenArena server or game of 0 A.D."},
    {"timeout", "S", "give up on a server that is silent for this long (5)"},
    {"reconnect", "S", "when a running server is lost, try for this long to join it again"},
    PASSWORD_OPTION,
    OUTPUT_OPTIONS,
    {0},
};

static bool has_scheme(const char *url, const char *scheme)
{
    return strncasecmp(url, scheme, strlen(scheme)) == 0;
}

static bool has_address(const char *url)
{
    const char *colon = strchr(url, ':');
    return colon && strncmp(colon, "://", strlen("://")) == 0;
}

/// Whether we start the game, it runs as fast as we let it, and its options say all about it.
static bool is_repeatable(const struct run *run)
{
    const bot_game_def *plugin = run->plugin.def;
    return plugin ? plugin->open && plugin->is_lockstep
                  : has_scheme(run->url, "arena:") ||
                        (has_scheme(run->url, "openarena:") && !has_address(run->url));
}

/// Whether the game waits for this bot however long it takes. A served arena does not: it goes on
/// with the others, and drops a silent bot.
static bool is_lockstep(const struct run *run)
{
    return run->plugin.def ? run->plugin.def->is_lockstep
                           : is_repeatable(run) || has_scheme(run->url, "zeroad:") ||
                                 has_scheme(run->url, "replay:");
}

/// A game in lockstep goes as fast as its bots answer, so there it is for us to slow down.
static double choose_pace(const struct run *run, bool is_inspected)
{
    const bot_game_options *game = &run->join.game;
    if (is_lockstep(run)) {
        bool is_for_watching = option_text(run->arguments, "watch") || run->has_person ||
                               is_inspected || (is_repeatable(run) && !game->time_limit);
        return game->speed > 0 ? game->speed : is_for_watching;
    }
    return has_scheme(run->url, "http:") || has_scheme(run->url, "gamebots:") ? game->speed : 0;
}

/// Only the plug-in can tell what kind of game it is, and so which options make sense.
static void load_game(struct run *run)
{
    const char **binary = &run->join.plugin_file;
    bot_error error;
    if (game_compile(home_folder(), run->url, &run->game_workshop, binary, &error) ||
        game_plugin_load(&run->plugin, run->url, *binary, &error)) {
        subprocess_close(&run->game_workshop.folder);
        exit_with(fail("%s", error.message));
    }
    run->is_guest = !run->plugin.def->open;
}

static void read_arguments(struct run *run)
{
    const struct arguments *arguments = run->arguments;
    const char *url = option_text(arguments, "server");
    run->url = url ? url : run->has_person ? "openarena:" : "arena:";
    run->is_guest = has_address(run->url);
    run->quiet = option_text(arguments, "quiet");
    run->join = (bot_join_options){
        .name = option_text(arguments, "name"),
        .timeout = FSM_SECONDS(option_number(arguments, "timeout", 0.01, 86400, 0)),
        .cancelled = cancel_if_interrupted,
        .game = game_options(arguments),
        .password = option_password(arguments),
        .reconnect = FSM_SECONDS(option_number(arguments, "reconnect", 0.5, 86400, 0)),
    };
    if (is_plugin_url(run->url)) {
        load_game(run);
    }
    if (run->join.reconnect && !run->is_guest) {
        usage_error(arguments->command,
                    "--reconnect is for a server at HOST:PORT, and %s starts a game of its own",
                    run->url);
    }
    if (run->has_person && (run->is_guest || !has_scheme(run->url, "openarena:"))) {
        usage_error(arguments->command, "play starts a game of its own on openarena:MAP, not on %s",
                    run->url);
    }
    run->port = (uint16_t)option_integer(arguments, "port", 0, UINT16_MAX, 0);
    run->join.game.log_path = option_text(arguments, "server-log");
    run->log_level = BOT_LOG_DEBUG + option_choice(arguments, "log", "debug|info|warning|error", 1);
    option_settings(arguments, run->settings, &run->setting_count, MAX_SETTINGS);
    run->recording = has_scheme(run->url, "replay:") ? run->url + strlen("replay:") : NULL;
    if (run->recording && !*run->recording) {
        exit_with(fail("replay: needs a recording, as in replay:game.rec"));
    }
}

static void refuse_idle_options(const struct run *run)
{
    const struct arguments *arguments = run->arguments;
    bool is_in_process = has_scheme(run->url, "arena:") || run->recording;
    bool joins_by_plugin = run->plugin.def && run->is_guest;
    const struct {
        const char *name;
        bool is_idle;
        const char *reason;
    } rules[] = {
        {"password", !has_scheme(run->url, "gamebots:") && !joins_by_plugin,
         "only a GameBots2004 server or a plug-in's running game asks for one"},
        {"timeout", is_in_process, "this game has no server to wait for"},
        {"speed", has_scheme(run->url, "openarena://") || (joins_by_plugin && !is_lockstep(run)),
         "that server keeps its own time"},
        {"team", run->recording, "a replay goes as it was recorded"},
        {"trace", run->quiet, "--quiet tells nothing"},
        {"log", run->quiet && !option_text(arguments, "record") && !run->is_inspected,
         "--quiet tells nothing"},
        {"record", option_text(arguments, "params"), "--params does not play"},
        {"demo", option_text(arguments, "params"), "--params does not play"},
        {"demo", run->join.reconnect, "a demo cannot span the connections of --reconnect"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].is_idle && option_text(arguments, rules[i].name)) {
            usage_error(arguments->command, "--%s has no effect: %s", rules[i].name,
                        rules[i].reason);
        }
    }
}

static json_t *describe_params(const struct bot_operand *bot)
{
    json_t *params = json_array();
    bot_param param;
    for (size_t i = 0; (param = bot_operand_tunable(bot, i)).name; i++) {
        json_array_append_new(params, json_pack("{ss ss so ss}", "bot", bot->loaded.def->name,
                                                "name", param.name, "default",
                                                json_real(shortest_decimal(param.initial)), "help",
                                                param.help ? param.help : ""));
    }
    return params;
}

static void print_params(const struct bot_operand *bot, bool is_one_of_several)
{
    if (!bot_operand_tunable(bot, 0).name) {
        printf("%s has no parameters of its own. Every bot has limit.view, limit.turn, "
               "limit.reaction, limit.aim_error and limit.deaf.\n",
               bot->loaded.def->name);
    } else if (is_one_of_several) {
        printf("%s:\n", bot->loaded.def->name);
    }
    bot_param param;
    for (size_t i = 0; (param = bot_operand_tunable(bot, i)).name; i++) {
        show_line(stdout, "%-20s %-8g %s", param.name, param.initial, param.help ? param.help : "");
    }
}

static int list_params(struct run *run)
{
    if (!seats_read_machines(run)) {
        return EXIT_FAILED;
    }
    json_t *all = option_text(run->arguments, "json") ? json_array() : NULL;
    for (size_t i = 0; i < run->named_bot_count; i++) {
        const struct bot_operand *bot = &run->named_bots[i].bot;
        if (all) {
            json_t *params = describe_params(bot);
            json_array_extend(all, params);
            json_decref(params);
        } else {
            print_params(bot, run->named_bot_count > 1);
        }
    }
    if (all) {
        print_json(all);
        json_decref(all);
    }
    return EXIT_SUCCESS;
}

static bool may_write(const struct run *run)
{
    const struct arguments *arguments = run->arguments;
    struct overwrite_check check = {arguments,
                                    {{option_text(arguments, "record"), FILE_RECORDING},
                                     {option_demo(arguments, run->url), FILE_DEMO},
                                     {option_text(arguments, "server-log"), FILE_SERVER_LOG}}};
    overwrite_protect_game(&check, run->url);
    for (size_t i = 0; i < run->named_bot_count; i++) {
        const struct bot_operand *bot = &run->named_bots[i].bot;
        overwrite_protect(&check, bot->machine_files[OF_BOT]);
        overwrite_protect(&check, bot->machine_files[OF_UNITS]);
        overwrite_protect_bot(&check, &bot->loaded);
    }
    return overwrite_allowed(&check);
}

/// For the recording's header; NULL if this is no game that can be set up again.
static char *describe_game(const struct run *run)
{
    json_t *seats = json_array();
    for (const struct seat *seat = run->seats; seat < run->seats + run->seat_count; seat++) {
        const struct bot_operand *bot = &seat->named->bot;
        json_array_append_new(seats, lineup_bot(bot->loaded.files.origin,
                                                bot_operand_foreign_machine(bot, OF_BOT),
                                                &seat->options.client, &seat->join));
    }
    char *text =
        is_repeatable(run) && !run->has_person ? lineup_write(&run->join.game, seats, 0) : NULL;
    json_decref(seats);
    return text;
}

static void take_line(const bot_line *line, void *user)
{
    struct seat *first = user;
    if (first->inspection.is_wanted) {
        inspection_take_line(line, &first->inspection);
    }
    if (first->join.demo_path) {
        captions_take_line(line, &first->captions);
    }
}

static const char *caption(void *user)
{
    return captions_lines(&((struct seat *)user)->captions);
}

static int record_and_play(struct run *run, struct seat *first)
{
    char *game = describe_game(run);
    const struct bot_operand *bot = &first->named->bot;
    bot_recorder **recorder = &first->options.client.recorder;
    first->join.demo_path = option_text(run->arguments, "demo");
    first->join.caption = caption;
    char plugin_url[PATH_MAX];
    snprintf(plugin_url, sizeof plugin_url, "%s", run->url);
    plugin_url_make_absolute(plugin_url);
    bot_recorder_options recording = {
        .path = option_text(run->arguments, "record"),
        .line = first->inspection.is_wanted || first->join.demo_path ? take_line : NULL,
        .user = first,
        .source = bot->loaded.files.origin,
        .machine_file = bot_operand_foreign_machine(bot, OF_BOT),
        .unit_machine_file = bot_operand_foreign_machine(bot, OF_UNITS),
        .url = run->plugin.def ? plugin_url : run->url,
        .name = first->join.name,
        .game = game,
    };
    bot_error error;
    bool is_ready =
        (!recording.path && !recording.line) || !bot_recorder_open(&recording, recorder, &error);
    free(game);
    if (!is_ready) {
        return fail("%s", error.message);
    }
    int status = play(run);
    bool has_failed = bot_recorder_close(*recorder, &error) != BOT_OK;
    captions_free(&first->captions);
    return has_failed && status == EXIT_SUCCESS ? fail("%s", error.message) : status;
}

static int inspect_and_play(struct run *run, const struct inspection *inspection)
{
    struct seat *first = run->seats;
    first->inspection = *inspection;
    bot_error error;
    int status = inspection_open(&first->inspection, first->options.bot, &error) == BOT_OK
                     ? record_and_play(run, first)
                     : fail("%s", error.message);
    inspection_close(&first->inspection);
    return status;
}

int run_bots(const struct arguments *arguments, bool has_person)
{
    static struct run run = {
        .lock = PTHREAD_MUTEX_INITIALIZER}; // It is still in use when a usage error exits.
    run.arguments = arguments;
    run.has_person = has_person;
    read_arguments(&run);
    struct inspection inspection = inspection_read(arguments, is_lockstep(&run));
    run.pace = choose_pace(&run, inspection.is_wanted);
    if (is_lockstep(&run)) {
        run.join.game.speed = 0; // We keep the pace, and would be hindered by a game that did too.
    }
    run.is_inspected = inspection.is_wanted;
    refuse_idle_options(&run);
    if (option_text(arguments, "json")) {
        reserve_output();
    }
    int status = !seats_load(&run)                  ? EXIT_FAILED
                 : option_text(arguments, "params") ? list_params(&run)
                 : !may_write(&run)                 ? EXIT_USAGE
                 : seats_prepare(&run)              ? inspect_and_play(&run, &inspection)
                                                    : EXIT_FAILED;
    seats_free(&run);
    game_plugin_unload(&run.plugin);
    subprocess_close(&run.game_workshop.folder);
    return status;
}

static int run_main(const struct arguments *arguments)
{
    return run_bots(arguments, false);
}

const struct command run_command = {
    .name = "run",
    .operands = "BOT...",
    .least_operands = 1,
    .most_operands = BOT_MAX_SEATS,
    .summary = "Play a bot, or several, each BOT[:KEY=VALUE,...]: a folder, a .c or .so file, or "
               "an example.",
    .example = "follower --server openarena:aggressor --opponents Sarge:3 --seconds 60",
    .options = options,
    .run = run_main,
};
