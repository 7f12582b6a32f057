// Ruling out, with no branch, that any polled transition of a leaf or of the states around it can
// fire.
//
// From each guard one comparison is taken that it needs. Together they leave each parameter a range
// within which nothing can happen. What gets through is then judged in full, so an idle check may
// let too much through, but never too little.
#ifndef FSM_EXEC_FAST_IDLE_CHECK_H
#define FSM_EXEC_FAST_IDLE_CHECK_H

#include "fsm/machine/machine.h"

#define LANES 4 ///< An executor's parameters are padded with zeros to a multiple of this.
#define MAX_CHECKED_PARAMS 16

#define VECTOR __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias))
typedef float floats VECTOR;
typedef int32_t lanes VECTOR;
#undef VECTOR

/// For four parameters. All but the ranges are the same in every state.
struct idle_range {
    floats low, high;
    lanes is_float;
    floats one; ///< 1 where it is none.
};

struct idle_check {
    fsm_time late; ///< From this time in the state on, the guards that need some time count too.
    size_t slot;
    struct idle_range ranges[][2]; ///< Before that, and after.
};

static inline bool all_lanes(lanes set)
{
#ifdef __SSE__
    return __builtin_ia32_movmskps((floats)set) == 0xf;
#else
    return set[0] & set[1] & set[2] & set[3];
#endif
}

static inline struct idle_check *idle_check_of(const fsm_machine *machine, uint32_t leaf)
{
    return (struct idle_check *)(machine->idle_checks + leaf * machine->idle_check_size);
}

/// Makes an idle check for each leaf in which time alone gives a step nothing to do.
void plan_idle_checks(fsm_machine *machine);

#endif
