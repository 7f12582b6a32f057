#include "bot/recording/gzip_output.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

bool output_open(struct gzip_output *output, const char *path)
{
    *output = (struct gzip_output){.path = path};
    bool is_writable = atomic_file_open(&output->atomic_file, path);
    // A crash would leave the temporary file behind. But the reader of a pipe would take closing
    // for the end.
    if (*output->atomic_file.path) {
        atomic_file_close(&output->atomic_file);
    }
    return is_writable;
}

bool output_close(struct gzip_output *output)
{
    bool is_whole = output_flush(output, FLUSH_MEMBER);
    is_whole = (!output->file || fclose(output->file) == 0) && is_whole;
    json_writer_free(&output->held);
    free(output->stream);
    atomic_file_close(&output->atomic_file);
    return is_whole;
}

bool output_start(struct gzip_output *output)
{
    if (!output->path || output->stream) {
        return true;
    }
    struct atomic_file *atomic_file = &output->atomic_file;
    if (!(output->stream = calloc(1, sizeof *output->stream)) ||
        (!atomic_file->is_open && !atomic_file_open(atomic_file, output->path))) {
        return false;
    }
    output->file = fdopen(fcntl(atomic_file->file, F_DUPFD_CLOEXEC, 0), "w");
    return output->file && setvbuf(output->file, NULL, _IONBF, 0) == 0 &&
           output_flush(output, FLUSH_MEMBER) && atomic_file_commit(atomic_file);
}

bool output_write(struct gzip_output *output, const char *text, size_t size)
{
    if (output->path) {
        json_write_raw(&output->held, text, size);
    }
    errno = output->held.has_failed ? ENOMEM : errno;
    return !output->held.has_failed;
}

/// Each tick is a block of its own. Deflate's fixed codes spare working out and writing new ones
/// for it, which would take three times as long to save a sixth.
static void begin_member(struct isal_zstream *stream)
{
    isal_deflate_init(stream);
    isal_deflate_set_hufftables(stream, NULL, IGZIP_HUFFTABLE_STATIC);
    stream->gzip_flag = IGZIP_GZIP;
}

bool output_flush(struct gzip_output *output, enum flush how)
{
    struct isal_zstream *stream = output->stream;
    if (!output->file || (!output->held.size && !(output->is_in_member && how == FLUSH_MEMBER))) {
        return true;
    }
    if (!output->is_in_member) {
        begin_member(stream);
    }
    output->is_in_member = how == FLUSH_TEXT;
    stream->flush = how == FLUSH_TEXT ? SYNC_FLUSH : NO_FLUSH;
    stream->end_of_stream = how == FLUSH_MEMBER;
    stream->next_in = (uint8_t *)output->held.text;
    stream->avail_in = (uint32_t)output->held.size;
    output->held.size = 0;
    bool is_written;
    do {
        uint8_t bytes[1 << 14];
        stream->next_out = bytes;
        stream->avail_out = sizeof bytes;
        isal_deflate(stream); // fails only for a wrong level or kind of flush
        size_t size = sizeof bytes - stream->avail_out;
        is_written = fwrite(bytes, 1, size, output->file) == size;
    } while (is_written &&
             (stream->avail_in ||
              stream->internal_state.state != (how == FLUSH_TEXT ? ZSTATE_NEW_HDR : ZSTATE_END)));
    return is_written;
}
