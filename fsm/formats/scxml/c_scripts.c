// The C data model: executable content as C statements, each marked with its line in the chart.
//
// A script is the body of a function, apart from the prologue, which is C for file scope and
// defines `struct chart_data` and chart_start(). What they call is in lab/machine/chart_support.h,
// and lab/machine/generate.c puts it all together.
#include "base/array.h"
#include "fsm/formats/scxml/c_literal.h"
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/xml_errors.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

struct writer {
    const struct chart *chart;
    FILE *out;
    unsigned loops;    ///< How many <foreach> are open.
    unsigned blocks;   ///< How many have ended in a label.
    bool has_send;     ///< The block under way has one, which jumps to its end if it fails.
    bool is_cut_short; ///< A stream in memory does not remember that it could not grow.
};

FSM_PRINTF(2, 3) static void print(struct writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    writer->is_cut_short |= vfprintf(writer->out, format, args) < 0;
    va_end(args);
}

/// In `format`, "$" takes a piece of the author's C, and "@" a text or NULL to write as a value.
static void emit(struct writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    for (const char *c = format; *c; c++) {
        const char *text = *c == '$' || *c == '@' ? va_arg(args, const char *) : NULL;
        if (*c == '$') {
            // A comment at its end must not swallow what follows.
            print(writer, strstr(text, "//") ? "%s\n" : "%s", text);
        } else if (*c != '@') {
            print(writer, "%c", *c);
        } else if (text) {
            writer->is_cut_short |= !write_c_literal(writer->out, text);
        } else {
            print(writer, "NULL");
        }
    }
    va_end(args);
}

static void mark(struct writer *writer, fsm_place place)
{
    const struct chart *chart = writer->chart;
    if (chart->files->is_self_contained) {
        place.file = path_from(chart->file, place.file);
    }
    print(writer, "\n#line %" PRIu32, place.line);
    emit(writer, " @\n", place.file ? place.file : "chart");
}

/// Begins a line that belongs to an attribute, or to its element if that lacks it.
static const char *mark_attribute(struct writer *writer, xmlNode *element, const char *name)
{
    mark(writer, attribute_place(writer->chart, element, name));
    return attribute(element, name);
}

static void refuse(struct writer *writer, xmlNode *element, const char *what)
{
    CHART_FAULT(writer->chart, element, FSM_ERROR_SOURCE, "the C data model does not support %s",
                what);
}

static void refuse_markup(struct writer *writer, xmlNode *element)
{
    if (xmlFirstElementChild(element)) {
        refuse(writer, element, "XML as a value");
    }
}

/// The C between an element's tags, line for line.
static void write_text(struct writer *writer, xmlNode *element)
{
    refuse_markup(writer, element);
    mark(writer, content_place(writer->chart, element));
    for (const xmlNode *node = element->children; node; node = node->next) {
        for (const xmlChar *c = node->content; c && *c; c++) {
            if (node->type == XML_TEXT_NODE || *c == '\n') {
                print(writer, "%c", *c);
            }
        }
    }
    print(writer, "\n");
}

/// The `expr` of an element, or else its text.
static void write_value(struct writer *writer, xmlNode *element)
{
    if (attribute(element, "expr")) {
        emit(writer, "$", attribute(element, "expr"));
    } else {
        write_text(writer, element);
        mark(writer, element_place(writer->chart, element));
    }
}

// The data of events

static void write_namelist(struct writer *writer, xmlNode *element)
{
    const char *list = mark_attribute(writer, element, "namelist");
    size_t length;
    for (const char *word; (word = next_word(&list, &length));) {
        char name[FSM_MAX_NAME + 1];
        snprintf(name, sizeof name, "%.*s", (int)length, word);
        if (!is_c_identifier(name)) {
            CHART_FAULT(writer->chart, element, FSM_ERROR_NAME,
                        "\"%.60s\" in the namelist must be the id of a <data>", name);
        }
        emit(writer, "CHART_PUT_FIELD(chart_text, @, data->$); ", name, name);
    }
}

