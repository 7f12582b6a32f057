// The ready states. First those that walk: go to, collect and follow.
#include "bot/client/agent.h"
#include "bot/player_size.h"

#include <botwright/bot/ready.h>

#define SECOND_THOUGHTS FSM_SECONDS(1)
#define AFTER_A_VISIT FSM_SECONDS(10)
#define AFTER_A_FAILURE FSM_SECONDS(30)
#define USUAL_DISTANCE 150.0F

static fsm_outcome outcome_of(bot_nav nav)
{
    return nav == BOT_NAV_ARRIVED                          ? FSM_DONE
           : nav == BOT_NAV_FAILED || nav == BOT_NAV_STUCK ? FSM_FAILED
                                                           : FSM_CONTINUE;
}

static fsm_outcome go_to(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    bot_destination *destination = data;
    return destination->find && !destination->find(me, &destination->point)
               ? FSM_FAILED
               : outcome_of(bot_go_to(me, destination->point));
}

static const fsm_field destination_fields[] = {
    FSM_FIELD(bot_destination, point.x, FSM_FIELD_FLOAT),
    FSM_FIELD(bot_destination, point.y, FSM_FIELD_FLOAT),
    FSM_FIELD(bot_destination, point.z, FSM_FIELD_FLOAT),
    {0},
};

const fsm_behaviour bot_go_to_state = {"go to", sizeof(bot_destination), .run = go_to,
                                       .fields = destination_fields};

static const bot_item *choose_item(const bot_agent *me, const bot_errand *errand)
{
    return bot_best_item(me, errand->kinds, errand->seconds > 0 ? errand->seconds : INFINITY);
}

/// Whether the bot would have to wait too long for an item, if it went there now.
static bool is_long_in_coming(const bot_agent *me, const bot_item *item)
{
    float due_in = bot_item_due_in(me, item);
    float travel = travel_seconds_within(me, item->position, due_in - BOT_LONGEST_WAIT);
    return due_in > travel + 2 * BOT_LONGEST_WAIT;
}

static fsm_outcome collect(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    bot_errand *errand = data;
    const bot_item *item = bot_view_item(me->view, errand->item);
    if (errand->item.index && (!item || is_long_in_coming(me, item))) {
        return FSM_DONE;
    }
    if (!item || (tick->now - errand->chosen_at >= SECOND_THOUGHTS && me->view->self.on_ground)) {
        if (!(item = choose_item(me, errand))) {
            return FSM_FAILED;
        }
        errand->item = item->id;
        errand->chosen_at = tick->now;
    }
    float due_in = bot_item_due_in(me, item);
    fsm_outcome outcome = outcome_of(bot_go_to(me, item->position));
    if (outcome == FSM_DONE && due_in > 0 && due_in <= 2 * BOT_LONGEST_WAIT) {
        return FSM_CONTINUE;
    }
    if (outcome != FSM_CONTINUE) {
        bot_avoid(me, item->id, outcome == FSM_DONE ? AFTER_A_VISIT : AFTER_A_FAILURE);
    }
    return outcome;
}

static const fsm_field errand_fields[] = {
    FSM_FIELD(bot_errand, kinds, FSM_FIELD_INT),
    FSM_FIELD(bot_errand, seconds, FSM_FIELD_FLOAT),
    {0},
};

const fsm_behaviour bot_collect_state = {"collect", sizeof(bot_errand), .run = collect,
                                         .fields = errand_fields};

static fsm_outcome follow(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    const bot_pursuit *pursuit = data;
    const bot_player *leader = (pursuit->choose ? pursuit->choose : bot_nearest_friend)(me);
    if (!leader) {
        return FSM_FAILED;
    }
    float distance = pursuit->distance > 0 ? pursuit->distance : USUAL_DISTANCE;
    if (leader->visible && bot_distance_to(me, leader->position) < distance) {
        bot_halt(me);
        return FSM_CONTINUE;
    }
    return outcome_of(bot_go_to(me, leader->position)) == FSM_CONTINUE ? FSM_CONTINUE : FSM_FAILED;
}

static const fsm_field pursuit_fields[] = {FSM_FIELD(bot_pursuit, distance, FSM_FIELD_FLOAT), {0}};

const fsm_behaviour bot_follow_state = {"follow", sizeof(bot_pursuit), .run = follow,
                                        .fields = pursuit_fields};

// The ready states that fight: shoot, attack and retreat.

#define ALARM FSM_MS(600)      // for which it looks to where a hit came from
#define JUST_SEEN FSM_MS(1000) // for which it keeps its aim on an enemy that has gone
#define COLD_TRAIL FSM_SECONDS(10)
#define USUAL_RANGE 400.0F  // to be ready for, while nobody is in sight
#define OUT_OF_RANGE 300.0F // this far beyond its range, it takes a route rather than strafe
#define NEAR_HEALTH 6.0F    // seconds
#define NEAR_COVER 2.5F

static const bot_player *choose_enemy(const bot_agent *me, const bot_gunnery *gunnery)
{
    return (gunnery->choose ? gunnery->choose : bot_nearest_enemy)(me);
}

