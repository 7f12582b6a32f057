// The duelist's legs, when it fights and when it lies in wait.
#include "duelist.h"

#define WAYS 12
#define STRIDE 64.0F
#define HABIT 0.1F       // the merit of keeping its course,
#define PERIL 0.03F      // the cost of each point of damage that a way may bring,
#define OFF_RANGE 0.003F // and of each unit by which it ends off its range
#define FAR 150.0F       // beyond its range by this much, it takes a route
#define GRAB 1.0F        // seconds that it will turn aside for health or armour
#define WORTH_A_GRAB 25
#define JUST_GONE 0.3F     // seconds after which it goes after an enemy that it has lost
#define NEAR_ROUTE 2.5F    // seconds to an enemy that is just round the corner,
#define NEAR_CORNER 350.0F // and the distance to that corner

bool sidestep(bot_agent *me, bot_vec enemy)
{
    struct duelist *own = duelist_of(me);
    bot_vec chosen = {0};
    float most = -INFINITY;
    for (int i = 0; i < WAYS; i++) {
        bot_vec way = bot_angles_direction((bot_angles){360.0F / WAYS * (float)i});
        bot_vec place = bot_vec_add(me->view->self.position, bot_vec_scale(way, STRIDE));
        float merit = HABIT * bot_vec_dot(way, own->last_step) - PERIL * bot_peril(me, way) -
                      OFF_RANGE * fabsf(bot_distance(place, enemy) - own->range);
        if (merit > most && bot_can_walk(me, way, STRIDE)) {
            most = merit;
            chosen = way;
        }
    }
    own->last_step = chosen;
    if (isfinite(most)) {
        bot_move(me, chosen);
    }
    return isfinite(most);
}

static bool grab_supplies(bot_agent *me)
{
    const bot_item *item = choose_item(me, GRAB);
    return item && item->available && item->amount >= WORTH_A_GRAB &&
           (item->kind == BOT_ITEM_HEALTH || item->kind == BOT_ITEM_ARMOUR) &&
           bot_go_to(me, item->position) == BOT_NAV_MOVING;
}

static fsm_outcome close_in(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const bot_player *enemy = bot_nearest_enemy(me);
    if (!enemy) {
        return FSM_DONE;
    }
    if (grab_supplies(me)) {
        return FSM_CONTINUE;
    }
    if (!enemy->visible && seconds_since(me, enemy->seen_at) > JUST_GONE) {
        return bot_go_to(me, enemy->position) == BOT_NAV_MOVING ? FSM_CONTINUE : FSM_DONE;
    }
    bool is_far = bot_distance_to(me, enemy->position) > duelist_of(me)->range + FAR;
    if (is_far && bot_peril(me, me->view->self.velocity) < BEARABLE &&
        bot_go_to(me, enemy->position) == BOT_NAV_MOVING) {
        return FSM_CONTINUE;
    }
    if (!sidestep(me, enemy->position) && bot_go_to(me, enemy->position) == BOT_NAV_FAILED) {
        bot_halt(me);
    }
    return FSM_CONTINUE;
}

const fsm_behaviour fight = {"fight", .run = close_in};

static bool is_heard_near(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    bot_whereabouts enemy;
    return has_news(me, 1, &enemy) && enemy.uncertainty > 0 &&
           bot_travel_seconds(me, enemy.position) < NEAR_ROUTE &&
           bot_distance_to(me, bot_find_approach(me, enemy.position)) < NEAR_CORNER;
}

const fsm_condition hears_enemy_coming = {"hearing an enemy round the corner", is_heard_near};

/// Standing makes no sound, and the parent state already aims at the corner.
static fsm_outcome lie_in_wait(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    bot_halt(me);
    return fsm_time_seconds(tick->in_state) < duelist_of(me)->patience ? FSM_CONTINUE : FSM_DONE;
}

const fsm_behaviour ambush = {"ambush", .run = lie_in_wait};
