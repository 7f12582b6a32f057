// A client of the four routes of the game's --rl-interface. No request is ever sent twice: one that
// timed out may still be run.
#ifndef CONNECTORS_ZEROAD_RL_CLIENT_H
#define CONNECTORS_ZEROAD_RL_CLIENT_H

#include "connectors/net/http_client.h"

struct za_rl_client {
    struct http_client *http;
    bot_join_options options; ///< Only for how long to wait.
};

/// Replaces the match. The game dies of a description that is not sound.
bot_status za_rl_reset(const struct za_rl_client *rl, const json_t *match, bot_error *error);

/// Sends lines of commands and passes a turn. The caller releases `state`.
bot_status za_rl_step(const struct za_rl_client *rl, const char *commands, json_t **state,
                      bot_error *error);

/// `xml` is empty if there is no such template, and lasts until the next request.
bot_status za_rl_template(const struct za_rl_client *rl, const char *name, const char **xml,
                          bot_error *error);

/// Applies the JavaScript `function` to each element of the array `values`, and gives an array as
/// long, which the caller releases.
bot_status za_rl_map(const struct za_rl_client *rl, const char *function, const json_t *values,
                     json_t **results, bot_error *error);

#endif
