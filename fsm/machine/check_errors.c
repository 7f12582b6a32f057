// Errors in how a machine is put together. The executor relies on there being none.
#include "base/utf8.h"
#include "fsm/machine/checks.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define MAX_TARGETS 256 // each is compared with every other

static bool has_real_child(const struct state *state)
{
    FOR_EACH_CHILD(child, state) {
        if (!kind_is_history(child->kind)) {
            return true;
        }
    }
    return false;
}

/// Whether two states can be entered together: they lie in different regions of a parallel state.
static bool can_coexist(const struct state *a, const struct state *b)
{
    const struct state *common = a;
    while (common != b && !state_contains(common, b)) {
        common = common->parent;
    }
    return common != a && common != b && common->kind == FSM_STATE_PARALLEL;
}

/// Says into `text` why the targets cannot all be entered, if they cannot.
static bool find_clash(struct text *text, const fsm_machine *machine, const struct targets *targets)
{
    unsigned count = 0;
    FOR_EACH_TARGET(target, targets) {
        if (++count > MAX_TARGETS) {
            text_add(text, "more than %d states at once", MAX_TARGETS);
            return true;
        }
        for (const struct targets *other = targets; other != target; other = other->next) {
            if (!can_coexist(state_entered_for(other->state), state_entered_for(target->state))) {
                text_add(text,
                         "both \"%s\" and \"%s\", which are not in different regions of a parallel "
                         "state",
                         state_name(machine, other->state), state_name(machine, target->state));
                return true;
            }
        }
    }
    return false;
}

static void check_initial_set(const struct checker *checker, const struct state *state)
{
    char clash[3 * FSM_MAX_NAME];
    struct text text = text_begin(clash, sizeof clash);
    if (find_clash(&text, checker->machine, &state->initial)) {
        fault_state(checker, state, FSM_ERROR_INITIAL, "starts in %s", clash);
    }
}

static void check_initial(const struct checker *checker, const struct state *state)
{
    bool chooses = state->kind == FSM_STATE_PLAIN && (!state_is_leaf(state) || !state->parent);
    if (!state->initial.state && chooses) {
        fault_state(checker, state, FSM_ERROR_INITIAL,
                    state->parent ? "has children but no initial state" : "has no initial state");
    }
    FOR_EACH_TARGET(target, &state->initial) {
        const struct state *initial = target->state;
        const char *fault = NULL;
        if (!state_contains(state, initial)) {
            fault = "starts in \"%s\", which is not inside it";
        } else if (state->kind == FSM_STATE_PARALLEL) {
            fault = "is parallel and starts all its children, so it cannot start in \"%s\"";
        } else if (initial->parent == state && kind_is_history(initial->kind) &&
                   !initial->initial.state) {
            fault = "starts in history state \"%s\", which then needs an initial state of its own";
        }
        if (fault) {
            fault_state(checker, state, FSM_ERROR_INITIAL, fault,
                        state_name(checker->machine, initial));
            return;
        }
    }
    check_initial_set(checker, state);
}

static void check_fallback(const struct checker *checker, const struct state *history)
{
    FOR_EACH_TARGET(target, &history->initial) {
        const struct state *initial = target->state;
        if (!state_contains(history->parent, state_entered_for(initial))) {
            fault_state(checker, history, FSM_ERROR_INITIAL,
                        "falls back on \"%s\", which must be a real state inside its parent",
                        state_name(checker->machine, initial));
            return;
        }
    }
    check_initial_set(checker, history);
}

