// Errors in how states and transitions are put together. The executor relies on there being none.
#include "fsm/checks.h"

#include <botwright/fsm/builder.h>

#include <stdarg.h>
#include <stdio.h>

#define FINDING_SIZE (4 * FSM_MAX_NAME + 256)

static void report(const struct checker *checker, struct finding finding, struct text *text,
                   const char *format, va_list args)
{
    vsnprintf(text->start + text->length, text->size - text->length, format, args);
    finding.text = text->start;
    checker->found(&finding, checker->user);
}

void fault_state(const struct checker *checker, const struct state *state, fsm_status status,
                 const char *format, ...)
{
    char message[FINDING_SIZE];
    struct text text = text_begin(message, sizeof message);
    text_add(&text, state->parent ? "state \"%s\" " : "the machine ",
             state_name(checker->machine, state));
    va_list args;
    va_start(args, format);
    report(checker, (struct finding){.status = status, .state = state->id}, &text, format, args);
    va_end(args);
}

void fault_transition(const struct checker *checker, const struct transition *transition,
                      fsm_status status, const char *format, ...)
{
    char message[FINDING_SIZE];
    struct text text = text_begin(message, sizeof message);
    text_add(&text, "transition ");
    describe_ends(&text, checker->machine, transition);
    text_add(&text, " ");
    va_list args;
    va_start(args, format);
    report(checker, (struct finding){.status = status, .transition = transition->id}, &text, format,
           args);
    va_end(args);
}

static bool has_real_child(const struct state *state)
{
    FOR_EACH_CHILD(child, state) {
        if (!kind_is_history(child->kind)) {
            return true;
        }
    }
    return false;
}

static void check_initial(const struct checker *checker, const struct state *state)
{
    const struct state *initial = state->initial;
    const char *name = initial ? state_name(checker->machine, initial) : "";
    bool chooses = state->kind == FSM_STATE_PLAIN && (!state_is_leaf(state) || !state->parent);
    if (!initial && chooses) {
        fault_state(checker, state, FSM_ERROR_INITIAL,
                    state->parent ? "has children but no initial state" : "has no initial state");
    } else if (initial && !state_contains(state, initial)) {
        fault_state(checker, state, FSM_ERROR_INITIAL, "starts in \"%s\", which is not inside it",
                    name);
    } else if (initial && state->kind == FSM_STATE_PARALLEL) {
        fault_state(checker, state, FSM_ERROR_INITIAL,
                    "is parallel and starts all its children, so it takes no initial state");
    } else if (initial && initial->parent == state && kind_is_history(initial->kind) &&
               !initial->initial) {
        fault_state(checker, state, FSM_ERROR_INITIAL,
                    "starts in history state \"%s\", which then needs an initial state of its own",
                    name);
    }
}

static void check_history(const struct checker *checker, const struct state *state)
{
    const struct state *initial = state->initial;
    if (state->depth == 1) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE,
                    "is a history state, so it needs a parent to remember");
    } else if (!has_real_child(state->parent)) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE,
                    "is a history state, but its parent has no other children to remember");
    } else if (!state_is_leaf(state) || checker->machine->image.states[state->id].behaviour) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE,
                    "is a history state and never active, so it can have no behaviour or children");
    } else if (initial && (!state_contains(state->parent, initial) ||
                           (initial->parent == state->parent && kind_is_history(initial->kind)))) {
        fault_state(checker, state, FSM_ERROR_INITIAL,
                    "falls back on \"%s\", which must be a real state inside its parent",
                    state_name(checker->machine, initial));
    }
}

static void check_state(const struct checker *checker, const struct state *state)
{
    bool is_final = state->kind == FSM_STATE_FINAL;
    if (kind_is_history(state->kind)) {
        check_history(checker, state);
    } else if (is_final && !state_is_leaf(state)) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE, "is final, so it can have no children");
    } else if (is_final && state->parent->kind == FSM_STATE_PARALLEL) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE,
                    "is final, so it belongs inside a region, not directly in a parallel state");
    } else if (!is_final && checker->machine->image.states[state->id].flags & STATE_FAILS) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE, "is marked as failing but is not final");
    } else {
        check_initial(checker, state);
    }
}

static void check_transition(const struct checker *checker, const struct transition *transition)
{
    const struct state *source = transition->source;
    if (source->kind == FSM_STATE_FINAL) {
        fault_transition(checker, transition, FSM_ERROR_STRUCTURE,
                         "leaves a final state; let it leave that state's parent instead");
    } else if (kind_is_history(source->kind)) {
        fault_transition(checker, transition, FSM_ERROR_STRUCTURE,
                         "leaves a history state, which is never active");
    } else if (transition->flags & TRANSITION_LOCAL &&
               (source->kind != FSM_STATE_PLAIN || !state_contains(source, transition->target))) {
        fault_transition(checker, transition, FSM_ERROR_STRUCTURE,
                         "is local, so it must lead from a plain state to one inside it");
    }
}

void check_structure(const struct checker *checker)
{
    const fsm_machine *machine = checker->machine;
    if (state_is_leaf(machine->states)) {
        fault_state(checker, machine->states, FSM_ERROR_INITIAL, "has no states");
        return;
    }
    check_initial(checker, machine->states);
    for (const struct state *state = machine->states + 1; state < machine->states->end; state++) {
        check_state(checker, state);
    }
    for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
        check_transition(checker, machine->declared[id]);
    }
}
