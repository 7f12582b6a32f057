// The parts of `plugin:FILE:PLACE`.
#ifndef CONNECTORS_PLUGIN_URL_H
#define CONNECTORS_PLUGIN_URL_H

#include <botwright/bot/base.h>

#include <limits.h>

#define PLUGIN_SCHEME "plugin:"

struct plugin_url {
    char file[PATH_MAX];  ///< Up to the first ".c" or ".so" that a colon or the end follows.
    char place[PATH_MAX]; ///< "" if there is none.
};

bool is_plugin_url(const char *url);

/// Fails for a URL of another scheme too.
bot_status plugin_url_read(const char *url, struct plugin_url *parts, bot_error *error);

/// Leaves `url` as it is, and is false, if the parts could not be read back from it.
bool plugin_url_write(const struct plugin_url *parts, char url[static PATH_MAX]);

bool plugin_url_names_source(const struct plugin_url *parts);

/// Whether the place is a file of the user's. A plain word never is, as it may be the game's own.
bool plugin_url_place_is_file(const struct plugin_url *parts);

/// Has a plug-in's URL name the same files from any folder. Any other URL stays as it is.
void plugin_url_make_absolute(char url[static PATH_MAX]);

#endif
