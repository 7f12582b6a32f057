// Orders belong to the state that gave them.
#include <botwright/bot/rig.h>

#include <string.h>

#define NORTH ((bot_vec){0, 1000, 0})
#define EAST ((bot_vec){1000, 0, 0})

static void charge(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    bot_go_to(me, *(bot_vec *)data);
    bot_face(me, *(bot_vec *)data);
    bot_fire(me, true);
}

static bool is_ordered_back(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    return me->view->self.armour > 0;
}

static const fsm_behaviour charger = {"charge", sizeof(bot_vec), .init = charge};
static const fsm_condition ordered_back = {"ordered back", is_ordered_back};

static bot_rig *rig_state(fsm_behaviour behaviour, const void *data)
{
    return bot_rig_create_with(&(bot_rig_options){.state = &behaviour, .data = data});
}

FSM_TEST(an_order_stands_until_its_state_is_cleaned_up)
{
    bot_rig *rig = rig_state(charger, &EAST);
    bot_rig_run(rig, FSM_SECONDS(1));
    bot_assert_going_to(rig, EAST);
    ck_assert(rig->orders.firing);
    ck_assert_float_eq_tol(rig->self.position.x, 320, 1);

    bot_rig_interrupt(rig);
    bot_rig_step(rig);
    ck_assert(!rig->orders.going && !rig->orders.facing && !rig->orders.firing);
    ck_assert_float_eq(rig->self.velocity.x, 0);
    bot_rig_destroy(rig);
}

FSM_TEST(an_order_given_in_cleanup_ends_with_it_too)
{
    bot_rig *rig = rig_state((fsm_behaviour){"late", sizeof(bot_vec), .cleanup = charge}, &EAST);
    bot_rig_interrupt(rig);
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_hooks(rig), "late.cleanup");
    ck_assert(!rig->orders.going && !rig->orders.firing);
    bot_rig_destroy(rig);
}

static void build_nested(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){"outer", .initial = "inner",
                                                    .behaviour = &charger, .data = &EAST});
    fsm_builder_add_state(
        builder, &(fsm_state_def){"inner", "outer", .behaviour = &charger, .data = &NORTH});
    fsm_builder_add_state(builder, &(fsm_state_def){"quiet", "outer"});
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"inner", "quiet", {.test = &ordered_back}});
    fsm_builder_set_initial(builder, "outer");
}

FSM_TEST(the_innermost_order_wins_and_the_outer_one_returns_after_it)
{
    static const bot_def nested = {"nested", .build = build_nested};
    bot_rig *rig = bot_rig_create(&nested, NULL);
    bot_rig_step(rig);
    bot_assert_going_to(rig, NORTH);
    rig->self.armour = 1;
    bot_rig_step(rig);
    bot_assert_going_to(rig, EAST);
    ck_assert_float_gt(rig->self.velocity.x, 300);
    bot_rig_destroy(rig);
}

FSM_TEST(the_bot_turns_no_faster_than_its_limit)
{
    bot_rig *rig = rig_state(charger, &(bot_vec){0, -1e5F, 26});
    bot_rig_step(rig);
    ck_assert_float_eq_tol(rig->self.facing.yaw, -36, 0.01);
    bot_rig_run(rig, FSM_SECONDS(0.1));
    ck_assert_float_eq_tol(rig->self.facing.yaw, -90, 0.01);
    bot_rig_destroy(rig);
}

FSM_TEST(orders_to_nowhere_do_no_harm)
{
    bot_rig *rig = rig_state(charger, &(bot_vec){NAN, INFINITY, 0});
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_int_eq(rig->orders.nav, BOT_NAV_FAILED);
    ck_assert(rig->self.position.x == 0 && rig->self.facing.yaw == 0);
    bot_rig_destroy(rig);
}

static void greet(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_jump(tick->context);
    bot_choose_weapon(tick->context, 2);
    bot_say(tick->context, "hello %d", 1);
    bot_say(tick->context, "two\nlines");
}

FSM_TEST(jumps_happen_once_and_lines_go_out_one_a_tick)
{
    bot_rig *rig = rig_state((fsm_behaviour){.init = greet}, NULL);
    bot_rig_step(rig);
    ck_assert(rig->orders.jumping);
    ck_assert_str_eq(rig->orders.saying, "hello 1");
    bot_rig_step(rig);
    ck_assert(!rig->orders.jumping);
    ck_assert_str_eq(rig->orders.saying, "two?lines");
    bot_rig_step(rig);
    ck_assert_ptr_null(rig->orders.saying);
    bot_rig_destroy(rig);
}

FSM_TEST(a_chosen_weapon_is_taken_up_once_the_bot_has_it)
{
    bot_rig *rig = rig_state((fsm_behaviour){.init = greet}, NULL);
    bot_rig_step(rig);
    ck_assert_int_eq(rig->self.weapon, 1);
    rig->self.has_weapon[2] = true;
    bot_rig_step(rig);
    ck_assert_int_eq(rig->self.weapon, 2);
    bot_rig_destroy(rig);
}

static void build_with_newcomer(fsm_builder *builder, const void *context)
{
    fsm_builder_add_state(builder, &(fsm_state_def){"newcomer"});
    build_nested(builder, context);
}

