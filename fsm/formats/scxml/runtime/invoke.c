// <invoke>: child charts, each an ordinary executor on the parent's host.
#include "fsm/formats/readers.h"
#include "fsm/formats/scxml/runtime/runtime.h"
#include "fsm/formats/scxml/runtime/values.h"

#include <libxml/uri.h>

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Finding and building the chart that an <invoke> names or holds.

/// Where the files of a chart and of all that it invokes come from.
struct origin {
    xmlNode *carried;     ///< NULL for the disk.
    fsm_machine *carrier; ///< Whose image they lie in.
    /// Names within the folders in which a relative path is looked for, first and second, or NULL.
    const char *in_host_folder, *beside_source;
};

static const char *push_name_in(duk_context *js, const char *folder)
{
    return folder ? duk_push_sprintf(js, "%s/<content>", *folder ? folder : ".") : NULL;
}

static struct origin find_origin(struct run *run)
{
    const struct session *root = session_outermost(run->session);
    xmlNode *carried = root->header ? element_child(root->header, "files") : NULL;
    const char *folder = session_header(run->session, "folder");
    if (folder) {
        folder =
            xmlURIUnescapeString(folder, 0, duk_push_fixed_buffer(run->js, strlen(folder) + 1));
    }
    return (struct origin){
        .carried = carried,
        .carrier = carried ? root->program->machine : NULL,
        .in_host_folder = carried ? NULL : push_name_in(run->js, root->host->options.folder),
        .beside_source = push_name_in(run->js, folder),
    };
}

/// It does not throw, but returns NULL.
static struct program *acquire(fsm_scxml_host *host, const struct origin *origin,
                               struct chart_source source, fsm_error *error)
{
    source.carrier = origin->carrier;
    struct program *program = program_acquire_source(host->programs, source);
    if (program) {
        return program;
    }
    const fsm_bindings bindings = {.language = fsm_scxml_language()};
    struct files files = {.is_invoked = true, .carried = origin->carried};
    fsm_machine *machine = NULL;
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &bindings);
    // Even a chart with no scripts needs a session, for its parent to send to.
    fsm_builder_set_language(builder, bindings.language->name, NULL);
    read_scxml(builder, &files, source.file, source.text, source.size);
    if (fsm_builder_finish(builder, &machine, error) == FSM_OK) {
        *error = (fsm_error){FSM_ERROR_MEMORY, "the chart: out of memory"};
        program = program_acquire(&host->programs, machine);
    }
    fsm_builder_destroy(builder);
    fsm_machine_release(machine);
    // What it includes from the disk may be different next time, though its own text is not.
    if (program && (files.carried || files.size == 0)) {
        program_set_source(program, source);
    }
    return program;
}

static struct program *acquire_file(struct run *run, const struct origin *origin, const char *src,
                                    fsm_error *error)
{
    struct files files = {.carried = origin->carried};
    struct file file;
    const char *first = origin->in_host_folder;
    const char *flaw = files_read(&files, first ? first : origin->beside_source, src, &file);
    if (flaw && errno != ENOMEM && first && origin->beside_source) {
        flaw = files_read(&files, origin->beside_source, src, &file);
    }
    if (flaw) {
        heap_throw(run->js, "cannot invoke \"%.300s\": %s", *file.path ? file.path : src, flaw);
    }
    struct program *program = acquire(
        run->session->host, origin, (struct chart_source){file.path, file.text, file.size}, error);
    free(file.text);
    return program;
}

static struct program *acquire_content(struct run *run, const struct origin *origin,
                                       xmlNode *content, fsm_error *error)
{
    xmlAttr *expression = xml_attribute(content, "expr");
    const char *text = xml_text(content);
    if (expression) {
        model_evaluate(run, expression);
        text = value_to_plain(run->js);
    }
    text += strspn(text, XML_SPACE);

    // It has no file, but the files that it names are looked for beside its parent's.
    const char *file = origin->beside_source ? origin->beside_source : origin->in_host_folder;
    return acquire(run->session->host, origin,
                   (struct chart_source){file ? file : "<content>", text, strlen(text)}, error);
}

