// Who plays in a run: from the command line to players that are ready to begin.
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
    model->operand = operand;
    run->model_count++;
    return bot_operand_open(&model->bot, run->arguments, operand, false) ? model : NULL;
}

static void add_player(struct run *run, struct model *model, bot_team team, bool has_own_name)
{
    size_t seat = run->player_count++;
    struct player *player = &run->players[seat];
    *player = (struct player){run, model, seat, run->join};
    player->join.team = team;
    player->join.name = *model->bot.spelled.name ? model->bot.spelled.name
                        : run->join.name         ? run->join.name
                                                 : model->bot.loaded.def->name;
    if (!has_own_name) {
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
            add_player(run, model, teams[i],
                       total == 1 || (copies == 1 && *model->bot.spelled.name));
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
        if (run->model_count == 1 || has_param(model->bot.loaded.def, setting.name)) {
            bot_operand_set(&model->bot, setting);
            is_taken = true;
        }
    }
    if (!is_taken) {
        fail("none of the bots has a parameter \"%s\"; --params lists theirs", setting.name);
    }
    return is_taken;
}

static void check_machine_options(const struct run *run)
{
    const char *paths[OWNERS * BOT_MAX_SEATS];
    for (size_t i = 0; i < OWNERS * run->model_count; i++) {
        paths[i] = run->models[i / OWNERS].bot.machine_files[i % OWNERS];
    }
    check_gem_options(run->arguments, paths, OWNERS * run->model_count);
}

/// Other flaws of a recording show as the replay comes to them.
static void warn_if_newer(const char *path)
{
    bot_recording *recording;
    bot_error flaw;
    if (bot_recording_open(path, &recording, NULL) == BOT_OK &&
        bot_recording_flaw(recording, &flaw) != BOT_OK) {
        fail("warning: %s", flaw.message);
    }
    bot_recording_close(recording);
}

static bool prepare_model(const struct run *run, struct model *model)
{
    struct bot_operand *bot = &model->bot;
    bot->options.seed = run->join.game.seed;
    bot->options.log_level = run->log_level;
    if (bot->machine_files[OF_BOT]) {
        reloader_begin(&model->reloader, home_folder(), bot->machine_files[OF_BOT]);
    }
    if (!bot_operand_read_machines(bot, run->arguments)) {
        return false;
    }
    if (run->recording) {
        warn_if_newer(run->recording);
    }
    return !run->recording || (bot_operand_follow_recording(bot, run->arguments, run->recording) &&
                               bot_operand_follow_machines(bot));
}

/// Two players of one plug-in would share its static variables.
static bool needs_copy(const struct player *player)
{
    for (const struct player *earlier = player->run->players; earlier < player; earlier++) {
        if (earlier->model->bot.loaded.handle == player->model->bot.loaded.handle) {
            return true;
        }
    }
    return false;
}

static bot_status make_copy(struct player *player, bot_error *error)
{
    struct model *model = player->model;
    bot_status status = model->compiled.plugin.bytes
                            ? BOT_OK
                            : compiled_bot_take(&model->compiled, home_folder(), &model->bot.loaded,
                                                model->bot.machines, error);
    status =
        status ? status : bot_copy_open(&player->copy, &model->compiled, model->operand, error);
    player->def = player->copy.def;
    player->options.machine = player->copy.machines[OF_BOT];
    player->options.unit_machine = player->copy.machines[OF_UNITS];
    return status;
}

static bool prepare_player(struct player *player)
{
    player->def = player->model->bot.loaded.def;
    player->options = player->model->bot.options;
    if (player->seat > 0) {
        player->options.seed =
            (player->options.seed + ((uint64_t)player->seat << SEED_SHIFT)) & INT64_MAX;
    }
    bot_error error;
    if (needs_copy(player) && make_copy(player, &error)) {
        return !fail("%s", error.message);
    }
    player->reloader = player->model->reloader;
    player->reloader.bindings = &player->def->bindings;
    player->reloader.narrator = &player->narrator;
    return true;
}

bool lineup_prepare(struct run *run)
{
    check_machine_options(run);
    bool ok = true;
    for (size_t i = 0; ok && i < run->setting_count; i++) {
        ok = hand_out(run, run->settings[i]);
    }
    for (size_t i = 0; ok && i < run->model_count; i++) {
        ok = prepare_model(run, &run->models[i]);
    }
    for (size_t i = 0; ok && i < run->player_count; i++) {
        ok = prepare_player(&run->players[i]);
    }
    return ok;
}

void lineup_free(struct run *run)
{
    for (size_t i = 0; i < run->player_count; i++) {
        bot_copy_close(&run->players[i].copy);
    }
    for (size_t i = 0; i < run->model_count; i++) {
        compiled_bot_free(&run->models[i].compiled);
        bot_operand_close(&run->models[i].bot);
    }
    free(run->models);
    free(run->players);
}
