// Finding the .pk3 archives, in the server's order, and reading files from them.
#include "connectors/openarena/map/archives.h"

#include "base/array.h"
#include "base/c_locale.h"
#include "bot/errors.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#define SERVER_DATA "/usr/lib/openarena-server/baseoa"
#define CLIENT_DATA "/usr/lib/openarena/baseoa"

struct archive {
    zip_t *zip;
    char *path;
};

struct oa_archives {
    struct archive *pile; ///< From the bottom up.
    size_t count, capacity;
    size_t game_count; ///< So many at the bottom are the game's own.
};

static bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && c_strcasecmp(text + length - suffix_length, suffix) == 0;
}

/// The server cannot open one with a backslash in its name.
static int is_archive(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return name[0] != '.' && !strchr(name, '\\') && ends_with(name, ".pk3");
}

/// Where the server sorts a character. Like this, it lets a `char` beyond ASCII be negative.
static int rank(char c)
{
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c == ':' ? '/' : c;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    const char *left = (*a)->d_name, *right = (*b)->d_name;
    while (*left && rank(*left) == rank(*right)) {
        left++, right++;
    }
    return rank(*left) - rank(*right);
}

static bot_status add_archive(struct oa_archives *archives, const char *folder, const char *name,
                              bot_error *error)
{
    bool has_room = ARRAY_RESERVE(archives->pile, archives->capacity, archives->count + 1);
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = has_room ? malloc(size) : NULL;
    if (!path) {
        return out_of_memory(error);
    }
    snprintf(path, size, "%s/%s", folder, name);
    int code;
    zip_t *zip = zip_open(path, ZIP_RDONLY, &code);
    if (!zip) {
        zip_error_t cause;
        zip_error_init_with_code(&cause, code);
        bot_fail(error, BOT_ERROR_FORMAT, "cannot read %s: %s", path, zip_error_strerror(&cause));
        zip_error_fini(&cause);
        free(path);
        return BOT_ERROR_FORMAT;
    }
    archives->pile[archives->count++] = (struct archive){zip, path};
    return BOT_OK;
}

/// A folder that cannot be listed is BOT_ERROR_NOT_FOUND.
static bot_status add_folder(struct oa_archives *archives, const char *folder, bot_error *error)
{
    char absolute[PATH_MAX];
    struct dirent **entries;
    int count =
        realpath(folder, absolute) ? scandir(absolute, &entries, is_archive, compare_names) : -1;
    if (count < 0) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot read the folder %s: %s", folder,
                        strerror(errno));
    }
    bot_status status = BOT_OK;
    for (int i = 1; i < count && !status; i++) {
        if (c_strcasecmp(entries[i - 1]->d_name, entries[i]->d_name) == 0) {
            status = bot_fail(error, BOT_ERROR_FORMAT,
                              "%s and %s in %s differ only in case, so the server could put "
                              "either on top; rename one",
                              entries[i - 1]->d_name, entries[i]->d_name, folder);
        }
    }
    for (int i = 0; i < count; i++) {
        status = status ? status : add_archive(archives, absolute, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static bot_status add_game(struct oa_archives *archives, bot_error *error)
{
    const char *folder = getenv(OA_DATA_VARIABLE);
    if (!folder || !*folder) {
        bool only_client = access(SERVER_DATA, F_OK) != 0 && access(CLIENT_DATA, F_OK) == 0;
        folder = only_client ? CLIENT_DATA : SERVER_DATA;
    }
    bot_status status = add_folder(archives, folder, error);
    archives->game_count = archives->count;
    if (status == BOT_ERROR_NOT_FOUND || (!status && archives->count == 0)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "OpenArena is not installed: there are no .pk3 files in %s; install the "
                        "package openarena-server, or set " OA_DATA_VARIABLE
                        " to its baseoa folder",
                        folder);
    }
    return status;
}

bot_status oa_archives_open(struct oa_archives **archives, bot_error *error)
{
    *archives = calloc(1, sizeof **archives);
    if (!*archives) {
        return out_of_memory(error);
    }
    const char *extra = getenv(OA_MAPS_VARIABLE);
    bot_status status = add_game(*archives, error);
    if (!status && extra && *extra) {
        status = add_folder(*archives, extra, error);
    }
    if (status) {
        oa_archives_close(*archives);
        *archives = NULL;
    }
    return status;
}

void oa_archives_close(struct oa_archives *archives)
{
    if (!archives) {
        return;
    }
    for (size_t i = 0; i < archives->count; i++) {
        zip_discard(archives->pile[i].zip);
        free(archives->pile[i].path);
    }
    free(archives->pile);
    free(archives);
}

/// Returns what went wrong, or NULL.
static const char *unpack(zip_t *zip, zip_uint64_t index, struct oa_file *file)
{
    zip_file_t *packed = zip_fopen_index(zip, index, 0);
    if (!packed) {
        return zip_strerror(zip);
    }
    // Only a read that meets the end has the checksum tested.
    bool whole = zip_fread(packed, file->bytes, file->size) == (zip_int64_t)file->size &&
                 zip_fread(packed, &(char){0}, 1) == 0;
    zip_fclose(packed);
    return whole ? NULL : "the archive is damaged";
}

static bot_status read_entry(zip_t *zip, const zip_stat_t *entry, struct oa_file *file,
                             bot_error *error)
{
    if (entry->size > OA_MAX_FILE_SIZE) {
        return bot_fail(error, BOT_ERROR_FORMAT, "%s is larger than the limit of %d MB", file->name,
                        OA_MAX_FILE_SIZE >> 20);
    }
    file->size = entry->size;
    file->bytes = calloc(file->size + 1, 1);
    if (!file->bytes) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory for %s", file->name);
    }
    const char *fault = unpack(zip, entry->index, file);
    if (fault) {
        free(file->bytes);
        file->bytes = NULL;
        return bot_fail(error, BOT_ERROR_FORMAT, "cannot read %s: %s", file->name, fault);
    }
    return BOT_OK;
}

