#include "connectors/arena/seat_referee.h"

#include "base/array.h"
#include "bot/errors.h"
#include "bot/orders/turn_limits.h"

#include <stdlib.h>
#include <string.h>

#define MAX_REACTION FSM_SECONDS(2)
#define MAX_AIM_ERROR 90
#define MAX_TURN_RATE 1e6F
#define SOUNDS_KEEP FSM_SECONDS(1) // for a bot that is slow to fetch them
#define ROUNDING 0.001F            // degrees by which a turn that was limited already may seem more
#define SAME_ANGLE 0.1F // degrees: what a facing may lose on its way to a client and back

struct seat_referee {
    struct seat *seat;

    struct perception perception;
    int64_t sensed_at;     ///< The latest tick that the perception has had, or -1.
    int64_t events_sensed; ///< How many of the seat's unseen events it has had, with those lost.
    bot_sound noticed[SOUND_LOG_SIZE]; ///< Since the last briefing.
    size_t noticed_count;
    struct arena_lists told;

    struct turn_limits turn_limits;
    bool has_aim; ///< The body has been told where to face, and that still holds.
    bot_angles aim;
};

bot_status seat_referee_settle_limits(bot_server_options *options, bot_error *error)
{
    if (!(options->field_of_view >= 0 && options->turn_rate >= 0 && options->reaction >= 0 &&
          options->reaction <= MAX_REACTION && options->aim_error >= 0 &&
          options->aim_error <= MAX_AIM_ERROR)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the field of view, turn rate, reaction or aim error is negative or out of "
                        "range");
    }
    options->field_of_view = options->field_of_view > 0 ? fminf(options->field_of_view, 360) : 120;
    options->turn_rate = options->turn_rate > 0 ? fminf(options->turn_rate, MAX_TURN_RATE) : 720;
    // Clients are told the delay that they really have, which is a whole number of ticks.
    options->reaction =
        (options->reaction + ARENA_TICK_TIME - 1) / ARENA_TICK_TIME * ARENA_TICK_TIME;
    return BOT_OK;
}

struct seat_referee *seat_referee_create(struct seat *seat, const bot_server_options *options)
{
    struct seat_referee *referee = calloc(1, sizeof *referee);
    if (referee) {
        bot_id id = host_player_id(seat->host, seat->player);
        referee->seat = seat;
        referee->sensed_at = -1;
        referee->perception =
            (struct perception){options->field_of_view, options->reaction, options->is_deaf};
        referee->turn_limits = (struct turn_limits){options->turn_rate, options->aim_error};
        referee->turn_limits.rng.state =
            ~options->game.seed ^ ((uint64_t)id.index << 48 | (uint64_t)id.generation << 24);
    }
    return referee;
}

void seat_referee_destroy(struct seat_referee *referee)
{
    perception_free(&referee->perception);
    free(referee);
}

// Senses

/// Adds the view's sounds to those that wait for a briefing, and forgets the stale ones.
static void keep_sounds(struct seat_referee *referee, const bot_view *view)
{
    fsm_time oldest = view->time - referee->perception.reaction - SOUNDS_KEEP;
    size_t kept = 0;
    for (size_t i = 0; i < referee->noticed_count; i++) {
        referee->noticed[kept] = referee->noticed[i];
        kept += referee->noticed[i].made_at >= oldest;
    }
    for (size_t i = 0; i < view->sound_count && kept < COUNT_OF(referee->noticed); i++) {
        referee->noticed[kept++] = view->sounds[i];
    }
    referee->noticed_count = kept;
}

/// Passes the present tick through the perception, which is to have each event only once.
static bool sense(struct seat_referee *referee, bot_observation *whole, struct percept *percept)
{
    struct seat *seat = referee->seat;
    const struct event_list *unseen = &seat->unseen;
    int64_t had = referee->events_sensed > unseen->lost ? referee->events_sensed - unseen->lost : 0;
    seat_describe(seat, whole);
    whole->events = unseen->events + had;
    whole->event_count = unseen->count - (size_t)had;
    referee->events_sensed = unseen->lost + (int64_t)unseen->count;
    referee->sensed_at = seat->host->game->tick;
    if (!perception_sense(&referee->perception, whole, whole->level->items,
                          whole->level->item_count, percept)) {
        return false;
    }
    keep_sounds(referee, &percept->view);
    return true;
}

