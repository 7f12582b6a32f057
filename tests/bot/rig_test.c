// The rig's world: its floor, the routes across it, and the body.
#include "base/random.h"

#include <botwright/bot/rig.h>

#define AT(...) ((bot_vec){__VA_ARGS__})

static const fsm_behaviour idle = {"idle"};

static fsm_outcome travel(const fsm_tick *tick, void *data)
{
    bot_go_to(tick->context, *(bot_vec *)data);
    return FSM_CONTINUE;
}

static bot_rig *head_for(bot_vec goal)
{
    static const fsm_behaviour go = {"go", sizeof(bot_vec), .run = travel};
    return bot_rig_create_with(&(bot_rig_options){.state = &go, .data = &goal, .has_links = true});
}

struct trip {
    float seconds, least_y, most_y;
};

/// The bot must arrive with no mishap.
static struct trip finish_trip(bot_rig *rig)
{
    struct trip trip = {0};
    do {
        bot_rig_step(rig);
        trip = (struct trip){trip.seconds + 0.05F, fminf(trip.least_y, rig->self.position.y),
                             fmaxf(trip.most_y, rig->self.position.y)};
    } while (rig->orders.nav == BOT_NAV_MOVING && !rig->me->view->event_count &&
             !rig->command.jump && trip.seconds < 60);
    ck_assert_int_eq(rig->orders.nav, BOT_NAV_ARRIVED);
    return trip;
}

FSM_TEST(open_floor_is_crossed_in_a_straight_line_near_or_far)
{
    const bot_vec goals[] = {{700, 300}, {-640, 640}, {64, 64}, {-9000, 4000}, {3000, 2900}};
    for (size_t i = 0; i < sizeof goals / sizeof *goals; i++) {
        bot_rig *rig = head_for(goals[i]);
        bot_rig_add_wall(rig, AT(400, -200, -99), AT(420, 100, 99));
        bot_rig_step(rig);
        float seconds = bot_vec_length(goals[i]) / 320;
        ck_assert_float_eq_tol(bot_travel_seconds(rig->me, goals[i]), seconds, 0.001);
        ck_assert_float_eq_tol(finish_trip(rig).seconds, seconds - 0.04, 0.03);
        ck_assert_float_lt(bot_distance(bot_vec_unit(rig->self.position), bot_vec_unit(goals[i])),
                           0.001);
        bot_rig_destroy(rig);
    }
}

FSM_TEST(a_route_takes_the_short_way_around_a_wall_that_comes_on_the_way)
{
    bot_rig *rig = head_for(AT(800));
    bot_rig_run(rig, FSM_SECONDS(0.5));
    bot_rig_add_wall(rig, AT(400, -200, -99), AT(420, 900, 99));
    bot_rig_step(rig);
    float shortest = (hypotf(225, 215) + 50 + hypotf(365, 215)) / 320;
    ck_assert_float_eq_tol(bot_travel_seconds(rig->me, AT(800)), shortest, 0.15 * shortest);
    struct trip trip = finish_trip(rig);
    ck_assert_float_eq_tol(trip.least_y, -215, 20);
    ck_assert_float_eq_tol(trip.seconds, shortest, 0.15 * shortest);
    bot_rig_destroy(rig);
}

FSM_TEST(no_route_leads_into_a_closed_room_and_none_across_lava_or_a_pit)
{
    bot_rig *rig = head_for(AT(600));
    bot_rig_add_lava(rig, AT(200, -300), AT(300, 0));
    bot_rig_add_pit(rig, AT(200, 0), AT(300, 500));
    ck_assert_float_le(finish_trip(rig).least_y, -300);
    bot_rig_add_wall(rig, AT(-500, -200, -9), AT(-490, 200, 9));
    bot_rig_add_wall(rig, AT(-200, -200, -9), AT(-190, 200, 9));
    bot_rig_add_wall(rig, AT(-500, -200, -9), AT(-190, -190, 9));
    bot_rig_add_wall(rig, AT(-500, 190, -9), AT(-190, 200, 9));
    bot_rig_step(rig);
    ck_assert_float_infinite(bot_travel_seconds(rig->me, AT(-201)));
    ck_assert_float_finite(bot_travel_seconds(rig->me, AT(-189)));
    bot_rig_destroy(rig);
}

static float draw(struct rng *rng, float low, float high)
{
    return low + (high - low) * rng_fraction(rng);
}

