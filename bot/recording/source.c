#include "bot/recording/source.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MOST_HELD_BACK ((size_t)4 * 1024 * 1024)
#define GZIP_WINDOW (MAX_WBITS + 16)
#define MEMBER_MARK 0x1f8b0800U // gzip, deflated, with no flags

static void fail(struct source *source, int error_number)
{
    source->state = SOURCE_FAILED;
    source->error_number = error_number;
}

/// False if there is no more.
static bool has_input(struct source *source)
{
    z_stream *stream = &source->stream;
    if (!stream->avail_in) {
        stream->next_in = source->input;
        stream->avail_in = (uInt)fread(source->input, 1, sizeof source->input, source->file);
    }
    if (ferror(source->file)) {
        fail(source, errno);
    } else if (!stream->avail_in) {
        source->state = source->is_in_member ? SOURCE_CUT_SHORT : SOURCE_ENDED;
    }
    return source->state == SOURCE_OPEN;
}

void source_open(struct source *source, const char *path)
{
    source->file = fopen(path, "rbe");
    if (!source->file) {
        fail(source, errno);
    } else if (has_input(source) && source->input[0] == 0x1f) {
        source->is_gzipped = true;
        if (inflateInit2(&source->stream, GZIP_WINDOW) != Z_OK) {
            fail(source, ENOMEM);
        }
    }
}

void source_close(struct source *source)
{
    if (source->is_gzipped) {
        inflateEnd(&source->stream);
    }
    if (source->file) {
        fclose(source->file);
    }
    free(source->text);
}

/// Moves what is left to the front, with room for MOST_HELD_BACK after it.
static bool make_room(struct source *source)
{
    size_t left = source->end - source->start;
    if (source->start) {
        memmove(source->text, source->text + source->start, left);
    }
    source->start = 0;
    source->end = left;
    if (source->room < left + MOST_HELD_BACK) {
        size_t room = left + left / 2 + MOST_HELD_BACK + MOST_HELD_BACK / 4;
        char *text = realloc(source->text, room + 1);
        if (!text) {
            fail(source, ENOMEM);
            return false;
        }
        source->text = text;
        source->room = room;
    }
    return true;
}

static void copy_input(struct source *source)
{
    if (has_input(source)) {
        memcpy(source->text + source->end, source->stream.next_in, source->stream.avail_in);
        source->end += source->stream.avail_in;
        source->stream.avail_in = 0;
    }
}

static void inflate_member(struct source *source)
{
    z_stream *stream = &source->stream;
    stream->next_out = (Bytef *)source->text + source->end;
    stream->avail_out = MOST_HELD_BACK;
    int status = Z_OK;
    while (status == Z_OK && stream->avail_out && has_input(source)) {
        source->is_in_member = true;
        status = inflate(stream, Z_NO_FLUSH);
    }
    if (status == Z_STREAM_END) {
        source->is_in_member = false;
        source->has_members = true;
        source->member_at += (off_t)stream->total_in;
        inflateReset(stream);
    } else if (status == Z_MEM_ERROR) {
        fail(source, ENOMEM);
    } else if (status != Z_OK) {
        source->state = SOURCE_DAMAGED;
    }
    // In a file that was gzipped anew, as one member, doubtful text is all that there is.
    if (source->state != SOURCE_DAMAGED || !source->has_members) {
        source->end += MOST_HELD_BACK - stream->avail_out;
    }
}

void source_read(struct source *source)
{
    if (source->state == SOURCE_OPEN && make_room(source)) {
        (source->is_gzipped ? inflate_member : copy_input)(source);
    }
}

/// Reads past the next MEMBER_MARK. False if there is none.
static bool find_mark(struct source *source)
{
    z_stream *stream = &source->stream;
    uint32_t latest = 0;
    for (; latest != MEMBER_MARK && has_input(source); stream->avail_in--) {
        latest = latest << 8 | *stream->next_in++;
        source->member_at++;
    }
    source->member_at -= (off_t)sizeof latest;
    return latest == MEMBER_MARK;
}

/// False for a pipe, which stays where it is.
static bool seek_input(struct source *source, off_t place)
{
    if (fseeko(source->file, place, SEEK_SET) != 0) {
        return false;
    }
    source->stream.avail_in = 0;
    return true;
}

void source_skip_damage(struct source *source)
{
    source->start = source->end;
    source->is_in_member = false;
    source->has_members = true;
    inflateReset(&source->stream);
    // Damage may show only after the next member has begun, so the search starts within this one.
    source->state = seek_input(source, ++source->member_at) ? SOURCE_OPEN : SOURCE_ENDED;
    if (source->state == SOURCE_OPEN && find_mark(source)) {
        seek_input(source, source->member_at);
    }
}
