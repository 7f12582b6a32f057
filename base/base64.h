// Base64 as in RFC 4648, padded and on one line.
#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include <stddef.h>

/// The caller frees either result. Both are NULL when out of memory, and decoding is for text that
/// is not base64.
char *base64_encode(const void *bytes, size_t size);
void *base64_decode(const char *text, size_t *size);

#endif
