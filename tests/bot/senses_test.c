// What the bot sees, and what it remembers.
#include <botwright/bot/rig.h>

static const fsm_behaviour idle = {"idle"};

static bot_vec at_angle(float yaw)
{
    return bot_vec_scale(bot_angles_direction((bot_angles){yaw, 0}), 1000);
}

FSM_TEST(the_view_cone_is_120_degrees_wide)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_player *inside = bot_rig_add_player(rig, "inside", at_angle(-59));
    bot_rig_add_player(rig, "outside", at_angle(61));
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->me->view->player_count, 1);
    ck_assert(bot_view_player(rig->me->view, inside->id)->visible);
    bot_rig_destroy(rig);
}

FSM_TEST(a_head_above_a_wall_gives_a_player_away)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_player *player = bot_rig_add_player(rig, "Ada", (bot_vec){300, 0, -10});
    bot_rig_add_wall(rig, (bot_vec){280, -99, -99}, (bot_vec){290, 99, 20});
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->me->view->player_count, 0);
    player->position.z = 0;
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->me->view->player_count, 1);
    bot_rig_destroy(rig);
}

FSM_TEST(a_player_out_of_sight_is_remembered_as_last_seen_for_ten_seconds)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_player *player = bot_rig_add_player(rig, "Ada", at_angle(0));
    bot_rig_step(rig);
    player->position = at_angle(180);
    bot_rig_run(rig, FSM_SECONDS(10));
    const bot_player *known = bot_view_player(rig->me->view, player->id);
    ck_assert(!known->visible && known->position.x == 1000 && known->seen_at == BOT_RIG_TICK);
    ck_assert_ptr_null(bot_view_nearest_player(rig->me->view));
    bot_rig_step(rig);
    ck_assert_ptr_null(bot_view_player(rig->me->view, player->id));
    bot_rig_destroy(rig);
}

FSM_TEST(a_player_who_leaves_or_is_killed_by_the_bot_is_forgotten)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_player *leaver = bot_rig_add_player(rig, "Ada", at_angle(0));
    bot_player *victim = bot_rig_add_player(rig, "Bo", at_angle(10));
    bot_rig_step(rig);
    bot_rig_remove(rig, leaver->id);
    victim->position = at_angle(180);
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_KILLED, victim->id});
    bot_rig_step(rig);
    ck_assert_ptr_nonnull(bot_view_event(rig->me->view, BOT_EVENT_KILLED));
    ck_assert_uint_eq(rig->me->view->player_count, 0);
    bot_rig_step(rig);
    ck_assert_ptr_null(bot_view_event(rig->me->view, BOT_EVENT_KILLED));
    bot_rig_destroy(rig);
}

FSM_TEST(an_item_is_known_to_be_gone_only_once_its_place_is_seen)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_id id = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, at_angle(180))->id;
    bot_rig_remove(rig, id);
    bot_rig_step(rig);
    ck_assert(bot_view_item(rig->me->view, id)->available);
    rig->self.facing.yaw = 180;
    bot_rig_step(rig);
    ck_assert(!bot_view_item(rig->me->view, id)->available);

    rig->self.facing.yaw = 0;
    bot_rig_run(rig, FSM_SECONDS(29.9));
    ck_assert(!bot_view_item(rig->me->view, id)->available);
    bot_rig_run(rig, FSM_SECONDS(0.1));
    ck_assert(bot_view_item(rig->me->view, id)->available);
    bot_rig_destroy(rig);
}

/// Adds an item behind the bot, which is to appear between 30 and 60 s.
static bot_item *add_late_item(bot_rig *rig)
{
    bot_item *item = bot_rig_add_item(rig, BOT_ITEM_POWERUP, at_angle(180));
    item->respawn = FSM_SECONDS(120);
    item->first_from = FSM_SECONDS(30);
    item->first_until = FSM_SECONDS(60);
    return item;
}

FSM_TEST(a_late_item_is_expected_until_its_last_moment)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    const bot_view *view = rig->me->view;
    bot_rig_remove(rig, add_late_item(rig)->id);
    bot_rig_step(rig);
    ck_assert(!view->items->available && view->items->back_at == FSM_SECONDS(45));
    bot_rig_run(rig, FSM_SECONDS(45));
    ck_assert(view->items->available);
    rig->self.facing.yaw = 180;
    for (bot_rig_step(rig); view->time < FSM_SECONDS(60); bot_rig_step(rig)) {
        ck_assert(!view->items->available);
        ck_assert_int_eq(view->items->back_at, (view->time + FSM_SECONDS(60)) / 2);
    }
    ck_assert_int_eq(view->items->back_at, FSM_SECONDS(180));
    bot_rig_destroy(rig);
}

FSM_TEST(a_late_item_that_has_been_seen_takes_its_respawn_time_to_return)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_id id = add_late_item(rig)->id;
    bot_rig_run(rig, FSM_SECONDS(35));
    rig->self.facing.yaw = 180;
    bot_rig_step(rig);
    ck_assert(rig->me->view->items->available);
    bot_rig_remove(rig, id);
    bot_rig_step(rig);
    ck_assert_int_eq(rig->me->view->items->back_at, rig->me->view->time + FSM_SECONDS(120));
    bot_rig_destroy(rig);
}

