// Orders to the body, and the command that they add up to.
#include "base/c_locale.h"
#include "bot/client/agent.h"
#include "bot/player_size.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/// The values of the first three kinds of order.
enum {
    STAND,
    GO_TO,
    MOVE
};
enum {
    AHEAD,
    FACE,
    AIM
};
enum {
    HOLD_FIRE,
    FIRE,
    FIRE_SECONDARY,
    FIRE_AS_AIMED, ///< Only while its owner's order to face is in force too.
};

static const struct order *order_in_force(const struct agent *agent, bot_order_kind channel)
{
    static const struct order none;
    const struct order *order = order_table_in_force(&agent->order_table, channel);
    return order ? order : &none;
}

static void end_order(const struct order *order, void *user)
{
    struct agent *agent = user;
    if (order->channel == BOT_ORDER_MOVE) {
        navigator_stop(&agent->navigator);
    }
}

bool orders_attach(struct agent *agent)
{
    agent->order_table = (struct order_table){.ended = end_order, .user = agent};
    order_table_attach(&agent->order_table, &agent->public.exec);
    return orders_expect(agent, fsm_exec_machine(agent->public.exec));
}

bool orders_expect(struct agent *agent, const fsm_machine *machine)
{
    return order_table_reserve(&agent->order_table,
                               BOT_ORDER_KINDS * order_table_room_for(machine));
}

void orders_begin_tick(struct agent *agent)
{
    order_table_begin_tick(&agent->order_table);
    agent->jumping = agent->is_using_holdable = false;
    agent->dodge = (bot_vec){0};
    agent->message_count = 0;
    if (agent->line_count) {
        memmove(agent->lines, agent->lines + 1, --agent->line_count * sizeof *agent->lines);
    }
}

static void give(bot_agent *me, bot_order_kind channel, int value, bot_vec point)
{
    struct order *order = order_table_place(&agent_of(me)->order_table, channel);
    order->value = value;
    order->point = point;
}

/// Whether the running state's order is the one in force.
static bool leads(const struct agent *agent, bot_order_kind channel)
{
    return order_in_force(agent, channel)->owner.index == agent->order_table.running_state.index;
}

bot_nav bot_go_to(bot_agent *me, bot_vec point)
{
    struct agent *agent = agent_of(me);
    give(me, BOT_ORDER_MOVE, GO_TO, point);
    return leads(agent, BOT_ORDER_MOVE) ? navigator_go(&agent->navigator, me->view, point)
                                        : BOT_NAV_IDLE;
}

static bool is_finite(bot_vec point)
{
    return isfinite(point.x + point.y + point.z);
}

void bot_move(bot_agent *me, bot_vec direction)
{
    give(me, BOT_ORDER_MOVE, is_finite(direction) ? MOVE : STAND,
         bot_vec_length(direction) > 1 ? bot_vec_unit(direction) : direction);
}

void bot_halt(bot_agent *me)
{
    give(me, BOT_ORDER_MOVE, STAND, (bot_vec){0});
}

void bot_face(bot_agent *me, bot_vec point)
{
    give(me, BOT_ORDER_FACE, is_finite(point) ? FACE : AHEAD, point);
}

void bot_aim(bot_agent *me, bot_vec point)
{
    give(me, BOT_ORDER_FACE, is_finite(point) ? AIM : AHEAD, point);
}

void bot_face_ahead(bot_agent *me)
{
    give(me, BOT_ORDER_FACE, AHEAD, (bot_vec){0});
}

void bot_fire(bot_agent *me, bool firing)
{
    give(me, BOT_ORDER_FIRE, firing ? FIRE : HOLD_FIRE, (bot_vec){0});
}

void bot_fire_secondary(bot_agent *me, bool firing)
{
    give(me, BOT_ORDER_FIRE, firing ? FIRE_SECONDARY : HOLD_FIRE, (bot_vec){0});
}

bool orders_fire_as_aimed(bot_agent *me, bool firing)
{
    const struct agent *agent = agent_of(me);
    give(me, BOT_ORDER_FIRE, firing ? FIRE_AS_AIMED : HOLD_FIRE, (bot_vec){0});
    return firing && leads(agent, BOT_ORDER_FACE) && leads(agent, BOT_ORDER_FIRE);
}

void bot_set_gait(bot_agent *me, bot_gait gait)
{
    give(me, BOT_ORDER_GAIT, (unsigned)gait <= BOT_GAIT_CROUCH ? (int)gait : BOT_GAIT_RUN,
         (bot_vec){0});
}

void bot_choose_weapon(bot_agent *me, int weapon)
{
    give(me, BOT_ORDER_WEAPON, weapon > 0 && weapon < BOT_WEAPON_SLOTS ? weapon : 0, (bot_vec){0});
}

void bot_jump(bot_agent *me)
{
    agent_of(me)->jumping = true;
}

void bot_use_holdable(bot_agent *me)
{
    agent_of(me)->is_using_holdable = true;
}

void bot_dodge_jump(bot_agent *me, bot_vec direction)
{
    agent_of(me)->dodge =
        is_finite(direction) ? bot_vec_unit(bot_vec_flat(direction)) : (bot_vec){0};
}

