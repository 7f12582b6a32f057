#include "fsm/formats/scxml/runtime/markup.h"

#include <libxml/parser.h>
#include <string.h>

xmlDoc *markup_parse(const char *text)
{
    xmlDoc *document = xmlReadDoc(BAD_CAST text, NULL, "UTF-8",
                                  XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                      XML_PARSE_NOCDATA | XML_PARSE_IGNORE_ENC);
    if (document && document->intSubset && document->intSubset->entities) {
        xmlFreeDoc(document);
        return NULL;
    }
    return document;
}

char *markup_print(xmlNode *element)
{
    // A copy declares the namespaces that the element had from its ancestors.
    xmlNode *copy = xmlDocCopyNode(element, element->doc, 1);
    xmlBuffer *buffer = copy ? xmlBufferCreate() : NULL;
    xmlChar *text = NULL;
    if (buffer) {
        xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT);
        text = xmlNodeDump(buffer, element->doc, copy, 0, 0) < 0 ? NULL : xmlBufferDetach(buffer);
        xmlBufferFree(buffer);
    }
    xmlFreeNode(copy);
    return (char *)text;
}

xmlAttr *markup_attribute(const xmlNode *element, const char *name)
{
    xmlAttr *given = element->properties;
    while (given && (given->ns || strcmp((const char *)given->name, name) != 0)) {
        given = given->next;
    }
    return given;
}

static const char *text_of(const xmlNode *node)
{
    return node && node->type == XML_TEXT_NODE && node->content ? (const char *)node->content : "";
}

const char *markup_value(const xmlAttr *given)
{
    return text_of(given->children);
}

const char *markup_text(const xmlNode *element)
{
    return text_of(element->children);
}
