// Hints for the compilers that take them. The code means the same without.
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#if defined(__GNUC__) && !defined(FSM_PLAIN_C)
#define INLINED static inline __attribute__((always_inline))
#define NOT_INLINED __attribute__((noinline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#else
#define INLINED static inline
#define NOT_INLINED
#define RARELY(condition) (condition)
#define PRINTF_LIKE(format_at, args_at)
#endif

#if defined(__SSE2__) && !defined(FSM_PLAIN_C)
#define HAS_SSE2
#include <emmintrin.h>
#endif

#endif
