// XML as a script's value: a small, read-only part of the DOM.
#ifndef FSM_FORMATS_SCXML_RUNTIME_DOM_H
#define FSM_FORMATS_SCXML_RUNTIME_DOM_H

#include "fsm/formats/scxml/runtime/heap.h"

/// Pushes a document; or nothing, and answers false, if the text is not XML.
bool dom_push(duk_context *js, const char *text);

/// If the top value is a document or an element, replaces it with its XML.
bool dom_to_markup(duk_context *js);

#endif
