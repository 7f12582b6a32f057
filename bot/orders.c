// Orders: which state gave them, which are in force, and the command that they add up to.
#include "bot/agent.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// The state whose order on a channel is in force: the last in document order that has given one.
static fsm_state_id find_commander(const struct agent *agent, enum channel channel)
{
    fsm_state_id commander = {0};
    for (fsm_state_id state = {0};
         (state = fsm_exec_next_active(agent->public.exec, state)).index;) {
        if (agent->orders[state.index].channels[channel].given) {
            commander = state;
        }
    }
    return commander;
}

static struct order order_in_force(const struct agent *agent, enum channel channel)
{
    return agent->orders[find_commander(agent, channel).index].channels[channel];
}

static void drop_orders(struct agent *agent, fsm_state_id state)
{
    bool led = agent->orders[state.index].channels[CHANNEL_MOVE].given &&
               find_commander(agent, CHANNEL_MOVE).index == state.index;
    agent->orders[state.index] = (struct state_orders){0};
    if (led && state.index) {
        navigator_stop(&agent->navigator);
    }
}

static void follow_reload(struct agent *agent, const fsm_trace *trace)
{
    const fsm_machine *machine = fsm_exec_machine(trace->exec);
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(trace->exec, state)).index;) {
        fsm_state_id before =
            fsm_machine_find_state(trace->previous, fsm_machine_state_name(machine, state));
        agent->next_orders[state.index] = agent->orders[before.index];
    }
    free(agent->orders);
    agent->orders = agent->next_orders;
    agent->next_orders = NULL;
    agent->speaker = (fsm_state_id){0};
    agent->public.exec = (fsm_exec *)trace->exec; // for the hooks that the reload is about to call
}

static void follow_executor(const fsm_trace *trace, void *user)
{
    struct agent *agent = user;
    if (trace->kind == FSM_TRACE_RELOAD) {
        follow_reload(agent, trace);
    } else if (trace->kind == FSM_TRACE_ENTER) {
        agent->speaker = trace->state; // for its entry script
    } else if (trace->kind & (FSM_TRACE_EXIT | FSM_TRACE_TRANSITION)) {
        // What an exit or a transition orders has no state to end with, so it lasts for the tick.
        agent->speaker = (fsm_state_id){0};
    } else if (trace->kind == FSM_TRACE_HOOK) {
        agent->speaker = trace->hook == FSM_HOOK_EXIT ? (fsm_state_id){0} : trace->state;
    } else if (trace->phase >= FSM_PHASE_CLEANING) {
        // Once as cleaning up begins, and again at its end for any orders that it took.
        drop_orders(agent, trace->state);
    }
}

bool orders_attach(struct agent *agent, fsm_exec *exec)
{
    uint32_t state_count = fsm_machine_state_count(fsm_exec_machine(exec));
    agent->public.exec = exec;
    agent->orders = calloc(state_count + 1, sizeof *agent->orders);
    agent->observer = (fsm_observer){
        .notice = follow_executor,
        .user = agent,
        .kinds = FSM_TRACE_HOOK | FSM_TRACE_PHASE | FSM_TRACE_RELOAD | FSM_TRACE_ENTER |
                 FSM_TRACE_EXIT | FSM_TRACE_TRANSITION,
    };
    return agent->orders && fsm_exec_add_observer(exec, &agent->observer) == FSM_OK;
}

bool orders_expect(struct agent *agent, const fsm_machine *machine)
{
    free(agent->next_orders);
    agent->next_orders = calloc(fsm_machine_state_count(machine) + 1, sizeof *agent->next_orders);
    return agent->next_orders;
}

void orders_begin_tick(struct agent *agent)
{
    agent->speaker = (fsm_state_id){0};
    drop_orders(agent, agent->speaker);
    agent->jumping = false;
    if (agent->line_count) {
        memmove(agent->lines, agent->lines + 1, --agent->line_count * sizeof *agent->lines);
    }
}

static void give(bot_agent *me, enum channel channel, int value, bot_vec point)
{
    struct agent *agent = agent_of(me);
    agent->orders[agent->speaker.index].channels[channel] = (struct order){true, value, point};
}

bot_nav bot_go_to(bot_agent *me, bot_vec point)
{
    struct agent *agent = agent_of(me);
    give(me, CHANNEL_MOVE, true, point);
    bool leads = find_commander(agent, CHANNEL_MOVE).index == agent->speaker.index;
    return leads ? navigator_go(&agent->navigator, me->view, point) : BOT_NAV_IDLE;
}

void bot_halt(bot_agent *me)
{
    give(me, CHANNEL_MOVE, false, (bot_vec){0});
}

void bot_face(bot_agent *me, bot_vec point)
{
    give(me, CHANNEL_FACE, isfinite(point.x + point.y + point.z), point);
}

void bot_face_ahead(bot_agent *me)
{
    give(me, CHANNEL_FACE, false, (bot_vec){0});
}

void bot_fire(bot_agent *me, bool firing)
{
    give(me, CHANNEL_FIRE, firing, (bot_vec){0});
}

void bot_choose_weapon(bot_agent *me, int weapon)
{
    give(me, CHANNEL_WEAPON, weapon > 0 && weapon < BOT_WEAPON_SLOTS ? weapon : 0, (bot_vec){0});
}

void bot_jump(bot_agent *me)
{
    agent_of(me)->jumping = true;
}

void bot_say(bot_agent *me, const char *format, ...)
{
    struct agent *agent = agent_of(me);
    char text[2 * BOT_TEXT_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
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
    struct order move = order_in_force(agent, CHANNEL_MOVE);
    struct order face = order_in_force(agent, CHANNEL_FACE);
    return (bot_orders){
        .going = move.value,
        .goal = move.point,
        .nav = move.value ? agent->navigator.status : BOT_NAV_IDLE,
        .facing = face.value,
        .focus = face.point,
        .firing = order_in_force(agent, CHANNEL_FIRE).value,
        .weapon = order_in_force(agent, CHANNEL_WEAPON).value,
        .jumping = agent->jumping,
        .saying = agent->line_count ? agent->lines[0] : NULL,
    };
}

/// Turns from one facing towards another, by at most `most` degrees.
static bot_angles turn(bot_angles from, bot_angles to, float most)
{
    float yaw = bot_angle_wrap(to.yaw - from.yaw);
    float pitch = to.pitch - from.pitch;
    float needed = sqrtf(yaw * yaw + pitch * pitch);
    if (needed <= most) {
        return to;
    }
    return (bot_angles){bot_angle_wrap(from.yaw + yaw * most / needed),
                        from.pitch + pitch * most / needed};
}

bot_command orders_carry_out(struct agent *agent, fsm_time elapsed)
{
    const bot_view *view = &agent->senses.view;
    bot_orders orders = bot_orders_in_force(&agent->public);
    bot_command command = {.facing = view->self.facing, .say = orders.saying};
    agent->speaker = (fsm_state_id){0};
    if (orders.going && view->self.alive) {
        navigator_go(&agent->navigator, view, orders.goal);
    } else {
        navigator_stop(&agent->navigator);
    }
    navigator_steer(&agent->navigator, view, &command);

    bot_vec look = orders.facing ? bot_vec_sub(orders.focus, view->self.eye) : command.move;
    if (bot_vec_dot(look, look) > 0) {
        float most = agent->options.turn_rate * (float)fsm_time_seconds(elapsed);
        command.facing = turn(view->self.facing, bot_angles_along(look), most);
    }
    command.jump |= orders.jumping;
    command.fire = orders.firing;
    command.weapon = view->self.has_weapon[orders.weapon] ? orders.weapon : 0;
    return command;
}
