// Compiling the game of `plugin:FILE.c`, as a bot is compiled.
#ifndef LAB_PLAY_GAME_COMPILER_H
#define LAB_PLAY_GAME_COMPILER_H

#include "lab/play/compiler.h"

/// Gives the `plugin_file` for a URL's bot_join_options: NULL if there is nothing to compile, or
/// else a file in the workshop, which comes as zeros. Close its folder in any case.
bot_status game_compile(const char *home, const char *url, struct workshop *workshop,
                        const char **plugin_file, bot_error *error);

#endif
