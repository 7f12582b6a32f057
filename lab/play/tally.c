#include "lab/play/tally.h"

#include <stdlib.h>
#include <string.h>

#define MAX_LISTED 40 // states
#define MANY_MISSED_PERCENT 2

/// Counts follow their states by name. If memory runs out, there are none from then on.
static void change_machine(struct usage *usage, fsm_machine *machine)
{
    struct state_tally *states = calloc(fsm_machine_state_count(machine) + 1, sizeof *states);
    for (fsm_state_id id = {1};
         states && usage->states && id.index <= fsm_machine_state_count(usage->machine);
         id.index++) {
        if (usage->states[id.index].entries) {
            states[fsm_machine_find_state(machine, fsm_machine_state_name(usage->machine, id))
                       .index] = usage->states[id.index];
        }
    }
    free(usage->states);
    fsm_machine_release(usage->machine);
    usage->states = states;
    usage->machine = fsm_machine_retain(machine);
}

static void blame_for(struct state_tally *state, const bot_event *event, bot_id unit, long sign)
{
    bool is_its_own = unit.index && bot_id_equal(event->other, unit);
    if (unit.index ? is_its_own && event->kind == BOT_EVENT_UNIT_DAMAGED
                   : event->kind == BOT_EVENT_DAMAGED) {
        state->damage_taken += sign * event->amount;
    }
    state->deaths += sign * (unit.index ? is_its_own && event->kind == BOT_EVENT_UNIT_DIED
                                        : event->kind == BOT_EVENT_DIED);
    state->kills += sign * (!unit.index && event->kind == BOT_EVENT_KILLED);
}

/// A tick's events came before its step. At its end they are laid on the states that are active, so
/// a state that is entered on the way is let off beforehand, and one that is left pays now.
static void pass_door(const struct tally_watch *watch, struct usage *usage, fsm_state_id id,
                      long sign)
{
    const struct tally *tally = watch->tally;
    const bot_view *view = tally->view;
    struct state_tally *state = &usage->states[id.index];
    state->entries += sign < 0;
    state->time += sign * view->time;
    usage->total += fsm_machine_state(usage->machine, id).parent.index ? 0 : sign * view->time;
    for (size_t i = 0; (!tally->ticks || view->time != tally->counted_at) && i < view->event_count;
         i++) {
        blame_for(state, &view->events[i], watch->unit, sign);
    }
}

static void notice(const fsm_trace *trace, void *user)
{
    const struct tally_watch *watch = user;
    struct usage *usage = watch->unit.index ? &watch->tally->units : &watch->tally->own;
    if (!usage->states) {
        return;
    }
    if (trace->kind == FSM_TRACE_RELOAD) {
        change_machine(usage, fsm_exec_machine(trace->exec));
    } else if (trace->kind == FSM_TRACE_TRANSITION) {
        usage->transitions++;
    } else {
        pass_door(watch, usage, trace->state, trace->kind == FSM_TRACE_ENTER ? -1 : 1);
    }
}

static void begin_watch(struct usage *usage, fsm_exec *exec, struct tally_watch *watch)
{
    if (!usage->machine) {
        change_machine(usage, fsm_exec_machine(exec));
    }
    watch->observer = (fsm_observer){
        notice, watch, FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_TRANSITION | FSM_TRACE_RELOAD};
    fsm_exec_add_observer(exec, &watch->observer);
}

bool tally_begin(struct tally *tally, bot_client *client)
{
    bot_agent *agent = bot_client_agent(client);
    *tally = (struct tally){agent, agent->view, .watch.tally = tally};
    begin_watch(&tally->own, agent->exec, &tally->watch);
    return tally->own.states;
}

void tally_follow(struct tally *tally, const bot_unit_agent *unit, struct tally_watch *watch)
{
    *watch = (struct tally_watch){.tally = tally, .unit = unit->unit->id};
    begin_watch(&tally->units, unit->exec, watch);
}