static void check_history(const struct checker *checker, const struct state *state)
{
    if (state->depth == 1) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE,
                    "is a history state, so it needs a parent to remember");
    } else if (!has_real_child(state->parent)) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE,
                    "is a history state, but its parent has no other children to remember");
    } else if (!state_is_leaf(state) || checker->machine->image.states[state->id].behaviour) {
        fault_state(checker, state, FSM_ERROR_STRUCTURE,
                    "is a history state and never active, so it can have no behaviour or children");
    } else {
        check_fallback(checker, state);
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
    char clash[3 * FSM_MAX_NAME];
    struct text text = text_begin(clash, sizeof clash);
    if (transition->event && transition->flags & TRANSITION_ALWAYS) {
        fault_transition(checker, transition, FSM_ERROR_STRUCTURE,
                         "has an event, so it cannot be eventless too");
    } else if (!transition->to.state && (transition->cause == CAUSE_POLL || transition->to.next)) {
        fault_transition(checker, transition, FSM_ERROR_STRUCTURE, "needs a first target");
    } else if (find_clash(&text, checker->machine, &transition->to)) {
        fault_transition(checker, transition, FSM_ERROR_STRUCTURE, "leads to %s", clash);
    } else if (source->kind == FSM_STATE_FINAL) {
        fault_transition(checker, transition, FSM_ERROR_STRUCTURE,
                         "leaves a final state; let it leave that state's parent instead");
    } else if (kind_is_history(source->kind)) {
        fault_transition(checker, transition, FSM_ERROR_STRUCTURE,
                         "leaves a history state, which is never active");
    } else if (transition->flags & TRANSITION_LOCAL &&
               (source->kind != FSM_STATE_PLAIN || !state_contains_all(source, &transition->to))) {
        fault_transition(
            checker, transition, FSM_ERROR_STRUCTURE,
            "is local (internal), so it must lead from a plain state to one inside it");
    }
}

static bool is_truth(float value)
{
    return value == 0 || value == 1;
}

static void check_param(const struct checker *checker, uint32_t id)
{
    fsm_param_info param = fsm_machine_param(checker->machine, id);
    const char *fault = NULL;
    if (param.type == FSM_PARAM_TRIGGER && param.initial != 0) {
        fault = "is a trigger, which can have no default";
    } else if (param.type == FSM_PARAM_BOOL && !is_truth(param.initial)) {
        fault = "is a bool, so its default must be true or false";
    } else if (isnan(param.initial)) {
        fault = "has NaN as its default";
    }
    if (fault) {
        fault_at(checker, SUBJECT_PARAM, id, FSM_ERROR_TYPE, "parameter \"%s\" %s", param.name,
                 fault);
    }
}

static void check_constant(const struct checker *checker, uint32_t index)
{
    const struct image *image = &checker->machine->image;
    const struct image_constant *constant = &image->constants[index - 1];
    bool is_finite = isfinite(constant->value) && isfinite(constant->times) &&
                     isfinite(constant->min) && isfinite(constant->max);
    const char *fault = !is_finite                      ? "has a number that is not finite"
                        : constant->min > constant->max ? "has a minimum above its maximum"
                        : constant_has_range(constant) &&
                                (constant->value < constant->min || constant->value > constant->max)
                            ? "lies outside its own range"
                            : NULL;
    if (fault) {
        fault_at(checker, SUBJECT_CONSTANT, index, FSM_ERROR_TYPE, "constant \"%s\" %s",
                 image->names + constant->name, fault);
    }
}

/// Whatever the constant is tuned to, it must be a time.
/// For a constant that stands for a time or a chance.
static void check_range(const struct checker *checker, uint32_t node, uint32_t constant)
{
    const struct image *image = &checker->machine->image;
    const struct image_constant *root = image_constant_root(image, constant);
    bool is_chance = image->guards[node].op == GUARD_CHANCE, fits = constant_has_range(root);
    for (int end = 0; end < 2; end++) {
        float value = image_constant_at(image, constant, end ? root->max : root->min);
        fits &= value >= 0 && value <= (is_chance ? 1 : fsm_time_seconds(FSM_MAX_TIME));
    }
    if (!fits) {
        fault_at(checker, SUBJECT_GUARD, node, FSM_ERROR_GUARD,
                 "\"%s\" is used as a %s, so it needs a range that keeps it from 0 to %s",
                 fsm_machine_constant(checker->machine, constant).name,
                 is_chance ? "chance" : "time", is_chance ? "1" : "1000000000 s");
    }
}

static const char *two_params_flaw(const struct guard *guard, fsm_param_type type,
                                   fsm_param_type other_type)
{
    return type == FSM_PARAM_TRIGGER || other_type == FSM_PARAM_TRIGGER
               ? "a trigger cannot be compared"
           : type != other_type              ? "one is a float, and the other a bool"
           : guard->comparison == FSM_IS_SET ? "that needs a comparison"
           : type == FSM_PARAM_BOOL && guard->comparison < FSM_EQUAL
               ? "bools have no order; use == or ~="
               : NULL;
}

