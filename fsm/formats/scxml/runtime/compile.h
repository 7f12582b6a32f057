// From a chart's ECMAScript to functions that keep to a budget of work.
#ifndef FSM_FORMATS_SCXML_RUNTIME_COMPILE_H
#define FSM_FORMATS_SCXML_RUNTIME_COMPILE_H

#include "fsm/formats/scxml/runtime/heap.h"

// The budget that stops an endless script.
//
// Debian's Duktape cannot be interrupted, and a clock would make a game depend on the load. So the
// source gets a call in each `while` and `for (;;)`, and at the start of each function and `catch`.
// That call counts in the heap's `work`, and throws whenever this is over the limit.

#define WORK_BUDGET 10000000

/// Once for a heap. It makes eval() and Function() add the calls too.
void budget_install(duk_context *js);

/// Replaces the source on top of the stack with one that has the calls, on the same lines.
void budget_instrument(duk_context *js);

// Each of the following pushes the function and answers true, or pushes the syntax error and
// answers false. It throws for any other failure.

#define CODE_EDITION "scripts are ECMAScript 5, which has no let, class, => or `template`"

enum code_use {
    CODE_READING, ///< The function returns the value.
    CODE_WRITING, ///< It assigns its argument.
};

/// The function takes the chart's globals as `this`. The error is a sentence.
bool code_compile_expression(duk_context *js, const char *code, enum code_use use);

/// It pops the source, which the caller gives to budget_instrument() first if it is to run. The
/// error is Duktape's.
bool code_compile_script(duk_context *js);

#endif
