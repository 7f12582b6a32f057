// The ready conditions, and the lists of all that is ready.
#include <botwright/bot/ready.h>

#include <stdio.h>

static bool sees_enemy(const fsm_tick *tick, const void *user)
{
    (void)user;
    return bot_enemy_in_sight(tick->context);
}

static bool knows_of_enemy(const fsm_tick *tick, const void *user)
{
    (void)user;
    return bot_nearest_enemy(tick->context);
}

static void tell_of_enemy(const fsm_tick *tick, const void *user, char *text, size_t size)
{
    (void)user;
    const bot_agent *me = tick->context;
    const bot_player *enemy = bot_nearest_enemy(me);
    if (!enemy) {
        snprintf(text, size, "none is known");
    } else if (enemy->visible) {
        snprintf(text, size, "%s is %.0f away", enemy->name, bot_distance_to(me, enemy->position));
    } else {
        snprintf(text, size, "%s was seen %.0f ms ago", enemy->name,
                 1000 * fsm_time_seconds(me->view->time - enemy->seen_at));
    }
}

static bool was_hit(const fsm_tick *tick, const void *user)
{
    (void)user;
    return bot_view_event(((const bot_agent *)tick->context)->view, BOT_EVENT_DAMAGED);
}

static bool is_armed(const fsm_tick *tick, const void *user)
{
    (void)user;
    return bot_is_armed(tick->context);
}

static bool has_flag(const fsm_tick *tick, const void *user)
{
    (void)user;
    return ((const bot_agent *)tick->context)->view->self.has_flag;
}

static bool health_is_below(const fsm_tick *tick, const void *threshold)
{
    return (float)((const bot_agent *)tick->context)->view->self.health < *(const float *)threshold;
}

static void tell_of_health(const fsm_tick *tick, const void *threshold, char *text, size_t size)
{
    snprintf(text, size, "health is %d, and low is below %.0f",
             ((const bot_agent *)tick->context)->view->self.health, *(const float *)threshold);
}

static const float usually_low = 40;

const fsm_condition bot_sees_enemy = {"seeing an enemy", sees_enemy, .explain = tell_of_enemy};
const fsm_condition bot_knows_of_enemy = {"knowing of an enemy", knows_of_enemy,
                                          .explain = tell_of_enemy};
const fsm_condition bot_was_hit = {"being hit", was_hit};
const fsm_condition bot_armed = {"being armed", is_armed};
const fsm_condition bot_has_flag = {"having the flag", has_flag};
const fsm_condition bot_low_health = {"low health", health_is_below, &usually_low, tell_of_health};

fsm_condition bot_health_below(const float *threshold)
{
    fsm_condition condition = bot_low_health;
    condition.user = threshold ? threshold : condition.user;
    return condition;
}

const fsm_behaviour *const bot_ready_states[] = {
    &bot_go_to_state,
    &bot_collect_state,
    &bot_follow_state,
    &bot_shoot_state,
    &bot_attack_state,
    &bot_retreat_state,
    NULL,
};

const fsm_condition *const bot_ready_conditions[] = {
    &bot_sees_enemy, &bot_knows_of_enemy, &bot_was_hit, &bot_armed,
    &bot_has_flag,   &bot_low_health,     NULL,
};
