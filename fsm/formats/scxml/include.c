// Bringing other files into a chart: <script src>, <data src>, XInclude and <state src>.
#include "base/utf8.h"
#include "fsm/formats/allocator.h"
#include "fsm/formats/path.h"
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/runtime/xml.h"
#include "fsm/formats/scxml/xml_errors.h"

#include <libxml/uri.h>
#include <libxml/xpointer.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The files that <script src> and <data src> name. They are read with the chart, so that its image
// needs nothing beside it.

/// Makes a node of a file's text. Returns what went wrong, or NULL.
static const char *make_text_node(xmlDoc *document, const struct file *file, xmlNode **node)
{
    const char *text = file->text;
    if (strlen(text) != file->size || !xmlCheckUTF8(BAD_CAST text)) {
        return "it is not UTF-8 text";
    }
    text += utf8_mark_length(text, file->size);
    *node = xml_checked(xmlNewDocText(document, BAD_CAST text));
    return *node ? NULL : strerror(ENOMEM);
}

/// As files_add_inclusion(), for a file that `element` names. NULL after adding an error.
static struct inclusion *add_inclusion(const struct chart *chart, const xmlNode *element,
                                       const char *path, uint32_t line)
{
    if (chart->files->inclusion_count == MAX_INCLUSIONS) {
        CHART_FAULT(chart, element, FSM_ERROR_LIMIT, "a chart can include %d files at most",
                    MAX_INCLUSIONS);
        return NULL;
    }
    struct inclusion *inclusion = files_add_inclusion(chart->files, path, line);
    if (!inclusion) {
        CHART_FAULT(chart, element, FSM_ERROR_MEMORY, "out of memory");
    }
    return inclusion;
}

static bool include(const struct chart *chart, xmlNode *element)
{
    const char *src = attribute(element, "src");
    struct file file;
    xmlNode *text = NULL;
    const char *flaw = files_read(chart->files, chart->file, src, &file);
    flaw = flaw ? flaw : make_text_node(element->doc, &file, &text);
    free(file.text);
    if (flaw) {
        // The Recommendation makes missing data an error event, which a chart may be ready for.
        bool is_c = is_among(attribute(chart->root, "datamodel"), "c");
        bool can_wait = element_is(element, "data") && !is_c && errno != ENOMEM;
        CHART_FAULT(chart, element, can_wait ? FSM_WARNING_SOURCE : file_status(errno),
                    "cannot read \"%.200s\" for <%s>: %s", src, element_name(element), flaw);
        return can_wait;
    }
    bool is_added = add_inclusion(chart, element, file.path, 0);
    text->extra = is_added ? chart->files->inclusion_count : 0;
    xmlNodeSetContent(element, NULL);
    xmlAddChild(element, text);
    xmlUnsetProp(element, BAD_CAST "src");
    return is_added;
}

bool include_sources(const struct chart *chart)
{
    bool is_whole = true;
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (element_is(element, "script data") && attribute(element, "src")) {
            is_whole &= include(chart, element);
        }
    }
    return is_whole;
}

// A chart that lies in several files: XInclude, and the drafts' <state src>. Each file is parsed
// under the same rules as the chart, and its elements are then moved over.

#define XINCLUDE_NAMESPACES "http://www.w3.org/2001/XInclude http://www.w3.org/2003/XInclude"
#define MAX_CHAIN 32
#define MAX_XPOINTER_STEPS 10000000

/// A file whose own inclusions are being carried out.
struct includer {
    const struct chart *chart;
    const char *path;
    const struct includer *outer; ///< NULL for the chart's own file.
    uint32_t line;                ///< Where the chain begins in that.
};

#define REFUSE(includer, element, ...) (CHART_FAULT((includer)->chart, element, __VA_ARGS__), false)

static bool expand(const struct includer *includer, xmlNode *parent, int depth);

static bool is_xinclude(const xmlNode *node, const char *name)
{
    const char *given = element_name(node);
    if (!node->ns) {
        return strncmp(given, "xi:", 3) == 0 && strcmp(given + 3, name) == 0;
    }
    return strcmp(given, name) == 0 && is_among((const char *)node->ns->href, XINCLUDE_NAMESPACES);
}

/// A chart within a value is no mere data, since it can be invoked.
static bool is_inline_data(const xmlNode *element)
{
    const xmlNode *holder = element->parent;
    while (holder->type == XML_ELEMENT_NODE && !element_is(holder, "scxml data content assign")) {
        holder = holder->parent;
    }
    return holder->type == XML_ELEMENT_NODE && !element_is(holder, "scxml");
}

