// Stand-ins for the conditions and behaviours of a machine that is run without its C.
#include "lab/machine/stand_ins_for_c.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_switched_on(const fsm_tick *tick, const void *user)
{
    (void)tick;
    return *(const bool *)user;
}

static fsm_outcome answer_as_told(const fsm_tick *tick, void *data)
{
    (void)tick;
    return *(stand_in_data *)data;
}

// Conditions and behaviours both begin with their name.
static int by_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/// Sorts records by name and drops the repeats. Returns how many are left.
static size_t keep_distinct(void *records, size_t count, size_t size)
{
    char *bytes = records;
    size_t kept = 0;
    qsort(records, count, size, by_name);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || by_name(bytes + (kept - 1) * size, bytes + i * size) != 0) {
            memmove(bytes + kept++ * size, bytes + i * size, size);
        }
    }
    return kept;
}

static bool gather(struct stand_ins *stand_ins, const fsm_machine *machine)
{
    size_t uses = 0;
    for (uint32_t cursor = 0; fsm_machine_next_condition(machine, &cursor);) {
        uses++;
    }
    stand_ins->conditions = calloc(uses + 1, sizeof *stand_ins->conditions);
    stand_ins->answers = calloc(uses + 1, sizeof *stand_ins->answers);
    stand_ins->behaviours = calloc(fsm_machine_state_count(machine), sizeof *stand_ins->behaviours);
    if (!stand_ins->conditions || !stand_ins->answers || !stand_ins->behaviours) {
        return false;
    }
    uint32_t cursor = 0;
    for (size_t i = 0; i < uses; i++) {
        stand_ins->conditions[i] =
            (fsm_condition){fsm_machine_next_condition(machine, &cursor), is_switched_on};
    }
    stand_ins->condition_count = keep_distinct(stand_ins->conditions, uses, sizeof(fsm_condition));

    size_t count = 0;
    for (fsm_state_id id = {1}; id.index <= fsm_machine_state_count(machine); id.index++) {
        const char *name = fsm_machine_state(machine, id).behaviour;
        if (name) {
            stand_ins->behaviours[count++] =
                (fsm_behaviour){name, sizeof(stand_in_data), .run = answer_as_told};
        }
    }
    stand_ins->behaviour_count = keep_distinct(stand_ins->behaviours, count, sizeof(fsm_behaviour));
    return true;
}

fsm_status stand_ins_bind(struct stand_ins *stand_ins, const fsm_machine *unbound,
                          fsm_bindings others, fsm_machine **bound, fsm_error *error)
{
    *stand_ins = (struct stand_ins){0};
    bool gathered = gather(stand_ins, unbound);
    const fsm_condition **conditions = calloc(stand_ins->condition_count + 1, sizeof *conditions);
    const fsm_behaviour **behaviours = calloc(stand_ins->behaviour_count + 1, sizeof *behaviours);
    fsm_status status = FSM_ERROR_MEMORY;
    if (gathered && conditions && behaviours) {
        for (size_t i = 0; i < stand_ins->condition_count; i++) {
            stand_ins->conditions[i].user = &stand_ins->answers[i];
            conditions[i] = &stand_ins->conditions[i];
        }
        for (size_t i = 0; i < stand_ins->behaviour_count; i++) {
            behaviours[i] = &stand_ins->behaviours[i];
        }
        others.behaviours = behaviours;
        others.conditions = conditions;
        others.ignores_values = true;
        size_t size;
        const void *image = fsm_machine_image(unbound, &size);
        fsm_load_options options = {.bindings = &others};
        status = fsm_machine_load(image, size, &options, bound, error);
    } else {
        *error = (fsm_error){status, "out of memory"};
    }
    free(conditions);
    free(behaviours);
    return status;
}

bool *stand_ins_find(const struct stand_ins *stand_ins, const char *name)
{
    const fsm_condition *found =
        bsearch(&name, stand_ins->conditions, stand_ins->condition_count, sizeof *found, by_name);
    return found ? &stand_ins->answers[found - stand_ins->conditions] : NULL;
}

void stand_ins_free(struct stand_ins *stand_ins)
{
    free(stand_ins->conditions);
    free(stand_ins->answers);
    free(stand_ins->behaviours);
}
