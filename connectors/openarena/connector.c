// A bot's seat in OpenArena. The way in is protocol/client.c, protocol/stream.c, world.c and
// observe.c; the way out is controls.c and protocol/client.c.
//
// Every wait here is by the socket's clock, which on a private server is the game's.
#include "connectors/openarena/connector.h"

#include "bot/errors.h"
#include "connectors/openarena/controls.h"
#include "connectors/openarena/world.h"
#include "connectors/pace.h"
#include "connectors/schemes.h"

#include <stdlib.h>

#define DEFAULT_PORT 27960

#define POLL_INTERVAL FSM_MS(50)

/// While there is no tick to answer, the last packet is repeated so often.
#define REPEAT_INTERVAL FSM_MS(100)

/// Catching up stops after so many datagrams, lest a fast server keep the bot from ever acting.
#define MAX_BACKLOG 1024

struct oa_seat {
    bot_join_options options;      ///< Its strings are not ours, and are not used after joining.
    struct oa_shared_game *shared; ///< If the server is a private one.
    struct oa_client client;
    struct oa_world world;
    struct oa_requests requests;
    bool is_outside;     ///< It has yet to enter a private game, which any move would make it do.
    struct oa_move move; ///< The last one sent.
    struct oa_observation_lists lists;
    bot_self self;
    fsm_time shown_at; ///< The socket's clock at the last observation.
    uint32_t shown_round;
    fsm_time lead; ///< Of the world's clock over the socket's, as that round began.
    void (*on_leaving)(void *user);
    void *user;
};

static bot_status send_move(struct oa_seat *seat, bot_error *error)
{
    return oa_client_send(&seat->client, seat->is_outside ? NULL : &seat->move, error);
}

static bot_status explain(const struct oa_seat *seat, bot_status status, bot_error *error)
{
    return status && seat->shared ? oa_server_explain(seat->shared->server, status, error) : status;
}

static bot_status receive(struct oa_seat *seat, fsm_time patience, bool *heard, bot_error *error)
{
    struct oa_update update;
    bot_status status = oa_client_receive(&seat->client, patience, heard, &update, error);
    if (seat->shared && !seat->shared->has_begun) {
        update.snapshot = NULL;
    }
    status = status ? status : oa_world_follow(&seat->world, &update, error);
    if (!status && update.gamestate) {
        // A move enters the level. One stamped with the old level's time would freeze us there.
        seat->move = (struct oa_move){0};
        status = send_move(seat, error);
    }
    return status;
}

/// The last scores come with the intermission, a second after the match is decided.
static bool is_over(const struct oa_seat *seat)
{
    const struct oa_shared_game *shared = seat->shared;
    return shared && (shared->has_ended || (shared->ends_at && seat->shown_at >= shared->ends_at) ||
                      seat->world.snapshot.player.body == OA_BODY_INTERMISSION);
}

static bot_status catch_up(struct oa_seat *seat, bot_error *error)
{
    bot_status status = BOT_OK;
    bool heard = true;
    for (int count = 0; !status && heard && count < MAX_BACKLOG; count++) {
        status = receive(seat, 0, &heard, error);
    }
    return status;
}

/// Whether the world has a snapshot that the bot has not seen.
static bool has_tick(const struct oa_seat *seat)
{
    return seat->world.fresh;
}

/// A message of over 5 kB takes more than a step to send. The other bots cannot wait for it, so
/// this one is shown its last snapshot again.
static bool has_turn(const struct oa_seat *seat)
{
    const struct oa_inbox *inbox = &seat->client.inbox;
    return has_tick(seat) || is_over(seat) ||
           (seat->shared && inbox->gathering > inbox->sequence &&
            oa_socket_clock(&seat->client.udp) > seat->shown_at);
}

static bool has_level(const struct oa_seat *seat)
{
    return seat->world.next_level;
}

