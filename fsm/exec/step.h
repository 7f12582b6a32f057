// The parts of a step. step.c has their order.
#ifndef FSM_EXEC_STEP_H
#define FSM_EXEC_STEP_H

#include "fsm/exec/exec.h"

/// What lasts for one call into an executor.
struct step {
    fsm_tick tick; ///< See tick_for().
    fsm_exec *exec;
    const struct state *parted_from; ///< Just left, for one with which it may share parts.
    fsm_status failure;
    bool is_stopping; ///< No wait is asked.
    bool urgent;      ///< An interrupting request: `is_cleaned` is not waited for.
    /// For an executor in which no move can wait, and which so has no room for them: one with a
    /// target, and one without.
    struct move own_moves[2];
};

static inline const struct state *states_of(const struct step *step)
{
    return step->exec->machine->states;
}

static inline struct move *moves_of(const struct step *step)
{
    return step->exec->machine->move_capacity ? exec_moves(step->exec)
                                              : (struct move *)step->own_moves;
}

static inline struct slot *slot_of(const struct step *step, const struct state *state)
{
    return &step->exec->slots[state->slot];
}

static inline const struct state *state_in(const struct step *step, uint32_t slot)
{
    return &states_of(step)[step->exec->slots[slot].state];
}

/// What a callback of `state` is told. It is good until the next one is asked for.
static inline const fsm_tick *tick_for(struct step *step, const struct state *state)
{
    step->tick.state.index = state->id;
    step->tick.in_state =
        exec_is_in(step->exec, state) ? step->tick.now - slot_of(step, state)->entered_at : 0;
    return &step->tick;
}

// step.c

/// Every call that may reach a callback lies between these two.
void step_begin(struct step *step, fsm_exec *exec);
fsm_status step_end(struct step *step);

void step_start(struct step *step);
void step_stop(struct step *step);

// run_to_completion.c

/// Takes eventless transitions, hops and events until there are none, or one must wait.
void run_to_completion(struct step *step, bool with_external);

/// Raises "done.state.NAME".
void announce_done(struct step *step, const struct state *state, const char *data);

// lifecycle.c

/// Takes the states in some slots towards being clean, innermost first. True once all are.
bool wind_down(struct step *step, uint32_t first, uint32_t end);

/// Cleans up the states that have finished, and those interrupted in an earlier step.
void clean_up_ended(struct step *step);

/// Gives a state's data what it starts with.
void reset_data(fsm_exec *exec, const struct state *state);

/// Enters and readies whatever is due, outermost first.
void wind_up(struct step *step);

/// Outermost first.
void run_states(struct step *step);

/// For a state whose `run` has answered that it is done, or has failed.
void finish_running(struct step *step, const struct state *state, fsm_outcome outcome);

/// Leaves the clean states in some slots, innermost first, and empties the slots.
void exit_states(struct step *step, uint32_t first, uint32_t end);

/// Lets a running state end as if its `run` had finished, but with no outcome.
void dismiss(struct step *step, const struct state *state);

/// A state that has finished, and any around it, are to work again.
void revive(struct step *step, const struct state *state);

// choose.c

/// Makes a transition with an active source and a target a kept move, in place of any rival.
void force_transition(struct step *step, const struct transition *transition);

/// Drops the moves of earlier steps that are not kept, and chooses among the polled transitions.
void poll_transitions(struct step *step);

/// Adds moves for transitions with these causes. False if it has added none.
bool choose_transitions(struct step *step, unsigned causes);

/// The innermost active state at or below `state`, in its first region.
const struct state *first_leaf(const struct step *step, const struct state *state);

// fire_transitions.c

/// Whether a move is leaving the state in `slot`.
bool is_leaving(const struct step *step, uint32_t slot);

/// Winds down what the moves leave, fires those that need wait no longer, and winds up.
void make_moves(struct step *step);

/// Drops the moves within a state whose work has ended.
void drop_moves_within(struct step *step, const struct state *state);

void mark_pending(struct step *step, const struct state *state);

