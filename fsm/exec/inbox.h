// An executor's events and script session. Only a machine that has a use for them has one.
#ifndef FSM_EXEC_INBOX_H
#define FSM_EXEC_INBOX_H

#include "fsm/base/allocation.h"

#include <botwright/fsm/events.h>

#define POOLED_ITEMS 8
#define RECENT_TRANSITIONS 32

/// An event, with its own copy of its text.
struct inbox_item {
    struct inbox_item *next;
    fsm_event event;
    fsm_time due; ///< If it was delayed.
    size_t size;  ///< Of its text.
    char *long_text;
    char short_text[64];
};

enum queue_name {
    QUEUE_INTERNAL,
    QUEUE_EXTERNAL,
    QUEUE_DELAYED, ///< By the time they are due, and then by arrival.
    QUEUE_COUNT,
};

struct inbox {
    const fsm_event *event; ///< That of `current`, or NULL once it is forgotten.
    uint32_t waiting;       ///< In all queues.
    fsm_status loss;        ///< Why one that a step raised for itself could not be queued.
    struct heap heap;
    struct queue {
        struct inbox_item *first, *last;
        uint32_t count;
    } queues[QUEUE_COUNT];
    size_t bytes;
    struct inbox_item *current; ///< The one last taken from a queue.
    struct inbox_item *spare;
    /// How late the external event being dealt with is. Delays count from its own time, so that a
    /// chain of them does not drift with the length of the steps.
    fsm_time lateness;

    void *session;
    fsm_time settled_at;

    uint32_t recent[RECENT_TRANSITIONS]; ///< A ring of those that fired last, to name a loop by.
    uint32_t recent_count;

    struct inbox_item pool[POOLED_ITEMS];
};

/// `inbox` is all zeros.
void inbox_open(struct inbox *inbox, struct heap heap);
void inbox_close(struct inbox *inbox);

/// Makes `to`, which is closed, all that `from` was, and opens `from` anew.
void inbox_move(struct inbox *to, struct inbox *from);

/// Drops every event.
void inbox_clear(struct inbox *inbox);

/// Adds a copy of the event to a queue; `due` counts only in the delayed one.
fsm_status inbox_add(struct inbox *inbox, enum queue_name queue, const fsm_event *event,
                     fsm_time due);

/// Makes the first of a queue the current one.
void inbox_take(struct inbox *inbox, enum queue_name queue);

/// The words that an event's name must start with. "door", "door." and "door.*" are all "door".
struct descriptor {
    const char *word;
    size_t length;
};

/// Reads the next of some descriptors, which spaces separate. False after the last.
bool next_descriptor(const char **at, struct descriptor *descriptor);

/// Whether one of the descriptors, which spaces separate, takes an event of this name.
bool descriptors_match(const char *descriptors, const char *name);

#endif