/// Moves a node before `next`, or to the end of `parent` if that is NULL.
static void move(xmlNode *node, xmlNode *parent, xmlNode *next)
{
    if (node->type == XML_ELEMENT_NODE) {
        xml_gather_namespaces(node);
    }
    xmlUnlinkNode(node);
    xml_insert(node, parent, next);
}

static void discard(xmlNode *node)
{
    xmlUnlinkNode(node);
    xmlFreeNode(node);
}

static xmlNode *find_id(xmlNode *root, const char *id)
{
    xmlNode *element = root;
    while (element && !xmlStrEqual(BAD_CAST attribute(element, "id"), BAD_CAST id)) {
        element = next_of_all(root, element);
    }
    return element;
}

// Reading an included file

static bool refuse_unread(const struct includer *includer, const xmlNode *element, const char *src,
                          const char *flaw)
{
    return REFUSE(includer, element, file_status(errno), "cannot read \"%.200s\" for <%s>: %s", src,
                  element_name(element), flaw);
}

static uint32_t outermost_line(const struct includer *includer, const xmlNode *element)
{
    return includer->outer ? includer->line : element_place(includer->chart, element).line;
}

static bool check_chain(const struct includer *includer, const xmlNode *element, const char *path)
{
    int length = 0;
    for (const struct includer *each = includer; each; each = each->outer, length++) {
        if (each->path && is_same_path(each->path, path)) {
            return REFUSE(includer, element, FSM_ERROR_STRUCTURE, "\"%.200s\" includes itself",
                          path);
        }
    }
    return length <= MAX_CHAIN || REFUSE(includer, element, FSM_ERROR_LIMIT,
                                         "files are included more than %d deep", MAX_CHAIN);
}

/// Returns the file's document, with all that it includes in turn. NULL after adding an error.
static xmlDoc *parse_part(const struct includer *includer, const xmlNode *element,
                          const struct file *file, int depth)
{
    const struct chart *chart = includer->chart;
    struct includer inner = {chart, file->path, includer, outermost_line(includer, element)};
    struct inclusion *inclusion = check_chain(includer, element, file->path)
                                      ? add_inclusion(chart, element, file->path, inner.line)
                                      : NULL;
    xmlDoc *document = inclusion ? parse_included_xml(chart->builder, file) : NULL;
    if (!document) {
        return NULL;
    }
    inclusion->document = document;
    xmlNode *root = xmlDocGetRootElement(document);
    for (xmlNode *each = root; each; each = next_of_all(root, each)) {
        each->extra = chart->files->inclusion_count;
    }
    return expand(&inner, (xmlNode *)document, depth) ? document : NULL;
}

// XInclude

static bool are_separate_elements(const xmlNodeSet *set)
{
    for (int i = 0; i < set->nodeNr; i++) {
        if (set->nodeTab[i]->type != XML_ELEMENT_NODE ||
            (i > 0 && element_contains(set->nodeTab[i - 1], set->nodeTab[i]))) {
            return false;
        }
    }
    return set->nodeNr > 0;
}

static bool move_pointed_at(xmlDoc *document, const char *pointer, xmlNode *include)
{
    // Without a DTD, libxml2 does not take "id" for an id.
    xmlNode *named = find_id(xmlDocGetRootElement(document), pointer);
    if (named) {
        move(named, NULL, include);
        return true;
    }
    xmlXPathContext *context = xml_checked(xmlXPathNewContext(document));
    if (!context) {
        return false;
    }
    context->opLimit = MAX_XPOINTER_STEPS;
    errno = 0;
    xmlXPathObject *result = xmlXPtrEval(BAD_CAST pointer, context);
    if (errno == ENOMEM) { // of which it does not always tell
        xml_checked(NULL);
    }
    xmlNodeSet *set = result && result->type == XPATH_NODESET ? result->nodesetval : NULL;
    bool is_found = set && are_separate_elements(set);
    for (int i = 0; is_found && i < set->nodeNr; i++) {
        move(set->nodeTab[i], NULL, include);
    }
    xmlXPathFreeObject(result);
    xmlXPathFreeContext(context);
    return is_found;
}

static bool include_markup(const struct includer *includer, xmlNode *include,
                           const struct file *file, int depth)
{
    xmlDoc *document = parse_part(includer, include, file, depth);
    const char *pointer = attribute(include, "xpointer");
    if (document && !is_blank(pointer)) {
        return move_pointed_at(document, pointer, include) ||
               REFUSE(includer, include, FSM_ERROR_UNKNOWN,
                      "the xpointer \"%.100s\" must pick elements of \"%.200s\", and none within "
                      "another",
                      pointer, file->path);
    }
    for (xmlNode *root; (root = xmlDocGetRootElement(document));) {
        move(root, NULL, include);
    }
    return document;
}

