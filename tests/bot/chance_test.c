// Random numbers that a condition draws.
#include <botwright/bot/rig.h>

static bool is_heads(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_unit_agent *me = tick->context;
    return bot_random(me->commander, 0, 1) < 0.5F;
}

static const fsm_condition heads = {"heads", is_heads};

static void build_idler(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){"idle"});
    fsm_builder_set_initial(builder, "idle");
}

static void build_tosser(fsm_builder *builder, const void *context)
{
    build_idler(builder, context);
    fsm_builder_add_state(builder, &(fsm_state_def){"first"});
    fsm_builder_add_state(builder, &(fsm_state_def){"second"});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"idle", "first", {.test = &heads}});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"idle", "second", {.test = &heads}});
}

FSM_TEST(each_unit_and_each_transition_gets_numbers_of_its_own)
{
    static const bot_unit_def tossers = {.build = build_tosser};
    static const bot_def chief = {"chief", .build = build_idler, .units = &tossers};
    bot_rig *rig = bot_rig_create(&chief, NULL);
    const bot_unit *units[BOT_RIG_CAPACITY];
    for (int i = 0; i < BOT_RIG_CAPACITY; i++) {
        units[i] = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0});
    }
    bot_rig_run(rig, FSM_SECONDS(2));
    int firsts = 0, seconds = 0;
    for (int i = 0; i < BOT_RIG_CAPACITY; i++) {
        firsts += *bot_rig_unit_states(rig, units[i]) == 'f';
        seconds += *bot_rig_unit_states(rig, units[i]) == 's';
    }
    ck_assert_int_eq(firsts + seconds, BOT_RIG_CAPACITY);
    ck_assert(seconds >= 10 && firsts > seconds); // a third, and two thirds
    bot_rig_destroy(rig);
}
