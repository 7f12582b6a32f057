// Reading the machine that a subcommand is given, and printing its faults.
#ifndef CLI_MACHINE_FILE_H
#define CLI_MACHINE_FILE_H

#include "cli/cli.h"

#define MSVC_OPTION                                                                         \
    {                                                                                       \
        "msvc", NULL, "print faults as Visual Studio reads them: file(line) : error : text" \
    }

#define GEM_OPTIONS                                                                           \
    {"root", "DIR", "for Gem files: a resource folder, which overlays those given before it", \
     .repeats = OPTION_LIST},                                                                 \
    {                                                                                         \
        "mode-flag", "NAME", "for Gem files: turn on a game mode that (mod ...) asks about",  \
            .repeats = OPTION_LIST                                                            \
    }

/// Exits if there are GEM_OPTIONS, and none of the machine files that the command reads is Gem. Any
/// of `paths` may be NULL.
void check_gem_options(const struct arguments *arguments, const char *const *paths, size_t count);

/// The same for a command whose operands are those files.
void check_gem_operands(const struct arguments *arguments);

/// Returns the machine, for the caller to release, or NULL once its errors are printed on `out`.
/// With no `bindings`, the C that it names is left unbound.
fsm_machine *read_machine_file(const struct arguments *arguments, const char *path,
                               const fsm_bindings *bindings, FILE *out);

#endif
