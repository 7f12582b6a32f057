// Vectors of WIDTH bytes, in GCC's and Clang's notation. They may lie anywhere and alias anything.
// With a WIDTH of 1 they are plain numbers, and the compiler vectorises the loops as it can.
#include "fsm/crowd/crowd.h"

#if WIDTH > 1

#define VECTOR __attribute__((vector_size(WIDTH), aligned(1), may_alias))

typedef uint8_t bytes VECTOR;
typedef int32_t words VECTOR;
typedef uint32_t counts VECTOR;
typedef float reals VECTOR;
typedef uint32_t word __attribute__((aligned(1), may_alias));

#define PARTS 4 ///< The vectors of words for as many agents as one of bytes has.
#define WHERE(type, comparison) ((type)(comparison)) ///< All ones where it holds.
#define BITS_OF(values) ((words)(values))
#define UNROLLED(times) PRAGMA(GCC unroll times)
#define PRAGMA(words) _Pragma(#words)
#define PREFETCH __builtin_prefetch
#define lowest_bit(bits) ((unsigned)__builtin_ctzll(bits))

#else

#include <string.h>

typedef uint8_t bytes;
typedef int32_t words;
typedef uint32_t counts, word;
typedef float reals;

#define PARTS 1
#define WHERE(type, comparison) ((type) - (comparison))
#define UNROLLED(times)
#define PREFETCH (void)

static inline words BITS_OF(float value)
{
    words bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline unsigned lowest_bit(uint64_t bits)
{
    unsigned place = 0;
    for (unsigned half = 32; half; half /= 2) {
        place += bits >> place & ((UINT64_C(1) << half) - 1) ? 0 : half;
    }
    return place;
}

#endif
