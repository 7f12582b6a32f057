// A step, as docs/rules.md lists it, and the taking of one event.
#include "fsm/exec/params.h"
#include "fsm/exec/sieve.h"

#include <botwright/fsm/params.h>

#define CLOSE_TRACES (FSM_TRACE_HOOK | FSM_TRACE_CONDITION | FSM_TRACE_EVENT | FSM_TRACE_MICROSTEP)

// Beginning and ending

INLINED void begin(struct step *step, fsm_exec *exec, fsm_time elapsed, const fsm_event *event)
{
    exec->chores |= IS_BUSY;
    step->tick.context = exec->context;
    step->tick.exec = step->exec = exec;
    step->tick.now = exec->now;
    step->tick.elapsed = elapsed;
    step->tick.event = event;
    step->parted_from = NULL;
    step->failure = FSM_OK;
    step->is_stopping = step->urgent = false;
}

INLINED const fsm_event *last_event(const fsm_exec *exec)
{
    return RARELY(exec->machine->layout.inbox) ? exec_inbox(exec)->event : NULL;
}

void step_begin(struct step *step, fsm_exec *exec)
{
    begin(step, exec, 0, last_event(exec));
}

/// Leaves every state, and forgets all that was asked of them.
static void leave_everything(struct step *step, const struct state *final)
{
    exit_states(step, 1, states_of(step)->slot_end);
    if (final) {
        script_result(step, final);
    }
    step->exec->slots[0] = (struct slot){0};
    step->exec->move_count = 0;
    step->exec->deferred = false;
    request_queue_clear(step->exec);
    if (exec_inbox(step->exec)) {
        inbox_clear(exec_inbox(step->exec));
    }
}

static void finish_machine(struct step *step)
{
    fsm_exec *exec = step->exec;
    uint32_t final = exec->slots[1].state;
    leave_everything(step, &states_of(step)[final]);
    exec->slots[1].state = final; // for fsm_exec_final_state(); the slot counts as empty
    exec->stage = EXEC_FINISHED;
    TRACE(exec, FSM_TRACE_FINISH, .state = {final});
}

static unsigned find_news(const fsm_exec *exec)
{
    const struct layout *layout = &exec->machine->layout;
    bool has_news =
        exec->triggered || exec->deferred || (layout->inbox && exec_inbox(exec)->waiting);
    unsigned for_requests = !layout->request_queue             ? 0
                            : exec->traced & FSM_TRACE_WAITING ? CHORE_NEWS | CHORE_WALK
                                                               : request_queue_chores(exec);
    return for_requests | (has_news ? CHORE_NEWS : 0);
}

/// Also finds its routine, and lets every wait be asked again.
static unsigned find_chores(fsm_exec *exec)
{
    const struct state *states = exec->machine->states;
    unsigned chores = exec->move_count || !exec->slots[0].phase ? EVERY_CHORE : 0;
    uint32_t leaf = 0;
    for (struct slot *slot = exec->slots, *last = slot + states->slot_end; slot < last; slot++) {
        if (slot->phase == FSM_PHASE_RUNNING && !slot->answered) {
            leaf = slot->state;
            chores |= states[slot->state].chores;
        } else if (slot->phase) {
            slot->asked = false;
            chores = EVERY_CHORE;
        }
    }
    exec->routine = exec->machine->routines ? exec->machine->routines[leaf] : NULL;
    return chores | find_news(exec) | (exec->traced & CLOSE_TRACES ? IS_WATCHED : 0) |
           (exec->traced & FSM_TRACE_CANDIDATE ? CHORE_WALK : 0);
}

/// `was_whole` says that it was a step, which uses up the triggers.
static NOT_INLINED fsm_status take_stock(struct step *step, bool was_whole)
{
    fsm_exec *exec = step->exec;
    struct inbox *inbox = exec_inbox(exec);
    // The top level rests once it has reached a final state and that is clean.
    if (exec->slots[0].phase == FSM_PHASE_RESTING) {
        finish_machine(step);
    }
    if (exec->triggered) {
        pass_triggers(exec, was_whole);
    }
    if (inbox && inbox->loss) {
        step->failure = inbox->loss;
        inbox->loss = FSM_OK;
    }
    exec->chores = (uint16_t)find_chores(exec);
    return step->failure ? step->failure : exec->deferred ? FSM_WARNING_DEFERRED : FSM_OK;
}

INLINED fsm_status end(struct step *step, bool was_whole)
{
    if (RARELY(step->exec->chores & CHORE_NEWS)) {
        return take_stock(step, was_whole);
    }
    step->exec->chores &= (uint16_t)~IS_BUSY;
    return FSM_OK;
}

