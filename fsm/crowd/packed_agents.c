// Keeping and changing the agents of the fast paths.
#include "fsm/crowd/crowd.h"
#include "fsm/crowd/thread_pool.h"
#include "fsm/exec/exec.h"

#include <string.h>

#define CACHE_LINE 64
#define EPOCH (AGE_HORIZON / 2)
#define AGENTS_A_THREAD 65536 // fewer take less time than waking a thread does

static bool has_callbacks(const fsm_machine *machine)
{
    bool any = false;
    for (const struct state *state = machine->states; state < machine->states->end; state++) {
        any |= state->callbacks.enter || state->callbacks.exit;
    }
    for (uint32_t i = 0; i < fsm_machine_transition_count(machine); i++) {
        any |= machine->transitions[i].action != NULL;
    }
    return any;
}

fsm_status packed_open(fsm_crowd *crowd, uint32_t threads, fsm_error *error)
{
    bool is_wide = crowd->path == FSM_CROWD_AVX2;
    crowd->kernel = is_wide ? find_avx2_kernel() : choose_portably;
    decision_tables_plan(&crowd->tables, crowd->machine, &crowd->heap, is_wide ? 32 : 16);
    if (threads > 1 && !(crowd->pool = pool_create(&crowd->heap, threads))) {
        return fsm_fail(error, FSM_ERROR_LIMIT, "the system does not allow %u threads", threads);
    }
    return has_callbacks(crowd->machine)
               ? fsm_exec_create(crowd->machine, NULL, &crowd->stand_in, error)
               : FSM_OK;
}

void packed_close(fsm_crowd *crowd)
{
    if (crowd->stand_in) {
        exec_free(crowd->stand_in);
    }
    pool_destroy(crowd->pool, &crowd->heap);
    decision_tables_free(&crowd->tables, &crowd->heap);
    heap_free(&crowd->heap, crowd->memory);
}

// Time

fsm_time packed_time_in_state(const fsm_crowd *crowd, size_t agent)
{
    return (crowd->stamp - crowd->since[agent]) + crowd->epochs[agent] * EPOCH;
}

/// Before any age can overflow, what lies beyond the horizon is moved into whole epochs.
static void pass_time(fsm_crowd *crowd, fsm_time elapsed)
{
    if (elapsed < EPOCH - crowd->unswept) {
        crowd->unswept += elapsed;
        crowd->stamp += (uint32_t)elapsed;
        return;
    }
    for (size_t agent = 0; agent < crowd->size; agent++) {
        fsm_time age = packed_time_in_state(crowd, agent) + elapsed;
        fsm_time epochs = age > AGE_HORIZON ? (age - AGE_HORIZON) / EPOCH : 0;
        crowd->since[agent] = crowd->stamp - (uint32_t)(age - epochs * EPOCH);
        crowd->epochs[agent] = epochs < UINT16_MAX ? (uint16_t)epochs : UINT16_MAX;
    }
    crowd->unswept = 0;
    crowd->has_epochs = true;
}

static void put_in(const fsm_crowd *crowd, const fsm_change *changes, size_t count)
{
    uint8_t *states = crowd->states;
    uint32_t *since = crowd->since;
    uint32_t stamp = crowd->stamp;
    for (size_t i = 0; i < count; i++) {
        uint32_t agent = changes[i].agent;
        states[agent] = (uint8_t)changes[i].to.index;
        since[agent] = stamp;
    }
    for (size_t i = 0; crowd->has_epochs && i < count; i++) {
        crowd->epochs[changes[i].agent] = 0;
    }
}

// Callbacks. An executor takes the agent's place, so they are called just as they would be for one.

static fsm_exec *clear_stand_in(const fsm_crowd *crowd, size_t agent, fsm_time now)
{
    fsm_exec *exec = crowd->stand_in;
    memset(exec->slots, 0, crowd->machine->states->slot_end * sizeof *exec->slots);
    exec_default_params(exec);
    exec->context = context_of(crowd, agent);
    exec->now = now;
    exec->stage = EXEC_NEW;
    exec_unsettle(exec);
    exec->triggered = false;
    return exec;
}

/// Makes the stand-in what the agent was `ago`.
static fsm_exec *stand_in_for(const fsm_crowd *crowd, size_t agent, fsm_time ago)
{
    fsm_exec *exec = clear_stand_in(crowd, agent, crowd->now - ago);
    fsm_time entered_at = crowd->now - packed_time_in_state(crowd, agent);
    exec->stage = EXEC_RUNNING;
    exec->routine = crowd->machine->routines[crowd->states[agent]];
    exec->chores = exec->routine->chores;
    for (const struct state *state = &crowd->machine->states[exec->routine->leaf]; state;
         state = state->parent) {
        exec->slots[state->slot] =
            (struct slot){.entered_at = entered_at, .state = state->id, .phase = FSM_PHASE_RUNNING};
    }
    return exec;
}

