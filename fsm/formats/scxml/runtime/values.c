#include "fsm/formats/scxml/runtime/values.h"

#include "fsm/formats/scxml/runtime/dom.h"
#include "fsm/formats/scxml/runtime/markup.h"

#include <string.h>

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
