// A game for several bots: one that we start, or one that each of them joins on its own.
#include "bot/errors.h"
#include "connectors/schemes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct bot_game {
    struct game_backend backend; ///< All zeros for a game that is not ours.
    bool takes_one;
    size_t seat_count;
    bool has_begun;
    bot_game_options options; ///< For a game that is not ours: what its connector may make of them.
    char url[];
};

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
    made->takes_one = !scheme->host && scheme->sets_game_up;
    bot_status status =
        scheme->host ? scheme->host(url + strlen(scheme->prefix), &complete, &made->backend, error)
                     : BOT_OK;
    if (status == BOT_OK) {
        *game = made;
    } else {
        free(made);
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
    if (game && game->backend.close) {
        game->backend.close(game->backend.user);
    }
    free(game);
}

bool bot_game_is_lockstep(const bot_game *game)
{
    return game->backend.is_lockstep || game->takes_one;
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

bot_status bot_game_join(bot_game *game, const bot_join_options *options, bot_connector *connector,
                         bot_error *error)
{
    const struct game_backend *backend = &game->backend;
    bot_join_options complete = join_options_complete(options);
    complete.game = game->options;
    *connector = (bot_connector){0};
    bot_status status =
        scheme_find(game->url, &complete, error) ? check_seat(game, error) : BOT_ERROR_ARGUMENT;
    if (status == BOT_OK) {
        status = backend->join
                     ? backend->join(backend->user, game->seat_count, &complete, connector, error)
                     : bot_connect(game->url, &complete, connector, error);
    }
    game->seat_count += status == BOT_OK;
    return status;
}

bot_status bot_game_add_opponent(bot_game *game, const char *opponent, bot_team team,
                                 bot_error *error)
{
    const struct game_backend *backend = &game->backend;
    if (!backend->add_opponent) {
        return refuse_running_game(game, "opponents can only be added on its server", error);
    }
    if (!*opponent || strchr(opponent, ',') || (unsigned)team > BOT_TEAM_BLUE) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "\"%s\" is not one opponent of a known team",
                        opponent);
    }
    bot_status status = check_seat(game, error);
    status = status ? status
                    : backend->add_opponent(backend->user, game->seat_count, opponent, team, error);
    game->seat_count += status == BOT_OK;
    return status;
}

bot_status bot_game_admit_people(bot_game *game, uint16_t *port, bot_error *error)
{
    return game->backend.admit_people
               ? game->backend.admit_people(game->backend.user, port, error)
               : bot_fail(error, BOT_ERROR_UNSUPPORTED,
                          "people can be let into openarena:MAP, and not into %s", game->url);
}

bot_status bot_game_begin(bot_game *game, bot_error *error)
{
    bool is_due = game->backend.begin && !game->has_begun;
    game->has_begun = true;
    return is_due ? game->backend.begin(game->backend.user, error) : BOT_OK;
}

static bot_status check_branching(const bot_game *game, bot_error *error)
{
    return game->backend.reseed
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_UNSUPPORTED,
                          "%s cannot be given another future; arena:MAP and openarena:MAP can",
                          game->url);
}

bot_status bot_game_reseed(bot_game *game, uint64_t seed, bot_error *error)
{
    bot_status status = check_branching(game, error);
    if (!status) {
        game->backend.reseed(game->backend.user, seed);
    }
    return status;
}

bot_status bot_game_fork(bot_game *game, long *child, bot_error *error)
{
    bot_status status = check_branching(game, error);
    *child = status ? -1 : game->backend.fork ? game->backend.fork(game->backend.user) : fork();
    return status || *child >= 0
               ? status
               : bot_fail(error, BOT_ERROR_SYSTEM, "cannot copy the game: %s", strerror(errno));
}

bot_status bot_game_standing(bot_game *game, size_t seat, bot_standing *standing, bot_error *error)
{
    *standing = (bot_standing){0};
    if (!game->backend.standing) {
        return refuse_running_game(game, "its account of the game cannot be had", error);
    }
    if (seat >= game->seat_count || !game->has_begun) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "nobody has played in seat %zu", seat);
    }
    return game->backend.standing(game->backend.user, seat, standing, error);
}
