// The files that a chart names. They come from the disk, or from the image of a self-contained
// chart, where they lie as <file> elements: see runtime/stored.h.
#ifndef FSM_FORMATS_SCXML_FILES_H
#define FSM_FORMATS_SCXML_FILES_H

#include <libxml/tree.h>

#include <limits.h>
#include <stdbool.h>

/// What one reading of a chart shares with the charts written inside it.
struct files {
    size_t size;            ///< Of all that have been read.
    bool is_self_contained; ///< The image is to hold what the chart invokes, and no folder's name.
    xmlNode *carried;       ///< Unless it is NULL, files come from this <files> and not the disk.
    xmlNode *packed;        ///< Unless it is NULL, this <files> gets each that is asked for.
    const char *folder;     ///< Goes before a relative path on the disk. May be NULL.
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

/// The <file> for a path, however that is spelled, or NULL.
xmlNode *files_find(xmlNode *list, const char *path);

/// Adds one, with a `text` that may be NULL. Returns NULL when out of memory.
xmlNode *files_list(xmlNode *list, const char *path, const char *text);

/// How much of a path is its folder, with the last slash. `path` may be NULL.
int folder_length(const char *path);

#endif
