#include "lab/play/narrator.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LINE_SIZE 1024

void narrator_tell(const struct narrator *narrator, enum line_kind kind, const char *format, ...)
{
    char line[LINE_SIZE];
    fsm_time time = bot_client_agent(narrator->client)->view->time;
    int used = snprintf(line, sizeof line, "%8.2f  %.*s%s", fsm_time_seconds(time), BOT_NAME_SIZE,
                        narrator->name ? narrator->name : "", narrator->name ? ": " : "");
    va_list args;
    va_start(args, format);
    vsnprintf(line + used, sizeof line - (size_t)used, format, args);
    va_end(args);
    bot_text_copy(line, sizeof line, line);
    narrator->tell(kind, line, narrator->user);
}

static bool is_detailed(const struct narrator *narrator)
{
    return narrator->own.observer.kinds & FSM_TRACE_PHASE;
}

static void tell_unit_event(const struct narrator *narrator, const bot_event *event)
{
    const char *side = bot_side_name(event->side);
    uint32_t unit = event->other.index;
    if (event->kind == BOT_EVENT_UNIT_DIED) {
        narrator_tell(narrator, LINE_EVENT, "  %s unit %u died (%s)", side, unit, event->name);
    } else if (event->kind == BOT_EVENT_UNIT_PROMOTED) {
        narrator_tell(narrator, LINE_EVENT, "  %s unit %u became %s", side, unit, event->name);
    } else if (is_detailed(narrator)) { // every arrow of a battle would drown the rest
        narrator_tell(narrator, LINE_EVENT, "  %s unit %u took %d damage", side, unit,
                      event->amount);
    }
}

/// Hits and bumps come too often for any but a detailed telling.
static void tell_touch(const struct narrator *narrator, const bot_event *event)
{
    const char *whom = *event->name ? event->name : "someone";
    if (!is_detailed(narrator)) {
        return;
    }
    if (event->kind == BOT_EVENT_BUMPED) {
        narrator_tell(narrator, LINE_EVENT, "  bumped into %s",
                      event->other.index ? whom : "a wall");
    } else {
        narrator_tell(narrator, LINE_EVENT, event->amount ? "  hit %s for %d" : "  hit %s%.0d",
                      whom, event->amount);
    }
}

static void tell_event(const struct narrator *narrator, const bot_event *event)
{
    switch (event->kind) {
    case BOT_EVENT_SPAWNED:
        narrator_tell(narrator, LINE_EVENT, "  spawned");
        break;
    case BOT_EVENT_DAMAGED:
        narrator_tell(narrator, LINE_EVENT, "  took %d damage", event->amount);
        break;
    case BOT_EVENT_PICKED_UP:
        narrator_tell(narrator, LINE_EVENT, "  picked up %s", event->name);
        break;
    case BOT_EVENT_KILLED:
        narrator_tell(narrator, LINE_EVENT, "  killed %s", event->name);
        break;
    case BOT_EVENT_DIED:
        narrator_tell(narrator, LINE_EVENT, event->other.index ? "  killed by %s" : "  died%.0s",
                      event->name);
        break;
    case BOT_EVENT_OTHER_DIED:
        narrator_tell(narrator, LINE_EVENT,
                      event->by.index ? "  %s was killed by %s" : "  %s died%.0s", event->name,
                      event->text);
        break;
    case BOT_EVENT_HIT:
    case BOT_EVENT_BUMPED:
        tell_touch(narrator, event);
        break;
    case BOT_EVENT_CHAT:
        narrator_tell(narrator, LINE_EVENT, "  %s says: %s", event->name, event->text);
        break;
    case BOT_EVENT_MESSAGE:
        narrator_tell(narrator, LINE_EVENT, "  from the team: %s%s%s", event->name,
                      *event->text ? ": " : "", event->text);
        break;
    case BOT_EVENT_UNIT_DAMAGED:
    case BOT_EVENT_UNIT_DIED:
    case BOT_EVENT_UNIT_PROMOTED:
        tell_unit_event(narrator, event);
        break;
    case BOT_EVENT_ORDER_DROPPED: // The bot's log tells of it.
        break;
    }
}

/// Events come before anything that the bot does about them.
static void tell_events(struct narrator *narrator)
{
    const bot_view *view = bot_client_agent(narrator->client)->view;
    bool is_due = narrator->own.observer.notice && !narrator->events_told;
    for (size_t i = 0; is_due && i < view->event_count; i++) {
        tell_event(narrator, &view->events[i]);
    }
    narrator->events_told = true;
}

