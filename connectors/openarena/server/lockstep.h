// Botwright's end of the line to a private server. It carries the clients' datagrams and the
// console's lines, and it is the server's clock: nothing happens there between two steps.
//
// Any thread may call these.
#ifndef CONNECTORS_OPENARENA_SERVER_LOCKSTEP_H
#define CONNECTORS_OPENARENA_SERVER_LOCKSTEP_H

#include "connectors/openarena/server/lockstep_batch.h"

#include <botwright/connectors.h>

#include <sys/types.h>

struct oa_lockstep;

/// `fd` is the server's standard input, and stays the caller's. The options give the seed,
/// the speed, the timeout and the means to cancel. NULL if out of memory.
struct oa_lockstep *oa_lockstep_create(int fd, const bot_join_options *options);
void oa_lockstep_destroy(struct oa_lockstep *lockstep);

/// Listens for a tenth of a second at most for the end of the server's start, which `is_ready`
/// tells. Only then can it step.
bot_status oa_lockstep_listen(struct oa_lockstep *lockstep, bool *is_ready, bot_error *error);

/// Lets OA_STEP_MS pass on the server, whoever has answered, with at least `patience` for that.
/// What clients have not received by now is lost.
bot_status oa_lockstep_step(struct oa_lockstep *lockstep, fsm_time patience, bot_error *error);

/// From now on a step waits until every client has sent something since the last, and keeps to the
/// speed. Until now any client that waits for a datagram brings one about.
void oa_lockstep_begin(struct oa_lockstep *lockstep);

/// From the next step on, the server's chance and the clients' order come from this seed.
void oa_lockstep_reseed(struct oa_lockstep *lockstep, uint64_t seed);

/// Between two steps, has the server fork, and forks. In the child this is the line to the copy.
pid_t oa_lockstep_fork(struct oa_lockstep *lockstep);

/// The game time of all steps so far.
fsm_time oa_lockstep_clock(struct oa_lockstep *lockstep);

/// Types a line at the console, in the next step.
void oa_lockstep_command(struct oa_lockstep *lockstep, const char *line);

/// As bot_game_admit_people().
bot_status oa_lockstep_admit_people(struct oa_lockstep *lockstep, uint16_t *port, bot_error *error);

/// Returns a new client's number, or 0 if there are OA_MAX_CLIENTS.
unsigned oa_lockstep_add_client(struct oa_lockstep *lockstep);

/// It is waited for no longer. What it has sent still arrives.
void oa_lockstep_remove_client(struct oa_lockstep *lockstep, unsigned client);

/// The datagram arrives in the next step. The clients' order there is drawn by lot each time,
/// since a move is carried out as it arrives.
void oa_lockstep_send(struct oa_lockstep *lockstep, unsigned client, const uint8_t *bytes,
                      size_t size);

/// Copies the client's next datagram from the last step, and returns its size or 0.
size_t oa_lockstep_receive(struct oa_lockstep *lockstep, unsigned client, uint8_t *bytes,
                           size_t room);

/// Returns after the next step, or at once if the client has a datagram left from the last.
bot_status oa_lockstep_await(struct oa_lockstep *lockstep, unsigned client,
                             const bot_join_options *options, bot_error *error);

#endif
