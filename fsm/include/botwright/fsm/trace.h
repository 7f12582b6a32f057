/// Watching an executor: what it does, and why not something else.
#ifndef BOTWRIGHT_FSM_TRACE_H
#define BOTWRIGHT_FSM_TRACE_H

#include <botwright/fsm/requests.h>

/// Kinds of record, as bits so that an observer can ask for several.
typedef enum fsm_trace_kind {
    FSM_TRACE_ENTER = 1 << 0,      ///< `state` became active.
    FSM_TRACE_EXIT = 1 << 1,       ///< `state` is being left.
    FSM_TRACE_PHASE = 1 << 2,      ///< `state` went into `phase`.
    FSM_TRACE_HOOK = 1 << 3,       ///< `hook` of `state` is about to be called.
    FSM_TRACE_TRANSITION = 1 << 4, ///< `transition` fires: its exits are done, its entries pending.
    FSM_TRACE_CANDIDATE = 1 << 5,  ///< `transition` got `verdict` in this step's choice.
    FSM_TRACE_FINISH = 1 << 6,     ///< The machine finished, in `state`.
    FSM_TRACE_RELOAD = 1 << 7, ///< `exec` has taken over from one of `previous`; ids have changed.
    FSM_TRACE_EVENT = 1 << 8,  ///< `event` was taken from the queue.
    FSM_TRACE_MICROSTEP =
        1 << 9, ///< An event or eventless transitions were chosen, and are about to be taken.
    FSM_TRACE_DEFERRED = 1 << 10, ///< The limit of microsteps was reached; the words name the loop.
    FSM_TRACE_REQUEST = 1 << 11,  ///< `request` has set out, arrived or ended.
    FSM_TRACE_WAITING = 1 << 12,  ///< `request` still waits at the end of a step, and says why.
    /// Before the exit of `state`, for each `part` that does something else in the next state.
    FSM_TRACE_PART_EXIT = 1 << 13,
    FSM_TRACE_PART_ENTER = 1 << 14, ///< Likewise before its entry.
    /// The C condition number `condition` is about to be asked or explained; and, with zero, that
    /// it has been. Only for an observer that names this kind.
    FSM_TRACE_CONDITION = 1 << 15,
} fsm_trace_kind;

typedef enum fsm_hook {
    FSM_HOOK_INIT,
    FSM_HOOK_IS_READY,
    FSM_HOOK_RUN,
    FSM_HOOK_INTERRUPT,
    FSM_HOOK_IS_INTERRUPTED,
    FSM_HOOK_CLEANUP,
    FSM_HOOK_IS_CLEANED,
    FSM_HOOK_ENTER,
    FSM_HOOK_UPDATE,
    FSM_HOOK_EXIT,
} fsm_hook;

/// The name of the field in fsm_behaviour or fsm_callbacks.
FSM_API const char *fsm_hook_name(fsm_hook hook);

typedef enum fsm_verdict {
    FSM_VERDICT_CHOSEN,        ///< It fires as soon as the states that it leaves are clean.
    FSM_VERDICT_FALSE,         ///< Its guard does not hold.
    FSM_VERDICT_OUTRANKED,     ///< It could fire, but `rival` wins.
    FSM_VERDICT_UNFINISHED,    ///< It is a normal transition and its source has not finished.
    FSM_VERDICT_CLEANING,      ///< Its source has finished but is not clean yet.
    FSM_VERDICT_TARGET_ACTIVE, ///< It is from any state and its target is active already.
    FSM_VERDICT_CLOSED,        ///< A state around its source has finished.
    FSM_VERDICT_NO_EVENT,      ///< It waits for its event.
} fsm_verdict;

/// "chosen", "false", "target_active" and so on.
FSM_API const char *fsm_verdict_name(fsm_verdict verdict);

/// One happening. It lasts for the observer's call. Fields that its kind does not name are zero.
typedef struct fsm_trace {
    fsm_trace_kind kind;
    const fsm_exec *exec;
    fsm_time now;
    /// For a transition or a candidate, its source; from any state, the state it was tried for.
    fsm_state_id state;
    fsm_phase phase;
    fsm_outcome outcome; ///< Of `state`, with a phase.
    fsm_hook hook;
    fsm_transition_id transition;
    fsm_verdict verdict;
    fsm_transition_id rival;
    const fsm_machine *previous;
    const fsm_event *event;
    /// With a transition, its first target. A switch table leads there by no transition at all.
    fsm_state_id target;
    /// With a transition too, if that is for a request, which may have ended since.
    fsm_request_report request;
    uint32_t part;      ///< From 0: see fsm_machine_part().
    fsm_time elapsed;   ///< With a candidate, the length of the step.
    uint32_t condition; ///< From 1. Each use of a condition in a machine has a number of its own.
    bool forced;        ///< With a transition: fsm_exec_step_forcing() chose it.
} fsm_trace;

/// The caller owns an observer, and keeps it in place and unchanged while it watches an executor.
typedef struct fsm_observer {
    void (*notice)(const fsm_trace *trace, void *user);
    void *user;
    /// The fsm_trace_kind bits wanted. Zero: all but FSM_TRACE_CONDITION. Candidates cost a second
    /// look at every guard.
    unsigned kinds;
    struct fsm_observer *next; ///< The executor's own.
} fsm_observer;

/// Observers are told in the order they were added. Each can watch one executor. Both functions
/// fail with FSM_ERROR_BUSY from the executor's own callbacks.
FSM_API fsm_status fsm_exec_add_observer(fsm_exec *exec, fsm_observer *observer);
FSM_API fsm_status fsm_exec_remove_observer(fsm_exec *exec, fsm_observer *observer);

/// Puts a record into one line: "patrol -> flee: badly hurt". Writes and returns as snprintf()
/// does.
FSM_API size_t fsm_trace_describe(const fsm_trace *trace, char *text, size_t size);

/// Puts a candidate's verdict into words, with the values behind it: "false (health 35, needs <
/// 20)", "held 1.2 of 3 s". Only from the observer's call. Writes and returns as snprintf() does.
FSM_API size_t fsm_trace_explain(const fsm_trace *candidate, char *text, size_t size);

/// Likewise for a candidate whose guard holds, the values that make it hold: "health 35; seesEnemy
/// is true". Empty if the guard does not hold, or has no values to tell.
FSM_API size_t fsm_trace_explain_holding(const fsm_trace *candidate, char *text, size_t size);

/// Tells `observer` alone, which need not be watching, how the candidates would fare if the choice
/// were made now. Nothing changes. Fails with FSM_ERROR_BUSY from the executor's own callbacks.
FSM_API fsm_status fsm_exec_explain(fsm_exec *exec, const fsm_observer *observer);

#endif
