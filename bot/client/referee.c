#include "bot/client/referee.h"

#include "bot/errors.h"
#include "bot/team/messages.h"
#include "bot/units/executors.h"

#define ROUNDING 1.001F // by which a direction of length 1 may seem longer

void referee_set_limits(struct referee *referee, const bot_client_options *options)
{
    referee->perception.field_of_view = referee->memory.view.field_of_view = options->field_of_view;
    referee->perception.reaction = options->reaction;
    referee->perception.is_deaf = options->is_deaf;
    referee->memory.span = options->memory;
    referee->turn_limits.turn_rate = options->turn_rate;
    referee->turn_limits.aim_error = options->aim_error;
}

void referee_reseed(struct referee *referee, uint64_t seed)
{
    referee->turn_limits.rng.state = ~seed;
}

/// Everything that looks a unit up relies on their order.
static bot_status check_units(const bot_observation *observation, bot_error *error)
{
    for (size_t i = 0; i < observation->unit_count; i++) {
        uint32_t index = observation->units[i].id.index;
        if (index <= (i ? observation->units[i - 1].id.index : 0)) {
            return bot_fail(error, BOT_ERROR_PROTOCOL,
                            "the game lists unit %u out of order; ids must rise from 1", index);
        }
    }
    return BOT_OK;
}

bot_status referee_observe(struct referee *referee, const bot_observation *observation,
                           bot_error *error)
{
    struct memory *memory = &referee->memory;
    if (observation->round != referee->round) {
        referee->round = observation->round;
        perception_clear(&referee->perception);
        memory_clear(memory);
    }
    struct percept percept;
    bool has_room = memory_learn_level(memory, observation->level, observation->time);
    if (!perception_sense(&referee->perception, observation, memory->items, memory->view.item_count,
                          &percept)) {
        percept.item_check_count = memory->view.item_count = 0;
        has_room = false;
    }
    has_room &= memory_update(memory, &percept);
    return has_room ? check_units(observation, error) : out_of_memory(error);
}

static bot_vec allow_direction(bot_vec direction)
{
    float length = bot_vec_length(direction);
    return length <= ROUNDING ? direction
           : isfinite(length) ? bot_vec_unit(direction)
                              : (bot_vec){0};
}

/// A shot is always subject to the error of aim, or a bot could claim never to be aiming.
static bot_angles allow_facing(struct referee *referee, const struct wish *wish)
{
    const bot_view *view = &referee->memory.view;
    bot_angles wanted = wish->command.facing;
    bool aims = wish->command.fire && referee->turn_limits.aim_error != 0;
    bool had_aimed = referee->has_aimed && view->self.alive;
    referee->has_aimed = false;
    if (wish->turns && isfinite(wanted.yaw) && isfinite(wanted.pitch)) {
        wanted.yaw = fabsf(wanted.yaw) > 180 ? bot_angle_wrap(wanted.yaw) : wanted.yaw;
        wanted.pitch = fmaxf(-90, fminf(90, wanted.pitch));
    } else if (aims) {
        wanted = referee->meant = had_aimed ? referee->meant : view->self.facing;
        referee->has_aimed = true;
    } else {
        return view->self.facing;
    }
    return limit_turn(&referee->turn_limits, view->self.facing, wanted, aims || wish->is_ordered,
                      view->time - referee->allowed_at);
}

bot_command referee_allow(struct referee *referee, const struct wish *wish)
{
    const bot_view *view = &referee->memory.view;
    bot_command command = wish->command;
    command.move = allow_direction(command.move);
    command.dodge = allow_direction(command.dodge);
    command.facing = allow_facing(referee, wish);
    bool has_weapon =
        (unsigned)command.weapon < BOT_WEAPON_SLOTS && view->self.has_weapon[command.weapon];
    command.weapon = has_weapon ? command.weapon : 0;
    command.messages = referee->messages;
    command.message_count =
        command.message_count < BOT_MAX_MESSAGES ? command.message_count : BOT_MAX_MESSAGES;
    for (size_t i = 0; i < command.message_count; i++) {
        const bot_event *sent = &wish->command.messages[i];
        referee->messages[i] = message_event(
            view->self.id, &(bot_message){sent->name, sent->position, sent->amount, sent->text});
    }
    size_t most = view->unit_count + MAX_TRAININGS;
    command.unit_count = command.unit_count < most ? command.unit_count : most;
    referee->allowed_at = view->time;
    return command;
}

void referee_free(struct referee *referee)
{
    perception_free(&referee->perception);
    memory_free(&referee->memory);
}
