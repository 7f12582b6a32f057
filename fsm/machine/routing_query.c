// The questions that a machine answers about its tags, requests and subsets.
#include "fsm/machine/routing.h"

#include <string.h>

static const char *name_or_null(const fsm_machine *machine, uint32_t name)
{
    return name ? machine->image.names + name : NULL;
}

static bool has_state(const fsm_machine *machine, fsm_state_id state)
{
    return state.index - 1 < fsm_machine_state_count(machine);
}

/// NULL if there is nothing to know of that state.
static const struct stop *stop_of(const fsm_machine *machine, fsm_state_id state)
{
    return machine->routing && has_state(machine, state) ? &machine->routing->stops[state.index]
                                                         : NULL;
}

uint32_t fsm_machine_tag_count(const fsm_machine *machine)
{
    return machine->routing ? machine->routing->tags.count : 0;
}

uint32_t fsm_machine_request_count(const fsm_machine *machine)
{
    return machine->image.header->request_count;
}

uint32_t fsm_machine_subset_count(const fsm_machine *machine)
{
    return machine->image.header->subset_count;
}

const char *fsm_machine_tag_name(const fsm_machine *machine, fsm_tag_id tag)
{
    bool exists = tag.index - 1 < fsm_machine_tag_count(machine);
    return machine->image.names + (exists ? machine->routing->tags.items[tag.index - 1] : 0);
}

fsm_request_info fsm_machine_request(const fsm_machine *machine, fsm_request_id request)
{
    if (request.index - 1 >= fsm_machine_request_count(machine)) {
        return (fsm_request_info){.name = ""};
    }
    const struct image_request *record = &machine->image.requests[request.index - 1];
    return (fsm_request_info){
        .name = machine->image.names + record->name,
        .tag = {machine->routing->requests[request.index].tag},
        .priority = record->priority,
        .duration = record->duration,
        .interrupt = record->flags & REQUEST_INTERRUPT,
        .exit = name_or_null(machine, record->exit),
        .switch_table = name_or_null(machine, record->table),
        .switch_back = record->flags & REQUEST_SWITCH_BACK,
    };
}

fsm_subset_info fsm_machine_subset(const fsm_machine *machine, fsm_subset_id subset)
{
    if (subset.index - 1 >= fsm_machine_subset_count(machine)) {
        return (fsm_subset_info){.name = ""};
    }
    return (fsm_subset_info){
        .name = machine->image.names + machine->image.subsets[subset.index - 1].name,
        .parent = {machine->routing->subset_parents[subset.index]},
        .initial = machine->routing->initial_subset == subset.index,
    };
}

fsm_tag_id fsm_machine_find_tag(const fsm_machine *machine, const char *name)
{
    fsm_tag_id tag = {name ? fsm_machine_tag_count(machine) : 0};
    while (tag.index && strcmp(fsm_machine_tag_name(machine, tag), name) != 0) {
        tag.index--;
    }
    return tag;
}

fsm_request_id fsm_machine_find_request(const fsm_machine *machine, const char *name)
{
    fsm_request_id request = {name ? fsm_machine_request_count(machine) : 0};
    while (request.index && strcmp(fsm_machine_request(machine, request).name, name) != 0) {
        request.index--;
    }
    return request;
}

fsm_subset_id fsm_machine_find_subset(const fsm_machine *machine, const char *name)
{
    fsm_subset_id subset = {name ? fsm_machine_subset_count(machine) : 0};
    while (subset.index && strcmp(fsm_machine_subset(machine, subset).name, name) != 0) {
        subset.index--;
    }
    return subset;
}

bool fsm_machine_has_tag(const fsm_machine *machine, fsm_state_id state, fsm_tag_id tag)
{
    const struct stop *stop = stop_of(machine, state);
    return stop && stop_has_tag(stop, tag.index);
}

bool fsm_machine_enables(const fsm_machine *machine, fsm_subset_id subset, fsm_state_id state)
{
    return has_state(machine, state) && subset.index <= fsm_machine_subset_count(machine) &&
           (!subset.index || routing_enables(machine->routing, subset.index, state.index));
}

static struct label nth_label(const struct label *label, uint32_t n)
{
    for (; label && n; n--) {
        label = label->next;
    }
    return label ? *label : (struct label){0};
}

fsm_tag_id fsm_machine_state_tag(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    const struct stop *stop = stop_of(machine, state);
    return (fsm_tag_id){nth_label(stop ? stop->tags : NULL, n).tag};
}

const char *fsm_machine_only_for(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    const struct stop *stop = stop_of(machine, state);
    return name_or_null(machine, nth_label(stop ? stop->only_for : NULL, n).name);
}

const char *fsm_machine_part(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    bool exists = stop_of(machine, state) && n < machine->routing->part_count;
    return exists ? part_name(machine, state.index, n) : NULL;
}

fsm_switch_pair fsm_machine_switch_pair(const fsm_machine *machine, uint32_t n)
{
    if (!machine->routing || n >= machine->routing->pairs.count) {
        return (fsm_switch_pair){0};
    }
    const struct pair *pair = &machine->routing->pairs.items[n];
    return (fsm_switch_pair){machine->image.names + pair->table, {pair->left}, {pair->right}};
}

int32_t fsm_machine_route(const fsm_machine *machine, fsm_state_id from, fsm_request_id request,
                          fsm_subset_id subset, fsm_state_id *route, size_t room)
{
    if (!has_state(machine, from) || request.index - 1 >= fsm_machine_request_count(machine) ||
        subset.index > fsm_machine_subset_count(machine)) {
        return FSM_NO_ROUTE;
    }
    const struct routing *routing = machine->routing;
    const uint16_t *hops = hops_for(routing, &routing->requests[request.index], subset.index);
    size_t length = 0;
    for (uint32_t at = hops[from.index]; at != HOP_ARRIVED; at = hops[at], length++) {
        if (at == HOP_NONE) {
            return FSM_NO_ROUTE;
        }
        if (length < room) {
            route[length].index = at;
        }
    }
    return (int32_t)length;
}
