// Reading an image's tags, edges, requests, subsets and switch tables, and finding their errors.
#include "fsm/machine/request_routing.h"

#include "base/array.h"
#include "fsm/base/name_pool.h"

#include <string.h>

/// What a name is the name of. Each counts from 1.
struct meaning {
    uint32_t state, tag, request, subset;
    bool is_table;
};

struct reader {
    fsm_machine *machine;
    const struct image *image;
    struct routing *routing;
    const struct checker *checker;
    struct meaning *meanings; ///< By name.
    uint64_t effort;          ///< Spent on pairing states.
    size_t suggesting;        ///< Spent on suggestions.
};

bool stop_has_tag(const struct stop *stop, uint32_t tag)
{
    const struct label *label = stop->tags;
    while (label && label->tag != tag) {
        label = label->next;
    }
    return label;
}

const char *part_name(const fsm_machine *machine, uint32_t state, uint32_t part)
{
    const struct label *label = machine->routing->stops[state].parts;
    for (; label && part; part--) {
        label = label->next;
    }
    return label ? machine->image.names + label->name : FSM_LINKED_PART;
}

static const char *name_at(const struct reader *reader, uint32_t name)
{
    return reader->image->names + name;
}

// States and edges

static const struct label **list_for(const struct routing *routing, const struct image_extra *extra)
{
    struct stop *stop = &routing->stops[extra_is_label(extra->kind) ? extra->owner : 0];
    return extra->kind == EXTRA_TAG        ? &stop->tags
           : extra->kind == EXTRA_ONLY_FOR ? &stop->only_for
           : extra->kind == EXTRA_PART     ? &stop->parts
                                           : NULL;
}

static void read_labels(struct reader *reader)
{
    struct routing *routing = reader->routing;
    const struct image_extra *extras = reader->image->extras;
    uint32_t count = reader->image->header->extra_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *name;
        if (extras[i].kind == EXTRA_TAG && !reader->meanings[extras[i].value].tag &&
            (name = ARRAY_GROW(&reader->machine->heap, &routing->tags, 1))) {
            *name = extras[i].value;
            reader->meanings[*name].tag = routing->tags.count;
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        const struct label **list = list_for(routing, &extras[i]);
        if (list) {
            uint32_t name = extras[i].value;
            routing->labels[i] = (struct label){name, reader->meanings[name].tag, *list};
            *list = &routing->labels[i];
        }
    }
}

static void read_stop(struct reader *reader, const struct state *state)
{
    struct routing *routing = reader->routing;
    uint32_t parts = 0;
    for (const struct label *part = routing->stops[state->id].parts; part; part = part->next) {
        parts++;
    }
    if (parts > FSM_MAX_PARTS) {
        fault_state(reader->checker, state, FSM_ERROR_LIMIT, "has more than %d parts",
                    FSM_MAX_PARTS);
    } else if (parts > routing->part_count) {
        routing->part_count = parts;
    }
    reader->meanings[reader->image->states[state->id].name].state = state->id;
}

/// The first sound edge says among which states requests choose.
static const char *edge_flaw(struct routing *routing, const struct transition *edge)
{
    const struct state *parent = edge->source->parent;
    if (edge->guard || edge->event || edge->to.next ||
        edge->flags & (TRANSITION_ALWAYS | TRANSITION_NORMAL)) {
        return "is an edge, so it can have no guard, event, kind or further target";
    }
    if (!parent || !edge->to.state || edge->to.state->parent != parent ||
        parent->kind != FSM_STATE_PLAIN || kind_is_history(edge->to.state->kind)) {
        return "is an edge, so it must join two children of one plain state";
    }
    routing->region = routing->region ? routing->region : parent;
    if (parent != routing->region) {
        return "is an edge among other states than the first edge; all must have one parent";
    }
    return edge->flags & TRANSITION_TRANSIT && routing->stops[edge->source->id].transit
               ? "is that state's second transit"
               : NULL;
}

static void read_edges(struct reader *reader)
{
    struct routing *routing = reader->routing;
    for (uint32_t id = 1; id <= reader->image->header->transition_count; id++) {
        const struct transition *edge = reader->machine->declared[id];
        const char *flaw = edge->flags & TRANSITION_EDGE ? edge_flaw(routing, edge) : NULL;
        if (flaw) {
            fault_transition(reader->checker, edge, FSM_ERROR_STRUCTURE, "%s", flaw);
        } else if (edge->flags & TRANSITION_TRANSIT) {
            routing->stops[edge->source->id].transit = edge;
        }
    }
    routing->region = routing->region ? routing->region : reader->machine->states;
}

