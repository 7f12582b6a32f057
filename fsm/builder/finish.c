// Turning a builder's drafts into a machine.
#include "fsm/builder/builder.h"
#include "fsm/machine/routing.h"

static struct draft_state *draft_of(const fsm_builder *builder, uint32_t state)
{
    return &builder->states.items[builder->document_order[state]];
}

/// The place of the declaration behind a finding, or NULL if that has an error already.
static const struct place *place_of(const fsm_builder *builder, const struct finding *finding)
{
    uint32_t index = finding->index;
    switch (finding->subject) {
    case SUBJECT_STATE: {
        const struct draft_state *state = draft_of(builder, index);
        return state->faulty                                            ? NULL
               : finding->status == FSM_ERROR_INITIAL                   ? &state->initial_place
               : finding->status == FSM_ERROR_UNBOUND && state->by_name ? &state->behaviour_place
                                                                        : &state->place;
    }
    case SUBJECT_TRANSITION: {
        const struct draft_transition *transition = &builder->transitions.items[index - 1];
        return transition->faulty ? NULL : &transition->place;
    }
    case SUBJECT_GUARD:
        return &builder->guards.items[index].place;
    case SUBJECT_PARAM:
        return &builder->params.items[index - 1].place;
    case SUBJECT_REQUEST:
        return &builder->requests.items[index - 1].place;
    case SUBJECT_SUBSET:
        return &builder->subsets.items[index - 1].place;
    case SUBJECT_SWITCH:
        return &builder->switches.items[index - 1].place;
    }
    return NULL;
}

static void note_finding(const struct finding *finding, void *user)
{
    const struct place *place = place_of(user, finding);
    if (place) {
        builder_fault(user, *place, finding->status, "%s", finding->text);
    }
}

/// Binds the C that was given by pointer.
static void bind_drafts(fsm_builder *builder, fsm_machine *machine)
{
    for (uint32_t i = 1; i < builder->states.count; i++) {
        const struct draft_state *draft = draft_of(builder, i);
        machine->states[i].callbacks = draft->callbacks;
        if (!draft->by_name) {
            machine_bind_state(machine, i, &draft->behaviour, draft->data);
        }
    }
    for (uint32_t i = 0; i < builder->transitions.count; i++) {
        machine->declared[i + 1]->action = builder->transitions.items[i].action;
        machine->declared[i + 1]->user = builder->transitions.items[i].user;
    }
    for (uint32_t i = 0; i < builder->guards.count; i++) {
        machine->guards[i].test = builder->guards.items[i].condition.test;
        machine->guards[i].user = builder->guards.items[i].condition.user;
        machine->guards[i].explain = builder->guards.items[i].condition.explain;
    }
}

/// Returns the machine as far as it got, which is whole if no error was reported.
static fsm_machine *build(fsm_builder *builder)
{
    struct image_header *image = builder_emit(builder);
    fsm_machine *machine = image ? machine_create(&builder->heap, image) : NULL;
    if (!machine) {
        heap_free(&builder->heap, image);
        return NULL;
    }
    machine->own_image = image;
    struct checker checker = {.machine = machine, .found = note_finding, .user = builder};
    bind_drafts(builder, machine);
    machine_bind(machine, builder->bindings, &checker);
    check_structure(&checker);
    routing_read(machine, &checker);
    if (!builder->has_errors && machine_plan(machine)) {
        check_sense(&checker, &builder->heap);
    }
    builder->heap.exhausted |= machine->heap.exhausted;
    return machine;
}

fsm_status fsm_builder_finish(fsm_builder *builder, fsm_machine **machine, fsm_error *error)
{
    *machine = NULL;
    if (!builder) {
        return fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while making a builder");
    }
    if (builder->finished) {
        return fsm_fail(error, FSM_ERROR_ARGUMENT, "this builder has been finished already");
    }
    builder->finished = true;
    fsm_machine *built = builder->heap.exhausted || builder->given_up ? NULL : build(builder);
    fsm_status status = builder_report(builder, error);
    if (status == FSM_OK) {
        *machine = built;
    } else {
        fsm_machine_release(built);
    }
    return status;
}
