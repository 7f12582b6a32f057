#define _GNU_SOURCE // memfd_create, memmem
#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct fuzz_target *fuzz_targets;

const struct fuzz_target *fuzz_find(const char *name)
{
    const struct fuzz_target *target = fuzz_targets;
    while (target && strcmp(target->name, name) != 0) {
        target = target->next;
    }
    return target;
}

void fuzz_fail(const char *promise, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, promise);
    abort();
}

struct fuzz_input fuzz_text(const char *text)
{
    return (struct fuzz_input){(const uint8_t *)text, strlen(text)};
}

char *fuzz_string(struct fuzz_input input)
{
    char *text = calloc(input.size + 1, 1);
    FUZZ_REQUIRE(text);
    return memcpy(text, input.bytes, input.size);
}

void *fuzz_copy(struct fuzz_input input)
{
    void *copy = malloc(input.size ? input.size : 1);
    FUZZ_REQUIRE(copy);
    return memcpy(copy, input.bytes, input.size);
}

struct fuzz_input fuzz_take(struct fuzz_input *input, size_t size)
{
    struct fuzz_input front = {input->bytes, size < input->size ? size : input->size};
    input->bytes += front.size;
    input->size -= front.size;
    return front;
}

struct fuzz_input fuzz_take_until(struct fuzz_input *input, const char *separator)
{
    const uint8_t *end = memmem(input->bytes, input->size, separator, strlen(separator));
    struct fuzz_input front = fuzz_take(input, end ? (size_t)(end - input->bytes) : input->size);
    fuzz_take(input, strlen(separator));
    return front;
}

const char *fuzz_file(struct fuzz_input input)
{
    static int file;
    static char path[32];
    if (!*path) {
        file = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    FUZZ_REQUIRE(pwrite(file, input.bytes, input.size, 0) == (ssize_t)input.size);
    FUZZ_REQUIRE(ftruncate(file, (off_t)input.size) == 0);
    return path;
}

FILE *fuzz_sink(void)
{
    static FILE *sink;
    sink = sink ? sink : fopen("/dev/null", "w");
    FUZZ_REQUIRE(sink);
    return sink;
}
