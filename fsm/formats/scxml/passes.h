// The passes that take a chart from its text to the builder, in the order in which they run.
#ifndef FSM_FORMATS_SCXML_PASSES_H
#define FSM_FORMATS_SCXML_PASSES_H

#include "fsm/formats/scxml/tree.h"

#define MAX_NESTING 200

/// Returns the document, or NULL after adding a fault.
xmlDoc *parse_xml(fsm_builder *builder, const char *file, const char *text, size_t size);

/// The same for a file whose nodes are to move into another document.
xmlDoc *parse_included_xml(fsm_builder *builder, const struct file *file);

/// Carries out XInclude and <state src>, in the charts written inside this one too. False after
/// adding an error.
bool include_xml(const struct chart *chart);

/// Checks elements and attributes, and takes out the elements that are foreign or out of place.
/// Returns whether there were no errors. Inline data is left alone, and so are inline charts.
bool check_grammar(const struct chart *chart);

/// Leaves "null", "ecmascript" or "c" in the root's `datamodel`. False after adding an error.
bool settle_data_model(const struct chart *chart);

/// Puts the text of each file that a <script> or <data> names in place of its `src`. False after
/// adding an error.
bool include_sources(const struct chart *chart);

/// Compiles the ECMAScript. A bad <script> is an error, and a bad expression a warning. Returns
/// whether there were no errors.
bool check_syntax(const struct chart *chart);

/// Returns a <files> with all that the chart may invoke, for the caller to free. NULL after adding
/// an error.
xmlNode *pack_invoked(const struct chart *chart);

enum script_role {
    SCRIPT_PROLOGUE,  ///< Of <scxml>: all that comes before the first state is entered.
    SCRIPT_ENTRY,     ///< Of a state.
    SCRIPT_EXIT,      ///< Of a state.
    SCRIPT_DONE_DATA, ///< Of <final>.
    SCRIPT_GUARD,     ///< Of a <transition>.
    SCRIPT_ACTION,    ///< Of a <transition>, also one in <initial> or <history>.
};

/// Returns the script with that role in `element`, for the caller to free. NULL if it has nothing
/// to do, or after adding a fault to the builder.
typedef char *script_writer(const struct chart *chart, xmlNode *element, enum script_role role);

/// For the ECMAScript and null data models, in the language that fsm_scxml_language() names.
script_writer write_stored_script;

/// For the C data model, in the language "c".
script_writer write_c_script;

struct scripting {
    script_writer *write; ///< NULL leaves scripts out, to find the rest of a faulty chart's faults.
    const char *language;
    bool is_asked_for; ///< The chart names its data model, so it gets it even with no scripts.
};

/// Gives the builder the states, the transitions and their scripts.
void describe_chart(const struct chart *chart, struct scripting scripting);

#endif
