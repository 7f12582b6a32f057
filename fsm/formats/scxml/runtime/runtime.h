// The private header of the SCXML runtime: a host, the sessions on it, one call into a session's
// scripts, and what the files that carry scripts out need of each other.
#ifndef FSM_FORMATS_SCXML_RUNTIME_RUNTIME_H
#define FSM_FORMATS_SCXML_RUNTIME_RUNTIME_H

#include "base/random.h"
#include "fsm/formats/scxml/runtime/heap.h"
#include "fsm/formats/scxml/runtime/program_cache.h"
#include "fsm/formats/scxml/runtime/xml.h"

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
    struct rng random; ///< The state of Math.random().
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

// actions.c: carrying out the elements of a script.

/// Carries out an element's children until one throws.
run_step actions_run_block;

/// Carries out all its children: one that fails raises an error event, and the next goes on.
run_step actions_run_each;

// data_model.c: the two data models: expressions, locations, conditions and <script>. Under the
// null model all but a condition of the form In('state') throw.

/// Pushes the value of the expression in an attribute.
void model_evaluate(struct run *run, xmlAttr *expression);

/// Pops a value into a location, which must exist.
void model_assign(struct run *run, xmlAttr *location);

/// Creates the variable that a location names, if it is a bare name and missing.
void model_declare(struct run *run, xmlAttr *location);

/// Whether the element's `cond` holds. One that fails raises an error event and does not.
bool model_holds(struct run *run, xmlNode *element);

void model_run_script(struct run *run, xmlNode *script);

/// Pushes the value of an element's `expr`, or else of its text.
void model_push_value(struct run *run, xmlNode *element);

/// The text of the attribute `name`, or of the expression in `name` + "expr", or NULL. It may be
/// pushed.
const char *model_text(struct run *run, const xmlNode *element, const char *name);

/// Adds the name and the value of a <param> to the top array.
void model_add_param(struct run *run, xmlNode *param);

/// Pushes an array of all the element's parameters, names and values by turns.
void model_push_params(struct run *run, xmlNode *element);

/// Pushes the element's <content>, or else its parameters, as an event's data. May be NULL.
const char *model_event_data(struct run *run, xmlNode *element);

// send.c: what SCXML knows of an event beyond its name, data and id, packed into the event's
// `note`.

/// Each may be NULL.
struct note {
    const char *origin;
    const char *origin_type; ///< NULL with an origin: the SCXML processor.
    const char *invoke_id;
    const char *raw;

    // Only while a delayed <send> waits in its sender's queue:
    const char *target;
    const char *event;  ///< For the host's processor, which may be given none.
    const char *params; ///< For that too, and then never NULL: fields, names and values by turns.
};

/// Pushes the note as text.
const char *note_pack(duk_context *js, struct note note);

/// The texts lie on the stack. `text` may be NULL, or anything.
struct note note_unpack(duk_context *js, const char *text);

// send.c: <send>, through the SCXML event I/O processor or the host's.

run_step send_carry_out;

/// Takes an event to the target in its note, now.
void send_dispatch(struct run *run, fsm_event event, const struct note *note);

// globals.c: a session's global object, with In() and the system variables.
//
// It holds only the chart's own variables. All else it inherits from the heap's first global
// object, where the system variables are accessors that answer for whichever session is running.

/// Once for a heap.
void globals_install(duk_context *js);

/// Pushes the session's global object, and makes it Duktape's.
void globals_push(struct run *run);

/// Makes the shared one Duktape's, so that what is compiled next belongs to no session.
void globals_leave(struct run *run);

/// Creates a variable, unless it is there.
void globals_declare(struct run *run, const char *name);

void globals_bind_event(struct run *run, const fsm_event *event, const struct note *note);

bool globals_is_in(const struct session *session, const char *state);

// globals.c: console, and a Math.random() and a Date that repeat in every run.

/// Once for a heap, after budget_install().
void builtins_install(duk_context *js);

/// Starts the numbers that a session gets from Math.random(). `number` tells it from the others.
void builtins_seed(struct session *session, uint64_t number);

// invoke.c: <invoke>: child charts, each an ordinary executor on the parent's host.

#define INVOKE_MAX_DEPTH 32
#define INVOKE_MAX_SESSIONS 1000 ///< Running at once below one chart.
#define INVOKE_MAX_STALLS 100    ///< A child's loop, which its parent's caller cannot see.

/// As a state is entered: the child starts when the parent next comes to rest.
run_step invoke_schedule;

/// As a state is left.
run_step invoke_cancel_state;

void invoke_cancel_all(struct session *session);

/// Starts the children that are due, and brings all up to the parent's time.
void invoke_settle(struct run *run);

/// How long ago, by its parent's clock, a running child's present moment was.
fsm_time invoke_ago(const struct invocation *invocation);

/// Runs <finalize> and forwards, for the external event that has just been bound.
void invoke_show_event(struct run *run, const char *invoke_id);

fsm_time invoke_time_to_timer(const struct session *session, fsm_time now);

#endif
