// Why a transition did not fire, with the values behind it.
#include "fsm/exec/dice.h"
#include "fsm/exec/request_queue.h"
#include "fsm/exec/step.h"

#include <locale.h>
#include <string.h>

#ifdef LC_ALL_MASK // Where a thread can have a locale of its own, a condition explains itself in
                   // C's.
#include "base/c_locale.h"
#endif

#define MAX_OWN_WORDS 160 // from a condition's `explain`

const char *fsm_verdict_name(fsm_verdict verdict)
{
    static const char *const names[] = {"chosen",   "false",         "outranked", "unfinished",
                                        "cleaning", "target_active", "closed",    "no_event"};
    return NAME_OF(names, verdict);
}

/// Adds "1.2 of 3 s".
static void add_progress(struct text *text, fsm_time done, fsm_time needed)
{
    char seconds[32];
    struct text number = text_begin(seconds, sizeof seconds);
    text_add_time(&number, done);
    text_add(text, "%.*s of ", (int)(number.length - strlen(" s")), seconds);
    text_add_time(text, needed);
}

/// To three digits, or to a whole number; but as it is if it would then seem to reach `threshold`.
static float rounded_beside(float value, float threshold)
{
    float size = value < 0 ? -value : value;
    if (!(size >= 0.1F && size < 1e6F)) {
        return value;
    }
    float scale = size >= 100 ? 1.0F : size >= 10 ? 10.0F : size >= 1 ? 100.0F : 1000.0F;
    float rounded = (float)(int32_t)(value * scale + (value < 0 ? -0.5F : 0.5F)) / scale;
    bool is_on_same_side = (rounded < threshold) == (value < threshold) &&
                           (rounded > threshold) == (value > threshold);
    return is_on_same_side ? rounded : value;
}

static float threshold_of(const fsm_tick *tick, const struct guard *guard)
{
    return guard->op == GUARD_TWO_PARAMS ? exec_params(tick->exec)[guard->other_param]
                                         : guard->operand;
}

static void explain_param(struct text *text, const fsm_tick *tick, const struct guard *guard,
                          bool wanted)
{
    fsm_param_info param = fsm_machine_param(tick->exec->machine, guard->param + 1);
    float value = exec_params(tick->exec)[guard->param];
    bool has_other = guard->op == GUARD_TWO_PARAMS;
    if (param.type == FSM_PARAM_FLOAT || has_other) {
        text_add(text, "%s ", param.name);
        text_add_float(text, rounded_beside(value, threshold_of(tick, guard)));
        text_add(text, ", needs %s%s ", wanted ? "" : "not ", comparison_sign(guard->comparison));
        if (has_other) {
            text_add(text, "%s ", param_name(tick->exec->machine, guard->other_param));
        }
        text_add_float(text, threshold_of(tick, guard));
        describe_constant(text, tick->exec->machine, guard);
    } else if (param.type == FSM_PARAM_BOOL) {
        text_add(text, "%s is %s", param.name, value != 0 ? "true" : "false");
    } else {
        text_add(text, "%s is %s", param.name, wanted ? "not set" : "set");
    }
}

static void ask_own_words(const fsm_tick *tick, const struct guard *guard,
                          char words[MAX_OWN_WORDS])
{
    *words = '\0';
    if (guard->explain) {
        trace_condition(tick->exec, guard);
#ifdef LC_ALL_MASK
        locale_t callers = c_locale_enter();
        guard->explain(tick, guard->user, words, MAX_OWN_WORDS);
        c_locale_leave(callers);
#else
        guard->explain(tick, guard->user, words, MAX_OWN_WORDS);
#endif
        trace_condition(tick->exec, NULL);
    }
    words[MAX_OWN_WORDS - 1] = '\0';
}

static void explain_condition(struct text *text, const fsm_tick *tick, const struct guard *guard,
                              bool wanted)
{
    char words[MAX_OWN_WORDS] = "";
    text_add(text, "%s", wanted ? "not " : "");
    describe_guard(text, tick->exec->machine, guard);
    ask_own_words(tick, guard, words);
    text_add(text, "%s%s", *words ? ": " : "", words);
}

