#include "tests/connectors/zeroad/mock.h"

#include "bot/errors.h"
#include "os/listener.h"
#include "tests/support/scratch.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define TAPES "tests/connectors/zeroad/tapes/"
#define MAX_REQUEST 8192

struct mock {
    struct listener listener;
    pthread_t thread;
    pthread_mutex_t lock; ///< Held while a request is answered.
    struct fault fault;
    bool has_failed;
    const char *whole_tape;
    const char *tape; ///< What is left to play,
    FILE *recording;  ///< or else where to record
    struct running_game game;
    char url[96];
    char orders[MAX_REQUEST];
};

struct request {
    char bytes[MAX_REQUEST];
    char path[64];
    const char *body;
};

/// The game would lose a body that is chunked, and leave an Expect unanswered.
static void receive(int fd, struct request *request)
{
    *request = (struct request){0};
    for (size_t size = 0;;) {
        ssize_t count = recv(fd, request->bytes + size, sizeof request->bytes - size - 1, 0);
        ck_assert_int_gt(count, 0);
        size += (size_t)count;
        const char *end = strstr(request->bytes, "\r\n\r\n");
        if (!end) {
            continue;
        }
        const char *length = strstr(request->bytes, "Content-Length:");
        ck_assert(length && !strstr(request->bytes, "Expect:"));
        ck_assert_int_eq(sscanf(request->bytes, "POST %63s", request->path), 1);
        request->body = end + strlen("\r\n\r\n");
        if (strlen(request->body) >= strtoul(strchr(length, ':') + 1, NULL, 10)) {
            return;
        }
    }
}

static char *record(struct mock *mock, const struct request *request)
{
    const struct za_rl_client *rl = &mock->game.rl;
    struct http_client_request forwarded = {"POST", request->path, request->body};
    struct http_client_reply reply;
    ck_assert(!http_client_ask(rl->http, &forwarded, &rl->options, &reply, NULL));
    ck_assert_int_eq(reply.code, 200);
    json_t *line = json_pack("[ssi]", request->path, request->body, (int)strlen(reply.text));
    json_dumpf(line, mock->recording, JSON_COMPACT);
    fprintf(mock->recording, "\n%s\n", reply.text);
    json_decref(line);
    json_decref(reply.body);
    return strdup(reply.text);
}

static char *play(struct mock *mock, const struct request *request)
{
    size_t length = strcspn(mock->tape, "\n");
    json_t *line = json_loadb(mock->tape, length, 0, NULL);
    const char *path, *body;
    int size;
    ck_assert_msg(!json_unpack(line, "[ssi]", &path, &body, &size), "%s is past the tape's end",
                  request->path);
    ck_assert_str_eq(request->path, path);
    ck_assert_str_eq(request->body, body);
    json_decref(line);
    const char *reply = mock->tape + length + 1;
    mock->tape = reply + size + 1;
    return strndup(reply, (size_t)size);
}

static bool put(int fd, const char *bytes, size_t size)
{
    return send(fd, bytes, size, MSG_NOSIGNAL) >= 0;
}

static void send_edited(int fd, const char *text, const struct fault *fault)
{
    const char *at = strstr(text, fault->part);
    ck_assert_ptr_nonnull(at);
    put(fd, text, (size_t)(at - text));
    put(fd, fault->changed, strlen(fault->changed));
    at += strlen(fault->part);
    put(fd, at, strlen(at));
}

static void send_reply(int fd, const char *body, const struct fault *fault)
{
    size_t size = strlen(MOCK_HEAD) + strlen(body);
    char *text = malloc(size + 1);
    ck_assert_ptr_nonnull(text);
    snprintf(text, size + 1, MOCK_HEAD "%s", body);
    switch (fault->mishap) {
    case MISHAP_NONE:
        put(fd, text, size);
        break;
    case MISHAP_CUT:
        ck_assert_uint_lt(fault->kept, size);
        put(fd, text, fault->kept ? fault->kept : size - strlen(body) / 2);
        break;
    case MISHAP_PAUSE:
        nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
        put(fd, text, size);
        break;
    case MISHAP_DEATH:
        break;
    case MISHAP_SILENCE:
        recv(fd, text, 1, 0);
        break;
    case MISHAP_FLOOD:
        while (put(fd, text, size)) {
        }
        break;
    case MISHAP_EDIT:
        send_edited(fd, text, fault);
        break;
    }
    free(text);
}

