// The life of requests: being made, repeated, cancelled and running out.
#include "fsm/exec/desk.h"

#include <string.h>

void desk_stir(fsm_exec *exec)
{
    exec_desk(exec)->settled = false;
    exec_stir(exec);
}

struct claim *claim_find(const fsm_exec *exec, uint32_t request)
{
    struct claim *claims = exec_claims(exec);
    for (uint32_t i = 0; i < exec_desk(exec)->count; i++) {
        if (claims[i].request == request) {
            return &claims[i];
        }
    }
    return NULL;
}

bool claim_add(fsm_exec *exec, struct claim claim)
{
    struct desk *desk = exec_desk(exec);
    struct claim *claims = exec_claims(exec);
    if (desk->count == exec_capacity(exec)) {
        return false;
    }
    int32_t priority = request_at(exec, claim.request)->priority;
    uint32_t place = desk->count++;
    for (; place && request_at(exec, claims[place - 1].request)->priority < priority; place--) {
        claims[place] = claims[place - 1];
    }
    claims[place] = claim;
    desk_stir(exec);
    return true;
}

const struct state *desk_state(const fsm_exec *exec)
{
    const struct state *region = exec->machine->routing->region;
    const struct slot *slot = &exec->slots[region->slot + 1];
    const struct state *state = &exec->machine->states[slot->state];
    return slot_is_active(slot) && state->parent == region ? state : NULL;
}

/// A job that never got anywhere has nothing to come out of.
static bool has_begun(const fsm_exec *exec, struct claim job)
{
    const struct state *state = desk_state(exec);
    return exec_desk(exec)->errand == job.request ||
           (state && request_is_met_in(request_at(exec, job.request), state->id));
}

void claim_end(fsm_exec *exec, uint32_t place, fsm_standing why, uint32_t rival)
{
    struct desk *desk = exec_desk(exec);
    struct claim *claims = exec_claims(exec);
    struct claim claim = claims[place];
    uint16_t exit = request_at(exec, claim.request)->exit;
    memmove(&claims[place], &claims[place + 1], (--desk->count - place) * sizeof claim);
    desk_stir(exec);
    trace_claim(exec, claim, why, rival);
    if (claim.type == FSM_JOB && why != FSM_REQUEST_CANCELLED && exit && has_begun(exec, claim) &&
        !claim_find(exec, exit)) {
        claim_add(exec, (struct claim){exit, .type = FSM_SWITCH, .flags = CLAIM_NEW});
    }
}

static bool runs_out(const struct claim *claim)
{
    return claim->type == FSM_JOB || claim->type == FSM_ACTION;
}

static bool is_too_idle(const fsm_exec *exec, const struct claim *claim, unsigned idle)
{
    return idle > 1 &&
           (claim->type == FSM_ACTION || idle > request_at(exec, claim->request)->duration);
}

void age_requests(fsm_exec *exec)
{
    struct desk *desk = exec_desk(exec);
    struct claim *claims = exec_claims(exec);
    bool any_is_idle = false;
    for (struct claim *claim = claims; claim < claims + desk->count; claim++) {
        desk->settled &= !(claim->flags & CLAIM_SERVED);
        claim->flags &= (uint8_t)~CLAIM_SERVED;
        claim->idle += runs_out(claim);
        any_is_idle |= claim->idle > 1;
    }
    for (uint32_t i = 0; any_is_idle && i < desk->count;) {
        if (is_too_idle(exec, &claims[i], claims[i].idle)) {
            claim_end(exec, i, FSM_REQUEST_EXPIRED, 0);
        } else {
            i++;
        }
    }
}

bool will_any_run_out(const fsm_exec *exec)
{
    const struct claim *claims = exec_claims(exec);
    for (uint32_t i = 0; i < exec_desk(exec)->count; i++) {
        if (runs_out(&claims[i]) && is_too_idle(exec, &claims[i], claims[i].idle + 1U)) {
            return true;
        }
    }
    return false;
}

unsigned desk_pace(const fsm_exec *exec)
{
    const struct claim *claims = exec_claims(exec);
    unsigned pace = exec_desk(exec)->settled ? PACE_CALM : 0;
    for (uint32_t i = 0; pace && i < exec_desk(exec)->count; i++) {
        pace = claims[i].flags & CLAIM_SERVED ? 0 : runs_out(&claims[i]) ? PACE_AGEING : pace;
    }
    return pace;
}

void desk_clear(fsm_exec *exec)
{
    if (exec->machine->layout.desk) {
        *exec_desk(exec) = (struct desk){.subset = exec_desk(exec)->subset};
    }
}

static bool has_request(const fsm_exec *exec, fsm_request_id request)
{
    return request.index - 1 < exec->machine->image.header->request_count;
}

static void end(fsm_exec *exec, const struct claim *claim, fsm_standing why)
{
    claim_end(exec, (uint32_t)(claim - exec_claims(exec)), why, 0);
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
    struct claim *claim = claim_find(exec, request.index);
    if (claim && claim->type == type) {
        claim->idle = 0;
        *arrived = claim->flags & CLAIM_ARRIVED;
        if (*arrived && type == FSM_ACTION) {
            end(exec, claim, FSM_REQUEST_MET);
        }
        return FSM_OK;
    }
    if (claim) {
        end(exec, claim, FSM_REQUEST_CANCELLED);
    }
    struct claim made = {(uint16_t)request.index, .type = (uint8_t)type, .flags = CLAIM_NEW};
    return exec->stage > EXEC_RUNNING || claim_add(exec, made) ? FSM_OK : FSM_ERROR_LIMIT;
}

void fsm_exec_cancel_request(fsm_exec *exec, fsm_request_id request)
{
    const struct claim *claim = has_request(exec, request) ? claim_find(exec, request.index) : NULL;
    if (claim) {
        end(exec, claim, FSM_REQUEST_CANCELLED);
    }
}

fsm_status fsm_exec_set_subset(fsm_exec *exec, fsm_subset_id subset)
{
    if (subset.index > fsm_machine_subset_count(exec->machine)) {
        return FSM_ERROR_UNKNOWN;
    }
    if (fsm_exec_subset(exec).index != subset.index) {
        exec_desk(exec)->subset = (uint8_t)subset.index;
        desk_stir(exec);
    }
    return FSM_OK;
}

fsm_subset_id fsm_exec_subset(const fsm_exec *exec)
{
    return (fsm_subset_id){exec->machine->layout.desk ? exec_desk(exec)->subset : 0};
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
    const struct state *state = exec->machine->routing ? desk_state(exec) : NULL;
    return (fsm_state_id){state ? state->id : 0};
}