static void write_content(struct writer *writer, xmlNode *content)
{
    const char *expr = mark_attribute(writer, content, "expr");
    if (expr) {
        emit(writer, "CHART_PUT(chart_text, ($), false);", expr);
        return;
    }
    refuse_markup(writer, content);
    xmlChar *text = xml_checked(xmlNodeGetContent(content));
    emit(writer, "chart_put_string(chart_text, @, false);", text);
    xmlFree(text);
}

/// Fills `chart_text` for a <send> or a <donedata>.
static void write_payload(struct writer *writer, xmlNode *element)
{
    if (attribute(element, "namelist")) {
        write_namelist(writer, element);
    }
    FOR_EACH_ELEMENT(child, element) {
        if (element_is(child, "content")) {
            write_content(writer, child);
            continue;
        }
        const char *value = attribute(child, "expr") ? "expr" : "location";
        value = mark_attribute(writer, child, value);
        emit(writer, "CHART_PUT_FIELD(chart_text, @, ($));", attribute(child, "name"), value);
    }
}

// Actions

static void write_actions(struct writer *writer, xmlNode *parent);

/// A text that is given either as it is or, with "expr" after the attribute's name, as C.
static void write_either(struct writer *writer, xmlNode *element, const char *name)
{
    char computed[32];
    snprintf(computed, sizeof computed, "%sexpr", name);
    if (attribute(element, computed)) {
        emit(writer, "($)", attribute(element, computed));
    } else {
        emit(writer, "@", attribute(element, name));
    }
}

static void write_raise(struct writer *writer, xmlNode *element)
{
    emit(writer, "chart_raise(tick, @);", mark_attribute(writer, element, "event"));
}

/// Returns whether it goes to the internal queue.
static bool check_route(struct writer *writer, xmlNode *send)
{
    const char *type = attribute(send, "type");
    const char *target = attribute(send, "target");
    bool is_internal = target && strcmp(target, "#_internal") == 0;
    if (attribute(send, "typeexpr") ||
        (type && !is_among(type, "scxml http://www.w3.org/TR/scxml/#SCXMLEventProcessor"))) {
        refuse(writer, send, "<send> through another event processor");
    } else if (attribute(send, "targetexpr") || (target && !is_internal)) {
        refuse(writer, send, "<send> to a target other than the chart itself or #_internal");
    } else if (!attribute(send, "event") && !attribute(send, "eventexpr")) {
        refuse(writer, send, "<send> without an event");
    } else if (is_internal && (attribute(send, "delay") || attribute(send, "delayexpr"))) {
        refuse(writer, send, "<send> to #_internal with a delay");
    }
    if (attribute(send, "idlocation")) {
        refuse(writer, send, "<send idlocation>; give it an id");
    }
    return is_internal;
}

static void write_send(struct writer *writer, xmlNode *element)
{
    bool is_internal = check_route(writer, element);
    mark(writer, element_place(writer->chart, element));
    emit(writer, "{ CHART_TEXT;");
    write_payload(writer, element);
    mark(writer, element_place(writer->chart, element));
    emit(writer, "if (!chart_send(tick, chart_text, (fsm_event){.name = ");
    write_either(writer, element, "event");
    emit(writer, ", .id = @", attribute(element, "id"));
    fsm_time delay;
    if (attribute(element, "delayexpr")) {
        emit(writer, ", .delay = chart_delay($)", attribute(element, "delayexpr"));
    } else if (attribute(element, "delay") && parse_duration(attribute(element, "delay"), &delay)) {
        print(writer, ", .delay = %" PRId64, delay);
    }
    emit(writer, is_internal ? ", .kind = FSM_EVENT_INTERNAL}))" : "}))");
    print(writer, " { goto chart_end_%u; } }", writer->blocks);
    writer->has_send = true;
}

static void write_cancel(struct writer *writer, xmlNode *element)
{
    mark_attribute(writer, element, "sendidexpr");
    emit(writer, "fsm_exec_cancel_event(tick->exec, ");
    write_either(writer, element, "sendid");
    emit(writer, ");");
}

static void write_log(struct writer *writer, xmlNode *element)
{
    const char *expr = mark_attribute(writer, element, "expr");
    const char *label = attribute(element, "label");
    emit(writer, "{ CHART_TEXT; ");
    if (expr) {
        emit(writer, "CHART_PUT(chart_text, ($), false); ", expr);
    }
    emit(writer, "CHART_LOG(@, chart_text->bytes); }", label ? label : "");
}

