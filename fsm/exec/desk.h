// An executor's requests, and the route that it is on. Only a machine with requests or edges has a
// desk.
#ifndef FSM_EXEC_DESK_H
#define FSM_EXEC_DESK_H

#include "fsm/exec/step.h"
#include "fsm/machine/routing.h"

enum {
    CLAIM_NEW = 1 << 0,    ///< Its switch table is still to be applied.
    CLAIM_SPENT = 1 << 1,  ///< It has had a route or its state, or lost to one that had, so it
                           ///< interrupts no more.
    CLAIM_SERVED = 1 << 2, ///< It has had a route in this step, and gets no second.
    CLAIM_ARRIVED = 1 << 3,
};

/// A request that stands.
struct claim {
    uint16_t request; ///< Its place in the routing. 0: no claim at all.
    uint16_t idle;    ///< Steps since it was last made.
    uint8_t type;
    uint8_t flags;
};

struct desk {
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

static inline struct desk *exec_desk(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.desk);
}

/// The strongest first.
static inline struct claim *exec_claims(const fsm_exec *exec)
{
    return exec_part(exec, exec->machine->layout.size +
                               (exec->has_settings ? sizeof(struct settings) : 0));
}

static inline const struct request *request_at(const fsm_exec *exec, uint32_t place)
{
    return &exec->machine->routing->requests[place];
}

static inline bool claim_holds(const struct claim *claim)
{
    return claim->flags & CLAIM_ARRIVED && (claim->type == FSM_JOB || claim->type == FSM_STATE);
}

// desk.c

/// Adds a claim behind those that are as strong. False if there is no room.
bool claim_add(fsm_exec *exec, struct claim claim);
struct claim *claim_find(const fsm_exec *exec, uint32_t request);

/// Removes the claim in a place, and tells why. A job that has expired or been displaced raises its
/// exit, which may move any other claim.
void claim_end(fsm_exec *exec, uint32_t place, fsm_standing why, uint32_t rival);

/// The next step is to look at the requests again.
void desk_stir(fsm_exec *exec);

/// The active child of the routing's region, or NULL.
const struct state *desk_state(const fsm_exec *exec);

// hop.c

/// The claim that holds a tag which a route from `from` would leave, and is too strong for that.
const struct claim *find_holder_against(const fsm_exec *exec, const struct request *request,
                                        uint32_t from);

// standing.c

fsm_request_report report_of(const fsm_exec *exec, uint32_t request, unsigned type,
                             fsm_standing standing);

/// The request for which the last hop was chosen.
fsm_request_report report_mover(const fsm_exec *exec);
void trace_claim(const fsm_exec *exec, struct claim claim, fsm_standing standing, uint32_t rival);
void describe_report(struct text *text, const fsm_exec *exec, const fsm_request_report *report);

#endif
