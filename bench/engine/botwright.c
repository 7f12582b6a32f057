// The workloads on Botwright. Each machine is built at run time, through the public API.
#include "bench/engine/hooks.h"
#include "bench/engine/inputs.h"
#include "bench/require.h"

#include <botwright/fsm.h>

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#define GO(...) fsm_builder_add_transition(builder, &(fsm_transition_def){__VA_ARGS__})
#define PARAM(...) fsm_builder_add_param(builder, &(fsm_param_def){__VA_ARGS__})
#define STATE(...) fsm_builder_add_state(builder, &(fsm_state_def){__VA_ARGS__})

static_assert(sizeof(struct change) == sizeof(fsm_change), "a crowd writes the list itself");

typedef void describer(fsm_builder *builder, fsm_callbacks callbacks);

static fsm_error error;

static fsm_machine *build(describer *describe, fsm_callbacks callbacks)
{
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_machine *machine;
    describe(builder, callbacks);
    REQUIRE_OK(fsm_builder_finish(builder, &machine, &error));
    fsm_builder_destroy(builder);
    return machine;
}

static void describe_guard_machine(fsm_builder *builder, fsm_callbacks callbacks)
{
    PARAM("distance", FSM_PARAM_FLOAT, 1000);
    PARAM("canSee", FSM_PARAM_BOOL);
    PARAM("health", FSM_PARAM_FLOAT, 100);
    PARAM("wasHit", FSM_PARAM_TRIGGER);
    STATE("Patrol", .callbacks = callbacks);
    STATE("Chase", .callbacks = callbacks);
    STATE("Attack", .callbacks = callbacks);
    STATE("Flee", .callbacks = callbacks);
    fsm_builder_set_initial(builder, "Patrol");
    GO(FSM_ANY_STATE, "Flee", {"health", FSM_LESS, 20}, .priority = -1);
    GO("Patrol", "Chase", {"canSee", FSM_EQUAL, true});
    GO("Patrol", "Chase", {"wasHit"});
    GO("Chase", "Attack", {"distance", FSM_LESS, 2});
    GO("Chase", "Patrol", {"canSee", FSM_EQUAL, false, .in_state_for = FSM_SECONDS(3)});
    GO("Attack", "Chase", {"distance", FSM_GREATER, 2.5F});
    GO("Flee", "Patrol", {"health", FSM_GREATER_OR_EQUAL, 50});
}

static void describe_guard_of_5(fsm_builder *builder, fsm_callbacks callbacks)
{
    describe_guard_machine(builder, callbacks);
    PARAM("fifth");
}

static void describe_guard_of_9(fsm_builder *builder, fsm_callbacks callbacks)
{
    describe_guard_of_5(builder, callbacks);
    for (const char *const *name = FSM_NAMES("sixth", "seventh", "eighth", "ninth"); *name;
         name++) {
        PARAM(*name);
    }
}

static void describe_wide_machine(fsm_builder *builder, fsm_callbacks callbacks)
{
    char names[WIDE_STATES + 1][8];
    for (unsigned i = 0; i <= WIDE_STATES; i++) {
        snprintf(names[i], sizeof names[i], "n%u", i);
    }
    for (unsigned i = 0; i < WIDE_INPUTS; i++) {
        PARAM(names[i]);
    }
    for (unsigned s = 1; s <= WIDE_STATES; s++) {
        STATE(names[s], .callbacks = callbacks);
        for (unsigned t = 0; t < 3; t++) {
            GO(names[s], names[WIDE_TARGET(s, t)],
               .when.all =
                   FSM_GUARDS({names[WIDE_LOW_INPUT(s, t)], FSM_LESS, WIDE_BELOW(s, t)},
                              {names[WIDE_HIGH_INPUT(s, t)], FSM_GREATER, WIDE_ABOVE(s, t)}));
        }
    }
    fsm_builder_set_initial(builder, names[1]);
}

// An executor for each agent, side by side in one block

struct population {
    char *memory;
    size_t agents, size, width;
    uint32_t agent;
    struct change *next;
};

