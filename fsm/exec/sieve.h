// Ruling out, with no branch, that any polled transition of a leaf can fire.
//
// Asking a leaf's guards in turn costs a jump that the processor cannot foresee. A sieve instead
// makes four comparisons of parameters and one of time, and looks their answers up. What passes is
// then asked in full, so a sieve may let too much pass, but never too little.
#ifndef FSM_EXEC_SIEVE_H
#define FSM_EXEC_SIEVE_H

#include "fsm/exec/shortlist.h"

#define SIEVE_LANES 4

struct sieve {
    /// A lane asks whether its parameter, times a sign, is below a bound.
    float signs[SIEVE_LANES], bounds[SIEVE_LANES];
    uint32_t params[SIEVE_LANES];
    fsm_time late;   ///< The fifth answer: has a state been active for so long?
    uint32_t slot;   ///< That state's, in bytes from the executor's start.
    uint32_t passes; ///< A bit for each set of answers with which some guard may hold.
};

INLINED unsigned lanes_below(const struct sieve *sieve, const float *params)
{
    const uint32_t *at = sieve->params;
#ifdef HAS_SSE2
    __m128 values = _mm_setr_ps(params[at[0]], params[at[1]], params[at[2]], params[at[3]]);
    return (unsigned)_mm_movemask_ps(
        _mm_cmplt_ps(_mm_mul_ps(values, _mm_loadu_ps(sieve->signs)), _mm_loadu_ps(sieve->bounds)));
#else
    unsigned answers = 0;
    for (unsigned i = 0; i < SIEVE_LANES; i++) {
        answers |= (unsigned)(params[at[i]] * sieve->signs[i] < sieve->bounds[i]) << i;
    }
    return answers;
#endif
}

/// For a settled executor without CHORE_ASK.
INLINED bool passes_sieves(const fsm_exec *exec)
{
    const float *params = exec_params(exec);
    const struct sieve *sieve = exec->routine->sieves;
    uint32_t passes = 0, left = exec->routine->sieve_count;
    do {
        const struct slot *slot = exec_part(exec, sieve->slot);
        unsigned is_late = exec->now - slot->entered_at >= sieve->late;
        passes |= sieve->passes >> (is_late << SIEVE_LANES | lanes_below(sieve, params));
        sieve++;
    } while (RARELY(--left));
    return passes & 1;
}

/// Makes sieves from the shortlists, and gives CHORE_ASK to the leaves for which none will do.
void plan_sieves(fsm_machine *machine);

#endif
