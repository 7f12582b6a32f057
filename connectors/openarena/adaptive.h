// The adaptive Huffman code, which the protocol uses for the `connect` request alone.
#ifndef CONNECTORS_OPENARENA_ADAPTIVE_H
#define CONNECTORS_OPENARENA_ADAPTIVE_H

#include <stddef.h>
#include <stdint.h>

/// Writes the length of `text`, which is below 65536, and its code. Returns their size, or 0 if
/// they do not fit.
size_t oa_compress(const char *text, uint8_t *bytes, size_t capacity);

#endif