bot_status oa_archives_read(const struct oa_archives *archives, const char *name,
                            struct oa_file *file, bot_error *error)
{
    *file = (struct oa_file){0};
    for (size_t i = archives->count; i-- > 0;) {
        const struct archive *archive = &archives->pile[i];
        zip_stat_t entry;
        if (zip_stat(archive->zip, name, ZIP_FL_NOCASE, &entry) == 0) {
            snprintf(file->name, sizeof file->name, "%s in %s", name,
                     strrchr(archive->path, '/') + 1);
            return read_entry(archive->zip, &entry, file, error);
        }
    }
    return bot_fail(error, BOT_ERROR_NOT_FOUND, "no OpenArena archive holds %s", name);
}

void oa_archives_list(const struct oa_archives *archives, const char *prefix, const char *suffix,
                      void (*visit)(const char *stem, void *user), void *user)
{
    size_t trimmed = strlen(prefix) + strlen(suffix);
    for (size_t i = 0; i < archives->count; i++) {
        zip_t *zip = archives->pile[i].zip;
        for (zip_int64_t entry = 0; entry < zip_get_num_entries(zip, 0); entry++) {
            const char *name = zip_get_name(zip, (zip_uint64_t)entry, 0);
            size_t length = name ? strlen(name) : 0;
            if (length > trimmed && length - trimmed < BOT_NAME_SIZE &&
                c_strncasecmp(name, prefix, strlen(prefix)) == 0 && ends_with(name, suffix)) {
                char stem[BOT_NAME_SIZE] = "";
                memcpy(stem, name + strlen(prefix), length - trimmed);
                visit(stem, user);
            }
        }
    }
}

const char *oa_archives_extra(const struct oa_archives *archives, size_t index)
{
    index += archives->game_count;
    return index < archives->count ? archives->pile[index].path : NULL;
}

bool oa_archives_extra_matters(const struct oa_archives *archives, size_t index, const char *map)
{
    char own[2 * BOT_NAME_SIZE];
    snprintf(own, sizeof own, "maps/%.*s.", BOT_NAME_SIZE, map);
    zip_t *zip = archives->pile[archives->game_count + index].zip;
    for (zip_int64_t entry = 0; entry < zip_get_num_entries(zip, 0); entry++) {
        const char *name = zip_get_name(zip, (zip_uint64_t)entry, 0);
        if (name && (c_strncasecmp(name, own, strlen(own)) == 0 ||
                     c_strncasecmp(name, "botfiles/", strlen("botfiles/")) == 0 ||
                     c_strcasecmp(name, "scripts/bots.txt") == 0 || ends_with(name, ".bot") ||
                     ends_with(name, ".qvm") || (ends_with(name, ".cfg") && !strchr(name, '/')))) {
            return true;
        }
    }
    return false;
}