// Switch tables

/// Writes `"wrong"`, with a suggestion from among the states, and if asked the requests.
static void quote_unknown(struct reader *reader, struct text *text, uint32_t wrong, bool or_request)
{
    const struct image *image = reader->image;
    struct suggestion suggestion = {.wrong = name_at(reader, wrong), .effort = reader->suggesting};
    uint32_t requests = or_request ? image->header->request_count : 0;
    for (uint32_t i = 0;
         suggestion.effort < MAX_SUGGESTION_EFFORT && i < requests + image->header->state_count;
         i++) {
        suggestion_consider(&suggestion,
                            name_at(reader, i < requests ? image->requests[i].name
                                                         : image->states[i - requests].name));
    }
    reader->suggesting = suggestion.effort;
    text_add_suggestion(text, &suggestion);
}

static void add_pair(struct reader *reader, uint32_t table, uint32_t left, uint32_t right)
{
    struct pair *pair = ARRAY_GROW(&reader->machine->heap, &reader->routing->pairs, 1);
    if (pair) {
        *pair = (struct pair){table, left, right};
    }
}

static bool does(struct reader *reader, const struct state *state, uint32_t part, const char *what)
{
    reader->effort++;
    return routing_has_stop(reader->routing, state) &&
           strcmp(part_name(reader->machine, state->id, part), what) == 0;
}

static bool differs_only_in(struct reader *reader, const struct state *a, const struct state *b,
                            uint32_t except)
{
    for (uint32_t part = 0; part < reader->routing->part_count; part++) {
        if (part != except && !does(reader, b, part, part_name(reader->machine, a->id, part))) {
            return false;
        }
    }
    return true;
}

static void pair_by_part(struct reader *reader, const struct image_switch *entry)
{
    uint32_t part = entry->part - 1;
    FOR_EACH_CHILD(left, reader->routing->region) {
        if (reader->effort > FSM_MAX_ROUTING) {
            return;
        }
        if (!does(reader, left, part, name_at(reader, entry->left))) {
            continue;
        }
        FOR_EACH_CHILD(right, reader->routing->region) {
            if (does(reader, right, part, name_at(reader, entry->right)) &&
                differs_only_in(reader, left, right, part)) {
                add_pair(reader, entry->table, left->id, right->id);
                break;
            }
        }
    }
}

/// The state of that name, if `subject` may lead to it; otherwise 0, and that is reported.
static uint32_t find_stop(struct reader *reader, uint32_t name, enum subject subject,
                          uint32_t index, uint32_t owner)
{
    uint32_t id = reader->meanings[name].state;
    bool is_exit = subject == SUBJECT_REQUEST;
    if (id && routing_has_stop(reader->routing, &reader->machine->states[id])) {
        return id;
    }
    char words[4 * FSM_MAX_NAME];
    struct text text = text_begin(words, sizeof words);
    if (id) {
        text_add(&text, "state \"%s\", which is not among those that edges join",
                 name_at(reader, name));
    } else {
        text_add(&text, is_exit ? "unknown request or state " : "unknown state ");
        quote_unknown(reader, &text, name, is_exit);
    }
    fault_at(reader->checker, subject, index, id ? FSM_ERROR_STRUCTURE : FSM_ERROR_UNKNOWN,
             is_exit ? "request \"%s\" exits to %s" : "switch table \"%s\" has %s",
             name_at(reader, owner), words);
    return 0;
}

static void read_switch(struct reader *reader, uint32_t index)
{
    const struct image_switch *entry = &reader->image->switches[index - 1];
    reader->meanings[entry->table].is_table = true;
    if (entry->part && entry->left) {
        pair_by_part(reader, entry);
    } else if (entry->left) {
        uint32_t left = find_stop(reader, entry->left, SUBJECT_SWITCH, index, entry->table);
        uint32_t right = find_stop(reader, entry->right, SUBJECT_SWITCH, index, entry->table);
        add_pair(reader, entry->table, left, right);
    }
}

// Requests and subsets

