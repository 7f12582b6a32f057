#include "tests/conformance/source.h"

#include "fsm/formats/gem/expand.h"

#include <string.h>

void source_open(struct source *source, const char *path, const char *const *folders)
{
    *source = (struct source){{fsm_builder_create(NULL), path}};
    struct gem_roots roots;
    const struct gem_file *file =
        gem_roots_open(&roots, &source->reader, folders) ? gem_file_first(&roots, path) : NULL;
    const struct gem_node *root =
        file ? gem_expand(&roots, file, (struct gem_place){0}, NULL) : NULL;
    for (const struct gem_node *node = root ? root->first : NULL; node; node = node->next) {
        if (gem_is_block(node, "fsm")) {
            source->block = node;
            return;
        }
    }
    die("%s has no machine at its top level", path);
}

void source_close(struct source *source)
{
    fsm_builder_destroy(source->reader.builder);
    gem_reader_close(&source->reader);
}

static int count_keys(const struct gem_node *block, const char *key)
{
    int count = 0;
    FOR_EACH_CHILD(child, block) {
        count += gem_is_block(child, key);
    }
    return count;
}

int source_count_having(const struct source *source, const char *outer, const char *inner,
                        int least, struct names *names)
{
    int count = 0;
    FOR_EACH_CHILD(block, source->block) {
        if (gem_is_block(block, outer) && count_keys(block, inner) >= least) {
            count++;
            if (names) {
                names_note(names, block->first->text);
            }
        }
    }
    return count;
}

void source_find_unknown(const struct source *source, const char *key, const fsm_machine *machine,
                         bool (*is_known)(const fsm_machine *, const char *), struct names *names)
{
    FOR_EACH_CHILD(block, source->block) {
        FOR_EACH_CHILD(child, block) {
            if (gem_is_block(child, key) && !is_known(machine, child->first->text)) {
                names_note(names, child->first->text);
            }
        }
    }
}

int source_count_links(const struct source *source)
{
    int count = 0;
    FOR_EACH_CHILD(block, source->block) {
        count += count_keys(block, "link");
    }
    return count;
}

/// Whether a state's block gives the tag before `end`, which may be NULL.
static bool is_tagged(const struct gem_node *state, const char *tag, const struct gem_node *end)
{
    for (const struct gem_node *key = state->first; key && key != end; key = key->next) {
        if (gem_is_block(key, "tag") && gem_same(key->first->text, tag)) {
            return true;
        }
    }
    return false;
}

bool source_repeats_a_tag(const struct source *source)
{
    FOR_EACH_CHILD(block, source->block) {
        FOR_EACH_CHILD(key, block) {
            if (gem_is_block(key, "tag") && is_tagged(block, key->first->text, key)) {
                return true;
            }
        }
    }
    return false;
}

static void add_edge(struct graph *graph, const struct gem_node *source,
                     const struct gem_node *target)
{
    uint32_t from = fsm_machine_find_state(graph->machine, source->text).index;
    uint8_t to = (uint8_t)fsm_machine_find_state(graph->machine, target->text).index;
    uint8_t *targets = graph->targets[from];
    uint8_t *slot = memchr(targets, to, graph->degree[from]);
    if (!slot) {
        slot = &targets[graph->degree[from]++];
        *slot = to;
        graph->edge_count++;
    }
    if (!graph->reading.first_to_last) {
        memmove(targets + 1, targets, (size_t)(slot - targets));
        *targets = to;
    }
}

static void add_tagged_edges(struct graph *graph, const struct gem_node *key)
{
    const struct gem_node *to = key->parent;
    bool at_end = graph->reading.tags_at_end;
    FOR_EACH_CHILD(from, to->parent) {
        bool has_all = gem_is_block(from, "state");
        FOR_EACH_CHILD(tag, key) {
            has_all = has_all && is_tagged(from, tag->text, at_end ? NULL : key);
        }
        if (has_all) {
            add_edge(graph, from->first, to->first);
        }
        if (from == to && !at_end) {
            return;
        }
    }
}

void graph_build(struct graph *graph, const struct source *source, const fsm_machine *machine,
                 struct reading reading)
{
    if (fsm_machine_state_count(machine) >= MAX_STATES) {
        die("a machine has %u states", fsm_machine_state_count(machine));
    }
    *graph = (struct graph){machine, reading};
    FOR_EACH_CHILD(state, source->block) {
        FOR_EACH_CHILD(key, state) {
            if (gem_is_block(key, "to") || gem_is_block(key, "transit")) {
                add_edge(graph, state->first, key->first);
            } else if (gem_is_block(key, "from")) {
                add_edge(graph, key->first, state->first);
            } else if (gem_is_block(key, "fromTagged")) {
                add_tagged_edges(graph, key);
            }
        }
    }
}

static bool admits(const struct graph *graph, fsm_state_id state, const char *request)
{
    uint32_t n = 0;
    for (const char *name; (name = fsm_machine_only_for(graph->machine, state, n)); n++) {
        if (strcmp(name, request) == 0) {
            return true;
        }
    }
    return n == 0 || graph->reading.no_conditions;
}

int32_t graph_route(const struct graph *graph, fsm_state_id from, fsm_request_id request,
                    fsm_subset_id subset, fsm_state_id route[MAX_STATES])
{
    fsm_request_info info = fsm_machine_request(graph->machine, request);
    fsm_state_id queue[MAX_STATES] = {from};
    fsm_state_id before[MAX_STATES] = {0};
    int32_t distance[MAX_STATES] = {0};
    before[from.index] = from;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        fsm_state_id state = queue[head];
        if (fsm_machine_has_tag(graph->machine, state, info.tag)) {
            for (fsm_state_id s = state; s.index != from.index; s = before[s.index]) {
                route[distance[s.index] - 1] = s;
            }
            return distance[state.index];
        }
        for (uint32_t i = 0; i < graph->degree[state.index]; i++) {
            fsm_state_id next = {graph->targets[state.index][i]};
            if (!before[next.index].index && fsm_machine_enables(graph->machine, subset, next) &&
                admits(graph, next, info.name)) {
                before[next.index] = state;
                distance[next.index] = distance[state.index] + 1;
                queue[tail++] = next;
            }
        }
    }
    return FSM_NO_ROUTE;
}
