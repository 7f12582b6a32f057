// A new file that takes an old one's place in one step, so that the name never leads to part of
// one.
#ifndef OS_NEW_FILE_H
#define OS_NEW_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/// All zeros is one that is closed.
struct new_file {
    bool is_open;
    int file;
    /// Where it lies until it is committed. "" after that, and for a device or a pipe, which is
    /// simply written to.
    char path[PATH_MAX];
    char target[PATH_MAX];
};

// Each returns false, with errno set, if it fails.

/// The name that writing to `path` would replace or make: a link is followed, even to no file.
bool new_file_find_target(const char *path, char target[static PATH_MAX]);

/// Begins an empty file beside the target, with its permissions. Close it either way.
bool new_file_open(struct new_file *new_file, const char *path);

/// Returns once the bytes are on the disk.
bool new_file_write(struct new_file *new_file, const void *bytes, size_t size);

/// Puts it in the target's place. Its file stays open.
bool new_file_commit(struct new_file *new_file);

/// Removes it, unless it was committed. Leaves errno alone.
void new_file_close(struct new_file *new_file);

#endif
