/// The state machine engine: describe a machine to a builder, then run it on any number of
/// executors. It knows no game and needs only the C library.
#ifndef BOTWRIGHT_FSM_H
#define BOTWRIGHT_FSM_H

#include <botwright/fsm/behaviour.h>
#include <botwright/fsm/bindings.h>
#include <botwright/fsm/builder.h>
#include <botwright/fsm/crowd.h>
#include <botwright/fsm/events.h>
#include <botwright/fsm/exec.h>
#include <botwright/fsm/image.h>
#include <botwright/fsm/language.h>
#include <botwright/fsm/machine.h>
#include <botwright/fsm/params.h>
#include <botwright/fsm/requests.h>
#include <botwright/fsm/snapshot.h>
#include <botwright/fsm/trace.h>

#endif
