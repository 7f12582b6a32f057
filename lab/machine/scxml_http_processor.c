// SCXML's Basic HTTP event I/O processor: sends events with libcurl, and takes them on loopback.
#include "lab/machine/scxml_http_processor.h"

#include "bot/errors.h"
#include "connectors/net/http_server.h"

#include <botwright/fsm/scxml.h>

#include <curl/curl.h>
#include <microhttpd.h>

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Messages as the Basic HTTP processor writes them: application/x-www-form-urlencoded.

#define FORM_TYPE "application/x-www-form-urlencoded"
#define FORM_MAX_PARAMS 256

/// A message that is being read. Its texts point into those that it was read from.
struct form {
    fsm_scxml_message message;
    fsm_scxml_param params[FORM_MAX_PARAMS];
};

#define EVENT_NAME "_scxmleventname"

static void put_encoded(FILE *out, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
    for (; *text; text++) {
        fprintf(out, strchr(plain, *text) ? "%c" : "%%%02X", (unsigned char)*text);
    }
}

static void put_param(FILE *out, const char *name, const char *value)
{
    fputs(ftell(out) > 0 ? "&" : "", out);
    put_encoded(out, name);
    fputc('=', out);
    put_encoded(out, value);
}

static char *write_form(const fsm_scxml_message *message)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return NULL;
    }
    if (message->event) {
        put_param(out, EVENT_NAME, message->event);
    }
    for (size_t i = 0; i < message->param_count; i++) {
        put_param(out, message->params[i].name, message->params[i].value);
    }
    put_encoded(out, message->content ? message->content : "");
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}

/// The message's name and parameters as a form, for the caller to free. NULL when out of memory.
static char *form_write_params(const fsm_scxml_message *message)
{
    fsm_scxml_message params = *message;
    params.content = NULL;
    return write_form(&params);
}

/// The same for a text alone.
static char *form_write_text(const char *text)
{
    return write_form(&(fsm_scxml_message){.content = text});
}

static char *decode(char *text)
{
    for (char *plus = text; (plus = strchr(plus, '+'));) {
        *plus = ' ';
    }
    MHD_http_unescape(text);
    return text;
}

/// Adds the parameters in `text`, which it decodes in place. False if there are too many.
static bool form_read_params(struct form *form, char *text)
{
    fsm_scxml_message *message = &form->message;
    message->params = form->params;
    char *rest = NULL;
    for (char *name = strtok_r(text, "&", &rest); name; name = strtok_r(NULL, "&", &rest)) {
        char *value = name + strcspn(name, "=");
        if (*value) {
            *value++ = '\0';
        }
        fsm_scxml_param param = {decode(name), decode(value)};
        if (strcmp(param.name, EVENT_NAME) == 0) {
            message->event = param.value;
        } else if (message->param_count == FORM_MAX_PARAMS) {
            return false;
        } else {
            form->params[message->param_count++] = param;
        }
    }
    return true;
}

/// The same for a request's body, which is content if it has no names.
static bool form_read_body(struct form *form, char *body)
{
    // `curl -d` calls anything a form, also JSON and XML, which it has not encoded.
    bool is_encoded = strspn(body + strspn(body, " \t\r\n"), "{[<\"") == 0;
    if (is_encoded && (!*body || strchr(body, '='))) {
        return form_read_params(form, body);
    }
    form->message.content = is_encoded ? decode(body) : body;
    return true;
}

// The processor.

#define PATIENCE FSM_SECONDS(10)
#define TOO_LARGE "a body may have at most 1 MiB"

enum {
    MAX_BODY_BYTES = 1024 * 1024,
    MAX_HEADER_BYTES = 16 * 1024,
    MAX_CONNECTIONS = 32,
    SEND_SECONDS = 5,
    LONGEST_WAIT_MS = 1000,
};

struct http_processor {
    fsm_scxml_processor interface;
    char location[sizeof "http://127.0.0.1:65535/"];
    fsm_scxml_host *host;
    struct listener listener;
    struct http_server *daemon;
    int activity; ///< A descriptor that can be read when the daemon has work.
    CURLM *multi;
};

// Receiving

/// A request as it comes in: its first line, its headers and its body, which are `_event.raw`.
struct request {
    FILE *out;
    char *raw;
    size_t size;
    size_t body_at; ///< Zero until the headers are in.
    char target[];  ///< The path and the query, not yet decoded.
};

static void *on_target(void *user, const char *target, struct MHD_Connection *connection)
{
    (void)user;
    (void)connection;
    size_t size = strlen(target) + 1;
    struct request *request = calloc(1, sizeof *request + size);
    if (!request || !(request->out = open_memstream(&request->raw, &request->size))) {
        free(request);
        return NULL;
    }
    memcpy(request->target, target, size);
    return request;
}

static void on_end(void *processor, void *state)
{
    (void)processor;
    struct request *request = state;
    fclose(request->out);
    free(request->raw);
    free(request);
}

