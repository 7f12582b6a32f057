// An executor's life, and its memory.
#include "fsm/exec/desk.h"

#include <assert.h>
#include <stdalign.h>
#include <string.h>

static const struct settings defaults = {.microstep_limit = 10000, .request_capacity = 16};

static struct settings settings_of(const fsm_exec_options *options)
{
    fsm_exec_options given = options ? *options : (fsm_exec_options){0};
    return (struct settings){
        .host = given.host,
        .microstep_limit = given.microstep_limit ? given.microstep_limit : defaults.microstep_limit,
        .request_capacity =
            given.request_capacity ? given.request_capacity : defaults.request_capacity,
    };
}

static bool are_unusual(struct settings settings)
{
    return settings.host || settings.microstep_limit != defaults.microstep_limit ||
           settings.request_capacity != defaults.request_capacity;
}

static uint32_t capacity_for(const fsm_machine *machine, struct settings settings)
{
    uint32_t most = machine->routing ? machine->routing->request_count : 0;
    return settings.request_capacity < most ? settings.request_capacity : most;
}

const struct settings *exec_settings(const fsm_exec *exec)
{
    return exec->has_settings ? exec_part(exec, exec->machine->layout.size) : &defaults;
}

fsm_exec_options exec_options(const fsm_exec *exec)
{
    const struct settings *settings = exec_settings(exec);
    return (fsm_exec_options){exec->context, settings->host, settings->microstep_limit,
                              settings->request_capacity};
}

uint32_t exec_capacity(const fsm_exec *exec)
{
    return capacity_for(exec->machine, *exec_settings(exec));
}

size_t fsm_exec_size(const fsm_machine *machine, const fsm_exec_options *options)
{
    struct settings settings = settings_of(options);
    return align_up(machine->layout.size + (are_unusual(settings) ? sizeof settings : 0) +
                        capacity_for(machine, settings) * sizeof(struct claim),
                    alignof(max_align_t));
}

/// `exec` is all zeros.
static void furnish(fsm_exec *exec, fsm_machine *machine, const fsm_exec_options *options)
{
    struct settings settings = settings_of(options);
    exec->machine = fsm_machine_retain(machine);
    exec->context = options ? options->context : NULL;
    exec->has_settings = are_unusual(settings);
    if (exec->has_settings) {
        memcpy(exec_part(exec, machine->layout.size), &settings, sizeof settings);
    }
    exec_default_params(exec);
    if (machine->layout.inbox) {
        inbox_open(exec_inbox(exec), machine->heap);
    }
    if (machine->layout.desk) {
        exec_desk(exec)->subset = machine->routing->initial_subset;
    }
}

fsm_status refuse_unbound(const fsm_machine *machine, fsm_error *error)
{
    return fsm_fail(error, FSM_ERROR_UNBOUND, "the machine cannot run: no C is bound to \"%s\"",
                    machine->unbound);
}

fsm_status fsm_exec_create(fsm_machine *machine, const fsm_exec_options *options, fsm_exec **exec,
                           fsm_error *error)
{
    struct heap heap = machine->heap;
    *exec = NULL;
    if (machine->unbound) {
        return refuse_unbound(machine, error);
    }
    *exec = heap_take(&heap, 1, fsm_exec_size(machine, options));
    if (!*exec) {
        return fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while making an executor");
    }
    furnish(*exec, machine, options);
    return FSM_OK;
}

fsm_status fsm_exec_create_in(void *memory, size_t size, fsm_machine *machine,
                              const fsm_exec_options *options, fsm_exec **exec, fsm_error *error)
{
    size_t needed = fsm_exec_size(machine, options);
    *exec = NULL;
    if (machine->unbound) {
        return refuse_unbound(machine, error);
    }
    if (!memory || size < needed || (uintptr_t)memory % alignof(max_align_t)) {
        return fsm_fail(error, FSM_ERROR_ARGUMENT,
                        "this executor needs %zu bytes, aligned to %zu as malloc() aligns them",
                        needed, alignof(max_align_t));
    }
    *exec = memset(memory, 0, needed);
    furnish(*exec, machine, options);
    (*exec)->is_lodged = true;
    return FSM_OK;
}

void fsm_exec_destroy(fsm_exec *exec)
{
    if (!exec) {
        return;
    }
    assert(!exec_is_busy(exec) && "an executor was destroyed from its own callback");
    fsm_exec_stop(exec);
    exec_free(exec);
}

void exec_take_over(fsm_exec *heir, const fsm_exec *exec)
{
    heir->observers = exec->observers;
    heir->traced = exec->traced;
}

void exec_free(fsm_exec *exec)
{
    fsm_machine *machine = exec->machine;
    script_close(exec);
    if (machine->layout.inbox) {
        inbox_close(exec_inbox(exec));
    }
    if (!exec->is_lodged) {
        heap_free(&machine->heap, exec);
    }
    fsm_machine_release(machine);
}
