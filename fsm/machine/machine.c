// A machine's life, and the questions it answers.
#include "fsm/machine/request_routing.h"

#include <botwright/fsm/events.h>

#include <stdlib.h>
#include <string.h>

static void read_params(fsm_machine *machine)
{
    for (uint32_t i = 0; i < machine->param_count; i++) {
        uint32_t type = machine->param_types[i] = (uint8_t)machine->image.params[i].type;
        struct four_params *four = &machine->fours[i / 4];
        four->float_bits[i % 4] = type == FSM_PARAM_FLOAT ? UINT32_MAX : 0;
        four->bool_ones[i % 4] = type == FSM_PARAM_BOOL ? 1.0F : 0.0F;
        four->triggers |= (type == FSM_PARAM_TRIGGER) << i % 4;
    }
}

static void read_states(fsm_machine *machine)
{
    struct state *states = machine->states;
    uint32_t count = machine->image.header->state_count;
    for (uint32_t i = 0; i < count; i++) {
        const struct image_state *record = &machine->image.states[i];
        states[i] = (struct state){
            .parent = i ? &states[record->parent] : NULL,
            .initial.state = record->initial ? &states[record->initial] : NULL,
            .end = &states[i + 1],
            .kind = (fsm_state_kind)record->kind,
            .id = i,
            .depth = i ? states[record->parent].depth + 1 : 0,
        };
        machine->has_parallel |= record->kind == FSM_STATE_PARALLEL;
    }
    for (uint32_t i = count; i-- > 1;) {
        struct state *parent = &states[machine->image.states[i].parent];
        parent->end = states[i].end > parent->end ? states[i].end : parent->end;
    }
}

static int by_source_then_rank(const void *left, const void *right)
{
    const struct transition *a = left;
    const struct transition *b = right;
    if (a->source != b->source) {
        return a->source < b->source ? -1 : 1;
    }
    return transition_outranks(a, b) ? -1 : transition_outranks(b, a);
}

static void read_transitions(fsm_machine *machine)
{
    uint32_t count = machine->image.header->transition_count;
    const struct guard *guard = machine->guards;
    for (uint32_t i = 0; i < count; i++) {
        const struct image_transition *record = &machine->image.transitions[i];
        machine->transitions[i] = (struct transition){
            .source = &machine->states[record->source],
            .to.state = record->target ? &machine->states[record->target] : NULL,
            .cause = record->flags & TRANSITION_EDGE     ? CAUSE_REQUEST
                     : record->flags & TRANSITION_ALWAYS ? CAUSE_ALWAYS
                                                         : CAUSE_POLL,
            .guard = record->guard_span ? guard : NULL,
            .priority = record->priority,
            .flags = record->flags,
            .id = i + 1,
        };
        guard += record->guard_span;
    }
    qsort(machine->transitions, count, sizeof *machine->transitions, by_source_then_rank);
    for (uint32_t i = 0; i < machine->image.header->state_count; i++) {
        machine->states[i].transitions = machine->transitions;
    }
    for (uint32_t i = count; i-- > 0;) {
        struct transition *transition = &machine->transitions[i];
        struct state *source = &machine->states[transition->source->id];
        source->transitions = transition;
        source->transition_count++;
        machine->declared[transition->id] = transition;
    }
}

/// A time that is out of range is for the checks to report.
static void take_constant(struct guard *guard, float value)
{
    if (guard->op == GUARD_PARAM || guard->op == GUARD_CHANCE) {
        guard->operand = value;
    } else {
        guard->value =
            value >= 0 && value <= fsm_time_seconds(FSM_MAX_TIME) ? FSM_SECONDS(value) : 0;
    }
}

static void settle_comparison(const fsm_machine *machine, struct guard *guard)
{
    guard->relations = relations_of(guard->comparison);
    guard->bound = guard->comparison == FSM_IS_SET ? 1 : guard->operand;
    if (guard->op == GUARD_PARAM && machine->param_types[guard->param] != FSM_PARAM_FLOAT) {
        guard->relations =
            (is_related_so(0, guard->relations, guard->bound) ? RELATION_BELOW : 0) |
            (is_related_so(1, guard->relations, guard->bound) ? RELATION_AT | RELATION_ABOVE : 0);
        guard->bound = 1;
    }
}

static void read_guards(fsm_machine *machine)
{
    for (uint32_t i = 0; i < machine->image.header->guard_count; i++) {
        const struct image_guard *record = &machine->image.guards[i];
        struct guard *guard = &machine->guards[i];
        *guard = (struct guard){(enum guard_op)record->op, record->span, record->value};
        if (guard->op == GUARD_PARAM || guard->op == GUARD_TWO_PARAMS) {
            guard->param = record->param - 1;
            guard->comparison = (fsm_comparison)record->comparison;
            guard->operand = guard->op == GUARD_PARAM ? record->operand : 0;
            guard->other_param = guard->op == GUARD_PARAM ? 0 : record->other_param - 1;
        } else if (guard->op == GUARD_CHANCE) {
            guard->operand = record->operand;
        }
        if (record->constant) {
            take_constant(guard, image_constant_value(&machine->image, record->constant));
        }
        if (guard->op == GUARD_PARAM || guard->op == GUARD_TWO_PARAMS) {
            settle_comparison(machine, guard);
        }
    }
}

