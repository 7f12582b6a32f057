// A host, the sessions on it, and one call into a session's scripts.
#ifndef FSM_FORMATS_SCXML_RUNTIME_SESSION_H
#define FSM_FORMATS_SCXML_RUNTIME_SESSION_H

#include "fsm/formats/scxml/runtime/markup.h"
#include "fsm/formats/scxml/runtime/program.h"

#include <botwright/fsm/scxml.h>

#include <libxml/hash.h>

#define SCXML_PROCESSOR "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"
#define SESSION_PREFIX "#_scxml_"

struct fsm_scxml_host {
    fsm_scxml_host_options options; ///< With a copy of the folder.
    struct heap heap;
    struct program *programs;
    xmlHashTable *sessions;      ///< By id.
    uint64_t session_count;      ///< Of all that were ever opened.
    struct run *run;             ///< The innermost under way.
    void *globals;               ///< The object that Duktape now takes for the global one.
    struct invocation *starting; ///< Tells the session that opens next who invoked it.
    fsm_error breakdown;
};

/// A chart that is running.
struct session {
    fsm_scxml_host *host;
    fsm_exec *exec;
    struct program *program;
    char address[sizeof SESSION_PREFIX + 20];
    xmlNode *header; ///< The prologue's <chart>, or NULL.
    bool owns_host;
    bool has_null_model;
    uint32_t error_streak; ///< How many error.execution events it has taken in a row.
    bool has_taken_event;  ///< Since it last came to rest.
    void *globals;
    uint64_t random;   ///< The state of Math.random().
    bool *is_bound;    ///< For each state, whether its late data is; NULL until any is.
    uint64_t id_count; ///< Of the ids made up for <send> and <invoke>.
    char *result;      ///< The last <donedata>, and whose it was.
    fsm_state_id result_state;

    struct invocation *invoker;     ///< NULL unless another chart invoked this one.
    struct invocation *invocations; ///< Of the active states, in document order.
    uint32_t unread_count;          ///< Their events that wait in its queue.
    uint32_t descendant_count;      ///< Without an invoker: the sessions now running below it.
    bool has_broken_down;           ///< Without an invoker: it and they may invoke no more.
    bool is_overworked;             ///< Without an invoker: their scripts have no more budget.
};

/// An <invoke> in an active state.
struct invocation {
    struct invocation *next;
    struct session *parent;
    fsm_state_id state;
    xmlNode *element;
    bool is_due;
    bool is_cancelled;
    bool was_deferred; ///< The child's last step reached its limit.
    int stall_count;   ///< How many in a row did, with no time passing.
    char *id;
    char *params;            ///< JSON, or NULL.
    struct program *program; ///< Held while there is an executor.
    fsm_exec *exec;          ///< NULL before the child starts and after it ends.
    struct session *child;
    fsm_time started; ///< On the parent's clock.
};

struct run {
    struct session *session;
    duk_context *js;
    const fsm_tick *tick;
    fsm_script script;
    struct invocation *invocation; ///< The one at hand.
    bool answer;                   ///< Of a condition.
    bool has_failed;               ///< Some of its work has thrown.
    bool is_taken;                 ///< The event is for this session.

    // For the error event, should anything throw:
    const xmlNode *element;
    bool is_undeliverable; ///< Makes it error.communication.
    bool is_echo; ///< It would be about taking another, and so go on for ever. None is raised.
    char *send_id;
};

/// Work that may throw, and may leave anything on the stack.
typedef void run_step(struct run *run, xmlNode *element);

/// Does the work. If it throws, raises an error event in the session and answers false.
bool run_guarded(struct run *run, run_step *step, xmlNode *element);

/// Tells the host of a failure at `run->element`.
void run_tell_host(const struct run *run, const char *text);

/// For a function that scripts call. Throws if there is none.
struct run *run_under_way(duk_context *js);

/// Posts an event, or throws.
void run_post(struct run *run, fsm_exec *exec, const fsm_event *event);

/// The value of an attribute that the stored form always has. Throws if it is missing.
xmlAttr *run_require(struct run *run, const xmlNode *element, const char *name);

static inline const char *session_id(const struct session *session)
{
    return session->address + sizeof SESSION_PREFIX - 1;
}

/// The chart that nothing invoked.
static inline struct session *session_outermost(struct session *session)
{
    while (session->invoker) {
        session = session->invoker->parent;
    }
    return session;
}

/// An attribute of the chart's <scxml>, or NULL.
static inline const char *session_header(const struct session *session, const char *name)
{
    return session->header ? attribute(session->header, name) : NULL;
}

/// The session with this id, unless there is none or it has finished.
struct session *host_find_session(const fsm_scxml_host *host, const char *id);

#endif
