// Compiling C files to a plug-in.
#ifndef LAB_PLAY_COMPILER_H
#define LAB_PLAY_COMPILER_H

#include "lab/play/bot_files.h"
#include "os/subprocess.h"

/// A temporary folder to compile in, and the files that it may come to hold.
struct workshop {
    struct subprocess folder;
    char source[PATH_MAX];
    char plugin[PATH_MAX];
};

/// Close the workshop's folder whether or not this succeeds.
bot_status workshop_open(struct workshop *workshop, bot_error *error);

/// A program's path and its arguments, and then NULL.
struct compiler_command {
    const char *words[MAX_BOT_SOURCES + 8];
    size_t count;
};

/// `home` holds the public headers in include/. The messages go to standard error.
struct compiler_command compiler_command(const char *home, char *const *sources, size_t count,
                                         const struct workshop *workshop);

/// Whether it succeeded.
bool compiler_run(const struct compiler_command *command);

#endif
