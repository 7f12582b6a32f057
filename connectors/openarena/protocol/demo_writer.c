// A caption is a server command that the server never sent. Commands are numbered without gaps, so
// each message gets its commands written anew, with the demo's own numbers, and the rest copied.
#include "connectors/openarena/protocol/demo_writer.h"

#include "bot/errors.h"
#include "connectors/openarena/common/little_endian.h"
#include "os/atomic_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/// Stands where a message counts the client's commands, which means nothing in a demo.
#define SIGNATURE 0xb07b07b0U

#define CAPTION_SIZE 160
#define MAX_CAPTIONS 4 // as many lines as the client shows at once

struct oa_demo_writer {
    struct atomic_file atomic_file;
    bool is_committed;
    uint32_t command_count;
    char captions[MAX_CAPTIONS][CAPTION_SIZE];
    size_t caption_count; ///< The last MAX_CAPTIONS of them are kept.
    uint8_t record[OA_RECORD_HEAD + OA_MAX_MESSAGE];
    char path[];
};

static bot_status cannot_write(const char *path, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write the demo %s: %s", path, strerror(errno));
}

bot_status oa_demo_writer_open(const char *path, struct oa_demo_writer **writer, bot_error *error)
{
    if (!(*writer = calloc(1, sizeof **writer + strlen(path) + 1))) {
        return out_of_memory(error);
    }
    memcpy((*writer)->path, path, strlen(path) + 1);
    return atomic_file_open(&(*writer)->atomic_file, path) ? BOT_OK : cannot_write(path, error);
}

/// Unbuffered, so that the demo is whole up to the moment of a crash.
static bool write_record(struct oa_demo_writer *writer, uint32_t sequence, uint32_t size)
{
    oa_put_u32(writer->record, sequence);
    oa_put_u32(writer->record + 4, size);
    return atomic_file_append(&writer->atomic_file, writer->record,
                              OA_RECORD_HEAD + (size == OA_DEMO_END ? 0 : size));
}

void oa_demo_writer_close(struct oa_demo_writer *writer)
{
    if (writer) {
        if (writer->is_committed) {
            write_record(writer, OA_DEMO_END, OA_DEMO_END); // The client does as well without.
        }
        atomic_file_close(&writer->atomic_file);
        free(writer);
    }
}

bot_status oa_demo_writer_commit(struct oa_demo_writer *writer, bot_error *error)
{
    writer->is_committed = writer->is_committed || atomic_file_commit(&writer->atomic_file);
    return writer->is_committed ? BOT_OK : cannot_write(writer->path, error);
}

void oa_demo_writer_caption(struct oa_demo_writer *writer, const char *lines)
{
    while (*lines) {
        char line[CAPTION_SIZE];
        size_t length = strcspn(lines, "\n");
        snprintf(line, sizeof line, "%.*s", (int)(length < sizeof line ? length : sizeof line),
                 lines);
        oa_text_sanitize(writer->captions[writer->caption_count++ % MAX_CAPTIONS], CAPTION_SIZE,
                         line);
        lines += length + (lines[length] != '\0');
    }
}

static void write_command(struct oa_demo_writer *writer, struct oa_writer *out, const char *text)
{
    oa_write(out, OA_SERVER_COMMAND, 8);
    oa_write(out, ++writer->command_count, 32);
    oa_write_string(out, text);
}

static void write_captions(struct oa_demo_writer *writer, struct oa_writer *out)
{
    size_t count = writer->caption_count;
    for (size_t i = count > MAX_CAPTIONS ? count - MAX_CAPTIONS : 0; i < count; i++) {
        char command[OA_COMMAND_SIZE];
        snprintf(command, sizeof command, "print \"^3%s\n\"", writer->captions[i % MAX_CAPTIONS]);
        write_command(writer, out, command);
    }
    writer->caption_count = 0;
}

bot_status oa_demo_writer_add(struct oa_demo_writer *writer, const struct oa_inbox *inbox,
                              const struct oa_stream *stream, const struct oa_update *update,
                              bot_error *error)
{
    if (!stream->has_gamestate) {
        return BOT_OK;
    }
    struct oa_reader body = {&stream->decoder, inbox->message, inbox->size, update->body_bit};
    struct oa_writer out = {writer->record + OA_RECORD_HEAD, OA_MAX_MESSAGE};
    oa_write(&out, SIGNATURE, 32);
    if (update->gamestate) { // It begins with the count of the commands that it makes needless.
        oa_write(&out, oa_read(&body, 8), 8);
        oa_read(&body, 32);
        oa_write(&out, writer->command_count, 32);
    } else {
        for (uint32_t age = update->new_commands; age-- > 0;) {
            write_command(writer, &out, oa_stream_command(stream, age));
        }
        write_captions(writer, &out);
    }
    while (body.bit < update->end_bit && !body.fault) {
        oa_write(&out, oa_read(&body, 1), 1);
    }
    size_t size = oa_writer_finish(&out);
    errno = EMSGSIZE;
    return size && write_record(writer, inbox->sequence, (uint32_t)size)
               ? BOT_OK
               : cannot_write(writer->path, error);
}

bool oa_demo_is_ours(const uint8_t head[static 2 * OA_RECORD_HEAD])
{
    struct oa_decoder decoder;
    oa_decoder_init(&decoder);
    return oa_read(&(struct oa_reader){&decoder, head + OA_RECORD_HEAD, OA_RECORD_HEAD}, 32) ==
           SIGNATURE;
}
