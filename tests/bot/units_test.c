// Units: their executors, their orders, and the fog of war.
#include <botwright/bot/rig.h>

#include <string.h>

#define ORIGIN ((bot_vec){0})

static const bot_vec post = {100, 0, 0};
static const bot_vec cover = {-100, 0, 0};

struct log {
    int inits, cleanups;
    float last_health;
    fsm_time now, elapsed;
};

static void take_post(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_unit_agent *me = tick->context;
    struct log *log = me->commander->context;
    log->inits++;
    log->now = tick->now;
    log->elapsed = tick->elapsed;
    bot_unit_advance(me, post);
}

static void note_cleanup(const fsm_tick *tick, void *data)
{
    (void)data;
    const bot_unit_agent *me = tick->context;
    struct log *log = me->commander->context;
    log->cleanups++;
    log->last_health = me->unit->health;
}

static fsm_outcome take_cover(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_unit_agent *me = tick->context;
    bot_log(me->commander, BOT_LOG_INFO, "ouch");
    bot_unit_walk(me, cover);
    return tick->in_state < FSM_SECONDS(1) ? FSM_CONTINUE : FSM_DONE;
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour duty = {.init = take_post, .cleanup = note_cleanup};
    static const fsm_behaviour hide = {.run = take_cover};
    fsm_builder_add_state(builder, &(fsm_state_def){"duty", .behaviour = &duty, .initial = "calm"});
    fsm_builder_add_state(builder, &(fsm_state_def){"calm", "duty"});
    fsm_builder_add_state(builder, &(fsm_state_def){"hide", "duty", .behaviour = &hide});
    fsm_builder_add_state(builder, &(fsm_state_def){"retired"});
    fsm_builder_set_initial(builder, "duty");
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"calm", "hide", .event = "unit_damaged"});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"hide", "calm", .kind = FSM_NORMAL});
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"duty", "retired", .event = "unit_promoted"});
}

static bot_unit_def sentries = {.build = build};
static bot_def captain = {"captain", sizeof(struct log), .units = &sentries};

static void befall(bot_rig *rig, const bot_unit *unit, bot_event_kind kind)
{
    bot_rig_add_event(rig, &(bot_event){.kind = kind, .other = unit->id});
}

static void expect_command(const bot_rig *rig, bot_task task, bot_vec point)
{
    ck_assert_uint_eq(rig->command_count, 1);
    ck_assert_int_eq(rig->commands[0].task, task);
    ck_assert_float_eq(bot_distance(rig->commands[0].point, point), 0);
}

FSM_TEST(executors_come_and_go_with_own_mobile_units)
{
    bot_rig *rig = bot_rig_create(&captain, NULL);
    const struct log *log = rig->me->context;
    bot_unit *first = bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    bot_unit *convert = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, ORIGIN);
    bot_unit *last = bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN)->kind = BOT_UNIT_BUILDING;
    first->health = 7;
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert(log->inits == 2 && log->cleanups == 0 && !bot_find_unit(rig->me, convert->id));

    bot_rig_remove(rig, first->id);
    convert->side = BOT_SIDE_OWN;
    bot_rig_step(rig);
    ck_assert(log->inits == 3 && log->cleanups == 1 && log->last_health == 7);
    ck_assert(log->now == rig->me->view->time && log->elapsed == BOT_RIG_TICK);
    size_t count;
    bot_unit_agent *const *units = bot_units(rig->me, &count);
    ck_assert(count == 2 && bot_id_equal(units[0]->unit->id, convert->id));

    last->side = BOT_SIDE_NEUTRAL;
    convert->id.generation++;
    bot_rig_step(rig);
    ck_assert(log->inits == 4 && log->cleanups == 3);
    bot_rig_destroy(rig);
}

