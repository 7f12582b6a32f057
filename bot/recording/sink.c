#include "bot/recording/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define FILE_MODE "wb4e" // at level 4, and closed to child processes

static bool can_create(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) {
        return errno == EEXIST; // A link to a file that is yet to be made.
    }
    close(file);
    return unlink(path) == 0;
}

bool sink_open(struct sink *sink, const char *path)
{
    *sink = (struct sink){.path = path, .probe = open(path, O_WRONLY | O_CLOEXEC)};
    return sink->probe >= 0 || (errno == ENOENT && can_create(path));
}

bool sink_close(struct sink *sink)
{
    if (sink->path && sink->probe >= 0) {
        close(sink->probe);
    }
    sheet_free(&sink->held);
    return !sink->file || gzclose(sink->file) == Z_OK;
}

bool sink_start(struct sink *sink)
{
    if (!sink->path || sink->file) {
        return true;
    }
    sink->file = gzopen(sink->path, FILE_MODE);
    return sink->file && sink_write(sink, sink->held.text, sink->held.size) &&
           sink_flush(sink, Z_FINISH);
}

bool sink_write(struct sink *sink, const char *text, size_t size)
{
    if (sink->file) {
        return gzfwrite(text, 1, size, sink->file) == size;
    }
    if (sink->path) {
        sheet_add(&sink->held, text, size);
    }
    errno = sink->held.is_spoilt ? ENOMEM : errno;
    return !sink->held.is_spoilt;
}

bool sink_flush(struct sink *sink, int how)
{
    return !sink->file || gzflush(sink->file, how) == Z_OK;
}
