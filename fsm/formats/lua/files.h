// Running the files of a machine: the outermost, and those of its sub-machines.
#ifndef FSM_FORMATS_LUA_FILES_H
#define FSM_FORMATS_LUA_FILES_H

#include "fsm/formats/lua/values.h"

/// Pushes what the outermost file returns, and starts the budget for all.
struct value run_outermost(struct reader *reader, const char *text, size_t size);

/// Runs the file that `path` names from the one being read, and pushes what it returns. It fills in
/// the `file` of `source`. A file that cannot be read ends the run.
struct value run_sub_machine(struct reader *reader, struct value path, struct value arguments,
                             struct source *source);

#endif
