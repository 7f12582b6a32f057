// Replacing a file so that it is at all times either the old one or the new, never part of one.
#include "lab/common/write_file.h"

#include "base/hash.h"
#include "bot/errors.h"
#include "os/atomic_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEAL \
    "// Checksum %016" PRIx64 ". Once this file is edited, botwright will not replace it.\n"
#define SEAL_SIZE 128

bot_status fail_to_write(const char *path, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

static bot_status write_with_ending(const char *path, const void *bytes, size_t size,
                                    const char *ending, bot_error *error)
{
    struct atomic_file atomic_file;
    bool is_done =
        atomic_file_open(&atomic_file, path) && atomic_file_write(&atomic_file, bytes, size) &&
        atomic_file_write(&atomic_file, ending, strlen(ending)) && atomic_file_commit(&atomic_file);
    atomic_file_close(&atomic_file);
    return is_done ? BOT_OK : fail_to_write(path, error);
}

bot_status write_whole_file(const char *path, const void *bytes, size_t size, bot_error *error)
{
    return write_with_ending(path, bytes, size, "", error);
}

bot_status write_whole_stream(const char *path, struct blob_stream *stream, bot_error *error)
{
    bot_status status = blob_stream_close(stream)
                            ? write_whole_file(path, stream->bytes, stream->size, error)
                            : out_of_memory(error);
    free(stream->bytes);
    return status;
}

bot_status write_sealed_file(const char *path, const char *text, size_t size, bot_error *error)
{
    char seal[SEAL_SIZE];
    snprintf(seal, sizeof seal, SEAL, hash_bytes(HASH_START, text, size));
    return write_with_ending(path, text, size, seal, error);
}

bool is_sealed_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    bool ends_in_seal = false;
    uint64_t digest = HASH_START;
    char *line = NULL;
    size_t room = 0;
    for (ssize_t size; (size = getline(&line, &room, file)) > 0;) {
        char seal[SEAL_SIZE];
        snprintf(seal, sizeof seal, SEAL, digest);
        ends_in_seal = strcmp(line, seal) == 0;
        digest = hash_bytes(digest, line, (size_t)size);
    }
    free(line);
    fclose(file);
    return ends_in_seal;
}