static enum MHD_Result answer(struct MHD_Connection *connection, unsigned code, const char *text)
{
    char line[200];
    snprintf(line, sizeof line, "%s\n", text);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(line), line, MHD_RESPMEM_MUST_COPY);
    if (!response) {
        return MHD_NO;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "text/plain");
    MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, MHD_HTTP_METHOD_POST);
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result write_header(void *out, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    fprintf(out, "%s: %s\r\n", name, value ? value : "");
    return MHD_YES;
}

static enum MHD_Result take_headers(const struct http_processor *processor,
                                    struct MHD_Connection *connection, struct request *request,
                                    const char *method, const char *version)
{
    const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const char *objection =
        http_server_objection(&processor->listener, header(connection, MHD_HTTP_HEADER_ORIGIN),
                              header(connection, MHD_HTTP_HEADER_HOST));
    if (objection) {
        return answer(connection, MHD_HTTP_FORBIDDEN, objection);
    }
    if (strcmp(method, MHD_HTTP_METHOD_POST) != 0) {
        return answer(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "events are sent with POST");
    }
    if (length && strtoull(length, NULL, 10) > MAX_BODY_BYTES) {
        return answer(connection, MHD_HTTP_CONTENT_TOO_LARGE, TOO_LARGE);
    }
    fprintf(request->out, "%s %s %s\r\n", method, request->target, version);
    MHD_get_connection_values(connection, MHD_HEADER_KIND, write_header, request->out);
    fputs("\r\n", request->out);
    bool is_kept = fflush(request->out) == 0;
    request->body_at = request->size;
    return is_kept ? MHD_YES : MHD_NO;
}

/// A body in chunks cannot be answered before its end, so at the limit its connection is closed.
static enum MHD_Result take_bytes(struct request *request, const char *bytes, size_t *size)
{
    bool is_kept = request->size - request->body_at + *size <= MAX_BODY_BYTES &&
                   fwrite(bytes, 1, *size, request->out) == *size && fflush(request->out) == 0;
    *size = 0;
    return is_kept ? MHD_YES : MHD_NO;
}

static bool read_message(struct MHD_Connection *connection, struct request *request, char *body,
                         struct form *form)
{
    const char *type = header(connection, MHD_HTTP_HEADER_CONTENT_TYPE);
    char *query = strchr(request->target, '?');
    if (type && strncasecmp(type, FORM_TYPE, strlen(FORM_TYPE)) != 0) {
        form->message.content = *body ? body : NULL;
    } else if (!form_read_body(form, body)) {
        return false;
    }
    bool fits = !query || form_read_params(form, query + 1);
    if (!form->message.event || !*form->message.event) {
        form->message.event = "HTTP.POST";
    }
    return fits;
}

static enum MHD_Result deliver(const struct http_processor *processor,
                               struct MHD_Connection *connection, struct request *request,
                               const char *path)
{
    if (strlen(request->raw) != request->size) {
        return answer(connection, MHD_HTTP_BAD_REQUEST, "a body must be text");
    }
    char *body = strdup(request->raw + request->body_at);
    struct form form = {.message.raw = request->raw};
    fsm_status status =
        !body ? FSM_ERROR_MEMORY
        : !read_message(connection, request, body, &form)
            ? FSM_ERROR_ARGUMENT
            : fsm_scxml_host_deliver(processor->host, path + (*path == '/'), &form.message);
    free(body);
    switch (status) {
    case FSM_OK:
        return answer(connection, MHD_HTTP_OK, "queued");
    case FSM_ERROR_UNKNOWN:
        return answer(connection, MHD_HTTP_NOT_FOUND, "no session has that address");
    case FSM_ERROR_ARGUMENT:
        return answer(connection, MHD_HTTP_BAD_REQUEST, "a message has at most 256 parameters");
    default:
        return answer(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "the session has no room for it");
    }
}

static enum MHD_Result on_call(void *processor, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *bytes,
                               size_t *size, void **state)
{
    struct request *request = *state;
    if (!request) {
        return MHD_NO;
    }
    if (!request->body_at) {
        return take_headers(processor, connection, request, method, version);
    }
    return *size ? take_bytes(request, bytes, size) : deliver(processor, connection, request, path);
}

/// How long to sleep, if no longer than `most_ms` is wanted.
static int patience_ms(const struct http_processor *processor, fsm_time most_ms)
{
    return http_server_has_work_left(processor->daemon) ? 0
           : most_ms < LONGEST_WAIT_MS                  ? (int)most_ms
                                                        : LONGEST_WAIT_MS;
}

bool http_processor_wait(struct http_processor *processor, fsm_time timeout, int input)
{
    struct pollfd watched[] = {{processor->activity, POLLIN}, {input, POLLIN}};
    poll(watched, 2,
         patience_ms(processor, timeout < 0 ? LONGEST_WAIT_MS : (timeout + 999) / 1000));
    http_server_run(processor->daemon);
    return watched[1].revents != 0;
}

// Sending

static size_t discard(const char *bytes, size_t size, size_t count, void *user)
{
    (void)bytes;
    (void)user;
    return size * count;
}

