// Observers, and trace records in words.
#include "base/numeral.h"
#include "fsm/exec/request_queue.h"
#include "fsm/exec/step.h"

#include <string.h>

static unsigned kinds_of(const fsm_observer *observer)
{
    return observer->kinds ? observer->kinds : ~(unsigned)FSM_TRACE_CONDITION;
}

/// The link that points to `observer`, or the last one.
static fsm_observer **find_link(fsm_exec *exec, const fsm_observer *observer)
{
    fsm_observer **link = &exec->observers;
    while (*link && *link != observer) {
        link = &(*link)->next;
    }
    return link;
}

static void gather_kinds(fsm_exec *exec)
{
    exec->traced = 0;
    exec_unsettle(exec);
    for (const fsm_observer *observer = exec->observers; observer; observer = observer->next) {
        exec->traced |= (uint16_t)kinds_of(observer);
    }
}

fsm_status fsm_exec_add_observer(fsm_exec *exec, fsm_observer *observer)
{
    fsm_observer **link = find_link(exec, observer);
    if (exec_is_busy(exec) || *link || !observer->notice) {
        return exec_is_busy(exec) ? FSM_ERROR_BUSY : FSM_ERROR_ARGUMENT;
    }
    observer->next = NULL;
    *link = observer;
    gather_kinds(exec);
    return FSM_OK;
}

fsm_status fsm_exec_remove_observer(fsm_exec *exec, fsm_observer *observer)
{
    fsm_observer **link = find_link(exec, observer);
    if (exec_is_busy(exec) || !*link) {
        return exec_is_busy(exec) ? FSM_ERROR_BUSY : FSM_ERROR_ARGUMENT;
    }
    *link = observer->next;
    gather_kinds(exec);
    return FSM_OK;
}

void trace_condition(const fsm_exec *exec, const struct guard *asked)
{
    TRACE(exec, FSM_TRACE_CONDITION,
          .condition = asked ? (uint32_t)(asked - exec->machine->guards) + 1 : 0);
}

void trace_send(const fsm_exec *exec, fsm_trace *trace)
{
    trace->exec = exec;
    trace->now = exec->now;
    for (const fsm_observer *observer = exec->observers; observer; observer = observer->next) {
        if (kinds_of(observer) & trace->kind) {
            observer->notice(trace, observer->user);
        }
    }
}

void trace_transition(const fsm_exec *exec, const struct move *move)
{
    const struct transition *transition = move->transition;
    struct inbox *inbox = exec_inbox(exec);
    if (inbox) {
        inbox->recent[inbox->recent_count++ % RECENT_TRANSITIONS] = transition->id;
    }
    bool is_declared = transition->id <= exec->machine->image.header->transition_count;
    fsm_trace trace = {
        .kind = FSM_TRACE_TRANSITION,
        .state = {move->subject->id},
        .transition = {is_declared ? transition->id : 0},
        .target = {transition->to.state ? transition->to.state->id : 0},
        .forced = move->forced,
    };
    if (transition->cause == CAUSE_REQUEST) {
        trace.request = report_mover(exec);
    }
    trace_send(exec, &trace);
}

const char *fsm_phase_name(fsm_phase phase)
{
    static const char *const names[] = {"inactive", "pending",   "readying",
                                        "running",  "finishing", "interrupting",
                                        "cleaning", "stopped",   "resting"};
    return NAME_OF(names, phase);
}

const char *fsm_hook_name(fsm_hook hook)
{
    static const char *const names[] = {"init",           "is_ready", "run",        "interrupt",
                                        "is_interrupted", "cleanup",  "is_cleaned", "enter",
                                        "update",         "exit"};
    return NAME_OF(names, hook);
}

static void describe_transition(struct text *text, const fsm_trace *trace)
{
    const fsm_machine *machine = trace->exec->machine;
    const struct transition *transition = machine->declared[trace->transition.index];
    text_add(text, "%s -> ", fsm_machine_state_name(machine, trace->state));
    if (trace->request.request.index || !transition) {
        text_add(text, "%s: %s %s%s", fsm_machine_state_name(machine, trace->target),
                 trace->request.is_exit ? "exit of" : "for",
                 fsm_machine_request(machine, trace->request.request).name,
                 transition ? "" : ", by a switch table");
        return;
    }
    describe_targets(text, machine, &transition->to);
    text_add(text, ": %s", trace->forced ? "forced" : "");
    if (!trace->forced) {
        describe_reason(text, machine, transition);
    }
}

