// The little of libxml2 that scripts and XML values need.
#ifndef FSM_FORMATS_SCXML_RUNTIME_XML_H
#define FSM_FORMATS_SCXML_RUNTIME_XML_H

#include "fsm/formats/scxml/runtime/heap.h"
#include "fsm/formats/scxml/tree.h"

/// Reads UTF-8, and nothing that it refers to. NULL if it is not well formed or declares entities.
/// Throws when out of memory.
xmlDoc *xml_parse(duk_context *js, const char *text);

/// Declares on an element the namespaces that it has from around it, so that it can leave. Needs
/// an xml_trap.
void xml_gather_namespaces(xmlNode *element);

/// Puts a node that has no parent before `next`, or at the end of `parent` if that is NULL. A text
/// may be merged with its neighbour and freed. Needs an xml_trap.
void xml_insert(xmlNode *node, xmlNode *parent, xmlNode *next);

/// An element as text that can stand alone, for xmlFree(). Only an xml_trap can tell if it is
/// whole.
char *xml_print(xmlNode *element);

/// The attribute of that name, or NULL.
xmlAttr *xml_attribute(const xmlNode *element, const char *name);

// These two are for parsed scripts, where a text is always in one piece.
const char *xml_value(const xmlAttr *given);
const char *xml_text(const xmlNode *element); ///< "" if it has none.

#endif
