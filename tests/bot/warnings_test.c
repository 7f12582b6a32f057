// What the bot's log warns of.
#include <botwright/bot/rig.h>

#include <stdio.h>
#include <string.h>

struct heard {
    int count;
    char last[FSM_MESSAGE_SIZE];
};

static void hear(const bot_log_line *line, void *user)
{
    struct heard *heard = user;
    heard->count += line->level == BOT_LOG_WARNING;
    bot_text_copy(heard->last, sizeof heard->last, line->text);
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){"idle"});
    fsm_builder_set_initial(builder, "idle");
}

static void drop(bot_rig *rig, bot_id unit, int fault)
{
    bot_event event = {BOT_EVENT_ORDER_DROPPED, unit};
    snprintf(event.text, sizeof event.text, "fault %d", fault);
    bot_rig_add_event(rig, &event);
    bot_rig_step(rig);
}

FSM_TEST(each_fault_is_told_once_and_there_is_an_end_to_them)
{
    static const bot_unit_def idlers = {.build = build};
    static const bot_def chief = {"chief", .units = &idlers};
    struct heard heard = {0};
    bot_rig *rig =
        bot_rig_create_with(&(bot_rig_options){&chief, .client = {.log = hear, .user = &heard}});
    bot_id unit = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0})->id;
    for (int i = 0; i < 10; i++) {
        drop(rig, unit, i % 2);
    }
    ck_assert_int_eq(heard.count, 2);
    ck_assert_ptr_nonnull(strstr(heard.last, ": fault 1"));
    for (int i = 0; i < 100; i++) {
        drop(rig, unit, i);
        ck_assert((strstr(heard.last, "no more") != NULL) == (i >= 32));
    }
    ck_assert_int_eq(heard.count, 33);
    ck_assert_ptr_nonnull(strstr(heard.last, "no more are told"));
    bot_rig_destroy(rig);
}

static void post_again(const fsm_tick *tick, void *data)
{
    (void)data;
    fsm_exec_post(tick->exec, &(fsm_event){"again"});
}

static void build_loop(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour restless = {.init = post_again};
    fsm_builder_add_state(builder, &(fsm_state_def){"spin", .behaviour = &restless});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"spin", "spin", .event = "again"});
    fsm_builder_set_initial(builder, "spin");
}

FSM_TEST(a_machine_that_never_comes_to_rest_is_told_of_once)
{
    static const bot_def spinner = {"spinner", .build = build_loop};
    struct heard heard = {0};
    bot_rig *rig =
        bot_rig_create_with(&(bot_rig_options){&spinner, .client = {.log = hear, .user = &heard}});
    bot_rig_run(rig, 2 * BOT_RIG_TICK);
    ck_assert_int_eq(heard.count, 1);
    ck_assert_ptr_nonnull(strstr(heard.last, "without coming to rest, in \"spin\""));
    bot_rig_destroy(rig);
}