static void declare_request(struct reader *reader, uint32_t id)
{
    const struct image_request *record = &reader->image->requests[id - 1];
    struct meaning *meaning = &reader->meanings[record->name];
    if (meaning->request) {
        fault_at(reader->checker, SUBJECT_REQUEST, id, FSM_ERROR_DUPLICATE,
                 "duplicate request \"%s\"", name_at(reader, record->name));
    }
    if (record->table && !reader->meanings[record->table].is_table) {
        fault_at(reader->checker, SUBJECT_REQUEST, id, FSM_ERROR_UNKNOWN,
                 "request \"%s\" uses unknown switch table \"%s\"", name_at(reader, record->name),
                 name_at(reader, record->table));
    }
    meaning->request = id;
    reader->routing->requests[++reader->routing->request_count] = (struct request){
        .priority = record->priority,
        .duration = (uint16_t)record->duration,
        .interrupt = record->flags & REQUEST_INTERRUPT,
        .id = (uint16_t)id,
        .tag = meaning->tag,
    };
}

/// An exit to a state becomes a request of its own, as strong as the job.
static void read_exit(struct reader *reader, uint32_t id)
{
    const struct image_request *record = &reader->image->requests[id - 1];
    struct routing *routing = reader->routing;
    struct request *job = &routing->requests[id];
    job->exit = (uint16_t)reader->meanings[record->exit].request;
    if (record->exit && !job->exit) {
        uint32_t goal = find_stop(reader, record->exit, SUBJECT_REQUEST, id, record->name);
        job->exit = (uint16_t)++routing->request_count;
        routing->requests[job->exit] = (struct request){
            .priority = job->priority, .id = job->id, .goal = &reader->machine->states[goal]};
    }
}

static void read_subset(struct reader *reader, uint32_t id)
{
    const struct image_subset *record = &reader->image->subsets[id - 1];
    struct routing *routing = reader->routing;
    const char *name = name_at(reader, record->name);
    routing->subset_parents[id] = reader->meanings[record->parent].subset;
    if (reader->meanings[record->name].subset) {
        fault_at(reader->checker, SUBJECT_SUBSET, id, FSM_ERROR_DUPLICATE,
                 "duplicate subset \"%s\"", name);
    } else if (record->parent && !routing->subset_parents[id]) {
        fault_at(reader->checker, SUBJECT_SUBSET, id, FSM_ERROR_UNKNOWN,
                 "subset \"%s\" comes from \"%s\", which is no earlier subset", name,
                 name_at(reader, record->parent));
    } else if (record->flags & SUBSET_INITIAL && routing->initial_subset) {
        fault_at(reader->checker, SUBJECT_SUBSET, id, FSM_ERROR_INITIAL,
                 "subset \"%s\" is the second initial one", name);
    }
    reader->meanings[record->name].subset = id;
    routing->initial_subset =
        record->flags & SUBSET_INITIAL ? (uint8_t)id : routing->initial_subset;
}

/// Refuses what routing_plan() would take too long over.
static void check_size(const struct reader *reader)
{
    const struct image_header *counts = reader->image->header;
    const struct routing *routing = reader->routing;
    uint64_t graph = (uint64_t)counts->state_count + counts->transition_count;
    uint64_t lists = (uint64_t)counts->state_count + counts->extra_count + routing->pairs.count;
    uint64_t requests = routing->request_count;
    if (requests && counts->state_count - 1 > FSM_MAX_ROUTED_STATES) {
        fault_state(reader->checker, reader->machine->states, FSM_ERROR_LIMIT,
                    "has requests, so it can have at most %d states", FSM_MAX_ROUTED_STATES);
    } else if (graph * (requests ? requests : 1) * (counts->subset_count + 1) > FSM_MAX_ROUTING ||
               lists * (requests + counts->rule_count) > FSM_MAX_ROUTING ||
               reader->effort > FSM_MAX_ROUTING) {
        fault_state(reader->checker, reader->machine->states, FSM_ERROR_LIMIT,
                    "is too large to work out its routes: its states and edges, times its requests "
                    "and subsets, rules or switch entries, pass %d",
                    FSM_MAX_ROUTING);
    }
}

