// From a bot's command to what a player would do: keys, mouse and console commands.
#ifndef CONNECTORS_OPENARENA_CONTROLS_H
#define CONNECTORS_OPENARENA_CONTROLS_H

#include "connectors/openarena/protocol/client.h"
#include "connectors/openarena/world.h"

/// The move that answers the snapshot from which `self` was observed, and follows `last`.
struct oa_move oa_controls_move(const bot_command *command, const bot_self *self,
                                const struct oa_snapshot *snapshot, const struct oa_move *last);

// What we ask of the server in words: a place in a team, to pass on chat, and the scores.
//
// By default a server silently drops a command that comes within a second of the last, so there
// they take turns, in that order of urgency.

/// Lines of chat beyond so many that wait their turn are dropped.
#define OA_MAX_WAITING_CHAT 16

/// All zeros is a start with nothing to ask.
struct oa_requests {
    bot_team team;
    fsm_time next_at, team_at, scores_at; ///< The earliest for any command, and for these two.
    char chat[OA_MAX_WAITING_CHAT][OA_CHAT_SIZE];
    size_t chat_taken, chat_sent;
};

void oa_requests_say(struct oa_requests *requests, const char *text);

/// Gives the client whatever command is due.
void oa_requests_make(struct oa_requests *requests, struct oa_world *world,
                      struct oa_client *client);

/// Gives it the command that asks for the team, due or not. False if the client has no room.
bool oa_requests_ask_for_team(struct oa_requests *requests, const struct oa_world *world,
                              struct oa_client *client);

/// Whether we are among the players, and in the team that was asked for.
bool oa_requests_seated(const struct oa_requests *requests, const struct oa_world *world);

/// The other way round, for a demo, which has no moves: what a player must have been pressing to
/// get from one state to the next.
bot_command oa_controls_infer(const struct oa_player *before, const struct oa_player *after);

#endif
