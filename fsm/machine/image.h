// The image: a machine as it was declared, in one block with no pointers.
//
// It holds nothing that can be worked out from the rest, so that an image whose indices are in
// range cannot contradict itself. What the executor wants worked out is in machine.h.
#ifndef FSM_MACHINE_IMAGE_H
#define FSM_MACHINE_IMAGE_H

#include <botwright/fsm/builder.h>

#include <assert.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "images are little-endian and used in place, which this processor cannot do"
#endif

#define IMAGE_MAGIC "FSMB"

/// How images and snapshots both begin.
struct block_header {
    char magic[4];
    uint32_t version;
    uint32_t size;     ///< Of the whole.
    uint32_t checksum; ///< The CRC-32 of all that follows.
};

/// The sections follow the header in the order of its counts. Any constants come last, aligned.
struct image_header {
    struct block_header block_header;
    uint32_t guard_count;
    uint32_t param_count;
    uint32_t state_count; ///< With state 0, the machine's top level.
    uint32_t transition_count;
    uint32_t extra_count;
    uint32_t request_count;
    uint32_t subset_count;
    uint32_t rule_count;
    uint32_t switch_count;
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
    GUARD_PARAM,    ///< A comparison.
    GUARD_SCRIPT,
    GUARD_TWO_PARAMS,     ///< A comparison of one with another.
    GUARD_CHANCE,         ///< Its `operand` is the probability.
    GUARD_IN_STATE_RANGE, ///< Two GUARD_IN_STATE operands, between whose times one is drawn.
};

static inline bool guard_op_is_random(unsigned op)
{
    return op == GUARD_CHANCE || op == GUARD_IN_STATE_RANGE;
}

/// A node of a guard. Its operands follow it, and each transition's guard follows the last one's.
struct image_guard {
    uint16_t op;
    uint8_t comparison;
    uint8_t constant; ///< From 1: the one that stands for its operand or its time. Or 0.
    uint32_t span;    ///< The number of nodes: itself and all below it.
    union {
        int64_t value;
        struct {
            uint32_t param; ///< From 1.
            union {
                float operand;
                uint32_t other_param;
            };
        };
        struct {
            uint32_t script, label; ///< Offsets into the names.
        };
    };
};

struct image_param {
    uint32_t name;
    uint32_t type;
    float initial;
};

struct image_constant {
    uint32_t name, help;
    uint32_t of; ///< An earlier constant, from 1; or 0.
    float value; ///< With `of`, what is added to `times` that one.
    float times;
    float min, max;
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
    TRANSITION_ALWAYS = 1 << 3,
    TRANSITION_EDGE = 1 << 4,
    TRANSITION_TRANSIT = 1 << 5, ///< Only with TRANSITION_EDGE.
};

struct image_transition {
    uint32_t source; ///< 0: from any state.
    uint32_t target; ///< 0: none.
    int32_t priority;
    uint32_t guard_span;
    uint32_t flags;
};

enum extra_kind {
    EXTRA_NONE, ///< Only in place of one that was at fault.
    EXTRA_TARGET,
    EXTRA_EVENT,
    EXTRA_INITIAL,
    EXTRA_LANGUAGE,
    EXTRA_ACTION_SCRIPT,
    EXTRA_ENTRY_SCRIPT, ///< Of the top level, the prologue.
    EXTRA_EXIT_SCRIPT,
    EXTRA_INITIAL_SCRIPT,
    EXTRA_RESULT_SCRIPT,
    EXTRA_TAG,
    EXTRA_ONLY_FOR,
    EXTRA_PART,
    EXTRA_NUMBER, ///< These four are values for a state's data, as "FIELD=VALUE".
    EXTRA_BOOL,
    EXTRA_TEXT,
    EXTRA_CONSTANT,
};

/// Something that few states or transitions have, and so none has room for.
struct image_extra {
    uint32_t kind;
    uint32_t owner; ///< A state, or a transition from 1.
    uint32_t value; ///< A state, or an offset into the names.
};