/// Adds the innermost states that are about to be entered, unless that is just `named`.
static void add_arrivals(char line[LINE_SIZE], const fsm_exec *exec, fsm_state_id named)
{
    const fsm_machine *machine = fsm_exec_machine(exec);
    fsm_state_info info = fsm_machine_state(machine, named);
    if (!named.index || (!info.descendant_count && info.kind < FSM_STATE_HISTORY)) {
        return;
    }
    const char *joint = " (to ";
    for (fsm_state_id id = {1}; id.index <= fsm_machine_state_count(machine); id.index++) {
        info = fsm_machine_state(machine, id);
        if (!info.descendant_count && fsm_exec_phase(exec, id) == FSM_PHASE_PENDING) {
            snprintf(line + strlen(line), LINE_SIZE - strlen(line), "%s%s", joint, info.name);
            joint = ", ";
        }
    }
    snprintf(line + strlen(line), LINE_SIZE - strlen(line), ")");
}

/// "unit 7: ", to go before a line; nothing for the bot itself.
struct speaker {
    char label[24];
};

static struct speaker speaker_of(bot_id unit)
{
    struct speaker speaker = {""};
    if (unit.index) {
        snprintf(speaker.label, sizeof speaker.label, "unit %u: ", unit.index);
    }
    return speaker;
}

static void notice(const fsm_trace *trace, void *user)
{
    struct narrated_exec *story = user;
    struct narrator *narrator = story->narrator;
    struct speaker who = speaker_of(story->unit ? story->unit->unit->id : (bot_id){0});
    const fsm_machine *machine = fsm_exec_machine(trace->exec);
    fsm_state_info state = fsm_machine_state(machine, trace->state);
    char line[LINE_SIZE];
    tell_events(narrator);
    if (trace->kind == FSM_TRACE_ENTER && !story->under_way) {
        snprintf(line, sizeof line, "starts in %s", state.name);
        add_arrivals(line, trace->exec, trace->state);
        narrator_tell(narrator, LINE_DECISION, "%s%s", who.label, line);
    }
    if (trace->kind & (FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_TRANSITION)) {
        story->under_way = trace->kind != FSM_TRACE_EXIT || state.parent.index;
    }
    bool is_decision = trace->kind & (FSM_TRACE_TRANSITION | FSM_TRACE_FINISH | FSM_TRACE_DEFERRED);
    if (is_decision || is_detailed(narrator)) {
        fsm_trace_describe(trace, line, sizeof line);
        if (trace->kind == FSM_TRACE_TRANSITION) {
            add_arrivals(line, trace->exec, trace->target);
        }
        narrator_tell(narrator, is_decision ? LINE_DECISION : LINE_DETAIL,
                      is_decision ? "%s%s" : "    %s%s", who.label, line);
    }
}

void narrator_begin(struct narrator *narrator, bot_client *client, bool detailed)
{
    unsigned decisions = FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_TRANSITION |
                         FSM_TRACE_FINISH | FSM_TRACE_DEFERRED;
    unsigned details = FSM_TRACE_PHASE | FSM_TRACE_CANDIDATE | FSM_TRACE_EVENT | FSM_TRACE_REQUEST |
                       FSM_TRACE_WAITING;
    narrator->client = client;
    narrator->own = (struct narrated_exec){
        .narrator = narrator,
        .observer = {notice, &narrator->own, decisions | (detailed ? details : 0)},
    };
    fsm_exec_add_observer(bot_client_agent(client)->exec, &narrator->own.observer);
}

void narrator_follow(struct narrator *narrator, const bot_unit_agent *unit,
                     struct narrated_exec *narrated)
{
    if (narrator->own.observer.notice) {
        *narrated = (struct narrated_exec){
            narrator, unit, {notice, narrated, narrator->own.observer.kinds}};
        fsm_exec_add_observer(unit->exec, &narrated->observer);
    }
}

void narrator_end_tick(struct narrator *narrator)
{
    tell_events(narrator);
    narrator->events_told = false;
}

void narrator_log(struct narrator *narrator, const bot_log_line *line)
{
    bool is_info = line->level == BOT_LOG_INFO;
    tell_events(narrator);
    narrator_tell(narrator, line->level >= BOT_LOG_WARNING ? LINE_ALARM : LINE_LOG,
                  "  %s%s%s%s%s%s", is_info ? "" : bot_log_level_name(line->level),
                  is_info ? "" : ": ", speaker_of(line->unit).label, line->state,
                  *line->state ? ": " : "", line->text);
}

void narrator_tell_fault(const struct narrator *narrator, const fsm_fault *fault, const char *file)
{
    const char *severity = fault->is_warning ? "warning" : "error";
    if (fault->place.line) {
        narrator_tell(narrator, LINE_ALARM, "%s:%u: %s: %s", file, fault->place.line, severity,
                      fault->text);
    } else {
        narrator_tell(narrator, LINE_ALARM, "%s: %s: %s", file, severity, fault->text);
    }
}