/// Gives every state in or below `domain` that has a slot the children that it still lacks.
void plan_defaults(struct step *step, const struct state *domain);

/// Marks as pending the states that are entered on the way from `domain` into `targets`.
void plan_entry(struct step *step, const struct state *domain, const struct targets *targets);

/// Adds a move to the executor's `moves`, unless it could not be under way.
bool move_add(fsm_exec *exec, struct move *moves, struct move move);

// history.c

/// For a state that is about to be left.
void history_save(fsm_exec *exec, const struct state *state);

/// Marks as pending what a history state remembers. False if its parent has never been left.
bool history_recall(struct step *step, const struct state *history);

/// Adds a state to what `owner` remembers, unless it could not have been active with the rest.
bool history_add(fsm_exec *exec, const struct state *owner, const struct state *state);

// guard.c

/// The tick's state is the one whose time and outcome count.
bool guard_holds(const fsm_tick *tick, const struct guard *guard);

/// Does the same for `guard` as a condition's `test` does for its `user`.
typedef bool guard_test(const fsm_tick *tick, const void *guard);
guard_test *test_for(const struct guard *guard);

/// Looks at what a GUARD_HELD times, and answers false.
guard_test watch_timer;

/// Looks at what a state's timers time. `afresh` forgets what they had counted.
void watch_timers(const fsm_tick *tick, const struct state *state, bool afresh);
void watch_all_timers(struct step *step);
void restart_timers(fsm_exec *exec, const struct transition *transition);

// request_queue.c and choose_request.c. Except for tracing the parts of a body, these are only for
// an executor with a request queue.

/// Ends the requests that have not been repeated in time.
void age_requests(fsm_exec *exec);

/// What the next step has to do for the queue. Requests that can run out age in the walk.
unsigned request_queue_chores(const fsm_exec *exec);

/// Forgets the requests and the route.
void request_queue_clear(fsm_exec *exec);

/// Adds or changes the move for the next hop, if one is due.
bool choose_hop(struct step *step);
bool hop_is_urgent(const fsm_exec *exec);

/// A transition that is no hop has left all below `domain`.
void lose_route(fsm_exec *exec, const struct state *domain);
void trace_waiting(const fsm_exec *exec);

#define TRACE_PARTS (FSM_TRACE_PART_EXIT | FSM_TRACE_PART_ENTER)
void trace_parts_left(struct step *step, const struct state *state);
void trace_parts_entered(struct step *step, const struct state *state);

// trace.c

/// Fills in its executor and time.
void trace_send(const fsm_exec *exec, fsm_trace *trace);
/// Before a C condition is called, and with NULL after that.
void trace_condition(const fsm_exec *exec, const struct guard *asked);
void trace_transition(const fsm_exec *exec, const struct move *move);

#define IS_TRACED(exec, kinds) RARELY((exec)->traced &(kinds))

/// Tells the observers, if any wants this kind: TRACE(exec, FSM_TRACE_EXIT, .state = {id}).
#define TRACE(exec, trace_kind, ...)                                           \
    do {                                                                       \
        if (IS_TRACED(exec, trace_kind)) {                                     \
            trace_send(exec, &(fsm_trace){.kind = (trace_kind), __VA_ARGS__}); \
        }                                                                      \
    } while (0)

// explain.c

void explain_verdict(struct text *text, const fsm_trace *candidate);

// script.c. Each does nothing where the language has no such function.

/// False when out of memory.
bool script_open(struct step *step);
void script_close(fsm_exec *exec);
void script_run(struct step *step, const struct state *state, uint32_t script);
bool script_test(const fsm_tick *tick, uint32_t script);
const char *script_result(struct step *step, const struct state *final);
bool script_take(struct step *step);
void script_settle(struct step *step);
fsm_time script_time_to_timer(const fsm_exec *exec);

/// Runs a script, if there is one.
static inline void script_act(struct step *step, const struct state *state, uint32_t script)
{
    if (RARELY(script)) {
        script_run(step, state, script);
    }
}

#endif
