#include "connectors/net/http_client.h"

#include "bot/errors.h"
#include "connectors/pace.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REPLY_MB = 8,
    POLL_MS = 50,
};

struct channel {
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
    struct channel *channel = user;
    channel->has_headers |= count > 0 && (*line == '\r' || *line == '\n');
    return count;
}

static size_t on_bytes(const char *bytes, size_t one, size_t count, void *user)
{
    (void)one;
    struct channel *channel = user;
    size_t size = channel->size + count;
    channel->too_large = size > (size_t)MAX_REPLY_MB << 20;
    if (channel->too_large || count == 0) {
        return 0;
    }
    if (size >= channel->capacity) {
        char *grown = realloc(channel->received, 2 * size);
        if (!grown) {
            return 0;
        }
        channel->received = grown;
        channel->capacity = 2 * size;
    }
    memcpy(channel->received + channel->size, bytes, count);
    channel->received[size] = '\0';
    channel->size = size;
    return count;
}

// libcurl follows no redirect unless it is told to, and turns Nagle's delay off by itself.
static void configure(struct channel *channel)
{
    curl_easy_setopt(channel->easy, CURLOPT_PROXY, "");
    curl_easy_setopt(channel->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(channel->easy, CURLOPT_HTTPHEADER, channel->headers);
    curl_easy_setopt(channel->easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(channel->easy, CURLOPT_HEADERDATA, channel);
    curl_easy_setopt(channel->easy, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(channel->easy, CURLOPT_WRITEDATA, channel);
}

struct channel *channel_create(const struct address *address, const char *server)
{
    struct channel *channel = calloc(1, sizeof *channel);
    if (!channel || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(channel);
        return NULL;
    }
    snprintf(channel->url, sizeof channel->url,
             strchr(address->host, ':') ? "http://[%s]:%u" : "http://%s:%u", address->host,
             address->port);
    channel->server = server;
    channel->multi = curl_multi_init();
    channel->easy = curl_easy_init();
    channel->headers = curl_slist_append(NULL, "Content-Type: application/json");
    // Before a long body, libcurl would wait a second for a go-ahead that 0 A.D. never gives.
    if (!channel->multi || !channel->easy || !channel->headers ||
        !curl_slist_append(channel->headers, "Expect:")) {
        channel_destroy(channel);
        return NULL;
    }
    configure(channel);
    return channel;
}

void channel_destroy(struct channel *channel)
{
    if (channel) {
        curl_easy_cleanup(channel->easy);
        curl_multi_cleanup(channel->multi);
        curl_slist_free_all(channel->headers);
        curl_global_cleanup();
        free(channel->received);
        free(channel);
    }
}

const char *channel_url(const struct channel *channel)
{
    return channel->url;
}

static bool prepare(struct channel *channel, const struct channel_request *request)
{
    char url[2 * sizeof channel->url];
    snprintf(url, sizeof url, "%s%s", channel->url, request->path);
    channel->size = 0;
    channel->has_headers = false;
    if (curl_easy_setopt(channel->easy, CURLOPT_URL, url) ||
        curl_easy_setopt(channel->easy, CURLOPT_HTTPGET, 1L) ||
        curl_easy_setopt(channel->easy, CURLOPT_CUSTOMREQUEST, request->method)) {
        return false;
    }
    return !request->body || !curl_easy_setopt(channel->easy, CURLOPT_POSTFIELDS, request->body);
}

static bot_status explain(const struct channel *channel, CURLcode code, bot_error *error)
{
    switch (code == CURLE_OK && !channel->has_headers ? CURLE_PARTIAL_FILE : code) {
    case CURLE_OK:
        return BOT_OK;
    case CURLE_COULDNT_RESOLVE_HOST:
        return bot_fail(error, BOT_ERROR_REFUSED, "there is no host of that name");
    case CURLE_COULDNT_CONNECT:
        return bot_fail(error, BOT_ERROR_REFUSED, "nothing is listening there; is %s running?",
                        channel->server);
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
        return bot_fail(error, BOT_ERROR_CLOSED, "the server went away without a whole reply");
    case CURLE_WRITE_ERROR:
        return channel->too_large
                   ? bot_fail(error, BOT_ERROR_PROTOCOL, "it has more than %d MB", MAX_REPLY_MB)
                   : out_of_memory(error);
    default:
        return bot_fail(error, BOT_ERROR_PROTOCOL, "it is not sound HTTP (%s)",
                        curl_easy_strerror(code));
    }
}

static bot_status transfer(struct channel *channel, const bot_join_options *options,
                           bot_error *error)
{
    fsm_time started = clock_now();
    int count;
    while (curl_multi_perform(channel->multi, &count) == CURLM_OK) {
        const CURLMsg *done = curl_multi_info_read(channel->multi, &count);
        if (done) {
            return explain(channel, done->data.result, error);
        }
        if (wait_is_cancelled(options)) {
            return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for the server");
        }
        if (clock_now() - started >= options->timeout) {
            return bot_fail(error, BOT_ERROR_TIMEOUT, "the server has been silent for %g s",
                            fsm_time_seconds(options->timeout));
        }
        curl_multi_poll(channel->multi, NULL, 0, POLL_MS, NULL);
    }
    return bot_fail(error, BOT_ERROR_SYSTEM, "libcurl cannot go on");
}

bot_status channel_ask(struct channel *channel, const struct channel_request *request,
                       const bot_join_options *options, struct channel_reply *reply,
                       bot_error *error)
{
    *reply = (struct channel_reply){.text = "", .fault.text = "it is empty"};
    if (!prepare(channel, request) || curl_multi_add_handle(channel->multi, channel->easy)) {
        return out_of_memory(error);
    }
    bot_status status = transfer(channel, options, error);
    curl_multi_remove_handle(channel->multi, channel->easy);
    if (status == BOT_OK) {
        curl_easy_getinfo(channel->easy, CURLINFO_RESPONSE_CODE, &reply->code);
    }
    if (status == BOT_OK && channel->size > 0) {
        reply->text = channel->received;
        reply->body = json_loadb(channel->received, channel->size, 0, &reply->fault);
    }
    return status;
}
