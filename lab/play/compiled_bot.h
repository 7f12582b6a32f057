// A bot as bytes, and the copies of it that play.
//
// The bytes are taken once, so nothing that happens to the bot's files afterwards reaches a game.
// Each copy is loaded apart from the others, so each has static variables of its own.
#ifndef LAB_PLAY_COMPILED_BOT_H
#define LAB_PLAY_COMPILED_BOT_H

#include "lab/play/loader.h"

struct compiled_bot {
    struct blob plugin;
    struct compiled_machine {
        struct blob image;   ///< None if the bot builds this machine itself.
        struct blob scripts; ///< A plug-in with its scripts, if they are C.
    } machines[OWNERS];
    struct policy_text policy; ///< If it is a .py file, which builds on the rest.
};

#define COMPILED_BOT_PARTS 8

/// Each of its blobs, and a name for that as a file.
struct blob *compiled_bot_part(struct compiled_bot *compiled, size_t number, const char **name);

/// Takes a loaded bot, and the machines that were read for it, of which each may be NULL. Free it
/// in any case.
bot_status compiled_bot_take(struct compiled_bot *compiled, const char *home,
                             const struct loaded_bot *loaded, fsm_machine *const machines[OWNERS],
                             bot_error *error);
void compiled_bot_free(struct compiled_bot *compiled);

/// Free the duplicate in any case.
bot_status compiled_bot_duplicate(const struct compiled_bot *compiled,
                                  struct compiled_bot *duplicate, bot_error *error);

/// Adds a plug-in's code and data. Comments in its source, and where that lay, make no difference.
uint64_t hash_plugin(uint64_t digest, struct blob plugin);

/// Of its code, its data and its machines.
uint64_t compiled_bot_digest(const struct compiled_bot *compiled);

struct bot_copy {
    const bot_def *def;
    fsm_machine *machines[OWNERS]; ///< Bound to this copy. NULL where the bot builds one.
    struct plugin {
        void *handle;
        int file;
        bool has_file;
    } code, scripts[OWNERS];
    bot_policy *policy;
};

/// The two steps of making a copy, of which only the second runs the bot's code. `name` is for
/// messages. Close the copy in any case, once nothing runs its code.
bot_status bot_copy_lay_out(struct bot_copy *copy, const struct compiled_bot *compiled,
                            bot_error *error);
bot_status bot_copy_load(struct bot_copy *copy, const struct compiled_bot *compiled,
                         const char *name, bot_error *error);
void bot_copy_close(struct bot_copy *copy);

#endif
