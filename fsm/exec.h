// An executor's insides, and the parts of a step.
#ifndef FSM_EXEC_H
#define FSM_EXEC_H

#include "fsm/inbox.h"
#include "fsm/machine.h"

#include <botwright/fsm/trace.h>

/// A state that is active or about to be; see machine.h. All zeros when empty.
struct slot {
    union {
        fsm_time entered_at;
        /// While it is pending: whose initial scripts are to run as it is entered.
        struct {
            uint32_t by_default;  ///< Its own, if not zero.
            uint32_t fallen_back; ///< That of this history state.
        };
    };
    uint32_t state;
    uint8_t phase;   ///< An fsm_phase.
    uint8_t outcome; ///< An fsm_outcome.
    bool answered;   ///< The outcome came from its own `run`, which ends its descendants' work.
    bool asked;      ///< Its wait has said "not yet" in this step.
};

/// A transition that has been chosen, and fires once all that it leaves is clean.
struct move {
    uint32_t transition;
    uint32_t domain;  ///< Means nothing for a transition with no target.
    uint32_t subject; ///< Its source; from any state, the state for which it was chosen.
    bool kept;        ///< An event or a trigger chose it and it had to wait, so it stays chosen.
};

/// Every parameter is held as a float. A trigger's is a sum of these.
#define TRIGGER_SET 1.0F    ///< For the step under way, or else the next.
#define TRIGGER_POSTED 0.5F ///< By a callback, for a later step.

#define NOT_HOLDING ((fsm_time)-1) ///< In a timer, in place of since when its condition has held.

enum exec_stage {
    EXEC_NEW,
    EXEC_RUNNING,
    EXEC_FINISHED,
    EXEC_STOPPED,
};

/// The parts that `struct layout` lists follow the slots.
struct fsm_exec {
    fsm_machine *machine;
    fsm_exec_options options; ///< With the defaults filled in.
    fsm_observer *observers;
    struct inbox *inbox; ///< NULL unless the machine has events.
    fsm_time now;
    uint32_t move_count;
    uint8_t stage;
    bool busy;
    bool deferred;   ///< The last step reached its limit of microsteps.
    bool triggered;  ///< Some trigger is set or posted.
    uint16_t traced; ///< The kinds of record that any observer wants.
    struct slot slots[];
};

/// What lasts for one call into an executor.
struct step {
    fsm_exec *exec;
    const struct state *states;
    struct move *moves;
    fsm_time elapsed;
    fsm_status failure;
    bool polled;                     ///< It was a whole step, which uses up the triggers.
    bool hasty;                      ///< Stopping: no wait is asked.
    bool urgent;                     ///< An interrupting request: `is_cleaned` is not waited for.
    const struct state *parted_from; ///< Just left, for one with which it may share parts.
};

static inline void *exec_part(const fsm_exec *exec, size_t offset)
{
    return (char *)exec + offset;
}

static inline fsm_time *exec_timers(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.timers);
}

/// In the order they were chosen. No two leave the same state.
static inline struct move *exec_moves(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.moves);
}

/// The ids that were in the slots below `state` when it was last left; zeros if it never was.
static inline uint32_t *exec_history(const fsm_exec *exec, const struct state *state)
{
    return (uint32_t *)exec_part(exec, exec->machine->layout.history) + state->history;
}

static inline float *exec_params(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.params);
}

static inline void *exec_data(const fsm_exec *exec, const struct state *state)
{
    size_t offset = exec->machine->layout.data + state->data_offset;
    return state->behaviour.data_size ? exec_part(exec, offset) : NULL;
}

static inline bool trigger_is_posted(float trigger)
{
    return trigger == TRIGGER_POSTED || trigger == TRIGGER_SET + TRIGGER_POSTED;
}

static inline bool slot_is_active(const struct slot *slot)
{
    return slot->phase > FSM_PHASE_PENDING;
}

/// Whether a state has started down the way to being clean, from which there is no turning back.
static inline bool slot_is_ending(const struct slot *slot)
{
    return slot->phase >= FSM_PHASE_FINISHING && slot->phase <= FSM_PHASE_CLEANING;
}

/// The slot that `state` has, or NULL if it has none now.
static inline const struct slot *exec_find(const fsm_exec *exec, const struct state *state)
{
    const struct slot *slot = &exec->slots[state->slot];
    return slot->state == state->id && slot->phase ? slot : NULL;
}

static inline bool exec_is_in(const fsm_exec *exec, const struct state *state)
{
    const struct slot *slot = exec_find(exec, state);
    return slot && slot_is_active(slot);
}

static inline struct slot *slot_of(const struct step *step, const struct state *state)
{
    return &step->exec->slots[state->slot];
}

static inline const struct state *state_in(const struct step *step, uint32_t slot)
{
    return &step->states[step->exec->slots[slot].state];
}

static inline fsm_tick tick_for(const struct step *step, const struct state *state)
{
    fsm_exec *exec = step->exec;
    return (fsm_tick){
        .context = exec->options.context,
        .exec = exec,
        .state = {state->id},
        .now = exec->now,
        .elapsed = step->elapsed,
        .in_state = exec_is_in(exec, state) ? exec->now - slot_of(step, state)->entered_at : 0,
        .event = exec->inbox && exec->inbox->current ? &exec->inbox->current->event : NULL,
    };
}

// exec.c

/// Every call that may reach a callback lies between these two.
struct step step_begin(fsm_exec *exec, fsm_time elapsed);
fsm_status step_end(struct step *step);

