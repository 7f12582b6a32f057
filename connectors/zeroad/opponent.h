// The baseline opponent, which the connector plays from the full state.
#ifndef CONNECTORS_ZEROAD_OPPONENT_H
#define CONNECTORS_ZEROAD_OPPONENT_H

#include "connectors/zeroad/orders.h"

/// Has each idle unit of `player` advance on the centre of the bot's army.
bot_status za_attack_move(const struct za_orders *orders, int player, bot_error *error);

#endif
