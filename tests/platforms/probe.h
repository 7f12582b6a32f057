// A program in standard C that must write the same bytes on every platform. See run.sh.
//
// Its inputs are whole numbers scaled by powers of two, so that its own arithmetic is exact.
#ifndef TESTS_PLATFORMS_PROBE_H
#define TESTS_PLATFORMS_PROBE_H

#include "../../base/array.h"
#include "../../base/random.h"

#include <botwright/fsm.h>

#include <stdio.h>

/// Ends the program unless the condition holds.
#define REQUIRE(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
_Noreturn void give_up(const char *file, int line, const char *why);

/// Destroys the builder.
fsm_machine *finish(fsm_builder *builder);

/// A machine with a little of everything, and the C that it names.
fsm_machine *build_sentry(void);
extern const fsm_bindings sentry_bindings;

/// Writes the trace of a seeded run, and a snapshot every few steps.
void play(fsm_machine *sentry, uint64_t seed, FILE *snapshots, FILE *trace);

/// Writes the same trace, but takes up a new executor from each of the snapshots.
void resume(fsm_machine *sentry, uint64_t seed, FILE *snapshots, FILE *trace);

/// Requires that crowds do as executors do, and writes a digest of what that was.
void compare_crowds(FILE *report);

/// Requires what depends on the size of a pointer.
void check_layouts(void);

#endif
