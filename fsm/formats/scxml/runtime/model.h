// The two data models: expressions, locations, conditions and <script>. Under the null model all
// but a condition of the form In('state') throw.
#ifndef FSM_FORMATS_SCXML_RUNTIME_MODEL_H
#define FSM_FORMATS_SCXML_RUNTIME_MODEL_H

#include "fsm/formats/scxml/runtime/session.h"

/// Pushes the value of the expression in an attribute.
void model_evaluate(struct run *run, xmlAttr *expression);

/// Pops a value into a location, which must exist.
void model_assign(struct run *run, xmlAttr *location);

/// Creates the variable that a location names, if it is a bare name and missing.
void model_declare(struct run *run, xmlAttr *location);

/// Whether the element's `cond` holds. One that fails raises an error event and does not.
bool model_holds(struct run *run, xmlNode *element);

void model_run_script(struct run *run, xmlNode *script);

/// Pushes the value of an element's `expr`, or else of its text.
void model_push_value(struct run *run, xmlNode *element);

/// The text of the attribute `name`, or of the expression in `name` + "expr", or NULL. It may be
/// pushed.
const char *model_text(struct run *run, const xmlNode *element, const char *name);

/// Adds the name and the value of a <param> to the top array.
void model_add_param(struct run *run, xmlNode *param);

/// Pushes an array of all the element's parameters, names and values by turns.
void model_push_params(struct run *run, xmlNode *element);

/// Pushes the element's <content>, or else its parameters, as an event's data. May be NULL.
const char *model_event_data(struct run *run, xmlNode *element);

#endif
