// A connector around another, which joins again when that one loses its server.
#include "bot/errors.h"
#include "connectors/pace.h"
#include "connectors/schemes.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PAUSE FSM_MS(250) // before each attempt
#define GAP FSM_MS(50)    // of game time, from the last tick before a loss to the first after it

struct tether {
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
static bool may_pass(bot_status status)
{
    return status == BOT_ERROR_CLOSED || status == BOT_ERROR_TIMEOUT ||
           status == BOT_ERROR_PROTOCOL || status == BOT_ERROR_REFUSED ||
           status == BOT_ERROR_NOT_FOUND || status == BOT_ERROR_SYSTEM;
}

static bool is_called_off(void *user)
{
    const struct tether *tether = user;
    return wait_is_cancelled(&tether->caller) ||
           (tether->deadline && clock_now() >= tether->deadline);
}

static void notify(const struct tether *tether, const char *line)
{
    if (tether->caller.notice) {
        tether->caller.notice(line, tether->caller.user);
    }
}

/// False if it was called off.
static bool pause_briefly(struct tether *tether)
{
    for (fsm_time end = clock_now() + PAUSE; !is_called_off(tether);) {
        if (clock_now() >= end) {
            return true;
        }
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return false;
}

/// The lost seat is closed only once a new one has its first tick, since the bot's view points into
/// the old level until then. That tick may wait for other bots, so no deadline holds for it.
static bot_status try_again(struct tether *tether, bot_observation *observation, bot_error *error)
{
    bot_connector seat;
    bot_status status = tether->scheme->open(tether->place, &tether->options, &seat, error);
    if (status != BOT_OK) {
        return status;
    }
    fsm_time deadline = tether->deadline;
    tether->deadline = 0;
    *observation = (bot_observation){0};
    status = seat.sense(seat.user, observation, error);
    if (status != BOT_OK) {
        tether->deadline = deadline;
        seat.close(seat.user);
        return status;
    }
    notify(tether, "joined again");
    tether->seat.close(tether->seat.user);
    tether->seat = seat;
    tether->loss.status = BOT_OK;
    observation->missed_ticks = 0; // The outage is cut out of the bot's game, ticks and all.
    tether->time_shift = tether->time + GAP - observation->time;
    tether->round_shift = tether->round + 1 - observation->round;
    return BOT_OK;
}

static bot_status rejoin(struct tether *tether, bot_observation *observation, bot_error *error)
{
    double seconds = fsm_time_seconds(tether->options.reconnect);
    bot_error news;
    bot_fail(&news, tether->loss.status, "%s; trying to join again for %g s", tether->loss.message,
             seconds);
    notify(tether, news.message);

    tether->deadline = clock_now() + tether->options.reconnect;
    bot_error obstacle = {BOT_ERROR_TIMEOUT, "no answer"};
    while (may_pass(obstacle.status) && pause_briefly(tether)) {
        bot_error attempt;
        bot_status status = try_again(tether, observation, &attempt);
        if (status == BOT_OK) {
            return BOT_OK;
        }
        obstacle = status == BOT_ERROR_CANCELLED ? obstacle : attempt;
    }
    if (wait_is_cancelled(&tether->caller)) {
        return bot_fail(error, BOT_ERROR_CANCELLED, "stopped trying to join again");
    }
    return may_pass(obstacle.status)
               ? bot_fail(error, tether->loss.status, "%s; could not join again within %g s: %s",
                          tether->loss.message, seconds, obstacle.message)
               : bot_fail(error, obstacle.status, "%s; cannot join again: %s", tether->loss.message,
                          obstacle.message);
}

static bot_status pass_loss_on(const struct tether *tether, bot_error *error)
{
    return bot_fail(error, tether->loss.status, "%s", tether->loss.message);
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct tether *tether = user;
    if (tether->loss.status == BOT_OK) {
        tether->loss.status = tether->seat.sense(tether->seat.user, observation, &tether->loss);
    }
    bot_status status = tether->loss.status == BOT_OK   ? BOT_OK
                        : may_pass(tether->loss.status) ? rejoin(tether, observation, error)
                                                        : pass_loss_on(tether, error);
    if (status == BOT_OK) {
        tether->time = observation->time += tether->time_shift;
        tether->round = observation->round += tether->round_shift;
    }
    return status;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    struct tether *tether = user;
    bot_status status = tether->seat.act(tether->seat.user, command, &tether->loss);
    tether->loss.status = status;
    return status == BOT_OK || may_pass(status) ? BOT_OK : pass_loss_on(tether, error);
}

static void leave(void *user)
{
    struct tether *tether = user;
    if (tether->seat.close) {
        tether->seat.close(tether->seat.user);
    }
    free(tether->place);
    free(tether->name);
    free(tether->password);
    free(tether->opponents);
    free(tether);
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
    struct tether *tether = calloc(1, sizeof *tether);
    if (!tether) {
        return out_of_memory(error);
    }
    tether->scheme = scheme;
    tether->caller = tether->options = *options;
    tether->options.cancelled = is_called_off;
    tether->options.notice = NULL;
    tether->options.user = tether;
    bool is_copied = copy_text(&place, &tether->place) &&
                     copy_text(&tether->options.name, &tether->name) &&
                     copy_text(&tether->options.password, &tether->password) &&
                     copy_text(&tether->options.game.opponents, &tether->opponents);
    bot_connector seat;
    bot_status status =
        is_copied ? scheme->open(place, &tether->options, &seat, error) : out_of_memory(error);
    if (status != BOT_OK) {
        leave(tether);
        return status;
    }
    tether->seat = seat;
    *connector = (bot_connector){seat.game, sense, act, leave, tether};
    return BOT_OK;
}
