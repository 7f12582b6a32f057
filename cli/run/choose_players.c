// Who plays in a run: from the command line to players that are ready to begin.
#include "cli/run/run.h"

#include <stdlib.h>
#include <string.h>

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
static struct named_bot *find_or_load(struct run *run, const char *operand)
{
    struct named_bot *named = run->named_bots;
    for (; named->operand; named++) {
        if (strcmp(named->operand, operand) == 0) {
            return named;
        }
    }
    named->operand = operand;
    run->named_bot_count++;
    return bot_operand_open(&named->bot, run->arguments, operand, false) ? named : NULL;
}

static void add_seat(struct run *run, struct named_bot *named, bot_team team, bool has_own_name)
{
    size_t index = run->seat_count++;
    struct seat *seat = &run->seats[index];
    *seat = (struct seat){.run = run, named, {.seat = index}, run->join};
    seat->join.team = team;
    seat->join.name = *named->bot.spelled.name ? named->bot.spelled.name
                      : run->join.name         ? run->join.name
                                               : named->bot.loaded.def->name;
    if (!has_own_name) {
        char stem[BOT_NAME_SIZE - sizeof " 128" + 1];
        bot_text_copy(stem, sizeof stem, seat->join.name);
        snprintf(seat->numbered_name, BOT_NAME_SIZE, "%s %hhu", stem, (uint8_t)(index + 1));
        seat->join.name = seat->numbered_name;
    }
}

bool seats_read_machines(struct run *run)
{
    const char *paths[OWNERS * BOT_MAX_SEATS];
    for (size_t i = 0; i < OWNERS * run->named_bot_count; i++) {
        paths[i] = run->named_bots[i / OWNERS].bot.machine_files[i % OWNERS];
    }
    check_gem_options(run->arguments, paths, OWNERS * run->named_bot_count);
    bool ok = true;
    for (size_t i = 0; ok && i < run->named_bot_count; i++) {
        struct named_bot *named = &run->named_bots[i];
        if (named->bot.machine_files[OF_BOT]) {
            reloader_begin(&named->reloader, home_folder(), named->bot.machine_files[OF_BOT]);
            named->bot.reloader = &named->reloader;
        }
        ok = bot_operand_read_machines(&named->bot, run->arguments);
    }
    return ok;
}

bool seats_load(struct run *run)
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
    run->named_bots = calloc(operand_count, sizeof *run->named_bots);
    run->seats = calloc(total, sizeof *run->seats);
    if (!run->named_bots || !run->seats) {
        fail("out of memory");
        return false;
    }
    for (size_t i = 0; i < operand_count; i++) {
        struct named_bot *named = find_or_load(run, arguments->operands[i]);
        if (!named) {
            return false;
        }
        for (size_t copy = 0; copy < copies; copy++) {
            add_seat(run, named, teams[i], total == 1 || (copies == 1 && *named->bot.spelled.name));
        }
    }
    return true;
}

static bool has_param(const struct bot_operand *bot, const char *name)
{
    const char *own;
    for (size_t i = 0; (own = bot_operand_tunable(bot, i).name) && strcmp(own, name) != 0;) {
        i++;
    }
    return own || bot_setting_is_limit(name);
}

static bool hand_out(struct run *run, bot_setting setting)
{
    bool is_taken = false;
    for (struct named_bot *named = run->named_bots; named < run->named_bots + run->named_bot_count;
         named++) {
        // A lone bot is left to refuse it, since it then lists what it has.
        if (run->named_bot_count == 1 || has_param(&named->bot, setting.name)) {
            bot_operand_set(&named->bot, setting);
            is_taken = true;
        }
    }
    if (!is_taken) {
        fail("none of the bots has a parameter \"%s\"; --params lists theirs", setting.name);
    }
    return is_taken;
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

static bool prepare_bot(const struct run *run, struct named_bot *named)
{
    struct bot_operand *bot = &named->bot;
    bot->options.seed = run->join.game.seed;
    bot->options.log_level = run->log_level;
    if (run->recording) {
        warn_if_newer(run->recording);
    }
    return !run->recording || (bot_operand_follow_recording(bot, run->arguments, run->recording) &&
                               bot_operand_follow_machines(bot));
}

/// Two players of one plug-in would share its static variables.
static bool needs_copy(const struct seat *seat)
{
    for (const struct seat *earlier = seat->run->seats; earlier < seat; earlier++) {
        if (earlier->named->bot.loaded.handle == seat->named->bot.loaded.handle) {
            return true;
        }
    }
    return false;
}

static bool prepare_seat(struct seat *seat)
{
    struct named_bot *named = seat->named;
    struct bot_operand *bot = &named->bot;
    seat->options = (struct player_options){
        .bot = bot->loaded.def,
        .compiled = needs_copy(seat) ? &named->compiled : NULL,
        .name = named->operand,
        .seat = seat->options.seat,
        .client = bot->options,
        .reloads = bot->replay.reloads,
        .reload_count = bot->replay.reload_count,
        .may_be_edited = true,
    };
    bot_error error;
    if (seat->options.compiled && !named->compiled.plugin.bytes &&
        compiled_bot_take(&named->compiled, home_folder(), &bot->loaded, bot->machines, &error)) {
        return !fail("%s", error.message);
    }
    return true;
}

bool seats_prepare(struct run *run)
{
    bool ok = seats_read_machines(run);
    for (size_t i = 0; ok && i < run->setting_count; i++) {
        ok = hand_out(run, run->settings[i]);
    }
    for (size_t i = 0; ok && i < run->named_bot_count; i++) {
        ok = prepare_bot(run, &run->named_bots[i]);
    }
    for (size_t i = 0; ok && i < run->seat_count; i++) {
        ok = prepare_seat(&run->seats[i]);
    }
    return ok;
}

void seats_free(struct run *run)
{
    for (size_t i = 0; i < run->named_bot_count; i++) {
        compiled_bot_free(&run->named_bots[i].compiled);
        bot_operand_close(&run->named_bots[i].bot);
        reloader_end(&run->named_bots[i].reloader);
    }
    free(run->named_bots);
    free(run->seats);
}