static void read_all(struct reader *reader)
{
    const struct image_header *counts = reader->image->header;
    read_labels(reader);
    for (uint32_t id = 1; id < counts->state_count; id++) {
        read_stop(reader, &reader->machine->states[id]);
    }
    read_edges(reader);
    for (uint32_t id = 1; id <= counts->switch_count; id++) {
        read_switch(reader, id);
    }
    for (uint32_t id = 1; id <= counts->request_count; id++) {
        declare_request(reader, id);
    }
    for (uint32_t id = 1; id <= counts->request_count; id++) {
        read_exit(reader, id);
    }
    for (uint32_t id = 1; id <= counts->subset_count; id++) {
        read_subset(reader, id);
    }
    check_size(reader);
}

static bool needs_routing(const fsm_machine *machine)
{
    const struct image_header *counts = machine->image.header;
    bool needs = counts->request_count || counts->subset_count || counts->switch_count ||
                 machine->causes & CAUSE_REQUEST;
    for (uint32_t i = 0; i < counts->extra_count; i++) {
        needs |= extra_is_label(machine->image.extras[i].kind);
    }
    return needs;
}

void routing_read(fsm_machine *machine, const struct checker *checker)
{
    struct heap *heap = &machine->heap;
    const struct image_header *counts = machine->image.header;
    struct routing *routing = needs_routing(machine) ? heap_take(heap, 1, sizeof *routing) : NULL;
    if (!routing) {
        return;
    }
    machine->routing = routing;
    routing->state_count = counts->state_count;
    routing->stops = heap_take(heap, counts->state_count, sizeof *routing->stops);
    routing->labels = heap_take(heap, counts->extra_count, sizeof *routing->labels);
    routing->requests = heap_take(heap, 2 * counts->request_count + 1, sizeof *routing->requests);
    routing->subset_parents = heap_take(heap, counts->subset_count + 1, sizeof(uint32_t));
    struct reader reader = {machine, &machine->image, routing, checker,
                            heap_take(heap, counts->names_size, sizeof *reader.meanings)};
    if (!heap->exhausted) {
        read_all(&reader);
    }
    heap_free(heap, reader.meanings);
}

void routing_free(fsm_machine *machine)
{
    struct routing *routing = machine->routing;
    if (!routing) {
        return;
    }
    for (uint32_t i = 1; i <= routing->request_count; i++) {
        heap_free(&machine->heap, routing->requests[i].hops);
        heap_free(&machine->heap, routing->requests[i].partners);
    }
    void *blocks[] = {routing->stops,       routing->labels,         routing->tags.items,
                      routing->requests,    routing->subset_parents, routing->disabled,
                      routing->pairs.items, routing->jumps,          routing};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        heap_free(&machine->heap, blocks[i]);
    }
}

// The questions that a machine answers about its tags, requests and subsets.

static const char *name_or_null(const fsm_machine *machine, uint32_t name)
{
    return name ? machine->image.names + name : NULL;
}

static bool has_state(const fsm_machine *machine, fsm_state_id state)
{
    return state.index - 1 < fsm_machine_state_count(machine);
}

/// NULL if there is nothing to know of that state.
static const struct stop *stop_of(const fsm_machine *machine, fsm_state_id state)
{
    return machine->routing && has_state(machine, state) ? &machine->routing->stops[state.index]
                                                         : NULL;
}

uint32_t fsm_machine_tag_count(const fsm_machine *machine)
{
    return machine->routing ? machine->routing->tags.count : 0;
}

uint32_t fsm_machine_request_count(const fsm_machine *machine)
{
    return machine->image.header->request_count;
}

uint32_t fsm_machine_subset_count(const fsm_machine *machine)
{
    return machine->image.header->subset_count;
}

const char *fsm_machine_tag_name(const fsm_machine *machine, fsm_tag_id tag)
{
    bool exists = tag.index - 1 < fsm_machine_tag_count(machine);
    return machine->image.names + (exists ? machine->routing->tags.items[tag.index - 1] : 0);
}

fsm_request_info fsm_machine_request(const fsm_machine *machine, fsm_request_id request)
{
    if (request.index - 1 >= fsm_machine_request_count(machine)) {
        return (fsm_request_info){.name = ""};
    }
    const struct image_request *record = &machine->image.requests[request.index - 1];
    return (fsm_request_info){
        .name = machine->image.names + record->name,
        .tag = {machine->routing->requests[request.index].tag},
        .priority = record->priority,
        .duration = record->duration,
        .interrupt = record->flags & REQUEST_INTERRUPT,
        .exit = name_or_null(machine, record->exit),
        .switch_table = name_or_null(machine, record->table),
        .switch_back = record->flags & REQUEST_SWITCH_BACK,
    };
}

