// Bytes in memory: a file's content, or what was written to a stream.
#include "lab/common/blob.h"

#include "bot/errors.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bot_status blob_read(const char *path, struct blob *blob, bot_error *error)
{
    *blob = (struct blob){0};
    char *bytes = NULL, block[BUFSIZ];
    size_t size = 0, total = 0;
    FILE *file = fopen(path, "rb"), *memory = file ? open_memstream(&bytes, &size) : NULL;
    int cause = memory ? 0 : errno;
    for (size_t got; !cause && (got = fread(block, 1, sizeof block, file)) > 0;) {
        total += got;
        cause = total > MAX_BLOB_SIZE ? EFBIG : fwrite(block, 1, got, memory) < got ? ENOMEM : 0;
    }
    cause = !cause && ferror(file) ? errno : cause;
    if (memory && fclose(memory) != 0 && !cause) {
        cause = ENOMEM;
    }
    if (file) {
        fclose(file);
    }
    if (cause) {
        free(bytes);
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot read %s: %s", path, strerror(cause));
    }
    *blob = (struct blob){bytes, size};
    return BOT_OK;
}

bot_status blob_copy(const void *bytes, size_t size, struct blob *blob, bot_error *error)
{
    *blob = (struct blob){malloc(size + 1), size};
    if (!blob->bytes) {
        return out_of_memory(error);
    }
    if (size) {
        memcpy(blob->bytes, bytes, size);
    }
    return BOT_OK;
}

bool blob_stream_open(struct blob_stream *stream)
{
    *stream = (struct blob_stream){0};
    stream->out = open_memstream(&stream->bytes, &stream->size);
    return stream->out;
}

bool blob_stream_close(struct blob_stream *stream)
{
    bool is_whole = stream->out && !ferror(stream->out);
    return stream->out && fclose(stream->out) == 0 && is_whole;
}