static bool include_text(const struct includer *includer, xmlNode *include, const struct file *file)
{
    xmlNode *parent = include->parent;
    xmlNode *text = NULL;
    const char *flaw = make_text_node(include->doc, file, &text);
    if (flaw) {
        return refuse_unread(includer, include, attribute(include, "href"), flaw);
    }
    // If it is all that its element holds, its lines can be told by its own file.
    bool is_alone = true;
    for (xmlNode *node = parent->children; node; node = node->next) {
        is_alone &= node == include || xmlIsBlankNode(node);
    }
    if (is_alone && include->prev) {
        discard(include->prev);
    }
    bool is_added = !is_alone || add_inclusion(includer->chart, include, file->path, 0);
    text->extra = is_alone && is_added ? includer->chart->files->inclusion_count : 0;
    xml_insert(text, NULL, include);
    return is_added;
}

static bool fall_back(const struct includer *includer, xmlNode *include, const char *flaw,
                      int depth)
{
    xmlNode *fallback = xmlFirstElementChild(include);
    while (fallback && !is_xinclude(fallback, "fallback")) {
        fallback = xmlNextElementSibling(fallback);
    }
    if (!fallback || errno == ENOMEM) {
        return refuse_unread(includer, include, attribute(include, "href"), flaw);
    }
    if (!expand(includer, fallback, depth + 1)) {
        return false;
    }
    while (fallback->children) {
        move(fallback->children, NULL, include);
    }
    return true;
}

static bool carry_out_xinclude(const struct includer *includer, xmlNode *include, int depth)
{
    const char *href = attribute(include, "href");
    const char *parse = attribute(include, "parse");
    if (is_blank(href) || !(is_blank(parse) || is_among(parse, "xml text"))) {
        return REFUSE(includer, include, FSM_ERROR_STRUCTURE,
                      "an XInclude needs \"href\", and its \"parse\" must be \"xml\" or \"text\"");
    }
    struct file file;
    const char *flaw = files_read(includer->chart->files, includer->path, href, &file);
    bool is_done = flaw ? fall_back(includer, include, flaw, depth)
                   : parse && is_among(parse, "text")
                       ? include_text(includer, include, &file)
                       : include_markup(includer, include, &file, depth);
    free(file.text);
    // What was moved out of a fallback may still point to the namespaces that are declared here.
    xmlUnlinkNode(include);
    xmlAddChild(includer->chart->files->spent, include);
    return is_done;
}

// <state src>

static bool check_agreement(const struct includer *includer, xmlNode *state, xmlNode *source,
                            const char *name, const char *otherwise)
{
    const char *ours = attribute(includer->chart->root, name);
    const char *theirs = attribute(source, name);
    ours = is_blank(ours) ? otherwise : ours;
    return !ours || is_blank(theirs) || xmlStrcasecmp(BAD_CAST ours, BAD_CAST theirs) == 0 ||
           REFUSE(includer, state, FSM_ERROR_SOURCE,
                  "the included chart has the %s \"%.60s\", but this one has \"%.60s\"", name,
                  theirs, ours);
}

/// What `source` holds comes before the state's own children. Its own start outranks the source's.
static void merge(xmlNode *state, xmlNode *source)
{
    bool has_start = !is_blank(attribute(state, "initial")) || element_child(state, "initial") ||
                     element_is(state, "parallel");
    const char *initial = attribute(source, "initial");
    initial = initial ? initial : attribute(source, "initialstate");
    if (initial && !has_start) {
        xml_checked(xmlSetProp(state, BAD_CAST "initial", BAD_CAST initial));
    }
    xmlNode *first = xmlFirstElementChild(state);
    xmlNode *datamodel = element_child(state, "datamodel");
    xmlNode *first_data = xmlFirstElementChild(datamodel);
    for (xmlNode *child = xmlFirstElementChild(source), *next; child; child = next) {
        next = xmlNextElementSibling(child);
        if (datamodel && element_is(child, "datamodel")) {
            for (xmlNode *data; (data = xmlFirstElementChild(child));) {
                move(data, datamodel, first_data);
            }
        } else if (!has_start || !element_is(child, "initial")) {
            move(child, state, first);
        }
    }
}

