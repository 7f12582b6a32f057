// Variants of a machine: less some of its transitions, with a constant tuned, or with another
// behaviour in a state.
#include "base/numeral.h"
#include "fsm/base/name_pool.h"
#include "fsm/machine/request_routing.h"

#include <botwright/fsm/image.h>

#include <math.h>
#include <string.h>

/// For each transition by id, its id in the new machine, or 0.
static void renumber(const fsm_machine *machine, const fsm_transition_id *dropped, size_t count,
                     uint32_t *ids)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ids[dropped[i].index] = 1;
    }
    for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
        ids[id] = ids[id] ? 0 : ++kept;
    }
}

static bool is_kept(const struct image_extra *extra, const uint32_t *ids)
{
    return !extra_is_of_transition(extra->kind) || ids[extra->owner];
}

static struct image_header count_kept(const struct image *old, const uint32_t *ids)
{
    struct image_header header = *old->header;
    for (uint32_t i = 0; i < old->header->transition_count; i++) {
        header.transition_count -= !ids[i + 1];
        header.guard_count -= ids[i + 1] ? 0 : old->transitions[i].guard_span;
    }
    for (uint32_t i = 0; i < old->header->extra_count; i++) {
        header.extra_count -= !is_kept(&old->extras[i], ids);
    }
    return header;
}

/// The names stay as they are, so that compiled scripts are still found by their offsets.
static void copy_kept(const struct image *old, const uint32_t *ids, struct image image)
{
    const struct image_guard *guard = old->guards;
    for (uint32_t i = 0; i < old->header->transition_count; i++) {
        uint32_t span = old->transitions[i].guard_span;
        if (ids[i + 1]) {
            *image.transitions++ = old->transitions[i];
            memcpy(image.guards, guard, span * sizeof *guard);
            image.guards += span;
        }
        guard += span;
    }
    for (uint32_t i = 0; i < old->header->extra_count; i++) {
        struct image_extra extra = old->extras[i];
        if (is_kept(&extra, ids)) {
            extra.owner = extra_is_of_transition(extra.kind) ? ids[extra.owner] : extra.owner;
            *image.extras++ = extra;
        }
    }
    const char *end = (char *)old->header + old->header->block_header.size;
    memcpy(image.params, old->params, (size_t)((char *)old->transitions - (char *)old->params));
    memcpy(image.requests, old->requests, (size_t)(end - (char *)old->requests));
}

/// What a variant is to have otherwise.
struct changes {
    const fsm_transition_id *dropped;
    size_t dropped_count;
    uint32_t constant; ///< From 1, or 0.
    float value;
    fsm_state_id state; ///< Or none.
    const fsm_behaviour *behaviour;
    const void *data;
};

static struct image_header *copy_image(const struct image *old, const uint32_t *ids,
                                       const struct changes *changes, struct heap *heap)
{
    struct image_header counts = count_kept(old, ids);
    counts.block_header.size = (uint32_t)image_size(&counts, old->constant_count);
    struct image_header *header = heap_take(heap, counts.block_header.size, 1);
    if (header) {
        *header = counts;
        struct image image = image_open(header);
        copy_kept(old, ids, image);
        if (changes->constant) {
            image.constants[changes->constant - 1].value = changes->value;
        }
        image_seal(&image);
    }
    return header;
}

static void copy_bindings(const fsm_machine *old, const uint32_t *ids, fsm_machine *machine)
{
    machine->language = old->language;
    machine->unbound =
        old->unbound ? machine->image.names + (old->unbound - old->image.names) : NULL;
    for (uint32_t i = 0; i < old->image.header->state_count; i++) {
        const struct state *state = &old->states[i];
        machine_bind_state(machine, i, &state->behaviour, state->starting_data);
        machine->states[i].is_bound = state->is_bound;
        machine->states[i].callbacks = state->callbacks;
    }
    for (uint32_t id = 1; id <= fsm_machine_transition_count(old); id++) {
        const struct transition *from = old->declared[id];
        struct transition *to = machine->declared[ids[id]];
        if (!ids[id]) {
            continue;
        }
        to->action = from->action;
        to->user = from->user;
        for (uint32_t i = 0; from->guard && i < from->guard->span; i++) {
            struct guard *guard = &machine->guards[to->guard - machine->guards] + i;
            guard->test = from->guard[i].test;
            guard->user = from->guard[i].user;
            guard->explain = from->guard[i].explain;
        }
    }
}

static void note_finding(const struct finding *finding, void *user)
{
    fsm_error *failure = user;
    if (finding->status < FSM_WARNING_UNREACHABLE && failure->status == FSM_OK) {
        fsm_fail(failure, finding->status, "without those transitions, %s", finding->text);
    }
}

/// A behaviour that has taken another's place need not have its fields.
static void pass_over(const struct finding *finding, void *user)
{
    (void)finding, (void)user;
}