/// Returns its program, for the caller to release; or throws.
static struct program *acquire_invoked(struct run *run, xmlNode *invoke)
{
    const char *src = model_text(run, invoke, "src");
    xmlNode *content = element_child(invoke, "content");
    if (!src && !content) {
        heap_throw(run->js, "<invoke> needs src, srcexpr or <content>");
    }
    struct origin origin = find_origin(run);
    fsm_error error;
    struct program *program = src ? acquire_file(run, &origin, src, &error)
                                  : acquire_content(run, &origin, content, &error);
    if (!program) {
        heap_throw(run->js, "cannot invoke %s", error.message);
    }
    return program;
}

// Starting, stepping and cancelling children.

enum {
    MAX_ORDERED_TIMERS = 1000
}; ///< In a row that bring the parent nothing.

static int depth_of(const struct session *session)
{
    return session->invoker ? 1 + depth_of(session->invoker->parent) : 0;
}

/// Only a forged <finalize> could change the list of invocations while that is being walked.
static void require_own_script(struct run *run)
{
    if (!run->script.id) {
        heap_throw(run->js, "<finalize> cannot invoke");
    }
}

void invoke_schedule(struct run *run, xmlNode *element)
{
    require_own_script(run);
    struct invocation **link = &run->session->invocations;
    while (*link && (*link)->state.index <= run->tick->state.index) {
        link = &(*link)->next;
    }
    struct invocation *invocation = heap_require(run->js, malloc(sizeof *invocation));
    *invocation = (struct invocation){
        .next = *link,
        .parent = run->session,
        .state = run->tick->state,
        .element = element,
        .is_due = true,
    };
    *link = invocation;
}

/// A child that is still running leaves its states, but its parent no longer hears it.
static void end_child(struct invocation *invocation)
{
    fsm_scxml_host *host = invocation->parent->host;
    invocation->is_cancelled = true;
    if (invocation->exec) {
        fsm_exec_destroy(invocation->exec);
        session_outermost(invocation->parent)->descendant_count--;
    }
    program_release(&host->programs, invocation->program, host->heap.js);
    invocation->exec = NULL;
    invocation->child = NULL;
    invocation->program = NULL;
}

static void remove_first(struct invocation **list)
{
    struct invocation *invocation = *list;
    *list = invocation->next;
    end_child(invocation);
    free(invocation->id);
    free(invocation->params);
    free(invocation);
}

void invoke_cancel_state(struct run *run, xmlNode *element)
{
    (void)element;
    require_own_script(run);
    for (struct invocation **link = &run->session->invocations; *link;) {
        if ((*link)->state.index == run->tick->state.index) {
            remove_first(link);
        } else {
            link = &(*link)->next;
        }
    }
}

void invoke_cancel_all(struct session *session)
{
    while (session->invocations) {
        remove_first(&session->invocations);
    }
}

/// After this the outermost chart and all below it may invoke no more. Otherwise a chart that
/// invokes itself twice would still try every branch of a tree as deep as the limit.
static _Noreturn void break_down(struct run *run, int limit, const char *what)
{
    fsm_error *breakdown = &run->session->host->breakdown;
    session_outermost(run->session)->has_broken_down = true;
    breakdown->status = FSM_ERROR_LIMIT;
    snprintf(breakdown->message, sizeof breakdown->message,
             "<invoke> in state \"%s\" passes the limit of %d %s",
             fsm_machine_state_name(run->session->program->machine, run->invocation->state), limit,
             what);
    heap_throw(run->js, "%s", breakdown->message);
}

static void check_limits(struct run *run)
{
    const struct session *root = session_outermost(run->session);
    if (root->has_broken_down) {
        heap_throw(run->js, "nothing more is invoked after a limit has been passed");
    }
    if (depth_of(run->session) >= INVOKE_MAX_DEPTH) {
        break_down(run, INVOKE_MAX_DEPTH,
                   "charts within one another; does one invoke itself without end?");
    }
    if (root->descendant_count >= INVOKE_MAX_SESSIONS) {
        break_down(run, INVOKE_MAX_SESSIONS,
                   "charts invoked at once; does one invoke itself without end?");
    }
}

static void report_stall(struct run *run, xmlNode *element)
{
    (void)element;
    break_down(run, INVOKE_MAX_STALLS,
               "steps in a row in which its chart goes round a loop and no time passes");
}

