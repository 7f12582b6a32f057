// Choosing among the requests, and the next hop of the chosen one's route.
//
// A hop is a move like any other, and a kept one. All waiting is the lifecycle's.
#include "fsm/exec/request_queue.h"

/// Where the machine stands, for one choice.
struct scene {
    struct step *step;
    fsm_exec *exec;
    struct request_queue *queue;
    struct queued_request *queue_items;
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

const struct queued_request *find_holder_against(const fsm_exec *exec,
                                                 const struct request *request, uint32_t from)
{
    const struct request_queue *queue = exec_request_queue(exec);
    const uint16_t *hops = hops_for(exec->machine->routing, request, queue->subset);
    for (const struct queued_request *queued = exec_requests(exec);
         queued < exec_requests(exec) + queue->count; queued++) {
        const struct request *held = request_at(exec, queued->request);
        if (request_holds_tag(queued) && held->priority >= request->priority &&
            leaves(hops, from, held)) {
            return queued;
        }
    }
    return NULL;
}

/// Takes their state from those whose tag `state` lacks. That is the end of a job.
static void release_holders(const struct scene *scene, uint32_t state, uint32_t winner)
{
    for (uint32_t i = 0; i < scene->queue->count;) {
        struct queued_request *queued = &scene->queue_items[i];
        if (!request_holds_tag(queued) ||
            request_is_met_in(request_at(scene->exec, queued->request), state)) {
            i++;
        } else if (queued->type == FSM_JOB) {
            request_queue_end(scene->exec, i, FSM_REQUEST_DISPLACED, winner);
        } else {
            queued->flags &= (uint8_t)~QUEUED_ARRIVED;
        }
    }
}

static void arrive(const struct scene *scene, struct queued_request *queued)
{
    queued->flags |= QUEUED_ARRIVED | QUEUED_SPENT;
    trace_request(scene->exec, *queued, FSM_REQUEST_ARRIVED, 0);
}

/// Any state on the way will do for a switch or an action. A holder arrives only at rest.
static void note_arrivals(const struct scene *scene)
{
    for (uint32_t i = 0; i < scene->queue->count;) {
        struct queued_request *queued = &scene->queue_items[i];
        bool is_met = request_is_met_in(request_at(scene->exec, queued->request), scene->state->id);
        if (is_met && queued->type == FSM_SWITCH) {
            request_queue_end(scene->exec, i, FSM_REQUEST_MET, 0);
            continue;
        }
        if (is_met && queued->type == FSM_ACTION && !(queued->flags & QUEUED_ARRIVED)) {
            arrive(scene, queued);
        } else if (!is_met && request_holds_tag(queued)) {
            queued->flags &= (uint8_t)~QUEUED_ARRIVED;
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
static bool hop(const struct scene *scene, const struct transition *way,
                struct queued_request mover, bool urgent)
{
    struct request_queue *queue = scene->queue;
    struct move *move = scene->hop ? scene->hop : &moves_of(scene->step)[scene->exec->move_count++];
    *move = (struct move){way, scene->routing->region, scene->state, .kept = true};
    queue->mover = mover.request;
    queue->mover_type = mover.type;
    queue->urgent = urgent;
    if (!urgent) {
        dismiss(scene->step, scene->state);
    }
    return true;
}

static bool follow_route(const struct scene *scene, bool urgent)
{
    struct request_queue *queue = scene->queue;
    return hop(scene, way_to(scene, queue->route[queue->next++]),
               (struct queued_request){queue->errand, .type = queue->errand_type}, urgent);
}

static bool set_out(const struct scene *scene, struct queued_request *chosen, bool urgent)
{
    struct request_queue *queue = scene->queue;
    const uint16_t *hops =
        hops_for(scene->routing, request_at(scene->exec, chosen->request), queue->subset);
    chosen->flags |= QUEUED_SERVED;
    for (struct queued_request *weaker = chosen; weaker < scene->queue_items + queue->count;
         weaker++) {
        weaker->flags |= QUEUED_SPENT;
    }
    queue->errand = chosen->request;
    queue->errand_type = chosen->type;
    queue->next = queue->end = 0;
    trace_request(scene->exec, *chosen, FSM_REQUEST_UNDER_WAY, 0);
    for (uint16_t at = hops[scene->state->id]; at != HOP_ARRIVED; at = hops[at]) {
        queue->route[queue->end++] = at;
        release_holders(scene, at, queue->errand);
    }
    return follow_route(scene, urgent);
}

// Switch tables

/// The state to be in instead of `state`: itself, unless it has a partner that nothing forbids.
static uint32_t partner_of(const struct scene *scene, const struct request *request, uint32_t state)
{
    uint32_t partner = request->partners[state];
    if (!partner || !routing_enables(scene->routing, scene->queue->subset, partner)) {
        return state;
    }
    for (uint32_t i = 0; i < scene->queue->count; i++) {
        const struct request *held = request_at(scene->exec, scene->queue_items[i].request);
        if (request_holds_tag(&scene->queue_items[i]) && held->priority >= request->priority &&
            !request_is_met_in(held, partner)) {
            return state;
        }
    }
    return partner;
}

/// True if that takes a hop, or changes the one that is waiting.
static bool switch_over(const struct scene *scene, struct queued_request queued)
{
    struct request_queue *queue = scene->queue;
    const struct request *request = request_at(scene->exec, queued.request);
    for (uint32_t i = queue->next; i < queue->end; i++) {
        queue->route[i] = (uint16_t)partner_of(scene, request, queue->route[i]);
    }
    uint32_t partner = partner_of(scene, request, scene->at);
    if (partner == scene->at) {
        return false;
    }
    release_holders(scene, partner, queued.request);
    return hop(scene, way_to(scene, partner), queued, !scene->hop || queue->urgent);
}

static bool start_new_requests(const struct scene *scene)
{
    for (uint32_t i = 0; i < scene->queue->count; i++) {
        struct queued_request *queued = &scene->queue_items[i];
        bool is_new = queued->flags & QUEUED_NEW;
        queued->flags &= (uint8_t)~QUEUED_NEW;
        if (is_new && request_at(scene->exec, queued->request)->partners &&
            switch_over(scene, *queued)) {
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

static bool may_interrupt(const struct scene *scene, const struct queued_request *queued)
{
    const struct request *request = request_at(scene->exec, queued->request);
    if (!request->interrupt || queued->flags & QUEUED_SPENT ||
        is_interrupt_as_strong(request_at(scene->exec, scene->queue->errand), request)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->queue->count; i++) {
        if (request_holds_tag(&scene->queue_items[i]) &&
            is_interrupt_as_strong(request_at(scene->exec, scene->queue_items[i].request),
                                   request)) {
            return false;
        }
    }
    return true;
}

/// Sets out for the strongest request that has a route which no holder forbids.
static bool choose_request(const struct scene *scene, bool at_rest)
{
    uint32_t from = scene->state->id;
    for (uint32_t i = 0; i < scene->queue->count; i++) {
        struct queued_request *queued = &scene->queue_items[i];
        const struct request *request = request_at(scene->exec, queued->request);
        if (queued->flags & QUEUED_ARRIVED) {
            continue;
        }
        bool urgent = may_interrupt(scene, queued);
        uint16_t first = hops_for(scene->routing, request, scene->queue->subset)[from];
        if (first == HOP_ARRIVED && at_rest) {
            arrive(scene, queued);
        } else if ((at_rest || urgent) && first != HOP_ARRIVED && first != HOP_NONE &&
                   !(queued->flags & QUEUED_SERVED) &&
                   !find_holder_against(scene->exec, request, from)) {
            return set_out(scene, queued, urgent);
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
    struct request_queue *queue = scene->queue;
    const struct transition *transit = scene->routing->stops[scene->state->id].transit;
    if (start_new_requests(scene)) {
        return true;
    }
    if (!scene->hop) {
        note_arrivals(scene);
    }
    bool busy = is_busy(scene);
    if (!busy && queue->next == queue->end && !transit) {
        queue->errand = 0;
        queue->settled = !choose_request(scene, true);
        return !queue->settled;
    }
    if (choose_request(scene, false)) {
        return true;
    }
    return !busy &&
           (queue->next < queue->end ? follow_route(scene, false)
                                     : hop(scene, transit, (struct queued_request){0}, false));
}

/// Whether the region has ended or is to be left, or a transition of another kind has its turn.
static bool is_overruled(struct scene *scene)
{
    const struct state *region = scene->routing->region;
    for (uint32_t i = 0; i < scene->exec->move_count; i++) {
        struct move *move = &moves_of(scene->step)[i];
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
    struct request_queue *queue = exec_request_queue(exec);
    const struct state *state = queue->settled ? NULL : request_queue_state(exec);
    if (!state) {
        return false;
    }
    struct scene scene = {step,  exec,           queue, exec_requests(exec), exec->machine->routing,
                          state, .at = state->id};
    return !is_overruled(&scene) && decide(&scene);
}

bool hop_is_urgent(const fsm_exec *exec)
{
    return exec_request_queue(exec)->urgent;
}

void lose_route(fsm_exec *exec, const struct state *domain)
{
    const struct state *region = exec->machine->routing->region;
    struct request_queue *queue = exec_request_queue(exec);
    if (domain == region || state_contains(domain, region)) {
        queue->next = queue->end = queue->errand = 0;
        request_queue_mark_changed(exec);
    }
}
