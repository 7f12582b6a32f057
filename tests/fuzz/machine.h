// Using a machine that came from a fuzzed input, in all the ways that a game or a tool would.
#ifndef TESTS_FUZZ_MACHINE_H
#define TESTS_FUZZ_MACHINE_H

#include "tests/fuzz/target.h"

#include <botwright/fsm.h>

/// Describes a machine, asks it for routes and runs it, with stand-ins for its C and its scripts.
void use_machine(const fsm_machine *machine);

/// Has `read` describe a source to a builder, and uses the machine if there is one.
bool use_source(struct fuzz_input input,
                void (*read)(fsm_builder *builder, const char *text, size_t size));

/// Requires that an executor takes back a snapshot of itself.
void save_and_restore(fsm_exec *exec);

/// An observer that puts everything into words.
void describe_trace(const fsm_trace *trace, void *user);

#endif
