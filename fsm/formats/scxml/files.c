// Reading the files that a chart names, from the disk or from an image.
#include "fsm/formats/scxml/files.h"

#include "base/array.h"
#include "base/c_locale.h"
#include "fsm/formats/path.h"
#include "fsm/formats/scxml/tree.h"

#include <botwright/fsm/formats.h>

#include <libxml/uri.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define TOO_MUCH "a chart can include 64 MiB at most"

const char *path_from(const char *base, const char *path)
{
    size_t folder = (size_t)folder_length(base);
    return folder && strncmp(path, base, folder) == 0 ? path + folder : path;
}

struct inclusion *files_add_inclusion(struct files *files, const char *path, uint32_t line)
{
    bool has_room =
        ARRAY_RESERVE(files->inclusions, files->inclusion_capacity, files->inclusion_count + 1U);
    char *copy = has_room ? strdup(path) : NULL;
    if (!copy) {
        return NULL;
    }
    files->inclusions[files->inclusion_count] = (struct inclusion){copy, line};
    return &files->inclusions[files->inclusion_count++];
}

void files_free_inclusions(struct files *files)
{
    xmlFreeNode(files->spent);
    while (files->inclusion_count) {
        struct inclusion *inclusion = &files->inclusions[--files->inclusion_count];
        xmlFreeDoc(inclusion->document);
        free(inclusion->path);
    }
    free(files->inclusions);
    files->inclusions = NULL;
    files->inclusion_capacity = 0;
    files->spent = NULL;
}

// In an image

/// Any bytes as text that XML can hold. `text` needs room for three times as many, and one.
static char *escape(const char *bytes, size_t size, char *text)
{
    char *end = text;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\n' || (byte >= ' ' && byte <= '~' && byte != '%')) {
            *end++ = bytes[i];
        } else {
            end += sprintf(end, "%%%02X", byte);
        }
    }
    *end = '\0';
    return text;
}

struct key {
    char text[3 * PATH_MAX];
};

/// A path without "." and "folder/..", escaped.
static struct key key_of(const char *path)
{
    char plain[PATH_MAX];
    snprintf(plain, sizeof plain, "%s", path);
    xmlNormalizeURIPath(plain);
    struct key key;
    escape(plain, strlen(plain), key.text);
    return key;
}

bool is_same_path(const char *path, const char *other)
{
    struct key keys[] = {key_of(path), key_of(other)};
    return strcmp(keys[0].text, keys[1].text) == 0;
}

xmlNode *files_find(xmlNode *list, const char *path)
{
    struct key key = key_of(path);
    FOR_EACH_ELEMENT(entry, list) {
        if (xmlStrEqual(BAD_CAST attribute(entry, "path"), BAD_CAST key.text)) {
            return entry;
        }
    }
    return NULL;
}

xmlNode *files_list(xmlNode *list, const char *path, const char *text)
{
    struct key key = key_of(path);
    xmlNode *entry = xmlNewTextChild(list, NULL, BAD_CAST "file", BAD_CAST text);
    if (entry && (!xmlSetProp(entry, BAD_CAST "path", BAD_CAST key.text) ||
                  !xmlStrEqual(BAD_CAST attribute(entry, "path"), BAD_CAST key.text))) {
        return NULL;
    }
    return entry;
}

static bool pack(xmlNode *list, const struct file *file, const char *flaw)
{
    char *text = malloc(3 * file->size + 1);
    xmlNode *entry =
        text ? files_list(list, file->path, escape(file->text, file->size, text)) : NULL;
    free(text);
    return entry && (!flaw || xmlSetProp(entry, BAD_CAST "flaw", BAD_CAST flaw));
}

