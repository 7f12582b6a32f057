// What each connector offers to the table of URLs.
#ifndef CONNECTORS_SCHEMES_H
#define CONNECTORS_SCHEMES_H

#include <botwright/game_plugin.h>

/// Starts a game in lockstep. `place` is the URL without its scheme. A failure leaves nothing
/// behind.
typedef bot_status game_opener(const char *place, const bot_join_options *options,
                               bot_game_host *host, bot_error *error);

game_opener arena_game_open;
game_opener openarena_game_open;
game_opener zeroad_game_open;

typedef bot_status file_visitor(const char *path, void *user, bot_error *error);
typedef bot_status file_lister(const char *place, file_visitor *visit, void *user,
                               bot_error *error);

file_lister arena_list_files;
file_lister openarena_list_files;
file_lister plugin_list_files;

/// Joins a game. `place` is the URL without its scheme: a map, or HOST:PORT. The options' name and
/// timeout have their defaults filled in.
typedef bot_status scheme_open(const char *place, const bot_join_options *options,
                               bot_connector *connector, bot_error *error);

scheme_open arena_scheme_start;
scheme_open gamebots_scheme_join;
scheme_open http_scheme_join;
scheme_open openarena_scheme_start;
scheme_open openarena_scheme_join;
scheme_open zeroad_scheme_start;
scheme_open zeroad_scheme_join;
scheme_open plugin_scheme_open;
scheme_open replay_scheme_open;

struct scheme {
    const char *prefix;
    scheme_open *open;
    bool sets_game_up; ///< Or may: it sees to the options for that itself.
    bool writes_demos;
    game_opener *host;       ///< If it can start a game for several. A plug-in brings its own.
    file_lister *list_files; ///< If that may read files of the user's.
};

/// The scheme of a URL, if there is one and the options suit it.
const struct scheme *scheme_find(const char *url, const bot_join_options *options,
                                 bot_error *error);

/// Opens a scheme's connector within one that joins again as `options->reconnect` asks.
bot_status reconnector_open(const struct scheme *scheme, const char *place,
                            const bot_join_options *options, bot_connector *connector,
                            bot_error *error);

/// Names an option that only whoever starts a game can set, if one was given.
const char *join_options_host_option(const bot_game_options *game);

/// Refuses the options that only whoever starts the game at `url` can set.
bot_status join_options_check_running(const bot_game_options *game, const char *url,
                                      bot_error *error);

/// A copy of `options`, which may be NULL, with the defaults filled in.
bot_join_options join_options_complete(const bot_join_options *options);

#endif
