// The files that a chart names. They come from the disk, or from the image of a self-contained
// chart, where they lie as <file> elements: see scripts_in_image.h.
#ifndef FSM_FORMATS_SCXML_FILES_H
#define FSM_FORMATS_SCXML_FILES_H

#include <libxml/tree.h>

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_INCLUSIONS 10000

/// A file that has been included. A node that came from it has its number, from 1, in `extra`.
struct inclusion {
    char *path;
    uint32_t line;    ///< For XML, where it comes into the chart's own file.
    xmlDoc *document; ///< What is left of it, to whose namespaces its elements point; or NULL.
};

/// What one reading of a chart shares with the charts written inside it.
struct files {
    size_t size;            ///< Of all that have been read.
    bool is_self_contained; ///< The image is to hold what the chart invokes, and no folder's name.
    bool is_invoked;        ///< The chart is about to run, which will find its syntax errors.
    xmlNode *carried;       ///< Unless it is NULL, files come from this <files> and not the disk.
    xmlNode *packed;        ///< Unless it is NULL, this <files> gets each that is asked for.
    const char *folder;     ///< Goes before a relative path on the disk. May be NULL.
    size_t packed_size;
    struct inclusion *inclusions;
    size_t inclusion_capacity;
    unsigned short inclusion_count;
    xmlNode *spent; ///< Keeps the XInclude elements that have been carried out.
};

struct file {
    char path[PATH_MAX];
    char *text; ///< With a terminator, for the caller to free. NULL after a failure.
    size_t size;
};

/// Reads the file that `src`, a path or a file: URI, names from within the file `base`, which may
/// be NULL. Returns what went wrong, or NULL. errno is ENOMEM if it was that.
const char *files_read(struct files *files, const char *base, const char *src, struct file *file);

/// The same for `file->path` as it stands.
const char *files_read_path(struct files *files, struct file *file);

/// The path by which to open a file.
void files_on_disk(const struct files *files, const char *path, char on_disk[2 * PATH_MAX]);

/// Returns the new inclusion, which lasts until the next is added. NULL when out of memory.
struct inclusion *files_add_inclusion(struct files *files, const char *path, uint32_t line);

/// Comes before the chart's own document is freed, but after its last use.
void files_free_inclusions(struct files *files);

/// The <file> for a path, however that is spelled, or NULL.
xmlNode *files_find(xmlNode *list, const char *path);

/// Adds one, with a `text` that may be NULL. Returns NULL when out of memory.
xmlNode *files_list(xmlNode *list, const char *path, const char *text);

/// A path that was found from the file `base`, without that file's folder.
const char *path_from(const char *base, const char *path);

/// By their spelling alone.
bool is_same_path(const char *path, const char *other);

/// A path as it is, or what follows the scheme and the host of a file: URI. NULL for any other URI.
const char *path_in_uri(const char *src);

#endif
