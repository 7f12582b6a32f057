// The life of requests: being made, repeated, cancelled and running out.
#include "fsm/exec/request_queue.h"

#include <string.h>

void request_queue_mark_changed(fsm_exec *exec)
{
    exec_request_queue(exec)->settled = false;
    exec->chores |= CHORE_NEWS | CHORE_WALK;
}

struct queued_request *request_queue_find(const fsm_exec *exec, uint32_t request)
{
    struct queued_request *queue_items = exec_requests(exec);
    for (uint32_t i = 0; i < exec_request_queue(exec)->count; i++) {
        if (queue_items[i].request == request) {
            return &queue_items[i];
        }
    }
    return NULL;
}

bool request_queue_add(fsm_exec *exec, struct queued_request queued)
{
    struct request_queue *queue = exec_request_queue(exec);
    struct queued_request *queue_items = exec_requests(exec);
    if (queue->count == exec_capacity(exec)) {
        return false;
    }
    int32_t priority = request_at(exec, queued.request)->priority;
    uint32_t place = queue->count++;
    for (; place && request_at(exec, queue_items[place - 1].request)->priority < priority;
         place--) {
        queue_items[place] = queue_items[place - 1];
    }
    queue_items[place] = queued;
    request_queue_mark_changed(exec);
    return true;
}

const struct state *request_queue_state(const fsm_exec *exec)
{
    const struct state *region = exec->machine->routing->region;
    const struct slot *slot = &exec->slots[region->slot + 1];
    const struct state *state = &exec->machine->states[slot->state];
    return slot_is_active(slot) && state->parent == region ? state : NULL;
}

/// A job that never got anywhere has nothing to come out of.
static bool has_begun(const fsm_exec *exec, struct queued_request job)
{
    const struct state *state = request_queue_state(exec);
    return exec_request_queue(exec)->errand == job.request ||
           (state && request_is_met_in(request_at(exec, job.request), state->id));
}

void request_queue_end(fsm_exec *exec, uint32_t place, fsm_standing why, uint32_t rival)
{
    struct request_queue *queue = exec_request_queue(exec);
    struct queued_request *queue_items = exec_requests(exec);
    struct queued_request queued = queue_items[place];
    uint16_t exit = request_at(exec, queued.request)->exit;
    memmove(&queue_items[place], &queue_items[place + 1], (--queue->count - place) * sizeof queued);
    request_queue_mark_changed(exec);
    trace_request(exec, queued, why, rival);
    if (queued.type == FSM_JOB && why != FSM_REQUEST_CANCELLED && exit && has_begun(exec, queued) &&
        !request_queue_find(exec, exit)) {
        request_queue_add(exec,
                          (struct queued_request){exit, .type = FSM_SWITCH, .flags = QUEUED_NEW});
    }
}

static bool runs_out(const struct queued_request *queued)
{
    return queued->type == FSM_JOB || queued->type == FSM_ACTION;
}

static bool is_too_idle(const fsm_exec *exec, const struct queued_request *queued, unsigned idle)
{
    return idle > 1 &&
           (queued->type == FSM_ACTION || idle > request_at(exec, queued->request)->duration);
}

void age_requests(fsm_exec *exec)
{
    struct request_queue *queue = exec_request_queue(exec);
    struct queued_request *queue_items = exec_requests(exec);
    bool any_is_idle = false;
    for (struct queued_request *queued = queue_items; queued < queue_items + queue->count;
         queued++) {
        queue->settled &= !(queued->flags & QUEUED_SERVED);
        queued->flags &= (uint8_t)~QUEUED_SERVED;
        queued->idle += runs_out(queued);
        any_is_idle |= queued->idle > 1;
    }
    for (uint32_t i = 0; any_is_idle && i < queue->count;) {
        if (is_too_idle(exec, &queue_items[i], queue_items[i].idle)) {
            request_queue_end(exec, i, FSM_REQUEST_EXPIRED, 0);
        } else {
            i++;
        }
    }
}

unsigned request_queue_chores(const fsm_exec *exec)
{
    const struct queued_request *queue_items = exec_requests(exec);
    bool has_news = !exec_request_queue(exec)->settled, ages = false;
    for (uint32_t i = 0; i < exec_request_queue(exec)->count; i++) {
        has_news |= (queue_items[i].flags & QUEUED_SERVED) != 0;
        ages |= runs_out(&queue_items[i]);
    }
    return has_news ? CHORE_NEWS | CHORE_WALK : ages ? CHORE_WALK : 0;
}

void request_queue_clear(fsm_exec *exec)
{
    if (exec->machine->layout.request_queue) {
        *exec_request_queue(exec) =
            (struct request_queue){.subset = exec_request_queue(exec)->subset};
    }
}

static bool has_request(const fsm_exec *exec, fsm_request_id request)
{
    return request.index - 1 < exec->machine->image.header->request_count;
}

static void end(fsm_exec *exec, const struct queued_request *queued, fsm_standing why)
{
    request_queue_end(exec, (uint32_t)(queued - exec_requests(exec)), why, 0);
}

fsm_status fsm_exec_request(fsm_exec *exec, fsm_request_id request, fsm_request_type type,
                            bool *arrived)
{
    bool unasked;
    arrived = arrived ? arrived : &unasked;
    *arrived = false;
    if (!has_request(exec, request) || (unsigned)type > FSM_STATE) {
        return has_request(exec, request) ? FSM_ERROR_ARGUMENT : FSM_ERROR_UNKNOWN;
    }
    struct queued_request *queued = request_queue_find(exec, request.index);
    if (queued && queued->type == type) {
        queued->idle = 0;
        *arrived = queued->flags & QUEUED_ARRIVED;
        if (*arrived && type == FSM_ACTION) {
            end(exec, queued, FSM_REQUEST_MET);
        }
        return FSM_OK;
    }
    if (queued) {
        end(exec, queued, FSM_REQUEST_CANCELLED);
    }
    struct queued_request made = {(uint16_t)request.index, .type = (uint8_t)type,
                                  .flags = QUEUED_NEW};
    return exec->stage > EXEC_RUNNING || request_queue_add(exec, made) ? FSM_OK : FSM_ERROR_LIMIT;
}

