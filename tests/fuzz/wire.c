#include "tests/fuzz/wire.h"

#include "connectors/net/http_client.h"
#include "tests/fuzz/play.h"

#include <curl/curl.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum {
    MAX_PACKETS = 256,
    MAX_REQUESTS = 64,
};

static struct {
    bool is_in_use;
    fsm_time now;
    struct fuzz_input packets[MAX_PACKETS];
    void *blocks[MAX_PACKETS];
    size_t count, next;

    struct fuzz_input replies, unread;
    int request_count;
    char *reply;
} wire;

void wire_add(struct fuzz_input packet)
{
    if (wire.count < MAX_PACKETS) {
        wire.blocks[wire.count] = packet.size ? fuzz_copy(packet) : NULL;
        wire.packets[wire.count] = (struct fuzz_input){wire.blocks[wire.count], packet.size};
        wire.count++;
    }
}

bool wire_play(const char *url, int ticks)
{
    wire.is_in_use = true;
    wire.now = FSM_SECONDS(1000);
    bool has_played = play(url, &(bot_join_options){.timeout = FSM_MS(400)}, ticks);
    for (size_t i = 0; i < wire.count; i++) {
        free(wire.blocks[i]);
    }
    free(wire.reply);
    memset(&wire, 0, sizeof wire);
    return has_played;
}

bool wire_play_replies(const char *url, struct fuzz_input replies, int ticks)
{
    // Held for good, or each game would set libcurl up anew.
    static bool has_curl;
    has_curl = has_curl || curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    wire.replies = wire.unread = replies;
    return wire_play(url, ticks);
}

static bool take_pause(void)
{
    bool is_pause = wire.next < wire.count && wire.packets[wire.next].size == 0;
    wire.next += is_pause;
    return is_pause;
}

REAL(fsm_time, clock_now, (void));

STAND_IN(fsm_time, clock_now, (void))
{
    return wire.is_in_use ? wire.now += 100 : __real_clock_now();
}

STAND_IN(int, connect, (int fd, const struct sockaddr *address, socklen_t size))
{
    (void)fd, (void)address, (void)size;
    return 0;
}

STAND_IN(int, poll, (struct pollfd * watched, nfds_t count, int timeout_ms))
{
    if (count == 0 || watched->fd < 0 || take_pause()) {
        wire.now += FSM_MS(timeout_ms);
        return 0;
    }
    watched->revents = watched->events;
    return 1;
}

STAND_IN(ssize_t, send, (int fd, const void *bytes, size_t size, int flags))
{
    (void)fd, (void)flags;
    return (ssize_t)fwrite(bytes, 1, size, fuzz_sink());
}

STAND_IN(ssize_t, recv, (int fd, void *bytes, size_t size, int flags))
{
    (void)fd, (void)flags;
    errno = wire.next == wire.count ? ECONNRESET : EAGAIN;
    if (wire.next == wire.count || take_pause()) {
        return -1;
    }
    struct fuzz_input part = fuzz_take(&wire.packets[wire.next], size);
    wire.next += wire.packets[wire.next].size == 0;
    memcpy(bytes, part.bytes, part.size);
    return (ssize_t)part.size;
}

/// Leaves the next reply in `wire.reply`, and returns its body if it suits the request.
static const char *next_reply(const char *request, long *code)
{
    wire.unread = wire.unread.size ? wire.unread : wire.replies;
    free(wire.reply);
    wire.reply = fuzz_string(fuzz_take_until(&wire.unread, REPLY_SEPARATOR));
    char *heading;
    *code = strtol(wire.reply, &heading, 10);
    size_t length = strcspn(heading, "\n");
    return length && strncmp(request, heading + 1, length - 1) == 0
               ? heading + length + (heading[length] != '\0')
               : NULL;
}

STAND_IN(bot_status, http_client_ask,
         (struct http_client * client, const struct http_client_request *request,
          const bot_join_options *options, struct http_client_reply *reply, bot_error *error))
{
    (void)client, (void)options;
    char asked[256];
    snprintf(asked, sizeof asked, "%s %s", request->method, request->path);
    *reply = (struct http_client_reply){.text = "", .fault.text = "it is empty"};
    for (int tries = wire.request_count++ < MAX_REQUESTS ? 32 : 0; tries > 0; tries--) {
        const char *body = next_reply(asked, &reply->code);
        if (body) {
            reply->text = body;
            reply->body = *body ? json_loads(body, 0, &reply->fault) : NULL;
            return BOT_OK;
        }
    }
    return bot_fail(error, BOT_ERROR_CLOSED, "the server went away without a whole reply");
}
