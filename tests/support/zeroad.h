// A player of 0 A.D. whom a test moves by hand. Any failure here fails the test, but in a `try`.
#ifndef TESTS_SUPPORT_ZEROAD_H
#define TESTS_SUPPORT_ZEROAD_H

#include "connectors/zeroad/rl_client.h"
#include "connectors/zeroad/server.h"
#include "tests/support/process.h"

#include <botwright/fsm/check.h>

#include <string.h>

struct general {
    bot_connector connector;
    bot_observation seen;
    bot_error error;
};

/// Joins, and senses the first turn.
struct general general_join(const char *url, bot_join_options options);

/// Gives the orders and senses the next turn.
bot_status general_try_turn(struct general *general, const bot_unit_command *orders, size_t count);
void general_turn(struct general *general, const bot_unit_command *orders, size_t count);

#define GENERAL_ORDER(general, ...)                                \
    general_turn(general, (const bot_unit_command[]){__VA_ARGS__}, \
                 sizeof((const bot_unit_command[]){__VA_ARGS__}) / sizeof(bot_unit_command))

/// The unit with that id, which must be there.
const bot_unit *general_unit(const struct general *general, bot_id id);

/// The id of that side's `nth` unit with `part` in its type, from 0; or none.
bot_id general_find(const struct general *general, bot_side side, const char *part, int nth);

/// This turn's event of that kind about that unit, or NULL.
const bot_event *general_event(const struct general *general, bot_event_kind kind, bot_id id);

/// One of this turn's events must say that an order to the unit was dropped, with these words.
void general_expect_drop(const struct general *us, bot_id unit, const char *words);

/// In a new village, as red: trains and constructs what can be had and what cannot, and expects to
/// be told of just the latter.
void general_try_purchases(struct general *us);

float general_stock(const struct general *general, const char *name);

void general_leave(struct general *general);

/// A real game for a test to join, as if someone else had started it.
struct running_game {
    struct za_server *server;
    struct za_rl_client rl;
};

struct running_game running_game_start(void);

/// Calls a method of one of an entity's components, as in ("Health", "Reduce(10)").
void running_game_call(const struct running_game *game, uint32_t entity, const char *component,
                       const char *call);

void running_game_stop(struct running_game *game);

#endif
