#include "connectors/arena/session.h"

#include "bot/errors.h"
#include "os/clock.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#define LONGEST_NAP FSM_MS(100)
#define MOST_ARREARS FSM_MS(100) // A clock further behind than this does not race to catch up.

struct guest {
    struct seat *seat;
    char token[SESSION_TOKEN_SIZE];
    fsm_time heard_at; ///< While it waits for a tick, the end of that wait.
    bool late;         ///< It outlasted the others' patience, and has not answered since.
};

struct session {
    struct host *host;
    bot_server_options options;
    pthread_t timekeeper;

    pthread_mutex_t lock;  ///< Over the host and all below.
    pthread_cond_t news;   ///< For guests: a tick, the start or the stop.
    pthread_cond_t alarm;  ///< For the timekeeper: the start or the stop.
    fsm_time answered_at;  ///< Lockstep: when the present tick got its first answer.
    fsm_time next_tick_at; ///< Real time.
    bool stopping;
    void (*bell)(void *user);
    void *bell_user;
    struct guest guests[ARENA_MAX_PLAYERS];
    int guest_count;
};

static void notify(const struct session *session, const struct guest *guest, const char *news)
{
    if (session->options.notice) {
        char line[BOT_TEXT_SIZE];
        snprintf(line, sizeof line, "%s %s", guest->seat->player->name, news);
        session->options.notice(line, session->options.user);
    }
}

static bool is_lockstep(const struct session *session)
{
    return session->options.game.speed == 0;
}

static bool is_running(const struct session *session)
{
    return session->host->game->started && !session->host->game->over;
}

static fsm_time tick_interval(const struct session *session)
{
    return FSM_SECONDS(1 / (ARENA_TICKS_PER_SECOND * session->options.game.speed));
}

static void spread_news(struct session *session)
{
    pthread_cond_broadcast(&session->news);
    if (session->bell) {
        session->bell(session->bell_user);
    }
}

static void tick(struct session *session)
{
    host_tick(session->host);
    spread_news(session);
}

/// Whether, in lockstep, some bot has answered and now waits for the rest.
static bool is_held_up(const struct session *session)
{
    return is_lockstep(session) && is_running(session) && session->host->acted_count > 0;
}

static void tick_if_all_answered(struct session *session)
{
    for (int i = 0; i < session->guest_count; i++) {
        if (!session->guests[i].seat->acted && !session->guests[i].late) {
            return;
        }
    }
    if (is_held_up(session)) {
        tick(session);
    }
}

static void dismiss(struct session *session, struct guest *guest, const char *news)
{
    notify(session, guest, news);
    seat_leave(guest->seat);
    *guest = session->guests[--session->guest_count];
    tick_if_all_answered(session);
}

// Each of the timekeeper's duties does what is due, and returns when it next needs attention.

static fsm_time drop_the_silent(struct session *session, fsm_time now)
{
    for (int i = session->guest_count - 1; i >= 0; i--) {
        if (now - session->guests[i].heard_at >= session->options.drop_after) {
            dismiss(session, &session->guests[i], "fell silent and was dropped");
        }
    }
    return now + LONGEST_NAP;
}

static fsm_time pass_over_the_late(struct session *session, fsm_time now)
{
    fsm_time waited = is_held_up(session) ? now - session->answered_at : 0;
    if (waited < session->options.patience) {
        fsm_time left = session->options.patience - waited;
        return now + (left < LONGEST_NAP ? left : LONGEST_NAP);
    }
    for (int i = 0; i < session->guest_count; i++) {
        session->guests[i].late = !session->guests[i].seat->acted;
    }
    tick(session);
    return now;
}

static fsm_time tick_on_time(struct session *session, fsm_time now)
{
    if (!is_running(session)) {
        return now + LONGEST_NAP;
    }
    if (now >= session->next_tick_at) {
        tick(session);
        fsm_time due = now - session->next_tick_at > MOST_ARREARS ? now : session->next_tick_at;
        session->next_tick_at = due + tick_interval(session);
    }
    return session->next_tick_at;
}

static void *keep_time(void *user)
{
    struct session *session = user;
    pthread_mutex_lock(&session->lock);
    while (!session->stopping) {
        fsm_time now = clock_now();
        fsm_time roll_call = drop_the_silent(session, now);
        fsm_time next = (is_lockstep(session) ? pass_over_the_late : tick_on_time)(session, now);
        clock_wait_until(&session->alarm, &session->lock, next < roll_call ? next : roll_call);
    }
    pthread_mutex_unlock(&session->lock);
    return NULL;
}

