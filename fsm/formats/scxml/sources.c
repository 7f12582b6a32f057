// The files that <script src> and <data src> name. They are read with the chart, so that its image
// needs nothing beside it.
#include "fsm/formats/allocator.h"
#include "fsm/formats/scxml/passes.h"

#include <libxml/uri.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Each of these returns what went wrong, or NULL.

static const char *resolve(const char *chart, const char *src, char path[PATH_MAX])
{
    char *unescaped = NULL;
    if (strncmp(src, "file:", 5) == 0) {
        src += strncmp(src, "file://", 7) == 0 ? 7 : 5;
        src = unescaped = xmlURIUnescapeString(src, 0, NULL);
    } else if (strstr(src, "://")) {
        return "only local files are read";
    }
    if (!src) {
        return strerror(ENOMEM);
    }
    const char *slash = chart && *src != '/' ? strrchr(chart, '/') : NULL;
    int length = snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - chart) : 0,
                          slash ? chart : "", src);
    xmlFree(unescaped);
    return length < PATH_MAX ? NULL : strerror(ENAMETOOLONG);
}

static const char *append_text(xmlNode *element, const char *text, size_t size)
{
    if (strlen(text) != size || !xmlCheckUTF8(BAD_CAST text)) {
        return "it is not UTF-8 text";
    }
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    xmlNode *node = xmlNewDocText(element->doc, BAD_CAST text);
    if (!node) {
        return strerror(ENOMEM);
    }
    xmlNodeSetContent(element, NULL);
    xmlAddChild(element, node);
    return NULL;
}

static const char *append_file(xmlNode *element, const char *path, size_t *allowance)
{
    struct stat info;
    if (stat(path, &info) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(info.st_mode)) {
        return "it is not a regular file";
    }
    size_t size = (size_t)info.st_size;
    if (size > *allowance) {
        return "a chart can include 64 MiB at most";
    }
    *allowance -= size;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return strerror(errno);
    }
    char *text = calloc(size + 1, 1);
    size = text ? fread(text, 1, size, file) : 0;
    const char *flaw = !text || ferror(file) ? strerror(errno) : append_text(element, text, size);
    free(text);
    fclose(file);
    return flaw;
}

static bool include(const struct chart *chart, xmlNode *element, size_t *allowance)
{
    const char *src = attribute(element, "src");
    char path[PATH_MAX];
    errno = 0;
    const char *flaw = resolve(chart->file, src, path);
    flaw = flaw ? flaw : append_file(element, path, allowance);
    bool is_c = is_among(attribute(chart->root, "datamodel"), "c");
    if (flaw) {
        // The Recommendation makes missing data an error event, which a chart may be ready for.
        bool can_wait = element_is(element, "data") && !is_c && errno != ENOMEM;
        CHART_FAULT(chart, element, can_wait ? FSM_WARNING_SOURCE : file_status(errno),
                    "cannot read \"%.200s\" for <%s>: %s", src, element_name(element), flaw);
        return can_wait;
    }
    xmlUnsetProp(element, BAD_CAST "src");
    if (is_c) {
        xmlSetProp(element, BAD_CAST "included", BAD_CAST path);
    }
    return true;
}

const char *included_path(const xmlNode *element)
{
    return attribute(element, "included");
}

bool include_sources(const struct chart *chart, size_t *allowance)
{
    bool is_whole = true;
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (element_is(element, "script data") && attribute(element, "src")) {
            is_whole &= include(chart, element, allowance);
        }
    }
    return is_whole;
}
