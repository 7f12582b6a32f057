// The loop, against a scripted connector.
#include <botwright/bot/rig.h>

#include <stdio.h>
#include <string.h>

struct diary {
    float zeal;
    int inits, cleanups, senses;
    fsm_time elapsed;
};

static void note_init(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    ((struct diary *)me->context)->inits++;
    ((struct diary *)me->context)->elapsed = tick->elapsed;
    bot_log(me, BOT_LOG_DEBUG, "unwanted");
    bot_log(me, BOT_LOG_WARNING, "init at %g", fsm_time_seconds(tick->now));
}

static void note_cleanup(const fsm_tick *tick, void *data)
{
    (void)data;
    const bot_agent *me = tick->context;
    ((struct diary *)me->context)->cleanups++;
}

static void note_sense(bot_agent *me)
{
    ((struct diary *)me->context)->senses++;
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour noting = {.init = note_init, .cleanup = note_cleanup};
    fsm_builder_add_state(builder, &(fsm_state_def){"live", .behaviour = &noting});
    fsm_builder_set_initial(builder, "live");
}

static bot_def diarist = {
    .name = "diarist",
    .context_size = sizeof(struct diary),
    .params = (const bot_param[]){{BOT_FIELD(struct diary, zeal), 0.5F, .max = 1}, {0}},
    .build = build,
    .sense = note_sense,
};

static struct game {
    bot_level level;
    bot_observation next;
    bot_status status;
    int commands, lines;
} game = {.level = {"void"},
          .next = {.level = &game.level, .features = BOT_FEATURE_BODY, .self.alive = true}};

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    (void)user;
    game.next.time += FSM_MS(100);
    *observation = game.next;
    return game.status ? bot_fail(error, game.status, "the server is gone") : BOT_OK;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    (void)user, (void)error;
    game.lines += command->say != NULL;
    game.commands++;
    return BOT_OK;
}

static const bot_connector scripted = {"a script", sense, act};
static bot_client *client;
static bot_error error;

static struct diary *start(bot_client_options options)
{
    ck_assert_int_eq(bot_client_create(&diarist, &options, &client, &error), BOT_OK);
    return bot_client_agent(client)->context;
}

static const bot_view *tick(void)
{
    ck_assert_int_eq(bot_client_tick(client, &scripted, &error), BOT_OK);
    return bot_client_agent(client)->view;
}

FSM_TEST(death_resets_the_machine_and_respawning_starts_it)
{
    const struct diary *diary = start((bot_client_options){0});
    tick();
    game.next.self.alive = false;
    tick();
    tick();
    ck_assert(diary->inits == 1 && diary->cleanups == 1 && diary->senses == 3);
    game.next.self.alive = true;
    tick();
    ck_assert(diary->inits == 2 && diary->cleanups == 1 && game.commands == 4);
    ck_assert_int_eq(diary->elapsed, FSM_MS(100));
}

FSM_TEST(a_bot_that_handles_death_steps_on)
{
    diarist.handles_death = true;
    const struct diary *diary = start((bot_client_options){0});
    tick();
    game.next.self.alive = false;
    tick();
    ck_assert_int_eq(diary->cleanups, 0);
    ck_assert_int_eq(fsm_exec_now(bot_client_agent(client)->exec), FSM_MS(200));
}

FSM_TEST(a_new_round_resets_the_machine_and_the_memory)
{
    const struct diary *diary = start((bot_client_options){0});
    game.next.players = &(bot_player){.id = {7}, .position = {100, 0, 0}};
    game.next.player_count = 1;
    ck_assert_uint_eq(tick()->player_count, 1);
    game.next.player_count = 0;
    game.next.round++;
    ck_assert_uint_eq(tick()->player_count, 0);
    ck_assert(diary->inits == 2 && diary->cleanups == 1);
}

FSM_TEST(a_failing_server_leaves_every_state_cleaned_up)
{
    const struct diary *diary = start((bot_client_options){0});
    tick();
    game.status = BOT_ERROR_CLOSED;
    ck_assert_int_eq(bot_client_play(client, &scripted, 0, &error), BOT_ERROR_CLOSED);
    ck_assert_str_eq(error.message, "the server is gone");
    ck_assert(diary->cleanups == 1 && bot_client_is_done(client));
}

FSM_TEST(a_step_that_fails_ends_the_game_with_its_cause)
{
    start((bot_client_options){0});
    tick();
    tick();
    game.next.time -= FSM_MS(150);
    ck_assert_int_eq(bot_client_play(client, &scripted, FSM_SECONDS(1), &error), BOT_ERROR_MACHINE);
    ck_assert_str_eq(
        error.message,
        "the machine failed at 0.15 s, in \"live\": the game's time has run backwards");
}

FSM_TEST(play_ends_at_the_given_time_or_with_the_game)
{
    start((bot_client_options){0});
    ck_assert_int_eq(bot_client_play(client, &scripted, FSM_SECONDS(1), &error), BOT_OK);
    ck_assert(game.commands == 10 && !bot_client_is_done(client));
    game.next.over = true;
    ck_assert_int_eq(bot_client_play(client, &scripted, 0, &error), BOT_OK);
    ck_assert(game.commands == 10 && bot_client_is_done(client));
}

