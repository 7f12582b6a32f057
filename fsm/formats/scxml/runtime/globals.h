// A session's global object, with In() and the system variables.
//
// It holds only the chart's own variables. All else it inherits from the heap's first global
// object, where the system variables are accessors that answer for whichever session is running.
#ifndef FSM_FORMATS_SCXML_RUNTIME_GLOBALS_H
#define FSM_FORMATS_SCXML_RUNTIME_GLOBALS_H

#include "fsm/formats/scxml/runtime/note.h"
#include "fsm/formats/scxml/runtime/session.h"

/// Once for a heap.
void globals_install(duk_context *js);

/// Pushes the session's global object, and makes it Duktape's.
void globals_push(struct run *run);

/// Makes the shared one Duktape's, so that what is compiled next belongs to no session.
void globals_leave(struct run *run);

/// Creates a variable, unless it is there.
void globals_declare(struct run *run, const char *name);

void globals_bind_event(struct run *run, const fsm_event *event, const struct note *note);

bool globals_is_in(const struct session *session, const char *state);

#endif
