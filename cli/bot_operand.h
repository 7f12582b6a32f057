// A bot as the command line names it, BOT[:KEY=VALUE,...], with the options that change it.
#ifndef CLI_BOT_OPERAND_H
#define CLI_BOT_OPERAND_H

#include "cli/cli.h"
#include "lab/match/experiment.h"
#include "lab/play/loader.h"
#include "lab/study/replay_setup.h"

#define MAX_SETTINGS 256

struct bot_operand {
    struct entrant spelled; ///< What the operand itself says.
    struct loaded_bot loaded;
    bot_setting settings[MAX_SETTINGS];
    const char **switched_off;
    const char *machine_files[OWNERS]; ///< NULL where the bot builds its machine.
    bool is_machine_given[OWNERS];     ///< In place of the bot's own.
    fsm_machine *machines[OWNERS];     ///< As those files are now.
    struct reloader *reloader; ///< May be set, to watch the files that the bot's own machine uses.
    struct replay_setup replay;
    bot_client_options options; ///< With all of the above, as far as that has been prepared.
};

// These are false once the errors are printed, and exit on wrong usage.

/// Loads the bot, and takes --off and the options that name machines. `is_recorded` says that the
/// operand comes from a recording, where a plain name means an example. Close it in any case.
bool bot_operand_open(struct bot_operand *bot, const struct arguments *arguments,
                      const char *operand, bool is_recorded);

/// Loads a bot of a recorded game from its seat in the line-up, which must outlast
/// it. `moved` is where the user says that it is now, or NULL. Close it in any case.
bool bot_operand_open_seat(struct bot_operand *bot, const struct arguments *arguments,
                           const json_t *seat, const char *moved);

/// Adds a setting from --set, unless the operand has one of that name.
void bot_operand_set(struct bot_operand *bot, bot_setting setting);

bool bot_operand_read_machines(struct bot_operand *bot, const struct arguments *arguments);

/// As bot_tunable(), once the machines have been read.
static inline bot_param bot_operand_tunable(const struct bot_operand *bot, size_t index)
{
    return bot_tunable(bot->loaded.def, bot->machines[OF_BOT], bot->machines[OF_UNITS], index);
}

/// Takes from a recording the seed, limits, settings and transitions to do without, where the
/// command line gives none.
bool bot_operand_follow_recording(struct bot_operand *bot, const struct arguments *arguments,
                                  const char *path);

/// After that, takes its machines too, as replay_setup_choose() does.
bool bot_operand_follow_machines(struct bot_operand *bot);

/// The file of a machine that runs in place of the bot's own, now or when it was recorded; or NULL.
const char *bot_operand_foreign_machine(const struct bot_operand *bot, enum owner owner);

void bot_operand_close(struct bot_operand *bot);

#endif
