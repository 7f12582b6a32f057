/// What every part of the engine shares: time, ids, errors and allocation.
#ifndef BOTWRIGHT_FSM_BASE_H
#define BOTWRIGHT_FSM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FSM_LINKAGE extern "C"
#else
#define FSM_LINKAGE extern
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define FSM_VISIBLE FSM_LINKAGE __attribute__((visibility("default")))
#else
#define FSM_VISIBLE FSM_LINKAGE
#endif

// The CMake target defines these two where they apply.
#if defined(_WIN32) && defined(FSM_BUILDING_DLL)
#define FSM_API FSM_LINKAGE __declspec(dllexport)
#elif defined(_WIN32) && defined(FSM_USING_DLL)
#define FSM_API FSM_LINKAGE __declspec(dllimport)
#else
#define FSM_API FSM_VISIBLE
#endif

#if defined(__MINGW32__) && !defined(__clang__) // There "printf" is Microsoft's, which lacks %zu.
#define FSM_PRINTF(format_at, args_at) __attribute__((format(gnu_printf, format_at, args_at)))
#elif defined(__GNUC__)
#define FSM_PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#else
#define FSM_PRINTF(format_at, args_at)
#endif

/// A moment or a duration, in microseconds. The caller supplies all time; no clock is read.
typedef int64_t fsm_time;

/// Durations from numbers that are not negative, rounded to the microsecond: FSM_SECONDS(1.5).
#define FSM_SECONDS(seconds) (((fsm_time)(2e6 * (double)(seconds)) + 1) / 2)
#define FSM_MS(milliseconds) (((fsm_time)(2e3 * (double)(milliseconds)) + 1) / 2)

static inline double fsm_time_seconds(fsm_time time)
{
    return (double)time / 1e6;
}

/// A state of one machine. States are numbered from 1 in document order: a parent before its
/// children, siblings as they were added. Zero means none.
typedef struct fsm_state_id {
    uint32_t index;
} fsm_state_id;

/// A transition of one machine, numbered from 1. Zero means none.
typedef struct fsm_transition_id {
    uint32_t index;
} fsm_transition_id;

/// Stable codes for programs and tests. New ones are added at the end.
typedef enum fsm_status {
    FSM_OK,
    FSM_ERROR_MEMORY,    ///< The allocator refused.
    FSM_ERROR_ARGUMENT,  ///< The caller passed something that the contract rules out.
    FSM_ERROR_LIMIT,     ///< A stated limit was passed.
    FSM_ERROR_BUSY,      ///< An executor was driven from inside one of its own callbacks.
    FSM_ERROR_NAME,      ///< A name is missing, too long or holds a control character.
    FSM_ERROR_DUPLICATE, ///< A name is declared twice.
    FSM_ERROR_UNKNOWN,   ///< A name is used but never declared.
    FSM_ERROR_INITIAL,   ///< An initial state is missing or lies in the wrong place.
    FSM_ERROR_STRUCTURE, ///< States or transitions are put together in a way that cannot run.
    FSM_ERROR_GUARD,     ///< A guard makes no sense.
    FSM_ERROR_TYPE,      ///< A value or a comparison does not suit its parameter or its key.
    FSM_ERROR_UNBOUND,   ///< The machine names C that was not supplied.
    FSM_ERROR_FILE,      ///< A file cannot be read.
    FSM_ERROR_SOURCE,    ///< A source file is not well formed, or its code fails.
    FSM_ERROR_DAMAGED,   ///< An image or a snapshot is cut short, changed, or none at all.
    FSM_ERROR_VERSION,   ///< An image or a snapshot comes from a later release.
    FSM_ERROR_MISMATCH,  ///< A snapshot belongs to another machine.

    FSM_WARNING_UNREACHABLE = 100, ///< No chain of transitions leads to a state.
    FSM_WARNING_SHADOWED,          ///< Another transition always wins over this one.
    FSM_WARNING_NEVER_FINISHES,    ///< A transition waits for a state that cannot finish.
    FSM_WARNING_UNUSED,            ///< Something is declared that can have no effect.
    FSM_WARNING_SHORT_TIME,        ///< A guard's time is under a millisecond.
    FSM_WARNING_SOURCE, ///< A source file bends its format's rules, in a way that can be made good.
    FSM_WARNING_DEFERRED, ///< A step reached its limit of microsteps, and left the rest to the
                          ///< next.
} fsm_status;

#define FSM_MESSAGE_SIZE 512

/// Why a call failed. The caller owns it, and may pass NULL instead.
typedef struct fsm_error {
    fsm_status status;
    char message[FSM_MESSAGE_SIZE]; ///< One line for people: the place, the fault, the remedy.
} fsm_error;

/// Where an object gets its memory. All zeros selects the C library's.
typedef struct fsm_allocator {
    /// Works as realloc() does, except that a size of 0 frees the block and returns NULL.
    void *(*resize)(void *block, size_t size, void *user);
    void *user;
} fsm_allocator;

#endif
