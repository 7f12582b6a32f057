#include "connectors/plugin.h"

#include "bot/errors.h"
#include "connectors/schemes.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Loading

static bot_status open_binary(struct game_plugin *plugin, const char *binary, bot_error *error)
{
    const char *file = plugin->url.file;
    char path[PATH_MAX]; // With no slash in it, dlopen() would search the system's libraries.
    struct stat info;
    if (!realpath(binary, path) || stat(path, &info) != 0) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot open game %s: %s", file,
                        strerror(errno));
    }
    if (!S_ISREG(info.st_mode)) {
        return bot_fail(error, BOT_ERROR_FORMAT, "cannot load game %s: it is not a file", file);
    }
    plugin->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return plugin->handle ? BOT_OK
                          : bot_fail(error, BOT_ERROR_FORMAT, "cannot load game %s: %s", file,
                                     plugin_load_failure(path));
}

static bot_status find_game(struct game_plugin *plugin, bot_error *error)
{
    const char *file = plugin->url.file;
    const bot_game_plugin *exported = dlsym(plugin->handle, "bot_exported_game");
    if (!exported) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "%s exports no game; add BOT_EXPORT_GAME(your_game_def); to it", file);
    }
    if (exported->interface_version != BOT_INTERFACE_VERSION) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "%s was built for interface version %u, and this is version %d; "
                        "compile it again",
                        file, exported->interface_version, BOT_INTERFACE_VERSION);
    }
    const bot_game_def *def = plugin->def = exported->game;
    return !def->open != !def->join
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_FORMAT, "%s: its bot_game_def has %s; give it one", file,
                          def->open ? "both `open` and `join`" : "neither `open` nor `join`");
}

const char *plugin_load_failure(const char *path)
{
    const char *cause = dlerror();
    size_t length = strlen(path);
    return cause + (strncmp(cause, path, length) == 0 ? length + strspn(cause + length, ": ") : 0);
}

bot_status game_plugin_load(struct game_plugin *plugin, const char *url, const char *binary,
                            bot_error *error)
{
    *plugin = (struct game_plugin){0};
    bot_status status = plugin_url_read(url, &plugin->url, error);
    if (!status && !binary && plugin_url_names_source(&plugin->url)) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "only the command compiles a game; make a .so file of %s",
                        plugin->url.file);
    }
    status = status ? status : open_binary(plugin, binary ? binary : plugin->url.file, error);
    status = status ? status : find_game(plugin, error);
    if (status) {
        game_plugin_unload(plugin);
    }
    return status;
}

void game_plugin_unload(struct game_plugin *plugin)
{
    if (plugin->handle) {
        dlclose(plugin->handle);
    }
    *plugin = (struct game_plugin){0};
}

// Calling it

bot_status game_plugin_start(const struct game_plugin *plugin, const bot_join_options *options,
                             bot_game_host *host, bot_error *error)
{
    bot_join_options alone = *options;
    alone.game.opponents = NULL;
    bot_error fault = {.message = "the game does not start"};
    bot_status status = plugin->def->open(plugin->url.place, &alone, host, &fault);
    const char *lack = !host->join       ? "join"
                       : !host->standing ? "standing"
                       : !host->close    ? "close"
                                         : NULL;
    if (!status && lack) {
        status = bot_fail(&fault, BOT_ERROR_FORMAT, "its bot_game_host lacks `%s`", lack);
        if (host->close) {
            host->close(host->user);
        }
    }
    if (status) {
        *host = (bot_game_host){0};
        bot_fail(error, status, "%s: %s", plugin->url.file, fault.message);
    }
    return status;
}

