// The ready states that walk: go to, collect and follow.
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

const fsm_behaviour bot_go_to_state = {"go to", sizeof(bot_destination), .run = go_to};

static const bot_item *choose_item(const bot_agent *me, const bot_errand *errand)
{
    return bot_best_item(me, errand->kinds, errand->seconds > 0 ? errand->seconds : INFINITY);
}

static fsm_outcome collect(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    bot_errand *errand = data;
    const bot_item *item = bot_view_item(me->view, errand->item);
    if (errand->item.index &&
        (!item || bot_item_due_in(me, item) >
                      bot_travel_seconds(me, item->position) + 2 * BOT_LONGEST_WAIT)) {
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

const fsm_behaviour bot_collect_state = {"collect", sizeof(bot_errand), .run = collect};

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

const fsm_behaviour bot_follow_state = {"follow", sizeof(bot_pursuit), .run = follow};