FSM_TEST(a_game_that_lacks_what_the_bot_needs_is_refused_at_the_start)
{
    diarist.needs = BOT_FEATURE_CHAT | BOT_FEATURE_FLAGS;
    game.next.features |= BOT_FEATURE_CHAT;
    const struct diary *diary = start((bot_client_options){0});
    ck_assert_int_eq(bot_client_tick(client, &scripted, &error), BOT_ERROR_UNSUPPORTED);
    ck_assert_str_eq(
        error.message,
        "bot \"diarist\" needs flags to capture, which this game on \"void\" does not have");
    ck_assert_int_eq(diary->inits, 0);
}

FSM_TEST(a_carried_flag_is_located_only_by_sight)
{
    start((bot_client_options){0});
    bot_flag flag = {BOT_TEAM_RED, BOT_FLAG_CARRIED, .located = true, .position = {-500, 0, 0},
                     .carrier = {9}};
    game.next.flags = &flag;
    game.next.flag_count = 1;
    ck_assert(!tick()->flags->located && !tick()->flags->carrier.index);
    flag.position.x = 500;
    ck_assert(tick()->flags->visible);
    flag.position.x = -700;
    ck_assert(!tick()->flags->visible && tick()->flags->position.x == 500);
}

FSM_TEST(only_projectiles_in_sight_are_known)
{
    start((bot_client_options){0});
    game.next.projectiles = (bot_projectile[]){{{1}, .position.x = -90}, {{2}, .position.x = 90}};
    game.next.projectile_count = 2;
    ck_assert(tick()->projectile_count == 1 && tick()->projectiles->id.index == 2);
}

FSM_TEST(parameters_have_defaults_and_ranges)
{
    ck_assert_float_eq(start((bot_client_options){0})->zeal, 0.5);
    bot_client_destroy(client);
    bot_setting setting = {"zeal", 1};
    bot_client_options options = {.settings = &setting, .setting_count = 1};
    ck_assert_float_eq(start(options)->zeal, 1);
    bot_client_destroy(client);

    setting.value = NAN;
    ck_assert_int_eq(bot_client_create(&diarist, &options, &client, &error), BOT_ERROR_ARGUMENT);
    ck_assert_str_eq(error.message,
                     "parameter \"zeal\" of bot \"diarist\" must be from 0 to 1, not nan");
    setting.name = "zest";
    ck_assert_int_eq(bot_client_create(&diarist, &options, &client, &error), BOT_ERROR_ARGUMENT);
    ck_assert_str_eq(error.message, "bot \"diarist\" has no parameter \"zest\"; it has zeal");
}

static void keep_line(const bot_log_line *line, void *user)
{
    size_t used = strlen(user);
    snprintf((char *)user + used, 100 - used, "%s %s: %s;", bot_log_level_name(line->level),
             line->state, line->text);
}

FSM_TEST(the_log_keeps_to_its_level_and_names_the_state)
{
    char lines[100] = "";
    start((bot_client_options){.log = keep_line, .user = lines});
    tick();
    ck_assert_str_eq(lines, "warning live: init at 0.1;");
}

static float first_random(uint64_t seed)
{
    start((bot_client_options){.seed = seed});
    float number = bot_random(bot_client_agent(client), 2, 3);
    bot_client_destroy(client);
    ck_assert(number >= 2 && number < 3);
    return number;
}

FSM_TEST(random_numbers_follow_the_seed)
{
    float first = first_random(1);
    ck_assert_float_eq(first_random(1), first);
    ck_assert_float_ne(first_random(2), first);
}

static void keep_event(const fsm_tick *tick, void *user)
{
    snprintf(user, 200, "%s", tick->event->data);
}

static void build_listener(fsm_builder *builder, const void *context)
{
    build(builder, context);
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"live", .event = "chat", .action = keep_event,
                                                     .user = error.message});
}

FSM_TEST(game_events_arrive_as_machine_events_with_their_data)
{
    diarist.build = build_listener;
    start((bot_client_options){0});
    game.next.events = &(bot_event){BOT_EVENT_CHAT, {3, 1}, .name = "Ada", .text = "a \"b\" \\"};
    game.next.event_count = 1;
    tick();
    ck_assert_str_eq(error.message, "{\"other\":{\"index\":3,\"generation\":1},\"amount\":0,"
                                    "\"name\":\"Ada\",\"text\":\"a \\\"b\\\" \\\\\"}");
}

static void say_goodbye(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_say(tick->context, "gg");
    bot_say(tick->context, "bye");
}

static void build_leaver(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder,
                          &(fsm_state_def){"leave", .kind = FSM_STATE_FINAL,
                                           .behaviour = &(fsm_behaviour){.init = say_goodbye}});
    fsm_builder_set_initial(builder, "leave");
}

FSM_TEST(a_finished_machine_ends_the_run_once_its_last_words_are_out)
{
    diarist.build = build_leaver;
    start((bot_client_options){0});
    ck_assert_int_eq(bot_client_play(client, &scripted, 0, &error), BOT_OK);
    ck_assert(game.commands == 2 && game.lines == 2);
}