fsm_subset_info fsm_machine_subset(const fsm_machine *machine, fsm_subset_id subset)
{
    if (subset.index - 1 >= fsm_machine_subset_count(machine)) {
        return (fsm_subset_info){.name = ""};
    }
    return (fsm_subset_info){
        .name = machine->image.names + machine->image.subsets[subset.index - 1].name,
        .parent = {machine->routing->subset_parents[subset.index]},
        .initial = machine->routing->initial_subset == subset.index,
    };
}

fsm_tag_id fsm_machine_find_tag(const fsm_machine *machine, const char *name)
{
    fsm_tag_id tag = {name ? fsm_machine_tag_count(machine) : 0};
    while (tag.index && strcmp(fsm_machine_tag_name(machine, tag), name) != 0) {
        tag.index--;
    }
    return tag;
}

fsm_request_id fsm_machine_find_request(const fsm_machine *machine, const char *name)
{
    fsm_request_id request = {name ? fsm_machine_request_count(machine) : 0};
    while (request.index && strcmp(fsm_machine_request(machine, request).name, name) != 0) {
        request.index--;
    }
    return request;
}

fsm_subset_id fsm_machine_find_subset(const fsm_machine *machine, const char *name)
{
    fsm_subset_id subset = {name ? fsm_machine_subset_count(machine) : 0};
    while (subset.index && strcmp(fsm_machine_subset(machine, subset).name, name) != 0) {
        subset.index--;
    }
    return subset;
}

bool fsm_machine_has_tag(const fsm_machine *machine, fsm_state_id state, fsm_tag_id tag)
{
    const struct stop *stop = stop_of(machine, state);
    return stop && stop_has_tag(stop, tag.index);
}

bool fsm_machine_enables(const fsm_machine *machine, fsm_subset_id subset, fsm_state_id state)
{
    return has_state(machine, state) && subset.index <= fsm_machine_subset_count(machine) &&
           (!subset.index || routing_enables(machine->routing, subset.index, state.index));
}

static struct label nth_label(const struct label *label, uint32_t n)
{
    for (; label && n; n--) {
        label = label->next;
    }
    return label ? *label : (struct label){0};
}

fsm_tag_id fsm_machine_state_tag(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    const struct stop *stop = stop_of(machine, state);
    return (fsm_tag_id){nth_label(stop ? stop->tags : NULL, n).tag};
}

const char *fsm_machine_only_for(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    const struct stop *stop = stop_of(machine, state);
    return name_or_null(machine, nth_label(stop ? stop->only_for : NULL, n).name);
}

const char *fsm_machine_part(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    bool exists = stop_of(machine, state) && n < machine->routing->part_count;
    return exists ? part_name(machine, state.index, n) : NULL;
}

fsm_switch_pair fsm_machine_switch_pair(const fsm_machine *machine, uint32_t n)
{
    if (!machine->routing || n >= machine->routing->pairs.count) {
        return (fsm_switch_pair){0};
    }
    const struct pair *pair = &machine->routing->pairs.items[n];
    return (fsm_switch_pair){machine->image.names + pair->table, {pair->left}, {pair->right}};
}

int32_t fsm_machine_route(const fsm_machine *machine, fsm_state_id from, fsm_request_id request,
                          fsm_subset_id subset, fsm_state_id *route, size_t room)
{
    if (!has_state(machine, from) || request.index - 1 >= fsm_machine_request_count(machine) ||
        subset.index > fsm_machine_subset_count(machine)) {
        return FSM_NO_ROUTE;
    }
    const struct routing *routing = machine->routing;
    const uint16_t *hops = hops_for(routing, &routing->requests[request.index], subset.index);
    size_t length = 0;
    for (uint32_t at = hops[from.index]; at != HOP_ARRIVED; at = hops[at], length++) {
        if (at == HOP_NONE) {
            return FSM_NO_ROUTE;
        }
        if (length < room) {
            route[length].index = at;
        }
    }
    return (int32_t)length;
}
