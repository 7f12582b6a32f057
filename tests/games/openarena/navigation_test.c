// A bot that is put somewhere on a real map and sent somewhere else.
#include "tests/games/openarena/game.h"

#include <botwright/bot/client.h>
#include <botwright/bot/orders.h>

static fsm_outcome run(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    bot_go_to(me, *(bot_vec *)me->context);
    return FSM_CONTINUE;
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour go = {"go", .run = run};
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "go", .behaviour = &go});
    fsm_builder_set_initial(builder, "go");
}

/// Returns the speed of its quickest climb. The test's time limit bounds the trip.
static float travel(const char *map, bot_vec from, bot_vec to)
{
    static const bot_def traveller = {"traveller", sizeof(bot_vec), .build = build};
    struct game *game = game_start(map, BOT_MODE_DEATHMATCH, "");
    struct player *player = game_join(game, "Ada", BOT_TEAM_NONE);
    game_place(game, player, from);
    bot_client *client;
    ck_assert(!bot_client_create(&traveller, NULL, &client, NULL));
    bot_agent *me = bot_client_agent(client);
    *(bot_vec *)me->context = to;
    float climb = 0;
    do {
        ck_assert(!bot_client_tick(client, &player->connector, NULL));
        ck_assert(me->view->self.alive && bot_orders_in_force(me).nav != BOT_NAV_FAILED);
        climb = fmaxf(climb, me->view->self.velocity.z);
    } while (bot_orders_in_force(me).nav != BOT_NAV_ARRIVED);
    bot_client_destroy(client);
    return climb;
}

FSM_TEST_WITHIN(a_bot_presses_the_button_that_raises_the_bars_before_an_item, 30)
{
    travel("oa_dm2", (bot_vec){2560, -32, -60}, (bot_vec){2800, -32, -72});
    ASSERT_CONTAINS(game_log(), "Item: 0 item_health_mega");
}

FSM_TEST_WITHIN(a_bot_rides_the_lift_that_is_the_only_way_to_an_item, 30)
{
    travel("czest1dm", (bot_vec){-540, 576, 20}, (bot_vec){-728, 576, 440});

    ASSERT_CONTAINS(game_log(), "Item: 0 weapon_railgun");
}

FSM_TEST_WITHIN(a_bot_takes_a_jump_pad_that_the_area_file_lacks, 30)
{
    float climb = travel("q3dm6ish", (bot_vec){-280, -200, -160}, (bot_vec){-128, -448, 152});
    ck_assert_float_gt(climb, 600);
    ASSERT_CONTAINS(game_log(), "Item: 0 weapon_rocketlauncher");
}
