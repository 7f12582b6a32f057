// What scripts get beyond Duktape's own: a console, and chance and time that repeat in every run.
#ifndef FSM_FORMATS_SCXML_RUNTIME_BUILTINS_H
#define FSM_FORMATS_SCXML_RUNTIME_BUILTINS_H

#include "fsm/formats/scxml/runtime/session.h"

/// Once for a heap, after meter_install().
void builtins_install(duk_context *js);

/// Starts the numbers that a session gets from Math.random(). `number` tells it from the others.
void builtins_seed(struct session *session, uint64_t number);

#endif