static void note_entry(const fsm_tick *tick, void *user)
{
    struct population *population = user;
    *population->next++ = (struct change){population->agent, .to = tick->state.index};
}

static void *open_executors(describer *describe, size_t agents)
{
    struct population *population = take(1, sizeof *population);
    fsm_machine *machine = build(describe, (fsm_callbacks){note_entry, .user = population});
    size_t size = fsm_exec_size(machine, NULL);
    *population =
        (struct population){take(agents, size), agents, size, fsm_machine_param_count(machine)};
    for (size_t i = 0; i < agents; i++) {
        fsm_exec *exec;
        population->next = &(struct change){0};
        REQUIRE_OK(
            fsm_exec_create_in(population->memory + i * size, size, machine, NULL, &exec, &error));
        REQUIRE_OK(fsm_exec_start(exec));
    }
    fsm_machine_release(machine);
    return population;
}

static void close_executors(void *self)
{
    struct population *population = self;
    for (size_t i = 0; i < population->agents; i++) {
        fsm_exec_destroy((fsm_exec *)(population->memory + i * population->size));
    }
    free(population->memory);
    free(population);
}

#define close_setters close_executors

/// The guard, by the ordinary calls.
static size_t step_setters(void *self, const struct frame *frame, struct change *changes)
{
    struct population *population = self;
    const struct population fixed = *population;
    const float *row = frame->rows;
    population->next = changes;
    for (uint32_t i = 0; i < fixed.agents; i++, row += GUARD_INPUTS) {
        fsm_exec *exec = (fsm_exec *)(fixed.memory + i * fixed.size);
        population->agent = i;
        fsm_exec_set_float(exec, (fsm_float_id){DISTANCE + 1}, row[DISTANCE]);
        fsm_exec_set_bool(exec, (fsm_bool_id){CAN_SEE + 1}, row[CAN_SEE] != 0);
        fsm_exec_set_float(exec, (fsm_float_id){HEALTH + 1}, row[HEALTH]);
        if (row[WAS_HIT] != 0) {
            fsm_exec_trigger(exec, (fsm_trigger_id){WAS_HIT + 1});
        }
        fsm_exec_step(exec, FRAME_MICROSECONDS);
    }
    return (size_t)(population->next - changes);
}

static size_t step_executors(void *self, const struct frame *frame, struct change *changes)
{
    struct population *population = self;
    const struct population fixed = *population;
    const float *row = frame->rows;
    char *exec = fixed.memory;
    population->next = changes;
    for (uint32_t i = 0; i < fixed.agents; i++, exec += fixed.size, row += fixed.width) {
        population->agent = i;
        fsm_exec_step_with((fsm_exec *)exec, FRAME_MICROSECONDS, row);
    }
    return (size_t)(population->next - changes);
}

// A crowd

static void *open_crowd(describer *describe, size_t agents, fsm_crowd_options options)
{
    fsm_machine *machine = build(describe, (fsm_callbacks){0});
    fsm_crowd *crowd;
    REQUIRE_OK(fsm_crowd_create(machine, &options, &crowd, &error));
    REQUIRE_OK(fsm_crowd_add(crowd, agents));
    fsm_machine_release(machine);
    return crowd;
}

static void close_crowd(void *crowd)
{
    fsm_crowd_destroy(crowd);
}

static size_t step_crowd(void *crowd, const struct frame *frame, struct change *changes)
{
    for (uint32_t i = 0; i < WIDE_INPUTS; i++) {
        fsm_crowd_bind_float(crowd, (fsm_float_id){i + 1}, frame->floats[i]);
        fsm_crowd_bind_bool(crowd, (fsm_bool_id){i + 1}, frame->bools[i]);
        fsm_crowd_bind_trigger(crowd, (fsm_trigger_id){i + 1}, frame->bools[i]);
    }
    size_t count;
    REQUIRE_OK(fsm_crowd_step(crowd, FRAME_MICROSECONDS, (fsm_change *)changes, &count));
    return count;
}

