// Working out every route beforehand, so that a step only looks the next hop up.
//
// One search backwards from a request's states gives every state's distance. Taking the strongest
// edge that comes nearer, hop by hop, is then the route that a search forwards would find first.
#include "fsm/machine/request_routing.h"

#include <string.h>

#define UNREACHED UINT32_MAX

struct search {
    const fsm_machine *machine;
    struct routing *routing;
    uint32_t *first_in; ///< By state: an edge that enters it.
    uint32_t *next_in;  ///< By edge: another that enters the same state.
    struct node {
        bool is_goal, admits, is_open;
        uint32_t distance;
    } * nodes;
    uint32_t *queue;
};

static bool has_label(const struct label *label, uint32_t name)
{
    while (label && label->name != name) {
        label = label->next;
    }
    return label;
}

/// Applies the rule that starts at `rule`, and returns the next.
static const struct image_rule *apply_rule(const struct routing *routing, bool *disabled,
                                           const struct image_rule *rule,
                                           const struct image_rule *end)
{
    const struct image_rule *next = rule + 1;
    while (next < end && next->flags & RULE_CONTINUES) {
        next++;
    }
    for (uint32_t state = 1; state < routing->state_count; state++) {
        const struct image_rule *term = rule;
        while (term < next && (!term->tag || has_label(routing->stops[state].tags, term->tag))) {
            term++;
        }
        disabled[state] = term == next ? !(rule->flags & RULE_ENABLES) : disabled[state];
    }
    return next;
}

static void plan_subsets(const fsm_machine *machine)
{
    const struct routing *routing = machine->routing;
    size_t width = routing->state_count;
    const struct image_rule *rule = machine->image.rules;
    for (uint32_t id = 1; id <= machine->image.header->subset_count; id++) {
        bool *disabled = routing->disabled + id * width;
        memcpy(disabled, routing->disabled + routing->subset_parents[id] * width, width);
        for (const struct image_rule *end = rule + machine->image.subsets[id - 1].rule_count;
             rule < end;) {
            rule = apply_rule(routing, disabled, rule, end);
        }
    }
}

static void link_edges(const struct search *search)
{
    for (uint32_t id = 1; id <= fsm_machine_transition_count(search->machine); id++) {
        const struct transition *edge = search->machine->declared[id];
        if (edge->cause == CAUSE_REQUEST) {
            search->next_in[id] = search->first_in[edge->to.state->id];
            search->first_in[edge->to.state->id] = id;
        }
    }
}

/// Returns how many states have a route. They are in the queue, the nearest first.
static uint32_t measure(const struct search *search, uint32_t subset)
{
    struct node *nodes = search->nodes;
    uint32_t count = 0;
    FOR_EACH_CHILD(state, search->routing->region) {
        struct node *node = &nodes[state->id];
        node->is_open = node->admits && routing_enables(search->routing, subset, state->id);
        node->distance = node->is_goal ? 0 : UNREACHED;
        search->queue[count] = state->id;
        count += node->is_goal;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t to = search->queue[i];
        for (uint32_t edge = nodes[to].is_open ? search->first_in[to] : 0; edge;
             edge = search->next_in[edge]) {
            uint32_t from = search->machine->declared[edge]->source->id;
            if (nodes[from].distance == UNREACHED) {
                nodes[from].distance = nodes[to].distance + 1;
                search->queue[count++] = from;
            }
        }
    }
    return count;
}

static uint16_t best_hop(const struct search *search, const struct state *from)
{
    uint32_t distance = search->nodes[from->id].distance;
    for (uint32_t i = 0; distance && i < from->transition_count; i++) {
        const struct transition *edge = &from->transitions[i];
        const struct node *to =
            edge->cause == CAUSE_REQUEST ? &search->nodes[edge->to.state->id] : NULL;
        if (to && to->is_open && to->distance == distance - 1) {
            return (uint16_t)edge->to.state->id;
        }
    }
    return HOP_ARRIVED;
}

