// Finding a bot by name, or compiling one, and loading it into this process.
#ifndef LAB_LIVE_LOADER_H
#define LAB_LIVE_LOADER_H

#include <botwright/bot/definition.h>
#include <botwright/fsm/language.h>

#include <limits.h>

#define MAX_BOT_SOURCES 256

struct loaded_bot {
    const bot_def *def;
    void *handle;
    uint64_t digest;       ///< Of its compiled code and data.
    char origin[PATH_MAX]; ///< What names it from any folder: an example, or an absolute path.
    char machine_file[PATH_MAX];      ///< The path of its `machine_file`, or "".
    char unit_machine_file[PATH_MAX]; ///< Likewise for its units.
    char *files[MAX_BOT_SOURCES];     ///< The plug-in, or the C files that it was compiled from.
    size_t file_count;
};

/// `bot` is an example's name, a .so file, a .c file or a folder of them. `home` holds the example
/// bots in bots/ and the public headers in include/. The compiler's messages go to standard error.
bot_status loader_open(const char *home, const char *bot, struct loaded_bot *loaded,
                       bot_error *error);

void loader_close(struct loaded_bot *loaded);

/// Compiles and loads the scripts of a machine whose language is "c". The caller gives `handle` to
/// dlclose() once nothing is bound to `language`. The compiler's messages go to standard error.
bot_status loader_compile_scripts(const char *home, const fsm_machine *machine,
                                  const fsm_language **language, void **handle, bot_error *error);

/// `bindings`, with the scripts of the machine in `path` compiled if they are C and it has no
/// language. They stay loaded for good. Whatever fails is left for reading the machine to report.
fsm_bindings loader_complete_bindings(const char *home, const char *path, fsm_bindings bindings);

#endif
