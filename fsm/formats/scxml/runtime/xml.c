// Parsing and printing XML for scripts and XML values.
#include "fsm/formats/scxml/runtime/xml.h"

#include "fsm/formats/scxml/xml_errors.h"

#include <libxml/parser.h>

#include <string.h>

xmlDoc *xml_parse(duk_context *js, const char *text)
{
    struct xml_trap trap = {0};
    xml_trap_begin(&trap);
    int options = XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_IGNORE_ENC;
    xmlParserCtxt *parser = xml_checked(xmlNewParserCtxt());
    xmlDoc *document = parser ? xmlCtxtReadDoc(parser, BAD_CAST text, NULL, NULL, options) : NULL;
    xmlFreeParserCtxt(parser);
    if (!xml_trap_end(&trap)) {
        xmlFreeDoc(document);
        heap_throw(js, "out of memory");
    }
    if (document && document->intSubset && document->intSubset->entities) {
        xmlFreeDoc(document);
        return NULL;
    }
    return document;
}

/// The prefix "xml" is declared everywhere.
static bool declares(const xmlNode *element, const xmlChar *prefix)
{
    const xmlNs *space = element->nsDef;
    while (space && !xmlStrEqual(space->prefix, prefix)) {
        space = space->next;
    }
    return space || xmlStrEqual(prefix, BAD_CAST "xml");
}

static void redeclare(xmlNode *root, const xmlNs *space)
{
    const xmlNs *around = space ? xmlSearchNs(root->doc, root->parent, space->prefix) : NULL;
    if (around && xmlStrEqual(around->href, space->href) && !declares(root, space->prefix)) {
        xml_checked(xmlNewNs(root, space->href, space->prefix));
    }
}

/// Declares on `root` the namespaces that `element` and those within it have from around `root`.
/// A copy of it would have them too, but copying leaks when memory runs out.
static void gather_namespaces(xmlNode *root, xmlNode *element)
{
    redeclare(root, element->ns);
    for (const xmlAttr *given = element->properties; given; given = given->next) {
        redeclare(root, given->ns);
    }
    FOR_EACH_ELEMENT(child, element) {
        gather_namespaces(root, child);
    }
}

void xml_gather_namespaces(xmlNode *element)
{
    gather_namespaces(element, element);
}

void xml_insert(xmlNode *node, xmlNode *parent, xmlNode *next)
{
    if (!xml_checked(next ? xmlAddPrevSibling(next, node) : xmlAddChild(parent, node))) {
        xmlFreeNode(node);
    }
}

char *xml_print(xmlNode *element)
{
    xml_gather_namespaces(element);
    // Not xmlNodeDump(), whose buffer can be left dangling when memory runs out.
    xmlOutputBuffer *out = xmlAllocOutputBuffer(NULL);
    if (!out) {
        return NULL;
    }
    xmlNodeDumpOutput(out, element->doc, element, 0, 0, NULL);
    xmlChar *text = out->error ? NULL : xmlStrdup(xmlOutputBufferGetContent(out));
    xmlOutputBufferClose(out);
    return (char *)text;
}

xmlAttr *xml_attribute(const xmlNode *element, const char *name)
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

const char *xml_value(const xmlAttr *given)
{
    return text_of(given->children);
}

const char *xml_text(const xmlNode *element)
{
    return text_of(element->children);
}
