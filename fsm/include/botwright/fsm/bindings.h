/// Giving a machine that came from a file the C that it names.
#ifndef BOTWRIGHT_FSM_BINDINGS_H
#define BOTWRIGHT_FSM_BINDINGS_H

#include <botwright/fsm/language.h>

/// C for the state of a given name, which the machine must have.
typedef struct fsm_state_binding {
    const char *state;
    fsm_callbacks callbacks;
    const fsm_behaviour *behaviour; ///< In place of any that the machine names.
    const void *data;               ///< The starting data of its behaviour.
} fsm_state_binding;

/// Each list may be NULL. Behaviours and conditions that the machine does not name are ignored; a
/// name that nothing here answers to is an error.
typedef struct fsm_bindings {
    const fsm_behaviour *const *behaviours; ///< Ends with NULL.
    const fsm_condition *const *conditions; ///< Ends with NULL.
    const fsm_state_binding *states;        ///< Ends with one of all zeros.
    fsm_callbacks callbacks;                ///< For every state that has none of its own.
    /// For tools: leave unknown names unbound. The machine can then be described and saved, and
    /// it is making an executor that fails.
    bool partial;
    const fsm_language *language; ///< For a machine with scripts. It must outlast the machine.
    /// Give a machine that names no language a session of that one too, so that it can be
    /// addressed.
    bool always_language;
    /// For tools, whose behaviours only stand in for the real ones: set no fields of their data.
    bool ignores_values;
} fsm_bindings;

#endif