static inline bool extra_is_of_transition(uint32_t kind)
{
    return kind == EXTRA_TARGET || kind == EXTRA_EVENT || kind == EXTRA_ACTION_SCRIPT;
}

static inline bool extra_is_state(uint32_t kind)
{
    return kind == EXTRA_TARGET || kind == EXTRA_INITIAL;
}

static inline bool extra_is_script(uint32_t kind)
{
    return kind >= EXTRA_ACTION_SCRIPT && kind <= EXTRA_RESULT_SCRIPT;
}

static inline bool extra_is_label(uint32_t kind)
{
    return kind >= EXTRA_TAG && kind <= EXTRA_PART;
}

static inline bool extra_is_value(uint32_t kind)
{
    return kind >= EXTRA_NUMBER && kind <= EXTRA_CONSTANT;
}

enum {
    REQUEST_INTERRUPT = 1 << 0,
    REQUEST_SWITCH_BACK = 1 << 1,
    SUBSET_INITIAL = 1 << 0,
    RULE_ENABLES = 1 << 0,
    RULE_CONTINUES = 1 << 1, ///< It is one more tag of the rule before it.
};

/// These four refer to one another, and to states, by name.
struct image_request {
    uint32_t name, exit, table;
    int32_t priority;
    uint32_t duration;
    uint32_t flags;
};

struct image_subset {
    uint32_t name, parent;
    uint32_t rule_count; ///< Its rules follow those of the subset before.
    uint32_t flags;
};

struct image_rule {
    uint32_t tag; ///< 0: it is about every state.
    uint32_t flags;
};

struct image_switch {
    uint32_t table, left, right;
    uint32_t part; ///< From 1. 0: left and right are states.
};

#define EVENT_SEPARATORS " \t\r\n"

static_assert(sizeof(struct image_header) == 56 && sizeof(struct image_guard) == 16 &&
                  sizeof(struct image_param) == 12 && sizeof(struct image_state) == 20 &&
                  sizeof(struct image_transition) == 20 && sizeof(struct image_constant) == 28,
              "the records are as documented, with no padding");

/// The sections of one block, which only the builder writes to.
struct image {
    struct image_header *header;
    struct image_guard *guards;
    struct image_param *params;
    struct image_state *states;
    struct image_transition *transitions;
    struct image_extra *extras;
    struct image_request *requests;
    struct image_subset *subsets;
    struct image_rule *rules;
    struct image_switch *switches;
    char *names;
    struct image_constant *constants;
    uint32_t constant_count; ///< As many as the block's size leaves room for.
};

uint64_t image_size(const struct image_header *header, uint32_t constant_count);

/// Finds the sections of the block that starts with `header`, which has its size.
struct image image_open(struct image_header *header);

/// Gives a finished image its version and checksum.
void image_seal(const struct image *image);

/// What the constant `index`, from 1, comes to if the one that it rests on has the value `root`.
float image_constant_at(const struct image *image, uint32_t index, float root);

/// That one, which may be itself.
const struct image_constant *image_constant_root(const struct image *image, uint32_t index);

static inline float image_constant_value(const struct image *image, uint32_t index)
{
    return image_constant_at(image, index, image_constant_root(image, index)->value);
}

static inline bool constant_has_range(const struct image_constant *constant)
{
    return constant->min != 0 || constant->max != 0;
}

/// Says which index or value is out of range in an image with a sound header, or returns NULL.
const char *image_flaw(struct image_header *header);

uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size);

/// Fills in the header at the start of a finished block.
void block_header_seal(void *block, size_t size, const char *magic, uint32_t version);

/// What to expect of a block, and how to speak of it.
struct block_header_kind {
    const char *magic;
    uint32_t version;
    size_t least_size;
    const char *noun;
    const char *remedy; ///< For damage.
};

fsm_status block_header_check(const void *block, size_t size, const struct block_header_kind *kind,
                              fsm_error *error);

static inline bool kind_is_history(unsigned kind)
{
    return kind == FSM_STATE_HISTORY || kind == FSM_STATE_DEEP_HISTORY;
}

#endif
