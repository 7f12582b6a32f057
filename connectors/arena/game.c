// The embedded arena as a game for several bots.
#include "connectors/game_backend.h"

#include "bot/errors.h"
#include "connectors/arena/host.h"

#include <stdlib.h>
#include <unistd.h>

struct hall {
    struct host *host;
    const struct arena_player *players[BOT_MAX_SEATS];
};

static bot_status join(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    struct hall *hall = user;
    bot_status status = host_join(hall->host, options, connector, error);
    if (status == BOT_OK) {
        hall->players[seat] = ((const struct seat *)connector->user)->player;
    }
    return status;
}

static bot_status add_opponent(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error)
{
    struct hall *hall = user;
    struct arena_error fault;
    hall->players[seat] =
        arena_join_opponent(hall->host->game, opponent, (enum arena_team)team, &fault);
    return hall->players[seat] ? BOT_OK : host_fail(&fault, error);
}

static bot_status begin(void *user, bot_error *error)
{
    (void)error;
    arena_start(((struct hall *)user)->host->game);
    return BOT_OK;
}

static bot_status standing_of(void *user, size_t seat, bot_standing *standing, bot_error *error)
{
    (void)error;
    const struct hall *hall = user;
    const struct arena_player *player = hall->players[seat];
    *standing = (bot_standing){(bot_result)player->result, arena_standing(hall->host->game, player),
                               player->kills, player->deaths};
    return BOT_OK;
}

static void close_hall(void *user)
{
    struct hall *hall = user;
    host_destroy(hall->host);
    free(hall);
}

bot_status arena_game_open(const char *place, const bot_join_options *options,
                           struct game_backend *backend, bot_error *error)
{
    struct hall *hall = calloc(1, sizeof *hall);
    if (!hall) {
        return out_of_memory(error);
    }
    bot_status status = host_create(place, &options->game, &hall->host, error);
    if (status != BOT_OK) {
        free(hall);
        return status;
    }
    *backend =
        (struct game_backend){true, join, add_opponent, begin, standing_of, close_hall, hall};
    return BOT_OK;
}

bot_status arena_list_files(const char *place, file_visitor *visit, void *user, bot_error *error)
{
    return arena_map_is_built_in(place) || access(place, F_OK) != 0 ? BOT_OK
                                                                    : visit(place, user, error);
}