static void answer(struct mock *mock, int fd)
{
    struct request request;
    receive(fd, &request);
    ck_assert_msg(!mock->has_failed, "%s was asked after a failure", request.path);
    if (strcmp(request.path, "/step") == 0) {
        snprintf(mock->orders, sizeof mock->orders, "%s", request.body);
    }
    struct fault *fault = &mock->fault;
    mock->has_failed =
        fault->mishap && strcmp(request.path, fault->path) == 0 && fault->skipped-- == 0;
    char *reply = mock->recording ? record(mock, &request) : play(mock, &request);
    send_reply(fd, reply, mock->has_failed ? fault : &(struct fault){MISHAP_NONE});
    free(reply);
    if (mock->has_failed && (fault->restarts || fault->mishap == MISHAP_PAUSE)) {
        mock->tape = fault->restarts ? mock->whole_tape : mock->tape;
        mock->has_failed = false;
        *fault = (struct fault){MISHAP_NONE};
    }
}

static void *serve(void *user)
{
    struct mock *mock = user;
    for (int fd; (fd = accept(mock->listener.socket, NULL, NULL)) >= 0; close(fd)) {
        pthread_mutex_lock(&mock->lock);
        answer(mock, fd);
        pthread_mutex_unlock(&mock->lock);
    }
    return NULL;
}

struct mock *mock_start(const char *tape, struct fault fault)
{
    struct mock *mock = calloc(1, sizeof *mock);
    ck_assert_ptr_nonnull(mock);
    char path[128];
    snprintf(path, sizeof path, TAPES "%s.tape", tape);
    if (getenv("RECORD_ZEROAD") && !fault.mishap) {
        mock->game = running_game_start();
        mock->recording = fopen(path, "w");
        ck_assert_ptr_nonnull(mock->recording);
    } else {
        mock->tape = mock->whole_tape = scratch_read(path, NULL);
    }
    mock->fault = fault;
    pthread_mutex_init(&mock->lock, NULL);
    ck_assert(!from_os(listener_open("127.0.0.1", 0, &mock->listener), NULL));
    ck_assert_int_eq(pthread_create(&mock->thread, NULL, serve, mock), 0);
    return mock;
}

const char *mock_url(struct mock *mock, const char *scenario)
{
    snprintf(mock->url, sizeof mock->url, "zeroad://127.0.0.1:%u/%s", mock->listener.port,
             scenario);
    return mock->url;
}

void mock_meddle(struct mock *mock, uint32_t entity, const char *component, const char *call)
{
    pthread_mutex_lock(&mock->lock);
    if (mock->recording) {
        running_game_call(&mock->game, entity, component, call);
    }
    pthread_mutex_unlock(&mock->lock);
}

const char *mock_orders(struct mock *mock)
{
    pthread_mutex_lock(&mock->lock);
    const char *orders = scratch_read(scratch_write("orders", mock->orders), NULL);
    pthread_mutex_unlock(&mock->lock);
    return orders;
}

void mock_stop(struct mock *mock)
{
    shutdown(mock->listener.socket, SHUT_RDWR);
    pthread_join(mock->thread, NULL);
    close(mock->listener.socket);
    if (mock->recording) {
        ck_assert_int_eq(fclose(mock->recording), 0);
        running_game_stop(&mock->game);
    } else {
        ck_assert_msg(mock->fault.mishap ? mock->has_failed : !*mock->tape, "never asked: %.200s",
                      mock->tape);
    }
    pthread_mutex_destroy(&mock->lock);
    free(mock);
}
