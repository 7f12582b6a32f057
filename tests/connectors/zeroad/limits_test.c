// What the game may send, at each limit and one beyond.
#include "connectors/zeroad/catalog.h"
#include "connectors/zeroad/state.h"
#include "tests/connectors/zeroad/mock.h"
#include "tests/support/text.h"

#include <stdio.h>
#include <stdlib.h>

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
