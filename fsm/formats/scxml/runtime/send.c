// <send>, and the note in which an event carries its origin and target.
#include "fsm/formats/scxml/runtime/runtime.h"
#include "fsm/formats/scxml/runtime/values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT "-"

enum {
    FIELD_COUNT = 7
};

static const char **field_of(struct note *note, int index)
{
    const char **fields[FIELD_COUNT] = {
        &note->origin, &note->origin_type, &note->invoke_id, &note->raw,
        &note->target, &note->event,       &note->params,
    };
    return fields[index];
}

/// Pushes a field: a text with its length before it, so that it needs no escapes.
static void note_push_field(duk_context *js, const char *text)
{
    if (text) {
        duk_push_sprintf(js, "%zu:%s", strlen(text), text);
    } else {
        duk_push_string(js, ABSENT);
    }
}

/// Pushes the text of the field at `*cursor` and moves past it. NULL if there is none.
static const char *note_next_field(duk_context *js, const char **cursor)
{
    if (**cursor == *ABSENT) {
        ++*cursor;
        return NULL;
    }
    char *colon;
    size_t length = strtoul(*cursor, &colon, 10);
    if (*colon != ':' || strnlen(colon + 1, length) < length) {
        return NULL;
    }
    *cursor = colon + 1 + length;
    return duk_push_lstring(js, colon + 1, length);
}

const char *note_pack(duk_context *js, struct note note)
{
    for (int i = 0; i < FIELD_COUNT; i++) {
        note_push_field(js, *field_of(&note, i));
    }
    duk_concat(js, FIELD_COUNT);
    return duk_get_string(js, -1);
}

struct note note_unpack(duk_context *js, const char *text)
{
    struct note note = {0};
    for (int i = 0; text && i < FIELD_COUNT; i++) {
        *field_of(&note, i) = note_next_field(js, &text);
    }
    return note;
}

// A delayed event waits in its sender's queue, whatever its target: there <cancel> finds it, and
// there it ends with the sender. Its note says where it goes when it comes up.

#define TARGET_PREFIX "#_"

static bool is(const char *text, const char *wanted)
{
    return wanted && strcmp(text, wanted) == 0;
}

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static fsm_time read_delay(duk_context *js, const char *text)
{
    fsm_time delay = 0;
    if (!is_blank(text) && !parse_duration(text, &delay)) {
        heap_throw(js, "\"%.100s\" is not a delay such as \"1.5s\" or \"200ms\", of at most 1e9 s",
                   text);
    }
    return delay;
}

static _Noreturn void throw_undeliverable(struct run *run, const char *target, const char *cause)
{
    run->is_undeliverable = true;
    heap_throw(run->js, "cannot send to \"%.150s\": %.300s", target, cause);
}

static struct session *find_target(const struct session *session, const char *target)
{
    if (is(target, "#_parent")) {
        bool is_heard = session->invoker && !session->invoker->is_cancelled;
        return is_heard ? session->invoker->parent : NULL;
    }
    if (after(target, SESSION_PREFIX)) {
        return host_find_session(session->host, after(target, SESSION_PREFIX));
    }
    const char *id = after(target, TARGET_PREFIX);
    for (struct invocation *each = session->invocations; id && each; each = each->next) {
        if (each->child && is(id, each->id)) {
            return each->child;
        }
    }
    return NULL;
}

static void send_to_session(struct run *run, fsm_event event, const char *target)
{
    const struct session *session = run->session;
    if (is(target, "#_internal")) {
        event.kind = FSM_EVENT_INTERNAL;
        run_post(run, session->exec, &event);
        return;
    }
    const struct invocation *invoker = session->invoker;
    struct session *receiver = find_target(session, target);
    bool is_to_parent = invoker && (is(target, "#_parent") || receiver == invoker->parent);
    if (is_to_parent && invoker->is_cancelled) {
        return;
    }
    if (!receiver) {
        throw_undeliverable(run, target, "no such session is running");
    }
    event.note = note_pack(run->js, (struct note){
                                        .origin = session->address,
                                        .invoke_id = is_to_parent ? invoker->id : NULL,
                                    });
    event.ago = is_to_parent && invoker->exec ? invoke_ago(invoker) : 0;
    run_post(run, receiver->exec, &event);
    receiver->unread_count += is_to_parent;
}