/// A script is not asked again, since it may raise an error.
static bool has_script(const struct guard *guard)
{
    for (uint32_t i = 0; i < guard->span; i++) {
        if (guard[i].op == GUARD_SCRIPT) {
            return true;
        }
    }
    return false;
}

static bool is_to_blame(const fsm_tick *tick, const struct guard *guard, bool wanted)
{
    return has_script(guard) || guard_holds(tick, guard) != wanted;
}

static bool is_counting(const fsm_tick *tick, const struct guard *guard)
{
    return guard->op == GUARD_HELD && exec_timers(tick->exec)[guard->timer] != NOT_HOLDING;
}

static const struct state *subject_of(const fsm_tick *tick)
{
    return &tick->exec->machine->states[tick->state.index];
}

/// To a whole millisecond.
static fsm_time rounded_up(fsm_time time)
{
    return (time + 999) / 1000 * 1000;
}

/// Adds each part that keeps a guard from giving `wanted`.
static void blame(struct text *text, const fsm_tick *tick, const struct guard *guard, bool wanted)
{
    const char *joint = "";
    if (is_counting(tick, guard)) {
        text_add(text, "held ");
        add_progress(text, tick->now - exec_timers(tick->exec)[guard->timer], guard->value);
        describe_constant(text, tick->exec->machine, guard);
    } else if (guard->op == GUARD_HELD || guard->op == GUARD_NOT) {
        blame(text, tick, guard + 1, guard->op == GUARD_HELD || !wanted);
    } else if (guard->op == GUARD_IN_STATE) {
        add_progress(text, tick->in_state, guard->value);
        text_add(text, " in state");
        describe_constant(text, tick->exec->machine, guard);
    } else if (guard->op == GUARD_IN_STATE_RANGE) {
        add_progress(text, tick->in_state,
                     rounded_up(drawn_time(tick->exec, guard, subject_of(tick))));
        text_add(text, " in state, drawn from ");
        describe_range(text, tick->exec->machine, guard);
    } else if (guard->op == GUARD_CHANCE) {
        text_add(text, "%s the ", wanted ? "lost" : "won");
        describe_guard(text, tick->exec->machine, guard);
    } else if (guard->op == GUARD_PARAM || guard->op == GUARD_TWO_PARAMS) {
        explain_param(text, tick, guard, wanted);
    } else if (guard->span == 1) {
        explain_condition(text, tick, guard, wanted);
    } else {
        FOR_EACH_OPERAND(operand, guard) {
            if (is_to_blame(tick, operand, wanted)) {
                text_add(text, "%s", joint);
                blame(text, tick, operand, wanted);
                joint = "; ";
            }
        }
    }
}

static void credit_param(struct text *text, const fsm_tick *tick, const struct guard *guard,
                         bool given)
{
    fsm_param_info param = fsm_machine_param(tick->exec->machine, guard->param + 1);
    if (param.type != FSM_PARAM_FLOAT && guard->op != GUARD_TWO_PARAMS) {
        explain_param(text, tick, guard, !given);
        return;
    }
    float threshold = threshold_of(tick, guard);
    text_add(text, "%s ", param.name);
    text_add_float(text, rounded_beside(exec_params(tick->exec)[guard->param], threshold));
    if (guard->op == GUARD_TWO_PARAMS) {
        text_add(text, ", %s ", param_name(tick->exec->machine, guard->other_param));
        text_add_float(text, threshold);
    }
}

/// Adds the values of each part by which a guard gives `given`.
static void credit(struct text *text, const fsm_tick *tick, const struct guard *guard, bool given)
{
    const char *joint = text->length ? "; " : "";
    if (guard->op == GUARD_PARAM || guard->op == GUARD_TWO_PARAMS) {
        text_add(text, "%s", joint);
        credit_param(text, tick, guard, given);
    } else if (guard->op == GUARD_TEST) {
        char words[MAX_OWN_WORDS] = "";
        ask_own_words(tick, guard, words);
        text_add(text, "%s%s", *words ? joint : "", words);
    } else if (guard->op == GUARD_IN_STATE_RANGE) {
        text_add(text, "%sdrew ", joint);
        text_add_time(text, rounded_up(drawn_time(tick->exec, guard, subject_of(tick))));
    } else {
        bool needed = guard->op == GUARD_NOT ? !given : given;
        FOR_EACH_OPERAND(operand, guard) {
            if (guard_holds(tick, operand) == needed) {
                credit(text, tick, operand, needed);
            }
        }
    }
}