static CURLcode transfer(struct http_processor *processor, CURL *easy)
{
    CURLcode code = CURLE_OUT_OF_MEMORY;
    int count;
    bool is_going = curl_multi_add_handle(processor->multi, easy) == CURLM_OK;
    while (is_going && curl_multi_perform(processor->multi, &count) == CURLM_OK) {
        const CURLMsg *done = curl_multi_info_read(processor->multi, &count);
        if (done) {
            code = done->data.result;
            break;
        }
        struct curl_waitfd daemon = {processor->activity, CURL_WAIT_POLLIN};
        curl_multi_poll(processor->multi, &daemon, 1, patience_ms(processor, LONGEST_WAIT_MS),
                        NULL);
        http_server_run(processor->daemon);
    }
    curl_multi_remove_handle(processor->multi, easy);
    return code;
}

static fsm_status refuse(fsm_error *error, const char *cause)
{
    snprintf(error->message, sizeof error->message, "%s", cause);
    return error->status = FSM_ERROR_ARGUMENT;
}

// libcurl follows no redirect unless it is told to.
static fsm_status post(struct http_processor *processor, CURL *easy, CURLU *url, const char *body,
                       fsm_error *error)
{
    curl_easy_setopt(easy, CURLOPT_CURLU, url);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT, (long)SEND_SECONDS);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, discard);
    CURLcode code = transfer(processor, easy);
    long reply = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &reply);
    if (code == CURLE_OK && reply / 100 == 2) {
        return FSM_OK;
    }
    char cause[40];
    snprintf(cause, sizeof cause, "it answered with status %ld", reply);
    return refuse(error, code == CURLE_OK ? cause : curl_easy_strerror(code));
}

/// Content takes the body for itself, and then the event's name goes in the query.
static fsm_status send_message(const fsm_scxml_message *message, void *processor, fsm_error *error)
{
    char *params = form_write_params(message);
    char *content = form_write_text(message->content);
    const char *body = message->content ? content : params;
    CURL *easy = curl_easy_init();
    CURLU *url = curl_url();
    fsm_status status;
    if (!params || !content || !easy || !url) {
        status = refuse(error, "out of memory");
    } else if (strlen(body) > MAX_BODY_BYTES) {
        status = refuse(error, TOO_LARGE);
    } else if (strncasecmp(message->target, "http://", strlen("http://")) != 0 ||
               curl_url_set(url, CURLUPART_URL, message->target, 0) ||
               (message->content && *params &&
                curl_url_set(url, CURLUPART_QUERY, params, CURLU_APPENDQUERY))) {
        status = refuse(error, "it is not an http:// address");
    } else {
        status = post(processor, easy, url, body, error);
    }
    curl_easy_cleanup(easy);
    curl_url_cleanup(url);
    free(content);
    free(params);
    return status;
}

// The processor

static bot_status start(struct http_processor *processor, bot_error *error)
{
    bot_status status = from_os(listener_open("127.0.0.1", 0, &processor->listener), error);
    if (status != BOT_OK) {
        return status;
    }
    struct http_server_options options = {
        .threads = HTTP_SERVER_NO_THREAD,
        .max_connections = MAX_CONNECTIONS,
        .max_header_bytes = MAX_HEADER_BYTES,
        .patience = PATIENCE,
        .on_target = on_target,
        .on_call = on_call,
        .on_end = on_end,
        .user = processor,
    };
    status = http_server_start(&processor->listener, &options, &processor->daemon, error);
    if (status != BOT_OK) {
        return status;
    }
    processor->multi = curl_multi_init();
    if (!processor->multi) {
        return out_of_memory(error);
    }
    processor->activity = http_server_descriptor(processor->daemon);
    snprintf(processor->location, sizeof processor->location, "http://127.0.0.1:%u/",
             processor->listener.port);
    processor->interface = (fsm_scxml_processor){
        .type = "http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor",
        .short_type = "basichttp",
        .location = processor->location,
        .send = send_message,
        .user = processor,
    };
    return BOT_OK;
}

bot_status http_processor_create(struct http_processor **processor, bot_error *error)
{
    *processor = calloc(1, sizeof **processor);
    if (!*processor || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(*processor);
        *processor = NULL;
        return out_of_memory(error);
    }
    bot_status status = start(*processor, error);
    if (status != BOT_OK) {
        http_processor_destroy(*processor);
        *processor = NULL;
    }
    return status;
}

void http_processor_destroy(struct http_processor *processor)
{
    if (!processor) {
        return;
    }
    if (processor->daemon) {
        http_server_run(
            processor->daemon); // The request that finished a chart may still lack its answer.
        http_server_stop(processor->daemon);
    }
    curl_multi_cleanup(processor->multi);
    curl_global_cleanup();
    free(processor);
}

const fsm_scxml_processor *http_processor_interface(const struct http_processor *processor)
{
    return &processor->interface;
}

void http_processor_attach(struct http_processor *processor, fsm_scxml_host *host)
{
    processor->host = host;
}
