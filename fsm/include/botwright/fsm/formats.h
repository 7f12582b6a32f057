/// Machines from source files. These live in libbotwright-formats, which needs Lua 5.4,
/// libxml2 and Duktape. A game that ships only images does without, unless they hold ECMAScript.
#ifndef BOTWRIGHT_FSM_FORMATS_H
#define BOTWRIGHT_FSM_FORMATS_H

#include <botwright/fsm/image.h>

#define FSM_MAX_SOURCE (64L * 1024 * 1024) ///< In bytes.

/// Makes a machine, which the caller releases, from a .fsm file, an SCXML chart, a Gem file or an
/// image. Unless the bindings have a language, fsm_scxml_language() is bound. `options` may be
/// NULL.
FSM_API fsm_status fsm_machine_read(const char *path, const fsm_load_options *options,
                                    fsm_machine **machine, fsm_error *error);

/// Whether that function takes the file for Gem, the one notation that has roots and modes. It may
/// read the file, and so use up a pipe.
FSM_API bool fsm_file_is_gem(const char *path);

/// Describes to a builder the machine in the text of a .fsm file: see docs/fsm-format.md. Its
/// faults go to the builder, under the name `file`. Its sub-machines are looked for beside that.
FSM_API void fsm_builder_read_lua(fsm_builder *builder, const char *file, const char *text,
                                  size_t size);

/// The same for an SCXML chart: see docs/scxml.md. Files that it names are looked for beside
/// `file`.
FSM_API void fsm_builder_read_scxml(fsm_builder *builder, const char *file, const char *text,
                                    size_t size);

/// The same for a Gem .def, .ext or .inc file: see docs/gem.md. Of `options`, which may be NULL, it
/// uses the roots, the modes and the allocator.
FSM_API void fsm_builder_read_gem(fsm_builder *builder, const char *file, const char *text,
                                  size_t size, const fsm_load_options *options);

#endif
