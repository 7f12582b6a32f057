// The passes that take a chart from its text to the builder, in the order in which they run.
#ifndef FSM_FORMATS_SCXML_PASSES_H
#define FSM_FORMATS_SCXML_PASSES_H

#include "fsm/formats/scxml/tree.h"

#define MAX_NESTING 200

/// Returns the document, or NULL after adding a fault.
xmlDoc *parse_xml(fsm_builder *builder, const char *file, const char *text, size_t size);

/// The same for a file whose nodes are to move into another document.
xmlDoc *parse_xml_part(fsm_builder *builder, const struct file *file);

/// Carries out XInclude and <state src>, in the charts written inside this one too. False after
/// adding an error.
bool include_parts(const struct chart *chart);

/// Checks elements and attributes, and takes out the elements that are foreign or out of place.
/// Returns whether there were no errors. Inline data is left alone, and so are inline charts.
bool check_grammar(const struct chart *chart);

/// Leaves "null", "ecmascript" or "c" in the root's `datamodel`. False after adding an error.
bool settle_data_model(const struct chart *chart);

/// Puts the text of each file that a <script> or <data> names in place of its `src`. False after
/// adding an error.
bool include_sources(const struct chart *chart);

/// Makes a node of a file's text. Returns what went wrong, or NULL.
const char *make_text_node(xmlDoc *document, const struct file *file, xmlNode **node);

/// As files_add_part(), for a file that `element` names. NULL after adding an error.
struct part *note_part(const struct chart *chart, const xmlNode *element, const char *path,
                       uint32_t line);

/// Compiles the ECMAScript. A bad <script> is an error, and a bad expression a warning. Returns
/// whether there were no errors.
bool check_syntax(const struct chart *chart);

/// Returns a <files> with all that the chart may invoke, for the caller to free. NULL after adding
/// an error.
xmlNode *pack_invoked(const struct chart *chart);

struct scripting {
    script_writer *write; ///< NULL leaves scripts out, to find the rest of a faulty chart's faults.
    const char *language;
    bool is_asked_for; ///< The chart names its data model, so it gets it even with no scripts.
};

/// Gives the builder the states, the transitions and their scripts.
void describe_chart(const struct chart *chart, struct scripting scripting);

#endif
