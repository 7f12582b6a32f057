#include "bot/recording/sink.h"

#include <errno.h>
#include <fcntl.h>

#define FILE_MODE "wb4" // at level 4

bool sink_open(struct sink *sink, const char *path)
{
    *sink = (struct sink){.path = path};
    bool is_writable = new_file_open(&sink->new_file, path);
    // A crash would leave a new_file behind. But the reader of a pipe would take closing for the
    // end.
    if (*sink->new_file.path) {
        new_file_close(&sink->new_file);
    }
    return is_writable;
}

bool sink_close(struct sink *sink)
{
    sheet_free(&sink->held);
    bool is_whole = !sink->file || gzclose(sink->file) == Z_OK;
    new_file_close(&sink->new_file);
    return is_whole;
}

bool sink_start(struct sink *sink)
{
    if (!sink->path || sink->file) {
        return true;
    }
    struct new_file *new_file = &sink->new_file;
    if (!new_file->is_open && !new_file_open(new_file, sink->path)) {
        return false;
    }
    sink->file = gzdopen(fcntl(new_file->file, F_DUPFD_CLOEXEC, 0), FILE_MODE);
    return sink->file && sink_write(sink, sink->held.text, sink->held.size) &&
           sink_flush(sink, Z_FINISH) && new_file_commit(new_file);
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