FSM_TEST(orders_end_with_their_states_and_only_changes_are_sent)
{
    bot_rig *rig = bot_rig_create(&captain, NULL);
    bot_unit *unit = bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    bot_rig_step(rig);
    expect_command(rig, BOT_TASK_ADVANCE, post);

    befall(rig, unit, BOT_EVENT_UNIT_DAMAGED);
    bot_rig_step(rig);
    expect_command(rig, BOT_TASK_WALK, cover);
    for (int i = 0; i < 20; i++) {
        bot_rig_step(rig);
        ck_assert_uint_eq(rig->command_count, 0);
    }
    bot_rig_step(rig);
    expect_command(rig, BOT_TASK_ADVANCE, post);

    befall(rig, unit, BOT_EVENT_UNIT_PROMOTED);
    bot_rig_step(rig);
    expect_command(rig, BOT_TASK_STOP, ORIGIN);
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->command_count, 0);
    bot_rig_destroy(rig);
}

static bot_log_line last_line;

static void keep_line(const bot_log_line *line, void *user)
{
    (void)user;
    last_line = *line;
}

FSM_TEST(an_event_reaches_only_its_unit_whose_log_lines_name_it)
{
    bot_rig *rig = bot_rig_create_with(&(bot_rig_options){&captain, .client.log = keep_line});
    bot_unit *safe = bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    bot_unit *hit = bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    befall(rig, hit, BOT_EVENT_UNIT_DAMAGED);
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_unit_states(rig, safe), "duty calm");
    ck_assert_str_eq(bot_rig_unit_states(rig, hit), "duty hide");
    ck_assert(bot_id_equal(last_line.unit, hit->id));
    ck_assert_str_eq(last_line.state, "hide");
    bot_rig_destroy(rig);
}

static void train_twice(bot_unit_agent *me)
{
    bot_unit_train(me, "archer", 3);
    bot_unit_train(me, "archer", 3);
}

static bool is_building(const bot_unit *unit)
{
    return unit->kind == BOT_UNIT_BUILDING;
}

FSM_TEST(every_order_to_train_is_sent)
{
    sentries.commands = is_building;
    sentries.sense = train_twice;
    bot_rig *rig = bot_rig_create(&captain, NULL);
    bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    bot_unit *barracks = bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    barracks->kind = BOT_UNIT_BUILDING;
    bot_rig_run(rig, 2 * BOT_RIG_TICK);
    ck_assert_uint_eq(rig->command_count, 2);
    ck_assert(rig->commands[1].task == BOT_TASK_TRAIN && rig->commands[1].count == 3);
    ck_assert(bot_id_equal(rig->commands[1].unit, barracks->id));
    bot_rig_destroy(rig);
}

static void attack_third(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_unit_attack(tick->context, (bot_id){3});
}

FSM_TEST(an_order_is_sent_again_when_its_target_comes_out_of_the_fog)
{
    bot_rig *rig = bot_rig_create_unit(NULL, &(fsm_behaviour){"hunt", .init = attack_third});
    bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    bot_unit *prey = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, post);
    bot_rig_run(rig, 2 * BOT_RIG_TICK);
    ck_assert_uint_eq(rig->command_count, 0);
    ck_assert_str_eq(bot_rig_hooks(rig), "hunt.init");
    prey->position.x = 50;
    bot_rig_step(rig);
    expect_command(rig, BOT_TASK_ATTACK, ORIGIN);
    bot_rig_interrupt(rig);
    bot_rig_step(rig);
    expect_command(rig, BOT_TASK_STOP, ORIGIN);
    bot_rig_destroy(rig);
}

