// A contender in another process. It is run with the workload's name and its number of agents,
// reads the inputs from its standard input as they lie in memory, and prints its checksum and its
// seconds of processor time.
#ifndef BENCH_ENGINE_OUTSIDER_H
#define BENCH_ENGINE_OUTSIDER_H

#include <stddef.h>
#include <stdint.h>

struct outcome {
    uint64_t checksum;
    double seconds;
};

/// A failure ends the program.
struct outcome outsider_guards(const char *command, size_t agents, size_t frames);
struct outcome outsider_events(const char *command, size_t count);

#endif
