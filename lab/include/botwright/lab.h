/// What the command does, for other programs: loading a bot by name, and running the command with
/// bots that are policies. The Python package is built on it.
///
/// It is in libbotwright-lab.so, with all the rest of the API. Bots find the API there, so a
/// program that opens it with dlopen() must give RTLD_GLOBAL.
#ifndef BOTWRIGHT_LAB_H
#define BOTWRIGHT_LAB_H

#include <botwright/bot/client.h>

/// A bot, compiled, with its machines and its settings.
typedef struct bot_package bot_package;

/// `spec` is BOT[:KEY=VALUE,...], as `botwright run` takes it, for a bot in C. `home` is what
/// `botwright --home` prints. The compiler's messages go to standard error.
BOT_API bot_status bot_package_open(const char *home, const char *spec, bot_package **package,
                                    bot_error *error);

/// After its instances. Accepts NULL.
BOT_API void bot_package_close(bot_package *package);

/// A copy of a package's bot, with static variables of its own: all that bot_client_create() needs.
typedef struct bot_instance {
    const bot_def *bot;
    bot_client_options options;
} bot_instance;

BOT_API bot_status bot_instance_create(const bot_package *package, uint64_t seed,
                                       bot_instance **instance, bot_error *error);

/// After its client. Accepts NULL.
BOT_API void bot_instance_destroy(bot_instance *instance);

/// A .py file that has been run. It gives one state of a C bot a behaviour of its own.
typedef struct bot_policy {
    const char *base; ///< That bot: an example's name, or an absolute path.
    uint64_t digest;  ///< Of the other files of its own that it has read.
} bot_policy;

/// What runs such files. The command looks for one under the name BOT_POLICY_HOST among all that
/// its process has loaded.
typedef struct bot_policy_host {
    /// `path` is where the source lay. A fault of the policy's is BOT_ERROR_FORMAT.
    bot_status (*open)(const char *path, const char *source, size_t size, bot_policy **policy,
                       bot_error *error);
    /// The bot that plays, which lasts as long as the policy. NULL when out of memory.
    const bot_def *(*extend)(bot_policy *policy, const bot_def *base);
    void (*close)(bot_policy *policy);
} bot_policy_host;

#define BOT_POLICY_HOST "botwright_policy_host"

/// The whole command, as its main(). It takes the process over, and ends it.
BOT_API void botwright_main(int argc, char **argv, const char *home);

#endif
