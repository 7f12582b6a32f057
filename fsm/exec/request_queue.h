// An executor's requests, and the route that it is on. Only a machine with requests or edges has a
// request queue.
#ifndef FSM_EXEC_REQUEST_QUEUE_H
#define FSM_EXEC_REQUEST_QUEUE_H

#include "fsm/exec/step.h"
#include "fsm/machine/request_routing.h"

enum {
    QUEUED_NEW = 1 << 0,    ///< Its switch table is still to be applied.
    QUEUED_SPENT = 1 << 1,  ///< It has had a route or its state, or lost to one that had, so it
                            ///< interrupts no more.
    QUEUED_SERVED = 1 << 2, ///< It has had a route in this step, and gets no second.
    QUEUED_ARRIVED = 1 << 3,
};

/// A request that has been made and has not ended.
struct queued_request {
    uint16_t request; ///< Its place in the routing. 0: none.
    uint16_t idle;    ///< Steps since it was last made.
    uint8_t type;
    uint8_t flags;
};

struct request_queue {
    uint16_t count;
    uint16_t next, end; ///< What is left of `route`.
    uint16_t errand;    ///< The request for which the machine last left its rest; 0 at rest.
    uint16_t mover;     ///< The request for which the last hop was chosen; 0 for a transit.
    uint8_t errand_type, mover_type;
    uint8_t subset;
    bool urgent;      ///< That hop waits for neither `is_ready` nor `is_cleaned`.
    bool settled;     ///< It is at rest, and nothing has changed since it found nothing to do.
    uint16_t route[]; ///< Room for the longest.
};

static inline struct request_queue *exec_request_queue(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.request_queue);
}

/// The strongest first.
static inline struct queued_request *exec_requests(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.size +
                               (exec->has_settings ? sizeof(struct settings) : 0));
}

static inline const struct request *request_at(const fsm_exec *exec, uint32_t place)
{
    return &exec->machine->routing->requests[place];
}

static inline bool request_holds_tag(const struct queued_request *queued)
{
    return queued->flags & QUEUED_ARRIVED && (queued->type == FSM_JOB || queued->type == FSM_STATE);
}

// request_queue.c

/// Adds a queued request behind those that are as strong. False if there is no room.
bool request_queue_add(fsm_exec *exec, struct queued_request queued);
struct queued_request *request_queue_find(const fsm_exec *exec, uint32_t request);

/// Removes the queued request in a place, and tells why. A job that has expired or been displaced
/// raises its exit, which may move any other queued request.
void request_queue_end(fsm_exec *exec, uint32_t place, fsm_standing why, uint32_t rival);

/// The next step is to look at the requests again.
void request_queue_mark_changed(fsm_exec *exec);

/// The active child of the routing's region, or NULL.
const struct state *request_queue_state(const fsm_exec *exec);

// choose_request.c

/// The queued request that holds a tag which a route from `from` would leave, and is too strong for
/// that.
const struct queued_request *find_holder_against(const fsm_exec *exec,
                                                 const struct request *request, uint32_t from);

// Reports, in request_queue.c

fsm_request_report report_of(const fsm_exec *exec, uint32_t request, unsigned type,
                             fsm_standing standing);

/// The request for which the last hop was chosen.
fsm_request_report report_mover(const fsm_exec *exec);
void trace_request(const fsm_exec *exec, struct queued_request queued, fsm_standing standing,
                   uint32_t rival);
void describe_report(struct text *text, const fsm_exec *exec, const fsm_request_report *report);

#endif
