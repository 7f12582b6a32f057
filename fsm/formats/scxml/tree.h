// A parsed chart, and finding one's way among its elements.
#ifndef FSM_FORMATS_SCXML_TREE_H
#define FSM_FORMATS_SCXML_TREE_H

#include "fsm/formats/scxml/files.h"

#include <botwright/fsm/builder.h>

#include <libxml/tree.h>

#define SCXML_NAMESPACE "http://www.w3.org/2005/07/scxml"

/// A chart that is being read. By the time a data model sees it:
///
/// - its structure and executable content have been checked, and have no errors;
/// - the elements of other namespaces are gone, but for those within inline data;
/// - every state has an `id`;
/// - the `src` of each <script> and <data> has been read and has become its text, apart from a
///   <data> whose file cannot be read, which is an error only at run time.
struct chart {
    fsm_builder *builder; ///< For faults.
    const char *file;
    xmlNode *root;
    struct files *files;
    xmlNode *packed; ///< The <files> that a self-contained chart may invoke, or NULL.
};

#define BOTWRIGHT_NAMESPACE "urn:botwright"
#define XML_SPACE " \t\r\n"

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `child`
#define FOR_EACH_ELEMENT(child, parent)                          \
    for (xmlNode *child = xmlFirstElementChild(parent); (child); \
         (child) = xmlNextElementSibling(child))
// NOLINTEND(bugprone-macro-parentheses)

/// Adds a fault at the line where `element` begins.
#define CHART_FAULT(chart, element, status, ...) \
    fsm_builder_add_fault((chart)->builder, element_place(chart, element), status, __VA_ARGS__)

/// Takes the next of the words that white space separates, and moves `*text` past it. Returns its
/// start, or NULL after the last.
const char *next_word(const char **text, size_t *length);

/// Whether `word` is one of those in `list`.
bool is_among(const char *word, const char *list);

bool is_blank(const char *text);

static inline const char *element_name(const xmlNode *element)
{
    return (const char *)element->name;
}

/// `names` is a list of words.
static inline bool element_is(const xmlNode *element, const char *names)
{
    return is_among(element_name(element), names);
}

static inline bool element_is_state(const xmlNode *element)
{
    return element_is(element, "state parallel final history");
}

/// The first child with one of these names, or NULL.
xmlNode *element_child(xmlNode *element, const char *names);

/// The element after `element` in document order, within the chart and outside all inline data.
xmlNode *next_element(const struct chart *chart, xmlNode *element);

/// The same within `root`, inline data included.
xmlNode *next_of_all(const xmlNode *root, xmlNode *element);

/// Whether `node`, which may be NULL, lies within `ancestor`.
bool element_contains(const xmlNode *ancestor, const xmlNode *node);

/// Whether it is a script, or has an expression or a location.
bool element_has_code(const xmlNode *element);

/// Whether it holds elements, or text other than white space.
bool element_has_content(const xmlNode *element);

/// The value of an attribute, which lasts as long as that does, or NULL.
const char *attribute(const xmlNode *element, const char *name);
const char *attribute_in(const xmlNode *element, const char *space, const char *name);

/// The included file that a node came from, or NULL.
const struct inclusion *inclusion_of(const struct chart *chart, const xmlNode *node);

/// Where the start tag begins, where the text begins, and where one of its attributes is.
fsm_place element_place(const struct chart *chart, const xmlNode *element);
fsm_place content_place(const struct chart *chart, const xmlNode *element);
fsm_place attribute_place(const struct chart *chart, const xmlNode *element, const char *name);

/// Stores in an element the lines that those three give. `tag` is the text of its start tag, which
/// ends on `last_line`.
void element_store_lines(xmlNode *element, const char *tag, const char *end, uint32_t last_line);

/// Reads a time such as "1.5s" or "200ms". False if it is none, or above FSM_MAX_TIME.
bool parse_duration(const char *text, fsm_time *duration);

#endif
