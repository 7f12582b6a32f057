#include "base/array.h"
#include "bot/client/agent.h"
#include "bot/client/announce.h"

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

void unit_executors_close(struct unit_executors *unit_executors)
{
    fsm_machine_release(unit_executors->machine);
    free(unit_executors->roll.units);
    free(unit_executors->former.units);
    free(unit_executors->commands);
}

static void member_destroy(struct unit_executor *member)
{
    fsm_exec_destroy(member->public.exec);
    order_table_free(&member->order_table);
    free(member);
}

/// NULL when out of memory.
static bot_unit_agent *enlist(struct agent *agent)
{
    const struct unit_executors *unit_executors = &agent->unit_executors;
    struct unit_executor *member = calloc(1, sizeof *member + unit_executors->def->context_size);
    if (!member) {
        return NULL;
    }
    bot_unit_agent *me = &member->public;
    *me = (bot_unit_agent){.commander = &agent->public, .context = member->context};
    member->is_new = true;
    fsm_exec_options options = {.context = me, .host = agent->options.host};
    if (fsm_exec_create(unit_executors->machine, &options, &me->exec, NULL) != FSM_OK ||
        !order_table_reserve(&member->order_table, unit_executors->order_room)) {
        member_destroy(member);
        return NULL;
    }
    // Sets its clock, so that it tells game time and its first step is no longer than others.
    fsm_exec_stop(me->exec);
    fsm_exec_step(me->exec, unit_executors->stepped_at);
    fsm_exec_reset(me->exec);
    order_table_attach(&member->order_table, &me->exec);
    TELL_RECORDER(agent->recorder, unit_joined, member);
    return me;
}

static void discharge(struct agent *agent, bot_unit_agent *me)
{
    struct unit_executor *member = member_of(me);
    me->unit = &member->last_seen;
    agent->acting = member;
    fsm_exec_stop(me->exec);
    agent->acting = NULL;
    TELL_RECORDER(agent->recorder, unit_left, member); // while the other observers are still there
    if (agent->options.unit_left) {
        agent->options.unit_left(me, agent->options.user);
    }
    member_destroy(member);
}

/// Puts the roll aside, and starts an empty one.
static void turn_page(struct unit_executors *unit_executors)
{
    struct roll spare = unit_executors->former;
    unit_executors->former = unit_executors->roll;
    unit_executors->roll = spare;
}

/// Discharges those who are still on the former roll.
static void discharge_the_rest(struct agent *agent)
{
    struct roll *former = &agent->unit_executors.former;
    for (size_t i = 0; i < former->count; i++) {
        if (former->units[i]) {
            discharge(agent, former->units[i]);
        }
    }
    former->count = 0;
}

void unit_executors_clear(struct agent *agent)
{
    turn_page(&agent->unit_executors);
    discharge_the_rest(agent);
}

/// Takes a unit off the former roll, or gives NULL. Units must be asked for by rising index.
static bot_unit_agent *take(struct roll *former, size_t *cursor, bot_id id)
{
    for (; *cursor < former->count; ++*cursor) {
        bot_unit_agent *me = former->units[*cursor];
        bot_id found = member_of(me)->last_seen.id;
        if (bot_id_equal(found, id)) {
            former->units[(*cursor)++] = NULL;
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

static bool call_the_roll(struct agent *agent)
{
    struct unit_executors *unit_executors = &agent->unit_executors;
    const bot_view *view = agent->public.view;
    size_t cursor = 0;
    for (size_t i = 0; i < view->unit_count; i++) {
        const bot_unit *unit = &view->units[i];
        if (unit->side != BOT_SIDE_OWN || !is_wanted(unit_executors->def, unit)) {
            continue;
        }
        bot_unit_agent *me = take(&unit_executors->former, &cursor, unit->id);
        me = me ? me : enlist(agent);
        if (!me) {
            return false;
        }
        me->unit = unit;
        member_of(me)->last_seen = *unit;
        unit_executors->roll.units[unit_executors->roll.count++] = me;
    }
    return true;
}

static void introduce_newcomers(struct agent *agent)
{
    const struct roll *roll = &agent->unit_executors.roll;
    for (size_t i = 0; agent->options.unit_joined && i < roll->count; i++) {
        if (member_of(roll->units[i])->is_new) {
            member_of(roll->units[i])->is_new = false;
            agent->options.unit_joined(roll->units[i], agent->options.user);
        }
    }
}

bool unit_executors_update(struct agent *agent)
{
    struct unit_executors *unit_executors = &agent->unit_executors;
    size_t most = agent->public.view->unit_count;
    if (!unit_executors->def) {
        return true;
    }
    turn_page(unit_executors);
    bool ok = ARRAY_RESERVE(unit_executors->roll.units, unit_executors->roll.room, most);
    ok = ok && ARRAY_RESERVE(unit_executors->commands, unit_executors->command_room,
                             most + MAX_TRAININGS);
    ok = ok && call_the_roll(agent);
    // Only now, since a cleanup may look at the other units.
    discharge_the_rest(agent);
    introduce_newcomers(agent);
    return ok;
}

void unit_executors_step(struct agent *agent)
{
    struct unit_executors *unit_executors = &agent->unit_executors;
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->event_count; i++) {
        const bot_event *event = &view->events[i];
        const bot_unit_agent *me = bot_find_unit(&agent->public, event->other);
        if (me && is_unit_event(event)) {
            announce(&agent->public, me->exec, event);
        }
    }
    for (size_t i = 0; i < unit_executors->roll.count; i++) {
        bot_unit_agent *me = unit_executors->roll.units[i];
        agent->acting = member_of(me);
        if (unit_executors->def->sense) {
            unit_executors->def->sense(me);
        }
        agent_step(agent, me->exec);
    }
    agent->acting = NULL;
    unit_executors->stepped_at = view->time;
}

bot_unit_agent *const *bot_units(const bot_agent *commander, size_t *count)
{
    const struct roll *roll = &agent_of(commander)->unit_executors.roll;
    *count = roll->count;
    return roll->units;
}

static int by_index(const void *id, const void *member)
{
    uint32_t wanted = ((const bot_id *)id)->index;
    uint32_t found = (*(bot_unit_agent *const *)member)->unit->id.index;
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
