#include "bot/recording/mind.h"

#include <botwright/fsm/params.h>

static void note_candidate(struct sheet *sheet, const fsm_trace *trace)
{
    char words[FSM_MESSAGE_SIZE];
    fsm_trace_explain(trace, words, sizeof words);
    sheet_open(sheet, '[');
    sheet_int(sheet, trace->transition.index);
    sheet_text(sheet, fsm_verdict_name(trace->verdict));
    sheet_text(sheet, words);
    sheet_close(sheet, ']');
}

static void note_transition(struct sheet *sheet, const fsm_trace *trace)
{
    char reason[FSM_MESSAGE_SIZE];
    if (trace->request.request.index) {
        fsm_request_describe(trace->exec, &trace->request, reason, sizeof reason);
    } else {
        fsm_machine_reason(fsm_exec_machine(trace->exec), trace->transition, reason, sizeof reason);
    }
    sheet_open(sheet, '{');
    sheet_key(sheet, "transition");
    sheet_int(sheet, trace->transition.index);
    sheet_key(sheet, "from");
    sheet_int(sheet, trace->state.index);
    sheet_key(sheet, "to");
    sheet_int(sheet, trace->target.index);
    sheet_key(sheet, "reason");
    sheet_text(sheet, reason);
    sheet_close(sheet, '}');
}

static void notice(const fsm_trace *trace, void *user)
{
    struct mind *mind = user;
    if (trace->kind == FSM_TRACE_CANDIDATE) {
        note_candidate(&mind->candidates, trace);
    } else if (trace->kind == FSM_TRACE_TRANSITION) {
        note_transition(&mind->fired, trace);
    } else {
        mind->candidates.size = mind->fired.size = 0; // Their numbers were another machine's.
    }
}

void mind_watch(struct mind *mind, fsm_exec *exec)
{
    mind->observer =
        (fsm_observer){notice, mind, FSM_TRACE_CANDIDATE | FSM_TRACE_TRANSITION | FSM_TRACE_RELOAD};
    fsm_exec_add_observer(exec, &mind->observer);
}

void mind_free(struct mind *mind)
{
    sheet_free(&mind->candidates);
    sheet_free(&mind->fired);
    sheet_free(&mind->states);
    sheet_free(&mind->values);
    sheet_free(&mind->why);
    sheet_free(&mind->requests);
}

static size_t write_states(struct sheet *line, const fsm_exec *exec)
{
    size_t mark = sheet_key(line, "states");
    sheet_open(line, '[');
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(exec, state)).index;) {
        sheet_open(line, '[');
        sheet_int(line, state.index);
        sheet_text(line, fsm_phase_name(fsm_exec_phase(exec, state)));
        sheet_close(line, ']');
    }
    sheet_close(line, ']');
    return mark;
}

static size_t write_values(struct sheet *line, const fsm_exec *exec)
{
    const fsm_machine *machine = fsm_exec_machine(exec);
    size_t mark = sheet_key(line, "values");
    sheet_open(line, '[');
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        if (fsm_machine_param(machine, id).type == FSM_PARAM_FLOAT) {
            sheet_float(line, fsm_exec_float(exec, (fsm_float_id){id}));
        } else {
            sheet_int(line, fsm_exec_bool(exec, (fsm_bool_id){id}));
        }
    }
    sheet_close(line, ']');
    return mark;
}

static size_t write_requests(struct sheet *line, const fsm_exec *exec)
{
    size_t mark = sheet_key(line, "requests");
    sheet_open(line, '[');
    fsm_request_report report;
    for (uint32_t n = 0; fsm_exec_request_report(exec, n, &report); n++) {
        char words[FSM_MESSAGE_SIZE];
        fsm_request_describe(exec, &report, words, sizeof words);
        sheet_text(line, words);
    }
    sheet_close(line, ']');
    return mark;
}

void mind_write(struct mind *mind, const fsm_exec *exec, bool is_key, struct sheet *line)
{
    if (is_key) {
        mind->states.size = mind->values.size = mind->why.size = mind->requests.size = 0;
    }
    sheet_drop_if_same(line, write_states(line, exec), &mind->states);
    sheet_drop_if_same(line, write_values(line, exec), &mind->values);
    sheet_drop_if_same(line, sheet_move_list(line, "why", &mind->candidates), &mind->why);
    sheet_drop_if_same(line, write_requests(line, exec), &mind->requests);
    sheet_drop_if_empty(line, sheet_move_list(line, "fired", &mind->fired));
}