/// How many claims an executor has room for.
uint32_t exec_capacity(const fsm_machine *machine, const fsm_exec_options *options);
size_t exec_size(const fsm_machine *machine, const fsm_exec_options *options);

/// Gives `heir` the options and the observers of `exec`.
void exec_take_over(fsm_exec *heir, const fsm_exec *exec);

/// Frees it with no callback.
void exec_free(fsm_exec *exec);

// params.c

/// Sets the triggers that were posted, unless a transition is under way. `end_set` first ends those
/// that were set.
void pass_triggers(fsm_exec *exec, bool end_set);
void clear_triggers(fsm_exec *exec);

// lifecycle.c

/// Takes the states in some slots towards being clean, innermost first. True once all are.
bool wind_down(struct step *step, uint32_t first, uint32_t end);

/// Cleans up the states that have finished, and those interrupted in an earlier step.
void clean_up_ended(struct step *step);

/// Enters and readies whatever is due, outermost first.
void wind_up(struct step *step);

void run_states(struct step *step);

/// Leaves the clean states in some slots, innermost first, and empties the slots.
void exit_states(struct step *step, uint32_t first, uint32_t end);

/// Lets a running state end as if its `run` had finished, but with no outcome.
void dismiss(struct step *step, const struct state *state);

/// A state that has finished, and any around it, are to work again.
void revive(struct step *step, const struct state *state);

// guard.c

/// `subject` is the state whose time and outcome count.
bool guard_holds(const struct step *step, const struct guard *guard, const struct state *subject);

/// Looks at what a state's timers time. `afresh` forgets what they had counted.
void watch_timers(struct step *step, const struct state *state, bool afresh);
void watch_all_timers(struct step *step);
void restart_timers(struct step *step, const struct transition *transition);

// choose.c

/// Drops the moves of earlier steps that are not kept, and chooses among the polled transitions.
void poll_transitions(struct step *step);

/// Adds moves for transitions with these causes. False if it has added none.
bool choose_transitions(struct step *step, unsigned causes);

/// Whether a move leaves any of what lies below `domain`.
bool move_overlaps(const fsm_exec *exec, const struct move *move, const struct state *domain);

/// The innermost active state at or below `state`, in its first region.
const struct state *first_leaf(const struct step *step, const struct state *state);

// move.c

/// Whether a move is leaving the state in `slot`.
bool is_leaving(const struct step *step, uint32_t slot);

/// Winds down what the moves leave, and fires those that need wait no longer.
void make_moves(struct step *step);

/// Drops the moves within a state whose work has ended.
void drop_moves_within(struct step *step, const struct state *state);

/// Adds a move after those there are, unless it could not be under way.
bool move_add(fsm_exec *exec, const struct transition *transition, const struct state *domain,
              const struct state *subject, bool kept);

/// Adds a state to what `owner` remembers, unless it could not have been active with the rest.
bool history_add(fsm_exec *exec, const struct state *owner, const struct state *state);

void mark_pending(struct step *step, const struct state *state);

/// Gives every state in or below `domain` that has a slot the children that it still lacks.
void plan_defaults(struct step *step, const struct state *domain);

/// Marks as pending the states that are entered on the way from `domain` into `targets`.
void plan_entry(struct step *step, const struct state *domain, const struct targets *targets);

// dispatch.c

/// Takes eventless transitions, hops and events until there are none, or one must wait.
void run_to_completion(struct step *step, bool with_external);

/// Raises "done.state.NAME".
void announce_done(struct step *step, const struct state *state, const char *data);

// desk.c, hop.c and standing.c. Only for an executor with a desk, but for the parts.

/// Ends the requests that have not been repeated in time.
void age_requests(struct step *step);

/// Adds or changes the move for the next hop, if one is due.
bool choose_hop(struct step *step);
bool hop_is_urgent(const fsm_exec *exec);

/// A transition that is no hop has left all below `domain`, which may be NULL.
void lose_route(fsm_exec *exec, const struct state *domain);

/// The request for which the last hop was chosen.
fsm_request_report report_mover(const fsm_exec *exec);
void trace_waiting(const fsm_exec *exec);

#define TRACE_PARTS (FSM_TRACE_PART_EXIT | FSM_TRACE_PART_ENTER)
void trace_parts_left(struct step *step, const struct state *state);
void trace_parts_entered(struct step *step, const struct state *state);

// script.c. Each does nothing where there is no script, or the language has no such function.

/// False when out of memory.
bool script_open(struct step *step);
void script_close(fsm_exec *exec);
void script_act(const struct step *step, const struct state *state, uint32_t script);
bool script_test(const struct step *step, const struct state *state, uint32_t script);
const char *script_result(const struct step *step, const struct state *final);
bool script_take(const struct step *step);
void script_settle(const struct step *step);
fsm_time script_time_to_timer(const fsm_exec *exec);

// trace.c

void trace_send(const fsm_exec *exec, fsm_trace trace);
void trace_transition(const fsm_exec *exec, const struct transition *transition,
                      const struct state *subject);

/// Tells the observers, if any wants this kind: TRACE(exec, FSM_TRACE_EXIT, .state = {id}).
#define TRACE(exec, trace_kind, ...)                                          \
    do {                                                                      \
        if ((exec)->traced & (trace_kind)) {                                  \
            trace_send(exec, (fsm_trace){.kind = (trace_kind), __VA_ARGS__}); \
        }                                                                     \
    } while (0)

#endif