void tally_free(struct tally *tally)
{
    free(tally->own.states);
    free(tally->units.states);
    fsm_machine_release(tally->own.machine);
    fsm_machine_release(tally->units.machine);
}

static void blame_active(struct usage *usage, const fsm_exec *exec, const bot_event *event,
                         bot_id unit)
{
    for (fsm_state_id id = {1};
         usage->states && id.index <= fsm_machine_state_count(usage->machine); id.index++) {
        if (fsm_exec_is_active(exec, id)) {
            blame_for(&usage->states[id.index], event, unit, 1);
        }
    }
}

static void count_event(struct tally *tally, const bot_event *event)
{
    bool is_own = event->side == BOT_SIDE_OWN;
    bool is_fall = event->kind == BOT_EVENT_UNIT_DIED;
    bool hurts =
        event->kind == BOT_EVENT_DAMAGED || (event->kind == BOT_EVENT_UNIT_DAMAGED && is_own);
    tally->kills += event->kind == BOT_EVENT_KILLED || (is_fall && event->side == BOT_SIDE_ENEMY);
    tally->deaths += event->kind == BOT_EVENT_DIED || (is_fall && is_own);
    tally->pickups += event->kind == BOT_EVENT_PICKED_UP;
    tally->damage_taken += hurts ? event->amount : 0;

    if (!tally->agent) {
        return;
    }
    const bot_unit_agent *unit = is_own ? bot_find_unit(tally->agent, event->other) : NULL;
    blame_active(unit ? &tally->units : &tally->own, unit ? unit->exec : tally->agent->exec, event,
                 unit ? event->other : (bot_id){0});
}

void tally_count(struct tally *tally)
{
    const bot_view *view = tally->view;
    tally->ticks++;
    tally->missed_ticks += view->missed_ticks;
    tally->counted_at = view->time;
    memcpy(tally->map, view->level->name, sizeof tally->map);
    tally->is_strategy = view->level->mode == BOT_MODE_STRATEGY;
    for (size_t i = 0; i < view->event_count; i++) {
        count_event(tally, &view->events[i]);
    }
    tally->survivors = 0;
    for (size_t i = 0; i < view->unit_count; i++) {
        const bot_unit *unit = &view->units[i];
        tally->survivors += unit->side == BOT_SIDE_OWN && unit->kind == BOT_UNIT_MOBILE;
    }
}

bool tally_has_missed_many(const struct tally *tally)
{
    return 100 * tally->missed_ticks > MANY_MISSED_PERCENT * (tally->ticks + tally->missed_ticks);
}

struct phrase describe_missed_ticks(double missed, double answered)
{
    struct phrase words = {""};
    phrase_add(&words, "missed %.0f of %.0f ticks (%.1f%%)", missed, missed + answered,
               100 * missed / (missed + answered));
    return words;
}

static json_t *states_json(const struct usage *usage)
{
    json_t *states = json_array();
    for (fsm_state_id id = {1};
         usage->states && id.index <= fsm_machine_state_count(usage->machine); id.index++) {
        const struct state_tally *state = &usage->states[id.index];
        char name[FSM_MAX_NAME + 1];
        bot_text_copy(name, sizeof name, fsm_machine_state_name(usage->machine, id));
        json_array_append_new(states, json_pack("{ss sI sf}", "name", name, "entries",
                                                (json_int_t)state->entries, "seconds",
                                                fsm_time_seconds(state->time)));
    }
    return states;
}

static json_t *body_json(const struct tally *tally)
{
    return json_pack("{si sI sI sI sI}", "score", tally->view->self.score, "kills",
                     (json_int_t)tally->kills, "deaths", (json_int_t)tally->deaths, "pickups",
                     (json_int_t)tally->pickups, "damage_taken", (json_int_t)tally->damage_taken);
}

