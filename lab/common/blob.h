// A file's bytes in memory.
#ifndef LAB_COMMON_BLOB_H
#define LAB_COMMON_BLOB_H

#include <botwright/bot/base.h>

#define MAX_BLOB_SIZE (512L * 1024 * 1024)

/// All zeros is none. Free `bytes` with free().
struct blob {
    void *bytes;
    size_t size;
};

bot_status blob_read(const char *path, struct blob *blob, bot_error *error);
bot_status blob_copy(const void *bytes, size_t size, struct blob *blob, bot_error *error);

#endif
