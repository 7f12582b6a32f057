// The folder and the extension of a path, by its spelling alone.
#ifndef FSM_FORMATS_PATH_H
#define FSM_FORMATS_PATH_H

#include "base/c_locale.h"

#include <string.h>

/// How much of a path is its folder, with the last slash. `path` may be NULL.
static inline int folder_length(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? (int)(slash + 1 - path) : 0;
}

/// `extension` has its dot. Case is ignored.
static inline bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && c_strcasecmp(dot, extension) == 0;
}

#endif
