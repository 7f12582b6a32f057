// An executor's public calls, but for stepping: its life, and the questions that it answers.
#include "fsm/exec/exec.h"

#include "fsm/exec/dice.h"
#include "fsm/exec/request_queue.h"
#include "fsm/exec/step.h"

#include <assert.h>
#include <string.h>

static const struct settings defaults = {.microstep_limit = 10000, .request_capacity = 16};

static struct settings settings_of(const fsm_exec_options *options)
{
    fsm_exec_options given = options ? *options : (fsm_exec_options){0};
    return (struct settings){
        .host = given.host,
        .seed = given.seed,
        .microstep_limit = given.microstep_limit ? given.microstep_limit : defaults.microstep_limit,
        .request_capacity =
            given.request_capacity ? given.request_capacity : defaults.request_capacity,
    };
}

static bool are_unusual(struct settings settings)
{
    return settings.host || settings.seed || settings.microstep_limit != defaults.microstep_limit ||
           settings.request_capacity != defaults.request_capacity;
}

static uint32_t capacity_for(const fsm_machine *machine, struct settings settings)
{
    uint32_t most = machine->routing ? machine->routing->request_count : 0;
    return settings.request_capacity < most ? settings.request_capacity : most;
}

const struct settings *exec_settings(const fsm_exec *exec)
{
    return exec->has_settings ? exec_part(exec, exec->machine->layout.size) : &defaults;
}

fsm_exec_options exec_options(const fsm_exec *exec)
{
    const struct settings *settings = exec_settings(exec);
    return (fsm_exec_options){exec->context, settings->host, settings->microstep_limit,
                              settings->request_capacity, settings->seed};
}

uint32_t exec_capacity(const fsm_exec *exec)
{
    return capacity_for(exec->machine, *exec_settings(exec));
}

size_t fsm_exec_size(const fsm_machine *machine, const fsm_exec_options *options)
{
    struct settings settings = settings_of(options);
    return align_up(machine->layout.size + (are_unusual(settings) ? sizeof settings : 0) +
                        capacity_for(machine, settings) * sizeof(struct queued_request),
                    MALLOC_ALIGNMENT);
}

/// `exec` is all zeros.
static void furnish(fsm_exec *exec, fsm_machine *machine, const fsm_exec_options *options)
{
    struct settings settings = settings_of(options);
    exec->machine = fsm_machine_retain(machine);
    exec->context = options ? options->context : NULL;
    exec_unsettle(exec);
    exec->has_settings = are_unusual(settings);
    if (exec->has_settings) {
        memcpy(exec_part(exec, machine->layout.size), &settings, sizeof settings);
    }
    exec_default_params(exec);
    fsm_exec_reseed(exec, settings.seed);
    if (machine->layout.inbox) {
        inbox_open(exec_inbox(exec), machine->heap);
    }
    if (machine->layout.request_queue) {
        exec_request_queue(exec)->subset = machine->routing->initial_subset;
    }
}

fsm_status refuse_unbound(const fsm_machine *machine, fsm_error *error)
{
    return fsm_fail(error, FSM_ERROR_UNBOUND, "the machine cannot run: no C is bound to \"%s\"",
                    machine->unbound);
}

fsm_status fsm_exec_create(fsm_machine *machine, const fsm_exec_options *options, fsm_exec **exec,
                           fsm_error *error)
{
    struct heap heap = machine->heap;
    *exec = NULL;
    if (machine->unbound) {
        return refuse_unbound(machine, error);
    }
    *exec = heap_take(&heap, 1, fsm_exec_size(machine, options));
    if (!*exec) {
        return fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while making an executor");
    }
    furnish(*exec, machine, options);
    return FSM_OK;
}

fsm_status fsm_exec_create_in(void *memory, size_t size, fsm_machine *machine,
                              const fsm_exec_options *options, fsm_exec **exec, fsm_error *error)
{
    size_t needed = fsm_exec_size(machine, options);
    *exec = NULL;
    if (machine->unbound) {
        return refuse_unbound(machine, error);
    }
    if (!memory || size < needed || (uintptr_t)memory % MALLOC_ALIGNMENT) {
        return fsm_fail(error, FSM_ERROR_ARGUMENT,
                        "this executor needs %zu bytes, aligned to %zu as malloc() aligns them",
                        needed, MALLOC_ALIGNMENT);
    }
    *exec = memset(memory, 0, needed);
    furnish(*exec, machine, options);
    (*exec)->is_in_callers_memory = true;
    return FSM_OK;
}

void fsm_exec_destroy(fsm_exec *exec)
{
    if (!exec) {
        return;
    }
    assert(!exec_is_busy(exec) && "an executor was destroyed from its own callback");
    fsm_exec_stop(exec);
    exec_free(exec);
}

void exec_take_over(fsm_exec *heir, const fsm_exec *exec)
{
    heir->observers = exec->observers;
    heir->traced = exec->traced;
}

void exec_free(fsm_exec *exec)
{
    fsm_machine *machine = exec->machine;
    script_close(exec);
    if (machine->layout.inbox) {
        inbox_close(exec_inbox(exec));
    }
    if (!exec->is_in_callers_memory) {
        heap_free(&machine->heap, exec);
    }
    fsm_machine_release(machine);
}

static fsm_status call_part(fsm_exec *exec, void (*part)(struct step *step))
{
    if (exec_is_busy(exec)) {
        return FSM_ERROR_BUSY;
    }
    struct step step;
    step_begin(&step, exec);
    part(&step);
    return step_end(&step);
}

fsm_status fsm_exec_start(fsm_exec *exec)
{
    return call_part(exec, step_start);
}

fsm_status fsm_exec_stop(fsm_exec *exec)
{
    return call_part(exec, step_stop);
}

