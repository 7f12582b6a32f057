// The file that a recording goes to. It is left as it was until sink_start(), and text is held
// back until then, so that a game that never begins costs nobody an earlier recording.
#ifndef BOT_RECORDING_SINK_H
#define BOT_RECORDING_SINK_H

#include "bot/recording/sheet.h"
#include "os/new_file.h"

#include <zlib.h>

/// All zeros is a sink that takes everything and keeps nothing.
struct sink {
    const char *path;
    struct new_file new_file;
    struct sheet held;
    gzFile file;
};

// Each returns false, with errno set, if it fails.

/// Finds out whether `path`, which must outlast the sink, can be written. Close it either way.
bool sink_open(struct sink *sink, const char *path);
bool sink_close(struct sink *sink);

/// Replaces the file in one step with what was held back, as one gzip member, which is a recording
/// that can be read. Only the first call counts.
bool sink_start(struct sink *sink);

bool sink_write(struct sink *sink, const char *text, size_t size);

/// With Z_SYNC_FLUSH, all so far can be read after a crash. Z_FINISH also ends a gzip member, whose
/// checksum then vouches for it.
bool sink_flush(struct sink *sink, int how);

#endif
