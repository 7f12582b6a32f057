// A bot's seat in OpenArena. The way in is client, stream, match, observe; the way out is controls
// and requests, then client.
#include "connectors/openarena/connector.h"

#include "connectors/openarena/controls.h"
#include "connectors/openarena/observe.h"
#include "connectors/openarena/requests.h"
#include "connectors/schemes.h"
#include "connectors/system/wait.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_PORT 27960

#define POLL_INTERVAL FSM_MS(50)

/// While there is no tick to answer, the last packet is repeated so often.
#define REPEAT_INTERVAL FSM_MS(100)

/// Catching up stops after so many datagrams, lest a fast server keep the bot from ever acting.
#define MAX_BACKLOG 1024

/// A thread that answers the server until the game begins, since one that is not answered drops us.
/// While it runs, the rest of the seat is its own.
struct stand_in {
    pthread_t thread;
    bool is_running;
    atomic_bool is_relieved;
    bot_error error;
};

struct seat {
    bot_join_options options;   ///< Its strings are not ours, and are not used after joining.
    struct oa_server *server;   ///< If it is a private one.
    struct oa_fixture *fixture; ///< If that is shared, and so not ours to stop.
    uint32_t early_round;       ///< The one in which we wait for the fixture to begin, or 0.
    struct stand_in stand_in;
    struct oa_client client;
    struct oa_match match;
    struct oa_requests requests;
    struct oa_move move; ///< The last one sent.
    struct oa_scene scene;
    bot_self self;
};

static bot_status send_move(struct seat *seat, bot_error *error)
{
    return oa_client_send(&seat->client, &seat->move, error);
}

static bool is_early(const struct seat *seat)
{
    return seat->early_round && seat->match.round == seat->early_round;
}

static bot_status receive(struct seat *seat, fsm_time patience, bool *heard, bot_error *error)
{
    struct oa_news news;
    bot_status status = oa_client_receive(&seat->client, patience, heard, &news, error);
    status = status ? status : oa_match_follow(&seat->match, &news, error);
    if (is_early(seat)) {
        oa_match_mark_shown(&seat->match); // What happens before the game is not for the bot.
    }
    if (!status && news.gamestate) {
        // A move enters the level. One stamped with the old level's time would freeze us there.
        seat->move = (struct oa_move){0};
        status = send_move(seat, error);
    }
    return status;
}

static fsm_time time_played(const struct seat *seat)
{
    return seat->fixture ? FSM_MS(1) * seat->match.snapshot.time - seat->fixture->began_at
                         : seat->match.time;
}

static bool is_out_of_time(const struct seat *seat)
{
    return seat->fixture && !is_early(seat) && seat->fixture->time_limit &&
           time_played(seat) >= seat->fixture->time_limit;
}

/// The last scores come with the intermission, a second after the match is decided.
static bool is_over(const struct seat *seat)
{
    return is_out_of_time(seat) ||
           (seat->server && seat->match.snapshot.player.body == OA_BODY_INTERMISSION);
}

static bot_status catch_up(struct seat *seat, bot_error *error)
{
    bot_status status = BOT_OK;
    bool heard = true;
    for (int count = 0; !status && heard && count < MAX_BACKLOG && !is_over(seat); count++) {
        status = receive(seat, 0, &heard, error);
    }
    return status;
}

/// Returns once the match has a snapshot that the bot has not seen, and there is none newer.
static bot_status await_tick(struct seat *seat, bot_error *error)
{
    fsm_time deadline = wait_clock() + seat->options.timeout;
    bot_status status = catch_up(seat, error);
    while (!status && !seat->match.fresh) {
        fsm_time now = wait_clock();
        if (wait_is_cancelled(&seat->options)) {
            return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for %s",
                            seat->client.udp.peer);
        }
        if (now >= deadline) {
            return bot_fail(error, BOT_ERROR_TIMEOUT, "%s has sent nothing of the game for %g s",
                            seat->client.udp.peer, fsm_time_seconds(seat->options.timeout));
        }
        if (now >= seat->client.sent_at + REPEAT_INTERVAL) {
            status = send_move(seat, error);
        }
        status = status ? status : receive(seat, POLL_INTERVAL, &(bool){0}, error);
        status = status ? status : catch_up(seat, error);
    }
    return status;
}

static void *stand_in(void *user)
{
    struct seat *seat = user;
    bot_error *error = &seat->stand_in.error;
    bot_status status = BOT_OK;
    while (!status && is_early(seat) && !seat->stand_in.is_relieved) {
        status = receive(seat, POLL_INTERVAL, &(bool){0}, error);
        status = status ? status : send_move(seat, error);
    }
    return NULL;
}

