#include "cli/bot_operand.h"

#include "lab/common/json_fields.h"

#include <botwright/replay.h>

#include <stdlib.h>
#include <string.h>

static bool succeeds(bot_status status, const bot_error *error)
{
    return status == BOT_OK || !fail("%s", error->message);
}

/// --off, and then the operand's own. "none" stands for no transition.
static bool list_switched_off(struct bot_operand *bot, const struct arguments *arguments)
{
    const char **given = option_list(arguments, "off");
    size_t count = 0, room = (size_t)arguments->option_count + bot->spelled.off_count + 1;
    bot->switched_off = calloc(room, sizeof *bot->switched_off);
    for (size_t i = 0; bot->switched_off && given[i]; i++) {
        bot->switched_off[count] = strcmp(given[i], "none") != 0 ? given[i] : NULL;
        count += bot->switched_off[count] != NULL;
    }
    for (size_t i = 0; bot->switched_off && i < bot->spelled.off_count; i++) {
        bot->switched_off[count++] = bot->spelled.off[i];
    }
    bot->options.switched_off = count || *given ? bot->switched_off : NULL;
    free(given);
    return bot->switched_off || !fail("out of memory");
}

static bool find_machine_files(struct bot_operand *bot, const struct arguments *arguments)
{
    const char *given[OWNERS] = {
        *bot->spelled.machine ? bot->spelled.machine : option_text(arguments, "machine"),
        option_text(arguments, "unit-machine"),
    };
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        const char *own = bot->loaded.machine_files[owner];
        bot->is_machine_given[owner] = given[owner];
        bot->machine_files[owner] = given[owner] ? given[owner] : *own ? own : NULL;
    }
    return !given[OF_UNITS] || bot->loaded.def->units ||
           !fail("bot \"%s\" has no units to run %s", bot->loaded.def->name, given[OF_UNITS]);
}

bool bot_operand_open(struct bot_operand *bot, const struct arguments *arguments,
                      const char *operand, bool is_recorded)
{
    memset(bot, 0, sizeof *bot);
    bot_error error;
    if (!is_recorded && entrant_from_spec(&bot->spelled, operand, &error)) {
        usage_error(arguments->command, "%s", error.message);
    }
    bot->options.settings = bot->settings;
    for (size_t i = 0; i < bot->spelled.setting_count; i++) {
        const struct change *setting = &bot->spelled.settings[i];
        bot->settings[bot->options.setting_count++] = (bot_setting){setting->name, setting->value};
    }
    return succeeds(loader_open(home_folder(), is_recorded ? operand : bot->spelled.bot,
                                &bot->loaded, &error),
                    &error) &&
           list_switched_off(bot, arguments) && find_machine_files(bot, arguments);
}

bool bot_operand_open_seat(struct bot_operand *bot, const struct arguments *arguments,
                           const json_t *seat, const char *moved)
{
    const json_t *off = json_object_get(seat, "off");
    struct arguments none = {arguments->command};
    if (!bot_operand_open(bot, &none, moved ? moved : field_text(seat, "bot"), !moved)) {
        return false;
    }
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(seat, "settings"), name, value) {
        bot_operand_set(bot, (bot_setting){name, json_number_value(value)});
    }
    free(bot->switched_off);
    if (!(bot->switched_off = calloc(json_array_size(off) + 1, sizeof *bot->switched_off))) {
        return !fail("out of memory");
    }
    FOR_EACH_ITEM(pattern, off) {
        bot->switched_off[pattern_at] = text_of(pattern);
    }
    bot->options.switched_off = bot->switched_off;
    return true;
}

void bot_operand_set(struct bot_operand *bot, bot_setting setting)
{
    for (size_t i = 0; i < bot->spelled.setting_count; i++) {
        if (strcmp(bot->spelled.settings[i].name, setting.name) == 0) {
            return;
        }
    }
    if (bot->options.setting_count == MAX_SETTINGS) {
        exit_with(fail("a bot can have at most %d parameters set", MAX_SETTINGS));
    }
    bot->settings[bot->options.setting_count++] = setting;
}

bool bot_operand_read_machines(struct bot_operand *bot, const struct arguments *arguments)
{
    bool is_sound = true;
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        if (bot->machine_files[owner]) {
            bot->machines[owner] = read_watched_machine_file(
                arguments, bot->machine_files[owner], bindings_for(bot->loaded.def, owner), stderr,
                owner == OF_BOT ? bot->reloader : NULL);
            is_sound &= bot->machines[owner] != NULL;
        }
        *machine_option(&bot->options, owner) = bot->machines[owner];
    }
    return is_sound;
}

/// Which of the recorded settings the bot has depends on the machines in its options.
static bot_status take_recorded_options(struct bot_operand *bot, const char *path, bool keeps_seed,
                                        bot_error *error)
{
    uint64_t seed = bot->options.seed;
    bot_status status = bot_replay_options(path, bot->loaded.def, &bot->options, bot->settings,
                                           MAX_SETTINGS, error);
    bot->options.seed = keeps_seed ? seed : bot->options.seed;
    return status;
}

bool bot_operand_follow_recording(struct bot_operand *bot, const struct arguments *arguments,
                                  const char *path)
{
    bot_client_options *options = &bot->options;
    bot_error error;
    bot_status status = take_recorded_options(bot, path, option_text(arguments, "seed"), &error);
    status = status ? status : replay_setup_open(&bot->replay, path, bot->loaded.def, &error);
    options->switched_off =
        options->switched_off ? options->switched_off : bot->replay.switched_off;
    return succeeds(status, &error);
}

bool bot_operand_follow_machines(struct bot_operand *bot)
{
    bot_error error;
    bot_status status = replay_setup_choose(&bot->replay, home_folder(), bot->machines,
                                            bot->is_machine_given, &error);
    bot->options.machine = bot->replay.first[OF_BOT];
    bot->options.unit_machine = bot->replay.first[OF_UNITS];
    status = status ? status : take_recorded_options(bot, bot->replay.path, true, &error);
    return succeeds(status, &error);
}

const char *bot_operand_foreign_machine(const struct bot_operand *bot, enum owner owner)
{
    return bot->is_machine_given[owner] ? bot->machine_files[owner]
                                        : replay_setup_machine_file(&bot->replay, owner);
}

void bot_operand_close(struct bot_operand *bot)
{
    replay_setup_close(&bot->replay);
    fsm_machine_release(bot->machines[OF_BOT]);
    fsm_machine_release(bot->machines[OF_UNITS]);
    free(bot->switched_off);
    loader_close(&bot->loaded);
}
