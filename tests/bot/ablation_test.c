// Switching transitions off by the names of their ends.
#include <botwright/bot/rig.h>

#include <stdio.h>
#include <string.h>

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const char *const ends[][2] = {
        {"a", "b"}, {"a", "long c"}, {"b", "long c"}, {FSM_ANY_STATE, "a"}};
    for (const char *const *name = FSM_NAMES("a", "b", "long c"); *name; name++) {
        fsm_builder_add_state(builder, &(fsm_state_def){*name});
    }
    fsm_builder_set_initial(builder, "a");
    for (size_t i = 0; i < 4; i++) {
        fsm_builder_add_transition(builder,
                                   &(fsm_transition_def){ends[i][0], ends[i][1], .event = "go"});
    }
}

static const bot_def bot = {"abc", .build = build};

static const char *transitions_of(bot_client *client)
{
    static char text[256];
    const fsm_machine *machine = fsm_exec_machine(bot_client_agent(client)->exec);
    *text = '\0';
    for (fsm_transition_id id = {1}; id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        fsm_transition_info info = fsm_machine_transition(machine, id);
        snprintf(text + strlen(text), 8, "%u%u ", info.from.index, info.to.index);
    }
    return text;
}

/// The transitions that are left, by the ids of their ends; or the error.
static const char *left_without(const char *const *patterns)
{
    static bot_error error;
    bot_client *client;
    if (bot_client_create(&bot, &(bot_client_options){.switched_off = patterns}, &client, &error)) {
        return error.message;
    }
    const char *text = transitions_of(client);
    bot_client_destroy(client);
    return text;
}

FSM_TEST(a_pattern_names_one_end_or_both)
{
    ck_assert_str_eq(left_without(FSM_NAMES("a->b")), "13 23 01 ");
    ck_assert_str_eq(left_without(FSM_NAMES(" a -> ")), "23 01 ");
    ck_assert_str_eq(left_without(FSM_NAMES("long c")), "12 01 ");
    ck_assert_str_eq(left_without(FSM_NAMES("-> long c", "* -> a")), "12 ");
}

FSM_TEST(a_pattern_that_fits_nothing_is_refused)
{
    ck_assert_str_eq(
        left_without(FSM_NAMES("b", "b -> a")),
        "bot \"abc\" has no transition \"b -> a\" to switch off; it has a -> b, a -> long c, "
        "b -> long c, * -> a");
    ck_assert_ptr_nonnull(strstr(left_without(FSM_NAMES("->")), "has no transition"));
}

FSM_TEST(a_reloaded_machine_loses_them_too)
{
    bot_client *whole, *ablated;
    const char *const *patterns = FSM_NAMES("b");
    bot_client_create(&bot, NULL, &whole, NULL);
    bot_client_create(&bot, &(bot_client_options){.switched_off = patterns}, &ablated, NULL);
    ck_assert_int_eq(
        bot_client_reload(ablated, fsm_exec_machine(bot_client_agent(whole)->exec), NULL), BOT_OK);
    ck_assert_str_eq(transitions_of(ablated), "13 23 01 ");
    bot_client_destroy(whole);
    bot_client_destroy(ablated);
}
