// Finding and building the chart that an <invoke> names or holds.
#ifndef FSM_FORMATS_SCXML_RUNTIME_INVOKED_H
#define FSM_FORMATS_SCXML_RUNTIME_INVOKED_H

#include "fsm/formats/scxml/runtime/session.h"

/// Returns its program, for the caller to release; or throws.
struct program *invoked_acquire(struct run *run, xmlNode *invoke);

#endif
