// Carrying out a script's elements: <assign>, <if>, <foreach>, <log> and the rest.
#include "base/array.h"
#include "fsm/formats/scxml/runtime/runtime.h"
#include "fsm/formats/scxml/runtime/values.h"

#include <stdlib.h>
#include <string.h>

static run_step carry_out;

static void do_raise(struct run *run, xmlNode *element)
{
    const char *name = xml_value(run_require(run, element, "event"));
    run_post(run, run->session->exec, &(fsm_event){.name = name, .kind = FSM_EVENT_INTERNAL});
}

static void do_if(struct run *run, xmlNode *element)
{
    bool is_chosen = model_holds(run, element);
    FOR_EACH_ELEMENT(child, element) {
        bool is_else = element_is(child, "else");
        if (is_else || element_is(child, "elseif")) {
            if (is_chosen) {
                return;
            }
            is_chosen = is_else || model_holds(run, child);
        } else if (is_chosen) {
            carry_out(run, child);
        }
    }
}

/// Pushes a shallow copy of the array, so that the loop's body cannot change its course.
static duk_uarridx_t push_items(struct run *run, xmlAttr *array)
{
    duk_context *js = run->js;
    model_evaluate(run, array);
    if (!duk_is_array(js, -1)) {
        heap_throw(js, "<foreach> needs an array, which \"%.200s\" is not", xml_value(array));
    }
    duk_uarridx_t count = (duk_uarridx_t)duk_get_length(js, -1);
    duk_push_bare_array(js);
    for (duk_uarridx_t i = 0; i < count; i++) {
        duk_get_prop_index(js, -2, i);
        duk_put_prop_index(js, -2, i);
    }
    return count;
}

static void do_foreach(struct run *run, xmlNode *element)
{
    xmlAttr *item = run_require(run, element, "item");
    xmlAttr *index = xml_attribute(element, "index");
    duk_uarridx_t count = push_items(run, run_require(run, element, "array"));
    model_declare(run, item);
    if (index) {
        model_declare(run, index);
    }
    for (duk_uarridx_t i = 0; i < count; i++) {
        run->element = element;
        duk_get_prop_index(run->js, -1, i);
        model_assign(run, item);
        if (index) {
            duk_push_uint(run->js, i);
            model_assign(run, index);
        }
        actions_run_block(run, element);
    }
}

static void do_log(struct run *run, xmlNode *element)
{
    const fsm_scxml_host_options *options = &run->session->host->options;
    const char *label = attribute(element, "label");
    xmlAttr *expression = xml_attribute(element, "expr");
    const char *text = expression ? xml_value(expression) : "";
    // The null model has no values, so there the expression is logged as it is written.
    if (!run->session->has_null_model && !is_blank(text)) {
        model_evaluate(run, expression);
        text = options->log ? value_to_plain(run->js) : "";
    }
    if (options->log) {
        options->log(label ? label : "", text, options->user);
    }
}

static void do_assign(struct run *run, xmlNode *element)
{
    model_push_value(run, element);
    model_assign(run, run_require(run, element, "location"));
}

static void do_cancel(struct run *run, xmlNode *element)
{
    const char *id = model_text(run, element, "sendid");
    if (id) {
        fsm_exec_cancel_event(run->session->exec, id);
    }
}

static void do_chart(struct run *run, xmlNode *element)
{
    const char *model = attribute(element, "datamodel");
    run->session->header = element;
    run->session->has_null_model = model && strcmp(model, "null") == 0;
}

static void do_declare(struct run *run, xmlNode *element)
{
    globals_declare(run, xml_value(run_require(run, element, "id")));
}

/// Pushes the value that the invoker gave for a variable, if it gave one.
static bool push_given(struct run *run, const char *name)
{
    const struct invocation *invoker = run->session->invoker;
    if (!invoker || !invoker->params) {
        return false;
    }
    value_push_content(run->js, invoker->params);
    duk_push_undefined(run->js);
    duk_set_prototype(run->js, -2);
    heap_push_text(run->js, name);
    return duk_get_prop(run->js, -2);
}

static void do_data(struct run *run, xmlNode *element)
{
    const char *name = xml_value(run_require(run, element, "id"));
    if (!xml_attribute(element, "top") || !push_given(run, name)) {
        const char *unread = attribute(element, "src");
        if (unread) {
            heap_throw(run->js, "\"%.200s\" could not be read when the chart was built", unread);
        }
        model_push_value(run, element);
    }
    globals_push(run);
    heap_push_text(run->js, name);
    duk_dup(run->js, -3);
    duk_put_prop(run->js, -3);
}

static void do_once(struct run *run, xmlNode *element)
{
    struct session *session = run->session;
    if (!session->is_bound) {
        size_t count = (size_t)fsm_machine_state_count(session->program->machine) + 1;
        session->is_bound = heap_require(run->js, calloc(count, sizeof *session->is_bound));
    }
    if (!session->is_bound[run->tick->state.index]) {
        session->is_bound[run->tick->state.index] = true;
        actions_run_each(run, element);
    }
}

static run_step *step_for(const xmlNode *element)
{
    static const struct {
        const char *name;
        run_step *step;
    } steps[] = {
        {"block", actions_run_block},
        {"assign", do_assign},
        {"send", send_carry_out},
        {"raise", do_raise},
        {"if", do_if},
        {"script", model_run_script},
        {"log", do_log},
        {"foreach", do_foreach},
        {"cancel", do_cancel},
        {"invoke", invoke_schedule},
        {"uninvoke", invoke_cancel_state},
        {"once", do_once},
        {"data", do_data},
        {"declare", do_declare},
        {"chart", do_chart},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (strcmp(element_name(element), steps[i].name) == 0) {
            return steps[i].step;
        }
    }
    return NULL;
}

static void carry_out(struct run *run, xmlNode *element)
{
    run->element = element;
    run_step *step = step_for(element);
    if (!step) {
        heap_throw(run->js, "<%.100s> is not executable content", element_name(element));
    }
    duk_idx_t top = duk_get_top(run->js);
    duk_require_stack(run->js, HEAP_STACK_ROOM);
    step(run, element);
    duk_set_top(run->js, top);
}

void actions_run_block(struct run *run, xmlNode *element)
{
    FOR_EACH_ELEMENT(child, element) {
        carry_out(run, child);
    }
}

void actions_run_each(struct run *run, xmlNode *element)
{
    FOR_EACH_ELEMENT(child, element) {
        run_guarded(run, carry_out, child);
    }
}
