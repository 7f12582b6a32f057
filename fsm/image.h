// The image: a machine as it was declared, in one block with no pointers.
//
// It holds nothing that can be worked out from the rest, so that an image whose indices are in
// range cannot contradict itself. What the executor wants worked out is in machine.h.
#ifndef FSM_IMAGE_H
#define FSM_IMAGE_H

#include <botwright/fsm/machine.h>

/// The sections follow the header in the order of its counts.
struct image_header {
    uint32_t guard_count;
    uint32_t state_count; ///< With state 0, the machine's top level.
    uint32_t transition_count;
    uint32_t names_size;
};

enum guard_op {
    GUARD_ALL,
    GUARD_ANY,
    GUARD_NOT,      ///< One operand.
    GUARD_HELD,     ///< One operand, and a time.
    GUARD_IN_STATE, ///< A time.
    GUARD_OUTCOME,  ///< An fsm_outcome.
    GUARD_TEST,     ///< A condition's name.
};

/// A node of a guard. Its operands follow it, and each transition's guard follows the last one's.
struct image_guard {
    uint32_t op;
    uint32_t span; ///< The number of nodes: itself and all below it.
    int64_t value;
};

enum {
    STATE_FAILS = 1 << 0
};

/// States are in document order. A name is an offset into the names, and 0 is none.
struct image_state {
    uint32_t name;
    uint32_t behaviour;
    uint32_t parent;
    uint32_t initial;
    uint16_t kind;
    uint16_t flags;
};

enum {
    TRANSITION_NORMAL = 1 << 0,
    TRANSITION_REENTER = 1 << 1,
    TRANSITION_LOCAL = 1 << 2,
};

struct image_transition {
    uint32_t source; ///< 0: from any state.
    uint32_t target;
    int32_t priority;
    uint32_t guard_span;
    uint32_t flags;
};

/// The sections of one block.
struct image {
    struct image_header *header;
    struct image_guard *guards;
    struct image_state *states;
    struct image_transition *transitions;
    char *names;
};

size_t image_size(const struct image_header *header);

/// Finds the sections of the block that starts with `header`.
struct image image_open(struct image_header *header);

static inline bool kind_is_history(unsigned kind)
{
    return kind == FSM_STATE_HISTORY || kind == FSM_STATE_DEEP_HISTORY;
}

#endif
