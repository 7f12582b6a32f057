// Walking a parsed chart, and reading its attributes, lines and durations.
#include "fsm/formats/scxml/tree.h"

#include "base/array.h"
#include "base/c_locale.h"

#include <limits.h>
#include <string.h>

const char *next_word(const char **text, size_t *length)
{
    const char *word = *text + strspn(*text, XML_SPACE);
    *length = strcspn(word, XML_SPACE);
    *text = word + *length;
    return *length ? word : NULL;
}

bool is_among(const char *word, const char *list)
{
    size_t length;
    for (const char *item; list && (item = next_word(&list, &length));) {
        if (strncmp(item, word, length) == 0 && !word[length]) {
            return true;
        }
    }
    return false;
}

bool is_blank(const char *text)
{
    return !text || !text[strspn(text, XML_SPACE)];
}

xmlNode *element_child(xmlNode *element, const char *names)
{
    FOR_EACH_ELEMENT(child, element) {
        if (element_is(child, names)) {
            return child;
        }
    }
    return NULL;
}

static xmlNode *next_outside(const xmlNode *root, xmlNode *element)
{
    xmlNode *next = NULL;
    for (; !next && element != root; element = element->parent) {
        next = xmlNextElementSibling(element);
    }
    return next;
}

xmlNode *next_of_all(const xmlNode *root, xmlNode *element)
{
    xmlNode *child = xmlFirstElementChild(element);
    return child ? child : next_outside(root, element);
}

xmlNode *next_element(const struct chart *chart, xmlNode *element)
{
    return element_is(element, "data content assign") ? next_outside(chart->root, element)
                                                      : next_of_all(chart->root, element);
}

bool element_contains(const xmlNode *ancestor, const xmlNode *node)
{
    while (node && node->parent != ancestor) {
        node = node->parent;
    }
    return node;
}

bool element_has_code(const xmlNode *element)
{
    for (const xmlAttr *given = element->properties; given; given = given->next) {
        const char *name = (const char *)given->name;
        if (!given->ns && (strstr(name, "expr") || strstr(name, "location") ||
                           is_among(name, "cond array namelist"))) {
            return true;
        }
    }
    return element_is(element, "script");
}

bool element_has_content(const xmlNode *element)
{
    for (const xmlNode *node = element->children; node; node = node->next) {
        if (node->type == XML_ELEMENT_NODE ||
            (node->type == XML_TEXT_NODE && !is_blank((const char *)node->content))) {
            return true;
        }
    }
    return false;
}

static const xmlAttr *find_attribute(const xmlNode *element, const char *space, const char *name)
{
    for (const xmlAttr *found = element->properties; found; found = found->next) {
        if (xmlStrEqual(found->name, BAD_CAST name) &&
            xmlStrEqual(found->ns ? found->ns->href : NULL, BAD_CAST space)) {
            return found;
        }
    }
    return NULL;
}

const char *attribute_in(const xmlNode *element, const char *space, const char *name)
{
    // The parser has replaced all entities, so a value is one text node at most.
    const xmlAttr *found = find_attribute(element, space, name);
    if (!found) {
        return NULL;
    }
    return found->children && found->children->content ? (const char *)found->children->content
                                                       : "";
}

const char *attribute(const xmlNode *element, const char *name)
{
    return attribute_in(element, NULL, name);
}

// libxml2 keeps 16 bits of the line on which a start tag ends, and none for an attribute. Ours go
// in the two pointers that it leaves to the application.

static void *line_as_pointer(uint32_t line)
{
    return (void *)(uintptr_t)line; // NOLINT(performance-no-int-to-ptr): it is never followed
}

const struct inclusion *inclusion_of(const struct chart *chart, const xmlNode *node)
{
    return node && node->extra ? &chart->files->inclusions[node->extra - 1] : NULL;
}

static fsm_place place_at(const struct chart *chart, const xmlNode *element, const void *line)
{
    const struct inclusion *inclusion = inclusion_of(chart, element);
    return (fsm_place){inclusion ? inclusion->path : chart->file, (uint32_t)(uintptr_t)line};
}

fsm_place element_place(const struct chart *chart, const xmlNode *element)
{
    return place_at(chart, element, element->_private);
}

fsm_place content_place(const struct chart *chart, const xmlNode *element)
{
    const xmlNode *first = element->children;
    const struct inclusion *inclusion =
        first && first->type == XML_TEXT_NODE ? inclusion_of(chart, first) : NULL;
    return inclusion ? (fsm_place){inclusion->path, 1} : place_at(chart, element, element->psvi);
}

fsm_place attribute_place(const struct chart *chart, const xmlNode *element, const char *name)
{
    const xmlAttr *found = find_attribute(element, NULL, name);
    return place_at(chart, element, found && found->_private ? found->_private : element->_private);
}

static bool declares_namespace(const char *name)
{
    return strncmp(name, "xmlns", 5) == 0 && strchr(":=" XML_SPACE, name[5]);
}

void element_store_lines(xmlNode *element, const char *tag, const char *end, uint32_t last_line)
{
    uint32_t line = last_line;
    for (const char *c = tag; c < end; c++) {
        line -= *c == '\n';
    }
    element->_private = line_as_pointer(line);
    element->psvi = line_as_pointer(last_line);
    element->line = (unsigned short)(line < USHRT_MAX ? line : USHRT_MAX);

    xmlAttr *next = element->properties;
    const char *name = tag + strcspn(tag, XML_SPACE "/>");
    char quote = 0;
    for (const char *c = tag; c < end && next; c++) {
        line += *c == '\n';
        if (quote && *c == quote) {
            quote = 0;
            name = c + 1;
        } else if (!quote && (*c == '"' || *c == '\'')) {
            quote = *c;
            if (!declares_namespace(name + strspn(name, XML_SPACE))) {
                next->_private = line_as_pointer(line);
                next = next->next;
            }
        }
    }
}

bool parse_duration(const char *text, fsm_time *duration)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};

    const char *start = text + strspn(text, XML_SPACE);
    char *unit;
    double number = c_strtod(start, &unit);
    // SCXML allows no sign, exponent or hexadecimal.
    bool is_decimal = unit > start && unit == start + strspn(start, ".0123456789");
    for (size_t i = 0; is_decimal && i < COUNT_OF(units); i++) {
        size_t length = strlen(units[i].name);
        double seconds = number * units[i].seconds;
        if (strncmp(unit, units[i].name, length) == 0 && is_blank(unit + length) &&
            seconds <= fsm_time_seconds(FSM_MAX_TIME)) {
            *duration = FSM_SECONDS(seconds);
            return true;
        }
    }
    return false;
}
