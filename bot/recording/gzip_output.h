// The file that a recording goes to. It is left as it was until output_start(), and text is held
// back until then, so that a game that never begins costs nobody an earlier recording.
#ifndef BOT_RECORDING_GZIP_OUTPUT_H
#define BOT_RECORDING_GZIP_OUTPUT_H

#include "bot/wire/json_writer.h"
#include "os/atomic_file.h"

#include <stdio.h>

/// All zeros is an output that takes everything and keeps nothing.
struct gzip_output {
    const char *path;
    struct atomic_file atomic_file;
    struct json_writer held; ///< Since the last flush.
    FILE *file;
    struct isal_zstream *stream;
    bool is_in_member;
};

enum flush {
    FLUSH_TEXT,   ///< All so far can be read after a crash.
    FLUSH_MEMBER, ///< It also ends a gzip member, whose checksum then vouches for it.
};

// Each of these returns false, with errno set, if it fails.

/// Finds out whether `path`, which must outlast the output, can be written. Close it either way.
bool output_open(struct gzip_output *output, const char *path);
bool output_close(struct gzip_output *output);

/// Replaces the file in one step with what was held back, as one gzip member, which is a
/// recording that can be read. Only the first call counts.
bool output_start(struct gzip_output *output);

bool output_write(struct gzip_output *output, const char *text, size_t size);
bool output_flush(struct gzip_output *output, enum flush how);

#endif
