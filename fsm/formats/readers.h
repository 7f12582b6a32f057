// What fsm_machine_read() and <invoke> need of the three readers, beyond their public functions.
#ifndef FSM_FORMATS_READERS_H
#define FSM_FORMATS_READERS_H

#include <botwright/fsm/formats.h>

struct files; // scxml/files.h

/// As fsm_builder_read_lua(), with the allocator and the `includes` of the options.
void read_lua(fsm_builder *builder, const fsm_load_options *options, const char *file,
              const char *text, size_t size);

/// As fsm_builder_read_scxml().
void read_scxml(fsm_builder *builder, struct files *files, const char *file, const char *text,
                size_t size);

bool gem_is_path(const char *path);

/// Whether it begins as Gem text does, and as neither Lua nor XML can.
bool gem_is_text(const char *text, size_t size);

/// As fsm_builder_read_gem(), but finds the file among the roots and reads it.
void gem_read_file(fsm_builder *builder, const char *path, const fsm_load_options *options);

#endif