static json_t *army_json(const struct tally *tally)
{
    return json_pack("{sI sI sI sI sI so}", "kills", (json_int_t)tally->kills, "losses",
                     (json_int_t)tally->deaths, "survivors", (json_int_t)tally->survivors,
                     "damage_taken", (json_int_t)tally->damage_taken, "unit_transitions",
                     (json_int_t)tally->units.transitions, "unit_states",
                     states_json(&tally->units));
}

static json_t *measures_json(const struct tally *tally)
{
    size_t count;
    const bot_total *totals = bot_measures(tally->agent, &count);
    json_t *measures = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(measures, totals[i].name, json_real(totals[i].value));
    }
    return measures;
}

json_t *tally_json(const struct tally *tally)
{
    json_t *summary =
        json_pack("{ss sf ss}", "map", tally->map, "seconds", fsm_time_seconds(tally->view->time),
                  "result", bot_result_name(tally->view->result));
    json_object_update_new(summary, tally->is_strategy ? army_json(tally) : body_json(tally));
    json_object_set_new(summary, "measures", measures_json(tally));
    json_object_set_new(summary, "missed_ticks", json_integer(tally->missed_ticks));
    json_object_set_new(summary, "transitions", json_integer(tally->own.transitions));
    json_object_set_new(summary, "states", states_json(&tally->own));
    return summary;
}

/// Shares are of `whole`. A big machine would fill the screen, so its unused states are left out.
static void print_states(const struct usage *usage, const char *title, fsm_time whole, FILE *out)
{
    const fsm_machine *machine = usage->machine;
    uint32_t count = usage->states ? fsm_machine_state_count(machine) : 0;
    fprintf(out, "  %-20s %8s %9s %6s\n", title, "entries", "seconds", "share");
    for (fsm_state_id id = {1}; id.index <= count; id.index++) {
        const struct state_tally *state = &usage->states[id.index];
        fsm_state_info info = fsm_machine_state(machine, id);
        if (info.kind == FSM_STATE_HISTORY || info.kind == FSM_STATE_DEEP_HISTORY ||
            (count > MAX_LISTED && !state->entries)) {
            continue;
        }
        int indent = 0;
        for (fsm_state_id up = info.parent; up.index; up = fsm_machine_state(machine, up).parent) {
            indent += 2;
        }
        fprintf(out, "  %*s%-*s %8ld %9.1f %5.0f%%\n", indent, "", indent < 20 ? 20 - indent : 0,
                info.name, state->entries, fsm_time_seconds(state->time),
                whole > 0 ? 100 * (double)state->time / (double)whole : 0);
    }
}

void tally_print(const struct tally *tally, const char *name, FILE *out)
{
    const bot_view *view = tally->view;
    double seconds = fsm_time_seconds(view->time);
    fprintf(out, "%s played %.1f s on %s: %s\n", name, seconds, tally->map,
            bot_result_name(view->result));
    if (tally->is_strategy) {
        fprintf(out, "  kills %ld, losses %ld, survivors %ld, damage taken %ld\n", tally->kills,
                tally->deaths, tally->survivors, tally->damage_taken);
    } else {
        fprintf(
            out,
            "  score %d, kills %ld, deaths %ld, damage taken %ld, pickups %ld (%.1f a minute)\n",
            view->self.score, tally->kills, tally->deaths, tally->damage_taken, tally->pickups,
            seconds > 0 ? 60 * (double)tally->pickups / seconds : 0);
    }
    size_t count;
    const bot_total *totals = bot_measures(tally->agent, &count);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%s %g%s", i ? ", " : "  ", totals[i].name, totals[i].value,
                i + 1 < count ? "" : "\n");
    }
    if (tally->missed_ticks) {
        fprintf(out, "  %s\n",
                describe_missed_ticks((double)tally->missed_ticks, (double)tally->ticks).text);
    }
    if (!tally->is_strategy || fsm_machine_state_count(tally->own.machine) > 1) {
        print_states(&tally->own, "state", view->time, out);
    }
    if (tally->units.machine) {
        print_states(&tally->units, "unit state", tally->units.total, out);
    }
}
