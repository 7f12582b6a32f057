// Telling how requests stand, and which parts of the body a hop changes.
#include "fsm/exec/desk.h"

#include <string.h>

const char *fsm_request_type_name(fsm_request_type type)
{
    static const char *const names[] = {"switch", "job", "action", "state"};
    return NAME_OF(names, type);
}

fsm_request_report report_of(const fsm_exec *exec, uint32_t request, unsigned type,
                             fsm_standing standing)
{
    return (fsm_request_report){
        .request = {request_at(exec, request)->id},
        .type = (fsm_request_type)type,
        .is_exit = request_at(exec, request)->goal,
        .standing = standing,
    };
}

fsm_request_report report_mover(const fsm_exec *exec)
{
    const struct desk *desk = exec_desk(exec);
    return report_of(exec, desk->mover, desk->mover_type, FSM_REQUEST_UNDER_WAY);
}

static fsm_request_report against(const fsm_exec *exec, struct claim claim, fsm_standing standing,
                                  uint32_t rival)
{
    fsm_request_report report = report_of(exec, claim.request, claim.type, standing);
    report.rival.index = request_at(exec, rival)->id;
    return report;
}

void trace_claim(const fsm_exec *exec, struct claim claim, fsm_standing standing, uint32_t rival)
{
    TRACE(exec, FSM_TRACE_REQUEST, .request = against(exec, claim, standing, rival));
}

static uint32_t after_transits(const struct routing *routing, uint32_t at)
{
    for (uint32_t left = routing->state_count; left && routing->stops[at].transit; left--) {
        at = routing->stops[at].transit->to.state->id;
    }
    return at;
}

static bool can_stay(const struct routing *routing, const struct request *request, uint32_t subset,
                     uint32_t at)
{
    for (const uint16_t *hops = hops_for(routing, request, subset); hops[at] != HOP_ARRIVED;) {
        at = hops[at];
    }
    return request_is_met_in(request, after_transits(routing, at));
}

/// Where the route and the transits after it end, which is where a waiting request will start from.
static uint32_t next_rest(const fsm_exec *exec, const struct state *state)
{
    const struct routing *routing = exec->machine->routing;
    const struct desk *desk = exec_desk(exec);
    uint32_t at = desk->next < desk->end ? desk->route[desk->end - 1] : state->id;
    for (const struct move *move = exec_moves(exec);
         desk->next == desk->end && move < exec_moves(exec) + exec->move_count; move++) {
        const struct transition *hop = move->transition;
        at = hop->cause == CAUSE_REQUEST ? hop->to.state->id : at;
    }
    return after_transits(routing, at);
}

static fsm_request_report judge(const fsm_exec *exec, struct claim claim)
{
    const struct routing *routing = exec->machine->routing;
    const struct desk *desk = exec_desk(exec);
    const struct request *request = request_at(exec, claim.request);
    const struct state *state = desk_state(exec);
    if (claim.flags & CLAIM_ARRIVED) {
        return against(exec, claim, FSM_REQUEST_ARRIVED, 0);
    }
    if (claim.flags & CLAIM_SPENT && desk->errand == claim.request) {
        return against(exec, claim, FSM_REQUEST_UNDER_WAY, 0);
    }
    if (!state) {
        return against(exec, claim,
                       exec->stage == EXEC_NEW ? FSM_REQUEST_QUEUED : FSM_REQUEST_NO_ROUTE, 0);
    }
    uint32_t from = next_rest(exec, state);
    if (hops_for(routing, request, desk->subset)[from] == HOP_NONE) {
        bool is_barred = hops_for(routing, request, 0)[from] != HOP_NONE;
        return against(exec, claim, is_barred ? FSM_REQUEST_BARRED : FSM_REQUEST_NO_ROUTE, 0);
    }
    const struct claim *holder = find_holder_against(exec, request, from);
    bool yields = desk->errand && desk->errand != claim.request &&
                  request_at(exec, desk->errand)->priority >= request->priority;
    uint32_t rival = holder ? holder->request : yields ? desk->errand : 0;
    bool is_passing = (claim.type == FSM_JOB || claim.type == FSM_STATE) &&
                      !can_stay(routing, request, desk->subset, from);
    return against(exec, claim,
                   rival        ? FSM_REQUEST_OUTRANKED
                   : is_passing ? FSM_REQUEST_PASSING
                                : FSM_REQUEST_QUEUED,
                   rival);
}

