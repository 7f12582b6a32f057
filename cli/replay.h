// What a command does before it plays against "replay:FILE".
#ifndef CLI_REPLAY_H
#define CLI_REPLAY_H

#include "cli/cli.h"

#include <botwright/replay.h>

/// Sets the options as bot_replay_options() does, though --seed still holds. False once a failure
/// is printed.
bool prepare_replay(const struct arguments *arguments, const char *path, const bot_def *bot,
                    bot_client_options *options, bot_setting *settings, size_t room);

#endif
