// A match between players 1 and 2, of whom one or both are bots.
#ifndef CONNECTORS_ZEROAD_MATCH_H
#define CONNECTORS_ZEROAD_MATCH_H

#include "connectors/net/address.h"
#include "connectors/zeroad/server.h"
#include "connectors/zeroad/world.h"

#include <botwright/game.h>

struct za_seat {
    struct za_match *match; ///< NULL unless a bot has been seated.
    int player;
    struct za_world world; ///< As this player sees it.
    char *orders;          ///< For the next step, or NULL.
    bool is_shown;         ///< The bot has sensed this turn.
    bool has_left;
};

/// All zeros is one that nobody has joined. It must not move once somebody has.
struct za_match {
    struct za_plan plan;      ///< Its player is a bot, and its rival may be.
    struct za_server *server; ///< If we started it.
    struct za_remote remote;
    struct za_seat seats[ZA_PLAYERS];
    bot_level level;
    fsm_time began_at; ///< By the game's clock.
};

/// Gives a bot the player's units. It is first ticked when the match has been started or entered.
bot_connector za_match_seat(struct za_match *match, int player);

/// Starts a private game for the match's plan.
bot_status za_match_start(struct za_match *match, const bot_join_options *options,
                          bot_error *error);

/// Takes a running game instead.
bot_status za_match_enter(struct za_match *match, const struct address *address,
                          const bot_join_options *options, bot_error *error);

bot_standing za_match_standing(const struct za_match *match, int player);

/// Stops a private game and frees what the match holds, also after a failure.
void za_match_clear(struct za_match *match);

#endif
