// The engine beside a hand-written switch and other libraries, all in one run.
//
//     engine OUT.json [COMMAND]
//
// COMMAND runs XState: see outsider.h. WORKLOAD in the environment picks one. Contenders take turns
// at every round, which is a frame or a batch of events, and must agree on what happened. The whole
// is repeated, and each round counts with its best time, since a shared machine is often disturbed.
#include "bench/engine/inputs.h"
#include "bench/engine/outsider.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_CONTENDERS 10
#define MAX_ROUNDS 256
#define EVENTS 1000000
#define BATCH 50000

struct workload {
    const char *name;
    size_t agents; ///< None for events.
    size_t width, rounds;
    int repeats;
    bool has_outsider;
    const struct contender *contenders[MAX_CONTENDERS]; ///< The switch first.
};

struct entrant {
    const struct contender *contender;
    void *self; ///< NULL while it sits a repeat out.
    struct player player;
    uint64_t checksum, happenings;
    double seconds[MAX_ROUNDS];
};

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/// Of the time taken, since reading a thread's clock is a system call.
static double cost_of_timing(clockid_t clock)
{
    double least = 1;
    for (int i = 0; i < 4; i++) {
        double began = seconds_on(clock);
        double taken = seconds_on(clock) - began;
        least = taken < least ? taken : least;
    }
    return least;
}

static void take_turn(struct entrant *entrant, size_t round, const struct inputs *inputs,
                      struct change *changes, const uint8_t *events)
{
    const struct contender *contender = entrant->contender;
    // One thread's time would leave out the other's.
    clockid_t clock = contender == &guard_crowd_threads ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
    size_t count = 0;
    inputs_touch(inputs, contender->reads_columns);
    double began = cost_of_timing(clock);
    began += seconds_on(clock);
    if (contender->step) {
        count = contender->step(entrant->self, &inputs->frame, changes);
    } else {
        contender->send(entrant->self, events + round * BATCH, BATCH);
    }
    double taken = seconds_on(clock) - began;
    double *best = &entrant->seconds[round];
    *best = *best == 0 || taken < *best ? taken : *best;
    for (size_t i = 0; i < count; i++) {
        entrant->checksum = (entrant->checksum * 31 + changes[i].agent) * 31 + changes[i].to;
    }
    entrant->happenings += count;
    if (contender->send) {
        entrant->checksum = entrant->player.hash + entrant->player.calls;
        entrant->happenings = entrant->player.calls;
    }
}

static void play(const struct workload *workload, struct entrant *entrants, size_t count)
{
    struct inputs inputs = inputs_create(workload->agents + !workload->agents, workload->width);
    struct change *changes = take(inputs.frame.agents, sizeof *changes);
    uint8_t *events = take(EVENTS, 1);
    draw_events(events, workload->agents ? 0 : EVENTS);
    for (size_t round = 0; round < workload->rounds; round++) {
        inputs_draw_frame(&inputs);
        for (size_t turn = 0; turn < count; turn++) {
            struct entrant *entrant = &entrants[(round + turn) % count];
            if (entrant->self) {
                take_turn(entrant, round, &inputs, changes, events);
            }
        }
    }
    inputs_destroy(&inputs);
    free(changes);
    free(events);
}

static void compete(const struct workload *workload, struct entrant *entrants, size_t count,
                    int repeat)
{
    for (struct entrant *entrant = entrants; entrant < entrants + count; entrant++) {
        if (repeat == 0 || !entrant->contender->is_slow) {
            entrant->player = (struct player){0};
            entrant->checksum = entrant->happenings = 0;
            entrant->self = entrant->contender->open(workload->agents, &entrant->player);
        }
    }
    play(workload, entrants, count);
    for (struct entrant *entrant = entrants; entrant < entrants + count; entrant++) {
        if (entrant->self) {
            entrant->contender->close(entrant->self);
            entrant->self = NULL;
        }
    }
}