FSM_TEST(a_dropped_item_that_is_seen_to_be_gone_is_forgotten)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_item *dropped = bot_rig_add_item(rig, BOT_ITEM_WEAPON, at_angle(0));
    dropped->respawn = 0;
    bot_rig_step(rig);
    ck_assert(bot_view_item(rig->me->view, dropped->id)->visible);
    bot_rig_remove(rig, dropped->id);
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->me->view->item_count, 0);
    bot_rig_destroy(rig);
}

FSM_TEST(a_goal_is_avoided_for_as_long_as_asked)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_rig_step(rig);
    for (uint32_t i = 1; i <= 256 + 1; i++) {
        bot_avoid(rig->me, (bot_id){i}, FSM_SECONDS(i));
    }
    ck_assert(!bot_is_avoided(rig->me, (bot_id){1}) && bot_is_avoided(rig->me, (bot_id){257}));
    ck_assert(!bot_is_avoided(rig->me, (bot_id){2, .generation = 1}));
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert(!bot_is_avoided(rig->me, (bot_id){2}) && bot_is_avoided(rig->me, (bot_id){3}));
    bot_avoid(rig->me, (bot_id){3}, 0);
    ck_assert(!bot_is_avoided(rig->me, (bot_id){3}));
    bot_rig_destroy(rig);
}

FSM_TEST(text_is_made_safe_and_cut_between_characters)
{
    char copy[8];
    bot_text_copy(copy, sizeof copy, "a\033\xff\xc2\x9b\xc3\xa9\xc3\xa9");
    ck_assert_str_eq(copy, "a???\xc3\xa9");
}

FSM_TEST(what_a_test_changes_is_sensed)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    const bot_view *view = rig->me->view;
    bot_item *health = bot_rig_add_item(rig, BOT_ITEM_HEALTH, at_angle(0));
    bot_flag *flag = bot_rig_add_flag(rig, BOT_TEAM_BLUE, at_angle(10));
    bot_id rocket = bot_rig_add_projectile(rig, at_angle(20), at_angle(200))->id;
    bot_rig_step(rig);
    ck_assert(!bot_view_can_take(view, view->items) && view->projectile_count == 1);
    health->limit = 200;
    flag->state = BOT_FLAG_DROPPED;
    bot_rig_remove(rig, rocket);
    bot_rig_step(rig);
    ck_assert(bot_view_can_take(view, view->items) && view->projectile_count == 0);
    ck_assert(view->flags->state == BOT_FLAG_DROPPED && view->flags->visible);
    health->available = false;
    bot_rig_step(rig);
    ck_assert(!view->items->available);
    bot_rig_destroy(rig);
}

static bool is_bored(const fsm_tick *tick, const void *user)
{
    (void)user;
    return tick->in_state > FSM_SECONDS(1);
}

FSM_TEST(a_condition_asked_alone_is_told_the_time_in_state)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    ck_assert(!bot_rig_holds(rig, &(fsm_condition){"bored", is_bored}));
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert(bot_rig_holds(rig, &(fsm_condition){"bored", is_bored}));
    bot_rig_destroy(rig);
}

FSM_TEST(it_knows_whose_a_projectile_is_only_if_it_saw_it_leave)
{
    bot_rig *rig = bot_rig_create(NULL, &(fsm_behaviour){"idle"});
    bot_player *ada = bot_rig_add_player(rig, "Ada", (bot_vec){900, 0, 0});
    bot_projectile *seen = bot_rig_add_projectile(rig, (bot_vec){850, 0, 0}, (bot_vec){-900, 0, 0});
    bot_projectile *stray = bot_rig_add_projectile(rig, (bot_vec){400, 0, 0}, seen->velocity);
    bot_projectile *own = bot_rig_add_projectile(rig, stray->position, (bot_vec){900, 0, 0});
    seen->owner = stray->owner = ada->id;
    own->owner = rig->self.id;
    bot_rig_step(rig);
    seen->position.x = 300;
    ada->position.x = -900;
    bot_rig_step(rig);
    const bot_view *view = rig->me->view;
    ck_assert_uint_eq(view->projectiles[0].owner.index, ada->id.index);
    ck_assert_uint_eq(view->projectiles[1].owner.index, 0);
    ck_assert_uint_eq(view->projectiles[2].owner.index, rig->self.id.index);

    // A game may give its projectiles no ids, or give that of a spent one to another.
    bot_id spent = seen->id;
    seen->id = (bot_id){0};
    bot_rig_step(rig);
    ck_assert_uint_eq(view->projectiles[0].owner.index, 0);
    seen->id = spent;
    bot_rig_step(rig);
    ck_assert_uint_eq(view->projectiles[0].owner.index, 0);
    bot_rig_destroy(rig);
}

FSM_TEST(it_sees_who_crouches_and_what_powerups_show)
{
    bot_rig *rig = bot_rig_create(NULL, &(fsm_behaviour){"idle"});
    bot_player *ada = bot_rig_add_player(rig, "Ada", (bot_vec){900, 0, 0});
    ada->crouching = ada->has_powerup[BOT_POWERUP_DAMAGE] = true;
    bot_rig_step(rig);
    *ada = (bot_player){ada->id, .position = {-900, 0, 0}};
    bot_rig_step(rig);
    const bot_player *known = bot_view_player(rig->me->view, ada->id);
    ck_assert(!known->visible && known->crouching && known->has_powerup[BOT_POWERUP_DAMAGE]);
    bot_rig_destroy(rig);
}
