// What a Gem file says that its machine does not keep, and the routes that other readings of it
// would give. This works on the reader's blocks, and shares nothing with the engine's routing.
#ifndef TESTS_CONFORMANCE_SOURCE_H
#define TESTS_CONFORMANCE_SOURCE_H

#include "fsm/formats/gem/tree.h"
#include "tests/conformance/figures.h"

#include <botwright/fsm/requests.h>

#define MAX_STATES 256

struct source {
    struct gem_reader reader;
    const struct gem_node *block; ///< The machine's.
};

void source_open(struct source *source, const char *path, const char *const *folders);
void source_close(struct source *source);

/// How many blocks with the key `outer` have at least `least` with the key `inner`. Their names go
/// to `names`, unless that is NULL.
int source_count_having(const struct source *source, const char *outer, const char *inner,
                        int least, struct names *names);

/// Adds the names under `key`, in any state, that `is_known` denies.
void source_find_unknown(const struct source *source, const char *key, const fsm_machine *machine,
                         bool (*is_known)(const fsm_machine *, const char *), struct names *names);

int source_count_links(const struct source *source);
bool source_repeats_a_tag(const struct source *source);

struct reading {
    bool first_to_last; ///< The order in which edges are tried.
    bool tags_at_end;   ///< Where fromTagged is resolved.
    bool no_conditions;
};

struct graph {
    const fsm_machine *machine;
    struct reading reading;
    int edge_count;
    uint32_t degree[MAX_STATES];
    uint8_t targets[MAX_STATES][MAX_STATES]; ///< In the order in which they are tried.
};

void graph_build(struct graph *graph, const struct source *source, const fsm_machine *machine,
                 struct reading reading);

/// As fsm_machine_route().
int32_t graph_route(const struct graph *graph, fsm_state_id from, fsm_request_id request,
                    fsm_subset_id subset, fsm_state_id route[MAX_STATES]);

#endif
