// A step, as docs/rules.md lists it.
#include "fsm/exec/step.h"

void step_begin(struct step *step, fsm_exec *exec, fsm_time elapsed)
{
    const fsm_machine *machine = exec->machine;
    struct inbox *inbox = exec_inbox(exec);
    exec->shortcuts = IN_STEP;
    exec->now += elapsed;
    step->tick.context = exec->context;
    step->tick.exec = step->exec = exec;
    step->tick.now = exec->now;
    step->tick.elapsed = elapsed;
    step->tick.event = inbox ? inbox->event : NULL;
    step->machine = machine;
    step->states = machine->states;
    step->inbox = inbox;
    if (WITH_LIFECYCLE) {
        step->moves = machine->move_capacity ? exec_moves(exec) : &step->only_move;
        step->parted_from = NULL;
        step->failure = FSM_OK;
        step->is_stopping = step->urgent = false;
        for (uint32_t i = 0; i < machine->states->slot_end; i++) {
            exec->slots[i].asked = false;
        }
    }
}

/// Leaves every state, and forgets all that was asked of them.
static void leave_everything(struct step *step, const struct state *final)
{
    exit_states(step, 1, step->states->slot_end);
    if (final) {
        script_result(step, final);
    }
    step->exec->slots[0] = (struct slot){0};
    step->exec->move_count = 0;
    step->exec->deferred = false;
    request_queue_clear(step->exec);
    if (step->inbox) {
        inbox_clear(step->inbox);
    }
}

static void finish_machine(struct step *step)
{
    fsm_exec *exec = step->exec;
    uint32_t final = exec->slots[1].state;
    leave_everything(step, &step->states[final]);
    exec->slots[1].state = final; // for fsm_exec_final_state(); the slot counts as empty
    exec->stage = EXEC_FINISHED;
    TRACE(exec, FSM_TRACE_FINISH, .state = {final});
}

/// Whether it has one region and all its states are running. If so, `leaf` is the last of them.
static bool is_steady(struct step *step)
{
    fsm_exec *exec = step->exec;
    uint32_t i = 0;
    for (; i < step->states->slot_end && exec->slots[i].phase == FSM_PHASE_RUNNING; i++) {
        exec->leaf = exec->slots[i].state;
    }
    return i && !step->machine->has_parallel && state_is_leaf(&step->states[exec->leaf]) &&
           !exec->move_count;
}

static uint8_t next_shortcuts(struct step *step)
{
    const fsm_exec *exec = step->exec;
    const fsm_machine *machine = step->machine;
    if (WITH_LIFECYCLE && !is_steady(step)) {
        return 0;
    }
    bool is_plain = !WITH_EVERYTHING || (machine->shortlists && !exec->traced);
    bool is_quiet = !exec->triggered && !exec->deferred && !(step->inbox && step->inbox->waiting);
    bool is_idle = is_quiet && step->states[exec->leaf].has_idle_check &&
                   !IS_TRACED(exec, FSM_TRACE_CANDIDATE | FSM_TRACE_WAITING);
    unsigned idle = !is_idle                                         ? 0
                    : WITH_REQUESTS && machine->layout.request_queue ? request_queue_shortcut(exec)
                                                                     : SHORTCUT_IDLE;
    bool takes_events_directly = is_plain && is_quiet && !(machine->causes & CAUSE_ALWAYS) &&
                                 step->inbox && !step->inbox->event;
    return (uint8_t)((is_plain ? SHORTCUT_PLAIN : 0) |
                     (takes_events_directly ? SHORTCUT_DIRECT_EVENT : 0) | idle);
}

fsm_status step_end(struct step *step, bool polled)
{
    fsm_exec *exec = step->exec;
    // The top level rests once it has reached a final state and that is clean.
    if (WITH_LIFECYCLE && exec->slots[0].phase == FSM_PHASE_RESTING) {
        finish_machine(step);
    }
    if (exec->triggered) {
        pass_triggers(exec, polled);
    }
    if (WITH_EVERYTHING && step->inbox && step->inbox->loss) {
        step->failure = step->inbox->loss;
        step->inbox->loss = FSM_OK;
    }
    exec->shortcuts = next_shortcuts(step);
    return WITH_EVERYTHING && step->failure ? step->failure
           : exec->deferred                 ? FSM_WARNING_DEFERRED
                                            : FSM_OK;
}

void step_start(struct step *step)
{
    fsm_exec *exec = step->exec;
    if (exec->stage != EXEC_NEW || !WITH_EVERYTHING) {
        return;
    }
    exec->stage = EXEC_RUNNING;
    exec->slots[0] = (struct slot){.entered_at = exec->now, .phase = FSM_PHASE_RUNNING};
    if (!script_open(step)) {
        exec->slots[0] = (struct slot){0};
        exec->stage = EXEC_NEW;
        step->failure = FSM_ERROR_MEMORY;
        return;
    }
    script_act(step, step->states, step->states->entry_script);
    plan_entry(step, step->states, &step->states->initial);
    wind_up(step);
    watch_timers(tick_for(step, first_leaf(step, step->states)), step->states, true);
    if (step->inbox) {
        run_to_completion(step, false);
    }
}

