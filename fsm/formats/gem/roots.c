#include "fsm/formats/gem/roots.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/// Of a path's folder, with its last /.
static size_t folder_size(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

static bool append(char path[PATH_MAX], const char *more, size_t size)
{
    size_t used = strlen(path);
    if (used + size >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + used, more, size);
    path[used + size] = '\0';
    return true;
}

static bool end_with_slash(char path[PATH_MAX])
{
    return !path[folder_size(path)] || append(path, "/", 1);
}

/// False, with errno set, for anything but a folder.
static bool resolve_folder(const char *prefix, char real[PATH_MAX])
{
    return realpath(*prefix ? prefix : ".", real) && end_with_slash(real);
}

static void add_root(struct gem_roots *roots, const char *prefix, const char *real)
{
    prefix = strcmp(prefix, "./") == 0 ? "" : prefix;
    struct gem_root root = {gem_copy(roots->reader, (struct gem_text){prefix, strlen(prefix)}),
                            gem_copy(roots->reader, (struct gem_text){real, strlen(real)})};
    if (root.prefix && root.real) {
        roots->items[roots->count++] = root;
    }
}

bool gem_roots_open(struct gem_roots *roots, struct gem_reader *reader, const char *const *folders)
{
    *roots = (struct gem_roots){reader, .listings.exact = true};
    for (; folders && *folders; folders++) {
        char prefix[PATH_MAX] = "";
        char real[PATH_MAX];
        if (roots->count == GEM_MAX_ROOTS) {
            return gem_stop(reader, (struct gem_place){0}, FSM_ERROR_LIMIT,
                            "there are more than %d roots", GEM_MAX_ROOTS);
        }
        if (!append(prefix, *folders, strlen(*folders)) || !end_with_slash(prefix) ||
            !resolve_folder(prefix, real)) {
            return gem_stop(reader, (struct gem_place){0}, FSM_ERROR_FILE,
                            "cannot use the root \"%s\": %s", *folders, strerror(errno));
        }
        add_root(roots, prefix, real);
    }
    return !reader->stopped;
}

/// Takes the last name off a prefix, and gives it in `name`.
static const char *climb(char *prefix, char name[PATH_MAX])
{
    prefix[strlen(prefix) - 1] = '\0';
    char *last = prefix + folder_size(prefix);
    memcpy(name, last, strlen(last) + 1);
    *last = '\0';
    return name;
}

/// How far above a folder its resource tree begins.
static int height_of_root(const char *real)
{
    char folder[PATH_MAX];
    char name[PATH_MAX];
    memcpy(folder, real, strlen(real) + 1);
    int guess = 0;
    for (int height = 0; folder[1]; height++) {
        if (gem_same(climb(folder, name), "resource")) {
            return height;
        }
        if (!guess &&
            (gem_same(name, "properties") || gem_same(name, "entity") || gem_same(name, "set"))) {
            guess = height + 1;
        }
    }
    return guess;
}

void gem_roots_add_around(struct gem_roots *roots, const char *path)
{
    char prefix[PATH_MAX] = "";
    char real[PATH_MAX];
    char name[PATH_MAX];
    if (!append(prefix, path, folder_size(path)) || !resolve_folder(prefix, real)) {
        return;
    }
    // Messages name files from where the user did, unless a link or a .. makes that another place.
    for (int height = height_of_root(real); height > 0; height--) {
        climb(real, name);
        if (!*prefix || strcmp(climb(prefix, name), "..") == 0) {
            memcpy(prefix, real, strlen(real) + 1);
        }
    }
    bool is_same_place = resolve_folder(prefix, name) && strcmp(name, real) == 0;
    add_root(roots, is_same_place ? prefix : real, real);
}

const struct gem_root *gem_roots_holder(const struct gem_roots *roots, const char *real)
{
    const struct gem_root *holder = NULL;
    for (const struct gem_root *root = roots->items; root < roots->items + roots->count; root++) {
        size_t size = strlen(root->real);
        if (strncmp(real, root->real, size) == 0 && (!holder || size > strlen(holder->real))) {
            holder = root;
        }
    }
    return holder;
}

bool gem_roots_relate(const struct gem_roots *roots, const char *path, char resource[PATH_MAX])
{
    char prefix[PATH_MAX] = "";
    char real[PATH_MAX];
    const char *name = path + folder_size(path);
    const struct gem_root *root = NULL;
    if (append(prefix, path, folder_size(path)) && resolve_folder(prefix, real)) {
        root = gem_roots_holder(roots, real);
    }
    return root && snprintf(resource, PATH_MAX, "%s%s", real + strlen(root->real), name) < PATH_MAX;
}

/// Of names that differ only in case, the least is kept, so that the disk's order does not matter.
static void list_folder(struct gem_reader *reader, const char *prefix, struct gem_table *listing)
{
    DIR *folder = opendir(*prefix ? prefix : ".");
    if (!folder) {
        if (errno == ENOMEM) {
            gem_stop(reader, (struct gem_place){0}, FSM_ERROR_MEMORY, "out of memory");
        }
        return;
    }
    for (struct dirent *entry; !reader->stopped && (entry = readdir(folder));) {
        char *name = gem_copy(reader, (struct gem_text){entry->d_name, strlen(entry->d_name)});
        const char **kept = name ? gem_table_add(reader, listing, name, sizeof *kept) : NULL;
        if (kept && (!*kept || strcmp(name, *kept) < 0)) {
            *kept = name;
        }
    }
    closedir(folder);
}

/// Changes the case of a path's last name to that of an entry of its folder, if there is one.
static bool match_case(struct gem_roots *roots, char *path)
{
    char prefix[PATH_MAX] = "";
    char real[PATH_MAX];
    if (!append(prefix, path, folder_size(path)) || !resolve_folder(prefix, real)) {
        return false;
    }
    struct gem_table *listing = gem_table_find(&roots->listings, real);
    if (!listing) {
        char *key = gem_copy(roots->reader, (struct gem_text){real, strlen(real)});
        listing = key ? gem_table_add(roots->reader, &roots->listings, key, sizeof *listing) : NULL;
        if (!listing) {
            return false;
        }
        list_folder(roots->reader, real, listing);
    }
    char *name = path + folder_size(path);
    const char **spelling = gem_table_find(listing, name);
    if (spelling) {
        memcpy(name, *spelling, strlen(name) + 1);
    }
    return spelling;
}

static bool find_in(struct gem_roots *roots, const struct gem_root *root, const char *resource,
                    char path[PATH_MAX])
{
    struct stat status;
    memcpy(path, root->prefix, strlen(root->prefix) + 1);
    while (*resource) {
        size_t size = strcspn(resource, "/");
        if (!end_with_slash(path) || !append(path, resource, size) ||
            (lstat(path, &status) != 0 && !match_case(roots, path))) {
            return false;
        }
        resource += size + (resource[size] == '/');
    }
    return true;
}

bool gem_roots_find(struct gem_roots *roots, const char *resource, char path[PATH_MAX])
{
    for (size_t i = roots->count; i-- > 0;) {
        if (find_in(roots, &roots->items[i], resource, path)) {
            return true;
        }
    }
    return false;
}
