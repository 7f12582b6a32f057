// A state that is given another behaviour, or whose orders come from outside the bot.
#include <botwright/bot.h>
#include <botwright/bot/rig.h>

#include <string.h>

static fsm_outcome go_east(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_move(tick->context, (bot_vec){1, 0, 0});
    return FSM_CONTINUE;
}

static fsm_outcome go_as_told(const fsm_tick *tick, void *way)
{
    bot_move(tick->context, *(const bot_vec *)way);
    return FSM_CONTINUE;
}

static fsm_outcome despair(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_give_up(tick->context, "%d is too many", 3);
    return FSM_CONTINUE;
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour walking = {.run = go_east};
    fsm_builder_add_state(builder, &(fsm_state_def){"walk", .behaviour = &walking});
    fsm_builder_add_state(builder, &(fsm_state_def){"rest"});
    fsm_builder_add_transition(
        builder, &(fsm_transition_def){"walk", "rest", .when.in_state_for = FSM_SECONDS(1)});
    fsm_builder_set_initial(builder, "walk");
}

static bot_def walker = {"walker", .build = build};
static bot_error error;

static bot_client *start(const bot_stand_in *stand_in)
{
    bot_client *client = NULL;
    walker.stand_in = stand_in;
    bot_client_create(&walker, NULL, &client, &error);
    return client;
}

static void observe(bot_client *client, fsm_time time)
{
    static const bot_level level = {"void", .run_speed = 320};
    bot_observation now = {
        .time = time, .level = &level, .features = BOT_FEATURE_BODY, .self.alive = true};
    ck_assert_int_eq(bot_client_observe(client, &now, NULL), BOT_OK);
}

FSM_TEST(a_stand_in_plays_its_state_with_its_own_data)
{
    static const fsm_behaviour told = {"told", sizeof(bot_vec), .run = go_as_told};
    bot_client *client = start(&(bot_stand_in){"walk", &told, &(bot_vec){0, 1, 0}});
    observe(client, 0);
    const bot_command *command = bot_client_decide(client);
    ck_assert(command->move.x == 0 && command->move.y == 1);
    bot_client_destroy(client);
}

FSM_TEST(a_stand_in_for_no_state_is_refused)
{
    ck_assert_ptr_null(start(&(bot_stand_in){"wolk"}));
    ck_assert_ptr_nonnull(strstr(error.message, "\"wolk\""));
}

FSM_TEST(orders_given_after_thinking_end_with_the_state)
{
    bot_client *client = start(&(bot_stand_in){"walk"});
    const fsm_state_id walk = {1};
    observe(client, 0);
    ck_assert(bot_client_think(client, walk));
    bot_fire(bot_client_agent(client), true);
    ck_assert(bot_client_decide(client)->fire);
    observe(client, FSM_MS(50));
    ck_assert(bot_client_decide(client)->fire);
    observe(client, FSM_SECONDS(1));
    ck_assert(!bot_client_think(client, walk));
    ck_assert(!bot_client_decide(client)->fire);
    bot_client_destroy(client);
}

FSM_TEST(a_bot_that_gives_up_fails_with_its_words)
{
    static const fsm_behaviour despairing = {.run = despair};
    bot_client *client = start(&(bot_stand_in){"walk", &despairing});
    observe(client, 0);
    bot_client_decide(client);
    ck_assert_int_ne(bot_client_check(client, &error), BOT_OK);
    ck_assert_ptr_nonnull(strstr(error.message, "3 is too many"));
    bot_client_destroy(client);
}