void step_stop(struct step *step)
{
    if (step->exec->stage != EXEC_FINISHED) {
        step->is_stopping = true;
        wind_down(step, 1, step->states->slot_end);
        leave_everything(step, NULL);
        step->exec->stage = EXEC_STOPPED;
    }
}

static bool is_running(const struct step *step)
{
    return !WITH_EVERYTHING || step->exec->stage == EXEC_RUNNING;
}

/// The numbers are those of "A step" in docs/rules.md. 1 is step_begin(), and 9 step_end().
static void take_step(struct step *step)
{
    bool has_request_queue = WITH_REQUESTS && step->machine->layout.request_queue;
    if (WITH_LIFECYCLE) {
        clean_up_ended(step); // 2
    }
    if (step->machine->has_timers) {
        watch_all_timers(step); // 3
    }
    bool has_moves = poll_transitions(step); // 4
    if (has_request_queue) {
        age_requests(step->exec);
        choose_hop(step);
    }
    if (has_moves || WITH_LIFECYCLE) {
        make_moves(step); // 5 and 6
    }
    if (step->inbox || has_request_queue) {
        run_to_completion(step, true); // 7
    }
    if (IS_TRACED(step->exec, FSM_TRACE_WAITING)) {
        trace_waiting(step->exec);
    }
    if (step->machine->has_runs) {
        run_states(step); // 8
    }
}

fsm_status step_whole(fsm_exec *exec, fsm_time elapsed, const struct transition *forced)
{
    struct step step;
    step_begin(&step, exec, elapsed);
    step_start(&step);
    if (is_running(&step)) {
        if (forced && exec_is_in(exec, forced->source)) {
            force_transition(&step, forced);
        }
        take_step(&step);
    }
    return step_end(&step, true);
}

fsm_status step_events(fsm_exec *exec)
{
    struct step step;
    step_begin(&step, exec, 0);
    step_start(&step);
    if (is_running(&step)) {
        run_to_completion(&step, true);
    }
    step.inbox->event = NULL;
    return step_end(&step, false);
}

// Running to completion: eventless transitions first, then hops, internal events, then external
// ones.

static bool is_related(const struct state *a, const struct state *b)
{
    return a == b || state_contains(a, b) || state_contains(b, a);
}

/// Whether the event could mean something to a state in `busy`; or with `around`, to one around it
/// or to a transition that would leave it.
static bool concerns(const struct step *step, const fsm_event *event, const struct state *busy,
                     bool around)
{
    const fsm_machine *machine = step->machine;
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
        if (concerns(step, event, step->moves[i].domain, true)) {
            return true;
        }
    }
    for (uint32_t i = 1; i < step->states->slot_end; i++) {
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

static inline void take_microstep(struct step *step)
{
    TRACE(step->exec, FSM_TRACE_MICROSTEP, .state = {0});
    make_moves(step);
}

static void take_event(struct step *step, enum queue_name queue)
{
    struct inbox *inbox = step->inbox;
    inbox_take(inbox, queue);
    if (queue != QUEUE_INTERNAL) {
        fsm_time now = step->exec->now;
        fsm_time late =
            queue == QUEUE_DELAYED ? now - inbox->current->due : inbox->current->event.ago;
        inbox->lateness = late < now ? late : now;
    }
    step->tick.event = inbox->event;
    step->event_key = WITH_EVERYTHING ? 0 : event_key_of(step->machine, inbox->event->name);
    if (!WITH_SCRIPTS || script_take(step)) {
        TRACE(step->exec, FSM_TRACE_EVENT, .event = inbox->event);
        if (choose_transitions(step, CAUSE_EVENT)) {
            take_microstep(step);
        }
    }
}

/// The queue whose turn it is, or QUEUE_COUNT.
static enum queue_name next_queue(struct step *step, bool with_external)
{
    const struct queue *queues = step->inbox->queues;
    if (WITH_SCRIPTS && !queues[QUEUE_INTERNAL].first) {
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
    const fsm_machine *machine = step->machine;
    bool chosen = (machine->causes & CAUSE_ALWAYS && choose_transitions(step, CAUSE_ALWAYS)) ||
                  (WITH_REQUESTS && with_hops && machine->layout.request_queue && choose_hop(step));
    if (chosen) {
        take_microstep(step);
    }
    return chosen;
}

void run_to_completion(struct step *step, bool with_external)
{
    fsm_exec *exec = step->exec;
    struct inbox *inbox = step->inbox;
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
        if (queue == QUEUE_COUNT ||
            (WITH_LIFECYCLE && must_wait(step, &inbox->queues[queue].first->event))) {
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
    text_add(&text, "done.state.%s", state_name(step->machine, state));
    fsm_exec_post(step->exec, &(fsm_event){name, data, FSM_EVENT_PLATFORM});
}
