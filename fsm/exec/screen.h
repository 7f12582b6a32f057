// Ruling out, with no branch, that any polled transition of a leaf or of the states around it can
// fire.
//
// From each guard one comparison is taken that it needs. Together they leave each parameter a range
// within which nothing can happen. What gets through is then judged in full, so a screen may let
// too much through, but never too little.
#ifndef FSM_EXEC_SCREEN_H
#define FSM_EXEC_SCREEN_H

#include "fsm/machine/machine.h"

#define LANES 4 ///< An executor's parameters are padded with zeros to a multiple of this.
#define MAX_SCREENED_PARAMS 16

#define VECTOR __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias))
typedef float floats VECTOR;
typedef int32_t lanes VECTOR;
#undef VECTOR

/// For four parameters. All but the ranges are the same in every state.
struct mesh {
    floats low, high;
    lanes is_float;
    floats one; ///< 1 where it is none.
};

struct screen {
    fsm_time late; ///< From this time in the state on, the guards that need some time count too.
    size_t slot;
    struct mesh meshes[][2]; ///< Before that, and after.
};

static inline bool all_lanes(lanes set)
{
#ifdef __SSE__
    return __builtin_ia32_movmskps((floats)set) == 0xf;
#else
    return set[0] & set[1] & set[2] & set[3];
#endif
}

static inline struct screen *screen_of(const fsm_machine *machine, uint32_t leaf)
{
    return (struct screen *)(machine->screens + leaf * machine->screen_size);
}

/// Screens the leaves in which time alone gives a step nothing to do.
void plan_screens(fsm_machine *machine);

#endif
