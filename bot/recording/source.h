// The text of a recording, from a file that is gzipped or not. That of a gzip member is held back
// until its checksum has vouched for it, unless the member is cut short or very long.
#ifndef BOT_RECORDING_SOURCE_H
#define BOT_RECORDING_SOURCE_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>
#include <zlib.h>

enum source_state {
    SOURCE_OPEN,
    SOURCE_ENDED,
    SOURCE_CUT_SHORT,
    SOURCE_DAMAGED,
    SOURCE_FAILED, ///< With `error_number`.
};

struct source {
    enum source_state state;
    int error_number;
    char *text;
    size_t start, end; ///< The part of `text` that is still to be used. The user moves `start` on.

    size_t room;
    FILE *file;
    bool is_gzipped;
    bool is_in_member;
    bool has_members; ///< One has been read to its end.
    off_t member_at;  ///< Where in the file the present one begins.
    z_stream stream;
    unsigned char input[64 * 1024];
};

/// `source` starts as zeros, and needs closing even if this fails, as its state tells.
void source_open(struct source *source, const char *path);
void source_close(struct source *source);

/// Adds text, or leaves SOURCE_OPEN, or both. The text may move.
void source_read(struct source *source);

/// After SOURCE_DAMAGED: drops the text that is left, and goes to the next gzip member or the end.
void source_skip_damage(struct source *source);

#endif
