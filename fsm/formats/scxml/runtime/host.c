#include "fsm/formats/scxml/runtime/builtins.h"
#include "fsm/formats/scxml/runtime/globals.h"
#include "fsm/formats/scxml/runtime/meter.h"
#include "fsm/formats/scxml/runtime/values.h"

#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

static duk_ret_t install(duk_context *js, void *user)
{
    (void)user;
    globals_install(js);
    meter_install(js);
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
