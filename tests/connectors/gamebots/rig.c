#include "tests/connectors/gamebots/rig.h"

#include "bot/errors.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct rig rig_serve(const char *map, bot_game_options game, bot_server_options options)
{
    struct rig rig;
    game.opponents = game.opponents ? game.opponents : "none";
    options.patience = options.patience ? options.patience : FOREVER;
    game.speed = options.game.speed;
    options.game = game;
    MUST(bot_server_create(map, &options, &rig.server, &error));
    MUST(bot_server_listen(rig.server, BOT_PROTOCOL_GAMEBOTS, 0, &error));
    snprintf(rig.url, sizeof rig.url, "%s", bot_server_url(rig.server, BOT_PROTOCOL_GAMEBOTS));
    rig.port = rig.server->endpoints[BOT_PROTOCOL_GAMEBOTS].port;
    return rig;
}

void rig_stop(struct rig *rig)
{
    bot_server_destroy(rig->server);
}

bot_connector rig_join(const char *url, bot_join_options options)
{
    bot_connector seat;
    options.timeout = options.timeout ? options.timeout : FOREVER;
    MUST(bot_connect(url, &options, &seat, &error));
    return seat;
}

bot_observation rig_sense(const bot_connector *seat)
{
    bot_observation seen;
    MUST(seat->sense(seat->user, &seen, &error));
    return seen;
}

void rig_act(const bot_connector *seat, bot_command command)
{
    MUST(seat->act(seat->user, &command, &error));
}

struct peer peer_call(const struct rig *rig)
{
    const int on = 1;
    struct peer peer = {socket(AF_INET, SOCK_STREAM, 0), calloc(1, 1)};
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(rig->port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    setsockopt(peer.socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    ck_assert_int_eq(connect(peer.socket, (struct sockaddr *)&address, sizeof address), 0);
    return peer;
}

struct peer peer_enter(const struct rig *rig, const char *init)
{
    struct peer peer = peer_call(rig);
    peer_say(&peer, "READY\r\n");
    peer_await(&peer, "EHS");
    peer_step(&peer, init);
    return peer;
}

void peer_say(const struct peer *peer, const char *text)
{
    send(peer->socket, text, strlen(text), MSG_NOSIGNAL);
}

static bool read_more(struct peer *peer)
{
    char bytes[65536];
    ssize_t count = recv(peer->socket, bytes, sizeof bytes, 0);
    char *heard = count > 0 ? realloc(peer->heard, peer->size + (size_t)count + 1) : NULL;
    if (heard) {
        memcpy(heard + peer->size, bytes, (size_t)count);
        peer->size += (size_t)count;
        heard[peer->size] = '\0';
        peer->heard = heard;
    }
    return heard;
}

static const char *take(struct peer *peer, size_t end)
{
    free(peer->part);
    peer->part = strndup(peer->heard + peer->mark, end - peer->mark);
    peer->mark = end;
    return peer->part;
}

const char *peer_await(struct peer *peer, const char *text)
{
    const char *found;
    while (!(found = strstr(peer->heard + peer->mark, text)) || !(found = strchr(found, '\n'))) {
        if (!read_more(peer)) {
            ck_abort_msg("closed before \"%s\":\n%.1500s", text, peer->heard + peer->mark);
        }
    }
    return take(peer, (size_t)(found + 1 - peer->heard));
}

const char *peer_await_end(struct peer *peer)
{
    while (read_more(peer)) {
    }
    return take(peer, peer->size);
}

const char *peer_step(struct peer *peer, const char *lines)
{
    peer_say(peer, lines);
    return peer_await(peer, "UPD {");
}

void peer_close(struct peer *peer)
{
    close(peer->socket);
    free(peer->heard);
    free(peer->part);
}

static void *act_out(void *user)
{
    struct actor *actor = user;
    struct peer *peer = &actor->peer;
    peer->socket = accept(actor->listener.socket, NULL, NULL);
    for (const char *const *step = actor->script; *step; step++) {
        const char *text = *step + 1;
        if (**step == '>') {
            peer_say(peer, text);
        } else if (**step == '<') {
            peer_await(peer, text);
        } else if (**step == '!') {
            shutdown(peer->socket, SHUT_WR);
            peer_await_end(peer);
            close(peer->socket);
            peer->socket = step[1] ? accept(actor->listener.socket, NULL, NULL) : -1;
        }
        for (; **step == '1' && *text; text++) {
            send(peer->socket, text, 1, MSG_NOSIGNAL);
        }
    }
    peer_await_end(peer);
    return NULL;
}

void actor_start(struct actor *actor, const char *const *script)
{
    *actor = (struct actor){.script = script, .peer.heard = calloc(1, 1)};
    MUST(from_os(listener_open("127.0.0.1", 0, &actor->listener), &error));
    snprintf(actor->url, sizeof actor->url, "gamebots://127.0.0.1:%u", actor->listener.port);
    ck_assert_int_eq(pthread_create(&actor->thread, NULL, act_out, actor), 0);
}

const char *actor_finish(struct actor *actor)
{
    pthread_join(actor->thread, NULL);
    close(actor->listener.socket);
    return actor->peer.heard;
}

size_t reader_give(struct gb_reader *reader, const char *bytes, size_t size)
{
    size_t room;
    char *place = gb_reader_room(reader, &room);
    size = size < room ? size : room;
    memcpy(place, bytes, size);
    gb_reader_fill(reader, size);
    return size;
}

void world_hear(struct gb_world *world, const char *lines)
{
    struct gb_reader reader = {0};
    struct gb_message message;
    for (size_t left = strlen(lines), given; left > 0; left -= given, lines += given) {
        given = reader_give(&reader, lines, left);
        while (gb_reader_next(&reader, &message)) {
            MUST(gb_world_hear(world, &message, &error));
        }
    }
}