void bot_withdraw(bot_agent *me, bot_order_kind kind)
{
    order_table_withdraw(&agent_of(me)->order_table, kind);
}

fsm_state_id bot_order_owner(const bot_agent *me, bot_order_kind kind)
{
    return order_in_force(agent_of(me), kind)->owner;
}

void bot_say(bot_agent *me, const char *format, ...)
{
    struct agent *agent = agent_of(me);
    char text[2 * BOT_TEXT_SIZE];
    va_list args;
    va_start(args, format);
    c_vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (agent->line_count == MAX_LINES) {
        bot_log(me, BOT_LOG_WARNING, "too much to say at once; dropped \"%s\"", text);
    } else if (*text) {
        bot_text_copy(agent->lines[agent->line_count++], sizeof *agent->lines, text);
    }
}

bot_orders bot_orders_in_force(const bot_agent *me)
{
    const struct agent *agent = agent_of(me);
    const struct order *move = order_in_force(agent, BOT_ORDER_MOVE);
    const struct order *face = order_in_force(agent, BOT_ORDER_FACE);
    const struct order *fire = order_in_force(agent, BOT_ORDER_FIRE);
    return (bot_orders){
        .going = move->value == GO_TO,
        .goal = move->value == GO_TO ? move->point : (bot_vec){0},
        .moving = move->value == MOVE,
        .direction = move->value == MOVE ? move->point : (bot_vec){0},
        .nav = move->value == GO_TO ? agent->navigator.status : BOT_NAV_IDLE,
        .facing = face->value,
        .focus = face->point,
        .firing = fire->value == FIRE_AS_AIMED
                      ? fire->owner.index == face->owner.index && face->value == AIM
                      : fire->value,
        .secondary = fire->value == FIRE_SECONDARY,
        .gait = (bot_gait)order_in_force(agent, BOT_ORDER_GAIT)->value,
        .using_holdable = agent->is_using_holdable,
        .dodge = agent->dodge,
        .weapon = order_in_force(agent, BOT_ORDER_WEAPON)->value,
        .jumping = agent->jumping,
        .saying = agent->line_count ? agent->lines[0] : NULL,
    };
}

/// Where the eye will be after this tick's step.
static bot_vec eye_after(const bot_view *view, bot_vec move, float seconds)
{
    const bot_level *level = view->level;
    const bot_self *self = &view->self;
    float change = level->agility == 0 ? 1
                   : self->on_ground   ? fminf(1, level->agility * seconds)
                                       : 0;
    bot_vec gap = bot_vec_flat(bot_vec_sub(bot_vec_scale(move, level->run_speed), self->velocity));
    return advanced(self->eye, advanced(self->velocity, gap, change), seconds);
}

static bot_vec choose_look(const struct agent *agent, const bot_orders *orders, bot_vec move,
                           bot_vec ahead, bool aims)
{
    const bot_view *view = agent->public.view;
    float seconds = (float)fsm_time_seconds(agent->tick_length);
    bot_vec eye = aims && view->level ? eye_after(view, move, seconds) : view->self.eye;
    return orders->facing ? bot_vec_sub(orders->focus, eye) : ahead;
}

struct wish orders_carry_out(struct agent *agent)
{
    const bot_view *view = agent->public.view;
    bot_orders orders = bot_orders_in_force(&agent->public);
    bot_command command = {
        .move = orders.direction,
        .say = orders.saying,
        .messages = agent->messages,
        .message_count = agent->message_count,
    };
    if (orders.going && view->self.alive) {
        navigator_go(&agent->navigator, view, orders.goal);
    } else {
        navigator_stop(&agent->navigator);
    }
    struct guidance guidance = navigator_steer(&agent->navigator, view, &command);
    if (guidance.looks) {
        orders.facing = true;
        orders.focus = guidance.focus;
        orders.firing =
            guidance.fires &&
            bot_vec_dot(bot_angles_direction(view->self.facing),
                        bot_vec_unit(bot_vec_sub(guidance.focus, view->self.eye))) > 0.999F;
    }

    bool aims = order_in_force(agent, BOT_ORDER_FACE)->value == AIM && !guidance.looks;
    bot_vec ahead = bot_vec_length(guidance.ahead) > 0 ? guidance.ahead : command.move;
    command.jump |= orders.jumping;
    bool must_run = command.jump || navigator_needs_speed(&agent->navigator, view);
    bot_gait gait = agent->navigator.steering.gait = must_run ? BOT_GAIT_RUN : orders.gait;
    command.walk = gait == BOT_GAIT_WALK;
    command.crouch |= gait == BOT_GAIT_CROUCH;
    bot_vec look =
        choose_look(agent, &orders, bot_vec_scale(command.move, gait_pace(gait)), ahead, aims);
    command.facing = bot_angles_along(look);
    command.fire = orders.firing;
    command.secondary = orders.firing && orders.secondary && !guidance.looks;
    command.use = orders.using_holdable;
    command.dodge = orders.dodge;
    command.weapon = orders.weapon;
    return (struct wish){command, .turns = bot_vec_dot(look, look) > 0, orders.facing};
}
