// Who plays in a run: from the command line to players that are ready to begin.
#include "cli/machine_file.h"
#include "cli/run/run.h"

#include <stdlib.h>
#include <string.h>

#define SEED_SHIFT 48 // far from the seeds of the runs that a script would try next

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

/// One for each operand.
static void read_teams(const struct arguments *arguments, bot_team teams[static BOT_MAX_SEATS])
{
    const char *list = option_text(arguments, "team");
    int count = 0;
    for (const char *word = list; word; count++) {
        size_t length = strcspn(word, ",");
        bool is_red = is_word(word, length, "red");
        if (!is_red && !is_word(word, length, "blue")) {
            usage_error(arguments->command, "--team takes red|blue, not \"%.*s\"", (int)length,
                        word);
        }
        if (count < BOT_MAX_SEATS) {
            teams[count] = is_red ? BOT_TEAM_RED : BOT_TEAM_BLUE;
        }
        word = word[length] ? word + length + 1 : NULL;
    }
    if (count > 1 && count != arguments->operand_count) {
        usage_error(arguments->command,
                    "--team takes one team, or one for each BOT; here are %d for %d", count,
                    arguments->operand_count);
    }
    for (int i = count; i < arguments->operand_count; i++) {
        teams[i] = count ? teams[0] : BOT_TEAM_NONE;
    }
}

/// NULL once the error is printed. A bot that is named twice is loaded once.
static struct model *model_of(struct run *run, const char *operand)
{
    struct model *model = run->models;
    for (; model->operand; model++) {
        if (strcmp(model->operand, operand) == 0) {
            return model;
        }
    }
    bot_error error;
    if (loader_open(home_folder(), operand, &model->loaded, &error) != BOT_OK) {
        fail("%s", error.message);
        return NULL;
    }
    model->operand = operand;
    run->model_count++;
    return model;
}

static void add_player(struct run *run, struct model *model, bot_team team, bool is_alone)
{
    size_t seat = run->player_count++;
    struct player *player = &run->players[seat];
    *player = (struct player){run, model, seat, run->join, .options = run->options};
    player->options.seed = (run->options.seed + ((uint64_t)seat << SEED_SHIFT)) & INT64_MAX;
    player->join.team = team;
    player->join.name = run->join.name ? run->join.name : model->loaded.def->name;
    if (!is_alone) {
        char stem[BOT_NAME_SIZE - sizeof " 128" + 1];
        bot_text_copy(stem, sizeof stem, player->join.name);
        snprintf(player->numbered_name, BOT_NAME_SIZE, "%s %hhu", stem, (uint8_t)(seat + 1));
        player->join.name = player->numbered_name;
    }
}

bool lineup_load(struct run *run)
{
    const struct arguments *arguments = run->arguments;
    size_t operand_count = (size_t)arguments->operand_count;
    size_t copies = option_integer(arguments, "count", 1, BOT_MAX_SEATS, 1);
    size_t total = copies * operand_count;
    if (total > BOT_MAX_SEATS) {
        usage_error(arguments->command, "a run takes at most %d bots, not %zu", BOT_MAX_SEATS,
                    total);
    }
    bot_team teams[BOT_MAX_SEATS];
    read_teams(arguments, teams);
    run->models = calloc(operand_count, sizeof *run->models);
    run->players = calloc(total, sizeof *run->players);
    if (!run->models || !run->players) {
        fail("out of memory");
        return false;
    }
    for (size_t i = 0; i < operand_count; i++) {
        struct model *model = model_of(run, arguments->operands[i]);
        if (!model) {
            return false;
        }
        for (size_t copy = 0; copy < copies; copy++) {
            add_player(run, model, teams[i], total == 1);
        }
    }
    return true;
}

static bool has_param(const bot_def *bot, const char *name)
{
    const bot_param *param = bot->params;
    while (param && param->name && strcmp(param->name, name) != 0) {
        param++;
    }
    return (param && param->name) || bot_setting_is_limit(name);
}

static bool hand_out(struct run *run, bot_setting setting)
{
    bool is_taken = false;
    for (struct model *model = run->models; model < run->models + run->model_count; model++) {
        // A lone bot is left to refuse it, since it then lists what it has.
        if (run->model_count == 1 || has_param(model->loaded.def, setting.name)) {
            model->settings[model->setting_count++] = setting;
            is_taken = true;
        }
    }
    if (!is_taken) {
        fail("none of the bots has a parameter \"%s\"; --params lists theirs", setting.name);
    }
    return is_taken;
}

/// The file that an option names, or else the bot's own; NULL if there is neither.
static const char *machine_path(const struct run *run, const char *option, const char *own_file)
{
    const char *given = option_text(run->arguments, option);
    return given ? given : *own_file ? own_file : NULL;
}

static bool read_machines(const struct run *run, struct model *model)
{
    const bot_def *bot = model->loaded.def;
    const char *path = machine_path(run, "machine", model->loaded.machine_file);
    const char *unit_path = machine_path(run, "unit-machine", model->loaded.unit_machine_file);
    if (unit_path && !bot->units) {
        fail("bot \"%s\" has no units to run %s", bot->name, unit_path);
        return false;
    }
    if (path) {
        reloader_begin(&model->reloader, home_folder(), path, &bot->bindings, NULL);
        model->machine = read_machine_file(run->arguments, path, &bot->bindings, stderr);
    }
    if (unit_path) {
        model->unit_machine =
            read_machine_file(run->arguments, unit_path, &bot->units->bindings, stderr);
    }
    return (!path || model->machine) && (!unit_path || model->unit_machine);
}

static void check_machine_options(const struct run *run)
{
    const char *paths[2 * BOT_MAX_SEATS];
    for (size_t i = 0; i < run->model_count; i++) {
        const struct loaded_bot *loaded = &run->models[i].loaded;
        paths[2 * i] = machine_path(run, "machine", loaded->machine_file);
        paths[2 * i + 1] = machine_path(run, "unit-machine", loaded->unit_machine_file);
    }
    check_gem_options(run->arguments, paths, 2 * run->model_count);
}

bool lineup_prepare(struct run *run)
{
    check_machine_options(run);
    bool ok = true;
    for (size_t i = 0; ok && i < run->options.setting_count; i++) {
        ok = hand_out(run, run->settings[i]);
    }
    for (size_t i = 0; ok && i < run->model_count; i++) {
        ok = read_machines(run, &run->models[i]);
    }
    for (struct player *player = run->players; player < run->players + run->player_count;
         player++) {
        const struct model *model = player->model;
        player->options.settings = model->settings;
        player->options.setting_count = model->setting_count;
        player->options.machine = model->machine;
        player->options.unit_machine = model->unit_machine;
        player->reloader = model->reloader;
        player->reloader.narrator = &player->narrator;
    }
    return ok;
}

void lineup_free(struct run *run)
{
    for (size_t i = 0; i < run->model_count; i++) {
        fsm_machine_release(run->models[i].machine);
        fsm_machine_release(run->models[i].unit_machine);
        loader_close(&run->models[i].loaded);
    }
    free(run->models);
    free(run->players);
}
