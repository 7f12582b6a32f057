// Keeping a served arena's time: admitting clients, waiting for them and dropping the silent.
#include "connectors/arena/network_session.h"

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

struct client {
    struct seat *seat;
    struct seat_referee *referee;
    char token[SESSION_TOKEN_SIZE];
    fsm_time heard_at; ///< While it waits for a tick, the end of that wait.
    bool late;         ///< It outlasted the others' patience, and has not answered since.
};

struct session {
    struct host *host;
    bot_server_options options;
    pthread_t timekeeper;

    pthread_mutex_t lock;         ///< Over the host and all below.
    pthread_cond_t changed;       ///< For clients: a tick, the start or the stop.
    pthread_cond_t clock_changed; ///< For the timekeeper: the start or the stop.
    fsm_time answered_at;         ///< Lockstep: when the present tick got its first answer.
    fsm_time next_tick_at;        ///< Real time.
    bool stopping;
    void (*on_change)(void *user);
    void *on_change_user;
    struct client clients[ARENA_MAX_PLAYERS];
    int client_count;
};

static void notify(const struct session *session, const struct client *client, const char *what)
{
    if (session->options.notice) {
        char line[BOT_TEXT_SIZE];
        snprintf(line, sizeof line, "%s %s", client->seat->player->name, what);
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

static void announce_change(struct session *session)
{
    pthread_cond_broadcast(&session->changed);
    if (session->on_change) {
        session->on_change(session->on_change_user);
    }
}

static void tick(struct session *session)
{
    for (int i = 0; i < session->client_count; i++) {
        seat_referee_end_tick(session->clients[i].referee);
    }
    host_tick(session->host);
    announce_change(session);
}

/// Whether, in lockstep, some bot has answered and now waits for the rest.
static bool is_held_up(const struct session *session)
{
    return is_lockstep(session) && is_running(session) && session->host->acted_count > 0;
}

static void tick_if_all_answered(struct session *session)
{
    for (int i = 0; i < session->client_count; i++) {
        if (!session->clients[i].seat->acted && !session->clients[i].late) {
            return;
        }
    }
    if (is_held_up(session)) {
        tick(session);
    }
}

static void remove_client(struct session *session, struct client *client, const char *what)
{
    notify(session, client, what);
    seat_referee_destroy(client->referee);
    seat_leave(client->seat);
    *client = session->clients[--session->client_count];
    tick_if_all_answered(session);
}

// Each of the timekeeper's duties does what is due, and returns when it next needs attention.

static fsm_time drop_the_silent(struct session *session, fsm_time now)
{
    for (int i = session->client_count - 1; i >= 0; i--) {
        if (now - session->clients[i].heard_at >= session->options.drop_after) {
            remove_client(session, &session->clients[i], "fell silent and was dropped");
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
    for (int i = 0; i < session->client_count; i++) {
        session->clients[i].late = !session->clients[i].seat->acted;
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
        fsm_time next_check = drop_the_silent(session, now);
        fsm_time next = (is_lockstep(session) ? pass_over_the_late : tick_on_time)(session, now);
        clock_wait_until(&session->clock_changed, &session->lock,
                         next < next_check ? next : next_check);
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
    pthread_cond_destroy(&session->clock_changed);
    pthread_cond_destroy(&session->changed);
    pthread_mutex_destroy(&session->lock);
    free(session);
}

bot_status session_create(struct host *host, const bot_server_options *options,
                          struct session **session, bot_error *error)
{
    bot_server_options settled = with_defaults(*options);
    bot_status status = check_options(host, options, error);
    status = status == BOT_OK ? seat_referee_settle_limits(&settled, error) : status;
    if (status != BOT_OK) {
        return status;
    }
    struct session *made = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory(error);
    }
    made->host = host;
    made->options = settled;
    pthread_mutex_init(&made->lock, NULL);
    clock_init_condition(&made->changed);
    clock_init_condition(&made->clock_changed);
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
    announce_change(session);
    pthread_cond_signal(&session->clock_changed);
    pthread_mutex_unlock(&session->lock);
}

void session_destroy(struct session *session)
{
    if (!session) {
        return;
    }
    session_stop(session);
    pthread_join(session->timekeeper, NULL);
    for (int i = 0; i < session->client_count; i++) {
        seat_referee_destroy(session->clients[i].referee);
        seat_leave(session->clients[i].seat);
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
        .awaited = game->started ? 0 : session->options.wait_for - session->client_count,
        .lockstep = is_lockstep(session),
        .over = game->over,
    };
    pthread_mutex_unlock(&session->lock);
    return status;
}

void session_on_change(struct session *session, void (*on_change)(void *user), void *user)
{
    pthread_mutex_lock(&session->lock);
    session->on_change = on_change;
    session->on_change_user = user;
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

/// Finds a client, and notes that it has been heard from. The pointer lasts while the lock is held.
static struct client *find_client(struct session *session, const char *token, bot_status *status,
                                  bot_error *error)
{
    *status = refuse_if_stopping(session, error);
    if (*status != BOT_OK) {
        return NULL;
    }
    bool well_formed = strlen(token) == SESSION_TOKEN_SIZE - 1;
    for (int i = 0; well_formed && i < session->client_count; i++) {
        if (is_same_token(session->clients[i].token, token)) {
            session->clients[i].heard_at = clock_now();
            return &session->clients[i];
        }
    }
    *status = bot_fail(error, BOT_ERROR_NOT_FOUND,
                       "no seat has this token; a bot that is silent for %g s loses its seat",
                       fsm_time_seconds(session->options.drop_after));
    return NULL;
}

static bot_status admit(struct session *session, struct seat *seat, const char *token,
                        bot_error *error)
{
    struct seat_referee *referee = seat_referee_create(seat, &session->options);
    if (!referee) {
        seat_leave(seat);
        return out_of_memory(error);
    }
    struct client *client = &session->clients[session->client_count++];
    *client = (struct client){.seat = seat, .referee = referee, .heard_at = clock_now()};
    memcpy(client->token, token, sizeof client->token);
    notify(session, client, "joined");
    if (!session->host->game->started && session->client_count == session->options.wait_for) {
        arena_start(session->host->game);
        session->next_tick_at = clock_now() + (is_lockstep(session) ? 0 : tick_interval(session));
        announce_change(session);
        pthread_cond_signal(&session->clock_changed);
    }
    return BOT_OK;
}

bot_status session_join(struct session *session, const char *name, bot_team team,
                        char token[SESSION_TOKEN_SIZE], bot_error *error)
{
    bot_status status = make_token(token, error);
    struct seat *seat = NULL;
    pthread_mutex_lock(&session->lock);
    status = status == BOT_OK ? refuse_if_stopping(session, error) : status;
    status = status == BOT_OK ? seat_take(session->host, name, team, &seat, error) : status;
    status = status == BOT_OK ? admit(session, seat, token, error) : status;
    pthread_mutex_unlock(&session->lock);
    return status;
}

static bool has_tick_for(const struct session *session, const struct client *client)
{
    return session->host->game->over || (session->host->game->started && !client->seat->acted);
}

static const char *awaited(const struct session *session)
{
    return !session->host->game->started ? "more bots to join"
           : is_lockstep(session)        ? "other bots to answer"
                                         : "the next tick";
}

static bot_status show_tick(const struct client *client, session_viewer *viewer, void *user,
                            bot_error *error)
{
    struct briefing briefing;
    if (!seat_referee_brief(client->referee, &briefing)) {
        return out_of_memory(error);
    }
    viewer(&briefing, user);
    return BOT_OK;
}

bot_status session_sense(struct session *session, const char *token, fsm_time wait,
                         session_viewer *viewer, void *user, bot_error *error)
{
    fsm_time deadline = clock_now() + wait;
    bot_status status;
    struct client *client;
    pthread_mutex_lock(&session->lock);
    while ((client = find_client(session, token, &status, error)) &&
           !has_tick_for(session, client) && client->heard_at < deadline) {
        client->heard_at = deadline;
        clock_wait_until(&session->changed, &session->lock, deadline);
    }
    if (client && has_tick_for(session, client)) {
        status = show_tick(client, viewer, user, error);
    } else if (client) {
        status = bot_fail(error, BOT_ERROR_TIMEOUT, "%s", awaited(session));
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

bot_status session_preview(struct session *session, const char *token, session_viewer *viewer,
                           void *user, bot_error *error)
{
    bot_status status;
    pthread_mutex_lock(&session->lock);
    struct client *client = find_client(session, token, &status, error);
    if (client && !session->host->game->started) {
        arena_spawn(session->host->game, client->seat->player);
        status = show_tick(client, viewer, user, error);
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

bot_status session_act(struct session *session, const char *token, const bot_command *command,
                       bot_error *error)
{
    bot_status status;
    pthread_mutex_lock(&session->lock);
    struct client *client = find_client(session, token, &status, error);
    // Before the start there is no tick to answer.
    if (client && is_running(session)) {
        if (session->host->acted_count == 0) {
            session->answered_at = client->heard_at;
        }
        client->late = false;
        seat_referee_act(client->referee, command);
        tick_if_all_answered(session);
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

bot_status session_with_seat(struct session *session, const char *token,
                             void (*action)(struct seat *seat, void *user), void *user,
                             bot_error *error)
{
    bot_status status;
    pthread_mutex_lock(&session->lock);
    struct client *client = find_client(session, token, &status, error);
    if (client) {
        action(client->seat, user);
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

bot_status session_leave(struct session *session, const char *token, bot_error *error)
{
    bot_status status;
    pthread_mutex_lock(&session->lock);
    struct client *client = find_client(session, token, &status, error);
    if (client) {
        remove_client(session, client, "left");
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}
