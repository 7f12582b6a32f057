#include "tests/support/scratch.h"

#include <check.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Check runs each test in a process of its own, so these are one test's.
static char folder[64];
static pid_t owner;
static struct block {
    struct block *next;
    char bytes[];
} * blocks;

char *scratch_memory(size_t size)
{
    struct block *block = calloc(1, sizeof *block + size);
    ck_assert_ptr_nonnull(block);
    block->next = blocks;
    blocks = block;
    return block->bytes;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    if (getpid() == owner) {
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
}

const char *scratch_path(const char *name)
{
    if (!*folder) {
        snprintf(folder, sizeof folder, "/tmp/botwright tést.XXXXXX");
        ck_assert_ptr_nonnull(mkdtemp(folder));
        owner = getpid();
        atexit(remove_folder);
    }
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = scratch_memory(size);
    snprintf(path, size, "%s/%s", folder, name);
    return path;
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

const char *scratch_read(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *text = scratch_memory(length + 1);
    length = fread(text, 1, length, file);
    fclose(file);
    if (size) {
        *size = length;
    }
    return text;
}