static void add_target(struct targets *list, struct targets *more, const struct state *state)
{
    *more = (struct targets){state, list->next};
    list->next = more;
}

static void read_extra(fsm_machine *machine, uint32_t index)
{
    struct image_extra extra = machine->image.extras[index];
    struct transition *const *transitions = machine->declared;
    struct state *states = machine->states;
    switch ((enum extra_kind)extra.kind) {
    case EXTRA_NONE:
    case EXTRA_TAG: // request_routing.c reads these
    case EXTRA_ONLY_FOR:
    case EXTRA_PART:
    case EXTRA_NUMBER: // and state_values.c these
    case EXTRA_BOOL:
    case EXTRA_TEXT:
    case EXTRA_CONSTANT:
        break;
    case EXTRA_TARGET:
        add_target(&transitions[extra.owner]->to, &machine->more_targets[index],
                   &states[extra.value]);
        break;
    case EXTRA_EVENT:
        transitions[extra.owner]->event = machine->image.names + extra.value;
        transitions[extra.owner]->cause = CAUSE_EVENT;
        break;
    case EXTRA_INITIAL:
        add_target(&states[extra.owner].initial, &machine->more_targets[index],
                   &states[extra.value]);
        break;
    case EXTRA_LANGUAGE:
        machine->language_name = extra.value;
        break;
    case EXTRA_ACTION_SCRIPT:
        transitions[extra.owner]->script = extra.value;
        break;
    case EXTRA_ENTRY_SCRIPT:
        states[extra.owner].entry_script = extra.value;
        break;
    case EXTRA_EXIT_SCRIPT:
        states[extra.owner].exit_script = extra.value;
        break;
    case EXTRA_INITIAL_SCRIPT:
        states[extra.owner].initial_script = extra.value;
        break;
    case EXTRA_RESULT_SCRIPT:
        states[extra.owner].result_script = extra.value;
        break;
    }
}

static void read_extras(fsm_machine *machine)
{
    // Backwards, since each target goes in just after the first.
    for (uint32_t i = machine->image.header->extra_count; i-- > 0;) {
        read_extra(machine, i);
    }
    for (uint32_t i = 0; i < machine->image.header->transition_count; i++) {
        machine->causes |= machine->transitions[i].cause;
    }
}

static void free_tables(fsm_machine *machine)
{
    struct heap heap = machine->heap;
    routing_free(machine);
    heap_free(&heap, machine->states);
    heap_free(&heap, machine->transitions);
    heap_free(&heap, machine->declared);
    heap_free(&heap, machine->guards);
    heap_free(&heap, machine->more_targets);
    heap_free(&heap, machine->timers);
    heap_free(&heap, machine->events);
    heap_free(&heap, machine->sieves);
    heap_free(&heap, machine->param_types);
    heap_free(&heap, machine->fours);
    heap_free(&heap, machine->routines);
    heap_free(&heap, machine->runners);
    heap_free(&heap, machine->routine_memory);
    heap_free(&heap, machine->calls);
    heap_free(&heap, machine);
}

fsm_machine *machine_create(struct heap *heap, struct image_header *image)
{
    fsm_machine *machine = heap_take(heap, 1, sizeof *machine);
    if (!machine) {
        return NULL;
    }
    machine->holders = 1;
    machine->heap = *heap;
    machine->image = image_open(image);
    machine->param_count = image->param_count;
    machine->param_types = heap_take(heap, image->param_count, 1);
    machine->fours = heap_take(heap, (image->param_count + 3) / 4, sizeof *machine->fours);
    machine->states = heap_take(heap, image->state_count, sizeof *machine->states);
    machine->transitions = heap_take(heap, image->transition_count, sizeof *machine->transitions);
    uint32_t jumps = image->request_count ? image->state_count : 0;
    machine->declared =
        heap_take(heap, image->transition_count + jumps + 1, sizeof *machine->declared);
    machine->guards = heap_take(heap, image->guard_count, sizeof *machine->guards);
    machine->more_targets = heap_take(heap, image->extra_count, sizeof *machine->more_targets);
    if (heap->exhausted) {
        free_tables(machine);
        return NULL;
    }
    read_params(machine);
    read_states(machine);
    read_guards(machine);
    read_transitions(machine);
    read_extras(machine);
    return machine;
}

fsm_machine *fsm_machine_retain(fsm_machine *machine)
{
    if (machine) {
        count_add(&machine->holders, 1);
    }
    return machine;
}

void fsm_machine_release(fsm_machine *machine)
{
    if (!machine || count_add(&machine->holders, -1) > 1) {
        return;
    }
    for (uint32_t i = 0; i < machine->image.header->state_count; i++) {
        heap_free(&machine->heap, machine->states[i].starting_data);
    }
    heap_free(&machine->heap, machine->own_image);
    free_tables(machine);
}