/// A callback may have changed a later agent's inputs, so the stand-in has the last word.
static size_t call_back(const fsm_crowd *crowd, fsm_time elapsed, fsm_change *changes, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        fsm_change change = changes[i];
        fsm_exec *exec = stand_in_for(crowd, change.agent, elapsed);
        bool moved;
        step_as(crowd, exec, change.agent, elapsed, &moved);
        if (moved) {
            change.to.index = exec->routine->leaf;
            changes[kept++] = change;
            put_in(crowd, &change, 1);
        }
    }
    return kept;
}

// Coming and going

static bool make_room(fsm_crowd *crowd, size_t size)
{
    size_t capacity = grown_capacity(crowd, size);
    size_t each = sizeof *crowd->since + sizeof *crowd->epochs + sizeof *crowd->states;
    char *memory = heap_take(&(struct heap){crowd->heap.allocator}, capacity + CACHE_LINE, each);
    if (!memory) {
        return false;
    }
    uint32_t *since = (uint32_t *)(memory + -(uintptr_t)memory % CACHE_LINE);
    uint16_t *epochs = (uint16_t *)(since + capacity);
    uint8_t *states = (uint8_t *)(epochs + capacity);
    if (crowd->size) {
        memcpy(since, crowd->since, crowd->size * sizeof *since);
        memcpy(epochs, crowd->epochs, crowd->size * sizeof *epochs);
        memcpy(states, crowd->states, crowd->size * sizeof *states);
    }
    heap_free(&crowd->heap, crowd->memory);
    crowd->memory = memory;
    crowd->since = since;
    crowd->epochs = epochs;
    crowd->states = states;
    crowd->capacity = capacity;
    return true;
}

bool packed_add(fsm_crowd *crowd, size_t count)
{
    size_t end = crowd->size + count;
    if (end > crowd->capacity && !make_room(crowd, end)) {
        return false;
    }
    const struct state *first = state_landing(crowd->machine->states);
    while (crowd->size < end) {
        size_t agent = crowd->size++;
        put_in(crowd, &(fsm_change){(uint32_t)agent, .to = {first->id}}, 1);
        if (crowd->stand_in) {
            fsm_exec_start(clear_stand_in(crowd, agent, crowd->now));
        }
    }
    return true;
}

void packed_remove(fsm_crowd *crowd, size_t agent)
{
    size_t last = crowd->size - 1;
    if (crowd->stand_in) {
        fsm_exec_stop(stand_in_for(crowd, agent, 0));
    }
    crowd->since[agent] = crowd->since[last];
    crowd->epochs[agent] = crowd->epochs[last];
    crowd->states[agent] = crowd->states[last];
    crowd->states[last] = 0;
}

// Stepping

/// Each share of the agents lists its changes from its own first agent's place in the list.
struct shares {
    const fsm_crowd *crowd;
    fsm_change *changes;
    size_t each;
    size_t counts[FSM_MAX_THREADS];
};

static void step_share(void *job, uint32_t share)
{
    struct shares *shares = job;
    const fsm_crowd *crowd = shares->crowd;
    size_t first = share * shares->each;
    size_t end = first + shares->each < crowd->size ? first + shares->each : crowd->size;
    fsm_change *changes = shares->changes + first;
    size_t count = 0;
    for (size_t at = first; at < end; at += BLOCK) {
        size_t found =
            crowd->kernel(crowd, at, at + BLOCK < end ? at + BLOCK : end, changes + count);
        if (!crowd->stand_in) {
            put_in(crowd, changes + count, found);
        }
        count += found;
    }
    shares->counts[share] = count;
}

size_t packed_step(fsm_crowd *crowd, fsm_time elapsed, fsm_change *changes)
{
    pass_time(crowd, elapsed);
    if (!crowd->size) {
        return 0;
    }
    size_t worth = crowd->size / AGENTS_A_THREAD;
    uint32_t threads = crowd->pool && worth ? pool_size(crowd->pool) : 1;
    threads = worth && worth < threads ? (uint32_t)worth : threads;
    struct shares shares;
    shares.crowd = crowd;
    shares.changes = changes;
    shares.each = align_up((crowd->size + threads - 1) / threads, BLOCK);
    pool_run(crowd->pool, threads, step_share, &shares);
    size_t count = shares.counts[0];
    for (uint32_t i = 1; i < threads; i++) {
        memmove(changes + count, changes + i * shares.each, shares.counts[i] * sizeof *changes);
        count += shares.counts[i];
    }
    return crowd->stand_in ? call_back(crowd, elapsed, changes, count) : count;
}
