// From a chart's elements to the scripts that scripts_in_image.h describes.
#include "fsm/formats/scxml/scripts_in_image.h"

#include "fsm/formats/path.h"
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/runtime/xml.h"

#include <libxml/uri.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The grammar passes over a name with a colon.
#define LINE_STAMP "botwright:line"
#define FROM_STAMP "botwright:from"

struct writer {
    const struct chart *chart;
    bool is_out_of_memory;
    bool has_control_character;
};

static void *checked(struct writer *writer, void *allocated)
{
    writer->is_out_of_memory |= !allocated;
    return allocated;
}

static void set(struct writer *writer, xmlNode *element, const char *name, const void *value)
{
    if (element && value) {
        checked(writer, xmlSetProp(element, BAD_CAST name, value));
    }
}

static void copy_attribute(struct writer *writer, xmlNode *to, xmlNode *from, const char *name)
{
    set(writer, to, name, attribute(from, name));
}

/// Sets the attributes of these names to where `source` was written.
static void set_place(struct writer *writer, xmlNode *element, xmlNode *source, const char *line,
                      const char *from)
{
    const struct chart *chart = writer->chart;
    const struct inclusion *inclusion = inclusion_of(chart, source);
    uint32_t own_line = element_place(chart, source).line;
    char text[FSM_MESSAGE_SIZE];
    snprintf(text, sizeof text, "%u", inclusion ? inclusion->line : own_line);
    set(writer, element, line, text);
    if (inclusion) {
        snprintf(text, sizeof text, "%s:%u", path_from(chart->file, inclusion->path), own_line);
        xmlChar *escaped = checked(writer, xmlURIEscapeStr(BAD_CAST text, BAD_CAST "/: "));
        set(writer, element, from, escaped);
        xmlFree(escaped);
    }
}

static xmlNode *add(struct writer *writer, xmlNode *parent, const char *name, xmlNode *source)
{
    xmlNode *element = checked(writer, xmlNewChild(parent, NULL, BAD_CAST name, NULL));
    if (attribute(source, LINE_STAMP)) {
        set(writer, element, "line", attribute(source, LINE_STAMP));
        set(writer, element, "from", attribute(source, FROM_STAMP));
    } else {
        set_place(writer, element, source, "line", "from");
    }
    return element;
}

/// A chart that is written inside <invoke> is kept as text, in which its lines are not the file's.
static void stamp_inline_chart(struct writer *writer, xmlNode *root)
{
    struct chart chart = {.root = root};
    for (xmlNode *element = root; element; element = next_element(&chart, element)) {
        if (!attribute(element, LINE_STAMP)) {
            set_place(writer, element, element, LINE_STAMP, FROM_STAMP);
        }
    }
}

static void add_text(struct writer *writer, xmlNode *to, void *text)
{
    bool has_text = to && checked(writer, text) && *(char *)text;
    xmlNode *node = has_text ? checked(writer, xmlNewText(text)) : NULL;
    if (node) {
        xml_insert(node, to, NULL);
    }
    xmlFree(text);
}

/// An included file can hold what XML cannot, and what libxml2 may print as U+FFFD. The two such
/// characters that are white space in ECMAScript become spaces; any other is a fault.
static void make_storable(struct writer *writer, xmlNode *node)
{
    for (xmlChar *c = node->type == XML_TEXT_NODE ? node->content : NULL; c && *c; c++) {
        if (*c == '\f' || *c == '\v') {
            *c = ' ';
        }
        writer->has_control_character |=
            (*c < ' ' && !strchr(XML_SPACE, *c)) || (*c == 0xEF && c[1] == 0xBF && c[2] >= 0xBE);
    }
    xmlNode *first = node->type == XML_ELEMENT_NODE ? node->children : NULL;
    for (xmlNode *child = first; child; child = child->next) {
        make_storable(writer, child);
    }
}

