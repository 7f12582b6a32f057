/// Machines as bytes: the .fsmbin format, which docs/images.md lays out. Loading one needs neither
/// the source nor any reader.
#ifndef BOTWRIGHT_FSM_IMAGE_H
#define BOTWRIGHT_FSM_IMAGE_H

#include <botwright/fsm/builder.h>

#define FSM_IMAGE_VERSION 2 ///< The latest. An image has the lowest that can hold its machine.
#define FSM_MAX_IMAGE (256L * 1024 * 1024) ///< In bytes.

/// The machine's image, which lasts as long as it does. The same description always gives the same
/// bytes.
FSM_API const void *fsm_machine_image(const fsm_machine *machine, size_t *size);

typedef struct fsm_load_options {
    const fsm_bindings *bindings;
    fsm_allocator allocator;
    /// Told of every error and warning in the machine itself. A file that cannot be read or an
    /// image that is damaged may fill in the fsm_error alone.
    void (*fault)(const fsm_fault *fault, void *user);
    void *user;
    /// From memory: work on a copy. Otherwise the caller's block is used in place, so it must be
    /// aligned to 8 bytes, and stay as it is until the machine is gone.
    bool copy;
    /// For Gem files: the resource folders, of which each overlays those before it; and the game
    /// modes that `(mod ...)` asks about. Each list ends with NULL. docs/gem.md has the defaults.
    const char *const *roots;
    const char *const *modes;
    /// For SCXML: read the charts that it may invoke from files now, and keep them in the image.
    /// The machine then opens no file as it runs, and its image does not depend on where they lay.
    bool self_contained;
    /// For .fsm files: told, with `user`, of each sub-machine's file just before it is looked for.
    void (*includes)(const char *path, void *user);
} fsm_load_options;

/// Checks an image, whatever its bytes, and makes a machine that the caller releases. `options` may
/// be NULL.
FSM_API fsm_status fsm_machine_load(const void *image, size_t size, const fsm_load_options *options,
                                    fsm_machine **machine, fsm_error *error);
FSM_API fsm_status fsm_machine_load_file(const char *path, const fsm_load_options *options,
                                         fsm_machine **machine, fsm_error *error);

/// Whether some bytes begin as an image does. Four are enough to tell.
FSM_API bool fsm_is_image(const void *bytes, size_t size);

#endif