uint32_t fsm_machine_state_count(const fsm_machine *machine)
{
    return machine->image.header->state_count - 1;
}

uint32_t fsm_machine_transition_count(const fsm_machine *machine)
{
    return machine->image.header->transition_count;
}

fsm_state_id fsm_machine_find_state(const fsm_machine *machine, const char *name)
{
    for (uint32_t i = 1; name && i <= fsm_machine_state_count(machine); i++) {
        if (strcmp(state_name(machine, &machine->states[i]), name) == 0) {
            return (fsm_state_id){i};
        }
    }
    return (fsm_state_id){0};
}

const char *fsm_machine_state_name(const fsm_machine *machine, fsm_state_id state)
{
    return fsm_machine_state(machine, state).name;
}

fsm_state_info fsm_machine_state(const fsm_machine *machine, fsm_state_id state)
{
    if (state.index > fsm_machine_state_count(machine)) {
        return (fsm_state_info){.name = ""};
    }
    const struct image_state *record = &machine->image.states[state.index];
    const struct state *planned = &machine->states[state.index];
    return (fsm_state_info){
        .name = machine->image.names + record->name,
        .behaviour = record->behaviour ? machine->image.names + record->behaviour : NULL,
        .kind = planned->kind,
        .parent = {record->parent},
        .initial = {record->initial},
        .descendant_count = (uint32_t)(planned->end - planned - 1),
        .fails = record->flags & STATE_FAILS,
    };
}

fsm_transition_info fsm_machine_transition(const fsm_machine *machine, fsm_transition_id transition)
{
    if (transition.index - 1 >= fsm_machine_transition_count(machine)) {
        return (fsm_transition_info){0};
    }
    const struct image_transition *record = &machine->image.transitions[transition.index - 1];
    return (fsm_transition_info){
        .from = {record->source},
        .to = {record->target},
        .kind = record->flags & TRANSITION_NORMAL ? FSM_NORMAL : FSM_INTERRUPT,
        .priority = record->priority,
        .reenter = record->flags & TRANSITION_REENTER,
        .local = record->flags & TRANSITION_LOCAL,
        .event = machine->declared[transition.index]->event,
        .always = record->flags & TRANSITION_ALWAYS,
        .on_request = record->flags & TRANSITION_EDGE,
        .transit = record->flags & TRANSITION_TRANSIT,
    };
}

uint32_t fsm_machine_param_count(const fsm_machine *machine)
{
    return machine->image.header->param_count;
}

uint32_t fsm_machine_constant_count(const fsm_machine *machine)
{
    return machine->image.constant_count;
}

fsm_constant_info fsm_machine_constant(const fsm_machine *machine, uint32_t index)
{
    const struct image *image = &machine->image;
    if (index - 1 >= image->constant_count) {
        return (fsm_constant_info){"", ""};
    }
    const struct image_constant *constant = &image->constants[index - 1];
    return (fsm_constant_info){
        .name = image->names + constant->name,
        .help = image->names + constant->help,
        .value = image_constant_value(image, index),
        .min = constant->min,
        .max = constant->max,
        .of = constant->of ? image->names + image->constants[constant->of - 1].name : NULL,
    };
}

uint32_t machine_find_constant(const fsm_machine *machine, const char *name)
{
    uint32_t index = machine->image.constant_count;
    while (index &&
           strcmp(machine->image.names + machine->image.constants[index - 1].name, name) != 0) {
        index--;
    }
    return index;
}

fsm_param_info fsm_machine_param(const fsm_machine *machine, uint32_t index)
{
    if (index - 1 >= fsm_machine_param_count(machine)) {
        return (fsm_param_info){.name = ""};
    }
    const struct image_param *record = &machine->image.params[index - 1];
    return (fsm_param_info){param_name(machine, index - 1), (fsm_param_type)record->type,
                            record->initial};
}

const char *fsm_machine_next_condition(const fsm_machine *machine, uint32_t *cursor)
{
    while (*cursor < machine->image.header->guard_count) {
        const struct guard *guard = &machine->guards[(*cursor)++];
        if (guard->op == GUARD_TEST) {
            return machine->image.names + guard->value;
        }
    }
    return NULL;
}

static fsm_state_id nth_target(const struct targets *targets, uint32_t n)
{
    FOR_EACH_TARGET(target, targets) {
        if (n-- == 0) {
            return (fsm_state_id){target->state->id};
        }
    }
    return (fsm_state_id){0};
}

fsm_state_id fsm_machine_target(const fsm_machine *machine, fsm_transition_id transition,
                                uint32_t n)
{
    bool exists = transition.index - 1 < fsm_machine_transition_count(machine);
    return nth_target(exists ? &machine->declared[transition.index]->to : NULL, n);
}

fsm_state_id fsm_machine_initial(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    bool exists = state.index <= fsm_machine_state_count(machine);
    return nth_target(exists ? &machine->states[state.index].initial : NULL, n);
}

bool fsm_machine_has_events(const fsm_machine *machine)
{
    return machine->causes & (CAUSE_EVENT | CAUSE_ALWAYS) || machine_has_scripts(machine);
}
