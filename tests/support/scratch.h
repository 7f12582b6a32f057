// Files that a test makes for itself. Any failure here fails the test.
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include <stddef.h>

/// The path of `name` in a folder of this test's own, which goes when the test ends. The folder's
/// name holds a space and an accent. The string lasts as long as the test.
const char *scratch_path(const char *name);

/// Write such a file and return its path.
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);

/// The content of any file, with a terminator. It lasts as long as the test. `size` may be NULL.
const char *scratch_read(const char *path, size_t *size);

/// Zeros that last as long as the test.
char *scratch_memory(size_t size);

#endif
