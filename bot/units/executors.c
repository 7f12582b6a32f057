#include "base/array.h"
#include "bot/client/agent.h"
#include "bot/client/machine_inputs.h"

bot_status unit_executors_open(struct agent *agent, const bot_unit_def *def, fsm_machine *machine,
                               bot_error *error)
{
    agent->unit_executors = (struct unit_executors){
        .def = def, .machine = machine, .order_room = order_table_room_for(machine)};
    // A name left unbound should be refused now, and not when the first unit appears.
    fsm_exec *trial;
    fsm_error failure;
    fsm_status status = fsm_exec_create(machine, &(fsm_exec_options){.host = agent->options.host},
                                        &trial, &failure);
    fsm_exec_destroy(trial);
    return status == FSM_OK ? BOT_OK : bot_fail(error, BOT_ERROR_MACHINE, "%s", failure.message);
}

void unit_executors_close(struct unit_executors *executors)
{
    fsm_machine_release(executors->machine);
    free(executors->list.units);
    free(executors->previous.units);
    free(executors->commands);
}

static void destroy_executor(struct unit_executor *executor)
{
    fsm_exec_destroy(executor->public.exec);
    order_table_free(&executor->order_table);
    free(executor);
}

/// NULL when out of memory.
static bot_unit_agent *create_executor(struct agent *agent, bot_id unit)
{
    const struct unit_executors *executors = &agent->unit_executors;
    struct unit_executor *executor = calloc(1, sizeof *executor + executors->def->context_size);
    if (!executor) {
        return NULL;
    }
    bot_unit_agent *me = &executor->public;
    *me = (bot_unit_agent){.commander = &agent->public, .context = executor->context};
    executor->is_new = true;
    fsm_exec_options options = {
        .context = me, .host = agent->options.host, .seed = agent_machine_seed(agent, unit.index)};
    if (fsm_exec_create(executors->machine, &options, &me->exec, NULL) != FSM_OK ||
        !order_table_reserve(&executor->order_table, executors->order_room)) {
        destroy_executor(executor);
        return NULL;
    }
    // Sets its clock, so that it tells game time and its first step is no longer than others.
    fsm_exec_stop(me->exec);
    fsm_exec_step(me->exec, executors->stepped_at);
    fsm_exec_reset(me->exec);
    order_table_attach(&executor->order_table, &me->exec);
    TELL_RECORDER(agent->recorder, unit_joined, executor);
    return me;
}

static void end_executor(struct agent *agent, bot_unit_agent *me)
{
    struct unit_executor *executor = executor_of(me);
    me->unit = &executor->last_seen;
    agent->acting = executor;
    fsm_exec_stop(me->exec);
    agent->acting = NULL;
    TELL_RECORDER(agent->recorder, unit_left,
                  executor); // while the other observers are still there
    if (agent->options.unit_left) {
        agent->options.unit_left(me, agent->options.user);
    }
    destroy_executor(executor);
}

/// Puts the list aside, and starts an empty one.
static void swap_lists(struct unit_executors *executors)
{
    struct agent_list spare = executors->previous;
    executors->previous = executors->list;
    executors->list = spare;
}

/// Ends the executors that are still on the previous list.
static void end_the_rest(struct agent *agent)
{
    struct agent_list *previous = &agent->unit_executors.previous;
    for (size_t i = 0; i < previous->count; i++) {
        if (previous->units[i]) {
            end_executor(agent, previous->units[i]);
        }
    }
    previous->count = 0;
}

void unit_executors_clear(struct agent *agent)
{
    swap_lists(&agent->unit_executors);
    end_the_rest(agent);
}

