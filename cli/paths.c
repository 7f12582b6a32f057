// Whether two paths name one file.
#include "cli/cli.h"
#include "os/atomic_file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/// Where a file is, or would be once it is made.
struct location {
    struct stat found; ///< The file, or else its folder.
    const char *name;  ///< What is missing there, or "".
    char target[PATH_MAX];
};

static bool locate(const char *path, struct location *location)
{
    location->name = "";
    if (stat(path, &location->found) == 0) {
        return true;
    }
    char *target = location->target;
    if (!atomic_file_find_target(path, target)) {
        return false;
    }
    const char *slash = strrchr(target, '/');
    location->name = slash ? slash + 1 : target;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(location->name - target), target);
    return *location->name && stat(folder, &location->found) == 0;
}

bool is_same_file(const char *path, const char *other_path)
{
    struct location one;
    struct location other;
    return path && other_path && locate(path, &one) && locate(other_path, &other) &&
           strcmp(one.name, other.name) == 0 && one.found.st_dev == other.found.st_dev &&
           one.found.st_ino == other.found.st_ino;
}