static bot_status check_options(const struct host *host, const bot_server_options *options,
                                bot_error *error)
{
    int free_seats = ARENA_MAX_PLAYERS - host->game->player_count;
    double speed = options->game.speed;
    if (speed != 0 && !(speed >= 1.0 / SESSION_MAX_SPEED && speed <= SESSION_MAX_SPEED)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the speed must be from 1/%d to %d, or 0 for lockstep", SESSION_MAX_SPEED,
                        SESSION_MAX_SPEED);
    }
    if (options->wait_for < 0 || options->wait_for > free_seats) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "cannot wait for %d bots: there are %d seats",
                        options->wait_for, free_seats);
    }
    if (options->patience < 0 || options->drop_after < 0) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a server cannot wait for a negative time");
    }
    return BOT_OK;
}

static bot_server_options with_defaults(bot_server_options options)
{
    options.wait_for = options.wait_for ? options.wait_for : 1;
    options.patience = options.patience ? options.patience : FSM_SECONDS(1);
    options.drop_after = options.drop_after ? options.drop_after : FSM_SECONDS(60);
    options.address = options.password = options.game.opponents = NULL;
    return options;
}

static void free_session(struct session *session)
{
    pthread_cond_destroy(&session->alarm);
    pthread_cond_destroy(&session->news);
    pthread_mutex_destroy(&session->lock);
    free(session);
}

bot_status session_create(struct host *host, const bot_server_options *options,
                          struct session **session, bot_error *error)
{
    bot_status status = check_options(host, options, error);
    if (status != BOT_OK) {
        return status;
    }
    struct session *made = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory(error);
    }
    made->host = host;
    made->options = with_defaults(*options);
    pthread_mutex_init(&made->lock, NULL);
    clock_init_condition(&made->news);
    clock_init_condition(&made->alarm);
    int fault = pthread_create(&made->timekeeper, NULL, keep_time, made);
    if (fault) {
        free_session(made);
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot start a thread: %s", strerror(fault));
    }
    *session = made;
    return BOT_OK;
}

void session_stop(struct session *session)
{
    pthread_mutex_lock(&session->lock);
    session->stopping = true;
    spread_news(session);
    pthread_cond_signal(&session->alarm);
    pthread_mutex_unlock(&session->lock);
}

void session_destroy(struct session *session)
{
    if (!session) {
        return;
    }
    session_stop(session);
    pthread_join(session->timekeeper, NULL);
    for (int i = 0; i < session->guest_count; i++) {
        seat_leave(session->guests[i].seat);
    }
    free_session(session);
}

const bot_server_options *session_options(const struct session *session)
{
    return &session->options;
}

const struct arena_level *session_level(const struct session *session)
{
    return &session->host->level;
}

struct session_status session_status(struct session *session)
{
    pthread_mutex_lock(&session->lock);
    const struct arena *game = session->host->game;
    struct session_status status = {
        .tick = game->tick,
        .players = game->player_count,
        .awaited = game->started ? 0 : session->options.wait_for - session->guest_count,
        .lockstep = is_lockstep(session),
        .over = game->over,
    };
    pthread_mutex_unlock(&session->lock);
    return status;
}

void session_set_bell(struct session *session, void (*bell)(void *user), void *user)
{
    pthread_mutex_lock(&session->lock);
    session->bell = bell;
    session->bell_user = user;
    pthread_mutex_unlock(&session->lock);
}

void session_read(struct session *session, void (*reader)(void *user), void *user)
{
    pthread_mutex_lock(&session->lock);
    reader(user);
    pthread_mutex_unlock(&session->lock);
}

static bot_status make_token(char token[SESSION_TOKEN_SIZE], bot_error *error)
{
    unsigned char bytes[SESSION_TOKEN_SIZE / 2];
    if (getentropy(bytes, sizeof bytes) != 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot draw a token: %s", strerror(errno));
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        snprintf(token + 2 * i, 3, "%02x", bytes[i]);
    }
    return BOT_OK;
}

/// Takes as long over a near miss as over a far one.
static bool is_same_token(const char *a, const char *b)
{
    int difference = 0;
    for (int i = 0; i < SESSION_TOKEN_SIZE; i++) {
        difference |= a[i] ^ b[i];
    }
    return difference == 0;
}

