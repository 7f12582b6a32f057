// Running to completion: eventless transitions first, then hops, internal events, then external
// ones.
#include "fsm/exec/dice.h"
#include "fsm/exec/step.h"

static bool is_related(const struct state *a, const struct state *b)
{
    return a == b || state_contains(a, b) || state_contains(b, a);
}

/// Whether the event could mean something to a state in `busy`; or with `around`, to one around it
/// or to a transition that would leave it.
static bool concerns(const struct step *step, const fsm_event *event, const struct state *busy,
                     bool around)
{
    const fsm_machine *machine = step->exec->machine;
    for (uint32_t id = 1; id <= machine->image.header->transition_count; id++) {
        const struct transition *transition = machine->declared[id];
        const struct state *source = transition->source;
        bool touches = around ? is_related(source, busy) ||
                                    (transition->domain && is_related(transition->domain, busy))
                              : source == busy || state_contains(busy, source);
        if (touches && transition->event && descriptors_match(transition->event, event->name)) {
            return true;
        }
    }
    return false;
}

/// An event waits for a transition under way, and for states that are ending or yet to be entered,
/// unless it is only for other regions.
static bool must_wait(const struct step *step, const fsm_event *event)
{
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        if (concerns(step, event, moves_of(step)[i].domain, true)) {
            return true;
        }
    }
    for (uint32_t i = 1; i < states_of(step)->slot_end; i++) {
        const struct slot *slot = &step->exec->slots[i];
        bool is_busy = slot->phase == FSM_PHASE_PENDING || slot_is_ending(slot);
        if (is_busy && concerns(step, event, state_in(step, i), slot_is_ending(slot))) {
            return true;
        }
        if (is_busy || slot->answered) {
            i = state_in(step, i)->slot_end - 1;
        }
    }
    return false;
}

static void take_microstep(struct step *step)
{
    TRACE(step->exec, FSM_TRACE_MICROSTEP, .state = {0});
    make_moves(step);
}

static void take_event(struct step *step, enum queue_name queue)
{
    struct inbox *inbox = exec_inbox(step->exec);
    inbox_take(inbox, queue);
    roll_for_occasion(step->exec);
    if (queue != QUEUE_INTERNAL) {
        fsm_time now = step->exec->now;
        fsm_time late =
            queue == QUEUE_DELAYED ? now - inbox->current->due : inbox->current->event.ago;
        inbox->lateness = late < now ? late : now;
    }
    step->tick.event = inbox->event;
    if (script_take(step)) {
        TRACE(step->exec, FSM_TRACE_EVENT, .event = inbox->event);
        if (choose_transitions(step, CAUSE_EVENT)) {
            take_microstep(step);
        }
    }
}

/// The queue whose turn it is, or QUEUE_COUNT.
static enum queue_name next_queue(struct step *step, bool with_external)
{
    const struct queue *queues = exec_inbox(step->exec)->queues;
    if (!queues[QUEUE_INTERNAL].first) {
        script_settle(step);
    }
    const struct inbox_item *delayed = queues[QUEUE_DELAYED].first;
    return queues[QUEUE_INTERNAL].first                 ? QUEUE_INTERNAL
           : !with_external                             ? QUEUE_COUNT
           : queues[QUEUE_EXTERNAL].first               ? QUEUE_EXTERNAL
           : delayed && delayed->due <= step->exec->now ? QUEUE_DELAYED
                                                        : QUEUE_COUNT;
}

/// Takes an eventless transition or a hop, if there is one.
static bool take_own_step(struct step *step, bool with_hops)
{
    const fsm_machine *machine = step->exec->machine;
    bool chosen = (machine->causes & CAUSE_ALWAYS && choose_transitions(step, CAUSE_ALWAYS)) ||
                  (with_hops && machine->layout.request_queue && choose_hop(step));
    if (chosen) {
        take_microstep(step);
    }
    return chosen;
}

void run_to_completion(struct step *step, bool with_external)
{
    fsm_exec *exec = step->exec;
    struct inbox *inbox = exec_inbox(step->exec);
    // Events that were waiting already are no loop, so each of them gets the whole allowance. Those
    // left by a deferred step may be one.
    uint32_t backlog = exec->deferred || !inbox ? 0 : inbox->queues[QUEUE_EXTERNAL].count;
    const uint64_t limit = exec_settings(exec)->microstep_limit;
    uint64_t left = limit;
    for (; left && !exec->slots[0].outcome; left--) {
        if (take_own_step(step, with_external)) {
            continue;
        }
        enum queue_name queue = inbox ? next_queue(step, with_external) : QUEUE_COUNT;
        if (queue == QUEUE_COUNT || must_wait(step, &inbox->queues[queue].first->event)) {
            break;
        }
        if (queue == QUEUE_EXTERNAL && backlog) {
            backlog--;
            left = limit + 1;
        }
        take_event(step, queue);
    }
    if (inbox) {
        inbox->lateness = 0;
    }
    exec->deferred = !left && !exec->slots[0].outcome;
    if (exec->deferred) {
        TRACE(exec, FSM_TRACE_DEFERRED, .state = {0});
    }
}

void announce_done(struct step *step, const struct state *state, const char *data)
{
    char name[sizeof "done.state." + FSM_MAX_NAME];
    struct text text = text_begin(name, sizeof name);
    text_add(&text, "done.state.%s", state_name(step->exec->machine, state));
    fsm_exec_post(step->exec, &(fsm_event){name, data, FSM_EVENT_PLATFORM});
}
