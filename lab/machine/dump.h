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

/// Writes text so that within Graphviz's quotes it stays text. If `wrapped`, a long one is broken
/// into lines at "and" and "or".
void dump_dot_text(FILE *out, const char *text, bool wrapped);

/// "4 states, 4 parameters, 6 transitions".
void dump_counts(const fsm_machine *machine, FILE *out);

#endif
