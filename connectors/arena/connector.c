// Playing on an arena in this process, in lockstep: one bot, or several in one game.
#include "bot/errors.h"
#include "connectors/arena/hosted_arena.h"
#include "connectors/schemes.h"

#include <stdlib.h>
#include <unistd.h>

static void tick_if_all_acted(struct host *host)
{
    if (host->seat_count > 0 && host->acted_count == host->seat_count) {
        host_tick(host);
    }
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct seat *seat = user;
    if (seat->acted && !seat->host->game->over) {
        // Waiting would be for ever, since the others act on this same thread.
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "%s wants the arena's next tick before every bot has answered this one; "
                        "tick the bots of one arena in turn",
                        seat->player->name);
    }
    arena_start(seat->host->game);
    seat_describe(seat, observation);
    seat_show_events(seat, observation);
    return BOT_OK;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    (void)error;
    struct seat *seat = user;
    seat_act(seat, command);
    tick_if_all_acted(seat->host);
    return BOT_OK;
}

static void leave(void *user)
{
    struct host *host = ((struct seat *)user)->host;
    seat_leave(user);
    tick_if_all_acted(host);
}

static void leave_and_destroy(void *user)
{
    struct host *host = ((struct seat *)user)->host;
    seat_leave(user);
    host_destroy(host);
}

bot_status host_join(struct host *host, const bot_join_options *options, bot_connector *connector,
                     bot_error *error)
{
    bot_join_options complete = join_options_complete(options);
    if (complete.team && host->game->setup.mode == ARENA_DEATHMATCH) {
        *connector = (bot_connector){0};
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "cannot join the %s team: the match is a deathmatch",
                        bot_team_name(complete.team));
    }
    struct seat *seat;
    bot_status status = seat_take(host, complete.name, complete.team, &seat, error);
    *connector = status == BOT_OK ? (bot_connector){"the arena", sense, act, leave, seat}
                                  : (bot_connector){0};
    return status;
}

bot_status arena_scheme_start(const char *place, const bot_join_options *options,
                              bot_connector *connector, bot_error *error)
{
    struct host *host;
    bot_status status = host_create(place, &options->game, &host, error);
    if (status == BOT_OK) {
        status = host_join(host, options, connector, error);
    }
    if (status == BOT_OK) {
        connector->close = leave_and_destroy;
    } else {
        host_destroy(host);
    }
    return status;
}

// The embedded arena as a game for several bots.

struct hosted_game {
    struct host *host;
    const struct arena_player *players[BOT_MAX_SEATS];
};

static bot_status join(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    struct hosted_game *hosted = user;
    bot_status status = host_join(hosted->host, options, connector, error);
    if (status == BOT_OK) {
        hosted->players[seat] = ((const struct seat *)connector->user)->player;
    }
    return status;
}

static bot_status add_opponent(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error)
{
    struct hosted_game *hosted = user;
    struct arena_error fault;
    hosted->players[seat] =
        arena_join_opponent(hosted->host->game, opponent, (enum arena_team)team, &fault);
    return hosted->players[seat] ? BOT_OK : host_fail(&fault, error);
}

static bot_status begin(void *user, bot_error *error)
{
    (void)error;
    arena_start(((struct hosted_game *)user)->host->game);
    return BOT_OK;
}

static bot_status standing_of(void *user, size_t seat, bot_standing *standing, bot_error *error)
{
    (void)error;
    const struct hosted_game *hosted = user;
    const struct arena_player *player = hosted->players[seat];
    *standing =
        (bot_standing){(bot_result)player->result, arena_deciding_score(hosted->host->game, player),
                       player->kills, player->deaths};
    return BOT_OK;
}

static void reseed(void *user, uint64_t seed)
{
    arena_reseed(((struct hosted_game *)user)->host->game, seed);
}

static void close_game(void *user)
{
    struct hosted_game *hosted = user;
    host_destroy(hosted->host);
    free(hosted);
}

bot_status arena_game_open(const char *place, const bot_join_options *options, bot_game_host *host,
                           bot_error *error)
{
    struct hosted_game *hosted = calloc(1, sizeof *hosted);
    if (!hosted) {
        return out_of_memory(error);
    }
    bot_status status = host_create(place, &options->game, &hosted->host, error);
    if (status != BOT_OK) {
        free(hosted);
        return status;
    }
    *host = (bot_game_host){join, add_opponent, begin, standing_of, close_game, hosted, reseed};
    return BOT_OK;
}

bot_status arena_list_files(const char *place, file_visitor *visit, void *user, bot_error *error)
{
    return arena_map_is_built_in(place) || access(place, F_OK) != 0 ? BOT_OK
                                                                    : visit(place, user, error);
}