static void report_lost_event(struct run *run, xmlNode *element)
{
    (void)element;
    heap_throw(run->js, "the invoked chart has lost an event: out of memory");
}

static void check_type(struct run *run, const char *type)
{
    if (type && strcmp(type, "scxml") != 0 && strcmp(type, "http://www.w3.org/TR/scxml/") != 0 &&
        strcmp(type, "http://www.w3.org/TR/scxml") != 0) {
        heap_throw(run->js, "cannot invoke the type \"%.200s\", only \"scxml\"", type);
    }
}

static void identify(struct run *run, struct invocation *invocation)
{
    struct session *session = run->session;
    const char *id = attribute(invocation->element, "id");
    if (!id) {
        id = duk_push_sprintf(run->js, "%s.%" PRIu64,
                              fsm_machine_state_name(session->program->machine, invocation->state),
                              ++session->id_count);
    }
    invocation->id = heap_require(run->js, strdup(id));
    xmlAttr *location = xml_attribute(invocation->element, "idlocation");
    if (location) {
        heap_push_text(run->js, id);
        model_assign(run, location);
    }
}

static void start_child(struct run *run, xmlNode *element)
{
    struct invocation *invocation = run->invocation;
    fsm_scxml_host *host = run->session->host;
    check_limits(run);
    identify(run, invocation);
    check_type(run, model_text(run, element, "type"));
    model_push_params(run, element);
    const char *params = value_pairs_to_data(run->js);
    invocation->params = params ? heap_require(run->js, strdup(params)) : NULL;
    invocation->program = acquire_invoked(run, element);

    fsm_error error;
    if (fsm_exec_create(invocation->program->machine, &(fsm_exec_options){.host = host},
                        &invocation->exec, &error) != FSM_OK) {
        heap_throw(run->js, "%s", error.message);
    }
    session_outermost(run->session)->descendant_count++;
    invocation->started = fsm_exec_event_time(run->session->exec);
    host->starting = invocation;
    fsm_status status = fsm_exec_start(invocation->exec);
    host->starting = NULL;
    invocation->was_deferred = status == FSM_WARNING_DEFERRED;
    if (status != FSM_OK && !invocation->was_deferred) {
        heap_throw(run->js, "the invoked chart cannot start: out of memory");
    }
}

fsm_time invoke_ago(const struct invocation *invocation)
{
    fsm_time ago = fsm_exec_now(invocation->parent->exec) - invocation->started -
                   fsm_exec_event_time(invocation->exec);
    return ago > 0 ? ago : 0;
}

static void announce_done(struct run *run, xmlNode *element)
{
    (void)element;
    const struct invocation *invocation = run->invocation;
    const struct session *child = invocation->child;
    bool has_data =
        child && child->result_state.index == fsm_exec_final_state(invocation->exec).index;
    struct note note = {.origin = child ? child->address : NULL, .invoke_id = invocation->id};
    run_post(run, run->session->exec,
             &(fsm_event){
                 .name = duk_push_sprintf(run->js, "done.invoke.%s", invocation->id),
                 .data = has_data ? child->result : NULL,
                 .note = note_pack(run->js, note),
                 .ago = invoke_ago(invocation),
             });
    run->session->unread_count++;
}

/// How far the child's clock is behind its parent's.
static fsm_time lag_of(const struct invocation *invocation, fsm_time now)
{
    fsm_time lag = now - invocation->started - fsm_exec_now(invocation->exec);
    return lag > 0 ? lag : 0;
}

static void step_child(struct run *run, struct invocation *invocation, fsm_time elapsed)
{
    // A parent rests once for each event it takes. A child that is stuck in a loop must not spend
    // its whole limit of microsteps every time.
    if (invocation->was_deferred && run->session->has_taken_event) {
        return;
    }
    if (elapsed > 0 || fsm_exec_time_to_timer(invocation->exec) == 0) {
        fsm_status status = fsm_exec_step(invocation->exec, elapsed);
        if (status == FSM_ERROR_MEMORY) {
            run_guarded(run, report_lost_event, invocation->element);
        }
        invocation->was_deferred = status == FSM_WARNING_DEFERRED;
        invocation->stall_count =
            invocation->was_deferred && elapsed == 0 ? invocation->stall_count + 1 : 0;
    }
    bool is_stalled = invocation->stall_count == INVOKE_MAX_STALLS;
    if (is_stalled || fsm_exec_final_state(invocation->exec).index) {
        run->invocation = invocation;
        run_guarded(run, is_stalled ? report_stall : announce_done, invocation->element);
        end_child(invocation);
    }
}

