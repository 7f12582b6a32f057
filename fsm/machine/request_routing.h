// What a machine knows for requests: its tags, its subsets, and the next hop of every route.
#ifndef FSM_MACHINE_REQUEST_ROUTING_H
#define FSM_MACHINE_REQUEST_ROUTING_H

#include "fsm/machine/checks.h"

#include <botwright/fsm/requests.h>

/// In a table of hops, where there is no state's id.
enum {
    HOP_NONE = 0,
    HOP_ARRIVED = UINT16_MAX,
};

/// One of a state's tags, admitted requests or parts.
struct label {
    uint32_t name;
    uint32_t tag; ///< Its id, if it is one.
    const struct label *next;
};

/// What there is to know of a state.
struct stop {
    const struct label *tags, *only_for, *parts;
    const struct transition *transit;
};

struct request {
    int32_t priority;
    uint16_t duration;
    bool interrupt;
    uint16_t id;   ///< For an exit to a state, that of the job whose exit it is.
    uint16_t exit; ///< Its place among the requests, or 0.
    uint32_t tag;
    const struct state *goal; ///< For an exit to a state, in place of a tag.
    uint16_t *hops;           ///< By subset and then by state: the next state of its route.
    uint16_t *partners;       ///< By state, in its switch table. NULL without one.
};

struct pair {
    uint32_t table; ///< A name.
    uint32_t left, right;
};

struct routing {
    const struct state *region; ///< Requests choose among its children.
    uint32_t state_count;       ///< With the top level.
    struct stop *stops;         ///< By state.
    struct label *labels;
    uint32_t part_count;
    ARRAY_OF(uint32_t) tags; ///< Their names.

    /// From 1: those that were declared, and then the exits that lead to a state.
    struct request *requests;
    uint32_t request_count;

    uint32_t *subset_parents; ///< By subset, from 1.
    bool *disabled;           ///< By subset and then by state.
    uint8_t initial_subset;

    ARRAY_OF(struct pair) pairs;
    /// By state: a way into it that is no edge, for a switch table. Their ids follow the declared.
    struct transition *jumps;
    uint32_t longest_route;
};

/// Gives a machine that has any use for it its `routing`, and reports the errors in that.
void routing_read(fsm_machine *machine, const struct checker *checker);

/// Works out the subsets and the routes of a machine with no errors.
void routing_plan(fsm_machine *machine);
void routing_free(fsm_machine *machine);

bool stop_has_tag(const struct stop *stop, uint32_t tag);

/// What a state's part does.
const char *part_name(const fsm_machine *machine, uint32_t state, uint32_t part);

/// By state: the next one on a request's route.
static inline const uint16_t *hops_for(const struct routing *routing, const struct request *request,
                                       uint32_t subset)
{
    return request->hops + (size_t)subset * routing->state_count;
}

static inline bool request_is_met_in(const struct request *request, uint32_t state)
{
    return request->hops[state] == HOP_ARRIVED;
}

static inline bool routing_enables(const struct routing *routing, uint32_t subset, uint32_t state)
{
    return !routing->disabled[(size_t)subset * routing->state_count + state];
}

static inline bool routing_has_stop(const struct routing *routing, const struct state *state)
{
    return state->parent == routing->region && !kind_is_history(state->kind);
}

#endif