/// Takes in what the server sends until `is_there`, and then all that it has sent since.
static bot_status await(struct oa_seat *seat, bool (*is_there)(const struct oa_seat *seat),
                        bot_error *error)
{
    struct oa_socket *udp = &seat->client.udp;
    fsm_time deadline = oa_socket_clock(udp) + udp->patience;
    bot_status status = catch_up(seat, error);
    while (!status && !is_there(seat)) {
        fsm_time now = oa_socket_clock(udp);
        if (wait_is_cancelled(&seat->options)) {
            return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for %s", udp->peer);
        }
        if (now >= deadline) {
            return bot_fail(error, BOT_ERROR_TIMEOUT, "%s has sent nothing of the game for %g s",
                            udp->peer, fsm_time_seconds(udp->patience));
        }
        if (now >= seat->client.sent_at + REPEAT_INTERVAL) {
            status = send_move(seat, error);
        }
        status = status ? status : receive(seat, POLL_INTERVAL, &(bool){0}, error);
        status = status ? status : catch_up(seat, error);
    }
    return status;
}

/// A game that lacks one of the opponents who were asked for is not the game that was asked for.
static bot_status check_opponents(const struct oa_seat *seat, const char *fate, bot_error *error)
{
    for (int32_t player_number = 0; seat->shared && player_number < OA_PLAYER_NUMBERS;
         player_number++) {
        const char *opponent = seat->shared->opponents[player_number];
        if (opponent && !seat->world.scoreboard.entries[player_number].present) {
            return bot_fail(error, BOT_ERROR_CLOSED, "the opponent %s %s on %s", opponent, fate,
                            seat->world.level->shown.name);
        }
    }
    return BOT_OK;
}

/// A server that heeded some clock other than ours would make the game depend on the machine.
static bot_status check_step(struct oa_seat *seat, bot_error *error)
{
    fsm_time lead = seat->world.time - seat->shown_at;
    bool has_run_ahead = seat->world.round == seat->shown_round && lead > seat->lead;
    seat->lead = seat->world.round == seat->shown_round ? seat->lead : lead;
    seat->shown_round = seat->world.round;
    return has_run_ahead ? bot_fail(error, BOT_ERROR_PROTOCOL,
                                    "the OpenArena server's clock has run ahead of the steps")
                         : BOT_OK;
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct oa_seat *seat = user;
    if (seat->is_outside) {
        return bot_fail(error, BOT_ERROR_REFUSED, "the game has not begun; see bot_game_begin()");
    }
    bot_status status = await(seat, has_turn, error);
    seat->shown_at = oa_socket_clock(&seat->client.udp);
    status = status || !seat->shared ? status : check_step(seat, error);
    status = status ? status : check_opponents(seat, "was dropped from the game", error);
    status =
        status || !seat->client.demo ? status : oa_demo_writer_commit(seat->client.demo, error);
    if (status && status != BOT_ERROR_CANCELLED) {
        oa_client_say_goodbye(&seat->client); // The bot may want its place to join again.
    }
    if (status) {
        return explain(seat, status, error);
    }
    oa_observe(&seat->world, &seat->lists, observation);
    observation->over = is_over(seat);
    if (observation->over) {
        observation->result = oa_world_result(&seat->world, observation);
        seat->shared->has_ended = true;
    }
    seat->self = observation->self;
    oa_world_mark_shown(&seat->world);
    return BOT_OK;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    struct oa_seat *seat = user;
    if (command->say) {
        oa_requests_say(&seat->requests, command->say);
    }
    if (seat->client.demo && seat->options.caption) {
        oa_demo_writer_caption(seat->client.demo, seat->options.caption(seat->options.user));
    }
    oa_requests_make(&seat->requests, &seat->world, &seat->client);
    seat->move = oa_controls_move(command, &seat->self, &seat->world.snapshot, &seat->move);
    oa_bumps_note_move(&seat->world.bumps, &seat->move);
    return send_move(seat, error);
}

