// A new file that takes an old one's place in one step, so that the name never leads to part of
// one.
#ifndef OS_ATOMIC_FILE_H
#define OS_ATOMIC_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/// All zeros is one that is closed.
struct atomic_file {
    bool is_open;
    int file;
    /// Where it lies until it is committed. "" after that, and for a device or a pipe, which is
    /// simply written to.
    char path[PATH_MAX];
    char target[PATH_MAX];
};

// Each returns false, with errno set, if it fails.

/// The name that writing to `path` would replace or make: a link is followed, even to no file.
bool atomic_file_find_target(const char *path, char target[static PATH_MAX]);

/// Begins an empty file beside the target, with its permissions. Close it either way.
bool atomic_file_open(struct atomic_file *atomic_file, const char *path);

bool atomic_file_append(struct atomic_file *atomic_file, const void *bytes, size_t size);

/// The same, but it returns only once the bytes are on the disk.
bool atomic_file_write(struct atomic_file *atomic_file, const void *bytes, size_t size);

/// Puts it in the target's place. Its file stays open.
bool atomic_file_commit(struct atomic_file *atomic_file);

/// Removes it, unless it was committed. Leaves errno alone.
void atomic_file_close(struct atomic_file *atomic_file);

#endif