static const char *unpack(const struct files *files, struct file *file)
{
    const xmlNode *entry = files_find(files->carried, file->path);
    if (!entry) {
        return "a self-contained chart has only the files that it names and, for srcexpr, the "
               ".scxml files in its folder and below";
    }
    if (attribute(entry, "flaw")) {
        return attribute(entry, "flaw");
    }
    const xmlChar *content = entry->children ? entry->children->content : NULL;
    const char *text = content ? (const char *)content : "";
    size_t size = 0;
    for (const char *c = text; *c; c += *c == '%' && c[1] && c[2] ? 3 : 1) {
        size++;
    }
    if (files->size + size > FSM_MAX_SOURCE) {
        return TOO_MUCH;
    }
    file->text = calloc(strlen(text) + 1, 1);
    if (!file->text) {
        return strerror(ENOMEM);
    }
    xmlURIUnescapeString(text, 0, file->text);
    file->size = size;
    return NULL;
}

// On the disk

void files_on_disk(const struct files *files, const char *path, char on_disk[2 * PATH_MAX])
{
    snprintf(on_disk, (size_t)2 * PATH_MAX, "%s%s",
             files->folder && *path != '/' ? files->folder : "", path);
}

static const char *load(const struct files *files, struct file *file)
{
    char path[2 * PATH_MAX];
    files_on_disk(files, file->path, path);
    struct stat info;
    if (stat(path, &info) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(info.st_mode)) {
        return "it is not a regular file";
    }
    if (files->size + (size_t)info.st_size > FSM_MAX_SOURCE) {
        return TOO_MUCH;
    }
    FILE *in = fopen(path, "rb");
    if (!in) {
        return strerror(errno);
    }
    char *text = calloc((size_t)info.st_size + 1, 1);
    size_t size = text ? fread(text, 1, (size_t)info.st_size, in) : 0;
    const char *flaw = !text || ferror(in) ? strerror(errno) : NULL;
    fclose(in);
    if (flaw) {
        free(text);
    } else {
        file->text = text;
        file->size = size;
    }
    return flaw;
}

const char *files_read_path(struct files *files, struct file *file)
{
    file->text = NULL;
    file->size = 0;
    errno = 0;
    const char *flaw = files->carried ? unpack(files, file) : load(files, file);
    bool is_new = files->packed && !files_find(files->packed, file->path);
    if (is_new && errno != ENOMEM && !pack(files->packed, file, flaw)) {
        free(file->text);
        file->text = NULL;
        flaw = strerror(errno = ENOMEM);
    }
    files->size += file->size;
    files->packed_size += is_new ? file->size : 0;
    return flaw;
}

// Names

const char *path_in_uri(const char *src)
{
    static const char *const prefixes[] = {"file://localhost/", "file:///"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (c_strncasecmp(src, prefixes[i], strlen(prefixes[i])) == 0) {
            return src + strlen(prefixes[i]) - 1;
        }
    }
    if (c_strncasecmp(src, "file:", 5) == 0) {
        return src + (strncmp(src + 5, "//", 2) == 0 ? 7 : 5);
    }
    return strstr(src, "://") ? NULL : src;
}

static const char *read_beside(struct files *files, const char *base, const char *name,
                               struct file *file)
{
    int folder = *name == '/' ? 0 : folder_length(base);
    int length = snprintf(file->path, PATH_MAX, "%.*s%s", folder, folder ? base : "", name);
    return length < PATH_MAX ? files_read_path(files, file) : strerror(ENAMETOOLONG);
}

const char *files_read(struct files *files, const char *base, const char *src, struct file *file)
{
    *file = (struct file){0};
    errno = 0;
    const char *written = path_in_uri(src);
    if (!written || strlen(written) >= PATH_MAX) {
        return written ? strerror(ENAMETOOLONG) : "only local files are read";
    }
    char name[PATH_MAX];
    xmlURIUnescapeString(written, 0, name);
    const char *flaw = read_beside(files, base, strstr(written, "%00") ? written : name, file);
    // A download often has "%20" in its very name.
    bool may_be_literal = flaw && errno != ENOMEM && strcmp(name, written) != 0;
    return may_be_literal ? read_beside(files, base, written, file) : flaw;
}
