// Compiling a chart's ECMAScript as it is read, only for its faults.
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/runtime/code.h"

#include <string.h>

#define EXPRESSIONS "cond expr array eventexpr targetexpr typeexpr delayexpr sendidexpr srcexpr"
#define LOCATIONS "location idlocation item index"

struct checker {
    const struct chart *chart;
    xmlNode *element;
    bool failed;
};

/// An XML comment leaves its line ends, so that the lines keep their numbers.
static void push_script(duk_context *js, const xmlNode *script)
{
    duk_push_string(js, "");
    for (const xmlNode *node = script->children; node; node = node->next) {
        const char *text = node->content ? (const char *)node->content : "";
        if (node->type == XML_TEXT_NODE) {
            duk_push_string(js, text);
            duk_concat(js, 2);
        }
        for (; node->type != XML_TEXT_NODE && (text = strchr(text, '\n')); text++) {
            duk_push_string(js, "\n");
            duk_concat(js, 2);
        }
    }
}

static void check_script(struct checker *checker, duk_context *js)
{
    push_script(js, checker->element);
    if (code_compile_script(js)) {
        return;
    }
    fsm_place place = content_place(checker->chart, checker->element);
    duk_get_prop_string(js, -1, "message");
    const char *message = duk_to_string(js, -1);
    const char *ending = strstr(message, " (line ");
    duk_get_prop_string(js, -2, "lineNumber");
    place.line += duk_get_uint(js, -1) ? duk_get_uint(js, -1) - 1 : 0;
    checker->failed = true;
    fsm_builder_add_fault(checker->chart->builder, place, FSM_ERROR_SOURCE,
                          "syntax error in <script>: %.*s; " CODE_EDITION,
                          ending ? (int)(ending - message) : 200, message);
}

/// The Recommendation makes a bad expression an error event, which a chart may be ready for.
static void check_attribute(const struct checker *checker, duk_context *js, const char *name)
{
    const char *code = attribute(checker->element, name);
    enum code_use use = is_among(name, LOCATIONS) ? CODE_WRITING : CODE_READING;
    if (!code_compile_expression(js, code, use)) {
        fsm_builder_add_fault(
            checker->chart->builder, attribute_place(checker->chart, checker->element, name),
            FSM_WARNING_SOURCE, "%s, so it raises error.execution", duk_get_string(js, -1));
    }
    duk_pop(js);
}

static duk_ret_t check_element(duk_context *js, void *user)
{
    struct checker *checker = user;
    for (const xmlAttr *given = checker->element->properties; given; given = given->next) {
        if (!given->ns && is_among((const char *)given->name, EXPRESSIONS " " LOCATIONS)) {
            check_attribute(checker, js, (const char *)given->name);
        }
    }
    if (element_is(checker->element, "script")) {
        check_script(checker, js);
    }
    return 0;
}

bool check_syntax(const struct chart *chart)
{
    struct checker checker = {chart};
    struct heap heap = {0};
    bool has_memory = true;
    for (xmlNode *element = chart->root; element && has_memory;
         element = next_element(chart, element)) {
        if (element_has_code(element)) {
            checker.element = element;
            has_memory = heap.js || heap_open(&heap, NULL);
            // Whatever else is thrown, as at a limit of the compiler's, will be again at run time.
            has_memory = has_memory && (duk_safe_call(heap.js, check_element, &checker, 0, 0) ==
                                            DUK_EXEC_SUCCESS ||
                                        !heap.refusals);
        }
    }
    heap_close(&heap);
    if (!has_memory) {
        CHART_FAULT(chart, chart->root, FSM_ERROR_MEMORY, "out of memory");
    }
    return has_memory && !checker.failed;
}
