// The files that <script src> and <data src> name. They are read with the chart, so that its image
// needs nothing beside it.
#include "fsm/formats/allocator.h"
#include "fsm/formats/scxml/passes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *make_text_node(xmlDoc *document, const struct file *file, xmlNode **node)
{
    const char *text = file->text;
    if (strlen(text) != file->size || !xmlCheckUTF8(BAD_CAST text)) {
        return "it is not UTF-8 text";
    }
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *node = xmlNewDocText(document, BAD_CAST text);
    return *node ? NULL : strerror(ENOMEM);
}

struct part *note_part(const struct chart *chart, const xmlNode *element, const char *path,
                       uint32_t line)
{
    if (chart->files->part_count == MAX_PARTS) {
        CHART_FAULT(chart, element, FSM_ERROR_LIMIT, "a chart can include %d files at most",
                    MAX_PARTS);
        return NULL;
    }
    struct part *part = files_add_part(chart->files, path, line);
    if (!part) {
        CHART_FAULT(chart, element, FSM_ERROR_MEMORY, "out of memory");
    }
    return part;
}

static bool include(const struct chart *chart, xmlNode *element)
{
    const char *src = attribute(element, "src");
    struct file file;
    xmlNode *text = NULL;
    const char *flaw = files_read(chart->files, chart->file, src, &file);
    flaw = flaw ? flaw : make_text_node(element->doc, &file, &text);
    free(file.text);
    if (flaw) {
        // The Recommendation makes missing data an error event, which a chart may be ready for.
        bool is_c = is_among(attribute(chart->root, "datamodel"), "c");
        bool can_wait = element_is(element, "data") && !is_c && errno != ENOMEM;
        CHART_FAULT(chart, element, can_wait ? FSM_WARNING_SOURCE : file_status(errno),
                    "cannot read \"%.200s\" for <%s>: %s", src, element_name(element), flaw);
        return can_wait;
    }
    bool is_noted = note_part(chart, element, file.path, 0);
    text->extra = is_noted ? chart->files->part_count : 0;
    xmlNodeSetContent(element, NULL);
    xmlAddChild(element, text);
    xmlUnsetProp(element, BAD_CAST "src");
    return is_noted;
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