static fsm_status make_variant(const fsm_machine *machine, const struct changes *changes,
                               fsm_machine **variant, fsm_error *error)
{
    struct heap heap = {.allocator = machine->heap.allocator};
    uint32_t *ids = heap_take(&heap, fsm_machine_transition_count(machine) + 1, sizeof *ids);
    if (ids) {
        renumber(machine, changes->dropped, changes->dropped_count, ids);
    }
    struct image_header *image = ids ? copy_image(&machine->image, ids, changes, &heap) : NULL;
    fsm_machine *made = image ? machine_create(&heap, image) : NULL;
    fsm_error failure = {0};
    if (made) {
        made->own_image = image;
        copy_bindings(machine, ids, made);
        machine_apply_values(made, &(struct checker){made, pass_over});
        if (changes->state.index) {
            machine_bind_state(made, changes->state.index, changes->behaviour, changes->data);
        }
        routing_read(made, &(struct checker){made, note_finding, &failure});
    } else {
        heap_free(&heap, image);
    }
    heap_free(&heap, ids);
    if (!made || made->heap.exhausted || (failure.status == FSM_OK && !machine_plan(made))) {
        fsm_fail(&failure, FSM_ERROR_MEMORY, "out of memory while copying the machine");
    }
    if (failure.status != FSM_OK) {
        fsm_machine_release(made);
        return fsm_fail(error, failure.status, "%s", failure.message);
    }
    *variant = made;
    return FSM_OK;
}

fsm_status fsm_machine_without(const fsm_machine *machine, const fsm_transition_id *transitions,
                               size_t count, fsm_machine **pruned, fsm_error *error)
{
    *pruned = NULL;
    for (size_t i = 0; i < count; i++) {
        if (transitions[i].index - 1 >= fsm_machine_transition_count(machine)) {
            return fsm_fail(error, FSM_ERROR_ARGUMENT, "the machine has no transition %u",
                            transitions[i].index);
        }
    }
    return make_variant(machine, &(struct changes){transitions, count}, pruned, error);
}

fsm_status fsm_machine_with_constant(const fsm_machine *machine, const char *name, float value,
                                     fsm_machine **tuned, fsm_error *error)
{
    *tuned = NULL;
    uint32_t index = machine_find_constant(machine, name);
    if (!index) {
        return fsm_fail(error, FSM_ERROR_UNKNOWN, "the machine has no constant \"%s\"", name);
    }
    fsm_constant_info constant = fsm_machine_constant(machine, index);
    if (constant.of) {
        return fsm_fail(error, FSM_ERROR_ARGUMENT, "constant \"%s\" follows \"%s\"; set that one",
                        name, constant.of);
    }
    if (!isfinite(value)) {
        return fsm_fail(error, FSM_ERROR_ARGUMENT, "constant \"%s\" must be finite", name);
    }
    if (constant_has_range(&machine->image.constants[index - 1]) &&
        (value < constant.min || value > constant.max)) {
        return fsm_fail(error, FSM_ERROR_ARGUMENT, "constant \"%s\" must be from %s to %s, not %s",
                        name, c_numeral(constant.min).text, c_numeral(constant.max).text,
                        c_numeral(value).text);
    }
    return make_variant(machine, &(struct changes){.constant = index, value}, tuned, error);
}

fsm_status fsm_machine_with_behaviour(const fsm_machine *machine, const char *state,
                                      const fsm_behaviour *behaviour, const void *data,
                                      fsm_machine **changed, fsm_error *error)
{
    *changed = NULL;
    fsm_state_id id = fsm_machine_find_state(machine, state);
    if (!id.index) {
        struct suggestion suggestion = {.wrong = state};
        for (const struct state *known = machine->states + 1; known < machine->states->end;
             known++) {
            suggestion_consider(&suggestion, state_name(machine, known));
        }
        char message[4 * FSM_MAX_NAME];
        struct text text = text_begin(message, sizeof message);
        text_add_suggestion(&text, &suggestion);
        return fsm_fail(error, FSM_ERROR_UNKNOWN, "the machine has no state %s", message);
    }
    if (machine->states[id.index].kind > FSM_STATE_PARALLEL) {
        return fsm_fail(error, FSM_ERROR_ARGUMENT,
                        "state \"%s\" is a final or history state, which has no behaviour", state);
    }
    behaviour = behaviour ? behaviour : &(const fsm_behaviour){0};
    if (behaviour->data_size > FSM_MAX_DATA) {
        return fsm_fail(error, FSM_ERROR_LIMIT,
                        "state \"%s\" wants %zu bytes of data; the most is %ld", state,
                        behaviour->data_size, FSM_MAX_DATA);
    }
    return make_variant(machine, &(struct changes){.state = id, behaviour, data}, changed, error);
}
