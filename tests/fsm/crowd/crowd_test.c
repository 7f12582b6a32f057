// Every way of stepping a population makes the transitions that lone executors do.
#include "tests/support/meter.h"
#include "tests/support/plain_machine.h"

#include <botwright/fsm/check.h>

#include <stdlib.h>
#include <string.h>

#define WAYS 4
#define IS_FOR_RACES (strcmp(SANITIZE, "thread") == 0) // which is slow, and for one test's sake

static const fsm_crowd_options ways[WAYS] = {
    {FSM_CROWD_EXECUTORS}, {FSM_CROWD_AVX2}, {FSM_CROWD_PORTABLE}, {.threads = 3}};

/// The same agents, in a crowd of each way. Every `sample`th also has an executor that is watched,
/// and so takes no short cut.
struct world {
    fsm_machine *machine;
    uint64_t seed;
    size_t room, size, sample;
    fsm_crowd *crowds[WAYS];
    uint64_t *logs[WAYS + 1];
    fsm_change *changes[WAYS];
    void *columns[PLAIN_MAX_PARAMS];
    struct loner {
        fsm_exec *exec;
        fsm_observer observer;
        bool moved;
    } * loners;
    fsm_time now;
    size_t transitions;
};

static fsm_param_type type_of(const struct world *world, uint32_t param)
{
    return fsm_machine_param(world->machine, param + 1).type;
}

static void open_world(struct world *world)
{
    world->loners = calloc(world->room, sizeof *world->loners);
    world->logs[WAYS] = calloc(world->room, sizeof(uint64_t));
    for (uint32_t i = 0; i < fsm_machine_param_count(world->machine); i++) {
        size_t size = type_of(world, i) == FSM_PARAM_FLOAT ? sizeof(float) : sizeof(bool);
        world->columns[i] = roll(&world->seed, 10) ? calloc(world->room, size) : NULL;
    }
    for (int way = 0; way < WAYS; way++) {
        fsm_crowd *crowd;
        ck_assert_int_eq(fsm_crowd_create(world->machine, &ways[way], &crowd, NULL), FSM_OK);
        ck_assert((fsm_crowd_path_taken(crowd) == FSM_CROWD_EXECUTORS) == (way == 0));
        world->crowds[way] = crowd;
        world->logs[way] = calloc(world->room, sizeof(uint64_t));
        world->changes[way] = calloc(world->room, sizeof(fsm_change));
        fsm_crowd_bind_contexts(crowd, world->logs[way], sizeof(uint64_t));
        for (uint32_t i = 0; i < PLAIN_MAX_PARAMS; i++) {
            fsm_crowd_bind_float(crowd, (fsm_float_id){i + 1}, world->columns[i]);
            fsm_crowd_bind_bool(crowd, (fsm_bool_id){i + 1}, world->columns[i]);
            fsm_crowd_bind_trigger(crowd, (fsm_trigger_id){i + 1}, world->columns[i]);
        }
    }
}

static void close_world(struct world *world)
{
    for (size_t i = 0; i < world->size; i++) {
        fsm_exec_destroy(world->loners[i].exec);
    }
    for (int way = 0; way < WAYS; way++) {
        fsm_crowd_destroy(world->crowds[way]);
        ck_assert(memcmp(world->logs[way], world->logs[0], world->room * sizeof(uint64_t)) == 0);
    }
    for (int way = 0; way < WAYS; way++) {
        free(world->logs[way + 1]);
        free(world->changes[way]);
    }
    for (uint32_t i = 0; i < PLAIN_MAX_PARAMS; i++) {
        free(world->columns[i]);
    }
    free(world->logs[0]);
    free(world->loners);
    fsm_machine_release(world->machine);
}

static void note_move(const fsm_trace *trace, void *user)
{
    *(bool *)user |= trace->kind == FSM_TRACE_TRANSITION;
}

/// Only the first agents have loners, since those start at time zero.
static void add(struct world *world, size_t count)
{
    for (int way = 0; way < WAYS; way++) {
        ck_assert_int_eq(fsm_crowd_add(world->crowds[way], count), FSM_OK);
    }
    for (size_t i = 0; !world->size && !world->now && i < count; i += world->sample) {
        struct loner *loner = &world->loners[i];
        fsm_exec_create(world->machine, &(fsm_exec_options){&world->logs[WAYS][i]}, &loner->exec,
                        NULL);
        loner->observer = (fsm_observer){note_move, &loner->moved};
        fsm_exec_add_observer(loner->exec, &loner->observer);
        fsm_exec_start(loner->exec);
    }
    world->size += count;
}

