// A game for several bots: one that we start, or one that each of them joins on its own.
#include "bot/errors.h"
#include "connectors/plugin.h"
#include "connectors/schemes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct bot_game {
    bot_game_host host;        ///< All zeros for a game that is not ours.
    struct game_plugin plugin; ///< If it comes from one.
    bool is_lockstep, takes_one;
    size_t seat_count; ///< As the host counts.
    size_t first_seat; ///< The host's number for the caller's seat 0.
    bool has_begun;
    bot_game_options options; ///< For a game that is not ours: what its connector may make of them.
    char url[];
};

/// They come before the caller's seats, as those do that our own games add for themselves.
static bot_status add_opponents(bot_game *game, const char *list, bot_error *error)
{
    if (!list || strcmp(list, "none") == 0) {
        return BOT_OK;
    }
    char *copy = strdup(list);
    bot_status status = copy ? BOT_OK : out_of_memory(error);
    for (char *opponent = copy, *comma; opponent && !status; opponent = comma ? comma + 1 : NULL) {
        if ((comma = strchr(opponent, ','))) {
            *comma = '\0';
        }
        status = bot_game_add_opponent(game, opponent, BOT_TEAM_NONE, error);
    }
    free(copy);
    game->first_seat = game->seat_count;
    return status;
}

static bot_status open_plugin(bot_game *game, const char *url, const bot_join_options *options,
                              bot_error *error)
{
    bot_status status = game_plugin_load(&game->plugin, url, options->plugin_file, error);
    if (status) {
        return status;
    }
    game->is_lockstep = game->plugin.def->is_lockstep;
    if (!game->plugin.def->open) {
        return join_options_check_running(&options->game, url, error);
    }
    status = game_plugin_start(&game->plugin, options, &game->host, error);
    return status ? status : add_opponents(game, options->game.opponents, error);
}

static bot_status open_built_in(bot_game *game, const struct scheme *scheme,
                                const bot_join_options *options, bot_error *error)
{
    game->takes_one = !scheme->host && scheme->sets_game_up;
    game->is_lockstep = scheme->host || game->takes_one;
    return scheme->host
               ? scheme->host(game->url + strlen(scheme->prefix), options, &game->host, error)
               : BOT_OK;
}

bot_status bot_game_open(const char *url, const bot_join_options *options, bot_game **game,
                         bot_error *error)
{
    bot_join_options complete = join_options_complete(options);
    *game = NULL;
    const struct scheme *scheme = scheme_find(url, &complete, error);
    if (!scheme) {
        return BOT_ERROR_ARGUMENT;
    }
    size_t size = strlen(url) + 1;
    bot_game *made = calloc(1, sizeof *made + size);
    if (!made) {
        return out_of_memory(error);
    }
    memcpy(made->url, url, size);
    made->options = complete.game;
    bot_status status = is_plugin_url(url) ? open_plugin(made, url, &complete, error)
                                           : open_built_in(made, scheme, &complete, error);
    if (status == BOT_OK) {
        *game = made;
    } else {
        bot_game_close(made);
    }
    return status;
}

bot_status bot_game_list_files(const char *url, file_visitor *visit, void *user, bot_error *error)
{
    const struct scheme *scheme = scheme_find(url, &(bot_join_options){0}, NULL);
    return scheme && scheme->list_files
               ? scheme->list_files(url + strlen(scheme->prefix), visit, user, error)
               : BOT_OK;
}

void bot_game_close(bot_game *game)
{
    if (!game) {
        return;
    }
    if (game->host.close) {
        game->host.close(game->host.user);
    }
    game_plugin_unload(&game->plugin);
    free(game);
}

bool bot_game_is_lockstep(const bot_game *game)
{
    return game->is_lockstep;
}

static bot_status check_seat(const bot_game *game, bot_error *error)
{
    if (game->has_begun) {
        return bot_fail(error, BOT_ERROR_REFUSED, "the game has begun; seat everyone before that");
    }
    if (game->takes_one && game->seat_count) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "%s takes only one bot", game->url);
    }
    if (game->seat_count == BOT_MAX_SEATS) {
        return bot_fail(error, BOT_ERROR_REFUSED, "a game has at most %d seats", BOT_MAX_SEATS);
    }
    return BOT_OK;
}

