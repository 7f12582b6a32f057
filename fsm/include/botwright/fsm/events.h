/// Events: named happenings that carry data and queue up. docs/rules.md says when they are taken.
#ifndef BOTWRIGHT_FSM_EVENTS_H
#define BOTWRIGHT_FSM_EVENTS_H

#include <botwright/fsm/exec.h>

#define FSM_MAX_EVENTS 100000                   ///< Waiting in one executor, delayed ones too.
#define FSM_MAX_EVENT_BYTES (64L * 1024 * 1024) ///< Of all their text together.

typedef enum fsm_event_kind {
    FSM_EVENT_EXTERNAL, ///< Waits until the machine has dealt with all else.
    FSM_EVENT_INTERNAL, ///< Raised by the machine itself, and taken before any external one.
    FSM_EVENT_PLATFORM, ///< Likewise, but from the engine or a script's failure.
} fsm_event_kind;

/// All but the name may be NULL.
struct fsm_event {
    const char *name; ///< Words joined by dots: "door.open".
    const char *data; ///< Any text. Botwright's own events carry JSON, and charts expect it.
    fsm_event_kind kind;
    fsm_time delay;   ///< Held back for this long. From then on it waits as an external one does.
    const char *id;   ///< For fsm_exec_cancel_event(). It need not be unique.
    const char *note; ///< For the machine's script language, such as where the event came from.
    /// For an external event that is passed on late: how long before it is taken it happened.
    /// Delays that it leads to count from then.
    fsm_time ago;
};

/// Queues a copy of the event. Callbacks may call it; it then takes effect after the transition
/// under way. A machine that has finished, has been stopped or has no use for events drops it.
///
/// It allocates only when the event's text passes 64 bytes, or more events wait than ever did (and
/// than 8). Fails with FSM_ERROR_LIMIT at the limits above, and with FSM_ERROR_ARGUMENT without a
/// name or for a delay below zero or above FSM_MAX_TIME.
FSM_API fsm_status fsm_exec_post(fsm_exec *exec, const fsm_event *event);

/// The handle of an event name, good for every executor of that machine. Zero means none.
typedef struct fsm_event_id {
    uint32_t index;
} fsm_event_id;

/// None unless a transition has this very name among its descriptors.
FSM_API fsm_event_id fsm_machine_find_event(const fsm_machine *machine, const char *name);

/// Posts an external event with no data, and takes it at once, with those ahead of it and all that
/// follows from them. No time passes, nothing is polled and no state runs, and afterwards
/// `tick->event` is NULL. From a callback it only posts. Fails with FSM_ERROR_UNKNOWN for none, and
/// otherwise as posting and stepping do.
FSM_API fsm_status fsm_exec_send(fsm_exec *exec, fsm_event_id event);

/// Drops the delayed events with this id that have not been taken yet.
FSM_API void fsm_exec_cancel_event(fsm_exec *exec, const char *id);

/// When the external event that is being dealt with happened, or was due; otherwise the clock.
FSM_API fsm_time fsm_exec_event_time(const fsm_exec *exec);

/// Whether the machine has event or eventless transitions, or scripts.
FSM_API bool fsm_machine_has_events(const fsm_machine *machine);

#endif