/// A hit that the game gives no direction for is taken to have come from behind.
static void note_hit(const bot_view *view, bot_gunnery *gunnery)
{
    const bot_event *hit = bot_view_event(view, BOT_EVENT_DAMAGED);
    if (!hit || bot_id_equal(hit->other, view->self.id)) {
        return;
    }
    bool has_direction = bot_vec_length(hit->direction) > 0;
    if (has_direction ? hit->other.index : view->time >= gunnery->alarmed_until) {
        gunnery->alarm = has_direction
                             ? hit->direction
                             : bot_angles_direction((bot_angles){view->self.facing.yaw + 180});
        gunnery->alarmed_until = view->time + ALARM;
    }
}

static void work_the_gun(bot_agent *me, bot_gunnery *gunnery, const bot_player *enemy)
{
    const bot_view *view = me->view;
    bool is_near = enemy && (enemy->visible || view->time - enemy->seen_at < JUST_SEEN);
    float distance = is_near ? bot_distance_to(me, enemy->position) : USUAL_RANGE;
    bot_choose_weapon(me, bot_best_weapon(me, gunnery->preferences, distance));
    note_hit(view, gunnery);
    if (enemy && enemy->visible) {
        gunnery->alarmed_until = 0;
        bot_shoot_at(me, enemy);
        return;
    }
    bot_fire(me, false);
    if (view->time < gunnery->alarmed_until) {
        bot_face(me, advanced(view->self.eye, gunnery->alarm, USUAL_RANGE));
    } else if (is_near) {
        bot_face(me, bot_aim_point(me, enemy, 0));
    } else {
        bot_face_ahead(me);
    }
}

static fsm_outcome shoot(const fsm_tick *tick, void *data)
{
    work_the_gun(tick->context, data, choose_enemy(tick->context, data));
    return FSM_CONTINUE;
}

const fsm_behaviour bot_shoot_state = {"shoot", sizeof(bot_gunnery), .run = shoot};

static void duel(bot_agent *me, const bot_player *enemy)
{
    float range = bot_fighting_range(me);
    bool is_far = range == 0 || bot_distance_to(me, enemy->position) > range + OUT_OF_RANGE;
    if (bot_dodge(me) || (is_far && bot_go_to(me, enemy->position) == BOT_NAV_MOVING)) {
        return;
    }
    if (!bot_strafe(me, enemy->position, range) &&
        bot_go_to(me, enemy->position) == BOT_NAV_FAILED) {
        bot_halt(me);
    }
}

static fsm_outcome attack(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    const bot_player *enemy = choose_enemy(me, data);
    if (!enemy) {
        return FSM_DONE;
    }
    work_the_gun(me, data, enemy);
    if (enemy->visible) {
        bot_avoid(me, enemy->id, 0);
        duel(me, enemy);
    } else if (bot_go_to(me, enemy->position) != BOT_NAV_MOVING) {
        bot_avoid(me, enemy->id, COLD_TRAIL);
    }
    return FSM_CONTINUE;
}

const fsm_behaviour bot_attack_state = {"attack", sizeof(bot_gunnery), .run = attack};

static bool choose_refuge(const bot_agent *me, bot_gunnery *gunnery, const bot_player *enemy)
{
    const bot_item *health = bot_best_item(me, BOT_ITEMS(BOT_ITEM_HEALTH), NEAR_HEALTH);
    if (!health && enemy && !bot_is_covered(me, me->view->self.position, enemy->position) &&
        bot_find_cover(me, enemy->position, NEAR_COVER, &gunnery->refuge)) {
        return true;
    }
    health = health ? health : bot_nearest_item(me, BOT_ITEMS(BOT_ITEM_HEALTH));
    if (health) {
        gunnery->health = health->id;
        gunnery->refuge = health->position;
    }
    return health;
}

static fsm_outcome retreat(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    bot_gunnery *gunnery = data;
    const bot_player *enemy = choose_enemy(me, gunnery);
    work_the_gun(me, gunnery, enemy);
    if (!gunnery->has_refuge && !(gunnery->has_refuge = choose_refuge(me, gunnery, enemy))) {
        return FSM_FAILED;
    }
    const bot_item *health = bot_view_item(me->view, gunnery->health);
    if (gunnery->health.index && (!health || is_long_in_coming(me, health))) {
        return FSM_DONE;
    }
    bot_nav nav = bot_go_to(me, gunnery->refuge);
    bool waits = nav == BOT_NAV_ARRIVED && health && bot_item_due_in(me, health) > 0;
    if (nav == BOT_NAV_MOVING || nav == BOT_NAV_IDLE || waits) {
        return FSM_CONTINUE;
    }
    if (health) {
        bot_avoid(me, health->id, COLD_TRAIL);
    }
    return nav == BOT_NAV_ARRIVED ? FSM_DONE : FSM_FAILED;
}

const fsm_behaviour bot_retreat_state = {"retreat", sizeof(bot_gunnery), .run = retreat};
