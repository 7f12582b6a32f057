// Bytes in memory: a file's content, or what was written to a stream.
#ifndef LAB_COMMON_BLOB_H
#define LAB_COMMON_BLOB_H

#include <botwright/bot/base.h>

#include <stdio.h>

#define MAX_BLOB_SIZE (512L * 1024 * 1024)

/// All zeros is none. Free `bytes` with free().
struct blob {
    void *bytes;
    size_t size;
};

bot_status blob_read(const char *path, struct blob *blob, bot_error *error);
bot_status blob_copy(const void *bytes, size_t size, struct blob *blob, bot_error *error);

struct blob_stream {
    FILE *out;
    char *bytes; ///< Once it is closed, for the caller to free.
    size_t size;
};

/// Close it whether or not this succeeds.
bool blob_stream_open(struct blob_stream *stream);

/// Whether all that was written is in `bytes`.
bool blob_stream_close(struct blob_stream *stream);

#endif
