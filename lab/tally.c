#include "lab/tally.h"

#include <stdlib.h>
#include <string.h>

/// Counts follow their states by name. If memory runs out, there are none from then on.
static void follow_reload(struct tally *tally, const fsm_trace *trace)
{
    const fsm_machine *machine = fsm_exec_machine(trace->exec);
    struct state_tally *states = calloc(fsm_machine_state_count(machine) + 1, sizeof *states);
    for (fsm_state_id id = {1}; states && id.index <= fsm_machine_state_count(trace->previous);
         id.index++) {
        if (tally->states[id.index].entries) {
            states[fsm_machine_find_state(machine, fsm_machine_state_name(trace->previous, id))
                       .index] = tally->states[id.index];
        }
    }
    free(tally->states);
    tally->states = states;
}

static void notice(const fsm_trace *trace, void *user)
{
    struct tally *tally = user;
    if (!tally->states) {
        return;
    }
    if (trace->kind == FSM_TRACE_RELOAD) {
        follow_reload(tally, trace);
        return;
    }
    struct state_tally *state = &tally->states[trace->state.index];
    fsm_time now = bot_client_agent(tally->client)->view->time;
    if (trace->kind == FSM_TRACE_ENTER) {
        state->entries++;
        state->time -= now;
    } else if (trace->kind == FSM_TRACE_EXIT) {
        state->time += now;
    } else {
        tally->transitions++;
    }
}

static const fsm_machine *machine_of(const struct tally *tally)
{
    return fsm_exec_machine(bot_client_exec(tally->client));
}

bool tally_begin(struct tally *tally, bot_client *client)
{
    *tally = (struct tally){
        .client = client,
        .observer = {notice, tally,
                     FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_TRANSITION | FSM_TRACE_RELOAD},
    };
    tally->states = calloc(fsm_machine_state_count(machine_of(tally)) + 1, sizeof *tally->states);
    return tally->states && !fsm_exec_add_observer(bot_client_exec(client), &tally->observer);
}

void tally_free(struct tally *tally)
{
    free(tally->states);
}

void tally_count(struct tally *tally)
{
    const bot_view *view = bot_client_agent(tally->client)->view;
    tally->ticks++;
    memcpy(tally->map, view->level->name, sizeof tally->map);
    for (size_t i = 0; i < view->event_count; i++) {
        const bot_event *event = &view->events[i];
        tally->kills += event->kind == BOT_EVENT_KILLED;
        tally->deaths += event->kind == BOT_EVENT_DIED;
        tally->pickups += event->kind == BOT_EVENT_PICKED_UP;
        tally->damage_taken += event->kind == BOT_EVENT_DAMAGED ? event->amount : 0;
    }
}

json_t *tally_json(const struct tally *tally)
{
    const bot_view *view = bot_client_agent(tally->client)->view;
    const fsm_machine *machine = machine_of(tally);
    json_t *states = json_array();
    for (fsm_state_id id = {1}; tally->states && id.index <= fsm_machine_state_count(machine);
         id.index++) {
        const struct state_tally *state = &tally->states[id.index];
        char name[FSM_MAX_NAME + 1];
        bot_text_copy(name, sizeof name, fsm_machine_state_name(machine, id));
        json_array_append_new(states, json_pack("{ss sI sf}", "name", name, "entries",
                                                (json_int_t)state->entries, "seconds",
                                                fsm_time_seconds(state->time)));
    }
    return json_pack("{ss sf ss si sI sI sI sI sI so}", "map", tally->map, "seconds",
                     fsm_time_seconds(view->time), "result", bot_result_name(view->result), "score",
                     view->self.score, "kills", (json_int_t)tally->kills, "deaths",
                     (json_int_t)tally->deaths, "pickups", (json_int_t)tally->pickups,
                     "damage_taken", (json_int_t)tally->damage_taken, "transitions",
                     (json_int_t)tally->transitions, "states", states);
}

void tally_print(const struct tally *tally, const char *name, FILE *out)
{
    const bot_view *view = bot_client_agent(tally->client)->view;
    const fsm_machine *machine = machine_of(tally);
    double seconds = fsm_time_seconds(view->time);
    fprintf(out, "%s played %.1f s on %s: %s\n", name, seconds, tally->map,
            bot_result_name(view->result));
    fprintf(out,
            "  score %d, kills %ld, deaths %ld, damage taken %ld, pickups %ld (%.1f a minute)\n",
            view->self.score, tally->kills, tally->deaths, tally->damage_taken, tally->pickups,
            seconds > 0 ? 60 * (double)tally->pickups / seconds : 0);
    fprintf(out, "  %-20s %8s %9s %6s\n", "state", "entries", "seconds", "share");
    for (fsm_state_id id = {1}; tally->states && id.index <= fsm_machine_state_count(machine);
         id.index++) {
        fsm_state_info info = fsm_machine_state(machine, id);
        if (info.kind == FSM_STATE_HISTORY || info.kind == FSM_STATE_DEEP_HISTORY) {
            continue;
        }
        int indent = 0;
        for (fsm_state_id up = info.parent; up.index; up = fsm_machine_state(machine, up).parent) {
            indent += 2;
        }
        double time = fsm_time_seconds(tally->states[id.index].time);
        fprintf(out, "  %*s%-*s %8ld %9.1f %5.0f%%\n", indent, "", indent < 20 ? 20 - indent : 0,
                info.name, tally->states[id.index].entries, time,
                seconds > 0 ? 100 * time / seconds : 0);
    }
}