FSM_TEST(the_fog_hides_units_and_what_happens_to_them)
{
    bot_rig *rig = bot_rig_create(&captain, NULL);
    const bot_view *view = rig->me->view;
    bot_rig_add_unit(rig, BOT_SIDE_ALLY, ORIGIN);
    bot_unit *near = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){80, 0, 0});
    bot_unit *far = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){60, 60, 0});
    bot_rig_add_unit(rig, BOT_SIDE_ENEMY, ORIGIN)->holder = near->id;
    befall(rig, far, BOT_EVENT_UNIT_DAMAGED);
    bot_rig_step(rig);
    ck_assert(view->unit_count == 2 && view->event_count == 0 && !bot_view_unit(view, far->id));
    ck_assert(bot_id_equal(bot_view_nearest_unit(view, BOT_SIDE_ENEMY, ORIGIN)->id, near->id));
    ck_assert(bot_view_can_see(view, near->position) && !bot_view_can_see(view, far->position));

    bot_rig_remove(rig, near->id);
    bot_rig_remove(rig, far->id);
    befall(rig, far, BOT_EVENT_UNIT_DIED);
    befall(rig, near, BOT_EVENT_UNIT_DIED);
    bot_rig_step(rig);
    ck_assert(view->event_count == 1 && bot_id_equal(view->events[0].other, near->id));
    ck_assert_int_eq(view->events[0].side, BOT_SIDE_ENEMY);
    bot_rig_destroy(rig);
}

// Without the rig

#define ARMY 2000

static bot_unit army[ARMY];
static const bot_level field = {"field", BOT_MODE_STRATEGY, .max = {1000, 1000, 0}};
static bot_observation seen = {.level = &field, .features = BOT_FEATURE_UNITS, .units = army};
static bot_error error;

static bot_client *start(const bot_def *bot, bot_client_options options)
{
    bot_client *client;
    ck_assert_msg(!bot_client_create(bot, &options, &client, &error), "%s", error.message);
    return client;
}

static void scatter(bot_agent *rng, size_t count, float own_share)
{
    for (uint32_t i = 0; i < count; i++) {
        army[i] = (bot_unit){
            .id = {i + 1},
            .kind = BOT_UNIT_MOBILE,
            .side = bot_random(rng, 0, 1) < own_share ? BOT_SIDE_OWN : BOT_SIDE_ENEMY,
            .position = {bot_random(rng, -50, 1050), bot_random(rng, -50, 1050), 0},
            .sight = bot_random(rng, 0, 80),
        };
    }
    seen.unit_count = count;
}

FSM_TEST(the_fog_agrees_with_asking_every_unit)
{
    bot_client *client = start(&captain, (bot_client_options){.seed = 1});
    bot_agent *me = bot_client_agent(client);
    for (size_t count = 0; count <= ARMY; count += 1 + count / 2) {
        scatter(me, count, 0.2F);
        ck_assert_int_eq(bot_client_observe(client, &seen, &error), BOT_OK);
        size_t wrong = 0;
        for (size_t i = 0; i < count; i++) {
            wrong += !bot_view_unit(me->view, army[i].id) ==
                     bot_view_can_see(me->view, army[i].position);
        }
        ck_assert_uint_eq(wrong, 0);
    }
    bot_client_destroy(client);
}

static void count_joined(bot_unit_agent *unit, void *user)
{
    (void)unit;
    ((int *)user)[0]++;
}

static void count_left(bot_unit_agent *unit, void *user)
{
    ck_assert_uint_eq(fsm_exec_next_active(unit->exec, (fsm_state_id){0}).index, 0);
    ((int *)user)[1]++;
}

FSM_TEST(a_new_round_and_a_stop_end_every_executor)
{
    int told[2] = {0};
    bot_client *client = start(
        &captain,
        (bot_client_options){.unit_joined = count_joined, .unit_left = count_left, .user = told});
    const struct log *log = bot_client_agent(client)->context;
    scatter(bot_client_agent(client), 5, 1);
    for (seen.round = 0; seen.round < 2; seen.round++) {
        ck_assert_int_eq(bot_client_observe(client, &seen, &error), BOT_OK);
        ck_assert_uint_eq(bot_client_decide(client)->unit_count, 5);
        ck_assert(fsm_exec_is_active(bot_client_agent(client)->exec, (fsm_state_id){1}));
    }
    ck_assert(told[0] == 10 && told[1] == 5 && log->cleanups == 5);
    bot_client_stop(client);
    ck_assert_int_eq(bot_client_observe(client, &seen, &error), BOT_OK);
    ck_assert(told[0] == 10 && told[1] == 10 && log->cleanups == 10);
    bot_client_destroy(client);
}

