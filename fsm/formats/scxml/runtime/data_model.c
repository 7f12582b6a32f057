// The ECMAScript and null data models: expressions, locations, conditions and <script>.
//
// Code is compiled once for all of a machine's sessions, and hung on the node that it came from.
// A Duktape function is tied to the globals it was compiled under, so an expression takes the
// session's as `this`, and a <script>, which must declare in them, is kept as bytecode.
#include "fsm/formats/scxml/runtime/compile.h"
#include "fsm/formats/scxml/runtime/runtime.h"
#include "fsm/formats/scxml/runtime/values.h"

#include <string.h>

static void require_ecmascript(struct run *run, const char *code)
{
    if (run->session->has_null_model) {
        heap_throw(run->js, "the null data model cannot evaluate \"%.100s\"", code);
    }
}

static void *compile(struct run *run, const char *code, enum code_use use)
{
    globals_leave(run);
    if (!code_compile_expression(run->js, code, use)) {
        heap_throw(run->js, "SyntaxError: %s", duk_get_string(run->js, -1));
    }
    return program_keep(run->session->program, run->js);
}

static void push_code(struct run *run, xmlAttr *given, enum code_use use)
{
    require_ecmascript(run, xml_value(given));
    // The location of a <param> is both read and written, so each use has a place of its own.
    void **code = use == CODE_READING ? &given->_private : &given->psvi;
    if (!*code) {
        *code = compile(run, xml_value(given), use);
    }
    duk_push_heapptr(run->js, *code);
}

void model_evaluate(struct run *run, xmlAttr *expression)
{
    push_code(run, expression, CODE_READING);
    globals_push(run);
    duk_call_method(run->js, 0);
}

static bool is_bare_name(const char *text)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";
    const char *end = text;
    while (*end && ((unsigned char)*end >= 0x80 || strchr(letters, *end))) {
        end++;
    }
    return end != text && !*end && !(*text >= '0' && *text <= '9');
}

/// Pops a value into a variable, if there is one of that name. Most assignments need no more.
static bool assign_variable(struct run *run, const char *name)
{
    duk_context *js = run->js;
    globals_push(run);
    heap_push_text(js, name);
    duk_dup_top(js);
    bool exists = duk_has_prop(js, -3);
    if (exists) {
        duk_dup(js, -3);
        duk_put_prop(js, -3);
    }
    duk_pop_2(js);
    return exists;
}

void model_assign(struct run *run, xmlAttr *location)
{
    const char *text = xml_value(location);
    require_ecmascript(run, text);
    if (is_bare_name(text) && assign_variable(run, text)) {
        return;
    }
    push_code(run, location, CODE_WRITING);
    globals_push(run);
    duk_dup(run->js, -3);
    duk_call_method(run->js, 1);
    duk_pop_2(run->js);
}

void model_declare(struct run *run, xmlAttr *location)
{
    push_code(run, location, CODE_WRITING); // Throws if it is none, as a reserved word is not.
    duk_pop(run->js);
    if (is_bare_name(xml_value(location))) {
        globals_declare(run, xml_value(location));
    }
}

/// The state in "In(state)", with or without quotes; or NULL.
static const char *push_state_asked_for(duk_context *js, const char *condition)
{
    char state[FSM_MAX_NAME + 1];
    int end = 0;
    _Static_assert(FSM_MAX_NAME == 255, "the widths below");
    if ((sscanf(condition, " In ( '%255[^']' ) %n", state, &end) == 1 ||
         sscanf(condition, " In ( \"%255[^\"]\" ) %n", state, &end) == 1 ||
         sscanf(condition, " In ( %255[^'\") ] ) %n", state, &end) == 1) &&
        end > 0 && !condition[end]) {
        return duk_push_string(js, state);
    }
    return NULL;
}

static void test_condition(struct run *run, xmlNode *element)
{
    xmlAttr *condition = run_require(run, element, "cond");
    const char *state =
        run->session->has_null_model ? push_state_asked_for(run->js, xml_value(condition)) : NULL;
    if (state) {
        run->answer = globals_is_in(run->session, state);
    } else {
        model_evaluate(run, condition);
        run->answer = duk_to_boolean(run->js, -1);
    }
}

bool model_holds(struct run *run, xmlNode *element)
{
    return run_guarded(run, test_condition, element) && run->answer;
}

void model_run_script(struct run *run, xmlNode *script)
{
    duk_context *js = run->js;
    require_ecmascript(run, "<script>");
    if (!script->_private) {
        duk_push_string(js, xml_text(script));
        budget_instrument(js);
        if (!code_compile_script(js)) {
            heap_throw(js, "%.200s; " CODE_EDITION, duk_to_string(js, -1));
        }
        duk_dump_function(js);
        script->_private = program_keep(run->session->program, js);
    }
    globals_push(run);
    duk_push_heapptr(js, script->_private);
    duk_load_function(js);
    duk_swap_top(js, -2);
    duk_call_method(js, 0);
    duk_pop(js);
}

void model_push_value(struct run *run, xmlNode *element)
{
    xmlAttr *expression = xml_attribute(element, "expr");
    const char *text = xml_text(element);
    if (expression) {
        model_evaluate(run, expression);
    } else {
        value_push_content(run->js, is_blank(text) ? NULL : text);
    }
}

const char *model_text(struct run *run, const xmlNode *element, const char *name)
{
    char computed[32];
    snprintf(computed, sizeof computed, "%sexpr", name);
    xmlAttr *expression = xml_attribute(element, computed);
    if (!expression) {
        return attribute(element, name);
    }
    model_evaluate(run, expression);
    if (duk_is_null_or_undefined(run->js, -1)) {
        heap_throw(run->js, "%s=\"%.200s\" has no value", computed, xml_value(expression));
    }
    return heap_to_text(run->js);
}

void model_add_param(struct run *run, xmlNode *param)
{
    const char *name = xml_value(run_require(run, param, "name"));
    xmlAttr *location = xml_attribute(param, "location");
    model_evaluate(run, location ? location : run_require(run, param, "expr"));
    heap_push_text(run->js, name);
    heap_append(run->js, -3);
    heap_append(run->js, -2);
}

void model_push_params(struct run *run, xmlNode *element)
{
    duk_push_bare_array(run->js);
    FOR_EACH_ELEMENT(child, element) {
        if (element_is(child, "param")) {
            model_add_param(run, child);
        }
    }
}

const char *model_event_data(struct run *run, xmlNode *element)
{
    xmlNode *content = element_child(element, "content");
    if (content) {
        model_push_value(run, content);
        return value_to_data(run->js);
    }
    model_push_params(run, element);
    return value_pairs_to_data(run->js);
}
