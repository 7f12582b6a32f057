// A private game of 0 A.D. for two seats. Who plays is fixed when a map loads, so the game is not
// started until both are known.
#include "connectors/game_backend.h"

#include "bot/errors.h"
#include "connectors/zeroad/match.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct hall {
    bot_join_options options; ///< Of its strings only the log's path, which is ours, is used.
    char log_path[PATH_MAX];
    struct za_match match;
    int players[ZA_PLAYERS];    ///< By seat.
    bool has_unseated_opponent; ///< The options named one, which takes a side.
};

/// Red is player 1 and blue player 2. A seat without a team gets the first that is free.
static bot_status assign_player(struct hall *hall, size_t seat, bot_team team, bot_error *error)
{
    if (seat + hall->has_unseated_opponent >= ZA_PLAYERS) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "a game of 0 A.D. has only two sides");
    }
    int taken = seat ? hall->players[0] : 0;
    int player = team == BOT_TEAM_BLUE || (team != BOT_TEAM_RED && taken == 1) ? 2 : 1;
    if (player == taken) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "0 A.D. has one player to a side, and %s is taken", bot_team_name(team));
    }
    hall->players[seat] = player;
    return BOT_OK;
}

static bot_status join(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    struct hall *hall = user;
    bot_status status = assign_player(hall, seat, options->team, error);
    if (status == BOT_OK) {
        *connector = za_match_seat(&hall->match, hall->players[seat]);
    }
    return status;
}

static bot_status add_opponent(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error)
{
    struct hall *hall = user;
    bot_status status = assign_player(hall, seat, team, error);
    return status ? status : za_plan_set_opponent(&hall->match.plan, opponent, error);
}

static bot_status begin(void *user, bot_error *error)
{
    struct hall *hall = user;
    struct za_match *match = &hall->match;
    bool is_first_bot = match->seats[0].match, is_second_bot = match->seats[1].match;
    if (!is_first_bot && !is_second_bot) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "a game of 0 A.D. needs a bot on one side");
    }
    match->plan.player = is_first_bot ? 1 : 2;
    match->plan.rival = is_first_bot ? 2 : 1;
    if (is_first_bot && is_second_bot) {
        match->plan.opponent = ZA_OPPONENT_IDLE;
    }
    return za_match_start(match, &hall->options, error);
}

static bot_status standing_of(void *user, size_t seat, bot_standing *standing, bot_error *error)
{
    (void)error;
    const struct hall *hall = user;
    *standing = za_match_standing(&hall->match, hall->players[seat]);
    return BOT_OK;
}

static void close_hall(void *user)
{
    struct hall *hall = user;
    za_match_clear(&hall->match);
    free(hall);
}

bot_status zeroad_game_open(const char *place, const bot_join_options *options,
                            struct game_backend *backend, bot_error *error)
{
    const bot_game_options *game = &options->game;
    struct za_plan plan;
    bot_status status = za_plan_make(*place ? place : ZA_DEFAULT_SCENARIO, options, &plan, error);
    if (status) {
        return status;
    }
    if (game->log_path && strlen(game->log_path) >= PATH_MAX) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the log's path is too long");
    }
    struct hall *hall = calloc(1, sizeof *hall);
    if (!hall) {
        return out_of_memory(error);
    }
    hall->options = *options;
    if (game->log_path) {
        hall->options.game.log_path =
            memcpy(hall->log_path, game->log_path, strlen(game->log_path) + 1);
    }
    hall->match.plan = plan;
    hall->has_unseated_opponent = game->opponents && strcmp(game->opponents, "none") != 0;
    *backend =
        (struct game_backend){true, join, add_opponent, begin, standing_of, close_hall, hall};
    return BOT_OK;
}
