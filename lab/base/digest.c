#include "lab/base/digest.h"

#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

uint64_t digest_add(uint64_t digest, const void *bytes, size_t size)
{
    for (const unsigned char *byte = bytes; size--; byte++) {
        digest = (digest ^ *byte) * 0x100000001b3U;
    }
    return digest;
}

static uint64_t add_stretch(uint64_t digest, FILE *file, uint64_t offset, uint64_t size)
{
    unsigned char block[4096];
    size_t got = fseeko(file, (off_t)offset, SEEK_SET) == 0;
    for (; size && got; size -= got) {
        got = fread(block, 1, size < sizeof block ? size : sizeof block, file);
        digest = digest_add(digest, block, got);
    }
    return digest;
}

uint64_t digest_add_file(uint64_t digest, const char *path)
{
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rb") : NULL;
    if (file) {
        digest = add_stretch(digest, file, 0, UINT64_MAX);
        fclose(file);
    }
    return digest;
}

static bool read_at(FILE *file, uint64_t offset, void *record, size_t size)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0 && fread(record, size, 1, file) == 1;
}

uint64_t digest_add_plugin(uint64_t digest, const char *path)
{
    FILE *file = fopen(path, "rb");
    ElfW(Ehdr) header = {0};
    if (!file || !read_at(file, 0, &header, sizeof header) || header.e_shnum == 0) {
        header.e_shnum = 0;
        digest = digest_add_file(digest, path);
    }
    ElfW(Shdr) section;
    for (size_t i = 0; i < header.e_shnum &&
                       read_at(file, header.e_shoff + i * sizeof section, &section, sizeof section);
         i++) {
        // The notes hold a build id, which covers the debugging information too.
        if (section.sh_flags & SHF_ALLOC && section.sh_type != SHT_NOTE &&
            section.sh_type != SHT_NOBITS) {
            digest = add_stretch(digest, file, section.sh_offset, section.sh_size);
        }
    }
    if (file) {
        fclose(file);
    }
    return digest;
}
