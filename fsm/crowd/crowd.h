// A crowd's insides.
//
// On the fast paths an agent is only its state and when it entered that. The next states of a block
// of agents are chosen with no branch that depends on one of them, in one of two ways:
//
// - By columns, if the machine has few transitions: each is tried for all agents at once.
// - By rows otherwise: each agent makes its own state's comparisons, and looks up what they mean.
#ifndef FSM_CROWD_CROWD_H
#define FSM_CROWD_CROWD_H

#include "base/compiler.h"
#include "base/random.h"
#include "fsm/exec/shortlist.h"

#include <botwright/fsm/crowd.h>

#define BLOCK 256 ///< Agents. The crowd's own arrays are padded to this with agents in no state.
#define GRAIN 64  ///< Agents whose changes are looked for at once.

/// Ages are kept in 32 bits, and guards may wait for at most this long. See pass_time().
#define AGE_HORIZON (INT64_C(1) << 30)

/// A transition, for the columns. It applies in the states from `first` to `first + more`, but for
/// those from `spared` to `spared + more_spared`.
struct rule {
    const struct transition *transition;
    uint8_t first, more, spared, more_spared;
    uint8_t target;
};

#define ROW_WIDTH 8   ///< Comparisons in one state.
#define MAX_STAGED 16 ///< Parameters that they read, the age being one.
#define STAGED_AGE UINT32_MAX
#define STAGED_ROOM (BLOCK + 16) ///< So that the staged do not compete for one set of the cache.

/// A state's comparisons. Values are staged as integers in the same order as theirs, so that every
/// comparison asks whether one lies in a range.
struct row {
    uint32_t place[ROW_WIDTH]; ///< Among the staged.
    uint32_t low[ROW_WIDTH], span[ROW_WIDTH];
};

struct decision_tables {
    ARRAY_OF(struct rule) rules; ///< The weakest first.

    struct row *rows;  ///< By state. NULL to go by columns.
    uint8_t *outcomes; ///< By state, and then by a bit for each comparison: the next state, or 0.
    uint32_t width;    ///< The most comparisons in any row.
    uint32_t staged[MAX_STAGED];
    uint32_t staged_count;
};

/// Lists the agents in a range that are to change, and returns their number. It starts at a block.
typedef size_t crowd_kernel(const fsm_crowd *crowd, size_t first, size_t end, fsm_change *changes);

struct fsm_crowd {
    fsm_machine *machine;
    struct heap heap;
    fsm_crowd_path path;
    const char *obstacle;
    bool busy;
    size_t size, capacity;
    fsm_time now;

    const void **columns; ///< By parameter, from 0.
    char *contexts;
    size_t stride;

    fsm_exec **execs; ///< By agent, for FSM_CROWD_EXECUTORS. All that follows is for the others.
    void *host;
    struct rng seeds;

    void *memory;     ///< Of the next three.
    uint32_t *since;  ///< By agent: `stamp` less its age.
    uint16_t *epochs; ///< By agent: what its age is short of its time in the state.
    uint8_t *states;
    uint32_t stamp;
    fsm_time unswept;
    bool has_epochs;

    struct decision_tables tables;
    crowd_kernel *kernel;
    struct pool *pool;
    fsm_exec *stand_in; ///< Plays an agent for its callbacks. NULL if the machine has none.
};

/// A float's bits as an integer in the same order, with NaNs beyond the infinities.
#define ORDERED(bits) ((bits) ^ (((bits) >> 31) & INT32_MAX))

static inline void *context_of(const fsm_crowd *crowd, size_t agent)
{
    return crowd->contexts ? crowd->contexts + agent * crowd->stride : NULL;
}

// decision_tables.c

/// What keeps a machine from the fast paths, or NULL.
const char *find_obstacle(const fsm_machine *machine);

/// `lanes` is how many agents a vector of the kernel holds.
void decision_tables_plan(struct decision_tables *tables, const fsm_machine *machine,
                          struct heap *heap, unsigned lanes);
void decision_tables_free(struct decision_tables *tables, const struct heap *heap);

// kernel_portable.c and kernel_avx2.c

crowd_kernel choose_portably;

/// NULL if this processor lacks AVX2.
crowd_kernel *find_avx2_kernel(void);

// packed_agents.c: the fast paths. crowd.c has checked the arguments.

fsm_status packed_open(fsm_crowd *crowd, uint32_t threads, fsm_error *error);
void packed_close(fsm_crowd *crowd);
bool packed_add(fsm_crowd *crowd, size_t count);
void packed_remove(fsm_crowd *crowd, size_t agent);
size_t packed_step(fsm_crowd *crowd, fsm_time elapsed, fsm_change *changes);
fsm_time packed_time_in_state(const fsm_crowd *crowd, size_t agent);

// crowd.c

/// Gives an executor an agent's context and parameters, and steps it. True in `moved` if it took a
/// transition.
fsm_status step_as(const fsm_crowd *crowd, fsm_exec *exec, size_t agent, fsm_time elapsed,
                   bool *moved);

/// Room for at least `size`, and so little more that an agent stays within eight bytes.
size_t grown_capacity(const fsm_crowd *crowd, size_t size);

#endif
