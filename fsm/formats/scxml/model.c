// Which data model a chart has.
#include "fsm/formats/scxml/passes.h"

#include <string.h>

static const struct {
    const char *name;
    const char *spellings; ///< Later ones are from the drafts, and from other engines.
} models[] = {
    {"null", "null minimum minimal"},
    {"ecmascript", "ecmascript ECMAScript javascript"},
    {"c", "c C"},
};

static const char *find_model(const char *spelling)
{
    for (size_t i = 0; spelling && i < sizeof models / sizeof *models; i++) {
        if (is_among(spelling, models[i].spellings)) {
            return models[i].name;
        }
    }
    return NULL;
}

static bool has_code_or_value(const xmlNode *element)
{
    return element_has_code(element) || element_is(element, "data content");
}

static bool has_any(const struct chart *chart, bool (*test)(const xmlNode *element))
{
    xmlNode *element = chart->root;
    while (element && !test(element)) {
        element = next_element(chart, element);
    }
    return element;
}

static const char *default_model(const struct chart *chart)
{
    const char *profile = attribute(chart->root, "profile");
    if (find_model(profile)) {
        return find_model(profile);
    }
    if (!has_any(chart, has_code_or_value)) {
        return "null";
    }
    if (profile) {
        fsm_builder_add_fault(
            chart->builder, attribute_place(chart, chart->root, "profile"), FSM_WARNING_SOURCE,
            "the profile \"%.60s\" is unknown, so scripts are taken as ECMAScript", profile);
    }
    return "ecmascript";
}

/// Only in C is a variable declared with a type.
static bool check_types(const struct chart *chart)
{
    bool is_sound = true;
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (element_is(element, "data") && attribute(element, "type")) {
            CHART_FAULT(chart, element, FSM_ERROR_UNKNOWN,
                        "<data> has a \"type\" only with datamodel=\"c\"");
            is_sound = false;
        }
    }
    return is_sound;
}

bool settle_data_model(const struct chart *chart)
{
    const char *given = attribute(chart->root, "datamodel");
    const char *model = given ? find_model(given) : default_model(chart);
    if (!model && !has_any(chart, element_has_code)) {
        model = "null";
    } else if (!model) {
        fsm_builder_add_fault(
            chart->builder, attribute_place(chart, chart->root, "datamodel"), FSM_ERROR_SOURCE,
            "the data model \"%.60s\" is not supported; use \"ecmascript\", \"c\" or \"null\"",
            given);
        return false;
    }
    if (!xmlSetProp(chart->root, BAD_CAST "datamodel", BAD_CAST model)) {
        CHART_FAULT(chart, chart->root, FSM_ERROR_MEMORY, "out of memory");
        return false;
    }
    return strcmp(model, "c") == 0 || check_types(chart);
}
