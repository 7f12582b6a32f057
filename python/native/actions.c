// The two ready sets of actions. docs/python.md says what each does.
#include "learner.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define FAR_AHEAD 4096.0F
#define KEEP_AWAY 1200.0F
#define COVER_SECONDS 3.0F
#define COVER_LASTS FSM_SECONDS(1)

// Low

static const float turns[] = {-36, -12, -4, -1, 0, 1, 4, 12, 36}; // degrees a tick
static const float looks[] = {-8, -2, 0, 2, 8};

enum {
    AHEAD,
    LEFT,
    TURN,
    LOOK,
    FIRE,
    JUMP,
    LOW_PARTS
};

static const int64_t low_choices[LOW_PARTS] = {3, 3, COUNT_OF(turns), COUNT_OF(looks), 2, 2};

static void take_low(bot_agent *me, const int64_t *parts)
{
    const bot_self *self = &me->view->self;
    bot_vec ahead = bot_angles_direction((bot_angles){self->facing.yaw, 0});
    bot_vec left = {-ahead.y, ahead.x, 0};
    bot_move(me, bot_vec_add(bot_vec_scale(ahead, (float)(parts[AHEAD] - 1)),
                             bot_vec_scale(left, (float)(parts[LEFT] - 1))));
    bot_angles facing = {self->facing.yaw + turns[parts[TURN]],
                         fmaxf(-80, fminf(80, self->facing.pitch + looks[parts[LOOK]]))};
    bot_face(me, bot_vec_add(self->eye, bot_vec_scale(bot_angles_direction(facing), FAR_AHEAD)));
    bot_fire(me, parts[FIRE]);
    if (parts[JUMP]) {
        bot_jump(me);
    }
    const bot_player *enemy = bot_nearest_enemy(me);
    if (enemy) {
        bot_choose_weapon(me, bot_best_weapon(me, NULL, bot_distance_to(me, enemy->position)));
    }
}

// High. Each is false if it has nothing to do.

static bool goes_to(bot_agent *me, bot_vec point)
{
    return bot_go_to(me, point) != BOT_NAV_FAILED;
}

static bool run_state(bot_agent *me, const fsm_behaviour *state, void *data)
{
    fsm_tick tick = {me, me->exec, .now = me->view->time};
    return state->run(&tick, data) == FSM_CONTINUE;
}

static bool attack(bot_agent *me, struct turn *turn, const bot_player *enemy)
{
    return enemy && run_state(me, &bot_attack_state, &turn->gunnery);
}

static bool close_in(bot_agent *me, struct turn *turn, const bot_player *enemy)
{
    (void)turn;
    return enemy && goes_to(me, enemy->position);
}

static bool back_off(bot_agent *me, struct turn *turn, const bot_player *enemy)
{
    (void)turn;
    return enemy && bot_strafe(me, enemy->position, KEEP_AWAY);
}

static bool take_cover(bot_agent *me, struct turn *turn, const bot_player *enemy)
{
    if (enemy && me->view->time >= turn->cover_until) {
        turn->cover_until = me->view->time + COVER_LASTS;
        if (!bot_find_cover(me, enemy->position, COVER_SECONDS, &turn->cover)) {
            turn->cover = me->view->self.position;
        }
    }
    return enemy && goes_to(me, turn->cover);
}

static bool collect(bot_agent *me, struct turn *turn, const bot_player *enemy)
{
    (void)enemy;
    bool goes_on = run_state(me, &bot_collect_state, &turn->errand);
    turn->errand = goes_on ? turn->errand : (bot_errand){0};
    return goes_on;
}

static const struct high_action {
    const char *name;
    bool (*take)(bot_agent *me, struct turn *turn, const bot_player *enemy);
    bot_item_kind item; ///< To go to, if there is no function.
} high_actions[] = {
    {"stand"},
    {"attack", attack},
    {"close_in", close_in},
    {"back_off", back_off},
    {"take_cover", take_cover},
    {"collect", collect},
    {"go_to_health", .item = BOT_ITEM_HEALTH},
    {"go_to_armour", .item = BOT_ITEM_ARMOUR},
    {"go_to_weapon", .item = BOT_ITEM_WEAPON},
    {"go_to_ammo", .item = BOT_ITEM_AMMO},
};

static void take_high(bot_agent *me, struct turn *turn, const struct high_action *action)
{
    const bot_item *item = action->item ? nearest_item(me, action->item) : NULL;
    bool is_busy = action->take ? action->take(me, turn, bot_nearest_enemy(me))
                                : item && goes_to(me, item->position);
    if (!is_busy) {
        bot_halt(me);
    }
    if (!is_busy || action->take != attack) {
        run_state(me, &bot_shoot_state, &turn->gunnery);
    }
}

const char *high_action_name(size_t index)
{
    return index < COUNT_OF(high_actions) ? high_actions[index].name : NULL;
}

int64_t action_choices(enum action_set set, size_t part)
{
    return set == ACTIONS_LOW && part < LOW_PARTS ? low_choices[part]
           : set == ACTIONS_HIGH && part == 0     ? (int64_t)COUNT_OF(high_actions)
                                                  : 0;
}

bool action_take(bot_agent *me, struct turn *turn, enum action_set set, const int64_t *parts)
{
    for (size_t part = 0; action_choices(set, part); part++) {
        if (parts[part] < 0 || parts[part] >= action_choices(set, part)) {
            return false;
        }
    }
    if (set == ACTIONS_LOW) {
        take_low(me, parts);
    } else if (set == ACTIONS_HIGH) {
        take_high(me, turn, &high_actions[*parts]);
    }
    return true;
}
