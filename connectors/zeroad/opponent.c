#include "connectors/zeroad/opponent.h"

/// Returns false if the bot has no army.
static bool find_army(const struct za_state *state, bot_vec *centre)
{
    bot_vec sum = {0};
    int count = 0;
    for (size_t i = 0; i < state->count; i++) {
        const bot_unit *unit = &state->entities[i].unit;
        if (unit->side == BOT_SIDE_OWN && unit->kind == BOT_UNIT_MOBILE) {
            sum = bot_vec_add(sum, unit->position);
            count++;
        }
    }
    *centre = count ? bot_vec_scale(sum, 1 / (float)count) : sum;
    return count > 0;
}

bot_status za_attack_move(const struct za_orders *orders, int player, bot_error *error)
{
    const struct za_state *state = &orders->world->state;
    bot_unit_command order = {.task = BOT_TASK_ADVANCE};
    if (!find_army(state, &order.point)) {
        return BOT_OK;
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; !status && i < state->count; i++) {
        if (state->entities[i].owner == player && state->entities[i].idle) {
            order.unit = state->entities[i].unit.id;
            status = za_orders_give(orders, player, &order, error);
        }
    }
    return status;
}
