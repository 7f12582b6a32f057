#include "fsm/formats/gem/files.h"

#include "fsm/formats/gem/tokens.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    const char *lead = text.start;
    if (text.size >= 2 && (!lead[0] || !lead[1] || memcmp(lead, "\xFF\xFE", 2) == 0 ||
                           memcmp(lead, "\xFE\xFF", 2) == 0)) {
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
    if (!gem_roots_holder(roots, real)) {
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
    if (!gem_roots_relate(roots, path, resource)) {
        gem_roots_add_around(roots, path);
        if (!gem_roots_relate(roots, path, resource)) {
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
        bool is_overlaid = *resource && gem_roots_find(roots, resource, found) &&
                           !(realpath(found, real) && strcmp(real, own) == 0);
        file = is_overlaid ? find_within(roots, NOWHERE, found, resource)
                           : make_file(reader, path, resource, own);
    } else {
        int cause = errno;
        if ((gem_roots_relate(roots, path, resource) && gem_roots_find(roots, resource, found)) ||
            (!follow("", path, resource) && gem_roots_find(roots, resource, found))) {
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
    if ((!flaw && gem_roots_find(roots, resource, path)) ||
        (host != place.origin && !follow(place.origin->file->resource, written, resource) &&
         gem_roots_find(roots, resource, path))) {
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