void fsm_exec_cancel_request(fsm_exec *exec, fsm_request_id request)
{
    const struct queued_request *queued =
        has_request(exec, request) ? request_queue_find(exec, request.index) : NULL;
    if (queued) {
        end(exec, queued, FSM_REQUEST_CANCELLED);
    }
}

fsm_status fsm_exec_set_subset(fsm_exec *exec, fsm_subset_id subset)
{
    if (subset.index > fsm_machine_subset_count(exec->machine)) {
        return FSM_ERROR_UNKNOWN;
    }
    if (fsm_exec_subset(exec).index != subset.index) {
        exec_request_queue(exec)->subset = (uint8_t)subset.index;
        request_queue_mark_changed(exec);
    }
    return FSM_OK;
}

fsm_subset_id fsm_exec_subset(const fsm_exec *exec)
{
    return (fsm_subset_id){exec->machine->layout.request_queue ? exec_request_queue(exec)->subset
                                                               : 0};
}

bool fsm_exec_has_tag(const fsm_exec *exec, fsm_tag_id tag)
{
    const struct routing *routing = exec->machine->routing;
    for (uint32_t i = 1; routing && i < exec->machine->states->slot_end; i++) {
        const struct slot *slot = &exec->slots[i];
        if (slot_is_active(slot) && stop_has_tag(&routing->stops[slot->state], tag.index)) {
            return true;
        }
    }
    return false;
}

fsm_state_id fsm_exec_request_state(const fsm_exec *exec)
{
    const struct state *state = exec->machine->routing ? request_queue_state(exec) : NULL;
    return (fsm_state_id){state ? state->id : 0};
}

// Telling how requests stand, and which parts of the body a hop changes.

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
    const struct request_queue *queue = exec_request_queue(exec);
    return report_of(exec, queue->mover, queue->mover_type, FSM_REQUEST_UNDER_WAY);
}

static fsm_request_report against(const fsm_exec *exec, struct queued_request queued,
                                  fsm_standing standing, uint32_t rival)
{
    fsm_request_report report = report_of(exec, queued.request, queued.type, standing);
    report.rival.index = request_at(exec, rival)->id;
    return report;
}

void trace_request(const fsm_exec *exec, struct queued_request queued, fsm_standing standing,
                   uint32_t rival)
{
    TRACE(exec, FSM_TRACE_REQUEST, .request = against(exec, queued, standing, rival));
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
    const struct request_queue *queue = exec_request_queue(exec);
    uint32_t at = queue->next < queue->end ? queue->route[queue->end - 1] : state->id;
    for (const struct move *move = exec_moves(exec);
         queue->next == queue->end && move < exec_moves(exec) + exec->move_count; move++) {
        const struct transition *hop = move->transition;
        at = hop->cause == CAUSE_REQUEST ? hop->to.state->id : at;
    }
    return after_transits(routing, at);
}

static fsm_request_report judge(const fsm_exec *exec, struct queued_request queued)
{
    const struct routing *routing = exec->machine->routing;
    const struct request_queue *queue = exec_request_queue(exec);
    const struct request *request = request_at(exec, queued.request);
    const struct state *state = request_queue_state(exec);
    if (queued.flags & QUEUED_ARRIVED) {
        return against(exec, queued, FSM_REQUEST_ARRIVED, 0);
    }
    if (queued.flags & QUEUED_SPENT && queue->errand == queued.request) {
        return against(exec, queued, FSM_REQUEST_UNDER_WAY, 0);
    }
    if (!state) {
        return against(exec, queued,
                       exec->stage == EXEC_NEW ? FSM_REQUEST_QUEUED : FSM_REQUEST_NO_ROUTE, 0);
    }
    uint32_t from = next_rest(exec, state);
    if (hops_for(routing, request, queue->subset)[from] == HOP_NONE) {
        bool is_barred = hops_for(routing, request, 0)[from] != HOP_NONE;
        return against(exec, queued, is_barred ? FSM_REQUEST_BARRED : FSM_REQUEST_NO_ROUTE, 0);
    }
    const struct queued_request *holder = find_holder_against(exec, request, from);
    bool yields = queue->errand && queue->errand != queued.request &&
                  request_at(exec, queue->errand)->priority >= request->priority;
    uint32_t rival = holder ? holder->request : yields ? queue->errand : 0;
    bool is_passing = (queued.type == FSM_JOB || queued.type == FSM_STATE) &&
                      !can_stay(routing, request, queue->subset, from);
    return against(exec, queued,
                   rival        ? FSM_REQUEST_OUTRANKED
                   : is_passing ? FSM_REQUEST_PASSING
                                : FSM_REQUEST_QUEUED,
                   rival);
}

bool fsm_exec_request_report(const fsm_exec *exec, uint32_t n, fsm_request_report *report)
{
    bool exists = exec->machine->layout.request_queue && n < exec_request_queue(exec)->count;
    if (exists) {
        *report = judge(exec, exec_requests(exec)[n]);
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
    for (uint32_t i = 0; !step->is_stopping && i < step->exec->move_count; i++) {
        const struct state *to = moves_of(step)[i].transition->to.state;
        next = moves_of(step)[i].domain == state->parent && has_parts(step, to) ? to : next;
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
