#include "bot/agent.h"
#include "bot/announce.h"
#include "bot/reserve.h"

bot_status troop_open(struct agent *agent, const bot_unit_def *def, fsm_machine *machine,
                      bot_error *error)
{
    agent->troop =
        (struct troop){.def = def, .machine = machine, .order_room = ledger_room_for(machine)};
    // A name left unbound should be refused now, and not when the first unit appears.
    fsm_exec *trial;
    fsm_error failure;
    fsm_status status = fsm_exec_create(machine, &(fsm_exec_options){.host = agent->options.host},
                                        &trial, &failure);
    fsm_exec_destroy(trial);
    return status == FSM_OK ? BOT_OK : bot_fail(error, BOT_ERROR_MACHINE, "%s", failure.message);
}

void troop_close(struct troop *troop)
{
    fsm_machine_release(troop->machine);
    free(troop->roll.units);
    free(troop->former.units);
    free(troop->commands);
}

static void member_destroy(struct member *member)
{
    fsm_exec_destroy(member->public.exec);
    ledger_free(&member->ledger);
    free(member);
}

/// NULL when out of memory.
static bot_unit_agent *enlist(struct agent *agent)
{
    const struct troop *troop = &agent->troop;
    struct member *member = calloc(1, sizeof *member + troop->def->context_size);
    if (!member) {
        return NULL;
    }
    bot_unit_agent *me = &member->public;
    *me = (bot_unit_agent){.commander = &agent->public, .context = member->context};
    member->is_new = true;
    fsm_exec_options options = {.context = me, .host = agent->options.host};
    if (fsm_exec_create(troop->machine, &options, &me->exec, NULL) != FSM_OK ||
        !ledger_reserve(&member->ledger, troop->order_room)) {
        member_destroy(member);
        return NULL;
    }
    // Sets its clock, so that it tells game time and its first step is no longer than others.
    fsm_exec_stop(me->exec);
    fsm_exec_step(me->exec, troop->stepped_at);
    fsm_exec_reset(me->exec);
    ledger_attach(&member->ledger, &me->exec);
    WITNESS(agent->recorder, unit_joined, member);
    return me;
}

static void discharge(struct agent *agent, bot_unit_agent *me)
{
    struct member *member = member_of(me);
    me->unit = &member->last_seen;
    agent->acting = member;
    fsm_exec_stop(me->exec);
    agent->acting = NULL;
    WITNESS(agent->recorder, unit_left, member); // while the other observers are still there
    if (agent->options.unit_left) {
        agent->options.unit_left(me, agent->options.user);
    }
    member_destroy(member);
}

/// Puts the roll aside, and starts an empty one.
static void turn_page(struct troop *troop)
{
    struct roll spare = troop->former;
    troop->former = troop->roll;
    troop->roll = spare;
}

/// Discharges those who are still on the former roll.
static void discharge_the_rest(struct agent *agent)
{
    struct roll *former = &agent->troop.former;
    for (size_t i = 0; i < former->count; i++) {
        if (former->units[i]) {
            discharge(agent, former->units[i]);
        }
    }
    former->count = 0;
}

void troop_dismiss(struct agent *agent)
{
    turn_page(&agent->troop);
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
    struct troop *troop = &agent->troop;
    const bot_view *view = agent->public.view;
    size_t cursor = 0;
    for (size_t i = 0; i < view->unit_count; i++) {
        const bot_unit *unit = &view->units[i];
        if (unit->side != BOT_SIDE_OWN || !is_wanted(troop->def, unit)) {
            continue;
        }
        bot_unit_agent *me = take(&troop->former, &cursor, unit->id);
        me = me ? me : enlist(agent);
        if (!me) {
            return false;
        }
        me->unit = unit;
        member_of(me)->last_seen = *unit;
        troop->roll.units[troop->roll.count++] = me;
    }
    return true;
}

static void introduce_newcomers(struct agent *agent)
{
    const struct roll *roll = &agent->troop.roll;
    for (size_t i = 0; agent->options.unit_joined && i < roll->count; i++) {
        if (member_of(roll->units[i])->is_new) {
            member_of(roll->units[i])->is_new = false;
            agent->options.unit_joined(roll->units[i], agent->options.user);
        }
    }
}

bool troop_muster(struct agent *agent)
{
    struct troop *troop = &agent->troop;
    size_t most = agent->public.view->unit_count;
    if (!troop->def) {
        return true;
    }
    turn_page(troop);
    bool ok = true;
    troop->roll.units =
        reserve(troop->roll.units, &troop->roll.room, most, sizeof(bot_unit_agent *), &ok);
    troop->commands = reserve(troop->commands, &troop->command_room, most + MAX_TRAININGS,
                              sizeof *troop->commands, &ok);
    ok = ok && call_the_roll(agent);
    // Only now, since a cleanup may look at the other units.
    discharge_the_rest(agent);
    introduce_newcomers(agent);
    return ok;
}

void troop_step(struct agent *agent)
{
    struct troop *troop = &agent->troop;
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->event_count; i++) {
        const bot_event *event = &view->events[i];
        const bot_unit_agent *me = bot_find_unit(&agent->public, event->other);
        if (me && is_unit_event(event)) {
            announce(&agent->public, me->exec, event);
        }
    }
    for (size_t i = 0; i < troop->roll.count; i++) {
        bot_unit_agent *me = troop->roll.units[i];
        agent->acting = member_of(me);
        if (troop->def->sense) {
            troop->def->sense(me);
        }
        agent_step(agent, me->exec);
    }
    agent->acting = NULL;
    troop->stepped_at = view->time;
}

bot_unit_agent *const *bot_units(const bot_agent *commander, size_t *count)
{
    const struct roll *roll = &agent_of(commander)->troop.roll;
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