static void copy_value(struct writer *writer, xmlNode *to, xmlNode *from)
{
    bool has_markup = xmlFirstElementChild(from) != NULL;
    make_storable(writer, from);
    if (element_is(from->parent, "invoke")) {
        stamp_inline_chart(writer, element_child(from, "scxml"));
    }
    for (xmlNode *child = from->children; child; child = child->next) {
        if (child->type == XML_ELEMENT_NODE) {
            add_text(writer, to, xml_print(child));
        } else if (child->type != XML_COMMENT_NODE && child->type != XML_PI_NODE &&
                   !(has_markup && xmlIsBlankNode(child))) {
            add_text(writer, to, xmlNodeGetContent(child));
        }
    }
}

static void copy_namelist(struct writer *writer, xmlNode *to, xmlNode *from)
{
    char *names = checked(writer, xmlGetNoNsProp(from, BAD_CAST "namelist"));
    char *rest = NULL;
    for (char *name = names ? strtok_r(names, XML_SPACE, &rest) : NULL; name;
         name = strtok_r(NULL, XML_SPACE, &rest)) {
        xmlNode *param = add(writer, to, "param", from);
        set(writer, param, "name", name);
        set(writer, param, "location", name);
    }
    xmlFree(names);
}

static xmlNode *copy(struct writer *writer, xmlNode *parent, xmlNode *from)
{
    xmlNode *to = add(writer, parent, element_name(from), from);
    for (const xmlAttr *given = from->properties; given; given = given->next) {
        const char *name = (const char *)given->name;
        if (!given->ns && strcmp(name, "namelist") == 0) {
            copy_namelist(writer, to, from);
        } else if (!given->ns && !strchr(name, ':')) {
            copy_attribute(writer, to, from, name);
        }
    }
    if (element_is(from, "data content assign script")) {
        copy_value(writer, to, from);
        return to;
    }
    FOR_EACH_ELEMENT(child, from) {
        copy(writer, to, child);
    }
    return to;
}

static void add_block(struct writer *writer, xmlNode *script, xmlNode *from)
{
    xmlNode *block = xmlFirstElementChild(from) ? add(writer, script, "block", from) : NULL;
    FOR_EACH_ELEMENT(child, from) {
        copy(writer, block, child);
    }
}

static void add_blocks(struct writer *writer, xmlNode *script, xmlNode *state, const char *name)
{
    FOR_EACH_ELEMENT(child, state) {
        if (element_is(child, name)) {
            add_block(writer, script, child);
        }
    }
}

static void copy_each(struct writer *writer, xmlNode *script, xmlNode *parent, const char *name)
{
    FOR_EACH_ELEMENT(child, parent) {
        if (element_is(child, name)) {
            copy(writer, script, child);
        }
    }
}

static void declare(struct writer *writer, xmlNode *script, xmlNode *data)
{
    copy_attribute(writer, add(writer, script, "declare", data), data, "id");
}

static void initialise(struct writer *writer, xmlNode *script, xmlNode *data)
{
    bool is_top = data->parent->parent == writer->chart->root;
    set(writer, copy(writer, script, data), "top", is_top ? "" : NULL);
}

static void visit_data(struct writer *writer, xmlNode *script, xmlNode *state, bool descend,
                       void (*visit)(struct writer *, xmlNode *script, xmlNode *data))
{
    FOR_EACH_ELEMENT(child, state) {
        if (element_is(child, "datamodel")) {
            FOR_EACH_ELEMENT(data, child) {
                visit(writer, script, data);
            }
        } else if (descend && element_is_state(child)) {
            visit_data(writer, script, child, descend, visit);
        }
    }
}

static bool binds_late(const struct chart *chart)
{
    const char *binding = attribute(chart->root, "binding");
    return binding && strcmp(binding, "late") == 0;
}

/// Whether an <invoke>, or a chart that is written within one, names a file.
static bool invokes_files(xmlNode *element, bool is_in_invoke)
{
    is_in_invoke |= element_is(element, "invoke");
    if (is_in_invoke && (xml_attribute(element, "src") || xml_attribute(element, "srcexpr"))) {
        return true;
    }
    FOR_EACH_ELEMENT(child, element) {
        if (invokes_files(child, is_in_invoke)) {
            return true;
        }
    }
    return false;
}