FSM_TEST(states_that_carry_on_through_a_reload_keep_their_orders)
{
    static const bot_def nested = {"nested", .build = build_nested};
    bot_client *client;
    fsm_machine *edited;
    fsm_builder *builder = fsm_builder_create(NULL);
    build_with_newcomer(builder, NULL);
    fsm_builder_finish(builder, &edited, NULL);
    bot_client_create(&nested, NULL, &client, NULL);
    bot_client_observe(client,
                       &(bot_observation){.level = &(bot_level){"void"}, .self.alive = true}, NULL);
    bot_client_decide(client);
    ck_assert_int_eq(bot_client_reload(client, edited, NULL), BOT_OK);
    ck_assert_ptr_eq(fsm_exec_machine(bot_client_agent(client)->exec), edited);
    ck_assert_float_eq(bot_orders_in_force(bot_client_agent(client)).goal.y, NORTH.y);
    bot_client_destroy(client);
    fsm_machine_release(edited);
    fsm_builder_destroy(builder);
}

/// It watches the east while no enemy is in sight. With any armour, it then hands the gun back.
static fsm_outcome lurk(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    if (!bot_enemy_in_sight(me)) {
        bot_face(me, EAST);
    } else if (me->view->self.armour) {
        bot_withdraw(me, BOT_ORDER_FACE);
    }
    return FSM_CONTINUE;
}

static void build_lurker(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour lurking = {"lurk", .run = lurk};
    fsm_builder_add_state(
        builder, &(fsm_state_def){"gun", .initial = "lurk", .behaviour = &bot_shoot_state});
    fsm_builder_add_state(builder, &(fsm_state_def){"lurk", "gun", .behaviour = &lurking});
    fsm_builder_set_initial(builder, "gun");
}

static const char *owner_of(const bot_rig *rig, bot_order_kind kind)
{
    fsm_state_id owner = bot_order_owner(rig->me, kind);
    return owner.index ? fsm_machine_state_name(fsm_exec_machine(rig->me->exec), owner) : "";
}

FSM_TEST(a_parent_holds_fire_while_its_child_faces_elsewhere_and_fires_once_that_is_withdrawn)
{
    static const bot_def lurker = {"lurker", .build = build_lurker};
    bot_rig *rig = bot_rig_create(&lurker, NULL);
    bot_rig_step(rig);
    bot_rig_add_player(rig, "Ada", (bot_vec){400, 300, 0});
    for (int i = 0; i < 20; i++) {
        bot_rig_step(rig);
        ck_assert(!rig->command.fire && !rig->orders.firing);
    }
    ck_assert_str_eq(owner_of(rig, BOT_ORDER_FACE), "lurk");
    rig->self.armour = 1;
    bot_rig_run(rig, FSM_SECONDS(0.5));
    ck_assert_str_eq(owner_of(rig, BOT_ORDER_FACE), "gun");
    ck_assert_str_eq(owner_of(rig, BOT_ORDER_GAIT), "");
    ck_assert_float_eq_tol(rig->self.facing.yaw, 36.9, 0.1);
    ck_assert(rig->command.fire);
    bot_rig_destroy(rig);
}

static void order_all(const fsm_tick *tick, void *data)
{
    charge(tick, data);
    bot_choose_weapon(tick->context, 1);
    bot_set_gait(tick->context, BOT_GAIT_WALK);
}

/// The score counts the kinds, from 1.
static fsm_outcome withdraw_one(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    bot_withdraw(me, (bot_order_kind)(me->view->self.score - 1));
    return FSM_CONTINUE;
}

FSM_TEST(withdrawing_ends_just_that_kind_of_order)
{
    bot_rig *rig = rig_state(
        (fsm_behaviour){"all", sizeof(bot_vec), .init = order_all, .run = withdraw_one}, &EAST);
    for (; rig->self.score <= BOT_ORDER_KINDS; rig->self.score++) {
        bot_rig_step(rig);
        bot_orders orders = rig->orders;
        const bool stands[] = {orders.going, orders.facing, orders.firing, orders.weapon,
                               orders.gait};
        for (int kind = 0; kind < BOT_ORDER_KINDS; kind++) {
            ck_assert_int_eq(stands[kind], kind >= rig->self.score);
        }
        ck_assert_int_eq(rig->self.velocity.x > 0, orders.going);
    }
    bot_rig_destroy(rig);
}

static void show_off(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_fire_secondary(tick->context, true);
    bot_dodge_jump(tick->context, (bot_vec){0, -5, 3});
}

FSM_TEST(secondary_fire_stands_and_a_dodge_is_for_one_tick)
{
    bot_rig *rig = rig_state((fsm_behaviour){"show off", .init = show_off}, NULL);
    bot_rig_step(rig);
    ck_assert(rig->command.fire && rig->command.secondary && rig->command.dodge.y == -1);
    bot_rig_step(rig);
    ck_assert(rig->command.secondary && rig->command.dodge.y == 0);
    bot_rig_destroy(rig);
}

static void creep(const fsm_tick *tick, void *data)
{
    bot_go_to(tick->context, NORTH);
    bot_aim(tick->context, (bot_vec){100, 100, 26});
    bot_set_gait(tick->context, *(bot_gait *)data);
}

FSM_TEST(a_quiet_gait_is_not_taken_for_being_caught_and_does_not_spoil_the_aim)
{
    for (bot_gait gait = BOT_GAIT_WALK; gait <= BOT_GAIT_CROUCH; gait++) {
        bot_rig *rig = rig_state((fsm_behaviour){"creep", sizeof gait, .init = creep}, &gait);
        rig->level->run_speed = 300;
        for (int i = 0; i < 60; i++) {
            bot_rig_step(rig);
            bot_vec at = rig->self.position;
            float yaw = bot_angles_along((bot_vec){100, 100 - at.y, 0}).yaw;
            ck_assert(!rig->command.jump && at.x == 0 && rig->orders.nav == BOT_NAV_MOVING);
            ck_assert(i < 2 || fabsf(rig->self.facing.yaw - yaw) < 0.1);
        }
        bot_rig_destroy(rig);
    }
}