fsm_status step_end(struct step *step)
{
    return take_stock(step, false);
}

void step_start(struct step *step)
{
    fsm_exec *exec = step->exec;
    if (exec->stage != EXEC_NEW) {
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
    script_act(step, states_of(step), states_of(step)->entry_script);
    plan_entry(step, states_of(step), &states_of(step)->initial);
    wind_up(step);
    watch_timers(tick_for(step, first_leaf(step, states_of(step))), states_of(step), true);
    if (exec_inbox(step->exec)) {
        run_to_completion(step, false);
    }
}

void step_stop(struct step *step)
{
    if (step->exec->stage != EXEC_FINISHED) {
        exec_unsettle(step->exec);
        step->is_stopping = true;
        wind_down(step, 1, states_of(step)->slot_end);
        leave_everything(step, NULL);
        step->exec->stage = EXEC_STOPPED;
    }
}

// A step

INLINED void adopt_routine(fsm_exec *exec, const struct routine *routine)
{
    exec->routine = routine;
    exec->chores = (exec->chores & (IS_BUSY | IS_WATCHED | CHORE_NEWS)) | routine->chores;
}

static NOT_INLINED void take_option_slowly(struct step *step, const struct option *option)
{
    fsm_exec *exec = step->exec;
    struct move move = {option->transition, option->domain, &states_of(step)[option->subject]};
    if (!option->routine || exec->traced & UNPLANNED_TRACES) {
        moves_of(step)[exec->move_count++] = move;
        make_moves(step);
    } else {
        adopt_routine(exec, option->routine);
        follow_calls_openly(exec, &step->tick, &option->calls, &move);
    }
}

/// For a settled executor with one region.
INLINED void take_option(struct step *step, fsm_exec *exec, const struct option *option)
{
    if (RARELY(!option->routine || exec->traced)) {
        take_option_slowly(step, option);
    } else {
        adopt_routine(exec, option->routine);
        follow_calls(exec, &step->tick, &option->calls);
    }
}

/// Outermost first. A state that finishes ends its descendants' work.
INLINED void run_routine(struct step *step, fsm_exec *exec)
{
    for (const struct runner *runner = exec->routine->runners; runner->run; runner++) {
        step->tick.state.index = runner->state;
        step->tick.in_state =
            exec->now - ((const struct slot *)exec_part(exec, runner->slot))->entered_at;
        fsm_outcome outcome =
            runner->run(&step->tick, runner->data ? exec_part(exec, runner->data) : NULL);
        if (RARELY(outcome)) {
            finish_running(step, &states_of(step)[runner->state], outcome);
            return;
        }
    }
}

/// Phases 1 to 6, where a leaf's routine does not say all. False if the machine is not running.
static NOT_INLINED bool walk_and_move(struct step *step, const struct transition *forced)
{
    fsm_exec *exec = step->exec;
    if (exec->chores & CHORE_SETTLE) {
        step_start(step);
        if (exec->stage != EXEC_RUNNING) {
            return false;
        }
        if (forced && exec_is_in(exec, forced->source)) {
            force_transition(step, forced);
        }
        clean_up_ended(step);
    }
    if (machine_has_timers(exec->machine)) {
        watch_all_timers(step);
    }
    poll_transitions(step);
    if (exec->machine->layout.request_queue) {
        age_requests(exec);
        choose_hop(step);
    }
    if (exec->move_count || exec->chores & CHORE_SETTLE) {
        make_moves(step);
    }
    return true;
}

/// Phases 7 to 9 likewise.
static NOT_INLINED fsm_status complete_step(struct step *step)
{
    fsm_exec *exec = step->exec;
    const struct layout *layout = &exec->machine->layout;
    if (exec->chores & (CHORE_NEWS | CHORE_EVENTLESS) && (layout->inbox || layout->request_queue)) {
        run_to_completion(step, true);
        if (IS_TRACED(exec, FSM_TRACE_WAITING)) {
            trace_waiting(exec);
        }
    }
    if (exec->chores & CHORE_RUN) {
        run_states(step);
    }
    return end(step, true);
}

static NOT_INLINED const struct option *poll_openly(struct step *step)
{
    return first_open(step->exec, &step->tick, step->exec->routine->polls, true);
}

/// The numbers are those of "A step" in docs/rules.md.
static NOT_INLINED fsm_status take_step(fsm_exec *exec, fsm_time elapsed,
                                        const struct transition *forced)
{
    struct step step;
    begin(&step, exec, elapsed, last_event(exec));
    if (RARELY(exec->chores & CHORE_WALK)) {
        return walk_and_move(&step, forced) ? complete_step(&step) : end(&step, true);
    }
    const struct option *option = RARELY(exec->chores & IS_WATCHED) // 3 and 4
                                      ? poll_openly(&step)
                                      : first_open(exec, &step.tick, exec->routine->polls, false);
    if (RARELY(option)) {
        exec->moved = true;
        take_option(&step, exec, option); // 5 and 6
    }
    if (RARELY(exec->chores & (CHORE_NEWS | CHORE_EVENTLESS | IS_WATCHED))) {
        return complete_step(&step);
    }
    run_routine(&step, exec); // 8
    return end(&step, true);
}

INLINED bool can_step(const fsm_exec *exec, fsm_time elapsed)
{
    return !exec_is_busy(exec) &&
           (int64_t)(((uint64_t)exec->now + (uint64_t)elapsed) | (uint64_t)elapsed) >= 0;
}

static fsm_status refuse_step(const fsm_exec *exec)
{
    return exec_is_busy(exec) ? FSM_ERROR_BUSY : FSM_ERROR_ARGUMENT;
}

INLINED fsm_status pass_time(fsm_exec *exec, fsm_time elapsed)
{
    exec->now += elapsed;
    return exec->chores & EVERY_CHORE || passes_sieves(exec) ? take_step(exec, elapsed, NULL)
                                                             : FSM_OK;
}

fsm_status fsm_exec_step(fsm_exec *exec, fsm_time elapsed)
{
    return RARELY(!can_step(exec, elapsed)) ? refuse_step(exec) : pass_time(exec, elapsed);
}

fsm_status fsm_exec_step_with(fsm_exec *exec, fsm_time elapsed, const float *values)
{
    if (RARELY(!can_step(exec, elapsed))) {
        return refuse_step(exec);
    }
    set_params(exec, values);
    return pass_time(exec, elapsed);
}

fsm_status fsm_exec_step_forcing(fsm_exec *exec, fsm_time elapsed, fsm_transition_id transition)
{
    fsm_transition_info info = fsm_machine_transition(exec->machine, transition);
    if (!can_step(exec, elapsed) || !info.to.index || info.on_request) {
        return refuse_step(exec);
    }
    exec->now += elapsed;
    exec_unsettle(exec);
    return take_step(exec, elapsed, exec->machine->declared[transition.index]);
}

// One event

static NOT_INLINED fsm_status take_the_rest(struct step *step)
{
    if (step->exec->stage == EXEC_RUNNING) {
        run_to_completion(step, true);
    }
    exec_inbox(step->exec)->event = NULL;
    return step_end(step);
}

static NOT_INLINED fsm_status queue_and_take(fsm_exec *exec, const fsm_event *event)
{
    fsm_status status = fsm_exec_post(exec, event);
    if (status || exec_is_busy(exec)) {
        return status;
    }
    struct step step;
    step_begin(&step, exec);
    step_start(&step);
    return take_the_rest(&step);
}

/// An event that would be first in the queue need not join it.
static NOT_INLINED fsm_status take_at_once(fsm_exec *exec, const struct option *options,
                                           const fsm_event *event)
{
    struct step step;
    begin(&step, exec, 0, event);
    const struct option *option =
        RARELY(options->test) ? first_open(exec, &step.tick, options, false) : options;
    if (option) {
        take_option(&step, exec, option);
    }
    if (RARELY(exec->chores & (CHORE_NEWS | CHORE_EVENTLESS))) {
        return take_the_rest(&step);
    }
    exec->chores &= (uint16_t)~IS_BUSY;
    return FSM_OK;
}

fsm_status fsm_exec_send(fsm_exec *exec, fsm_event_id event)
{
    const fsm_machine *machine = exec->machine;
    if (RARELY(event.index - 1 >= machine->event_count)) {
        return FSM_ERROR_UNKNOWN;
    }
    if (RARELY(exec->chores & (IS_BUSY | IS_WATCHED | CHORE_NEWS | CHORE_WALK | CHORE_EVENTLESS))) {
        return queue_and_take(exec, &machine->events[event.index]);
    }
    ((struct inbox *)exec_part(exec, machine->layout.inbox))->event = NULL;
    const struct option *options = *shortlist_place(exec->routine, SHORTLIST_EVENTS + event.index);
    return options ? take_at_once(exec, options, &machine->events[event.index]) : FSM_OK;
}
