// The engine beside a hand-written switch and other libraries, all in one run.
//
//     engine OUT.json [COMMAND]
//
// COMMAND runs XState: see outsider.h. Contenders take turns at every frame or batch of events, and
// must agree on what happened in each.
#include "bench/engine/inputs.h"
#include "bench/engine/outsider.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_CONTENDERS 8
#define EVENTS 1000000
#define BATCH 50000
#define REPEATS 3

struct workload {
    const char *name;
    size_t agents; ///< None for events.
    size_t width, rounds;
    const struct contender *contenders[MAX_CONTENDERS]; ///< The switch first.
    bool has_outsider;
};

struct entrant {
    const struct contender *contender;
    void *self;
    struct player player;
    uint64_t checksum;
    double seconds;
};

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/// Returns how many agents changed.
static size_t step(struct entrant *entrant, const struct frame *frame, struct change *changes)
{
    // One thread's time would leave out the other's.
    clockid_t clock =
        entrant->contender == &guard_crowd_threads ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
    double began = seconds_on(clock);
    size_t count = entrant->contender->step(entrant->self, frame, changes);
    entrant->seconds += seconds_on(clock) - began;
    for (size_t i = 0; i < count; i++) {
        entrant->checksum = (entrant->checksum * 31 + changes[i].agent) * 31 + changes[i].to;
    }
    return count;
}

static void send(struct entrant *entrant, const uint8_t *events)
{
    double began = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    entrant->contender->send(entrant->self, events, BATCH);
    entrant->seconds += seconds_on(CLOCK_THREAD_CPUTIME_ID) - began;
    entrant->checksum = entrant->player.hash + entrant->player.calls;
}

/// Each goes first as often as any other, since the first finds the inputs least well cached.
/// Returns the transitions of a population, or the callbacks of a player.
static uint64_t play(const struct workload *workload, struct entrant *entrants, size_t count)
{
    struct inputs inputs = inputs_create(workload->agents + !workload->agents, workload->width);
    struct change *changes = take(inputs.frame.agents, sizeof *changes);
    uint8_t *events = take(EVENTS, 1);
    uint64_t fired = 0;
    draw_events(events, EVENTS);
    memset(changes, 1, inputs.frame.agents * sizeof *changes); // so that nobody pays for its pages
    for (size_t round = 0; round < workload->rounds; round++) {
        inputs_draw_frame(&inputs);
        for (size_t turn = 0; turn < count; turn++) {
            struct entrant *entrant = &entrants[(round + turn) % count];
            if (workload->agents) {
                fired += step(entrant, &inputs.frame, changes);
            } else {
                send(entrant, events + round * BATCH);
            }
        }
    }
    inputs_destroy(&inputs);
    free(changes);
    free(events);
    return workload->agents ? fired / count : entrants->player.calls;
}

static void record(json_t *results, const struct workload *workload, const char *name,
                   double seconds, bool agrees)
{
    if (!agrees) {
        fprintf(stderr, "%s: the checksum of %s is not the switch's\n", workload->name, name);
        exit(EXIT_FAILURE);
    }
    double each =
        1e9 * seconds / (double)(workload->rounds * (workload->agents ? workload->agents : BATCH));
    const json_t *before = json_object_get(results, name);
    if (!before || each < json_real_value(before)) {
        json_object_set_new(results, name, json_real(each));
    }
}

/// Returns the checksum.
static uint64_t compete(const struct workload *workload, json_t *results, uint64_t *fired)
{
    struct entrant entrants[MAX_CONTENDERS] = {0};
    size_t count = 0;
    for (; workload->contenders[count]; count++) {
        struct entrant *entrant = &entrants[count];
        entrant->contender = workload->contenders[count];
        entrant->self = entrant->contender->open(workload->agents, &entrant->player);
    }
    *fired = play(workload, entrants, count);
    for (const struct entrant *entrant = entrants; entrant < entrants + count; entrant++) {
        record(results, workload, entrant->contender->name, entrant->seconds,
               entrant->checksum == entrants->checksum);
        entrant->contender->close(entrant->self);
    }
    return entrants->checksum;
}

static json_t *measure(const struct workload *workload, const char *command)
{
    json_t *results = json_object();
    uint64_t checksum = 0;
    uint64_t fired = 0;
    for (int i = 0; i < REPEATS; i++) {
        checksum = compete(workload, results, &fired);
    }
    if (command && workload->has_outsider) {
        struct outcome outcome = workload->agents
                                     ? outsider_guards(command, workload->agents, workload->rounds)
                                     : outsider_events(command, EVENTS);
        record(results, workload, "xstate", outcome.seconds, outcome.checksum == checksum);
    }
    printf("  %s: %llu %s, checksum %016llx\n", workload->name, (unsigned long long)fired,
           workload->agents ? "transitions" : "callbacks", (unsigned long long)checksum);
    const char *name;
    json_t *each;
    json_object_foreach(results, name, each)
    {
        printf("    %-16s %10.2f ns %9.2f\n", name, json_real_value(each),
               json_real_value(each) / json_real_value(json_object_get(results, "switch")));
    }
    fflush(stdout);
    return results;
}

int main(int argc, char **argv)
{
    static const struct workload workloads[] = {
        {"guard",
         10000,
         GUARD_INPUTS,
         256,
         {&guard_switch, &guard_executor, &guard_crowd, &guard_crowd_portable, &guard_msm},
         true},
        {"guard_1m",
         1000000,
         GUARD_INPUTS,
         32,
         {&guard_switch, &guard_executor, &guard_crowd, &guard_crowd_portable, &guard_crowd_threads,
          &guard_msm}},
        {"wide",
         10000,
         WIDE_INPUTS,
         256,
         {&wide_switch, &wide_executor, &wide_crowd, &wide_crowd_portable}},
        {"events",
         0,
         1,
         EVENTS / BATCH,
         {&events_switch, &events_executor, &events_msm,
&events_qt},
         true},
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
