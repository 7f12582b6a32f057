// The little of libxml2 that scripts and XML values need.
#ifndef FSM_FORMATS_SCXML_RUNTIME_MARKUP_H
#define FSM_FORMATS_SCXML_RUNTIME_MARKUP_H

#include <libxml/tree.h>
#include <stdbool.h>
#include <stdint.h>

#define MARKUP_SPACE " \t\r\n"

#define FOR_EACH_ELEMENT(child, parent)                             \
    for (xmlNode * (child) = xmlFirstElementChild(parent); (child); \
         (child) = xmlNextElementSibling(child))

/// Reads UTF-8, and nothing that it refers to. NULL if it is not well formed or declares entities.
xmlDoc *markup_parse(const char *text);

/// An element as text that can stand alone, for xmlFree(). NULL when out of memory.
char *markup_print(xmlNode *element);

bool markup_is(const xmlNode *element, const char *name);

/// The first child, or the attribute, of that name; or NULL.
xmlNode *markup_child(xmlNode *element, const char *name);
xmlAttr *markup_attribute(const xmlNode *element, const char *name);

/// These three are for parsed scripts, where a text is always in one piece.
const char *markup_value(const xmlAttr *attribute);               ///< NULL for NULL.
const char *markup_get(const xmlNode *element, const char *name); ///< NULL if it has none.
const char *markup_text(const xmlNode *element);                  ///< "" if it has none.

bool markup_is_blank(const char *text);

#endif