static void send_to_processor(struct run *run, const char *content, const struct note *note)
{
    const fsm_scxml_processor *processor = run->session->host->options.processor;
    if (!processor || !*note->target) {
        throw_undeliverable(run, note->target, "this type of <send> needs a target");
    }
    size_t most = strlen(note->params) / strlen("0:0:");
    fsm_scxml_param *params = duk_push_dynamic_buffer(run->js, (most + 1) * sizeof *params);
    size_t count = 0;
    for (const char *cursor = note->params; count < most; count++) {
        duk_require_stack(run->js, HEAP_STACK_ROOM);
        params[count].name = note_next_field(run->js, &cursor);
        params[count].value = note_next_field(run->js, &cursor);
        if (!params[count].name || !params[count].value) {
            break;
        }
    }
    fsm_scxml_message message = {note->event, note->target, params, count, content};
    fsm_error error = {0};
    if (processor->send(&message, processor->user, &error) != FSM_OK) {
        throw_undeliverable(run, note->target, error.message);
    }
}

/// Until this is called again, an error event carries the id.
static void blame(struct run *run, const char *id)
{
    free(run->send_id);
    run->send_id = NULL;
    run->send_id = id ? heap_require(run->js, strdup(id)) : NULL;
}

void send_dispatch(struct run *run, fsm_event event, const struct note *note)
{
    blame(run, event.id);
    event.delay = 0;
    event.note = NULL;
    if (note->params) {
        send_to_processor(run, event.data, note);
    } else {
        send_to_session(run, event, note->target);
    }
}

static const char *identify(struct run *run, const xmlNode *send)
{
    xmlAttr *location = xml_attribute(send, "idlocation");
    if (!location) {
        return attribute(send, "id");
    }
    // No author's id can be the same, as an XML id holds no "#".
    const char *id = duk_push_sprintf(run->js, "send#%" PRIu64, ++run->session->id_count);
    duk_dup_top(run->js);
    model_assign(run, location);
    return id;
}

static void address_to_session(struct run *run, xmlNode *send, fsm_event *event, struct note *note)
{
    if (!event->name || !*event->name) {
        heap_throw(run->js, "<send> needs the name of an event");
    }
    if (note->target && !*note->target) {
        note->target = NULL;
    }
    if (note->target && !after(note->target, TARGET_PREFIX)) {
        heap_throw(run->js,
                   "\"%.200s\" is no target: use #_internal, #_parent, #_scxml_SESSION or "
                   "#_INVOKEID",
                   note->target);
    }
    note->origin = run->session->address;
    event->data = model_event_data(run, send);
}

static const char *push_param_fields(struct run *run, xmlNode *send)
{
    duk_context *js = run->js;
    model_push_params(run, send);
    duk_idx_t params = duk_get_top_index(js);
    duk_push_string(js, "");
    for (duk_uarridx_t i = 0; i < duk_get_length(js, params); i++) {
        duk_get_prop_index(js, params, i);
        note_push_field(js, value_to_plain(js));
        duk_remove(js, -2);
        duk_concat(js, 2);
    }
    return duk_get_string(js, -1);
}

static void address_to_processor(struct run *run, xmlNode *send, fsm_event *event,
                                 struct note *note)
{
    xmlNode *content = element_child(send, "content");
    if (content) {
        model_push_value(run, content);
        event->data = duk_is_undefined(run->js, -1) ? "" : value_to_plain(run->js);
    }
    note->params = push_param_fields(run, send);
    note->target = note->target ? note->target : "";
    note->event = event->name;
    event->name = event->name && *event->name ? event->name : "message";
}

void send_carry_out(struct run *run, xmlNode *send)
{
    const fsm_scxml_processor *other = run->session->host->options.processor;
    fsm_event event = {.id = identify(run, send)};
    blame(run, event.id);
    event.name = model_text(run, send, "event");
    event.delay = read_delay(run->js, model_text(run, send, "delay"));
    struct note note = {.target = model_text(run, send, "target")};

    const char *type = model_text(run, send, "type");
    if (!type || is(type, SCXML_PROCESSOR) || is(type, "scxml")) {
        address_to_session(run, send, &event, &note);
    } else if (other && (is(type, other->type) || is(type, other->short_type))) {
        address_to_processor(run, send, &event, &note);
    } else {
        heap_throw(run->js, "the host has no event I/O processor of type \"%.200s\"", type);
    }

    if (note.target && event.delay == 0) {
        send_dispatch(run, event, &note);
    } else {
        event.note = note_pack(run->js, note);
        run_post(run, run->session->exec, &event);
    }
    blame(run, NULL);
}
