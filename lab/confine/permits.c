#include "lab/confine/permits.h"

#include "base/array.h"
#include "lab/common/json_fields.h"
#include "os/atomic_file.h"

#include <dirent.h>
#include <libgen.h>
#include <sys/stat.h>

bool permits_add(struct permits *permits, const char *path)
{
    bool has_room = ARRAY_RESERVE(permits->paths, permits->room, permits->count + 1);
    char *copy = has_room ? strdup(path) : NULL;
    if (copy) {
        permits->paths[permits->count++] = copy;
    }
    return copy;
}

void permits_free(struct permits *permits)
{
    for (size_t i = 0; i < permits->count; i++) {
        free(permits->paths[i]);
    }
    free(permits->paths);
    *permits = (struct permits){0};
}

/// Where a file is or would be, with no link on the way. NULL if its folder is missing too.
static json_t *resolve(const char *path)
{
    char target[PATH_MAX], real[PATH_MAX], whole[2 * PATH_MAX];
    if (realpath(path, real)) {
        return json_string_nocheck(real);
    }
    if (!atomic_file_find_target(path, target)) {
        return NULL;
    }
    const char *slash = strrchr(target, '/');
    snprintf(whole, sizeof whole, "%.*s.", slash ? (int)(slash + 1 - target) : 0, target);
    if (!realpath(whole, real)) {
        return NULL;
    }
    snprintf(whole, sizeof whole, "%s/%s", real[1] ? real : "", slash ? slash + 1 : target);
    return json_string_nocheck(whole);
}

/// What follows `start` in `text`, or NULL if it begins otherwise.
static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static bool is_namesake(const char *name, const char *stem)
{
    const char *rest = after(name, stem);
    return rest && (!*rest || rest == strrchr(name, '.'));
}

static bool is_secret(const char *path, const json_t *secrets)
{
    static const char *const endings[] = {"", "-journal", "-wal", "-shm"};
    bool is_so = false;
    FOR_EACH_ITEM(secret, secrets) {
        const char *rest = after(path, text_of(secret));
        for (size_t i = 0; rest && i < COUNT_OF(endings); i++) {
            is_so |= strcmp(rest, endings[i]) == 0;
        }
    }
    return is_so;
}

static bool holds_secret(const char *folder, const json_t *secrets)
{
    bool is_so = false;
    FOR_EACH_ITEM(secret, secrets) {
        const char *rest = after(text_of(secret), folder);
        is_so |= rest && *rest == '/';
    }
    return is_so;
}

struct search {
    struct permits *permits;
    const json_t *secrets;
    const char *stem;   ///< If not NULL, only files of this name count, with any one extension.
    bool follows_links; ///< A link of an entry's own making could lead anywhere.
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as a secret lies
static bool add_contents(const struct search *search, const char *folder)
{
    DIR *entries = opendir(folder);
    bool is_added = true;
    for (const struct dirent *entry; entries && is_added && (entry = readdir(entries));) {
        const char *name = entry->d_name;
        char path[PATH_MAX];
        struct stat info;
        if (!strcmp(name, ".") || !strcmp(name, "..") ||
            snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX ||
            (search->follows_links ? stat : lstat)(path, &info) != 0 || S_ISLNK(info.st_mode) ||
            (search->stem && !(is_namesake(name, search->stem) && S_ISREG(info.st_mode))) ||
            is_secret(path, search->secrets)) {
            continue;
        }
        is_added = holds_secret(path, search->secrets) ? add_contents(search, path)
                                                       : permits_add(search->permits, path);
    }
    if (entries) {
        closedir(entries);
    }
    return is_added;
}

bool permits_add_entry(struct permits *permits, const char *home, const char *bot,
                       const json_t *secrets)
{
    bool is_example = *bot != '/';
    json_t *resolved = json_array();
    FOR_EACH_ITEM(secret, secrets) {
        if (strcmp(text_of(secret), bot) != 0) {
            json_array_append_new(resolved, resolve(text_of(secret)));
        }
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, is_example ? "%s/bots/%s.so" : "%.0s%s", home, bot);
    memcpy(permits->folder, path, sizeof path);
    struct search search = {permits, resolved, .follows_links = is_example};
    struct stat info;
    bool is_folder = stat(path, &info) == 0 && S_ISDIR(info.st_mode);
    if (!is_folder) {
        char *stem = basename(path), *dot = strrchr(stem, '.');
        *(dot ? dot : stem + strlen(stem)) = '\0';
        search.stem = stem;
        *strrchr(permits->folder, '/') = '\0';
    }
    bool is_added = resolved && (is_folder && !holds_secret(bot, resolved)
                                     ? permits_add(permits, bot)
                                     : add_contents(&search, permits->folder));
    json_decref(resolved);
    return is_added;
}