static void remove_one(struct world *world)
{
    size_t agent = roll(&world->seed, (uint32_t)world->size--);
    for (int way = 0; way < WAYS; way++) {
        ck_assert_int_eq(fsm_crowd_remove(world->crowds[way], agent), FSM_OK);
    }
    for (int i = 0; i < 2; i++, agent = world->size) {
        fsm_exec_destroy(world->loners[agent].exec);
        world->loners[agent].exec = NULL;
    }
}

static void draw_inputs(struct world *world, fsm_time elapsed)
{
    for (size_t agent = 0; agent < world->size; agent++) {
        float values[PLAIN_MAX_PARAMS];
        for (uint32_t i = 0; i < fsm_machine_param_count(world->machine); i++) {
            fsm_param_info param = fsm_machine_param(world->machine, i + 1);
            values[i] = world->columns[i] ? plain_value(&world->seed, param.type) : param.initial;
            if (world->columns[i] && param.type == FSM_PARAM_FLOAT) {
                ((float *)world->columns[i])[agent] = values[i];
            } else if (world->columns[i]) {
                ((bool *)world->columns[i])[agent] = values[i] != 0;
            }
        }
        world->loners[agent].moved = false;
        if (world->loners[agent].exec) {
            fsm_exec_step_with(world->loners[agent].exec, elapsed, values);
        }
    }
}

static bool agrees_with_loners(const struct world *world, int way, size_t count)
{
    const fsm_crowd *crowd = world->crowds[way];
    const fsm_change *change = world->changes[way];
    bool agrees = true;
    for (size_t agent = 0; agent < world->size; agent++) {
        const struct loner *loner = &world->loners[agent];
        fsm_state_id state = fsm_crowd_state(crowd, agent);
        bool is_listed = change < world->changes[way] + count && change->agent == agent;
        agrees &= !is_listed || (change++)->to.index == state.index;
        agrees &=
            !loner->exec ||
            (loner->moved == is_listed && fsm_exec_is_active(loner->exec, state) &&
             fsm_exec_time_in_state(loner->exec, state) == fsm_crowd_time_in_state(crowd, agent) &&
             world->logs[WAYS][agent] == world->logs[way][agent]);
    }
    return agrees;
}

static bool step(struct world *world)
{
    fsm_time elapsed = plain_elapsed(&world->seed);
    size_t counts[WAYS];
    bool agrees = true;
    world->now += elapsed;
    draw_inputs(world, elapsed);
    for (int way = 0; way < WAYS; way++) {
        agrees &= !fsm_crowd_step(world->crowds[way], elapsed, world->changes[way], &counts[way]) &&
                  counts[way] == counts[0] &&
                  !memcmp(world->changes[way], world->changes[0], counts[0] * sizeof(fsm_change)) &&
                  agrees_with_loners(world, way, counts[way]);
    }
    world->transitions += counts[0];
    return agrees;
}

FSM_TEST_WITHIN(all_ways_agree_on_random_machines_while_agents_come_and_go, 120)
{
    size_t transitions = 0;
    for (uint64_t seed = 0; seed < (IS_FOR_RACES ? 4 : 160); seed++) {
        struct world world = {plain_machine((struct plain_sketch){seed, true, seed % 3 == 0}), seed,
                              seed % 5 ? 40 : 300, .sample = 2};
        open_world(&world);
        add(&world, world.room - 5);
        for (int i = 0; i < 25; i++) {
            ck_assert_msg(step(&world), "machine %d differs at step %d", (int)seed, i);
            if (i % 5 == 0) {
                remove_one(&world);
                add(&world, 2);
            }
        }
        transitions += world.transitions;
        close_world(&world);
    }
    ck_assert_uint_gt(transitions, IS_FOR_RACES ? 1000 : 50000);
}

FSM_TEST_WITHIN(and_with_enough_agents_for_threads_to_share, 120)
{
    for (uint64_t seed = 5; seed < (IS_FOR_RACES ? 6 : 8); seed++) {
        struct world world = {plain_machine((struct plain_sketch){seed, true, seed == 6}), seed,
                              seed == 5 ? 200001 : 132000, .sample = 97};
        open_world(&world);
        add(&world, world.room);
        ck_assert(step(&world) && step(&world));
        ck_assert_uint_gt(world.transitions, 1000);
        close_world(&world);
    }
}

