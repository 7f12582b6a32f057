// Finding and reading Gem files among the resource folders.
#include "fsm/formats/gem/files.h"

#include "fsm/formats/gem/tokens.h"
#include "fsm/formats/path.h"

#include "base/utf8.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The resource folders, of which each overlays those before it, and finding a path among them.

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
    return !path[folder_length(path)] || append(path, "/", 1);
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
    char *last = prefix + folder_length(prefix);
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

/// Puts on top the root that a file, given by its path on disk, appears to belong to.
static void add_root_around(struct gem_roots *roots, const char *path)
{
    char prefix[PATH_MAX] = "";
    char real[PATH_MAX];
    char name[PATH_MAX];
    if (!append(prefix, path, (size_t)folder_length(path)) || !resolve_folder(prefix, real)) {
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

/// The innermost root that holds a path which realpath() gave, or NULL.
static const struct gem_root *root_holding(const struct gem_roots *roots, const char *real)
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

/// Turns a path on disk into one from the roots, if its folder lies in any.
static bool relate_to_roots(const struct gem_roots *roots, const char *path,
                            char resource[PATH_MAX])
{
    char prefix[PATH_MAX] = "";
    char real[PATH_MAX];
    const char *name = path + folder_length(path);
    const struct gem_root *root = NULL;
    if (append(prefix, path, (size_t)folder_length(path)) && resolve_folder(prefix, real)) {
        root = root_holding(roots, real);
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
    if (!append(prefix, path, (size_t)folder_length(path)) || !resolve_folder(prefix, real)) {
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
    char *name = path + folder_length(path);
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

/// Turns a path from the roots into one on disk, if any of them has it.
static bool find_in_roots(struct gem_roots *roots, const char *resource, char path[PATH_MAX])
{
    for (size_t i = roots->count; i-- > 0;) {
        if (find_in(roots, &roots->items[i], resource, path)) {
            return true;
        }
    }
    return false;
}

// Reading files.

#define SEPARATORS "/\\"
#define NOWHERE ((struct gem_place){0})

static const char *copy(struct gem_reader *reader, const char *text)
{
    return gem_copy(reader, (struct gem_text){text, strlen(text)});
}

static struct gem_file *make_file(struct gem_reader *reader, const char *name, const char *resource,
                                  const char *identity)
{
    struct gem_file *file = gem_take(reader, sizeof *file);
    if (file) {
        *file =
            (struct gem_file){copy(reader, name), copy(reader, resource), copy(reader, identity)};
    }
    return reader->stopped ? NULL : file;
}

static bool refuse(struct gem_reader *reader, struct gem_place place, const char *name,
                   const char *cause)
{
    return gem_stop(reader, place, FSM_ERROR_FILE, "cannot read %s: %s",
                    place.origin || strcmp(name, reader->name) != 0 ? name : "it", cause);
}

static bool set_text(struct gem_reader *reader, struct gem_file *file, struct gem_place cause,
                     struct gem_text text)
{
    if (looks_like_utf16(text.start, text.size) || (text.size >= 2 && !*text.start)) {
        struct gem_origin origin = {file, .cause = cause};
        return gem_stop(reader, (struct gem_place){&origin, 1}, FSM_ERROR_SOURCE,
                        "the file is in UTF-16 or UTF-32, or is not text; save it as UTF-8");
    }
    file->text = gem_without_mark(text);
    return true;
}

static bool read_open(struct gem_reader *reader, struct gem_file *file, struct gem_place place,
                      int descriptor, size_t size)
{
    char *bytes = gem_spend(reader, place, size) ? gem_take(reader, size) : NULL;
    if (!bytes) {
        return false;
    }
    size_t used = 0;
    for (ssize_t got = 1; got != 0 && used<size; used += got> 0 ? (size_t)got : 0) {
        got = read(descriptor, bytes + used, size - used);
        if (got < 0 && errno != EINTR) {
            return refuse(reader, place, file->name, strerror(errno));
        }
    }
    return set_text(reader, file, place, (struct gem_text){bytes, used});
}

/// Looks before it opens, since to open a pipe may wait and to open a device may act.
static bool load(struct gem_reader *reader, struct gem_file *file, struct gem_place place)
{
    struct stat status;
    if (stat(file->identity, &status) != 0) {
        return refuse(reader, place, file->name, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return refuse(reader, place, file->name,
                      S_ISDIR(status.st_mode) ? "it is a folder" : "it is not an ordinary file");
    }
    int descriptor = open(file->identity, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse(reader, place, file->name, strerror(errno));
    }
    bool ok = read_open(reader, file, place, descriptor, (size_t)status.st_size);
    close(descriptor);
    return ok;
}

/// Where a link leads is checked, as well as the path that was written.
static struct gem_file *find_within(struct gem_roots *roots, struct gem_place place,
                                    const char *path, const char *resource)
{
    char real[PATH_MAX];
    if (!realpath(path, real)) {
        refuse(roots->reader, place, path, strerror(errno));
        return NULL;
    }
    if (!root_holding(roots, real)) {
        refuse(roots->reader, place, path, "it is a link that leaves the roots");
        return NULL;
    }
    return make_file(roots->reader, path, resource, real);
}

/// Follows `written` from the folder of the file `from`. Gives what is wrong with it, or NULL.
static const char *follow(const char *from, const char *written, char resource[PATH_MAX])
{
    size_t lead = strspn(written, SEPARATORS);
    if (lead > 1 || *written == '@' || *written == '!' || (*written && written[1] == ':')) {
        return "points outside the roots";
    }
    const char *slash = lead ? NULL : strrchr(from, '/');
    size_t used = slash ? (size_t)(slash - from) : 0;
    memcpy(resource, from, used);
    for (size_t size; *(written += strspn(written, SEPARATORS)); written += size) {
        size = strcspn(written, SEPARATORS);
        if (size == 2 && memcmp(written, "..", 2) == 0) {
            if (used == 0) {
                return "leaves the roots; give a root (--root) that holds both files";
            }
            while (used > 0 && resource[--used] != '/') {
            }
        } else if (used + size + 2 > PATH_MAX) {
            return "is too long";
        } else if (size != 1 || *written != '.') {
            resource[used] = '/';
            used += used > 0;
            memcpy(resource + used, written, size);
            used += size;
        }
    }
    resource[used] = '\0';
    return used ? NULL : "names no file";
}

static void relate_first(struct gem_roots *roots, const char *path, char resource[PATH_MAX])
{
    if (!relate_to_roots(roots, path, resource)) {
        add_root_around(roots, path);
        if (!relate_to_roots(roots, path, resource)) {
            *resource = '\0';
        }
    }
}

const struct gem_file *gem_file_first(struct gem_roots *roots, const char *path)
{
    struct gem_reader *reader = roots->reader;
    char resource[PATH_MAX];
    char found[PATH_MAX];
    char own[PATH_MAX];
    char real[PATH_MAX];
    struct gem_file *file = NULL;
    if (realpath(path, own)) {
        relate_first(roots, path, resource);
        bool is_overlaid = *resource && find_in_roots(roots, resource, found) &&
                           !(realpath(found, real) && strcmp(real, own) == 0);
        file = is_overlaid ? find_within(roots, NOWHERE, found, resource)
                           : make_file(reader, path, resource, own);
    } else {
        int cause = errno;
        if ((relate_to_roots(roots, path, resource) && find_in_roots(roots, resource, found)) ||
            (!follow("", path, resource) && find_in_roots(roots, resource, found))) {
            file = find_within(roots, NOWHERE, found, resource);
        } else {
            refuse(reader, NOWHERE, path,
                   roots->count ? "there is no such file, here or in any root" : strerror(cause));
        }
    }
    return file && load(reader, file, NOWHERE) ? file : NULL;
}

const struct gem_file *gem_file_given(struct gem_roots *roots, const char *path,
                                      struct gem_text text)
{
    struct gem_reader *reader = roots->reader;
    char resource[PATH_MAX];
    char real[PATH_MAX];
    bool exists = realpath(path, real);
    if (exists || !roots->count || *path == '/' || follow("", path, resource)) {
        relate_first(roots, path, resource);
    }
    struct gem_file *file = make_file(reader, path, resource, exists ? real : "");
    bool ok =
        file && gem_spend(reader, NOWHERE, text.size) && set_text(reader, file, NOWHERE, text);
    return ok ? file : NULL;
}

/// A macro's text is inserted in one file and written in another, so a path in it has two starts.
static bool search(struct gem_roots *roots, struct gem_place place, const char *written,
                   char resource[PATH_MAX], char path[PATH_MAX])
{
    const struct gem_origin *host = place.origin;
    while (host->macro) {
        host = host->cause.origin;
    }
    const char *flaw = follow(host->file->resource, written, resource);
    if ((!flaw && find_in_roots(roots, resource, path)) ||
        (host != place.origin && !follow(place.origin->file->resource, written, resource) &&
         find_in_roots(roots, resource, path))) {
        return true;
    }
    if (flaw) {
        return gem_stop(roots->reader, place, FSM_ERROR_FILE, "the path \"%.200s\" %s", written,
                        flaw);
    }
    if (roots->count != 1) {
        return gem_stop(roots->reader, place, FSM_ERROR_FILE,
                        "cannot find \"%.200s\" in any of the %zu roots", written, roots->count);
    }
    return gem_stop(roots->reader, place, FSM_ERROR_FILE,
                    "cannot find \"%.200s\" in the root %s; --root adds another", written,
                    *roots->items->prefix ? roots->items->prefix : "./");
}

const struct gem_file *gem_file_named(struct gem_roots *roots, struct gem_place place,
                                      const char *written)
{
    struct gem_reader *reader = roots->reader;
    char resource[PATH_MAX];
    char path[PATH_MAX];
    if (++reader->files > GEM_MAX_FILES) {
        gem_stop(reader, place, FSM_ERROR_LIMIT, "there are more than %d includes", GEM_MAX_FILES);
        return NULL;
    }
    struct gem_file *file = search(roots, place, written, resource, path)
                                ? find_within(roots, place, path, resource)
                                : NULL;
    int depth = 0;
    for (const struct gem_origin *o = place.origin; file && o; o = o->cause.origin) {
        if (!o->macro && strcmp(o->file->identity, file->identity) == 0) {
            gem_stop(reader, place, FSM_ERROR_SOURCE, "include cycle: %s includes itself", path);
            return NULL;
        }
        if (++depth > GEM_MAX_DEPTH) {
            gem_stop(reader, place, FSM_ERROR_LIMIT, "includes are nested more than %d deep",
                     GEM_MAX_DEPTH);
            return NULL;
        }
    }
    return file && load(reader, file, place) ? file : NULL;
}
