#include "os/draft.h"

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

bool draft_find_target(const char *path, char target[static PATH_MAX])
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

static bool open_beside_target(struct draft *draft)
{
    uint64_t unique;
    if (getentropy(&unique, sizeof unique) != 0) {
        return false;
    }
    char name[32];
    snprintf(name, sizeof name, ".botwright-%016" PRIx64, unique);
    memcpy(draft->path, draft->target, PATH_MAX);
    return rename_last(draft->path, name) &&
           (draft->file = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0;
}

bool draft_open(struct draft *draft, const char *path)
{
    *draft = (struct draft){0};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !(S_ISREG(old.st_mode) && old.st_nlink)) { // There is no name to take over.
        draft->file = open(path, O_WRONLY | O_CLOEXEC);
        return draft->is_open = draft->file >= 0;
    }
    // Renaming would pay no heed to a file's being read-only.
    bool is_writable = exists ? access(path, W_OK) == 0 : errno == ENOENT;
    draft->is_open =
        is_writable && draft_find_target(path, draft->target) && open_beside_target(draft);
    if (draft->is_open && exists) {
        fchmod(draft->file, old.st_mode & 0777);
    }
    return draft->is_open;
}

bool draft_write(struct draft *draft, const void *bytes, size_t size)
{
    for (const char *at = bytes; size;) {
        ssize_t written = write(draft->file, at, size);
        if (written >= 0) {
            at += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return fsync(draft->file) == 0 || errno == EINVAL || errno == EROFS;
}

bool draft_commit(struct draft *draft)
{
    if (*draft->path && rename(draft->path, draft->target) != 0) {
        return false;
    }
    *draft->path = '\0';
    return true;
}

void draft_close(struct draft *draft)
{
    int cause = errno;
    if (draft->is_open) {
        close(draft->file);
        if (*draft->path) {
            unlink(draft->path);
        }
    }
    draft->is_open = false;
    errno = cause;
}
