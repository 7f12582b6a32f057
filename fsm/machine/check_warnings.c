// Warnings about a machine that runs but is unlikely to do what was meant. Where it cannot be sure,
// each of these keeps quiet.
#include "fsm/machine/request_routing.h"

#include <string.h>

// Comparing every pair would take minutes on a generated machine.
#define MAX_RIVALS 64
#define MAX_COMPARED_NODES 64

enum {
    REACHED = 1 << 0,
    STARTED = 1 << 1, ///< Entered in its own right, so that its initial states are too.
};

/// A search for the states that can become active. Each is queued at most once for each mark.
struct search {
    const struct routing *routing;
    uint8_t *marks;
    struct visit {
        const struct state *state;
        uint8_t mark;
    } * queue;
    size_t count;
};

static void visit(struct search *search, const struct state *state, uint8_t mark)
{
    if (state && !(search->marks[state->id] & mark)) {
        search->marks[state->id] |= mark;
        search->queue[search->count++] = (struct visit){state, mark};
    }
}

static void start_all(struct search *search, const struct targets *targets)
{
    FOR_EACH_TARGET(target, targets) {
        visit(search, target->state, STARTED);
    }
}

static void spread(struct search *search, struct visit from)
{
    const struct state *state = from.state;
    if (from.mark == STARTED) {
        bool falls_back = kind_is_history(state->kind) && !state->initial.state;
        visit(search, state, REACHED);
        visit(search, falls_back ? state->parent : NULL, STARTED);
        start_all(search, &state->initial);
        return;
    }
    visit(search, state->parent, REACHED);
    for (uint32_t i = 0; i < state->transition_count; i++) {
        start_all(search, &state->transitions[i].to);
    }
    for (uint32_t i = 1; search->routing && i <= search->routing->request_count; i++) {
        const uint16_t *partners = search->routing->requests[i].partners;
        if (partners && partners[state->id]) {
            visit(search, search->routing->jumps[partners[state->id]].to.state, STARTED);
        }
    }
    FOR_EACH_CHILD(child, state) {
        if (state->kind == FSM_STATE_PARALLEL && !kind_is_history(child->kind)) {
            visit(search, child, STARTED);
        }
    }
}

static void check_reach(const struct checker *checker, struct heap *heap)
{
    const struct state *top = checker->machine->states;
    size_t count = (size_t)(top->end - top);
    struct search search = {
        .routing = checker->machine->routing,
        .marks = heap_take(heap, count, sizeof *search.marks),
        .queue = heap_take(heap, 2 * count, sizeof *search.queue),
    };
    if (search.marks && search.queue) {
        visit(&search, top, STARTED);
        while (search.count) {
            spread(&search, search.queue[--search.count]);
        }
        for (const struct state *state = top + 1; state < top->end; state++) {
            if (!search.marks[state->id] && search.marks[state->parent->id]) {
                fault_state(checker, state, FSM_WARNING_UNREACHABLE,
                            "is unreachable: nothing leads to it from the initial state");
            }
        }
    }
    heap_free(heap, search.marks);
    heap_free(heap, search.queue);
}

static bool can_finish(const struct state *state)
{
    if (state->behaviour.run || !state->is_bound) {
        return true;
    }
    bool all_regions_can = state->kind == FSM_STATE_PARALLEL && !state_is_leaf(state);
    FOR_EACH_CHILD(child, state) {
        if (child->kind == FSM_STATE_FINAL) {
            return true;
        }
        all_regions_can = all_regions_can && (kind_is_history(child->kind) || can_finish(child));
    }
    return all_regions_can;
}

static bool needs_outcome(const struct guard *guard)
{
    if (guard && (guard->op == GUARD_ALL || guard->op == GUARD_HELD)) {
        FOR_EACH_OPERAND(operand, guard) {
            if (needs_outcome(operand)) {
                return true;
            }
        }
    }
    return guard && guard->op == GUARD_OUTCOME;
}