static void check_two_params(const struct checker *checker, uint32_t node)
{
    const struct guard *guard = &checker->machine->guards[node];
    fsm_param_info param = fsm_machine_param(checker->machine, guard->param + 1);
    fsm_param_info other = fsm_machine_param(checker->machine, guard->other_param + 1);
    const char *flaw = two_params_flaw(guard, param.type, other.type);
    if (flaw) {
        fault_at(checker, SUBJECT_GUARD, node, FSM_ERROR_TYPE,
                 "\"%s\" is compared with \"%s\", but %s", param.name, other.name, flaw);
    }
}

/// What is wrong with using a parameter of this type so, or NULL.
static const char *comparison_flaw(const struct guard *guard, fsm_param_type type, bool is_held,
                                   bool has_constant)
{
    bool compares = guard->comparison != FSM_IS_SET;
    if (type == FSM_PARAM_TRIGGER) {
        return compares  ? "is a trigger, which cannot be compared; give its name alone"
               : is_held ? "is a trigger, which lasts one step and so cannot hold for a time"
                         : NULL;
    }
    if (type == FSM_PARAM_BOOL) {
        return compares && guard->comparison < FSM_EQUAL
                   ? "is a bool, which has no order; compare it with == or ~="
               : has_constant || !is_truth(guard->operand)
                   ? "is a bool, so it must be compared with true or false"
                   : NULL;
    }
    return !compares               ? "is a float, so it needs a comparison and a value"
           : isnan(guard->operand) ? "is compared with NaN, which nothing equals"
                                   : NULL;
}

static void check_guards(const struct checker *checker)
{
    const fsm_machine *machine = checker->machine;
    for (uint32_t i = 0; i < machine->image.header->guard_count; i++) {
        const struct guard *guard = &machine->guards[i];
        uint32_t constant = guard_constant(machine, guard);
        if (guard->op == GUARD_TWO_PARAMS) {
            check_two_params(checker, i);
        } else if (guard->op != GUARD_PARAM && constant) {
            check_range(checker, i, constant);
        } else if (guard->op == GUARD_PARAM) {
            fsm_param_info param = fsm_machine_param(machine, guard->param + 1);
            // "Not hit for 3 s" is a fine use of a trigger; only "hit for 3 s" is none.
            bool is_held = i > 0 && guard[-1].op == GUARD_HELD;
            const char *flaw = comparison_flaw(guard, param.type, is_held, constant);
            if (flaw) {
                fault_at(checker, SUBJECT_GUARD, i, FSM_ERROR_TYPE, "\"%s\" %s", param.name, flaw);
            }
        }
    }
}

void check_for_errors(const struct checker *checker)
{
    const fsm_machine *machine = checker->machine;
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        check_param(checker, id);
    }
    for (uint32_t index = 1; index <= fsm_machine_constant_count(machine); index++) {
        check_constant(checker, index);
    }
    check_guards(checker);
    fsm_script script;
    fsm_script_use use;
    if (!machine->language_name &&
        fsm_machine_next_script(machine, &(uint32_t){0}, &script, &use)) {
        fault_state(checker, machine->states, FSM_ERROR_STRUCTURE,
                    "has scripts, but names no language");
    }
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

// Reporting what the checks find.

#define FINDING_SIZE (6 * FSM_MAX_NAME)
#define LONGEST_SUBJECT (FSM_MAX_NAME + 32) // so that an fsm_error has room for the cause

static void report(const struct checker *checker, struct finding finding, struct text *text,
                   const char *format, va_list args)
{
    if (text->length > LONGEST_SUBJECT) {
        text->length = LONGEST_SUBJECT;
        while (text->length && utf8_is_continuation(text->start[text->length])) {
            text->length--; // to the start of a character
        }
        text_add(text, "... ");
    }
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
    report(checker, (struct finding){status, SUBJECT_STATE, state->id}, &text, format, args);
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
    report(checker, (struct finding){status, SUBJECT_TRANSITION, transition->id}, &text, format,
           args);
    va_end(args);
}

void fault_at(const struct checker *checker, enum subject subject, uint32_t index,
              fsm_status status, const char *format, ...)
{
    char message[FINDING_SIZE];
    struct text text = text_begin(message, sizeof message);
    va_list args;
    va_start(args, format);
    report(checker, (struct finding){status, subject, index}, &text, format, args);
    va_end(args);
}
