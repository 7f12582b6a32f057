#include "os/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40 // as the kernel has it

/// Puts `name` in place of the last name in `path`.
static bool rename_last(char path[static PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    size_t kept = slash && *name != '/' ? (size_t)(slash + 1 - path) : 0;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

bool atomic_file_find_target(const char *path, char target[static PATH_MAX])
{
    *target = '\0';
    bool fits = rename_last(target, path);
    for (int links = 0; fits && links < MAX_LINKS; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(target, next, sizeof next - 1);
        if (length < 0) {
            return *target;
        }
        next[length] = '\0';
        fits = rename_last(target, next);
    }
    errno = fits ? ELOOP : ENAMETOOLONG;
    return false;
}

static bool open_beside_target(struct atomic_file *atomic_file)
{
    uint64_t unique;
    if (getentropy(&unique, sizeof unique) != 0) {
        return false;
    }
    char name[32];
    snprintf(name, sizeof name, ".botwright-%016" PRIx64, unique);
    memcpy(atomic_file->path, atomic_file->target, PATH_MAX);
    return rename_last(atomic_file->path, name) &&
           (atomic_file->file =
                open(atomic_file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0;
}

bool atomic_file_open(struct atomic_file *atomic_file, const char *path)
{
    *atomic_file = (struct atomic_file){0};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !(S_ISREG(old.st_mode) && old.st_nlink)) { // There is no name to take over.
        atomic_file->file = open(path, O_WRONLY | O_CLOEXEC);
        return atomic_file->is_open = atomic_file->file >= 0;
    }
    // Renaming would pay no heed to a file's being read-only.
    bool is_writable = exists ? access(path, W_OK) == 0 : errno == ENOENT;
    atomic_file->is_open = is_writable && atomic_file_find_target(path, atomic_file->target) &&
                           open_beside_target(atomic_file);
    if (atomic_file->is_open && exists) {
        fchmod(atomic_file->file, old.st_mode & 0777);
    }
    return atomic_file->is_open;
}

bool atomic_file_append(struct atomic_file *atomic_file, const void *bytes, size_t size)
{
    for (const char *at = bytes; size;) {
        ssize_t written = write(atomic_file->file, at, size);
        if (written >= 0) {
            at += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool atomic_file_write(struct atomic_file *atomic_file, const void *bytes, size_t size)
{
    return atomic_file_append(atomic_file, bytes, size) &&
           (fsync(atomic_file->file) == 0 || errno == EINVAL || errno == EROFS);
}

bool atomic_file_commit(struct atomic_file *atomic_file)
{
    if (*atomic_file->path && rename(atomic_file->path, atomic_file->target) != 0) {
        return false;
    }
    *atomic_file->path = '\0';
    return true;
}

void atomic_file_close(struct atomic_file *atomic_file)
{
    int cause = errno;
    if (atomic_file->is_open) {
        close(atomic_file->file);
        if (*atomic_file->path) {
            unlink(atomic_file->path);
        }
    }
    atomic_file->is_open = false;
    errno = cause;
}
