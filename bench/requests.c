// What requests cost: 10,000 units on the human machine of the Gem corpus.
#include "bench/require.h"
#include "tests/support/meter.h"

#include <botwright/fsm/formats.h>
#include <botwright/fsm/requests.h>
#include <botwright/fsm/trace.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define UNITS 10000
#define PERIOD 50 // Ticks between one unit's new requests.
#define TICKS 500
#define ROUNDS 5
#define TICK FSM_MS(20)

struct army {
    fsm_exec *units[UNITS];
    fsm_request_id asked[UNITS];
    fsm_request_id held;
    fsm_request_type type;
    /// What a unit may be asked for: all that has a route from the start and back, and outranks
    /// what it holds.
    fsm_request_id choices[FSM_MAX_REQUESTS];
    uint32_t choice_count;
    uint64_t random;
};

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void find_choices(struct army *army, const fsm_machine *machine, fsm_subset_id subset)
{
    fsm_state_id start = fsm_machine_state(machine, (fsm_state_id){0}).initial;
    int32_t held_priority = fsm_machine_request(machine, army->held).priority;
    for (fsm_request_id id = {1}; id.index <= fsm_machine_request_count(machine); id.index++) {
        fsm_state_id route[64];
        int32_t length = fsm_machine_route(machine, start, id, subset, route, 64);
        if (length > 0 && length <= 64 && id.index != army->held.index &&
            fsm_machine_request(machine, id).priority > held_priority &&
            fsm_machine_route(machine, route[length - 1], army->held, subset, NULL, 0) >= 0) {
            army->choices[army->choice_count++] = id;
        }
    }
    require(army->choice_count, "finding a routable request");
}

/// A new order takes the place of the last, if that still waits.
static void ask(struct army *army, size_t unit)
{
    army->random = army->random * 6364136223846793005U + 1442695040888963407U;
    fsm_exec_cancel_request(army->units[unit], army->asked[unit]);
    army->asked[unit] = army->choices[(army->random >> 33) % army->choice_count];
    require(!fsm_exec_request(army->units[unit], army->asked[unit], FSM_SWITCH, NULL), "a request");
}

static void play(struct army *army)
{
    for (size_t tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < UNITS; i++) {
            if (army->type == FSM_JOB) {
                require(!fsm_exec_request(army->units[i], army->held, FSM_JOB, NULL), "a job");
            }
            if ((tick + i) % PERIOD == 0) {
                ask(army, i);
            }
            require(!fsm_exec_step(army->units[i], TICK), "a step");
        }
    }
}

static void count_change(const fsm_trace *trace, void *user)
{
    (void)trace;
    ++*(long *)user;
}

/// In a round of its own, as an observer takes time.
static long count_changes(struct army *army)
{
    long changes = 0;
    fsm_observer *observers = calloc(UNITS, sizeof *observers);
    require(observers, "calloc");
    for (size_t i = 0; i < UNITS; i++) {
        observers[i] =
            (fsm_observer){.notice = count_change, .user = &changes, .kinds = FSM_TRACE_ENTER};
        fsm_exec_add_observer(army->units[i], &observers[i]);
    }
    play(army);
    for (size_t i = 0; i < UNITS; i++) {
        fsm_exec_remove_observer(army->units[i], &observers[i]);
    }
    free(observers);
    return changes;
}

static void measure(fsm_machine *machine, const size_t *in_use, const char *held,
                    fsm_request_type type)
{
    struct army army = {.held = fsm_machine_find_request(machine, held), .type = type, .random = 1};
    fsm_subset_id subset = fsm_machine_find_subset(machine, "with_weapon");
    find_choices(&army, machine, subset);
    size_t before = *in_use;
    for (size_t i = 0; i < UNITS; i++) {
        require(!fsm_exec_create(machine, NULL, &army.units[i], NULL), "making a unit");
        require(!fsm_exec_set_subset(army.units[i], subset), "choosing the subset");
        require(!fsm_exec_request(army.units[i], army.held, type, NULL), "the held request");
    }
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double began = thread_seconds();
        play(&army);
        double seconds = thread_seconds() - began;
        best = round == 0 || seconds < best ? seconds : best;
    }
    size_t bytes = (*in_use - before) / UNITS;
    printf("  %-6s %-6s %8u %14.1f %14ld %11zu\n", fsm_request_type_name(type), held,
           army.choice_count, 1e9 * best / UNITS / TICKS, count_changes(&army), bytes);
    for (size_t i = 0; i < UNITS; i++) {
        fsm_exec_destroy(army.units[i]);
    }
}

int main(void)
{
    char path[PATH_MAX];
    const char *corpus = getenv("CORPUS");
    snprintf(path, sizeof path, "%s/gem/mowas2-gamelogic/properties/human_fsm.ext",
             corpus ? corpus : "corpus");
    if (access(path, F_OK) != 0) {
        printf("  skipped, because there is no %s (set CORPUS)\n", path);
        return EXIT_SUCCESS;
    }
    struct meter meter = {0};
    fsm_machine *machine;
    fsm_error error;
    fsm_load_options options = {.allocator = metered_by(&meter)};
    if (fsm_machine_read(path, &options, &machine, &error) != FSM_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("  %d units, each with a new request every %d ticks; best of %d rounds of %d ticks:\n",
           UNITS, PERIOD, ROUNDS, TICKS);
    printf("  %-13s %8s %14s %14s %11s\n", "held request", "choices", "ns/unit/tick",
           "state changes", "bytes/unit");
    measure(machine, &meter.in_use, "aim", FSM_STATE);
    measure(machine, &meter.in_use, "move", FSM_JOB);
    fsm_machine_release(machine);
    return EXIT_SUCCESS;
}
