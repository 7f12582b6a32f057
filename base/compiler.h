// Hints for the compilers that take them, which change no meaning; and what some compilers lack of
// C11. FSM_PLAIN_C turns the hints off.
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#if defined(__GNUC__) && !defined(FSM_PLAIN_C)
#define HAS_VECTORS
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

#ifdef _MSC_VER
#define MALLOC_ALIGNMENT (2 * sizeof(void *))
#else
#define MALLOC_ALIGNMENT _Alignof(max_align_t)
#endif

#endif
