// <send>, through the SCXML event I/O processor or the host's.
#ifndef FSM_FORMATS_SCXML_RUNTIME_SEND_H
#define FSM_FORMATS_SCXML_RUNTIME_SEND_H

#include "fsm/formats/scxml/runtime/note.h"
#include "fsm/formats/scxml/runtime/session.h"

run_step send_carry_out;

/// Takes an event to the target in its note, now.
void send_dispatch(struct run *run, fsm_event event, const struct note *note);

#endif
