#include "fsm/formats/scxml/runtime/dom.h"

#include "fsm/formats/scxml/runtime/markup.h"
#include "fsm/formats/scxml/watch.h"

#include <string.h>

#define MARKUP DUK_HIDDEN_SYMBOL("markup")
#define ELEMENTS DUK_HIDDEN_SYMBOL("elements")
#define ATTRIBUTES DUK_HIDDEN_SYMBOL("attributes")

/// What must be freed if building throws.
struct building {
    xmlDoc *document;
    void *text;
};

static void push_own(duk_context *js, const char *key)
{
    duk_push_this(js);
    duk_get_prop_string(js, -1, key);
}

/// Adds to the array at 1 the descendants of the top node that have the name at 0.
static void collect(duk_context *js, bool takes_all)
{
    duk_require_stack(js, HEAP_STACK_ROOM);
    duk_get_prop_string(js, -1, ELEMENTS);
    for (duk_uarridx_t i = 0; i < duk_get_length(js, -1); i++) {
        duk_get_prop_index(js, -1, i);
        duk_get_prop_string(js, -1, "tagName");
        if (takes_all || duk_strict_equals(js, -1, 0)) {
            duk_dup(js, -2);
            heap_append(js, 1);
        }
        duk_pop(js);
        collect(js, takes_all);
        duk_pop(js);
    }
    duk_pop(js);
}

static duk_ret_t get_elements_by_tag_name(duk_context *js)
{
    bool takes_all = strcmp(duk_to_string(js, 0), "*") == 0;
    duk_push_array(js);
    duk_push_this(js);
    collect(js, takes_all);
    duk_pop(js);
    return 1;
}

static duk_ret_t get_attribute(duk_context *js)
{
    push_own(js, ATTRIBUTES);
    if (!duk_get_prop_string(js, -1, duk_to_string(js, 0))) {
        duk_push_null(js);
    }
    return 1;
}

static duk_ret_t has_attribute(duk_context *js)
{
    push_own(js, ATTRIBUTES);
    duk_push_boolean(js, duk_has_prop_string(js, -1, duk_to_string(js, 0)));
    return 1;
}

static duk_ret_t to_string(duk_context *js)
{
    push_own(js, MARKUP);
    return 1;
}

static void push_prototype(duk_context *js)
{
    static const duk_function_list_entry methods[] = {
        {"getElementsByTagName", get_elements_by_tag_name, 1},
        {"getAttribute", get_attribute, 1},
        {"hasAttribute", has_attribute, 1},
        {"toString", to_string, 0},
        {"toJSON", to_string, 0},
        {0},
    };
    duk_push_heap_stash(js);
    if (!duk_get_prop_string(js, -1, "node")) {
        duk_pop(js);
        duk_push_object(js);
        duk_put_function_list(js, -1, methods);
        duk_dup_top(js);
        duk_put_prop_string(js, -3, "node");
    }
    duk_remove(js, -2);
}

/// Takes over a text that libxml2 has allocated.
static void push_taken(duk_context *js, struct building *building, void *text)
{
    xmlFree(building->text);
    building->text = text;
    heap_push_text(js, text ? text : "");
}

static void push_name(duk_context *js, const xmlNs *space, const xmlChar *name)
{
    bool has_prefix = space && space->prefix;
    heap_push_text(js, has_prefix ? (const char *)space->prefix : "");
    duk_push_string(js, has_prefix ? ":" : "");
    heap_push_text(js, (const char *)name);
    duk_concat(js, 3);
}

static void describe_element(duk_context *js, struct building *building, xmlNode *element)
{
    push_name(js, element->ns, element->name);
    duk_dup_top(js);
    duk_put_prop_string(js, -3, "tagName");
    duk_put_prop_string(js, -2, "nodeName");
    heap_put_text(js, "localName", element_name(element));
    duk_push_bare_object(js);
    for (xmlAttr *given = element->properties; given; given = given->next) {
        push_name(js, given->ns, given->name);
        push_taken(js, building, xmlNodeListGetString(element->doc, given->children, 1));
        duk_put_prop(js, -3);
    }
    duk_put_prop_string(js, -2, ATTRIBUTES);
}

static void push_node(duk_context *js, struct building *building, xmlNode *node);

static void put_children(duk_context *js, struct building *building, xmlNode *node)
{
    duk_idx_t self = duk_get_top_index(js);
    duk_idx_t elements = duk_push_array(js);
    duk_idx_t all = duk_push_array(js);
    for (xmlNode *child = node->children; child; child = child->next) {
        if (child->type == XML_ELEMENT_NODE) {
            push_node(js, building, child);
            duk_dup_top(js);
            heap_append(js, elements);
            heap_append(js, all);
        } else if (child->type == XML_TEXT_NODE) {
            push_node(js, building, child);
            heap_append(js, all);
        }
    }
    if (!duk_get_prop_index(js, all, 0)) {
        duk_to_null(js, -1);
    }
    duk_put_prop_string(js, self, "firstChild");
    duk_put_prop_string(js, self, "childNodes");
    if (node->type == XML_DOCUMENT_NODE) {
        duk_get_prop_index(js, elements, 0);
        duk_put_prop_string(js, self, "documentElement");
    }
    duk_put_prop_string(js, self, ELEMENTS);
}

static void push_node(duk_context *js, struct building *building, xmlNode *node)
{
    duk_require_stack(js, HEAP_STACK_ROOM);
    duk_push_object(js);
    duk_push_int(js, (duk_int_t)node->type); // libxml2 numbers them as the DOM does.
    duk_put_prop_string(js, -2, "nodeType");
    push_taken(js, building, xmlNodeGetContent(node));
    duk_put_prop_string(js, -2, "textContent");
    if (node->type == XML_TEXT_NODE) {
        heap_put_text(js, "nodeName", "#text");
        heap_put_text(js, "nodeValue", (const char *)node->content);
    } else {
        bool is_element = node->type == XML_ELEMENT_NODE;
        if (is_element) {
            describe_element(js, building, node);
        }
        xmlNode *printed = is_element ? node : xmlDocGetRootElement(building->document);
        push_taken(js, building, heap_require(js, markup_print(printed)));
        duk_put_prop_string(js, -2, MARKUP);
        put_children(js, building, node);
        push_prototype(js);
        duk_set_prototype(js, -2);
    }
    duk_freeze(js, -1);
}

static duk_ret_t build(duk_context *js, void *user)
{
    struct building *building = user;
    push_node(js, building, (xmlNode *)building->document);
    return 1;
}

bool dom_push(duk_context *js, const char *text)
{
    text += strspn(text, XML_SPACE);
    struct building building = {.document = *text == '<' ? markup_parse(js, text) : NULL};
    if (!building.document) {
        return false;
    }
    struct watch watch = {0};
    watch_begin(&watch);
    duk_int_t status = duk_safe_call(js, build, &building, 0, 1);
    xmlFree(building.text);
    xmlFreeDoc(building.document);
    if (!watch_end(&watch)) {
        heap_throw(js, "out of memory");
    }
    if (status != DUK_EXEC_SUCCESS) {
        duk_throw_raw(js);
    }
    return true;
}

bool dom_to_markup(duk_context *js)
{
    if (!duk_is_object(js, -1) || !duk_has_prop_string(js, -1, MARKUP)) {
        return false;
    }
    duk_get_prop_string(js, -1, MARKUP);
    duk_remove(js, -2);
    return true;
}
