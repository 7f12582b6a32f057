// Keeping watch: standing by our flag's base, and looking round.
#include "ctf.h"

#define NEAR_THE_BASE 120.0F
#define LOOK 2000.0F
#define GLANCE FSM_MS(500)
#define WATCH FSM_SECONDS(6)

struct watch {
    bot_vec focus;
    fsm_time turn_at;
};

/// The more open of two directions drawn by lot, so that it seldom stares at a wall.
static bot_vec choose_focus(bot_agent *me)
{
    bot_ray rays[2];
    for (int i = 0; i < 2; i++) {
        rays[i] =
            bot_cast_ray(me, bot_angles_direction((bot_angles){bot_random(me, 0, 360)}), LOOK);
    }
    return rays[rays[1].distance > rays[0].distance].point;
}

static fsm_outcome stand_watch(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    struct watch *watch = data;
    bot_vec base = bot_own_flag(me)->base;
    const bot_player *enemy = choose_enemy(me);
    if (bot_distance_to(me, base) > NEAR_THE_BASE) {
        return bot_go_to(me, base) == BOT_NAV_MOVING ? FSM_CONTINUE : FSM_FAILED;
    }
    if (!enemy || !enemy->visible ||
        !bot_strafe(me, enemy->position, bot_distance_to(me, enemy->position))) {
        bot_halt(me);
    }
    if (tick->now >= watch->turn_at) {
        *watch = (struct watch){choose_focus(me), tick->now + GLANCE};
    }
    // An order from here comes before that of the parent, which aims.
    if (enemy && enemy->visible) {
        bot_shoot_at(me, enemy);
    } else {
        bot_face(me, watch->focus);
        bot_fire(me, false);
    }
    return tick->in_state < WATCH ? FSM_CONTINUE : FSM_DONE;
}

const fsm_behaviour keep_watch = {"keep watch", sizeof(struct watch), .run = stand_watch};
