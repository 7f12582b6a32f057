// Running a job over and over, with each of its allocations failing in turn.
//
// This program has a malloc() of its own, so that takes in the allocations of Lua, libxml2, Duktape
// and the C library. Leaks are for the pass under ASan to find.
#ifndef TESTS_FSM_MEMORY_FAMINE_H
#define TESTS_FSM_MEMORY_FAMINE_H

#include <botwright/fsm.h>
#include <botwright/fsm/check.h>

/// What a job has seen. It makes no assertions meanwhile, since those allocate.
struct story {
    char text[2048];
};

void story_add(struct story *story, const char *format, ...) FSM_PRINTF(2, 3);
void story_add_bytes(struct story *story, const void *bytes, size_t size);
void story_add_fault(const fsm_fault *fault, void *story);
void story_add_image(struct story *story, const fsm_machine *machine);
void story_add_states(struct story *story, const fsm_exec *exec);

/// Does something, frees all that it made, and returns the first failure; or FSM_ERROR_DAMAGED if
/// that has left an object changed.
typedef fsm_status job(const void *subject, struct story *story);

/// What fails after the first allocation that does.
enum hardship {
    NOTHING_MORE,
    THAT_SIZE, ///< Duktape collects its garbage and tries again, so one failure does not get past
               ///< it.
    EVERYTHING,
};

/// Fails each allocation in turn. The job must give FSM_ERROR_MEMORY, or else `expected` and the
/// same story as when none fails, which this returns.
///
/// A costly job can have a `stride` above 1, to try the first few and then one in so many.
/// THOROUGH=1 in the environment overrides that; raise CK_TIMEOUT_MULTIPLIER with it.
const char *starve_by(enum hardship hardship, size_t stride, job *work, const void *subject,
                      fsm_status expected);

/// The same for every allocation, with NOTHING_MORE and with EVERYTHING.
const char *starve(job *work, const void *subject, fsm_status expected);

/// While this is on, a job's allocations succeed and do not count.
void famine_spare(bool on);

/// How many allocations the process has asked for.
size_t famine_demand(void);

#endif