static bot_status refuse_running_game(const bot_game *game, const char *what, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_UNSUPPORTED, "%s is not a game that is started here, so %s",
                    game->url, what);
}

/// Has a failure of the host's name the file, if that is a plug-in's.
static bot_status from_host(const bot_game *game, bot_status status, bot_error *error)
{
    return status && error && game->plugin.def
               ? bot_fail(error, status, "%s: %s", game->plugin.url.file, error->message)
               : status;
}

bot_status bot_game_join(bot_game *game, const bot_join_options *options, bot_connector *connector,
                         bot_error *error)
{
    const bot_game_host *host = &game->host;
    bot_join_options complete = join_options_complete(options);
    complete.game = game->options;
    *connector = (bot_connector){0};
    bot_status status =
        scheme_find(game->url, &complete, error) ? check_seat(game, error) : BOT_ERROR_ARGUMENT;
    if (status == BOT_OK) {
        status =
            host->join
                ? from_host(game,
                            host->join(host->user, game->seat_count, &complete, connector, error),
                            error)
                : bot_connect(game->url, &complete, connector, error);
    }
    if (status != BOT_OK) {
        *connector = (bot_connector){0};
    } else if (game->plugin.def) {
        status = game_plugin_check_connector(&game->plugin, connector, error);
    }
    game->seat_count += status == BOT_OK;
    return status;
}

bot_status bot_game_add_opponent(bot_game *game, const char *opponent, bot_team team,
                                 bot_error *error)
{
    const bot_game_host *host = &game->host;
    if (!host->join) {
        return refuse_running_game(game, "opponents can only be added on its server", error);
    }
    if (!host->add_opponent) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "%s has no opponents of its own, so \"%s\" cannot play", game->url,
                        opponent);
    }
    if (!*opponent || strchr(opponent, ',') || (unsigned)team > BOT_TEAM_BLUE) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "\"%s\" is not one opponent of a known team",
                        opponent);
    }
    bot_status status = check_seat(game, error);
    status =
        status ? status
               : from_host(game,
                           host->add_opponent(host->user, game->seat_count, opponent, team, error),
                           error);
    game->seat_count += status == BOT_OK;
    return status;
}

bot_status bot_game_admit_people(bot_game *game, uint16_t *port, bot_error *error)
{
    return game->host.admit_people
               ? from_host(game, game->host.admit_people(game->host.user, port, error), error)
               : bot_fail(error, BOT_ERROR_UNSUPPORTED,
                          "people can be let into openarena:MAP, and not into %s", game->url);
}

bot_status bot_game_begin(bot_game *game, bot_error *error)
{
    bool is_due = game->host.begin && !game->has_begun;
    game->has_begun = true;
    return is_due ? from_host(game, game->host.begin(game->host.user, error), error) : BOT_OK;
}

static bot_status check_branching(const bot_game *game, bot_error *error)
{
    return game->host.reseed ? BOT_OK
                             : bot_fail(error, BOT_ERROR_UNSUPPORTED,
                                        "%s cannot be given another future; arena:MAP, "
                                        "openarena:MAP and a plug-in with `reseed` can",
                                        game->url);
}

bot_status bot_game_reseed(bot_game *game, uint64_t seed, bot_error *error)
{
    bot_status status = check_branching(game, error);
    if (!status) {
        game->host.reseed(game->host.user, seed);
    }
    return status;
}

bot_status bot_game_fork(bot_game *game, long *child, bot_error *error)
{
    bot_status status = check_branching(game, error);
    *child = status ? -1 : game->host.fork ? game->host.fork(game->host.user) : fork();
    return status || *child >= 0
               ? status
               : bot_fail(error, BOT_ERROR_SYSTEM, "cannot copy the game: %s", strerror(errno));
}

bot_status bot_game_standing(bot_game *game, size_t seat, bot_standing *standing, bot_error *error)
{
    *standing = (bot_standing){0};
    if (!game->host.standing) {
        return refuse_running_game(game, "its account of the game cannot be had", error);
    }
    if (seat >= game->seat_count - game->first_seat || !game->has_begun) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "nobody has played in seat %zu", seat);
    }
    return from_host(game,
                     game->host.standing(game->host.user, game->first_seat + seat, standing, error),
                     error);
}
