// Between scripts' values and the texts that events, logs and inline data hold.
#ifndef FSM_FORMATS_SCXML_RUNTIME_VALUES_H
#define FSM_FORMATS_SCXML_RUNTIME_VALUES_H

#include "fsm/formats/scxml/runtime/heap.h"

/// Pushes what a text stands for: JSON, else XML, else itself with its spaces normalised. NULL is
/// undefined.
void value_push_content(duk_context *js, const char *text);

/// Pushes JSON's value, or else the text as it is.
void value_push_json_or_text(duk_context *js, const char *text);

// These turn the top value into text, as heap_to_text() does.

/// What value_push_content() reads back: XML or JSON. NULL for undefined and functions.
const char *value_to_data(duk_context *js);

/// For those who know no ECMAScript: a string as it is, a node as XML, an object as JSON.
const char *value_to_plain(duk_context *js);

/// Turns the top array of names and values, by turns, into a JSON object in which a name that
/// comes twice stands twice. NULL if it is empty.
const char *value_pairs_to_data(duk_context *js);

#endif
