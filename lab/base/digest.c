#include "lab/base/digest.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>

uint64_t digest_add(uint64_t digest, const void *bytes, size_t size)
{
    for (const unsigned char *byte = bytes; size--; byte++) {
        digest = (digest ^ *byte) * 0x100000001b3U;
    }
    return digest;
}

static bool holds(struct blob blob, uint64_t offset, uint64_t size)
{
    return offset <= blob.size && size <= blob.size - offset;
}

uint64_t digest_add_plugin(uint64_t digest, struct blob plugin)
{
    const char *bytes = plugin.bytes;
    ElfW(Ehdr) header = {0};
    ElfW(Shdr) section;
    if (holds(plugin, 0, sizeof header)) {
        memcpy(&header, bytes, sizeof header);
    }
    if (!header.e_shnum || !holds(plugin, header.e_shoff, header.e_shnum * sizeof section)) {
        return digest_add(digest, bytes, plugin.size);
    }
    for (size_t i = 0; i < header.e_shnum; i++) {
        memcpy(&section, bytes + header.e_shoff + i * sizeof section, sizeof section);
        // The notes hold a build id, which covers the debugging information too.
        if (section.sh_flags & SHF_ALLOC && section.sh_type != SHT_NOTE &&
            section.sh_type != SHT_NOBITS && holds(plugin, section.sh_offset, section.sh_size)) {
            digest = digest_add(digest, bytes + section.sh_offset, section.sh_size);
        }
    }
    return digest;
}
