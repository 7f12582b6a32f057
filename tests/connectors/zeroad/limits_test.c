// What the game may send, at each limit and one beyond.
#include "bot/errors.h"
#include "connectors/zeroad/world.h"
#include "os/listener.h"
#include "tests/connectors/zeroad/mock.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

FSM_TEST(a_turn_has_30000_entities_at_most)
{
    json_t *entities = json_object();
    json_t *reply = json_pack("{si si s[{}{}] so}", "timeElapsed", 0, "mapSize", 256, "players",
                              "entities", entities);
    for (int id = 1; id <= 30000; id++) {
        char key[16];
        snprintf(key, sizeof key, "%d", id);
        json_object_set_new(entities, key, json_pack("{si ss}", "id", id, "template", "gaia/oak"));
    }
    struct za_state state;
    bot_error error;
    ck_assert_int_eq(za_state_read(reply, 1, &state, &error), BOT_OK);
    ck_assert_uint_eq(state.count, 30000);
    za_state_clear(&state);
    json_object_set(entities, "another", json_object_get(entities, "1"));
    ck_assert_int_eq(za_state_read(reply, 1, &state, &error), BOT_ERROR_PROTOCOL);
    ASSERT_CONTAINS(error.message, "more than 30000 entities");
    za_state_clear(&state);
    json_decref(reply);
}

/// Answers two requests as the game does when it has no such template.
static void *deny_templates(void *user)
{
    static const char reply[] = "HTTP/1.0 200 OK\r\n\r\n\n";
    const struct listener *listener = user;
    for (int i = 0; i < 2; i++) {
        char request[1024];
        int caller = accept(listener->socket, NULL, NULL);
        recv(caller, request, sizeof request, 0);
        send(caller, reply, strlen(reply), MSG_NOSIGNAL);
        shutdown(caller, SHUT_WR);
        while (recv(caller, request, sizeof request, 0) > 0) {
        }
        close(caller);
    }
    return NULL;
}

FSM_TEST(a_game_names_4096_types_at_most)
{
    struct listener listener;
    pthread_t game;
    ck_assert(!from_os(listener_open("127.0.0.1", 0, &listener), NULL));
    pthread_create(&game, NULL, deny_templates, &listener);
    struct address address = {"127.0.0.1", listener.port};
    struct za_rl_client rl = {http_client_create(&address, "0 A.D."), {.timeout = FSM_SECONDS(60)}};
    struct za_catalog catalog = {calloc(4096 - 1, sizeof *catalog.types), 4096 - 1};
    struct za_type type;
    bot_error error;
    ck_assert_int_eq(za_catalog_look_up(&catalog, &rl, "last", &type, &error), BOT_OK);
    ck_assert_int_eq(za_catalog_look_up(&catalog, &rl, "more", &type, &error), BOT_ERROR_FORMAT);
    ASSERT_CONTAINS(error.message, "more than 4096 types");
    pthread_join(game, NULL);
    za_catalog_clear(&catalog);
    http_client_destroy(rl.http);
    close(listener.socket);
}