/// Takes a unit off the previous list, or gives NULL. Units must be asked for by rising index.
static bot_unit_agent *take(struct agent_list *previous, size_t *cursor, bot_id id)
{
    for (; *cursor < previous->count; ++*cursor) {
        bot_unit_agent *me = previous->units[*cursor];
        bot_id found = executor_of(me)->last_seen.id;
        if (bot_id_equal(found, id)) {
            previous->units[(*cursor)++] = NULL;
            return me;
        }
        if (found.index > id.index) {
            break;
        }
    }
    return NULL;
}

static bool is_wanted(const bot_unit_def *def, const bot_unit *unit)
{
    return def->commands ? def->commands(unit) : unit->kind == BOT_UNIT_MOBILE;
}

static bool list_units(struct agent *agent)
{
    struct unit_executors *executors = &agent->unit_executors;
    const bot_view *view = agent->public.view;
    size_t cursor = 0;
    for (size_t i = 0; i < view->unit_count; i++) {
        const bot_unit *unit = &view->units[i];
        if (unit->side != BOT_SIDE_OWN || !is_wanted(executors->def, unit)) {
            continue;
        }
        bot_unit_agent *me = take(&executors->previous, &cursor, unit->id);
        me = me ? me : create_executor(agent, unit->id);
        if (!me) {
            return false;
        }
        me->unit = unit;
        executor_of(me)->last_seen = *unit;
        executors->list.units[executors->list.count++] = me;
    }
    return true;
}

static void tell_of_new_units(struct agent *agent)
{
    const struct agent_list *list = &agent->unit_executors.list;
    for (size_t i = 0; agent->options.unit_joined && i < list->count; i++) {
        if (executor_of(list->units[i])->is_new) {
            executor_of(list->units[i])->is_new = false;
            agent->options.unit_joined(list->units[i], agent->options.user);
        }
    }
}

bool unit_executors_update(struct agent *agent)
{
    struct unit_executors *executors = &agent->unit_executors;
    size_t most = agent->public.view->unit_count;
    if (!executors->def) {
        return true;
    }
    swap_lists(executors);
    bool ok = ARRAY_RESERVE(executors->list.units, executors->list.room, most);
    ok = ok && ARRAY_RESERVE(executors->commands, executors->command_room, most + MAX_TRAININGS);
    ok = ok && list_units(agent);
    // Only now, since a cleanup may look at the other units.
    end_the_rest(agent);
    tell_of_new_units(agent);
    return ok;
}

void unit_executors_step(struct agent *agent)
{
    struct unit_executors *executors = &agent->unit_executors;
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->event_count; i++) {
        const bot_event *event = &view->events[i];
        const bot_unit_agent *me = bot_find_unit(&agent->public, event->other);
        if (me && is_unit_event(event)) {
            post_game_event(&agent->public, me->exec, event);
        }
    }
    for (size_t i = 0; i < executors->list.count; i++) {
        bot_unit_agent *me = executors->list.units[i];
        agent->acting = executor_of(me);
        if (executors->def->sense) {
            order_table_stand_by(&agent->acting->order_table, "sense");
            executors->def->sense(me);
        }
        agent_step(agent, me->exec, (fsm_transition_id){0});
    }
    agent->acting = NULL;
    executors->stepped_at = view->time;
}

bot_unit_agent *const *bot_units(const bot_agent *commander, size_t *count)
{
    const struct agent_list *list = &agent_of(commander)->unit_executors.list;
    *count = list->count;
    return list->units;
}

static int by_index(const void *id, const void *executor)
{
    uint32_t wanted = ((const bot_id *)id)->index;
    uint32_t found = (*(bot_unit_agent *const *)executor)->unit->id.index;
    return (wanted > found) - (wanted < found);
}

bot_unit_agent *bot_find_unit(const bot_agent *commander, bot_id id)
{
    size_t count;
    bot_unit_agent *const *units = bot_units(commander, &count);
    bot_unit_agent *const *found =
        count ? bsearch(&id, units, count, sizeof(bot_unit_agent *), by_index) : NULL;
    return found && bot_id_equal((*found)->unit->id, id) ? *found : NULL;
}
