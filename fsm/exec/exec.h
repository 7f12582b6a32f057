// An executor's insides.
#ifndef FSM_EXEC_EXEC_H
#define FSM_EXEC_EXEC_H

#include "base/compiler.h"
#include "fsm/exec/inbox.h"
#include "fsm/machine/machine.h"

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
    union {
        struct {
            uint32_t state;
            uint8_t phase;   ///< An fsm_phase.
            uint8_t outcome; ///< An fsm_outcome.
            bool answered;   ///< It has ended by itself, which ends its descendants' work.
            bool asked;      ///< Its wait has said "not yet" in this step.
        };
        uint64_t packed; ///< All five, to set at once.
    };
};

/// A transition that has been chosen, and fires once all that it leaves is clean.
struct move {
    const struct transition *transition;
    const struct state *domain;  ///< NULL for a transition with no target.
    const struct state *subject; ///< Its source; from any state, the state for which it was chosen.
    bool kept;   ///< An event, a trigger or a request chose it, so it stays chosen while it waits.
    bool forced; ///< The caller chose it.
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

/// What a step has to do, as bits, so that it pays for nothing else. Doing more changes nothing.
///
/// An executor is settled if all its active states are running and no move waits. It then has the
/// chores of its leaves, which are worked out with the machine. Otherwise it has them all.
enum chore {
    CHORE_SETTLE = 1 << 0,    ///< It is not settled.
    CHORE_NEWS = 1 << 1,      ///< An event, a trigger or a request may be waiting.
    CHORE_ASK = 1 << 2,       ///< No sieve can rule its polled transitions out.
    CHORE_WALK = 1 << 3,      ///< One leaf's routine does not say all, as with regions or requests.
    CHORE_EVENTLESS = 1 << 4, ///< Eventless transitions, scripts or dice need every event queued.
    CHORE_RUN = 1 << 5,
    EVERY_CHORE = (1 << 6) - 1,

    IS_WATCHED = 1 << 6, ///< An observer wants to know of each hook, condition or event.
    IS_BUSY = 1 << 7,    ///< A call is under way that may reach a callback.
};

/// The options that few set. An executor has room for them only if some are.
struct settings {
    void *host;
    uint64_t seed;
    uint32_t microstep_limit;
    uint32_t request_capacity;
};

/// The parts that `struct layout` lists follow the slots; then any settings, and then any queued
/// requests.
struct fsm_exec {
    fsm_machine *machine;
    void *context;
    fsm_observer *observers;
    fsm_time now;
    const struct routine *routine; ///< Its leaf's, while it is settled and has one region.
    uint16_t chores;
    uint16_t traced; ///< The kinds of record that any observer wants.
    unsigned move_count : 24;
    unsigned stage : 2;
    unsigned triggered : 1; ///< Some trigger is set or posted.
    unsigned moved : 1;    ///< A transition with a target has fired. A crowd reads and clears this.
    unsigned deferred : 1; ///< The last step reached its limit of microsteps.
    unsigned has_settings : 1;
    unsigned is_in_callers_memory : 1; ///< Its memory is the caller's.
    struct slot slots[];
};

static inline bool exec_is_busy(const fsm_exec *exec)
{
    return exec->chores & IS_BUSY;
}

static inline void exec_note_work(fsm_exec *exec)
{
    exec->chores |= CHORE_NEWS;
}

/// For whatever changes its states other than by planned calls.
static inline void exec_unsettle(fsm_exec *exec)
{
    exec->chores |= EVERY_CHORE;
}

static inline void *exec_part(const fsm_exec *exec, size_t offset)
{
    return (char *)exec + offset;
}

static inline uint32_t slot_offset(const struct state *state)
{
    return (uint32_t)(sizeof(fsm_exec) + state->slot * sizeof(struct slot));
}

static inline fsm_time *exec_timers(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.timers);
}

/// Those that wait, in the order they were chosen. No two leave the same state.
static inline struct move *exec_moves(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.moves);
}

static inline void exec_keep_moves(fsm_exec *exec, uint32_t count)
{
    exec->move_count = count & 0xffffff;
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

static inline void exec_default_params(fsm_exec *exec)
{
    for (uint32_t i = 0; i < exec->machine->param_count; i++) {
        exec_params(exec)[i] = exec->machine->image.params[i].initial;
    }
}

static inline void *exec_data(const fsm_exec *exec, const struct state *state)
{
    return state->data_offset ? exec_part(exec, state->data_offset) : NULL;
}

/// NULL unless the machine has events.
static inline struct inbox *exec_inbox(const fsm_exec *exec)
{
    return exec->machine->layout.inbox ? exec_part(exec, exec->machine->layout.inbox) : NULL;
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

/// Whether a move leaves any of what lies below `domain`, which may be NULL.
static inline bool move_overlaps(const struct move *move, const struct state *domain)
{
    return domain && move->domain && move->domain->slot < domain->slot_end &&
           domain->slot < move->domain->slot_end;
}

// exec.c

fsm_status refuse_unbound(const fsm_machine *machine, fsm_error *error);

/// With the defaults filled in.
const struct settings *exec_settings(const fsm_exec *exec);
fsm_exec_options exec_options(const fsm_exec *exec);

/// How many queued requests it has room for.
uint32_t exec_capacity(const fsm_exec *exec);

/// Gives `heir` the observers of `exec`.
void exec_take_over(fsm_exec *heir, const fsm_exec *exec);

/// Frees it with no callback.
void exec_free(fsm_exec *exec);

// params.c

/// Sets the triggers that were posted, unless a transition is under way. `end_set` first ends those
/// that were set.
void pass_triggers(fsm_exec *exec, bool end_set);
void clear_triggers(fsm_exec *exec);

#endif
