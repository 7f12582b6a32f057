#include "lab/confine/printout.h"

#include "lab/common/blob.h"

#include <stdlib.h>

void printout_add(struct printout *printout, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++, printout->size++) {
        char *end = printout->size < PRINTOUT_END_SIZE ? printout->head : printout->tail;
        end[printout->size % PRINTOUT_END_SIZE] = bytes[i];
    }
}

static char byte_at(const struct printout *printout, size_t place)
{
    return (place < PRINTOUT_END_SIZE ? printout->head : printout->tail)[place % PRINTOUT_END_SIZE];
}

static void write_lines(const struct printout *printout, size_t place, size_t end, FILE *out)
{
    while (place < end) {
        char line[2 * PRINTOUT_END_SIZE + 1];
        size_t length = 0;
        for (char byte; place < end && (byte = byte_at(printout, place++)) != '\n';) {
            line[length++] = (char)(byte == '\t' || byte == '\r' || !byte ? ' ' : byte);
        }
        line[length] = '\0';
        bot_text_copy(line, sizeof line, line);
        fprintf(out, "%s\n", line);
    }
}

char *printout_text(const struct printout *printout)
{
    size_t size = printout->size, kept = sizeof printout->head + sizeof printout->tail;
    struct blob_stream text = {0};
    if (size && blob_stream_open(&text)) {
        write_lines(printout, 0, size > kept ? PRINTOUT_END_SIZE : size, text.out);
        if (size > kept) {
            fprintf(text.out, "[%zu bytes are left out]\n", size - kept);
            write_lines(printout, size - PRINTOUT_END_SIZE, size, text.out);
        }
    }
    if (!blob_stream_close(&text)) {
        free(text.bytes);
        return NULL;
    }
    return text.bytes;
}
