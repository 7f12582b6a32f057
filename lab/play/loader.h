// Loading a bot into this process, and compiling it first if need be.
#ifndef LAB_PLAY_LOADER_H
#define LAB_PLAY_LOADER_H

#include "lab/common/blob.h"
#include "lab/play/bot_files.h"
#include "lab/play/policy.h"

#include <botwright/bot/client.h>
#include <botwright/fsm/language.h>

/// Whose machine it is: a bot has one of its own, and may have one for its units.
enum owner {
    OF_BOT,
    OF_UNITS,
    OWNERS,
};

static inline const fsm_bindings *bindings_for(const bot_def *bot, enum owner owner)
{
    return owner == OF_UNITS && bot->units ? &bot->units->bindings : &bot->bindings;
}

static inline fsm_machine **machine_option(bot_client_options *options, enum owner owner)
{
    return owner == OF_BOT ? &options->machine : &options->unit_machine;
}

struct loaded_bot {
    const bot_def *def;
    void *handle;
    struct blob plugin; ///< As it was loaded.
    bot_policy
        *policy; ///< If the bot is a .py file. The rest is then of the bot that it builds on.
    struct policy_text policy_text;
    struct bot_files files; ///< With the policy's path as its origin, and as its last file.
    char machine_files[OWNERS][PATH_MAX]; ///< The path of each `machine_file`, or "".
};

/// `bot` is as for bot_files_find(). `home` also holds the public headers in include/. The
/// compiler's messages go to standard error.
bot_status loader_open(const char *home, const char *bot, struct loaded_bot *loaded,
                       bot_error *error);

void loader_close(struct loaded_bot *loaded);

/// The path of a bot's `machine_file`, or "".
bot_status loader_find_machine_file(const bot_def *bot, enum owner owner, const char *folder,
                                    char path[static PATH_MAX], bot_error *error);

/// The two steps of loading a plug-in. `shown` is what the user calls it.
bot_status loader_dlopen(const char *path, const char *shown, void **handle, bot_error *error);
bot_status loader_find_bot(void *handle, const char *shown, const bot_def **bot, bot_error *error);

/// Whether a machine's scripts are C, for which the bindings have no language.
bool loader_must_compile(const fsm_machine *machine, const fsm_bindings *bindings);

/// Reads a machine whose image is to be kept, and so has all that it invokes. Such scripts are left
/// unbound.
bot_status loader_read_machine(const char *path, const fsm_bindings *bindings,
                               fsm_machine **machine, bot_error *error);

/// Compiles such scripts to a plug-in, and finds their language once that is loaded.
bot_status loader_build_scripts(const char *home, const fsm_machine *machine, struct blob *plugin,
                                bot_error *error);
const fsm_language *loader_language_in(void *handle);

/// Compiles and loads the scripts of a machine whose language is "c". The caller gives `handle` to
/// dlclose() once nothing is bound to `language`. The compiler's messages go to standard error.
bot_status loader_compile_scripts(const char *home, const fsm_machine *machine,
                                  const fsm_language **language, void **handle, bot_error *error);

/// `bindings`, with the scripts of the machine in `path` compiled if they are C and it has no
/// language. They stay loaded for good. Whatever fails is left for reading the machine to report.
fsm_bindings loader_complete_bindings(const char *home, const char *path, fsm_bindings bindings);

/// The same for an image. With no `home` nothing is compiled.
fsm_bindings loader_complete_for_image(const char *home, struct blob image, fsm_bindings bindings);

/// Makes a machine, which the caller releases, of a copy of an image. ECMAScript is bound unless
/// the bindings have a language.
bot_status loader_load_image(struct blob image, fsm_bindings bindings, fsm_machine **machine,
                             bot_error *error);

#endif
