// Whose sight a player shares.
#include "connectors/zeroad/world.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

/// Player 1 regards player 2 as an ally. The members are spelt as on the tapes.
static bool ally_withholds_sight(const char *has_shared_los, const char *is_mutual)
{
    json_t *reply = json_loads(
        text_format("{\"timeElapsed\":0,\"mapSize\":512,\"players\":[{},{\"hasSharedLos\":%s,"
                    "\"isAlly\":[false,true,true],\"isMutualAlly\":[false,true,%s]},"
                    "{\"hasSharedLos\":true}],\"entities\":{"
                    "\"5\":{\"id\":5,\"owner\":1,\"template\":\"units/a\"},"
                    "\"6\":{\"id\":6,\"owner\":2,\"template\":\"units/a\"}}}",
                    has_shared_los, is_mutual),
        0, NULL);
    struct za_state state;
    ck_assert(!za_state_read(reply, 1, &state, NULL));
    bot_unit own = state.entities[0].unit, allied = state.entities[1].unit;
    za_state_clear(&state);
    json_decref(reply);
    ck_assert(own.side == BOT_SIDE_OWN && !own.withholds_sight && allied.side == BOT_SIDE_ALLY);
    return allied.withholds_sight;
}

FSM_TEST(an_ally_withholds_its_sight_until_the_game_shares_it)
{
    ck_assert(ally_withholds_sight("false", "true"));
    ck_assert(ally_withholds_sight("null", "true"));
    ck_assert(ally_withholds_sight("true", "false"));
    ck_assert(!ally_withholds_sight("true", "true"));
}
