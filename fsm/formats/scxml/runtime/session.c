// The language that the executor calls, and the life of a session.
#include "fsm/formats/scxml/runtime/session.h"

#include "fsm/formats/scxml/runtime/actions.h"
#include "fsm/formats/scxml/runtime/builtins.h"
#include "fsm/formats/scxml/runtime/globals.h"
#include "fsm/formats/scxml/runtime/invoke.h"
#include "fsm/formats/scxml/runtime/model.h"
#include "fsm/formats/scxml/runtime/send.h"
#include "fsm/formats/scxml/runtime/values.h"
#include "fsm/formats/scxml/watch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
    struct watch watch = {0};
    watch_begin(&watch);
    int result = xmlHashAddEntry(session->host->sessions, BAD_CAST session_id(session), session);
    return watch_end(&watch) && result == 0;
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
