// A connector around another, which joins again when that one loses its server.
#include "bot/errors.h"
#include "connectors/pace.h"
#include "connectors/schemes.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PAUSE FSM_MS(250) // before each attempt
#define GAP FSM_MS(50)    // of game time, from the last tick before a loss to the first after it

struct reconnector {
    const struct scheme *scheme;
    char *place, *name, *password, *opponents; ///< Copies, which the options point to.
    bot_join_options caller;                   ///< For its callbacks.
    bot_join_options options;                  ///< The seats', which ask us whether to wait on.
    bot_connector seat;
    bot_error loss;    ///< Why the seat has failed, if it has.
    fsm_time deadline; ///< Zero unless a seat is being sought.

    fsm_time time, time_shift; ///< As last told, and what is added to the seat's own.
    uint32_t round, round_shift;
};

/// All that lies with the server or the network may be otherwise in a moment.
static bool is_temporary(bot_status status)
{
    return status == BOT_ERROR_CLOSED || status == BOT_ERROR_TIMEOUT ||
           status == BOT_ERROR_PROTOCOL || status == BOT_ERROR_REFUSED ||
           status == BOT_ERROR_NOT_FOUND || status == BOT_ERROR_SYSTEM;
}

static bool is_cancelled(void *user)
{
    const struct reconnector *reconnector = user;
    return wait_is_cancelled(&reconnector->caller) ||
           (reconnector->deadline && clock_now() >= reconnector->deadline);
}

static void notify(const struct reconnector *reconnector, const char *line)
{
    if (reconnector->caller.notice) {
        reconnector->caller.notice(line, reconnector->caller.user);
    }
}

/// False if it was called off.
static bool pause_briefly(struct reconnector *reconnector)
{
    for (fsm_time end = clock_now() + PAUSE; !is_cancelled(reconnector);) {
        if (clock_now() >= end) {
            return true;
        }
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return false;
}

/// The lost seat is closed only once a new one has its first tick, since the bot's view points into
/// the old level until then. That tick may wait for other bots, so no deadline holds for it.
static bot_status try_again(struct reconnector *reconnector, bot_observation *observation,
                            bot_error *error)
{
    bot_connector seat;
    bot_status status =
        reconnector->scheme->open(reconnector->place, &reconnector->options, &seat, error);
    if (status != BOT_OK) {
        return status;
    }
    fsm_time deadline = reconnector->deadline;
    reconnector->deadline = 0;
    *observation = (bot_observation){0};
    status = seat.sense(seat.user, observation, error);
    if (status != BOT_OK) {
        reconnector->deadline = deadline;
        seat.close(seat.user);
        return status;
    }
    notify(reconnector, "joined again");
    reconnector->seat.close(reconnector->seat.user);
    reconnector->seat = seat;
    reconnector->loss.status = BOT_OK;
    observation->missed_ticks = 0; // The outage is cut out of the bot's game, ticks and all.
    reconnector->time_shift = reconnector->time + GAP - observation->time;
    reconnector->round_shift = reconnector->round + 1 - observation->round;
    return BOT_OK;
}

static bot_status rejoin(struct reconnector *reconnector, bot_observation *observation,
                         bot_error *error)
{
    double seconds = fsm_time_seconds(reconnector->options.reconnect);
    bot_error notice;
    bot_fail(&notice, reconnector->loss.status, "%s; trying to join again for %g s",
             reconnector->loss.message, seconds);
    notify(reconnector, notice.message);

    reconnector->deadline = clock_now() + reconnector->options.reconnect;
    bot_error last_failure = {BOT_ERROR_TIMEOUT, "no answer"};
    while (is_temporary(last_failure.status) && pause_briefly(reconnector)) {
        bot_error attempt;
        bot_status status = try_again(reconnector, observation, &attempt);
        if (status == BOT_OK) {
            return BOT_OK;
        }
        last_failure = status == BOT_ERROR_CANCELLED ? last_failure : attempt;
    }
    if (wait_is_cancelled(&reconnector->caller)) {
        return bot_fail(error, BOT_ERROR_CANCELLED, "stopped trying to join again");
    }
    return is_temporary(last_failure.status)
               ? bot_fail(error, reconnector->loss.status,
                          "%s; could not join again within %g s: %s", reconnector->loss.message,
                          seconds, last_failure.message)
               : bot_fail(error, last_failure.status, "%s; cannot join again: %s",
                          reconnector->loss.message, last_failure.message);
}

static bot_status pass_loss_on(const struct reconnector *reconnector, bot_error *error)
{
    return bot_fail(error, reconnector->loss.status, "%s", reconnector->loss.message);
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct reconnector *reconnector = user;
    if (reconnector->loss.status == BOT_OK) {
        reconnector->loss.status =
            reconnector->seat.sense(reconnector->seat.user, observation, &reconnector->loss);
    }
    bot_status status = reconnector->loss.status == BOT_OK ? BOT_OK
                        : is_temporary(reconnector->loss.status)
                            ? rejoin(reconnector, observation, error)
                            : pass_loss_on(reconnector, error);
    if (status == BOT_OK) {
        reconnector->time = observation->time += reconnector->time_shift;
        reconnector->round = observation->round += reconnector->round_shift;
    }
    return status;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    struct reconnector *reconnector = user;
    bot_status status = reconnector->seat.act(reconnector->seat.user, command, &reconnector->loss);
    reconnector->loss.status = status;
    return status == BOT_OK || is_temporary(status) ? BOT_OK : pass_loss_on(reconnector, error);
}

static void leave(void *user)
{
    struct reconnector *reconnector = user;
    if (reconnector->seat.close) {
        reconnector->seat.close(reconnector->seat.user);
    }
    free(reconnector->place);
    free(reconnector->name);
    free(reconnector->password);
    free(reconnector->opponents);
    free(reconnector);
}

/// Points `text` at a copy of itself, unless it is NULL. False if memory is short.
static bool copy_text(const char **text, char **copy)
{
    return !*text || (*text = *copy = strdup(*text));
}

bot_status reconnector_open(const struct scheme *scheme, const char *place,
                            const bot_join_options *options, bot_connector *connector,
                            bot_error *error)
{
    struct reconnector *reconnector = calloc(1, sizeof *reconnector);
    if (!reconnector) {
        return out_of_memory(error);
    }
    reconnector->scheme = scheme;
    reconnector->caller = reconnector->options = *options;
    reconnector->options.cancelled = is_cancelled;
    reconnector->options.notice = NULL;
    reconnector->options.user = reconnector;
    bool is_copied = copy_text(&place, &reconnector->place) &&
                     copy_text(&reconnector->options.name, &reconnector->name) &&
                     copy_text(&reconnector->options.password, &reconnector->password) &&
                     copy_text(&reconnector->options.game.opponents, &reconnector->opponents);
    bot_connector seat;
    bot_status status =
        is_copied ? scheme->open(place, &reconnector->options, &seat, error) : out_of_memory(error);
    if (status != BOT_OK) {
        leave(reconnector);
        return status;
    }
    reconnector->seat = seat;
    *connector = (bot_connector){seat.game, sense, act, leave, reconnector};
    return BOT_OK;
}
