// How a game was set up, and who sat in it: what a recording's header needs to say so that the game
// can be played again. docs/recording-format.md has the keys.
#ifndef LAB_PLAY_LINEUP_H
#define LAB_PLAY_LINEUP_H

#include <botwright/bot/client.h>
#include <botwright/connectors.h>

#include <jansson.h>

/// A new description of a seat. `machine` is the file that stands in for the bot's own, or NULL.
json_t *lineup_bot(const char *source, const char *machine, const bot_client_options *client,
                   const bot_join_options *join);
json_t *lineup_opponent(const char *opponent, bot_team team);

/// One line for the caller to free, or NULL if a path is not UTF-8. `recorded` is a seat, from 0.
char *lineup_write(const bot_game_options *game, json_t *seats, size_t recorded);

// What these give points into the JSON, of which nothing is trusted.

bot_game_options lineup_game(const json_t *lineup);
bot_join_options lineup_join(const json_t *seat);

#endif
