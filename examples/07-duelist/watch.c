// Where the duelist looks, and how it shoots.
#include "duelist.h"

#define ALARM FSM_MS(600) // for which it looks to where a hit came from
#define WATCH 2.0F        // seconds for which it looks out for an enemy that it saw or heard
#define NEAREST 250.0F    // it picks weapons for no less, since a change costs more than it gains
#define FARTHEST 400.0F   // nor for more, while the enemy is out of sight
#define AT_HAND 120.0F    // a corner so near swings past too fast to watch
#define STEADINESS 0.75F  // how much of its course an enemy keeps, over a reaction and a flight
#define WIDE_SPLASH 50.0F
#define POINT_BLANK 110.0F
#define STURDY 70
#define HURT 40

bool has_news(const bot_agent *me, float seconds, bot_whereabouts *enemy)
{
    return bot_locate_enemy(me, enemy) && seconds_since(me, enemy->time) < seconds;
}

/// The toolbox holds any shot that might burst near the bot. A sturdy one can afford some of them.
static bool is_worth_the_splash(const bot_agent *me, const bot_player *enemy)
{
    bot_vec aim = bot_aim_point(me, enemy, me->view->self.weapon);
    bot_vec way = bot_vec_sub(aim, me->view->self.eye);
    return bot_distance_to(me, enemy->position) < NEAREST && bot_toughness(me) > STURDY &&
           bot_angle_to(me, aim) < 20 && bot_vec_length(way) > POINT_BLANK &&
           !bot_cast_ray(me, way, 0.75F * POINT_BLANK).hit;
}

/// With an unsteady aim, a shot that falls short still bursts near, but one that goes long is lost.
static void shoot(bot_agent *me, bot_player enemy)
{
    const bot_self *self = &me->view->self;
    bool bursts = me->view->level->weapons[self->weapon].splash_radius > WIDE_SPLASH;
    enemy.velocity.x *= STEADINESS;
    enemy.velocity.y *= STEADINESS;
    if (bursts && enemy.position.z < self->eye.z) {
        bot_vec back = bot_vec_flat(bot_vec_sub(self->position, enemy.position));
        float share = duelist_of(me)->aim_short / fmaxf(bot_vec_length(back), FARTHEST);
        enemy.position = bot_vec_add(enemy.position, bot_vec_scale(back, share));
    }
    if (!bot_shoot_at(me, &enemy) && bursts) {
        bot_fire(me, is_worth_the_splash(me, &enemy));
    }
}

struct alarm {
    bot_vec point;
    fsm_time until;
};

static void note_hit(const bot_view *view, struct alarm *alarm)
{
    const bot_event *hit = bot_view_event(view, BOT_EVENT_DAMAGED);
    if (hit && hit->other.index && !bot_id_equal(hit->other, view->self.id) &&
        bot_vec_length(hit->direction) > 0) {
        alarm->point = bot_vec_add(view->self.eye, bot_vec_scale(hit->direction, FARTHEST));
        alarm->until = view->time + ALARM;
    }
}

static fsm_outcome watch(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    struct alarm *alarm = data;
    note_hit(me->view, alarm);
    if (me->view->self.health < HURT) {
        bot_use_holdable(me);
    }

    const bot_player *seen = bot_enemy_in_sight(me);
    if (seen) {
        float distance = fmaxf(bot_distance_to(me, seen->position), NEAREST);
        bot_choose_weapon(me, bot_best_weapon(me, NULL, distance));
        shoot(me, *seen);
        return FSM_CONTINUE;
    }

    bot_whereabouts enemy;
    bool is_about = has_news(me, WATCH, &enemy);
    float distance = is_about ? fminf(bot_distance_to(me, enemy.position), FARTHEST) : 0;
    bot_choose_weapon(me, bot_best_weapon(me, NULL, fmaxf(distance, NEAREST)));
    bot_fire(me, false);
    if (me->view->time < alarm->until) {
        bot_face(me, alarm->point);
    } else if (is_about) {
        bot_vec corner = bot_find_approach(me, enemy.position);
        bot_face(me, bot_distance_to(me, corner) > AT_HAND ? corner : enemy.position);
    } else {
        bot_face_ahead(me);
    }
    return FSM_CONTINUE;
}

const fsm_behaviour keep_watch = {"keep watch", sizeof(struct alarm), .run = watch};
