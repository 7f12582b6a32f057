// What fsm_machine_read() needs of the Gem reader.
#ifndef FSM_FORMATS_GEM_READ_H
#define FSM_FORMATS_GEM_READ_H

#include <botwright/fsm/formats.h>

bool gem_is_path(const char *path);

/// Whether it begins as Gem text does, and as neither Lua nor XML can.
bool gem_is_text(const char *text, size_t size);

/// As fsm_builder_read_gem(), but finds the file among the roots and reads it.
void gem_read_file(fsm_builder *builder, const char *path, const fsm_load_options *options);

#endif
