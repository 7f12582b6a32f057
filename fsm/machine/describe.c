// Transitions and their guards in words.
#include "fsm/machine/machine.h"

#include <string.h>

static bool is_list(const struct guard *guard)
{
    return (guard->op == GUARD_ALL || guard->op == GUARD_ANY) && guard->span > 1;
}

static void describe_operand(struct text *text, const fsm_machine *machine,
                             const struct guard *operand, bool bracketed)
{
    text_add(text, "%s", bracketed ? "(" : "");
    describe_guard(text, machine, operand);
    text_add(text, "%s", bracketed ? ")" : "");
}

static void describe_list(struct text *text, const fsm_machine *machine, const struct guard *list)
{
    if (list->span == 1) {
        text_add(text, list->op == GUARD_ALL ? "always" : "never");
    }
    FOR_EACH_OPERAND(operand, list) {
        if (operand > list + 1) {
            text_add(text, list->op == GUARD_ALL ? " and " : " or ");
        }
        describe_operand(text, machine, operand, is_list(operand) && operand->op != list->op);
    }
}

/// Adds a text on one line, with single spaces.
static void describe_text(struct text *text, const char *words)
{
    const char *space = "";
    for (const char *at = words; *(at += strspn(at, EVENT_SEPARATORS)); space = " ") {
        int length = (int)strcspn(at, EVENT_SEPARATORS);
        text_add(text, "%s%.*s", space, length, at);
        at += length;
    }
}

const char *comparison_sign(fsm_comparison comparison)
{
    static const char *const signs[] = {"", "<", "<=", ">", ">=", "==", "~="};
    return signs[comparison];
}

void describe_constant(struct text *text, const fsm_machine *machine, const struct guard *guard)
{
    uint32_t constant = guard_constant(machine, guard);
    if (constant) {
        text_add(text, " (%s)", fsm_machine_constant(machine, constant).name);
    }
}

static void describe_comparison(struct text *text, const fsm_machine *machine,
                                const struct guard *guard)
{
    fsm_param_info param = fsm_machine_param(machine, guard->param + 1);
    if (param.type == FSM_PARAM_TRIGGER) {
        text_add(text, "%s is set", param.name);
    } else if (guard->comparison == FSM_IS_SET) {
        text_add(text, "%s == true", param.name);
    } else if (param.type == FSM_PARAM_BOOL) {
        text_add(text, "%s %s %s", param.name, comparison_sign(guard->comparison),
                 guard->operand != 0 ? "true" : "false");
    } else {
        text_add(text, "%s %s ", param.name, comparison_sign(guard->comparison));
        text_add_float(text, guard->operand);
    }
}

void describe_range(struct text *text, const fsm_machine *machine, const struct guard *range)
{
    FOR_EACH_OPERAND(end, range) {
        text_add(text, "%s", end == range + 1 ? "" : " to ");
        text_add_time(text, end->value);
        describe_constant(text, machine, end);
    }
}

void describe_guard(struct text *text, const fsm_machine *machine, const struct guard *guard)
{
    const struct guard *operand = guard + 1;
    switch (guard->op) {
    case GUARD_ALL:
    case GUARD_ANY:
        describe_list(text, machine, guard);
        break;
    case GUARD_NOT:
        if (operand->op == GUARD_ALL && operand->span == 1) {
            text_add(text, "never"); // "not always" would be read as "sometimes"
            break;
        }
        text_add(text, "not ");
        describe_operand(text, machine, operand,
                         is_list(operand) || operand->op == GUARD_HELD ||
                             operand->op == GUARD_PARAM || operand->op == GUARD_TWO_PARAMS);
        break;
    case GUARD_HELD:
        describe_operand(text, machine, operand, is_list(operand));
        text_add(text, " for ");
        text_add_time(text, guard->value);
        break;
    case GUARD_IN_STATE:
        text_add_time(text, guard->value);
        text_add(text, " in state");
        break;
    case GUARD_IN_STATE_RANGE:
        describe_range(text, machine, guard);
        text_add(text, " in state");
        break;
    case GUARD_CHANCE:
        text_add(text, "chance ");
        text_add_float(text, guard->operand);
        break;
    case GUARD_OUTCOME:
        text_add(text, guard->value == FSM_DONE ? "done" : "failed");
        break;
    case GUARD_TEST:
        text_add(text, "%s", machine->image.names + guard->value);
        break;
    case GUARD_SCRIPT:
        describe_text(text,
                      machine->image.names + machine->image.guards[guard - machine->guards].label);
        break;
    case GUARD_PARAM:
        describe_comparison(text, machine, guard);
        break;
    case GUARD_TWO_PARAMS:
        text_add(text, "%s %s %s", param_name(machine, guard->param),
                 comparison_sign(guard->comparison), param_name(machine, guard->other_param));
        break;
    }
    describe_constant(text, machine, guard);
}

void describe_reason(struct text *text, const fsm_machine *machine,
                     const struct transition *transition)
{
    const struct guard *guard = transition->guard;
    bool is_normal = transition->flags & TRANSITION_NORMAL;
    if (transition->cause == CAUSE_REQUEST) {
        text_add(text, transition->flags & TRANSITION_TRANSIT ? "transit" : "on request");
        return;
    }
    if (transition->event) {
        text_add(text, "on ");
        describe_text(text, transition->event);
        text_add(text, "%s", guard || is_normal ? " if " : "");
    }
    if (!guard) {
        text_add(text, "%s", is_normal ? "finished" : transition->event ? "" : "always");
        return;
    }
    // A guard that starts with the outcome says as much itself.
    const struct guard *first = guard->op == GUARD_ALL && guard->span > 1 ? guard + 1 : guard;
    bool prefixed = is_normal && first->op != GUARD_OUTCOME;
    text_add(text, "%s", prefixed ? "finished and " : "");
    describe_operand(text, machine, guard, prefixed && guard->op == GUARD_ANY);
}

void describe_targets(struct text *text, const fsm_machine *machine, const struct targets *targets)
{
    text_add(text, "%s", targets->state ? "" : "(stays)");
    FOR_EACH_TARGET(target, targets) {
        text_add(text, target == targets ? "%s" : " %s", state_name(machine, target->state));
    }
}

void describe_ends(struct text *text, const fsm_machine *machine,
                   const struct transition *transition)
{
    text_add(text, "%s -> ",
             transition_is_from_any(transition) ? "*" : state_name(machine, transition->source));
    describe_targets(text, machine, &transition->to);
}

size_t fsm_machine_reason(const fsm_machine *machine, fsm_transition_id transition, char *text,
                          size_t size)
{
    struct text reason = text_begin(text, size);
    if (transition.index - 1 < fsm_machine_transition_count(machine)) {
        describe_reason(&reason, machine, machine->declared[transition.index]);
    }
    return reason.length;
}
