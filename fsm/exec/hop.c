// Choosing among the requests, and the next hop of the chosen one's route.
//
// A hop is a move like any other, and a kept one. All waiting is the lifecycle's.
#include "fsm/exec/desk.h"

/// Where the machine stands, for one choice.
struct scene {
    struct step *step;
    fsm_exec *exec;
    struct desk *desk;
    struct claim *claims;
    const struct routing *routing;
    const struct state *state;
    struct move *hop; ///< The one for which `state` is being left, or NULL.
    uint32_t at;      ///< Where that leads, or else `state`.
};

// Holding

static bool leaves(const uint16_t *hops, uint32_t from, const struct request *held)
{
    uint32_t at = hops[from];
    while (at != HOP_ARRIVED && request_is_met_in(held, at)) {
        at = hops[at];
    }
    return at != HOP_ARRIVED;
}

const struct claim *find_holder_against(const fsm_exec *exec, const struct request *request,
                                        uint32_t from)
{
    const struct desk *desk = exec_desk(exec);
    const uint16_t *hops = hops_for(exec->machine->routing, request, desk->subset);
    for (const struct claim *claim = exec_claims(exec); claim < exec_claims(exec) + desk->count;
         claim++) {
        const struct request *held = request_at(exec, claim->request);
        if (claim_holds(claim) && held->priority >= request->priority && leaves(hops, from, held)) {
            return claim;
        }
    }
    return NULL;
}

/// Takes their state from those whose tag `state` lacks. That is the end of a job.
static void release_holders(const struct scene *scene, uint32_t state, uint32_t winner)
{
    for (uint32_t i = 0; i < scene->desk->count;) {
        struct claim *claim = &scene->claims[i];
        if (!claim_holds(claim) ||
            request_is_met_in(request_at(scene->exec, claim->request), state)) {
            i++;
        } else if (claim->type == FSM_JOB) {
            claim_end(scene->exec, i, FSM_REQUEST_DISPLACED, winner);
        } else {
            claim->flags &= (uint8_t)~CLAIM_ARRIVED;
        }
    }
}

static void arrive(const struct scene *scene, struct claim *claim)
{
    claim->flags |= CLAIM_ARRIVED | CLAIM_SPENT;
    trace_claim(scene->exec, *claim, FSM_REQUEST_ARRIVED, 0);
}

/// Any state on the way will do for a switch or an action. A holder arrives only at rest.
static void note_arrivals(const struct scene *scene)
{
    for (uint32_t i = 0; i < scene->desk->count;) {
        struct claim *claim = &scene->claims[i];
        bool is_met = request_is_met_in(request_at(scene->exec, claim->request), scene->state->id);
        if (is_met && claim->type == FSM_SWITCH) {
            claim_end(scene->exec, i, FSM_REQUEST_MET, 0);
            continue;
        }
        if (is_met && claim->type == FSM_ACTION && !(claim->flags & CLAIM_ARRIVED)) {
            arrive(scene, claim);
        } else if (!is_met && claim_holds(claim)) {
            claim->flags &= (uint8_t)~CLAIM_ARRIVED;
        }
        i++;
    }
}

// Hopping

static const struct transition *way_to(const struct scene *scene, uint32_t to)
{
    const struct state *from = scene->state;
    for (uint32_t i = 0; i < from->transition_count; i++) {
        const struct transition *edge = &from->transitions[i];
        if (edge->cause == CAUSE_REQUEST && edge->to.state->id == to) {
            return edge;
        }
    }
    return &scene->routing->jumps[to];
}

/// Chooses a hop, in place of any that is waiting. A state that is not cut short just finishes.
static bool hop(const struct scene *scene, const struct transition *way, struct claim mover,
                bool urgent)
{
    struct desk *desk = scene->desk;
    struct move *move = scene->hop ? scene->hop : &scene->step->moves[scene->exec->move_count++];
    *move = (struct move){way, scene->routing->region, scene->state, .kept = true};
    desk->mover = mover.request;
    desk->mover_type = mover.type;
    desk->urgent = urgent;
    if (!urgent) {
        dismiss(scene->step, scene->state);
    }
    return true;
}

static bool follow_route(const struct scene *scene, bool urgent)
{
    struct desk *desk = scene->desk;
    return hop(scene, way_to(scene, desk->route[desk->next++]),
               (struct claim){desk->errand, .type = desk->errand_type}, urgent);
}

static bool set_out(const struct scene *scene, struct claim *chosen, bool urgent)
{
    struct desk *desk = scene->desk;
    const uint16_t *hops =
        hops_for(scene->routing, request_at(scene->exec, chosen->request), desk->subset);
    chosen->flags |= CLAIM_SERVED;
    for (struct claim *weaker = chosen; weaker < scene->claims + desk->count; weaker++) {
        weaker->flags |= CLAIM_SPENT;
    }
    desk->errand = chosen->request;
    desk->errand_type = chosen->type;
    desk->next = desk->end = 0;
    trace_claim(scene->exec, *chosen, FSM_REQUEST_UNDER_WAY, 0);
    for (uint16_t at = hops[scene->state->id]; at != HOP_ARRIVED; at = hops[at]) {
        desk->route[desk->end++] = at;
        release_holders(scene, at, desk->errand);
    }
    return follow_route(scene, urgent);
}

// Switch tables

/// The state to be in instead of `state`: itself, unless it has a partner that nothing forbids.
static uint32_t partner_of(const struct scene *scene, const struct request *request, uint32_t state)
{
    uint32_t partner = request->partners[state];
    if (!partner || !routing_enables(scene->routing, scene->desk->subset, partner)) {
        return state;
    }
    for (uint32_t i = 0; i < scene->desk->count; i++) {
        const struct request *held = request_at(scene->exec, scene->claims[i].request);
        if (claim_holds(&scene->claims[i]) && held->priority >= request->priority &&
            !request_is_met_in(held, partner)) {
            return state;
        }
    }
    return partner;
}