static void record(json_t *results, const struct workload *workload, const char *name,
                   struct outcome outcome, uint64_t checksum)
{
    if (outcome.checksum != checksum) {
        fprintf(stderr, "%s: the checksum of %s is not the switch's\n", workload->name, name);
        exit(EXIT_FAILURE);
    }
    size_t steps = workload->rounds * (workload->agents ? workload->agents : BATCH);
    double each = 1e9 * outcome.seconds / (double)steps;
    json_object_set_new(results, name, json_real(each));
    printf("    %-20s %10.2f ns %9.2f\n", name, each,
           each / json_real_value(json_object_get(results, "switch")));
    fflush(stdout);
}

static json_t *measure(const struct workload *workload, const char *command)
{
    struct entrant entrants[MAX_CONTENDERS] = {0};
    size_t count = 0;
    for (; workload->contenders[count]; count++) {
        entrants[count].contender = workload->contenders[count];
    }
    for (int repeat = 0; repeat < workload->repeats; repeat++) {
        compete(workload, entrants, count, repeat);
    }
    printf("  %s: %llu %s, checksum %016llx\n", workload->name,
           (unsigned long long)entrants->happenings, workload->agents ? "transitions" : "callbacks",
           (unsigned long long)entrants->checksum);
    json_t *results = json_object();
    for (const struct entrant *entrant = entrants; entrant < entrants + count; entrant++) {
        struct outcome outcome = {entrant->checksum};
        for (size_t round = 0; round < workload->rounds; round++) {
            outcome.seconds += entrant->seconds[round];
        }
        record(results, workload, entrant->contender->name, outcome, entrants->checksum);
    }
    if (command && workload->has_outsider) {
        struct outcome outcome = workload->agents
                                     ? outsider_guards(command, workload->agents, workload->rounds)
                                     : outsider_events(command, EVENTS);
        record(results, workload, "xstate", outcome, entrants->checksum);
    }
    return results;
}

int main(int argc, char **argv)
{
    static const struct workload workloads[] = {
        {"lifecycle",
         2000,
         GUARD_INPUTS,
         256,
         30,
         false,
         {&lifecycle_switch, &lifecycle_executor, &lifecycle_msm}},
        {"roles", 2000, GUARD_INPUTS, 256, 30, false, {&roles_switch, &roles_executor, &roles_msm}},
        {"guard",
         10000,
         GUARD_INPUTS,
         256,
         12,
         true,
         {&guard_switch, &guard_executor, &guard_executor_5, &guard_executor_9, &guard_executor_row,
          &guard_crowd, &guard_crowd_portable, &guard_columns, &guard_msm}},
        {"guard_1m",
         1000000,
         GUARD_INPUTS,
         32,
         6,
         false,
         {&guard_switch, &guard_executor, &guard_crowd, &guard_crowd_portable, &guard_crowd_threads,
          &guard_executor_row, &guard_columns, &guard_msm}},
        {"wide",
         10000,
         WIDE_INPUTS,
         256,
         10,
         false,
         {&wide_switch, &wide_executor, &wide_crowd, &wide_crowd_portable}},
        {"events",
         0,
         1,
         EVENTS / BATCH,
         60,
         true,
         {&events_switch, &events_executor, &events_msm, &events_qt}},
    };
    if (argc < 2) {
        fputs("usage: engine OUT.json [COMMAND]\n", stderr);
        return 2;
    }
    const char *only = getenv("WORKLOAD");
    json_t *all = json_object();
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        if (!only || strcmp(only, workloads[i].name) == 0) {
            json_object_set_new(all, workloads[i].name, measure(&workloads[i], argv[2]));
        }
    }
    int failed = json_dump_file(all, argv[1], JSON_INDENT(2) | JSON_REAL_PRECISION(5));
    json_decref(all);
    if (failed) {
        perror(argv[1]);
    }
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