/// Steps the child whose timer ran out longest ago up to that timer. False if there is none.
static bool fire_earliest_timer(struct run *run)
{
    struct invocation *earliest = NULL;
    fsm_time longest = -1;
    for (struct invocation *each = run->session->invocations; each; each = each->next) {
        fsm_time wait = each->exec ? fsm_exec_time_to_timer(each->exec) : -1;
        fsm_time overdue = wait > 0 ? lag_of(each, run->tick->now) - wait : -1;
        if (overdue > longest) {
            earliest = each;
            longest = overdue;
        }
    }
    if (earliest) {
        step_child(run, earliest, fsm_exec_time_to_timer(earliest->exec));
    }
    return earliest;
}

/// The children's time stands still while the parent has an event of theirs to take, since that may
/// cancel them. So one long step brings what many short ones would, in the same order.
static void pass_time(struct run *run)
{
    const struct session *session = run->session;
    for (int left = MAX_ORDERED_TIMERS;
         left > 0 && !session->unread_count && fire_earliest_timer(run);) {
        left--;
    }
    for (struct invocation *each = session->invocations; each; each = each->next) {
        fsm_time lag = each->exec && !session->unread_count ? lag_of(each, run->tick->now) : 0;
        if (lag > 0) {
            step_child(run, each, lag);
        }
    }
}

void invoke_settle(struct run *run)
{
    for (struct invocation *each = run->session->invocations; each; each = each->next) {
        run->invocation = each;
        if (each->is_due && !run_guarded(run, start_child, each->element)) {
            end_child(each);
        }
        each->is_due = false;
        if (each->exec) {
            step_child(run, each, 0);
        }
    }
    pass_time(run);
    run->session->has_taken_event = false;
}

/// What an empty <finalize> does: the event's values go back where the parameters came from.
static void copy_back(struct run *run, xmlNode *invoke)
{
    value_push_content(run->js, run->tick->event->data);
    if (!duk_is_object(run->js, -1)) {
        return;
    }
    FOR_EACH_ELEMENT(param, invoke) {
        xmlAttr *location = xml_attribute(param, "location");
        if (location) {
            heap_push_text(run->js, attribute(param, "name"));
            if (duk_get_prop(run->js, -2)) {
                model_assign(run, location);
            } else {
                duk_pop(run->js);
            }
        }
    }
}

static void forward(struct run *run, xmlNode *invoke)
{
    (void)invoke;
    fsm_event event = *run->tick->event;
    event.delay = event.ago = 0;
    run_post(run, run->invocation->exec, &event);
}

void invoke_show_event(struct run *run, const char *invoke_id)
{
    for (struct invocation *each = run->session->invocations; each; each = each->next) {
        run->invocation = each;
        xmlNode *finalize = element_child(each->element, "finalize");
        if (finalize && invoke_id && each->id && strcmp(invoke_id, each->id) == 0) {
            bool is_empty = !xmlFirstElementChild(finalize);
            run_guarded(run, is_empty ? copy_back : actions_run_block,
                        is_empty ? each->element : finalize);
        }
        const char *forwards = attribute(each->element, "autoforward");
        if (each->exec && forwards && strcmp(forwards, "true") == 0) {
            run_guarded(run, forward, each->element);
        }
    }
}

fsm_time invoke_time_to_timer(const struct session *session, fsm_time now)
{
    fsm_time soonest = -1;
    for (const struct invocation *each = session->invocations; each; each = each->next) {
        fsm_time wait = each->is_due ? 0 : each->exec ? fsm_exec_time_to_timer(each->exec) : -1;
        if (wait > 0) {
            fsm_time lag = lag_of(each, now);
            wait = wait > lag ? wait - lag : 0;
        }
        if (wait >= 0 && (soonest < 0 || wait < soonest)) {
            soonest = wait;
        }
    }
    return soonest;
}
