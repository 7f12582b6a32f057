// Between scripts' values and the texts that events, logs and inline data hold.
#include "fsm/formats/scxml/runtime/values.h"

#include "fsm/formats/scxml/runtime/heap.h"
#include "fsm/formats/scxml/runtime/xml.h"
#include "fsm/formats/scxml/xml_errors.h"

#include <string.h>

// XML as a script's value: a small, read-only part of the DOM.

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

/// Takes over a text that libxml2 has allocated, or throws if it could not.
static void push_taken(duk_context *js, struct building *building, void *text)
{
    xmlFree(building->text);
    building->text = text;
    heap_push_text(js, heap_require(js, text));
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
        push_taken(js, building, xmlNodeGetContent((xmlNode *)given));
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
        push_taken(js, building, xml_print(printed));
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

/// Pushes a document; or nothing, and answers false, if the text is not XML.
static bool dom_push(duk_context *js, const char *text)
{
    text += strspn(text, XML_SPACE);
    struct building building = {.document = *text == '<' ? xml_parse(js, text) : NULL};
    if (!building.document) {
        return false;
    }
    struct xml_trap trap = {0};
    xml_trap_begin(&trap);
    duk_int_t status = duk_safe_call(js, build, &building, 0, 1);
    xmlFree(building.text);
    xmlFreeDoc(building.document);
    if (!xml_trap_end(&trap)) {
        heap_throw(js, "out of memory");
    }
    if (status != DUK_EXEC_SUCCESS) {
        duk_throw_raw(js);
    }
    return true;
}

/// If the top value is a document or an element, replaces it with its XML.
static bool dom_to_markup(duk_context *js)
{
    if (!duk_is_object(js, -1) || !duk_has_prop_string(js, -1, MARKUP)) {
        return false;
    }
    duk_get_prop_string(js, -1, MARKUP);
    duk_remove(js, -2);
    return true;
}

// Values and texts.

static duk_ret_t decode(duk_context *js, void *user)
{
    (void)user;
    duk_json_decode(js, -1);
    return 1;
}

static duk_ret_t encode(duk_context *js, void *user)
{
    (void)user;
    duk_json_encode(js, -1);
    return 1;
}

static bool push_json(duk_context *js, const char *text)
{
    heap_push_text(js, text);
    if (duk_safe_call(js, decode, NULL, 1, 1) == DUK_EXEC_SUCCESS) {
        return true;
    }
    if (!duk_is_syntax_error(js, -1)) {
        duk_throw_raw(js);
    }
    duk_pop(js);
    return false;
}

static void push_normalised(duk_context *js, const char *text)
{
    char *start = duk_push_fixed_buffer(js, strlen(text) + 1);
    char *end = start;
    while (*(text += strspn(text, XML_SPACE))) {
        size_t length = strcspn(text, XML_SPACE);
        if (end != start) {
            *end++ = ' ';
        }
        memcpy(end, text, length);
        end += length;
        text += length;
    }
    heap_push_text(js, start);
    duk_remove(js, -2);
}

void value_push_content(duk_context *js, const char *text)
{
    if (!text) {
        duk_push_undefined(js);
    } else if (!push_json(js, text) && !dom_push(js, text)) {
        push_normalised(js, text);
    }
}

void value_push_json_or_text(duk_context *js, const char *text)
{
    if (!push_json(js, text)) {
        heap_push_text(js, text);
    }
}

const char *value_to_data(duk_context *js)
{
    if (!dom_to_markup(js)) {
        duk_json_encode(js, -1);
    }
    return duk_is_string(js, -1) ? heap_to_text(js) : NULL;
}

const char *value_to_plain(duk_context *js)
{
    if (!dom_to_markup(js) && duk_is_object(js, -1) && !duk_is_error(js, -1)) {
        size_t refusals = heap_of(js)->refusals;
        duk_dup_top(js);
        bool is_encoded = duk_safe_call(js, encode, NULL, 1, 1) == DUK_EXEC_SUCCESS;
        if (!is_encoded && heap_of(js)->refusals > refusals) {
            duk_throw_raw(js);
        }
        duk_remove(js, is_encoded && duk_is_string(js, -1) ? -2 : -1);
    }
    return heap_to_text(js);
}

const char *value_pairs_to_data(duk_context *js)
{
    duk_idx_t pairs = duk_get_top_index(js);
    duk_size_t length = duk_get_length(js, pairs);
    if (length == 0) {
        return NULL;
    }
    duk_push_string(js, "{");
    for (duk_uarridx_t i = 0; i < length; i += 2) {
        duk_require_stack(js, HEAP_STACK_ROOM);
        duk_idx_t start = duk_get_top(js);
        duk_push_string(js, start == pairs + 2 ? "" : ",");
        duk_get_prop_index(js, pairs, i);
        duk_json_encode(js, -1);
        duk_push_string(js, ":");
        duk_get_prop_index(js, pairs, i + 1);
        if (!duk_json_encode(js, -1)) {
            duk_set_top(js, start);
        }
    }
    duk_push_string(js, "}");
    duk_concat(js, duk_get_top_index(js) - pairs);
    duk_replace(js, pairs);
    return heap_to_text(js);
}
