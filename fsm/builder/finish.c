// Turning a builder's drafts into a machine.
#include "fsm/base/text.h"
#include "fsm/builder/builder.h"
#include "fsm/machine/request_routing.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    case SUBJECT_CONSTANT:
        return &builder->constants.items[index - 1].place;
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
    check_for_errors(&checker);
    routing_read(machine, &checker);
    if (!builder->has_errors && machine_plan(machine)) {
        check_for_warnings(&checker, &builder->heap);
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

// The builder's list of errors and warnings.

#define MAX_FAULTS 10000

static bool is_warning(fsm_status status)
{
    return status >= FSM_WARNING_UNREACHABLE;
}

struct place builder_place(fsm_builder *builder, fsm_place place)
{
    uint32_t file = names_add(&builder->notes, &builder->heap, place.file);
    return (struct place){file, place.line, names_add(&builder->notes, &builder->heap, place.via)};
}

/// A loop or a helper function may declare one mistake many times over.
static bool is_new(fsm_builder *builder, struct place place, const char *text)
{
    char key[4 * FSM_MAX_NAME + 300];
    uint32_t known = builder->notes.count;
    snprintf(key, sizeof key, "\n%u:%u:%s", place.file, place.line, text);
    names_add(&builder->notes, &builder->heap, key);
    return builder->notes.count > known;
}

static void add_fault(fsm_builder *builder, struct place place, fsm_status status,
                      const char *format, va_list args)
{
    char text[4 * FSM_MAX_NAME + 256];
    builder->has_errors |= !is_warning(status);
    builder->heap.exhausted |= status == FSM_ERROR_MEMORY; // other faults may be its echoes
    if (builder->faults.count > MAX_FAULTS) {
        return;
    }
    vsnprintf(text, sizeof text, format, args);
    if (place.via) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, " (%s)", names_at(&builder->notes, place.via));
    }
    if (!is_new(builder, place, text)) {
        return;
    }
    if (builder->faults.count == MAX_FAULTS) {
        snprintf(text, sizeof text, "there are more faults than the %d listed", MAX_FAULTS);
    }
    for (char *c = text; *c; c++) {
        *c = (char)((unsigned char)*c < ' ' ? '?' : *c);
    }

    struct draft_fault *fault = ARRAY_GROW(&builder->heap, &builder->faults, 1);
    if (fault) {
        *fault = (struct draft_fault){
            .status = status,
            .place = place,
            .text = names_add(&builder->notes, &builder->heap, text),
            .order = builder->faults.count,
        };
    }
}

void builder_fault(fsm_builder *builder, struct place place, fsm_status status, const char *format,
                   ...)
{
    va_list args;
    va_start(args, format);
    add_fault(builder, place, status, format, args);
    va_end(args);
}

void fsm_builder_add_fault(fsm_builder *builder, fsm_place place, fsm_status status,
                           const char *format, ...)
{
    if (builder && !builder->finished && status != FSM_OK) {
        va_list args;
        va_start(args, format);
        add_fault(builder, builder_place(builder, place), status, format, args);
        va_end(args);
    }
}

static int by_place(const void *left, const void *right)
{
    const struct draft_fault *a = left;
    const struct draft_fault *b = right;
    if (a->place.file != b->place.file) {
        return a->place.file < b->place.file ? -1 : 1;
    }
    if (a->place.line != b->place.line) {
        return a->place.line < b->place.line ? -1 : 1;
    }
    return a->order < b->order ? -1 : a->order > b->order;
}

static fsm_status tell_first_error(const fsm_fault *faults, size_t count, fsm_error *error)
{
    const fsm_fault *first = NULL;
    size_t errors = 0;
    for (size_t i = count; i-- > 0;) {
        if (!faults[i].is_warning) {
            first = &faults[i];
            errors++;
        }
    }
    if (!first) {
        return fsm_fail(error, FSM_ERROR_LIMIT, "the machine has errors, after %zu warnings",
                        count);
    }
    char message[FSM_MESSAGE_SIZE];
    struct text text = text_begin(message, sizeof message);
    if (first->place.file) {
        text_add(&text, first->place.line ? "%s:%u: " : "%s: ", first->place.file,
                 first->place.line);
    }
    text_add(&text, "%s", first->text);
    if (errors > 1) {
        text_add(&text, " (and %zu more %s)", errors - 1, errors == 2 ? "error" : "errors");
    }
    return fsm_fail(error, first->status, "%s", message);
}

fsm_status builder_report(fsm_builder *builder, fsm_error *error)
{
    uint32_t count = builder->faults.count;
    fsm_fault *report =
        builder->heap.exhausted ? NULL : heap_take(&builder->heap, count, sizeof *report);
    if (!report) {
        return fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while building the machine");
    }
    if (count) {
        qsort(builder->faults.items, count, sizeof *builder->faults.items, by_place);
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct draft_fault *fault = &builder->faults.items[i];
        uint32_t file = fault->place.file;
        report[i] = (fsm_fault){
            .status = fault->status,
            .is_warning = is_warning(fault->status),
            .place = {file ? names_at(&builder->notes, file) : NULL, fault->place.line},
            .text = names_at(&builder->notes, fault->text),
        };
    }
    builder->report = report;
    return builder->has_errors ? tell_first_error(report, count, error) : FSM_OK;
}

const fsm_fault *fsm_builder_faults(const fsm_builder *builder, size_t *count)
{
    *count = builder && builder->report ? builder->faults.count : 0;
    return *count ? builder->report : NULL;
}
