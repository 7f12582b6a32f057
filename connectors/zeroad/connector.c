// One bot in 0 A.D., with a match of its own.
#include "bot/errors.h"
#include "connectors/schemes.h"
#include "connectors/zeroad/match.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_PORT 6000

static void end_match(void *user)
{
    struct za_match *match = ((struct za_seat *)user)->match;
    za_match_clear(match);
    free(match);
}

/// Without an address it starts a private game.
static bot_status join(const struct address *address, const struct za_plan *plan,
                       const bot_join_options *options, bot_connector *connector, bot_error *error)
{
    struct za_match *match = calloc(1, sizeof *match);
    if (!match) {
        return out_of_memory(error);
    }
    match->plan = *plan;
    bot_connector seat = za_match_seat(match, plan->player);
    seat.close = end_match;
    bot_status status = address ? za_match_enter(match, address, options, error)
                                : za_match_start(match, options, error);
    if (status) {
        end_match(seat.user);
        return status;
    }
    *connector = seat;
    return BOT_OK;
}

bot_status zeroad_scheme_start(const char *place, const bot_join_options *options,
                               bot_connector *connector, bot_error *error)
{
    struct za_plan plan;
    bot_status status = za_plan_make(*place ? place : ZA_DEFAULT_SCENARIO, options, &plan, error);
    return status ? status : join(NULL, &plan, options, connector, error);
}

/// Whoever resets a running game chooses its opponent, but nothing else about it.
static bot_status check_guest(const char *host, const struct za_plan *plan, bot_game_options game,
                              bot_error *error)
{
    if (*plan->name && !plan->scenario) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "a running 0 A.D. dies of a map that it lacks, so it is reset only "
                        "to " ZA_SCENARIO_NAMES ", not to \"%s\"",
                        plan->name);
    }
    if (plan->scenario && plan->opponent == ZA_OPPONENT_PETRA) {
        return bot_fail(
            error, BOT_ERROR_UNSUPPORTED,
            "Petra cannot play a scenario that is laid out in a running game; use zeroad:%s",
            plan->name);
    }
    game.mode = BOT_MODE_DEATHMATCH;
    game.opponents = plan->scenario ? NULL : game.opponents;
    return join_options_check_guest(&game, host, error);
}

bot_status zeroad_scheme_join(const char *place, const bot_join_options *options,
                              bot_connector *connector, bot_error *error)
{
    struct address address;
    struct za_plan plan;
    char host[2 * sizeof address.host]; // Cut short, it is still too long to pass for an address.
    size_t length = strcspn(place, "/");
    bot_text_copy(host, length < sizeof host ? length + 1 : sizeof host, place);
    const char *scenario = place + length + (place[length] == '/');
    bot_status status = address_parse(host, DEFAULT_PORT, &address, error);
    status = status ? status : za_plan_make(scenario, options, &plan, error);
    status = status ? status : check_guest(host, &plan, options->game, error);
    return status ? status : join(&address, &plan, options, connector, error);
}
