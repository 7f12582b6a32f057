#include "lab/base/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// These return 0, or what errno was.

static int write_and_close(int file, const char *bytes, size_t size)
{
    int cause = 0;
    while (size && !cause) {
        ssize_t written = write(file, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            cause = errno;
        }
    }
    if (!cause && fsync(file) != 0 && errno != EINVAL && errno != EROFS) {
        cause = errno;
    }
    return close(file) != 0 && !cause ? errno : cause;
}

static int replace(const char *path, const struct stat *old, const void *bytes, size_t size)
{
    char draft[PATH_MAX];
    const char *slash = strrchr(path, '/');
    if (snprintf(draft, sizeof draft, "%.*s.botwright-%ld", slash ? (int)(slash + 1 - path) : 0,
                 path, (long)getpid()) >= PATH_MAX) {
        return ENAMETOOLONG;
    }
    unlink(draft);
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file < 0) {
        return errno;
    }
    if (old) {
        fchmod(file, old->st_mode & 0777);
    }
    int cause = write_and_close(file, bytes, size);
    if (!cause && rename(draft, path) != 0) {
        cause = errno;
    }
    if (cause) {
        unlink(draft);
    }
    return cause;
}

bot_status write_whole_file(const char *path, const void *bytes, size_t size, bot_error *error)
{
    struct stat old;
    char real[PATH_MAX];
    int cause;
    if (stat(path, &old) != 0) {
        cause = replace(path, NULL, bytes, size);
    } else if (S_ISREG(old.st_mode)) {
        cause = replace(realpath(path, real) ? real : path, &old, bytes, size);
    } else {
        int file = open(path, O_WRONLY);
        cause = file < 0 ? errno : write_and_close(file, bytes, size);
    }
    return cause ? bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(cause))
                 : BOT_OK;
}
