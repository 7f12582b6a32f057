// A crowd's public face, and the path with an executor for each agent.
#include "fsm/crowd/crowd.h"

#include "fsm/exec/exec.h"

#include <assert.h>
#include <string.h>

static bool is_packed(const fsm_crowd *crowd)
{
    return crowd->path != FSM_CROWD_EXECUTORS;
}

static fsm_status furnish(fsm_crowd *crowd, fsm_crowd_options options, fsm_error *error)
{
    crowd->host = options.host;
    crowd->seeds.state = options.seed;
    crowd->obstacle = find_obstacle(crowd->machine);
    crowd->path = crowd->obstacle                                         ? FSM_CROWD_EXECUTORS
                  : options.path == FSM_CROWD_AVX2 && !find_avx2_kernel() ? FSM_CROWD_PORTABLE
                                                                          : options.path;
    crowd->columns = heap_take(&crowd->heap, crowd->machine->param_count, sizeof *crowd->columns);
    fsm_status status = is_packed(crowd) ? packed_open(crowd, options.threads, error) : FSM_OK;
    return crowd->heap.exhausted
               ? fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while making a crowd")
               : status;
}

fsm_status fsm_crowd_create(fsm_machine *machine, const fsm_crowd_options *options,
                            fsm_crowd **crowd, fsm_error *error)
{
    fsm_crowd_options given = options ? *options : (fsm_crowd_options){0};
    struct heap heap = machine->heap;
    *crowd = NULL;
    if ((unsigned)given.path > FSM_CROWD_EXECUTORS || given.threads > FSM_MAX_THREADS) {
        return fsm_fail(error, FSM_ERROR_ARGUMENT,
                        "a crowd's path is unknown, or it is given more than %d threads",
                        FSM_MAX_THREADS);
    }
    if (machine->unbound) {
        return refuse_unbound(machine, error);
    }
    fsm_crowd *made = heap_take(&heap, 1, sizeof *made);
    if (!made) {
        return fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while making a crowd");
    }
    made->machine = fsm_machine_retain(machine);
    made->heap = heap;
    fsm_status status = furnish(made, given, error);
    if (status == FSM_OK) {
        *crowd = made;
    } else {
        fsm_crowd_destroy(made);
    }
    return status;
}

void fsm_crowd_destroy(fsm_crowd *crowd)
{
    if (!crowd) {
        return;
    }
    assert(!crowd->busy && "a crowd was destroyed from its own callback");
    while (crowd->size && (crowd->stand_in || !is_packed(crowd))) {
        fsm_crowd_remove(crowd, crowd->size - 1);
    }
    fsm_machine *machine = crowd->machine;
    packed_close(crowd);
    heap_free(&machine->heap, crowd->execs);
    heap_free(&machine->heap, crowd->columns);
    heap_free(&machine->heap, crowd);
    fsm_machine_release(machine);
}

fsm_crowd_path fsm_crowd_path_taken(const fsm_crowd *crowd)
{
    return crowd->path;
}

const char *fsm_crowd_obstacle(const fsm_crowd *crowd)
{
    return crowd->obstacle;
}

// Inputs

static void bind(fsm_crowd *crowd, uint32_t index, fsm_param_type type, const void *column)
{
    const fsm_machine *machine = crowd->machine;
    if (index - 1 >= machine->param_count || machine->image.params[index - 1].type != type) {
        return;
    }
    for (size_t i = 0; !column && crowd->columns[index - 1] && crowd->execs && i < crowd->size;
         i++) {
        exec_params(crowd->execs[i])[index - 1] = machine->image.params[index - 1].initial;
    }
    crowd->columns[index - 1] = column;
}

void fsm_crowd_bind_float(fsm_crowd *crowd, fsm_float_id param, const float *column)
{
    bind(crowd, param.index, FSM_PARAM_FLOAT, column);
}

void fsm_crowd_bind_bool(fsm_crowd *crowd, fsm_bool_id param, const bool *column)
{
    bind(crowd, param.index, FSM_PARAM_BOOL, column);
}

void fsm_crowd_bind_trigger(fsm_crowd *crowd, fsm_trigger_id param, const bool *column)
{
    bind(crowd, param.index, FSM_PARAM_TRIGGER, column);
}

void fsm_crowd_bind_contexts(fsm_crowd *crowd, void *first, size_t stride)
{
    crowd->contexts = first;
    crowd->stride = stride;
}

fsm_status step_as(const fsm_crowd *crowd, fsm_exec *exec, size_t agent, fsm_time elapsed,
                   bool *moved)
{
    const struct image_param *params = crowd->machine->image.params;
    for (uint32_t i = 0; i < crowd->machine->param_count; i++) {
        const void *column = crowd->columns[i];
        if (column && params[i].type == FSM_PARAM_FLOAT) {
            exec_params(exec)[i] = ((const float *)column)[agent];
        } else if (column && params[i].type == FSM_PARAM_BOOL) {
            exec_params(exec)[i] = ((const bool *)column)[agent];
        } else if (column && ((const bool *)column)[agent]) {
            fsm_exec_trigger(exec, (fsm_trigger_id){i + 1});
        }
    }
    exec->context = context_of(crowd, agent);
    exec->moved = false;
    fsm_status status = fsm_exec_step(exec, elapsed);
    *moved = exec->moved;
    return status;
}

// Coming and going

size_t grown_capacity(const fsm_crowd *crowd, size_t size)
{
    size_t more = crowd->capacity + crowd->capacity / 8;
    return align_up(size > more ? size : more, BLOCK);
}