fsm_status fsm_exec_reset(fsm_exec *exec)
{
    fsm_status status = fsm_exec_stop(exec);
    if (status == FSM_OK) {
        memset(exec->slots, 0, exec->machine->layout.params - sizeof *exec);
        script_close(exec);
        clear_triggers(exec);
        exec->stage = EXEC_NEW;
    }
    return status;
}

// The questions that an executor answers.

/// The slot of the state with this id, if there is such a state and it has one.
static const struct slot *find(const fsm_exec *exec, fsm_state_id state)
{
    bool exists = state.index - 1 < fsm_machine_state_count(exec->machine);
    return exists ? exec_find(exec, &exec->machine->states[state.index]) : NULL;
}

fsm_machine *fsm_exec_machine(const fsm_exec *exec)
{
    return exec->machine;
}

fsm_time fsm_exec_now(const fsm_exec *exec)
{
    return exec->now;
}

fsm_phase fsm_exec_phase(const fsm_exec *exec, fsm_state_id state)
{
    const struct slot *slot = find(exec, state);
    return slot ? (fsm_phase)slot->phase : FSM_PHASE_INACTIVE;
}

bool fsm_exec_is_active(const fsm_exec *exec, fsm_state_id state)
{
    return fsm_exec_phase(exec, state) > FSM_PHASE_PENDING;
}

fsm_time fsm_exec_time_in_state(const fsm_exec *exec, fsm_state_id state)
{
    const struct slot *slot = find(exec, state);
    return slot && slot_is_active(slot) ? exec->now - slot->entered_at : 0;
}

fsm_outcome fsm_exec_outcome(const fsm_exec *exec, fsm_state_id state)
{
    const struct slot *slot = find(exec, state);
    return slot ? (fsm_outcome)slot->outcome : FSM_CONTINUE;
}

void *fsm_exec_data(fsm_exec *exec, fsm_state_id state)
{
    return fsm_exec_is_active(exec, state) ? exec_data(exec, &exec->machine->states[state.index])
                                           : NULL;
}

fsm_state_id fsm_exec_next_active(const fsm_exec *exec, fsm_state_id state)
{
    const struct slot *from = find(exec, state);
    const struct slot *end = &exec->slots[exec->machine->states->slot_end];
    for (const struct slot *slot = from ? from : exec->slots; slot < end; slot++) {
        if (slot_is_active(slot) && slot->state > state.index) {
            return (fsm_state_id){slot->state};
        }
    }
    return (fsm_state_id){0};
}

fsm_state_id fsm_exec_final_state(const fsm_exec *exec)
{
    return (fsm_state_id){exec->stage == EXEC_FINISHED ? exec->slots[1].state : 0};
}

size_t fsm_exec_describe(const fsm_exec *exec, char *text, size_t size)
{
    struct text line = text_begin(text, size);
    text_add(&line, "%s", fsm_machine_state_name(exec->machine, fsm_exec_final_state(exec)));
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(exec, state)).index;) {
        text_add(&line, line.length ? " %s" : "%s", fsm_machine_state_name(exec->machine, state));
    }
    return line.length;
}

/// The sooner of `soonest` and the end of a wait of `length` that began at `start`, both from now.
static fsm_time sooner(const fsm_exec *exec, fsm_time soonest, fsm_time start, fsm_time length)
{
    fsm_time left = start == NOT_HOLDING ? 0 : length - (exec->now - start);
    return left > 0 && (soonest < 0 || left < soonest) ? left : soonest;
}

/// `source` has the guards, and `subject` the time in state.
static fsm_time soonest_of(const fsm_exec *exec, fsm_time soonest, const struct state *source,
                           const struct slot *subject)
{
    for (uint32_t t = 0; t < source->transition_count; t++) {
        const struct guard *guard = source->transitions[t].guard;
        for (uint32_t i = 0; guard && i < guard->span; i++) {
            if (guard[i].op == GUARD_IN_STATE_RANGE) {
                soonest =
                    sooner(exec, soonest, subject->entered_at,
                           drawn_time(exec, &guard[i], &exec->machine->states[subject->state]));
                i += 2;
            } else if (guard[i].op == GUARD_IN_STATE) {
                soonest = sooner(exec, soonest, subject->entered_at, guard[i].value);
            } else if (guard[i].op == GUARD_HELD) {
                soonest = sooner(exec, soonest, exec_timers(exec)[guard[i].timer], guard[i].value);
            }
        }
    }
    return soonest;
}

static fsm_time time_to_event(const fsm_exec *exec)
{
    const struct queue *queues = exec_inbox(exec)->queues;
    const struct inbox_item *delayed = queues[QUEUE_DELAYED].first;
    if (queues[QUEUE_INTERNAL].first || queues[QUEUE_EXTERNAL].first ||
        (delayed && delayed->due <= exec->now)) {
        return 0;
    }
    fsm_time soonest = script_time_to_timer(exec);
    return delayed ? sooner(exec, soonest, exec->now, delayed->due - exec->now) : soonest;
}

fsm_time fsm_exec_time_to_timer(const fsm_exec *exec)
{
    const struct state *states = exec->machine->states;
    if (exec->stage != EXEC_RUNNING || exec->deferred) {
        return exec->stage <= EXEC_RUNNING ? 0 : -1;
    }
    fsm_time soonest = exec_inbox(exec) ? time_to_event(exec) : -1;
    for (const struct slot *slot = exec->slots + 1; slot < exec->slots + states->slot_end; slot++) {
        if (slot_is_active(slot)) {
            soonest = soonest_of(exec, soonest, &states[slot->state], slot);
            soonest = soonest_of(exec, soonest, states, slot);
        }
    }
    return soonest;
}