static void check_finishing(const struct checker *checker, const struct state *state)
{
    if (state->kind == FSM_STATE_FINAL && state->behaviour.run) {
        fault_state(checker, state, FSM_WARNING_UNUSED,
                    "is final and finishes at once, so its run hook is never called");
    }
    if (!state->parent || can_finish(state)) {
        return;
    }
    const char *lack = state_is_leaf(state)                ? "it has no run hook"
                       : state->kind == FSM_STATE_PARALLEL ? "one of its regions cannot"
                                                           : "it has no final child";
    for (uint32_t i = 0; i < state->transition_count; i++) {
        const struct transition *transition = &state->transitions[i];
        bool is_normal = transition->flags & TRANSITION_NORMAL;
        if (is_normal || needs_outcome(transition->guard)) {
            fault_transition(checker, transition, FSM_WARNING_NEVER_FINISHES,
                             "%s, but \"%s\" cannot finish: %s",
                             is_normal ? "is a normal one" : "needs an outcome",
                             state_name(checker->machine, state), lack);
        }
    }
}

static bool same_guard(const struct guard *a, const struct guard *b)
{
    for (uint32_t i = 0; i < a->span; i++) {
        if (a[i].op != b[i].op || a[i].span != b[i].span || a[i].value != b[i].value ||
            a[i].comparison != b[i].comparison || a[i].operand != b[i].operand ||
            a[i].test != b[i].test || a[i].user != b[i].user) {
            return false;
        }
    }
    return true;
}

static bool is_upper_bound(fsm_comparison comparison)
{
    return comparison == FSM_LESS || comparison == FSM_LESS_OR_EQUAL;
}

/// Whether two comparisons bound a parameter from the same side, and `given` the more tightly.
static bool is_tighter(const struct guard *given, const struct guard *result)
{
    bool is_order = given->comparison != FSM_IS_SET && given->comparison < FSM_EQUAL &&
                    result->comparison != FSM_IS_SET && result->comparison < FSM_EQUAL;
    bool upper = is_upper_bound(given->comparison);
    return is_order && given->param == result->param &&
           upper == is_upper_bound(result->comparison) &&
           (upper ? given->operand < result->operand : given->operand > result->operand);
}

/// Whether `result` is sure to hold whenever `given` does.
static bool implies(const struct guard *given, const struct guard *result)
{
    bool all = true;
    bool any = same_guard(given, result);
    if (result->op == GUARD_ALL || result->op == GUARD_ANY) {
        FOR_EACH_OPERAND(operand, result) {
            bool follows = implies(given, operand);
            all &= follows;
            any |= follows;
        }
        return result->op == GUARD_ALL ? all : any || same_guard(given, result);
    }
    if (given->op == GUARD_ALL || given->op == GUARD_HELD) {
        FOR_EACH_OPERAND(operand, given) {
            any = any || implies(operand, result);
        }
    }
    if (given->op == GUARD_PARAM && result->op == GUARD_PARAM) {
        return any || is_tighter(given, result);
    }
    if (given->op == GUARD_IN_STATE && result->op == GUARD_IN_STATE) {
        return given->value >= result->value;
    }
    return any;
}

/// Whether a guard's answer can depend on which transition it belongs to.
static bool is_personal(const struct guard *guard, bool same_source)
{
    for (uint32_t i = 0; i < guard->span; i++) {
        bool of_source = guard[i].op == GUARD_IN_STATE || guard[i].op == GUARD_OUTCOME;
        if (guard[i].op == GUARD_HELD || guard[i].op == GUARD_SCRIPT ||
            guard_op_is_random(guard[i].op) || (of_source && !same_source)) {
            return true;
        }
    }
    return false;
}

/// Whether `rival` may be skipped, for having an active target, while `source` is active.
static bool may_be_skipped(const fsm_machine *machine, const struct transition *rival,
                           const struct state *source)
{
    if (!transition_is_from_any(rival) || rival->flags & TRANSITION_REENTER || !rival->to.state) {
        return false;
    }
    const struct state *target = state_entered_for(rival->to.state);
    return machine->has_parallel || target == source || state_contains(target, source) ||
           state_contains(source, target);
}

