// A machine as one C file, which embeds its image and holds its C scripts.
#ifndef LAB_MACHINE_GENERATE_H
#define LAB_MACHINE_GENERATE_H

#include <botwright/bot/base.h>
#include <botwright/fsm/machine.h>

/// Replaces the file at `path`, whole or not at all. It defines NAME_load() and, if the machine has
/// scripts, NAME_language. `name` is a C identifier.
bot_status generate_c_file(const fsm_machine *machine, const char *name, const char *path,
                           bot_error *error);

#endif
