// The little of libxml2 that scripts and XML values need.
#ifndef FSM_FORMATS_SCXML_RUNTIME_MARKUP_H
#define FSM_FORMATS_SCXML_RUNTIME_MARKUP_H

#include "fsm/formats/scxml/runtime/heap.h"
#include "fsm/formats/scxml/tree.h"

/// Reads UTF-8, and nothing that it refers to. NULL if it is not well formed or declares entities.
/// Throws when out of memory.
xmlDoc *markup_parse(duk_context *js, const char *text);

/// Declares on an element the namespaces that it has from around it, so that it can leave.
void markup_gather_namespaces(xmlNode *element);

/// An element as text that can stand alone, for xmlFree(). Only an xml_trap can tell if it is
/// whole.
char *markup_print(xmlNode *element);

/// The attribute of that name, or NULL.
xmlAttr *markup_attribute(const xmlNode *element, const char *name);

// These two are for parsed scripts, where a text is always in one piece.
const char *markup_value(const xmlAttr *given);
const char *markup_text(const xmlNode *element); ///< "" if it has none.

#endif