static void leave(void *user)
{
    struct oa_seat *seat = user;
    oa_client_close(&seat->client);
    oa_world_clear(&seat->world);
    if (seat->on_leaving) {
        seat->on_leaving(seat->user);
    }
    free(seat);
}

/// In a team game a newcomer is a spectator until it has asked for a team.
static bot_status take_seat(struct oa_seat *seat, bot_error *error)
{
    struct oa_socket *udp = &seat->client.udp;
    fsm_time deadline = oa_socket_clock(udp) + udp->patience;
    bot_status status = await(seat, has_tick, error);
    if (!status && seat->requests.team && !(seat->world.level->features & BOT_FEATURE_TEAMS)) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "cannot join the %s team: the match is a deathmatch",
                        bot_team_name(seat->requests.team));
    }
    while (!status && !oa_requests_seated(&seat->requests, &seat->world)) {
        if (oa_socket_clock(udp) >= deadline) {
            return bot_fail(error, BOT_ERROR_REFUSED,
                            "%s has not let us play within %g s; the game or the team may be full",
                            udp->peer, fsm_time_seconds(udp->patience));
        }
        oa_world_mark_shown(&seat->world);
        status = act(seat, &(bot_command){0}, error);
        status = status ? status : await(seat, has_tick, error);
    }
    return status;
}

/// Joins the server at `address`, or that of `shared`.
static bot_status join(const struct address *address, struct oa_shared_game *shared,
                       const bot_join_options *options, bot_connector *connector, bot_error *error)
{
    struct oa_seat *seat = calloc(1, sizeof *seat);
    if (!seat) {
        return out_of_memory(error);
    }
    seat->options = *options;
    seat->shared = shared;
    seat->is_outside = shared && !shared->has_begun;
    seat->requests.team = options->team <= BOT_TEAM_BLUE ? options->team : BOT_TEAM_NONE;
    struct oa_socket *udp = &seat->client.udp;
    bot_status status =
        shared ? oa_socket_attach(udp, oa_server_lockstep(shared->server), &seat->options, error)
               : oa_socket_open(udp, address, &seat->options, error);
    status = status ? status : oa_client_connect(&seat->client, error);
    seat->world.stream = seat->client.stream;
    if (!status) {
        status = seat->is_outside ? await(seat, has_level, error) : take_seat(seat, error);
    }
    if (status) {
        explain(seat, status, error);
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

bot_status oa_connector_join(struct oa_shared_game *shared, const bot_join_options *options,
                             bot_connector *connector, bot_error *error)
{
    return join(NULL, shared, options, connector, error);
}

bot_status oa_seat_stand_by(struct oa_seat *seat, bot_error *error)
{
    bot_status status = catch_up(seat, error);
    return explain(seat, status ? status : send_move(seat, error), error);
}

bot_status oa_seat_enter(struct oa_seat *seat, bot_error *error)
{
    seat->is_outside = false;
    bot_status status = send_move(seat, error);
    if (!status && seat->requests.team) {
        oa_requests_ask_for_team(&seat->requests, &seat->world, &seat->client);
        status = send_move(seat, error);
    }
    return status;
}

bot_status oa_seat_confirm(struct oa_seat *seat, bot_error *error)
{
    bot_status status = catch_up(seat, error);
    if (!status && !(has_tick(seat) && oa_requests_seated(&seat->requests, &seat->world))) {
        status = bot_fail(error, BOT_ERROR_CLOSED, "%s has not let us play", seat->client.udp.peer);
    }
    status = status ? status : check_opponents(seat, "did not arrive", error);
    return explain(seat, status, error);
}

void oa_seat_on_leaving(struct oa_seat *seat, void (*call)(void *user), void *user)
{
    seat->on_leaving = call;
    seat->user = user;
}

struct oa_client *oa_connector_client(const bot_connector *connector)
{
    struct oa_seat *seat = connector->user;
    return &seat->client;
}
