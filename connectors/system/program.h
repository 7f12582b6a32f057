// Finding an installed program.
#ifndef CONNECTORS_SYSTEM_PROGRAM_H
#define CONNECTORS_SYSTEM_PROGRAM_H

#include <limits.h>
#include <stdbool.h>

/// Gives the absolute path of `name`, which is a path itself or lies in PATH or /usr/games.
bool program_find(const char *name, char path[static PATH_MAX]);

#endif