FSM_TEST(it_gets_through_any_scatter_of_walls_in_about_the_time_foretold)
{
    struct rng rng = {7};
    int trips = 0;
    for (int i = 0; i < 40; i++) {
        bot_vec goal = {draw(&rng, -1500, 1500), draw(&rng, -1500, 1500)};
        bot_rig *rig = head_for(goal);
        for (int wall = 0; wall < 6; wall++) {
            bot_vec at = bot_vec_scale(goal, draw(&rng, 0.3F, 1));
            bot_vec half = {draw(&rng, 1, wall % 2 ? 20 : 200), draw(&rng, 1, wall % 2 ? 200 : 20),
                            99};
            bot_rig_add_wall(rig, bot_vec_sub(at, half), bot_vec_add(at, half));
        }
        bot_rig_step(rig);
        float seconds = bot_travel_seconds(rig->me, goal);
        if (rig->orders.nav == BOT_NAV_MOVING) {
            ck_assert_float_eq_tol(finish_trip(rig).seconds, seconds, 0.2 + 0.2 * seconds);
            trips++;
        }
        bot_rig_destroy(rig);
    }
    ck_assert_int_gt(trips, 25);
}

FSM_TEST(cover_is_found_behind_a_wall_or_a_pillar_and_can_be_reached)
{
    const bot_vec walls[][2] = {{{100, 60, -99}, {140, 600, 300}},
                                {{300, 170, -99}, {350, 220, 99}}};
    for (int i = 0; i < 2; i++) {
        bot_rig *rig = head_for(AT(0));
        bot_vec threat = {900, (float)i * 195}, place;
        bot_rig_step(rig);
        ck_assert(!bot_find_cover(rig->me, threat, 10, &place));
        bot_rig_add_wall(rig, walls[i][0], walls[i][1]);
        bot_rig_step(rig);
        ck_assert(bot_find_cover(rig->me, threat, 1, &place));
        ck_assert(bot_is_covered(rig->me, place, threat));
        *(bot_vec *)bot_rig_data(rig) = place;
        ck_assert_float_lt(finish_trip(rig).seconds, 1);
        bot_rig_destroy(rig);
    }
}

FSM_TEST(a_closed_link_is_left_out_until_it_opens)
{
    bot_rig *rig = head_for(AT(600));
    rig->pinned = true;
    bot_rig_step(rig);
    const bot_link *link = bot_route_link(rig->me, 1);
    ck_assert(link && bot_link_is_open(rig->me, link));
    bot_close_link(rig->me, link, FSM_MS(200));
    bot_rig_step(rig);
    ck_assert(!bot_link_is_open(rig->me, link) && bot_route_link(rig->me, 1) != link);
    bot_rig_run(rig, FSM_MS(200));
    ck_assert_ptr_eq(bot_route_link(rig->me, 1), link);
    bot_close_link_kind(rig->me, BOT_LINK_WALK, true);
    bot_rig_add_wall(rig, AT(-99, 500, -9), AT(99, 510, 9));
    bot_rig_step(rig);
    ck_assert(!bot_route_link(rig->me, 0) && !bot_link_is_open(rig->me, rig->level->links));
    bot_rig_destroy(rig);
}

FSM_TEST(a_cost_counts_in_travel_times_and_turns_a_route_once_it_outweighs_the_detour)
{
    bot_rig *rig = head_for(AT(640));
    bot_rig_add_wall(rig, AT(300, 40, -99), AT(340, 400, 99));
    bot_rig_add_wall(rig, AT(300, -5000, -99), AT(340, -40, 99));
    rig->pinned = true;
    bot_rig_step(rig);
    bot_add_danger(rig->me, AT(320), 100, 0.3F);
    ck_assert_float_eq_tol(bot_travel_seconds(rig->me, AT(640)), 2.3, 0.15);
    bot_clear_costs(rig->me);
    ck_assert_float_eq(bot_travel_seconds(rig->me, AT(640)), 2);
    bot_add_danger(rig->me, AT(320), 100, 10);
    rig->pinned = false;
    ck_assert_float_gt(finish_trip(rig).most_y, 400);
    bot_rig_destroy(rig);
}

FSM_TEST(danger_on_open_floor_is_skirted)
{
    bot_rig *rig = head_for(AT(1000));
    bot_rig_step(rig);
    bot_add_danger(rig->me, AT(500), 200, 10);
    struct trip trip = finish_trip(rig);
    ck_assert_float_gt(trip.most_y - trip.least_y, 150);
    bot_rig_destroy(rig);
}

static fsm_outcome charge(const fsm_tick *tick, void *data)
{
    bot_move(tick->context, AT(1));
    bot_set_gait(tick->context, *(bot_gait *)data);
    return FSM_CONTINUE;
}

