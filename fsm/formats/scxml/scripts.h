// Between the reader, which knows a chart's structure, and the data models, which know its scripts.
#ifndef FSM_FORMATS_SCXML_SCRIPTS_H
#define FSM_FORMATS_SCXML_SCRIPTS_H

#include "fsm/formats/scxml/files.h"

#include <botwright/fsm/builder.h>

#include <libxml/tree.h>

#define SCXML_NAMESPACE "http://www.w3.org/2005/07/scxml"

/// A chart that is being read. By the time a data model sees it:
///
/// - its structure and executable content have been checked, and have no errors;
/// - the elements of other namespaces are gone, but for those within inline data;
/// - every state has an `id`;
/// - the `src` of each <script> and <data> has been read and has become its text, apart from a
///   <data> whose file cannot be read, which is an error only at run time.
struct chart {
    fsm_builder *builder; ///< For faults.
    const char *file;
    xmlNode *root;
    struct files *files;
    xmlNode *packed; ///< The <files> that a self-contained chart may invoke, or NULL.
};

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
script_writer write_hosted_script;

/// For the C data model, in the language "c".
script_writer write_c_script;

#endif
