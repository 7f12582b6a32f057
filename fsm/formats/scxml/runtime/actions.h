// Carrying out the elements of a script.
#ifndef FSM_FORMATS_SCXML_RUNTIME_ACTIONS_H
#define FSM_FORMATS_SCXML_RUNTIME_ACTIONS_H

#include "fsm/formats/scxml/runtime/session.h"

/// Carries out an element's children until one throws.
run_step actions_run_block;

/// Carries out all of them: one that fails raises an error event, and the next goes on.
run_step actions_run_each;

#endif
