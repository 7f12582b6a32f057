// From bytes to a tree, with libxml2 kept from the network, other files and standard error.
#include "base/utf8.h"
#include "fsm/formats/confusables.h"
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/xml_errors.h"

#include <botwright/fsm/formats.h>

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_ATTRIBUTES 256
#define MAX_NAMESPACES 1000        ///< In force at one place.
#define MAX_ENTITY_TEXT (1L << 20) ///< What all uses of entities may add up to.
#define MAX_ENTITY_USES 10000      ///< At each, libxml2 measures all the text before it again.

struct parse {
    fsm_builder *builder;
    const char *file;
    const char *unread;
    size_t unread_size;
    xmlParserCtxt *parser;
    int depth;
    int namespaces[MAX_NESTING + 1]; ///< How many are in force at each depth.
    long entity_text, entity_uses;
    bool failed;
};

/// The text of an entity gets a parser of its own, which inherits this pointer.
static struct parse *parse_of(void *parser)
{
    return ((xmlParserCtxt *)parser)->_private;
}

/// Only the first fault is told: what follows it in XML is mostly its echo.
FSM_PRINTF(3, 4) static void fail(struct parse *parse, fsm_status status, const char *format, ...)
{
    char text[FSM_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (!parse->failed) {
        int line = parse->parser->inputNr ? parse->parser->inputTab[0]->line : 1;
        fsm_builder_add_fault(parse->builder, (fsm_place){parse->file, (uint32_t)line}, status,
                              "%s", text);
    }
    parse->failed = true;
}

/// For the character at which the parser has stopped.
static const char *hint_at_cursor(const struct parse *parse, reported_error *error)
{
    const xmlParserInput *input = parse->parser->input;
    // An error of encoding comes while the buffer grows, and may have moved from under the cursor.
    bool is_in_place = input && error->domain == XML_FROM_PARSER && !parse->failed;
    size_t left = is_in_place && input->cur < input->end ? (size_t)(input->end - input->cur) : 0;
    return left ? lookalike_hint((const char *)input->cur, left < 3 ? left : 3) : "";
}

static void on_error(void *user, reported_error *error)
{
    // A prefix that was never declared marks a name as foreign just as well.
    bool is_harmless = error->level == XML_ERR_WARNING || error->domain == XML_FROM_NAMESPACE ||
                       error->domain == XML_FROM_VALID;
    if (!is_harmless) {
        const char *text = error->message ? error->message : "";
        bool may_be_code = error->code == XML_ERR_NAME_REQUIRED ||
                           error->code == XML_ERR_LT_IN_ATTRIBUTE ||
                           error->code == XML_ERR_ENTITYREF_SEMICOL_MISSING;
        const char *hint = hint_at_cursor(user, error);
        fail(user, FSM_ERROR_SOURCE, "this is not well-formed XML: %.*s%s",
             (int)strcspn(text, "\n"), text,
             may_be_code && !*hint
                 ? "; in an expression or a script, write & as &amp; and < as &lt;"
                 : hint);
    }
}

static void limit_tag(struct parse *parse, int attribute_count, int namespace_count)
{
    if (attribute_count > MAX_ATTRIBUTES) {
        fail(parse, FSM_ERROR_LIMIT, "an element has more than %d attributes", MAX_ATTRIBUTES);
    } else if (namespace_count > MAX_NAMESPACES) {
        fail(parse, FSM_ERROR_LIMIT, "more than %d namespaces are declared", MAX_NAMESPACES);
    }
}

// What libxml2 needs in order to keep to our limits differs by its version.
#if LIBXML_VERSION < 21200
/// At a tag's end it compares each attribute with all the others, so it must not get that far.
static void limit_unfinished_tag(struct parse *parse)
{
    // It has room for up to twice as many as it has met, at five pointers each.
    limit_tag(parse, parse->parser->maxatts / 20, parse->parser->nsNr / 2);
}
#define allow_entity_text(parser) (void)(parser)
#else
#define limit_unfinished_tag(parse) (void)(parse)
/// Its own limit is a multiple of the file's size, and would come before ours.
#define allow_entity_text(parser) xmlCtxtSetMaxAmplification(parser, MAX_ENTITY_TEXT)
#endif

/// The text is handed over in pieces, so that reading can stop within a tag.
static int read_piece(void *user, char *piece, int room)
{
    struct parse *parse = user;
    if (parse->parser) {
        limit_unfinished_tag(parse);
    }
    size_t size = parse->unread_size < (size_t)room ? parse->unread_size : (size_t)room;
    size = parse->failed ? 0 : size;
    memcpy(piece, parse->unread, size);
    parse->unread += size;
    parse->unread_size -= size;
    return (int)size;
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *space, int space_count, const xmlChar **spaces,
                          int attribute_count, int default_count, const xmlChar **attributes)
{
    xmlParserCtxt *parser = context;
    struct parse *parse = parse_of(parser);
    int namespace_count = parse->namespaces[parse->depth] + space_count;
    if (parse->depth == MAX_NESTING) {
        fail(parse, FSM_ERROR_LIMIT, "elements are nested more than %d deep", MAX_NESTING);
    } else {
        limit_tag(parse, attribute_count + space_count, namespace_count);
    }
    if (parse->failed) {
        xmlStopParser(parser);
        return;
    }
    parse->namespaces[++parse->depth] = namespace_count;
    const xmlNode *parent = parser->node;
    xmlSAX2StartElementNs(parser, name, prefix, space, space_count, spaces, attribute_count,
                          default_count, attributes);
    if (parser->node != parent) {
        // The whole tag is still in the buffer, and no "<" can be inside it.
        const xmlChar *tag = parser->input->cur;
        while (tag > parser->input->base && *--tag != '<') {
        }
        element_store_lines(parser->node, (const char *)tag, (const char *)parser->input->cur,
                            (uint32_t)parser->input->line);
    }
}

static void end_element(void *parser, const xmlChar *name, const xmlChar *prefix,
                        const xmlChar *space)
{
    struct parse *parse = parse_of(parser);
    parse->depth -= parse->depth > 0;
    xmlSAX2EndElementNs(parser, name, prefix, space);
}

static bool is_plain_text(const char *text)
{
    for (const char *c = text; (c = strpbrk(c, "<&")); c++) {
        char name[6] = "";
        if (*c == '<' || (c[1] != '#' && (sscanf(c, "&%5[^;]", name) != 1 ||
                                          !is_among(name, "lt gt amp quot apos")))) {
            return false;
        }
    }
    return true;
}

/// An entity may only stand for plain text, so that its uses are all that there is to count.
static void declare_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                           const xmlChar *system_id, xmlChar *text)
{
    if (type != XML_INTERNAL_GENERAL_ENTITY) {
        fail(parse_of(parser), FSM_ERROR_SOURCE,
             "entity \"%.40s\" is an external or a parameter entity, which are not supported",
             name);
    } else if (text && !is_plain_text((const char *)text)) {
        fail(parse_of(parser), FSM_ERROR_LIMIT,
             "entity \"%.40s\" holds markup or other entities; it may only hold text", name);
    } else {
        xmlSAX2EntityDecl(parser, name, type, public_id, system_id, text);
        return;
    }
    xmlStopParser(parser);
}

