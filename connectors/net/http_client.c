// HTTP requests by libcurl, with limits on time and size.
#include "connectors/net/http_client.h"

#include "base/array.h"
#include "bot/errors.h"
#include "connectors/pace.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REPLY_MB = 8,
    POLL_MS = 50,
};

struct http_client {
    char url[sizeof(struct address) + 16];
    const char *server;
    CURLM *multi;
    CURL *easy;
    struct curl_slist *headers;
    char *received;
    size_t size, capacity;
    bool too_large;
    bool has_headers; ///< To their end. libcurl takes a reply that stops among them for whole.
};

static size_t on_header(const char *line, size_t one, size_t count, void *user)
{
    (void)one;
    struct http_client *client = user;
    client->has_headers |= count > 0 && (*line == '\r' || *line == '\n') && line[count - 1] == '\n';
    return count;
}

static size_t on_bytes(const char *bytes, size_t one, size_t count, void *user)
{
    (void)one;
    struct http_client *client = user;
    size_t size = client->size + count;
    client->too_large = size > (size_t)MAX_REPLY_MB << 20;
    if (client->too_large || count == 0) {
        return 0;
    }
    if (!ARRAY_RESERVE(client->received, client->capacity, size + 1)) {
        return 0;
    }
    memcpy(client->received + client->size, bytes, count);
    client->received[size] = '\0';
    client->size = size;
    return count;
}

// libcurl follows no redirect unless it is told to, and turns Nagle's delay off by itself.
static void configure(struct http_client *client)
{
    curl_easy_setopt(client->easy, CURLOPT_PROXY, "");
    curl_easy_setopt(client->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(client->easy, CURLOPT_HTTPHEADER, client->headers);
    curl_easy_setopt(client->easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(client->easy, CURLOPT_HEADERDATA, client);
    curl_easy_setopt(client->easy, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(client->easy, CURLOPT_WRITEDATA, client);
}

struct http_client *http_client_create(const struct address *address, const char *server)
{
    struct http_client *client = calloc(1, sizeof *client);
    if (!client || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(client);
        return NULL;
    }
    snprintf(client->url, sizeof client->url,
             strchr(address->host, ':') ? "http://[%s]:%u" : "http://%s:%u", address->host,
             address->port);
    client->server = server;
    client->multi = curl_multi_init();
    client->easy = curl_easy_init();
    client->headers = curl_slist_append(NULL, "Content-Type: application/json");
    // Before a long body, libcurl would wait a second for a go-ahead that 0 A.D. never gives.
    if (!client->multi || !client->easy || !client->headers ||
        !curl_slist_append(client->headers, "Expect:")) {
        http_client_destroy(client);
        return NULL;
    }
    configure(client);
    return client;
}

void http_client_destroy(struct http_client *client)
{
    if (client) {
        curl_easy_cleanup(client->easy);
        curl_multi_cleanup(client->multi);
        curl_slist_free_all(client->headers);
        curl_global_cleanup();
        free(client->received);
        free(client);
    }
}

const char *http_client_url(const struct http_client *client)
{
    return client->url;
}

static bool prepare(struct http_client *client, const struct http_client_request *request)
{
    char url[2 * sizeof client->url];
    snprintf(url, sizeof url, "%s%s", client->url, request->path);
    client->size = 0;
    client->has_headers = false;
    if (curl_easy_setopt(client->easy, CURLOPT_URL, url) ||
        curl_easy_setopt(client->easy, CURLOPT_HTTPGET, 1L) ||
        curl_easy_setopt(client->easy, CURLOPT_CUSTOMREQUEST, request->method)) {
        return false;
    }
    return !request->body || !curl_easy_setopt(client->easy, CURLOPT_POSTFIELDS, request->body);
}

static bot_status explain(const struct http_client *client, CURLcode code, bot_error *error)
{
    switch (code == CURLE_OK && !client->has_headers ? CURLE_PARTIAL_FILE : code) {
    case CURLE_OK:
        return BOT_OK;
    case CURLE_COULDNT_RESOLVE_HOST:
        return bot_fail(error, BOT_ERROR_REFUSED, "there is no host of that name");
    case CURLE_COULDNT_CONNECT:
        return bot_fail(error, BOT_ERROR_REFUSED, "nothing is listening there; is %s running?",
                        client->server);
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
        return bot_fail(error, BOT_ERROR_CLOSED, "the server went away without a whole reply");
    case CURLE_WRITE_ERROR:
        return client->too_large
                   ? bot_fail(error, BOT_ERROR_PROTOCOL, "it has more than %d MB", MAX_REPLY_MB)
                   : out_of_memory(error);
    default:
        return bot_fail(error, BOT_ERROR_PROTOCOL, "it is not sound HTTP (%s)",
                        curl_easy_strerror(code));
    }
}

static bot_status transfer(struct http_client *client, const bot_join_options *options,
                           bot_error *error)
{
    fsm_time started = clock_now();
    int count;
    while (curl_multi_perform(client->multi, &count) == CURLM_OK) {
        const CURLMsg *done = curl_multi_info_read(client->multi, &count);
        if (done) {
            return explain(client, done->data.result, error);
        }
        if (wait_is_cancelled(options)) {
            return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for the server");
        }
        if (clock_now() - started >= options->timeout) {
            return bot_fail(error, BOT_ERROR_TIMEOUT, "the server has been silent for %g s",
                            fsm_time_seconds(options->timeout));
        }
        curl_multi_poll(client->multi, NULL, 0, POLL_MS, NULL);
    }
    return bot_fail(error, BOT_ERROR_SYSTEM, "libcurl cannot go on");
}

bot_status http_client_ask(struct http_client *client, const struct http_client_request *request,
                           const bot_join_options *options, struct http_client_reply *reply,
                           bot_error *error)
{
    *reply = (struct http_client_reply){.text = "", .fault.text = "it is empty"};
    if (!prepare(client, request) || curl_multi_add_handle(client->multi, client->easy)) {
        return out_of_memory(error);
    }
    bot_status status = transfer(client, options, error);
    curl_multi_remove_handle(client->multi, client->easy);
    if (status == BOT_OK) {
        curl_easy_getinfo(client->easy, CURLINFO_RESPONSE_CODE, &reply->code);
    }
    if (status == BOT_OK && client->size > 0) {
        reply->text = client->received;
        reply->body = json_loadb(client->received, client->size, 0, &reply->fault);
    }
    return status;
}
