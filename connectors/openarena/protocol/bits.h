// The bit streams of which messages are made.
//
// Bits fill each byte from its low end. A field's lowest `width % 8` bits go as they are, and each
// further group of eight as one code of a fixed Huffman table.
#ifndef CONNECTORS_OPENARENA_PROTOCOL_BITS_H
#define CONNECTORS_OPENARENA_PROTOCOL_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OA_LONGEST_CODE 11

/// The Huffman table turned round: the code with which each run of bits begins.
struct oa_decoder {
    struct {
        uint8_t byte, length;
    } runs[1 << OA_LONGEST_CODE];
};

void oa_decoder_init(struct oa_decoder *decoder);

/// After its first fault a reader yields zeros, so a parser need only look once, at the end.
struct oa_reader {
    const struct oa_decoder *decoder;
    const uint8_t *bytes;
    size_t size;
    size_t bit;
    const char *fault; ///< What was wrong, or NULL.
};

/// Records a fault, unless there is one already.
void oa_reader_fail(struct oa_reader *reader, const char *fault);

/// Reads a field of 1 to 32 bits.
uint32_t oa_read(struct oa_reader *reader, unsigned width);
int32_t oa_read_signed(struct oa_reader *reader, unsigned width);

/// A string that does not fit is a fault.
void oa_read_string(struct oa_reader *reader, char *text, size_t size);

/// Bits beyond the capacity are counted but not stored.
struct oa_writer {
    uint8_t *bytes;
    size_t capacity;
    size_t bit;
};

void oa_write(struct oa_writer *writer, uint32_t value, unsigned width);
void oa_write_string(struct oa_writer *writer, const char *text);

/// Pads the stream and returns its size in bytes, or 0 if it did not fit.
size_t oa_writer_finish(struct oa_writer *writer);

// The adaptive Huffman code, which the protocol uses for the `connect` request alone.

/// Writes the length of `text`, which is below 65536, and its code. Returns their size, or 0 if
/// they do not fit.
size_t oa_compress(const char *text, uint8_t *bytes, size_t capacity);

#endif
