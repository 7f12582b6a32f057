// A machine less some of its transitions.
#include "fsm/machine/request_routing.h"

#include <botwright/fsm/image.h>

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
    const char *end = old->names + old->header->names_size;
    memcpy(image.params, old->params, (size_t)((char *)old->transitions - (char *)old->params));
    memcpy(image.requests, old->requests, (size_t)(end - (char *)old->requests));
}

static struct image_header *prune_image(const struct image *old, const uint32_t *ids,
                                        struct heap *heap)
{
    struct image_header counts = count_kept(old, ids);
    size_t size = (size_t)image_size(&counts);
    struct image_header *header = heap_take(heap, size, 1);
    if (header) {
        *header = counts;
        copy_kept(old, ids, image_open(header));
        block_header_seal(header, size, IMAGE_MAGIC, FSM_IMAGE_VERSION);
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

fsm_status fsm_machine_without(const fsm_machine *machine, const fsm_transition_id *transitions,
                               size_t count, fsm_machine **pruned, fsm_error *error)
{
    *pruned = NULL;
    uint32_t most = fsm_machine_transition_count(machine);
    for (size_t i = 0; i < count; i++) {
        if (transitions[i].index - 1 >= most) {
            return fsm_fail(error, FSM_ERROR_ARGUMENT, "the machine has no transition %u",
                            transitions[i].index);
        }
    }
    struct heap heap = {.allocator = machine->heap.allocator};
    uint32_t *ids = heap_take(&heap, most + 1, sizeof *ids);
    if (ids) {
        renumber(machine, transitions, count, ids);
    }
    struct image_header *image = ids ? prune_image(&machine->image, ids, &heap) : NULL;
    fsm_machine *made = image ? machine_create(&heap, image) : NULL;
    fsm_error failure = {0};
    if (made) {
        made->own_image = image;
        copy_bindings(machine, ids, made);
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
    *pruned = made;
    return FSM_OK;
}
