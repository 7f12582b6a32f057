// What a bot has besides senses and orders: chance, a log, measures, and goals to avoid.
#include "bot/client/agent.h"

#include "base/array.h"
#include "base/c_locale.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/// That of whoever's code is running: the bot's, or a unit's.
static struct order_table *acting_table(struct agent *agent)
{
    return agent->acting ? &agent->acting->order_table : &agent->order_table;
}

/// A condition is asked again for whoever wants to know why. So what it draws depends only on who
/// it is and on the time, and takes nothing from the sequence that hooks draw from.
static float draw_for_condition(const struct agent *agent, struct order_table *order_table)
{
    uint64_t keys[] = {(uint64_t)agent->public.view->time,
                       agent->acting ? agent->acting->last_seen.id.index : 0,
                       order_table->condition, order_table->draws++};
    struct rng rng = {agent->options.seed};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        rng.state = rng_u64(&rng) ^ keys[i];
    }
    return rng_fraction(&rng);
}

float bot_random(bot_agent *me, float low, float high)
{
    struct agent *agent = agent_of(me);
    struct order_table *order_table = acting_table(agent);
    float share =
        order_table->condition ? draw_for_condition(agent, order_table) : rng_fraction(&agent->rng);
    float number = low + (high - low) * share;
    return number == high ? low : number;
}

void bot_log(const bot_agent *me, bot_log_level level, const char *format, ...)
{
    const struct agent *agent = agent_of(me);
    if ((!agent->options.log && !agent->recorder) || level < agent->options.log_level) {
        return;
    }
    char text[FSM_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    c_vsnprintf(text, sizeof text, format, args);
    va_end(args);
    bot_text_copy(text, sizeof text, text);
    const struct order_table *order_table = acting_table(agent_of(me));
    bot_log_line line = {
        .level = level,
        .time = me->view->time,
        .state = fsm_machine_state_name(fsm_exec_machine(*order_table->exec),
                                        order_table->running_state),
        .text = text,
        .unit = agent->acting ? agent->acting->last_seen.id : (bot_id){0},
    };
    TELL_RECORDER(agent->recorder, log, &line);
    if (agent->options.log) {
        agent->options.log(&line, agent->options.user);
    }
}

void bot_give_up(bot_agent *me, const char *format, ...)
{
    char text[FSM_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    c_vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (!agent_of(me)->failure.status) {
        bot_fail(&agent_of(me)->failure, BOT_ERROR_MACHINE, "%s", text);
    }
}

void bot_measure(bot_agent *me, const char *name, double amount)
{
    struct agent *agent = agent_of(me);
    char safe[BOT_NAME_SIZE];
    bot_text_copy(safe, sizeof safe, name);
    size_t i = 0;
    while (i < agent->measure_count && strcmp(agent->measures[i].name, safe) != 0) {
        i++;
    }
    const char *fault =
        acting_table(agent)->condition ? "is added to by a condition, which may be asked many times"
        : !*safe || strcmp(safe, name) != 0 ? "needs a name of 1 to 63 bytes of UTF-8"
        : i == BOT_MAX_MEASURES             ? "is one more than the 16 that a bot may have"
        : !isfinite(agent->measures[i].value + amount) ? "is not finite"
                                                       : NULL;
    if (!fault) {
        memcpy(agent->measures[i].name, safe, sizeof safe);
        agent->measures[i].value += amount;
        agent->measure_count += i == agent->measure_count;
    } else if (!agent->failure.status) {
        bot_fail(&agent->failure, BOT_ERROR_MACHINE, "the measure \"%s\" %s", safe, fault);
    }
}

const bot_total *bot_measures(const bot_agent *me, size_t *count)
{
    *count = agent_of(me)->measure_count;
    return agent_of(me)->measures;
}

void agent_step(struct agent *agent, fsm_exec *exec, fsm_transition_id forced)
{
    fsm_time time = agent->public.view->time;
    fsm_time elapsed = time - fsm_exec_now(exec);
    fsm_status status =
        forced.index ? fsm_exec_step_forcing(exec, elapsed, forced) : fsm_exec_step(exec, elapsed);
    order_table_stand_by(acting_table(agent), NULL);
    bool is_new_loop = status == FSM_WARNING_DEFERRED && !agent->has_warned_of_loop;
    if (!is_new_loop && (!status || status == FSM_WARNING_DEFERRED || agent->failure.status)) {
        return;
    }
    char states[BOT_TEXT_SIZE];
    fsm_exec_describe(exec, states, sizeof states);
    if (is_new_loop) {
        agent->has_warned_of_loop = true;
        bot_log(&agent->public, BOT_LOG_WARNING,
                "the machine keeps taking transitions without coming to rest, in \"%s\"", states);
        return;
    }
    bot_fail(&agent->failure, BOT_ERROR_MACHINE, "the machine failed at %s s, in \"%s\": %s",
             c_numeral((float)fsm_time_seconds(time)).text, states,
             status == FSM_ERROR_MEMORY     ? "out of memory"
             : status == FSM_ERROR_ARGUMENT ? "the game's time has run backwards"
                                            : "its queue of events is full");
}

static struct avoided *find_avoided(struct agent *agent, bot_id goal)
{
    for (size_t i = 0; i < agent->avoided_count; i++) {
        if (bot_id_equal(agent->avoided[i].goal, goal)) {
            return &agent->avoided[i];
        }
    }
    return NULL;
}

/// A note that has run out, or else a new one, or else the one that would end soonest.
static struct avoided *spare_avoided(struct agent *agent)
{
    struct avoided *soonest = NULL;
    for (size_t i = 0; i < agent->avoided_count; i++) {
        if (!soonest || agent->avoided[i].until < soonest->until) {
            soonest = &agent->avoided[i];
        }
    }
    bool reusable = soonest && (soonest->until <= agent->public.view->time ||
                                agent->avoided_count == MAX_AVOIDED);
    return reusable ? soonest : &agent->avoided[agent->avoided_count++];
}

void bot_avoid(bot_agent *me, bot_id goal, fsm_time duration)
{
    struct avoided *note = find_avoided(agent_of(me), goal);
    *(note ? note : spare_avoided(agent_of(me))) = (struct avoided){
        .goal = goal,
        .until = me->view->time + (duration < FSM_MAX_TIME ? duration : FSM_MAX_TIME),
    };
}

bool bot_is_avoided(const bot_agent *me, bot_id goal)
{
    const struct avoided *note = find_avoided(agent_of(me), goal);
    return note && me->view->time < note->until;
}

float bot_travel_seconds(const bot_agent *me, bot_vec point)
{
    return travel_seconds_within(me, point, INFINITY);
}