static void plan_hops(const struct search *search, const struct request *request)
{
    const fsm_machine *machine = search->machine;
    struct routing *routing = search->routing;
    uint32_t name = machine->image.requests[request->id - 1].name;
    FOR_EACH_CHILD(state, routing->region) {
        const struct stop *stop = &routing->stops[state->id];
        search->nodes[state->id] = (struct node){
            .is_goal = request->goal ? state == request->goal : stop_has_tag(stop, request->tag),
            .admits = !stop->only_for || has_label(stop->only_for, name),
        };
    }
    for (uint32_t subset = 0; subset <= machine->image.header->subset_count; subset++) {
        uint16_t *hops = request->hops + (size_t)subset * routing->state_count;
        for (uint32_t i = 0, count = measure(search, subset); i < count; i++) {
            uint32_t state = search->queue[i];
            uint32_t length = search->nodes[state].distance;
            hops[state] = best_hop(search, &machine->states[state]);
            routing->longest_route =
                length > routing->longest_route ? length : routing->longest_route;
        }
    }
}

static void plan_partners(const struct routing *routing, const struct image_request *record,
                          uint16_t *partners)
{
    bool back = record->flags & REQUEST_SWITCH_BACK;
    for (uint32_t i = routing->pairs.count; i-- > 0;) {
        const struct pair *pair = &routing->pairs.items[i];
        if (pair->table == record->table) {
            partners[back ? pair->right : pair->left] = (uint16_t)(back ? pair->left : pair->right);
        }
    }
}

static void plan_request(const struct search *search, struct request *request, struct heap *heap)
{
    const struct image *image = &search->machine->image;
    const struct image_request *record = &image->requests[request->id - 1];
    size_t width = search->routing->state_count;
    request->hops = heap_take(heap, (image->header->subset_count + 1) * width, sizeof(uint16_t));
    if (request->hops) {
        plan_hops(search, request);
    }
    if (record->table && !request->goal &&
        (request->partners = heap_take(heap, width, sizeof(uint16_t)))) {
        plan_partners(search->routing, record, request->partners);
    }
}

static void plan_jumps(fsm_machine *machine)
{
    struct routing *routing = machine->routing;
    for (uint32_t state = 1; state < routing->state_count; state++) {
        uint32_t id = fsm_machine_transition_count(machine) + state;
        routing->jumps[state] = (struct transition){
            .source = machine->states,
            .to.state = &machine->states[state],
            .domain = routing->region,
            .flags = TRANSITION_EDGE,
            .id = id,
            .cause = CAUSE_REQUEST,
        };
        machine->declared[id] = &routing->jumps[state];
    }
}

void routing_plan(fsm_machine *machine)
{
    struct heap *heap = &machine->heap;
    struct routing *routing = machine->routing;
    const struct image_header *counts = machine->image.header;
    size_t width = routing->state_count;
    routing->disabled = heap_take(heap, counts->subset_count + 1, width * sizeof(bool));
    routing->jumps = counts->request_count ? heap_take(heap, width, sizeof *routing->jumps) : NULL;
    struct search search = {
        .machine = machine,
        .routing = routing,
        .first_in = heap_take(heap, width, sizeof *search.first_in),
        .next_in = heap_take(heap, counts->transition_count + 1, sizeof *search.next_in),
        .nodes = heap_take(heap, width, sizeof *search.nodes),
        .queue = heap_take(heap, width, sizeof *search.queue),
    };
    if (!heap->exhausted) {
        plan_subsets(machine);
        link_edges(&search);
    }
    for (uint32_t i = 1; !heap->exhausted && i <= routing->request_count; i++) {
        plan_request(&search, &routing->requests[i], heap);
    }
    if (routing->jumps) {
        plan_jumps(machine);
    }
    heap_free(heap, search.first_in);
    heap_free(heap, search.next_in);
    heap_free(heap, search.nodes);
    heap_free(heap, search.queue);
}