static bool make_room_for_execs(fsm_crowd *crowd, size_t size)
{
    size_t capacity = grown_capacity(crowd, size);
    fsm_exec **execs = heap_take(&(struct heap){crowd->heap.allocator}, capacity, sizeof *execs);
    if (!execs) {
        return false;
    }
    if (crowd->size) {
        memcpy(execs, crowd->execs, crowd->size * sizeof *execs);
    }
    heap_free(&crowd->heap, crowd->execs);
    crowd->execs = execs;
    crowd->capacity = capacity;
    return true;
}

/// Takes back the agents from `first` up to `end`, and answers false.
static bool withdraw_execs(fsm_crowd *crowd, size_t first, size_t end)
{
    while (end-- > first) {
        fsm_exec_destroy(crowd->execs[end]);
    }
    crowd->size = first;
    return false;
}

static bool add_execs(fsm_crowd *crowd, size_t count)
{
    size_t first = crowd->size;
    size_t end = first + count;
    if (end > crowd->capacity && !make_room_for_execs(crowd, end)) {
        return false;
    }
    for (size_t i = first; i < end; i++) {
        fsm_exec_options options = {context_of(crowd, i), crowd->host};
        if (fsm_exec_create(crowd->machine, &options, &crowd->execs[i], NULL) != FSM_OK) {
            return withdraw_execs(crowd, first, i);
        }
        crowd->execs[i]->now = crowd->now;
        fsm_exec_reseed(crowd->execs[i], rng_u64(&crowd->seeds));
    }
    while (crowd->size < end) {
        if (fsm_exec_start(crowd->execs[crowd->size++]) == FSM_ERROR_MEMORY) {
            return withdraw_execs(crowd, first, end);
        }
    }
    return true;
}

fsm_status fsm_crowd_add(fsm_crowd *crowd, size_t count)
{
    if (crowd->busy || count > FSM_MAX_AGENTS - crowd->size) {
        return crowd->busy ? FSM_ERROR_BUSY : FSM_ERROR_LIMIT;
    }
    crowd->busy = true;
    bool added = is_packed(crowd) ? packed_add(crowd, count) : add_execs(crowd, count);
    crowd->busy = false;
    return added ? FSM_OK : FSM_ERROR_MEMORY;
}

fsm_status fsm_crowd_remove(fsm_crowd *crowd, size_t agent)
{
    if (crowd->busy || agent >= crowd->size) {
        return crowd->busy ? FSM_ERROR_BUSY : FSM_ERROR_ARGUMENT;
    }
    crowd->busy = true;
    if (is_packed(crowd)) {
        packed_remove(crowd, agent);
    } else {
        fsm_exec_destroy(fsm_crowd_exec(crowd, agent));
        crowd->execs[agent] = crowd->execs[crowd->size - 1];
    }
    crowd->size--;
    crowd->busy = false;
    return FSM_OK;
}

// Stepping

static fsm_state_id innermost_state(const fsm_exec *exec)
{
    if (!(exec->chores & CHORE_WALK)) {
        return (fsm_state_id){exec->routine->leaf};
    }
    const struct state *states = exec->machine->states;
    fsm_state_id state = fsm_exec_final_state(exec);
    for (fsm_state_id next; (next = fsm_exec_next_active(exec, state)).index &&
                            states[next.index].parent->id == state.index;) {
        state = next;
    }
    return state;
}

/// Returns the first failure, or else any warning.
static fsm_status step_execs(fsm_crowd *crowd, fsm_time elapsed, fsm_change *changes, size_t *count)
{
    fsm_status worst = FSM_OK;
    for (size_t agent = 0; agent < crowd->size; agent++) {
        fsm_exec *exec = crowd->execs[agent];
        fsm_state_id from = innermost_state(exec);
        bool moved;
        fsm_status status = step_as(crowd, exec, agent, elapsed, &moved);
        worst = status && (!worst || worst == FSM_WARNING_DEFERRED) ? status : worst;
        if (moved) {
            changes[(*count)++] = (fsm_change){(uint32_t)agent, from, innermost_state(exec)};
        }
    }
    return worst;
}

fsm_status fsm_crowd_step(fsm_crowd *crowd, fsm_time elapsed, fsm_change *changes, size_t *count)
{
    *count = 0;
    if (crowd->busy || elapsed < 0 || elapsed > INT64_MAX - crowd->now) {
        return crowd->busy ? FSM_ERROR_BUSY : FSM_ERROR_ARGUMENT;
    }
    fsm_status status = FSM_OK;
    crowd->busy = true;
    crowd->now += elapsed;
    if (is_packed(crowd)) {
        *count = packed_step(crowd, elapsed, changes);
    } else {
        status = step_execs(crowd, elapsed, changes, count);
    }
    crowd->busy = false;
    return status;
}

// Questions

size_t fsm_crowd_size(const fsm_crowd *crowd)
{
    return crowd->size;
}

fsm_state_id fsm_crowd_state(const fsm_crowd *crowd, size_t agent)
{
    return agent >= crowd->size ? (fsm_state_id){0}
           : is_packed(crowd)   ? (fsm_state_id){crowd->states[agent]}
                                : innermost_state(crowd->execs[agent]);
}

fsm_time fsm_crowd_time_in_state(const fsm_crowd *crowd, size_t agent)
{
    return agent >= crowd->size ? 0
           : is_packed(crowd)
               ? packed_time_in_state(crowd, agent)
               : fsm_exec_time_in_state(crowd->execs[agent], fsm_crowd_state(crowd, agent));
}

fsm_exec *fsm_crowd_exec(fsm_crowd *crowd, size_t agent)
{
    fsm_exec *exec = agent < crowd->size && !is_packed(crowd) ? crowd->execs[agent] : NULL;
    if (exec) {
        exec->context = context_of(crowd, agent);
    }
    return exec;
}
