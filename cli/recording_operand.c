// A recording that the command line names, for `why`, `diff`, `extract` and `report`.
#include "cli/recording_operand.h"

void close_recording(struct tick_cursor *cursor)
{
    bot_error flaw;
    if (tick_cursor_flaw(cursor, &flaw) != BOT_OK) {
        fflush(stdout);
        fail("warning: %s", flaw.message);
    }
    tick_cursor_close(cursor);
}

int study_recording(const struct arguments *arguments,
                    int (*study)(const struct arguments *arguments, struct tick_cursor *cursor))
{
    struct tick_cursor cursor;
    bot_error error;
    int status = tick_cursor_open(&cursor, arguments->operands[0], &error) == BOT_OK
                     ? study(arguments, &cursor)
                     : fail("%s", error.message);
    close_recording(&cursor);
    return status;
}

fsm_time moment_option(const struct arguments *arguments)
{
    if (!option_text(arguments, "at")) {
        usage_error(arguments->command, "%s needs --at SECONDS", arguments->command->name);
    }
    return FSM_SECONDS(option_number(arguments, "at", 0, 1e9, 0));
}

bool study_open_bot(struct bot_operand *bot, const struct arguments *arguments, const char *operand,
                    bool is_recorded, const struct tick_cursor *recorded)
{
    if (!bot_operand_open(bot, arguments, operand, is_recorded)) {
        return false;
    }
    check_gem_options(arguments, bot->machine_files, OWNERS);
    if (*bot->spelled.name) {
        usage_error(arguments->command, "name=%s has no effect on a recording", bot->spelled.name);
    }
    bot_setting settings[MAX_SETTINGS];
    size_t count = 0;
    option_settings(arguments, settings, &count, MAX_SETTINGS);
    for (size_t i = 0; i < count; i++) {
        bot_operand_set(bot, settings[i]);
    }
    return bot_operand_read_machines(bot, arguments) &&
           bot_operand_follow_recording(bot, arguments, recorded->path);
}
