// The one door into Duktape for a session's work, where whatever is thrown becomes an error event.
#include "fsm/formats/scxml/runtime/session.h"

#include "fsm/formats/scxml/runtime/meter.h"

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

struct failure {
    uint32_t line;
    char text[2 * FSM_MESSAGE_SIZE];
};

/// The host knows only the outermost chart, so a child's failure is told at its <invoke> there.
static struct failure locate(const struct run *run, const char *text)
{
    struct failure failure = {line_of(run->element)};
    const struct invocation *invoker = run->session->invoker;
    const char *from = run->element ? attribute(run->element, "from") : NULL;
    char child[200] = "";
    if (invoker) {
        snprintf(child, sizeof child, "in \"%.100s\", at its line %u: ", invoker->id, failure.line);
    }
    snprintf(failure.text, sizeof failure.text, "%s%.200s%s%s", child, from ? from : "",
             from ? ": " : "", text);
    for (; invoker; invoker = invoker->parent->invoker) {
        failure.line = line_of(invoker->element);
    }
    return failure;
}

void run_tell_host(const struct run *run, const char *text)
{
    const fsm_scxml_host_options *options = &run->session->host->options;
    if (options->failure) {
        struct failure failure = locate(run, text);
        options->failure(failure.line, failure.text, options->user);
    }
}

/// After this the whole family has no budget. Otherwise an endless condition would use up a new one
/// for each of the error events that it raises.
static void break_down(struct run *run, char text[FSM_MESSAGE_SIZE])
{
    struct session *root = session_outermost(run->session);
    fsm_scxml_host *host = root->host;
    host->heap.is_overworked = false;
    if (root->is_overworked) {
        snprintf(text, FSM_MESSAGE_SIZE,
                 "no loop or function runs after a script has been stopped");
        return;
    }
    root->is_overworked = true;
    fsm_state_id state = run->invocation ? run->invocation->state : run->tick->state;
    snprintf(text, FSM_MESSAGE_SIZE,
             "a script %s%s%s passes the limit of %d turns of loops and calls; is it endless?",
             state.index ? "in state \"" : "of the chart's start",
             state.index ? fsm_machine_state_name(run->session->program->machine, state) : "",
             state.index ? "\"" : "", METER_LIMIT);
    struct failure failure = locate(run, text);
    host->breakdown.status = FSM_ERROR_LIMIT;
    snprintf(host->breakdown.message, sizeof host->breakdown.message, "line %u: %.480s",
             failure.line, failure.text);
}

static void raise_error(struct run *run, bool was_refused)
{
    bool has_text = duk_safe_call(run->js, describe_thrown, NULL, 1, 1) == DUK_EXEC_SUCCESS;
    const char *text = has_text ? duk_get_string(run->js, -1) : "a script failed";
    char overwork[FSM_MESSAGE_SIZE];
    if (run->session->host->heap.is_overworked) {
        break_down(run, overwork);
        text = overwork;
    } else if (was_refused && (!has_text || strstr(text, "DoubleError") == text)) {
        text =
            "out of memory"; // Duktape throws a DoubleError when it has no room even for the error.
    }
    run->has_failed = true;
    run_tell_host(run, text);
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
    // What the executor asks for in one call has one budget, but an invoked chart has its own.
    bool has_own_budget = !outer || outer->session != run->session;
    uint64_t outer_work = host->heap.work;
    if (has_own_budget) {
        host->heap.work = session_outermost(run->session)->is_overworked ? METER_LIMIT : 0;
    }
    size_t refusals = host->heap.refusals;
    struct call call = {run, step, element};
    bool is_done = duk_safe_call(run->js, call_step, &call, 0, 1) == DUK_EXEC_SUCCESS &&
                   !host->heap.is_overworked;
    if (!is_done) {
        raise_error(run, host->heap.refusals > refusals);
    }
    duk_pop(run->js);
    free(run->send_id);
    run->send_id = NULL;
    host->heap.work = has_own_budget ? outer_work : host->heap.work;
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
