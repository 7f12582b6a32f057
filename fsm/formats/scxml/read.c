// The SCXML reader: its passes, over a chart and the charts written inside it.
#include "fsm/formats/readers.h"
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/xml_errors.h"

#include <botwright/fsm/formats.h>
#include <botwright/fsm/scxml.h>

#include <libxml/parser.h>

static void read_chart(struct chart *chart);

static bool has_model(const struct chart *chart, const char *name)
{
    const char *model = attribute(chart->root, "datamodel");
    return model && is_among(model, name);
}

/// An inline chart is built only when it is invoked. Build it once now, for its faults.
static bool check_inline_chart(const struct chart *outer, xmlNode *root)
{
    struct chart chart = {fsm_builder_create(NULL), outer->file, root, outer->files};
    fsm_bindings unbound = {.partial = true};
    fsm_builder_bind(chart.builder, &unbound);
    read_chart(&chart);
    if (has_model(&chart, "c")) {
        CHART_FAULT(&chart, root, FSM_ERROR_SOURCE, "a chart with C scripts cannot be invoked");
    }
    fsm_machine *machine;
    fsm_status status = fsm_builder_finish(chart.builder, &machine, NULL);
    size_t count;
    const fsm_fault *faults = fsm_builder_faults(chart.builder, &count);
    for (size_t i = 0; i < count; i++) {
        fsm_builder_add_fault(outer->builder, faults[i].place, faults[i].status, "%s",
                              faults[i].text);
    }
    if (status == FSM_ERROR_MEMORY) {
        CHART_FAULT(outer, root, status, "out of memory");
    }
    fsm_machine_release(machine);
    fsm_builder_destroy(chart.builder);
    return status == FSM_OK;
}

static bool check_inline_charts(const struct chart *chart)
{
    bool is_sound = true;
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        bool is_invoked = element_is(element, "content") && element_is(element->parent, "invoke");
        xmlNode *root = is_invoked ? element_child(element, "scxml") : NULL;
        if (root) {
            is_sound &= check_inline_chart(chart, root);
        }
    }
    return is_sound;
}

static bool must_pack(const struct chart *chart)
{
    bool is_outermost = chart->root->parent->type == XML_DOCUMENT_NODE;
    xmlNode *element = chart->files->is_self_contained && is_outermost ? chart->root : NULL;
    while (element && !element_is(element, "invoke")) {
        element = next_element(chart, element);
    }
    return element;
}

static void read_chart(struct chart *chart)
{
    bool is_sound = check_grammar(chart);
    struct scripting scripting = {.is_asked_for = attribute(chart->root, "datamodel")};
    is_sound &= settle_data_model(chart) && include_sources(chart);
    is_sound &= !has_model(chart, "ecmascript") || chart->files->is_invoked || check_syntax(chart);
    is_sound &= check_inline_charts(chart);
    if (is_sound && must_pack(chart)) {
        chart->packed = pack_invoked(chart);
        is_sound = chart->packed;
    }
    if (is_sound) {
        scripting.write = has_model(chart, "c") ? write_c_script : write_stored_script;
        scripting.language = has_model(chart, "c") ? "c" : fsm_scxml_language()->name;
    }
    describe_chart(chart, scripting);
    xmlFreeNode(chart->packed);
}

void read_scxml(fsm_builder *builder, struct files *files, const char *file, const char *text,
                size_t size)
{
    struct xml_trap trap = {0};
    xmlInitParser();
    xml_trap_begin(&trap);
    xmlDoc *document = parse_xml(builder, file, text, size);
    struct chart chart = {builder, file, xmlDocGetRootElement(document), files};
    bool is_chart = chart.root && element_is(chart.root, "scxml");
    if (chart.root && !is_chart) {
        CHART_FAULT(&chart, chart.root, FSM_ERROR_SOURCE,
                    "a chart begins with <scxml>, not <%.60s>", element_name(chart.root));
    }
    if (is_chart && include_xml(&chart)) {
        read_chart(&chart);
    } else {
        fsm_builder_give_up(builder);
    }
    files_free_inclusions(files);
    xmlFreeDoc(document);
    if (!xml_trap_end(&trap)) {
        fsm_builder_add_fault(builder, (fsm_place){file}, FSM_ERROR_MEMORY, "out of memory");
    }
}

void fsm_builder_read_scxml(fsm_builder *builder, const char *file, const char *text, size_t size)
{
    read_scxml(builder, &(struct files){0}, file, text, size);
}
