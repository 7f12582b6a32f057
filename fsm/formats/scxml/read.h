// The SCXML reader, for those who have a say in where its files come from.
#ifndef FSM_FORMATS_SCXML_READ_H
#define FSM_FORMATS_SCXML_READ_H

#include "fsm/formats/scxml/files.h"

#include <botwright/fsm/builder.h>

/// As fsm_builder_read_scxml().
void read_scxml(fsm_builder *builder, struct files *files, const char *file, const char *text,
                size_t size);

#endif
