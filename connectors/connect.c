// The table from URL to connector.
#include "base/c_locale.h"
#include "connectors/plugin_url.h"
#include "connectors/schemes.h"

#include <string.h>

// A prefix must stand before any shorter one that it begins with.
static const struct scheme schemes[] = {
    {"arena:", arena_scheme_start, true, false, arena_game_open, arena_list_files},
    {"gamebots://", gamebots_scheme_join},
    {"http://", http_scheme_join},
    {"openarena://", openarena_scheme_join, .writes_demos = true},
    {"openarena:", openarena_scheme_start, true, true, openarena_game_open, openarena_list_files},
    {"zeroad://", zeroad_scheme_join, true},
    {"zeroad:", zeroad_scheme_start, true, false, zeroad_game_open},
    {PLUGIN_SCHEME, plugin_scheme_open, true, .list_files = plugin_list_files},
    {"replay:", replay_scheme_open, true},
    {0},
};

bot_join_options join_options_complete(const bot_join_options *options)
{
    bot_join_options complete = options ? *options : (bot_join_options){0};
    if (!complete.name || !*complete.name) {
        complete.name = "Botwright";
    }
    if (complete.timeout <= 0) {
        complete.timeout = FSM_SECONDS(5);
    }
    return complete;
}

const char *join_options_host_option(const bot_game_options *game)
{
    return game->opponents                     ? "opponents"
           : game->mode != BOT_MODE_DEATHMATCH ? "mode"
           : game->score_limit                 ? "score limit"
           : game->log_path                    ? "log"
                                               : NULL;
}

bot_status join_options_check_running(const bot_game_options *game, const char *url,
                                      bot_error *error)
{
    const char *option = join_options_host_option(game);
    return option ? bot_fail(error, BOT_ERROR_ARGUMENT,
                             "%s is a running game, so its %s can only be set on its server", url,
                             option)
                  : BOT_OK;
}

static bool is_bare_scheme(const char *word)
{
    size_t length = strlen(word);
    const struct scheme *scheme = schemes;
    while (scheme->prefix &&
           (c_strncasecmp(word, scheme->prefix, length) != 0 || scheme->prefix[length] != ':')) {
        scheme++;
    }
    return scheme->prefix;
}

static bot_status check_options(const struct scheme *scheme, const char *url,
                                const bot_join_options *options, bot_error *error)
{
    if (options->demo_path && !scheme->writes_demos) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "only OpenArena has demos, and %s does not",
                        url);
    }
    if (options->demo_path && options->reconnect) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a demo is of one connection, so it rules out reconnecting");
    }
    return scheme->sets_game_up ? BOT_OK : join_options_check_running(&options->game, url, error);
}

const struct scheme *scheme_find(const char *url, const bot_join_options *options, bot_error *error)
{
    for (const struct scheme *scheme = schemes; scheme->prefix; scheme++) {
        if (c_strncasecmp(url, scheme->prefix, strlen(scheme->prefix)) == 0) {
            return check_options(scheme, url, options, error) ? NULL : scheme;
        }
    }
    if (*url && !strchr(url, ':') && !is_bare_scheme(url)) {
        bot_fail(error, BOT_ERROR_ARGUMENT,
                 "\"%s\" is no server's URL; for a map, write arena:%s or openarena:%s", url, url,
                 url);
    } else {
        bot_fail(error, BOT_ERROR_ARGUMENT,
                 "unknown kind of server \"%s\"; use arena:MAP, http://HOST:PORT, openarena:MAP, "
                 "openarena://HOST:PORT, gamebots://HOST:PORT, zeroad:SCENARIO, "
                 "zeroad://HOST:PORT, plugin:FILE or replay:FILE",
                 url);
    }
    return NULL;
}

bot_status bot_connect(const char *url, const bot_join_options *options, bot_connector *connector,
                       bot_error *error)
{
    bot_join_options complete = join_options_complete(options);
    *connector = (bot_connector){0};
    const struct scheme *scheme = scheme_find(url, &complete, error);
    if (!scheme) {
        return BOT_ERROR_ARGUMENT;
    }
    const char *place = url + strlen(scheme->prefix);
    bool is_running_already = strstr(scheme->prefix, "://");
    return is_running_already && complete.reconnect > 0
               ? reconnector_open(scheme, place, &complete, connector, error)
               : scheme->open(place, &complete, connector, error);
}
