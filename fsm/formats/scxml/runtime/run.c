// The one door into Duktape for a session's work, where whatever is thrown becomes an error event.
#include "fsm/formats/scxml/runtime/session.h"

#include <stdlib.h>
#include <string.h>

struct call {
    struct run *run;
    run_step *step;
    xmlNode *element;
};

static duk_ret_t call_step(duk_context *js, void *user)
{
    const struct call *call = user;
    duk_require_stack(js, HEAP_STACK_ROOM);
    call->step(call->run, call->element);
    return 0;
}

static duk_ret_t describe_thrown(duk_context *js, void *user)
{
    (void)user;
    heap_to_text(js);
    return 1;
}

static uint32_t line_of(const xmlNode *element)
{
    const char *line = element ? attribute(element, "line") : NULL;
    return line ? (uint32_t)strtoul(line, NULL, 10) : 0;
}

/// The host knows only the outermost chart, so a child's failure is told at its <invoke> there.
static void tell_host(const struct session *session, uint32_t line, const char *text)
{
    const fsm_scxml_host_options *options = &session->host->options;
    const struct invocation *invoker = session->invoker;
    char told[2 * FSM_MESSAGE_SIZE];
    if (invoker) {
        snprintf(told, sizeof told, "in \"%.100s\", at its line %u: %s", invoker->id, line, text);
        text = told;
    }
    for (; invoker; invoker = invoker->parent->invoker) {
        line = line_of(invoker->element);
    }
    if (options->failure) {
        options->failure(line, text, options->user);
    }
}

static void raise_error(struct run *run, bool was_refused)
{
    bool has_text = duk_safe_call(run->js, describe_thrown, NULL, 1, 1) == DUK_EXEC_SUCCESS;
    const char *text = has_text ? duk_get_string(run->js, -1) : "a script failed";
    // Duktape throws a DoubleError when it has no room even for the error.
    if (was_refused && (!has_text || strstr(text, "DoubleError") == text)) {
        text = "out of memory";
    }
    tell_host(run->session, line_of(run->element), text);
    if (run->is_echo) {
        return;
    }
    // If the queue is full there is nowhere to say so, but the host has been told.
    fsm_exec_post(run->session->exec,
                  &(fsm_event){
                      .name = run->is_undeliverable ? "error.communication" : "error.execution",
                      .data = text,
                      .kind = FSM_EVENT_PLATFORM,
                      .id = run->send_id,
                  });
    run->is_undeliverable = false;
}

bool run_guarded(struct run *run, run_step *step, xmlNode *element)
{
    fsm_scxml_host *host = run->session->host;
    struct run *outer = host->run;
    host->run = run;
    run->element = element;
    size_t refusals = host->heap.refusals;
    struct call call = {run, step, element};
    bool is_done = duk_safe_call(run->js, call_step, &call, 0, 1) == DUK_EXEC_SUCCESS;
    if (!is_done) {
        raise_error(run, host->heap.refusals > refusals);
    }
    duk_pop(run->js);
    free(run->send_id);
    run->send_id = NULL;
    host->run = outer;
    return is_done;
}

struct run *run_under_way(duk_context *js)
{
    const fsm_scxml_host *host = heap_of(js)->owner;
    if (!host->run) {
        heap_throw(js, "no chart is running");
    }
    return host->run;
}

void run_post(struct run *run, fsm_exec *exec, const fsm_event *event)
{
    fsm_status status = fsm_exec_post(exec, event);
    if (status != FSM_OK) {
        run->is_undeliverable = status != FSM_ERROR_ARGUMENT;
        heap_throw(run->js, "cannot queue the event \"%.100s\": %s", event->name,
                   status == FSM_ERROR_LIMIT    ? "the queue is at its limit"
                   : status == FSM_ERROR_MEMORY ? "out of memory"
                                                : "it needs a name");
    }
}

xmlAttr *run_require(struct run *run, const xmlNode *element, const char *name)
{
    xmlAttr *given = markup_attribute(element, name);
    if (!given) {
        heap_throw(run->js, "<%s> needs \"%s\"", element_name(element), name);
    }
    return given;
}