static const struct guard *guard_of(const fsm_trace *candidate)
{
    return candidate->exec->machine->declared[candidate->transition.index]->guard;
}

static fsm_tick tick_of(const fsm_trace *candidate)
{
    fsm_exec *exec = (fsm_exec *)candidate->exec; // conditions only read
    return (fsm_tick){
        .context = exec->context,
        .exec = exec,
        .state = candidate->state,
        .now = exec->now,
        .elapsed = candidate->elapsed,
        .in_state = fsm_exec_time_in_state(exec, candidate->state),
        .event = exec_inbox(exec) ? exec_inbox(exec)->event : NULL,
    };
}

static void explain_guard(struct text *text, const fsm_trace *candidate)
{
    const struct guard *guard = guard_of(candidate);
    fsm_tick tick = tick_of(candidate);
    bool is_bare = is_counting(&tick, guard);
    text_add(text, "%s", is_bare ? "" : "false (");
    blame(text, &tick, guard, true);
    text_add(text, "%s", is_bare ? "" : ")");
}

void explain_verdict(struct text *text, const fsm_trace *candidate)
{
    static const char *const verdicts[] = {
        [FSM_VERDICT_CHOSEN] = "chosen",
        [FSM_VERDICT_OUTRANKED] = "outranked by ",
        [FSM_VERDICT_UNFINISHED] = "waits for the state to finish",
        [FSM_VERDICT_CLEANING] = "waits for the state to clean up",
        [FSM_VERDICT_TARGET_ACTIVE] = "the target is active",
        [FSM_VERDICT_CLOSED] = "a state around it has finished",
        [FSM_VERDICT_NO_EVENT] = "waits for its event",
    };
    const fsm_machine *machine = candidate->exec->machine;
    if (candidate->verdict == FSM_VERDICT_FALSE) {
        explain_guard(text, candidate);
        return;
    }
    text_add(text, "%s", NAME_OF(verdicts, candidate->verdict));
    if (candidate->rival.index) {
        describe_ends(text, machine, machine->declared[candidate->rival.index]);
    }
}

size_t fsm_trace_explain(const fsm_trace *candidate, char *text, size_t size)
{
    struct text words = text_begin(text, size);
    if (candidate->kind == FSM_TRACE_CANDIDATE) {
        explain_verdict(&words, candidate);
    }
    return words.length;
}

size_t fsm_trace_explain_holding(const fsm_trace *candidate, char *text, size_t size)
{
    struct text words = text_begin(text, size);
    const struct guard *guard = candidate->kind == FSM_TRACE_CANDIDATE ? guard_of(candidate) : NULL;
    if (guard && !has_script(guard)) {
        fsm_tick tick = tick_of(candidate);
        if (guard_holds(&tick, guard)) {
            credit(&words, &tick, guard, true);
        }
    }
    return words.length;
}

fsm_status fsm_exec_explain(fsm_exec *exec, const fsm_observer *observer)
{
    if (exec_is_busy(exec) || exec->stage != EXEC_RUNNING) {
        return exec_is_busy(exec) ? FSM_ERROR_BUSY : FSM_OK;
    }
    // The choice is made for this observer alone, and then taken back.
    struct heap heap = exec->machine->heap;
    struct move *moves = heap_take(&heap, exec->machine->move_capacity + 1, sizeof *moves);
    if (!moves) {
        return FSM_ERROR_MEMORY;
    }
    fsm_exec before = *exec;
    fsm_observer alone = {observer->notice, observer->user, FSM_TRACE_CANDIDATE};
    struct step step;
    step_begin(&step, exec);
    memcpy(moves, moves_of(&step), before.move_count * sizeof *moves);
    exec->observers = &alone;
    exec->traced = FSM_TRACE_CANDIDATE;
    exec_unsettle(exec);
    poll_transitions(&step);
    memcpy(moves_of(&step), moves, before.move_count * sizeof *moves);
    *exec = before;
    heap_free(&heap, moves);
    return FSM_OK;
}