/// Takes the seat back, and tells how the stand-in fared.
static bot_status relieve(struct stand_in *stand_in, bot_error *error)
{
    if (stand_in->is_running) {
        stand_in->is_relieved = true;
        pthread_join(stand_in->thread, NULL);
        stand_in->is_running = false;
    }
    const bot_error *fault = &stand_in->error;
    return fault->status ? bot_fail(error, fault->status, "%s", fault->message) : BOT_OK;
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct seat *seat = user;
    bot_status status = relieve(&seat->stand_in, error);
    if (!status && !is_over(seat)) {
        status = await_tick(seat, error);
    }
    if (status && status != BOT_ERROR_CANCELLED) {
        oa_client_say_goodbye(&seat->client); // The bot may want the slot to join again.
    }
    if (status) {
        return oa_server_explain(seat->server, status, error);
    }
    oa_observe(&seat->match, &seat->scene, observation);
    observation->time = time_played(seat);
    observation->over = is_over(seat);
    if (observation->over && seat->fixture) {
        observation->result = oa_judge(&seat->match, observation);
        seat->fixture->has_ended = true;
    }
    seat->self = observation->self;
    oa_match_mark_shown(&seat->match);
    return BOT_OK;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    struct seat *seat = user;
    if (command->say) {
        oa_requests_say(&seat->requests, command->say);
    }
    oa_requests_make(&seat->requests, &seat->match, &seat->client);
    seat->move = oa_controls_move(command, &seat->self, &seat->match.snapshot, &seat->move);
    return send_move(seat, error);
}

static void leave(void *user)
{
    struct seat *seat = user;
    relieve(&seat->stand_in, NULL);
    // In this order, so that our leaving does not stand in a private server's log as a death.
    oa_server_stop(seat->fixture ? NULL : seat->server);
    oa_client_close(&seat->client);
    oa_match_clear(&seat->match);
    free(seat);
}

/// In a team game a newcomer is a spectator until it has asked for a team.
static bot_status take_seat(struct seat *seat, bot_error *error)
{
    fsm_time deadline = wait_clock() + seat->options.timeout;
    bot_status status = await_tick(seat, error);
    if (!status && seat->requests.team && !(seat->match.level->features & BOT_FEATURE_TEAMS)) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "cannot join the %s team: the match is a deathmatch",
                        bot_team_name(seat->requests.team));
    }
    while (!status && !oa_requests_seated(&seat->requests, &seat->match)) {
        if (wait_clock() >= deadline) {
            return bot_fail(error, BOT_ERROR_REFUSED,
                            "%s has not let us play within %g s; the game or the team may be full",
                            seat->client.udp.peer, fsm_time_seconds(seat->options.timeout));
        }
        oa_match_mark_shown(&seat->match);
        status = act(seat, &(bot_command){0}, error);
        status = status ? status : await_tick(seat, error);
    }
    return status;
}

/// Takes over `server`, which may be NULL.
static bot_status join(const struct address *address, struct oa_server *server,
                       const bot_join_options *options, bot_connector *connector, bot_error *error)
{
    struct seat *seat = calloc(1, sizeof *seat);
    if (!seat) {
        oa_server_stop(server);
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    seat->options = *options;
    seat->server = server;
    seat->requests.team = options->team <= BOT_TEAM_BLUE ? options->team : BOT_TEAM_NONE;
    bot_status status = oa_client_connect(&seat->client, address, options, error);
    seat->match.stream = seat->client.stream;
    status = status ? status : take_seat(seat, error);
    if (status) {
        oa_server_explain(server, status, error);
        leave(seat);
        return status;
    }
    *connector = (bot_connector){"OpenArena", sense, act, leave, seat};
    return BOT_OK;
}

bot_status openarena_scheme_join(const char *place, const bot_join_options *options,
                                 bot_connector *connector, bot_error *error)
{
    struct address address;
    bot_status status = address_parse(place, DEFAULT_PORT, &address, error);
    return status ? status : join(&address, NULL, options, connector, error);
}

bot_status openarena_scheme_start(const char *place, const bot_join_options *options,
                                  bot_connector *connector, bot_error *error)
{
    struct oa_server *server;
    bot_status status = oa_server_start(place, options, &server, error);
    if (status) {
        return status;
    }
    struct address address = {"127.0.0.1", oa_server_port(server)};
    return join(&address, server, options, connector, error);
}

static bot_status await_fixture(struct seat *seat, struct oa_fixture *fixture, bot_error *error)
{
    seat->server = fixture->server;
    seat->fixture = fixture;
    seat->early_round = seat->match.round;
    oa_match_mark_shown(&seat->match);
    int failure = pthread_create(&seat->stand_in.thread, NULL, stand_in, seat);
    seat->stand_in.is_running = !failure;
    return failure
               ? bot_fail(error, BOT_ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure))
               : BOT_OK;
}

bot_status oa_connector_join(struct oa_fixture *fixture, const bot_join_options *options,
                             bot_connector *connector, int32_t *slot, bot_error *error)
{
    struct address address = {"127.0.0.1", oa_server_port(fixture->server)};
    bot_status status = join(&address, NULL, options, connector, error);
    if (status) {
        return oa_server_explain(fixture->server, status, error);
    }
    struct seat *seat = connector->user;
    *slot = seat->match.roster.own_slot;
    status = await_fixture(seat, fixture, error);
    if (status) {
        leave(seat);
        *connector = (bot_connector){0};
    }
    return status;
}

struct oa_client *oa_connector_client(const bot_connector *connector)
{
    struct seat *seat = connector->user;
    return &seat->client;
}