static void write_assign(struct writer *writer, xmlNode *element)
{
    const char *location = attribute(element, "location");
    if (is_blank(location) || (!attribute(element, "expr") && !element_has_content(element))) {
        refuse(writer, element, "<assign> without a location or a value");
    }
    mark_attribute(writer, element, "expr");
    emit(writer, "$ = (", location);
    write_value(writer, element);
    emit(writer, ");");
}

static void write_script(struct writer *writer, xmlNode *element)
{
    mark(writer, element_place(writer->chart, element));
    emit(writer, "{");
    write_text(writer, element);
    mark(writer, element_place(writer->chart, element));
    emit(writer, "}");
}

static void write_if(struct writer *writer, xmlNode *element)
{
    emit(writer, "if ($) {", mark_attribute(writer, element, "cond"));
    write_actions(writer, element);
    emit(writer, " }");
}

static void write_else(struct writer *writer, xmlNode *element)
{
    const char *cond = mark_attribute(writer, element, "cond");
    emit(writer, cond ? "} else if ($) {" : "} else {", cond);
}

/// A plain name makes a variable for the loop. Anything else is a place to assign to.
static void write_foreach(struct writer *writer, xmlNode *element)
{
    char i[32];
    snprintf(i, sizeof i, "chart_index_%u", writer->loops++);
    const char *array = mark_attribute(writer, element, "array");
    const char *item = attribute(element, "item");
    const char *index = attribute(element, "index");
    emit(writer, "CHART_FOR_EACH($, ($)) { ", i, array);
    if (is_c_identifier(item)) {
        emit(writer, "CHART_UNUSED __typeof__(($)[0]) ", array);
    }
    emit(writer, "$ = ($)[$]; ", item, array, i);
    if (index) {
        emit(writer, is_c_identifier(index) ? "CHART_UNUSED int $ = $;" : "$ = $;", index, i);
    }
    write_actions(writer, element);
    emit(writer, " }");
    writer->loops--;
}

static void write_actions(struct writer *writer, xmlNode *parent)
{
    static const struct {
        const char *names;
        void (*write)(struct writer *writer, xmlNode *element);
    } actions[] = {
        {"raise", write_raise}, {"send", write_send},        {"cancel", write_cancel},
        {"log", write_log},     {"assign", write_assign},    {"script", write_script},
        {"if", write_if},       {"elseif else", write_else}, {"foreach", write_foreach},
    };
    FOR_EACH_ELEMENT(child, parent) {
        for (size_t i = 0; i < COUNT_OF(actions); i++) {
            if (element_is(child, actions[i].names)) {
                actions[i].write(writer, child);
            }
        }
    }
}

// Variables

/// The type "int[3]" declares "int name[3]".
static void write_declaration(struct writer *writer, xmlNode *data, const char *name)
{
    const char *type = attribute(data, "type");
    type = type ? type : "";
    int length = (int)strcspn(type, "[");
    print(writer, "%.*s %s%s", length, type, name, type + length);
}

static void write_field(struct writer *writer, xmlNode *data)
{
    const char *id = mark_attribute(writer, data, "id");
    if (!is_c_identifier(id)) {
        CHART_FAULT(writer->chart, data, FSM_ERROR_NAME, "the id \"%.60s\" is not a name in C", id);
    } else if (!attribute(data, "type")) {
        CHART_FAULT(writer->chart, data, FSM_ERROR_TYPE,
                    "<data> \"%.60s\" needs a C type, such as type=\"int\"", id);
    }
    write_declaration(writer, data, id);
    emit(writer, ";");
}

/// By way of a variable, because an array or a list in braces cannot be assigned.
static void write_initialisers(struct writer *writer, xmlNode *datamodel)
{
    FOR_EACH_ELEMENT(data, datamodel) {
        if (mark_attribute(writer, data, "expr") || element_has_content(data)) {
            emit(writer, "{ ");
            write_declaration(writer, data, "chart_value");
            emit(writer, " = ");
            write_value(writer, data);
            emit(writer, "; memcpy(&data->$, &chart_value, sizeof chart_value); }",
                 attribute(data, "id"));
        }
    }
}