static bool fill_state(const struct includer *includer, xmlNode *state, xmlNode *root,
                       const char *id)
{
    xmlNode *source = id ? find_id(root, id) : root;
    if (!source) {
        return REFUSE(includer, state, FSM_ERROR_UNKNOWN, "there is no such state as \"%.200s\"",
                      attribute(state, "src"));
    }
    if (!check_agreement(includer, state, root, "datamodel", NULL) ||
        !check_agreement(includer, state, root, "binding", "early")) {
        return false;
    }
    // The scripts of the included chart's top level stay at the top level.
    xmlNode *top = state;
    while (top->parent->type == XML_ELEMENT_NODE && !element_is(top, "scxml")) {
        top = top->parent;
    }
    top = element_is(top, "scxml") ? top : includer->chart->root;
    for (xmlNode *script; element_is(root, "scxml") && (script = element_child(root, "script"));) {
        move(script, top, NULL);
    }
    if (id || element_is(root, "scxml")) {
        merge(state, source);
    } else {
        move(root, state, xmlFirstElementChild(state));
    }
    xmlUnsetProp(state, BAD_CAST "src");
    return true;
}

static bool carry_out_src(const struct includer *includer, xmlNode *state, int depth)
{
    const char *src = attribute(state, "src");
    const char *mark = strrchr(src, '#');
    char *name = strndup(src, mark ? (size_t)(mark - src) : strlen(src));
    struct file file = {0};
    const char *flaw =
        name ? files_read(includer->chart->files, includer->path, name, &file) : strerror(ENOMEM);
    free(name);
    if (flaw) {
        return refuse_unread(includer, state, src, flaw);
    }
    xmlDoc *document = parse_part(includer, state, &file, depth + 1);
    free(file.text);
    xmlNode *root = xmlDocGetRootElement(document);
    if (document && !root) {
        return REFUSE(includer, state, FSM_ERROR_SOURCE, "\"%.200s\" holds no element", src);
    }
    return root && fill_state(includer, state, root, mark ? mark + 1 : NULL);
}

// Walking the chart

/// `depth` is that of the children. It stops at the first error.
static bool expand(const struct includer *includer, xmlNode *parent, int depth)
{
    bool is_whole = true;
    for (xmlNode *child = xmlFirstElementChild(parent), *next; child && is_whole; child = next) {
        next = xmlNextElementSibling(child);
        if (depth > MAX_NESTING) {
            return REFUSE(includer, child, FSM_ERROR_LIMIT, "elements are nested more than %d deep",
                          MAX_NESTING);
        }
        if (is_xinclude(child, "include")) {
            is_whole = carry_out_xinclude(includer, child, depth);
            continue;
        }
        is_whole = expand(includer, child, depth + 1);
        if (is_whole && !is_blank(attribute(child, "src")) && element_is(child, "state parallel") &&
            !is_inline_data(child)) {
            is_whole = carry_out_src(includer, child, depth);
        }
    }
    return is_whole;
}

/// Makes a `src` that is relative to an included file relative to the chart.
static bool rebase(const struct chart *chart, xmlNode *element)
{
    const char *src = path_in_uri(attribute(element, "src"));
    const char *inclusion = path_from(chart->file, element_place(chart, element).file);
    if (!src || *src == '/' || folder_length(inclusion) == 0) {
        return true;
    }
    xmlChar *escaped = xmlURIEscapeStr(BAD_CAST inclusion, BAD_CAST "/");
    char rebased[4 * PATH_MAX];
    snprintf(rebased, sizeof rebased, "%.*s%s", folder_length((const char *)escaped),
             escaped ? (const char *)escaped : "", src);
    bool is_set = escaped && xmlSetProp(element, BAD_CAST "src", BAD_CAST rebased);
    xmlFree(escaped);
    return is_set;
}

static bool rebase_all(const struct chart *chart)
{
    bool has_memory = true;
    xmlNode *root = chart->root;
    for (xmlNode *each = root; each && chart->files->inclusion_count;
         each = next_of_all(root, each)) {
        if (each->extra && element_is(each, "script data invoke") &&
            !is_blank(attribute(each, "src")) && !is_inline_data(each)) {
            has_memory &= rebase(chart, each);
        }
    }
    return has_memory;
}

bool include_xml(const struct chart *chart)
{
    struct xml_trap trap = {0};
    xml_trap_begin(&trap);
    chart->files->spent = xmlNewDocNode(chart->root->doc, NULL, BAD_CAST "spent", NULL);
    bool has_memory = chart->files->spent;
    bool is_whole = has_memory && expand(&(struct includer){chart, chart->file}, chart->root, 2);
    has_memory &= !is_whole || rebase_all(chart);
    if (!xml_trap_end(&trap) || !has_memory) {
        CHART_FAULT(chart, chart->root, FSM_ERROR_MEMORY, "out of memory");
        return false;
    }
    return is_whole;
}
