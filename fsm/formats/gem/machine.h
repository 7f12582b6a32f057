// What a machine's block declares. Names ignore case, and the builder's do not, so each is looked
// up here for its one spelling.
#ifndef FSM_FORMATS_GEM_MACHINE_H
#define FSM_FORMATS_GEM_MACHINE_H

#include "fsm/formats/gem/table.h"
#include "fsm/formats/gem/values.h"

struct gem_machine {
    struct gem_reader *reader;
    struct gem_table states, tags;              ///< Of records that are private to states.c.
    struct gem_table requests, tables, subsets; ///< Of struct gem_declaration.
    struct gem_table spellings;                 ///< Of tags, conditions and requests.
    struct gem_table parts;
    uint32_t part_count; ///< Zero until {Split}.
    uint32_t edge_count;
    uint32_t suggestions;
    uint32_t search; ///< Counts those for tagged states.
};

struct gem_declaration {
    const struct gem_node *name; ///< In the first block that has it.
};

// machine.c

/// Describes to the builder the blocks from `first` on. `place` is that of the machine.
void gem_describe_machine(struct gem_reader *reader, const struct gem_node *first,
                          struct gem_place place);

/// The first spelling of a name that `spellings` was given.
const char *gem_spelling(struct gem_machine *machine, struct gem_table *spellings,
                         const char *name);

/// Tells that `name` is not in `known`, and what it may have been meant to be. `what` is "state";
/// `outcome` is ", so the edge is dropped".
void gem_tell_unknown(struct gem_machine *machine, const struct gem_node *name, fsm_status status,
                      const struct gem_table *known, const char *what, const char *outcome);

/// Warns of a second block where there is room for one.
void gem_tell_repeated(struct gem_machine *machine, const struct gem_node *block);

// states.c

void gem_declare_state(struct gem_machine *machine, const struct gem_node *name);

/// The name of a state as it was declared, or NULL.
const char *gem_state_name(const struct gem_machine *machine, const char *name);

/// Once all are declared, and in order: takes in a state's block.
void gem_read_state(struct gem_machine *machine, const struct gem_node *block);

/// Once all are read: describes them and their edges.
void gem_describe_states(struct gem_machine *machine);

// requests.c: each describes one block, once all that it may name is declared.

void gem_describe_request(struct gem_machine *machine, const struct gem_node *block);
void gem_describe_subset(struct gem_machine *machine, const struct gem_node *block);
void gem_describe_switch(struct gem_machine *machine, const struct gem_node *block);

#endif