bot_status game_plugin_check_connector(const struct game_plugin *plugin, bot_connector *connector,
                                       bot_error *error)
{
    const char *lack = !connector->game    ? "game"
                       : !connector->sense ? "sense"
                       : !connector->act   ? "act"
                       : !connector->close ? "close"
                                           : NULL;
    if (!lack) {
        return BOT_OK;
    }
    if (connector->close) {
        connector->close(connector->user);
    }
    *connector = (bot_connector){0};
    return bot_fail(error, BOT_ERROR_FORMAT, "%s: its bot_connector lacks `%s`", plugin->url.file,
                    lack);
}

// One bot alone

/// The plug-in's connector, with all that must last as long as that does.
struct lone_seat {
    bot_connector connector;
    bot_game *game; ///< NULL if it was running already.
    struct game_plugin plugin;
};

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    const struct lone_seat *seat = user;
    return seat->connector.sense(seat->connector.user, observation, error);
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    const struct lone_seat *seat = user;
    return seat->connector.act(seat->connector.user, command, error);
}

static void leave(void *user)
{
    struct lone_seat *seat = user;
    if (seat->connector.close) {
        seat->connector.close(seat->connector.user);
    }
    bot_game_close(seat->game);
    game_plugin_unload(&seat->plugin);
    free(seat);
}

static bot_status start_and_join(struct lone_seat *seat, const char *url,
                                 const bot_join_options *options, bot_error *error)
{
    bot_status status = bot_game_open(url, options, &seat->game, error);
    status = status ? status : bot_game_join(seat->game, options, &seat->connector, error);
    return status ? status : bot_game_begin(seat->game, error);
}

static bot_status join_running(struct lone_seat *seat, const char *url,
                               const bot_join_options *options, bot_error *error)
{
    const struct game_plugin *plugin = &seat->plugin;
    bot_status status = join_options_check_running(&options->game, url, error);
    if (status) {
        return status;
    }
    bot_error fault = {.message = "the game cannot be joined"};
    status = plugin->def->join(plugin->url.place, options, &seat->connector, &fault);
    if (status) {
        seat->connector = (bot_connector){0};
        return bot_fail(error, status, "%s: %s", plugin->url.file, fault.message);
    }
    return game_plugin_check_connector(plugin, &seat->connector, error);
}

static scheme_open join_once;
static const struct scheme for_reconnector = {PLUGIN_SCHEME, join_once};

static bot_status open_seat(const char *place, const bot_join_options *options, bool reconnects,
                            bot_connector *connector, bot_error *error)
{
    struct lone_seat *seat = calloc(1, sizeof *seat);
    if (!seat) {
        return out_of_memory(error);
    }
    char url[PATH_MAX + 1]; // One that is cut short is still too long.
    snprintf(url, sizeof url, PLUGIN_SCHEME "%s", place);
    bot_status status = game_plugin_load(&seat->plugin, url, options->plugin_file, error);
    if (!status) {
        status = seat->plugin.def->open ? start_and_join(seat, url, options, error)
                 : reconnects
                     ? reconnector_open(&for_reconnector, place, options, &seat->connector, error)
                     : join_running(seat, url, options, error);
    }
    if (status) {
        leave(seat);
    } else {
        *connector = (bot_connector){seat->connector.game, sense, act, leave, seat};
    }
    return status;
}

static bot_status join_once(const char *place, const bot_join_options *options,
                            bot_connector *connector, bot_error *error)
{
    return open_seat(place, options, false, connector, error);
}

bot_status plugin_scheme_open(const char *place, const bot_join_options *options,
                              bot_connector *connector, bot_error *error)
{
    return open_seat(place, options, options->reconnect > 0, connector, error);
}

bot_status plugin_list_files(const char *place, file_visitor *visit, void *user, bot_error *error)
{
    char url[PATH_MAX + 1];
    snprintf(url, sizeof url, PLUGIN_SCHEME "%s", place);
    struct plugin_url parts;
    bot_status status = plugin_url_read(url, &parts, error);
    status = status ? status : visit(parts.file, user, error);
    return status || !plugin_url_place_is_file(&parts) ? status : visit(parts.place, user, error);
}
