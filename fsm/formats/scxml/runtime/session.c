// Hosts, the sessions on them, and the language through which the executor calls a session.
#include "fsm/formats/scxml/runtime/compile.h"
#include "fsm/formats/scxml/runtime/runtime.h"
#include "fsm/formats/scxml/runtime/values.h"
#include "fsm/formats/scxml/xml_errors.h"

#include <libxml/parser.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Hosts.

static duk_ret_t install(duk_context *js, void *user)
{
    (void)user;
    globals_install(js);
    budget_install(js);
    builtins_install(js);
    return 0;
}

fsm_scxml_host *fsm_scxml_host_create(const fsm_scxml_host_options *options)
{
    fsm_scxml_host *host = calloc(1, sizeof *host);
    if (!host) {
        return NULL;
    }
    xmlInitParser();
    const char *folder = options ? options->folder : NULL;
    host->options = options ? *options : (fsm_scxml_host_options){0};
    host->options.folder = folder ? strdup(folder) : NULL;
    host->sessions = xmlHashCreate(1);
    if ((folder && !host->options.folder) || !host->sessions || !heap_open(&host->heap, host) ||
        duk_safe_call(host->heap.js, install, NULL, 0, 0) != DUK_EXEC_SUCCESS) {
        fsm_scxml_host_destroy(host);
        return NULL;
    }
    return host;
}

void fsm_scxml_host_destroy(fsm_scxml_host *host)
{
    if (host) {
        program_destroy_all(&host->programs, host->heap.js);
        heap_close(&host->heap);
        xmlHashFree(host->sessions, NULL);
        free((char *)host->options.folder);
        free(host);
    }
}

struct session *host_find_session(const fsm_scxml_host *host, const char *id)
{
    struct session *session = xmlHashLookup(host->sessions, BAD_CAST id);
    return session && !fsm_exec_final_state(session->exec).index ? session : NULL;
}

struct delivery {
    const struct session *session;
    const fsm_scxml_message *message;
    fsm_status status;
};

static const char *push_params(duk_context *js, const fsm_scxml_message *message)
{
    duk_push_bare_array(js);
    for (size_t i = 0; i < message->param_count; i++) {
        const fsm_scxml_param *param = &message->params[i];
        heap_push_text(js, param->name ? param->name : "");
        heap_append(js, -2);
        value_push_json_or_text(js, param->value ? param->value : "");
        heap_append(js, -2);
    }
    return value_pairs_to_data(js);
}

static duk_ret_t deliver(duk_context *js, void *user)
{
    struct delivery *delivery = user;
    const fsm_scxml_message *message = delivery->message;
    const fsm_scxml_processor *processor = delivery->session->host->options.processor;
    duk_require_stack(js, HEAP_STACK_ROOM);
    struct note note = {.origin_type = processor ? processor->type : NULL, .raw = message->raw};
    fsm_event event = {.name = message->event, .note = note_pack(js, note)};
    event.data = message->content ? message->content : push_params(js, message);
    delivery->status = fsm_exec_post(delivery->session->exec, &event);
    return 0;
}

fsm_status fsm_scxml_host_deliver(fsm_scxml_host *host, const char *session,
                                  const fsm_scxml_message *message)
{
    struct delivery delivery = {host_find_session(host, session), message, FSM_ERROR_MEMORY};
    if (!delivery.session) {
        return FSM_ERROR_UNKNOWN;
    }
    host->heap.work = host->run ? host->heap.work : 0;
    duk_safe_call(host->heap.js, deliver, &delivery, 0, 0);
    return delivery.status;
}

const fsm_error *fsm_scxml_host_breakdown(const fsm_scxml_host *host)
{
    return host->breakdown.status == FSM_OK ? NULL : &host->breakdown;
}

// All of a session's work enters Duktape through run_guarded(), where whatever is thrown becomes an
// error event.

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

/// Tells the host of a failure at `run->element`.
static void run_tell_host(const struct run *run, const char *text)
{
    const fsm_scxml_host_options *options = &run->session->host->options;
    if (options->failure) {
        struct failure failure = locate(run, text);
        options->failure(failure.line, failure.text, options->user);
    }
}

/// After this the outermost chart and all that it has invoked have no budget. Otherwise an endless
/// condition would use up a new one for each of the error events that it raises.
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
             state.index ? "\"" : "", WORK_BUDGET);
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
        host->heap.work = session_outermost(run->session)->is_overworked ? WORK_BUDGET : 0;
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
    xmlAttr *given = xml_attribute(element, name);
    if (!given) {
        heap_throw(run->js, "<%s> needs \"%s\"", element_name(element), name);
    }
    return given;
}

// The language that the executor calls, and the life of a session.

#define LOOP_OF_ERRORS 100 ///< So many in a row are taken for one.

static void close_session(void *opened)
{
    struct session *session = opened;
    fsm_scxml_host *host = session->host;
    if (host) {
        invoke_cancel_all(session);
        xmlHashRemoveEntry(host->sessions, BAD_CAST session_id(session), NULL);
        heap_release(host->heap.js, session->globals);
        program_release(&host->programs, session->program, host->heap.js);
    }
    if (session->owns_host) {
        fsm_scxml_host_destroy(host);
    }
    free(session->is_bound);
    free(session->result);
    free(session);
}

