// Driving one executor by lines of text. docs/command.md lists the commands.
#ifndef LAB_MACHINE_CONSOLE_H
#define LAB_MACHINE_CONSOLE_H

#include "lab/machine/scxml_http_processor.h"
#include "lab/machine/stand_ins_for_c.h"

#include <botwright/bot/base.h>
#include <botwright/fsm/requests.h>
#include <botwright/fsm/scxml.h>

#include <stdio.h>

struct console {
    fsm_exec *exec;
    const struct stand_ins *stand_ins;
    FILE *out;
    fsm_scxml_host *host;
    struct http_processor *http; ///< NULL unless it was asked for.
};

bot_status console_start(const struct console *console, bot_error *error);

/// Carries out a line, which it cuts into words.
bot_status console_obey(const struct console *console, char *line, bot_error *error);

/// Runs to a top-level final state, and prints its name. It skips ahead in time, unless a request
/// could come over HTTP in the meantime.
bot_status console_finish(const struct console *console, bot_error *error);

#endif