static void expect_refusal(const bot_def *bot, bot_status status, const char *words)
{
    bot_client *client = start(bot, (bot_client_options){0});
    ck_assert_int_eq(bot_client_observe(client, &seen, &error), status);
    ck_assert_msg(strstr(error.message, words), "%s", error.message);
    bot_client_destroy(client);
}

FSM_TEST(a_bot_in_the_wrong_kind_of_game_is_refused)
{
    expect_refusal(&(bot_def){"loner", .build = build, .needs = BOT_FEATURE_ROUTES},
                   BOT_ERROR_UNSUPPORTED, "needs a body");
    seen.features = BOT_FEATURE_BODY;
    expect_refusal(&captain, BOT_ERROR_UNSUPPORTED, "needs units to command");
}

FSM_TEST(units_out_of_order_are_refused)
{
    army[0].id.index = army[1].id.index = 4;
    seen.unit_count = 2;
    expect_refusal(&captain, BOT_ERROR_PROTOCOL, "unit 4 out of order");
}

FSM_TEST(units_without_a_machine_are_refused)
{
    bot_client *client;
    sentries.build = NULL;
    ck_assert_int_eq(bot_client_create(&captain, NULL, &client, &error), BOT_ERROR_MACHINE);
    ck_assert_str_eq(error.message,
                     "a unit of bot \"captain\" has neither a build function nor a machine file");
}

static fsm_outcome give_each_order(const fsm_tick *tick, void *data)
{
    static void (*const orders[])(bot_unit_agent *, bot_id) = {bot_unit_gather, bot_unit_repair,
                                                               bot_unit_garrison};
    bot_unit_agent *me = tick->context;
    int *given = data;
    if (*given < 3) {
        orders[*given](me, me->commander->view->units[1].id);
    } else {
        bot_unit_stop(me);
    }
    ++*given;
    return FSM_CONTINUE;
}

static bool is_busy(const fsm_tick *tick, const void *user)
{
    (void)user;
    return bot_unit_order(tick->context).task != BOT_TASK_STOP;
}

FSM_TEST(each_order_with_a_target_reaches_the_game_as_its_task)
{
    static const bot_task tasks[] = {BOT_TASK_GATHER, BOT_TASK_REPAIR, BOT_TASK_GARRISON,
                                     BOT_TASK_STOP};
    static const fsm_behaviour worker = {"worker", sizeof(int), .run = give_each_order};
    bot_rig *rig = bot_rig_create_unit(&captain, &worker);
    const bot_unit *unit = bot_rig_add_unit(rig, BOT_SIDE_OWN, ORIGIN);
    const bot_unit *target = bot_rig_add_unit(rig, BOT_SIDE_NEUTRAL, ORIGIN);
    for (int i = 0; i < 4; i++) {
        bot_rig_step(rig);
        expect_command(rig, tasks[i], ORIGIN);
        ck_assert_int_eq(bot_id_equal(rig->commands[0].target, target->id), i < 3);
        ck_assert_int_eq(bot_rig_unit_holds(rig, unit, &(fsm_condition){"busy", is_busy}), i < 3);
        ck_assert_int_eq(*(int *)bot_rig_data(rig), i + 1);
    }
    bot_rig_destroy(rig);
}

FSM_TEST(an_ally_that_withholds_its_sight_lifts_no_fog)
{
    static const bot_unit_def units = {.build = build};
    static const bot_def bot = {"commander", sizeof(struct log), .units = &units};
    bot_rig *rig = bot_rig_create(&bot, NULL);
    bot_unit *ally = bot_rig_add_unit(rig, BOT_SIDE_ALLY, (bot_vec){300, 0, 0});
    bot_unit *enemy = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){350, 0, 0});
    for (int withholds = 0; withholds < 2; withholds++) {
        ally->withholds_sight = withholds;
        bot_rig_step(rig);
        ck_assert_int_eq(!bot_view_unit(rig->me->view, enemy->id), withholds);
        ck_assert_int_eq(!bot_view_can_see(rig->me->view, enemy->position), withholds);
    }
    bot_rig_destroy(rig);
}