bool fsm_exec_request_report(const fsm_exec *exec, uint32_t n, fsm_request_report *report)
{
    bool exists = exec->machine->layout.desk && n < exec_desk(exec)->count;
    if (exists) {
        *report = judge(exec, exec_claims(exec)[n]);
    }
    return exists;
}

void trace_waiting(const fsm_exec *exec)
{
    fsm_request_report report;
    for (uint32_t n = 0; fsm_exec_request_report(exec, n, &report); n++) {
        if (report.standing >= FSM_REQUEST_QUEUED) {
            TRACE(exec, FSM_TRACE_WAITING, .request = report);
        }
    }
}

void describe_report(struct text *text, const fsm_exec *exec, const fsm_request_report *report)
{
    static const char *const standings[] = {
        [FSM_REQUEST_UNDER_WAY] = "under way",
        [FSM_REQUEST_ARRIVED] = "arrived",
        [FSM_REQUEST_QUEUED] = "waits its turn",
        [FSM_REQUEST_OUTRANKED] = "outranked by ",
        [FSM_REQUEST_NO_ROUTE] = "no route",
        [FSM_REQUEST_BARRED] = "barred by subset ",
        [FSM_REQUEST_PASSING] = "cannot hold its state, which a transit leaves",
        [FSM_REQUEST_MET] = "met",
        [FSM_REQUEST_EXPIRED] = "expired",
        [FSM_REQUEST_DISPLACED] = "displaced by ",
        [FSM_REQUEST_CANCELLED] = "cancelled",
    };
    const fsm_machine *machine = exec->machine;
    fsm_request_info request = fsm_machine_request(machine, report->request);
    if (report->is_exit && request.exit) {
        text_add(text, "exit of %s to %s", request.name, request.exit);
    } else {
        text_add(text, "%s %s", fsm_request_type_name(report->type), request.name);
    }
    text_add(text, ": %s%s", NAME_OF(standings, report->standing),
             report->standing == FSM_REQUEST_BARRED
                 ? fsm_machine_subset(machine, fsm_exec_subset(exec)).name
                 : fsm_machine_request(machine, report->rival).name);
}

size_t fsm_request_describe(const fsm_exec *exec, const fsm_request_report *report, char *text,
                            size_t size)
{
    struct text line = text_begin(text, size);
    describe_report(&line, exec, report);
    return line.length;
}

// Parts

/// `other` is the state on the other side of the change, or NULL.
static void trace_parts(const fsm_exec *exec, fsm_trace_kind kind, const struct state *state,
                        const struct state *other)
{
    const fsm_machine *machine = exec->machine;
    for (uint32_t part = 0; part < machine->routing->part_count; part++) {
        if (!other ||
            strcmp(part_name(machine, state->id, part), part_name(machine, other->id, part)) != 0) {
            TRACE(exec, kind, .state = {state->id}, .part = part);
        }
    }
}

static bool has_parts(const struct step *step, const struct state *state)
{
    const struct routing *routing = step->exec->machine->routing;
    return routing && state && routing_has_stop(routing, state);
}

void trace_parts_left(struct step *step, const struct state *state)
{
    const struct state *next = NULL;
    if (!has_parts(step, state)) {
        return;
    }
    for (uint32_t i = 0; !step->hasty && i < step->exec->move_count; i++) {
        const struct state *to = step->moves[i].transition->to.state;
        next = step->moves[i].domain == state->parent && has_parts(step, to) ? to : next;
    }
    step->parted_from = next ? state : NULL;
    trace_parts(step->exec, FSM_TRACE_PART_EXIT, state, next);
}

void trace_parts_entered(struct step *step, const struct state *state)
{
    if (has_parts(step, state)) {
        trace_parts(step->exec, FSM_TRACE_PART_ENTER, state, step->parted_from);
        step->parted_from = NULL;
    }
}