static bool enlist(struct session *session)
{
    struct xml_trap trap = {0};
    xml_trap_begin(&trap);
    int result = xmlHashAddEntry(session->host->sessions, BAD_CAST session_id(session), session);
    return xml_trap_end(&trap) && result == 0;
}

static bool join_host(struct session *session)
{
    fsm_scxml_host *host = session->host;
    snprintf(session->address, sizeof session->address, SESSION_PREFIX "%" PRIu64,
             ++host->session_count);
    builtins_seed(session, host->session_count);
    session->program = program_acquire(&host->programs, fsm_exec_machine(session->exec));
    if (!session->program || !enlist(session)) {
        return false;
    }
    if (host->starting && host->starting->exec == session->exec) {
        session->invoker = host->starting;
        session->invoker->child = session;
    }
    return true;
}

static void *open_session(const fsm_tick *tick, void *host)
{
    struct session *session = malloc(sizeof *session);
    if (!session) {
        return NULL;
    }
    *session = (struct session){
        .host = host ? host : fsm_scxml_host_create(NULL),
        .owns_host = !host,
        .exec = tick->exec,
    };
    if (!session->host || !join_host(session)) {
        close_session(session);
        return NULL;
    }
    return session;
}

static struct run run_of(const fsm_tick *tick, struct session *session, fsm_script script)
{
    return (struct run){session, session->host->heap.js, tick, script};
}

static xmlNode *script_of(struct run *run)
{
    return program_script(run->session->program, run->js, run->script);
}

static void act_step(struct run *run, xmlNode *none)
{
    (void)none;
    actions_run_each(run, script_of(run));
}

static void act(const fsm_tick *tick, void *session, fsm_script script)
{
    struct run run = run_of(tick, session, script);
    run_guarded(&run, act_step, NULL);
}

static void test_step(struct run *run, xmlNode *none)
{
    (void)none;
    xmlNode *guard = element_child(script_of(run), "guard");
    run->answer = guard && model_holds(run, guard);
}

static void tell_of_loop(const struct run *run)
{
    char text[FSM_MESSAGE_SIZE];
    snprintf(text, sizeof text,
             "state \"%s\" is in a loop: a condition fails and raises error.execution, after which "
             "it is tried again",
             fsm_machine_state_name(run->session->program->machine, run->tick->state));
    run_tell_host(run, text);
}

static bool test(const fsm_tick *tick, void *session, fsm_script script)
{
    struct run run = run_of(tick, session, script);
    bool holds = run_guarded(&run, test_step, NULL) && run.answer;
    if (run.has_failed && run.session->error_streak == LOOP_OF_ERRORS) {
        run.session->error_streak++;
        tell_of_loop(&run);
    }
    return holds;
}

/// Unlike <send>, <donedata> leaves out a parameter that fails and keeps the rest.
static const char *push_done_data(struct run *run, xmlNode *done_data)
{
    run->element = done_data;
    if (element_child(done_data, "content")) {
        return model_event_data(run, done_data);
    }
    duk_push_bare_array(run->js);
    FOR_EACH_ELEMENT(param, done_data) {
        run_guarded(run, model_add_param, param);
    }
    return value_pairs_to_data(run->js);
}

static void result_step(struct run *run, xmlNode *none)
{
    (void)none;
    xmlNode *done_data = element_child(script_of(run), "donedata");
    const char *data = done_data ? push_done_data(run, done_data) : NULL;
    run->session->result = data ? heap_require(run->js, strdup(data)) : NULL;
}

static const char *result(const fsm_tick *tick, void *opened, fsm_script script)
{
    struct session *session = opened;
    struct run run = run_of(tick, session, script);
    free(session->result);
    session->result = NULL;
    run_guarded(&run, result_step, NULL);
    session->result_state = tick->state;
    return session->result;
}

static void take_step(struct run *run, xmlNode *none)
{
    (void)none;
    const fsm_event *event = run->tick->event;
    struct note note = note_unpack(run->js, event->note);
    run->is_taken = !note.target;
    if (note.target) {
        send_dispatch(run, *event, &note);
        return;
    }
    if (note.invoke_id && run->session->unread_count > 0) {
        run->session->unread_count--;
    }
    if (!run->session->has_null_model) {
        globals_bind_event(run, event, &note);
    }
    if (event->kind == FSM_EVENT_EXTERNAL) {
        invoke_show_event(run, note.invoke_id);
    }
}

static bool take(const fsm_tick *tick, void *session)
{
    struct run run = run_of(tick, session, (fsm_script){0});
    run.session->has_taken_event = true;
    run.is_taken = true;
    run.is_echo = tick->event->kind == FSM_EVENT_PLATFORM &&
                  strcmp(tick->event->name, "error.execution") == 0;
    run.session->error_streak = run.is_echo ? run.session->error_streak + 1 : 0;
    run_guarded(&run, take_step, NULL);
    return run.is_taken;
}

static void settle(const fsm_tick *tick, void *session)
{
    struct run run = run_of(tick, session, (fsm_script){0});
    invoke_settle(&run);
}

static fsm_time time_to_timer(const void *session, fsm_time now)
{
    return invoke_time_to_timer(session, now);
}

const fsm_language *fsm_scxml_language(void)
{
    static const fsm_language language = {
        .name = "scxml",
        .open = open_session,
        .close = close_session,
        .act = act,
        .test = test,
        .result = result,
        .take = take,
        .settle = settle,
        .time_to_timer = time_to_timer,
    };
    return &language;
}
