// What saving and restoring share. docs/images.md lays the format out.
//
// A snapshot speaks of states and transitions by id, never of slots or offsets, so that it outlasts
// changes to how an executor is laid out.
#ifndef FSM_EXEC_SNAPSHOT_H
#define FSM_EXEC_SNAPSHOT_H

#include "fsm/exec/desk.h"

#include <botwright/fsm/snapshot.h>

#define SNAPSHOT_MAGIC "FSMS"
#define NOT_KEPT 0x80000000U            // added to a move's transition
#define CURRENT_EVENT (QUEUE_COUNT + 1) // as a queue's number, which counts from 1

/// The `n`th GUARD_HELD of a transition, from 0, or NULL.
const struct guard *nth_timer(const struct transition *transition, uint32_t n);

/// A digest of all that gives a snapshot's numbers their meaning.
uint32_t shape_of(const fsm_machine *machine);

#endif