/// True if that takes a hop, or changes the one that is waiting.
static bool switch_over(const struct scene *scene, struct claim claim)
{
    struct desk *desk = scene->desk;
    const struct request *request = request_at(scene->exec, claim.request);
    for (uint32_t i = desk->next; i < desk->end; i++) {
        desk->route[i] = (uint16_t)partner_of(scene, request, desk->route[i]);
    }
    uint32_t partner = partner_of(scene, request, scene->at);
    if (partner == scene->at) {
        return false;
    }
    release_holders(scene, partner, claim.request);
    return hop(scene, way_to(scene, partner), claim, !scene->hop || desk->urgent);
}

static bool start_new_requests(const struct scene *scene)
{
    for (uint32_t i = 0; i < scene->desk->count; i++) {
        struct claim *claim = &scene->claims[i];
        bool is_new = claim->flags & CLAIM_NEW;
        claim->flags &= (uint8_t)~CLAIM_NEW;
        if (is_new && request_at(scene->exec, claim->request)->partners &&
            switch_over(scene, *claim)) {
            return true;
        }
    }
    return false;
}

// Choosing

static bool is_interrupt_as_strong(const struct request *active, const struct request *request)
{
    return active->interrupt && active->priority >= request->priority;
}

static bool may_interrupt(const struct scene *scene, const struct claim *claim)
{
    const struct request *request = request_at(scene->exec, claim->request);
    if (!request->interrupt || claim->flags & CLAIM_SPENT ||
        is_interrupt_as_strong(request_at(scene->exec, scene->desk->errand), request)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->desk->count; i++) {
        if (claim_holds(&scene->claims[i]) &&
            is_interrupt_as_strong(request_at(scene->exec, scene->claims[i].request), request)) {
            return false;
        }
    }
    return true;
}

/// Sets out for the strongest request that has a route which no holder forbids.
static bool choose_request(const struct scene *scene, bool at_rest)
{
    uint32_t from = scene->state->id;
    for (uint32_t i = 0; i < scene->desk->count; i++) {
        struct claim *claim = &scene->claims[i];
        const struct request *request = request_at(scene->exec, claim->request);
        if (claim->flags & CLAIM_ARRIVED) {
            continue;
        }
        bool urgent = may_interrupt(scene, claim);
        uint16_t first = hops_for(scene->routing, request, scene->desk->subset)[from];
        if (first == HOP_ARRIVED && at_rest) {
            arrive(scene, claim);
        } else if ((at_rest || urgent) && first != HOP_ARRIVED && first != HOP_NONE &&
                   !(claim->flags & CLAIM_SERVED) &&
                   !find_holder_against(scene->exec, request, from)) {
            return set_out(scene, claim, urgent);
        }
    }
    return false;
}

/// A state may be left once it is ready; one with a transit and a `run`, once that has finished.
static bool is_busy(const struct scene *scene)
{
    const struct slot *slot = slot_of(scene->step, scene->state);
    return scene->hop || slot->phase == FSM_PHASE_READYING ||
           (scene->routing->stops[scene->state->id].transit && scene->state->behaviour.run &&
            !slot->outcome);
}

static bool decide(const struct scene *scene)
{
    struct desk *desk = scene->desk;
    const struct transition *transit = scene->routing->stops[scene->state->id].transit;
    if (start_new_requests(scene)) {
        return true;
    }
    if (!scene->hop) {
        note_arrivals(scene);
    }
    bool busy = is_busy(scene);
    if (!busy && desk->next == desk->end && !transit) {
        desk->errand = 0;
        desk->settled = !choose_request(scene, true);
        return !desk->settled;
    }
    if (choose_request(scene, false)) {
        return true;
    }
    return !busy && (desk->next < desk->end ? follow_route(scene, false)
                                            : hop(scene, transit, (struct claim){0}, false));
}

/// Whether the region has ended or is to be left, or a transition of another kind has its turn.
static bool is_overruled(struct scene *scene)
{
    const struct state *region = scene->routing->region;
    for (uint32_t i = 0; i < scene->exec->move_count; i++) {
        struct move *move = &scene->step->moves[i];
        const struct transition *transition = move->transition;
        if (transition->cause == CAUSE_REQUEST) {
            scene->hop = move;
            scene->at = transition->to.state->id;
        } else if (move_overlaps(move, region)) {
            return true;
        }
    }
    for (const struct state *outer = region; outer; outer = outer->parent) {
        if (slot_of(scene->step, outer)->phase != FSM_PHASE_RUNNING) {
            return true;
        }
    }
    return false;
}

bool choose_hop(struct step *step)
{
    fsm_exec *exec = step->exec;
    struct desk *desk = exec_desk(exec);
    const struct state *state = desk->settled ? NULL : desk_state(exec);
    if (!state) {
        return false;
    }
    struct scene scene = {step,  exec,           desk, exec_claims(exec), exec->machine->routing,
                          state, .at = state->id};
    return !is_overruled(&scene) && decide(&scene);
}

bool hop_is_urgent(const fsm_exec *exec)
{
    return exec_desk(exec)->urgent;
}

void lose_route(fsm_exec *exec, const struct state *domain)
{
    const struct state *region = exec->machine->routing->region;
    struct desk *desk = exec_desk(exec);
    if (domain == region || state_contains(domain, region)) {
        desk->next = desk->end = desk->errand = 0;
        desk_stir(exec);
    }
}