/// Whether whatever makes `victim` be tried does `rival` too.
static bool is_tried_with(const struct transition *rival, const struct transition *victim)
{
    return rival->cause == victim->cause && rival->cause != CAUSE_REQUEST &&
           (!rival->event || !strcmp(rival->event, "*") || rival->event == victim->event);
}

static bool shadows(const fsm_machine *machine, const struct transition *rival,
                    const struct transition *victim)
{
    bool same_source = rival->source == victim->source;
    bool is_as_eager =
        !(rival->flags & TRANSITION_NORMAL) || (same_source && victim->flags & TRANSITION_NORMAL);
    if (!is_as_eager || !is_tried_with(rival, victim) ||
        may_be_skipped(machine, rival, victim->source)) {
        return false;
    }
    return !rival->guard ||
           (victim->guard && victim->guard->span + rival->guard->span <= MAX_COMPARED_NODES &&
            !is_personal(rival->guard, same_source) && implies(victim->guard, rival->guard));
}

static const struct transition *find_shadow(const fsm_machine *machine,
                                            const struct transition *victim)
{
    unsigned tried = 0;
    for (const struct state *state = victim->source; state; state = state->parent) {
        const struct transition *rival = state->transitions;
        const struct transition *end = rival + state->transition_count;
        for (; rival < end && transition_outranks(rival, victim) && tried++ < MAX_RIVALS; rival++) {
            if (shadows(machine, rival, victim)) {
                return rival;
            }
        }
    }
    return NULL;
}

static void check_rank(const struct checker *checker, const struct transition *transition)
{
    const struct transition *rival = find_shadow(checker->machine, transition);
    if (rival) {
        char words[3 * FSM_MAX_NAME];
        struct text text = text_begin(words, sizeof words);
        describe_ends(&text, checker->machine, rival);
        text_add(&text, " (");
        describe_reason(&text, checker->machine, rival);
        fault_transition(checker, transition, FSM_WARNING_SHADOWED,
                         "can never win: whenever it could fire, %s) outranks it", words);
    }
}

/// A time of a few microseconds is most likely a number of seconds or milliseconds, written bare.
static void check_times(const struct checker *checker, const struct transition *transition)
{
    const struct guard *guard = transition->guard;
    for (uint32_t i = 0; guard && i < guard->span; i++) {
        bool may_be_none = i > 0 && guard[i - 1].op == GUARD_IN_STATE_RANGE && !guard[i].value;
        if ((guard[i].op == GUARD_HELD || guard[i].op == GUARD_IN_STATE) && !may_be_none &&
            guard[i].value < FSM_MS(1) && !guard_constant(checker->machine, &guard[i])) {
            fault_transition(checker, transition, FSM_WARNING_SHORT_TIME,
                             "waits for only %d microseconds; in C, write times with FSM_SECONDS()",
                             (int)guard[i].value);
        }
    }
}

static void check_constants_in_use(const struct checker *checker)
{
    const struct image *image = &checker->machine->image;
    bool is_used[FSM_MAX_CONSTANTS + 1] = {0};
    for (uint32_t i = 0; i < image->header->guard_count; i++) {
        is_used[image->guards[i].constant] = true;
    }
    for (uint32_t i = 0; i < image->header->extra_count; i++) {
        is_used[constant_of_extra(checker->machine, &image->extras[i])] = true;
    }
    for (uint32_t i = 0; i < image->constant_count; i++) {
        is_used[image->constants[i].of] = true;
    }
    for (uint32_t index = 1; index <= image->constant_count; index++) {
        if (!is_used[index]) {
            fault_at(checker, SUBJECT_CONSTANT, index, FSM_WARNING_UNUSED,
                     "constant \"%s\" is never used",
                     image->names + image->constants[index - 1].name);
        }
    }
}

void check_for_warnings(const struct checker *checker, struct heap *heap)
{
    const fsm_machine *machine = checker->machine;
    check_reach(checker, heap);
    check_constants_in_use(checker);
    for (const struct state *state = machine->states; state < machine->states->end; state++) {
        check_finishing(checker, state);
    }
    for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
        check_rank(checker, machine->declared[id]);
        check_times(checker, machine->declared[id]);
    }
}
