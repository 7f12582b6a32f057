#include "fsm/formats/scxml/runtime/globals.h"

#include "fsm/formats/scxml/runtime/values.h"

#define EVENT DUK_HIDDEN_SYMBOL("event")
#define PROCESSORS DUK_HIDDEN_SYMBOL("processors")

bool globals_is_in(const struct session *session, const char *state)
{
    fsm_state_id id = fsm_machine_find_state(session->program->machine, state);
    return id.index && fsm_exec_is_active(session->exec, id);
}

static duk_ret_t in(duk_context *js)
{
    duk_push_boolean(js, globals_is_in(run_under_way(js)->session, heap_to_text(js)));
    return 1;
}

static duk_ret_t get_globals(duk_context *js)
{
    globals_push(run_under_way(js));
    return 1;
}

static duk_ret_t get_event(duk_context *js)
{
    globals_push(run_under_way(js));
    duk_get_prop_literal(js, -1, EVENT);
    return 1;
}

static duk_ret_t get_session_id(duk_context *js)
{
    duk_push_string(js, session_id(run_under_way(js)->session));
    return 1;
}

static duk_ret_t get_name(duk_context *js)
{
    heap_push_text(js, session_header(run_under_way(js)->session, "name"));
    return 1;
}

static void put_processor(duk_context *js, const fsm_scxml_processor *processor, const char *id)
{
    duk_push_object(js);
    heap_push_text(js, processor->location ? processor->location : "");
    duk_push_string(js, id);
    duk_concat(js, 2);
    duk_put_prop_string(js, -2, "location");
    duk_freeze(js, -1);
    if (processor->short_type) {
        duk_dup_top(js);
        duk_put_prop_string(js, -3, processor->short_type);
    }
    duk_put_prop_string(js, -2, processor->type);
}

static duk_ret_t get_processors(duk_context *js)
{
    static const fsm_scxml_processor scxml = {SCXML_PROCESSOR, "scxml", SESSION_PREFIX};
    struct run *run = run_under_way(js);
    const fsm_scxml_processor *other = run->session->host->options.processor;
    globals_push(run);
    if (!duk_get_prop_string(js, 0, PROCESSORS)) {
        duk_push_object(js);
        put_processor(js, &scxml, session_id(run->session));
        if (other) {
            put_processor(js, other, session_id(run->session));
        }
        duk_freeze(js, -1);
        duk_dup_top(js);
        duk_put_prop_string(js, 0, PROCESSORS);
    }
    return 1;
}

static const struct {
    const char *name;
    duk_c_function get;
} system_variables[] = {
    {"_event", get_event},       {"_sessionid", get_session_id},
    {"_name", get_name},         {"_ioprocessors", get_processors},
    {"globalThis", get_globals},
};

static duk_ret_t refuse_change(duk_context *js)
{
    heap_throw(js, "%s is read-only", system_variables[duk_get_current_magic(js)].name);
}

void globals_install(duk_context *js)
{
    duk_push_global_object(js);
    for (size_t i = 0; i < sizeof system_variables / sizeof *system_variables; i++) {
        duk_push_string(js, system_variables[i].name);
        duk_push_c_function(js, system_variables[i].get, 0);
        duk_push_c_function(js, refuse_change, 0);
        duk_set_magic(js, -1, (duk_int_t)i);
        duk_def_prop(js, -4,
                     DUK_DEFPROP_HAVE_GETTER | DUK_DEFPROP_HAVE_SETTER |
                         DUK_DEFPROP_CLEAR_CONFIGURABLE);
    }
    duk_push_c_function(js, in, 1);
    duk_put_prop_string(js, -2, "In");
    duk_pop(js);
}

static void make_global(fsm_scxml_host *host, void *globals)
{
    if (host->globals != globals) {
        host->globals = NULL;
        duk_push_heapptr(host->heap.js, globals);
        duk_set_global_object(host->heap.js);
        host->globals = globals;
    }
}

void globals_push(struct run *run)
{
    struct session *session = run->session;
    if (!session->globals) {
        duk_push_object(run->js);
        duk_push_heapptr(run->js, session->host->heap.builtins);
        duk_set_prototype(run->js, -2);
        session->globals = heap_keep(run->js);
    }
    make_global(session->host, session->globals);
    duk_push_heapptr(run->js, session->globals);
}

void globals_leave(struct run *run)
{
    make_global(run->session->host, run->session->host->heap.builtins);
}

void globals_declare(struct run *run, const char *name)
{
    globals_push(run);
    heap_push_text(run->js, name);
    duk_dup_top(run->js);
    if (!duk_has_prop(run->js, -3)) {
        duk_push_undefined(run->js);
        duk_put_prop(run->js, -3);
    } else {
        duk_pop(run->js);
    }
    duk_pop(run->js);
}

void globals_bind_event(struct run *run, const fsm_event *event, const struct note *note)
{
    duk_context *js = run->js;
    globals_push(run);
    duk_push_object(js);
    duk_dup_top(js);
    duk_put_prop_literal(js, -3, EVENT); // First, so that bad data cannot leave the last one bound.
    heap_put_text(js, "name", event->name);
    heap_put_text(js, "type",
                  event->kind == FSM_EVENT_INTERNAL   ? "internal"
                  : event->kind == FSM_EVENT_PLATFORM ? "platform"
                                                      : "external");
    heap_put_text(js, "sendid", event->id);
    heap_put_text(js, "origin", note->origin);
    heap_put_text(js, "origintype",
                  note->origin && !note->origin_type ? SCXML_PROCESSOR : note->origin_type);
    heap_put_text(js, "invokeid", note->invoke_id);
    heap_put_text(js, "raw", note->raw ? note->raw : event->data);
    value_push_content(js, event->data);
    duk_put_prop_literal(js, -2, "data");
    duk_freeze(js, -1);
    duk_pop_2(js);
}