FSM_TEST(an_agent_takes_at_most_eight_bytes_and_a_step_allocates_nothing)
{
    static fsm_change changes[140000];
    for (int way = 0; way < WAYS; way++) {
        struct meter meter = {0};
        fsm_machine *machine =
            plain_machine((struct plain_sketch){1, true, .allocator = metered_by(&meter)});
        fsm_crowd *crowd;
        fsm_crowd_create(machine, &ways[way], &crowd, NULL);
        size_t empty = meter.in_use;
        for (size_t size = 10000; size <= (way ? 140000 : 10000); size += 10000) {
            ck_assert_int_eq(fsm_crowd_add(crowd, 10000), FSM_OK);
            ck_assert(way == 0 || meter.in_use - empty <= 8 * size);
        }
        size_t calls = meter.calls;
        fsm_crowd_step(crowd, 1, changes, &(size_t){0});
        ck_assert_uint_eq(meter.calls, calls);
        fsm_crowd_destroy(crowd);
        fsm_machine_release(machine);
        ck_assert_uint_eq(meter.in_use, 0);
    }
}

FSM_TEST(each_allocation_may_fail)
{
    for (int way = 0; way < WAYS; way++) {
        struct meter meter = {0};
        uint64_t logs[3] = {0};
        fsm_machine *machine =
            plain_machine((struct plain_sketch){3, true, true, metered_by(&meter)});
        size_t before = meter.in_use;
        fsm_status status = FSM_ERROR_MEMORY;
        for (size_t nth = 1; status != FSM_OK; nth++) {
            fsm_crowd *crowd;
            ck_assert_int_eq(status, FSM_ERROR_MEMORY);
            meter.fail_at = meter.calls + nth;
            if ((status = fsm_crowd_create(machine, &ways[way], &crowd, NULL)) == FSM_OK) {
                fsm_crowd_bind_contexts(crowd, logs, sizeof *logs);
                status = fsm_crowd_add(crowd, 3);
                ck_assert_uint_eq(fsm_crowd_size(crowd), status ? 0 : 3);
            }
            fsm_crowd_destroy(crowd);
            ck_assert_uint_eq(meter.in_use, before);
        }
        fsm_machine_release(machine);
    }
}

static void meddle(const fsm_tick *tick, void *status)
{
    *(fsm_status *)status = fsm_crowd_add(tick->context, 1);
}

FSM_TEST(a_machine_with_events_gets_executors_and_says_why)
{
    fsm_status meddled = FSM_OK;
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_add_state(builder, &(fsm_state_def){"wait"});
    fsm_builder_add_state(builder, &(fsm_state_def){"end", .kind = FSM_STATE_FINAL});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"wait", "end", .event = "go",
                                                              .action = meddle, .user = &meddled});
    fsm_builder_set_initial(builder, "wait");
    fsm_machine *machine;
    fsm_crowd *crowd;
    fsm_change changes[3];
    size_t count;
    fsm_builder_finish(builder, &machine, NULL);
    fsm_crowd_create(machine, NULL, &crowd, NULL);
    ck_assert_int_eq(fsm_crowd_path_taken(crowd), FSM_CROWD_EXECUTORS);
    ck_assert_str_eq(fsm_crowd_obstacle(crowd), "it has events, eventless transitions or scripts");
    fsm_crowd_bind_contexts(crowd, crowd, 0);
    fsm_crowd_add(crowd, 3);
    fsm_exec_post(fsm_crowd_exec(crowd, 1), &(fsm_event){"go"});
    ck_assert_int_eq(fsm_crowd_step(crowd, -1, changes, &count), FSM_ERROR_ARGUMENT);
    ck_assert_int_eq(fsm_crowd_step(crowd, 1, changes, &count), FSM_OK);
    ck_assert(count == 1 && changes->agent == 1 && changes->from.index == 1 &&
              changes->to.index == 2);
    ck_assert_int_eq(meddled, FSM_ERROR_BUSY);
    ck_assert_int_eq(fsm_crowd_remove(crowd, 3), FSM_ERROR_ARGUMENT);
    fsm_crowd_destroy(crowd);
    fsm_machine_release(machine);
    fsm_builder_destroy(builder);
}
