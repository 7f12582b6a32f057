// The budget that stops an endless script.
//
// Debian's Duktape cannot be interrupted, and a clock would make a game depend on the load. So the
// source gets a call in each `while` and `for (;;)`, and at the start of each function and `catch`.
// That call counts in the heap's `work`, and throws whenever this is over the limit.
#ifndef FSM_FORMATS_SCXML_RUNTIME_METER_H
#define FSM_FORMATS_SCXML_RUNTIME_METER_H

#include "fsm/formats/scxml/runtime/heap.h"

#define METER_LIMIT 10000000

/// Once for a heap. It makes eval() and Function() add the calls too.
void meter_install(duk_context *js);

/// Replaces the source on top of the stack with one that has the calls, on the same lines.
void meter_source(duk_context *js);

#endif
