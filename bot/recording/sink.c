#include "bot/recording/sink.h"

#include <errno.h>
#include <fcntl.h>

#define FILE_MODE "wb4" // at level 4

bool sink_open(struct sink *sink, const char *path)
{
    *sink = (struct sink){.path = path};
    bool is_writable = draft_open(&sink->draft, path);
    // A crash would leave a draft behind. But the reader of a pipe would take closing for the end.
    if (*sink->draft.path) {
        draft_close(&sink->draft);
    }
    return is_writable;
}

bool sink_close(struct sink *sink)
{
    sheet_free(&sink->held);
    bool is_whole = !sink->file || gzclose(sink->file) == Z_OK;
    draft_close(&sink->draft);
    return is_whole;
}

bool sink_start(struct sink *sink)
{
    if (!sink->path || sink->file) {
        return true;
    }
    struct draft *draft = &sink->draft;
    if (!draft->is_open && !draft_open(draft, sink->path)) {
        return false;
    }
    sink->file = gzdopen(fcntl(draft->file, F_DUPFD_CLOEXEC, 0), FILE_MODE);
    return sink->file && sink_write(sink, sink->held.text, sink->held.size) &&
           sink_flush(sink, Z_FINISH) && draft_commit(draft);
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
