// A user's game, loaded from a plug-in.
#ifndef CONNECTORS_PLUGIN_H
#define CONNECTORS_PLUGIN_H

#include "connectors/plugin_url.h"

#include <botwright/game_plugin.h>

/// All zeros is none.
struct game_plugin {
    void *handle;
    const bot_game_def *def;
    struct plugin_url url;
};

/// `binary` is as `plugin_file` in bot_join_options. A failure leaves nothing behind.
bot_status game_plugin_load(struct game_plugin *plugin, const char *url, const char *binary,
                            bot_error *error);
void game_plugin_unload(struct game_plugin *plugin);

/// Starts its game with nobody in it, not even the options' opponents.
bot_status game_plugin_start(const struct game_plugin *plugin, const bot_join_options *options,
                             bot_game_host *host, bot_error *error);

/// Checks what its `join` has filled in. One that will not do is closed and cleared.
bot_status game_plugin_check_connector(const struct game_plugin *plugin, bot_connector *connector,
                                       bot_error *error);

/// Why dlopen() has just failed, without the path. For any kind of plug-in.
const char *plugin_load_failure(const char *path);

#endif
