#include "lab/base/whole_file.h"

#include "lab/base/digest.h"
#include "os/draft.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEAL \
    "// Checksum %016" PRIx64 ". Once this file is edited, botwright will not replace it.\n"
#define SEAL_SIZE 128

bot_status fail_to_write(const char *path, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

static bot_status write_with_ending(const char *path, const void *bytes, size_t size,
                                    const char *ending, bot_error *error)
{
    struct draft draft;
    bool is_done = draft_open(&draft, path) && draft_write(&draft, bytes, size) &&
                   draft_write(&draft, ending, strlen(ending)) && draft_commit(&draft);
    draft_close(&draft);
    return is_done ? BOT_OK : fail_to_write(path, error);
}

bot_status write_whole_file(const char *path, const void *bytes, size_t size, bot_error *error)
{
    return write_with_ending(path, bytes, size, "", error);
}

bot_status write_sealed_file(const char *path, const char *text, size_t size, bot_error *error)
{
    char seal[SEAL_SIZE];
    snprintf(seal, sizeof seal, SEAL, digest_add(DIGEST_START, text, size));
    return write_with_ending(path, text, size, seal, error);
}

bool is_sealed_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    bool ends_in_seal = false;
    uint64_t digest = DIGEST_START;
    char *line = NULL;
    size_t room = 0;
    for (ssize_t size; (size = getline(&line, &room, file)) > 0;) {
        char seal[SEAL_SIZE];
        snprintf(seal, sizeof seal, SEAL, digest);
        ends_in_seal = strcmp(line, seal) == 0;
        digest = digest_add(digest, line, (size_t)size);
    }
    free(line);
    fclose(file);
    return ends_in_seal;
}