#define CONTENDER(symbol, name, opened, kind, columns)               \
    static void *open_##symbol(size_t agents, struct player *player) \
    {                                                                \
        (void)player;                                                \
        return opened;                                               \
    }                                                                \
    const struct contender symbol = {name, open_##symbol, close_##kind, step_##kind, NULL, columns}

#define EXECUTORS(symbol, name, describe, kind) \
    CONTENDER(symbol, name, open_executors(describe, agents), kind, false)
#define CROWD(symbol, name, describe, ...)                                                         \
    CONTENDER(symbol, name, open_crowd(describe, agents, (fsm_crowd_options){__VA_ARGS__}), crowd, \
              true)

EXECUTORS(guard_executor, "executor", describe_guard_machine, setters);
EXECUTORS(guard_executor_5, "executor_5_params", describe_guard_of_5, setters);
EXECUTORS(guard_executor_9, "executor_9_params", describe_guard_of_9, setters);
EXECUTORS(guard_executor_row, "executor_step_with", describe_guard_machine, executors);
EXECUTORS(wide_executor, "executor_step_with", describe_wide_machine, executors);
CROWD(guard_crowd, "crowd", describe_guard_machine, FSM_CROWD_AVX2);
CROWD(wide_crowd, "crowd", describe_wide_machine, FSM_CROWD_AVX2);
CROWD(guard_crowd_portable, "crowd_portable", describe_guard_machine, FSM_CROWD_PORTABLE);
CROWD(wide_crowd_portable, "crowd_portable", describe_wide_machine, FSM_CROWD_PORTABLE);
CROWD(guard_crowd_threads, "crowd_2_threads", describe_guard_machine, .threads = 2);

// States with hooks, and conditions in C

#define JOB(state) \
    (&(fsm_behaviour){#state, .init = state##_init, .run = state##_run, .cleanup = state##_cleanup})
#define IF(condition) .test = (&(fsm_condition){#condition, condition})

static void describe_lifecycle(fsm_builder *builder, fsm_callbacks callbacks)
{
    (void)callbacks;
    STATE("Patrol", .behaviour = JOB(patrol));
    STATE("Chase", .behaviour = JOB(chase));
    STATE("Attack", .behaviour = JOB(attack));
    STATE("Flee", .behaviour = JOB(flee));
    fsm_builder_set_initial(builder, "Patrol");
    GO(FSM_ANY_STATE, "Flee", {IF(is_hurt)}, .priority = -1);
    GO("Patrol", "Chase", {IF(is_alerted)});
    GO("Chase", "Attack", {IF(is_near)});
    GO("Chase", "Patrol", {IF(sees_nobody), .in_state_for = PATIENCE});
    GO("Attack", "Chase", {IF(is_far)});
    GO("Flee", "Patrol", {IF(is_healed)});
}

static void describe_roles(fsm_builder *builder, fsm_callbacks callbacks)
{
    (void)callbacks;
    STATE("Alive", .initial = "Duty");
    STATE("Duty", "Alive", .initial = "Patrol", .behaviour = JOB(duty));
    STATE("Patrol", "Duty", .behaviour = JOB(patrol));
    STATE("Chase", "Duty", .behaviour = JOB(chase));
    STATE("Attack", "Duty", .behaviour = JOB(attack));
    STATE("Resume", "Duty", FSM_STATE_HISTORY);
    STATE("Flee", "Alive", .behaviour = JOB(flee));
    fsm_builder_set_initial(builder, "Alive");
    GO("Duty", "Flee", {IF(is_hurt)});
    GO("Patrol", "Chase", {IF(is_alerted)});
    GO("Chase", "Attack", {IF(is_near)});
    GO("Chase", "Patrol", {IF(sees_nobody), .held_for = PATIENCE});
    GO("Attack", "Chase", {IF(is_far)});
    GO("Flee", "Resume", {IF(is_healed)});
}

struct army {
    struct troop troop;
    size_t count;
    fsm_exec **execs;
    struct soldier *soldiers;
    fsm_observer *observers;
};

static void *open_army(describer *describe, size_t count, bool is_observed)
{
    struct army *army = take(1, sizeof *army);
    *army = (struct army){{0},
                          count,
                          take(count, sizeof(fsm_exec *)),
                          take(count, sizeof(struct soldier)),
                          take(count, sizeof(fsm_observer))};
    fsm_machine *machine = build(describe, (fsm_callbacks){0});
    for (uint32_t i = 0; i < count; i++) {
        army->troop.next = &(struct change){0};
        army->soldiers[i] = (struct soldier){&army->troop, i};
        army->observers[i] =
            (fsm_observer){note_transition, &army->soldiers[i], FSM_TRACE_TRANSITION};
        REQUIRE_OK(fsm_exec_create(machine, &(fsm_exec_options){&army->soldiers[i]},
                                   &army->execs[i], &error));
        REQUIRE_OK(is_observed ? fsm_exec_add_observer(army->execs[i], &army->observers[i])
                               : FSM_OK);
        REQUIRE_OK(fsm_exec_start(army->execs[i]));
    }
    fsm_machine_release(machine);
    return army;
}

static void close_army(void *self)
{
    struct army *army = self;
    for (size_t i = 0; i < army->count; i++) {
        fsm_exec_destroy(army->execs[i]);
    }
    free(army->execs);
    free(army->soldiers);
    free(army->observers);
    free(army);
}

static size_t step_army(void *self, const struct frame *frame, struct change *changes)
{
    struct army *army = self;
    army->troop = (struct troop){frame->rows, changes};
    for (fsm_exec **exec = army->execs, **end = exec + army->count; exec < end; exec++) {
        fsm_exec_step(*exec, FRAME_MICROSECONDS);
    }
    return (size_t)(army->troop.next - changes);
}

CONTENDER(lifecycle_executor, "executor", open_army(describe_lifecycle, agents, false), army,
          false);
CONTENDER(roles_executor, "executor", open_army(describe_roles, agents, true), army, false);

// The player. These are the callbacks of inputs.c again, in the form that the engine calls.

static void enter_state(const fsm_tick *tick, void *user)
{
    (void)user;
    struct player *player = tick->context;
    player->health = tick->state.index == ALIVE ? 100 : player->health;
    player_note(player, tick->state.index);
}

static void exit_state(const fsm_tick *tick, void *user)
{
    (void)user;
    player_note(tick->context, 10 + tick->state.index);
}

static void hurt(const fsm_tick *tick, void *user)
{
    (void)user;
    struct player *player = tick->context;
    player->health -= 25;
    player_note(player, 20);
}

static bool is_dying(const fsm_tick *tick, const void *user)
{
    (void)user;
    return ((const struct player *)tick->context)->health <= 25;
}

static void describe_player(fsm_builder *builder, fsm_callbacks callbacks)
{
    static const fsm_condition dying = {"dying", is_dying};
    STATE("alive", .initial = "idle", .callbacks = callbacks);
    STATE("idle", "alive", .callbacks = callbacks);
    STATE("walk", "alive", .callbacks = callbacks);
    STATE("run", "alive", .callbacks = callbacks);
    STATE("dead", .callbacks = callbacks);
    fsm_builder_set_initial(builder, "alive");
    GO("idle", "walk", .event = "speedUp");
    GO("walk", "run", .event = "speedUp");
    GO("walk", "idle", .event = "stop");
    GO("run", "idle", .event = "stop");
    GO("alive", "dead", {.test = &dying}, .event = "damage");
    GO("alive", .event = "damage", .action = hurt);
    GO("dead", "alive", .event = "respawn");
}

static void *open_player(size_t agents, struct player *player)
{
    (void)agents;
    fsm_machine *machine = build(describe_player, (fsm_callbacks){enter_state, .exit = exit_state});
    fsm_exec *exec;
    REQUIRE_OK(fsm_exec_create(machine, &(fsm_exec_options){player}, &exec, &error));
    REQUIRE_OK(fsm_exec_start(exec));
    fsm_machine_release(machine);
    return exec;
}

static void close_player(void *exec)
{
    fsm_exec_destroy(exec);
}

static void send_events(void *exec, const uint8_t *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fsm_exec_send(exec, (fsm_event_id){events[i]});
    }
}

const struct contender events_executor = {"executor", open_player, close_player,
                                          .send = send_events};