static bot_status refuse_if_stopping(const struct session *session, bot_error *error)
{
    return session->stopping ? bot_fail(error, BOT_ERROR_CLOSED, "the server is stopping") : BOT_OK;
}

/// Finds a guest, which thereby has been heard from. The pointer lasts while the lock is held.
static struct guest *hear_from(struct session *session, const char *token, bot_status *status,
                               bot_error *error)
{
    *status = refuse_if_stopping(session, error);
    if (*status != BOT_OK) {
        return NULL;
    }
    bool well_formed = strlen(token) == SESSION_TOKEN_SIZE - 1;
    for (int i = 0; well_formed && i < session->guest_count; i++) {
        if (is_same_token(session->guests[i].token, token)) {
            session->guests[i].heard_at = clock_now();
            return &session->guests[i];
        }
    }
    *status = bot_fail(error, BOT_ERROR_NOT_FOUND,
                       "no seat has this token; a bot that is silent for %g s loses its seat",
                       fsm_time_seconds(session->options.drop_after));
    return NULL;
}

static void admit(struct session *session, struct seat *seat, const char *token)
{
    struct guest *guest = &session->guests[session->guest_count++];
    *guest = (struct guest){.seat = seat, .heard_at = clock_now()};
    memcpy(guest->token, token, sizeof guest->token);
    notify(session, guest, "joined");
    if (!session->host->game->started && session->guest_count == session->options.wait_for) {
        arena_start(session->host->game);
        session->next_tick_at = clock_now() + (is_lockstep(session) ? 0 : tick_interval(session));
        spread_news(session);
        pthread_cond_signal(&session->alarm);
    }
}

bot_status session_join(struct session *session, const char *name, bot_team team,
                        char token[SESSION_TOKEN_SIZE], bot_error *error)
{
    bot_status status = make_token(token, error);
    struct seat *seat = NULL;
    pthread_mutex_lock(&session->lock);
    status = status == BOT_OK ? refuse_if_stopping(session, error) : status;
    status = status == BOT_OK ? seat_take(session->host, name, team, &seat, error) : status;
    if (status == BOT_OK) {
        admit(session, seat, token);
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

static bool has_tick_for(const struct session *session, const struct guest *guest)
{
    return session->host->game->over || (session->host->game->started && !guest->seat->acted);
}

static const char *awaited(const struct session *session)
{
    return !session->host->game->started ? "more bots to join"
           : is_lockstep(session)        ? "other bots to answer"
                                         : "the next tick";
}

bot_status session_sense(struct session *session, const char *token, fsm_time wait,
                         session_viewer *viewer, void *user, bot_error *error)
{
    fsm_time deadline = clock_now() + wait;
    bot_status status;
    struct guest *guest;
    pthread_mutex_lock(&session->lock);
    while ((guest = hear_from(session, token, &status, error)) && !has_tick_for(session, guest) &&
           guest->heard_at < deadline) {
        guest->heard_at = deadline;
        clock_wait_until(&session->news, &session->lock, deadline);
    }
    if (guest && has_tick_for(session, guest)) {
        bot_observation observation;
        seat_observe(guest->seat, SEAT_SEES_IN_LINE, &observation);
        viewer(&observation, guest->seat->shown.lost, user);
    } else if (guest) {
        status = bot_fail(error, BOT_ERROR_TIMEOUT, "%s", awaited(session));
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

bot_status session_act(struct session *session, const char *token, const bot_command *command,
                       bot_error *error)
{
    bot_status status;
    pthread_mutex_lock(&session->lock);
    struct guest *guest = hear_from(session, token, &status, error);
    // Before the start there is no tick to answer.
    if (guest && is_running(session)) {
        if (session->host->acted_count == 0) {
            session->answered_at = guest->heard_at;
        }
        guest->late = false;
        seat_act(guest->seat, command);
        tick_if_all_answered(session);
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

bot_status session_visit(struct session *session, const char *token,
                         void (*errand)(struct seat *seat, void *user), void *user,
                         bot_error *error)
{
    bot_status status;
    pthread_mutex_lock(&session->lock);
    struct guest *guest = hear_from(session, token, &status, error);
    if (guest) {
        errand(guest->seat, user);
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

bot_status session_leave(struct session *session, const char *token, bot_error *error)
{
    bot_status status;
    pthread_mutex_lock(&session->lock);
    struct guest *guest = hear_from(session, token, &status, error);
    if (guest) {
        dismiss(session, guest, "left");
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}
