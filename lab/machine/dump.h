// Describing a machine: in words, as JSON, and for Graphviz. A description depends on the image
// alone, so a source and the image built from it get the same one.
#ifndef LAB_MACHINE_DUMP_H
#define LAB_MACHINE_DUMP_H

#include <botwright/fsm/requests.h>

#include <stdio.h>

/// Each returns false when out of memory.
bool dump_words(const fsm_machine *machine, FILE *out);
bool dump_json(const fsm_machine *machine, FILE *out);
bool dump_dot(const fsm_machine *machine, FILE *out);

/// "4 states, 4 parameters, 6 transitions".
void dump_counts(const fsm_machine *machine, FILE *out);

// What the three share.

const char *state_kind_name(fsm_state_info state);
const char *param_type_name(fsm_param_type type);

/// The `n`th tag of a state, from 0; NULL after the last. With fsm_machine_only_for() and
/// fsm_machine_part() it is a `state_names`.
typedef const char *state_names(const fsm_machine *machine, fsm_state_id state, uint32_t n);
state_names state_tag_name;

/// When a transition fires, for the caller to free; NULL when out of memory.
char *transition_reason(const fsm_machine *machine, fsm_transition_id transition);

#endif
