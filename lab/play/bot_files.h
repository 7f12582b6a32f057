// Finding the files that a bot's name or path stands for.
#ifndef LAB_PLAY_BOT_FILES_H
#define LAB_PLAY_BOT_FILES_H

#include <botwright/bot/base.h>

#include <limits.h>

#define MAX_BOT_SOURCES 256

struct bot_files {
    enum {
        BOT_IS_EXAMPLE,
        BOT_IS_PLUGIN,
        BOT_IS_ONE_SOURCE,
        BOT_IS_FOLDER,
        BOT_IS_POLICY,
    } kind;
    char origin[PATH_MAX]; ///< What names it from any folder: an example, or an absolute path.
    char folder[PATH_MAX];
    /// The plug-in, the policy or the C files. They are absolute, so that none can pass for an
    /// option.
    char *paths[MAX_BOT_SOURCES];
    size_t count;
};

/// `bot` is an example's name, a .so, .py or .c file, or a folder of C files. `home` holds the
/// example bots in bots/. A folder with no C files is BOT_ERROR_FORMAT. Free the files in any case.
bot_status bot_files_find(const char *home, const char *bot, struct bot_files *files,
                          bot_error *error);
/// Notes one more file that the bot is made of. False if there is no room.
bool bot_files_add(struct bot_files *files, const char *path);

void bot_files_free(struct bot_files *files);

static inline bool bot_files_are_sources(const struct bot_files *files)
{
    return files->kind == BOT_IS_ONE_SOURCE || files->kind == BOT_IS_FOLDER;
}

/// A file that compiles but leaves symbols undefined is taken to be part of the bot in its folder.
/// If `failure` is of that kind, lists the folder's C files in place of the one.
bool bot_files_widen(struct bot_files *files, const bot_error *failure);

/// What to say if they do not load either.
#define NOR_WITH_ITS_FOLDER "%s; nor does it load with the other files of its folder"

/// A plain name is an example's only if the user has no bot of that name: no NAME.c, no NAME.so and
/// no folder with C files. `prefix` is what stands before a name in its path: "" or "FOLDER/". If
/// there is one, `bot` becomes its path.
void bot_files_prefer_own(const char *prefix, char bot[static PATH_MAX]);

bool bot_files_has_example(const char *home, const char *name);

#endif
