// From a chart's ECMAScript to functions, which keep to the budget that meter.h describes.
//
// Each of these pushes the function and answers true, or pushes the syntax error and answers false.
// It throws for any other failure.
#ifndef FSM_FORMATS_SCXML_RUNTIME_CODE_H
#define FSM_FORMATS_SCXML_RUNTIME_CODE_H

#include "fsm/formats/scxml/runtime/heap.h"

#define CODE_EDITION "scripts are ECMAScript 5, which has no let, class, => or `template`"

enum code_use {
    CODE_READING, ///< The function returns the value.
    CODE_WRITING, ///< It assigns its argument.
};

/// The function takes the chart's globals as `this`. The error is a sentence.
bool code_compile_expression(duk_context *js, const char *code, enum code_use use);

/// It pops the source, which the caller meters if it is to run. The error is Duktape's.
bool code_compile_script(duk_context *js);

#endif