static xmlEntity *use_entity(void *parser, const xmlChar *name)
{
    struct parse *parse = parse_of(parser);
    xmlEntity *entity = xmlSAX2GetEntity(parser, name);
    parse->entity_text += entity ? entity->length : 0;
    parse->entity_uses += entity != NULL;
    if (parse->entity_text > MAX_ENTITY_TEXT) {
        fail(parse, FSM_ERROR_LIMIT, "entities expand to more than 1 MiB of text");
    } else if (parse->entity_uses > MAX_ENTITY_USES) {
        fail(parse, FSM_ERROR_LIMIT, "entities are used more than %d times", MAX_ENTITY_USES);
    }
    if (parse->failed) {
        xmlStopParser(parser);
        return NULL;
    }
    return entity;
}

static void declare_attribute(void *parser, const xmlChar *element, const xmlChar *name, int type,
                              int use, const xmlChar *fallback, xmlEnumeration *values)
{
    (void)type;
    (void)use;
    xmlFreeEnumeration(values);
    if (fallback) {
        fail(parse_of(parser), FSM_ERROR_SOURCE,
             "the DOCTYPE gives \"%.40s\" of <%.40s> a default, which is not supported", name,
             element);
        xmlStopParser(parser);
    }
}

/// An editor that converts a file leaves its `encoding` as it was, so the first bytes count for
/// more.
static bool encoding_is_evident(const char *text, size_t size)
{
    char start[64] = "";
    memcpy(start, text, size < sizeof start ? size : sizeof start - 1);
    return utf8_mark_length(text, size) || strncmp(start, "\xFF\xFE", 2) == 0 ||
           strncmp(start, "\xFE\xFF", 2) == 0 || xmlStrcasestr(BAD_CAST start, BAD_CAST "utf-16");
}

static xmlDoc *parse_with(int options, fsm_builder *builder, const char *file, const char *text,
                          size_t size)
{
    if (size == 0 || size > FSM_MAX_SOURCE) {
        fsm_builder_add_fault(builder, (fsm_place){file, 1},
                              size ? FSM_ERROR_LIMIT : FSM_ERROR_SOURCE,
                              size ? "the chart has more than 64 MiB" : "the chart is empty");
        return NULL;
    }
    struct parse parse = {.builder = builder, .file = file, .unread = text, .unread_size = size};
    xmlParserCtxt *parser = parse.parser = xmlNewParserCtxt();
    if (!parser) {
        fsm_builder_add_fault(builder, (fsm_place){file}, FSM_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    parser->_private = &parse;
    parser->sax->startElementNs = start_element;
    parser->sax->endElementNs = end_element;
    parser->sax->entityDecl = declare_entity;
    parser->sax->getEntity = use_entity;
    parser->sax->attributeDecl = declare_attribute;
    parser->sax->externalSubset = NULL;
    allow_entity_text(parser);
    options |= XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES |
               (encoding_is_evident(text, size) ? XML_PARSE_IGNORE_ENC : 0);

    struct xml_trap trap = {on_error, &parse};
    xml_trap_begin(&trap);
    xmlDoc *document = xmlCtxtReadIO(parser, read_piece, NULL, &parse, NULL, NULL, options);
    if (!xml_trap_end(&trap)) {
        parse.failed = false; // what was told before may be an echo of this
        fail(&parse, FSM_ERROR_MEMORY, "out of memory");
    } else if (!xmlDocGetRootElement(document)) {
        fail(&parse, FSM_ERROR_SOURCE, "this is not well-formed XML");
    }
    xmlFreeParserCtxt(parser);
    if (parse.failed) {
        xmlFreeDoc(document);
        return NULL;
    }
    return document;
}

xmlDoc *parse_xml(fsm_builder *builder, const char *file, const char *text, size_t size)
{
    return parse_with(0, builder, file, text, size);
}

xmlDoc *parse_included_xml(fsm_builder *builder, const struct file *file)
{
    return parse_with(XML_PARSE_NODICT, builder, file->path, file->text, file->size);
}
