// Replacing a file so that it is at all times either the old one or the new, never part of one.
#ifndef LAB_COMMON_WRITE_FILE_H
#define LAB_COMMON_WRITE_FILE_H

#include "lab/common/blob.h"

#include <botwright/bot/base.h>

/// A link is followed, and a device or a pipe is simply written to.
bot_status write_whole_file(const char *path, const void *bytes, size_t size, bot_error *error);

/// The same for what was written to a stream, which this closes and frees.
bot_status write_whole_stream(const char *path, struct blob_stream *stream, bot_error *error);

/// Fails with errno's account of why the file cannot be written.
bot_status fail_to_write(const char *path, bot_error *error);

/// For C that a user may edit: ends it with a comment that holds its checksum.
bot_status write_sealed_file(const char *path, const char *text, size_t size, bot_error *error);

/// Whether the file is still as that function wrote it.
bool is_sealed_file(const char *path);

#endif
