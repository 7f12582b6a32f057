// The files that <script src> and <data src> name. They are read with the chart, so that its image
// needs nothing beside it.
#include "fsm/formats/allocator.h"
#include "fsm/formats/scxml/passes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/// Returns what went wrong, or NULL.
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

static bool include(const struct chart *chart, xmlNode *element)
{
    const char *src = attribute(element, "src");
    struct file file;
    const char *flaw = files_read(chart->files, chart->file, src, &file);
    flaw = flaw ? flaw : append_text(element, file.text, file.size);
    free(file.text);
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
        xmlSetProp(element, BAD_CAST "included", BAD_CAST file.path);
    }
    return true;
}

const char *included_path(const xmlNode *element)
{
    return attribute(element, "included");
}

bool include_sources(const struct chart *chart)
{
    bool is_whole = true;
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (element_is(element, "script data") && attribute(element, "src")) {
            is_whole &= include(chart, element);
        }
    }
    return is_whole;
}