static const fsm_behaviour charging = {"charge", sizeof(bot_gait), .run = charge};

FSM_TEST(the_body_keeps_to_its_gait)
{
    for (bot_gait gait = BOT_GAIT_RUN; gait <= BOT_GAIT_CROUCH; gait++) {
        bot_rig *rig = bot_rig_create_with(&(bot_rig_options){.state = &charging, .data = &gait});
        bot_rig_run(rig, FSM_SECONDS(1));
        ck_assert_float_eq(rig->self.position.x, 320 >> gait);
        ck_assert(rig->command.walk == (gait == BOT_GAIT_WALK));
        ck_assert(rig->self.crouching == (gait == BOT_GAIT_CROUCH));
        bot_rig_destroy(rig);
    }
}

FSM_TEST(it_bumps_into_a_wall_twice_a_second)
{
    bot_rig *rig = bot_rig_create(NULL, &charging);
    bot_rig_add_wall(rig, AT(32, -99, -99), AT(40, 99, 99));
    int bumps = 0;
    for (int i = 0; i < 41; i++) {
        bot_rig_step(rig);
        const bot_event *bump = bot_view_event(rig->me->view, BOT_EVENT_BUMPED);
        bumps += bump && bump->direction.x == 1 && !bump->other.index;
    }
    ck_assert_int_eq(bumps, 4);
    bot_rig_destroy(rig);
}

static void use(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_use_holdable(tick->context);
}

FSM_TEST(a_used_holdable_goes_and_powerups_run_out)
{
    bot_rig *rig = bot_rig_create(NULL, &(fsm_behaviour){"use", .init = use});
    strcpy(rig->self.holdable, "medkit");
    rig->self.powerups[BOT_POWERUP_SPEED] = FSM_MS(120);
    bot_rig_step(rig);
    ck_assert(rig->command.use && !*rig->self.holdable);
    ck_assert_int_eq(rig->self.powerups[BOT_POWERUP_SPEED], FSM_MS(70));
    bot_rig_run(rig, FSM_MS(100));
    ck_assert(!rig->command.use && !rig->self.powerups[BOT_POWERUP_SPEED]);
    bot_rig_destroy(rig);
}

FSM_TEST(the_scoreboard_and_the_features_are_the_tests_to_set)
{
    bot_rig *rig = bot_rig_create(NULL, &idle);
    bot_rig_set_score(rig, bot_rig_add_player(rig, "Ada", AT(-99)), 7);
    rig->team_scores[BOT_TEAM_BLUE] = 3;
    rig->features &= ~(unsigned)BOT_FEATURE_DODGING;
    bot_rig_step(rig);
    const bot_view *view = rig->me->view;
    ck_assert(view->scores[1].score == 7 && view->team_scores[BOT_TEAM_BLUE] == 3);
    ck_assert(view->features & BOT_FEATURE_HEARING && !(view->features & BOT_FEATURE_DODGING));
    bot_rig_destroy(rig);
}

FSM_TEST(a_links_cost_replaces_the_one_before)
{
    bot_rig *rig = head_for(AT(640));
    rig->pinned = true;
    bot_rig_step(rig);
    const bot_link *link = bot_route_link(rig->me, 1);
    bot_set_link_cost(rig->me, link, 5);
    bot_rig_step(rig);
    ck_assert(bot_link_is_open(rig->me, link) && bot_route_link(rig->me, 1) != link);
    bot_set_link_cost(rig->me, link, NAN);
    bot_rig_step(rig);
    ck_assert_ptr_eq(bot_route_link(rig->me, 1), link);
    bot_rig_destroy(rig);
}

static fsm_outcome count_ticks(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_measure(tick->context, "ticks", 1);
    bot_log(tick->context, BOT_LOG_WARNING, "counted");
    return FSM_CONTINUE;
}

static void keep_level(const bot_log_line *line, void *user)
{
    *(const char **)user = bot_log_level_name(line->level);
}

FSM_TEST(measures_and_the_log_can_be_read)
{
    const char *level = "";
    bot_rig *rig = bot_rig_create_with(
        &(bot_rig_options){.state = &(fsm_behaviour){"count", .run = count_ticks},
                           .client = {.log = keep_level, .user = (void *)&level}});
    bot_rig_run(rig, FSM_SECONDS(1));
    size_t count;
    const bot_total *totals = bot_measures(rig->me, &count);
    ck_assert(count == 1 && totals->value == 20);
    ck_assert_str_eq(level, "warning");
    bot_rig_destroy(rig);
}