/// As a URI's path, since a folder's name need not be text that XML can hold.
static void set_folder(struct writer *writer, xmlNode *header, const char *folder)
{
    xmlChar *escaped = checked(writer, xmlURIEscapeStr(BAD_CAST folder, BAD_CAST "/"));
    set(writer, header, "folder", escaped);
    xmlFree(escaped);
}

/// Says where the files that the chart invokes are to be found.
static void write_origin(struct writer *writer, xmlNode *header)
{
    const struct chart *chart = writer->chart;
    int length = folder_length(chart->file);
    char folder[PATH_MAX];
    char absolute[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", length, length ? chart->file : "");
    if (chart->packed) {
        xmlNode *files = add(writer, header, "files", chart->root);
        for (xmlNode *file; files && (file = chart->packed->children);) {
            xmlUnlinkNode(file);
            xmlAddChild(files, file);
        }
    } else if (chart->files->carried) {
        xmlNormalizeURIPath(folder);
        set_folder(writer, header, folder);
    } else if (invokes_files(chart->root, false)) {
        bool is_found = realpath(folder, absolute);
        writer->is_out_of_memory |= !is_found && errno == ENOMEM;
        if (is_found) {
            set_folder(writer, header, absolute);
        }
    }
}

static void write_prologue(struct writer *writer, xmlNode *script, xmlNode *root)
{
    xmlNode *header = add(writer, script, "chart", root);
    copy_attribute(writer, header, root, "name");
    copy_attribute(writer, header, root, "datamodel");
    write_origin(writer, header);
    visit_data(writer, script, root, true, declare);
    visit_data(writer, script, root, !binds_late(writer->chart), initialise);
    copy_each(writer, script, root, "script");
}

static void write_entry(struct writer *writer, xmlNode *script, xmlNode *state)
{
    if (binds_late(writer->chart) && element_child(state, "datamodel")) {
        visit_data(writer, add(writer, script, "once", state), state, false, initialise);
    }
    add_blocks(writer, script, state, "onentry");
    copy_each(writer, script, state, "invoke");
}

static void write_role(struct writer *writer, xmlNode *script, xmlNode *element,
                       enum script_role role)
{
    switch (role) {
    case SCRIPT_PROLOGUE:
        write_prologue(writer, script, element);
        break;
    case SCRIPT_ENTRY:
        write_entry(writer, script, element);
        break;
    case SCRIPT_EXIT:
        add_blocks(writer, script, element, "onexit");
        if (element_child(element, "invoke")) {
            add(writer, script, "uninvoke", element);
        }
        break;
    case SCRIPT_DONE_DATA:
        copy_each(writer, script, element, "donedata");
        break;
    case SCRIPT_GUARD:
        if (xml_attribute(element, "cond")) {
            copy_attribute(writer, add(writer, script, "guard", element), element, "cond");
        }
        break;
    case SCRIPT_ACTION:
        add_block(writer, script, element);
        break;
    }
}

char *write_stored_script(const struct chart *chart, xmlNode *element, enum script_role role)
{
    struct writer writer = {.chart = chart};
    xmlNode *script = checked(&writer, xmlNewNode(NULL, BAD_CAST STORED_VERSION));
    write_role(&writer, script, element, role);
    char *printed = script && script->children ? checked(&writer, xml_print(script)) : NULL;
    char *text = printed ? checked(&writer, strdup(printed)) : NULL;
    xmlFree(printed);
    xmlFreeNode(script);

    fsm_place place = element_place(chart, element);
    if (writer.is_out_of_memory) {
        fsm_builder_add_fault(chart->builder, place, FSM_ERROR_MEMORY, "out of memory");
    } else if (text && strlen(text) > (size_t)STORED_MAX_MIB << 20) {
        fsm_builder_add_fault(chart->builder, place, FSM_ERROR_LIMIT,
                              "the scripts and data of this <%s> come to more than %d MiB",
                              element_name(element), STORED_MAX_MIB);
    } else if (writer.has_control_character) {
        fsm_builder_add_fault(
            chart->builder, place, FSM_ERROR_SOURCE,
            "a file that this <%s> includes holds a control character; write it as an escape",
            element_name(element));
    } else {
        return text;
    }
    free(text);
    return NULL;
}