/// Names the states that transits lead through from the present one.
static void describe_transits(struct text *text, const fsm_exec *exec)
{
    const struct state *first = request_queue_state(exec);
    const struct state *state = first;
    for (uint32_t n = 0; state && n < RECENT_TRANSITIONS && (!n || state != first); n++) {
        const struct transition *transit = exec->machine->routing->stops[state->id].transit;
        text_add(text, n ? ", %s" : "; looping through %s", state_name(exec->machine, state));
        state = transit ? transit->to.state : NULL;
    }
}

/// Names the sources of the transitions that fired last, each once, in document order.
static void describe_loop(struct text *text, const fsm_exec *exec)
{
    const struct inbox *inbox = exec_inbox(exec);
    text_add(text, "cut off after %u microsteps, to go on in the next step",
             exec_settings(exec)->microstep_limit);
    if (!inbox) {
        describe_transits(text, exec);
        return;
    }
    uint32_t count =
        inbox->recent_count < RECENT_TRANSITIONS ? inbox->recent_count : RECENT_TRANSITIONS;
    for (const struct state *named = NULL;;) {
        const struct state *next = NULL;
        for (uint32_t i = 0; i < count; i++) {
            const struct state *source = exec->machine->declared[inbox->recent[i]]->source;
            next = (!named || source > named) && (!next || source < next) ? source : next;
        }
        if (!next) {
            return;
        }
        text_add(text, named ? ", %s" : "; looping through %s",
                 next->parent ? state_name(exec->machine, next) : "*");
        named = next;
    }
}

size_t fsm_trace_describe(const fsm_trace *trace, char *text, size_t size)
{
    static const char *const outcomes[] = {"", " (done)", " (failed)"};
    struct text line = text_begin(text, size);
    const char *state = fsm_machine_state_name(trace->exec->machine, trace->state);
    switch (trace->kind) {
    case FSM_TRACE_ENTER:
        text_add(&line, "enter %s", state);
        break;
    case FSM_TRACE_EXIT:
        text_add(&line, "exit %s", state);
        break;
    case FSM_TRACE_PHASE:
        text_add(&line, "%s is %s%s", state, fsm_phase_name(trace->phase),
                 NAME_OF(outcomes, trace->outcome));
        break;
    case FSM_TRACE_HOOK:
        text_add(&line, "%s.%s", state, fsm_hook_name(trace->hook));
        break;
    case FSM_TRACE_TRANSITION:
        describe_transition(&line, trace);
        break;
    case FSM_TRACE_CANDIDATE:
        describe_transition(&line, trace);
        text_add(&line, " [");
        explain_verdict(&line, trace);
        text_add(&line, "]");
        break;
    case FSM_TRACE_FINISH:
        text_add(&line, "finished in %s", state);
        break;
    case FSM_TRACE_EVENT:
        text_add(&line, "%s event %s",
                 trace->event->kind == FSM_EVENT_EXTERNAL ? "external" : "internal",
                 trace->event->name);
        text_add(&line, trace->event->data ? " %s" : "%.0s",
                 trace->event->data ? trace->event->data : "");
        break;
    case FSM_TRACE_MICROSTEP:
        text_add(&line, "microstep");
        break;
    case FSM_TRACE_DEFERRED:
        describe_loop(&line, trace->exec);
        break;
    case FSM_TRACE_REQUEST:
    case FSM_TRACE_WAITING:
        describe_report(&line, trace->exec, &trace->request);
        break;
    case FSM_TRACE_PART_EXIT:
    case FSM_TRACE_PART_ENTER:
        text_add(&line, "part %u %s %s", trace->part,
                 trace->kind == FSM_TRACE_PART_EXIT ? "exits" : "enters",
                 part_name(trace->exec->machine, trace->state.index, trace->part));
        break;
    case FSM_TRACE_CONDITION:
        text_add(&line, trace->condition ? "condition %u is asked" : "the condition has answered",
                 trace->condition);
        break;
    case FSM_TRACE_RELOAD:
        text_add(&line, "the machine was reloaded");
        break;
    }
    return line.length;
}