/// If a <datamodel> waits for its state's first entry, the id of its first <data>; or else NULL.
static const char *late_name(const struct chart *chart, xmlNode *datamodel)
{
    const char *binding = attribute(chart->root, "binding");
    xmlNode *first = datamodel ? xmlFirstElementChild(datamodel) : NULL;
    bool is_late = binding && strcmp(binding, "late") == 0;
    return is_late && first && datamodel->parent != chart->root ? attribute(first, "id") : NULL;
}

static void write_struct(struct writer *writer)
{
    const struct chart *chart = writer->chart;
    mark(writer, element_place(chart, chart->root));
    emit(writer, "struct chart_data {");
    bool is_empty = true;
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (element_is(element, "data")) {
            write_field(writer, element);
            is_empty = false;
        } else if (element_is(element, "datamodel") && late_name(chart, element)) {
            emit(writer, " bool chart_has_$;", late_name(chart, element));
        }
    }
    emit(writer, is_empty ? " char chart_nothing; };" : " };");
}

/// Scripts before the <datamodel> can declare its types, and those after it can use its fields.
static void write_prologue(struct writer *writer)
{
    const struct chart *chart = writer->chart;
    FOR_EACH_ELEMENT(child, chart->root) {
        if (element_is(child, "script")) {
            write_text(writer, child);
        } else if (element_is(child, "datamodel")) {
            write_struct(writer);
        }
    }
    if (!element_child(chart->root, "datamodel")) {
        write_struct(writer);
    }
    mark(writer, element_place(chart, chart->root));
    emit(writer, "static void chart_start(CHART_PARAMETERS) { CHART_LOCALS;");
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (element_is(element, "datamodel") && !late_name(chart, element)) {
            write_initialisers(writer, element);
        } else if (element_is(element, "invoke")) {
            refuse(writer, element, "<invoke>");
        }
    }
    emit(writer, " }");
}

// Scripts

static void write_block(struct writer *writer, xmlNode *element)
{
    write_actions(writer, element);
    if (writer->has_send) {
        print(writer, " chart_end_%u:;", writer->blocks++);
        writer->has_send = false;
    }
}

static void write_handlers(struct writer *writer, xmlNode *state, const char *name)
{
    FOR_EACH_ELEMENT(child, state) {
        if (element_is(child, name)) {
            write_block(writer, child);
        }
    }
}

static void write_entry(struct writer *writer, xmlNode *state)
{
    xmlNode *datamodel = element_child(state, "datamodel");
    const char *late = late_name(writer->chart, datamodel);
    if (late) {
        mark(writer, element_place(writer->chart, datamodel));
        emit(writer, "if (!data->chart_has_$) { data->chart_has_$ = true;", late, late);
        write_initialisers(writer, datamodel);
        emit(writer, " }");
    }
    write_handlers(writer, state, "onentry");
}

static void write_role(struct writer *writer, xmlNode *element, enum script_role role)
{
    switch (role) {
    case SCRIPT_PROLOGUE:
        write_prologue(writer);
        break;
    case SCRIPT_ENTRY:
        write_entry(writer, element);
        break;
    case SCRIPT_EXIT:
        write_handlers(writer, element, "onexit");
        break;
    case SCRIPT_DONE_DATA:
        if (element_child(element, "donedata")) {
            write_payload(writer, element_child(element, "donedata"));
        }
        break;
    case SCRIPT_GUARD:
        if (attribute(element, "cond")) {
            emit(writer, "return ($);", mark_attribute(writer, element, "cond"));
        }
        break;
    case SCRIPT_ACTION:
        write_block(writer, element);
        break;
    }
}

char *write_c_script(const struct chart *chart, xmlNode *element, enum script_role role)
{
    char *text = NULL;
    size_t size = 0;
    struct writer writer = {.chart = chart, .out = open_memstream(&text, &size)};
    if (writer.out) {
        write_role(&writer, element, role);
    }
    if (!writer.out || fclose(writer.out) != 0 || writer.is_cut_short || !text) {
        CHART_FAULT(chart, element, FSM_ERROR_MEMORY, "out of memory");
        size = 0;
    }
    if (size == 0) {
        free(text);
        return NULL;
    }
    return text;
}