/// Fills the lists of `told`, which lie in the referee's own room.
static void list_sensed(struct seat_referee *referee, const struct percept *percept,
                        bot_observation *told)
{
    const bot_view *view = &percept->view;
    struct arena_lists *lists = &referee->told;
    for (size_t i = 0; i < view->player_count; i++) {
        lists->players[told->player_count++] = view->players[i];
    }
    for (size_t i = 0; i < view->projectile_count; i++) {
        lists->projectiles[told->projectile_count++] = view->projectiles[i];
    }
    for (size_t i = 0; i < view->flag_count; i++) {
        lists->flags[told->flag_count++] = view->flags[i];
    }
    for (size_t i = 0; i < view->score_count; i++) {
        lists->scores[told->score_count++] = view->scores[i];
    }
    for (size_t i = 0; i < percept->item_check_count; i++) {
        if (percept->item_checks[i].item) {
            lists->items[told->item_count++] = *percept->item_checks[i].item;
        }
    }
    for (size_t i = 0; i < referee->noticed_count; i++) {
        lists->sounds[told->sound_count++] = referee->noticed[i];
    }
    referee->noticed_count = 0;
}

bool seat_referee_brief(struct seat_referee *referee, struct briefing *briefing)
{
    bot_observation whole, *told = &briefing->observation;
    struct percept percept;
    if (!sense(referee, &whole, &percept)) {
        return false;
    }
    arena_observation_init(told, &referee->seat->host->level, &referee->told);
    told->time = whole.time;
    told->result = whole.result;
    told->over = whole.over;
    told->self = whole.self;
    memcpy(told->team_scores, whole.team_scores, sizeof told->team_scores);
    list_sensed(referee, &percept, told);
    seat_show_events(referee->seat, told);
    referee->events_sensed = 0;
    briefing->events_lost = referee->seat->shown.lost;
    briefing->item_checks = percept.item_checks;
    return true;
}

// Turning

static bool is_within(float a, float b, float degrees)
{
    return fabsf(bot_angle_wrap(a - b)) <= degrees;
}

/// A client that means to stay as it is sends its own facing back, which has the error of aim in it
/// already. Were that added again in each tick, the body would spin.
static float meant_by(float ordered, float facing, float error)
{
    return is_within(ordered, facing, SAME_ANGLE) ? ordered - error : ordered;
}

void seat_referee_act(struct seat_referee *referee, const bot_command *command)
{
    const struct arena_player *player = referee->seat->player;
    const struct turn_limits *limits = &referee->turn_limits;
    bool has_yaw = isfinite(command->facing.yaw), has_pitch = isfinite(command->facing.pitch);
    // This leaves angles in the player's input that are in range, or else its present ones.
    seat_act(referee->seat, command);
    if (has_yaw || !referee->has_aim) {
        referee->aim.yaw =
            meant_by(player->input.yaw, player->yaw, limits->aim_error * limits->drift.yaw);
    }
    if (has_pitch || !referee->has_aim) {
        referee->aim.pitch =
            meant_by(player->input.pitch, player->pitch, limits->aim_error * limits->drift.pitch);
    }
    referee->has_aim |= has_yaw || has_pitch;
}

/// This is done once a tick, so that no number of commands turns faster or draws another error.
static void turn_body(struct seat_referee *referee)
{
    const struct seat *seat = referee->seat;
    struct arena_player *player = seat->player;
    bot_angles facing = {player->yaw, player->pitch}, aim = referee->aim;
    referee->has_aim &=
        player->alive && seat->host->game->tick - seat->commanded_at < SEAT_COMMAND_TICKS;
    if (referee->has_aim) {
        facing = limit_turn(&referee->turn_limits, facing, aim, true, ARENA_TICK_TIME);
        if (is_within(facing.yaw, aim.yaw, ROUNDING) &&
            is_within(facing.pitch, aim.pitch, ROUNDING)) {
            facing = aim;
        }
    }
    player->input.yaw = facing.yaw;
    player->input.pitch = facing.pitch;
}

void seat_referee_end_tick(struct seat_referee *referee)
{
    // With a delay, a tick that the bot has not fetched is still what it will notice later.
    if (referee->perception.reaction && referee->sensed_at != referee->seat->host->game->tick) {
        sense(referee, &(bot_observation){0}, &(struct percept){0});
    }
    turn_body(referee);
}
